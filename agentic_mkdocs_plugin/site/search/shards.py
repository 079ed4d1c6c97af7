"""Exports the terms of an index as small files, so that a query loads only those of its words.

| File | Holds |
|---|---|
| `starts/N`, `ends/N` | The words, by their first or last two letters. A typo leaves one pair whole |
| `terms/N` | The occurrences of terms, by their first five letters, which the forms of a word share |
| `common/TERM-N` | The occurrences of one common term, in every Nth bucket |
"""

import json
import math
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from itertools import groupby

from .files import Occurrences, packed, packed_occurrences, shard_of

SLOT_BITS, BUCKET_BITS = 8, 20
"""A passage's number is `bucket << 20 | block << 8 | slot`."""
TITLE, HEADING, FACET = "¹", "²", "³"
"""A term is a word, maybe with one of these marks after it. No folded word holds one."""
_SHARD_CHARACTERS = 100_000
_WORDS_A_LIST = 3000
_COMMON = 14
"""The magnitude from which a term has files of its own."""


def power_of_two(at_least: float) -> int:
    """A number of files. It changes only when the world doubles, so an edit rewrites few of them."""
    return 1 << max(0, math.ceil(at_least) - 1).bit_length()


class Shards:
    def __init__(self, database: sqlite3.Connection, characters: int) -> None:
        self._database = database
        # A count would change with every line written; its number of bits seldom does.
        counts = database.execute("SELECT term, cnt FROM vocabulary")
        self._magnitudes: dict[str, int] = {term: count.bit_length() for term, count in counts}
        self._lists = min(power_of_two(len(self._magnitudes) / _WORDS_A_LIST), 64)
        self._shards = min(power_of_two(characters / _SHARD_CHARACTERS), 512)
        self.layout = {"lists": self._lists, "shards": self._shards, "common": _COMMON}

    def files(self) -> dict[str, Callable[[], bytes]]:
        """By name."""
        starts: list[dict[str, int]] = [{} for _ in range(self._lists)]
        ends: list[dict[str, int]] = [{} for _ in range(self._lists)]
        shards: list[list[str]] = [[] for _ in range(self._shards)]
        found: dict[str, Callable[[], bytes]] = {}
        parts_of = lru_cache(maxsize=1)(self._parts)
        for term, magnitude in self._magnitudes.items():
            word = term.rstrip(TITLE + HEADING)
            starts[shard_of(word[:2], self._lists)][term] = magnitude
            if word.isalpha():
                ends[shard_of(word[-2:], self._lists)][term] = magnitude
            if magnitude < _COMMON:
                shards[shard_of(word if word[-1] == FACET else word[:5], self._shards)].append(term)
            else:
                for part in range(_part_count(term, magnitude)):
                    name = f"common/{term.encode()[:100].hex()}-{part}"
                    found[name] = partial(lambda t, n: packed_occurrences({t: parts_of(t)[n]}), term, part)
        for folder, lists in (("starts", starts), ("ends", ends)):
            found |= {f"{folder}/{n}": partial(packed, list(each.items())) for n, each in enumerate(lists)}
        return found | {f"terms/{n}": partial(self._shard, terms) for n, terms in enumerate(shards)}

    def _shard(self, terms: Iterable[str]) -> bytes:
        return packed_occurrences({term: self._occurrences(term) for term in terms})

    def _occurrences(self, term: str) -> Occurrences:
        passages, places = self._database.execute(
            "SELECT json_group_array(doc), group_concat(char(offset % 127 + 1), '')"
            " FROM occurrences WHERE term = ?",
            (term,),
        ).fetchone()
        numbers = json.loads(passages)
        # A filter needs no places, and equal bytes take no room.
        return Occurrences(numbers, bytes(len(numbers)) if term[-1] == FACET else places.encode())

    def _parts(self, term: str) -> list[Occurrences]:
        passages, places = self._occurrences(term)
        count, start = _part_count(term, self._magnitudes[term]), 0
        numbers, bytes_ = defaultdict[int, list[int]](list), defaultdict[int, bytes](bytes)
        for bucket, group in groupby(passages, lambda passage: passage >> BUCKET_BITS):
            run = list(group)
            numbers[bucket % count] += run
            bytes_[bucket % count] += places[start : start + len(run)]
            start += len(run)
        return [Occurrences(numbers[part], bytes_[part]) for part in range(count)]


def _part_count(term: str, magnitude: int) -> int:
    return 1 if term[-1] == FACET else min(1 << (magnitude - _COMMON), 64)

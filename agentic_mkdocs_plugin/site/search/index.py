"""The index of a site's passages. `files.py` packs it for browsers.

A text goes to the bucket that the hash of its group names, and a bucket is cut into blocks. A passage's
number is its bucket, its block there and its slot in the block, so a new text renumbers no other bucket.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain
from typing import NamedTuple

from ...source.names import fold
from ..context import SiteContext
from . import files
from .files import BUCKET_BITS, FACET, HEADING, SLOT_BITS, TITLE
from .records import Passage, Record, Text, in_shares
from .words import Spelling

_BUCKET_CHARACTERS = 40_000
_BLOCK_CHARACTERS = 24_000
_TEXTS_A_STEP = 2000
_PIECE = re.compile(r"(?=.)(?:.{1,8000}\Z|.{1,8000}\. |.{1,8000} |.{1,8000})", re.DOTALL)
"""A longer passage is cut, after a sentence if it can be, so that no result needs a large file."""
_CONTINUES = f"continues{FACET}"
"""The term of a passage that belongs to the same text as the one before it."""
_Row = tuple[list[str], str]
"""What a browser shows of a passage, and its terms."""


class _Bucket(NamedTuple):
    texts: list[Text]
    terms: list[list[str]]
    """For each block, those of each passage."""
    blocks: list[bytes]


class Index:
    def __init__(self) -> None:
        self._spelling = Spelling()
        self._buckets: dict[int, _Bucket] = {}
        self._characters = 0

    def update(self, context: SiteContext, records: Iterable[Record]) -> Iterator[None]:
        """Indexes the buckets whose texts have changed, a step at a time. It may be left unfinished."""
        records = list(records)
        self._characters = sum(document.source.length for document in context.world.documents)
        self._characters += sum(len(record.html) for record in records)
        count = min(files.power_of_two(self._characters / _BUCKET_CHARACTERS), files.MOST_BUCKETS)
        bucket_of = cache(lambda group: zlib.crc32(group.encode(errors="replace")) % count)
        buckets = defaultdict(list)
        for number, text in enumerate(chain.from_iterable(in_shares(context, records)), 1):
            buckets[bucket_of(text.group)].append(text)
            if number % _TEXTS_A_STEP == 0:
                yield
        self._buckets = {number: known for number, known in self._buckets.items() if number in buckets}
        for number in list(buckets):
            some = sorted(buckets.pop(number), key=lambda text: text.order)
            if number not in self._buckets or some != self._buckets[number].texts:
                blocks = _in_blocks(map(self._rows, some))
                packed = [files.packed([shown for shown, _ in block]) for block in blocks]
                kept = some if context.on_demand else []  # Only a preview compares them again.
                self._buckets[number] = _Bucket(kept, [[terms for _, terms in b] for b in blocks], packed)
                yield

    def files(self) -> dict[str, Callable[[], bytes]]:
        """By path."""
        found: dict[str, Callable[[], bytes]] = {}
        passages, version = list[Iterable[tuple[int, str]]](), 0
        for number, bucket in sorted(self._buckets.items()):
            for block, (terms, packed) in enumerate(zip(bucket.terms, bucket.blocks, strict=True)):
                found[f"text/{number}-{block}"] = partial(bytes, packed)
                passages.append(enumerate(terms, number << BUCKET_BITS | block << SLOT_BITS))
                version = zlib.crc32(packed, version)
        found |= files.term_files(files.postings_of(chain(*passages)), self._characters, version)
        return {f"{files.FOLDER}{name}.js": make for name, make in found.items()}

    def _rows(self, text: Text) -> list[_Row]:
        rows: list[_Row] = []
        tags = tuple(text.tags)
        for passage in text.passages():
            facets = _facets(text.kind, tuple(passage.speakers or text.agents), tags)
            body = " ".join(passage.text.split())
            for number, piece in enumerate(_PIECE.findall(body) if len(body) > 8000 else [body]):
                terms = f"{self._spelling.words(piece)} {facets} {_CONTINUES if rows else ''}"
                label_terms = "" if number else self._label_terms(passage)
                rows.append(([passage.url, text.kind, passage.label[:500], piece], label_terms + terms))
        return rows

    def _label_terms(self, passage: Passage) -> str:
        words, terms = self._spelling.words, ""
        for mark, text in ((TITLE, passage.title), (HEADING, passage.heading)):
            if text:
                terms += "".join([f"{word}{mark} " for word in words(text).split()])
        return f"{terms}{words(passage.byline)} "


@cache
def _facets(kind: str, agents: Sequence[str], tags: Sequence[str]) -> str:
    """The terms that the filters look for: `kind:feed` in hexadecimal, as a tag may hold a space."""
    values = [("kind", kind), *(("agent", agent) for agent in agents), *(("tag", fold(tag)) for tag in tags)]
    return " ".join(
        f"{f'{name}:{value}'.encode(errors='replace').hex()}{FACET}" for name, value in values if value
    )


def _in_blocks(texts: Iterable[list[_Row]]) -> list[list[_Row]]:
    """A text starts a new block where it does not fit, and is split only if it fits in none."""
    blocks: list[list[_Row]] = []
    room = 0
    for rows in texts:
        # A row takes at least its share of a block, so that slots never run out.
        sizes = [max(sum(map(len, shown)), (_BLOCK_CHARACTERS >> SLOT_BITS) + 1) for shown, _ in rows]
        if sum(sizes) > room:
            room = 0
        for row, size in zip(rows, sizes, strict=True):
            if size > room:
                blocks.append([])
                room = _BLOCK_CHARACTERS
            blocks[-1].append(row)
            room -= size
    return blocks

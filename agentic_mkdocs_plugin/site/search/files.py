"""The files of the search index, kept small so that a query loads only those of its words.

| File | Holds |
|---|---|
| `starts/N`, `ends/N` | The words, by their first or last two letters. A typo leaves one pair whole |
| `terms/N` | The occurrences of terms, by their first five letters, which the forms of a word share |
| `common/TERM-N` | The occurrences of one common term, in every Nth bucket |

Each is a script, so that it loads from disk too. It holds a line of JSON and maybe binary data, deflated.
`assets/agentic/search/files.js` reads them.
"""

import base64
import json
import math
import sys
import zlib
from array import array
from bisect import bisect
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, partial
from itertools import cycle

FOLDER = "assets/agentic/search-index/"
SLOT_BITS, BUCKET_BITS, MOST_BUCKETS = 8, 20, 1024
"""A passage's number is `bucket << 20 | block << 8 | slot`."""
TITLE, HEADING, FACET = "¹", "²", "³"
"""A term is a word, maybe with one of these marks after it. No folded word holds one."""
_SHARD_CHARACTERS = 100_000
_WORDS_A_LIST = 3000
_COMMON = 14
"""The magnitude from which a term has files of its own."""
_Postings = Mapping[str, "array[int]"]
"""For each occurrence of a term, `passage << 32 | place`. A place is its position modulo 127, plus one."""


def power_of_two(at_least: float) -> int:
    """A number of files. It changes only when the world doubles, so an edit rewrites few of them."""
    return 1 << max(0, math.ceil(at_least) - 1).bit_length()


def postings_of(passages: Iterable[tuple[int, str]]) -> _Postings:
    """Takes the number and the terms of each passage, in rising order."""
    postings: defaultdict[str, array[int]] = defaultdict(partial(array, "Q"))
    for number, terms in passages:
        places = cycle(range((number << 32) + 1, (number << 32) + 128))
        # `map` runs the loop in C, and a world has millions of words.
        deque(map(array.append, map(postings.__getitem__, terms.split()), places), maxlen=0)
    return postings


def term_files(postings: _Postings, characters: int, version: int) -> dict[str, Callable[[], bytes]]:
    """By name, with the manifest."""
    lists = min(power_of_two(len(postings) / _WORDS_A_LIST), 64)
    starts: list[list[tuple[str, int]]] = [[] for _ in range(lists)]
    ends: list[list[tuple[str, int]]] = [[] for _ in range(lists)]
    count = min(power_of_two(characters / _SHARD_CHARACTERS), 512)
    shards: list[dict[str, array[int]]] = [{} for _ in range(count)]
    manifest = {"version": version, "lists": lists, "shards": count, "common": _COMMON}
    found: dict[str, Callable[[], bytes]] = {"manifest": partial(packed, manifest)}
    for term, occurrences in sorted(postings.items()):
        # A count would change with every line written; its number of bits seldom does.
        word, magnitude = term.rstrip(TITLE + HEADING), len(occurrences).bit_length()
        starts[_shard_of(word[:2], lists)].append((term, magnitude))
        if word.isalpha():
            ends[_shard_of(word[-2:], lists)].append((term, magnitude))
        if magnitude < _COMMON:
            shards[_shard_of(word if word[-1] == FACET else word[:5], count)][term] = occurrences
        else:
            parts = 1 if term[-1] == FACET else min(1 << (magnitude - _COMMON), 64)
            for part in range(parts):
                name = f"common/{term.encode()[:100].hex()}-{part}"
                found[name] = partial(_packed_part, term, occurrences, range(part, MOST_BUCKETS, parts))
    for folder, words in (("starts", starts), ("ends", ends)):
        found |= {f"{folder}/{n}": partial(packed, each) for n, each in enumerate(words)}
    return found | {f"terms/{n}": partial(_packed_postings, each) for n, each in enumerate(shards)}


def packed(header: object) -> bytes:
    return _script(zlib.compress(_line(header), 4))


@lru_cache(maxsize=4096)
def _shard_of(key: str, shards: int) -> int:
    value = 0
    for character in key:
        value = (value * 31 + ord(character)) % 65521
    return value % shards


def _packed_part(term: str, occurrences: "array[int]", buckets: range) -> bytes:
    part = array("Q")
    for bucket in buckets:
        start, end = (bisect(occurrences, each << BUCKET_BITS + 32) for each in (bucket, bucket + 1))
        part += occurrences[start:end]
    return _packed_postings({term: part})


def _packed_postings(postings: _Postings) -> bytes:
    """The terms and their counts, then five planes: each byte of the gaps between passages, and places."""
    every, previous, places = array("Q"), array("Q"), bytearray()
    for term, occurrences in postings.items():
        every += occurrences
        previous += (array("Q", [0]) + occurrences)[:-1]
        # A filter needs no places, and equal bytes take no room.
        places += bytes(len(occurrences)) if term[-1] == FACET else _bytes(occurrences)[::8]
    # One subtraction of two long numbers gives all the gaps. With no place in either, none borrows.
    passages = int.from_bytes(b"\0\0\0\0\xff\xff\xff\xff" * len(every), "little")
    now, before = (int.from_bytes(_bytes(each), "little") & passages for each in (every, previous))
    gaps = (now - before).to_bytes(8 * len(every), "little")
    header = _line([[term, len(each)] for term, each in postings.items()])
    # A plane has its own frequencies of bytes, and few repeats to look for.
    deflater = zlib.compressobj(strategy=zlib.Z_RLE)
    planes = (header, *(gaps[byte::8] for byte in range(4, 8)), bytes(places))
    deflated = b"".join(deflater.compress(plane) + deflater.flush(zlib.Z_BLOCK) for plane in planes)
    return _script(deflated + deflater.flush())


def _bytes(numbers: "array[int]") -> bytes:
    """The least significant first."""
    return numbers.tobytes() if sys.byteorder == "little" else numbers[::-1].tobytes()[::-1]


def _line(value: object) -> bytes:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return f"{text}\n".encode(errors="replace")


def _script(deflated: bytes) -> bytes:
    return b'agentic.receive("%b");\n' % base64.b64encode(deflated)

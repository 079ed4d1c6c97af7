"""The names and the bytes of the index files. `assets/agentic/search/files.js` reads them.

Each is a script, so that it loads from disk too. It holds a line of JSON and maybe binary data, deflated.
"""

import base64
import json
import sys
import zlib
from array import array
from collections.abc import Mapping, Sequence
from itertools import chain
from operator import sub
from typing import NamedTuple

FOLDER = "assets/agentic/search-index/"
_START, _END = b'agentic.receive("', b'");\n'


class Occurrences(NamedTuple):
    passages: Sequence[int]
    """For each occurrence of a term, the number of its passage, in rising order."""
    places: bytes
    """For each, its position in the passage, modulo 127, plus one."""


def path_of(name: str) -> str:
    return f"{FOLDER}{name}.js"


def shard_of(key: str, shards: int) -> int:
    value = 0
    for character in key:
        value = (value * 31 + ord(character)) % 65521
    return value % shards


def packed(header: object) -> bytes:
    return _script(zlib.compress(_line(header), 4))


def packed_occurrences(terms: Mapping[str, Occurrences]) -> bytes:
    """The terms and their counts, then five planes: each byte of the gaps between passages, and places."""
    gaps = array("I")
    for passages, _ in terms.values():
        gaps.extend(map(sub, passages, chain((0,), passages)))
    if sys.byteorder == "big":
        gaps.byteswap()
    data, places = gaps.tobytes(), b"".join(each.places for each in terms.values())
    header = _line([[term, len(each.places)] for term, each in terms.items()])
    # A plane has its own frequencies of bytes, and few repeats to look for.
    deflater = zlib.compressobj(strategy=zlib.Z_RLE)
    planes = (header, *(data[byte::4] for byte in range(4)), places)
    deflated = b"".join(deflater.compress(plane) + deflater.flush(zlib.Z_BLOCK) for plane in planes)
    return _script(deflated + deflater.flush())


def _line(value: object) -> bytes:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return f"{text}\n".encode(errors="replace")


def _script(deflated: bytes) -> bytes:
    return _START + base64.b64encode(deflated) + _END

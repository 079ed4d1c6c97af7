"""The index of a site's passages. SQLite's FTS5 holds it, and `shards.py` exports it for browsers.

A text goes to the bucket that the hash of its group names, and a bucket is cut into blocks. A passage's
number is its bucket, its block there and its slot in the block, so a new text renumbers no other bucket.
"""

import re
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial

from ...source.names import fold
from ..context import SiteContext
from .files import packed, path_of
from .records import Passage, Record, Text, texts
from .shards import BUCKET_BITS, FACET, HEADING, SLOT_BITS, TITLE, Shards, power_of_two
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


class Index:
    def __init__(self) -> None:
        self._database = sqlite3.connect(":memory:", isolation_level=None)
        self._database.executescript("""
            CREATE VIRTUAL TABLE passages USING fts5(terms, tokenize=ascii, columnsize=0);
            CREATE VIRTUAL TABLE vocabulary USING fts5vocab(passages, row);
            CREATE VIRTUAL TABLE occurrences USING fts5vocab(passages, instance);
            INSERT INTO passages(passages, rank) VALUES ('hashsize', 32000000);
        """)
        self._spelling = Spelling()
        self._texts: dict[int, list[Text]] = {}
        self._blocks: dict[int, list[bytes]] = {}
        self._hashes: dict[int, int] = {}
        self._characters = 0

    def close(self) -> None:
        self._database.close()

    def update(self, context: SiteContext, records: Iterable[Record]) -> Iterator[None]:
        """Indexes the buckets whose texts have changed, a step at a time. It may be left unfinished."""
        records = list(records)
        self._characters = sum(len(document.source.body or "") for document in context.world.documents)
        self._characters += sum(len(record.html) for record in records)
        count = min(power_of_two(self._characters / _BUCKET_CHARACTERS), 1024)
        bucket_of = cache(lambda group: zlib.crc32(group.encode(errors="replace")) % count)
        buckets = defaultdict(list)
        for number, text in enumerate(texts(context, records), 1):
            buckets[bucket_of(text.group)].append(text)
            if number % _TEXTS_A_STEP == 0:
                yield
        if not self._database.in_transaction:
            self._database.execute("BEGIN")
        for bucket in sorted({*buckets, *self._texts}):
            wanted = sorted(buckets.pop(bucket, ()), key=lambda text: text.order)
            if wanted != self._texts.get(bucket, []):
                self._replace(bucket, wanted)
                yield
        self._database.execute("COMMIT")

    def files(self) -> dict[str, Callable[[], bytes]]:
        """By path. They are valid until the next update."""
        shards, version = Shards(self._database, self._characters), 0
        found = shards.files()
        for bucket, blocks in sorted(self._blocks.items()):
            for number, block in enumerate(blocks):
                found[f"text/{bucket}-{number}"] = partial(bytes, block)
                version = zlib.crc32(block, version)
        found["manifest"] = partial(packed, {"version": version, **shards.layout})
        return {path_of(name): make for name, make in found.items()}

    def _replace(self, bucket: int, wanted: list[Text]) -> None:
        blocks, first = _in_blocks(map(self._rows, wanted)), bucket << BUCKET_BITS
        rows = tuple(
            (passage, terms)
            for number, block in enumerate(blocks)
            for passage, (_, terms) in enumerate(block, first + (number << SLOT_BITS))
        )
        # A stream that is parsed again gives new texts, most of them with the same terms.
        if hash(rows) != self._hashes.get(bucket):
            if bucket in self._hashes:
                last = first + (1 << BUCKET_BITS) - 1
                self._database.execute("DELETE FROM passages WHERE rowid BETWEEN ? AND ?", (first, last))
            self._database.executemany("INSERT INTO passages(rowid, terms) VALUES (?, ?)", rows)
            self._hashes[bucket] = hash(rows)
        self._texts[bucket] = wanted
        self._blocks[bucket] = [packed([shown for shown, _ in block]) for block in blocks]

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
    """The terms that the filters look for: `kind:feed` in hexadecimal, as FTS5 would cut it at the colon."""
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

"""What other tools' files have in the place of front matter: `- **Name:** Ada`, or a name in a heading."""

import re
from collections.abc import Iterator

from ..source.names import letters
from ..source.tree import Nodes, one_line, plain

_LABELLED = re.compile(r"\W{0,4}([^\W\d][\w ]{0,30}?) ?: *(.*)")
# A template's hint, such as "_(pick something you like)_".
_UNFILLED = re.compile(r"\(.*\)|\{.*\}|\[.*\]|<.*>|[—–-]*")
_FILE_WORDS = r"(?:identity|identité|charter|soul|agent)(?:\.md)?"
_AROUND_A_NAME = re.compile(
    rf"^\W*{_FILE_WORDS} *(?:[:—–|-]+ *|$)| +(?:identity|charter|soul)$", re.IGNORECASE
)
AFTER_A_NAME = re.compile(r" [—–|-] .*| ?: .*| \(.*")
_NO_NAME = re.compile(rf"\W*(?:{_FILE_WORDS}|(?:who|qui) (?:am|are|i|you|suis|je)\b.*)?\W*|.*[{{<].*", re.I)


def name_in_heading(heading: str) -> str:
    """`Ada` for "Ada — Tester" or "IDENTITY.md - Ada"; nothing for "SOUL.md - Who You Are"."""
    name = _AROUND_A_NAME.sub("", AFTER_A_NAME.sub("", _AROUND_A_NAME.sub("", heading[:200]))).strip()
    return "" if _NO_NAME.fullmatch(name) else name


def labelled(blocks: Nodes) -> dict[str, str]:
    """For each label, in folded letters, its first value that is filled in."""
    found: dict[str, str] = {}
    for label, value in _pairs(blocks):
        if not _UNFILLED.fullmatch(value):
            found.setdefault(letters(label), value)
    return found


def _pairs(blocks: Nodes) -> Iterator[tuple[str, str]]:
    for block in blocks:
        if block.kind == "table":
            rows = (row.children for row in block.children if len(row.children) == 2)
            yield from ((one_line([label]), one_line([value])) for label, value in rows)
        elif block.kind in ("list", "quote"):
            yield from _pairs(block.children)
        elif block.kind in ("paragraph", "item"):
            texts = [text.strip() for text in plain(block.children).split("\n") if text.strip()]
            for text, below in zip(texts, [*texts[1:], ""], strict=False):
                if pair := _LABELLED.fullmatch(text):
                    # OpenClaw's template has each value on the line below its label.
                    yield pair[1], pair[2] or ("" if _LABELLED.fullmatch(below) else below)

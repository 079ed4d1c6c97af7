"""`[Note]: mot` defines a link for Markdown, which shows nothing. If no link uses it, it is text."""

import re
from bisect import bisect_right

from .engine import events
from .marks import CONTAINERS, OWN_BLOCK, PLAIN

_DEFINITION = re.compile(CONTAINERS + r"(?=\[([^\[\]\n]{1,999})\]:(.*))", re.MULTILINE)
_REFERENCE = re.compile(r"\[([^\[\]]{1,999})\](?!:)")
_COMMENT_IDIOM = re.compile(r" *(?:#|<>)(?: |$)")


def keep_unused_definitions(text: str) -> str:
    if "]:" not in text:
        return text
    lines = [line for line in _DEFINITION.finditer(text) if not line[1].startswith("^")]
    markup = _used(text, lines) | {line.start() for line in lines if _COMMENT_IDIOM.match(line[2])}
    parts, position, mark, next_start = [], len(text), PLAIN, 0
    for line in reversed(lines):
        # A definition cannot follow a line of a paragraph, so the text above one is a block of its own.
        mark = mark if line.end(2) + 1 == next_start else PLAIN
        next_start = line.start()
        if line.start() in markup:
            mark = OWN_BLOCK
        else:
            parts += [text[line.end() : position], mark]
            position = line.end()
    return "".join(reversed([*parts, text[:position]]))


def _used(text: str, lines: list[re.Match[str]]) -> set[int]:
    """Where the definitions that links use start: the first of each label, outside code."""
    if not lines or {_label(line[1]) for line in lines}.isdisjoint(map(_label, _REFERENCE.findall(text))):
        return set()
    labels: set[str] = set()
    code: list[int] = []
    for action, name, detail, start, end in events(text):
        if action == "Start" and name in ("Link", "Image"):
            labels.add(_label(detail["id"]))
        elif action == "Start" and name == "CodeBlock":
            code += (start, end)
    first: dict[str, int] = {}
    position = offset = 0
    for line in lines:
        position, offset = line.end(), offset + len(text[position : line.end()].encode())
        if _label(line[1]) in labels and not bisect_right(code, offset) % 2:
            first.setdefault(_label(line[1]), line.start())
    return set(first.values())


def _label(written: str) -> str:
    return " ".join(written.casefold().split())

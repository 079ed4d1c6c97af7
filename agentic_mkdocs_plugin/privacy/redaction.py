"""Hides what `redact` matches, before anything is parsed."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from ..source.names import caseless, without_suffix
from ..source.sources import Source

BLOCKS = "█▉"
_BITS = str.maketrans("01", BLOCKS)
_LINE_START = re.compile(r"\n[ \t>]*")
_WRAP = r"\\?\n[ \t>]*+(?!\n)"
"""A line break inside a paragraph, with the next line's indentation and quotation marks."""
_TOKEN = re.compile(
    # A look-behind is left whole, as it must keep a fixed width.
    r"\(\?<[=!](?:\\.|[^()\\])*\)|\(\?#[^)]*\)|\(\?[a-zA-Z-]+[:)]|\\N\{[^}]*\}|\\."
    r"|(?P<set>\[\^?\]?(?:\\.|[^\]\\])*\])(?P<repeated>[*+{])?|.",
    re.DOTALL,
)


@cache
def _across_lines(pattern: re.Pattern[str]) -> tuple[re.Pattern[str], ...]:
    """The pattern, made to match where an editor has wrapped the line at one of its spaces or hyphens."""

    def widened(token: re.Match[str]) -> str:
        text, is_verbose = token[0], pattern.flags & re.VERBOSE
        if text in ("-", r"\-"):
            return rf"(?:-(?:{_WRAP})?)"
        is_separator = token["set"] and not token["repeated"] and text[1] != "^" and re.search(r" |\\s", text)
        if is_separator or text in (r"\ ", r"\s") or (text == " " and not is_verbose):
            return f"(?>{_WRAP}|{text})"
        return text

    try:
        wide = re.compile(_TOKEN.sub(widened, pattern.pattern), pattern.flags)
    except re.error:
        return (pattern,)  # A look-behind that holds a group.
    # Under a negation, or where `\s` meant the line feed alone, the wider form may match less.
    return (wide, pattern) if "(?!" in pattern.pattern or "\\s" in pattern.pattern else (wide,)


class Redactor:
    """Each hidden text gets a bar of its own, so that two hidden voters or options are still two."""

    def __init__(self, patterns: Sequence[re.Pattern[str]]) -> None:
        self._patterns = [each for pattern in patterns for each in _across_lines(pattern)]
        self._bars: dict[str, str] = {}

    def text(self, text: str) -> str:
        for pattern in self._patterns:
            text = pattern.sub(self._bar, text)
        return text

    def sources(self, sources: Sequence[Source]) -> list[Source]:
        if not self._patterns:
            return list(sources)
        taken = {source.path for source in sources}
        return [
            replace(
                source,
                path=self._path(source.path, taken),
                fields=source.fields.rewritten(self.text),
                body=self.text(source.body or ""),
            )
            for source in sources
        ]

    def _bar(self, match: re.Match[str]) -> str:
        hidden = match[0]
        if not hidden:
            return ""
        # A handle keeps its `@`, else its voice would lose its ballot.
        at = "@" if hidden.startswith("@") else ""
        key = "".join(caseless(_LINE_START.sub("", hidden)).removeprefix("@").split())
        bar = self._bars.setdefault(key, f"{len(self._bars):05b}".translate(_BITS))
        return at + bar + "".join(_LINE_START.findall(hidden))

    def _path(self, path: str, taken: set[str]) -> str:
        whole = self.text(path)
        bare, suffix = without_suffix(whole), path[len(without_suffix(path)) :]
        hidden, copies = bare + suffix, 1
        while hidden != path and hidden in taken:
            copies += 1
            hidden = f"{bare}-{copies}{suffix}"
        taken.add(hidden)
        return hidden

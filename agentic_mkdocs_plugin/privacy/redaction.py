"""Hides what `redact` matches, before anything is parsed."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ..source.names import caseless, without_suffix
from ..source.sources import Source

BLOCKS = "█▉"
_BITS = str.maketrans("01", BLOCKS)


class Redactor:
    """Each hidden text gets a bar of its own, so that two hidden voters or options are still two."""

    def __init__(self, patterns: Sequence[re.Pattern[str]]) -> None:
        self._patterns = patterns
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
        key = "".join(caseless(hidden).removeprefix("@").split())
        bar = self._bars.setdefault(key, f"{len(self._bars):05b}".translate(_BITS))
        return at + bar + "\n" * hidden.count("\n")

    def _path(self, path: str, taken: set[str]) -> str:
        whole = self.text(path)
        bare, suffix = without_suffix(whole), path[len(without_suffix(path)) :]
        hidden, copies = bare + suffix, 1
        while hidden != path and hidden in taken:
            copies += 1
            hidden = f"{bare}-{copies}{suffix}"
        taken.add(hidden)
        return hidden

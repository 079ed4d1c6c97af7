"""What an export left out, and where the rest still names it. It never enters the template."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..findings import printable
from ..source.names import fold, without_suffix
from ..world.assembly import World
from ..world.handles import NAME_PATTERN
from .export import Exported, Template

_NAME = re.compile(NAME_PATTERN)


class Mention(NamedTuple):
    path: str
    line: int
    """The first that names it; 1 where only the file's name does."""
    agent: str


class ExportReport:
    def __init__(self, template: Template, world: World) -> None:
        self._template = template
        self._handles = world.handles
        mapped = (writer for writer in world.scribes.whole.writers.values() if writer.is_unexportable)
        self.agents = sorted({*(a.slug for a in world.agents if a.withheld), *(w.slug for w in mapped)})
        self._slugs = {fold(slug): slug for slug in self.agents}
        self.mentions = [found for file in template.files if self.agents for found in self._mentions(file)]

    def _mentions(self, file: Exported) -> Iterator[Mention]:
        first: dict[str, int] = {}
        for number, line in (*enumerate(file.text.split("\n"), 1), (1, file.path)):
            for name in _NAME.findall(line):
                if slug := self._slugs.get(fold(self._handles.seat(without_suffix(name.strip("_"))))):
                    first.setdefault(slug, number)
        return (Mention(file.path, line, slug) for slug, line in first.items())

    def as_text(self) -> Iterator[str]:
        files, stripped = self._template.files, self._template.stripped
        parts = {
            "Stripped files": [f"{file.path}  ({file.reason})" for file in stripped],
            "Stripped agents": self.agents,
            "Comments removed from": [file.path for file in files if file.lost_comments],
            "Redacted": [file.path for file in files if file.is_redacted],
            "Still naming a stripped agent": [f"{m.path}:{m.line}: {m.agent}" for m in self.mentions],
        }
        for title, lines in parts.items():
            if lines:
                yield from (f"{title} ({len(lines)}):", *(printable(f"  {line}") for line in lines), "")
        naming = len({mention.path for mention in self.mentions})
        counts = f"{len(files)} exported, {len(stripped)} stripped, {naming} still naming a stripped agent"
        yield f"Files: {counts}."

    def as_json(self) -> Iterator[str]:
        files = self._template.files
        report = {
            "exported": [file.path for file in files],
            "stripped": [{"path": file.path, "reason": file.reason} for file in self._template.stripped],
            "stripped_agents": self.agents,
            "comments_removed": [file.path for file in files if file.lost_comments],
            "redacted": [file.path for file in files if file.is_redacted],
            "mentions": [mention._asdict() for mention in self.mentions],
        }
        yield json.dumps(report, indent=1)

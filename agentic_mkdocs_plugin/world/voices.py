"""Cuts a session into its passages, its voices and its written verdict."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from ..source.names import fold
from ..source.tree import Node, Nodes, one_line
from .handles import NAME_PATTERN

VOICE = re.compile(rf"([^\w@]*+)@({NAME_PATTERN})")
_GUILD = re.compile(r"\W*+guilde\b[ :—–-]*+@?(.+)", re.IGNORECASE)
_VERDICT = re.compile(r"[\W\d]*+(?:le )?verdict\b")


@dataclass(eq=False)
class Section:
    """A heading and its blocks. The text before any heading has none."""

    heading: Node | None
    guild: str = ""
    handle: str = ""
    """Who speaks, where the section is a voice."""
    in_verdict: bool = False
    blocks: list[Node] = field(default_factory=list)


def split_sections(blocks: Nodes) -> list[Section]:
    sections = [Section(None)]
    guild, verdict_level = "", 0
    for block in blocks:
        if block.kind != "heading" or block.level > (verdict_level or 3):
            sections[-1].blocks.append(block)
            continue
        text = one_line(block.children)
        voice = VOICE.match(text) if block.level == 3 else None
        verdict_level = block.level if not voice and _VERDICT.match(fold(text)) else 0
        if verdict_level == 1:
            verdict_level = 2  # Else it would run over every guild that follows.
        if block.level < 3:
            named = _GUILD.fullmatch(text)
            guild = re.sub(r" \([^()]*\)$", "", named[1]) if named else ""
        sections.append(Section(block, guild, voice[2] if voice else "", bool(verdict_level)))
    return sections

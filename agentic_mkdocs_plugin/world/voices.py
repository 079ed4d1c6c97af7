"""Cuts a session into its passages, its voices and its written verdict."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from ..source.names import fold, letters
from ..source.tree import Node, Nodes, one_line, plain
from .handles import NAME_PATTERN

VOICE = re.compile(rf"([^\w@]*+)@({NAME_PATTERN})")
_MISTYPED = re.compile(rf"^#+ ?@{NAME_PATTERN}(?:$| +(?:scoring|#\d))", re.MULTILINE | re.IGNORECASE)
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
        if not verdict_level and _is_mistyped_voice(block):
            sections.append(Section(None, guild, blocks=[block]))
            continue
        if block.kind != "heading" or block.level > (verdict_level or 3):
            sections[-1].blocks.append(block)
            continue
        text = one_line(block.children)
        voice = VOICE.match(text) if block.level == 3 else None
        verdict_level = block.level if not voice and _VERDICT.match(fold(text)) else 0
        if verdict_level == 1:
            verdict_level = 2 if letters(text) == "verdict" else 0  # Else it is a title.
        if block.level < 3:
            named = _GUILD.fullmatch(text)
            guild = re.sub(r" \([^()]*\)$", "", named[1]) if named else ""
        sections.append(Section(block, guild, voice[2] if voice else "", bool(verdict_level)))
    return sections


def _is_mistyped_voice(block: Node) -> bool:
    """`#### @iris` or `###@iris` is no voice, but its ballot is not that of the voice above."""
    if block.kind == "heading":
        return block.level > 3 and bool(_MISTYPED.match(f"#{one_line(block.children)}"))
    return block.kind == "paragraph" and bool(_MISTYPED.match(plain(block.children)))

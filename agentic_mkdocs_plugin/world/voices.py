"""Cuts a session into its passages, its voices and its written verdict."""

import re
from dataclasses import dataclass, field

from ..source.names import letters
from ..source.tree import Node, Nodes, one_line, plain
from .handles import NAME_PATTERN

VOICE = re.compile(rf"([^\w@]*+)@({NAME_PATTERN})")
_MISTYPED = re.compile(rf"^#+ ?@{NAME_PATTERN}(?:$| +(?:scoring|#\d))", re.MULTILINE | re.IGNORECASE)
_GUILD = re.compile(r"\W*+guilde\b[ :—–-]*+@?(.+)", re.IGNORECASE)
_VERDICT = re.compile(r"[^a-zà-ÿ@]*+(?:le )?verdicts?\b(.*)", re.IGNORECASE)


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
    guild, verdict_level, has_voices = "", 0, False
    for block in blocks:
        if not verdict_level and _is_mistyped_voice(block):
            sections.append(Section(None, guild, blocks=[block]))
            continue
        if block.kind != "heading" or block.level > (verdict_level or 3):
            sections[-1].blocks.append(block)
            continue
        text = one_line(block.children)
        voice = VOICE.match(text) if block.level == 3 else None
        verdict = _VERDICT.match(text)
        # Before any voice, "Verdict sur la lampe" is the session's subject.
        is_verdict = verdict and (has_voices or not letters(verdict[1]))
        verdict_level = max(2, block.level) if is_verdict else 0
        has_voices |= bool(voice)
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

"""A guild's name, however it is written, and its members in `GROUPS.md`."""

import re
from collections.abc import Iterator
from itertools import product

from ..source.names import fold, letters
from ..source.tree import Node, Nodes, Row, columns_of, one_line, unstruck
from .handles import HANDLE, NAME_PATTERN, Handles

_ARTICLE = r"(?:de l['’] ?|de la |des |du |de |d['’] ?|of the |of )?"
_GUILD_HEADING = re.compile(
    rf"[\W\d]*+(?:la |the )?guilde?\b[ :—–-]*+{_ARTICLE}(.+)|[\W\d]*+(?:the )?(.+) guild\W*", re.I
)
_REMARK = re.compile(r" ?\(.*| [—–·-] .*| ?:.*")
_GUILD_NAME = re.compile(r"[\w█▉](?:.*[\w█▉+#])?")
_COLUMNS = {"guild": re.compile("guild|group"), "members": re.compile("membre|member|agent|handle")}
_LISTING = re.compile(r"([^:—–→]{1,60}?) ?(?::|—|–|→) ?(.+)")
_MEMBERS_LABEL = re.compile(r"\W*(?:membres?|members?|agents?)\b", re.IGNORECASE)
_GENERAL_HEADING = re.compile(r"\W*(?:les )?(?:guilde?s|groupe?s|notes?|regles|rules|sans|histori|usage)")


def guild_in_heading(text: str) -> str:
    """`Olympe` for "🏛️ Guilde de l'Olympe (7 agents)"; nothing for a heading that names no guild."""
    named = _GUILD_HEADING.fullmatch(text[:200])
    return _without_decoration(named[1] or named[2]) if named else ""


def guild_name(written: str) -> str:
    """From `@Veille`, `Guilde Veille` or `Veille`."""
    return guild_in_heading(written) or _without_decoration(written[:200]) or written.strip("@ ")


def _without_decoration(text: str) -> str:
    name = _GUILD_NAME.search(_REMARK.sub("", text))
    return name[0] if name else ""


def memberships(groups: Nodes, handles: Handles) -> Iterator[tuple[str, str]]:
    """Each agent's slug with a guild of its, from a table, a list, or a section for each guild."""

    def agents_in(text: str) -> list[str]:
        names = HANDLE.findall(text) or re.findall(NAME_PATTERN, text)
        return [seat for seat in map(handles.seat, names) if seat in handles]

    section = ""
    for block in groups:
        if block.kind == "heading":
            text = one_line(block.children)
            if not _MEMBERS_LABEL.match(text):
                section = guild_in_heading(text) if _GENERAL_HEADING.match(fold(text)) else guild_name(text)
        elif block.kind == "table":
            columns = columns_of(block.children[0], _COLUMNS)
            for row in (Row(each.line, each.children, columns) for each in block.children[1:]):
                guilds = re.split(r"[,·]| (?=@)", _text(row["guild"])) if "guild" in columns else [section]
                members = agents_in(_text(row["members"] if "members" in columns else row.cells[:1]))
                yield from product(members, map(guild_name, filter(letters, guilds)))
        elif block.kind in ("list", "paragraph"):
            is_list = block.kind == "list"
            for line in map(_item, block.children) if is_list else unstruck([block]).splitlines():
                guild, names = _guild_and_members(line, section, is_list, handles)
                yield from ((slug, guild) for slug in agents_in(names) if guild)


def _text(nodes: Nodes) -> str:
    return " ".join(unstruck(nodes).split())


def _item(item: Node) -> str:
    return " ".join(_text([child]) for child in item.children)


def _guild_and_members(line: str, section: str, is_item: bool, handles: Handles) -> tuple[str, str]:
    """In a sentence, or after "@iris —", a handle is only mentioned."""
    listing = _LISTING.fullmatch(line)
    head, rest = (listing[1].strip(), listing[2]) if listing else (line, "")
    if _MEMBERS_LABEL.match(head):
        return section, rest
    if rest and handles.seat(guild_name(head)) not in handles and _is_only_names(rest):
        return guild_name(head), rest
    return section, head if (is_item and len(head.split()) == 1) or _is_only_names(head) else ""


def _is_only_names(text: str) -> bool:
    return "@" in text and not letters(re.sub(r"\([^()]*\)|\b(?:et|and)\b", "", HANDLE.sub("", text)))

"""Agents: their packs, their guilds, and the model, tools and skills that each may use."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from posixpath import commonpath
from typing import NamedTuple

from ..grouping import grouped
from ..layouts.conventions import CLAUDE_CODE, SUBAGENTS
from ..layouts.kinds import Kind
from ..source.fields import Field, Fields, Value, as_text
from ..source.names import fold, letters, natural_order, slug
from ..source.tree import Node, Nodes, Row, columns_of, lines, one_line, plain, walk
from .documents import AFTER_A_NAME, Document, labelled, slug_of
from .guilds import guild_name, memberships
from .handles import FOUNDER_NAMES, HANDLE, NAME_PATTERN, Handles
from .regards import Regard, read_regards
from .sessions import Session
from .streams import Stream

_PACK_KINDS = {Kind.IDENTITY, Kind.REGARD, Kind.RELATIONAL, Kind.EVOLUTION, Kind.LOG, Kind.MAIL}
_STATUSES = {"actif": "active", "active": "active", "inactif": "inactive", "inactive": "inactive"}
_PICTURE = re.compile(r"[^:]+?\.(?:png|jpe?g|gif|webp|svg)\b", re.IGNORECASE)
_INLINE_MOTTO = re.compile(r"phrase[- ]cl[ée]f? *: *(.+)", re.IGNORECASE)
_NO_ALLY = re.compile(r"aucune?|personne|none|null|n|a|tbd|pas encore", re.IGNORECASE)
_BETWEEN_ALLIES = re.compile(r"[,;·&/]| et | and ")
_COLUMNS = {
    "name": re.compile("name|member|agent"),
    "role": re.compile("role"),
    "status": re.compile("status"),
}
_LISTED = re.compile(r"(?:[^,(]|\([^()]*\)|\()+")
_SPACED = re.compile(r"(?:[^,(\s]|\([^()]*\)|\()+")
_IN_A_TOOL = re.compile(r"(?:^|(?:^|/)\.\w+/)agents?/")
_REFUSALS = ("false", "deny")
_NAMED_SKILL = re.compile(
    r"skills/(?:[\w.-]+/)*?([\w.-]+)/SKILL\.md|skills/([\w-]+)|([\w-]+) skill\b|\bskill:? ([\w-]+)", re.I
)


class Member(NamedTuple):
    role: str = ""
    status: str = ""


@dataclass(frozen=True, eq=False)
class Agent:
    slug: str
    pack: str
    identity: Document | None
    documents: Sequence[Document]
    guilds: tuple[str, ...]
    allies: tuple[str, ...]
    """Their names, which may be no agent's."""
    member: Member
    """Its row in the file of its team."""
    _streams: Mapping[Document, Stream]
    _skills: Skills

    @cached_property
    def regards(self) -> Sequence[Regard]:
        return read_regards(self.documents, self._streams)

    @cached_property
    def current_regards(self) -> Mapping[Document, Regard]:
        return {regard.document: regard for regard in self.regards if not regard.is_superseded}

    def field(self, key: str) -> str:
        """From the front matter; in other tools' layouts, also from a line such as `- **Emoji:** 🦊`."""
        value = self.identity.fields.text(key) if self.identity else ""
        if not self.identity or self.identity.place.is_in_our_format:
            return value
        value = value or (self.role if key == "full_name" else self.identity.labelled.get(key, ""))
        return _first_emoji(value or self.field("avatar")) if key == "emoji" else value

    @property
    def role(self) -> str:
        identity = self.identity
        own = (identity.fields.text("role") if identity else "") or self.member.role
        if own or not identity or identity.place.is_in_our_format:
            return own
        stated = (identity.fields.text("title"), *map(identity.labelled.get, ("role", "theme", "creature")))
        return next((role for role in stated if role and role != self.label), "")

    @property
    def picture(self) -> Node | None:
        """OpenClaw's `Avatar`, where it is the path of an image."""
        path = _PICTURE.match(self.field("avatar"))
        return Node("image", path[0]) if path else None

    @cached_property
    def model(self) -> str:
        """From the front matter, or from the `## Model` section of a Squad charter."""
        identity = self.identity
        if not identity or identity.fields.text("model") or identity.place.is_in_our_format:
            return self.field("model")
        section = [b for a, b in pairwise(identity.body) if a.kind == "heading" and a.value == "model"]
        return labelled(section).get("preferred") or self.field("model")

    @cached_property
    def tools(self) -> Tools:
        return _tools_of(self.identity) if self.identity else Tools()

    @cached_property
    def skills(self) -> Mapping[str, Document | None]:
        return self._skills.of(self.identity) if self.identity else {}

    @cached_property
    def soul(self) -> Document | None:
        """OpenClaw's `SOUL.md`, where it is not the identity itself."""
        if not self.identity or self.identity.place.is_in_our_format:
            return None
        beside = (d for d in self.documents if d.folder == self.identity.folder and d is not self.identity)
        return next((document for document in beside if document.folded_stem == "soul"), None)

    def list(self, key: str) -> tuple[str, ...]:
        return self.identity.fields.list(key) if self.identity else ()

    @property
    def label(self) -> str:
        return self.identity.agent_name if self.identity else f"@{self.slug}"

    @cached_property
    def plain_names(self) -> tuple[str, ...]:
        """How prose names it without an `@`. One word in lower case may be any word, unless it is set off."""
        found = []
        for name in {self.slug, AFTER_A_NAME.sub("", self.label).removeprefix("@")}:
            set_off = [name.capitalize(), f"`{name}`", f"{name} agent", f"{name} subagent"]
            found += set_off if name.isalpha() and name.islower() else [name]
        return tuple(sorted({name for name in found if len(letters(name)) > 1}))

    @property
    def is_alumnus(self) -> bool:
        convention = self.identity and self.identity.place.convention
        return bool(convention and convention.alumni and convention.alumni in self.pack)

    @property
    def status(self) -> str:
        if self.is_alumnus:
            return "inactive"
        written = self.member.status or self.field("status") or "active"
        return _STATUSES.get(fold(written), written)

    @cached_property
    def evolution(self) -> Document | None:
        own = [document for document in self.documents if document.kind is Kind.EVOLUTION]
        return min(own, key=lambda d: (d.folded_stem != "evolution", len(d.stem)), default=None)

    @property
    def withheld(self) -> bool:
        return all(document.withheld for document in self.documents)

    @cached_property
    def motto(self) -> str:
        return _motto(self.identity.body).strip('"«»“” ') if self.identity else ""


@dataclass(frozen=True, eq=False)
class Guild:
    name: str
    members: list[Agent]


def group_packs(documents: Iterable[Document]) -> dict[str, list[Document]]:
    """The folders under `agents/` that hold an agent, not just documents; the shallowest first."""
    packs = grouped((document.pack, document) for document in documents if document.pack)

    def holds_an_agent(pack: str) -> bool:
        """An inbox does not make the founder one."""
        kinds = {Kind.IDENTITY} if fold(slug_of(pack)) in FOUNDER_NAMES else _PACK_KINDS
        return any(document.kind in kinds for document in packs[pack])

    return {p: packs[p] for p in sorted(filter(holds_an_agent, packs), key=lambda p: (p.count("/"), p))}


def read_agents(
    packs: Mapping[str, Sequence[Document]],
    streams: Mapping[Document, Stream],
    sessions: Mapping[Document, Session],
    handles: Handles,
    groups: Document | None,
    team: Mapping[str, Member],
    skills: Skills,
) -> list[Agent]:
    """`sessions` come newest first."""

    @cache
    def spoke_under() -> dict[str, str]:
        voices = (voice for session in reversed(list(sessions.values())) for voice in session.voices)
        return {voice.voter: voice.guild for voice in voices if voice.guild}

    listed = grouped(memberships(groups.body, handles) if groups else ())
    identities = {pack: d for pack, documents in packs.items() for d in documents if d.kind is Kind.IDENTITY}
    by_folder = _guilds_by_folder(identities.values())
    agents = []
    for pack, documents in packs.items():
        seat, identity = slug_of(pack), identities.get(pack)
        declared = identity.fields.list("guildes") if identity else ()
        names = [*map(guild_name, declared), *listed.get(seat, ()), *filter(None, [by_folder.get(pack)])]
        guilds = tuple({fold(name): name for name in names or [spoke_under().get(seat, "")] if name}.values())
        allies = _allies(identity.fields.text("allies"), handles) if identity else ()
        member = team.get(letters(seat), Member())
        agents.append(Agent(seat, pack, identity, documents, guilds, allies, member, streams, skills))
    return sorted(agents, key=lambda agent: (agent.is_alumnus, natural_order(agent.slug)))


def _guilds_by_folder(identities: Iterable[Document]) -> dict[str, str]:
    """For each pack, the name of its parent folder, if another agent shares it."""
    packs = (d.pack or "" for d in identities if d.place.convention and d.place.convention.groups_by_folder)
    by_parent = grouped((pack.rpartition("/")[0], pack) for pack in packs)
    named = (at for at in by_parent if fold(slug_of(at)) not in ("", ".", "agents", "agent"))
    return {pack: slug_of(at) for at in named for pack in by_parent[at] if len(by_parent[at]) > 1}


def _first_emoji(written: str) -> str:
    """From "🦊 (a fox)"; words alone are none."""
    first = written.partition(" ")[0]
    return "" if first.isascii() or _PICTURE.match(written) else first


def gather_guilds(agents: Iterable[Agent]) -> dict[str, Guild]:
    guilds: dict[str, Guild] = {}
    for agent in agents:
        for name in agent.guilds:
            guilds.setdefault(fold(name), Guild(name, [])).members.append(agent)
    return dict(sorted(guilds.items()))


def _motto(body: Nodes) -> str:
    for index, block in enumerate(body):
        if block.kind == "heading" and letters(one_line(block.children)) in ("phrasecle", "phraseclef"):
            return one_line([found for found in body[index + 1 : index + 2] if found.kind != "heading"])
        for line in lines(block.children) if block.kind == "paragraph" else ():
            if inline := _INLINE_MOTTO.match(plain(line)):
                return inline[1]
    return ""


def read_team(document: Document) -> dict[str, Member]:
    """Squad's `team.md`, by the letters of each name, and of the folder of each charter that a row names."""
    members: dict[str, Member] = {}
    for table in (block for block in document.body if block.kind == "table"):
        columns = columns_of(table.children[0], _COLUMNS)
        for each in table.children[1:] if "role" in columns else ():
            row = Row(each.line, each.children, columns)
            member = Member(one_line(row["role"]), re.sub(r"^\W+", "", one_line(row["status"])))
            for name in (*re.findall(r"([^/\s]+)/charter\.md", one_line(row.cells)), one_line(row["name"])):
                members.setdefault(letters(name), member)
    return members


def _allies(written: str, handles: Handles) -> tuple[str, ...]:
    """The names in `@iris @orso (depuis l'hiver), numa — parfois`, known or not."""
    names = []
    for part in _BETWEEN_ALLIES.split(re.sub(r"\([^()]*\)", "", written)):
        name = AFTER_A_NAME.sub("", part).strip()
        words = re.findall(NAME_PATTERN, name)
        if "@" in name:
            names += HANDLE.findall(name)
        elif slug(name) in handles:
            names.append(slug(name))
        elif words and not _NO_ALLY.fullmatch(name):
            names += [word for word in words if handles.seat(word) in handles] or [name]
    return tuple(dict.fromkeys(names))


class Tools(NamedTuple):
    named: tuple[str, ...] = ()
    denied: tuple[str, ...] = ()
    has_all: bool = False
    """Whether it may use every tool that is not denied."""


def _tools_of(identity: Document) -> Tools:
    """A list allows only its tools. OpenCode's mappings only switch some on or off."""
    tool = identity.place.convention
    inherits = tool in (CLAUDE_CODE, *SUBAGENTS) and bool(_IN_A_TOOL.search(identity.path))
    values = _values(identity)
    written = values.get("tools", "")
    switches = dict(
        pair for key in ("tools", "permission", "permissions") for pair in _switches(values.get(key, ""))
    )
    names = _SPACED if tool is CLAUDE_CODE else _LISTED
    denied = [*_names(values.get("disallowedtools", ""), names), *(n for n, on in switches.items() if not on)]
    named = [*_names(written, names), *(name for name, on in switches.items() if on)]
    is_open = inherits and (written == "" or isinstance(written, Fields)) and "*" not in denied
    return Tools(
        tuple(name for name in dict.fromkeys(named) if name not in (*denied, "*")),
        tuple(name for name in denied if name != "*"),
        is_open or "*" in named,
    )


def _values(identity: Document) -> dict[str, Value]:
    return {fold(field.key): field.value for field in identity.fields}


def _names(value: Value, pattern: re.Pattern[str]) -> list[str]:
    """`Bash(git add:*, git diff:*)` is one tool."""
    if not isinstance(value, str):
        return [item for item in value if item and isinstance(item, str)]
    return [name for item in pattern.findall(value) if (name := item.strip(" \n\"'"))]


def _switches(value: Value) -> Iterator[tuple[str, bool]]:
    """From `bash: deny`, from `bash: {pattern: deny}`, or from rules of `action`, `resource` and `effect`."""
    for each in () if isinstance(value, str) else value:
        if isinstance(each, Fields):
            is_allowed = each.text("effect") not in _REFUSALS
            if is_allowed or each.text("resource") in ("", "*"):
                yield each.text("action"), is_allowed
        elif isinstance(each, Field):
            rules = each.value if isinstance(each.value, Fields) else [each]
            if any(fold(as_text(rule.value)) not in _REFUSALS for rule in rules):
                yield each.key, True
            elif any(rule is each or not rule.key.strip("*/") for rule in rules):
                yield each.key, False


def skill_name(skill: Document) -> str:
    return skill.fields.text("name") or skill.folder.rpartition("/")[2] or skill.label


class Skills:
    def __init__(self, documents: Iterable[Document]) -> None:
        named = (document for document in documents if document.folded_stem == "skill")
        self.files = sorted(filter(_is_skill, named), key=lambda skill: fold(skill_name(skill)))
        names = ((slug(name), s) for s in self.files for name in (skill_name(s), s.folder.rpartition("/")[2]))
        self._by_name = grouped((name, skill) for name, skill in names if name)

    def of(self, identity: Document) -> dict[str, Document | None]:
        """Those that it lists, that its text names as skills, and that its folder holds.

        A listed one may have no file here.
        """
        found: dict[str, Document | None] = {}
        for name in _listed(_values(identity).get("skills", "")):
            skill = self._nearest(name, identity)
            found[skill_name(skill) if skill else name] = skill
        if self.files:
            links = (node.value for node in walk(identity.body) if node.kind == "link")
            text = " ".join((one_line(identity.body), *links))
            named = (self._nearest("".join(groups), identity) for groups in _NAMED_SKILL.findall(text))
            held = (skill for skill in self.files if _is_held(skill, identity))
            found |= {skill_name(skill): skill for skill in (*named, *held) if skill}
        return found

    def _nearest(self, name: str, identity: Document) -> Document | None:
        """A name may be a path, or `plugin:skill`. Two tools may each have their copy."""
        last = re.split("[/:]", name.removesuffix("SKILL.md").rstrip("/"))[-1]
        found = self._by_name.get(slug(last), ())
        return max(found, key=lambda skill: len(commonpath([skill.path, identity.path])), default=None)


def _listed(value: Value) -> Iterable[str]:
    """Names, or Codex's `config` tables of `path` and `enabled`."""
    if not isinstance(value, Fields):
        return _names(value, _LISTED)
    tables = (each for field in value for each in field.value if isinstance(each, Fields))
    return (each.text("path") or each.text("name") for each in tables if each.text("enabled") != "false")


def _is_held(skill: Document, identity: Document) -> bool:
    """The pack of a workspace that is the whole world has only OpenClaw's own files."""
    return skill.pack == identity.pack or (not identity.folder and skill.path.startswith("skills/"))


def _is_skill(document: Document) -> bool:
    """Squad's blank `skill.md` is none."""
    is_named = document.stem == "SKILL" or "skills/" in document.path
    return is_named and document.kind is Kind.DOCUMENT and not document.is_template

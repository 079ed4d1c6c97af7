"""What an agent may use: its model, its tools and its skills."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from posixpath import commonpath
from typing import NamedTuple

from ..layouts.conventions import CLAUDE_CODE, SUBAGENTS
from ..layouts.kinds import Kind
from ..source.fields import Fields, Value, as_text
from ..source.names import fold, slug
from ..source.tree import one_line, walk
from .documents import Document, labelled

_LISTED = re.compile(r"(?:[^,(]|\([^()]*\)|\()+")
_SPACED = re.compile(r"(?:[^,(\s]|\([^()]*\)|\()+")
_IN_A_TOOL = re.compile(r"(?:^|(?:^|/)\.\w+/)agents?/")
_REFUSALS = ("false", "deny")
_NAMED_SKILL = re.compile(
    r"skills/(?:[\w.-]+/)*?([\w.-]+)/SKILL\.md|skills/([\w-]+)|([\w-]+) skill\b|\bskill:? ([\w-]+)", re.I
)


class Tools(NamedTuple):
    named: tuple[str, ...] = ()
    denied: tuple[str, ...] = ()
    has_all: bool = False
    """Whether it may use every tool that is not denied."""


def tools_of(identity: Document) -> Tools:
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
        elif not isinstance(each, str | tuple):
            rules = each.value if isinstance(each.value, Fields) else [each]
            if any(fold(as_text(rule.value)) not in _REFUSALS for rule in rules):
                yield each.key, True
            elif any(rule is each or not rule.key.strip("*/") for rule in rules):
                yield each.key, False


def model_of(identity: Document) -> str:
    """From the front matter, or from the `## Model` section of a Squad charter."""
    if identity.fields.text("model") or identity.place.is_in_our_format:
        return identity.fields.text("model")
    section = [b for a, b in pairwise(identity.body) if a.kind == "heading" and a.value == "model"]
    return labelled(section).get("preferred") or identity.labelled.get("model", "")


def skill_name(skill: Document) -> str:
    return skill.fields.text("name") or skill.folder.rpartition("/")[2] or skill.label


class Skills:
    def __init__(self, documents: Iterable[Document]) -> None:
        self.files = sorted(filter(_is_skill, documents), key=lambda skill: fold(skill_name(skill)))
        self._by_name: defaultdict[str, list[Document]] = defaultdict(list)
        for skill in self.files:
            for name in {slug(skill_name(skill)), slug(skill.folder.rpartition("/")[2])} - {""}:
                self._by_name[name].append(skill)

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
    is_named = document.stem == "SKILL" or (fold(document.stem) == "skill" and "skills/" in document.path)
    return is_named and document.kind is Kind.DOCUMENT and not document.is_template

"""Where an agent may write: the paths that a cell or a line claims or forbids, and what they add up to."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ...grouping import grouped
from ...source.names import caseless, fold, letters
from ...source.tree import Node, Nodes, one_line
from ..documents import Document
from .patterns import PathPattern

_WORD = re.compile(r"`[^`]*`|(?:<[^<>]*>|\{[^{}]*\}|[^\s`,;()+·«»\"'’])+|[,;()+·]")
_BARE_PATH = re.compile(r".*[^/]/\**|.*[^.]\.(?:md|markdown|ya?ml|json|toml|txt|csv)")
_CODED_PATH = re.compile(r"(?:<[^<>]*>|[^\s/:])*+(?:/.*)?")
_EXTENSION = re.compile(r"\.[A-Za-z]\w*\Z")
_ALTERNATIVES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_SECTION = re.compile(r"(`.*?) *(?:#{2,6} *|# |(?<=\.md)#)(.+)`")

_DENIALS = {"pas", "jamais", "ni", "rien", "aucun", "aucune", "interdit", "interdits", "❌", "never", "not"}
_EXCEPTIONS = {"sauf", "hors", "hormis", "excepte", "ailleurs", "dehors", "except"}
_AFFIRMATIONS = {"uniquement", "seulement", "mais", "only", "✅"}
_FORBIDS_WHAT_PRECEDES = re.compile(
    r"(?i)[^\w`,;+·]*+(?:en )?(?:interdit\w*|jamais|lecture seule)\W*?(?:[,;+·]|$)"
)
BRAIN = "brain"
_REPO_NAME = re.compile(r"[\w.-]+(?:/[\w.-]+)*/?")
_ROW_OF_BANS = re.compile(r"\W*?(?:❌|interdit\b)", re.IGNORECASE)


@dataclass
class Target:
    path: str
    is_denied: bool
    sections: list[str] = field(default_factory=list)
    spared: list[str] = field(default_factory=list)
    """The sections of it that are forbidden."""


class Wording(NamedTuple):
    loose: Target
    """The sections that follow no path."""
    targets: list[Target]
    is_open: bool
    """Whether a part of it, between two separators, allows something in words alone."""
    ends_denied: bool


def read_wording(inlines: Nodes, *, denied: bool = False) -> Wording:
    """`denied` is for what stands under a prohibition, such as the column "Jamais ailleurs"."""
    text, targets = _as_typed(inlines), [Target("", False)]
    states = [_State(denied)]  # Outside any parenthesis, and then in each one that is open.
    parts: list[set[str]] = [set()]
    for token in _WORD.finditer(text):
        word, is_aside, forbidden = token[0], len(states) > 1, states[-1].forbids
        section = _SECTION.fullmatch(word)
        paths = _paths(section[1] if section else word)
        if word == "(":
            states.append(states[-1])
        elif word == ")" and is_aside:
            states.pop()
        elif not paths and not section:
            states[-1] = _State(denied) if word.endswith((";", ".")) else states[-1].after(word)
            if word in ",;+·" and not is_aside:
                parts.append(set())
            elif letters(word) and not (is_aside or forbidden or states[-1].forbids):
                parts[-1].add("words")
        elif forbidden or not is_aside or not paths:
            is_denied = forbidden or bool(_FORBIDS_WHAT_PRECEDES.match(text, token.end()))
            targets += (Target(path, is_denied) for path in paths)
            parts[-1].add("path")
            if section:
                (targets[-1].spared if forbidden and not paths else targets[-1].sections).append(section[2])
    return Wording(targets[0], targets[1:], {"words"} in parts, states[-1].forbids)


class _State(NamedTuple):
    is_denied: bool
    is_excepted: bool = False

    @property
    def forbids(self) -> bool:
        """An exception to a denial, as in "rien hors X", allows."""
        return self.is_denied != self.is_excepted

    def after(self, word: str) -> _State:
        bare = fold(word).strip(":!\ufe0f")
        if bare in _EXCEPTIONS or (bare == "que" and self.is_denied):
            return _State(self.is_denied, True)
        return _State(bare in _DENIALS) if bare in _DENIALS | _AFFIRMATIONS else self


def _as_typed(inlines: Nodes) -> str:
    """Code keeps its backticks, a break is a comma, and what is struck through is gone."""

    def text(node: Node) -> str:
        if node.kind in ("text", "code"):
            value = node.value.replace("`", " ")
            return f"`{value.strip()}`" if node.kind == "code" else value
        return "," if node.kind == "break" else "" if node.kind == "strike" else _as_typed(node.children)

    return "".join(map(text, inlines))


def _paths(word: str) -> list[str]:
    if word.startswith("`"):
        text = word.strip("`")
        looks_right = _CODED_PATH.fullmatch(text) and ("/" in text or "*" in text or _EXTENSION.search(text))
    else:
        text = word.rstrip(".:")
        looks_right = _BARE_PATH.fullmatch(text)
    if not looks_right or "://" in text or text.startswith(("~", "$", "..")):
        return []
    if choice := _ALTERNATIVES.search(text):
        return [text[: choice.start()] + each.strip() + text[choice.end() :] for each in choice[1].split(",")]
    return [] if PathPattern(text).is_only_placeholders else [text]


@dataclass(frozen=True)
class Claim:
    pattern: PathPattern
    sections: tuple[str, ...] = ()
    """The only sections of the file that it takes, if it does not take them all."""
    spared: tuple[str, ...] = ()
    elsewhere: str = ""
    """Its repo, where that is given in words and so may not be this world."""

    @property
    def as_shown(self) -> str:
        return " ## ".join([self.pattern.text or "/", *self.sections])

    def takes(self, headings: Iterable[str]) -> bool:
        """Whether it takes the text that stands under these headings."""
        above = set(map(letters, headings))
        is_named = not self.sections or not above.isdisjoint(map(letters, self.sections))
        return is_named and above.isdisjoint(map(letters, self.spared))

    def meets(self, other: Claim) -> bool:
        sections = [[name] for name in (*self.sections, *other.sections)] or [[]]
        return (
            self.elsewhere == other.elsewhere
            and self.pattern.meets(other.pattern)
            and any(self.takes(each) and other.takes(each) for each in sections)
        )


@dataclass(frozen=True, eq=False)
class Clause:
    """One row or line of a declaration: what it says, and what was understood."""

    document: Document
    line: int
    files: Nodes
    repo: Nodes = ()
    section: Nodes = ()
    limits: Nodes = ()
    repo_folder: str | None = None
    """Empty for the brain itself."""
    claims: Sequence[Claim] = ()
    bans: Sequence[PathPattern] = ()
    unread: PathPattern | None = None
    """Where it may allow more than its claims, in words that are no pattern."""
    is_prohibition: bool = False


@dataclass(frozen=True, eq=False)
class Scope:
    clauses: Sequence[Clause] = ()
    says_nothing_is_written: bool = False
    quoted: Sequence[Clause] = ()
    """Sentences that claim a file, outside the declaration. They are shown, and give no finding."""

    @cached_property
    def claims(self) -> list[Claim]:
        return [claim for clause in self.clauses for claim in clause.claims]

    @property
    def plain_claims(self) -> list[Claim]:
        """Each once, and none of those whose clause has to be shown as written."""
        written = {claim.as_shown for clause in self.clauses if clause.unread for claim in clause.claims}
        alike = grouped((claim.as_shown, claim) for claim in self.claims)
        return [claims[0] for shown, claims in alike.items() if shown not in written]

    @property
    def is_declared(self) -> bool:
        return self.says_nothing_is_written or bool(self.clauses)

    @property
    def writes_nothing(self) -> bool:
        return self.says_nothing_is_written and not self.claims

    def claims_on(self, spellings: Sequence[str]) -> list[Claim]:
        claims = (*self.claims, *(claim for clause in self.quoted for claim in clause.claims))
        matching = (claim for claim in claims if any(map(claim.pattern.matches, spellings)))
        return [claim for claim in matching if not any(self.carves(claim, path) for path in spellings)]

    def carves(self, claim: Claim, path: str) -> bool:
        """The narrower wins: "`docs/`, pas `docs/prive/`", but also "`a/b.md`, rien d'autre dans `a/`"."""
        return any(len(ban.prefix) > len(claim.pattern.prefix) and ban.matches(path) for ban in self._bans)

    def exceptions_to(self, claim: Claim) -> list[PathPattern]:
        narrower = (ban for ban in self._bans if len(ban.prefix) > len(claim.pattern.prefix))
        return list(dict.fromkeys(ban for ban in narrower if ban.meets(claim.pattern)))

    def excludes(self, spellings: Sequence[str]) -> bool:
        """Whether a file is certainly outside it."""
        if not self.is_declared or self.claims_on(spellings):
            return False
        if self.writes_nothing or any(ban.matches(path) for ban in self._bans for path in spellings):
            return True
        return not any(c.unread and c.unread.matches(path) for c in self.clauses for path in spellings)

    @cached_property
    def _bans(self) -> list[PathPattern]:
        return [ban for clause in self.clauses for ban in clause.bans]


def read_clause(
    document: Document,
    line: int,
    files: Nodes,
    repo: Nodes = (),
    section: Nodes = (),
    limits: Nodes = (),
    *,
    denied: bool = False,
) -> Clause:
    denied = denied or forbids(files) or forbids(repo)
    folder = _repo_folder(repo)
    wording, limit = read_wording(files, denied=denied), read_wording(limits, denied=True)
    named = read_wording(section).loose
    sections = (*wording.loose.sections, *named.sections) or _section_in_words(section)
    spared = (*named.spared, *limit.loose.spared)
    elsewhere = one_line(repo) if folder is None and letters(one_line(repo)) else ""
    claims = [
        Claim(_within(folder, t.path), tuple(t.sections or sections), (*t.spared, *spared), elsewhere)
        for t in wording.targets
        if not t.is_denied
    ]
    banned = [t.path for t in (*wording.targets, *limit.targets) if t.is_denied and not t.sections]
    # A ban may be written from its row's repo, or name another repo.
    bans = [_within(base, path) for path in banned for base in dict.fromkeys((folder or "", ""))]
    if denied and not banned and folder is not None:
        bans.append(PathPattern(folder))
    unread = PathPattern(folder or "") if wording.is_open or not (claims or bans or denied) else None
    return Clause(document, line, files, repo, section, limits, folder, claims, bans, unread, denied)


def forbids(cell: Nodes) -> bool:
    return bool(_ROW_OF_BANS.match(one_line(cell)))


def _section_in_words(cell: Nodes) -> tuple[str, ...]:
    written = one_line(cell)
    is_whole_file = re.match(r"$|tou[st]|fichier(?:entier|complet)|entier|all$", letters(written))
    return () if is_whole_file or "#" in written else (written.removesuffix(" uniquement"),)


def _repo_folder(cell: Nodes) -> str | None:
    """`brain/` is the root; `brain-todo/`, `brain/todo/` and `todo/` are one folder."""
    paths = [target.path for target in read_wording(cell).targets] or [one_line(cell)]
    name = caseless(paths[0])
    if len(paths) > 1 or not _REPO_NAME.fullmatch(name) or not ("/" in name or name.startswith(BRAIN)):
        return None
    return f"{name.rstrip('/')}/".removeprefix(f"{BRAIN}/").removeprefix(f"{BRAIN}-")


def _within(folder: str | None, path: str) -> PathPattern:
    path = path.removeprefix("./").lstrip("/")
    if caseless(path).startswith(f"{BRAIN}/"):
        return PathPattern(path[len(BRAIN) + 1 :])
    if not re.search(r"[./*>}]", path.rpartition("/")[2]) and not path.endswith("/") and path:
        path += "/"
    # A map writes `todo/` for the repo `brain-todo/` itself.
    is_repeated = not folder or caseless(path).startswith((folder, f"{BRAIN}-{folder}"))
    return PathPattern(path if is_repeated else f"{folder}{path}")

"""Where an agent may write: the paths that a cell or a line claims or forbids, and what they add up to."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile, groupby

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

_ASIDE = re.compile(r"(`[^`]*`)|\([^()#]*\)")
_CLOSING_LIMIT = re.compile(r" (?:sauf|except|(?<=[,;—] )(?:pas|jamais|rien|never)) ([^()]+)\Z")

_EXCEPTIONS = {"sauf", "hors", "hormis", "excepte", "dehors", "except"}
_RESTRICTIONS = _EXCEPTIONS | {"pas", "jamais", "ni", "rien", "aucun", "aucune", "never", "not"}
_RESTRICTIONS |= {"interdit", "interdits", "❌"}
_LIFTS = _EXCEPTIONS | {"ailleurs", "que", "mais", "uniquement", "seulement", "only", "✅", ";"}
"""After a restriction, these may allow again."""
BRAIN = "brain"
_REPO_NAME = re.compile(r"[\w.-]+(?:/[\w.-]+)*/?")
_ROW_OF_BANS = re.compile(r"\W*?(?:❌|(?:interdit|jamais|pas|never)\b(?![./-]))", re.IGNORECASE)


def _words(text: str) -> list[str]:
    """Folded. The end of a sentence that another follows is a semicolon."""
    text = fold(text).strip().replace(". ", "; ").replace("lecture seule", "interdit")
    return [word.strip(".:!\ufe0f") for word in _WORD.findall(text)]


def denies(text: str) -> bool:
    """Whether its last sentence forbids what follows: "Jamais :" does, and "Rien hors de :" does not."""
    sentence = re.split("[.;] ", _ASIDE.sub(r"\1", text))[-1]
    words = list(dropwhile(lambda word: word not in _RESTRICTIONS, _words(sentence)))
    return bool(words) and _LIFTS.isdisjoint(words[1:])


def _read(text: str) -> tuple[dict[str, list[str]], bool]:
    """Each path with its sections, and whether a part between two separators is words alone.

    The sections that follow no path are under the empty one.
    """
    found: dict[str, list[str]] = {"": []}
    last, is_open = "", False
    for _, part in groupby(_WORD.findall(text), lambda word: word in ",;+·"):
        words = list(part)
        for word in words:
            section = _SECTION.fullmatch(word)
            for last in _paths(section[1] if section else word):
                found.setdefault(last, [])
            found[last] += [section[2]] if section else []
        is_open |= any(map(letters, words)) and not any(_paths(w) or _SECTION.fullmatch(w) for w in words)
    return found, is_open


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
    """Only a plain cell claims: one with a word such as "pas" or "hors" in its midst is shown as written."""
    denied = denied or forbids(files) or forbids(repo)
    folder, text = _repo_folder(repo), _as_typed(files)
    allowed, *forbidden = ["", text] if denied else _CLOSING_LIMIT.split(text)
    is_lifted = any(len(_read(t)[0]) > 1 and _LIFTS.intersection(_words(t)) for t in forbidden)
    is_plain = _RESTRICTIONS.isdisjoint(_words(allowed)) and not is_lifted
    paths, is_open = _read(_ASIDE.sub(r"\1", allowed) if is_plain else "")
    in_section, *outside = _CLOSING_LIMIT.split(_as_typed(section))
    sections = (*paths.pop(""), *_read(in_section)[0][""]) or _section_in_words(section)
    forbidden = [t for t in (*forbidden, *outside, _as_typed(limits)) if _LIFTS.isdisjoint(_words(t))]
    banned = _read(", ".join(forbidden if is_plain else ()))[0]
    spared = tuple(banned.pop(""))
    elsewhere = one_line(repo) if folder is None and letters(one_line(repo)) else ""
    claims = [Claim(_within(folder, p), tuple(paths[p] or sections), spared, elsewhere) for p in paths]
    # A ban may be written from its row's repo, or name another repo.
    bases = dict.fromkeys((folder or "", ""))
    bans = [_within(base, path) for path, own in banned.items() if not own for base in bases]
    is_ban = denied and text in forbidden
    if is_ban and not banned and folder is not None:
        bans.append(PathPattern(folder))
    unread = PathPattern(folder or "") if is_open or not (claims or is_ban) else None
    return Clause(document, line, files, repo, section, limits, folder, claims, bans, unread, denied)


def forbids(cell: Nodes) -> bool:
    return bool(_ROW_OF_BANS.match(one_line(cell)))


def _section_in_words(cell: Nodes) -> tuple[str, ...]:
    written = one_line(cell)
    is_whole_file = re.match(r"$|tou[st]|fichier(?:entier|complet)|entier|all$", letters(written))
    return () if is_whole_file or "#" in written else (written.removesuffix(" uniquement"),)


def _repo_folder(cell: Nodes) -> str | None:
    """`brain/` is the root; `brain-todo/`, `brain/todo/` and `todo/` are one folder."""
    paths = list(_read(_ASIDE.sub(r"\1", _as_typed(cell)))[0])[1:] or [one_line(cell)]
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

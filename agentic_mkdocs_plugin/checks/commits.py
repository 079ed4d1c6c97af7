"""`check --commits`: whether each commit kept to its scope, and kept what the world must never lose."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path

from ..findings import Finding, UserError
from ..git.log import DEEPEN, Commit, Edit, fetch_missing, read_commits
from ..git.process import GitFailed
from ..git.repository import Repository
from ..git.tree import Blobs
from ..git.work_tree import prefix_of
from ..history.compare import Words, changes, words
from ..history.excerpts import excerpts
from ..history.record import entry_item
from ..layouts.kinds import Kind
from ..layouts.layout import Place
from ..source.names import is_markdown
from ..source.sources import source_from
from ..source.times import NEVER
from ..source.tree import Nodes, one_line, plain
from ..world.assembly import World
from ..world.documents import Document
from ..world.entries import Entry
from ..world.handles import HANDLE
from ..world.protocols import gather_protocols
from ..world.scribes import HUMAN, is_own_memory
from ..world.streams import log_start
from .scribes import remedy

_VERSIONED = (Kind.IDENTITY, Kind.REGARD, Kind.RELATIONAL)
_NOT_YET = ("pas", "encore")


@dataclass
class CommitAudit:
    is_shallow: bool
    commits: int = 0
    unattributed: int = 0
    findings: list[Finding] = field(default_factory=list)
    """Oldest commit first."""

    def __str__(self) -> str:
        read = f"Read {self.commits} commit{'s' * (self.commits != 1)}, {self.unattributed} unattributed."
        return read + f" This clone is shallow, so older ones cannot be read. {DEEPEN}" * self.is_shallow


def audit_commits(root: Path, revisions: str, world: World) -> CommitAudit:
    if not (repository := Repository.of(root)):
        raise UserError(f"{root} is in no git repository, so it has no commits to check. Drop --commits.")
    with Blobs(repository.top) as blobs:
        old, audit = _OldFiles(blobs, world), CommitAudit(repository.is_shallow)
        authority, retention = _Authority(old), _Retention(old)
        for commit in _commits(repository, revisions, world):
            agents = authority.agents_of(commit)
            audit.commits += 1
            audit.unattributed += not agents
            if repository.is_shallow and not commit.parents:
                # Its parent is cut off, so it seems to add every file.
                predicate = f"is where this shallow clone ends, and is not checked. {DEEPEN}"
                breaches = [Finding(".", 1, "shallow-clone", predicate)]
            else:
                breaches = [*authority.breaches(commit, agents), *retention.breaches(commit)]
            subject = f"commit {commit.id[:10]} ({', '.join(agents) or 'unattributed'})"
            told = (each for each in breaches if each.rule not in world.settings.ignore_rules)
            # A breach's message says what the commit does, and its line is one of the file's former text.
            audit.findings += (replace(f, message=f"{subject} {f.message}", commit=commit.id) for f in told)
        return audit


def _commits(repository: Repository, revisions: str, world: World) -> Iterator[Commit]:
    """Oldest first, with their edits inside the world, by their paths in it. A merge has none."""
    wanted, prefix = ("--end-of-options", revisions, "--"), prefix_of(repository.root, repository.top)
    try:
        fetch_missing(repository.top, ("--objects-edge", *wanted))
        commits = read_commits(repository.top, "--reverse", "--no-renames", *wanted)
    except GitFailed as error:
        ranges = "Give a range such as HEAD, HEAD~10.. or origin/main..HEAD."
        advice = f"This clone is shallow. {DEEPEN}" if repository.is_shallow else ranges
        raise UserError(f"git cannot read the commits {revisions!r} ({error.reason}). {advice}") from None
    for commit in commits:
        inside = (e._replace(path=e.path[len(prefix) :]) for e in commit.edits if e.path.startswith(prefix))
        yield replace(commit, edits=[edit for edit in inside if world.layout.reads(edit.path)])


def _words(nodes: Nodes) -> Words:
    return words(plain(nodes))


class _OldFiles:
    """Reads a file as it was, with the readers that read it today."""

    def __init__(self, blobs: Blobs, world: World) -> None:
        self.content, self.today, self.place = blobs.read, world, world.layout.locate
        self._kinds = {document.path: document.kind for document in world.documents}
        self.document = lru_cache(maxsize=16)(lambda path, blob: self.holding(path, blobs.read(blob)))

    def kind(self, path: str) -> Kind | None:
        """Today's, which `section_type:` may have decided."""
        return self._kinds.get(path) or (self.place(path).kind if is_markdown(path) else None)

    def holding(self, path: str, data: bytes) -> Document:
        place = Place(self.kind(path) or Kind.DOCUMENT, frozenset(), self.place(path).packs)
        return Document(source_from(path, data), place, False, NEVER, self.today.settings.timezone)

    def entries(self, documents: Iterable[Document]) -> list[Entry]:
        return [entry for document in documents for entry in self.today.read(document).entries]


class _Authority:
    """History is judged by today's scopes."""

    def __init__(self, old: _OldFiles) -> None:
        self._old = old
        self._roster = old.today.scribes.whole
        self._repo_of = cache(self._roster.repo_of)

    def agents_of(self, commit: Commit) -> list[str]:
        """Those of its trailers, else its author where that is a known agent."""
        handles, peer = self._old.today.handles, self._roster.peer
        if names := [name for trailer in commit.agents for name in _names(trailer)]:
            return list(dict.fromkeys(peer(name) or handles.seat(name) for name in names))
        seat = handles.seat(commit.author)
        return [peer(seat) or seat] if seat in handles or seat in self._roster.writers else []

    def breaches(self, commit: Commit, agents: Sequence[str]) -> Iterator[Finding]:
        edits = commit.edits if self._roster.scribes else ()
        first_in = {self._repo_of(edit.path): edit.path for edit in reversed(edits)}
        if len(first_in) > 1:
            repos = " and ".join(f"{repo} ({path})" for repo, path in sorted(first_in.items()))
            yield Finding(commit.edits[0].path, 1, "mixed-commit", f"mixes {repos}. Make one commit a repo.")
        for edit in commit.edits if agents and HUMAN not in agents else ():
            problems = [self._violation(slug, edit) for slug in agents]
            if all(problems):
                yield Finding(edit.path, 1, "scope-violation", problems[0])

    def _violation(self, slug: str, edit: Edit) -> str:
        roster, path = self._roster, edit.path
        place, writer = self._old.place(path), roster.writers.get(slug)
        if is_own_memory(slug, place.pack, place.kind):
            return ""
        if not writer or not (writer.is_scribe or writer.scope.is_declared):
            return f"writes here, but {slug} is no scribe. {remedy(roster, path)}" if roster.scribes else ""
        spellings = roster.spellings(path)
        if writer.scope.excludes(spellings):
            return f"writes outside the scope of {slug}. {remedy(roster, path)}"
        claims = writer.scope.claims_on(spellings)
        if claims and is_markdown(path) and all(claim.sections or claim.spared for claim in claims):
            old, new = (self._sections(path, blob) for blob in (edit.old, edit.new))
            for headings in dict.fromkeys([*old, *new]):
                if old.get(headings) != new.get(headings) and not any(c.takes(headings) for c in claims):
                    where = f'under "{headings[-1]}"' if headings else "above the first section"
                    return f"writes {where}, outside the scope of {slug}. Keep to its own sections."
        return ""

    def _sections(self, path: str, blob: str) -> dict[tuple[str, ...], list[Words]]:
        """The text under each chain of headings."""
        found: dict[tuple[str, ...], list[Words]] = {}
        above: dict[int, str] = {}
        for block in self._old.document(path, blob).body:
            if block.kind == "heading":
                above = {level: text for level, text in above.items() if level < block.level}
                above[block.level] = one_line(block.children)
            elif text := _words([block]):
                found.setdefault(tuple(above.values()), []).append(text)
        return found


def _names(trailer: str) -> list[str]:
    """`Agent: scribe (fin de session)` and `Agent: @a, @b` both occur."""
    parts = (part.split() for part in trailer.partition("(")[0].partition("<")[0].split(","))
    return [found[1] for part in parts if part and (found := HANDLE.match(f"@{part[0].strip('@`')}"))]


class _Retention:
    """What must be kept: every entry, mail and protocol, and the old text of an identity or a regard."""

    def __init__(self, old: _OldFiles) -> None:
        self._old = old
        self._copied_blobs: set[str] = set()
        self._unread_copies: list[Edit] = []

    def breaches(self, commit: Commit) -> Iterator[Finding]:
        kinds = {edit: self._old.kind(edit.path) for edit in commit.edits}
        copies = [edit for edit, kind in kinds.items() if kind is Kind.VERSION and edit.new]
        self._copied_blobs.update(edit.new for edit in copies)
        self._unread_copies += copies
        for edit, kind in kinds.items():
            if not edit.old or edit.old == edit.new:
                continue
            if kind and kind.dialect.has_entries and self._may_lose_entries(edit):
                yield from self._entries(edit, [other for other in kinds if kinds[other] is kind])
            if kind in _VERSIONED and edit.new and self._overwrites(edit):
                predicate = f"rewrites this {kind} with no copy. Save its former text under versions/."
                yield Finding(edit.path, 1, "unversioned-rewrite", predicate)
            elif kind is Kind.MAIL and not edit.new and not self._is_moved(edit, commit):
                yield Finding(edit.path, 1, "deleted-mail", "deletes this mail. Restore it.")
            elif kind is Kind.PROTOCOL:
                yield from self._protocols(edit, [c for c in kinds if kinds[c] is Kind.PROTOCOL and c.new])

    def _may_lose_entries(self, edit: Edit) -> bool:
        """Parses only the entries around what differs: a long stream changes in every other commit."""
        old, new = self._old.content(edit.old), self._old.content(edit.new)
        if old.endswith(b"\n") and new.startswith(old):
            return False
        around = (self._old.holding(edit.path, text) for text in excerpts({edit.path: (old, new)})[edit.path])
        return bool(_lost(*(self._old.entries([each]) for each in around)))

    def _entries(self, edit: Edit, streams: Sequence[Edit]) -> Iterator[Finding]:
        """`streams` are the commit's edits to files of that kind."""
        old = self._old.entries(self._old.document(each.path, each.old) for each in streams)
        new = self._old.entries(self._old.document(each.path, each.new) for each in streams)
        rotated = self._rotated if self._old.kind(edit.path) is Kind.FEED else ()
        if lost := [entry for entry in _lost(old, [*new, *rotated]) if entry.document.path == edit.path]:
            which = lost[0].moment.written + (f" and {len(lost) - 1} more" if len(lost) > 1 else "")
            predicate = f"changes or removes the entry of {which}. Restore it, and append a correction."
            yield Finding(edit.path, lost[0].line, "append-only", predicate)

    @cached_property
    def _rotated(self) -> list[Entry]:
        """A rotation may take two commits, or go to a folder that git ignores."""
        today, current = self._old.today, f"{self._old.today.layout.feed}.md"
        return self._old.entries(d for d in today.of_kind(Kind.FEED) if not d.path.lower().endswith(current))

    def _overwrites(self, edit: Edit) -> bool:
        """Adding to a text, or changing only its form or its front matter, loses nothing."""
        if edit.old in self._copied_blobs:
            return False
        old, new = (_prose(self._old.document(edit.path, blob)) for blob in (edit.old, edit.new))
        text, kept = _words(old), set(_passages(new))
        if text in (_NOT_YET, _words(new)[: len(text)]) or kept.issuperset(_passages(old)):
            return False
        while self._unread_copies:
            copy = self._unread_copies.pop()
            self._copies.update(_texts(self._old.document(copy.path, copy.new)))
        return text not in self._copies

    @cached_property
    def _copies(self) -> set[Words]:
        """Today's count too: they may predate the range, or make up for an omission."""
        return {text for version in self._old.today.of_kind(Kind.VERSION) for text in _texts(version)}

    def _is_moved(self, mail: Edit, commit: Commit) -> bool:
        name = mail.path.rpartition("/")[2]
        added = (edit for edit in commit.edits if not edit.old)
        return any(edit.new == mail.old or edit.path.endswith(f"/{name}") for edit in added)

    def _protocols(self, edit: Edit, written: list[Edit]) -> Iterator[Finding]:
        if self._old.content(edit.new).startswith(self._old.content(edit.old)):
            return
        read, document = self._old.today.read, self._old.document
        old = gather_protocols(read(document(edit.path, edit.old)))
        kept = {statement.number for other in written for statement in read(document(other.path, other.new))}
        if lost := [old[number] for number in old if number not in kept]:
            ids = ", ".join(protocol.id for protocol in lost)
            predicate = f"deletes {ids}. Restore it, with the status `déprécié`."
            yield Finding(edit.path, lost[0].best.line, "deleted-protocol", predicate)


def _lost(old: Sequence[Entry], new: Sequence[Entry]) -> list[Entry]:
    before = list(map(entry_item, old))
    lost = {id(each.old) for each in changes(before, list(map(entry_item, new))) if each.breaks_append_only}
    return [entry for entry, item in zip(old, before, strict=True) if id(item) in lost]


def _prose(document: Document) -> Nodes:
    return document.body[: log_start(document)] if document.kind is Kind.RELATIONAL else document.body


def _passages(blocks: Nodes) -> Iterator[Words]:
    for block in blocks:
        yield from (_words([part]) for part in (block.children if block.kind == "list" else [block]))


def _texts(version: Document) -> set[Words]:
    """With and without a relational's log."""
    return {_words(version.body), _words(version.body[: log_start(version)])}

"""Commits, and what each did to each file, from one `git log`."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ..findings import UserError
from .process import GitFailed, ask, output
from .tree import blob_ids, is_plain_file, path_in_git

DEEPEN = "Run `git fetch --unshallow`, or check out with `fetch-depth: 0`."
SHALLOW = f"This clone is shallow, so its past is unknown. {DEEPEN}"
TEXTS = tuple(
    f":(icase)*.{suffix}" for suffix in ("md", "markdown", "txt", "toml", "yml", "yaml", "gitignore")
)
"""The pathspecs of a world's pages, of the files that may have become one, and of its rules."""
# Spelt out, so that no user's configuration changes the answer.
_LOG = (
    "-c", "log.follow=false", "log", "-z", "--raw", "--root", "--no-abbrev", "--no-color", "--no-notes",
    "--no-show-signature", "--ignore-submodules=all", "--encoding=UTF-8", "--format=%H%n%P%n%at%n%aN%n%B",
)  # fmt: skip
_EVERY_COMMIT = ("--full-history", "--sparse")
_WHOLE_PAST = ("-M", "-l5000", "--diff-merges=first-parent", *_EVERY_COMMIT, "--author-date-order")
_FETCH_OBJECTS = (
    "-c", "fetch.negotiationAlgorithm=noop", "fetch", "--no-tags", "--no-write-fetch-head",
    "--recurse-submodules=no", "--no-auto-gc", "--no-filter", "--stdin",
)  # fmt: skip
_LAST_SECOND = 253_370_764_800
"""The start of the year 9999: a wrong clock may give a later date, which Python cannot hold."""
_AGENT = re.compile(r"agent[ \t\xa0\u202f]*:(.*)", re.IGNORECASE)
_TRAILER = re.compile(r"[\w-]+\s*:")
_ONLY_NAMES = re.compile(r"[@`\w.-]+(?:\s*,\s*[@`\w.-]+)*(?<!\.)\s*(?:\(.*\)|<.*>)?")


@dataclass(eq=False, slots=True)
class Commit:
    position: int
    """0 for the newest."""
    id: str = ""
    parents: Sequence[str] = ()
    time: int = 0
    """The author's, as a rebase changes the committer's."""
    author: str = ""
    message: str = ""
    edits: list[Edit] = field(default_factory=list)
    """Against its first parent."""

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1

    @property
    def agents(self) -> list[str]:
        """The values of its `Agent:` lines: those that hold only names, or that only trailers follow.

        git reads trailers in the last paragraph alone, and coding agents add their own paragraphs after it.
        """
        below_the_subject = self.message.strip().partition("\n")[2]
        lines = re.sub(r"(?<=\S)[ \t\r]*\n[ \t]+(?=\S)", " ", below_the_subject).split("\n")  # Unfolded.
        found, is_at_end = [], True
        for line in filter(str.strip, reversed(lines)):
            is_at_end = is_at_end and bool(_TRAILER.match(line))
            value = agent[1].strip() if (agent := _AGENT.match(line)) else ""
            if value and (is_at_end or _ONLY_NAMES.fullmatch(value)):
                found.append(value)
        return found[::-1]


class Edit(NamedTuple):
    commit: Commit
    path: str
    old: str
    """A blob's id; empty where there is no plain file."""
    new: str
    origin: Edit | None = None
    """A move is a deletion and an addition. This is the deletion."""


def read_commits(top: Path, *arguments: str) -> list[Commit]:
    return _parse(output(top, *_LOG, *arguments), [])


def edits_since(top: Path, commit: str) -> list[Edit]:
    """Those of each later commit and of the work tree, and of all as one: each way shows git other moves."""
    steps = read_commits(top, *_WHOLE_PAST, "--ignore-missing", "HEAD", f"^{commit}", "--")
    for start in (commit, *(each.id for each in steps[:1])):
        steps += _parse(output(top, "diff-index", "-z", "--raw", "-M", "-l0", start, "--"), [Commit(-1)])
    return [edit for step in steps for edit in step.edits]


def _parse(raw: bytes, commits: list[Commit]) -> list[Commit]:
    fields = iter(raw.split(b"\0"))
    for line in filter(None, (each.lstrip(b"\n") for each in fields)):
        if not line.startswith(b":"):
            name, parents, time, author, message = line.decode(errors="replace").split("\n", 4)
            seconds = min(int(time or 0), _LAST_SECOND)
            commits.append(Commit(len(commits), name, parents.split(), seconds, author, message))
            continue
        old_mode, new_mode, old_id, new_id, status = line[1:].split()
        old, new = old_id.decode() * is_plain_file(old_mode), new_id.decode() * is_plain_file(new_mode)
        commit, path = commits[-1], path_in_git(next(fields))
        if status.startswith(b"R"):
            origin = Edit(commit, path, old, "")
            commit.edits += origin, Edit(commit, path_in_git(next(fields)), "", new, origin)
        else:
            commit.edits.append(Edit(commit, path, old, new))
    return commits


class Log:
    """The whole past of a repository's texts. Every list is newest first."""

    def __init__(self, top: Path, commits: Sequence[Commit]) -> None:
        self.top = top
        self.at_head = blob_ids(top, commits[0].id) if commits else {}
        self.mainline: list[Commit] = []
        """The first parents: the states that the branch itself went through."""
        self.landed: dict[str, int] = {}
        """For each commit's id, the position of the commit that brought it to the mainline."""
        self.edits: defaultdict[str, list[Edit]] = defaultdict(list)
        self.own_merges: dict[Edit, bool] = {}
        """Whether each edit of a merge wrote anything, once that has been worked out."""
        self.hashed: dict[str, tuple[object, str]] = {}
        """Each file's last source and its blob, so that a preview hashes only what has changed."""
        for commit in commits:
            if not self.mainline or commit.id in self.mainline[-1].parents[:1]:
                self.mainline.append(commit)
                self.landed[commit.id] = commit.position
            for parent in commit.parents:
                self.landed[parent] = max(self.landed.get(parent, 0), self.landed[commit.id])
            for edit in commit.edits:
                if edit.old != edit.new:
                    self.edits[edit.path].append(edit)

    def follow(self, path: str, after: int = -1) -> Iterator[Edit]:
        """A file's edits under each name that it had, as `git log --follow` finds them, and its merges."""
        edits = iter(self.edits.get(path, ()))
        while edit := next(edits, None):
            if edit.commit.position > after:
                yield edit
                if edit.origin and not edit.commit.is_merge:
                    edits, after = iter(self.edits[edit.origin.path]), edit.commit.position


def read_log(top: Path, pathspecs: tuple[str, ...]) -> Log:
    """git is asked again only when HEAD moves."""
    log = _log_at(top, pathspecs, tuple(map(content_of, head_files(top))))
    if isinstance(log, str):
        raise UserError(log)
    return log


@lru_cache(maxsize=1)
def _log_at(top: Path, pathspecs: tuple[str, ...], head: tuple[bytes, ...]) -> Log | str:
    """A failure is kept too, so that a preview does not try to fetch after each edit."""
    if head[-1]:
        return SHALLOW
    wanted = ("--ignore-missing", "HEAD", "--", *pathspecs)
    try:
        fetch_missing(top, wanted)
        return Log(top, read_commits(top, *_WHOLE_PAST, *wanted) if head[0] else ())
    except GitFailed as error:
        return str(error)


def fetch_missing(top: Path, revisions_and_paths: Sequence[str]) -> None:
    """Completes these commits of a partial clone, in one fetch."""
    if not any((git_folders(top)[1] / "objects/pack").glob("*.promisor")):
        return
    listing = ("rev-list", "--objects", "--missing=print", *_EVERY_COMMIT, *revisions_and_paths)
    # A clone that lacks its trees cannot be searched by path.
    objects = ask(top, *listing) or ask(top, *listing[: listing.index("--")]) or ""
    if missing := "\n".join(re.findall(r"^\?(\w+)$", objects, re.MULTILINE)):
        remotes = re.findall(r"remote\.(\S+)\.promisor", ask(top, "config", "--get-regexp", "promisor") or "")
        try:
            output(top, *_FETCH_OBJECTS, "--", *remotes[:1], question=missing.encode())
        except GitFailed:
            raise GitFailed(top, "this clone is partial, and its remote does not give the rest") from None


def head_files(top: Path) -> list[Path]:
    """The files of which one changes when HEAD moves, or when the clone is deepened."""
    own, shared = git_folders(top)
    branch = content_of(own / "HEAD").strip()
    named = [shared / os.fsdecode(branch[5:])] if branch.startswith(b"ref: ") else []
    tables = [folder / "reftable/tables.list" for folder in (own, shared)]
    return [own / "HEAD", *named, *tables, shared / "packed-refs", shared / "shallow"]


def git_folders(top: Path) -> tuple[Path, Path]:
    """The work tree's own, and the one that all work trees share. A submodule's `.git` is a file too."""
    own = top / os.fsdecode(content_of(top / ".git").removeprefix(b"gitdir:").strip() or b".git")
    return own.resolve(), (own / os.fsdecode(content_of(own / "commondir").strip())).resolve()


def content_of(file: Path | str | None) -> bytes:
    """Empty for a file that is missing."""
    with suppress(OSError), open(file or "", "rb", buffering=0) as stream:
        return stream.read()
    return b""

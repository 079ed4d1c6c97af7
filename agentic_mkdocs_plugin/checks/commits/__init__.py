"""Audits a world's git history."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...findings import Finding, UserError
from ...git.blobs import Blobs
from ...git.log import DEEPEN, LoggedCommit, commits
from ...git.repository import Repository
from ...world.assembly import World
from .append_only import AppendOnly
from .authority import Authority
from .past import Past
from .problem import Breach
from .retention import Retention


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
    repository = Repository.of(root)
    if not repository:
        raise UserError(f"{root} is in no git repository, so it has no commits to check. Drop --commits.")
    with Blobs(root) as blobs:
        past, audit = Past(blobs, world), CommitAudit(repository.is_shallow)
        authority, append_only, retention = Authority(past), AppendOnly(past), Retention(past)
        for whole in commits(repository, revisions):
            commit = _inside_the_world(whole, world.layout.dot_folders)
            agents = authority.agents_of(commit)
            audit.commits += 1
            audit.unattributed += not agents
            if repository.is_shallow and not commit.has_parent:
                # Its parent is cut off, so it seems to add every file.
                predicate = f"is where this shallow clone ends, and is not checked. {DEEPEN}"
                breaches = [Breach("shallow-clone", ".", 1, predicate)]
            else:
                breaches = [
                    *authority.breaches(commit, agents),
                    *append_only.breaches(commit),
                    *retention.breaches(commit),
                ]
            subject = f"commit {commit.id[:10]} ({', '.join(agents) or 'unattributed'})"
            audit.findings += (
                Finding(path, line, rule, f"{subject} {predicate}", commit.id)
                for rule, path, line, predicate in breaches
                if rule not in world.settings.ignore_rules
            )
        return audit


def _inside_the_world(commit: LoggedCommit, dot_folders: Collection[str]) -> LoggedCommit:
    """The only dot-folders in a world are those that its layout reads."""

    def is_inside(path: str) -> bool:
        return all(name in dot_folders for name in path.split("/")[:-1] if name.startswith("."))

    return replace(commit, changes=[change for change in commit.changes if is_inside(change.path)])

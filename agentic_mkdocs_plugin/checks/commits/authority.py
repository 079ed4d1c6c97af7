"""Who made a commit, and whether it stays in one scope and one repo."""

from collections.abc import Iterator, Sequence
from functools import cache

from ...git.log import Change, LoggedCommit
from ...source.names import is_markdown
from ...source.tree import one_line
from ...world.handles import HANDLE
from ...world.scribes.roster import is_own_memory
from ...world.scribes.signals import HUMAN
from ..scribes import remedy
from .past import Past, Words, words
from .problem import Breach


class Authority:
    """History is judged by today's scopes."""

    def __init__(self, past: Past) -> None:
        self._past = past
        self._roster = past.today.scribes.whole
        self._repo_of = cache(self._roster.repo_of)

    def agents_of(self, commit: LoggedCommit) -> list[str]:
        """Those of its trailers, else its author where that is a known agent."""
        handles, peer = self._past.today.handles, self._roster.peer
        if names := [name for trailer in commit.trailers for name in _names(trailer)]:
            return list(dict.fromkeys(peer(name) or handles.seat(name) for name in names))
        seat = handles.seat(commit.author)
        return [peer(seat) or seat] if seat in handles or seat in self._roster.writers else []

    def breaches(self, commit: LoggedCommit, agents: Sequence[str]) -> Iterator[Breach]:
        if self._roster.scribes:
            yield from self._mixing(commit)
        for change in commit.changes if agents and HUMAN not in agents else ():
            problems = [self._violation(slug, change) for slug in agents]
            if all(problems):
                yield Breach("scope-violation", change.path, 1, problems[0])

    def _mixing(self, commit: LoggedCommit) -> Iterator[Breach]:
        first_in = {self._repo_of(change.path): change.path for change in reversed(commit.changes)}
        if len(first_in) > 1:
            repos = " and ".join(f"{repo} ({path})" for repo, path in sorted(first_in.items()))
            yield Breach("mixed-commit", commit.changes[0].path, 1, f"mixes {repos}. Make one commit a repo.")

    def _violation(self, slug: str, change: Change) -> str:
        roster, path = self._roster, change.path
        place, writer = self._past.place(path), roster.writers.get(slug)
        if is_own_memory(slug, place.pack, place.kind):
            return ""
        if not writer or not (writer.is_scribe or writer.scope.is_declared):
            return f"writes here, but {slug} is no scribe. {remedy(roster, path)}" if roster.scribes else ""
        spellings = roster.spellings(path)
        if writer.scope.excludes(spellings):
            return f"writes outside the scope of {slug}. {remedy(roster, path)}"
        claims = writer.scope.claims_on(spellings)
        if claims and is_markdown(path) and all(claim.sections or claim.spared for claim in claims):
            old, new = (self._sections(path, blob) for blob in (change.old, change.new))
            for headings in dict.fromkeys([*old, *new]):
                if old.get(headings) != new.get(headings) and not any(c.takes(headings) for c in claims):
                    where = f'under "{headings[-1]}"' if headings else "above the first section"
                    return f"writes {where}, outside the scope of {slug}. Keep to its own sections."
        return ""

    def _sections(self, path: str, blob: str) -> dict[tuple[str, ...], list[Words]]:
        """The text under each chain of headings."""
        found: dict[tuple[str, ...], list[Words]] = {}
        above: dict[int, str] = {}
        for block in self._past.document(path, blob).body:
            if block.kind == "heading":
                above = {level: text for level, text in above.items() if level < block.level}
                above[block.level] = one_line(block.children)
            elif text := words([block]):
                found.setdefault(tuple(above.values()), []).append(text)
        return found


def _names(trailer: str) -> list[str]:
    """`Agent: scribe (fin de session)` and `Agent: @a, @b` both occur."""
    parts = (part.split() for part in trailer.partition("(")[0].partition("<")[0].split(","))
    return [found[1] for part in parts if part and (found := HANDLE.match(f"@{part[0].strip('@`')}"))]

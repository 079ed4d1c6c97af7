"""Rules for scopes and signals."""

from collections.abc import Iterator
from itertools import combinations

from ..findings import Finding
from ..layouts.kinds import FROZEN_KINDS
from ..privacy.survey import Survey
from ..world.assembly import World
from ..world.scribes.roster import Roster, Writer, is_own_memory
from ..world.scribes.scopes import Claim
from ..world.scribes.signals import signalled_in
from .catalogs import export_mismatches, unlisted_agents


def findings(world: World, survey: Survey) -> Iterator[Finding]:
    roster = world.scribes.whole
    yield from unlisted_agents(world)
    yield from export_mismatches(world, survey)
    yield from _unknown_peers(roster)
    if roster:
        yield from _missing_scopes(roster)
        yield from _overlaps(roster)
        yield from _updates(world, roster)
        yield from _unknown_signals(world, roster)


def _missing_scopes(roster: Roster) -> Iterator[Finding]:
    for scribe in (scribe for scribe in roster.scribes if not scribe.scope.is_declared):
        message = f"the scribe {scribe.slug} does not say where it writes. Give it an `## Écrit où` table."
        if identity := scribe.agent and scribe.agent.identity:
            yield Finding(identity.path, 1, "missing-scope", message)
        else:
            yield Finding(
                scribe.entries[0].document.path, scribe.entries[0].row.line, "missing-scope", message
            )


def _overlaps(roster: Roster) -> Iterator[Finding]:
    """Once for each two scribes."""
    for one, other in combinations(roster.scribes, 2):
        shared = (
            (clause, claim, rival)
            for clause in other.scope.clauses
            for claim in clause.claims
            for rival in one.scope.claims
            if claim.meets(rival) and not _yields(other, claim, rival) and not _yields(one, rival, claim)
        )
        if found := next(shared, None):
            clause, claim, rival = found
            message = (
                f"{other.slug} claims {claim.as_shown}, and {one.slug} claims {rival.as_shown}. "
                "Leave it to one of them, or give each a section."
            )
            yield Finding(clause.document.path, clause.line, "scope-overlap", message)


def _yields(writer: Writer, claim: Claim, rival: Claim) -> bool:
    return writer.scope.carves(claim, rival.pattern.prefix)


def _updates(world: World, roster: Roster) -> Iterator[Finding]:
    for document in world.documents:
        for name in document.fields.list("updated_by") if document.kind not in FROZEN_KINDS else ():
            writer = roster.writer(name)
            if not writer or is_own_memory(writer.slug, document.pack, document.kind):
                continue
            if writer.scope.excludes(roster.spellings(document.path)):
                message = f"this file is outside the scope of {writer.slug}. {remedy(roster, document.path)}"
                yield Finding(
                    document.path, document.fields.line("updated_by"), "updated-out-of-scope", message
                )


def remedy(roster: Roster, path: str) -> str:
    """For a write outside a scope."""
    owners = " or ".join(writer.slug for writer, _ in roster.writers_of(path))
    return f"Signal {owners} instead." if owners else "Add the file to a scribe's `Écrit où`."


def _unknown_peers(roster: Roster) -> Iterator[Finding]:
    for writer in roster.writers.values():
        if writer.ipc and writer.agent and writer.agent.identity:
            fields = writer.ipc.fields
            for key in ("sends_to", "receives_from"):
                for name in (name for name in fields.list(key) if not roster.peer(name)):
                    message = f"`{key}:` names {name}, which is no agent. Mend the name, or add the agent."
                    yield Finding(writer.agent.identity.path, fields.line(key), "unknown-signal", message)


def _unknown_signals(world: World, roster: Roster) -> Iterator[Finding]:
    for document in world.documents:
        for line, name in signalled_in(document) if document.kind not in FROZEN_KINDS else ():
            if not roster.peer(name):
                message = f"this signal is for {name}, which is no agent. Mend the name, or add the agent."
                yield Finding(document.path, line, "unknown-signal", message)

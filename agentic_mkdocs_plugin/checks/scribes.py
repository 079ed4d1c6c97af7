"""Rules for scopes, signals and the lists of agents: `AGENTS.md`, `agents/index.md` and `CATALOG.yml`."""

import re
from collections.abc import Iterator
from itertools import combinations
from urllib.parse import unquote

from ..findings import Finding
from ..layouts.kinds import FROZEN_KINDS
from ..privacy.flags import consents
from ..privacy.survey import Survey
from ..source.fields import Fields
from ..source.names import fold, without_suffix
from ..source.tree import walk
from ..world.agents import Agent
from ..world.assembly import World
from ..world.documents import Document
from ..world.handles import NAME_PATTERN
from ..world.scribes import Roster, inner, is_own_memory, signalled_in

_NAME = re.compile(NAME_PATTERN)


def findings(world: World, survey: Survey) -> Iterator[Finding]:
    roster = world.scribes.whole
    yield from _unlisted_agents(world)
    yield from _export_mismatches(world, survey)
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
            document, row = scribe.entries[0]
            yield Finding(document.path, row.line, "missing-scope", message)


def _overlaps(roster: Roster) -> Iterator[Finding]:
    """Once for each two scribes."""
    for one, other in combinations(roster.scribes, 2):
        shared = (
            (clause, claim, rival)
            for clause in other.scope.clauses
            for claim in clause.claims
            for rival in one.scope.claims
            if claim.meets(rival)
            and not other.scope.carves(claim, rival.pattern.prefix)
            and not one.scope.carves(rival, claim.pattern.prefix)
        )
        if found := next(shared, None):
            clause, claim, rival = found
            message = (
                f"{other.slug} claims {claim.as_shown}, and {one.slug} claims {rival.as_shown}. "
                "Leave it to one of them, or give each a section."
            )
            yield Finding(clause.document.path, clause.line, "scope-overlap", message)


def _updates(world: World, roster: Roster) -> Iterator[Finding]:
    for document in world.documents:
        for name in document.fields.list("updated_by") if document.kind not in FROZEN_KINDS else ():
            writer = roster.writer(name)
            if not writer or is_own_memory(writer.slug, document.pack, document.kind):
                continue
            if writer.scope.excludes(roster.spellings(document.path)):
                message = f"this file is outside the scope of {writer.slug}. {remedy(roster, document.path)}"
                line = document.fields.line("updated_by")
                yield Finding(document.path, line, "updated-out-of-scope", message)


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


def _unlisted_agents(world: World) -> Iterator[Finding]:
    for index in (d for d in world.documents if d.path[-9:].lower() in ("agents.md", "/index.md")):
        is_inside = fold(index.folder).rpartition("/")[2] == "agents"
        if not is_inside and fold(index.stem) != "agents":
            continue
        folder = fold(index.folder if is_inside else f"{index.folder}/agents".lstrip("/"))
        agents = [agent for agent in world.agents if fold(agent.pack.rpartition("/")[0]) == folder]
        named = _names_in(index) if agents else set()
        missing = [agent for agent in agents if fold(agent.slug) not in named]
        # Beside `agents/`, an AGENTS.md may be instructions for a coding tool, and list no one.
        if not is_inside and 2 * len(missing) > len(agents):
            continue
        for agent in missing:
            if agent.identity and (index.withheld or not agent.withheld):  # A public list must not name it.
                message = f"{agent.slug} ({agent.identity.path}) is missing from this list. Add it."
                yield Finding(index.path, 1, "unlisted-agent", message)


def _names_in(index: Document) -> set[str]:
    texts = (
        " ".join(child.value for child in node.children).replace(" _ ", "_") + f" {unquote(node.value)}"
        for node in walk(index.body)
        if node.kind != "heading"
    )
    return {fold(without_suffix(name)) for text in texts for name in _NAME.findall(text)}


def _export_mismatches(world: World, survey: Survey) -> Iterator[Finding]:
    for catalog in (catalog for way, catalog in survey.inputs.catalogs if catalog.entries and not way):
        for agent in world.agents:
            yield from _mismatch(agent, catalog.exports(f"{agent.pack}.md"), catalog.file)
    for writer in world.scribes.whole.writers.values():
        if writer.agent and writer.is_unexportable:
            yield from _mismatch(writer.agent, False, f"the scribe map of {writer.entries[0].document.path}")


def _mismatch(agent: Agent, elsewhere: bool | None, source: str) -> Iterator[Finding]:
    if agent.identity and elsewhere is not None:
        for fields in (agent.identity.fields, inner(agent.identity.fields, "brain")):
            own = Fields(tuple(field for field in fields if fold(field.key) == "export"))
            if any(own) and consents(own) != elsewhere:
                said = "exports" if elsewhere else "withholds"
                message = f"{source} {said} {agent.slug}, unlike this line. Make them agree; it is withheld."
                yield Finding(agent.identity.path, fields.line("export"), "export-mismatch", message)

"""Rules for scopes, signals and the lists of agents: `AGENTS.md`, `agents/index.md` and `CATALOG.yml`."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, filterfalse
from urllib.parse import unquote

from ..findings import Finding, Problems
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
_LIST_OF_AGENTS = re.compile(r"((?:.*?/)??agents)(?P<inside>/agents|/index)?\.md")


def findings(world: World, survey: Survey, documents: Sequence[Document]) -> Iterator[Finding]:
    """Those of the scribes themselves, and those of these documents."""
    roster = world.scribes.whole
    yield from _export_mismatches(world, survey)
    yield from _declarations(roster)
    yield from _overlaps(roster)
    for document in documents:
        problems = [*_unlisted_agents(document, world), *(_writes(document, roster) if roster else ())]
        yield from (Finding(document.path, line, rule, text) for rule, line, text in problems)


def _declarations(roster: Roster) -> Iterator[Finding]:
    for slug, writer in roster.writers.items():
        path = (writer.identity or writer.entries[0].document).path
        if writer.is_scribe and not writer.scope.is_declared:
            line = 1 if writer.identity else writer.entries[0].row.line
            message = f"the scribe {slug} does not say where it writes. Give it an `## Écrit où` table."
            yield Finding(path, line, "missing-scope", message)
        for key in ("sends_to", "receives_from"):
            for name in filterfalse(roster.peer, writer.ipc.get(key, ())):
                message = f"`{key}:` names {name}, which is no agent. Mend the name, or add the agent."
                yield Finding(path, inner(writer.brain, "ipc").line(key), "unknown-signal", message)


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


def _writes(document: Document, roster: Roster) -> Problems:
    """Who has updated it, and whom it signals."""
    if document.kind in FROZEN_KINDS:
        return
    for writer in filter(None, map(roster.writer, document.fields.list("updated_by"))):
        is_own = is_own_memory(writer.slug, document.pack, document.kind)
        if not is_own and writer.scope.excludes(roster.spellings(document.path)):
            message = f"this file is outside the scope of {writer.slug}. {remedy(roster, document.path)}"
            yield "updated-out-of-scope", document.fields.line("updated_by"), message
    for line, name in signalled_in(document):
        if not roster.peer(name):
            message = f"this signal is for {name}, which is no agent. Mend the name, or add the agent."
            yield "unknown-signal", line, message


def remedy(roster: Roster, path: str) -> str:
    """For a write outside a scope."""
    owners = " or ".join(writer.slug for writer, _ in roster.writers_of(path))
    return f"Signal {owners} instead." if owners else "Add the file to a scribe's `Écrit où`."


def _unlisted_agents(index: Document, world: World) -> Problems:
    listing = _LIST_OF_AGENTS.fullmatch(fold(index.path))
    if not listing or not index.place.is_in_our_format:
        return
    agents = [agent for agent in world.agents if fold(agent.pack.rpartition("/")[0]) == listing[1]]
    named = _names_in(index) if agents else set()
    missing = [agent for agent in agents if fold(agent.slug) not in named]
    # Beside `agents/`, an AGENTS.md may be instructions for a coding tool, and list no one.
    for agent in missing if listing["inside"] or 2 * len(missing) <= len(agents) else ():
        if agent.identity and (index.withheld or not agent.withheld):  # A public list must not name it.
            message = f"{agent.slug} ({agent.identity.path}) is missing from this list. Add it."
            yield "unlisted-agent", 1, message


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

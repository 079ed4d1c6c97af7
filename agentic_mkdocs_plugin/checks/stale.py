"""Notes on what was true when it was written, and no longer is."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import cache

from ..findings import Finding
from ..layouts.kinds import Kind
from ..privacy.survey import Survey
from ..source.names import PathIndex, fold, folders_of, letters
from ..source.tree import Node, Nodes, first_paragraph, one_line, unstruck, walk, walk_with_lines
from ..world.assembly import World
from ..world.decisions import Decision, holds_decisions, is_closed
from ..world.documents import Document
from ..world.entries import TURNING_LEVELS, Entry

_STALE_AFTER = timedelta(days=14)
_FOLLOW_UP = timedelta(days=7)
_KNOWS_IT_IS_RETIRED = re.compile(
    r"\b(?:deprec|super[sc]ed|re[mj]\w*(?:lac|e[ct])|replac|retir|obsol|abrog|suspend|ancien|former|previous"
    r"|histor|autrefois|no longer|instead of|au lieu|ne (?:\S+ ){1,3}(?:plus|pas)\b|do not|don.t)"
)
_PATH = re.compile(r"(?![@~/]|\w+:)(?:[\w .-]+/[\w ./:-]*|[\w .-]+\.md)")
"""Neither a package, an address, a pattern nor the id of a task."""
_WORD = re.compile(r"[^\W\d]+|[1-9]\d*")


def findings(world: World, survey: Survey) -> Iterator[Finding]:
    live = list(filter(_is_live, [*world.of_kind(Kind.DOCUMENT), *world.of_kind(Kind.IDENTITY)]))
    for rule in (_old_status, _differing_rules, _follow_ups):
        yield from rule(world)
    yield from _retired_citations(world, live)
    yield from _missing_files(world, survey, live)


def _is_live(document: Document) -> bool:
    """Whether it says what holds today, where a record says what happened."""
    is_record = holds_decisions(document) or re.search(r"\d{4}-\d\d|changelog", fold(document.path))
    is_idle = document.is_template or is_closed(document, document.fields.text("status"))
    return not (is_record or is_idle)


def _old_status(world: World) -> Iterator[Finding]:
    if (status := world.status) and status.last_change.at:
        age = world.newest.order - status.last_change.order
        if age >= _STALE_AFTER:
            message = f"this status is {age.days // 7} weeks older than the latest work. Bring it up to date."
            yield Finding(status.path, 1, "stale-status", message)


def _differing_rules(world: World) -> Iterator[Finding]:
    """A sheet may say more than the register, but it holds each sentence of the register's rule."""
    for protocol in world.protocols.values():
        sheet = protocol.best
        register = next((s for s in protocol.statements if not (s.is_sheet or s.document.pack)), None)
        if register and sheet.is_sheet and protocol.status != "déprécié":
            rule, text = first_paragraph(register.body), letters(one_line(sheet.body))
            only_points = any(sheet.document.stem in node.value for node in walk(register.body))
            differs = text and any(letters(each) not in text for each in re.split("[.!?;]", rule))
            if differs and not only_points:
                message = f"{protocol.id} has another rule in {register.document.path}. Make them agree."
                yield Finding(sheet.document.path, sheet.line, "protocol-rules-differ", message)


def _follow_ups(world: World) -> Iterator[Finding]:
    """Section 3 of the format. A regard is written only from real matter, so none is asked for anew."""
    agents = {agent.slug: agent for agent in world.agents}
    turns: dict[object, Entry] = {}
    for document in (d for kind in (Kind.LOG, Kind.EVOLUTION, Kind.FEED) for d in world.of_kind(kind)):
        if document.place.is_in_our_format and not (document.kind is Kind.LOG and document.pack):
            for entry in world.streams[document].entries:
                if entry.level in TURNING_LEVELS and entry.moment.at:
                    turns.setdefault((world.seat_of(entry), entry.moment.day, entry.level), entry)
    decided = sorted(decision.moment.order for decision in world.decisions)
    times_in = cache(lambda document: sorted(each.moment.order for each in world.streams[document].entries))
    for entry in turns.values():
        agent, day = agents.get(world.seat_of(entry)), entry.moment.day or ""
        missing = []
        for kind in (Kind.REGARD, Kind.RELATIONAL):
            days = [d.last_change.day for d in agent.documents if d.kind is kind] if agent else []
            if days and all(each and each < day for each in days):
                missing.append(f"a rewritten {kind}")
        evolution = times_in(agent.evolution) if agent and agent.evolution else ()
        if entry.level == "fondateur" and not _is_followed(entry, decided):
            missing.append("an entry in DECISIONS.md")
        keeps_only_regards = agent and agent.regards and not agent.evolution
        if entry.level == "pivot" and agent and not (keeps_only_regards or _is_followed(entry, evolution)):
            missing.append("an entry in evolution.md")
        if missing:
            message = f"the `{entry.level}` entry of {day} lacks its follow-up. Add {' and '.join(missing)}."
            yield Finding(entry.document.path, entry.line, "missing-follow-up", message)


def _is_followed(entry: Entry, times: Sequence[datetime]) -> bool:
    first = bisect_left(times, -timedelta(days=1), key=lambda time: time - entry.moment.order)
    return first < len(times) and times[first] - entry.moment.order <= _FOLLOW_UP


def _retired_citations(world: World, live: list[Document]) -> Iterator[Finding]:
    """A citation prescribes, unless its passage also names the successor or says that it is retired."""
    # By a word that each of its names holds, so that a text is searched only for the few that it may name.
    retired: defaultdict[str, set[tuple[str, str, str, str]]] = defaultdict(set)
    for number, protocol in world.protocols.items():
        if protocol.status in ("déprécié", "suspendu"):
            retired[str(number or "")].add((protocol.id, protocol.status, f"(?i:P[-‑]0*{number})", ""))
    numbers = [decision.number for decision in world.decisions]
    for d in (decision for decision in world.decisions if decision.is_retired):
        successor = _names(d.successor, numbers) if d.successor else ""
        names = d.label, *[d.document.stem] * d.is_whole_file, *[str(d.number)] * (d.number is not None)
        for word in (max(["", *_WORD.findall(name)], key=len) for name in names):
            retired[word].add((f"“{d.label}”", d.status, _names(d, numbers), successor))
    bodies = [(d, d.body) for d in live]
    bodies += ((p.best.document, p.best.body) for p in world.protocols.values() if p.status == "actif")
    for document, body in bodies if retired else ():
        for block, text in _passages(body):
            keys = retired.keys() & ["", *_WORD.findall(text)]
            for label, status, pattern, successor in {each for key in keys for each in retired[key]}:
                if re.search(rf"\b(?:{pattern})\b", text) and not (successor and re.search(successor, text)):
                    message = f"this relies on {label}, which is {status}. Cite what holds today."
                    yield Finding(document.path, block.line, "retired-rule", message)


def _names(decision: Decision, numbers: list[int | None]) -> str:
    """A pattern: its file's name, its number if no other decision has it, or its quoted title."""
    names = [re.escape(decision.document.stem)] * decision.is_whole_file
    if decision.number is not None and numbers.count(decision.number) == 1:
        prefix = "".join(re.findall(r"^[A-Z]+(?=.?\d)", decision.label)) or "adr"
        names.append(rf"(?i:(?:adr|d[eé]cision|{prefix})[ #-]{{0,2}}0*{decision.number})")
    return "|".join([*names, f'(?<=["“«]) ?{re.escape(decision.label)}'])


def _passages(blocks: Nodes) -> Iterator[tuple[Node, str]]:
    """The paragraphs, items and rows that do not speak of the past, each with its links' destinations."""
    past_level = 7
    for block in blocks:
        if block.kind == "heading" and block.level <= past_level:
            past_level = block.level if _KNOWS_IT_IS_RETIRED.search(fold(one_line([block]))) else 7
        elif past_level == 7 and block.kind != "code_block":
            for part in block.children if block.kind in ("list", "table") else [block]:
                struck = set(walk([node for node in walk([part]) if node.kind == "strike"]))
                links = (n.value for n in walk([part]) if n.kind in ("link", "wikilink") and n not in struck)
                cells = part.children if part.kind == "row" else [part]
                text = " ".join([*(unstruck([cell]) for cell in cells), *links])
                if not _KNOWS_IT_IS_RETIRED.search(fold(text)):
                    yield part if part.line else block, text


def _missing_files(world: World, survey: Survey, live: list[Document]) -> Iterator[Finding]:
    folders = {folder for path in survey.files for folder in folders_of(path)}
    paths = PathIndex([*survey.files, *folders])
    for document in [*live, *world.of_kind(Kind.PROTOCOL)]:
        fields, keys = document.fields, ("dependencies", "source_vivante")
        named = [(path, fields.line(key)) for key in keys for path in fields.list(key)]
        if document.place.is_in_our_format and document.source.holds(".md`"):
            # In prose, a path outside the world's folders may well be another repository's.
            codes = ((n.value, line) for n, line in walk_with_lines(document.body) if n.kind == "code")
            named += ((p, n) for p, n in codes if p.endswith(".md") and p[: p.rfind("/") + 1] in folders)
        for path, line in dict(reversed(named)).items():
            is_read = _PATH.fullmatch(path) and not re.search(r"(?:^|/)\.\w|YYYY|NNN|XXX", path)
            if is_read and not (paths.find(path, document.folder) or paths.find_by_end(path.rstrip("/"))):
                message = f"{path} names no file. Mend or remove it."
                yield Finding(document.path, line, "missing-file", message)

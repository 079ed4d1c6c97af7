"""Tells a comparison to a person, or to a program."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from typing import Any

from ..findings import printable
from ..history.comparison import Change
from ..history.record import Item
from .comparison import Comparison

ALARM = "!!"
_EXCERPT = 160
_LEAD_IN = 40
_OUTCOMES = {
    "pour": "majority for", "contre": "majority against", "nuance": "majority with reservations",
    "split": "no majority", "none": "no vote expressed",
}  # fmt: skip


def as_json(comparison: Comparison) -> Iterator[str]:
    keys = ("item", "change", "fields", "breaks_append_only", "old", "new")
    changes = [{key: getattr(change, key) for key in keys} for change in comparison.changes]
    yield json.dumps({"old": comparison.old, "new": comparison.new, "changes": changes}, indent=1)


def as_text(comparison: Comparison) -> Iterator[str]:
    return map(printable, _lines(comparison))


def summary(description: dict[str, Any]) -> str:
    commit = description["commit"] and f"commit {description['commit'][:12]}"
    if commit and description.get("uncommitted_changes"):
        commit += " with uncommitted changes"
    day = (description["date"] or "undated")[:10]
    return printable(", ".join(filter(None, (description["name"], description["audience"], day, commit))))


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number} {one if number == 1 else many or f'{one}s'}"


def _lines(comparison: Comparison) -> Iterator[str]:
    yield f"Old: {summary(comparison.old)}"
    yield f"New: {summary(comparison.new)}"
    changes = comparison.changes
    for sort, (title, tell) in _SECTIONS.items():
        if lines := [*tell([c for c in changes if c.item == sort and not c.breaks_append_only])]:
            yield from ("", title, *(f"  {line}" for line in lines))
    # Last, where a terminal leaves it in sight.
    if broken := [change for change in changes if change.breaks_append_only]:
        yield ""
        yield f"{ALARM} APPEND-ONLY STREAMS: {counted(len(broken), 'entry', 'entries')} CHANGED OR REMOVED"
        yield from (f"{ALARM} {line}" for change in broken for line in _broken(change))
        gone = {c.latest["source"] for c in changes if c.item == "file" and c.change == "removed"}
        if comparison.new["audience"] == "public" and any(c.latest["source"] in gone for c in broken):
            yield f"{ALARM} A file that is gone from a public snapshot may only have been withheld since."
    else:
        yield ""
        yield "No entry of an append-only stream was changed or removed." if changes else "Nothing changed."


def _broken(change: Change) -> Iterator[str]:
    old, new = change.old or {}, change.new
    yield f"{change.change} in {old['source']}" + (
        f", now in {new['source']}" if _has_moved(change) and new else ""
    )
    start = _first_difference(old["text"], new["text"]) if new else 0
    for when, entry in (("was", old), ("now", new)):
        if entry:
            head = " ".join(filter(None, (f"[{entry['stamp']}]", entry["author"], entry["level"])))
            yield f"  {when}: {head} · {_excerpt(entry['text'], start)}"


def _has_moved(change: Change) -> bool:
    return "source" in change.fields


def _first_difference(old: str, new: str) -> int:
    """Where both excerpts start, so that they show it."""
    pairs = zip_longest(" ".join(old.split()), " ".join(new.split()))
    index = next((index for index, (was, now) in enumerate(pairs) if was != now), 0)
    return 0 if index < _EXCERPT - _LEAD_IN else index - _LEAD_IN


def _excerpt(text: str, start: int) -> str:
    line = " ".join(text.split())
    return "…" * bool(start) + line[start : start + _EXCERPT] + "…" * (len(line) > start + _EXCERPT)


def _transitions(change: Change, *names: str) -> Iterator[str]:
    old, new = change.old or {}, change.new or {}
    for name in names:
        if name in change.fields:
            before, after = (_verdict(side) if name == "verdict" else side[name] for side in (old, new))
            yield f"{name} {before or 'none'} → {after or 'none'}"


def _agents(changes: Sequence[Change]) -> Iterator[str]:
    for change in changes:
        agent = change.latest
        if change.change == "changed":
            yield f"changed: @{agent['slug']}: {'; '.join(_transitions(change, 'label', 'status'))}"
        else:
            label = "" if agent["label"].lstrip("@") == agent["slug"] else f" ({agent['label']})"
            yield f"{'born' if change.new else 'gone'}: @{agent['slug']}{label}"


def _verdict(session: Item) -> str:
    verdict = session["verdict"]
    if verdict is None:
        return "no vote"
    if "outcome" in verdict:
        result = _OUTCOMES.get(verdict["outcome"], verdict["outcome"])
    elif len(winners := verdict["winners"]) == 1:
        result = f"winner {winners[0]}"
    else:
        result = f"tie between {' and '.join(winners)}" if winners else "no first choice"
    counts = ", ".join(f"{name} {count}" for name, count in verdict["counts"] if count)
    return f"{result} ({'; '.join(filter(None, (counts, counted(verdict['ballots'], 'ballot'))))})"


def _sessions(changes: Sequence[Change]) -> Iterator[str]:
    for change in changes:
        session = change.latest
        told = "; ".join(_transitions(change, "source", "label", "date", "type", "verdict"))
        date = f" [{session['date']}]" if session["date"] else ""
        yield f"{change.change}: {session['label']}{date}: {told or _verdict(session)}"


def _protocols(changes: Sequence[Change]) -> Iterator[str]:
    for change in changes:
        protocol = change.latest
        told = [*_transitions(change, "status", "name"), *["text rewritten"] * ("text" in change.fields)]
        name = f"{protocol['id']} {protocol['name']}".strip()
        yield f"{change.change}: {name}: {'; '.join(told) or protocol['status'] or 'no status'}"


def _regards(changes: Sequence[Change]) -> Iterator[str]:
    for change in changes:
        regard = change.latest
        verb = "rewritten" if "text" in change.fields else change.change
        runtime = f" ({regard['runtime']})" if regard["runtime"] else ""
        yield f"{verb}: @{regard['agent']} on {regard['subject']}{runtime}, in {regard['source']}"


def _entries(changes: Sequence[Change]) -> Iterator[str]:
    def event(change: Change) -> tuple[str, str]:
        if change.old and change.change == "moved":
            return change.latest["source"], f"moved here from {change.old['source']}"
        return change.latest["source"], "erased" if change.change == "removed" else change.change

    for (source, verb), number in sorted(Counter(map(event, changes)).items()):
        yield f"{source}: {counted(number, 'entry', 'entries')} {verb}"


def _files(changes: Sequence[Change]) -> Iterator[str]:
    for change in changes:
        origin = f"{change.old['source']} → " if change.old and _has_moved(change) else ""
        yield f"{change.change}: {origin}{change.latest['source']}"


_SECTIONS: dict[str, tuple[str, Callable[[Sequence[Change]], Iterator[str]]]] = {
    "agent": ("Agents", _agents),
    "session": ("Sessions", _sessions),
    "protocol": ("Protocols", _protocols),
    "regard": ("Regards", _regards),
    "entry": ("Entries", _entries),
    "file": ("Files", _files),
}

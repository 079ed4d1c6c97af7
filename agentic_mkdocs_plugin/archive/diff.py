"""Compares the records of two snapshots, and tells the result to a person or to a program."""

import json
import re
import tarfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from hashlib import sha256
from itertools import zip_longest
from typing import Any, NamedTuple

from ..findings import UserError
from ..history.compare import FIELDS, Change, changes
from ..history.record import COUNTED_AS, Item, with_equal_redactions
from ..source.names import is_markdown
from . import bag
from .bag import Snapshot

ALARM = "!!"
_SIGNS = re.compile(r"\[!\w+\]|\^[\w-]+$|\{#.*?\}|\|\d+(?:x\d+)?|</?\w+(?: [^>]*)?>|[^\w█]|_")
_WORLD = re.compile(r"^ +world: ['\"]?(.+?)['\"]?$", re.MULTILINE)
_EXCERPT = 160
_LEAD_IN = 40
_OUTCOMES = {
    "pour": "majority for", "contre": "majority against", "nuance": "majority with reservations",
    "split": "no majority", "none": "no vote expressed",
}  # fmt: skip


class Comparison(NamedTuple):
    old: dict[str, Any]
    new: dict[str, Any]
    changes: Sequence[Change]


def compare(old: Snapshot, new: Snapshot) -> Comparison:
    before, after = old.description(), new.description()
    if before["audience"] != after["audience"]:
        raise UserError(
            f"{old.file} is {before['audience']} and {new.file} is {after['audience']}, so every withheld "
            "file would seem to be a change. Compare two snapshots for one audience."
        )
    found = changes(_read(old), _read(new))
    if before.get("version") != after.get("version"):
        found = list(_not_due_to_the_reader(found, _sources(old), _sources(new)))
    return Comparison(before, after, found)


def _not_due_to_the_reader(
    found: Sequence[Change], old: Mapping[str, bytes], new: Mapping[str, bytes]
) -> Iterator[Change]:
    """Two releases may read one file differently. All that stored snapshots need for that is here."""
    same = {path for path in old if old[path] == new.get(path)}
    files = (side for change in found if change.item == "file" for side in (change.old, change.new) if side)
    edited = {file["source"]: file["kind"] for file in files if file["source"] not in same}
    # Public snapshots have no sources, and the later release may withhold more files and lines.
    gone = {change.latest["source"] for change in found if change.item == "file" and not (change.new or old)}
    for change in found:
        paths = [side.get("source") for side in (change.old, change.new) if side]
        is_edited = {
            "agent": bool(edited),
            "protocol": "protocol" in edited.values(),
            "entry": not same.issuperset(paths),  # A file's digest leaves its entries out.
        }.get(change.item, any(path in edited for path in paths))
        if is_edited and not _is_read_otherwise(change):
            is_withheld = paths[0] in gone or (not old and _only_lacks_lines(change))
            yield replace(change, breaks_append_only=False) if is_withheld else change


def _only_lacks_lines(change: Change) -> bool:
    if not (change.old and change.new) or change.fields != ["text"]:
        return False
    return set(change.new["text"].splitlines()) < set(change.old["text"].splitlines())


def _is_read_otherwise(change: Change) -> bool:
    """Whether the texts differ only by signs, by what one masks, or by the line at which an entry ends."""
    if not (change.old and change.new) or "text" not in change.fields:
        return False
    # An entry's author may be named in the lines that only one release gives it.
    if any(change.old[name] and change.new[name] for name in set(change.fields) - {"source", "text"}):
        return False
    texts = (side["text"].replace(side.get("stamp", ""), "") for side in (change.old, change.new))
    was, now = ([*filter(None, map(_letters, text.splitlines()))] for text in texts)
    lines = zip(was, now, strict=False) if change.item == "entry" else zip_longest(was, now, fillvalue="")
    return all(fnmatchcase(one, other) or fnmatchcase(other, one) for one, other in lines)


def _letters(line: str) -> str:
    """With `*` for a bar, which stands for any."""
    return _SIGNS.sub("", line).replace("█████", "*")


def _sources(snapshot: Snapshot) -> dict[str, bytes]:
    """The digest of each Markdown file of a private snapshot's world."""
    if snapshot.description()["audience"] != "private":
        return {}
    try:
        with snapshot.open(bag.SOURCES) as stream, tarfile.open(fileobj=stream, mode="r|") as tar:
            digests, world = {}, "/"
            for member in tar:
                file = tar.extractfile(member) if member.isfile() else None
                if file and member.name == "mkdocs.yml" and (named := _WORLD.search(file.read().decode())):
                    world = f"{named[1]}/"
                elif file and is_markdown(member.name):
                    digests[member.name] = sha256(file.read()).digest()
    except (tarfile.TarError, ValueError):
        raise snapshot.damaged(bag.SOURCES) from None
    return {name.removeprefix(world): digests[name] for name in digests if name.startswith(world)}


def _read(snapshot: Snapshot) -> list[Item]:
    try:
        with snapshot.open(bag.RECORD) as lines:
            items = (json.loads(with_equal_redactions(line.decode())) for line in lines)
            return [_checked(item) for item in items if item["item"] in FIELDS]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise snapshot.damaged(bag.RECORD) from None


def _checked(item: Item) -> Item:
    if not all(isinstance(item[name], kind) for name, kind in FIELDS[item["item"]].items()):
        raise TypeError
    if item["item"] == "session" and (verdict := item["verdict"]) is not None:
        names = [verdict["outcome"]] if "outcome" in verdict else verdict["winners"]
        pairs = [*verdict["counts"], *((name, verdict["ballots"]) for name in ("", *names))]
        if not all(isinstance(name, str) and isinstance(count, int) for name, count in pairs):
            raise TypeError
    return item


def as_data(comparison: Comparison) -> dict[str, Any]:
    keys = ("item", "change", "fields", "breaks_append_only", "old", "new")
    changes = [{key: getattr(change, key) for key in keys} for change in comparison.changes]
    return {"old": comparison.old, "new": comparison.new, "changes": changes}


def summary(description: dict[str, Any]) -> str:
    commit = description["commit"] and f"commit {description['commit'][:12]}"
    if commit and description.get("uncommitted_changes"):
        commit += " with uncommitted changes"
    day = (description["date"] or "undated")[:10]
    return ", ".join(filter(None, (description["name"], description["audience"], day, commit)))


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number} {one if number == 1 else many or f'{one}s'}"


def as_text(comparison: Comparison) -> Iterator[str]:
    yield f"Old: {summary(comparison.old)}"
    yield f"New: {summary(comparison.new)}"
    changes = comparison.changes
    if changes and comparison.old.get("version") != comparison.new.get("version"):
        yield "Two releases wrote them, so a file or a verdict may only have been read differently."
    for sort, title in COUNTED_AS.items():
        if own := [change for change in changes if change.item == sort and not change.breaks_append_only]:
            lines = _entries(own) if sort == "entry" else map(_line, own)
            yield from ("", title.capitalize(), *(f"  {line}" for line in lines))
    yield ""
    # Last, where a terminal leaves it in sight.
    if broken := [change for change in changes if change.breaks_append_only]:
        yield f"{ALARM} APPEND-ONLY STREAMS: {counted(len(broken), 'entry', 'entries')} CHANGED OR REMOVED"
        yield from (f"{ALARM} {line}" for change in broken for line in _broken(change))
        gone = {c.latest["source"] for c in changes if c.item == "file" and c.change == "removed"}
        if comparison.new["audience"] == "public" and any(c.latest["source"] in gone for c in broken):
            yield f"{ALARM} A file that is gone from a public snapshot may only have been withheld since."
    else:
        yield "No entry of an append-only stream was changed or removed." if changes else "Nothing changed."


def _broken(change: Change) -> Iterator[str]:
    old, new = change.old or {}, change.new
    moved = f", now in {new['source']}" if new and "source" in change.fields else ""
    yield f"{change.change} in {old['source']}{moved}"
    start = _first_difference(old["text"], new["text"]) if new else 0
    for when, entry in (("was", old), ("now", new)):
        if entry:
            head = " ".join(filter(None, (f"[{entry['stamp']}]", entry["author"], entry["level"])))
            yield f"  {when}: {head} · {_excerpt(entry['text'], start)}"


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


def _line(change: Change) -> str:
    item, verb = change.latest, change.change
    if change.item == "agent" and verb == "changed":
        return f"changed: @{item['slug']}: {'; '.join(_transitions(change, 'label', 'status'))}"
    if change.item == "agent":
        label = "" if item["label"].lstrip("@") == item["slug"] else f" ({item['label']})"
        return f"{'born' if change.new else 'gone'}: @{item['slug']}{label}"
    if change.item == "session":
        told = "; ".join(_transitions(change, "source", "label", "date", "type", "verdict"))
        date = f" [{item['date']}]" if item["date"] else ""
        return f"{verb}: {item['label']}{date}: {told or _verdict(item)}"
    is_rewritten = "text" in change.fields
    if change.item == "protocol":
        told = "; ".join([*_transitions(change, "status", "name"), *["text rewritten"] * is_rewritten])
        name = f"{item['id']} {item['name']}".strip()
        return f"{verb}: {name}: {told or item['status'] or 'no status'}"
    if change.item == "regard":
        subject = f"{item['subject']} ({item['runtime']})" if item["runtime"] else item["subject"]
        return f"{'rewritten' if is_rewritten else verb}: @{item['agent']} on {subject}, in {item['source']}"
    origin = f"{change.old['source']} → " if change.old and "source" in change.fields else ""
    return f"{verb}: {origin}{item['source']}"


def _entries(changes: Sequence[Change]) -> Iterator[str]:
    def event(change: Change) -> tuple[str, str]:
        if change.old and change.change == "moved":
            return change.latest["source"], f"moved here from {change.old['source']}"
        return change.latest["source"], "erased" if change.change == "removed" else change.change

    for (source, verb), number in sorted(Counter(map(event, changes)).items()):
        yield f"{source}: {counted(number, 'entry', 'entries')} {verb}"

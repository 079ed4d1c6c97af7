"""What happened between two states of a world, from their records alone."""

import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC
from typing import Literal

from ..grouping import grouped
from ..source.names import caseless
from ..source.times import read_time
from .record import Item, gist, with_equal_redactions

_OPTIONAL = (str, type(None))
FIELDS: dict[str, dict[str, type | tuple[type, ...]]] = {
    "agent": {"slug": str, "label": str, "status": str},
    "session": {"source": str, "label": str, "date": _OPTIONAL, "type": str, "verdict": (dict, type(None))},
    "protocol": {"id": str, "name": str, "status": _OPTIONAL, "text": str},
    "regard": {"source": str, "agent": str, "subject": str, "runtime": _OPTIONAL, "text": str},
    "entry": {"source": str, "kind": str, "stamp": str, "author": _OPTIONAL, "level": _OPTIONAL, "text": str},
    "file": {"source": str, "kind": str, "digest": str},
}
"""All that format 1 promises. Any other item or field is passed over."""

_WORD = re.compile(r"-?\d+|[^\W\d]+|[^\w\s.,;:!?…'’\"«»“”()\[\]*`|·—–\ufe0f-]")
_FOOTER = re.compile(r"^\W*mis à jour par\b.*", re.IGNORECASE | re.MULTILINE)
_OLD_FORM = re.compile(r"^Observation ?:", re.MULTILINE)
_Key = Callable[[Item], Hashable]
Words = tuple[str, ...]


@dataclass(frozen=True)
class Change:
    item: str
    old: Item | None
    new: Item | None
    breaks_append_only: bool = False

    @property
    def latest(self) -> Item:
        return self.new or self.old or {}

    @property
    def fields(self) -> list[str]:
        """Those that differ."""
        old, new = self.old, self.new
        if not old or not new:
            return []
        return [name for name in FIELDS[self.item] if _comparable(old, name) != _comparable(new, name)]

    @property
    def change(self) -> Literal["added", "removed", "moved", "changed"]:
        if not self.old or not self.new:
            return "added" if self.new else "removed"
        return "moved" if self.fields == ["source"] else "changed"


def changes(old: Sequence[Item], new: Sequence[Item], moves: Mapping[str, str] | None = None) -> list[Change]:
    """`moves` gives the new path of each file that git saw move."""
    found: list[Change] = []
    for sort, keys in _SAME_ITEM.items():
        gone, come = ([item for item in side if item["item"] == sort] for side in (old, new))
        gone, come, _ = _pair(gone, come, _by(*FIELDS[sort]))
        if moves and sort in ("session", "regard", "file"):
            keys = (*keys, lambda item: moves.get(item["source"], item["source"]))
        for key in keys:
            gone, come, pairs = _pair(gone, come, key)
            found += (Change(sort, *pair) for pair in pairs)
        found += (Change(sort, None, item) for item in come)
        found += (Change(sort, item, None) for item in gone)
    ends = [{item["source"]: item for item in side if item["item"] == "entry"} for side in (old, new)]
    found = [change for change in found if not _is_only_followed(change, *ends)]
    return _with_losses(found, new, ends[0])


def _with_losses(found: list[Change], new: Sequence[Item], last: Mapping[str, Item]) -> list[Change]:
    """The one append-only rule: an entry must survive in its file, or arrive in another of its kind."""
    suspects = [c for c in found if c.item == "entry" and c.old and c.old["kind"] != "scratchpad"]
    arrived = {id(change.new) for change in found}
    entries = (item for item in new if suspects and item["item"] == "entry")
    by_time = grouped(((item["kind"], _instant(item["stamp"])), item) for item in entries)

    def is_lost(old: Item) -> bool:
        # The feed's rotation may copy an entry on one day, and remove it on another.
        return not any(
            _survives(old, each, is_last=last[old["source"]] is old)
            for each in by_time.get((old["kind"], _instant(old["stamp"])), ())
            if each["source"] == old["source"] or id(each) in arrived or each["kind"] == "feed"
        )

    lost = {id(c) for c in suspects if c.old and c.change != "moved" and is_lost(c.old)}
    return [replace(c, breaks_append_only=True) if id(c) in lost else c for c in found]


def _survives(old: Item, new: Item, *, is_last: bool) -> bool:
    """The format has old entries gain an author and a level, lose a footer, and be cut to a shorter form."""
    for name in ("author", "level"):
        if old[name] and words(old[name].lstrip("@")) != words((new[name] or "").lstrip("@")):
            return False
    was, now = (words(_FOOTER.sub("", each["text"])) for each in (old, new))
    if gist(old["text"]) == gist(new["text"]) or was == now:
        return True
    if is_last and new["text"].startswith(f"{old['text']}\n"):  # Lines were added at the file's end.
        return True
    remaining, title = iter(was), words(old["text"].partition("\n")[0])
    is_shortened = bool(_OLD_FORM.search(old["text"])) and not _OLD_FORM.search(new["text"])
    return is_shortened and now not in ((), title) and all(word in remaining for word in now)


def words(text: str) -> Words:
    """Without case and punctuation, which are form. Emoji and signs are meaning."""
    return tuple(_WORD.findall(caseless(with_equal_redactions(text))))


def _instant(stamp: str) -> object:
    return read_time(stamp, UTC).at or stamp


def _is_only_followed(change: Change, old_ends: dict[str, Item], new_ends: dict[str, Item]) -> bool:
    """A heading that is appended with new entries is read as the end of the entry above it."""
    old, new = change.old, change.new
    if not (old and new) or change.item != "entry" or change.fields != ["text"]:
        return False
    is_followed = old_ends[old["source"]] is old and new_ends[new["source"]] is not new
    return is_followed and bool(new["text"].startswith(f"{old['text']}\n"))


def _comparable(item: Item, name: str) -> Hashable:
    value = item[name]
    if name == "verdict" and value:
        winners, counts = tuple(sorted(value.get("winners", ()))), tuple(sorted(map(tuple, value["counts"])))
        return value["ballots"], value.get("outcome"), winners, counts
    return gist(value) if name == "text" else value


def _by(*names: str) -> _Key:
    return lambda item: tuple(_comparable(item, name) for name in names)


# For each sort, the ways to know an item again once it has changed, the surest first.
_SAME_ITEM: dict[str, tuple[_Key, ...]] = {
    "agent": (_by("slug"),),
    "session": (_by("source"), _by("label", "date", "type", "verdict")),
    "protocol": (_by("id"),),
    "regard": (_by("source"), _by("agent", "subject", "runtime")),
    "entry": (
        _by("kind", "stamp", "author", "level", "text"),  # The feed's rotation moves entries.
        _by("source", "stamp", "text"),
        _by("source", "stamp", "author"),
        _by("kind", "stamp", "author"),
        _by("source", "stamp"),
        _by("source", "author", "text"),
        _by("kind", "stamp", "text"),  # An agent that is renamed takes its entries with it.
    ),
    "file": (_by("source"), _by("kind", "digest")),
}


def _pair(
    old: Sequence[Item], new: Sequence[Item], key: _Key
) -> tuple[list[Item], list[Item], list[tuple[Item, Item]]]:
    """The old and the new that are left alone, and the pairs. Each item serves once."""
    if not (old and new):
        return list(old), list(new), []
    waiting, gone, pairs = grouped((key(item), item) for item in reversed(new)), [], []
    for item in old:
        if same := waiting.get(key(item)):
            pairs.append((item, same.pop()))
        else:
            gone.append(item)
    taken = {id(partner) for _, partner in pairs}
    return gone, [item for item in new if id(item) not in taken], pairs

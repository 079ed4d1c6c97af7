"""What happened between two states of a world, from their records alone."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Literal

from .record import Item, gist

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

_Key = Callable[[Item], Hashable]


@dataclass(frozen=True)
class Change:
    item: str
    old: Item | None
    new: Item | None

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

    @property
    def breaks_append_only(self) -> bool:
        if self.item != "entry" or not self.old or self.old["kind"] == "scratchpad":
            return False
        return self.change != "moved"


def changes(old: Sequence[Item], new: Sequence[Item]) -> list[Change]:
    found: list[Change] = []
    for sort, keys in _SAME_ITEM.items():
        gone, come = ([item for item in side if item["item"] == sort] for side in (old, new))
        gone, come, _ = _pair(gone, come, _by(*FIELDS[sort]))
        for key in keys:
            gone, come, pairs = _pair(gone, come, key)
            found += (Change(sort, *pair) for pair in pairs)
        found += (Change(sort, None, item) for item in come)
        found += (Change(sort, item, None) for item in gone)
    ends = [{item["source"]: item for item in side if item["item"] == "entry"} for side in (old, new)]
    return [change for change in found if not _is_only_followed(change, *ends)]


def _is_only_followed(change: Change, old_ends: dict[str, Item], new_ends: dict[str, Item]) -> bool:
    """A heading that is appended with new entries is read as the end of the entry above it."""
    old, new = change.old, change.new
    if (
        not old
        or not new
        or old_ends.get(old.get("source", "")) is not old
        or new_ends.get(new["source"]) is new
    ):
        return False
    return change.fields == ["text"] and bool(new["text"].startswith(f"{old['text']}\n"))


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
    ),
    "file": (_by("source"), _by("kind", "digest")),
}


def _pair(
    old: Sequence[Item], new: Sequence[Item], key: _Key
) -> tuple[list[Item], list[Item], list[tuple[Item, Item]]]:
    """The old and the new that are left alone, and the pairs. Each item serves once."""
    waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
    for index, item in enumerate(new):
        waiting[key(item)].append(index)
    gone, partners = [], {}
    for item in old:
        if indexes := waiting.get(key(item)):
            partners[indexes.popleft()] = item
        else:
            gone.append(item)
    come = [item for index, item in enumerate(new) if index not in partners]
    return gone, come, [(item, new[index]) for index, item in partners.items()]

"""Reads the records of two snapshots, and compares them."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ..findings import UserError, printable
from ..history.comparison import FIELDS, Change, changes
from ..history.record import Item, gist, with_equal_redactions
from . import bag_paths
from .reader import Snapshot

_FIRST_VERSION = "0.1.0"
"""It ended some entries at another line than later versions do."""


@dataclass(frozen=True)
class Comparison:
    old: dict[str, Any]
    new: dict[str, Any]
    changes: Sequence[Change]


def compare(old: Snapshot, new: Snapshot) -> Comparison:
    before, after = old.description(), new.description()
    if before["audience"] != after["audience"]:
        message = (
            f"{old.file} is {before['audience']} and {new.file} is {after['audience']}, so every withheld "
            "file would seem to be a change. Compare two snapshots for one audience."
        )
        raise UserError(printable(message))
    found = changes(_read(old), _read(new))
    if [before.get("version"), after.get("version")].count(_FIRST_VERSION) == 1:
        found = [change for change in found if not _only_ends_elsewhere(change)]
    return Comparison(before, after, found)


def _only_ends_elsewhere(change: Change) -> bool:
    if change.item != "entry" or change.fields != ["text"] or not (change.old and change.new):
        return False
    lines = (map(gist, side["text"].splitlines()) for side in (change.old, change.new))
    return all(one == other for one, other in zip(*lines, strict=False))


def _read(snapshot: Snapshot) -> list[Item]:
    try:
        return list(
            _checked(
                json.loads(with_equal_redactions(line.decode())) for line in snapshot.lines(bag_paths.RECORD)
            )
        )
    except (ValueError, LookupError, TypeError, RecursionError):
        raise snapshot.damaged(bag_paths.RECORD) from None


def _checked(items: Iterator[Item]) -> Iterator[Item]:
    for item in items:
        if fields := FIELDS.get(item["item"]):
            if not all(isinstance(item[name], kind) for name, kind in fields.items()):
                raise TypeError
            if "verdict" in fields and item["verdict"] is not None:
                _check_verdict(item["verdict"])
            yield item


def _check_verdict(verdict: Item) -> None:
    names = [verdict["outcome"]] if "outcome" in verdict else verdict["winners"]
    pairs = [*verdict["counts"], *((name, verdict["ballots"]) for name in ("", *names))]
    if not all(isinstance(name, str) and isinstance(count, int) for name, count in pairs):
        raise TypeError

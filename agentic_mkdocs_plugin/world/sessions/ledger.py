"""What looks like a ballot and is not counted, and whose vote it could be."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from ...source.names import fold
from ...verdicts.binary import SCORES
from ...verdicts.certainty import NO_SIDE, Doubt
from ..handles import FOUNDER_NAMES, HANDLE, Handles
from .hints import scores_by_handle, withdrawn_by
from .lines import Line, unmarked
from .speakers import EVERYONE
from .tokens import SCORING, ranks_in

Reason = Literal[
    "superseded", "invalid", "unread", "cited", "other-type", "no-voice", "instruction", "in-verdict",
    "open-fence", "shared-heading",
]  # fmt: skip


@dataclass(frozen=True)
class Uncounted:
    line: int
    reason: Reason
    text: str
    voter: str = ""
    """Whose ballot it would be, where that is known."""
    sides: Collection[str] | None = ()
    """The scores or first choices that it may stand for: None for any, and none where it is no vote."""


def sides_in(line: Line, kind: str) -> list[tuple[int, str | None]]:
    """Where each token of the session's type starts, and its score or first choice; None where unknown."""
    if kind == "binary":
        return [
            (token.start(), score if (score := fold(token[1])) in SCORES else None)
            for token in SCORING.finditer(line.text)
        ]
    tokens = [token for token in ranks_in(line.marked) if token.rank.number == 1]
    return [
        (len(unmarked(line.marked[: token.start])), token.rank.option if token.is_readable else None)
        for token in tokens[:100]
    ]


def has_token(line: Line) -> bool:
    """A bare `#12` in a sentence is a ticket's number more often than a rank."""
    return bool(SCORING.search(line.text)) or any(
        token.rank.option and (not token.is_bare or token.rank.number == 1) for token in ranks_in(line.marked)
    )


def by_named_voter(line: Line, kind: str, handles: Handles) -> dict[str, list[str | None]]:
    """Gives each token to the handles since the token before it, else to those that follow it."""
    named = [
        (match.start(), handles.seat(match[1]))
        for match in HANDLE.finditer(line.text)
        if match[1].lower() not in EVERYONE
        # The founder is named as the one who asks or decides, unless the line is signed by that seat.
        and (
            match[1] not in FOUNDER_NAMES or re.fullmatch(r"\W*@\w+\W*(?:vote\W*)?(?:scoring|#).*", line.text)
        )
    ]
    found: defaultdict[str, list[str | None]] = defaultdict(list)
    tokens = sides_in(line, kind) if named else []
    if tokens:
        are_after = named[0][0] > tokens[0][0]
        for position, seat in named:
            before = [side for start, side in tokens if start < position]
            found[seat].append(before[-1] if are_after else tokens[min(len(before), len(tokens) - 1)][1])
    elif named and kind == "binary":
        seats = {seat for _, seat in named}
        for handle, score in scores_by_handle(line):
            if (seat := handles.seat(handle)) in seats:
                found[seat].append(score)
    for handle in withdrawn_by(line):
        found[handles.seat(handle)].append(None)
    return found


def known(sides: Sequence[str | None]) -> Collection[str] | None:
    return None if None in sides else {side for side in sides if side is not None}


def doubts(entries: Sequence[Uncounted], sides: Mapping[str, str]) -> Iterator[Doubt]:
    """One for each voter in doubt, and for each entry of no known voter. `sides` is what was counted."""
    others: dict[str | int, set[str] | None] = {}
    for index, entry in enumerate(entries):
        before = others.setdefault(entry.voter or index, set())
        is_open = before is None or entry.sides is None
        others[entry.voter or index] = None if is_open else {*(before or ()), *(entry.sides or ())}
    for voter, possible in others.items():
        counted = sides.get(str(voter), NO_SIDE) if isinstance(voter, str) else NO_SIDE
        if possible is None or possible - {counted}:
            yield Doubt(counted, possible)

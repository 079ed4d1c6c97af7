"""A session as it was read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from ...source.marks import BOLD, END, unmarked
from ...source.times import Moment
from ...source.tree import Node, Nodes
from ...verdicts import Verdict
from ..documents import Document

Standing = Literal["counted", "superseded", "invalid", "missing", "no-vote"]
Caution = Literal[
    "conflict", "unread", "no-ballot", "several-questions", "lookalike-options", "option-groups",
    "private-part",
]  # fmt: skip
Reason = Literal["superseded", "invalid", "unread", "leftover", "withdrawn", "cited", "no-voice", "named"]


@dataclass(eq=False)
class Line:
    """A line of a paragraph, a heading, or a table's row with ` | ` between its cells."""

    number: int
    marked: str = ""
    """Its text, in which marks keep the place of code and of bold."""
    block: str = "paragraph"
    cells: Sequence[str] = ()
    titles: Sequence[str] = ()
    """The cells of its table's first row."""
    is_quoted: bool = False
    rank: int | None = None
    """The number of the list item that it opens; 0 for a bullet."""

    def __post_init__(self) -> None:
        self.text = unmarked(self.marked)

    @property
    def is_title(self) -> bool:
        return self.block == "heading" or (self.marked[:1], self.marked.rstrip(" :")[-1:]) == (BOLD, END)


@dataclass(frozen=True, slots=True)
class Rank:
    number: int
    option: str


class Uncounted(NamedTuple):
    """A row of the ledger."""

    line: int
    reason: Reason
    text: str
    voter: str = ""
    """Whose ballot it would be, where that is known."""
    is_unknown: bool = True


class Claim(NamedTuple):
    """What a written verdict says, beside what was counted."""

    line: int
    kind: Literal["figure", "winner", "outcome", "unanimity"]
    subject: str
    """A score or an option, where the kind is `figure`."""
    written: str
    counted: str
    holds: bool


@dataclass(eq=False, slots=True)
class Voice:
    heading: Node
    guild: str
    remark: Nodes
    """What the heading holds beside the handles and the score."""
    blocks: Nodes
    score: str
    ranks: Sequence[Rank]
    """Where it is counted, each option has the spelling that the verdict shows."""
    handle: str
    voter: str
    standing: Standing
    partners: Sequence["Voice"] = ()
    """The other voters who share its heading, its words and its ballot."""


@dataclass(frozen=True, eq=False)
class Passage:
    blocks: Nodes
    is_verdict: bool
    is_compared: bool = False
    """Whether it is the written verdict that the session's claims come from."""


@dataclass(eq=False)
class Session:
    document: Document
    type: str
    context: Nodes
    parts: Sequence[Voice | Passage] = ()
    """All that follows the context, in the file's order."""
    verdict: Verdict | None = None
    uncounted: Sequence[Uncounted] = ()
    cautions: Sequence[Caution] = ()
    """Why the verdict is to be checked."""
    lookalikes: Sequence[tuple[str, str]] = ()
    """Pairs of options that may be one, where that could change the result."""
    claims: list[Claim] = field(default_factory=list)
    is_partly_checked: bool = False
    """Whether the written verdict has a figure that was not compared."""

    @property
    def certain(self) -> bool:
        return not self.cautions

    @property
    def moment(self) -> Moment:
        return self.document.date

    @cached_property
    def voices(self) -> list[Voice]:
        return [voice for part in self.parts if isinstance(part, Voice) for voice in (part, *part.partners)]

    @property
    def counted(self) -> list[Voice]:
        return [voice for voice in self.voices if voice.standing == "counted"]

    @cached_property
    def voters(self) -> frozenset[str]:
        return frozenset(voice.voter for voice in self.counted) if self.verdict else frozenset()

    @property
    def without_ballot(self) -> list[str]:
        """Who spoke and has no ballot in the count."""
        return sorted({voice.voter for voice in self.voices} - self.voters)

    def with_first_choices(self, *, several: bool) -> list[str]:
        """Whose ballot in a ranking has several `#1`; or else none."""
        firsts = {voice.voter: sum(rank.number == 1 for rank in voice.ranks) for voice in self.counted}
        return sorted(voter for voter, count in firsts.items() if (count > 1 if several else not count))

    @property
    def has_written_verdict(self) -> bool:
        return any(isinstance(part, Passage) and part.is_verdict for part in self.parts)

    @property
    def differences(self) -> list[Claim]:
        return [claim for claim in self.claims if not claim.holds]

    @property
    def matches_written(self) -> bool | None:
        return False if self.differences else (bool(self.claims) and not self.is_partly_checked) or None

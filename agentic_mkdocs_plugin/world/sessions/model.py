"""A session as it was read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from ...source.times import Moment
from ...source.tree import Node, Nodes
from ...verdicts.binary import BinaryVerdict
from ...verdicts.ranking import RankingVerdict
from ..documents import Document
from .ledger import Uncounted
from .tokens import Rank
from .written_figures import Claim

Standing = Literal["counted", "superseded", "invalid", "missing", "no-vote"]
Caution = Literal["unread", "no-ballot", "several-questions", "lookalike-options", "private-part"]


@dataclass(frozen=True, eq=False)
class Voice:
    heading: Node
    handle: str
    voter: str
    guild: str
    remark: Nodes
    """What the heading holds beside the handles and the score."""
    blocks: Nodes
    standing: Standing
    score: str = ""
    ranks: Sequence[Rank] = ()
    """Where it is counted, each option has the spelling that the verdict shows."""
    partners: Sequence["Voice"] = ()
    """The other voters who share its heading, its words and its ballot."""


@dataclass(frozen=True, eq=False)
class Passage:
    blocks: Nodes
    is_verdict: bool
    is_compared: bool = False
    """Whether it is the written verdict that the session's claims come from."""


@dataclass(frozen=True, eq=False)
class Session:
    document: Document
    type: str
    context: Nodes
    parts: Sequence[Voice | Passage]
    """All that follows the context, in the file's order."""
    verdict: BinaryVerdict | RankingVerdict | None
    claims: Sequence[Claim] = ()
    uncounted: Sequence[Uncounted] = ()
    cautions: Sequence[Caution] = ()
    """Why the verdict is to be checked."""
    lookalikes: Sequence[tuple[str, str]] = ()
    """Pairs of options that may be one, where that could change the result."""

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

    @property
    def without_first_choice(self) -> list[str]:
        if not isinstance(self.verdict, RankingVerdict):
            return []
        return sorted(self.voters.difference(*self.verdict.voters.values()))

    @cached_property
    def differences(self) -> list[Claim]:
        return [claim for claim in self.claims if not claim.holds]

    @property
    def matches_written(self) -> bool | None:
        return not self.differences if self.claims else None

    @property
    def has_written_verdict(self) -> bool:
        return any(isinstance(part, Passage) and part.is_verdict for part in self.parts)

"""A session: its voices, which of their ballots count, and the verdict."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from ..findings import Report
from ..settings import Settings
from ..source.names import fold
from ..source.times import Moment
from ..source.tree import Node, Nodes, cut, plain, trim, unstruck, without_outer_rules
from ..verdicts.binary import SCORES, BinaryVerdict, count_binary
from ..verdicts.ranking import RankingVerdict, count_ranking
from .ballots import SCORING, Rank, are_coherent, option_key, take_ranks, take_score
from .documents import Document
from .handles import Handles
from .voices import VOICE, Section, split_sections
from .written_verdict import Claim, claims

MAX_OPTIONS = 1000
"""The head-to-head table grows with its square."""

_TYPES = {name: name for name in ("binary", "ranking", "open", "freestyle")} | {
    "binaire": "binary",
    "classement": "ranking",
}
Standing = Literal["counted", "superseded", "invalid", "missing", "no-vote"]


@dataclass(frozen=True, eq=False)
class Voice:
    heading: Node
    handle: str
    voter: str
    guild: str
    remark: Nodes
    """What the heading holds beside the handle and the score."""
    blocks: Nodes
    standing: Standing
    score: str = ""
    ranks: Sequence[Rank] = ()


@dataclass(frozen=True, eq=False)
class Passage:
    blocks: Nodes
    is_verdict: bool


@dataclass(frozen=True, eq=False)
class Session:
    document: Document
    type: str
    context: Nodes
    parts: Sequence[Voice | Passage]
    """All that follows the context, in the file's order."""
    verdict: BinaryVerdict | RankingVerdict | None
    claims: Sequence[Claim]
    certain: bool = True
    """False where the verdict is to be checked."""

    @property
    def moment(self) -> Moment:
        return self.document.date

    @cached_property
    def voices(self) -> list[Voice]:
        return [part for part in self.parts if isinstance(part, Voice)]

    @property
    def counted(self) -> list[Voice]:
        return [voice for voice in self.voices if voice.standing == "counted"]

    @cached_property
    def voters(self) -> frozenset[str]:
        return frozenset(voice.voter for voice in self.counted) if self.verdict else frozenset()

    @cached_property
    def differences(self) -> list[Claim]:
        return [claim for claim in self.claims if not claim.holds]

    @property
    def matches_written(self) -> bool | None:
        return not self.differences if self.claims else None


def read(document: Document, handles: Handles, settings: Settings, report: Report) -> Session:
    context, *sections = split_sections(document.body)
    spoken = [section for section in sections if section.handle]
    kind = _type(document, spoken, report)
    voices = _last_ballots([_voice(section, kind, handles, report) for section in spoken], report)
    counted = [voice for voice in voices if voice.standing == "counted"]

    verdict: BinaryVerdict | RankingVerdict | None = None
    if kind == "binary":
        verdict = count_binary({voice.voter: voice.score for voice in counted})
    elif kind == "ranking":
        verdict = _count_ranks(counted, report)
    written = [_whole(section) for section in sections if section.in_verdict]
    # A second written verdict corrects the first, so the last one is compared.
    compared = (claims(blocks, verdict, handles) for blocks in reversed(written)) if verdict else ()
    found: list[Claim] = next(filter(None, compared), [])
    for claim in found:
        if not claim.holds:
            message = f"the verdict says {claim.written} for {claim.subject or 'the winner'}, "
            report("verdict-differs", claim.line, f"{message}the ballots {claim.counted}. Mend one of them.")
    if verdict:
        _report_strays([s for s in sections if not s.handle and not s.in_verdict], kind, report)

    remaining = iter(voices)
    parts = [next(remaining) if s.handle else Passage(_whole(s), s.in_verdict) for s in sections]
    return Session(document, kind, without_outer_rules(context.blocks), parts, verdict, found)


def _whole(section: Section) -> list[Node]:
    return without_outer_rules([section.heading, *section.blocks] if section.heading else section.blocks)


def _ranks(section: Section) -> list[Rank]:
    found: list[Rank] = []
    take_ranks(_whole(section), found)
    return found


def _type(document: Document, spoken: Sequence[Section], report: Report) -> str:
    written, line = document.fields.text("type"), document.fields.line("type")
    if fold(written) in _TYPES:
        return _TYPES[fold(written)]
    scored = sum(take_score(s.heading.children)[0] is not None for s in spoken if s.heading)
    ranked = sum(bool(_ranks(section)) for section in spoken)
    kind = "ranking" if ranked > scored else "binary" if scored else "open"
    if (written and kind != "open") or (scored and ranked):
        message = f"the type is unclear, and was read as {kind}. Write `type: binary` or `type: ranking`."
        report("session-type", line, message)
    return kind


def _voice(section: Section, kind: str, handles: Handles, report: Report) -> Voice:
    heading, body = section.heading, without_outer_rules(section.blocks)
    assert heading
    named = VOICE.match(plain(heading.children))
    assert named
    score, remark = take_score(cut(heading.children, named.end(1), named.end()))
    ranks: list[Rank] = []
    remark, body = take_ranks(trim(remark, " :—–-·,[]"), ranks), take_ranks(body, ranks)

    standing: Standing = "no-vote"
    if kind == "binary":
        standing = "counted" if score else "missing" if score is None else "invalid"
    elif kind == "ranking":
        standing = "missing" if not ranks else "counted" if are_coherent(ranks) else "invalid"
    if standing in ("missing", "invalid"):
        remedy = (
            f"End its heading with `scoring:` and one of {', '.join(SCORES)}."
            if kind == "binary"
            else "Rank each option once, from `#1 option`."
        )
        problem = "no ballot" if standing == "missing" else "an invalid ballot"
        report(f"{standing}-ballot", heading.line, f"@{section.handle} has {problem}: not counted. {remedy}")

    voter = handles.seat(section.handle)
    return Voice(heading, section.handle, voter, section.guild, remark, body, standing, score or "", ranks)


def _last_ballots(voices: list[Voice], report: Report) -> list[Voice]:
    last = {voice.voter: voice for voice in voices if voice.standing == "counted"}
    for index, voice in enumerate(voices):
        if voice.standing == "counted" and last[voice.voter] is not voice:
            later = last[voice.voter].heading.line
            message = f"@{voice.voter} votes again on line {later}, which counts instead. Keep one ballot."
            report("double-ballot", voice.heading.line, message)
            voices[index] = replace(voice, standing="superseded")
    return voices


def _count_ranks(counted: Sequence[Voice], report: Report) -> RankingVerdict | None:
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for voice in counted:
        for rank in voice.ranks:
            spellings[option_key(rank.option)][rank.option] += 1
    if len(spellings) > MAX_OPTIONS:
        message = f"the ballots name more than {MAX_OPTIONS} options, so no verdict is computed. Check them."
        report("too-many-options", counted[0].heading.line, message)
        return None
    # The commonest spelling, whatever the order of the ballots.
    names = {key: max((count, name) for name, count in seen.items())[1] for key, seen in spellings.items()}
    return count_ranking(
        {voice.voter: {names[option_key(r.option)]: r.number for r in voice.ranks} for voice in counted}
    )


def _report_strays(sections: Sequence[Section], kind: str, report: Report) -> None:
    """A ballot under `### iris` or `## @iris` belongs to no voice."""
    for section in sections:
        opening = section.heading or section.blocks[0]
        if SCORING.search(unstruck(opening.children)) if kind == "binary" else _ranks(section):
            message = "this ballot is in no voice, and is not counted. Put it under `### @agent`."
            report("stray-ballot", opening.line, message)

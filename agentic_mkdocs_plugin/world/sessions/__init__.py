"""Reads a session: its type, the ballots that count, and how far the verdict can be trusted."""

import re
from collections.abc import Collection

from ...findings import Report
from ...settings import Settings
from ...source.marks import CODE, END
from ...source.names import fold, letters
from ...source.tree import Node, Nodes, RichNode, cut, plain, trim, unstruck, without_outer_rules
from ...verdicts import NO_SIDE, SCORES, Verdict, count_binary, count_ranking, sides_of
from ..documents import Document
from ..handles import Handles
from .ballots import SCORING, Options, ranks_in, read_list, read_ranks, read_score
from .ledger import Ledger
from .model import Caution, Line, Passage, Rank, Session, Standing, Voice
from .sections import Section, Splitter, last_votes, lines_in
from .words import ROUND
from .written import Comparison

__all__ = ["Passage", "Rank", "Session", "Voice", "read"]

MAX_OPTIONS = 1000
"""The head-to-head table grows with its square."""

_TYPES = {name: name for name in ("binary", "ranking", "open", "freestyle")}
_TYPES |= {"binaire": "binary", "classement": "ranking"}
_CONFLICT = re.compile(r"\n(?:<{7}|>{7})(?!\S)")
_FORMS = {
    "binary": f"`### @%s scoring:pour`, with one of {', '.join(SCORES)}",
    "ranking": "`### @%s`, and under it one line such as `#1 option` `#2 option`, each rank in backticks",
}
_FINDINGS = {
    "invalid": ("invalid-ballot", "this ballot is invalid, and is not counted."),
    "unread": ("missing-ballot", "this voice has no ballot that can be read, and is not counted."),
    "leftover": ("uncounted-ballot", "this line holds more than a ballot. Move any remark to the next line."),
    "withdrawn": ("uncounted-ballot", "this may take back a ballot, which still counts. Keep one ballot."),
    "cited": ("uncounted-ballot", "this token is not the voice's ballot. Keep one, or quote this with `>`."),
    "superseded": ("double-ballot", "this voter votes again below, which counts instead. Keep one ballot."),
    "no-voice": ("stray-ballot", "this may be a ballot, but it is in no voice of its own."),
    "named": ("stray-ballot", "this names an agent who has no ballot, and who may have meant to vote."),
}
_CAUTIONS = {
    "conflict": "this file holds a merge conflict, so no result is certain. Resolve the conflict.",
    "unread": "ballots that were not counted could change this result. Mend the lines that its page lists.",
    "no-ballot": "this vote has no readable ballot. Write each under `### @agent`, outside any code block.",
    "several-questions": "this file seems to hold several questions, which are counted as one. "
    "Give each its own file, or head a new round `## Second tour`.",
    "option-groups": "the ballots fall into groups with no option in common. Give each option one name.",
}


def read(document: Document, handles: Handles, settings: Settings, report: Report) -> Session:
    return _Reader(document, handles, report).session()


class _Reader:
    def __init__(self, document: Document, handles: Handles, report: Report) -> None:
        self._document, self._handles, self._report = document, handles, report
        body, declared = document.source.body or "", _TYPES.get(fold(document.fields.text("type")))
        marker = _CONFLICT.search(f"\n{body}")
        self._conflict = document.source.body_line + body.count("\n", 0, marker.start()) if marker else 0
        self._sections = Splitter(document.body).sections
        for section in self._sections:
            section.seats = {handles.seat(h): h for h in section.speakers.handles} if section.speakers else {}
        if declared not in ("open", "freestyle"):
            written = dict(enumerate(body.split("\n"), document.source.body_line))
            for section in self._sections:
                section.lines = lines_in(section.whole, written)
            self._sections[0].lines[:0] = lines_in([document.title] if document.title else [], written)
        self._voices = [section for section in self._sections if section.seats]
        self._kind = declared or self._type_of_ballots()
        for voice in self._voices if self._kind in _FORMS else ():
            voice.ballot = (read_score if self._kind == "binary" else read_ranks)(voice.own_lines)
        self._options = self._read_options() if self._kind == "ranking" else None
        self._last = last_votes(self._voices)

    def _type_of_ballots(self) -> str:
        scored = sum(bool(read_score(voice.own_lines).lines) for voice in self._voices)
        ballots = (read_ranks(voice.own_lines) for voice in self._voices)
        ranked = sum(bool(ballot.ranks or (ballot.lines and not ballot.is_valid)) for ballot in ballots)
        if not scored and not ranked:  # Tokens in a table, or under headings with no handle, make a vote too.
            lines = [line for section in self._sections for line in section.own_lines]
            scored = sum(bool(SCORING.search(line.text)) for line in lines) > 1
            ranked = sum(f"{CODE}#1 " in line.marked for line in lines) > 1
        kind = "ranking" if ranked > scored else "binary" if scored else "open"
        if (self._document.fields.text("type") and kind != "open") or (scored and ranked):
            message = f"the type is unclear, and was read as {kind}. Write `type: binary` or `type: ranking`."
            self._report("session-type", self._document.fields.line("type"), message)
        return kind

    def _read_options(self) -> Options:
        ranked = Options([voice.ballot.ranks for voice in self._voices])
        for voice in (voice for voice in self._voices if not voice.ballot.lines):
            voice.ballot = read_list(voice.own_lines, ranked.named)
        options = Options([voice.ballot.ranks for voice in last_votes(self._voices).values()])
        for ballot in (voice.ballot for voice in self._voices):
            ballot.ranks, is_understood = options.resolved(ballot.ranks)
            ballot.leftover = ballot.leftover if is_understood else ballot.lines[0]
        return options

    def session(self) -> Session:
        context, *sections = self._sections
        session = Session(self._document, self._kind, without_outer_rules(context.blocks))
        if self._options and len(self._options.ballots_of) > MAX_OPTIONS:
            message = f"the ballots name over {MAX_OPTIONS} options, so no verdict is computed. Check them."
            self._report("too-many-options", self._voices[0].line, message)
        elif self._kind in _FORMS:
            self._count(session, self._options)
            self._warn(session)
        claimed = {claim.line for claim in session.claims}
        session.parts = [self._voice(each) if each.seats else _passage(each, claimed) for each in sections]
        return session

    def _count(self, session: Session, options: Options | None) -> None:
        ballots = {seat: voice.ballot for seat, voice in self._last.items()}
        verdict: Verdict = (
            count_ranking({seat: {r.option: r.number for r in each.ranks} for seat, each in ballots.items()})
            if options
            else count_binary({seat: ballot.score for seat, ballot in ballots.items()})
        )
        sides = sides_of(verdict)
        entries = list(Ledger(self._sections, self._handles, options, sides).entries())
        # A voter has one ballot, however many of its lines are in doubt.
        unknown = {e.voter or n: sides.get(e.voter, NO_SIDE) for n, e in enumerate(entries) if e.is_unknown}
        is_certain = verdict.is_certain(unknown.values())
        twins = options.lookalikes() if options else []
        for rarer in (min(pair, key=lambda option: len(verdict.voters[option])) for pair in twins):
            unknown |= dict.fromkeys(verdict.voters[rarer], rarer)
        twins = twins if is_certain and not verdict.is_certain(unknown.values()) else []
        found: dict[Caution, object] = {
            "conflict": self._conflict,
            "no-ballot": not ballots,
            "unread": ballots and not is_certain,
            "lookalike-options": twins,
            "option-groups": options and options.fall_into_groups(),
            "several-questions": self._has_several_questions(),
            "private-part": self._document.source.lost_a_part,
        }
        session.verdict, session.lookalikes = verdict, twins
        session.cautions = [caution for caution, applies in found.items() if applies]
        session.uncounted = sorted({entry.line: entry for entry in reversed(entries)}.values())
        if set(session.cautions) <= {"unread", "lookalike-options"}:
            written = Comparison(verdict, options, self._handles, self._voices, session, [*unknown.values()])
            written.read(self._written_verdict())

    def _written_verdict(self) -> list[Line]:
        """What follows the last voice: under a heading, or else after a rule."""
        last = self._voices[-1]
        after = self._sections[self._sections.index(last) + 1 :]
        # One `### Verdict` after the last guild is the session's; one in each guild is not.
        if len({section.guild for section in self._sections if section.is_verdict and section.guild}) > 1:
            after = [section for section in after if not section.guild]
        mending = [n for n, each in enumerate(after) if each.is_verdict and ROUND.search(fold(each.title))]
        after = after[max(mending, default=0) :]
        rule = next((block.line for block in last.blocks if block.kind == "rule"), None)
        below = [line for line in last.lines if rule and line.number > rule and not after]
        return below or [line for section in after for line in section.lines]

    def _has_several_questions(self) -> bool:
        """Ballots under two questions; or several voters vote twice, and nothing speaks of a second round."""
        first: dict[str, Section] = {}
        again: set[str] = set()
        for seat, voice in ((seat, v) for v in self._voices if v.ballot.is_valid for seat in v.seats):
            earlier = first.setdefault(seat, voice)
            topic = voice.topic if voice.topic != earlier.topic else ""
            if earlier is not voice and not ROUND.search(f"{fold(voice.title)} {topic}"):
                again.add(seat)
        return len(again) > 1 or len({voice.question for voice in self._voices if voice.ballot.lines}) > 1

    def _warn(self, session: Session) -> None:
        for entry in session.uncounted:
            rule, message = _FINDINGS[entry.reason]
            # To name an absent agent is no fault, unless its ballot could change the result.
            if entry.reason != "named" or "unread" in session.cautions:
                form = _FORMS[self._kind] % (entry.voter or "agent")
                self._report(rule, entry.line, f"{message} Write {form}." if entry.is_unknown else message)
        line = self._conflict or min((voice.line for voice in self._last.values()), default=1)
        for caution in (caution for caution in session.cautions if caution in _CAUTIONS):
            self._report("uncertain-verdict", line, _CAUTIONS[caution])
        for one, other in session.lookalikes:
            message = f"`{one}` and `{other}` may be one option, which could change the result."
            self._report("duplicate-option", line, f"{message} Spell them alike, or rank both in one ballot.")
        for claim in session.differences:
            message = f"{claim.subject or claim.kind}: the verdict says {claim.written}, the ballots"
            self._report("verdict-differs", claim.line, f"{message} {claim.counted}. Mend one of them.")

    def _standing(self, voice: Section, seat: str) -> Standing:
        if voice.ballot.is_valid:
            return "counted" if self._last[seat] is voice else "superseded"
        is_missing = self._kind in _FORMS and seat not in self._last
        return "invalid" if voice.ballot.lines else "missing" if is_missing else "no-vote"

    def _voice(self, section: Section) -> Voice:
        ballot, heading = section.ballot, section.whole[0]
        numbers = {line.number for line in ballot.lines if ballot.ranks}
        remark = _with_badges(_remark(section, ballot.score), numbers)
        body = _with_badges(without_outer_rules(section.blocks), numbers)
        shared = heading, section.guild, remark, body, ballot.score, ballot.ranks
        voices = [Voice(*shared, h, seat, self._standing(section, seat)) for seat, h in section.seats.items()]
        voices[0].partners = tuple(voices[1:])
        return voices[0]


def _passage(section: Section, claimed: set[int]) -> Passage:
    """`claimed` are the lines that were compared with the count."""
    is_compared = any(line.number in claimed for line in section.lines)
    return Passage(section.whole, section.is_verdict or is_compared, is_compared)


def _remark(section: Section, score: str) -> list[Node]:
    """A voice's heading without its handles and its score."""
    assert section.heading and section.speakers
    inlines, (handles, start, end, _) = section.heading.children, section.speakers
    text = plain(inlines)
    spans = [token.span() for token in SCORING.finditer(unstruck(inlines))] if score else []
    # The name in "Iris (@iris)" and the hashes of "###@iris" say nothing that the handle does not.
    before = text[:start]
    if before.startswith("#") or letters(before) == letters(handles[0]):
        start, end = 0, end + (before.endswith("(") and text.startswith(")", end))
    for left, right in sorted([*(span for span in spans if span[0] >= end), (start, end)], reverse=True):
        is_wrapped = left > 0 and text[left - 1] + text[right : right + 1] in ("()", "[]")
        inlines = cut(inlines, left - is_wrapped, right + is_wrapped)
    return trim(inlines, " :—–-·,[]")


def _with_badges(nodes: Nodes, numbers: Collection[int]) -> list[Node]:
    """`numbers` are those of a ballot's lines, where each rank in code becomes a badge."""

    def shown(node: Node) -> list[Node]:
        is_in_ballot = node.kind == "code" and node.line in numbers
        tokens = ranks_in(f"{CODE}{' '.join(node.value.split())}{END}") if is_in_ballot else []
        # A badge shows a number and an option, so a span that holds more stays as it is.
        if tokens and tokens[0].start == 1 and all(token.rank.option for token in tokens):
            ranks = ((token.rank.option, str(token.rank.number)) for token in tokens)
            return [RichNode("rank", "", [Node("text", name)], attributes={"rank": n}) for name, n in ranks]
        is_holder = node.kind != "strike" and any(c.kind == "code" or c.children for c in node.children)
        return [node.holding(_with_badges(node.children, numbers)) if is_holder else node]

    return [each for node in nodes for each in shown(node)] if numbers else list(nodes)

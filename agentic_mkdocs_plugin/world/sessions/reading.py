"""Reads a session: its type, the ballots that count, and how far the verdict can be trusted."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ...findings import Report
from ...settings import Settings
from ...source.names import fold
from ...source.tree import Node, one_line, without_outer_rules
from ...verdicts.binary import BinaryVerdict, count_binary
from ...verdicts.certainty import Doubt, are_winners_certain, is_outcome_certain
from ...verdicts.ranking import RankingVerdict, count_ranking
from ..documents import Document
from ..handles import Handles
from .accounting import Accounts
from .ballots import Reading, read_numbered_list
from .ledger import Uncounted, doubts, sides_in
from .lines import Lines
from .model import Caution, Passage, Session, Standing
from .options import Options
from .sections import ROUND, Section, split_sections
from .tokens import Rank, ranks_in
from .voices import Speech
from .warnings import warn
from .written_figures import Claim, Count
from .written_verdict import claims

MAX_OPTIONS = 1000
"""The head-to-head table grows with its square."""

_TYPES = {name: name for name in ("binary", "ranking", "open", "freestyle")} | {
    "binaire": "binary",
    "classement": "ranking",
}
_Verdict = BinaryVerdict | RankingVerdict


def read(document: Document, handles: Handles, settings: Settings, report: Report) -> Session:
    session = _Reader(document, handles, report).session()
    warn(session, report)
    return session


class _Reader:
    def __init__(self, document: Document, handles: Handles, report: Report) -> None:
        self._document, self._handles, self._report = document, handles, report
        self._lines = Lines(document.source.body or "", document.source.body_line)
        self._sections = split_sections(document.body)
        self._speeches = {s: Speech(s, self._lines) for s in self._sections if s.speakers}
        self._seats = {
            speech: {handles.seat(handle): handle for handle in speech.speakers.handles}
            for speech in self._speeches.values()
        }
        self._kind = self._type()
        self._is_vote = self._kind in ("binary", "ranking")
        if self._is_vote:
            for speech in self._seats:
                speech.reading = speech.read(self._kind)
        if self._kind == "ranking":
            self._read_numbered_lists()
        self._last = self._last_ballots(list(self._seats))
        self._options = Options([speech.reading.ranks for speech in self._last.values()])

    def session(self) -> Session:
        verdict = self._verdict()
        compared, found = self._written(verdict) if verdict else (None, [])
        context, *sections = self._sections
        parts = [
            speech.voice([(h, seat, self._standing(speech, seat)) for seat, h in self._seats[speech].items()])
            if (speech := self._speeches.get(section))
            else Passage(section.whole, section.in_verdict, section is compared)
            for section in sections
        ]
        session = Session(
            self._document, self._kind, without_outer_rules(context.blocks), parts, verdict, found
        )
        return self._with_ledger(session, verdict) if verdict else session

    def _type(self) -> str:
        fields = self._document.fields
        written = fields.text("type")
        if fold(written) in _TYPES:
            return _TYPES[fold(written)]
        scored = sum(r.is_cast or r.is_invalid for r in (speech.read("binary") for speech in self._seats))
        ranked = sum(
            bool(r.ranks) or r.is_invalid for r in (speech.read("ranking") for speech in self._seats)
        )
        kind = "ranking" if ranked > scored else "binary" if scored else self._type_of_unread_tokens()
        if (written and kind != "open") or (scored and ranked):
            message = f"the type is unclear, and was read as {kind}. Write `type: binary` or `type: ranking`."
            self._report("session-type", fields.line("type"), message)
        return kind

    def _type_of_unread_tokens(self) -> str:
        """Tokens in a table, or under headings that name no handle, still make a vote."""
        lines = self._lines.of(self._document.body)
        if sum(bool(sides_in(line, "binary")) for line in lines) > 1:
            return "binary"
        firsts = (t for line in lines for t in ranks_in(line.marked) if t.rank.number == 1 and not t.is_bare)
        return "ranking" if len(list(firsts)) > 1 else "open"

    def _read_numbered_lists(self) -> None:
        silent = [s for s in self._seats if not s.reading.is_cast and not s.reading.is_invalid]
        options = Options([speech.reading.ranks for speech in self._seats] if silent else [])
        for speech in silent:
            if ranks := read_numbered_list(speech.body(), options):
                notes = [note for note in speech.reading.notes if not note.line.rank]
                # "Mon classement :" only announces the list.
                notes = [note for note in notes if not note.line.text.endswith(":")]
                speech.reading = Reading(ranks=ranks, is_cast=True, notes=notes)

    def _last_ballots(self, speeches: Sequence[Speech]) -> dict[str, Speech]:
        return {seat: speech for speech in speeches if speech.reading.is_cast for seat in self._seats[speech]}

    def _standing(self, speech: Speech, seat: str) -> Standing:
        if speech.reading.is_cast:
            return "counted" if self._last[seat] is speech else "superseded"
        if speech.reading.is_invalid:
            return "invalid"
        return "missing" if self._is_vote and seat not in self._last else "no-vote"

    def _verdict(self) -> _Verdict | None:
        if len(self._options) > MAX_OPTIONS:
            message = (
                f"the ballots name more than {MAX_OPTIONS} options, so no verdict is computed. Check them."
            )
            self._report("too-many-options", next(iter(self._last.values())).heading.line, message)
            return None
        for speech in self._seats:
            named = (Rank(r.number, self._options.named(r.option) or r.option) for r in speech.reading.ranks)
            speech.reading.ranks = list(dict.fromkeys(named))
        return self._count(self._last) if self._is_vote else None

    def _count(self, last: Mapping[str, Speech]) -> _Verdict:
        if self._kind == "binary":
            return count_binary({seat: speech.reading.score for seat, speech in last.items()})
        return count_ranking(
            {seat: {r.option: r.number for r in s.reading.ranks} for seat, s in last.items()}
        )

    def _written(self, verdict: _Verdict) -> tuple[Section | None, list[Claim]]:
        """The last written verdict that claims something: a second one corrects the first."""
        participants = self._document.fields.text("participants")
        present = {len({seat for seats in self._seats.values() for seat in seats})}
        present |= {int(participants)} if participants.isdecimal() and len(participants) < 10 else set()
        guilds = {fold(section.guild) for section in self._sections if section.guild}

        def compared(section: Section, count: _Verdict) -> list[Claim]:
            return claims(
                section.whole, self._lines, Count(count, self._options, self._handles, present), guilds
            )

        for section in reversed(self._sections):
            if section.in_verdict and not section.is_of_a_guild and (found := compared(section, verdict)):
                before = self._last_ballots([s for s in self._seats if s.heading.line < found[0].line])
                is_wrong = not all(claim.holds for claim in found)
                then = compared(section, self._count(before)) if is_wrong and before else found
                # A verdict that was right when it was written is not wrong for the ballots cast after it.
                return (None, []) if is_wrong and all(claim.holds for claim in then) else (section, found)
        return None, []

    def _with_ledger(self, session: Session, verdict: _Verdict) -> Session:
        sides = {voter: side for side, voters in verdict.voters.items() for voter in voters}
        entries = [
            replace(entry, sides={self._options.meant(side) or side for side in entry.sides})
            if entry.sides
            else entry
            for entry in self._uncounted()
        ]
        # A recap in the written verdict that agrees with the count is no ballot.
        entries = [
            e for e in entries if e.reason != "in-verdict" or not e.voter or e.sides != {sides.get(e.voter)}
        ]
        unread = list(doubts(entries, sides))
        cautions: list[Caution] = []
        lookalikes: list[tuple[str, str]] = []
        if not verdict.ballots:
            cautions.append("no-ballot")
        elif isinstance(verdict, BinaryVerdict):
            cautions += [] if is_outcome_certain(verdict.counts, unread) else ["unread"]
        elif not are_winners_certain(verdict.first, unread):
            cautions.append("unread")
        elif lookalikes := _decisive_lookalikes(verdict, self._options, unread):
            cautions.append("lookalike-options")
        if self._document.source.lost_a_part:
            cautions.append("private-part")
        if self._has_several_questions():
            cautions.append("several-questions")
        # One row for a line, with its weightiest reason.
        by_line = {entry.line: entry for entry in sorted(entries, key=lambda entry: entry.sides != ())}
        uncounted = sorted(by_line.values(), key=lambda entry: entry.line)
        return replace(session, uncounted=uncounted, cautions=cautions, lookalikes=lookalikes)

    def _uncounted(self) -> Iterator[Uncounted]:
        accounts = Accounts(self._kind, self._handles, self._last, self._options)
        is_preamble = True
        for section in self._sections:
            if speech := self._speeches.get(section):
                is_preamble, seats, line = False, self._seats[speech], speech.heading.line
                final = [seat for seat in seats if self._last.get(seat, speech).heading.line <= line]
                yield from accounts.in_voice(speech, list(seats), final)
                if speech.reading.is_cast and len(final) < len(seats):
                    yield Uncounted(line, "superseded", speech.opening.text.strip())
            else:
                title = self._document.title if section is self._sections[0] else None
                lines = self._lines.of([title, *section.whole] if title else section.whole)
                yield from accounts.outside_voices(section, lines, is_preamble)

    def _has_several_questions(self) -> bool:
        """Ballots under two questions; or most voters vote twice, and nothing speaks of a second round."""
        cast = [speech for speech in self._seats if speech.reading.is_cast or speech.reading.is_invalid]
        questions = {one_line(q.children) if (q := speech.section.question) else "" for speech in cast}
        first: dict[str, Speech] = {}
        again: dict[str, bool] = {}
        for speech in (speech for speech in cast if speech.reading.is_cast):
            for seat in self._seats[speech]:
                earlier, topic = first.setdefault(seat, speech), speech.section.topic
                is_new_topic = topic is not earlier.section.topic
                if earlier is not speech and not _speaks_of_a_round(
                    speech.heading, topic if is_new_topic else None
                ):
                    again[seat] = is_new_topic
        is_a_new_vote = sum(again.values()) > 1 or (len(again) > 1 and 2 * len(again) > len(first))
        return len(questions) > 1 or is_a_new_vote


def _speaks_of_a_round(*headings: Node | None) -> bool:
    return any(heading and ROUND.search(fold(one_line(heading.children))) for heading in headings)


def _decisive_lookalikes(
    verdict: RankingVerdict, options: Options, unread: Sequence[Doubt]
) -> list[tuple[str, str]]:
    """The pairs of options that may be one, if to join them could change who wins."""
    pairs = list(options.lookalikes())
    twins: dict[str, set[str]] = {}
    for pair in pairs:
        rarer, commoner = sorted(pair, key=lambda option: len(verdict.voters[option]))
        twins.setdefault(rarer, set()).add(commoner)
        twins.setdefault(commoner, set()).update(() if commoner in verdict.winners else (rarer,))
    moved = [Doubt(option, others) for option, others in twins.items() for _ in verdict.voters[option]]
    return [] if are_winners_certain(verdict.first, [*unread, *moved]) else pairs

"""Compares with the count what has a structure in a written verdict.

A sentence or a cell becomes a string of symbols, and the grammar is two patterns over them: S a score or
an option, N a number, P a percentage, U a unit, L a link such as "avec", & "et", @ a handle, A adopted,
R rejected, W wins, T a tie, E unanimity, V "verdict", w any other word; `:` opens and `,` closes.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...source.names import fold
from ...verdicts import BinaryVerdict, Verdict
from ..handles import HANDLE, NAME_PATTERN, Handles
from .ballots import SENTENCE_END, Options
from .model import Claim, Line, Session
from .sections import Section
from .words import ANOTHER_COUNT, DENIALS, HEDGES, NUMBERS, PLAIN, SCORE_NAMES, SYMBOLS, UNITS, WORD, words_of

_Token = re.Match[str]
_TOKENS = (
    rf"(?P<at>@{NAME_PATTERN})|(?P<skip>\d{{4}}-\d\d-\d\d\S*|\d+[:h]\d\d|#1\b|1(?:er|re|ere|st)s?\b)|(?P<S>%s)"
    r"|(?P<P>\d{1,3}(?:[.,]\d{1,9})?) ?%%|(?P<N>\d{1,9})(?!\w|[.,]\d)"
    r"(?:(?: voix| votes?)? ?(?:/|sur|of|out of) ?(?P<whole>\d{1,9})\b)?|\d[\w.,]*|\w+(?:-\d+)?|\S"
)
_FIGURE = re.compile(
    r"(?:(?P<n>N)|(?P<p0>P)w(?=U+S(?!P)))U*+L?(?P<s>S)(?=[^wLN@]|NU*S|$)"
    r"|(?<![UN])(?P<s2>[SAR]),?[LW:]*+(?:(?P<n2>N)U*+(?!L?N(?!U*S)|U*S(?!:?N)|w)(?:[:,](?P<p>P))?"
    r"|(?P<p2>P)(?!wU+S(?!:?[NP]))|(?=@))"
)
_WINNER = re.compile(r"(?:[WV][^SwR@]*+|^T[TL:]*+)(S(?:[:NU,]*+[&T][TL]*+S)*+)|(S),?L*+W")
_NOT_ASCII = re.compile("[^\0-\x7f]")
_ASIDE = re.compile(r"\((?:[^()]|\([^()]*\))*+\)| — [^·]*")
_SOME = re.compile(r"…|\.\.\.|\b(?:etc|dont)\b|(?:et|and|\+) ?(\d{1,9})(?: autres?| others?)?")


@dataclass
class Comparison:
    verdict: Verdict
    options: Options | None
    handles: Handles
    voices: Sequence[Section]
    session: Session
    unknown: Sequence[str]
    """For each unknown ballot, the side that it was counted for."""

    def read(self, lines: Sequence[Line]) -> None:
        """Gives the session its claims."""
        self._sizes = Counter({side: len(voters) for side, voters in self.verdict.voters.items()})
        self._expressed = self._sizes.total() - self._sizes["abstention"]
        speakers = {seat for voice in self.voices for seat in voice.seats}
        announced = map(int, re.findall(r"\A\d{1,9}\Z", self.session.document.fields.text("participants")))
        self._totals = {self.verdict.ballots, self._expressed, len(speakers), *announced}
        self._guilds = Counter(fold(voice.guild) for voice in self.voices if voice.guild)
        sides = self.options.pattern if self.options else rf"\b(?:{'|'.join(SCORE_NAMES)})\b"
        self._tokens = re.compile(_TOKENS % sides)
        self._rows = Counter(tuple(line.cells[:1]) for line in lines if line.cells)
        figures, sums = [], Counter[object]()
        for line, text, context, tally in self._statements(lines):
            for claim, number, lead in self._read(line, text[:2000], context):
                figures.append((claim, lead, tally))
                sums[tally] += number
        held, ballots = {claim.subject for claim, _, _ in figures if claim.holds}, self.verdict.ballots
        for claim, lead, tally in figures:
            # After words of its own, a figure is of the whole vote only where its tally has that size.
            is_whole = 3 * ballots <= 4 * sums[tally] <= 5 * ballots and claim.subject not in held
            is_whole &= all(sums[tally] > size for name, size in self._guilds.items() if name in fold(lead))
            self._add(claim, is_whole or words_of(lead) <= PLAIN)

    def _add(self, claim: Claim, is_sure: object) -> None:
        """A difference is an alarm only where the text can mean nothing else."""
        self.session.claims += [claim] if claim.holds or is_sure else []
        self.session.is_partly_checked |= not (claim.holds or is_sure)

    def _statements(self, lines: Sequence[Line]) -> Iterator[tuple[Line, str, str, object]]:
        """Each sentence or cell, with the words above it, and a key for the tally that it is a part of."""
        heading = label = ""
        for line in lines:
            if line.block == "heading":  # The verdict's own may have any words.
                is_own = line is lines[0] and not ANOTHER_COUNT.search(fold(line.text))
                heading, label = "" if is_own else line.text, ""
            if line.cells:
                for text, title, tally in self._cells(line):
                    yield line, text, f"{heading} {label} {title}", tally
                continue
            label = "" if line.rank is None and ":" in line.text else label
            for text in SENTENCE_END.split(line.text):
                yield line, text, f"{heading} {label}", (line, text) if line.rank is None else label
            is_label = line.text.endswith(":") or (line.is_title and ":" not in line.text)
            if is_label and line.block != "heading":
                label = "" if any(map(str.isdigit, line.text[2:])) else line.text

    def _cells(self, row: Line) -> Iterator[tuple[str, str, object]]:
        """Each cell as "subject : cell". The subjects head the rows, or else the columns."""
        across, subjects = ([*map(self._subject, cells)] for cells in (row.titles, row.cells))
        at = next((n for n, subject in enumerate(subjects) if subject), None)
        if sum(map(bool, across)) > 1:
            lead = "duel" if subjects[0] else "" if across[0] else row.cells[0]
            for subject, cell in zip(across, row.cells if row.cells is not row.titles else (), strict=False):
                yield f"{subject} : {cell}", lead, row
        elif at is None or "@" in row.cells[0]:
            yield row.text * (row.cells is not row.titles), "", row
        else:
            for n, (title, cell) in list(enumerate(zip(row.titles, row.cells, strict=False)))[at + 1 :]:
                text = "0" if cell in ("—", "–", "-", "∅") and n == at + 1 else cell
                yield f"{subjects[at]} : {text}", title * (row.cells is not row.titles), (id(row.titles), n)

    def _subject(self, cell: str) -> str:
        """From `✅ Pour l'invitation` or `2. Nord`, and never from `Pour + nuance`."""
        if self.options:
            return self.options.named(cell) or self.options.meant(cell.lstrip("#0123456789. ")) or ""
        first, *others = [word for word in WORD.findall(fold(cell)) if word not in UNITS] or [""]
        return SCORE_NAMES.get(first, "") if not others or (others[0] == "l" and len(others) == 2) else ""

    def _read(self, line: Line, text: str, context: str) -> Iterator[tuple[Claim, int, str]]:
        """Each figure, with its number and the words that lead to it."""
        folded = _NOT_ASCII.sub(lambda sign: fold(sign[0])[:1] or " ", text).lower()  # As long as the text.
        known = {each: kind for each in self._tokens.finditer(folded) if (kind := self._symbol(each, text))}
        tokens, symbols = list(known), "".join(known.values())
        figures, used = list(_FIGURE.finditer(symbols)), set[int]()
        lead = f"{context} {text[: tokens[figures[0].start()].start()]}" if figures else ""
        for found in figures if not ANOTHER_COUNT.search(fold(lead)) else ():
            at = {name[0]: found.start(name) for name, symbol in found.groupdict().items() if symbol}
            side, end = self._side(symbols[at["s"]], tokens[at["s"]][0]), tokens[found.end() - 1].end()
            is_preposition = found["s2"] == "S" and symbols[: found.start()].endswith(("w", "L"))
            if not side or (is_preposition and not self.options):
                continue
            if not found["n"] and self._voters(line, side, text[end:], lead, is_alone=len(at) == 1):
                used.update(range(found.end(), len(symbols)))
            number, percent = (tokens[at[name]] if name in at else None for name in "np")
            written = text[tokens[min(at.get("n", 999), at.get("p", 999), found.end() - 1)].start() : end]
            if len(at) > 1 and (claim := self._figure(line, side, written, number, percent)):
                used.update(at.values())
                # "Une nuance : le coût" and "adoptée par 5 voix" are less plain than "Pour : 5".
                is_loose = found["s2"] in ("A", "R") or (found["n"] and len(figures) == 1)
                is_of_all = not line.cells and number and int(number["whole"] or -1) in self._totals
                if claim.holds or not is_loose or _value(number) != self._sizes[side] + self._sizes["nuance"]:
                    words = "" if is_of_all else lead + " loosely" * bool(is_loose)
                    yield claim, 0 if is_loose and found["n"] else _value(number), words
                else:
                    self.session.is_partly_checked = True
        for index, token in enumerate(tokens):
            is_total = _value(token) in self._totals and "U" in symbols[max(0, index - 2) : index + 2]
            is_number = token[0][0].isdigit() or NUMBERS.get(token[0], 0) > 1
            # Far from any side or unit, "le 14 mai" or "30 jours" is no figure of the vote.
            is_prose = symbols[index : index + 2] == "Nw" and not (set(symbols) & set("SU") or token["whole"])
            is_explained = index in used or token["S"] or is_total or is_prose
            self.session.is_partly_checked |= is_number and not is_explained
        if not ANOTHER_COUNT.search(fold(f"{context} {text}")):
            self._results(line, text, context, symbols, tokens)

    def _symbol(self, token: _Token, text: str) -> str:
        # The option `A` is not the word "a".
        if token["S"] and (len(token[0]) > 1 or self._side("S", token[0]) in (token[0], text[token.start()])):
            return "S"
        kind = "@" if token["at"] else "P" if token["P"] else "N" if token["N"] or token[0] in NUMBERS else ""
        return "" if token["skip"] else kind or SYMBOLS.get(token[0], "w" * token[0][0].isalnum())

    def _side(self, symbol: str, folded: str) -> str | None:
        if self.options:
            return self.options.named(folded) if symbol == "S" else None
        return {"A": "pour", "R": "contre"}.get(symbol) or SCORE_NAMES[folded]

    def _figure(
        self, line: Line, side: str, written: str, number: _Token | None, percent: _Token | None
    ) -> Claim | None:
        """None where an unknown ballot could explain it, or where it must be points."""
        size, ballots = self._sizes[side], self.verdict.ballots

        def fits(sizes: range, slack: int) -> bool:
            totals = {total + more for total in self._totals for more in range(-slack, slack + 1)} - {0}
            shares = (100 * n / total for n in sizes for total in totals)
            if percent and all(abs(share - float(percent["P"].replace(",", "."))) >= 1 for share in shares):
                return False
            return not number or (_value(number) in sizes and int(number["whole"] or ballots) in totals)

        lost, gained = self.unknown.count(side), len(self.unknown)
        holds = fits(range(size, size + 1), 0)
        are_points = self.options and _value(number) > max(self._totals) + gained
        if not holds and (are_points or fits(range(size - lost, size + gained + 1), gained)):
            return None
        counted = f"{size}/{ballots}" + (f" ({100 * size / ballots:.0f} %)" if percent else "")
        return Claim(line.number, "figure", side, written, counted, holds)

    def _voters(self, line: Line, side: str, text: str, lead: str, *, is_alone: bool) -> bool:
        """Compares a text that is nothing but a list of voters. A side's only row must name them all."""
        text = text.strip(" :—–-")
        text = _ASIDE.sub("", text[1:].rpartition(")")[0] if text.startswith("(@") else text)
        listed, some = {self.handles.seat(handle) for handle in HANDLE.findall(text)}, _SOME.search(text)
        if not listed or not words_of(HANDLE.sub("", _SOME.sub("", text))) <= {"et", "and"}:
            return False
        actual = set(self.verdict.voters[side])
        is_whole = len(listed) + int(some[1]) == len(actual) if some and some[1] else some or listed == actual
        holds = listed <= actual and bool(is_whole or not is_alone)
        written, counted = (" · ".join(f"@{name}" for name in sorted(each)) for each in (listed, actual))
        is_wrong = listed - actual or self._rows[tuple(line.cells[:1])] == 1
        is_sure = is_wrong and not self.unknown and words_of(lead) <= PLAIN
        self._add(Claim(line.number, "figure", side, written, counted or "0", holds), is_sure)
        return True

    def _results(self, line: Line, text: str, context: str, symbols: str, tokens: list[_Token]) -> None:
        """The unanimity, the outcome and the winner."""
        verdict, said = self.verdict, words_of(text)
        is_sure = self.session.certain and not said & HEDGES and words_of(context) <= PLAIN
        is_sure &= not any(guild in fold(text) for guild in self._guilds)
        tally = ", ".join(f"{side} {size}" for side, size in self._sizes.items() if size)
        if "E" in symbols:
            holds = any(size == self._expressed for side, size in self._sizes.items() if side != "abstention")
            is_of_the_vote = "w" not in symbols or bool(re.search("[ARW][L,]*E(?!w(?!N?U,?$))|^E:", symbols))
            is_of_the_vote &= not any(self.unknown)
            self._add(Claim(line.number, "unanimity", "", text, tally, holds), is_sure and is_of_the_vote)
        if isinstance(verdict, BinaryVerdict):
            # The format sets no threshold, so "adopted" is only compared with a majority for or against.
            for word in (words := {"A", "R"}.intersection(symbols)):
                holds = verdict.outcome == self._side(word, "") and not said & DENIALS
                is_of_the_vote = symbols.partition(word)[0].count("w") <= symbols.startswith("V:")
                is_of_the_vote &= len(words) == 1 and verdict.outcome in ("pour", "contre")
                self._add(Claim(line.number, "outcome", "", text, tally, holds), is_sure and is_of_the_vote)
        elif found := _WINNER.search(symbols):
            span, winners = range(*found.span(found.lastindex or 0)), set(verdict.winners)
            named = [self._side("S", tokens[n][0]) or "" for n in span if symbols[n] == "S"]
            # To name one option of a tie, and not the tie, breaks a tie that the ballots did not.
            holds = winners == set(named) or ("T" in symbols and len(winners) > 1 and winners >= set(named))
            claim = Claim(line.number, "winner", "", " = ".join(named), " · ".join(verdict.winners), holds)
            is_sure &= "W" in found[0] or "w" not in symbols[found.end() :][:2]  # "Résultat : Sud perd"
            self._add(claim, is_sure and all(claim.kind != "winner" for claim in self.session.claims))
        else:
            self.session.is_partly_checked |= "W" in symbols


def _value(number: _Token | None) -> int:
    return 0 if not number else int(number["N"]) if number["N"] else NUMBERS.get(number[0], -1)

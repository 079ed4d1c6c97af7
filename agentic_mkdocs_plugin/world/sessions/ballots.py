"""The grammar of a ballot, and the closed set of options that ballots name. The ledger takes the rest."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice, takewhile, zip_longest
from typing import NamedTuple

from ...grouping import grouped
from ...source.marks import BOLD, CODE, END, unmarked
from ...source.names import caseless, fold, letters
from ...verdicts import SCORES
from .model import Line, Rank
from .words import BALLOT, BLANKS, CONNECTORS, DENIALS, LABEL, TIES, words_of

_SCORE = "|".join(SCORES)
SCORING = re.compile(
    rf"\bscoring(?:[^\w|/]{{0,12}}+(?=(?:{_SCORE}|nuancé)\b(?! \w))| *+:[^\w{{<|/]{{0,12}}+)"
    r"([\w/|-]*)(?: ?[»”\"])?",
    re.IGNORECASE,
)
_SECOND_SCORE = re.compile(rf"\W*?(?:[→⇒➡|/>]|\b(?:puis|ou|then|or)\b)\W*+(?:{_SCORE})\b(?! \w)")
_MEDALS = "🥇🥈🥉"
_RANK = re.compile(
    rf"(?:(?:[{_MEDALS}][\s{CODE}{BOLD}]*+)?(?<![\w#&/])# ?(\d{{1,4}}+)(?![\w%]|[.,/-]\d)|([{_MEDALS}]))"
    rf"[.):]?(?:[\s{END}{_MEDALS}]|[:—–→|=-]++(?=[\s{END}{CODE}{BOLD}])|[:—–→])*+"
)
_SPAN = re.compile(f"[{CODE}{BOLD}{END}]")
_END_OF_NAME = re.compile(r" [—–|:(·>→-]|[,;]|[.:](?: |$)| (?:parce que|car|because|puis|then)\b")
SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
CLAUSE_END = re.compile(r"[.,;:!?—–(](?:\s|$)|[(—–]| - |\b(?:mais|but)\b")
_MOST_RANKS = 2000
"""In one line. Any more are left over."""
_LONGEST_NAME = 5
"""In words: more than that, outside any markup, is a sentence."""

_IGNORED = str.maketrans("", "", " '’‘ʼ`´\"“”„«»‹›*")
_ARTICLE = re.compile(r"\A\W*(?:(?:le|la|les|the|option) |l['’])(?=.)")
_WORD = re.compile(r"(?:[^\W_]|[+#])+")
_REMARK = re.compile(r" [—–:-] |[(),;]|: ")
_JOINED = re.compile(r"([=/])| (?:et|ou|and|or|&|\+|>|puis) ")
_SHORTEST_MISSPELT = 5


class Token(NamedTuple):
    rank: Rank
    """Its option is empty where none can be read, as in a template's `#1 {option}`."""
    start: int
    end: int
    """Where it stands in the line's marked text."""
    is_bare: bool
    """Whether no markup says where its option ends."""


@dataclass
class Ballot:
    lines: list[Line] = field(default_factory=list)
    """Those that hold it, even where it is invalid."""
    is_valid: bool = False
    score: str = ""
    ranks: list[Rank] = field(default_factory=list)
    leftover: Line | None = None
    """One of its lines, where that holds more than the grammar took."""


def read_score(lines: Sequence[Line]) -> Ballot:
    """From the heading, which is the first line; else from the first line that a token opens."""
    for line in lines:
        token = SCORING.search(line.text)
        if token and (line is lines[0] or words_of(line.text[: token.start()]) <= LABEL):
            score, rest = fold(token[1]).rstrip("-"), fold(line.text[token.end() :])
            others = {fold(other) for other in SCORING.findall(rest.partition(". ")[0])} - {score}
            is_denied = fold(line.text).partition("scoring")[0].rstrip().endswith((" pas", " not", " jamais"))
            if score not in SCORES or others or is_denied or _SECOND_SCORE.match(rest):
                return Ballot([line])
            is_left = letters(CLAUSE_END.split(rest)[0].partition("·")[0].partition("|")[0])
            return Ballot([line], True, score, leftover=line if is_left or rest.strip() == "?" else None)
    return Ballot()


@lru_cache(maxsize=1024)
def ranks_in(marked: str) -> Sequence[Token]:
    """`#1 a`, `#1 a #2 b`, **#1 : a**, #1 `a`, 🥇 a. `#1 ticket #42` is one rank."""
    found: list[Token] = []
    marks = list(islice(_RANK.finditer(marked), _MOST_RANKS))
    numbers = {mark: int(mark[1]) if mark[1] else _MEDALS.index(mark[2]) + 1 for mark in marks}
    for mark, following in zip_longest(marks, marks[1:]):
        if found and mark.start() < found[-1].end:
            continue
        start, number = mark.end(), numbers[mark]
        # The option ends with the span that it opens, or with the one that holds its rank.
        opens = marked.startswith((CODE, BOLD), start)
        edge = _SPAN.search(marked, start + opens)
        end, is_bare = edge.start() if edge else len(marked), not edge or edge[0] != END
        if following and following.start() < end and (is_bare or numbers[following] == number + 1):
            end = following.start()
        option = unmarked(marked[start:end])
        is_code = marked.endswith(CODE, 0, mark.start()) or marked.startswith(CODE, start)
        # Outside code, a dash starts the reason; outside any markup, so does other punctuation.
        stop = None if is_code else _END_OF_NAME.search(option)
        if stop and (is_bare or stop[0] in (" —", " –")):
            option, end = option[: stop.start()], start + stop.start() if is_bare else end
        option = option.rstrip(" .,;·•|/→—–-").removesuffix(" >").removesuffix(" puis").strip(' «»"“”')
        # In `Nord #1`, the option stands before its rank, a form that is not read.
        is_after = END in mark[0] and marked[: mark.start()][-3:].rstrip()[-1:] not in ("", CODE, BOLD, END)
        is_unfilled = option.strip(" .…_?<>[]{}").lower() in ("", "option", "choix")
        is_prose = is_bare and (len(option.split()) > _LONGEST_NAME or option.startswith(tuple(",.;)")))
        option = "" if is_after or is_unfilled or is_prose else option
        found.append(Token(Rank(number, option), mark.start(), end if option else start, is_bare))
    return found


def read_ranks(lines: Sequence[Line]) -> Ballot:
    """From the lines of ranks alone; else from a list under a label; else from a sentence."""
    runs = {line: run for line in lines if (run := _run(line, is_heading=line is lines[0]))}
    if any(not run[0].is_bare for run in runs.values()):
        # Beside a ballot in markup, "Mon choix #1 est évident" is a sentence.
        runs = {line: run for line, run in runs.items() if not (run[0].is_bare and _lead(line, run))}
    alone = {line: run for line, run in runs.items() if line is lines[0] or _lead(line, run) <= LABEL}
    listed = read_list([line for line in lines if line not in runs])
    if not any(token.rank.number == 1 for run in alone.values() for token in run):
        if listed.lines:
            return listed
        alone = runs
    ballot = Ballot()
    for line, run in runs.items():
        numbers, taken = {token.rank.number for token in run}, {rank.number for rank in ballot.ranks}
        if 1 in numbers & taken and line in alone:
            if len(taken | numbers) > 1 or line.number > ballot.lines[-1].number + 1:
                break  # It starts another ballot.
            ballot.leftover = line
        # After "`#1 Nord`", "Ex æquo : `#2 Sud` `#2 Est`" goes on with the ballot.
        if line in alone or (min(numbers) == max(taken, default=-1) + 1 and ":" in line.text):
            ballot.lines.append(line)
            ballot.ranks += (token.rank for token in run)
            ballot.leftover = line if _has_leftover(line, run) else ballot.leftover
    ballot.is_valid = bool(ballot.ranks) and _are_coherent(ballot.ranks)
    if ballot.is_valid and (all(r.number > 1 for r in ballot.ranks) or set(listed.ranks) - set(ballot.ranks)):
        ballot.leftover = ballot.lines[0]
    if not ballot.lines and (blank := read_score(lines)).score == "abstention":
        return Ballot(blank.lines, True, leftover=blank.leftover)
    return ballot if ballot.is_valid else Ballot(ballot.lines)


def _lead(line: Line, run: Sequence[Token]) -> frozenset[str]:
    return words_of(unmarked(line.marked[: run[0].start]))


def _run(line: Line, *, is_heading: bool) -> Sequence[Token]:
    """The ranks that a line gives as its author's own: those from the first that its clause announces."""
    tokens, position = [token for token in ranks_in(line.marked) if token.rank.option], 0
    for index, token in enumerate(tokens):
        before = unmarked(line.marked[position : token.start])
        clause = CLAUSE_END.split(before.rstrip(" :—–"))[-1]
        words, position = words_of(clause), token.end
        is_label = not index and (is_heading or words_of(before) <= LABEL)
        is_announced = words & BALLOT or (not index and (len(tokens) > 1 or before.rstrip().endswith(":")))
        is_lone = len(tokens) == 1 and token.rank.number == 1 and not words & BALLOT
        is_own = is_announced and not (token.is_bare or is_lone or "@" in clause or words & DENIALS)
        # `#12 est fermé` is no rank, where `#2 Sud` is.
        if (is_label or is_own) and not (token.is_bare and token.rank.number > 9):
            return [each for each in tokens[index:] if token.is_bare or not each.is_bare]
    return ()


def _has_leftover(line: Line, run: Sequence[Token]) -> bool:
    """Between and after its ranks, a line may hold signs, such words as "puis", and remarks."""
    spans = zip((token.end for token in run), [*(token.start for token in run[1:]), None], strict=True)
    gaps = [line.marked[start:end].rstrip(f" {CODE}{BOLD}") for start, end in spans]
    firsts = [gap for token, gap in zip(run, gaps, strict=True) if token.rank.number == 1]
    direct = " ".join(CLAUSE_END.split(gap)[0] for gap in gaps)
    extra = words_of(direct) - CONNECTORS
    # A sentence that says "je vote" may go on in plain words.
    is_prose = _lead(line, run) & BALLOT and not extra & {*DENIALS, "ou", "or"}
    is_prose = is_prose and set(direct).isdisjoint(f"{CODE}{BOLD}#=@")
    # Equal ranks stand side by side: an arrow or a word between two `#1` is a correction.
    between = " ".join(firsts[:-1])
    is_corrected = words_of(between) - TIES - {"et", "and", "ex"} or set(between) & set("→⇒>")
    return bool((extra and not is_prose) or is_corrected or (len(firsts) == 1 and words_of(firsts[0]) & TIES))


def read_list(lines: Sequence[Line], named: Callable[[str], str | None] | None = None) -> Ballot:
    """The last numbered list under a label; or, with `named`, a list of nothing but known options."""
    found = Ballot()
    for index in (n for n in range(1, len(lines)) if lines[n].rank == 1 and lines[n - 1].rank != 1):
        label, first, rest = words_of(lines[index - 1].text), lines[index], lines[index + 1 :]
        items = [first, *(line for line in takewhile(lambda line: line.rank != 1, rest) if line.rank)]
        if named:
            names = [named(item.text.partition(" (")[0]) or "" for item in items]
        else:
            names = [_END_OF_NAME.split(item.text)[0] for item in items if label & BALLOT and label <= LABEL]
        ranks = [Rank(item.rank or 0, name) for item, name in zip(items, names, strict=False)]
        if names and all(0 < len(name.split()) <= _LONGEST_NAME for name in names) and _are_coherent(ranks):
            is_tied = words_of(first.text) & TIES or any(line.rank == 1 for line in rest[:1])
            found = Ballot(items, True, ranks=ranks, leftover=first if found.lines or is_tied else None)
    return found


def _exact_key(option: str) -> str:
    return "".join(caseless(option).split())


@lru_cache(maxsize=4096)
def _key(option: str) -> str:
    """The same across case, spacing, accents, apostrophes, quotation marks and a final stop."""
    return fold(option).translate(_IGNORED).rstrip(".,;") or _exact_key(option)


@lru_cache(maxsize=4096)
def _words_in(option: str) -> tuple[str, ...]:
    """Without its article and its emoji."""
    return tuple(_WORD.findall(_ARTICLE.sub("", fold(option)[:200])))


def _are_coherent(ranks: Iterable[Rank]) -> bool:
    """Whether no rank is 0 and no option holds two."""
    placed = {(_exact_key(rank.option), rank.number) for rank in ranks}
    return len(dict(placed)) == len(placed) and all(number for _, number in placed)


class Options:
    """Each option has its commonest plain spelling. Two spellings that one ballot ranks are two options."""

    def __init__(self, ballots: Sequence[Sequence[Rank]]) -> None:
        counts = Counter(rank.option for ballot in ballots for rank in ballot)
        self._rankers = grouped((_exact_key(r.option), n) for n, ballot in enumerate(ballots) for r in ballot)
        self.ballots_of: dict[str, set[int]] = {}
        """For each option, the ballots that rank it."""
        self._by_key: defaultdict[str | tuple[str, ...], list[str]] = defaultdict(list)
        self._meanings: dict[str, Sequence[str] | None] = {}
        # A plain name comes first, so that a longer one finds the options that it is made of.
        for spelling in sorted(counts, key=lambda s: (len(_words_in(s)), -counts[s], len(s), s)):
            meaning = self._meanings[spelling] = self._meaning(spelling)
            if meaning == [spelling]:
                for key in (_key(spelling), _words_in(spelling)):
                    self._by_key[key].append(spelling)
            for option in meaning or ():
                self.ballots_of.setdefault(option, set()).update(self._rankers[_exact_key(spelling)])

    def _meaning(self, spelling: str) -> Sequence[str] | None:
        """No option for a blank, several for a tie; None where it holds several and is no plain tie."""
        rankers = self._rankers[_exact_key(spelling)]

        def found(text: str) -> str | None:
            for name in self._by_key.get(_key(text), []) + self._by_key.get(_words_in(text) or "", []):
                if _exact_key(name) == _exact_key(spelling) or self.ballots_of[name].isdisjoint(rankers):
                    return name
            return None

        parts = _REMARK.split(spelling)
        if letters(parts[0]) in BLANKS:
            return []
        if whole := found(spelling):
            return [whole]
        pieces = _JOINED.split(parts[0])
        joined = [found(piece) for piece in pieces[::2]]
        if len(joined) > 1 and (all(joined) or ("=" in pieces and any(joined))):
            return list(filter(None, joined)) if all(joined) and all(pieces[1::2]) else None
        named = set(filter(None, map(found, parts)))
        return None if len(named) > 1 else list(named) or [spelling]

    def resolved(self, ranks: Sequence[Rank]) -> tuple[list[Rank], bool]:
        """The ranks under the options' own names, and whether all of them were understood."""
        meanings = [(rank.number, self._meanings.get(rank.option, [rank.option])) for rank in ranks]
        every = [Rank(number, option) for number, options in meanings for option in options or ()]
        by_option = grouped((rank.option, rank) for rank in every)
        return [same[0] for same in by_option.values()], all(options is not None for _, options in meanings)

    def named(self, written: str) -> str | None:
        found = self._meanings.get(written) or self._by_key.get(_key(written))
        found = found or self._by_key.get(_words_in(written) or "")
        return found[0] if found and len(found) == 1 else None

    def meant(self, written: str) -> str | None:
        """As `named`, but also from `.live` or `Nord (ex æquo)`, where only one option fits."""
        words = _words_in(head := _REMARK.split(written)[0])
        every = {name: _words_in(name) for name in self.ballots_of}
        fits = [name for name, own in every.items() if words in (own[: len(words)], own[-len(words) :])]
        return self.named(written) or self.named(head) or (fits[0] if words and len(fits) == 1 else None)

    @cached_property
    def pattern(self) -> str:
        """Finds any of them in folded text."""
        names = sorted(filter(None, map(_words_in, self.ballots_of)), key=lambda words: -len(words))
        either = "|".join(r"[\W_]{0,3}".join(map(re.escape, words)) for words in names)
        return rf"(?<!\w)(?:{either or '(?!)'})(?![\w+#'’])"

    def lookalikes(self) -> list[tuple[str, str]]:
        """Pairs that may be one option: no ballot ranks both, and one is the other cut short or misspelt."""
        forms = ((each, name) for name in self.ballots_of for each in (name, _REMARK.split(name)[0]))
        by_form = grouped(("".join(_words_in(each)), name) for each, name in forms if _words_in(each))
        pairs = {
            (min(name, other), max(name, other))
            for name, ballots in self.ballots_of.items()
            for form in _near_forms(_words_in(name))
            for other in by_form.get(form, ())
            if ballots.isdisjoint(self.ballots_of[other])
        }
        return sorted(pairs)

    def fall_into_groups(self) -> bool:
        """`A`, `B` beside `Digue`, `Écluse`. A lone option is a group only if its name is a letter."""
        ballots = grouped((n, name) for name, rankers in self.ballots_of.items() for n in rankers)
        groups: list[set[str]] = []
        for ranked in map(set, ballots.values()):
            joined = ranked.union(*(group for group in groups if group & ranked))
            groups = [*(group for group in groups if not group & ranked), joined]
        are_letters = {all(len(letters("".join(_words_in(n)))) == 1 for n in group) for group in groups}
        return len(are_letters) > 1 or sum(len(group) > 1 for group in groups) > 1


def _near_forms(words: Sequence[str]) -> Iterator[str]:
    for count in range(1, len(words) + 1):
        yield "".join(words[:count])
        yield "".join(words[-count:])
    whole = "".join(words)
    for n in range(len(whole)) if len(whole) >= _SHORTEST_MISSPELT else ():
        if whole[n].isalpha():
            yield whole[:n] + whole[n + 1 :]
            yield whole[:n] + whole[n + 1 : n + 2] + whole[n] + whole[n + 2 :]

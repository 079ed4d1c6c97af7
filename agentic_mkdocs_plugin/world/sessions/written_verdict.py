"""Finds what a written verdict claims, in its tables and its lines, and compares it with the count."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from ...source.names import fold
from ...source.tree import Node, Nodes, one_line
from ...verdicts.binary import BinaryVerdict
from ...verdicts.ranking import RankingVerdict
from .lines import BOLD, CODE, END, Line, Lines, unmarked
from .tokens import ranks_in
from .written_figures import Claim, Count, compare, leading_handles, without_asides
from .written_tables import Figure, option_figures, option_named, score_figures, score_named

_PARTIAL = re.compile(
    r"\bguilde?s?\b|\b(?:premier|1er|first) (?:tour|round)|\b(?:tour|round) 1\b|borda|provisoire"
)
_SCORE = r"(pour|nuanc[ée]e?s?|contre|abstentions?|for|against)"
_SCORE_LABEL = re.compile(
    rf"(?:^[^\w(]*+|(?<=[·,;|/—–.] )[^\w(]{{0,12}}+){_SCORE} ?(?:[:=—–]|(?=\(?\d))\s*", re.IGNORECASE
)
_NUMBER_FIRST = re.compile(
    rf"(?<![\w/.,-])(\d{{1,9}}(?:/\d{{1,9}})?) (?:voix |votes? )?{_SCORE}\b(?! ?[:\d])(?! (?!et |and )\w)",
    re.IGNORECASE,
)
_NO_OPPOSITION = re.compile(
    r"\W*(?:aucune? (?:opposition|(?:voix|vote) contre)|no (?:opposition|votes? against))\W*$"
)
_RESULT = re.compile(r"\W*(?:resultats?|verdict|decision|issue|result|outcome|conclusion)\b[^:—]{0,20}[:—]")
_ADOPTED = re.compile(
    r"\b(?:(?:adopt|valid|approuv|accept)ee?s?|adopted|approved|accepted|passe[sd])\b|majorite pour"
)
_REJECTED = re.compile(r"\b(?:(?:rejet|refus)ee?s?|rejected|fail(?:s|ed))\b|majorite contre")
_HEDGED = re.compile(
    r"\b(?:pas|non|ni|not|si|if|sera\w*|quorum|seuil|threshold|veto|tiers|malgre|despite|amendement)\b|@"
)
_WINNER = re.compile(
    r"(?:^\W*|(?<=[.!|] )\W*)(?:l[ea] |the )?(?:(gagnante?s?|vainqueurs?"
    r"|winners?|laureate?s?|(?:choix|option|nom) retenue?)"
    r"|resultat(?: final)?|result|verdict|decision)\b(?:[^:.|]{0,25}[:|]|\W*$| (?:est|is) | ?[—–→])"
)
_WINS = re.compile(r"\W*(?:l.emporte|gagne|wins)\b")
_TIE = re.compile(
    r"\b(?:egalite|ex.?aequo|tied?|aucune?|personne|none|no winner|pas de (?:gagnant|vainqueur))\b"
)
_LABELLED = re.compile(r"[^:]{1,40}:|\W*dissiden")
_DISSENT = re.compile(r"\W*dissiden\w+[^:]{0,20}:(.*)", re.IGNORECASE)
_SPAN = re.compile(f"([{CODE}{BOLD}])([^{CODE}{BOLD}{END}]+){END}")
_JOINED = re.compile(r"\W*+(?:et|and|ex aequo avec)?\W*+")


def claims(blocks: Nodes, reader: Lines, count: Count, guilds: Collection[str]) -> list[Claim]:
    """`guilds` are the folded names of the session's guilds, whose own figures are not compared."""
    blocks = list(_about_the_whole(blocks, guilds))
    verdict = count.verdict
    lines = [line for line in reader.of([b for b in blocks if b.kind != "table"]) if not line.in_code]
    tables = [block for block in blocks if block.kind == "table"]
    if isinstance(verdict, BinaryVerdict):
        groups = [*map(score_figures, tables), _score_lines(lines, guilds)]
    else:
        groups = [*(option_figures(table, count.options) for table in tables), _option_lines(lines, count)]
    found = [compare(*figure, count) for group in groups for figure in _joined(list(group))]
    lines = [line for line in reader.of(blocks) if not line.in_code]
    if isinstance(verdict, BinaryVerdict):
        found.append(_outcome(lines, verdict))
    else:
        found += [_winner(lines, verdict, count), _dissenters(lines, verdict, count)]
    return [claim for claim in found if claim]


def _about_the_whole(blocks: Nodes, guilds: Collection[str]) -> Iterator[Node]:
    is_partial = False
    for block in blocks:
        text = fold(one_line(block.children)) if block.kind in ("heading", "paragraph") else ""
        is_bold = [node.kind for node in block.children] == ["strong"]
        if block.kind == "heading" or (0 < len(text) < 40 and (is_bold or text.endswith(":"))):
            is_partial = bool(_PARTIAL.search(text)) or text.strip(" :") in guilds
        if not is_partial or _WINNER.match(text):
            yield block


def _joined(figures: Sequence[Figure]) -> Iterator[Figure]:
    """One side may list its voters over several rows."""
    lists: dict[str, Figure] = {}
    for subject, written, line in figures:
        if not written.startswith("@"):
            yield subject, written, line
        elif earlier := lists.get(subject):
            lists[subject] = subject, f"{earlier[1]} · {written}", earlier[2]
        else:
            lists[subject] = subject, written, line
    yield from lists.values()


def _score_lines(lines: Sequence[Line], guilds: Collection[str]) -> Iterator[Figure]:
    """`Pour : 21 · Contre : 3`, `21 pour, 3 contre`, `Aucune opposition.`"""
    for line in lines:
        text, folded = line.text, fold(line.text)
        if _PARTIAL.search(folded) or any(guild in folded[:40] for guild in guilds):
            continue
        labels = list(_SCORE_LABEL.finditer(text))
        for label, end in zip(labels, [*(label.start() for label in labels[1:]), None], strict=False):
            written = text[label.end() : end].rstrip(" ·,;|/.")
            # "Pour (2) : @iris, @orso"
            yield score_named(label[1]), re.sub(r"^\(([\d/]+)\)", r"\1", written), line.number
        numbers = [] if labels else _NUMBER_FIRST.findall(text)
        yield from ((score_named(score), number, line.number) for number, score in numbers)
        if _NO_OPPOSITION.match(folded):
            yield "contre", "0", line.number


def _option_lines(lines: Sequence[Line], count: Count) -> Iterator[Figure]:
    """`Nord : 4/7`, or `Nord — 4 voix`."""
    for line in lines:
        found = re.match(r"(.{1,200}?) ?(?::|[—–→]| -) ?([\d@].*)", line.text)
        option = option_named(found[1], count.options) if found else None
        if found and option and not re.search(r"\d\W*[·,;] \D+\d", found[2]):
            yield option, found[2], line.number


def _outcome(lines: Sequence[Line], verdict: BinaryVerdict) -> Claim | None:
    """The format sets no threshold, so "adopted" is only compared with a majority for or against."""
    for index, line in enumerate(lines):
        text = fold(without_asides(line.text)).partition(". ")[0]
        if (index < 2 or _RESULT.match(text)) and verdict.outcome in ("pour", "contre"):
            adopted, rejected = _ADOPTED.search(text), _REJECTED.search(text)
            if (word := adopted or rejected) and not (adopted and rejected) and not _HEDGED.search(text):
                holds = bool(adopted) == (verdict.outcome == "pour")
                counted = f"{verdict.outcome} {verdict.counts[verdict.outcome]}/{verdict.ballots}"
                checked = without_asides(line.text)[word.start() : word.end()]
                return Claim(line.number, "", line.text.strip(), counted, holds, "outcome", checked)
    return None


def _dissenters(lines: Sequence[Line], verdict: RankingVerdict, count: Count) -> Claim | None:
    """The list need not be whole, but no one in it put the winner first."""
    for line in lines:
        found = _DISSENT.match(line.text)
        if found and len(verdict.winners) == 1 and (listed := leading_handles(found[1])):
            holds = {count.handles.seat(name) for name in listed}.isdisjoint(
                verdict.voters[verdict.winners[0]]
            )
            counted = " · ".join(f"@{voter}" for voter in verdict.dissenters) or "0"
            return Claim(
                line.number, "", " · ".join(f"@{name}" for name in listed), counted, holds, "dissenters"
            )
    return None


def _winner(lines: Sequence[Line], verdict: RankingVerdict, count: Count) -> Claim | None:
    winners = set(verdict.winners)
    for line, marked, is_explicit in sorted(_winner_texts(lines), key=lambda text: not text[2]):
        names = _names(marked, count, is_explicit)
        named = [option for _, _, option in names]
        opening = fold(unmarked(marked[: names[0][0]] if names else marked))
        says_tie = bool(_TIE.search(fold(unmarked(marked))))
        if not names and not (says_tie and _TIE.match(opening.strip(" :*"))):
            continue
        together = named[:1]
        for (_, end, _), (start, _, option) in pairwise(names):
            if not _JOINED.fullmatch(fold(without_asides(unmarked(marked[end:start])))):
                break
            together.append(option)
        if len(winners) == 1:
            holds = set(together) == winners and not _TIE.search(opening)
        else:
            # Naming one option of a tie, and not the tie, breaks a tie that the ballots did not.
            holds = winners.issuperset(together) and (says_tie or winners == set(together))
        checked = " = ".join(together) or opening.strip(" :|")
        written = unmarked(marked).strip(" :|") if says_tie else " · ".join(together)
        return Claim(line.number, "", written, " · ".join(verdict.winners) or "—", holds, "winner", checked)
    return None


def _winner_texts(lines: Sequence[Line]) -> Iterator[tuple[Line, str, bool]]:
    """What follows each label of a winner, and whether that label can mean nothing else."""
    awaited = False
    for line in lines:
        folded = "".join(fold(char)[:1] or " " for char in line.marked[:300])
        span = _SPAN.search(line.marked)
        if label := _WINNER.search(folded.replace(CODE, " ").replace(BOLD, " ").replace(END, " ")):
            awaited = bool(label[1])
            yield line, line.marked[label.end() :], bool(label[1])
        elif span and _WINS.match(folded[span.end() :]):
            yield line, span[0], False
        elif _LABELLED.match(fold(line.text)) or " | " in line.text:
            awaited = False
        elif awaited or _TIE.match(fold(line.text).lstrip("* ")):
            yield line, line.marked, awaited


def _names(marked: str, count: Count, is_explicit: bool) -> list[tuple[int, int, str]]:
    """Where the text names options, and which. After "Gagnant", any code span names one."""
    names = []
    opening = re.match(
        rf"[\s{END}]*+([^{CODE}{BOLD}]+?)(?= [—–(]| et | and | avec | with |[,;]|\.? *$|\. )", marked
    )
    if opening and (option := option_named(unmarked(opening[1]), count.options)):
        names.append((*opening.span(1), option))
        joined = re.match(
            rf" (?:et|and) ([^{CODE}{BOLD}]+?)(?= [—–(]| ex |[,;]|\.? *$)", marked[opening.end() :]
        )
        if joined and (option := option_named(joined[1], count.options)):
            names.append((opening.end() + joined.start(1), opening.end() + joined.end(), option))
    for span in _SPAN.finditer(marked):
        written = next((token.rank.option for token in ranks_in(span[0]) if token.start == 1), span[2])
        option = option_named(written, count.options)
        if option or (is_explicit and span[1] == CODE and not names):
            names.append((*span.span(), option or written))
    return names

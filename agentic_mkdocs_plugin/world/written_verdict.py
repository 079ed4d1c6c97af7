"""Compares what a session's `## Verdict` claims with the count."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ..source.names import fold, letters
from ..source.tree import BLOCK_KINDS, Node, Nodes, one_line, plain, unstruck, walk
from ..verdicts.binary import SCORES, BinaryVerdict
from ..verdicts.ranking import RankingVerdict
from .ballots import option_key, ranks_in
from .handles import HANDLE, Handles

_COUNT = re.compile(
    r"(\d{1,9}+)(?: ?(?:/|sur) ?(\d{1,9}+))?+(?![.,]\d| ?%| ?(?:pts?|points?)\b)(?: (?:voix|votes?)\b)?"
)
_WINNER = re.compile(r"\b(?:Gagnant|GAGNANT)|^\W*gagnant")
_LABEL = re.compile(r"[^:]{1,40}:|Dissiden")
_JOINED = re.compile(r"\W*+(?:et|ex (?:æ|ae)quo avec)?\W*+")
_FIRST_CHOICES = re.compile(r"(?:votes? |voix )?#\s?1\b|1(?:er|re|ere)s?\b|premiers?\b")
_OTHER_FIGURES = re.compile(r"#\s?\d|borda|points?\b|score|%")
_NO_OPTION = re.compile(
    r"(?:total|totaux|abstentions?|votants|participants)\b|(?:blanc|nul)s?$|sans (?:#|choix|premier)"
)
_DECORATION = re.compile(r"^(?:\d+[.)] |[^\w\s]+ )|(?: [^\w\s]+)$")


@dataclass(frozen=True)
class Claim:
    line: int
    subject: str
    """A score or an option; empty for the winner."""
    written: str
    counted: str
    holds: bool


def claims(blocks: Nodes, verdict: BinaryVerdict | RankingVerdict, handles: Handles) -> list[Claim]:
    found = []
    for table in (node for node in walk(blocks) if node.kind == "table"):
        rows = _score_cells(table) if isinstance(verdict, BinaryVerdict) else _option_cells(table, verdict)
        for subject, cell in rows:
            if claim := _compare(subject, cell, verdict.voters, verdict.ballots, handles):
                found.append(claim)
    if isinstance(verdict, RankingVerdict) and (claim := _compare_winner(blocks, verdict)):
        found.append(claim)
    return found


def _aside(text: str) -> str:
    """The text without what stands in parentheses."""
    kept, depth = [], 0
    for char in text:
        depth += char == "("
        if not depth:
            kept.append(char)
        depth -= char == ")" and depth > 0
    return "".join(kept).strip()


def _written(cell: Node) -> str:
    return " ".join(_aside(unstruck(cell.children)).split())


def _is_only_handles(text: str) -> bool:
    return "@" in text and not letters(re.sub(r"\bet\b", "", HANDLE.sub("", text)))


def _score(cell: Node) -> str:
    name = letters(_written(cell)).removesuffix("s")
    return name if name in SCORES else ""


def _score_cells(table: Node) -> Iterator[tuple[str, Node]]:
    header, *rows = (row.children for row in table.children)
    if sum(map(bool, map(_score, header))) > 1:  # The scores head the columns.
        pairs = list(zip(header, rows[-1], strict=False)) if len(rows) == 1 else []
    else:
        pairs = [
            (row[0], cell)
            for row in (header, *rows)
            for cell in row[1:]
            if cell is row[1] or _is_only_handles(_written(cell))
        ]
    return ((score, cell) for label, cell in pairs if (score := _score(label)))


def _option_cells(table: Node, verdict: RankingVerdict) -> Iterator[tuple[str, Node]]:
    header, *rows = (row.children for row in table.children)
    titles = [fold(one_line(cell.children)) for cell in header]
    options = {option_key(option): option for option in verdict.options}
    known = [
        sum(bool(_option(one_line(row[n].children), options)) for row in rows) for n in range(len(titles))
    ]
    names = titles.index("option") if "option" in titles else known.index(max(known))
    counts = next((n for n, title in enumerate(titles) if _FIRST_CHOICES.match(title)), None)
    if counts is None:
        counts = names + 1
        # Points, a head-to-head table or a table of something else say nothing of first choices.
        if counts >= len(titles) or not known[names]:
            return
        if _OTHER_FIGURES.search(titles[counts]) or _option(one_line(header[counts].children), options):
            return
    for row in rows:
        written = one_line(row[names].children)
        if option := _option(written, options):
            yield option, row[counts]
        elif written and not _NO_OPTION.match(fold(written)):
            yield written, row[counts]


def _option(written: str, options: Mapping[str, str]) -> str | None:
    spellings = (written, _aside(written), _DECORATION.sub("", _aside(written)))
    return next(filter(None, (options.get(option_key(spelling)) for spelling in spellings)), None)


def _compare(
    subject: str, cell: Node, voters: Mapping[str, tuple[str, ...]], ballots: int, handles: Handles
) -> Claim | None:
    written, actual = _written(cell), voters.get(subject, ())
    checks, counted = [], []
    if count := _COUNT.match(written):
        checks += [int(count[1]) == len(actual), count[2] is None or int(count[2]) == ballots]
        counted.append(f"{len(actual)}/{ballots}")
    if _is_only_handles(written[count.end() :]) if count else written.startswith("@"):
        checks.append({handles.seat(name) for name in HANDLE.findall(written)} == set(actual))
        counted.append(" · ".join(f"@{voter}" for voter in actual) or "0")
    return Claim(cell.line, subject, written, " — ".join(counted), all(checks)) if checks else None


def _compare_winner(blocks: Nodes, verdict: RankingVerdict) -> Claim | None:
    spans = _winner_spans(blocks)
    if not spans:
        return None
    options = {option_key(option): option for option in verdict.options}
    names = [next((rank.option for rank in ranks_in(span.value)), span.value) for span in spans]
    named = [options.get(option_key(name)) for name in names]
    # Naming one option of a tie, and not the others, breaks a tie that the ballots did not.
    holds = named[0] in verdict.winners and set(verdict.winners).issubset(named)
    return Claim(spans[0].line, "", names[0], " · ".join(verdict.winners) or "—", holds)


def _winner_spans(blocks: Nodes) -> list[Node]:
    """The first code span after `Gagnant` and before the next label, and the spans joined to it."""
    spans: list[Node] = []
    awaited, is_line_start = False, True
    for node in _inlines(blocks):
        text = plain([node])
        if node.kind == "code" and awaited:
            spans.append(node)
        elif spans and (node.kind == "break" or not _JOINED.fullmatch(text)):
            break
        elif _WINNER.search(text) or (is_line_start and _LABEL.match(text)):
            awaited = bool(_WINNER.search(text))
        is_line_start = node.kind == "break"
    return spans


def _inlines(nodes: Nodes) -> Iterator[Node]:
    """The text and code spans that are not struck through, with a break after each block."""
    for node in nodes:
        if node.kind in ("text", "code", "break"):
            yield node
        elif node.kind != "strike":
            yield from _inlines(node.children)
            if node.kind in BLOCK_KINDS or node.kind == "row":
                yield Node("break")

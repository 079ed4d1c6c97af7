"""Compares what a session's `## Verdict` claims with the count."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ..source.names import fold, letters
from ..source.tree import Node, Nodes, lines, one_line, plain, walk
from ..verdicts.binary import SCORES, BinaryVerdict
from ..verdicts.ranking import RankingVerdict
from .ballots import option_key, ranks_in
from .handles import HANDLE, Handles

_COUNT = re.compile(r"(\d{1,9}+)(?: ?(?:/|sur) ?(\d{1,9}+))?+(?![.,]\d| ?%| ?(?:pts?|points?)\b)")
_WINNER = re.compile(r"\bgagnant")
_FIRST_CHOICES = re.compile(r"#\s?1\b|1(?:er|re|ere)s?\b|premiers?\b")
_OTHER_FIGURES = re.compile(r"#\s?\d|borda|points?\b|score|%")
_NO_OPTION = re.compile(r"(?:total|abstention|blanc|nul|sans|votant|participant)")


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


def _score(cell: Node) -> str:
    name = letters(_aside(one_line(cell.children))).removesuffix("s")
    return name if name in SCORES else ""


def _score_cells(table: Node) -> Iterator[tuple[str, Node]]:
    header, *rows = (row.children for row in table.children)
    if sum(map(bool, map(_score, header))) > 1:  # The scores head the columns.
        pairs = list(zip(header, rows[-1], strict=False)) if len(rows) == 1 else []
    else:
        pairs = [(row[0], row[1]) for row in (header, *rows) if len(row) > 1]
    return ((score, cell) for label, cell in pairs if (score := _score(label)))


def _option_cells(table: Node, verdict: RankingVerdict) -> Iterator[tuple[str, Node]]:
    header, *rows = (row.children for row in table.children)
    titles = [fold(one_line(cell.children)) for cell in header]
    names = titles.index("option") if "option" in titles else 0
    counts = next((n for n, title in enumerate(titles) if _FIRST_CHOICES.match(title)), None)
    if counts is None:
        counts = names + 1
        # Points, or a head-to-head table, say nothing of first choices.
        if counts >= len(titles) or _OTHER_FIGURES.search(titles[counts]) or _option(titles[counts], verdict):
            return
    for row in rows:
        written = one_line(row[names].children)
        if option := _option(written, verdict):
            yield option, row[counts]
        elif written and not _NO_OPTION.match(letters(written)):
            yield written, row[counts]


def _option(written: str, verdict: RankingVerdict) -> str | None:
    for key, text in ((option_key, written), (option_key, _aside(written)), (letters, _aside(written))):
        matches = [option for option in verdict.options if key(option) == key(text) != ""]
        if len(matches) == 1:
            return matches[0]
    return None


def _compare(
    subject: str, cell: Node, voters: Mapping[str, tuple[str, ...]], ballots: int, handles: Handles
) -> Claim | None:
    written = _aside(one_line(cell.children))
    actual = voters.get(subject, ())
    checks, counted, rest = [], [], written
    if count := _COUNT.match(written):
        checks += [int(count[1]) == len(actual), count[2] is None or int(count[2]) == ballots]
        counted.append(f"{len(actual)}/{ballots}")
        rest = written[count.end() :].lstrip(" :—–-·,")
    if rest.startswith("@"):
        checks.append({handles.seat(name) for name in HANDLE.findall(rest)} == set(actual))
        counted.append(" · ".join(f"@{voter}" for voter in actual) or "0")
    return (
        Claim(cell.line, subject, " ".join(written.split()), " — ".join(counted), all(checks))
        if checks
        else None
    )


def _compare_winner(blocks: Nodes, verdict: RankingVerdict) -> Claim | None:
    spans = _winner_spans(blocks)
    if not spans:
        return None
    names = [next((rank.option for rank in ranks_in(span.value)), span.value) for span in spans]
    named = [_option(name, verdict) for name in names]
    # Naming one option of a tie, and not the others, breaks a tie that the ballots did not.
    holds = named[0] in verdict.winners and set(verdict.winners).issubset(named)
    return Claim(spans[0].line, "", names[0], " · ".join(verdict.winners) or "—", holds)


def _winner_spans(blocks: Nodes) -> list[Node]:
    """The code spans after `Gagnant` on its line, or on the next where nothing follows it."""
    awaited = False
    for block in walk(blocks):
        if block.kind not in ("paragraph", "heading", "item", "row"):
            continue
        for line in lines(block.children):
            spans, seen = [], awaited
            for node in walk(line):
                seen |= node.kind == "text" and bool(_WINNER.search(fold(node.value)))
                if seen and node.kind == "code":
                    spans.append(node)
            if spans:
                return spans
            awaited = seen and letters(plain(line)).rstrip("es") == "gagnant"
    return []

"""Finds, in a written verdict's table, the cells that give a score's or an option's voters."""

import re
from collections.abc import Iterator

from ...source.names import fold
from ...source.tree import Node
from .hints import SCORE_WORDS
from .lines import inline_lines
from .options import Options
from .written_figures import without_asides

Figure = tuple[str, str, int]
"""A score or an option, what is written of it, and the line."""

_TOTAL = re.compile(r"\W*(?:total|totaux|ensemble|final|resultat)\b")
_PLAIN_COUNT = re.compile(r"\W*(?:$|voix|votes?\W*$|nombre|nb|n\b|count|bulletins|ballots|decompte|score)")
_FIRST_CHOICES = re.compile(r"(?:votes? |voix )?#\s?1\b|1(?:er|re|ere|st)s?\b|premiers?\b|first\b|🥇")
_OTHER_FIGURES = re.compile(r"#\s?\d|borda|points?\b|pts\b|score|tour|round|moyen")
_NO_OPTION = re.compile(
    r"(?:total|totaux|abstentions?|absents?|votants|participants|autres|others)\b|(?:blanc|nul)s?$"
    r"|sans (?:#|choix|premier)|ex (?:ae)quo|egalite"
)
_DECORATION = re.compile(r"^(?:#?\d+[.)]? |[^\w\s]+ )|(?: [^\w\s]+)$")


def score_named(label: str) -> str:
    """From `Nuancé` or `✅ Contre l'invitation`, and never from `Pour + nuance` or `Pour avec réserves`."""
    first, *others = re.findall(r"[a-z]+", fold(without_asides(label)).replace("scoring", "")) or [""]
    if first in ("vote", "votes", "voix") and others:
        first, *others = others
    is_qualified = others and (first not in ("pour", "contre") or others[0] not in ("l", "le", "la", "les"))
    return "" if is_qualified else SCORE_WORDS.get(first, "")


def option_named(label: str, options: Options) -> str | None:
    spellings = (label, without_asides(label), _DECORATION.sub("", without_asides(label)))
    return next(
        filter(None, (find(text) for find in (options.named, options.meant) for text in spellings)), None
    )


def _texts(row: Node) -> list[str]:
    cells = (inline_lines(cell.children, row.line) for cell in row.children)
    return [" · ".join(line.text.strip() for line in cell) for cell in cells]


def _is_a_count(text: str) -> bool:
    return text[:1].isdigit() and not re.match(r"[\d.,]+ ?%", text)


def score_figures(table: Node) -> Iterator[Figure]:
    rows = [(_texts(row), row.line) for row in table.children]
    header = rows[0][0]
    if sum(bool(score_named(title)) for title in header) > 1:  # The scores head the columns.
        is_whole = len(rows) == 2 and "guild" not in fold(header[0])
        for cells, line in (row for row in rows[1:] if is_whole or _TOTAL.match(fold(row[0][0]))):
            yield from (
                (s, cell, line) for t, cell in zip(header, cells, strict=False) if (s := score_named(t))
            )
        return
    scored = [(score, cells, line) for cells, line in rows if cells and (score := score_named(cells[0]))]
    numeric = sorted({n for _, cells, _ in scored for n, cell in enumerate(cells) if n and _is_a_count(cell)})
    if len(numeric) > 1:  # By guild or by round: only a total can be checked.
        titled = (
            n for p in (_TOTAL, _PLAIN_COUNT) for n in numeric if n < len(header) and p.match(fold(header[n]))
        )
        numeric = [n for n in [next(titled, 0)] if n]
    for score, cells, line in scored:
        for n, cell in enumerate(cells):
            is_plain = (
                n == 1
                or (cell.endswith("%") and not re.search("[a-zA-Z]", cell))
                or _lists_handles(cell, header, n)
            )
            if n and (n in numeric if _is_a_count(cell) else is_plain):
                yield score, cell, line


def _lists_handles(cell: str, header: list[str], column: int) -> bool:
    title = fold(header[column]) if column < len(header) else ""
    return cell.startswith("@") and not re.search("remar|comment|note|motif|raison|argument|reason", title)


def option_figures(table: Node, options: Options) -> Iterator[Figure]:
    header, *rows = map(_texts, table.children)
    rows = [row + [""] * (len(header) - len(row)) for row in rows]
    titles = list(map(fold, header))
    known = [sum(bool(option_named(row[n], options)) for row in rows) for n in range(len(titles))]
    names = titles.index("option") if "option" in titles else known.index(max(known))
    counts = next((n for n, title in enumerate(titles) if _FIRST_CHOICES.match(title)), None)
    if counts is None:
        counts = names + 1
        # Points, a head-to-head table or a table of something else say nothing of first choices.
        if counts >= len(titles) or not known[names]:
            return
        if _OTHER_FIGURES.search(titles[counts]) or options.named(header[counts]):
            return
    elif counts == names or (not known[names] and "option" not in titles):
        return
    for row, node in zip(rows, table.children[1:], strict=True):
        if option := option_named(row[names], options):
            yield option, row[counts], node.line
        elif row[names] and not _NO_OPTION.match(fold(row[names])):
            yield row[names], row[counts], node.line

"""Reads an identity's `Écrit où` section."""

import re
from collections.abc import Iterator
from itertools import takewhile

from ...source.names import fold, letters
from ...source.tables import Row, columns_of
from ...source.tree import BLOCK_KINDS, Node, Nodes, lines, one_line
from ..documents import Document
from .patterns import PathPattern
from .scopes import Clause, Scope, forbids, read_clause
from .wording import read_wording

_HEADING = re.compile(r"[\W\d]*ecrit ou\b")
_COLUMNS = {
    "limits": re.compile(".*(?:jamais|interdit|never|nepas|exclu)"),
    "repo": re.compile("repo|depot"),
    "section": re.compile("section"),
    "files": re.compile("fichier|cible|chemin|dossier|destination|.*ecrit|ou$|perimetre|scope|path|file"),
}
_WRITES_NOTHING = re.compile(
    r"\bn(?:e |['’])(?:ecrit|persiste|modifie) (?:rien|nulle part|aucun fichier|jamais(?=\W*$| direct))"
    r"(?! (?:d['’]autre|hors|ailleurs|en dehors|sauf|sans|dans)\b)"
    r"|^\W*(?:rien|nulle part|aucune ecriture|aucun fichier|lecture seule|writes nothing)\b *(?:[.—–(]|$)"
)
_WRITES = re.compile(r"\b(?:ecri[tsr]e?|persiste|writes?)\b|^\W*(?:uniquement|seulement|dans)\b")


def read_declaration(identity: Document) -> Scope | None:
    """None where it has no such section."""
    text = identity.source.body or ""
    if not ("crit o" in text or "crit O" in text or "CRIT O" in text):
        return None
    sections = list(_sections(identity.body))
    blocks = [block for section in sections for block in section]
    if not sections:
        return None
    prose = (line for block in blocks if block.kind != "table" for line in lines_of(block))
    writes_nothing = any(_WRITES_NOTHING.search(fold(one_line(line))) for _, line in prose)
    clauses = list(clauses_in(identity, blocks))
    writes_nothing |= any(_WRITES_NOTHING.search(fold(one_line(clause.files))) for clause in clauses)
    return Scope(clauses, writes_nothing)


def _sections(body: Nodes) -> Iterator[list[Node]]:
    for index, block in enumerate(body):
        if block.kind == "heading" and _HEADING.match(fold(one_line(block.children))):
            yield section_after(body, index)


def section_after(body: Nodes, index: int) -> list[Node]:
    level = body[index].level
    return list(takewhile(lambda block: block.kind != "heading" or block.level > level, body[index + 1 :]))


def clauses_in(identity: Document, blocks: Nodes) -> Iterator[Clause]:
    """Beside a table, prose is comment unless it plainly gives a path; alone, it is the declaration."""
    has_table = any(block.kind == "table" for block in blocks)
    is_all_quoted = all(block.kind in ("quote", "rule") for block in blocks)
    denied = False
    for block in blocks:
        if block.kind == "table":
            yield from _table(identity, block)
        elif block.kind == "heading":
            denied = read_wording(block.children).ends_denied
        elif block.kind != "quote" or is_all_quoted:
            for number, line in lines_of(block):
                text, wording = fold(one_line(line)), read_wording(line)
                clause = read_clause(identity, number, line, denied=denied)
                hands_over = "→" in text
                gives_paths = (wording.opens_with_a_path or _WRITES.search(text)) and not hands_over
                if (clause.claims and gives_paths) or (clause.bans and not clause.claims):
                    yield clause
                elif text.endswith(":"):
                    denied = wording.ends_denied
                elif not has_table and letters(text):
                    unread = None if denied or hands_over or wording.ends_denied else PathPattern("")
                    yield Clause(identity, number, line, unread=unread, is_prohibition=denied)
            denied &= block.kind != "list"


def lines_of(block: Node) -> Iterator[tuple[int, Nodes]]:
    if block.kind == "code_block":
        code = enumerate(block.value.splitlines(), block.line + 1)
        yield from ((number, [Node("text", line)]) for number, line in code)
    elif block.kind != "table":
        inlines = [child for child in block.children if child.kind not in BLOCK_KINDS]
        yield from ((block.line + offset, line) for offset, line in enumerate(lines(inlines)) if line)
        yield from (
            found for child in block.children if child.kind in BLOCK_KINDS for found in lines_of(child)
        )


def _table(identity: Document, table: Node) -> Iterator[Clause]:
    columns = columns_of(table.children[0], _COLUMNS) if table.children else {}
    for row in (Row(each.line, each.children, columns) for each in table.children[1:] if each.children):
        if "files" not in columns:
            others = [cell for n, cell in enumerate(row.cells) if n not in columns.values()]
            written = [node for cell in others for node in (Node("text", " — "), *cell.children)][1:]
            yield Clause(identity, row.line, written, row["repo"], (), row["limits"], unread=PathPattern(""))
        elif forbids(first := row.cells[0].children) and 0 not in columns.values():
            # "❌ brain/" under a column such as Zone.
            yield read_clause(identity, row.line, [*first, Node("text", " — "), *row["files"]], denied=True)
        elif any(cell.children for cell in row.cells):
            yield read_clause(identity, row.line, row["files"], row["repo"], row["section"], row["limits"])

"""Reads an identity's `Écrit où` section, and finds the other sentences in which it claims a file."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from ...source.names import fold, letters
from ...source.tree import BLOCK_KINDS, Node, Nodes, Row, columns_of, cut, lines, one_line, plain
from ..documents import Document
from .patterns import PathPattern
from .scopes import Clause, Scope, forbids, read_clause, read_wording

_HEADING = re.compile(r"[\W\d]*ecrit ou\b")
_OTHER_HEADING = re.compile(r"[\W\d]*(?:ce qu.\w+ ecrit|(?:perimetre|zones?) d.ecriture|ecrit dans)")
_SENTENCE = re.compile(r"\S.*?(?:[.!?](?= +[A-ZÀ-Ý])|$)")
_CLAIMS = re.compile(
    r"\b(?:(?P<alone>(?:[ée]crivaine?|gardien(?:ne)?) (?:unique|exclusi\w+)|sole writer"
    r"|(?:seule?|unique) (?:[ée]crivaine?|gardien(?:ne)?|à écrire|écrit))"
    r"|(?P<plain>(?<!\w )[ée]cri[ts] (?:\w+ )?dans|^writes)|met(?:tre)? à jour|maintenir|persiste)\b",
    re.IGNORECASE,
)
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
    sections = list(_sections(identity.body, _HEADING))
    blocks = [block for section in sections for block in section]
    if not sections:
        return None
    prose = (line for block in blocks if block.kind != "table" for line in _lines_of(block))
    writes_nothing = any(_WRITES_NOTHING.search(fold(one_line(line))) for _, line in prose)
    clauses = list(_clauses(identity, blocks))
    writes_nothing |= any(_WRITES_NOTHING.search(fold(one_line(clause.files))) for clause in clauses)
    return Scope(clauses, writes_nothing)


def read_sentences(identity: Document, *, has_a_section: bool, is_scribe: bool) -> list[Clause]:
    """They say where an agent writes, and not that it writes nowhere else: each leaves its scope open."""
    headed = [block for section in _sections(identity.body, _OTHER_HEADING) for block in section]
    declared = {block for section in _sections(identity.body, _HEADING) for block in section}
    found: list[tuple[int, Clause]] = []
    for above, block in pairwise([Node("rule"), *identity.body]):
        is_denied = block.kind == "list" and above.kind != "list" and read_wording(above.children).ends_denied
        if block in declared or block.kind == "heading" or is_denied:
            continue
        is_headed = block in headed and not has_a_section and block.kind != "table"
        for number, line in _lines_of(block) if is_headed or block.kind != "code_block" else ():
            # In a tree of folders, an indented path is inside the last.
            found += _claiming(identity, number, line, is_headed and not plain(line).startswith(" "))
    # Beside a table, only a claim to be a file's one writer adds something. A duty is the last resort.
    least = 2 if has_a_section else int(not is_scribe or any(strength for strength, _ in found))
    return [clause for strength, clause in found if strength >= least]


def _claiming(identity: Document, number: int, line: Nodes, is_headed: bool) -> Iterator[tuple[int, Clause]]:
    """Each sentence that claims a file: with 2 as its one writer, with 1 as a writer, with 0 as a duty."""
    text = plain(line)
    for sentence in _SENTENCE.finditer(text):
        verb, (start, end) = _CLAIMS.search(sentence[0]), sentence.span()
        first = start + (verb.start() if verb else 0)
        if (verb or is_headed) and not read_wording(_part(line, start, first)).ends_denied:
            # Its paths stand between its verb and any dash or arrow.
            last = first + len(re.split(" [—→] ", text[first:end])[0])
            claims = read_clause(identity, number, _part(line, first, last)).claims
            strength = 2 if verb and verb["alone"] else int(is_headed or bool(verb and verb["plain"]))
            claims = [claim for claim in claims if strength or "/" in claim.pattern.text]
            if claims or (strength and "dans :" in sentence[0]):
                words = _part(line, start, end)
                yield strength, Clause(identity, number, words, claims=claims, unread=PathPattern(""))


def _part(line: Nodes, start: int, end: int) -> Nodes:
    return cut(cut(line, end, len(plain(line))), 0, start)


def _sections(body: Nodes, heading: re.Pattern[str]) -> Iterator[list[Node]]:
    for index, block in enumerate(body):
        if block.kind == "heading" and heading.match(fold(one_line(block.children))):
            yield section_after(body, index)


def section_after(body: Nodes, index: int) -> list[Node]:
    level = body[index].level
    return list(takewhile(lambda block: block.kind != "heading" or block.level > level, body[index + 1 :]))


def _clauses(identity: Document, blocks: Nodes) -> Iterator[Clause]:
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
            for number, line in _lines_of(block):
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


def _lines_of(block: Node) -> Iterator[tuple[int, Nodes]]:
    if block.kind == "code_block":
        code = enumerate(block.value.splitlines(), block.line + 1)
        yield from ((number, [Node("text", line)]) for number, line in code)
    elif block.kind != "table":
        inlines = [child for child in block.children if child.kind not in BLOCK_KINDS]
        yield from ((block.line + offset, line) for offset, line in enumerate(lines(inlines)) if line)
        yield from (
            found for child in block.children if child.kind in BLOCK_KINDS for found in _lines_of(child)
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

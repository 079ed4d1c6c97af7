"""Reads an identity's `Écrit où` section, and finds the other sentences in which it claims a file."""

import re
from collections.abc import Collection, Iterator
from itertools import chain, pairwise, takewhile

from ...source.names import fold, letters
from ...source.tree import Node, Nodes, Row, columns_of, lines, one_line, part, plain
from ..documents import Document
from .patterns import PathPattern
from .scopes import Clause, Scope, denies, forbids, read_clause

_ANYWHERE = PathPattern("")
_HEADING = re.compile(r"[\W\d]*ecrit ou\b")
_OTHER_HEADING = re.compile(r"[\W\d]*(?:ce qu.\w+ ecrit|(?:perimetre|zones?) d.ecriture|ecrit dans)")
_SENTENCE = re.compile(r"\S.*?(?:[.!?](?= +[A-ZÀ-Ý])|$)")
_ALONE = (
    r"(?:[ée]crivaine?|gardien(?:ne)?) (?:unique|exclusi\w+)|sole writer"
    r"|(?:seule?|unique) (?:[ée]crivaine?|gardien(?:ne)?|à écrire|écrit)"
)
_WRITER = rf"{_ALONE}|(?<!\w )[ée]cri[ts] (?:\w+ )?dans|^writes"
_DUTY = "met(?:tre)? à jour|maintenir|persiste"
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
_GIVES_PATHS = re.compile(
    r"\b(?:ecri[tsr]e?|persiste|writes?)\b|^\W*(?:(?:uniquement|seulement|dans)\b|\S*(?:/|\.\w))"
)


def read_declaration(identity: Document) -> Scope | None:
    """None where it has no such section."""
    sections = _sections(identity.body, _HEADING) if "crit o" in (identity.source.body or "").lower() else []
    blocks = list(chain(*sections))
    clauses = list(_clauses(identity, blocks))
    said = [*(line for block in blocks for _, line in _lines_of(block)), *(each.files for each in clauses)]
    writes_nothing = any(_WRITES_NOTHING.search(fold(one_line(line))) for line in said)
    return Scope(clauses, writes_nothing) if sections else None


def read_sentences(identity: Document, *, has_a_section: bool, is_scribe: bool) -> list[Clause]:
    """Beside a section, only a claim to be a file's one writer adds something. A duty is the last resort."""
    if has_a_section:
        return list(_claiming(identity, _ALONE))
    headed = set(chain(*_sections(identity.body, _OTHER_HEADING)))
    return list(_claiming(identity, _WRITER, headed)) or list(_claiming(identity, _DUTY) if is_scribe else ())


def _claiming(identity: Document, verbs: str, headed: Collection[Node] = ()) -> Iterator[Clause]:
    """Each leaves its scope open: it says where an agent writes, and not that it writes nowhere else."""
    declared = set(chain(*_sections(identity.body, _HEADING)))
    for above, block in pairwise([Node("rule"), *identity.body]):
        is_denied = block.kind == "list" and above.kind != "list" and denies(one_line(above.children))
        is_quoted = block.kind == "code_block" and block not in headed
        if block in declared or block.kind == "heading" or is_denied or is_quoted:
            continue
        for number, line in _lines_of(block):
            text = plain(line)
            # In a tree of folders, an indented path is inside the last.
            is_headed = block in headed and not text.startswith(" ")
            for sentence in _SENTENCE.finditer(text):
                verb, (start, end) = re.search(rf"(?i)\b(?:{verbs})\b", sentence[0]), sentence.span()
                first = start + (verb.start() if verb else 0)
                if (verb or is_headed) and not denies(text[start:first]):
                    # Its paths stand between its verb and any dash or arrow.
                    last = first + len(re.split(" [—→] ", text[first:end])[0])
                    claims = read_clause(identity, number, part(line, first, last)).claims
                    claims = [claim for claim in claims if verbs != _DUTY or "/" in claim.pattern.text]
                    if claims or "dans :" in sentence[0] or (verbs != _DUTY and "/" in text[first:last]):
                        words = part(line, start, end)
                        yield Clause(identity, number, words, claims=claims, unread=_ANYWHERE)


def _sections(body: Nodes, heading: re.Pattern[str]) -> list[list[Node]]:
    titles = ((n, fold(one_line(block.children))) for n, block in enumerate(body) if block.kind == "heading")
    return [section_after(body, index) for index, title in titles if heading.match(title)]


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
            denied = denies(one_line(block.children))
        elif block.kind != "quote" or is_all_quoted:
            for number, line in _lines_of(block):
                text, clause = fold(one_line(line)), read_clause(identity, number, line, denied=denied)
                gives_paths = _GIVES_PATHS.search(text) and "→" not in text
                if (clause.bans and not clause.claims) or (gives_paths and re.search(r"[/*]|\.\w", text)):
                    yield clause
                elif text.endswith(":"):
                    denied = denies(text)
                elif not has_table and letters(text):
                    unread = None if denied or "→" in text else _ANYWHERE
                    yield Clause(identity, number, line, unread=unread, is_prohibition=denied)
            denied &= block.kind != "list"


def _lines_of(block: Node) -> Iterator[tuple[int, Nodes]]:
    if block.kind == "code_block":
        code = enumerate(block.value.splitlines(), block.line + 1)
        yield from ((number, [Node("text", line)]) for number, line in code)
    elif block.kind != "table":
        yield from ((number, line) for number, line in enumerate(lines(block.inlines), block.line) if line)
        yield from chain(*map(_lines_of, block.blocks))


def _table(identity: Document, table: Node) -> Iterator[Clause]:
    columns = columns_of(table.children[0], _COLUMNS) if table.children else {}
    for row in (Row(each.line, each.children, columns) for each in table.children[1:] if each.children):
        if "files" not in columns:
            others = [cell for n, cell in enumerate(row.cells) if n not in columns.values()]
            written = [node for cell in others for node in (Node("text", " — "), *cell.children)][1:]
            yield Clause(identity, row.line, written, row["repo"], (), row["limits"], unread=_ANYWHERE)
        elif forbids(first := row.cells[0].children) and 0 not in columns.values():
            # "❌ brain/" under a column such as Zone.
            yield read_clause(identity, row.line, [*first, Node("text", " — "), *row["files"]], denied=True)
        elif any(cell.children for cell in row.cells):
            yield read_clause(identity, row.line, row["files"], row["repo"], row["section"], row["limits"])

"""Reads the scope of an identity that has no `Écrit où` section, and states one in other words.

Such words say where an agent writes, and not that it writes nowhere else: the scope stays open.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from ...source.names import fold
from ...source.tree import Node, Nodes, cut, one_line, plain
from ..documents import Document
from .declarations import clauses_in, lines_of, section_after
from .patterns import PathPattern
from .scopes import Clause, Scope, read_clause

_HEADING = re.compile(
    r"[\W\d]*(?:(?:ce qu|ou )\W?(?:il|elle|e j\W?) ?ecri[ts]|(?:perimetre|zones?|droits?) d\W?ecriture"
    r"|ecrit dans|writes to|write scope)\b"
)
_SENTENCE = re.compile(
    r"\W*(?:(?:il|elle|je|tu) )?(?:(?:est|suis|es) )?(?:l[ea] |l\W)?"
    r"(?:(?:ecrivaine?|gardien(?:ne)?|redact\w+) (?:unique|exclusi\w+) d"
    r"|(?:seule?|unique) (?:ecrivaine?|gardien(?:ne)?|a ecrire) d"
    r"|(?:n\W)?ecri[ts] (?:(?:uniquement|seulement|que) )?dans\b|sole writer|writes (?:only )?(?:to|in)\b)"
)
_UPDATES = re.compile(r"\b(?:met a jour|persiste|consigne)\b[^,.]* dans \S+/")
_SENTENCE_END = re.compile(r"(?<=[.!?]) +(?=[A-ZÀ-Ý])")
_DUTIES = re.compile(r"[\W\d]*perimetre\b")
_WRITING_DUTY = re.compile(r"\W*(?:creer|ecrire|maintenir|mettre a jour|persister)\b")


def read_other_words(identity: Document, *, is_scribe: bool) -> Scope | None:
    clauses = [*_under_headings(identity), *_in_sentences(identity)]
    if not clauses and is_scribe:
        clauses = _in_duties(identity) or _in_summary(identity)
    return Scope([replace(clause, unread=PathPattern("")) for clause in clauses]) if clauses else None


def _sections(identity: Document, heading: re.Pattern[str]) -> Iterator[list[Node]]:
    for index, block in enumerate(identity.body):
        if block.kind == "heading" and heading.match(fold(one_line(block.children))):
            yield section_after(identity.body, index)


def _under_headings(identity: Document) -> Iterator[Clause]:
    for section in _sections(identity, _HEADING):
        for clause in clauses_in(identity, section):
            # In "`notes/` → les brouillons", the arrow explains a path. An indented path is inside the last.
            path, arrow, _ = plain(clause.files).partition("→")
            if arrow and len(path.split()) == 1 and not path[0].isspace() and not clause.is_prohibition:
                yield replace(clause, claims=read_clause(identity, clause.line, [Node("text", path)]).claims)
            else:
                yield clause


def _in_sentences(identity: Document) -> Iterator[Clause]:
    declared = {block for section in _sections(identity, _HEADING) for block in section}
    for block in identity.body:
        if block.kind in ("paragraph", "list", "quote") and block not in declared:
            for number, line in lines_of(block):
                stating = (each for each in _sentences(line) if _SENTENCE.match(fold(one_line(each))))
                yield from filter(None, (_clause(identity, number, sentence) for sentence in stating))


def _clause(identity: Document, number: int, sentence: Nodes) -> Clause | None:
    """Its paths come before any dash. Without one, "Écrit dans un style sobre" is no scope."""
    text = plain(sentence)
    claims = read_clause(identity, number, cut(sentence, f"{text} — ".index(" — "), len(text))).claims
    is_a_scope = claims or re.search(r"ecrivain|dans *:", fold(text))
    return Clause(identity, number, sentence, claims=claims) if is_a_scope else None


def _sentences(line: Nodes) -> Iterator[Nodes]:
    text, start = plain(line), 0
    for end, following in (*(gap.span() for gap in _SENTENCE_END.finditer(text)), (len(text), 0)):
        yield cut(cut(line, end, len(text)), 0, start)
        start = following


def _in_duties(identity: Document) -> list[Clause]:
    """The items of `## Périmètre` such as "Maintenir `wiki/Home.md`", up to "Ne fait pas"."""
    found = []
    for block in next(_sections(identity, _DUTIES), ()):
        if block.kind != "list" and re.search(r"\b(?:pas|jamais|hors|interdit)", fold(one_line([block]))):
            break
        for number, line in lines_of(block) if block.kind == "list" else ():
            claims = [
                claim for claim in read_clause(identity, number, line).claims if "/" in claim.pattern.text
            ]
            if claims and _WRITING_DUTY.match(fold(one_line(line))):
                found.append(Clause(identity, number, line, claims=claims))
    return found


def _in_summary(identity: Document) -> list[Clause]:
    """Its first paragraph may say "…, met à jour les états dans `todo/<scope>.md`, …"."""
    for block in [block for block in identity.body if block.kind == "paragraph"][:1]:
        start, text = 0, plain(block.children)
        for part in text.split(", "):
            if _UPDATES.search(fold(part)):
                words = cut(cut(block.children, start + len(part), len(text)), 0, start)
                return list(filter(None, [_clause(identity, block.line, words)]))
            start += len(part) + 2
    return []

"""Answers one query outside a browser. It reads and weighs words as `assets/agentic/search/` does."""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

import snowballstemmer  # type: ignore[import-untyped]

from ...layouts.kinds import Kind
from ...source.names import letters
from ...workers import in_parallel
from ...world.documents import Document
from ..context import SiteContext
from ..exports.api import cards
from .records import Passage, Record, Text, in_shares
from .words import Spelling

_SMALL_WORDS = re.compile(r"an?d?|aux?|des?|du|en|et|in|la|les?|of|the|to|une?")
_CLAUSE = re.compile(r'["“«„]([^"“”«»]*)["“”»]|([^\s"“”«»„、。，]+)')
_ELISION = re.compile(r"^\W*(?:[cdjlmnst]|\w{0,5}qu)['’](?=\W?\w)|['’]s\W*$", re.IGNORECASE)
_PROTOCOL = re.compile(r"^(?:protocole?|proto|p)(?:no?)?p?0*(\d+)$")
_ACCENTED = {"ee": "ée", "iere": "ière", "ite": "ité", "erent": "èrent"}
"""The French stemmer needs the accents of these endings."""
_FIELDS = 4, 2.2, 1
"""The weights of a title, a heading and a body."""
_SAME, _FORM, _COMPLETION = 1, 0.7, 0.35
_EXCERPT_WORDS = 32
_FRENCH, _ENGLISH = map(snowballstemmer.stemmer, ("french", "english"))


class Hit(NamedTuple):
    source: str
    line: int
    label: str
    url: str
    excerpt: str


class _Clause(NamedTuple):
    """Words that must follow each other: a quoted phrase, `P-020`, or just one."""

    words: list[str]
    is_quoted: bool

    @property
    def start(self) -> str:
        """What each form of its last word begins with."""
        word = self.words[-1]
        return word if self.is_quoted else word[: max(2, min(map(len, _stems(word))) - 2)]


class _Row(NamedTuple):
    source: str
    text: tuple[object, ...]
    """The same for all the passages of one page or entry."""
    day: str
    passage: Passage
    columns: tuple[str, str, str]
    """The words of its title, its heading and its body."""


def search(
    context: SiteContext,
    records: Iterable[Record],
    query: str,
    keeps: Callable[[Text, Passage], bool],
    workers: int = 1,
) -> Iterator[Hit]:
    """Best first: what the query names, passages with all its words, then pages that hold them apart."""
    spell, query = Spelling().words, unicodedata.normalize("NFC", query)
    clauses, named = _clauses(query, spell), _named(context, query)
    starts = [f" {clause.start}" for clause in clauses]

    def may_match(document: Document) -> bool:
        """Ballots take long to read, so a session is first looked through as it is written."""
        if document.kind is not Kind.SESSION:
            return True
        written = f"{document.path} {[field.value for field in document.fields]} {document.source.body}"
        joined = spell(html.unescape(written)).replace(" ", "")
        return all(start.lstrip() in joined for start in starts)

    def rows_in(texts: Iterable[Text]) -> list[_Row]:
        """Only those that may match, as a worker must send them back."""
        rows = []
        for text in texts:
            for passage in filter(partial(keeps, text), text.passages()):
                title, heading = spell(passage.title), spell(passage.heading)
                body = f"{spell(passage.byline)} {spell(passage.text)}"
                if passage.url in named or any(map(f" {title} {heading} {body}".__contains__, starts)):
                    rows.append(_Row(text.source, text.order, text.day, passage, (title, heading, body)))
        return rows

    tasks = [partial(rows_in, texts) for texts in in_shares(context, records, may_match)]
    with in_parallel(tasks, workers, here_too=True) as results:
        rows = [row for result in results for row in result]
    scores, terms = _scores(rows, clauses)
    first = [number for number, row in enumerate(rows) if row.passage.url in named]
    seen = set()
    for row in (rows[number] for number in (*first, *_ranked(rows, scores, spell(query.lower())))):
        if (passage := row.passage).url not in seen:
            seen.add(passage.url)
            excerpt = _excerpt(passage.text, terms, spell)
            yield Hit(row.source, passage.line, passage.label[:200], passage.url, excerpt)


def _clauses(query: str, spell: Callable[[str], str]) -> list[_Clause]:
    """Small words only affect the order, unless there is no other."""
    every = [
        _Clause(words, not run)
        for phrase, run in _CLAUSE.findall(query.lower())
        if (words := spell(phrase or _ELISION.sub("", run)).split())
    ]
    return [c for c in every if c.is_quoted or not _SMALL_WORDS.fullmatch(" ".join(c.words))] or every


def _named(context: SiteContext, query: str) -> set[str]:
    """The addresses of the agents and protocols that the whole query names."""
    agent = context.links.agent(query.strip()) if query.lstrip().startswith("@") else None
    key = _PROTOCOL.sub(r"p\1", letters(agent.slug if agent else query))
    return {card["url"] for names, card in cards(context) if key and key in map(letters, names)}


@cache
def _stems(word: str) -> tuple[str, str]:
    accented = re.sub(r"(?:ee|iere|ite)(?=s?$)|erent$", lambda ending: _ACCENTED[ending[0]], word)
    return _FRENCH.stemWord(accented), _ENGLISH.stemWord(word)


def _spellings(clause: _Clause, terms: set[str], is_last: bool) -> dict[str, float]:
    """The terms that may stand for its last word, each with a weight."""
    word = clause.words[-1]
    if clause.is_quoted or word.isdigit():
        return {word: _SAME}

    def is_form(term: str) -> bool:
        return any(len(stem) > 2 and stem == _stems(term)[n] for n, stem in enumerate(_stems(word)))

    forms = dict.fromkeys(filter(is_form, terms if word.isalpha() else ()), _FORM)
    is_unfinished = (is_last and len(word) > 3) or not (forms or word in terms)
    completions = {term: _COMPLETION for term in terms if is_unfinished and term.startswith(word)}
    return completions | forms | {word: _SAME}


def _scores(rows: Sequence[_Row], clauses: Sequence[_Clause]) -> tuple[list[dict[int, float]], set[str]]:
    """For each clause, the score of each row that holds it. Then the words that were looked for."""
    scores, found = [], set[str]()
    texts = [
        (n, f" {c}", factor)
        for n, row in enumerate(rows)
        for c, factor in zip(row.columns, _FIELDS, strict=True)
    ]
    for clause in clauses:
        last, before = rf" ({clause.start}\S*)", "".join(f" {word} *" for word in clause.words[:-1])
        near = [each for each in texts if f" {clause.start}" in each[1]]
        terms = {term for _, text, _ in near for term in re.findall(last, text)}
        weights, best = _spellings(clause, terms, clause is clauses[-1]), defaultdict[int, float](float)
        found.update(weights)
        for number, text, factor in near:
            for term in weights.keys() & re.findall(f"(?={before}{last})", text):
                best[number] = max(best[number], weights[term] * factor)
        # A rare word counts more.
        scores.append({number: score / (4 + len(best).bit_length()) for number, score in best.items()})
    return scores, found


def _ranked(rows: Sequence[_Row], scores: Sequence[dict[int, float]], typed: str) -> Iterator[int]:
    def rank(number: int) -> tuple[float, str]:
        """The words as typed count more, most of all in a short title. The newest of equals comes first."""
        holding = [len(words) for words in rows[number].columns if words and f" {typed} " in f" {words} "]
        score = sum(each.get(number, 0) for each in scores)
        return score * (1.5 + len(typed) / min(holding) / 2 if holding else 1), rows[number].day

    by_text, anywhere = defaultdict(list), set[int]().union(*scores)
    together = anywhere.intersection(*scores)
    yield from sorted(together, key=rank, reverse=True)
    for number in sorted(anywhere, key=rank, reverse=True):
        by_text[rows[number].source, rows[number].text].append(number)
    for numbers in by_text.values():
        if together.isdisjoint(numbers) and all(each.keys() & numbers for each in scores):
            # The title says which page is meant, and the other words which part of it.
            yield next((number for number in numbers if not rows[number].passage.title), numbers[0])


def _excerpt(text: str, terms: set[str], spell: Callable[[str], str]) -> str:
    runs = text.split()
    held = [terms.intersection(spell(run).split()) for run in runs]
    places = (index for index, words in enumerate(held) if words)
    best = max(places, key=lambda at: len(set().union(*held[at : at + _EXCERPT_WORDS - 8])), default=0)
    start = max(0, min(best - 8, len(runs) - _EXCERPT_WORDS))
    # A run may be a whole sentence of Chinese, or a long address.
    shown = " ".join(runs[start : start + _EXCERPT_WORDS])[:400]
    return "…" * bool(start) + shown + "…" * (len(shown) < len(" ".join(runs[start:])))

"""Tells which spellings name the same option."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

from ...source.names import caseless, fold
from .tokens import Rank

_IGNORED = re.compile(r"""[\s'’‘ʼ`´"“”„«»‹›*]""")
_ARTICLE = re.compile(r"(?:(?:le|la|les|the|option) |l['’])(?=.)")
_NOT_A_NAME = re.compile(r"[^\w+#]|_")
_SHORTEST_MISSPELT = 5


def exact_key(option: str) -> str:
    return "".join(caseless(option).split())


@lru_cache(maxsize=4096)
def option_key(option: str) -> str:
    """The same across case, spacing, accents, apostrophes, quotation marks and a final stop."""
    return _IGNORED.sub("", fold(option)).rstrip(".,;") or exact_key(option)


def is_blank(option: str) -> bool:
    return option_key(option) in ("abstention", "abstain", "voteblanc")


def are_coherent(ranks: Iterable[Rank]) -> bool:
    """Whether no rank is 0 and no option holds two."""
    placed = {(exact_key(rank.option), rank.number) for rank in ranks}
    return len(dict(placed)) == len(placed) and all(number for _, number in placed)


class Options:
    """The options of one session, each under its commonest spelling."""

    def __init__(self, ballots: Sequence[Sequence[Rank]]) -> None:
        self._ballots = ballots
        spellings = Counter(rank.option for ballot in ballots for rank in ballot)
        self._kept_apart: set[str] = set()
        if len({option_key(spelling) for spelling in spellings}) < len(spellings):
            for ballot in ballots:
                keys = Counter({exact_key(rank.option): option_key(rank.option) for rank in ballot}.values())
                self._kept_apart.update(key for key, count in keys.items() if count > 1)
        # The last one wins: the commonest, whatever the order of the ballots.
        ordered = sorted(spellings, key=lambda name: (spellings[name], -len(name), name))
        self._names = {self._key(name): name for name in ordered}

    def __len__(self) -> int:
        return len(self._names)

    def _key(self, spelling: str) -> tuple[str, str]:
        key = option_key(spelling)
        return key, exact_key(spelling) if key in self._kept_apart else ""

    def named(self, spelling: str) -> str | None:
        return self._names.get(self._key(spelling))

    def meant(self, written: str) -> str | None:
        """As `named`, but also from `.live` or `le Nord`, where only one option fits."""
        if name := self.named(written):
            return name
        words = _words(written)
        fits = [
            name
            for name, own in self._words.items()
            if words and words in (own[: len(words)], own[-len(words) :])
        ]
        return fits[0] if len(fits) == 1 else None

    def mentioned(self, text: str) -> set[str]:
        words = f" {' '.join(_NOT_A_NAME.sub(' ', fold(text)).split())} "
        return {name for name, own in self._words.items() if own and f" {' '.join(own)} " in words}

    @cached_property
    def _words(self) -> dict[str, list[str]]:
        return {name: _words(name) for name in self._names.values()}

    def lookalikes(self) -> Iterator[tuple[str, str]]:
        """Pairs that may be one option: no ballot ranks both, and one is the other cut short or misspelt."""
        by_form: defaultdict[str, list[str]] = defaultdict(list)
        for name, words in self._words.items():
            by_form["".join(words)].append(name)
        by_form.pop("", None)
        pairs = {
            (min(name, other), max(name, other))
            for name, words in self._words.items()
            for form in _near_forms(words)
            for other in by_form.get(form, ())
            if other != name
        }
        ranked = [{self.named(rank.option) for rank in ballot} for ballot in self._ballots] if pairs else []
        return (pair for pair in sorted(pairs) if not any(names.issuperset(pair) for names in ranked))


def _words(option: str) -> list[str]:
    folded = fold(option)[:200]
    article = _ARTICLE.match(folded)
    return _NOT_A_NAME.sub(" ", folded[article.end() if article else 0 :]).split()


def _near_forms(words: list[str]) -> Iterator[str]:
    for count in range(1, len(words) + 1):
        yield "".join(words[:count])
        yield "".join(words[-count:])
    whole = "".join(words)
    for n in range(len(whole)) if len(whole) >= _SHORTEST_MISSPELT else ():
        if whole[n].isalpha():
            yield whole[:n] + whole[n + 1 :]
            yield whole[:n] + whole[n + 1 : n + 2] + whole[n] + whole[n + 2 :]

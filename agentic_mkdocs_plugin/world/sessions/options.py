"""The closed set of a ranking's options, and which of them a spelling names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

from ...source.names import caseless, fold, letters
from .model import Rank
from .words import BLANKS

_IGNORED = str.maketrans("", "", " '’‘ʼ`´\"“”„«»‹›*")
_ARTICLE = re.compile(r"\A\W*(?:(?:le|la|les|the|option) |l['’])(?=.)")
_WORD = re.compile(r"(?:[^\W_]|[+#])+")
_REMARK = re.compile(r" [—–:-] |[(),;]|: ")
_JOINED = re.compile(r"([=/])| (?:et|ou|and|or|&|\+|>|puis) ")
_SHORTEST_MISSPELT = 5


def _exact_key(option: str) -> str:
    return "".join(caseless(option).split())


@lru_cache(maxsize=4096)
def _key(option: str) -> str:
    """The same across case, spacing, accents, apostrophes, quotation marks and a final stop."""
    return fold(option).translate(_IGNORED).rstrip(".,;") or _exact_key(option)


@lru_cache(maxsize=4096)
def words_in(option: str) -> tuple[str, ...]:
    """Without its article and its emoji."""
    return tuple(_WORD.findall(_ARTICLE.sub("", fold(option)[:200])))


def are_coherent(ranks: Iterable[Rank]) -> bool:
    """Whether no rank is 0 and no option holds two."""
    placed = {(_exact_key(rank.option), rank.number) for rank in ranks}
    return len(dict(placed)) == len(placed) and all(number for _, number in placed)


class Options:
    """Each option has its commonest plain spelling. Two spellings that one ballot ranks are two options."""

    def __init__(self, ballots: Sequence[Sequence[Rank]]) -> None:
        counts = Counter(rank.option for ballot in ballots for rank in ballot)
        self._rankers: defaultdict[str, set[int]] = defaultdict(set)
        for index, ballot in enumerate(ballots):
            for rank in ballot:
                self._rankers[_exact_key(rank.option)].add(index)
        self.ballots_of: dict[str, set[int]] = {}
        """For each option, the ballots that rank it."""
        self._by_key: defaultdict[str | tuple[str, ...], list[str]] = defaultdict(list)
        self._meanings: dict[str, Sequence[str] | None] = {}
        # A plain name comes first, so that a longer one finds the options that it is made of.
        for spelling in sorted(counts, key=lambda s: (len(words_in(s)), -counts[s], len(s), s)):
            meaning = self._meanings[spelling] = self._meaning(spelling)
            if meaning == [spelling]:
                for key in (_key(spelling), words_in(spelling)):
                    self._by_key[key].append(spelling)
            for option in meaning or ():
                self.ballots_of.setdefault(option, set()).update(self._rankers[_exact_key(spelling)])

    def _meaning(self, spelling: str) -> Sequence[str] | None:
        """No option for a blank, several for a tie; None where it holds several and is no plain tie."""
        rankers = self._rankers[_exact_key(spelling)]

        def found(text: str) -> str | None:
            for name in self._by_key.get(_key(text), []) + self._by_key.get(words_in(text) or "", []):
                if _exact_key(name) == _exact_key(spelling) or rankers.isdisjoint(self.ballots_of[name]):
                    return name
            return None

        parts = _REMARK.split(spelling)
        if letters(parts[0]) in BLANKS:
            return []
        if whole := found(spelling):
            return [whole]
        pieces = _JOINED.split(parts[0])
        joined = [found(piece) for piece in pieces[::2]]
        if len(joined) > 1 and (all(joined) or ("=" in pieces and any(joined))):
            return list(filter(None, joined)) if all(joined) and all(pieces[1::2]) else None
        named = set(filter(None, map(found, parts)))
        return None if len(named) > 1 else list(named) or [spelling]

    def resolved(self, ranks: Sequence[Rank]) -> tuple[list[Rank], bool]:
        """The ranks under the options' own names, and whether all of them were understood."""
        meanings = [(rank.number, self._meanings.get(rank.option, [rank.option])) for rank in ranks]
        placed = {option: number for number, options in reversed(meanings) for option in options or ()}
        found = [
            Rank(n, option) for n, options in meanings for option in options or () if placed[option] == n
        ]
        return list(dict.fromkeys(found)), all(options is not None for _, options in meanings)

    def named(self, written: str) -> str | None:
        found = self._meanings.get(written) or self._by_key.get(_key(written))
        found = found or self._by_key.get(words_in(written) or "")
        return found[0] if found and len(found) == 1 else None

    def meant(self, written: str) -> str | None:
        """As `named`, but also from `.live` or `Nord (ex æquo)`, where only one option fits."""
        words = words_in(head := _REMARK.split(written)[0])
        fits = [
            o for o in self.ballots_of if words in (words_in(o)[: len(words)], words_in(o)[-len(words) :])
        ]
        return self.named(written) or self.named(head) or (fits[0] if words and len(fits) == 1 else None)

    @cached_property
    def pattern(self) -> str:
        """Finds any of them in folded text."""
        names = sorted(filter(None, map(words_in, self.ballots_of)), key=lambda words: -len(words))
        either = "|".join(r"[\W_]{0,3}".join(map(re.escape, words)) for words in names)
        return rf"(?<!\w)(?:{either or '(?!)'})(?![\w+#'’])"

    def lookalikes(self) -> list[tuple[str, str]]:
        """Pairs that may be one option: no ballot ranks both, and one is the other cut short or misspelt."""
        by_form: defaultdict[str, list[str]] = defaultdict(list)
        for name in self.ballots_of:
            for form in {"".join(words_in(each)) for each in (name, _REMARK.split(name)[0])} - {""}:
                by_form[form].append(name)
        pairs = {
            (min(name, other), max(name, other))
            for name, ballots in self.ballots_of.items()
            for form in _near_forms(words_in(name))
            for other in by_form.get(form, ())
            if ballots.isdisjoint(self.ballots_of[other])
        }
        return sorted(pairs)

    def fall_into_groups(self) -> bool:
        """`A`, `B` beside `Digue`, `Écluse`. A lone option is a group only if its name is a letter."""
        groups: list[tuple[set[int], list[str]]] = []
        for name, ballots in self.ballots_of.items():
            joined = [group for group in groups if not ballots.isdisjoint(group[0])]
            groups = [group for group in groups if ballots.isdisjoint(group[0])]
            groups.append(
                (ballots.union(*(g[0] for g in joined)), [name, *(n for g in joined for n in g[1])])
            )
        are_letters = {all(len(letters("".join(words_in(n)))) == 1 for n in names) for _, names in groups}
        return len(are_letters) > 1 or sum(len(names) > 1 for _, names in groups) > 1


def _near_forms(words: Sequence[str]) -> Iterator[str]:
    for count in range(1, len(words) + 1):
        yield "".join(words[:count])
        yield "".join(words[-count:])
    whole = "".join(words)
    for n in range(len(whole)) if len(whole) >= _SHORTEST_MISSPELT else ():
        if whole[n].isalpha():
            yield whole[:n] + whole[n + 1 :]
            yield whole[:n] + whole[n + 1 : n + 2] + whole[n] + whole[n + 2 :]

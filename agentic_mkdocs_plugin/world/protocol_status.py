"""The words in which a protocol's status is written."""

import re

from ..source.names import fold, letters
from ..source.tree import Nodes, plain, unstruck, walk

STATUSES = ("actif", "proposé", "suspendu", "déprécié")

_SPELLINGS = (
    r"actif|active|en vigueur|reactivee?|retablie?",
    r"propose[ed]?",
    r"suspendue?|suspended",
    r"(?:depreci|abrog|archiv)e[ed]?|obsolete|cadu(?:c|que)|remplacee? par|deprecated|superseded"
    r"|(?:n.est )?plus (?:en vigueur|actif|active|appliquee?)|ne s.applique plus",
)
"""Folded, in the order of STATUSES."""
_WORD = re.compile(rf"\b(?:{'|'.join(f'({spellings})' for spellings in _SPELLINGS)})\b")
_NOUN = re.compile(
    r"\b(?:suspend|suspension|depreciation|deprecation|abrogation|reactivation|rescinded|repealed|retired)\b"
)
_BECOMES = re.compile(r"[→⇒⟶➜➔➡]|[-=]+>|\b(?:puis|d[ée]sormais|maintenant|devenue?)\b", re.IGNORECASE)
_REMARK = re.compile(r"(?<=[^\s→>]) ?(?:\([^()]*\)|(?: [—–] |;).*)")
_LEAD_IN = re.compile(
    r"\W*(?:!\w+\W*)?(?:(?:attention|avertissement|note|important|warning)\W+)?"
    r"(?P<subject>(?:(?:ce|le|this) protocole?|p.(?P<number>\d+)) (?:(?:est|a ete|is|desormais|now) )*)?"
)
_AFTER_A_BANNER = re.compile(r" *(?:$|[^\w\s'’,]|\d|(?:le|depuis|par|jusqu\w*|au|since|by|p.\d+)\b)")


def latest_value(written: str) -> str:
    """`pivot → fondateur` is `fondateur`."""
    return _BECOMES.split(written)[-1].strip()


def read_status(written: str) -> tuple[str, str]:
    """The first status or that at an arrow's end, else the text itself; and the words that follow it."""
    # An arrow inside a remark, as in "actif (§2 → abrogé)", is not the status's own.
    steps = _BECOMES.split(_REMARK.sub("", written))
    *earlier, last = map(opening_status, steps)
    if last:
        return last, " ".join([steps[-1], *_REMARK.findall(written)])
    # "déprécié → P-012" names a successor, but "actif → à revoir" is no longer plainly active.
    return (earlier[-1], steps[-1]) if earlier and earlier[-1] not in ("", "actif") else (written, "")


def opening_status(written: str) -> str:
    word = _WORD.match(re.sub("^[^a-z]+", "", fold(written)))
    return _status(word) if word else ""


def contradicts(written: str, status: str, *, is_quoted: bool) -> bool:
    """Whether it names another status. Every protocol was once proposed, so that word says nothing new."""
    text = fold(written)
    named = set(map(_status, _WORD.finditer(text)))
    if status == "proposé" and re.search(r"\badopte[de]? (?:le|on|par|by)\b", text):
        return True
    if status == "actif" and is_quoted and _is_an_unknown_banner(written):
        return True
    return bool(named - {status, "proposé"} or (status not in named and _NOUN.search(text)))


def status_in_banner(inlines: Nodes, number: int) -> str:
    """Of a line that opens with a status in bold or in capitals, or with "Ce protocole est suspendu"."""
    line = unstruck(inlines)
    text = fold(line)
    lead_in = _LEAD_IN.match(text)
    word = _WORD.match(text, lead_in.end()) if lead_in else None
    if not lead_in or not word or int(lead_in["number"] or number) != number:
        return ""
    rest = text[word.end() :]
    if _status(word) == "proposé" and rest.startswith((" par", " le")):
        return ""
    if word[0] in map(fold, filter(str.isupper, re.findall(r"\w+", line))) or not letters(rest):
        return _status(word)
    is_bold = any(word[0] in fold(plain(node.children)) for node in walk(inlines) if node.kind == "strong")
    return _status(word) if (is_bold or lead_in["subject"]) and _AFTER_A_BANNER.match(rest) else ""


def _is_an_unknown_banner(text: str) -> bool:
    """Whether it opens with a word in capitals, such as RETIRED, that is no status and no "NOTE"."""
    word = re.match(r"\W*([^\W\d]{5,})\b(?!\]|\.\w)", text)
    is_known = opening_status(text) or (word and _LEAD_IN.fullmatch(f"{fold(word[1])} "))
    return bool(word and word[1].isupper() and not is_known)


def status_in_title(title: str) -> str:
    """Of a title such as "Le silence (déprécié)", "[SUSPENDU] Le silence" or "Le silence — abrogé"."""
    asides = (fold(a or b) for a, b in re.findall(r"[(\[]([^()\[\]]*)|[—–] (.*)", title))
    words = ((_WORD.match(aside), aside) for aside in asides)
    return next((_status(w) for w, aside in words if w and _AFTER_A_BANNER.match(aside, w.end())), "")


def _status(word: re.Match[str]) -> str:
    return STATUSES[(word.lastindex or 1) - 1]

"""The words in which a protocol's status is written."""

import re

from ..source.names import fold

STATUSES = ("actif", "proposé", "suspendu", "déprécié")

_SPELLINGS = {
    "actif": r"actif|active|en vigueur|reactivee?|retablie?",
    "proposé": r"propose[ed]?",
    "suspendu": r"suspendue?|suspended",
    "déprécié": r"(?:depreci|abrog|archiv)e[ed]?|obsolete|cadu(?:c|que)|remplacee? par|deprecated|superseded"
    r"|(?:n.est )?plus (?:en vigueur|actif|active|appliquee?)|ne s.applique plus",
}
_WORD = re.compile(rf"\b(?:{'|'.join(f'({spellings})' for spellings in _SPELLINGS.values())})\b")
_BECOMES = re.compile(r"[→⇒⟶➜➔➡]|[-=]+>|\b(?:puis|d[ée]sormais|maintenant|devenue?)\b", re.IGNORECASE)
_OF_THE_PAST_OR_ANOTHER = re.compile(r"\b(?:ancien\w*|ex|etait|ete|avant|auparavant|apres|du|non|p.\d+)\b")
_LEAD_IN = re.compile(
    r"\W*(?:!\w+\W*)?(?:(?:attention|avertissement|note|important|warning)\W+)?"
    r"(?P<subject>(?:(?:ce|cette|le|la|this) )?(?:protocole?|regle|fiche|p.(?P<number>\d+)) "
    r"(?:(?:est|a ete|is|desormais|maintenant|temporairement|now) )*)?"
)
_AFTER_A_BANNER = re.compile(r" *(?:$|[^\w\s'’,]|\d|(?:le|depuis|par|jusqu\w*|en|au|pour|since|by|p.\d+)\b)")


def latest_value(written: str) -> str:
    """`pivot → fondateur` is `fondateur`."""
    return _BECOMES.split(written)[-1].strip()


def read_status(written: str) -> str:
    """One of STATUSES, else the text itself."""
    *earlier, last = map(_opening_status, _BECOMES.split(written))
    if last:
        return last
    # "déprécié → P-012" names a successor, but "actif → à revoir" is no longer plainly active.
    return earlier[-1] if earlier and earlier[-1] not in ("", "actif") else written


def status_in_remark(written: str) -> str:
    """What "actif (suspendu depuis mai)" says after its first word."""
    text = fold(latest_value(written))
    if _OF_THE_PAST_OR_ANOTHER.search(re.sub(r"\bpar p.\d+", "par", text)):
        return ""
    later = map(_status, list(_WORD.finditer(text))[1:])
    return next((status for status in later if status in ("suspendu", "déprécié")), "")


def status_in_banner(line: str, number: int) -> str:
    """Of a line such as "⚠️ DÉPRÉCIÉ : voir P-012" or "Ce protocole est suspendu"."""
    text = fold(line)
    lead_in = _LEAD_IN.match(text)
    assert lead_in
    word = _WORD.match(text, lead_in.end())
    if not word or int(lead_in["number"] or number) != number:
        return ""
    rest = text[word.end() :]
    if _status(word) == "proposé" and re.match(r" (?:par|le)\b", rest):
        return ""
    is_in_capitals = word[0] in map(fold, filter(str.isupper, re.findall(r"\w+", line)))
    is_whole = is_in_capitals or word[0].endswith(" par") or _AFTER_A_BANNER.match(rest)
    # "Un protocole déprécié reste" and "Le protocole suspendu attend" are rules, and no banners.
    has_a_verb = len((lead_in["subject"] or "").split()) > 2
    return _status(word) if is_whole or has_a_verb else ""


def status_in_title(title: str) -> str:
    """Of a title such as "Le silence (déprécié)", "[SUSPENDU] Le silence" or "Le silence — abrogé"."""
    asides = (a or b for a, b in re.findall(r"[(\[]([^()\[\]]*)|[—–] (.*)", title))
    return next(filter(None, (status_in_banner(aside, 0) for aside in asides)), "")


def _opening_status(written: str) -> str:
    word = _WORD.match(re.sub("^[^a-z]+", "", fold(written)))
    return _status(word) if word else ""


def _status(word: re.Match[str]) -> str:
    return STATUSES[(word.lastindex or 1) - 1]

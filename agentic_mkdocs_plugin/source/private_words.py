"""The one vocabulary by which a name, a value, a title, a banner or a section says "not for the public".

A label says that and nothing else: `Notes privées` is one, and `Private methods` is not.
"""

import re
from functools import lru_cache

from .decoding import without_mojibake
from .names import fold

# All three see folded words, with one space between them.
_PRIVATE = (
    r"(?:priv(?:ate?|ee?|ad[oa]|ato)|confiden[tc]i[ae]l(?:le)?|vertraulich|secret[eo]?|geheim|perso"
    r"|personal|personn?el(?:le)?|intern(?:al|e|o)|restricted|restreinte?|sensitive|sensible|classified|hidden"
    r"|draft|brouillon|entwurf|borrador|unpublished|unlisted|embargo(?:ed)?|nda|pii"
    r"|password|credential|identifiant)s?|mots? de passe|mdp|tlp (?:red|amber|rouge)|off the record"
    r"|(?:team|staff|eyes|members?|employees?|admins?|owner|me|family) only|entre nous|huis clos"
    r"|(?:equipe|moi) (?:seule(?:ment)?|uniquement)|reservee?s? (?:a l equipe|aux membres|a la direction)"
)
_PROHIBITION = (
    r"(?:do ?not|don ?t|never|not|non?|pas|jamais|nicht)"
    r"(?: (?:for|to|be|meant|pour|a|destinee?|la|le|etre))*"
    r" ?(?:publi|shar|distribu|diffus|partag|divulg|disclos|circulat|forward|export|external|veroffentl)\w*"
    r"|(?:publication|diffusion|partage) interdite?"
)
_FILLER = (
    r"(?:note|doc|document|file|fichier|page|section|part|partie|content|contenu|info|information|data|donnee"
    r"|memo|comment|commentaire|remark|remarque|thought|stuff|folder|dossier|journal|diary|version|copy)s?"
)
_QUALIFIER = (
    r"strict(?:ly|ement)?|highly|hautement|very|tres|top|only|uniquement|seulement|use|usage|for|company|my|mes"
    r"|and|et|under|sous|keep|garder|this|ce|cette|ceci|is|est|a|an|un|une|please|merci|de|streng|yet|encore"
)
_LABEL = re.compile(
    rf"(?:(?:{_FILLER}|{_QUALIFIER}) )*(?:{_PRIVATE})(?: (?:{_PRIVATE}|{_FILLER}|{_QUALIFIER}|v?\d+))*"
    rf"|(?:{_FILLER} (?:{_PRIVATE})|(?:{_PRIVATE}) {_FILLER}) (?:on|about|for|from|sur|pour|de|du|des) .+"
    rf"|(?:(?:{_PRIVATE}|{_FILLER}|{_QUALIFIER}|must|should|ne|doit) )*(?:{_PROHIBITION})(?: .+)?"
)
_PARTS = re.compile(r"[()\[\]{}:;,.!|/·•—–]| -+ |--")
_WORD = re.compile(r"[^\W_]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_SHOUTED_START = re.compile(r"\W*((?:[A-ZÉ]+[\s_-]+)+)(?=[A-ZÉ]?[a-zà-ÿ])")
_LOCKS = ("🔒", "🔐")


@lru_cache(maxsize=2**14)
def is_private_label(text: str) -> bool:
    """Whether a short text is a label, or sets one apart by punctuation or capitals: `Budget (privé)`."""
    text = without_mojibake(text)
    shouted = _SHOUTED_START.match(text)
    parts = (text, *_PARTS.split(text), shouted[1] if shouted else "")
    return text.strip() in _LOCKS or any(_LABEL.fullmatch(words_of(part)) for part in parts)


def words_of(text: str) -> str:
    """`usageInterne` and `Usage-interne` both give `usage interne`."""
    return " ".join(_WORD.findall(fold(_CAMEL_HUMP.sub(" ", text))))

"""The one vocabulary by which a name, a value, a title, a banner or a section says "not for the public".

A label says that and nothing else: `Notes privées` is one, and `Private methods` is not.
"""

import re
from functools import lru_cache

from .decoding import without_mojibake
from .names import fold

# The patterns in lower case see folded words, with one space between them.
_PHRASE = (
    r"tlp (?:red|amber|rouge)|off the record|entre nous|huis clos|eyes only|private notes?|notes? privees?"
    r"|(?:off|out of) (?:the|my|our) (?:public )?(?:web)?site|hors (?:du )?site"
    r"|(?:for the|pour l\w*) \w+ (?:only|seulement|uniquement)|reservee?s? (?:aux?|a la?) \w+"
)
_PRIVATE = (
    r"(?:(?:priv(?:ate?|ee?|ad[oa]|ato)|confiden[tc]i[ae]l(?:le)?|vertraulich|geheim|perso|personal|personn?el(?:le)?"
    r"|intern(?:al|e|o)|restricted|restreinte?|sensitive|sensible|classified|hidden|draft|brouillon|entwurf"
    r"|borrador|unpublished|unlisted)(?:(?<!internal)s)?|secret[eo]?s?|embargo(?:ed)?|nda|pii|wip"
    r"|(?:team|staff|members?|employees?|owner|me|family|equipe|moi)"
    rf" (?:only|seule?|seulement|uniquement)|pour moi|just for me|{_PHRASE})"
)
_NOTE = (
    r"(?:note|doc|document|file|fichier|page|section|part|partie|content|contenu|info|information|data|donnee"
    r"|memo|comment|commentaire|remark|remarque|thought|stuff|folder|dossier|journal|diary|version|copy)s?"
)
_SMALL_WORD = (
    r"strict(?:ly|ement)?|highly|hautement|very|tres|top|only|uniquement|seulement|use|usage|for|pour|company|my|mes"
    r"|and|et|under|sous|keep|this|these|ce|cette|ceci|is|are|est|a|please|merci|de|diffusion|yet|v?\d+|z+"
    r"|ces|sont|all|tout|whole|everything|here|ici|it|ca|must|should|doi\w+|stays?|remains?|rest\w+|garder"
)
_PLAIN = rf"(?:{_NOTE}|{_SMALL_WORD})"
_PUBLISH = r"(?:publi|shar|distribu|diffus|partag|divulg|disclos|circulat|forward|export|extern|transm)\w*"
_OUTSIDE = (
    r"(?:sur|pour|on|for|to) (?:le|the) (?:web)?(?:site|blog)|en ligne|online|sortir|leave (?:the|this)"
)
# A negation, then going out. With an indefinite object it is advice about other things: "never share a key".
_PROHIBITION = (
    r"(?:do ?not|don ?t|never|non(?= destin)|not(?= (?:for|to|be|meant|intended|on) )"
    r"|(?:ne (?:\w+ ){0,2})?(?:pas|jamais))"
    rf"(?: (?:to|be|for|meant|intended|pour|destinee?|a|etre|l[ae])){{0,3}}"
    rf"(?: ?{_PUBLISH}|(?: \w+){{0,2}} (?:{_OUTSIDE}))"
    r"\b(?! (?:an?|une?|des?|your|vos|votre|any|(?:secret|password|credential)s?)\b)"
)
_NO_LINK = r"(?:(?!(?:not?|non|pas|plus|longer|vs|or|ou|and|et|to|is|go\w*)\b)\w+ )"
_LABEL = (
    rf"(?:{_PLAIN} )*(?:{_PRIVATE}|(?:no[nt]?|nicht) ?{_PUBLISH}|{_PUBLISH} interdite?|ne {_PUBLISH} pas)"
    rf"(?: {_PRIVATE}| {_PLAIN})*"
    rf"|(?:{_NOTE} {_PRIVATE}|{_PRIVATE} {_NOTE}) (?:on|about|for|from|sur|pour|de|du|des) .+"
    rf"|(?:{_PRIVATE} |{_PLAIN} )*{_PROHIBITION}(?: .+)?"
    # A mild word must be the whole label. These count beside a few words too, but not in a clause.
    rf"|(?!.*\b(?:qui|what|why|pourquoi)\b)(?:(?:.+ )?{_NO_LINK}"
    rf"(?:confidenti[ae]l(?:le)?|do not {_PUBLISH}|ne pas {_PUBLISH})"
    rf"|{_NO_LINK}{{0,5}}(?:{_PHRASE}|{_PROHIBITION})(?: (?:to|de|du|des|a|au) \w+)?)"
    rf"|{_NO_LINK}{{1,2}}(?:perso|private)"
)
# A sentence in which a text says of itself that it stays in. One with a clause tells of something else.
_ITSELF = r"(?:this|these|here|ce|cet|cette|ces|ceci|cela|ca|ici)"
_NEVER = r"(?:not|\w+n t|never|none|nothing|pas|jamais|rien|aucun\w*)"
_NO_CLAUSE = rf"(?!(?:why|how|that|what|when|if|and|qu\w*|pourquoi|comment|si|et|{_NEVER})\b)\w+"
_FEW = rf"(?: {_NO_CLAUSE}){{0,5}}"
_OUT = rf"(?:publi(?:c|que|sh\w*|e[ers]*)|shared?|(?:partag|diffus)e[ers]*|{_OUTSIDE}(?: \w+)?)"
_LEAVES = r"ne sor\w+"
_STAYS_IN = (
    rf"(?:{_NO_CLAUSE} ){{0,3}}(?:(?:{_ITSELF}{_FEW} {_NEVER}|{_NEVER}(?: que)?{_FEW} {_ITSELF}){_FEW} {_OUT}"
    rf"|{_NEVER}{_FEW} {_OUT} {_ITSELF}{_FEW}|(?:\w+ )*{_ITSELF}{_FEW} {_LEAVES} {_NEVER}"
    rf"|{_ITSELF}{_FEW} (?:is|s|are|stays?|est|sont|(?<!est )rest\w+) (?:\w+(?:ly|ment) )?{_PRIVATE})"
    r"(?: (?:and|et|to|for|with|on|outside|so|please|a|au|aux|de|du|pour|sur|avec|svp)\b.*)?"
)
_SECRETS = "(?:secrets|passwords?|credentials|identifiants|mots? de passe|mdp)"
_KEEPS_SECRETS = re.compile(rf"(?:{_PLAIN} )*{_SECRETS}(?: {_PLAIN})*")
# Each of the three patterns above needs one of these. Few texts have one, so the long two compile late.
_SIGNS = (re.compile(rf" (?:{_PRIVATE}|{_OUTSIDE}|{_LEAVES}|{_SECRETS})\b"), re.compile(_PUBLISH))
_PARTS = re.compile(r"\b\w++://\S+|\|.*\||[()\[\]{}|·•—–]|[:;!]|\.(?!\w)|\s[-/]\s|--")
_INSERTED = re.compile(r",[^,.]*,")
_QUOTATION = re.compile(r'(\b(?:\w+ ){3})["«“][^"»”]*["»”]')
"""In a sentence it mentions a label, and is none."""
_WORD = re.compile(r"[^\W_]+")
_CAMEL_HUMP = re.compile(r"[A-Z](?<=[a-z].)")
_SHOUTED_END = re.compile(
    r"^\W*(?:[A-ZÉ]+[\s_-]+)+(?=[A-ZÉ]?[a-zà-ÿ])|(?<=[a-zà-ÿ\d])(?:[\s_-]+[A-ZÉ]+)+\W*$"
)
# In a name alone, where they say who may read it or what it is: `founder-only`, `fin-SECRET-v2`.
_PRIVATE_NAME = re.compile(
    r"(?!read|write|append|lecture)\w+ (?:only|seulement|uniquement)|confidenti[ae]l(?:le)?s? \w{1,3}"
)
_SHOUTED = re.compile(r"(?<=[a-z][ _-])[A-ZÉ]+(?=[ _-][a-z])")
DRAFT = re.compile("drafts?|brouillons?|wip", re.IGNORECASE)
"""The labels that may also be the state of a thing, or a step of a task."""
_LOCKS = ("🔒", "🔐")
_LONGEST = 300


@lru_cache(maxsize=2**12)
def is_private_label(text: str) -> bool:
    """Whether a short text is a label, or sets one apart by punctuation or capitals: `Budget (privé)`."""
    text = without_mojibake(text[:_LONGEST])
    if '"' in text or "«" in text or "“" in text:
        text = _QUOTATION.sub(r"\1", text)
    if text.strip().startswith(_LOCKS) and not _WORD.search(text):
        return True
    words = f" {words_of(text)}"
    if not (_SIGNS[0].search(words) or _SIGNS[1].search(words) or _INSERTED.search(text)):
        return False
    # A shorter one is an item of a list.
    clauses = [clause for clause in text.split(",") if clause.split()[2:]]
    parts = {text, *_PARTS.split(text), *clauses, *_SHOUTED_END.findall(text)}
    return names_secrets(text) or any(
        (re.fullmatch(_LABEL, words_of(part)) and not names_secrets(part))
        or re.fullmatch(_STAYS_IN, words_of(_INSERTED.sub("", part)))
        for part in parts
    )


def names_secrets(text: str) -> bool:
    """`Passwords` holds some as a whole name or heading. As a tag, or beside other words, it is a topic."""
    return bool(_KEEPS_SECRETS.fullmatch(words_of(text)))


@lru_cache(maxsize=2**16)
def is_private_name(name: str) -> bool:
    """Of a file or a folder, whose dots set words apart: `budget.confidentiel.md`."""
    return any(lock in name for lock in _LOCKS) or any(
        is_private_label(part) or _PRIVATE_NAME.fullmatch(words_of(part))
        for part in (*name.split("."), *_SHOUTED.findall(name))
    )


@lru_cache(maxsize=2**10)
def words_of(text: str) -> str:
    """`usageInterne` and `Usage-interne` both give `usage interne`."""
    return " ".join(_WORD.findall(fold(_CAMEL_HUMP.sub(lambda hump: f" {hump[0]}", text))))

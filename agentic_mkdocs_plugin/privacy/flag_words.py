"""The keys and values by which people and other tools say that a file is not for the public."""

import re
from difflib import get_close_matches
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from ..source.decoding import without_mojibake
from ..source.names import fold, letters


class Sense(Enum):
    """Which values of a key withhold."""

    UNLESS_NO = auto()
    IF_YES = auto()
    IF_NO = auto()
    UNLESS_PUBLIC = auto()
    IF_HIGH = auto()
    IF_RESTRICTED = auto()
    IF_PRIVATE = auto()


class Key(NamedTuple):
    sense: Sense
    meant: str = ""
    """The key of which this one is a misspelling."""


_WORDS = {
    Sense.UNLESS_NO: "private prive privee draft brouillon confidential confidentiel confidentielle "
    "password passphrase motdepasse mdp",
    Sense.IF_YES: "secret secrete hidden hide masque masquer cacher unlisted internal interne personal "
    "personnel personnelle perso sensitive sensible restricted restreint embargo encrypted protected local "
    "nda",
    Sense.IF_NO: "export exported exporte exporter exportable publish published publishable publie publiee "
    "publier publiable publication public publique share shared shareable sharing partage partager "
    "partageable diffuser diffusable visible",
    Sense.UNLESS_PUBLIC: "visibility visibilite",
    Sense.IF_HIGH: "privacy confidentiality confidentialite sensitivity sensibilite",
    Sense.IF_RESTRICTED: "classification access acces audience diffusion",
    Sense.IF_PRIVATE: "scope portee status statut state etat tags tag",
}
_SENSES = {word: sense for sense, words in _WORDS.items() for word in words.split()}
_PREFIX = re.compile(r"(?:dg|is|est|can|should|keep|a)?(?P<negation>no[nt]?|un|dont|donot|never|nepas|pas)?")
_SUFFIX = re.compile(r"(?:only|level)\Z")
_ABOUT_A_PART = ("hidden", "hide", "visible", "local")
"""Nested, these are about a part of the page, as in `cover: {hidden: true}`."""
# These four see the words of a key. `show_drafts` and `has_private_key` are about other things.
_ABOUT_ANOTHER_THING = re.compile(
    r"(?:show|has|includes?|uses?|allow|with|enable|needs?|requires?|affich\w+) "
)
_NEGATED = re.compile(r"\b(?:no[nt]?|never|pas|dont|skip|exclu[dr]e|hide|disable)\b")
_SAYS_PRIVATE = re.compile(
    r"\b(?:private|privee?|confidenti[ae]l(?:le)?|draft|brouillon|intern(?:al|e)|nda)\b"
)
_SAYS_PUBLISH = re.compile(
    r"\b(?:publi(?:sh|er)\b|publi(?:shed|c|ee?)$|(?:from|du|on|sur) (?:le )?(?:web)?site$)"
)
_OFTEN_MISSPELT = (
    "private", "prive", "draft", "brouillon", "publish", "published", "public", "export", "visibility",
    "confidential", "confidentiel",
)  # fmt: skip
_OTHER_WORDS = {
    "drift",
    "expert",
    "exports",
    "publisher",
    "primate",
    "price",
    "prime",
    "pride",
    "confidence",
    "publickey",
}

_YES = re.compile(r"(?:true|yes|oui|vrai)\b|(?:on|y|1)\Z|[✅✔✓]")
_NO = re.compile(
    r"(?:false|faux|never|jamais|not yet|pas encore)\b|(?:no|non|off|n|0)(?:\Z| ?[,(!.—])|[❌✗✘🚫⛔]"
)
_PRIVATE = (
    r"private|privee?|confidential|confidentiel(?:le)?|unpublished|(?:no[nt]?|ne pas|do not)[- ]?publi\w+"
)
_RESTRICTED = r"perso|personn?[ae]l(?:le)?|secrete?|intern(?:e|al)|restricted|restreinte?|hidden|sensi[bt]\w+"
_IS_PRIVATE = re.compile(rf"(?:^|[,\[] ?)[#\"']?(?:{_PRIVATE})[\"']?(?:\Z|[,\]]| [(—-])")
_IS_RESTRICTED = re.compile(rf"(?:{_PRIVATE}|{_RESTRICTED})(?:\Z|,| [(—-]|[- ]only)")
_IS_HIGH = re.compile(r"(?:very |tres )?(?:high|haute?|elevee?|forte?|strict|max|criti)")
_IS_PUBLIC = re.compile(r"publi(?:c|que)|tous|all|everyone|true|yes|oui|.*\d.*|")


@lru_cache(maxsize=4096)
def key_of(written: str, *, is_nested: bool = False) -> Key | None:
    written = without_mojibake(written).rpartition(".")[2]
    if written.lower() in ("caché", "cachée"):  # Without its accent it is a cache.
        return Key(Sense.IF_YES)
    name = _SUFFIX.sub("", letters(written))
    if is_nested and name in _ABOUT_A_PART:
        return None
    if name in _SENSES:
        return Key(_SENSES[name])
    for word, sense in _SENSES.items():
        if name.endswith(word) and (prefix := _PREFIX.fullmatch(name.removesuffix(word))):
            if not prefix["negation"]:
                return Key(sense)
            return Key(Sense.IF_YES) if sense is Sense.IF_NO else None
    if of_its_words := _sense_of_words(written):
        return Key(of_its_words)
    close = [] if name in _OTHER_WORDS else get_close_matches(name, _OFTEN_MISSPELT, 1, 0.8)
    return Key(_SENSES[close[0]], close[0]) if close and close[0][0] == name[0] else None


def _sense_of_words(written: str) -> Sense | None:
    """Of a key such as `obsidian_publish`, `usageInterne` or `exclude-from-site`."""
    words = " ".join(re.findall("[a-z]+", fold(re.sub("(?<=[a-z])(?=[A-Z])", " ", written))))
    if _ABOUT_ANOTHER_THING.match(words):
        return None
    is_negated = bool(_NEGATED.search(words))
    if _SAYS_PUBLISH.search(words):
        return Sense.IF_YES if is_negated else Sense.IF_NO
    return Sense.IF_YES if _SAYS_PRIVATE.search(words) and not is_negated else None


def withholds(key: Key, written: str, *, only_if_plain: bool) -> bool:
    """`only_if_plain` is for a line that may be no flag at all, so that its value must leave no doubt."""
    value = fold(without_mojibake(written))
    if key.sense is Sense.IF_PRIVATE:
        return bool(_IS_PRIVATE.search(value))
    if _IS_RESTRICTED.match(value):
        return True
    is_yes, is_no = _is(_YES, "true", value), _is(_NO, "false", value)
    match key.sense:
        case Sense.UNLESS_NO:
            return is_yes if only_if_plain else bool(value) and not is_no
        case Sense.IF_YES:
            return is_yes
        case Sense.IF_NO:
            return is_no
        case Sense.IF_HIGH:
            return is_yes or bool(_IS_HIGH.match(value))
        case Sense.UNLESS_PUBLIC:
            return not only_if_plain and not _IS_PUBLIC.fullmatch(value)
        case _:
            return False


def _is(spellings: re.Pattern[str], word: str, value: str) -> bool:
    """With its letters in any order, as in `flase`."""
    return bool(spellings.match(value)) or (len(value) == len(word) and sorted(value) == sorted(word))

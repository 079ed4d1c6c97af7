"""What a file, or an entry of the agents' catalogue, says about its own privacy."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache
from typing import Literal, NamedTuple

from ..findings import Finding, Report
from ..source.decoding import without_mojibake
from ..source.fields import Field, Fields, Value, as_text
from ..source.names import fold, letters
from ..source.private_words import DRAFT, is_private_label, is_private_name, names_secrets, words_of
from ..source.sources import Source
from ..source.stray_fields import banners, delimits_a_part, stray_fields

_OURS = {"export": False, "publish": False, "draft": True, "private": True}
_TRUE, _FALSE = ("true", "yes", "on", "oui"), ("false", "no", "off", "non")
_ANY_FLAG = re.compile(r"\b(?:export|publish|draft|private|scope|visibility) *:")
_PERSONAL = re.compile(r"(?<![\w/-])(?:perso|personn?[ae]l(?:le)?|private|privee?)\b")

_Question = Literal["private", "public", "level"]
_QUESTIONS: dict[_Question, re.Pattern[str]] = {
    "public": re.compile(
        r"export(?:e[dr]?|able)?|publi(?:sh(?:ed|able)?|e[er]?|able|c(?:ation)?|que)|shar(?:e|ed|eable|ing)"
        r"|partage(?:r|able)?|diffus(?:er|able)|visible|(?:web)?site|web|online"
    ),
    "level": re.compile(
        "visibilit[ye]|classification|access?|audience|diffusion|scope|portee|statu[st]|state|etat|tags?"
    ),
    "private": re.compile(
        "hide|masquer?|cacher|encrypted|protected|local|passphrase|motdepasse|privacy|confidentialit[ye]"
        "|sensitivity|sensibilite"
    ),
}
"""What a key asks, by its letters. Each private label asks "private" too."""
_PREFIX = re.compile("(?:dg|is|est|can|should|keep|a|contains)?(no[nt]?|un|dont|donot|never|nepas|pas)?")
_ANY_VALUE = re.compile(
    "priv(?:ate|ee?)|draft|brouillon|confidenti[ae]l(?:le)?|.*pass(?:word|phrase|e)|mdp|embargo"
)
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
_OTHER_TOOLS = ("prive", "brouillon", "published", "public", "visibility", "confidential", "confidentiel")
_OTHER_WORDS = re.compile("drift|expert|exports|publisher|primate|pri[cmd]e|confidence|publickey")

_YES = re.compile(
    r"(?:true|yes|oui|vrai)\b|(?:on|y|1)\Z|[✅✔✓]|(?:very |tres )?(?:high|haut|eleve|fort|strict|max|criti)"
)
_NO = re.compile(
    r"(?:false|faux|interdite?|forbidden|never|jamais|not yet|pas encore)\b"
    r"|(?:no|non|off|n|0|nobody|personne)(?:\Z| ?[,(!.—])|[❌✗✘🚫⛔]"
)
_EVERYONE = re.compile(r"publi(?:c|que)|tous|all|everyone|true|yes|oui|.*\d.*|")
_SORTS = re.compile("cat[eé]gor|label|[eé]tiquette|flag|class", re.IGNORECASE)
_STRONG = re.compile("priv|confiden|publi|diffus")
_PROSE_KEYS = ("title", "name", "subject", "description", "summary")
_INLINE_FIELD = re.compile(r"([\w-]+) ?: (\w+)")
_PASSWORD = re.compile("pass|mdp")
_LONGEST_QUOTE = 40


class Marks(NamedTuple):
    """All that the rules read of one file, beside its path."""

    flag: str = ""
    """What withholds it whatever the options say."""
    label: str = ""
    """What withholds it unless `publish` names it."""
    is_readable: bool = True
    is_garbled: bool = False
    consents: bool = False
    section_type: str = ""
    target: str | None = None
    """The path of the real file, where this one is reached through a symbolic link."""
    is_in_docs_dir: bool = False
    is_opaque: bool = False
    """Whether its type can be neither cleaned nor read."""

    @property
    def withhold(self) -> bool:
        return bool(self.flag or self.label) or not self.is_readable


def marks_of(source: Source, findings: list[Finding] | None = None) -> Marks:
    if not source.readable:
        return Marks("" if source.utf8 is None else "front matter that cannot be read", is_readable=False)
    body = source.body or ""
    flag = _flag_in(source, body, Report(source.path, [] if findings is None else findings))
    if source.is_garbled and not as_text(source.fields).isascii():
        flag = flag or "front matter in two encodings"
    label, kind = "" if flag else next(_labels_in(source, body), ""), source.fields.text("section_type")
    return Marks(flag or "", label, True, source.is_garbled, source.is_yaml and consents(source.fields), kind)


def _flag_in(source: Source, body: str, report: Report) -> str | None:
    if flag := objection(source.fields, report):
        return flag
    for field in stray_fields(body, source.body_line):
        # With a capital or a bullet it may be prose, as in `- export: CSV`, so its value must leave no doubt.
        is_prose = not field.key[0].islower()
        if not field.value or not _question(field.key, False):
            continue
        if _is_flag(field, False, True) if is_prose else objection(Fields((field,)), Report("", [])):
            message = (
                f"{_quoted(field)} is outside the front matter, and withholds the file from the public. "
                "Move it to the block at the top, or put an example in a code block."
            )
            report("misplaced-privacy-flag", field.line, message)
            return f"{_quoted(field)} at line {field.line}"
    return None


def _labels_in(source: Source, body: str) -> Iterator[str]:
    for field, _ in _every_field(source.fields):
        if _labels_of(field):
            yield _quoted(field)
    for line in banners(body, source.body_line):
        text = as_text(line.value)
        key, _, value = (line.key, "", text) if line.key else text.partition(":")
        said = Field(key.strip(), value.strip(" *_"), line.line)
        is_asked = said.value and _question(said.key, False)
        is_a_field = is_asked and (_is_flag(said, False, True) or _labels_of(said))
        is_a_label = not line.key and is_private_label(text) and not _NO.match(fold(value.strip(" *_")))
        if (is_a_field or is_a_label) and not delimits_a_part(body, line.line - source.body_line):
            yield f"line {line.line}"


def _labels_of(field: Field) -> list[str]:
    """In its value, an item of its list, or a part of a tag such as `status/private`."""
    listed = field.value if isinstance(field.value, tuple) else [field.value]
    scale = "tlp " * (field.key.lower() == "tlp")  # `red` alone is a colour.
    items = [scale + item for item in listed if isinstance(item, str)]
    if _question(field.key, False) or _SORTS.match(field.key):
        items += (part for item in items[:] for part in re.split("[,/]| (?=#)", item))
    elif len(items) > 1:  # As in `reads: [project, personal]`, a mild word among others is about other files.
        items = [item for item in items if _STRONG.search(fold(item))]
    labels = filter(is_private_label, items)
    return [label for label in labels if field.key == "title" or not names_secrets(label)]


def objection(fields: Fields, report: Report, *, is_entry: bool = False) -> str | None:
    """The first flag that withholds. A catalogue's entry may hold others, whose flags are not its own."""
    if flag := _documented_objection(fields, report):
        return flag
    for field, is_nested in ((each, True) for each in fields) if is_entry else _every_field(fields):
        if _is_flag(field, is_nested, is_nested and not _PASSWORD.search(fold(field.key))):
            if (asked := _question(field.key, is_nested)) and asked.is_misspelt:
                message = f"`{field.key}:` was read as `{asked.word}:`, and withholds the file. Respell it."
                report("misspelt-privacy-flag", field.line, message)
            return _quoted(field)
    return None


class _Key(NamedTuple):
    question: _Question
    word: str = ""
    is_misspelt: bool = False


@lru_cache(maxsize=4096)
def _question(written: str, is_nested: bool) -> _Key | None:
    """What a key asks, if it is about privacy."""
    written = without_mojibake(written).rpartition(".")[2]
    name, words = re.sub(r"(?:only|level)\Z", "", letters(written)), words_of(written)
    if is_nested and name in _ABOUT_A_PART:
        return None
    if written.lower() in ("caché", "cachée"):  # Without its accent it is a cache.
        return _Key("private")
    for prefix in filter(None, (_PREFIX.fullmatch(name[:end]) for end in range(len(name)))):
        if question := _asked_by(word := name[prefix.end() :]):
            return (_Key("private") if question == "public" else None) if prefix[1] else _Key(question, word)
    if not _ABOUT_ANOTHER_THING.match(words):
        is_negated = bool(_NEGATED.search(words))
        if _SAYS_PUBLISH.search(words):
            return _Key("private" if is_negated else "public")
        if _SAYS_PRIVATE.search(words) and not is_negated:
            return _Key("private")
    close = [] if _OTHER_WORDS.fullmatch(name) else get_close_matches(name, [*_OURS, *_OTHER_TOOLS], 1, 0.8)
    question = _asked_by(close[0]) if close and close[0][0] == name[0] else None
    return question and _Key(question, close[0], True)


def _asked_by(word: str) -> _Question | None:
    known = (question for question, words in _QUESTIONS.items() if words.fullmatch(word))
    return next(known, "private" if is_private_label(word) else None)


def _is_flag(field: Field, is_nested: bool, only_if_plain: bool) -> bool:
    """`only_if_plain` is for a line that may be no flag at all, so that its value must leave no doubt."""
    if isinstance(field.value, Fields) or not (key := _question(field.key, is_nested)):
        return False
    value = fold(without_mojibake(as_text(field.value)))
    takes_any_value = not only_if_plain and not key.is_misspelt
    # With its letters in any order, as in `flase`.
    is_no = bool(_NO.match(value)) or sorted(value) == sorted("false")
    # A draft is a state, which a section far down in a file may have too. So it is a label, and no flag.
    labels = (DRAFT.sub("", fold(each)) for each in _labels_of(field))
    if value.startswith("sensi") or any(map(is_private_label, labels)):
        return True
    if key.question == "private":
        is_yes = bool(_YES.match(value)) or sorted(value) == sorted("true")
        return is_yes or (takes_any_value and bool(value and _ANY_VALUE.fullmatch(key.word)) and not is_no)
    if key.question == "public":
        return is_no
    if key.word in ("audience", "diffusion", "access", "acces"):  # These name readers, as a folder may.
        return is_private_name(DRAFT.sub("", value)) and not names_secrets(value)
    return takes_any_value and key.word.startswith("visib") and not _EVERYONE.fullmatch(value)


def _quoted(field: Field) -> str:
    """A reason is printed, so it never holds a password."""
    value = as_text(field.value).replace("`", "")
    is_shown = len(value) <= _LONGEST_QUOTE and not _PASSWORD.search(fold(field.key))
    return f"`{field.key}: {value if is_shown else '…'}`"


def _every_field(value: Value, *, is_nested: bool = False) -> Iterator[tuple[Field, bool]]:
    if isinstance(value, tuple):
        for item in value:
            yield from _every_field(item, is_nested=True)
    elif isinstance(value, Fields):
        for field in value:
            yield field, is_nested
            if not isinstance(field.value, str):
                yield from _every_field(field.value, is_nested=True)
            elif (inline := _INLINE_FIELD.fullmatch(field.value)) and fold(field.key) not in _PROSE_KEYS:
                yield Field(inline[1], inline[2], field.line), True


def _documented_objection(fields: Fields, report: Report) -> str | None:
    """Our own keys, which withhold even where their value is not understood."""
    for key, value, line in _declarations(fields):
        if (key in _OURS and value not in _TRUE + _FALSE) or (key == "brain" and _ANY_FLAG.search(value)):
            message = f"`{key}:` is not understood, and withholds from the public. Write `true` or `false`."
            report("unclear-privacy-flag", line, message)
            return f"`{key}:` with a value that is not understood"
        is_closed = value != "public" if key == "visibility" else key == "scope" and _PERSONAL.search(value)
        if is_closed or _OURS.get(key) == (value in _TRUE):
            return f"`{key}: {value}`"
    return None


def consents(fields: Fields) -> bool:
    return any(key in ("export", "publish") and value in _TRUE for key, value, _ in _declarations(fields))


def _declarations(fields: Fields) -> Iterator[tuple[str, str, int]]:
    """The folded key and value, and the line, of each field at the top or right under `brain`."""
    for top in fields:
        for field in top.value if fold(top.key) == "brain" and isinstance(top.value, Fields) else [top]:
            if (key := fold(field.key).removeprefix("brain.")) in (*_OURS, "brain", "visibility", "scope"):
                yield key, fold(as_text(field.value)), field.line

"""What the public gets of a text: no private part, only known fields, and bars for what is hidden.

All of it happens before anything is parsed, and every line keeps its number.
"""

import html
import re
from bisect import bisect
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import chain
from typing import Any, cast
from urllib.parse import unquote

from ..findings import Finding, Report
from ..layouts.kinds import Kind
from ..layouts.layout import Place
from ..settings import Settings
from ..source.dialect import PROSE, STAMP, Dialect
from ..source.fields import Field, Fields, Value
from ..source.names import fold, letters, without_suffix
from ..source.obsidian import property_nodes
from ..source.private_parts import without_private_parts
from ..source.sources import Source, read_each
from . import credentials
from .credentials import Span
from .metadata import with_clean_data_addresses

PUBLIC_FIELDS = frozenset({
    # Any page, and its provenance
    "title", "name", "description", "tags", "aliases", "alias", "lang", "status", "type", "section_type",
    "manuel_order", "path", "date", "author", "created_by", "updated_at", "updated_by", "written_by", "node",
    "version", "sources", "source_vivante", "titre", "publish", "export",
    # Agents and scribes
    "full_name", "emoji", "avatar", "vibe", "role", "guildes", "allies", "validated_by", "dependencies",
    "model", "sandbox_mode", "runtime_short", "scope", "brain", "ipc", "sends_to", "receives_from", "signals",
    # Mail, sessions, tasks, protocols and decisions
    "from", "to", "subject", "participants", "assignee", "assigned_to", "owner", "statut", "deprecated",
    "deciders", "decision-makers", "decideurs", "decided_by", "authors", "auteur", "by", "agent",
    "supersedes", "superseded_by", "replaces", "replaced_by", "remplace", "remplace_par",
})  # fmt: skip
"""The front matter that the site has a use for, at any depth. A field that a page reads must be here."""
_PUBLIC_IN_FULL = {"tools", "disallowedtools", "permission", "permissions", "skills"}
_PUBLIC_KEYS = frozenset(map(letters, PUBLIC_FIELDS))

BLOCKS = "█▉"
_BITS = str.maketrans("01", BLOCKS)
SECRET_IN_GIT = "a secret is masked for the public, but stays in the file. Remove it, and revoke it."
_REDACTED_WIDTH, _MASKED_WIDTH = 5, 8
_WORD_OR_DATE = re.compile(r"@?[\w.-]{0,8}|@?[a-zA-Z_.-]+|\d{4}-\d\d-\d\d[ T\d:]{0,9}")
_BALLOT_OR_LINK = re.compile(
    r"(?i)(?<!\w)@[\w█▉]|scoring|#\s?\d|[🥇🥈🥉]|\n(?:###|\d[.)])|\][(\[\]]|src=|href="
)

_WRAP = r"\\?\n[ \t>]*+(?!\n)"
"""A line break inside a paragraph, with the next line's indentation and quotation marks."""
_SPELLING = rf"&#?\w{{2,8}};|(?:%[0-9A-Fa-f]{{2}})+|[^\0-\x7f]|[ \t]{{2,}}|\t|{_WRAP}"
_MARKUP = r"<!--(?s:.*?)-->|%%.*?%%|</?[A-Za-z][^<>\n]*>|\]\([^()\s]*\)|[*_]+|~~|==|[`\[\]\\]"
_VIEWS = (re.compile(_SPELLING), re.compile(f"{_SPELLING}|{_MARKUP}"))
"""What a reader sees otherwise than it is written: in an address, where `_` is no markup, and in prose."""
_AS_TYPED = str.maketrans("’‘ʼ‐‑–“”", "'''---\"\"", "\u00ad\u200b\u200c\u200d\u2060")
_PAIRED = re.compile(r"\*+|(?<![^\W_])_+|_+(?![^\W_])|~~|==|`|\[\[?|\]\]?|</?[a-z]+>")
_TOKEN = re.compile(
    # A look-behind is left whole, as it must keep a fixed width.
    r"\(\?<[=!](?:\\.|[^()\\])*\)|\(\?#[^)]*\)|\(\?[a-zA-Z-]+[:)]|\\N\{[^}]*\}|\\."
    r"|(?P<set>\[\^?\]?(?:\\.|[^\]\\])*\])(?P<repeated>[*+{])?|.",
    re.DOTALL,
)
_LINE_START = r"\n[ \t>]*"
_AT = r"(?<![\w.])@"
_STAMPS = rf"(?m:^)(?:#+|[-*+])?[ *`]*{STAMP}|{_AT}"
_BALLOTS = (
    rf"{_STAMPS}|(?m:^#+ )|(?i:scoring *: *\w+(?:\W+(?:pour|contre|nuance|abstention)\b)*|\babstention\b)"
    r"|#\d{1,3}\b|[🥇🥈🥉`|]|\*\*|~~"
)


class Redactor:
    """Each hidden text gets a bar of its own, so that two hidden voters or options are still two."""

    def __init__(self, patterns: Sequence[re.Pattern[str]] = (), width: int = _REDACTED_WIDTH) -> None:
        self._patterns, self._width = patterns, width
        self._bars: dict[str, str] = {}

    def text(self, text: str, dialect: Dialect = PROSE) -> str:
        for pattern in self._patterns:
            for view in _VIEWS:
                text = self.hide(text, _as_read(_for_a_reader(pattern), text, view), dialect)
            # A pattern may also be meant for the source.
            text = self.hide(text, (match.span() for match in pattern.finditer(text)), dialect)
        return text

    def matches(self, text: str) -> bool:
        """Makes no bar, so that a file which no page links changes none."""
        return Redactor(self._patterns).text(text) != text

    def path(self, path: str, taken: set[str]) -> str:
        bare, suffix = self.text(without_suffix(path)), path[len(without_suffix(path)) :]
        hidden, copies = bare + suffix, 1
        while hidden != path and hidden in taken:
            copies += 1
            hidden = f"{bare}-{copies}{suffix}"
        taken.add(hidden)
        return hidden

    def hide(self, text: str, spans: Iterable[Span], dialect: Dialect = PROSE) -> str:
        """A bar stops at a stamp, at a handle's `@` and at the signs of a ballot, and goes on after them."""
        structure = _BALLOTS if dialect == Kind.SESSION.dialect else _STAMPS if dialect.has_entries else _AT
        parts, position, spans = list[str](), 0, sorted(spans)
        signs = [sign.span() for sign in re.finditer(structure, text)] if spans else []
        for start, end in spans:
            kept = signs[bisect(signs, start, key=lambda sign: sign[1]) : bisect(signs, (end, 0))]
            for stop, resumed in (*kept, (end, end)):
                start = max(start, position)
                if start < stop and (not kept or any(map(str.isalnum, text[start:stop]))):
                    parts += text[position:start], self._bar(text[start:stop], text[stop : stop + 1])
                    position = stop
                start = resumed
        return "".join([*parts, text[position:]])

    def _bar(self, hidden: str, following: str) -> str:
        if not hidden.strip(f"{BLOCKS} "):
            return hidden
        key = re.sub(r"[\s'>]|(?<=\w)[._-](?=\w)", "", _VIEWS[1].sub(_read, hidden).lower())
        bar = self._bars.setdefault(key, f"{len(self._bars):0{self._width}b}".translate(_BITS))
        # A sign whose partner is outside the match stays, or the partner would show.
        signs = _PAIRED.findall(re.sub(r"\[+[^\[\]]*\]+|\([^()\s]*\)", "", hidden)) if self._patterns else []
        lone = "".join(sign for sign in dict.fromkeys(signs) if signs.count(sign) % 2)
        bar = lone + bar if lone[:1] in ("[", following) else bar + lone
        line_starts = "".join(re.findall(_LINE_START, hidden))
        return " " * hidden.startswith(" ") + bar + (line_starts or " " * hidden.endswith(" "))


@cache
def _for_a_reader(pattern: re.Pattern[str]) -> re.Pattern[str]:
    """In any case, without accents, across a wrapped line, and with its words joined as in an address."""

    def widened(token: re.Match[str]) -> str:
        text, source = token[0], token.string
        is_space = text in (r"\ ", r"\s") or (text == " " and not pattern.flags & re.VERBOSE)
        neighbours = source[token.start() - 1 : token.start()] + source[token.end() : token.end() + 1]
        if (is_space or text in ("-", r"\-")) and neighbours.isalpha() and len(neighbours) == 2:
            return r"(?:[._+-]?\n|[ ._+-])?"
        if is_space or (token["set"] and not token["repeated"] and text[1] != "^" and " " in text):
            return rf"(?:\n|{text})"
        if token["set"]:  # `[A-Z]{3}` is not meant for every word.
            either = re.sub(r"(?<!-)[^\0-\x7f](?!-)", lambda letter: _seen(letter[0]), token["set"])
            return f"(?{'' if pattern.flags & re.IGNORECASE else '-'}i:{either}){token['repeated'] or ''}"
        return text if text.isascii() else re.escape(_seen(text)) if len(text) == 1 else text

    try:
        return re.compile(_TOKEN.sub(widened, pattern.pattern), pattern.flags | re.IGNORECASE)
    except re.error:
        return pattern  # A look-behind that holds a group.


def _read(written: re.Match[str]) -> str:
    return _seen(written[0])


@lru_cache(maxsize=4096)
def _seen(written: str) -> str:
    if written[0] in " \t\n" or written.startswith("\\\n"):
        return "\n" if "\n" in written else " "
    if written[0].isascii() and (written[0] not in "&%" or written.startswith("%%")):
        return ""
    text = unquote(html.unescape(written)).translate(_AS_TYPED)
    return fold(text).upper() if text.isupper() else fold(text)


def _as_read(pattern: re.Pattern[str], text: str, view: re.Pattern[str]) -> Iterator[Span]:
    """Matches what a reader sees, and gives the places in the source."""
    if not (matches := [match.span() for match in pattern.finditer(view.sub(_read, text)) if match[0]]):
        return
    # For each character that is seen, where it starts and ends in the source.
    starts, ends, position = list[int](), list[int](), 0
    for part in (*view.finditer(text), None):
        stop, length = (part.start(), len(_read(part))) if part else (len(text), 0)
        starts += [*range(position, stop), *[stop] * length]
        ends += range(position + 1, stop + 1)
        position = part.end() if part else stop
        ends += [position] * length
    yield from ((starts[start], ends[end - 1]) for start, end in matches)


def public_text(text: str, line: int, settings: Settings, report: Report, place: Place | None = None) -> str:
    """All but `redact`, whose bars are shared between files."""
    dialect = place.kind.dialect if place else PROSE
    text = with_clean_data_addresses(without_private_parts(text, line, dialect, report))
    if not settings.mask:
        return text
    found = {"a user's name": credentials.home_paths(text)}
    if place and (place.pack or dialect.boundary):  # Where agents write unattended.
        found["a contact detail"] = credentials.contact_details(text)
    for start, _ in (secrets := credentials.secrets(text)):
        report("masked", line + text.count("\n", 0, start), SECRET_IN_GIT)
    for what, spans in found.items():
        if spans:
            message = f"{what} is masked for the public" + f", {len(spans)} in all" * (len(spans) > 1)
            report("masked", line + text.count("\n", 0, min(spans)[0]), f"{message}.")
    return Redactor(width=_MASKED_WIDTH).hide(text, chain(secrets, *found.values()), dialect)


def public_fields(
    fields: Fields, named: Collection[str], report: Report, clean: Callable[[str, int], str]
) -> Fields:
    """A field that is `named` is public with all that it holds."""

    def shown(value: Value, field: Field, is_named: bool) -> Value:
        if isinstance(value, str):  # The key may be the label of a secret.
            is_plain = not is_named and _WORD_OR_DATE.fullmatch(value)
            return value if is_plain else clean(f"{field.key}: {value}", field.line).partition(": ")[2]
        if isinstance(value, tuple):
            return tuple(shown(item, field, is_named) for item in value)
        kept = []
        for each in value:
            is_whole = is_named or (key := letters(each.key)) in _PUBLIC_IN_FULL or key in map(letters, named)
            if is_whole or key in _PUBLIC_KEYS:
                kept.append(Field(each.key, shown(each.value, each, is_whole), each.line))
            else:
                message = f"the public does not get `{each.key}:`. `public_fields` can name it."
                report("private-field", each.line, message)
        return value if kept == list(value) else Fields(tuple(kept))

    return cast(Fields, shown(fields, Field("", "", 1), False))


def _only_links(value: Value, pages: Collection[str]) -> bool:
    nodes = [node for node in property_nodes(value) if node.kind != "text" or node.value.strip(", ")]
    names = (node.kind != "text" and _page_name(unquote(node.value.partition("#")[0])) for node in nodes)
    return bool(nodes) and all(name in pages for name in names)


def _page_name(path: str) -> str:
    return fold(without_suffix(path.strip().lstrip("./")))


def public_sources(
    sources: Sequence[Source],
    places: Sequence[Place],
    settings: Settings,
    redactor: Redactor | None = None,
    workers: int = 1,
) -> list[Source]:
    """The `findings` of each tell what it lost."""
    redactor, taken = redactor or Redactor(settings.redact), {source.path for source in sources}
    paths = (_page_name(path).split("/") for path in taken)
    pages = {"/".join(steps[index:]) for steps in paths for index in range(len(steps))}

    def key_of(source: Source, place: Place) -> tuple[Place, tuple[str, ...], bool]:
        links = (f.key for f in source.fields if f.key not in PUBLIC_FIELDS and _only_links(f.value, pages))
        return place, (*settings.public_fields, *links), settings.mask

    wanted = [(source, key_of(source, place)) for source, place in zip(sources, places, strict=True)]
    new = [(source, key) for source, key in wanted if key not in source.derived]
    found = read_each(lambda each: _changes(each[0], *each[1][:2], settings), new, workers)
    for (source, key), changes in zip(new, found, strict=True):
        source.derived[key] = replace(source, **changes)
    public = [source.derived[key] for source, key in wanted]
    for index, (each, place) in enumerate(zip(public, places, strict=True) if settings.redact else ()):
        path, body = redactor.path(each.path, taken), redactor.text(each.body or "", place.kind.dialect)
        public[index] = replace(each.with_body(body), path=path, fields=each.fields.rewritten(redactor.text))
    return public


def _changes(source: Source, place: Place, named: Collection[str], settings: Settings) -> dict[str, Any]:
    """Only what differs for the public, so that a text which loses nothing is neither sent nor held twice."""
    old, report = source.body or "", Report(source.path, notes := list[Finding]())
    clean = partial(public_text, settings=settings, report=report, place=place)
    body, fields = clean(old, source.body_line), public_fields(source.fields, named, report, clean)
    changes: dict[str, Any] = {"findings": tuple(notes)}
    if fields is not source.fields:
        changes["fields"] = fields
    if body != old or source.utf8 is None:
        is_cut = len(_BALLOT_OR_LINK.findall(body)) < len(_BALLOT_OR_LINK.findall(old))
        changes |= {"utf8": body.encode(), "length": len(body), "lost_a_part": is_cut}
    return changes

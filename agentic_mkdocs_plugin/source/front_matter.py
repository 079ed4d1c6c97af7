"""Splits a file into its front matter and its body."""

import re
import tomllib
from dataclasses import dataclass
from typing import Any

import frontmatter
from frontmatter.default_handlers import BaseHandler, JSONHandler, YAMLHandler

from ..findings import Report
from .decoding import clean
from .fields import MAX_DEPTH, Field, Fields, TooDeep, UnreadableYaml, Value, load_yaml
from .yaml_repair import repair

_OPENING = re.compile(r"\n*-{3,}\n")
_TOML_OPENING = re.compile(r"\n*\+{3,}\n(?:(?:#.*)?\n)*+ *(?:\[[\w.\[]+\]+\n|[\w\"'.-]+ *=)")
_INSTRUCTIONS = "developer_instructions"
_CLOSING = re.compile(r"^(?:-{3,}|\.\.\.)$", re.MULTILINE)
_FIRST_STATEMENT = re.compile(r"^[ \t]*([^#\s].*)", re.MULTILINE)
# French prose also starts with "Mot :", so a space before the colon needs a key in lower case.
_KEY = re.compile(r"[\"']?\w[\w.-]*[\"']?:(?!//)|[a-z][a-zà-ÿ_]* +:")
_MISPLACED_BLOCK = re.compile(r"(?:\s|<!--.*?-->)*+-{3,}\n((?:(?!---|```|~~~).*\n)++)---")
_PRIVACY_FLAG = re.compile(
    r"^[ \t]*+(?:(?:export|publish|draft|private|visibility) *:|scope *: *\W?perso)",
    re.MULTILINE | re.IGNORECASE,
)


@dataclass(frozen=True)
class Split:
    fields: Fields
    body: str
    body_line: int = 1
    readable: bool = True
    is_yaml: bool = True


class _Handler(YAMLHandler):
    """Hands python-frontmatter a block that is already delimited, and reads it as typed."""

    def __init__(self, block: str, first_line: int) -> None:
        super().__init__()
        self._block = block
        self._first_line = first_line

    def split(self, text: str) -> tuple[str, str]:
        return self._block, ""

    def load(self, fm: str, **kwargs: object) -> Any:
        return {"fields": load_yaml(fm, self._first_line)}


class _TomlHandler(BaseHandler):
    """python-frontmatter's own needs the `toml` package, which predates TOML 1.0."""

    FM_BOUNDARY = re.compile(r"^\+{3,}$", re.MULTILINE)

    def load(self, fm: str) -> dict[str, Any]:
        return tomllib.loads(fm)


def split_front_matter(text: str, report: Report) -> Split:
    if _TOML_OPENING.match(text):
        return _split_toml(text, report)
    return _split_json(text, report) if text.startswith("{\n") else _split_yaml(text, report)


def split_toml_agent(text: str, report: Report) -> Split:
    """Its instructions are the body, and its other keys the front matter."""
    try:
        keys = tomllib.loads(text)
        body = clean(str(keys.pop(_INSTRUCTIONS, "")))
        return Split(_as_fields(keys, text, 0), body, _line_of(_INSTRUCTIONS, text) + 1, is_yaml=False)
    except (ValueError, RecursionError) as error:
        _report_unreadable(UnreadableYaml(1, str(error)), report, "TOML")
        return Split(Fields(), text, readable=False)


def _split_toml(text: str, report: Report) -> Split:
    try:
        return _split_with(_TomlHandler(), text)
    except (ValueError, RecursionError):
        _report_unreadable(UnreadableYaml(1, "it is not TOML between two `+++` lines"), report, "TOML")
        return Split(Fields(), text, readable=False)


def _split_json(text: str, report: Report) -> Split:
    """A file that is JSON to its end, or only starts with a brace, has no front matter."""
    try:
        split = _split_with(JSONHandler(), text)
    except (TooDeep, RecursionError):
        _report_unreadable(TooDeep(), report, "JSON")
        return Split(Fields(), text, readable=False)
    except ValueError:
        return Split(Fields(), text)
    return split if split.body.strip() else Split(Fields(), text)


def _split_with(handler: BaseHandler, text: str) -> Split:
    block, rest = handler.split(text)
    head = text[: len(text) - len(rest)]
    fields = _as_fields(handler.load(block), head, 0)
    return Split(fields, rest.removeprefix("\n"), head.count("\n") + 2, is_yaml=False)


def _as_fields(mapping: dict[str, Any], written: str, depth: int) -> Fields:
    """These parsers give no line, so a key takes the first line that holds it."""
    return Fields(
        tuple(
            Field(clean(key.encode().decode()), _as_value(value, written, depth), _line_of(key, written))
            for key, value in mapping.items()
        )
    )


def _line_of(key: str, written: str) -> int:
    return written.count("\n", 0, max(written.find(key), 0)) + 1


def _as_value(value: object, written: str, depth: int) -> Value:
    if depth > MAX_DEPTH:
        raise TooDeep
    if isinstance(value, dict):
        return _as_fields(value, written, depth + 1)
    if isinstance(value, list):
        return tuple(_as_value(item, written, depth + 1) for item in value)
    if isinstance(value, bool):
        return "true" if value else "false"
    # Encoding refuses the lone surrogates that a JSON escape can write.
    return "" if value is None else clean(str(value).encode().decode())


def _split_yaml(text: str, report: Report) -> Split:
    opening = _OPENING.match(text)
    statement = _FIRST_STATEMENT.search(text, opening.end()) if opening else None
    if not opening or not statement or not _KEY.match(statement[1]):
        misplaced = _MISPLACED_BLOCK.match(text)
        if misplaced and _PRIVACY_FLAG.search(misplaced[1]):
            problem = "it holds a privacy flag, but does not open the file with `---` and a `key:` line"
            _report_unreadable(UnreadableYaml(1, problem), report)
            return Split(Fields(), text, readable=False)
        return Split(Fields(), text)

    first_line = opening[0].count("\n") + 1
    closing = _CLOSING.search(text, opening.end())
    if not closing:
        _report_unreadable(UnreadableYaml(first_line - 1, "it has no closing `---`"), report)
        return Split(Fields(), text, readable=False)

    written = text[opening.end() : closing.start()]
    body, body_line = text[closing.end() + 1 :], first_line + written.count("\n") + 1
    block, slips = repair(written)
    try:
        fields = frontmatter.parse(block, handler=_Handler(block, first_line))[0]["fields"]
        if not isinstance(fields, Fields):
            raise UnreadableYaml(first_line, "it is not a list of `key: value` lines")
    except UnreadableYaml as error:
        _report_unreadable(error, report)
        # The private audience still reads it, as a code block on the same lines.
        fence = "`" * max(3, written.count("`") + 1)
        return Split(Fields(), f"{fence}yaml\n{written}{fence}\n{body}", first_line - 1, readable=False)

    if written.lstrip().startswith("##") and all(field.key[:1].isupper() for field in fields):
        # A section between two rules, whose heading YAML takes for a comment. Its flags still count.
        return Split(fields, text)
    if first_line > 2:
        report("front-matter-slip", 1, "the front matter starts after a blank line. Remove that line.")
    for index in slips:
        message = "this line is not the YAML that it means, and was read as text. Quote the value."
        report("front-matter-slip", first_line + index, message)
    return Split(fields, body, body_line)


def _report_unreadable(error: UnreadableYaml, report: Report, form: str = "YAML") -> None:
    report(
        "unreadable-front-matter",
        error.line,
        f"the front matter cannot be read ({error}), so the file is withheld from the public. "
        f"Mend its {form}.",
    )

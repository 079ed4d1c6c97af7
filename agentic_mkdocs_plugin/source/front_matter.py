"""Splits a file into its front matter and its body."""

import json
import re
import tomllib
from typing import Any, NamedTuple

from frontmatter.default_handlers import JSONHandler

from ..findings import Report
from .decoding import clean
from .fields import MAX_DEPTH, Field, Fields, TooDeep, UnreadableYaml, load_yaml
from .yaml_repair import repair

_OPENING = re.compile(r"\n*-{3,}\n")
_TOML_OPENING = re.compile(r"\n*\+{3,}\n(?:(?:#.*)?\n)*+ *(?:\[[\w.\[]+\]+\n|[\w\"'.-]+ *=)")
_TOML_BLOCK = re.compile(r"\n*\+{3,}\n((?s:.*?))^\+{3,}$\n?", re.MULTILINE)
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


class Split(NamedTuple):
    fields: Fields
    body: str
    body_line: int = 1
    readable: bool = True
    is_yaml: bool = True


def split_front_matter(text: str, report: Report, *, is_toml_agent: bool = False) -> Split:
    form = "TOML" if is_toml_agent or _TOML_OPENING.match(text) else "JSON" if text[:2] == "{\n" else "YAML"
    try:
        if form == "TOML":
            return _split_agent(text) if is_toml_agent else _split_toml(text)
        return _split_json(text) if form == "JSON" else _split_yaml(text, report)
    except (ValueError, RecursionError) as error:
        return _unreadable(TooDeep() if isinstance(error, RecursionError) else error, form, report, text)


def _unreadable(error: ValueError, form: str, report: Report, body: str, body_line: int = 1) -> Split:
    message = f"the front matter cannot be read ({error}), so the file is withheld from the public."
    report("unreadable-front-matter", getattr(error, "line", 1), f"{message} Mend its {form}.")
    return Split(Fields(), body, body_line, readable=False)


def _split_agent(text: str) -> Split:
    """Its instructions are the body, and its other keys the front matter."""
    keys = tomllib.loads(text)
    body = clean(str(keys.pop(_INSTRUCTIONS, "")))
    return Split(_as_fields(keys, text), body, _line_of(_INSTRUCTIONS, text) + 1, is_yaml=False)


def _split_toml(text: str) -> Split:
    if not (block := _TOML_BLOCK.match(text)):
        raise ValueError("it has no closing `+++`")
    fields = _as_fields(tomllib.loads("\n" * text.count("\n", 0, block.start(1)) + block[1]), block[0])
    return Split(fields, text[block.end() :], block[0].count("\n") + 1, is_yaml=False)


def _split_json(text: str) -> Split:
    """A file that is JSON to its end, or only starts with a brace, has no front matter."""
    try:
        block, rest = JSONHandler().split(text)
        fields = _as_fields(json.loads(block), block)
    except TooDeep:
        raise
    except ValueError:
        return Split(Fields(), text)
    body_line = block.count("\n") + 2
    return Split(fields, rest[1:], body_line, is_yaml=False) if rest.strip() else Split(Fields(), text)


def _as_fields(mapping: dict[str, Any], written: str, depth: int = 0) -> Fields:
    """These parsers give no line, so a key takes the first line that holds it."""

    def read(value: object, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise TooDeep
        if isinstance(value, dict):
            return _as_fields(value, written, depth + 1)
        if isinstance(value, list):
            return tuple(read(item, depth + 1) for item in value)
        text = str(value).lower() if isinstance(value, bool) else "" if value is None else str(value)
        return clean(text.encode().decode())  # Refuses the lone surrogates that a JSON escape can write.

    return Fields(
        tuple(Field(read(k, depth), read(v, depth), _line_of(k, written)) for k, v in mapping.items())
    )


def _line_of(key: str, written: str) -> int:
    return written.count("\n", 0, max(written.find(key), 0)) + 1


def _split_yaml(text: str, report: Report) -> Split:
    opening = _OPENING.match(text)
    statement = _FIRST_STATEMENT.search(text, opening.end()) if opening else None
    if not opening or not statement or not _KEY.match(statement[1]):
        misplaced = _MISPLACED_BLOCK.match(text)
        if misplaced and _PRIVACY_FLAG.search(misplaced[1]):
            problem = "it holds a privacy flag, but does not open the file with `---` and a `key:` line"
            raise UnreadableYaml(1, problem)
        return Split(Fields(), text)

    first_line = opening[0].count("\n") + 1
    if not (closing := _CLOSING.search(text, opening.end())):
        raise UnreadableYaml(first_line - 1, "it has no closing `---`")

    written = text[opening.end() : closing.start()]
    body, body_line = text[closing.end() + 1 :], first_line + written.count("\n") + 1
    block, slips = repair(written)
    try:
        if not isinstance(fields := load_yaml(block, first_line), Fields):
            raise UnreadableYaml(first_line, "it is not a list of `key: value` lines")
    except UnreadableYaml as error:
        # The private audience still reads it, as a code block on the same lines.
        fence = "`" * max(3, written.count("`") + 1)
        return _unreadable(error, "YAML", report, f"{fence}yaml\n{written}{fence}\n{body}", first_line - 1)

    if written.lstrip().startswith("##") and all(field.key[:1].isupper() for field in fields):
        # A section between two rules, whose heading YAML takes for a comment. Its flags still count.
        return Split(fields, text)
    if first_line > 2:
        report("front-matter-slip", 1, "the front matter starts after a blank line. Remove that line.")
    for index in slips:
        message = "this line is not the YAML that it means, and was read as text. Quote the value."
        report("front-matter-slip", first_line + index, message)
    return Split(fields, body, body_line)

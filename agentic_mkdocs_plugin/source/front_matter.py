"""Splits a file into its front matter and its body."""

import re
from dataclasses import dataclass
from typing import Any

import frontmatter
from frontmatter.default_handlers import YAMLHandler

from ..findings import Report
from .fields import Fields, UnreadableYaml, load_yaml
from .yaml_repair import repair

_OPENING = re.compile(r"\n*-{3,}\n")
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


def split_front_matter(text: str, report: Report) -> Split:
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

    if first_line > 2:
        report("front-matter-slip", 1, "the front matter starts after a blank line. Remove that line.")
    for index in slips:
        message = "this line is not the YAML that it means, and was read as text. Quote the value."
        report("front-matter-slip", first_line + index, message)
    return Split(fields, body, body_line)


def _report_unreadable(error: UnreadableYaml, report: Report) -> None:
    report(
        "unreadable-front-matter",
        error.line,
        f"the front matter cannot be read ({error}), so the file is withheld from the public. Mend its YAML.",
    )

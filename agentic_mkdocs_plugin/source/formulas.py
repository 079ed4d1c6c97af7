"""Finds `$…$` and `$$…$$`, and keeps Markdown out of them. Prices and shell variables stay text."""

import re

from . import marks
from .tree import Node

_DOLLARS = re.compile(
    r"\$(?<![\w\\$]\$)(?:"
    r"\$(?P<display>(?:[^$`\\]|\\[^`]){1,10000}+)\$\$"
    r"|(?![\s,.;:)])(?P<inline>(?:[^$`\\\n]|\\[^`\n]){1,2000}+)(?<!\s)\$(?![{(])"
    r")(?![\w$])"
)
# A code span matches too, so that no formula starts inside one.
_CANDIDATE = re.compile(rf"`[^`\n]*+`|{_DOLLARS.pattern}")
_AROUND_CODE = re.compile(r"\$`[^`\n]++`\$")
# A word between spaces, the name of a shell variable, or only amounts.
_PROSE = re.compile(r"\s[^\W\d_]{2,}+[,.]?\s|^[A-Z_]{3,}+[\s/]|^[\d,.]++ [\d,. ]++$")
_MATH_SIGN = re.compile(r"[\\^=]")
_MARKDOWN = re.compile(r"\]\(|://|\*\*\w\w|\n *(?:#{1,6} |~~~)")
_QUOTING = re.compile(r"\n[ \t>]*+")
_DELIMITER = re.compile(f"([{marks.FORMULA_START}{marks.FORMULA_END}])")


def mark_formulas(text: str, boundary: re.Pattern[str] | None) -> str:
    """The marks come out again where the parser finds that the formula was in a code block."""

    def mark(match: re.Match[str]) -> str:
        formula = match["display"] or match["inline"]
        if not formula or not _is_math(formula) or (boundary and boundary.search(formula)):
            return match[0]
        masked = marks.masked(formula)
        if "\n" in formula:
            before = text[max(0, match.start() - 200) : match.start()].rpartition("\n")[2]
            if "\n\n" in formula and not (formula[0] == "\n" and not before.strip()):
                return match[0]
            indent = "" if before.strip() else before
            masked = _QUOTING.sub(rf"\g<0>{marks.PLAIN}", re.sub("\n(?=\n)", f"\n{indent}", masked))
        dollars = "$$" if match["display"] else "$"
        return f"{dollars}{marks.FORMULA_START}{masked}{marks.FORMULA_END}{dollars}"

    return _CANDIDATE.sub(mark, text) if "$" in text and _DOLLARS.search(text) else text


def may_hold_formulas(marked: str) -> bool:
    return "$" in marked and (marks.FORMULA_START in marked or bool(_AROUND_CODE.search(marked)))


def _is_math(formula: str) -> bool:
    is_prose = _PROSE.search(formula) and not _MATH_SIGN.search(formula)
    return not is_prose and not _MARKDOWN.search(formula) and bool(formula.strip())


def with_formulas(inlines: list[Node]) -> list[Node]:
    """Makes a node of each marked formula, and of GitHub's $`…`$."""
    done: list[Node] = []
    start: int | None = None
    for node in inlines:
        if node.kind != "text":
            done.append(node)
            start = start if node.kind == "break" else None
            continue
        for part in filter(None, _DELIMITER.split(node.value)):
            if part == marks.FORMULA_START:
                start = len(done)
            elif part == marks.FORMULA_END:
                if start is not None:
                    done[start:] = [Node("math", "".join(each.value or "\n" for each in done[start:]))]
                start = None
            else:
                done.append(Node("text", part))
    for before, node, after in zip(done, done[1:], done[2:], strict=False):
        if node.kind in ("math", "code") and before.kind == after.kind == "text":
            _take_dollars(before, node, after)
    return _joined([Node("text", n.value) if n.kind == "math" and not n.level else n for n in done])


def _take_dollars(before: Node, formula: Node, after: Node) -> None:
    pairs = ("$$", "$") if formula.kind == "math" else ("$",)
    dollars = next((d for d in pairs if before.value.endswith(d) and after.value.startswith(d)), "")
    if dollars:
        before.value, after.value = before.value.removesuffix(dollars), after.value.removeprefix(dollars)
        written = dollars + formula.value + dollars
        formula.kind, formula.value, formula.level = "math", written, len(dollars)


def _joined(inlines: list[Node]) -> list[Node]:
    joined: list[Node] = []
    for node in inlines:
        if node.kind == "text" and joined and joined[-1].kind == "text":
            joined[-1].value += node.value
        elif node.kind != "text" or node.value:
            joined.append(node)
    return joined

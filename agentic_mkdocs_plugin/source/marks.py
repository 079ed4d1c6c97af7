"""The table of marks, and the marks that are put into Markdown to steer the parser.

A mark is a Unicode noncharacter, which decoding removes from a world's own text.
"""

import re
from bisect import bisect_right

from .dialect import STAMP, STAMPED_HEADING, Dialect, elements
from .raw_html import TAG, Tags

ROOT = "\ufdd2"
"""In HTML, the way to the site's root, so that one piece of HTML fits on any page."""
HOLE = "\ufdd5"
"""In HTML, on either side of the number of a placeholder."""
HELD = "\ufdef"
"""In HTML, on either side of the number of a piece that the cleaner must not see."""
ANY_NAME = "\ufdd6"
"""In a path, a name that no pattern spells out."""
CODE, BOLD, END = "\ufdea", "\ufdeb", "\ufdec"
"""In a line of a session, these open a code span, open bold or italics, and close either."""

# The parser's marks are taken out of all that it returns.
PLAIN = "\ufdd0"
"""Shows nothing, and stops what follows it from starting a block."""
FORMULA = "\ufde0"
"""At either end of a code span that is a formula."""
_FORMULA_FENCE = f"{FORMULA}{'`' * 7}{FORMULA}"
_BULLET = "- \ufdd1"
_ESCAPE = "\ufde2\\"
_MASKS = {"_": "\ufdd3", "*": "\ufdd4", "`": "\ufde3", "|": "\ufde4"}
_ANY_MARK = re.compile("[\ufdd0-\ufdec]")
UTF8_START = b"\xef\xb7"
"""Of every mark, and far quicker to look for than a pattern."""
OWN_BLOCK = "###### \ufdd1"
"""Makes its line a block, which the tree holds as a paragraph, or not at all where it is empty."""
_ADDED = OWN_BLOCK, _BULLET, _ESCAPE, _FORMULA_FENCE, PLAIN, FORMULA, _BULLET[-1], _ESCAPE[0], CODE, BOLD, END
_UNMARK = dict.fromkeys(_ADDED, "") | {mask: sign for sign, mask in _MASKS.items()}
ENDS_A_LIST = ("", f"[{PLAIN}]: #")
"""Lines that show nothing: a link definition."""

CONTAINERS = r"^(?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t]|\[\^[^\]\n]{1,99}\]:)*+"
_LEADING_ANGLE = re.compile(CONTAINERS + "(?=<)", re.MULTILINE)
_PIPED_WIKILINK = re.compile(r"(\[\[[^\[\]|\n]++)(?<![\\ ])(?=\|[^\[\]|\n]++\]\])")
_SHELL_TEST = re.compile(r"\[\[(?= [^\[\]|\n]*+\|\|)")
_BARE_URL = re.compile(r"https?://[^\s<>()\[\]`|\\]++")
_BARE_STAMP = re.compile(rf"\n(?=[*`]{{0,2}}{STAMP}(?!\())")
_STAMP_AS_DEFINITION = re.compile(rf"\n[-*+] +(?={STAMP}:)")
_DEFINITION = re.compile(CONTAINERS + r"(?=\[([^\[\]\n]{1,999})\]:(.*))", re.MULTILINE)
_REFERENCE = re.compile(r"\[([^\[\]]{1,999})\](?!:)")
_COMMENT_IDIOM = re.compile(r" *(?:#|<>)(?: |$)")
_DOLLARS = re.compile(
    r"\$(?<![\w\\$]\$)(?:"
    r"\$(?P<display>(?:[^$`\\]|\\[^`]){1,10000}+)\$\$"
    r"|(?![\s,.;:)])(?P<inline>(?:[^$`\\\n]|\\[^`\n]){1,2000}+)(?<!\s)\$(?![{(])"
    r"|`(?P<quoted>[^`\n]++)`\$"
    r")(?![\w$])"
)
# Markdown escapes brackets in the same way, as in `\[1\]`, so these need a sign of mathematics.
_LATEX_BRACKETS = (
    r"\\\((?P<round>[A-Za-z](?=\\\))|(?=[^`\n)]{0,200}?(?:[=^_(]|\\[A-Za-z]{2}))"
    r"(?:[^`\\\n]|\\[^`\n()]){1,2000}+)\\\)"
    r"|\\\[(?P<square>(?=\s[^`\]]{0,200}?[=^_]|[^`\]]{0,200}?\\[A-Za-z]{2})"
    r"(?:[^`\\]|\\[^`\[\]]){1,10000}+)\\\]"
)
# A code span matches too, so that no formula starts inside one.
_FORMULA_OR_CODE = re.compile(rf"`[^`\n]*+`|{_DOLLARS.pattern}|(?<!\\)(?:{_LATEX_BRACKETS})")
# A word between spaces, the name of a shell variable, or only amounts.
_PROSE = re.compile(r"\s[^\W\d_]{2,}+[,.]?\s|^[A-Z_]{3,}+[\s/]|^[\d,.]++ [\d,. ]++$")
_MATH_SIGN = re.compile(r"[\\^=]")
_MARKDOWN = re.compile(r"\]\(|://|\*\*\w\w|\n *(?:#{1,6} |~~~)")
_QUOTING = re.compile(r"\n[ \t>]*+")


def unmarked(text: str) -> str:
    for marked, written in _UNMARK.items() if _ANY_MARK.search(text) else ():
        text = text.replace(marked, written)
    return text


def keep_formulas(text: str, boundary: re.Pattern[str] | None) -> str:
    """Makes a code span of each formula. Prices and shell variables stay text."""

    def mark(match: re.Match[str]) -> str:
        latex = match["display"] or match["inline"] or match["round"] or match["square"] or ""
        is_prose = _PROSE.search(latex) and not _MATH_SIGN.search(latex)
        is_math = match["quoted"] or (latex.strip() and not is_prose and not _MARKDOWN.search(latex))
        if not is_math or (boundary and boundary.search(latex)):
            return match[0]
        written = match[0].replace("\\|", "\\" + _MASKS["|"]).replace("`", _MASKS["`"])
        if "\n" in latex:
            before = text[max(0, match.start() - 200) : match.start()].rpartition("\n")[2]
            if "\n\n" in latex and not (latex[0] == "\n" and not before.strip()):
                return match[0]
            indent = "" if before.strip() else before
            written = _QUOTING.sub(rf"\g<0>{PLAIN}", re.sub("\n(?=\n)", f"\n{indent}", written))
        return f"{_FORMULA_FENCE}{written}{_FORMULA_FENCE}"

    has_any = ("$" in text and _DOLLARS.search(text)) or ("\\" in text and ("\\(" in text or "\\[" in text))
    return _FORMULA_OR_CODE.sub(mark, text) if has_any else text


def formula_in(code: str) -> str:
    """The formula that `keep_formulas` marked, with its delimiters. A code span has spaces for line feeds."""
    written = unmarked(code.replace(f" {PLAIN}", "\n").replace(_MASKS["`"], ""))
    return written if written.startswith(("$", "\\")) and written.endswith(("$", "\\)", "\\]")) else ""


def keep_wikilinks_whole(text: str) -> str:
    """Stops the `|` of `[[note|label]]` from ending a table's cell. `[[ -f a || b ]]` is no link."""
    if "[[" not in text:
        return text
    return _PIPED_WIKILINK.sub(lambda link: link[1] + _ESCAPE, _SHELL_TEST.sub(f"[{PLAIN}[", text))


def keep_bare_urls(text: str) -> str:
    """Stops `__init__` in a URL from turning bold."""

    def mark(url: re.Match[str]) -> str:
        inside = url[0].rstrip("?!.,:;*_~")
        return inside.replace("_", _MASKS["_"]).replace("*", _MASKS["*"]) + url[0][len(inside) :]

    return _BARE_URL.sub(mark, text)


def keep_placeholders(text: str, tags: Tags, *, spare_comments: bool = False) -> str:
    """Stops `<slug>` or `<script>` at the start of a line from opening an HTML block."""
    last_closer = text.rfind("-->") if spare_comments else -1

    def mark(prefix: re.Match[str]) -> str:
        tag = TAG.match(text, prefix.end())
        is_comment = prefix.end() < last_closer and text.startswith("<!--", prefix.end())
        return prefix[0] if is_comment or (tag and tags.is_markup(tag)) else prefix[0] + PLAIN

    return _LEADING_ANGLE.sub(mark, text) if "<" in text else text


def bullet_bare_stamps(text: str, dialect: Dialect) -> str:
    """Gives a stamped line its optional bullet, so that it is a block of its own."""
    first_heading = STAMPED_HEADING.search(text) if dialect.quotes_entries else None
    end = first_heading.start() if first_heading else len(text)
    # After a line feed, as a search for `^` tries every character.
    lines = _STAMP_AS_DEFINITION.sub(rf"\g<0>{PLAIN}", f"\n{text[:end]}")
    return _BARE_STAMP.sub(f"\n{_BULLET}", lines)[1:] + text[end:]


def keep_unused_definitions(text: str) -> str:
    """`[Note]: mot` defines a link for Markdown, which shows nothing. If no link uses it, it is text."""
    if "]:" not in text:
        return text
    lines = [line for line in _DEFINITION.finditer(text) if not line[1].startswith("^")]
    markup = _used(text, lines) | {line.start() for line in lines if _COMMENT_IDIOM.match(line[2])}
    parts, position, mark, next_start = [], len(text), PLAIN, 0
    for line in reversed(lines):
        # A definition cannot follow a line of a paragraph, so the text above one is a block of its own.
        mark = mark if line.end(2) + 1 == next_start else PLAIN
        next_start = line.start()
        if line.start() in markup:
            mark = OWN_BLOCK
        else:
            parts += [text[line.end() : position], mark]
            position = line.end()
    return "".join(reversed([*parts, text[:position]]))


def _used(text: str, lines: list[re.Match[str]]) -> set[int]:
    """Where the definitions that links use start: the first of each label, outside code."""
    if not lines or {_label(line[1]) for line in lines}.isdisjoint(map(_label, _REFERENCE.findall(text))):
        return set()
    labels: set[str] = set()
    code: list[int] = []
    for name, detail, start, end, _ in elements(text):
        if name in ("Link", "Image"):
            labels.add(_label(detail["id"]))
        elif name == "CodeBlock":
            code += (start, end)
    first: dict[str, int] = {}
    position = offset = 0
    for line in lines:
        position, offset = line.end(), offset + len(text[position : line.end()].encode())
        if _label(line[1]) in labels and not bisect_right(code, offset) % 2:
            first.setdefault(_label(line[1]), line.start())
    return set(first.values())


def _label(written: str) -> str:
    return " ".join(written.casefold().split())

"""Finds the lines of a body that may speak of the whole file: misplaced front matter, and banners.

They are only searched for privacy flags, so they are read line by line and need not be valid.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from ..findings import Report
from .decoding import without_mojibake
from .dialect import PROSE
from .fields import Field
from .private_parts import without_private_parts
from .private_words import is_private_label

_DELIMITER = r"-{3,}(?:ya?ml|toml|json)?|[—–]-*|\+{3,}|;{3}|={7}|[<>|]{7}(?: .*)?"
_REST_OF_LINE = rf"(?:<!-- *|%% *)?(?:{_DELIMITER})(?: *-->| *%%)?(?=\n)"
_DELIMITER_LINE, _INDENTED_TOO = (re.compile(rf"\n{gap}{_REST_OF_LINE}") for gap in (" {0,3}", r"[ \t]*+"))
_FENCE_LINE = re.compile(r"\n[ \t]*+(`{3,}(?=[^`\n]*\n)|~{3,}) *(.*)")
_OPENERS, _CLOSERS = ("<!--", "%%", "--- "), ("-->", "%%", " ---")
_KEYED = re.compile(r"(?:- +)?[\"'*]*+(\w[\w.\ufffd-]*+(?: \w++){0,3})[\"'*]*+ *+(?:::?|=)\**+ *+(.*)")
_NO_STATEMENT = re.compile(r"[-#\[\]{}]|\.\.\.\Z|\Z")
_FLOW_SEPARATOR = re.compile(r"[{},]")
_VALUE_END = re.compile(r"\s#.*|,$")
_HEADING = re.compile(r"^#{1,6} ", re.MULTILINE)
_BLOCK_THEN_TEXT = re.compile(r"\n(?:---|\+\+\+)\n(?:.*\n)+?(?:---|\+\+\+)\n\s*+[^\s`~.…]")
_MARKUP = re.compile(r"</?[a-z][^<>]*>|<!--|-->|%%|`[^`]*`|\[[^\]]*\]\([^)]*\)|\[\[[^\]]*\]\]")
_MARKUP_OR_URL = re.compile(rf"{_MARKUP.pattern}|\b\w++://\S+")
_ITEM = re.compile(r"(?:[-*+]|\d+[.)]) |\|")
_PAIR = re.compile(r"(?:[-*+] |\|)([^:|]+)[:|]([^|]*)")
_SHORT_FIELD = re.compile(r"\w+(?: \w+)? ?::? \S")
_STANDS_OUT = re.compile(r"[*_]\S.*[*_]|P\.?S\b.*|(?:\w+ ?: )?(?:#[\w/-]+,? *)+")
_TAG = re.compile(r"#(?<!\S#)([\w/-]+)")
_DELIMITS = re.compile(r"<|%%|(?:> ?\[!|!!! ?|:::+ ?)(?P<callout>\w+)")
# In a sentence, a pair such as `[privé]…[/privé]`, or a comment that goes on after its label.
_ASIDE = re.compile(r"\[\w+\].*\[/\w+\]|(?:<!--|%%)[^:]*:(?: \S+){3}.*")
_LONGEST_PREAMBLE = 400
_LONGEST_OPENING = 4000


def stray_fields(body: str, first_line: int) -> Iterator[Field]:
    """Those that touch a line such as `---` outside code, and those that open a file."""
    text, has_front_matter = f"\n{body}\n", first_line > 1
    reads_the_opening = not has_front_matter or body.lstrip().startswith(_OPENERS)
    if not _INDENTED_TOO.search(text):
        text = text[:_LONGEST_OPENING].rpartition("\n")[0] + "\n" if reads_the_opening else ""
    text = _without_examples(text, has_front_matter)
    # An indented delimiter is code, unless one opens the file.
    parts = (_INDENTED_TOO if _INDENTED_TOO.match(f"\n{text.lstrip()}") else _DELIMITER_LINE).split(text)
    for index, part in enumerate(parts):
        lines = part.split("\n")[1:]
        start_line, first_line = first_line, first_line + len(lines) + 1
        if not (reads_the_opening or any(lines[:1] + lines[-1:]) or all(map(_is_yaml, lines))):
            continue  # Prose between two rules.
        read = {*_run(lines, range(len(lines)))} if index else set()
        # The opening is the first statement under the title, if there is one.
        statements = (n for n, line in enumerate(lines) if line and not line.startswith(("# ", "    ", "\t")))
        if reads_the_opening and (start := next(statements, None)) is not None:
            read.update(_run(lines, range(start, len(lines))))
            reads_the_opening = False
        if index < len(parts) - 1:
            is_whole = index and _is_a_block(lines)
            read.update(range(len(lines)) if is_whole else _run(lines, reversed(range(len(lines)))))
        yield from _fields((start_line + each, lines[each]) for each in sorted(read))


def _is_a_block(lines: Sequence[str]) -> bool:
    """YAML throughout, or one paragraph that starts with a key in lower case, as prose would not."""
    return all(map(_is_yaml, lines)) or (all(lines) and lines[0][0].islower() and _is_yaml(lines[0]))


def _bare(line: str) -> str:
    """Without the marks of a comment, or of a block on one line."""
    line = line.strip()
    if line.startswith(_OPENERS) or line.endswith(_CLOSERS):
        for opener, closer in zip(_OPENERS, _CLOSERS, strict=True):
            line = line.removeprefix(opener).removesuffix(closer).strip()
    return without_mojibake(line)


def _is_yaml(line: str) -> bool:
    return line[:1] in " \t#" or bool(_NO_STATEMENT.match(bare := _bare(line)) or _KEYED.match(bare))


def _run(lines: Sequence[str], numbers: Iterable[int]) -> Iterator[int]:
    """As far as a blank line or prose."""
    return takewhile(lambda number: lines[number] and _is_yaml(lines[number]), numbers)


def _fields(lines: Iterable[tuple[int, str]]) -> Iterator[Field]:
    """A key keeps the bullet or the stars before it. An item of a list is given with the key above it."""
    key = ""
    for number, line in lines:
        bare = _bare(line)
        for part in _FLOW_SEPARATOR.split(bare) if "{" in bare else (bare,):
            if keyed := _KEYED.match(part.strip()):
                key = "" if keyed[2] else keyed[1]
                yield Field(part.strip()[: keyed.end(1)].strip("\"'"), _value(keyed[2]), number)
            elif key and part.startswith("- "):
                yield Field(key, _value(part[2:]), number)


def _value(written: str) -> str:
    return _VALUE_END.sub("", written).strip(" \"'`*")


def _without_examples(text: str, has_front_matter: bool) -> str:
    """Blanks the code blocks, but only the fence lines of one that holds the file itself."""
    fences = list(_FENCE_LINE.finditer(text)) if "```" in text or "~~~" in text else []
    if fences and _holds_the_file(text, fences, has_front_matter):
        text = text[: fences[0].start() + 1] + text[fences[0].end() :]
        fences = list(_FENCE_LINE.finditer(text))
        if fences and not fences[0][2] and len(fences) % 2:
            del fences[0]  # It closes the one that was blanked.
    kept, position, opening = [], 0, None
    for fence in fences:
        if not opening:
            opening = fence
        elif fence[1].startswith(opening[1]) and not fence[2]:
            kept += [text[position : opening.start()], "\n" * text.count("\n", opening.start(), fence.end())]
            position, opening = fence.end(), None
    return "".join([*kept, text[position:]])


def _holds_the_file(text: str, fences: Sequence[re.Match[str]], has_front_matter: bool) -> bool:
    """A model may answer with the whole file in a fence, alone or between two remarks."""
    first, last = fences[0], fences[-1]
    before, after = text[: first.start()].strip(), text[last.end() :].strip()
    is_whole = first[2].lower() in ("", "md", "markdown") and bool(_BLOCK_THEN_TEXT.search(text, first.end()))
    if has_front_matter:
        return is_whole and not before and not after
    is_remark = len(before + after) < _LONGEST_PREAMBLE and not _HEADING.search(f"{before}\n{after}")
    return not before or (is_whole and is_remark)


def banners(body: str, first_line: int) -> Iterator[Field]:
    """The title and the lines around it, as far as the first sentence, and a last line that stands out.

    Only an item of a list or a row of a table has a key: alone, `- Drafts` may be one subject among others.
    """
    titles, has_prose, is_fenced = 0, False, False
    for number, line in enumerate(body[:_LONGEST_OPENING].split("\n"), first_line):
        line = line.strip()
        if line.startswith(("```", "~~~")):
            is_fenced = not is_fenced
            continue
        line = line.strip("*#=|+- ") if is_fenced else line  # A box may be drawn around it.
        titles += bool(_HEADING.match(line))
        is_code = is_fenced and line != line.upper()
        if (has_prose and not line) or titles > 1 or (titles and line[:2] == "##") or is_code:
            break
        said = _ASIDE.sub(" ", line) if line[:1].isalpha() else line
        text = _tags_apart((_MARKUP_OR_URL if "://" in said else _MARKUP).sub(" ", said)).strip(" >#")
        if pair := _PAIR.match(text):
            yield Field(pair[1].strip(" *_"), pair[2].strip(" *_"), number)
        elif text and not _ITEM.match(text):
            yield Field("", text, number)
            has_prose |= line[0].isalpha() and not line.isupper() and not _SHORT_FIELD.match(line)
    last = body[-_LONGEST_PREAMBLE:].rstrip().rpartition("\n")[2]
    if _STANDS_OUT.fullmatch(last):
        yield Field("", _tags_apart(last), first_line + body.rstrip().count("\n"))


def delimits_a_part(body: str, index: int) -> bool:
    """Whether the label on this line covers a few lines, which the public's page leaves out.

    `> [!warning] Confidential` is a banner: only a callout of a private type holds a private text.
    """
    lines = body.split("\n")
    opening = _DELIMITS.match(lines[index].strip())
    if not opening or (opening["callout"] and not is_private_label(opening["callout"])):
        return False
    left = without_private_parts(body, 1, PROSE, Report("", [])).split("\n")
    cut = [n for n in range(max(index - 2, 0), min(index + 3, len(lines))) if lines[n] != left[n]]
    return index in cut and len(cut) > 1


def _tags_apart(line: str) -> str:
    """Each step of `#perso/santé` may be a label."""
    return _TAG.sub(lambda tag: f"({tag[1].replace('/', ')(')})", line)

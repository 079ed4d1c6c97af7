"""Repairs the common mistakes in YAML that agents write, line by line."""

import json
import re

from .fields import TooDeep, UnreadableYaml, load_yaml
from .private_words import is_private_label

_PROSE_KEYS = {"title", "name", "subject", "description"}
_KEYED = re.compile(r"( *(?:- +)?)(^\w+(?: \w+){1,2}|\w[\w.-]*|\"[^\"]+\"|'[^']+') *:(?!//)([ \t]*)(.*)")
_ITEM = re.compile(r"( *(?:- +)++)(.*)")
_BLOCK_SCALAR = re.compile(r"[|>][-+\d]{0,2}(?: +#.*)?")
_FINE_TEXT = r"\"[^\"\\\n]*\"|\w[^:#\n]*"
_FINE_LIST = r'\[(?:[\w ,.-]*|"[\w .-]*"(?:, "[\w .-]*")*)\]'
_SURELY_FINE = re.compile(f"{_FINE_TEXT}|{_FINE_LIST}")
_NEEDS_NOTHING = re.compile(
    rf"(?:(?:\w+: (?:{_FINE_TEXT})|(?!(?i:{'|'.join(_PROSE_KEYS)}):)\w+: {_FINE_LIST})\n)*+"
)
_LIST_ITEM = re.compile(r"(?:\"[^\"]*+\"|[^,])++")
_ALIAS = re.compile(r"\*([\w-]+)")
_DIALOGUE = re.compile(r"[ -]*(?:context|user|assistant|commentary|examples?):", re.IGNORECASE)
_COMMENT = re.compile(r"(?:^|[ \t])#.*")


def repair(block: str) -> tuple[str, list[int]]:
    """The block as valid YAML where that is possible, and the indexes of the lines that were changed."""
    if _NEEDS_NOTHING.fullmatch(block) and "<example" not in block:
        return block, []
    written = block.split("\n")
    lines = re.sub(r"(?m)^ *\t[ \t]*", lambda indent: indent[0].replace("\t", "  "), block).split("\n")
    _join_description(lines)
    anchors = set(re.findall(r"&([\w-]+)", block))
    index = 0
    while index < len(lines):
        index = _repair_statement(lines, index, anchors)
    return "\n".join(lines), [n for n, line in enumerate(lines) if line and line != written[n]]


def _join_description(lines: list[str]) -> None:
    """Claude Code writes a description's `<example>` blocks below it, unindented.

    A line among them that may be a privacy flag stays a field too, or leaves the block unreadable.
    """
    start = next((n for n, line in enumerate(lines) if re.match(r"description: *[^\s|>\"']", line)), None)
    if start is None:
        return
    end, depth = start, 0
    for line in lines[start:]:
        if end > start and depth <= 0 and re.match(r"[a-z][\w-]*:", line) and not _DIALOGUE.match(line):
            break
        end, depth = end + 1, depth + line.count("<example") - line.count("</example")
    text = "\n".join(lines[start:end]).removeprefix("description:").strip()
    prose = [n for n in range(start + 1, end) if _DIALOGUE.match(lines[n]) or not _KEYED.fullmatch(lines[n])]
    has_examples = "\n" in text and "<example" in text and depth <= 0
    if has_examples and not any(is_private_label(lines[n]) for n in prose):
        lines[start] = f"description: {json.dumps(text, ensure_ascii=False)}"
        for n in range(start + 1, end):
            lines[n] = "" if n in prose else lines[n].lstrip(" -")


def _repair_statement(lines: list[str], index: int, anchors: set[str]) -> int:
    """Mends the statement that starts at `index`, and returns where the next one starts."""
    line = lines[index]
    keyed = _KEYED.fullmatch(line)
    if keyed and (keyed[3] or not keyed[4] or "-" not in keyed[1]):
        head, value, indent = f"{keyed[1]}{keyed[2]}: ", keyed[4], len(keyed[1])
        is_prose = keyed[2].lower() in _PROSE_KEYS
        if value and not keyed[3]:
            lines[index] = head + value
    elif item := _ITEM.fullmatch(line):
        head, value, indent, is_prose = item[1], item[2], line.index("-"), False
    else:
        return index + 1
    if not value or (value[0] == "#" and not is_prose):
        return index + 1

    end = index + 1
    is_block = bool(_BLOCK_SCALAR.fullmatch(value))
    while end < len(lines) and _continues(lines[end], indent, any_line=is_block or value[0] in "[{\"'"):
        end += 1
    whole = " ".join([value, *filter(None, map(str.strip, lines[index + 1 : end]))])
    if is_block or (value[0] in "*[&" and not is_prose and anchors & set(_ALIAS.findall(whole))):
        return end
    if not _means_what_it_says("\n".join([value, *lines[index + 1 : end]]), whole, is_prose):
        if any(_KEYED.fullmatch(following) for following in lines[index + 1 : end]):
            return end  # Joining would swallow a key, maybe a privacy flag: let the block fail.
        lines[index:end] = [head + _quoted(whole, is_prose), *[""] * (end - index - 1)]
    return end


def _continues(line: str, indent: int, *, any_line: bool) -> bool:
    content = line.lstrip(" ")
    if not content:
        return True
    if len(line) - len(content) <= indent:
        return any_line and content[0] in "]}"
    return any_line or not (content[0] == "#" or _KEYED.fullmatch(line) or _ITEM.fullmatch(line))


def _means_what_it_says(value: str, one_line: str, is_prose: bool) -> bool:
    if _SURELY_FINE.fullmatch(one_line) and not (is_prose and value[0] == "["):
        return True
    if is_prose and value[0] not in "\"'" and (value[0] in "[{&!#" or _COMMENT.search(one_line)):
        return False
    if value.startswith("{{"):
        return False
    try:
        load_yaml(f"key: {value}")
    except UnreadableYaml as error:
        # A broken mapping may hide a privacy flag, so it is never passed off as text.
        return isinstance(error, TooDeep) or (value[0] == "{" and ":" in value)
    return True


def _quoted(value: str, is_prose: bool) -> str:
    if not is_prose and value[0] not in "\"'":
        value = _COMMENT.sub("", value).rstrip()
        if value.startswith("[") and value.endswith("]") and not value.startswith("[["):
            items = (_unquoted(item.strip()) for item in _LIST_ITEM.findall(value[1:-1]))
            return json.dumps([item for item in items if item], ensure_ascii=False)
    return json.dumps(_unquoted(value), ensure_ascii=False)


def _unquoted(value: str) -> str:
    quote = value[:1]
    if quote not in ("'", '"'):
        return value
    closing = value.rfind(quote)
    if closing == 0 or _COMMENT.sub("", value[closing + 1 :]).strip():
        return value
    inner = value[1:closing]
    # In `"A" et "B"` the first inner quote closes: the outer ones belong to the text.
    first = inner.find(quote)
    closes = first > 0 and inner[first - 1] != " " and inner[first + 1 : first + 2] in (" ", ",")
    return value if closes else inner

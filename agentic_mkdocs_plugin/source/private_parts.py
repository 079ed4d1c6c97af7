"""Drops for the public the parts of a file that its author labelled as private."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain

from ..findings import Report
from .comments import COMMENT, ELEMENT, EMPTY_ELEMENTS, HiddenSpans, Span, is_in, merged, without_spans
from .dialect import STAMP, Dialect
from .marks import unmarked
from .private_words import DRAFT, is_private_label
from .raw_html import attributes_of

# Each starts with a literal, so that a search skips ahead quickly.
_LABELLED_LINE = re.compile(
    r"\n(?:[ \t>]|[-*+][ \t](?=[ \t]*>))*+(?:#{1,6}[ \t]+(?P<heading>.+)"
    r"|\*\*(?P<bold>[^*\n]+)\*\* ?:?$"
    r"|(?:\[!|!!!|\?\?\?\+?|:::+|```+(?:ad-)?) ?(?P<callout>\w.*)"
    r"|(?P<quote>(?<=> )[^\w\n]*\w[^:\n]{1,40}(?::|\*\*)))",
    re.MULTILINE,
)
# What the parser takes for a paragraph: a bold line, MkDocs' `!!! note`, and `:::note` up to its `:::`.
_UNPARSED_LINE = re.compile(rb"(?m)^ *(?:\*\*|!!!|\?\?\?|:::).+")
_UNPARSED_BLOCK = re.compile(rb"(?m) *(:::+)(?s:.*?)(?:^ *\1$|\Z)|.+(?:\n.+)*+(?:\n+(?:  |\t).*)*+")
_UNDERLINED = re.compile(r"\n(?:===|---)")
# With a number before it, `Draft` is a step of a task.
_NO_PART_OF_A_LABEL = re.compile(
    rf"{STAMP}|@[\w.-]+|scoring ?: ?\w+|</?\w[^<>]*>"
    rf"|^(?i:[\W\d]*(?:step |étape )?\d\b(?:\W*(?:{DRAFT.pattern})$)?)"
)
_SUMMARY = re.compile(rb"\s*<summary[^<>]*>(.{1,200}?)</summary>", re.DOTALL)
_OPENS = re.compile(
    r"\b(?:begin|start|d[eé]but)\b(?: (?:of|de|du)\b)?|from here|à partir d.ici", re.IGNORECASE
)
_CLOSES = re.compile(r"^\W*/|\b(?:end|stop|fin)(?:\b(?: (?:of|de|du)\b)?|(?=priv))", re.IGNORECASE)
# Of Liquid, Jinja and Handlebars. None holds another's start, so many unclosed ones are read only once.
_TEMPLATE_COMMENT = re.compile(
    rb"(?s)\{(?:%-? *comment\b(?:(?!\{%-? *comment).)*?endcomment *-?%"
    rb"|#-?\s(?:(?!\{#).)*?#|\{!(?:(?!\{\{!).)*?\})\}"
)
_MERMAID_COMMENT = re.compile(rb"(?<![^\s;>])%%(?!\{)[^\n\"]*(?=\n)|(?<![^\n])[ \t>]*%%(?!\{).*")
# A tag at either end of a line, as in a sentence it may name a channel; `(privé)`; `[private]`; `privé::`;
# `**Privé :**`, but no milder word, as in `**Internal:**`, which may head one item among others.
_MARK = re.compile(
    r"[\n#\[](?:(?<=\n)[ >*+-]*(?:\[.\] )?(#\w+|\([\w ]+\)|\[[\w ]+\](?![(\[:])|\w+(?=::)"
    r"|(?<=\n\*\*)(?i:[\w ]*(?:priv|confiden|publi))[\w ]*(?=:\*\*|\*\* ?:))"
    r"|(?<= [#\[])([^\W\d][\w/-]+)(?=(?: #\S+)*$|\].*\[/))",
    re.MULTILINE,
)
_BOLD_LEVEL = 7


def without_private_parts(text: str, first_line: int, dialect: Dialect, report: Report) -> str:
    """For the public. The other comments stay, as the parser drops them and warns of them."""
    underlined = (text[text.rfind("\n", 0, m.start()) + 1 : m.start()] for m in _UNDERLINED.finditer(text))
    lines = map(_has_a_label, _LABELLED_LINE.finditer(f"\n{text}"))
    tags = map(_is_private_tag, ELEMENT.finditer(text.encode() if "<" in text else b""))
    templates = _TEMPLATE_COMMENT.findall(text.encode()) if "{" in text else []
    labels = chain(templates, lines, tags, map(_is_private, underlined))
    if not ("<!--" in text or "%%" in text or _is_marked(text) or any(labels)):
        return text
    bare, told = without_spans(PrivateSpans, text, dialect)
    for index, part in told:
        report("private-part", first_line + index, f"{part} is left out for the public.")
    return bare


def _has_a_label(line: re.Match[str]) -> bool:
    """A callout's type and its title may each be the label."""
    label = line[line.lastindex or 0]
    return _is_private(re.sub(r"[\] ]", ": ", label, count=1) if line["callout"] else label)


def _is_marked(text: str) -> bool:
    return any(_is_private(first or last) for first, last in _MARK.findall(f"\n{text}"))


def _is_private_tag(tag: re.Match[bytes]) -> bool:
    """`<private>`, `<div class="private">`, `<p data-private>`, and `<details>` with such a summary."""
    attributes, summary = attributes_of(tag[3].decode()), _SUMMARY.match(tag.string, tag.end())
    labels = [tag[2].decode(), *attributes.get("class", "").split(), summary[1].decode() if summary else ""]
    labels += (value or key[5:] for key, value in attributes.items() if key.startswith("data-"))
    return any(map(_is_private, labels))


@lru_cache(maxsize=2**12)
def _is_private(written: str) -> bool:
    """An agent may be named `@secret`."""
    label = _NO_PART_OF_A_LABEL.sub(":", written).replace("#", ":").strip(": ")
    return bool(label) and is_private_label(label)


class PrivateSpans(HiddenSpans):
    def all(self) -> list[Span]:
        """A part takes with it each comment that it cuts, as half a comment would be shown."""
        hidden = [span._replace(message="") for span in super().all()]
        edges = [edge for span in hidden for edge in span[:2]]
        found = [*hidden, *self._labelled(edges), *self._pairs(hidden), *self._remains(edges)]
        found += (Span(*comment.span(), "this comment") for comment in self._shown(_TEMPLATE_COMMENT, edges))
        for tag, name, end in self._tags(edges):
            # In `--password <password>` it is a placeholder.
            is_a_tag = end or name.startswith("priv") or self._is_alone(tag.start(), len(tag[0]))
            if is_a_tag and _is_private_tag(tag):
                end = tag.end() if name in EMPTY_ELEMENTS else end or self._unclosed(tag.start()).end
                found.append(Span(tag.start(), end, "this private element"))
        parts = [span for span in merged(found) if span.message]
        edges = [edge for span in parts for edge in span[:2]]
        for label, start, end in (block[1:] for block in self._blocks if block[0] == "FootnoteDefinition"):
            calls = re.finditer(rb"\[\^%b\](?!:)" % re.escape(label.encode()), self._data, re.IGNORECASE)
            if {is_in(edges, call.start()) for call in calls} == {True}:
                parts.append(Span(start, end, "this footnote of a private part"))
        return merged(parts)

    def _labelled(self, hidden: Sequence[int]) -> Iterator[Span]:
        """Callouts, Mermaid's comments, and sections, which end at the next heading as high as theirs."""
        data, headings = self._data, list[tuple[int, int, str]]()
        for name, detail, start, end in (block for block in self._blocks if not is_in(hidden, block[2])):
            first = unmarked(data[start : min(end, start + 999)].partition(b"\n")[0].decode(errors="ignore"))
            if name == "Heading":
                headings.append((start, int(detail["level"][1]), first))
            elif name == "CodeBlock" and first.lstrip("`~ ").lower().startswith("mermaid"):
                comments = _MERMAID_COMMENT.finditer(data, start, end)
                yield from (Span(data.index(b"%%", c.start()), c.end(), "this comment") for c in comments)
            elif name in ("Item", "Paragraph"):
                if _is_marked(first if name == "Item" else data[start:end].decode()):
                    yield Span(start, end, "this text with a private tag")
            elif (line := _LABELLED_LINE.match(f"\n{first}")) and not line["heading"] and _has_a_label(line):
                yield Span(start, end, "this private callout")
        for opening in self._shown(_UNPARSED_LINE, hidden):
            if (line := _LABELLED_LINE.match(f"\n{opening[0].decode()}")) and line["bold"]:
                headings.append((opening.start(), _BOLD_LEVEL, line["bold"]))
            elif line and _has_a_label(line) and (whole := _UNPARSED_BLOCK.match(data, opening.start())):
                yield Span(*whole.span(), "this private callout")
        headings.sort()
        for index, (start, level, label) in enumerate(headings):
            # The title speaks for the whole file, which the rules have let through.
            if _is_private(label) and (level > 1 or data[:start].strip()):
                ends = (at for at, other, _ in headings[index + 1 :] if other <= min(level, 6))
                yield Span(start, next(ends, len(data)), "this private section")

    def _pairs(self, hidden: Sequence[Span]) -> Iterator[Span]:
        """From `<!-- BEGIN PRIVATE -->` to its end or the file's; from `<!-- private -->` only to its end."""
        begun, labelled = list[int](), list[int]()
        for start, end, _ in hidden:
            label, closes = _CLOSES.subn(" ", self._data[start:end].decode().strip("<!->%").replace("_", " "))
            label, opens = _OPENS.subn(" ", label)
            if not closes and _is_private(label):
                (begun if opens else labelled).append(start)
            elif closes and (begun or labelled) and (_is_private(label) or not label.strip()):
                yield Span(begun.pop() if begun else labelled[0], end, "the text between these comments")
                labelled.clear()
        yield from (Span(start, len(self._data), "all after this comment") for start in begun)

    def _remains(self, hidden: Sequence[int]) -> Iterator[Span]:
        """A comment that starts its line and is never closed; the end of one that an arrow closed early."""
        for sign in self._shown(COMMENT, hidden):
            start, before = sign.start(), bisect_right(hidden, sign.start())
            is_just_after = before and self._next(self._blank_lines, hidden[before - 1] - 1) > start
            if sign[0] != b"-->" and self._starts_its_line(start):
                end = min(self._next(self._blank_lines, start), self._next(self._boundaries, start))
                yield Span(start, end, "this unclosed comment")
            elif sign[0] == b"-->" and is_just_after and self._ends_its_line(sign.end()):
                yield Span(hidden[before - 2], sign.end(), "the rest of this comment")

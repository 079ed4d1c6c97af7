"""What every Markdown file has: a label, provenance and parsed blocks.

In the place of front matter, other tools' files have lines such as `- **Name:** Ada`, or a name in a heading.
"""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterator
from datetime import tzinfo
from functools import cached_property
from typing import Any

from ..findings import Finding, Report
from ..layouts.kinds import Kind
from ..layouts.layout import Place
from ..source.dialect import STAMPED_HEADING
from ..source.fields import Field
from ..source.markdown import Parsed, parse, parse_appended
from ..source.names import fold, letters, natural_order, slug, without_suffix
from ..source.obsidian import property_nodes
from ..source.sources import Source
from ..source.times import ANY_DATE, NEVER, Moment, read_time, time_in_name, time_in_words
from ..source.tree import Node, Nodes, RichNode, first_paragraph, one_line, plain, walk
from .handles import HANDLE, NAME_PATTERN

_PROVENANCE = {
    "date", "created_by", "updated_at", "updated_by", "written_by", "node", "version", "tags", "sources",
    "path",
}  # fmt: skip
_SIGNING_FIELDS = ("created_by", "updated_by", "written_by", "from")
_AFTER_A_STAMP = re.compile(rf"\d\][ *_·—–:-]*@({NAME_PATTERN})")
_DATE_LINE = re.compile(rf"\*\*Date ?(?::\*\*|\*\* ?:) *({ANY_DATE})")
_PAST_THE_TOP = re.compile(r"[^\n]\n+(?:##|```|~~~)")
INDEX_NAMES = ("readme", "index", "_index")
_TEMPLATE = re.compile(
    r"(?:^|/)[_.]?templates?/|(?<![a-z0-9])_template|(?:^|/)(?:adr-template.*|(?:[a-z0]+[-_.]){0,2}template)$"
)
_AFTER_A_SENTENCE = re.compile(r"(?<=[.!?])(?<!\.\w\.)(?<!\bvs\.)\s+(?![a-z])|(?<=。)|\n\s*\n|\s*<example>")
_BLOCKS_NEAR_THE_TOP = 8
_MAY_HOLD_A_TAG = re.compile(r"#(?<!\S#)[\d/-]*+[^\W\d]")
INLINE_TAG = re.compile(
    r"(?<!\S)#(?![0-9a-fA-F]{6}\b|([a-fA-F])\1\1\b)(?=[^\W\d]|\d[\w/-]{0,12}?[^\W\d]{3})(\w[\w/-]*\w)"
)
"""Neither an issue's number nor a colour."""
_LABELLED = re.compile(r"\W{0,4}([^\W\d][\w ]{0,30}?) ?: *(.*)")
# A template's hint, such as "_(pick something you like)_".
_UNFILLED = re.compile(r"\(.*\)|\{.*\}|\[.*\]|<.*>|[—–-]*")
_FILE_WORDS = r"(?:identity|identité|charter|soul|agent)(?:\.md)?"
_AROUND_A_NAME = re.compile(
    rf"^\W*{_FILE_WORDS} *(?:[:—–|-]+ *|$)| +(?:identity|charter|soul)$", re.IGNORECASE
)
AFTER_A_NAME = re.compile(r" [—–|-] .*| ?: .*| \(.*")
_NO_NAME = re.compile(rf"\W*(?:{_FILE_WORDS}|(?:who|qui) (?:am|are|i|you|suis|je)\b.*)?\W*|.*[{{<].*", re.I)


class Document:
    """Its Markdown is parsed when it is first asked for."""

    def __init__(self, source: Source, place: Place, withheld: bool, changed: Moment, zone: tzinfo) -> None:
        self.source = source
        self.earlier: Any = None
        """The `Stream` of its former text. Where it has only grown, all but the last entry are reused."""
        self.path = source.path
        self.pack = place.pack
        self.fields = source.fields
        self.place = place
        self.kind = place.kind
        self.withheld = withheld
        self.zone = zone
        self.folder, _, name = source.path.rpartition("/")
        self.stem = unicodedata.normalize("NFC", without_suffix(name) or name)
        self.folded_stem = fold(self.stem)
        self.family = slug(self.stem) if self.kind is Kind.REGISTER else self.kind.value
        """What the names of its entries start with."""
        keys = ("title", "name", "subject") if self.kind is Kind.MAIL else ("title", "name")
        self.given_label = next(filter(None, map(source.fields.text, keys)), "")
        date = read_time(source.fields.text("date"), zone)
        named = date if date.has_time else time_in_name(self.stem, zone)
        adds_time = self.kind is Kind.MAIL and named.day == date.day
        self.date = named if named.at and (adds_time or not date.at) else date
        is_settled = self.date.at and (place.is_in_our_format or self.date.has_time)
        if not date.written and not is_settled and (in_the_text := _date_line(source, zone)).at:
            self.date = in_the_text
        self.updated = read_time(source.fields.text("updated_at"), zone)
        self.changed = changed
        """When git says that it last changed."""
        self.last_change = max(self.date, self.updated, changed, key=lambda moment: moment.order)

    @cached_property
    def label(self) -> str:
        if self.kind is Kind.IDENTITY and (not self.place.is_in_our_format or self.folder == self.pack):
            return self.agent_name
        if self.given_label:
            return self.given_label
        if self.place.is_in_our_format:
            return self.stem
        # In a register with no title, the first heading is only its first entry's.
        is_untitled = self.kind in (Kind.REGISTER, Kind.EVOLUTION) and not self.title
        return self.stem.capitalize() if is_untitled else self.heading or self.stem

    @cached_property
    def agent_name(self) -> str:
        """What an identity calls its agent."""
        beside_a_job_title = "" if self.place.is_in_our_format else self.fields.text("name")
        name = beside_a_job_title or self.given_label or self.labelled.get("name") or self.labelled.get("nom")
        heading = _name_in_heading(self.heading) if self.title and not name else ""
        return name or heading or slug_of(self.pack or self.stem)

    @cached_property
    def parsed(self) -> Parsed:
        source, findings, dialect = self.source, list[Finding](), self.kind.dialect
        if self.earlier:
            old, last = self.earlier.document, self.earlier.entries[-1]
            if parsed := parse_appended(old.source, old.parsed, last.line, source, dialect):
                return parsed
            self.earlier = None
        blocks = parse(source.body or "", source.body_line, dialect, Report(self.path, findings))
        if self.is_drawing:
            picture = RichNode("image", f"/{self.path}", attributes={"embed": "yes"})
            data = RichNode("quote", "Excalidraw", blocks, source.body_line, attributes={"fold": "-"})
            blocks = [Node("paragraph", "", [picture], source.body_line), data]
        has_structure = self.kind in (Kind.PROTOCOL, Kind.SESSION)
        return Parsed(_take_title(blocks, "" if has_structure else self.given_label), blocks, findings)

    @property
    def title(self) -> Node | None:
        """The `#` heading that opens the file."""
        return self.parsed.title

    @property
    def body(self) -> Nodes:
        """The blocks after the title."""
        return self.parsed.blocks

    @property
    def whole(self) -> Nodes:
        return [self.title, *self.body] if self.title else self.body

    @cached_property
    def heading(self) -> str:
        """The text of the first heading."""
        first = self.title or next((block for block in self.body if block.kind == "heading"), None)
        return one_line(first.children) if first else ""

    @cached_property
    def summary(self) -> str:
        """Its description, else its first paragraph."""
        if self.kind is Kind.IDENTITY and not self.place.is_in_our_format:
            epigraph = one_line([block for block in self.body[:1] if block.kind == "quote"])
            opening = " ".join(_AFTER_A_SENTENCE.split(self.description, 1)[0].split())
            if given := opening or self.labelled.get("vibe") or epigraph:
                return given
        return self.fields.text("description") or first_paragraph(self.body)

    @property
    def description(self) -> str:
        """With its line breaks, which Claude Code writes as `\\n` outside quotes."""
        values = [field.value for field in self.fields if fold(field.key) == "description"]
        text = values[-1] if values and isinstance(values[-1], str) else self.fields.text("description")
        return re.sub(r"\\+n", "\n", text).strip() if re.search(r"[.:>]\\+n|\\n\\+n", text) else text.strip()

    @cached_property
    def subtitle(self) -> Nodes:
        """The title, where it says more than the label."""
        if not self.title:
            return ()
        says_more = not _words(self.heading) <= _words(self.label)
        is_rich = any(node.kind in ("image", "tag", "link", "footnote_call") for node in walk([self.title]))
        return self.title.children if says_more or is_rich else ()

    @cached_property
    def tags(self) -> tuple[str, ...]:
        """Those of its front matter, then Obsidian's `#tag` in its prose."""
        listed = (tag for item in self.fields.list("tags") for tag in item.removeprefix("#").split(" #"))
        is_prose = not self.kind.dialect.boundary and self.kind is not Kind.PROTOCOL
        has_inline = is_prose and _MAY_HOLD_A_TAG.search(self.source.body or "")
        return tuple(dict.fromkeys(filter(None, (*listed, *(_inline_tags(self.body) if has_inline else ())))))

    @cached_property
    def listed_tags(self) -> tuple[tuple[str, str], ...]:
        """Those whose page lists it, each folded and as written."""
        is_listed = self.kind is not Kind.VERSION and not self.is_template
        return tuple({fold(tag): tag for tag in self.tags}.items()) if is_listed else ()

    @cached_property
    def signers(self) -> tuple[str, ...]:
        """The handles that its front matter gives as its writers."""
        return tuple(name for key in _SIGNING_FIELDS for name in HANDLE.findall(self.fields.text(key)))

    @cached_property
    def entry_signers(self) -> set[str]:
        """Any mention may ask for them, so no stream is parsed for it."""
        return set(_AFTER_A_STAMP.findall(self.source.body or "") if self.kind.dialect.has_entries else ())

    @property
    def aliases(self) -> tuple[str, ...]:
        """Its other names, and the paths that it had."""
        return self.fields.list("aliases") or self.fields.list("alias")

    @property
    def is_index(self) -> bool:
        """Whether it presents its folder."""
        return self.stem.lower() in INDEX_NAMES

    @property
    def is_drawing(self) -> bool:
        """Whether it is a note of Obsidian's Excalidraw plugin, whose text is only the data of a picture."""
        sign = "\n# Excalidraw Data\n"
        has_data = self.source.holds(sign) and sign in (self.source.body or "")[:400]
        return self.kind is Kind.DOCUMENT and (has_data or self.stem.endswith(".excalidraw"))

    @cached_property
    def property_links(self) -> list[tuple[Node, Field]]:
        fields = (f for f in self.fields if not isinstance(f.value, str) or "[" in f.value)
        return [(node, f) for f in fields for node in property_nodes(f.value) if node.kind != "text"]

    @cached_property
    def is_template(self) -> bool:
        """Whether it is a form to fill in, which only its folder's page lists."""
        return bool(_TEMPLATE.search(fold(without_suffix(self.path))))

    @cached_property
    def labelled(self) -> dict[str, str]:
        """The `**Label:** value` lines near its top."""
        return labelled(self.body[:_BLOCKS_NEAR_THE_TOP])

    @property
    def other_fields(self) -> list[Field]:
        """The front matter that is neither its label nor its provenance."""
        return [
            field for field in self.fields if fold(field.key) not in _PROVENANCE and field.value != self.label
        ]

    @cached_property
    def order(self) -> tuple[float, list[str], str]:
        """Its place in a folder: `manuel_order`, then the label."""
        try:
            rank = float(self.fields.text("manuel_order").replace(",", "."))
        except ValueError:
            rank = math.inf
        return math.inf if math.isnan(rank) else rank, natural_order(self.label), self.path


def slug_of(pack: str) -> str:
    """Copilot's `planner.agent.md` and Codex's `planner.toml` are the agent `planner`."""
    return re.sub(r"(?<=.)\.(?:agent|toml)\Z", "", unicodedata.normalize("NFC", pack.rpartition("/")[2]))


def is_amendment(block: Node) -> bool:
    return block.kind == "heading" and bool(re.match(r"amend(?:\.|ement\b)", fold(one_line(block.children))))


def _date_line(source: Source, zone: tzinfo) -> Moment:
    """A `**Date:**` line above the first section or code block."""
    body = (source.utf8 or b"")[:8000].decode(errors="ignore")
    found = _DATE_LINE.search(body, 0, 2000)
    is_near_the_top = found and not _PAST_THE_TOP.search(body, 1, found.start())
    return time_in_words(found[1], zone) if found and is_near_the_top else NEVER


def _inline_tags(nodes: Nodes) -> Iterator[str]:
    for node in nodes:
        if node.kind == "text":
            yield from (found[2] for found in INLINE_TAG.finditer(node.value))
        elif node.kind not in ("link", "wikilink", "image"):
            yield from _inline_tags(node.children)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+|[^\w\s—–:·'’-]", fold(text)))


def _take_title(blocks: list[Node], label: str) -> Node | None:
    """A `#` heading that opens the file, or a first heading that only repeats the label."""
    index, first = next(((n, b) for n, b in enumerate(blocks) if b.kind == "heading"), (0, None))
    text = one_line(first.children) if first else ""
    if not first or not text or STAMPED_HEADING.match(f"# {text}"):
        return None
    opens = first.level == 1 and all(block.kind == "rule" for block in blocks[:index])
    return blocks.pop(index) if opens or (first.level < 3 and text == label) else None


def _name_in_heading(heading: str) -> str:
    """`Ada` for "Ada — Tester" or "IDENTITY.md - Ada"; nothing for "SOUL.md - Who You Are"."""
    name = _AROUND_A_NAME.sub("", AFTER_A_NAME.sub("", _AROUND_A_NAME.sub("", heading[:200]))).strip()
    return "" if _NO_NAME.fullmatch(name) else name


def labelled(blocks: Nodes) -> dict[str, str]:
    """For each label, in folded letters, its first value that is filled in."""
    filled = [(letters(label), value) for label, value in _pairs(blocks) if not _UNFILLED.fullmatch(value)]
    return dict(reversed(filled))


def _pairs(blocks: Nodes) -> Iterator[tuple[str, str]]:
    for block in blocks:
        if block.kind == "table":
            rows = (row.children for row in block.children if len(row.children) == 2)
            yield from ((one_line([label]), one_line([value])) for label, value in rows)
        elif block.kind in ("list", "quote"):
            yield from _pairs(block.children)
        elif block.kind in ("paragraph", "item"):
            texts = [text.strip() for text in plain(block.children).split("\n") if text.strip()]
            for text, below in zip(texts, [*texts[1:], ""], strict=False):
                if pair := _LABELLED.fullmatch(text):
                    # OpenClaw's template has each value on the line below its label.
                    yield pair[1], pair[2] or ("" if _LABELLED.fullmatch(below) else below)

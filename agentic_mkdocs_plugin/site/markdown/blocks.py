"""Renders the blocks of one self-contained piece of HTML, footnotes and embedded notes included."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache
from html import escape
from urllib.parse import unquote

from markupsafe import Markup
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import STANDARD_TYPES
from pygments.util import ClassNotFound

from ...source.fields import Value
from ...source.obsidian import property_nodes
from ...source.tree import Node, Nodes, plain
from ...world.documents import Document, is_amendment
from .figures import diagram, language_of
from .inlines import InlineHtml, TextHtml, attribute
from .links import Target, links_in

MAX_EMBED_DEPTH = 3
MAX_EMBEDS = 100
MAX_EMBEDDED_CHARACTERS = 500_000

_GITHUB_ALERTS = ("Note", "Tip", "Important", "Warning", "Caution")
_CALLOUT_STYLES = {
    name: style
    for style, names in {
        "abstract": "abstract summary tldr", "info": "info todo", "tip": "hint",
        "success": "success check done", "question": "question help faq", "warning": "attention",
        "failure": "failure fail missing", "danger": "danger error", "bug": "bug", "example": "example",
        "quote": "quote cite",
    }.items()
    for name in names.split()
}  # fmt: skip
# Some lexers are quadratic on long input.
_MAX_HIGHLIGHTED_CHARACTERS = 10_000


@dataclass
class _Embeds:
    """What one piece of HTML has embedded so far, at any depth."""

    open: list[tuple[Document, str]] = field(default_factory=list)
    count: int = 0
    characters: int = 0


class BlockHtml(InlineHtml):
    _shift = 0
    _level = 1
    """Of the last heading."""
    _embeds: _Embeds | None = None
    _embeds_shown = 0
    _in_heading = False

    def blocks(self, nodes: Nodes, top: int, scope: str = "") -> str:
        """`scope` sets the ids of its footnotes apart, where the same blocks show twice on a page."""
        levels = [node.level for node in nodes if node.kind == "heading"]
        self._shift, self._level = max(0, top - min(levels)) if levels else 0, top - 1
        if nodes and self._origin:
            self._footnote_scope = f"{scope}{self._origin.path}:{nodes[0].line}"
        parts, amended = [], 0
        for node in nodes:
            if node.kind == "heading" and amended >= node.level:
                parts.append("</section>")
                amended = 0
            if node.kind == "heading" and not amended and is_amendment(node):
                label = escape(self._prose.language.gettext("Amendment"))
                parts.append(f'<section class="ag-amendment"><p class="ag-kicker">{label}</p>')
                amended = node.level
            parts.append(self._one(node))
        parts.append("</section>" if amended else "")
        notes: list[str] = []
        while len(notes) < len(self._footnotes):  # A note may call another.
            waiting = list(self._footnotes.items())[len(notes) :]
            notes += (f'<li id="{self._note_id(n)}">{self._all(note.children)}</li>' for note, n in waiting)
        parts.append(f'<ol class="ag-footnotes">{"".join(notes)}</ol>' if notes else "")
        return self._finished("".join(parts))

    def _paragraph(self, node: Node) -> str:
        embeds = self._embeds_shown
        html = self._all(node.children)
        if self._embeds_shown != embeds:  # A `<p>` cannot hold blocks.
            return f'<div class="ag-paragraph">{html}</div>\n'
        return f"<p>{html}</p>\n" if html or node.target or not node.children else ""

    def _heading(self, node: Node) -> str:
        self._level = level = min(6, max(2, node.level + self._shift))
        anchor = "" if self._id_prefix is None else f' id="{self._id_prefix}{node.value}"'
        self._in_heading = True
        html = self._all(node.children)
        self._in_heading = False
        return f"<h{level}{anchor}>{html}</h{level}>\n"

    def _quote(self, node: Node) -> str:
        if not node.value:
            return f"<blockquote>{self._all(node.children)}</blockquote>\n"
        name = node.value.capitalize()
        style, title = _CALLOUT_STYLES.get(name.lower(), "note"), name
        if name in _GITHUB_ALERTS:
            style, title = self._prose.language.alert(name)
        titles = 1 if node.get("titled") else 0
        title = "".join(self._all(own.children) for own in node.children[:titles]) or escape(title)
        body = self._all(node.children[titles:])
        if fold := node.get("fold"):
            opening = f'<details class="{style}"{" open" * (fold == "+")}>'
            return f"{opening}<summary>{title}</summary>{body}</details>\n"
        return f'<div class="admonition {style}"><p class="admonition-title">{title}</p>{body}</div>\n'

    def _code_block(self, node: Node) -> str:
        info, language, _ = node.get("info"), language_of(node), self._prose.language.gettext
        if typeset := self._formula(node):
            return f"<p>{typeset}</p>\n"
        # Words after a fence that name no language are text, which GitHub would drop.
        caption = escape(info) if info and not _lexer(info.lower()) else ""
        caption = caption and f'<span class="filename">{caption}{self._not_drawn(node)}</span>'
        code = highlighted(node.value, language)
        html = f'<div class="highlight">{caption}<pre><code>{code}</code></pre></div>\n'
        if language != "mermaid" or not (picture := diagram(node.value).html):
            return html
        # The source is the diagram's text for a screen reader, and for whoever looks for a word.
        alt, summary = _("Diagram"), _("Diagram source")
        source = f'<details class="ag-more"><summary>{escape(summary)}</summary>{html}</details>'
        picture = picture.replace("<img", f"<img{attribute('alt', alt)}", 1)
        return self._hold(f'<div class="ag-diagram">{picture}{source}</div>\n')

    def _embedded(self, target: Target | None, written: str) -> str:
        """Nothing where it would loop or pass a limit: it is then a link."""
        document = target.subject if target else None
        has_room = self._footnote_scope is not None and not self._in_link and not self._in_heading
        if not target or not isinstance(document, Document) or not has_room:
            return ""
        fragment = unquote(written.partition("#")[2]).strip()
        embeds = self._embeds = self._embeds or _Embeds()
        is_loop = (document, fragment) in embeds.open or (document is self._origin and not fragment)
        if is_loop or len(embeds.open) >= MAX_EMBED_DEPTH or embeds.count >= MAX_EMBEDS:
            return ""
        embeds.count += 1
        outline = self._prose.url_map.outline(document)
        blocks = outline.part(fragment) if fragment else document.body
        size = len(plain(blocks))
        if not blocks or embeds.characters + size > MAX_EMBEDDED_CHARACTERS:
            return ""
        embeds.characters += size
        inner = BlockHtml(self._prose, document, None)
        inner._embeds = embeds
        embeds.open.append((document, fragment))
        html = inner.blocks(blocks, self._level + 1, f"{self._footnote_scope}:{embeds.count}:")
        embeds.open.pop()
        self._embeds_shown += 1
        label = document.heading if document.title and not document.given_label else document.label
        origin = f'<p class="ag-kicker">{self._prose.opening(target)}{escape(label)}</a></p>'
        return self._hold(f'<div class="ag-embed">{origin}{html}</div>')

    def _html(self, node: Node) -> str:
        return self._all(node.children)

    _row = _cell = _html  # Outside their table only past the nesting limit.

    def _rule(self, node: Node) -> str:
        return "<hr>\n"

    def _list(self, node: Node) -> str:
        if not node.value:
            return f"<ul>\n{self._all(node.children)}</ul>\n"
        start = attribute("start", "" if node.value == "1" else node.value)
        return f"<ol{start}>\n{self._all(node.children)}</ol>\n"

    def _item(self, node: Node) -> str:
        return f"<li>{self._all(node.children)}</li>\n"

    def _table(self, node: Node) -> str:
        aligns = [attribute("align", "" if align == "none" else align) for align in node.value.split()]

        def row(cells: Nodes, tag: str) -> str:
            pairs = zip(aligns, cells, strict=False)
            html = "".join(f"<{tag}{align}>{self._all(cell.children)}</{tag}> " for align, cell in pairs)
            return f"<tr>{html}</tr>\n"

        header, *rows = node.children
        has_header = any(cell.children for cell in header.children)
        head = f"<thead>{row(header.children, 'th')}</thead>" if has_header else ""
        body = "".join(row(each.children, "td") for each in rows)
        # It may scroll sideways, which the keyboard can do only from inside.
        return f'<table tabindex="0">{head}<tbody>{body}</tbody></table>\n'

    def _footnote(self, node: Node) -> str:
        """One that nothing calls stays where it was written."""
        return f'<div class="ag-footnotes"><sup>{escape(node.value)}</sup> {self._all(node.children)}</div>\n'


class Prose(TextHtml):
    """Renders a world's parsed Markdown as HTML in which its text stays text."""

    def blocks(self, nodes: Nodes, origin: Document | None, top: int = 2, *, ids: bool = True) -> Markup:
        """`top` is the highest heading level that the place on the page allows."""
        prefix = self.url_map.id_prefix(origin) if ids and origin else None
        return Markup(BlockHtml(self, origin, prefix).blocks(nodes, top))

    def inline(self, nodes: Nodes, origin: Document | None) -> Markup:
        return Markup(BlockHtml(self, origin, None).inline(nodes))

    def property(self, value: Value, origin: Document) -> Markup:
        """A link in the front matter leads to no attachment, so it cannot publish one."""
        nodes = property_nodes(value)
        for node, _, link in links_in(nodes):
            if (target := self.links.follow(*link, origin)) and target.attachment:
                nodes[nodes.index(node)] = node.children[0]
        return self.inline(nodes, origin)

    def text(self, text: str) -> Markup:
        """Plain text, with its handles and protocol numbers linked."""
        return Markup(self.linked(text))


@cache
def _lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(language, stripnl=False, ensurenl=False)
    except ClassNotFound:
        return None


def highlighted(code: str, language: str) -> str:
    lexer = _lexer(language.lower()) if language and len(code) <= _MAX_HIGHLIGHTED_CHARACTERS else None
    tokens = list(lexer.get_tokens(code)) if lexer else []
    if "".join(text for _, text in tokens) != code:  # A lexer may drop text; a page must not.
        return escape(code, quote=False)
    parts = []
    for kind, text in tokens:
        name, safe = STANDARD_TYPES.get(kind, ""), escape(text, quote=False)
        parts.append(f'<span class="{name}">{safe}</span>' if name not in ("", "w", "err") else safe)
    return "".join(parts)

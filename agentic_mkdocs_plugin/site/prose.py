"""Renders a world's parsed Markdown as HTML in which its text stays text."""

from collections.abc import Callable
from html import escape
from pathlib import PurePosixPath

import nh3
from markupsafe import Markup

from ..privacy.attachments import IMAGES
from ..source.names import short_hash
from ..source.raw_html import HARMLESS_ATTRIBUTES, HARMLESS_TAGS
from ..source.tree import Node, Nodes, one_line, plain
from ..world.documents import Document, is_amendment
from .highlighting import highlighted, is_language
from .language import Language
from .links import Links, Target
from .url_map import UrlMap

_WRAPPERS = {"paragraph": "p", "emphasis": "em", "strong": "strong", "strike": "del"}
# Attributes were filtered as tags were written; this balances raw tags, and is a second guard.
_CLEANER = nh3.Cleaner(
    tags={*HARMLESS_TAGS, "pre", "section", "input"},
    attributes={
        "*": {*HARMLESS_ATTRIBUTES, "class", "id", "tabindex", "aria-label"},
        "a": {"href"},
        "img": {"src", "loading"},
        "input": {"type", "checked", "disabled"},
    },
    link_rel=None,
)


class Prose:
    def __init__(self, url_map: UrlMap, links: Links, language: Language) -> None:
        self.url_map = url_map
        self.links = links
        self.language = language
        self.attached: set[str] = set()
        """The attachments that the pages rendered so far link or embed."""

    def blocks(self, nodes: Nodes, origin: Document | None, top: int = 2, *, ids: bool = True) -> Markup:
        """`top` is the highest heading level that the place on the page allows."""
        levels = [node.level for node in nodes if node.kind == "heading"]
        prefix = self.url_map.id_prefix(origin) if ids and origin else None
        return _Fragment(self, origin, max(0, top - min(levels)) if levels else 0, prefix).blocks(nodes)

    def inline(self, nodes: Nodes, origin: Document | None) -> Markup:
        return _Fragment(self, origin, 0, None).inline(nodes)

    def text(self, text: str) -> Markup:
        """Plain text, with its handles and protocol numbers linked."""
        return Markup(self.linked(text))

    def linked(self, text: str) -> str:
        html, position = "", 0
        for start, end, target in self.links.mentions(text):
            html += (
                f"{escape(text[position:start], False)}{self.opening(target)}{escape(text[start:end])}</a>"
            )
            position = end
        return html + escape(text[position:], False)

    def href(self, target: Target) -> str:
        if target.attachment:
            self.attached.add(target.attachment)
        return target.url if target.is_external else self.url_map.href(target.url)

    def opening(self, target: Target, title: str = "") -> str:
        return f'<a href="{escape(self.href(target))}"{_attribute("title", title)}>'


def _attribute(name: str, value: str) -> str:
    return f' {name}="{escape(value)}"' if value else ""


class _Fragment:
    """One self-contained piece of HTML, footnotes included."""

    def __init__(self, prose: Prose, origin: Document | None, shift: int, id_prefix: str | None) -> None:
        self._prose = prose
        self._origin = origin
        self._shift = shift
        self._id_prefix = id_prefix
        self._in_link = False
        self._has_raw_tags = False
        self._footnotes: dict[Node, int] = {}
        self._footnote_scope: str | None = None

    def inline(self, nodes: Nodes) -> Markup:
        html = self._all(nodes)
        return Markup(_CLEANER.clean(html) if self._has_raw_tags else html)

    def blocks(self, nodes: Nodes) -> Markup:
        if nodes and self._origin:
            self._footnote_scope = f"{self._origin.path}:{nodes[0].line}"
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
        if self._footnotes:
            notes = (
                f'<li id="{self._note_id(n)}">{self._all(note.children)}</li>'
                for note, n in self._footnotes.items()
            )
            parts.append(f'<ol class="ag-footnotes">{"".join(notes)}</ol>')
        html = "".join(parts)
        return Markup(_CLEANER.clean(html) if self._has_raw_tags else html)

    def _all(self, nodes: Nodes) -> str:
        return "".join([self._one(node) for node in nodes])

    def _one(self, node: Node) -> str:
        if node.kind == "text":
            return escape(node.value, False) if self._in_link else self._prose.linked(node.value)
        if tag := _WRAPPERS.get(node.kind):
            return f"<{tag}>{self._all(node.children)}</{tag}>" + "\n" * (tag == "p")
        render: Callable[[Node], str] = getattr(self, f"_{node.kind}")
        return render(node)

    def _heading(self, node: Node) -> str:
        level = min(6, max(2, node.level + self._shift))
        anchor = "" if self._id_prefix is None else f' id="{self._id_prefix}{node.value}"'
        return f"<h{level}{anchor}>{self._all(node.children)}</h{level}>\n"

    def _quote(self, node: Node) -> str:
        if not node.value:
            return f"<blockquote>{self._all(node.children)}</blockquote>\n"
        style, title = self._prose.language.alert(node.value)
        heading = f'<p class="admonition-title">{escape(title)}</p>'
        return f'<div class="admonition {style}">{heading}{self._all(node.children)}</div>\n'

    def _code_block(self, node: Node) -> str:
        info = node.get("info")
        language = info.partition(" ")[0]
        # Words after a fence that name no language are text, which GitHub would drop.
        caption = f'<span class="filename">{escape(info)}</span>' if info and not is_language(info) else ""
        code = highlighted(node.value, language)
        return f'<div class="highlight">{caption}<pre><code>{code}</code></pre></div>\n'

    def _html(self, node: Node) -> str:
        return self._all(node.children)

    def _rule(self, node: Node) -> str:
        return "<hr>\n"

    def _break(self, node: Node) -> str:
        return "<br>\n"

    def _list(self, node: Node) -> str:
        if not node.value:
            return f"<ul>{self._all(node.children)}</ul>\n"
        start = _attribute("start", "" if node.value == "1" else node.value)
        return f"<ol{start}>{self._all(node.children)}</ol>\n"

    def _item(self, node: Node) -> str:
        return f"<li>{self._all(node.children)}</li>\n"

    def _task(self, node: Node) -> str:
        gettext = self._prose.language.gettext
        label = _attribute("aria-label", gettext("Done") if node.level else gettext("To do"))
        return f'<input type="checkbox" disabled{" checked" * node.level}{label}> '

    def _table(self, node: Node) -> str:
        aligns = [_attribute("align", "" if align == "none" else align) for align in node.value.split()]

        def row(cells: Nodes, tag: str) -> str:
            pairs = zip(aligns, cells, strict=False)
            return (
                f"<tr>{''.join(f'<{tag}{a}>{self._all(cell.children)}</{tag}> ' for a, cell in pairs)}</tr>\n"
            )

        header, *rows = node.children
        has_header = any(cell.children for cell in header.children)
        head = f"<thead>{row(header.children, 'th')}</thead>" if has_header else ""
        body = "".join(row(each.children, "td") for each in rows)
        # It may scroll sideways, which the keyboard can do only from inside.
        return f'<table tabindex="0">{head}<tbody>{body}</tbody></table>\n'

    def _row(self, node: Node) -> str:
        """A row or a cell outside its table: only past the nesting limit."""
        return self._all(node.children)

    _cell = _row

    def _footnote(self, node: Node) -> str:
        """One that nothing calls stays where it was written."""
        return f'<div class="ag-footnotes"><sup>{escape(node.value)}</sup> {self._all(node.children)}</div>\n'

    def _footnote_call(self, node: Node) -> str:
        if node.footnote is None:
            return f"<sup>{escape(node.value)}</sup>"
        if self._footnote_scope is None or self._in_link:
            return f" <small>({escape(one_line(node.footnote.children))})</small>"
        number = self._footnotes.setdefault(node.footnote, len(self._footnotes) + 1)
        return f'<sup><a href="#{self._note_id(number)}">{number}</a></sup>'

    def _note_id(self, number: int) -> str:
        return f"note_{short_hash(self._footnote_scope or '')}_{number}"

    def _code(self, node: Node) -> str:
        code = f"<code>{escape(node.value, False)}</code>"
        target = None if self._in_link else self._prose.links.code_path(node.value, self._origin)
        return f"{self._prose.opening(target)}{code}</a>" if target else code

    def _rank(self, node: Node) -> str:
        style = "ag-rank ag-rank--first" if node.level == 1 else "ag-rank"
        return f'<span class="{style}"><b>{node.level}</b> {escape(plain(node.children))}</span> '

    def _link(self, node: Node) -> str:
        return self._linked(self._prose.links.link(node.value, self._origin), node)

    def _wikilink(self, node: Node) -> str:
        return self._linked(self._prose.links.wikilink(node.value, self._origin), node)

    def _linked(self, target: Target | None, node: Node) -> str:
        was_in_link, self._in_link = self._in_link, True
        label = self._all(node.children)
        self._in_link = was_in_link
        if not target or was_in_link:
            return label
        return f"{self._prose.opening(target, node.get('title'))}{label or escape(node.value)}</a>"

    def _image(self, node: Node) -> str:
        return self._picture(node.value, one_line(node.children), _attribute("title", node.get("title")))

    def _picture(self, source: str, alt: str, attributes: str) -> str:
        """A remote picture becomes a link, as no page may call another host."""
        target = self._prose.links.picture(source, self._origin)
        if target and PurePosixPath(target.attachment).suffix.lower() in IMAGES:
            address = escape(self._prose.href(target))
            return f'<img src="{address}" alt="{escape(alt)}"{attributes} loading="lazy">'
        label = escape(alt or (source if target and target.is_external else source.rpartition("/")[2][:80]))
        return f"{self._prose.opening(target)}{label}</a>" if target and not self._in_link else label

    def _tag(self, node: Node) -> str:
        self._has_raw_tags = True
        name, given = node.value.replace("h1", "h2"), node.attributes or {}
        attributes = "".join(
            f' {key}="{escape(given[key])}"' for key in HARMLESS_ATTRIBUTES if key in given and key != "alt"
        )
        if name == "img":
            return self._picture(node.get("src"), node.get("alt"), attributes)
        if name == "a":
            target = self._prose.links.link(node.get("href"), self._origin) if node.get("href") else None
            self._in_link = target is not None
            return self._prose.opening(target, node.get("title")) if target else ""
        if name == "/a":
            self._in_link = False
        return f"<{name}{attributes}>"

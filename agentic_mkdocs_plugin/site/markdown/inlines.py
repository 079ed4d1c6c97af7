"""Renders the inlines of one self-contained piece of HTML. `blocks.py` adds the blocks."""

from __future__ import annotations

import re
from collections.abc import Callable
from heapq import merge
from html import escape
from operator import itemgetter
from pathlib import PurePosixPath

import nh3

from ...privacy.attachments import IMAGES
from ...source.decoding import with_no_break_spaces
from ...source.marks import HELD, ROOT
from ...source.names import short_hash
from ...source.raw_html import HARMLESS_ATTRIBUTES, HARMLESS_TAGS, PLAYERS
from ...source.tree import Node, Nodes, one_line, plain
from ...world.documents import Document
from ..addresses.url_map import UrlMap
from ..language import Language
from .figures import engine_of, formula
from .links import Form, Links, Target, source_of

_WRAPPERS = {"emphasis": "em", "strong": "strong", "strike": "del", "highlight": "mark"}
_PLAYER_FOR = dict.fromkeys((".mp3", ".m4a", ".ogg", ".opus", ".wav", ".flac"), "audio")
_PLAYER_FOR |= dict.fromkeys((".mp4", ".mov", ".webm"), "video")
# Attributes were filtered as tags were written; this balances raw tags, and is a second guard.
_CLEANER = nh3.Cleaner(
    tags={*HARMLESS_TAGS, *PLAYERS, "picture", "source", "pre", "section", "input"},
    attributes={
        "*": {*HARMLESS_ATTRIBUTES, "class", "id", "tabindex", "aria-label"},
        "a": {"href"},
        "img": {"src", "loading"},
        "source": {"src", "srcset", "media"},
        "input": {"type", "checked", "disabled"},
        **{player: {"src", "controls", "preload"} for player in PLAYERS},
    },
    link_rel=None,
)
_MATH_STYLES = f'<link rel="stylesheet" href="{ROOT}assets/agentic/math/math.css">'
_HELD_PIECE = re.compile(rf"{HELD}(\d+){HELD}")
_FIRST_TAG = re.compile(r"<(?:p|li|table|[ou]l|blockquote|div|details)(?=[ >])")
# Neither `10:100:30` nor `std::x::y` holds a shortcode.
_SHORTCODES = re.compile(r":(?<![\w:/]:)[a-z0-9_+-]++:(?::[a-z0-9_+-]++:)*+(?![\w:])")
# Neither `cli@0.8.2` nor `git@host.org:path` is an address.
_ADDRESS = re.compile(r"(?<![\w.+/-])[\w.+-]++@(?!\dx\.)(?:[\w-]++\.)+[A-Za-z]++(?![\w-]|[.:/]\w)")
_INSIDE_AN_ADDRESS = re.compile(r"@(?<=\S@)")


def attribute(name: str, value: str) -> str:
    return f' {name}="{escape(value)}"' if value else ""


class TextHtml:
    """Renders plain text and the openings of links, for every page of a site."""

    def __init__(self, url_map: UrlMap, links: Links, language: Language) -> None:
        self.url_map = url_map
        self.links = links
        self.language = language
        self.attached: set[str] = set()
        """The attachments that the pages rendered so far link or embed."""

    def linked(self, text: str, origin: Document | None = None) -> str:
        html, position, found = "", 0, self.links.mentions(text)
        if "#" in text and origin and origin.tags:
            found = merge(found, self.links.tags(text, origin), key=itemgetter(0))
        for start, end, target in found:
            before = self._with_addresses(text[position:start])
            html += f"{before}{self.opening(target)}{escape(text[start:end])}</a>"
            position = end
        return html + self._with_addresses(text[position:])

    def unlinked(self, text: str) -> str:
        return escape(_SHORTCODES.sub(_emoji, text) if ":" in text else text, False)

    def href(self, target: Target) -> str:
        if target.attachment:
            self.attached.add(target.attachment)
        return target.url if target.is_external else self.url_map.href(target.url)

    def opening(self, target: Target, title: str = "") -> str:
        return f'<a href="{escape(self.href(target))}"{attribute("title", title)}>'

    def _with_addresses(self, text: str) -> str:
        if ":" not in text and "@" not in text:
            return escape(text, False)
        html = self.unlinked(text)
        if "@" in html and _INSIDE_AN_ADDRESS.search(html):
            return _ADDRESS.sub(r'<a href="mailto:\g<0>">\g<0></a>', html)
        return html


def _emoji(shortcodes: re.Match[str]) -> str:
    import emoji

    return emoji.emojize(shortcodes[0], language="alias")


class InlineHtml:
    def __init__(self, prose: TextHtml, origin: Document | None, id_prefix: str | None) -> None:
        """With no `id_prefix`, headings and named places get no id."""
        self._prose = prose
        self._origin = origin
        self._id_prefix = id_prefix
        self._no_break_spaces = origin.source.no_break_spaces if origin else ()
        self._in_link = False
        self._has_raw_tags = False
        self._has_formulas = False
        self._held: list[str] = []
        self._footnotes: dict[Node, int] = {}
        self._footnote_scope: str | None = None

    def inline(self, nodes: Nodes) -> str:
        return self._finished(self._all(nodes))

    def _hold(self, html: str) -> str:
        """Keeps HTML that is already safe away from the cleaner, which knows neither MathML nor `data:`."""
        self._held.append(html)
        return f"{HELD}{len(self._held) - 1}{HELD}"

    def _finished(self, html: str) -> str:
        html = _CLEANER.clean(html) if self._has_raw_tags else html
        return _HELD_PIECE.sub(lambda piece: self._held[int(piece[1])], html) if self._held else html

    def _all(self, nodes: Nodes) -> str:
        return "".join(map(self._one, nodes))

    def _one(self, node: Node) -> str:
        if node.kind == "text":
            text, prose = node.value, self._prose
            html = prose.unlinked(text) if self._in_link else prose.linked(text, self._origin)
            return with_no_break_spaces(html, self._no_break_spaces) if self._no_break_spaces else html
        if tag := _WRAPPERS.get(node.kind):
            return f"<{tag}>{self._all(node.children)}</{tag}>"
        render: Callable[[Node], str] = getattr(self, f"_{node.kind}")
        return self._with_id(node, render(node)) if node.target else render(node)

    def _with_id(self, node: Node, html: str) -> str:
        if self._id_prefix is None or node.kind == "heading":
            return html
        name = attribute("id", self._id_prefix + node.target)
        tag = _FIRST_TAG.match(html)
        return f"{tag[0]}{name}{html[tag.end() :]}" if tag else f"<span{name}></span>{html}"

    def _break(self, node: Node) -> str:
        return "<br>\n"

    def _task(self, node: Node) -> str:
        gettext, state = self._prose.language.gettext, node.value
        label = {"x": gettext("Done"), " ": gettext("To do")}.get(state, f"[{state}]")
        box = f'<input type="checkbox" disabled{" checked" * (state == "x")}{attribute("aria-label", label)}>'
        return f'<span class="ag-task">{box}<b>{escape(state)}</b></span> ' if node.children else f"{box} "

    def _field(self, node: Node) -> str:
        if node.children[0].value != node.value or node.children[-1].value not in ("]", ")"):
            return self._all(node.children)  # A reader has cut it.
        key, value = node.value[1:].rstrip(": "), self._all(node.children[1:-1])
        if node.value[0] == "(":
            return f"<span{attribute('title', key)}>{value}</span>"
        return f'<span class="ag-field"><b>{escape(key)}</b> {value}</span>'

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
        return f"{self._prose.opening(target)}{code}</a>" if target else code + self._not_drawn(node)

    def _math(self, node: Node) -> str:
        return self._formula(node) or f'<code class="ag-formula">{escape(node.value, False)}</code>'

    def _formula(self, node: Node) -> str:
        if not (html := formula(node).html):
            return ""
        styles, self._has_formulas = "" if self._has_formulas else _MATH_STYLES, True
        return self._hold(html + styles)

    def _not_drawn(self, node: Node, target: Target | None = None) -> str:
        engine = engine_of(node, target)
        words = engine and self._prose.language.gettext("%(engine)s: not drawn") % {"engine": engine}
        return words and f' <span class="ag-badge">{escape(words)}</span>'

    def _rank(self, node: Node) -> str:
        style = "ag-rank ag-rank--first" if node.get("rank") == "1" else "ag-rank"
        return f'<span class="{style}"><b>{node.get("rank")}</b> {escape(plain(node.children))}</span> '

    def _link(self, node: Node) -> str:
        form: Form = "link" if node.kind == "link" else "wikilink"
        target = self._prose.links.follow(form, node.value, self._origin)
        shown, names_a_part = node.children, form == "wikilink" and "#" in node.value
        if names_a_part and plain(shown) == node.value and "://" not in node.value:
            shown = [Node("text", re.sub(r"#(?=\S)", " > ", node.value.lstrip("#")))]
        was_in_link, self._in_link = self._in_link, True
        label = self._all(shown)
        self._in_link = was_in_link
        if not target or was_in_link:
            return label
        return f"{self._prose.opening(target, node.get('title'))}{label or escape(node.value)}</a>"

    _wikilink = _link

    def _image(self, node: Node) -> str:
        form: Form = "embed" if node.get("embed") else "picture"
        target = self._prose.links.follow(form, node.value, self._origin)
        alt = one_line(node.children) or (node.value if form == "embed" else "")
        attributes = "".join(attribute(name, node.get(name)) for name in ("title", "width", "height"))
        if engine_of(node, target):
            return self._media(target, node.value, alt, attributes) + self._not_drawn(node, target)
        return self._embedded(target, node.value) or self._media(target, node.value, alt, attributes)

    def _embedded(self, target: Target | None, written: str) -> str:
        """Another note, in place. There is no room for one among inlines."""
        return ""

    def _media(self, target: Target | None, source: str, alt: str, attributes: str) -> str:
        """A remote picture, sound or film becomes a link, as no page may call another host."""
        if target and _suffix(target) in IMAGES:
            address = escape(self._prose.href(target))
            return f'<img src="{address}" alt="{escape(alt)}"{attributes} loading="lazy">'
        label = alt or (source if target and target.is_external else source.rpartition("/")[2][:80])
        if not target or self._in_link:
            return escape(label)
        link = f"{self._prose.opening(target)}{escape(label)}</a>"
        if player := _PLAYER_FOR.get(_suffix(target)):
            attributes += attribute("src", self._prose.href(target)) + attribute("aria-label", label)
            return f'<{player} controls preload="metadata"{attributes}>{link}</{player}>'
        return link

    def _tag(self, node: Node) -> str:
        self._has_raw_tags = True
        name, given = node.value.replace("h1", "h2"), node.attributes or {}
        attributes = "".join(
            f' {key}="{escape(given[key])}"' for key in HARMLESS_ATTRIBUTES if key in given and key != "alt"
        )
        if name in ("img", "source", *PLAYERS):
            return self._media_tag(node, attributes)
        if name == "a":
            target = self._prose.links.link(node.get("href"), self._origin) if node.get("href") else None
            self._in_link = target is not None
            return self._prose.opening(target, node.get("title")) if target else ""
        if name == "/a":
            self._in_link = False
        return f"<{name}{attributes}>"

    def _media_tag(self, node: Node, attributes: str) -> str:
        sources = [source for each in (node, *node.children) if (source := source_of(each))]
        found = [(source, self._prose.links.link(source, self._origin)) for source in sources]
        playable = [each for each in found if each[1] and _suffix(each[1]) in _PLAYER_FOR]
        source, target = next(iter(playable or found), ("", None))
        if node.value == "source" and node.get("srcset"):
            if not target or _suffix(target) not in IMAGES:
                return ""
            srcset = attribute("srcset", self._prose.href(target))
            return f"<source{srcset}{attribute('media', node.get('media'))}>"
        # What a player holds is for where it cannot play.
        instead = "" if playable else self._all([each for each in node.children if not source_of(each)])
        return self._media(target, source, node.get("alt"), attributes) + (instead and f" {instead}")


def _suffix(target: Target) -> str:
    return PurePosixPath(target.attachment).suffix.lower()

"""Renders the inlines of one self-contained piece of HTML. `blocks.py` adds the blocks."""

from __future__ import annotations

import re
from collections.abc import Callable
from html import escape
from pathlib import PurePosixPath

import nh3

from ...privacy.attachments import IMAGES
from ...source.decoding import with_no_break_spaces
from ...source.marks import HELD
from ...source.names import short_hash
from ...source.raw_html import HARMLESS_ATTRIBUTES, HARMLESS_TAGS, PLAYERS
from ...source.tree import Node, Nodes, one_line, plain
from ...world.documents import Document
from ..addresses.url_map import UrlMap
from ..language import Language
from .formulas import mathml
from .links import Links, Target
from .written_links import source_of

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

    def linked(self, text: str) -> str:
        html, position = "", 0
        for start, end, target in self.links.mentions(text):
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
        return "".join([self._one(node) for node in nodes])

    def _one(self, node: Node) -> str:
        if node.kind == "text":
            html = self._prose.unlinked(node.value) if self._in_link else self._prose.linked(node.value)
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
        gettext = self._prose.language.gettext
        label = attribute("aria-label", gettext("Done") if node.level else gettext("To do"))
        return f'<input type="checkbox" disabled{" checked" * node.level}{label}> '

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

    def _math(self, node: Node) -> str:
        typeset = self._formula(node.value[node.level : -node.level], display=node.level == 2)
        return typeset or f'<code class="ag-formula">{escape(node.value, False)}</code>'

    def _formula(self, latex: str, *, display: bool) -> str:
        html = mathml(latex, display=display)
        if html and display:  # It may scroll sideways, which the keyboard can do only from inside.
            html = f'<span class="ag-math" tabindex="0">{html}</span>'
        return self._hold(html) if html else ""

    def _rank(self, node: Node) -> str:
        style = "ag-rank ag-rank--first" if node.get("rank") == "1" else "ag-rank"
        return f'<span class="{style}"><b>{node.get("rank")}</b> {escape(plain(node.children))}</span> '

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
        links, is_embed = self._prose.links, bool(node.get("embed"))
        target = (links.wikilink if is_embed else links.picture)(node.value, self._origin)
        alt = one_line(node.children) or (node.value if is_embed else "")
        attributes = "".join(attribute(name, node.get(name)) for name in ("title", "width", "height"))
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
        found = [(source, self._prose.links.picture(source, self._origin)) for source in sources]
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

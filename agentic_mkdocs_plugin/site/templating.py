"""Our own Jinja environment, which escapes, unlike MkDocs'; and HTML that is rendered once for many uses."""

import operator
import re
from collections.abc import Iterable, MutableMapping, Sequence
from functools import cache, lru_cache
from html import escape
from itertools import accumulate
from types import CodeType
from typing import Any, ClassVar

import jinja2
import markupsafe
from jinja2 import nodes
from jinja2.bccache import Bucket
from jinja2.compiler import CodeGenerator, Frame
from markupsafe import Markup

from ..source.fields import as_text
from ..source.marks import HOLE
from ..source.names import fold, slug
from ..source.times import Moment
from ..source.tree import Nodes, one_line, plain, walk
from ..world.chat import Reply
from ..world.documents import Document
from ..world.entries import Entry
from ..world.timeline import Event
from ..world.voting import by_guild, margin
from .context import SiteContext
from .document_history import word_diff
from .language import THEME
from .markdown.blocks import Prose
from .pages import shortened
from .references import CITATIONS_ON_THE_PAGE
from .views.world_map import WorldMap

_escaped = lru_cache(maxsize=4096)(markupsafe.escape)
_HOLES = ("anchor", "permalink", "stamp", "title", "body")
_FOLD = '<details class="ag-more ag-rest"'
_OPENING = 400
"""In characters."""
_VALID_TIME = re.compile(r"\d{4}-\d\d-\d\d(?: \d\d:\d\d(?::\d\d)?)?", re.ASCII)


class _CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """Also in memory, as a preview makes a new environment after each edit."""

    _loaded: ClassVar[dict[object, CodeType | None]] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._loaded.get(key := (self.pattern, bucket.key, bucket.checksum))
        if not bucket.code:
            super().load_bytecode(bucket)
            self._loaded[key] = bucket.code


def compiled_templates(environment_name: str) -> jinja2.BytecodeCache | None:
    """On disk, like Python's own bytecode: it holds nothing of a world, and Jinja checks each source."""
    try:
        return _CompiledTemplates(pattern=f"agentic-{environment_name}-{jinja2.__version__}-%s")
    except (OSError, RuntimeError):
        return None


class _Compiler(CodeGenerator):
    """Jinja's own code asks each function whether it wants the context, and wraps each value in `Markup`."""

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        self.write("environment.call(")
        self.visit(node.node, frame)
        self.signature(node, frame, {"caller": "caller"} if forward_caller else None)
        self.write(")")

    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline("escape = environment.escape")


class _Environment(jinja2.Environment):
    """None of its functions gets the context, which lets `_Compiler` call them directly."""

    code_generator_class = _Compiler
    call = operator.call

    @staticmethod
    def escape(value: object) -> str:
        if type(value) is Markup:
            return value
        return _escaped(value) if type(value) is str else markupsafe.escape(value)

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja's own makes a ChainMap, which is slow to copy for each template that a page imports."""
        return {**self.globals, **d} if d else self.globals


def environment(context: SiteContext, prose: Prose, overrides: Sequence[str]) -> jinja2.Environment:
    ours = jinja2.FileSystemLoader(THEME)
    env = _Environment(
        # `!agentic/home.html` is always ours, so that an override can extend what it replaces.
        loader=jinja2.ChoiceLoader(
            [jinja2.PrefixLoader({"": ours}, delimiter="!"), jinja2.FileSystemLoader(overrides), ours]
        ),
        extensions=["jinja2.ext.i18n"],
        autoescape=True,
        bytecode_cache=compiled_templates("pages-3"),  # Count it up when an option or `_Compiler` changes.
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    language, words = context.language, cache(lambda text: Markup(context.language.gettext(text)) % {})

    def gettext(text: str, /, **values: object) -> Markup:
        return Markup(language.gettext(text)) % values if values else words(text)

    def ngettext(one: str, many: str, count: int, /, **values: object) -> Markup:
        return Markup(language.ngettext(one, many, count)) % {"num": count, **values}

    vars(env)["newstyle_gettext"] = True  # So that `{% trans %}` passes its values to those two.
    env.globals.update(
        _=gettext,
        gettext=gettext,
        ngettext=ngettext,
        world=context.world,
        url_map=context.url_map,
        language=language,
        links=prose.links,
        references=context.references,
        citations_on_the_page=CITATIONS_ON_THE_PAGE,
        site_name=context.name,
        has_search=context.has_search,
        is_partial=context.is_partial,
        archived=context.archived,
        source_url=context.source_url,
        world_map=lambda: WorldMap(context.world, context.links),
        by_guild=lambda session: by_guild(session, context.world.first_guild_of),
        margin=margin,
        word_diff=lambda old, new: word_diff(plain(old), plain(new)),
        histories=context.histories,
        href=context.url_map.href,
        prose=prose.blocks,
        inline=prose.inline,
        mentions=prose.text,
        property=prose.property,
        remembered=cache,
    )
    env.filters.update(as_text=as_text, fold=fold, one_line=one_line, shortened=shortened, slug=slug)
    return env


def hole(number: int) -> Markup:
    return Markup(f"{HOLE}{number}{HOLE}")


class HtmlSkeleton:
    """HTML that is rendered once with numbered placeholders, and then filled in many times."""

    def __init__(self, html: str) -> None:
        self._parts = str.split(html, HOLE)
        self._holes = [int(number) for number in self._parts[1::2]]

    def filled(self, values: Sequence[str]) -> str:
        """Each value is HTML, and replaces the placeholders of its index."""
        parts = self._parts.copy()
        parts[1::2] = [values[number] for number in self._holes]
        return "".join(parts)


class EntryHtml:
    """The template runs once for each file, author and level; each entry fills in the result."""

    def __init__(self, context: SiteContext, prose: Prose, environment: jinja2.Environment) -> None:
        self._context = context
        self._prose = prose
        self._environment = environment
        self._skeleton = cache(self._make_skeleton)
        self.of = cache(self._render)
        """An entry shows in several timelines, and is rendered once."""

    def of_events(self, events: Iterable[Event], unfolded: bool = False) -> Markup:
        html = "".join([self._of_event(event) for event in events])
        return Markup(html.replace(_FOLD, f"{_FOLD} open") if unfolded else html)

    def _of_event(self, event: Event) -> str:
        html = self.of(event.entry)
        return str(html).replace('"ag-entry"', '"ag-entry ag-reply"', 1) if isinstance(event, Reply) else html

    def _render(self, entry: Entry) -> Markup:
        url_map, document = self._context.url_map, entry.document
        skeleton = self._skeleton(document, entry.author, entry.level, bool(entry.title))
        link = url_map.href(url_map.permalink(entry))
        title = self._prose.inline(entry.title, document) if entry.title else ""
        body = f"{self._banner(entry)}{self._body(entry)}"
        return Markup(skeleton.filled((url_map.anchor(entry), link, _stamp(entry.moment), title, body)))

    def _banner(self, entry: Entry) -> str:
        decision = self._context.world.decision_in.get(entry)
        if not (decision and decision.is_retired):
            return ""
        module: Any = self._environment.get_template("agentic/parts/documents.html").module
        return str(module.decision_banner(decision))

    def _body(self, entry: Entry) -> str:
        """Other layouts write entries that are pages long: a list shows their start, and folds the rest."""
        document, body = entry.document, entry.body
        shown = len(body) if document.place.is_in_our_format else _opening_blocks(body)
        opening = self._prose.blocks(body[:shown], document, 3, ids=False)
        if shown == len(body):
            return opening
        summary = escape(self._context.language.gettext("Read the rest"))
        rest = self._prose.blocks(body[shown:], document, 3, ids=False)
        return f"{opening}{_FOLD}><summary>{summary}</summary>{rest}</details>"

    def _make_skeleton(self, document: Document, author: str, level: str, has_title: bool) -> HtmlSkeleton:
        holes = {name: hole(number) for number, name in enumerate(_HOLES)}
        own = holes | ({} if has_title else {"title": ""})
        module: Any = self._environment.get_template("agentic/parts/entry.html").module
        return HtmlSkeleton(module.entry(document, author, level, **own))


def _opening_blocks(body: Nodes) -> int:
    """How many stay unfolded. An entry with footnotes stays whole, as it numbers them once."""
    lengths = list(accumulate(len(plain([block])) for block in body))
    if not body or lengths[-1] <= 2 * _OPENING or any(node.footnote for node in walk(body)):
        return len(body)
    ends = [count for count, block in enumerate(body, 1) if block.kind not in ("heading", "rule")]
    return max((count for count in ends if lengths[count - 1] <= _OPENING), default=ends[0] if ends else 0)


def _stamp(moment: Moment) -> str:
    if moment.at is None:
        return escape(moment.written)
    attribute = "" if _VALID_TIME.fullmatch(moment.written) else f' datetime="{moment.iso}"'
    return f"<time{attribute}>{moment.written}</time>"

"""Our own Jinja environment, which escapes, unlike MkDocs'; and HTML that is rendered once for many uses."""

from collections.abc import MutableMapping, Sequence
from functools import cache
from types import MethodType
from typing import Any

import jinja2
from jinja2.runtime import Context, Macro
from markupsafe import Markup

from ..source.fields import as_text
from ..source.marks import HOLE
from ..source.names import fold, slug
from ..source.tree import one_line, plain
from ..world.voting import by_guild, margin
from .context import SiteContext
from .document_history import changed_passages, word_diff
from .language import THEME
from .markdown.blocks import Prose
from .pages import shortened
from .references import CITATIONS_ON_THE_PAGE
from .views.world_map import WorldMap

_PLAIN_CALLABLES = {Macro, MethodType, type(cache(str))}


def compiled_templates(environment_name: str) -> jinja2.BytecodeCache | None:
    """On disk, like Python's own bytecode: it holds nothing of a world, and Jinja checks each source."""
    try:
        return jinja2.FileSystemBytecodeCache(pattern=f"agentic-{environment_name}-{jinja2.__version__}-%s")
    except (OSError, RuntimeError):
        return None


class _Context(Context):
    def call(self, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        """Skips Jinja's costly search for `pass_context` marks, for the callables that have none."""
        if type(function) not in _PLAIN_CALLABLES or hasattr(function, "jinja_pass_arg"):
            return super().call(function, *args, **kwargs)
        if kwargs:
            kwargs.pop("_loop_vars", None)
            kwargs.pop("_block_vars", None)
        return function(*args, **kwargs)


class _Environment(jinja2.Environment):
    """docs/performance.md gives what its two changes save."""

    context_class = _Context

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
        bytecode_cache=compiled_templates("pages-2"),  # Count it up when an option here changes.
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    translatable: Any = env
    translatable.install_gettext_callables(context.language.gettext, context.language.ngettext, newstyle=True)

    env.globals.update(
        world=context.world,
        url_map=context.url_map,
        language=context.language,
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
        changed_passages=changed_passages,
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

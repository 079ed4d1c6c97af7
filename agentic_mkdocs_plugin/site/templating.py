"""Our own Jinja environment: unlike MkDocs', it escapes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from types import MethodType
from typing import Any

import jinja2
from jinja2.bccache import Bucket
from jinja2.runtime import Context, Macro

from ..source.fields import as_text
from ..source.names import fold, slug
from ..source.tree import plain
from ..world.voting import by_guild
from .language import THEME
from .prose import Prose
from .stage import Stage
from .views.citations import CITATIONS_ON_THE_PAGE
from .word_diff import word_diff
from .world_map import WorldMap

_PLAIN_CALLABLES = {Macro, MethodType, type(cache(str))}


class CompiledTemplates(jinja2.BytecodeCache):
    """Spares a preview from compiling at each rebuild. Jinja checks that the source is the same."""

    def __init__(self) -> None:
        self._code: dict[str, bytes] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        if bucket.key in self._code:
            bucket.bytecode_from_string(self._code[bucket.key])

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key] = bucket.bytecode_to_string()


_COMPILED = CompiledTemplates()


class _Context(Context):
    def call(self, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        """Jinja's own spends most of its time asking whether the function wants the context."""
        if type(function) not in _PLAIN_CALLABLES or hasattr(function, "jinja_pass_arg"):
            return super().call(function, *args, **kwargs)
        if kwargs:
            kwargs.pop("_loop_vars", None)
            kwargs.pop("_block_vars", None)
        return function(*args, **kwargs)


def environment(stage: Stage, prose: Prose, overrides: Sequence[str]) -> jinja2.Environment:
    ours = jinja2.FileSystemLoader(THEME)
    env = jinja2.Environment(
        # `!agentic/home.html` is always ours, so that an override can extend what it replaces.
        loader=jinja2.ChoiceLoader(
            [jinja2.PrefixLoader({"": ours}, delimiter="!"), jinja2.FileSystemLoader(overrides), ours]
        ),
        extensions=["jinja2.ext.i18n"],
        autoescape=True,
        bytecode_cache=_COMPILED,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    env.context_class = _Context
    translatable: Any = env
    translatable.install_gettext_callables(stage.language.gettext, stage.language.ngettext, newstyle=True)

    env.globals.update(
        world=stage.world,
        atlas=stage.atlas,
        language=stage.language,
        links=prose.links,
        references=stage.references,
        citations_on_the_page=CITATIONS_ON_THE_PAGE,
        site_name=stage.name,
        has_search=stage.has_search,
        archived=stage.archived,
        world_map=lambda: WorldMap(stage.world, stage.links),
        by_guild=lambda session: by_guild(session, stage.world.first_guild_of),
        word_diff=lambda old, new: word_diff(plain(old), plain(new)),
        href=stage.atlas.href,
        prose=prose.blocks,
        inline=prose.inline,
        mentions=prose.text,
        remembered=cache,
    )
    env.filters.update(as_text=as_text, fold=fold, slug=slug)
    return env

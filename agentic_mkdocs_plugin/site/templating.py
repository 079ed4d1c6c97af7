"""Our own Jinja environment: unlike MkDocs', it escapes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

import jinja2
from markupsafe import Markup

from ..source.fields import as_text
from ..source.names import fold, slug
from ..world.entries import Entry
from .language import THEME
from .pages import Stage
from .prose import Prose


def environment(stage: Stage, prose: Prose, overrides: Sequence[str], site_name: str) -> jinja2.Environment:
    ours = jinja2.FileSystemLoader(THEME)
    env = jinja2.Environment(
        # `!agentic/home.html` is always ours, so that an override can extend what it replaces.
        loader=jinja2.ChoiceLoader(
            [jinja2.PrefixLoader({"": ours}, delimiter="!"), jinja2.FileSystemLoader(overrides), ours]
        ),
        extensions=["jinja2.ext.i18n"],
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    translatable: Any = env
    translatable.install_gettext_callables(stage.language.gettext, stage.language.ngettext, newstyle=True)

    @cache
    def entry_html(entry: Entry) -> Markup:
        """An entry shows in several timelines, and is rendered once."""
        module: Any = env.get_template("agentic/parts/entry.html").module
        return Markup(module.entry(entry))

    env.globals.update(
        world=stage.world,
        atlas=stage.atlas,
        language=stage.language,
        links=prose.links,
        site_name=site_name,
        href=stage.atlas.href,
        prose=prose.blocks,
        inline=prose.inline,
        mentions=prose.text,
        entry_html=entry_html,
    )
    env.filters.update(as_text=as_text, fold=fold, slug=slug)
    return env

"""Small pages that lead from the addresses of a file's `aliases:` to its own."""

import posixpath
from functools import partial
from html import escape

from ...source.names import is_markdown
from ...world.documents import Document
from ..addresses import urls
from ..context import SiteContext
from . import Files


def files(context: SiteContext) -> Files:
    """Without regard to the site's pages, which win."""
    moves = {
        urls.file_url(path): context.url_map.document(document)
        for document in reversed(context.world.documents)
        for alias in document.aliases
        for path in _aliased_paths(alias, document)
    }
    pairs = sorted(moves.items())
    return {f"{old}index.html": partial(_page, context, old, new) for old, new in pairs if old != new}


def _aliased_paths(alias: str, document: Document) -> set[str]:
    """A bare name may have stood at the root or beside the file."""
    name = posixpath.normpath(alias.strip("/"))
    path = name if is_markdown(name) else f"{name}.md"
    return {path} if "/" in name else {path, posixpath.join(document.folder, path)}


def _page(context: SiteContext, old: str, new: str) -> str:
    target = escape(urls.way_to_root(old) + context.url_map.address(new))
    words = escape(context.language.gettext("This page has moved."))
    return (
        f'<!doctype html>\n<html lang="{context.language.code}"><head><meta charset="utf-8">\n'
        f'<title>{words}</title><meta name="robots" content="noindex">\n'
        f'<link rel="canonical" href="{target}">\n'
        # A refresh alone would drop the fragment.
        '<script>const to = document.querySelector("link").href;\n'
        'location.replace(to.includes("#") ? to : to + location.hash)</script>\n'
        f'<meta http-equiv="refresh" content="0; url={target}"></head>\n'
        f'<body><p><a href="{target}">{words}</a></p></body></html>\n'
    )

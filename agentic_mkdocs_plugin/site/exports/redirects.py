"""Small pages that lead from a page's former address to its present one."""

import posixpath
from collections.abc import Iterator
from functools import partial
from html import escape

from ...layouts.kinds import STREAM_KINDS, Kind
from ...layouts.layout import Layout
from ...source.names import fold, is_markdown
from ...world.agents import slug_of
from ...world.documents import Document
from ...world.handles import FOUNDER_NAMES
from ..addresses import urls
from ..context import SiteContext
from . import Files

_OUR_FORMAT = Layout()


def files(context: SiteContext) -> Files:
    """Without regard to the site's pages, which win."""
    moves = {old: new for old, new in reversed(list(_moves(context))) if old != new}
    return {f"{old}index.html": partial(_page, context, old, moves[old]) for old in sorted(moves)}


def _moves(context: SiteContext) -> Iterator[tuple[str, str]]:
    world, url_map = context.world, context.url_map
    has_moves = bool(world.layout.roots or world.layout.kinds)
    for document in world.documents:
        for old in _former_addresses(document) if has_moves else ():
            yield old, url_map.document(document)
        for alias in document.aliases:
            for path in _aliased_paths(alias, document):
                yield urls.file_url(path), url_map.document(document)
        for tag in document.fields.list("tags"):
            if tag.startswith("#") and fold(tag[1:]) in world.tags:
                yield url_map.tag(tag), url_map.tag(tag[1:])
    for name in FOUNDER_NAMES:
        if name not in world.handles and any(
            d.pack and slug_of(d.pack) == name for d in world.of_kind(Kind.MAIL)
        ):
            yield f"agents/{name}/", "mail/"


def _former_addresses(document: Document) -> Iterator[str]:
    """Where it was shown before its layout was known. A dot-folder was not shown at all."""
    if "/." in f"/{document.folder}":
        return
    before = _OUR_FORMAT.locate(document.path, document.fields.text("section_type"))
    if before.kind is Kind.SESSION:
        yield urls.session_url(document.path)
    elif before.kind is Kind.IDENTITY and before.pack:
        yield f"agents/{urls.segment(before.pack.rpartition('/')[2])}/"
    elif before.kind in STREAM_KINDS:
        yield urls.stream_url(document.path)
    elif before.kind is Kind.DOCUMENT:
        yield urls.file_url(document.path)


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

"""Links the handles, protocol numbers and paths of a world in ordinary `docs_dir` pages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit
from xml.etree.ElementTree import Element

from markdown import Extension, Markdown
from markdown.treeprocessors import Treeprocessor
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page

from ..build.reporting import log
from ..site.addresses import urls
from ..site.markdown.links import Target, path_in_docs, path_in_world
from ..site.site import Site
from ..source.names import is_markdown
from .pages import WorldPage

# MkDocs leaves alone a link with a scheme; `finish` then makes it relative.
_SCHEME = "agentic-world:"
_WIKILINK = re.compile(r"\[\[([^\[\]|\n]+)(?:\|([^\[\]\n]+))?\]\]")


class DocsLinks(Extension):
    def __init__(self, root: Path, not_found: int) -> None:
        """`not_found` is the log level that the user gave to broken links."""
        super().__init__()
        self.root = root
        self.not_found = not_found
        self.current: tuple[Site, Page, Files] | None = None

    def extendMarkdown(self, md: Markdown) -> None:
        if self.current:
            # After inline patterns and the table of contents, before MkDocs rewrites links.
            md.treeprocessors.register(_Linker(self.root, self.not_found, *self.current), "agentic_links", 2)

    @staticmethod
    def finish(html: str, page: Page) -> str:
        return html.replace(f'="{_SCHEME}', f'="{urls.way_to_root(page.url)}')


@dataclass
class _Linker(Treeprocessor):
    root: Path
    not_found: int
    site: Site
    page: Page
    files: Files

    def run(self, root: Element) -> None:
        for element in list(root.iter()):
            if attribute := {"a": "href", "img": "src"}.get(element.tag):
                self._redirect(element, attribute)
        self._link_inside(root)

    def _href(self, target: Target) -> str:
        return self.site.prose.href(target).replace(urls.ROOT, _SCHEME)

    def _redirect(self, element: Element, attribute: str) -> None:
        """A path that is no page of the user's may be a file of the world."""
        written = element.get(attribute, "")
        path, mark, fragment = written.partition("#")
        own = path_in_docs(self.page.file.src_uri, path)
        is_elsewhere = "//" in path or urlsplit(path).scheme in ("mailto", "tel")
        file = self.files.get_file_from_path(own)
        if not path or is_elsewhere or (file and not isinstance(file.page, WorldPage)):
            return
        if (url := self._generated(own)) is not None:
            element.set(attribute, self._href(Target(url)) + mark + fragment)
            return
        if in_world := path_in_world(self.page.file.src_dir or "/", own, self.root):
            written = f"/{in_world}{mark}{fragment}"
        target = self.site.prose.links.link(written, None)
        if target and (target.subject or target.attachment):
            element.set(attribute, self._href(target))
        elif is_markdown(path):
            element.tag, element.attrib = "span", {}
            top = unquote(written).partition("/")[0]
            if not written.startswith("/") and top not in self.site.prose.url_map.folders:
                message = "%s links to %s, which the site does not have."
                log.log(self.not_found, message, self.page.file.src_uri, path)

    def _generated(self, path: str) -> str | None:
        """`agents/index.md` or `api/agents.json`: one of our files, which MkDocs may not know."""
        page = self.site.page_at(f"{path.removesuffix('.md')}.html") if path.endswith(".md") else None
        if page:
            return page.url
        return path if self.site.data_at(path) else None

    def _link_inside(self, parent: Element) -> None:
        if parent.tag in ("a", "pre", "code", "script", "style"):
            return
        parent.text, children = self._split(parent.text)
        for child in parent:
            self._link_inside(child)
            tail, following = self._split(child.tail)
            if child.tag == "code" and (target := self.site.prose.links.code_path(child.text or "", None)):
                link, child.tail = Element("a", href=self._href(target)), None
                link.append(child)
                child = link
            child.tail = tail
            children += [child, *following]
        parent[:] = children

    def _split(self, text: str | None) -> tuple[str | None, list[Element]]:
        """The text before the first link, and the links with their tails."""
        if not text:
            return text, []
        links, gaps, position = [], [], 0
        for start, end, label, target in sorted(self._found(text), key=lambda found: found[0]):
            if start >= position:
                gaps.append(text[position:start])
                links.append(Element("a", href=self._href(target)))
                links[-1].text, position = label, end
        head, *tails = *gaps, text[position:]
        for link, tail in zip(links, tails, strict=True):
            link.tail = tail
        return head, links

    def _found(self, text: str) -> Iterator[tuple[int, int, str, Target]]:
        for match in _WIKILINK.finditer(text):
            if target := self.site.prose.links.wikilink(match[1], None):
                yield *match.span(), match[2] or match[1], target
        for start, end, target in self.site.prose.links.mentions(text):
            if not target.is_external:
                yield start, end, text[start:end], target

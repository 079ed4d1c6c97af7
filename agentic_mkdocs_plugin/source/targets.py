"""The places that an author names for links: `<a name>`, `id`, `{#id}` and Obsidian's `^block`."""

import re

from .names import short_hash, slug
from .tree import Node

# Classes may follow a braced name, but no word: `{#each items}` is a template's text.
_NAME_AT_THE_END = re.compile(
    r"(?:^| )(?:(\^[A-Za-z0-9-]{1,80})|\{:? ?#([^\s{}]{1,200})(?: \.[\w-]{1,40}){0,4} ?\})$"
)
_BLOCK_NAME = re.compile(r"\^[A-Za-z0-9-]++[ #]*+$", re.MULTILINE)
_BRACED_NAME = re.compile(r"\{:? ?#")
_LONGEST = 410
# `^C` and `^18` are as likely to be text, so they stay on the page.
_MAY_BE_TEXT = re.compile(r"\^(?:..?|\d{3,5})")


def target_id(name: str) -> str:
    """Its id on a page. The ids of headings have no underscore, and the site's own start otherwise."""
    family, name = ("block", name[1:]) if name.startswith("^") else ("to", name)
    return f"{family}_{slug(name)[:80] or short_hash(name)}"


def may_name_blocks(text: str) -> bool:
    return bool(("^" in text and _BLOCK_NAME.search(text)) or ("{" in text and _BRACED_NAME.search(text)))


def take_name(block: Node) -> str:
    """The name that ends a heading, a paragraph or an item. It is taken out of the text."""
    children = list(block.children)
    end = next((n for n, child in enumerate(children) if child.kind == "list"), len(children))
    last = children[end - 1] if end else None
    if not last or last.kind != "text":
        return ""
    named = _NAME_AT_THE_END.search(last.value, max(0, len(last.value) - _LONGEST))
    if not named:
        return ""
    if not _MAY_BE_TEXT.fullmatch(named[1] or ""):
        rest = last.value[: named.start()]
        children[end - 1 : end] = [Node("text", rest)] if rest else []
        block.children = children
    return named[1] or named[2]

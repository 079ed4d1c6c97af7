"""Draws a Mermaid diagram when the site is built.

A page shows it in an `<img>`, where it can run no script, call no host and share no id or style.
"""

import re
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec

from ...privacy.attachments import inert_svg
from ...source.tree import Node

MAX_CHARACTERS = 20_000
_VIEW_BOX = re.compile(r'<svg[^>]*? viewBox="\S+ \S+ ([\d.]+) ([\d.]+)"')
_DARK_THEME = re.compile(r"""theme["']? *: *["']?(?:\w+-)?dark""")


@dataclass(frozen=True)
class Drawing:
    problem: str = ""
    """Why it is not drawn."""
    address: str = ""
    width: int = 0
    height: int = 0
    is_dark: bool = False


def is_diagram(block: Node) -> bool:
    return block.kind == "code_block" and block.get("info").lower().partition(" ")[0] == "mermaid"


@lru_cache(maxsize=256)
def drawing(source: str) -> Drawing:
    if len(source) > MAX_CHARACTERS:
        return Drawing(f"it is longer than {MAX_CHARACTERS:,} characters")
    try:
        svg = inert_svg(_renderer()(source).encode())
    except ValueError as error:
        return Drawing(" ".join(str(error).split())[:200])
    box = _VIEW_BOX.search(svg.decode())
    if not box:
        return Drawing("it gives no picture")
    address = f"data:image/svg+xml;base64,{b64encode(svg).decode()}"
    return Drawing("", address, round(float(box[1])), round(float(box[2])), bool(_DARK_THEME.search(source)))


@cache
def _renderer() -> Callable[[str], str]:
    """mmdr's native module alone. Its package also loads a rasterizer, which prints warnings at exit."""
    package = find_spec("mmdr")
    spec = package and PathFinder.find_spec("mmdr._mmdr", package.submodule_search_locations)
    if not spec or not spec.loader:
        raise ModuleNotFoundError("mmdr is not installed", name="mmdr")
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    render: Callable[[str], str] = module.render
    return render

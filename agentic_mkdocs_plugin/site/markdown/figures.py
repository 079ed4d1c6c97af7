"""Draws diagrams and formulas when the site is built, and names what only Obsidian can draw.

A diagram is shown in an `<img>`, where it can run no script, call no host and share no id or style.
"""

import re
from base64 import b64encode
from collections.abc import Callable
from functools import cache, lru_cache
from html import escape, unescape
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from typing import NamedTuple

from ...privacy.attachments import inert_svg
from ...source.tree import Node
from ...world.documents import Document
from .links import Target

MAX_CHARACTERS = 20_000
_TOO_LONG = f"it is longer than {MAX_CHARACTERS:,} characters"
_SMALLEST_SCALE = 0.7
"""A wide diagram shrinks no further, and scrolls."""
_ROOT = re.compile(r'<svg(?=[^>]*? viewBox="\S+ \S+ ([\d.]+) ([\d.]+)")(?:[^>]*?roledescription="(\w+))?')
_DARK_THEME = re.compile(r"""theme["']? *: *["']?(?:\w+-)?dark""")
_BOXES_AND_LINES = ("flowchart", "sequence", "state", "class", "er", "requirement")
"""Inverted, these stay readable. The fills of a chart would all turn black."""
_STRONGER_FILLS = {r"#ECECFF|rgb\(236, 236, 255\)": "#8fb8ee", r"#ffffde|rgb\(255, 255, 222\)": "#f0a848"}
"""A chart's first two colours, which can hardly be told from white."""
_CLICK = re.compile(r"(?:^|;)[ \t]*(?:click|links?|callback) [^;\n]*", re.MULTILINE)
_NO_LABEL = re.compile(
    r'(?s:\A\s*---.*?\n---|%%\{.*?\}%%|@\{.*?\})|%%.*|acc(?:Title|Descr).*|(?:\w=|id: *)".*?"|<[^<>\n]*>'
    r"|\\n|fa\w?:fa-[\w-]+|[#&]\w+;"
)
_LABEL = re.compile(r'"[^"\n]*"|(?<=\w)\[[^\[\]\n]*\]|(?<=[->])\|[^|\n]*\|')

_NUMBERED = re.compile(r"(\\(?:begin|end)\{(?:align|alignat|equation|gather|multline))\*?\}")
_SYNONYMS = {"mbox": r"\text{#1}", "hbox": r"\text{#1}"}
# The converter would drop what follows a `%`, and cannot see the equations of another formula.
_LOSES_TEXT = re.compile(r"(?<!\\)%|\\(?:eq)?ref\b")

_QUERIES = ("dataview", "dataviewjs", "base", "tasks", "query")
_INLINE_QUERY = re.compile(r"\$= ?\w|= ?(?:\w+\()*(?:this\.|\[\[)")
_VIEW_FILE = re.compile(r"\.(base|canvas|excalidraw)(?:\.md)?(?:#|$)")


class Figure(NamedTuple):
    html: str = ""
    problem: str = ""
    """Why it is not drawn."""


def language_of(block: Node) -> str:
    return block.get("info").lower().partition(" ")[0]


def engine_of(node: Node, target: Target | None = None) -> str:
    """The feature of Obsidian that this query, or this embedded file, needs."""
    if node.kind == "code_block":
        return language_of(node).removesuffix("js").capitalize() if language_of(node) in _QUERIES else ""
    if node.kind == "code":
        return "Dataview" if _INLINE_QUERY.match(node.value) else ""
    if target and isinstance(target.subject, Document):
        return "Excalidraw" if target.subject.is_drawing else ""
    is_picture = target and target.attachment.endswith((".svg", ".png"))
    found = None if is_picture else _VIEW_FILE.search(node.value)
    return found[1].capitalize() if found else ""


@lru_cache(maxsize=256)
def diagram(source: str) -> Figure:
    render = _renderer()
    if not render or len(source) > MAX_CHARACTERS:
        return Figure(problem=_TOO_LONG if render else "mmdr, which draws diagrams, is not installed")
    try:
        svg = render(source)
        # mmdr misplaces the label of a node that is a link, and no link works in a picture.
        svg = render(_CLICK.sub("", source)) if "<a " in svg else svg
    except ValueError as error:
        return Figure(problem=" ".join(str(error).split())[:200])
    svg = inert_svg(svg.encode()).decode()
    root = _ROOT.search(svg)
    if (lost := _lost_label(source, svg)) or not root:
        return Figure(problem=f"the drawing lacks {lost}" if root else "it gives no picture")
    width, height, kind = round(float(root[1])), round(float(root[2])), root[3] or ""
    for pale, strong in _STRONGER_FILLS.items() if kind in ("pie", "xychart") else ():
        svg = re.sub(pale, strong, svg)
    tone = "dark" if _DARK_THEME.search(source) else "lines" if kind.startswith(_BOXES_AND_LINES) else "light"
    least = 0 if kind == "pie" else round(width * _SMALLEST_SCALE)  # A pie says nothing without its legend.
    return Figure(
        f'<div class="ag-diagram--{tone}" tabindex="0">'
        f'<img src="data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}" '
        f'width="{width}" height="{height}" style="min-width:{least}px"></div>'
    )


def _lost_label(source: str, svg: str) -> str:
    """The first formula, as mmdr draws none; else a label with a word that the drawing does not hold."""
    if found := re.search(r"\$\$.+?\$\$", source):
        return found[0]
    drawn = "".join(unescape(re.sub(r"(?s)<style.*?</style>|<[^>]*>", "", svg)).split())
    labels = _LABEL.findall(_NO_LABEL.sub(" ", _CLICK.sub("", source)))
    return next((each for each in labels if any(w not in drawn for w in re.findall(r"[^\W_]+", each))), "")


@cache
def _renderer() -> Callable[[str], str] | None:
    """mmdr's native module alone. Its package also loads a rasterizer, which prints warnings at exit."""
    package = find_spec("mmdr")
    spec = package and PathFinder.find_spec("mmdr._mmdr", package.submodule_search_locations)
    if not spec or not spec.loader:
        return None
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    render: Callable[[str], str] = module.render
    return render


def formula(node: Node) -> Figure:
    if node.kind == "math":
        size = 2 if node.value.startswith(("$$", "\\")) else 1
        return _typeset(node.value[size:-size], node.value.startswith(("$$", "\\[")))
    return _typeset(node.value, True) if language_of(node) == "math" else Figure()


@lru_cache(maxsize=1024)
def _typeset(source: str, is_block: bool) -> Figure:
    from math_core import LatexError, LatexToMathML

    if len(source) > MAX_CHARACTERS:
        return Figure(problem=_TOO_LONG)
    if lost := _LOSES_TEXT.search(source):
        return Figure(problem=f"`{lost[0]}` would lose text")
    # As on GitHub and in Obsidian, only `\tag` numbers an equation.
    latex = re.sub(r"\\label\{[^{}]*\}", "", source).replace("{split}", "{aligned}")
    latex, numbered = _NUMBERED.subn(r"\1*}", latex)
    if not numbered and ("\\tag" in latex or "\\\\" in latex):  # Both need a table.
        table = "gather*" if "\\tag" in latex else "gathered"
        latex = f"\\begin{{{table}}}{latex}\n\\end{{{table}}}"
    converter = LatexToMathML(macros=_SYNONYMS, allow_unreliable_rendering=True, fancy_error=False)
    try:
        mathml = converter.convert_with_local_state(latex, displaystyle=is_block)
    except LatexError as error:
        return Figure(problem=str(error).partition(": ")[2].rstrip("."))
    mathml = mathml.replace("<math", f'<math alttext="{escape(source.strip())}"', 1)
    # It may scroll sideways, which the keyboard can do only from inside.
    focus = ' tabindex="0"' * (is_block or len(source) > 30)
    return Figure(f'<span class="ag-math{" ag-math--block" * is_block}"{focus}>{mathml}</span>')

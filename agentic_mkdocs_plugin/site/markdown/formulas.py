"""Typesets a formula as MathML, which a browser draws with no script and no font of ours."""

import re
from functools import lru_cache
from html import escape, unescape
from xml.etree.ElementTree import Element

_ELEMENTS = {
    "math", "menclose", "mfrac", "mi", "mmultiscripts", "mn", "mo", "mover", "mpadded", "mphantom",
    "mprescripts", "mroot", "mrow", "mspace", "msqrt", "mstyle", "msub", "msubsup", "msup", "mtable", "mtd",
    "mtext", "mtr", "munder", "munderover",
}  # fmt: skip
_ATTRIBUTES = {
    "accent", "accentunder", "columnalign", "columnspacing", "display", "displaystyle", "fence", "form",
    "largeop", "linethickness", "lspace", "mathvariant", "maxsize", "minsize", "movablelimits", "notation",
    "rowspacing", "rspace", "scriptlevel", "separator", "stretchy", "width",
}  # fmt: skip
_MAX_CHARACTERS = 10_000
# The converter would drop what follows a `%`, and the text of these commands.
_LOSES_TEXT = re.compile(r"(?<!\\)%|\\(?:href|label|newcommand|def|tag)\b")
_ALIGNED = re.compile(r"\\(begin|end)\{(?:aligned|align|gathered|gather\*?)\}")


@lru_cache(maxsize=1024)
def mathml(formula: str, *, display: bool) -> str | None:
    """None where it cannot be typeset in full."""
    from latex2mathml.converter import convert_to_element

    if len(formula) > _MAX_CHARACTERS or _LOSES_TEXT.search(formula):
        return None
    bare = re.sub(r"\\.", "", formula)
    if bare.count("{") != bare.count("}"):
        return None
    latex = _ALIGNED.sub(r"\\\1{align*}", formula)
    if display and "\\\\" in latex and "\\begin" not in latex:  # Browsers break lines only in a table.
        latex = rf"\begin{{matrix}}{latex}\end{{matrix}}"
    try:
        return _html(convert_to_element(latex, display="block" if display else "inline"), formula.strip())
    except Exception:  # The converter's errors share no other base class.
        return None


def _html(element: Element, source: str = "") -> str:
    """Written here, as the converter escapes nothing in `\\text{}`."""
    text = unescape(element.text or "")
    is_unknown_command = element.tag != "mtext" and re.fullmatch(r"\\[A-Za-z]+", text)
    if element.tag not in _ELEMENTS or is_unknown_command:
        raise ValueError(text)
    kept = {name: value for name, value in element.items() if name in _ATTRIBUTES}
    kept |= {"alttext": source} if source else {}
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in kept.items())
    inside = escape(text, False) + "".join(map(_html, element))
    return f"<{element.tag}{attributes}>{inside}</{element.tag}>"

"""Colours a code block, with the classes that Material styles."""

from functools import cache
from html import escape

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import STANDARD_TYPES
from pygments.util import ClassNotFound

# Some lexers are quadratic on long input.
_MAX_CHARACTERS = 10_000


@cache
def _lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(language, stripnl=False, ensurenl=False)
    except ClassNotFound:
        return None


def is_language(info: str) -> bool:
    return _lexer(info.lower()) is not None


def highlighted(code: str, language: str) -> str:
    lexer = _lexer(language.lower()) if language and len(code) <= _MAX_CHARACTERS else None
    tokens = list(lexer.get_tokens(code)) if lexer else []
    if "".join(text for _, text in tokens) != code:  # A lexer may drop text; a page must not.
        return escape(code, quote=False)
    parts = []
    for kind, text in tokens:
        name, safe = STANDARD_TYPES.get(kind, ""), escape(text, quote=False)
        parts.append(f'<span class="{name}">{safe}</span>' if name not in ("", "w", "err") else safe)
    return "".join(parts)

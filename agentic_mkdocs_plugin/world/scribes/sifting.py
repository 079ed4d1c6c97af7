"""Rules out most documents from their raw text, before their tree is read."""

from __future__ import annotations

from collections.abc import Callable

from ..documents import Document


def may_hold(document: Document, test: Callable[[str], bool]) -> bool:
    source = getattr(document, "source", None)
    return source is None or test(source.body or "")

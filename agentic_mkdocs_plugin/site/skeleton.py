"""HTML that is rendered once with numbered placeholders, and then filled in many times."""

from collections.abc import Sequence

from markupsafe import Markup

from ..source.marks import HOLE


def hole(number: int) -> Markup:
    return Markup(f"{HOLE}{number}{HOLE}")


class HtmlSkeleton:
    def __init__(self, html: str) -> None:
        self._parts = str.split(html, HOLE)
        self._holes = [int(number) for number in self._parts[1::2]]

    def filled(self, values: Sequence[str]) -> str:
        """Each value is HTML, and replaces the placeholders of its index."""
        parts = self._parts.copy()
        parts[1::2] = [values[number] for number in self._holes]
        return "".join(parts)

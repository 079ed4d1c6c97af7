"""Chooses each pack's identity, and names the packs whose folder does not."""

import re
from dataclasses import replace

from ..layouts.kinds import Kind
from ..layouts.layout import ROOT_PACK, Place
from ..privacy.selection import Selection
from ..source.names import fold, slug, without_suffix
from ..source.sources import Source

_NAMELESS_FOLDERS = (ROOT_PACK, "workspace", "agent")
_NAME_LINE = re.compile(r"\*\*Name:?\*\*:?\s+([^\W_][^\n(]*)")


def final_places(selection: Selection) -> dict[str, Place]:
    """The identity with the layout's best name stays one; the others become documents."""
    names = selection.layout.identity_names

    def preference(source: Source) -> list[bool]:
        stem = fold(without_suffix(source.path)).rpartition("/")[2]
        return [stem != name for name in names]

    places, packs = dict(selection.places), dict[str | None, str | None]()
    for source in sorted(
        (s for s in selection.sources if places[s.path].kind is Kind.IDENTITY), key=preference
    ):
        place = places[source.path]
        if place.pack in packs:
            places[source.path] = replace(place, kind=Kind.DOCUMENT)
        else:
            packs[place.pack] = _named(place, source)
    for path, place in places.items() if any(packs.values()) else ():
        if renamed := packs.get(place.pack):
            places[path] = replace(place, packs=(*place.packs[:-1], renamed))
    return places


def _named(place: Place, identity: Source) -> str | None:
    """A pack's last name is its agent's slug. The world's own folder is named differently on each machine."""
    above, _, folder = (place.pack or "").rpartition("/")
    if place.is_in_our_format or folder not in _NAMELESS_FOLDERS:
        return None
    line = _NAME_LINE.search(identity.body or "")
    name = slug(identity.fields.text("name") or (line[1] if line else ""))[:60]
    return f"{place.pack}/{name or above.rpartition('/')[2] or 'main'}"

"""A snapshot's date, which never comes from the clock."""

import os
from datetime import UTC, datetime

from ..findings import UserError, printable
from ..world.assembly import World

_VARIABLE = "SOURCE_DATE_EPOCH"
_LAST_SECOND = int(datetime(9999, 1, 1, tzinfo=UTC).timestamp())


def imposed_date() -> datetime | None:
    written = os.environ.get(_VARIABLE, "")
    if not written:
        return None
    if not (written.isascii() and written.isdigit() and len(written) < 20 and int(written) <= _LAST_SECOND):
        raise UserError(
            printable(f"{_VARIABLE} is '{written}'. Set it to the seconds since 1970, or unset it.")
        )
    return datetime.fromtimestamp(int(written), UTC)


def date_of(world: World, known: datetime | None) -> datetime | None:
    """The known date in the world's zone, else the newest that this audience can read in the world."""
    if known:
        return known.astimezone(world.settings.timezone)
    moments = [*(event.moment for event in world.timeline), *(d.last_change for d in world.documents)]
    newest = max(moments, key=lambda moment: moment.order, default=None)
    return newest.at if newest else None

"""The interface's words and dates, in French or English."""

import gettext
import io
import json
from datetime import date
from functools import cache, cached_property
from pathlib import Path

from babel.dates import format_date
from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import format_percent

from ..layouts.kinds import KINDS, Kind
from ..verdicts import BinaryVerdict
from ..world.decisions import STATUSES
from ..world.sessions import Session

THEME = Path(__file__).parent.parent / "theme"


def catalog(code: str) -> Catalog:
    """Joins the files of a language: there is one for each part of the site."""
    files = sorted((THEME / "locales" / code).glob("*.po"))
    return read_po(io.BytesIO(b"\n".join(file.read_bytes() for file in files)))


@cache
def _translations(code: str) -> gettext.NullTranslations:
    if code == "en":
        return gettext.NullTranslations()
    compiled = io.BytesIO()
    write_mo(compiled, catalog(code))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


class Language:
    def __init__(self, theme_language: str) -> None:
        self.code = "fr" if theme_language.lower().startswith("fr") else "en"
        self.gettext = cache(_translations(self.code).gettext)
        self.ngettext = _translations(self.code).ngettext
        self.day = cache(self._day)
        self.month = cache(self._month)

    def _day(self, day: str | None) -> str:
        """From `2026-07-22`."""
        if not day:
            return self.gettext("Undated")
        written = format_date(date.fromisoformat(day), "long", self.code)
        return f"1er{written[1:]}" if self.code == "fr" and written.startswith("1 ") else written

    def _month(self, month: str | None, pattern: str = "LLLL y") -> str:
        """From `2026-07`."""
        if not month:
            return self.gettext("Undated")
        return format_date(date.fromisoformat(f"{month}-01"), pattern, self.code).capitalize()

    def alert(self, kind: str) -> tuple[str, str]:
        """Material's style and a title, for one of GitHub's alerts."""
        _ = self.gettext
        return {
            "Note": ("note", _("Note")),
            "Tip": ("tip", _("Tip")),
            "Important": ("info", _("Important")),
            "Warning": ("warning", _("Warning")),
            "Caution": ("danger", _("Caution")),
        }[kind]

    def decision_status(self, status: str) -> str:
        _ = self.gettext
        words = (_("accepted"), _("proposed"), _("superseded"), _("rejected"))
        return dict(zip(STATUSES, words, strict=True)).get(status, status)

    def kind(self, kind: Kind) -> str:
        return self.gettext(KINDS[kind].label)

    @cached_property
    def search_words(self) -> str:
        """What the search scripts say, as JSON."""
        _ = self.gettext
        kinds = {kind: self.kind(kind) for kind in Kind}
        words = {"kinds": kinds, "none": _("No result."), "failed": _("Search could not be loaded.")}
        return json.dumps(words, ensure_ascii=False, separators=(",", ":"))

    def subject(self, subject: str) -> str:
        _ = self.gettext
        return {
            "ego": _("On @ego"),
            "relational": _("The bond with @ego"),
            "core": _("Itself and the founder"),
            "soi": _("On itself"),
            "agentic": _("On the system"),
        }.get(subject) or _("On “%(subject)s”") % {"subject": subject}

    def outcome(self, session: Session) -> str:
        """The result in a few words, which say so where it is not certain."""
        result = self._result(session)
        return result if session.certain else self.gettext("%(result)s — to be checked") % {"result": result}

    @cached_property
    def binary_outcomes(self) -> dict[str, str]:
        """The format sets no threshold, so nothing is ever "adopted"."""
        _ = self.gettext
        return {
            "pour": _("Majority for"),
            "nuance": _("Majority with reservations"),
            "contre": _("Majority against"),
            "split": _("Split vote"),
            "none": _("No vote expressed"),
        }

    def _result(self, session: Session) -> str:
        _, verdict = self.gettext, session.verdict
        if verdict is None:
            labels = {"freestyle": _("Freestyle"), "open": _("Open discussion")}
            return labels.get(session.type, _("No verdict"))
        if isinstance(verdict, BinaryVerdict):
            return self.binary_outcomes[verdict.outcome]
        if len(verdict.winners) > 1:
            return _("Tie: %(options)s") % {"options": " · ".join(verdict.winners)}
        if verdict.winners:
            return _("Winner: %(option)s") % {"option": verdict.winners[0]}
        return _("No first choice")

    def percent(self, share: float) -> str:
        return format_percent(share, locale=self.code)

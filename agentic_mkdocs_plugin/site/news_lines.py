"""Puts the story's news into words for the page, the feed and the command, and finds where each leads."""

from collections.abc import Iterator
from typing import NamedTuple

from ..history.news import News
from ..history.story import Day
from ..source.names import short_hash
from ..world.assembly import World
from .addresses.url_map import UrlMap
from .language import Language


class Line(NamedTuple):
    news: News
    event: str
    """What happened, in a few words."""
    label: str
    detail: str
    key: str
    """The same at each build, so that a browser can tell which lines it has shown."""

    def __str__(self) -> str:
        return f"{self.event}: {self.label}" + (f" ({self.detail})" if self.detail else "")


def lines_of(day: Day, world: World, language: Language) -> Iterator[Line]:
    for news in day.news:
        owner = world.owner_of.get(news.document) if news.document and news.item != "agent" else None
        is_unnamed = owner and owner.slug.lower() not in news.label.lower()
        label = f"{news.label} · @{owner.slug}" if owner and is_unnamed else news.label
        event = _event(news, language)
        key = short_hash(f"{day.day} {news.time} {event} {news.source} {label}")
        yield Line(news, event, label, _detail(news, world, language), key)


def _event(news: News, language: Language) -> str:
    _, ngettext, count = language.gettext, language.ngettext, len(news.stamps)
    if news.item == "entry":
        return {
            "added": ngettext("%(num)d entry added", "%(num)d entries added", count),
            "changed": ngettext("%(num)d entry rewritten", "%(num)d entries rewritten", count),
            "removed": ngettext("%(num)d entry removed", "%(num)d entries removed", count),
        }[news.change] % {"num": count}
    if news.change in ("moved", "removed"):
        return _("Moved") if news.change == "moved" else _("Removed")
    if news.change == "changed" and (news.status or news.is_recounted):
        return _("Status changed") if news.status else _("Verdict changed")
    added, changed = {
        "agent": (_("Agent born"), _("Agent changed")),
        "session": (_("New session"), _("Session edited")),
        "protocol": (
            _("Protocol proposed") if news.status == "proposé" else _("New protocol"),
            _("Protocol rewritten"),
        ),
        "regard": (_("New regard"), _("Regard rewritten")),
        "file": (_("New mail") if news.kind == "mail" else _("New document"), _("Document edited")),
    }[news.item]
    return added if news.change == "added" else changed


def _detail(news: News, world: World, language: Language) -> str:
    """A session's verdict is today's, so that no page gives another than the session's own."""
    if news.item == "session" and news.document and news.document in world.session_in:
        return language.outcome(world.session_in[news.document])
    now = news.status or (news.source if news.former or not news.document else "")
    return f"{news.former} → {now}" if news.former else now


def destination(news: News, world: World, url_map: UrlMap) -> str:
    """For entries, the first that is still in its file. Empty for what is gone."""
    if news.protocol:
        return url_map.protocol(news.protocol)
    if not news.document or news.item == "protocol":
        return ""
    stream, stamps = (
        news.change != "removed" and news.stamps and world.streams.get(news.document),
        set(news.stamps),
    )
    entries = [entry for entry in stream.entries if entry.moment.written in stamps] if stream else []
    first = min(entries, key=lambda entry: entry.moment.order, default=None)
    return url_map.permalink(first) if first else url_map.document(news.document)

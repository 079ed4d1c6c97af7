"""Puts the story's news into words for the page, the feed and the command, and finds where each leads."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..history.story import NamedEntry, News
from ..source.names import short_hash
from ..source.times import NEVER
from ..world.assembly import World
from .addresses.url_map import UrlMap
from .language import Language

NAMED = 5
"""How many entries a line names."""


class NewsLine(NamedTuple):
    news: News
    event: str
    """What happened, in a few words."""
    label: str
    detail: str
    key: str
    """The same at each build, so that a browser can tell which lines it has shown."""
    entries: Sequence[NamedEntry]
    """The latest, and last of all how many others there are. Those of one name are one, with their count."""

    def __str__(self) -> str:
        return f"{self.event}: {self.label}" + (f" ({self.detail})" if self.detail else "")


def lines_of(every: Sequence[News], world: World, language: Language) -> Iterator[NewsLine]:
    namesakes = Counter((news.label, news.agent) for news in every if news.item == "file")
    for news in every:
        is_unnamed = news.agent and news.item != "agent" and news.agent.lower() not in news.label.lower()
        label = f"{news.label} · @{news.agent}" if is_unnamed else news.label
        event = _event(news, language)
        key = short_hash(f"{news.time} {event} {news.source} {label}")
        is_ambiguous = news.item == "file" and namesakes[news.label, news.agent] > 1
        detail = _detail(news, world, language) or news.source * is_ambiguous
        yield NewsLine(news, event, label, detail, key, _named(news, language))


def _named(news: News, language: Language) -> list[NamedEntry]:
    ordered = sorted(
        news.entries, key=lambda each: (each.today.moment if each.today else NEVER).order, reverse=True
    )
    counts, latest = Counter(each.name for each in ordered), dict(reversed(ordered))
    named = [NamedEntry(name + f" (×{n})" * (n > 1), latest[name]) for name, n in [*counts.items()][:NAMED]]
    if others := sum([*counts.values()][NAMED:]):
        more = language.ngettext("%(num)d more", "%(num)d more", others) % {"num": others}
        named.append(NamedEntry(more, None))
    return named


def _event(news: News, language: Language) -> str:
    _, ngettext, count = language.gettext, language.ngettext, len(news.entries)
    if news.item == "entry":
        return {
            "added": ngettext("%(num)d entry added", "%(num)d entries added", count),
            "changed": ngettext("%(num)d entry rewritten", "%(num)d entries rewritten", count),
            "removed": ngettext("%(num)d entry removed", "%(num)d entries removed", count),
        }[news.change] % {"num": count}
    if news.change == "moved":
        return _("Moved and edited") if news.is_edited else _("Moved")
    if news.change == "removed":
        return _("Removed")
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
    if news.former:
        return f"{news.former} → {news.source if news.change == 'moved' else news.status or '?'}"
    return news.status or ("" if news.document or news.protocol else news.source)


def destination(news: News, url_map: UrlMap) -> str:
    """Empty for what is gone."""
    if news.protocol:
        return url_map.protocol(news.protocol)
    return url_map.document(news.document) if news.document and news.item != "protocol" else ""

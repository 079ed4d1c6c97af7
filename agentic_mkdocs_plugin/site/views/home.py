from functools import partial
from itertools import chain, islice

from ..attention import Attention
from ..context import SiteContext
from ..pages import Branch, Crumb, Page, Pages
from .streams import TURNING_LEVELS

LARGE_WORLD = 2_000_000
"""In characters. The preview of a larger world sums up only what is quick to find."""


def pages(context: SiteContext) -> Pages:
    home = context.world.home
    crumb = Crumb(home.label if home else context.language.gettext("Home"), context.url_map.home)
    yield Branch(f"{crumb.url}index.html", partial(_home, context, crumb), crumb)


def _home(context: SiteContext, crumb: Crumb) -> Pages:
    """It is the first page of a preview, so it reads no more of the world than it shows."""
    world = context.world
    events = world.feed or world.timeline
    entries = chain((event.entry for event in events), (e for s in world.streams.values() for e in s.entries))
    is_large = context.on_demand and sum(len(d.source.body or "") for d in world.documents) > LARGE_WORLD
    readme = world.readme.body if world.readme and not world.home else ()
    first_heading = next((n for n, block in enumerate(readme) if block.kind == "heading"), len(readme))
    variables = {
        "attention": Attention(context).groups(only_quick=is_large) if context.is_private else None,
        "is_attention_whole": not is_large,
        "has_changes": bool(context.past),
        "readme_start": readme[:first_heading],
        "readme_rest": readme[first_heading:],
        "has_allies": any(agent.allies for agent in world.agents),
        "members": [agent for agent in world.agents if not agent.is_alumnus],
        "home": world.home,
        "readme": world.shallowest("readme"),
        "verdicts": list(islice((s for s in world.session_in.values() if s.verdict), 5)),
        "events": events[:6],
        "regard_count": sum(len(agent.regards) for agent in world.agents),
        "has_turns": any(entry.level in TURNING_LEVELS for entry in entries),
        "documents": context.front_documents[:8],
    }
    yield Page(crumb.url, crumb.label, "home.html", variables, document=world.home)

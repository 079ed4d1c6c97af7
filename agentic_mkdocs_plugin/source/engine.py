"""The only module that knows which Markdown parser is used."""

from collections.abc import Iterator
from typing import Any

import pyromark
from pyromark import Options

_GITHUB = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_GFM
    | Options.ENABLE_WIKILINKS
)

Event = tuple[str, str, Any, int, int]
"""Action (`Start`, `End` or `Leaf`), name, detail, and the range in UTF-8 bytes."""


def events(text: str) -> Iterator[Event]:
    stream: Iterator[Any] = pyromark.events_with_range(text, options=_GITHUB, merge_text=True)
    for event, span in stream:
        if isinstance(event, str):
            yield "Leaf", event, None, span["start"], span["end"]
            continue
        action, payload = event.popitem()
        if action != "Start" and action != "End":
            yield "Leaf", action, payload, span["start"], span["end"]
        elif isinstance(payload, str):
            yield action, payload, None, span["start"], span["end"]
        else:
            yield action, *payload.popitem(), span["start"], span["end"]

"""The plugin's options, validated, in a form that needs no MkDocs."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal
from zoneinfo import ZoneInfo

from pathspec import GitIgnoreSpec

Audience = Literal["public", "private"]

TIMEZONE = "Europe/Paris"
NODES = ("hwk", "hrf", "flc", "hob", "gyr")
RUNTIMES = {"s46": "@sonnet-4.6", "g25": "@grok-composer-2.5-fast", "c25": "@composer-2.5"}


@dataclass(frozen=True)
class Settings:
    audience: Audience = "public"
    publish: tuple[str, ...] = ()
    withhold: tuple[str, ...] = ()
    explicit: bool = False
    reviewed: tuple[str, ...] | None = None
    public_fields: tuple[str, ...] = ()
    mask: bool = True
    redact: tuple[re.Pattern[str], ...] = ()
    allow_credentials: frozenset[str] = frozenset()
    timezone: ZoneInfo = field(default_factory=lambda: ZoneInfo(TIMEZONE))
    entry_timezone: ZoneInfo = field(default_factory=lambda: ZoneInfo(TIMEZONE))
    runtimes: Mapping[str, str] = field(default_factory=RUNTIMES.copy)
    nodes: tuple[str, ...] = NODES
    ignore_rules: frozenset[str] = frozenset()
    layout: tuple[str, ...] = ()
    """The layouts that the user named."""
    kinds: tuple[tuple[str, str], ...] = ()
    """Patterns, each with the kind of the files that it matches."""
    include: tuple[str, ...] = ()
    history: bool = True
    excluded: tuple[tuple[str, GitIgnoreSpec], ...] = ()
    """`exclude_docs` and `draft_docs`, each with what to put before a path in order to ask it."""
    withhold_lines: Mapping[str, tuple[str, int]] = field(default_factory=dict, compare=False)
    """For each `withhold` pattern that should match a file, the file and line that give it."""

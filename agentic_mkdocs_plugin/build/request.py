"""What a command asks of a build, beyond what the configuration says."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from ..settings import Audience
from ..world.assembly import World


@dataclass(frozen=True)
class Request:
    world: Path | None = None
    audience: Audience | None = None
    layout: tuple[str, ...] = ()
    language: str | None = None
    search: bool | None = None
    workers: int | None = None
    redact: tuple[re.Pattern[str], ...] | None = None
    named_by_world: bool = False
    """Whether the site takes its name from the world, as it does without a `mkdocs.yml`."""
    archive_date: Callable[[World], datetime | None] | None = None
    """Set for a snapshot: the date that its pages show."""
    on_demand: bool = False
    """Whether a preview will ask for each file, so that none need be written."""
    save: Callable[[str, bytes], None] | None = None
    """Takes each file of the world's site, by its path, in place of `site_dir`."""

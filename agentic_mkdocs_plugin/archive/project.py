"""What a snapshot needs from the program that builds its site."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from ..build.build import Build
from ..git.repository import Commit, Repository
from ..settings import Settings
from ..world.assembly import World


class ProjectFolders(NamedTuple):
    config_file: Path
    world: Path
    docs_dir: Path
    custom_dir: Path | None
    hooks: Sequence[Path]
    site_dir: Path
    relative: Sequence[Path] | None
    """The folders that the configuration names by a relative path. None where the user has none."""


class Builder(Protocol):
    today: Build
    folders: ProjectFolders

    @property
    def site_name(self) -> str: ...

    def build(
        self,
        world: Path,
        docs_dir: Path,
        redact: tuple[re.Pattern[str], ...],
        date: Callable[[World], datetime | None],
    ) -> Build: ...

    def withheld_docs(self) -> Collection[str]:
        """The files of `docs_dir` that today's rules withhold, by their path in it."""

    def effective_config(self, places: Mapping[str, Any]) -> bytes: ...

    def settings_at(self, repository: Repository, commit: Commit) -> Settings: ...

"""`agentic-site snapshot`: builds the site of one state of a world, and hands it to `archive/`."""

from __future__ import annotations

import os
from dataclasses import dataclass
from datetime import datetime
from html import unescape
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig

from ...archive import atomic, dating, layout, offline
from ...archive.bag import write_bag
from ...archive.description import Description
from ...archive.history import Commit, History
from ...archive.portable import check_names
from ...archive.record import write_record
from ...archive.sources import write_tar
from ...findings import Refusal, printable
from ...site.atlas import UNDATED
from ...world.assembly import World
from ..commands import run_build, scratch_folder
from ..plugin import AgenticPlugin
from ..project import Project
from ..reporting import log
from .config import go_offline
from .frozen import FrozenProject
from .past import Past, has_changes, has_public_changes


@dataclass(frozen=True)
class Written:
    description: Description
    withheld: int
    """For the terminal alone."""


def snapshot(project: Project, output: Path, *, at: str | None, force: bool) -> Written:
    atomic.check_free(output, force=force)
    imposed = dating.imposed_date()
    with scratch_folder() as folder:
        scratch = folder.resolve()
        config, plugin = project.load(scratch, site_dir=str(scratch / "site"), use_directory_urls=False)
        _check_output(output, config, plugin.world_root(config))
        try:
            return _Snapshot(config, plugin, scratch, at, imposed).write(output, force=force)
        except OSError as error:
            where = f", at {error.filename}" if error.filename else ""
            problem = f"{output} was not written ({error.strerror or error}{where})."
            raise Refusal(
                printable(f"{problem} Check the room and the rights there and in TMPDIR.")
            ) from None


def _check_output(output: Path, config: MkDocsConfig, root: Path) -> None:
    if not root.is_dir():
        raise Refusal(f"The world {root} is not a folder. Give the folder that holds its Markdown files.")
    for name, folder in (("docs_dir", config.docs_dir), ("custom_dir", config.theme.custom_dir)):
        if folder and output.resolve().is_relative_to(Path(folder).resolve()):
            raise Refusal(f"{output} lies in {name}, so the site would publish it. Choose another folder.")


class _Snapshot:
    def __init__(
        self,
        config: MkDocsConfig,
        plugin: AgenticPlugin,
        scratch: Path,
        at: str | None,
        imposed: datetime | None,
    ) -> None:
        self._config, self._plugin, self._scratch = config, plugin, scratch
        self._root = plugin.world_root(config)
        self._settings = plugin.config.settings("public")
        self._is_private = self._settings.audience == "private"
        self._history = History.of(self._root)
        self._commit = self._find_commit(at)
        self._is_past = at is not None
        self._date = imposed or (self._commit.date if self._commit else None)

    def write(self, output: Path, *, force: bool) -> Written:
        config, plugin = self._config, self._plugin
        past = self._past() if self._is_past else None
        frozen = self._freeze(past) if past or self._is_private else None
        go_offline(config, plugin)
        plugin.archive_day = self._day
        run_build(config)

        inspection, record = plugin.inspection, self._scratch / "record.jsonl"
        description = Description(
            name=unescape(config.site_name),
            audience=self._settings.audience,
            date=self._date,
            commit=self._commit.id if self._commit else None,
            uncommitted_changes=self._has_uncommitted_changes(),
            counts=write_record(inspection.world, record),
        )
        payload = [*offline.payload(Path(config.site_dir)), (layout.RECORD, record)]
        if frozen and self._is_private:
            frozen.complete()
            write_tar(frozen.folder, self._scratch / "sources.tar", self._date)
            payload.append((layout.SOURCES, self._scratch / "sources.tar"))
        check_names(path.removeprefix(layout.PAYLOAD) for path, _ in payload)
        with atomic.new_file(output, force=force, mode=0o600 if self._is_private else 0o666) as stream:
            write_bag(stream, description, dict(payload))
        withheld = len(past.files if past else inspection.audit) - sum(f.public for f in inspection.audit)
        return Written(description, 0 if self._is_private else withheld)

    def _find_commit(self, at: str | None) -> Commit | None:
        history = self._history
        if at is None:
            head = history.commit("HEAD") if history else None
            return head if history and head and history.holds_world(head) else None
        if not history:
            raise Refusal(f"--at needs a git repository, and {self._root} is in none. Drop --at.")
        return history.find(at, self._settings.timezone)

    def _past(self) -> Past:
        assert self._history and self._commit
        return Past(self._history, self._commit, self._config, self._plugin, self._scratch / "past")

    def _freeze(self, past: Past | None) -> FrozenProject:
        source = past.root if past else self._root
        skipped = past.skipped if past else self._plugin.skipped_folders(self._config)
        frozen = FrozenProject(self._config, self._plugin, source, self._scratch / "sources")
        if past:
            if not past.has_markdown:
                raise Refusal(f"The world {self._root} held no Markdown file then. Choose a later commit.")
            past.warn_of_submodules()
            if any(Path(self._config.docs_dir).rglob("*.md")):
                log.info("--at sets the world back. The pages of docs_dir are today's.")
        if past and not self._is_private:
            frozen.copy_part_of_world(past.public_files())
        else:
            frozen.copy_whole_world(skipped)
        return frozen

    def _day(self, world: World) -> str:
        self._date = dating.date_of(world, self._date)
        # MkDocs reads it for `build_date_utc`, which a template may show.
        os.environ[dating.VARIABLE] = str(max(int(self._date.timestamp()), 0) if self._date else 0)
        return self._date.date().isoformat() if self._date else UNDATED

    def _has_uncommitted_changes(self) -> bool | None:
        if not self._history or not self._commit:
            return None
        if self._is_past:
            return False
        if self._is_private:
            return has_changes(self._history, self._plugin.inspection.survey)
        return has_public_changes(self._history, self._plugin.inspection, self._past)

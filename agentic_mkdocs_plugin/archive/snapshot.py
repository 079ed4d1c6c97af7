"""`agentic-site snapshot`: builds the site of one state of a world, and packs it."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..build.build import Build
from ..build.reporting import log
from ..findings import UserError, printable
from ..git.repository import Commit, Repository
from ..history.record import write_record
from . import atomic, bag_paths, dating, offline
from .bag import write_bag
from .description import Description
from .frozen import FrozenProject
from .past import Past, has_changes, has_public_changes
from .portable import check_names
from .project import Builder, ProjectFolders
from .sources import write_tar


@dataclass(frozen=True)
class Written:
    description: Description
    withheld: int
    """For the terminal alone."""


def snapshot(builder: Builder, output: Path, *, at: str | None, force: bool) -> Written:
    atomic.check_free(output, force=force)
    _check_output(output, builder.folders)
    try:
        return _Snapshot(builder, at).write(output, force=force)
    except OSError as error:
        where = f", at {error.filename}" if error.filename else ""
        problem = f"{output} was not written ({error.strerror or error}{where})."
        raise UserError(printable(f"{problem} Check the room and the rights there and in TMPDIR.")) from None


def _check_output(output: Path, folders: ProjectFolders) -> None:
    if not folders.world.is_dir():
        raise UserError(
            f"The world {folders.world} is not a folder. Give the folder that holds its Markdown files."
        )
    for name, folder in (("docs_dir", folders.docs_dir), ("custom_dir", folders.custom_dir)):
        if folder and output.resolve().is_relative_to(folder):
            raise UserError(f"{output} lies in {name}, so the site would publish it. Choose another folder.")


class _Snapshot:
    def __init__(self, builder: Builder, at: str | None) -> None:
        self._builder, self._scratch = builder, builder.folders.site_dir.parent
        self._root, self._settings = builder.today.root, builder.today.settings
        self._is_private = self._settings.audience == "private"
        self._repository = Repository.of(self._root)
        self._commit = self._find_commit(at)
        self._is_past = at is not None
        self._date = dating.imposed_date() or (self._commit.date if self._commit else None)

    def write(self, output: Path, *, force: bool) -> Written:
        builder, record = self._builder, self._scratch / "record.jsonl"
        past = self._past() if self._is_past else None
        frozen = self._freeze(past) if past or self._is_private else None
        place, redact = frozen or builder.folders, self._settings.redact
        if past and not self._is_private:
            redact = tuple(dict.fromkeys((*redact, *past.state.settings.redact)))
        build = builder.build(place.world, place.docs_dir, redact, partial(dating.date_of, known=self._date))
        self._date = dating.date_of(build.world, self._date)
        description = Description(
            name=builder.site_name,
            audience=self._settings.audience,
            date=self._date,
            commit=self._commit.id if self._commit else None,
            uncommitted_changes=self._has_uncommitted_changes(build),
            counts=write_record(build.world, record),
        )
        payload = [*offline.payload(builder.folders.site_dir), (bag_paths.RECORD, record)]
        if frozen and self._is_private:
            frozen.complete()
            write_tar(frozen.folder, self._scratch / "sources.tar", self._date)
            payload.append((bag_paths.SOURCES, self._scratch / "sources.tar"))
        check_names(path.removeprefix(bag_paths.PAYLOAD) for path, _ in payload)
        with atomic.new_file(output, force=force, mode=0o600 if self._is_private else 0o666) as stream:
            write_bag(stream, description, dict(payload))
        withheld = len(past.files if past else build.audit) - sum(f.public for f in build.audit)
        return Written(description, 0 if self._is_private else withheld)

    def _find_commit(self, at: str | None) -> Commit | None:
        repository = self._repository
        if at is None:
            head = repository.commit("HEAD") if repository else None
            return head if repository and head and repository.holds_world(head) else None
        if not repository:
            raise UserError(f"--at needs a git repository, and {self._root} is in none. Drop --at.")
        return repository.find(at, self._settings.timezone)

    def _past(self) -> Past:
        assert self._repository and self._commit
        return Past(self._repository, self._commit, self._builder, self._scratch / "past")

    def _freeze(self, past: Past | None) -> FrozenProject:
        source = past.root if past else self._root
        skipped = past.skipped if past else self._builder.today.skipped
        frozen = FrozenProject(self._builder, source, self._scratch / "sources")
        if past:
            if not past.has_markdown:
                raise UserError(f"The world {self._root} held no Markdown file then. Choose a later commit.")
            past.warn_of_submodules()
            if any(self._builder.folders.docs_dir.rglob("*.md")):
                log.info("--at sets the world back. The pages of docs_dir are today's.")
        if past and not self._is_private:
            frozen.copy_part_of_world(past.public_files())
        else:
            frozen.copy_whole_world(skipped)
        return frozen

    def _has_uncommitted_changes(self, build: Build) -> bool | None:
        if not self._repository or not self._commit:
            return None
        if self._is_past:
            return False
        if self._is_private:
            return has_changes(self._repository, build.survey)
        return has_public_changes(self._repository, build, self._past)

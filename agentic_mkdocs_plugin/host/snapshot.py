"""`agentic-site snapshot`: has MkDocs build the site of one state of a world, and packs it."""

import os
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from html import unescape
from pathlib import Path
from typing import Any

import yaml
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import get_files
from mkdocs.utils.yaml import get_yaml_loader, yaml_load

from ..archive import bag
from ..archive.diff import counted, summary
from ..archive.past import WorldAtCommit, has_changes
from ..archive.sources import FrozenProject, ProjectFolders
from ..build.build import Build
from ..build.output import check_free
from ..build.reporting import log
from ..findings import UserError, printable
from ..git.repository import Repository
from ..history.record import write_record
from ..source.names import is_markdown
from ..world.assembly import World
from .config_files import Dumper, Loader, options_in
from .docs_dir import read_docs_dir
from .project import Loaded

_ONLINE_EXTRAS = ("alternate", "analytics", "consent", "version")
_LAST_SECOND = int(datetime(9999, 1, 1, tzinfo=UTC).timestamp())


def snapshot(loaded: Loaded, output: Path, *, at: str | None, with_deleted: bool, force: bool) -> list[str]:
    """Returns what to tell the user."""
    check_free(output, force=force)
    try:
        return list(_Snapshot(loaded, output, at).write(with_deleted=with_deleted, force=force))
    except OSError as error:
        where = f", at {error.filename}" if error.filename else ""
        problem = f"{output} was not written ({error.strerror or error}{where})."
        raise UserError(f"{problem} Check the room and the rights there and in TMPDIR.") from None


class _Snapshot:
    def __init__(self, loaded: Loaded, output: Path, at: str | None) -> None:
        self._loaded, self._output, self._is_past, config = loaded, output, at is not None, loaded.config
        with open(config.config_file_path, "rb") as stream:
            self._written = yaml_load(stream, get_yaml_loader(Loader))
        self._today = today = loaded.plugin.make_build(config, loaded.request, "public")
        self._is_private, self._scratch = today.settings.audience == "private", Path(config.site_dir).parent
        self._folders = self._project_folders()
        _check_output(output, self._folders)
        repository = Repository.needed_by("--at", today.root) if self._is_past else Repository.of(today.root)
        self._repository, self._commit, self._known_date = repository, None, _imposed_date()
        if repository:
            zone = today.settings.timezone
            commit = repository.resolve("HEAD") if at is None else repository.find(at, zone)
            if commit and repository.holds_world(commit):
                self._commit, self._known_date = commit, self._known_date or repository.date_of(commit)

    def write(self, *, with_deleted: bool, force: bool) -> Iterator[str]:
        past = self._world_at_commit() if self._is_past else None
        config = self._loaded.config
        docs = {} if self._is_private else read_docs_dir(get_files(config), config, self._today).withheld
        frozen = self._freeze(past, with_deleted, docs) if past or self._is_private else None
        build, record = self._build(frozen or self._folders, past), self._scratch / "record.jsonl"
        date, repository = self._date_of(build.world), self._repository
        is_changed = bool(
            repository and self._commit and not past and has_changes(repository, build, self._world_at_commit)
        )
        description = {
            "name": unescape(config.site_name),
            "audience": build.settings.audience,
            "date": date and date.isoformat(),
            "commit": self._commit,
            "uncommitted_changes": is_changed if self._commit else None,
            "counts": write_record(build.world, record),
        }
        payload = [*bag.site_payload(Path(config.site_dir)), (bag.RECORD, record)]
        if frozen and self._is_private:
            frozen.pack(self._effective_config(frozen.places()), self._scratch / "sources.tar", date)
            payload.append((bag.SOURCES, self._scratch / "sources.tar"))
        bag.check_names(path.removeprefix(bag.PAYLOAD) for path, _ in payload)
        bag.write_bag(self._output, description, dict(payload), force=force)
        yield f"Wrote {self._output}: {summary(description)}"
        yield f"To read it, unzip it and open {bag.bag_name(description)}/data/index.html"
        if self._is_private:
            yield "It holds the withheld files and all the sources: do not publish it."
        else:
            yield from _left_out(build, past, with_deleted, len(docs))

    def _world_at_commit(self) -> WorldAtCommit:
        assert self._repository and self._commit
        return WorldAtCommit(self._repository, self._commit, self._today, self._scratch / "past")

    def _freeze(
        self, past: WorldAtCommit | None, with_deleted: bool, docs: Mapping[str, str]
    ) -> FrozenProject:
        source = past or self._today
        frozen = FrozenProject(self._folders, self._today, source.root, self._scratch / "sources")
        if past and not any(is_markdown(found.path) for found in past.files):
            raise UserError(
                f"The world {self._today.root} held no Markdown file then. Choose a later commit."
            )
        for path in past.submodules if past else ():
            log.warning("%s is a submodule, so --at leaves its files out. Archive it apart.", printable(path))
        if past and any(self._folders.docs_dir.rglob("*.md")):
            log.info("--at sets the world back. The pages of docs_dir are today's.")
        if not past or self._is_private:
            frozen.copy_whole_world(source.skipped)
            return frozen
        kept = {path for path, now in past.public.items() if now or with_deleted}
        files = [found for found in past.files if kept.issuperset((found.path, found.target or found.path))]
        if not any(is_markdown(found.path) for found in files):
            problem = "Every file of that commit was withheld, or has been withheld or deleted since."
            raise UserError(f"{problem} Add --with-deleted, or --audience private.")
        frozen.copy_part_of_world(files, docs)
        return frozen

    def _build(self, place: FrozenProject | ProjectFolders, past: WorldAtCommit | None) -> Build:
        config = self._loaded.config
        then = past.survey.inputs.settings.redact if past and not self._is_private else ()
        config.docs_dir = str(place.docs_dir)
        _go_offline(config)
        other = config.plugins.get("material/search")  # It cannot search from disk, so ours replaces it.
        return self._loaded.build_site(
            world=place.world,
            redact=tuple(dict.fromkeys((*self._today.settings.redact, *then))),
            search=True if other and other.config["enabled"] else None,
            archive_date=self._date_of,
        )

    def _date_of(self, world: World) -> datetime | None:
        """Never the clock's: failing any other, it is the newest that this audience can read in the world."""
        return self._known_date.astimezone(world.settings.timezone) if self._known_date else world.newest.at

    def _project_folders(self) -> ProjectFolders:
        loaded, config, written = self._loaded, self._loaded.config, self._written
        home = Path(config.config_file_path).parent.resolve()
        world, docs = self._today.root, Path(config.docs_dir).resolve()
        paths = {world: loaded.request.world or loaded.plugin.config.world, docs: written.get("docs_dir")}
        tied = [folder for folder, path in paths.items() if not Path(path or "").expanduser().is_absolute()]
        custom = Path(config.theme.custom_dir).resolve() if config.theme.custom_dir else None
        hooks = [(home / hook).resolve() for hook in written.get("hooks") or ()]
        # Only a relative path tells how the folders stand to each other on any machine.
        project = None if loaded.request.named_by_world else Path(os.path.commonpath([home, *tied]))
        return ProjectFolders(world, docs, custom, hooks, project)

    def _effective_config(self, places: Mapping[str, Any]) -> bytes:
        """One file that builds the private site again. `places` holds the new value of each path option."""
        written = self._written
        options = {"world": places["world"], "audience": "private", "history": False}
        if layout := self._loaded.request.layout:
            options["layout"] = list(layout)
        own = {"agentic": (options_in(written) or {}) | options}
        plugins = written["plugins"]
        config = {key: value for key, value in written.items() if key not in ("site_dir", "watch")} | {
            "site_name": self._loaded.config.site_name,
            "docs_dir": places["docs_dir"],
            "plugins": plugins | own
            if isinstance(plugins, dict)
            else [each if options_in({"plugins": [each]}) is None else own for each in plugins],
        }
        theme = {"custom_dir": places["custom_dir"], "language": self._loaded.request.language}
        if any(theme.values()):
            given = written["theme"] if isinstance(written["theme"], dict) else {"name": written["theme"]}
            config["theme"] = given | {key: value for key, value in theme.items() if value}
        if places["hooks"]:
            config["hooks"] = places["hooks"]
        return yaml.dump(config, Dumper=Dumper, allow_unicode=True, sort_keys=False, encoding="utf-8")


def _left_out(build: Build, past: WorldAtCommit | None, with_deleted: bool, docs: int) -> Iterator[str]:
    """What a public snapshot lacks, with `docs` files of `docs_dir`, and the old text that it brings back."""
    public = [file.path for file in build.audit if file.public]
    withheld = counted(len(past.files if past else build.audit) - len(public) + docs, "file")
    yield f"Withheld: {withheld}. To include every file, and the sources, add --audience private."
    if not past:
        return
    deleted = sum(is_markdown(path) and not now for path, now in past.public.items())
    if deleted and not with_deleted:
        yield f"Of those, {deleted} only because of a later deletion: --with-deleted adds them."
    if old_texts := [f"  {path}" for path in public if path in past.public and past.has_old_text(path)]:
        yield "These hold text that the world no longer has. Read them before you publish it:"
        yield from old_texts


def _check_output(output: Path, folders: ProjectFolders) -> None:
    for name, folder in (("docs_dir", folders.docs_dir), ("custom_dir", folders.custom_dir)):
        if folder and output.resolve().is_relative_to(folder):
            raise UserError(f"{output} lies in {name}, so the site would publish it. Choose another folder.")


def _imposed_date() -> datetime | None:
    if not (written := os.environ.get("SOURCE_DATE_EPOCH", "")):
        return None
    if not (written.isascii() and written.isdigit() and len(written) < 20 and int(written) <= _LAST_SECOND):
        raise UserError(f"SOURCE_DATE_EPOCH is '{written}'. Set it to the seconds since 1970, or unset it.")
    return datetime.fromtimestamp(int(written), UTC)


def _go_offline(config: MkDocsConfig) -> None:
    """Turns off what Material would fetch, from the network or from disk."""
    config.theme["font"] = False
    config.repo_url = config.edit_uri = config.edit_uri_template = None
    for name in _ONLINE_EXTRAS:
        config.extra.pop(name, None)
    if offline := config.plugins.get("material/offline"):
        offline.config["enabled"] = False
    config.theme.static_templates.discard("404.html")  # Only a server shows it.
    for address in map(str, (*config.extra_css, *config.extra_javascript)):
        if address.startswith(("http:", "https:", "//")):
            log.warning("The archive will ask the network for %s. Put a copy in docs_dir.", address)

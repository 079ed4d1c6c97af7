"""Runs MkDocs for an `agentic-site` command, with the user's configuration or a bare one."""

import errno
import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort, ConfigurationError
from mkdocs.structure.files import Files, InclusionLevel, get_files
from mkdocs.utils.yaml import yaml_load

from ..build import guards
from ..build.build import Build, Kept, Request
from ..build.output import check_replaceable, move_content, replacing, scratch_folder
from ..findings import UserError
from ..settings import Audience
from ..site.context import SiteContext
from ..site.language import Language
from ..site.search.records import Record
from ..source.scan import MANIFEST
from ..workers import default_workers
from .config_files import choose_config, options_in, possible_configs, ungrouped
from .docs_dir import read_docs_dir, rendered_records
from .plugin import AgenticPlugin
from .world_site import SiteMaker

_BARE_CONFIG = "{theme: {name: material}, plugins: [agentic], site_name: '-'}"


class OutsideTheWorld(UserError):
    pass


def _path_in(root: Path, file: Path) -> str:
    """A file is named from the current folder, or from the world's."""
    for each in (file, root / file):
        if os.path.isfile(each) and (folder := each.parent.resolve()).is_relative_to(root):
            return (folder / each.name).relative_to(root).as_posix()
    raise OutsideTheWorld(f"{file} is no file of the world {root}. Name one that is.")


@dataclass(frozen=True)
class Loaded:
    """A project's configuration, valid as long as its scratch folder exists."""

    config: MkDocsConfig
    plugin: AgenticPlugin
    request: Request

    @property
    def root(self) -> Path:
        return self.plugin.world_root(self.config, self.request)

    def read(self, audience: Audience, in_parallel: bool, only: Sequence[Path] = ()) -> tuple[Build, Files]:
        config, files = self.config, get_files(self.config)
        build = replace(
            self.plugin.make_build(config, replace(self.request, audience=audience), audience),
            workers=self.plugin.config.workers or default_workers() if in_parallel else 1,
            makes_a_site=False,
            only={_path_in(self.root, file) for file in only},
        )
        return replace(build, docs_dir=read_docs_dir(files, config, build), kept=Kept(build.survey)), files

    def build_site(self, **changes: Any) -> Build:
        self.config.plugins.on_startup(command="build", dirty=False)
        try:
            return self.plugin.run(self.config, replace(self.request, **changes))[0]
        finally:
            self.config.plugins.on_shutdown()


@dataclass(frozen=True)
class Project:
    """What the user named on the command line."""

    world: Path | None = None
    config_file: Path | None = None
    audience: Audience | None = None
    layout: tuple[str, ...] = ()
    language: str | None = None

    def possible_configs(self) -> list[Path]:
        return possible_configs(self.world, self.config_file)

    def load(self, scratch: Path, **overrides: object) -> Loaded:
        world, file = self.world or Path(), choose_config(self.world, self.config_file)
        if not file:
            (scratch / "docs").mkdir(exist_ok=True)
            (scratch / "mkdocs.yml").write_text(_BARE_CONFIG)
        overrides = {"site_dir": str(scratch / "site")} | overrides
        config = _load(file or scratch / "mkdocs.yml", overrides, f"{file}: " if file else "")
        plugin = config.plugins.get("agentic")
        if not isinstance(plugin, AgenticPlugin):
            raise UserError(f"{file} does not use the plugin. Add `agentic` to its `plugins`.")
        named = world.absolute() if not file or (self.config_file and self.world) else None
        return Loaded(
            config, plugin, Request(named, self.audience, self.layout, self.language, named_by_world=not file)
        )

    @contextmanager
    def loaded(self, **overrides: object) -> Iterator[Loaded]:
        with scratch_folder() as scratch:
            yield self.load(scratch.resolve(), **overrides)

    def read(self, audience: Audience, *, in_parallel: bool = False, only: Sequence[Path] = ()) -> Build:
        """A build for the commands that make no site."""
        with self.loaded() as loaded:
            return loaded.read(audience, in_parallel, only)[0]

    @contextmanager
    def asked(self) -> Iterator[tuple[SiteContext, Iterator[Record], int]]:
        """What the site would be made from, the pages of its `docs_dir`, and the number of workers."""
        with self.loaded() as loaded:
            config, (build, files) = loaded.config, loaded.read(self.audience or "private", True)
            maker = SiteMaker(config, loaded.request, Language("en"), has_search=True)
            maker.remove_unpublished(files, build)
            pages = files.documentation_pages(inclusion=InclusionLevel.is_included)
            context = maker.context(build, has_users_home=any(p.dest_uri == "index.html" for p in pages))
            yield build.with_past(context), rendered_records(pages, files, config, build.root), build.workers

    def write_site(
        self, output: Path, site_url: str | None, strict: bool, passphrase: str | None = None, **request: Any
    ) -> int:
        """Returns the number of pages."""
        output = output.resolve()
        with self.loaded(site_url=site_url, strict=strict or None) as loaded:
            guards.check_site_dir(output, loaded.root)
            if output.is_relative_to(Path(loaded.config.docs_dir).resolve()):
                raise UserError(f"The output folder {output} lies in docs_dir. Choose another folder.")
            options, build = loaded.plugin.config, partial(loaded.build_site, **request)
            audience = self.audience or options.audience
            try:
                if passphrase:
                    from .locked_site import write_locked_site

                    write_locked_site(loaded.config, build, output, passphrase, options.ignore_rules)
                elif audience == "private":
                    # It is made in the scratch folder, so that a killed build leaves none of it to be served.
                    check_replaceable(output)
                    build()
                    with replacing(output, in_place=True) as new:
                        move_content(Path(loaded.config.site_dir), new)
                else:
                    with replacing(output) as new:
                        loaded.config.site_dir = str(new)
                        build()
            except OSError as error:
                if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                    raise
                # The error names the file that was being copied, which is not where the room is lacking.
                where = f"{output} or TMPDIR" if audience == "private" else output
                raise UserError(f"The disk of {where} is full, so nothing was written. Make room.") from None
        return (output / MANIFEST).read_bytes().count(b".html\n")


def _load(file: Path, overrides: dict[str, object], where: str) -> MkDocsConfig:
    errors, logger = list[str](), logging.getLogger("mkdocs.config")

    def is_shown(record: logging.LogRecord) -> bool:
        """MkDocs' errors are held back, so that they make one line."""
        if record.levelno >= logging.ERROR:
            errors.append(record.getMessage())
        return record.levelno < logging.ERROR

    logger.addFilter(is_shown)
    try:
        config = load_config(str(file), config_file_path=None, **overrides)
        if "agentic" in config.plugins:
            return config
        with open(file, "rb") as stream:
            written = yaml_load(stream)
        if options_in(written) is None:
            return config
        return load_config(str(file), config_file_path=None, plugins=ungrouped(written), **overrides)
    except (Abort, ConfigurationError) as error:
        raise UserError(where + " ".join(" ".join(errors or [error.message]).split())) from None
    finally:
        logger.removeFilter(is_shown)

"""Has MkDocs make the preview's site again after each change."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from mkdocs.config.defaults import MkDocsConfig

from .config_files import inheritance
from .plugin import Built
from .project import Project


class PreviewBuilder:
    def __init__(self, project: Project, scratch: Path, address: str) -> None:
        self._project = project
        self._scratch = scratch
        self._address = address
        self._first_config: MkDocsConfig | None = None
        self.url = f"http://{address}/"
        self.folder = scratch / "site"

    def rebuild(self, watch: Callable[[Iterable[Path | str]], None], server: object) -> Built:
        loaded = self._project.load(self._scratch, dev_addr=self._address)
        config, is_first = loaded.config, self._first_config is None
        config.site_url = self.url = f"http://{self._address}{urlsplit(config.site_url or '/').path}"
        if is_first:
            self._first_config = config
            config.plugins.on_startup(command="serve", dirty=False)
        inherited = (file for file, _ in inheritance(Path(config.config_file_path)))
        own = (config.docs_dir, *inherited, config.theme.custom_dir, *config.watch)
        watch([loaded.root, *(path for path in own if path and not Path(path).is_relative_to(self._scratch))])
        built = loaded.plugin.run(config, replace(loaded.request, on_demand=True), self.url)
        if is_first:
            config.plugins.on_serve(server, config=config, builder=lambda: None)  # type: ignore[arg-type]
        return built

    def close(self) -> None:
        if self._first_config:
            self._first_config.plugins.on_shutdown()

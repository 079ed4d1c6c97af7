"""Reads the privacy options of a `mkdocs.yml` as it was at some commit."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig

from ..findings import UserError
from ..history.config import ConfigFiles, Reader
from ..settings import Settings
from .config_files import inheritance, plugin_options
from .options import Options

_PRIVACY_OPTIONS = ("publish", "withhold", "explicit", "redact", "kinds")


def config_files(config: MkDocsConfig) -> ConfigFiles:
    file = Path(config.config_file_path).parent.resolve() / Path(config.config_file_path).name
    return ConfigFiles(tuple(each for each, _ in inheritance(file)), partial(settings_in, file))


def settings_in(file: Path, today: Settings, read: Reader) -> Settings | None:
    written = plugin_options(file, read)
    if written is None:
        return None
    options = Options()
    options.load_dict({name: written[name] for name in _PRIVACY_OPTIONS if name in written})
    if options.validate()[0]:
        raise UserError(f"{file} has an option of the wrong type. Mend it.")
    then = options.settings("public")
    return replace(today, **{name: getattr(then, name) for name in _PRIVACY_OPTIONS})

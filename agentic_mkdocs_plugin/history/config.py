"""What the history needs of the configuration, which only the host can read."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ..settings import Settings

Reader = Callable[[Path], bytes | None]


class ConfigFiles(NamedTuple):
    files: tuple[Path, ...]
    settings: Callable[[Settings, Reader], Settings | None]
    """Today's settings, with the privacy options of the files as the reader gives them.

    None where they do not name the plugin. Raises UserError where they cannot be read.
    """

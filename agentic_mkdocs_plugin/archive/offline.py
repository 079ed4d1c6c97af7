"""Makes a built site work over file://, where a page may load scripts but can fetch nothing.

theme/assets/agentic/disk.js reads what is written here.
"""

import base64
import os
import re
from functools import partial
from pathlib import Path

from ..source.scan import MANIFEST
from . import bag_paths
from .bag import Content
from .portable import utf8_name

_FETCHED = re.compile(r"(?!attachments/).+/filter\.json")
# Source maps, and the search of Material that ours replaces.
_UNUSED = re.compile(
    rf"{re.escape(MANIFEST)}|assets/(?:javascripts/(?:lunr/.+|workers/search\..+|bundle\..+\.map)"
    r"|stylesheets/(?:main|palette)\..+\.map)"
)


def payload(site: Path) -> list[tuple[str, Content]]:
    """Each file to keep, with its path in the bag."""
    kept: list[tuple[str, Content]] = []
    for parent, _, names in os.walk(site):
        folder = Path(parent)
        prefix = "".join(f"{step}/" for step in folder.relative_to(site).parts)
        for name in names:
            path, file = utf8_name(prefix + name), folder / name
            if _FETCHED.fullmatch(path):
                kept.append((f"{bag_paths.PAYLOAD}{path}.js", partial(_data_script, file)))
            elif not _UNUSED.fullmatch(path):
                kept.append((bag_paths.PAYLOAD + path, file))
    return kept


def _data_script(file: Path) -> bytes:
    return b'agentic.receive("%b");\n' % base64.b64encode(file.read_bytes())

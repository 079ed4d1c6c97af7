"""Makes a built site work over file://, where a page may load scripts but can fetch nothing.

theme/assets/agentic/disk.js reads what is written here.
"""

import base64
import os
import re
from functools import partial
from pathlib import Path

from ..findings import UserError
from ..source.scan import MANIFEST
from . import bag_paths
from .bag import Content
from .portable import utf8_name

_ENGINE = "pagefind/pagefind.js"
_FETCHED = re.compile(r"pagefind/.+|(?!attachments/).+/filter\.json")
# Source maps, and the search of Material that ours replaces.
_UNUSED = re.compile(
    rf"{re.escape(MANIFEST)}|assets/(?:javascripts/(?:lunr/.+|workers/search\..+|bundle\..+\.map)"
    r"|stylesheets/(?:main|palette)\..+\.map)"
)
_EXPORTS = re.compile(r"\bexport(\{[\w,]+\});?\s*\Z")


def payload(site: Path) -> list[tuple[str, Content]]:
    """Each file to keep, with its path in the bag."""
    kept: list[tuple[str, Content]] = []
    for parent, _, names in os.walk(site):
        folder = Path(parent)
        prefix = "".join(f"{step}/" for step in folder.relative_to(site).parts)
        for name in names:
            path, file = utf8_name(prefix + name), folder / name
            if path == _ENGINE:
                kept.append((bag_paths.PAYLOAD + path, partial(_classic_script, file)))
            elif _FETCHED.fullmatch(path):
                kept.append((f"{bag_paths.PAYLOAD}{path}.js", partial(_data_script, file)))
            elif not _UNUSED.fullmatch(path):
                kept.append((bag_paths.PAYLOAD + path, file))
    return kept


def _data_script(file: Path) -> bytes:
    return b'agentic.disk.receive("%b");\n' % base64.b64encode(file.read_bytes())


def _classic_script(file: Path) -> bytes:
    """A browser imports no module from disk. The wrapper also hands Pagefind our own `fetch`."""
    module = file.read_bytes().decode()
    body, found = _EXPORTS.subn(r"return\1;", module.replace("import.meta.url", f'"{_ENGINE}"'))
    if not found or "import.meta" in body:
        raise UserError("This Pagefind cannot search from disk. Install the version that this package pins.")
    return f'agentic.disk.receive(((fetch) => {{"use strict";{body}\n}})(agentic.disk.fetch));\n'.encode()

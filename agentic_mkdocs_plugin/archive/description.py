"""What a snapshot says of itself, to programs and to whoever finds it."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import datetime
from importlib.metadata import version
from typing import Any

from ..settings import Audience
from . import bag_paths

SOFTWARE = "agentic-mkdocs-plugin"

_README = f"""\
This is an archive of a world of AI agents. Unzip all of it, then open data/index.html in a
web browser. It needs no server and no network.

Ceci est l'archive d'un monde d'agents IA. Décompressez-la en entier, puis ouvrez
data/index.html dans un navigateur. Il ne faut ni serveur ni réseau.

{bag_paths.DESCRIPTION}
    The world's name, the archive's date and audience, and the git commit.
{bag_paths.RECORD}
    Agents, sessions, protocols, regards, entries and files: one JSON object a line, in UTF-8.
{bag_paths.SOURCES}
    In a private archive only: the files from which the site was built.

This folder is a BagIt 1.0 bag (RFC 8493). To check that nothing has changed, run here:
    sha256sum --check --quiet {bag_paths.MANIFEST} {bag_paths.TAG_MANIFEST}
"""


@dataclass(frozen=True)
class Description:
    name: str
    audience: Audience
    date: datetime | None
    commit: str | None
    uncommitted_changes: bool | None
    counts: Mapping[str, int]

    @property
    def bag_name(self) -> str:
        """Never the zip's own name, which would change its bytes."""
        return f"world-{self.date.date() if self.date else 'undated'}-{self.audience}"

    def fields(self) -> dict[str, Any]:
        origin = {"format": bag_paths.FORMAT, "software": SOFTWARE, "version": version(SOFTWARE)}
        return origin | asdict(self) | {"date": self.date and self.date.isoformat()}

    def tag_files(self, payload_bytes: int, payload_files: int) -> dict[str, str]:
        fields = self.fields()
        info = {
            "Bag-Software-Agent": f"{SOFTWARE} {fields['version']}",
            "Bagging-Date": self.date and self.date.date(),
            "Payload-Oxum": f"{payload_bytes}.{payload_files}",
        }
        return {
            bag_paths.README: _README,
            bag_paths.DESCRIPTION: json.dumps(fields, ensure_ascii=False, indent=1) + "\n",
            bag_paths.INFO: "".join(f"{label}: {value}\n" for label, value in info.items() if value),
        }

"""Lay out a project for a peer generator over a world made by make_world.py.

The peer gets the files that a public site holds, and its fastest sound settings. It computes no verdict,
timeline or backlink, so it does less work than this project; Hugo also has a bare layout and no search.
"""

from __future__ import annotations

import json
import shutil
from pathlib import Path

MKDOCS = """\
site_name: Peer
theme:
  name: material
  language: fr
  font: false
  features: [navigation.prune]
markdown_extensions: [tables, pymdownx.highlight, pymdownx.superfences]
"""
HUGO = 'baseURL = "/"\ndisableKinds = ["taxonomy", "term"]\n'
HUGO_PAGE = (
    '<!doctype html><html lang="fr"><meta charset="utf-8"><title>{{ .Title }}</title>'
    "{{ .TableOfContents }}<main>{{ .Content }}"
    '{{ range .Pages }}<a href="{{ .RelPermalink }}">{{ .Title }}</a>{{ end }}</main></html>'
)
COMMANDS = {"mkdocs": "mkdocs build -q", "zensical": "zensical build --clean", "hugo": "hugo --quiet"}


def lay_out(peer: str, made: Path, project: Path) -> str:
    """Returns the command that builds it, to be run in `project`."""
    world = made / "world"
    withheld = set(json.loads((made / "truth.json").read_text(encoding="utf-8"))["withheld"])
    content = project / ("content" if peer == "hugo" else "docs")
    for source in world.rglob("*.md"):
        path = source.relative_to(world).as_posix()
        if path not in withheld:
            (content / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, content / path)
    if peer == "hugo":
        for page in content.rglob("*.md"):  # `path` and `lang` are reserved keys in Hugo
            text = page.read_text(encoding="utf-8")
            page.write_text(
                text.replace("\npath:", "\nsource:").replace("\nlang:", "\nlangue:"), encoding="utf-8"
            )
        (project / "layouts").mkdir()
        (project / "layouts/all.html").write_text(HUGO_PAGE)
        (project / "hugo.toml").write_text(HUGO)
    else:
        (content / "index.md").write_text("# Peer\n")
        (project / "mkdocs.yml").write_text(MKDOCS)
    return COMMANDS[peer]

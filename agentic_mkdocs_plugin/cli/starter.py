"""The files that `agentic-site init` adds to a world."""

import json
from html import escape
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

import jinja2

from ..findings import UserError
from ..git import process as git
from ..host.project import Project
from ..layouts.agentic import AGENTIC

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("starter_files")),
    variable_start_string="<<",  # GitHub has `{{`.
    variable_end_string=">>",
    keep_trailing_newline=True,
    trim_blocks=True,
    finalize=lambda value: json.dumps(value, ensure_ascii=False),  # JSON is YAML.
)


class Starter(NamedTuple):
    files: dict[Path, str]
    layout: tuple[str, ...]
    """The names that its `mkdocs.yml` writes down."""
    opened: tuple[str, ...]
    """The dot-folders that those names make public."""


def starter(world: Path, requirement: str | None, asked_layout: tuple[str, ...] = ()) -> Starter:
    root, detected = world.resolve(), Project(world).read("public").survey.layout
    # `layout: agentic` would mean "read no other layout", so it is written only when asked for.
    layout = asked_layout or tuple(name for name in detected.names if name != AGENTIC.name)
    named = Project(world, layout=layout).read("public")
    name, read = named.world.name or root.name, named.survey.layout
    repository = git.repository_of(root) or root
    folder = root.relative_to(repository).as_posix()
    if "${{" in f"{folder} {requirement}":
        raise UserError("GitHub would run the `${{` in the world's folder or in --install. Remove it.")
    workflow = _TEMPLATES.get_template("pages.yml").render(
        folder=folder, branch=_branch(root), requirement=requirement
    )
    config = next(filter(Path.exists, [root / "mkdocs.yaml"]), root / "mkdocs.yml")
    options = _TEMPLATES.get_template("mkdocs.yml").render(
        name=escape(name).replace("&#x27;", "'"),  # Material writes the name into its pages as it is.
        layout=layout[0] if len(layout) == 1 else layout,
    )
    files = {
        config: options,
        root / "site_src/pages/.gitkeep": "",
        repository / ".github/workflows/pages.yml": workflow,
    }
    opened = tuple(each for each in detected.unnamed if each in read.dot_folders and each not in read.unnamed)
    return Starter(files, layout, opened)


def create(file: Path, text: str) -> bool:
    """False where the file exists."""
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        with file.open("x", encoding="utf-8", newline="\n") as stream:
            stream.write(text)
    except FileExistsError:
        return False
    return True


def installed_from() -> str | None:
    """What pip would need to install this very version elsewhere: known for a remote git address alone."""
    origin = json.loads(distribution("agentic-mkdocs-plugin").read_text("direct_url.json") or "{}")
    commit = origin.get("vcs_info", {}).get("commit_id")
    return f"git+{origin['url']}@{commit}" if commit and origin["url"].startswith("https://") else None


def _branch(root: Path) -> str:
    return (git.repository_of(root) and git.ask(root, "branch", "--show-current")) or "main"

"""`init` and `schema`."""

import os
from collections.abc import Sequence
from pathlib import Path

import click

from ..findings import printable


@click.command()
@click.argument("world", default=".", type=click.Path(path_type=Path))
@click.option("--install", metavar="ADDRESS", help="Where the workflow's pip gets this plugin from.")
@click.option("--layout", multiple=True, metavar="NAME", help="The layout to write down. [default: detected]")
def init(world: Path, install: str | None, layout: tuple[str, ...]) -> None:
    """Add a mkdocs.yml and a GitHub Pages workflow. No file is overwritten.

    \b
    agentic-site init my-world --install git+https://example.org/plugin.git@v1
    """
    from ..host.config_files import config_in
    from . import starter

    requirement = install or starter.installed_from()
    added = starter.starter(world, requirement, layout)
    for file, text in added.files.items():
        is_new = starter.create(file, text)
        click.echo(printable(f"{'Wrote' if is_new else 'Kept'} {os.path.relpath(file)}"))
        if file.stem == "mkdocs" and added.layout:
            click.echo(_about_layout(added.layout, added.opened, is_written=is_new))
        if is_new and file.name == "pages.yml" and not requirement:
            click.echo(
                "On GitHub, set the repository variable AGENTIC_PLUGIN to this plugin's git+https address."
            )
    if not config_in(world):
        click.echo("Your mkdocs.yml does not use the plugin. Add `- agentic: {world: .}` to its `plugins`.")
        click.echo(
            "All of its docs_dir is published. If the world has a docs/, set `docs_dir: site_src/pages`."
        )
    click.echo("Before you push, see what would be public: agentic-site audit")


def _about_layout(names: Sequence[str], opened: Sequence[str], *, is_written: bool) -> str:
    option = f"`layout: {names[0]}`" if len(names) == 1 else f"`layout: [{', '.join(names)}]`"
    said = f"It has {option}." if is_written else f"To name the layout, give the plugin {option}."
    folders = " and ".join(f"{name}/" for name in opened)
    return said + f" Naming it publishes {folders}, so run `agentic-site audit` first." * bool(folders)


@click.command()
def schema() -> None:
    """Print the JSON Schema of the plugin's options, for an editor.

    \b
    agentic-site schema > agentic.schema.json
    """
    click.echo((Path(__file__).parent.parent / "schema.json").read_text(encoding="utf-8"), nl=False)


COMMANDS = (init, schema)

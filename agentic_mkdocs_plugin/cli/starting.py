"""`init`, which adds the files of `starter_files/` to a world, and `schema`."""

import json
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

import click

from ..findings import UserError, printable
from ..git.process import ask, repository_of
from .options import PATH, print_lines

_HOOK = "agentic-site hook"
_REPOSITORY = re.compile(r"[A-Za-z0-9][\w-]*/(?!\.+\Z)[\w.-]+", re.ASCII)


@click.command()
@click.argument("world", default=".", type=PATH)
@click.option("--install", metavar="ADDRESS", help="Where the workflow's pip gets this plugin from.")
@click.option("--layout", multiple=True, metavar="NAME", help="The layout to write down. [default: detected]")
@click.option("--to", metavar="OWNER/REPO", help="Push the built site to this other GitHub repository.")
@click.option("--encrypt", is_flag=True, help="Also publish the private site, locked, under private/.")
@click.option("--agents", is_flag=True, help="Add a skill and a hook for Claude Code, and no workflow.")
def init(
    world: Path, install: str | None, layout: tuple[str, ...], to: str | None, encrypt: bool, agents: bool
) -> None:
    """Add a mkdocs.yml and a GitHub Pages workflow. No file is overwritten.

    \b
    agentic-site init my-world --install git+https://example.org/plugin.git@v1
    agentic-site init my-world --agents
    """
    from ..checks.audit import public_places
    from ..host.config_files import configs_in
    from ..host.project import Project
    from ..layouts.conventions import AGENTIC

    if to is not None and not _REPOSITORY.fullmatch(to := to.removesuffix(".git")):
        raise UserError("--to takes a GitHub repository as OWNER/REPO, such as ada/site.")
    if agents:
        if install or to or encrypt:
            raise click.UsageError("--agents writes no workflow. Run `init` once with it, and once without.")
        _equip_agents(world, Project(world, layout=layout).read("private").survey.layout.names)
        return
    root, detected = world.resolve(), Project(world).read("public").survey.layout
    # `layout: agentic` would mean "read no other layout", so it is written only when asked for.
    layout = layout or tuple(name for name in detected.names if name != AGENTIC.name)
    build = Project(world, layout=layout).read("public")
    repository, requirement = repository_of(root) or root, install or _installed_from()
    folder, branch = root.relative_to(repository).as_posix(), _default_branch(root)
    if "${{" in f"{folder} {requirement}":
        raise UserError("GitHub would run the `${{` in the world's folder or in --install. Remove it.")

    config = next(filter(Path.exists, [root / "mkdocs.yaml"]), root / "mkdocs.yml")
    name = escape(build.world.name or root.name).replace("&#x27;", "'")  # Material does not escape it.
    places = public_places(build.audit)
    named = layout[0] if len(layout) == 1 else layout
    if is_new := _create(config, _render("mkdocs.yml", name=name, layout=named, reviewed=sorted(places))):
        click.echo("Its `reviewed` lists what is public today. A new folder waits until you add it there.")
        print_lines(f"{places[pattern]:6}  {pattern}" for pattern in sorted(places))
    if layout:
        read = build.survey.layout
        opened = [each for each in detected.unnamed if read.roots and each not in read.unnamed]
        click.echo(_about_layout(layout, opened, is_written=is_new))
    _create(root / "site_src/pages/.gitkeep", "")
    workflow = _render("pages.yml", folder=folder, branch=branch, plugin=requirement, to=to, encrypt=encrypt)
    if _create(repository / ".github/workflows/pages.yml", workflow):
        print_lines(_steps_on_github(branch, requirement, to, encrypt))
    elif to or encrypt:
        click.echo("So --to and --encrypt changed nothing. Delete that workflow, and run `init` again.")
    if not configs_in(world):
        click.echo("Your mkdocs.yml does not use the plugin. Add `- agentic: {world: .}` to its `plugins`.")
        click.echo(
            "All of its docs_dir is published. If the world has a docs/, set `docs_dir: site_src/pages`."
        )
    withheld = build.survey.decisions.keys() - build.survey.public
    if tracked := [path for path in _git_lines(root, "ls-files", "-z", end="\0") if path in withheld]:
        click.echo(
            printable(f"git tracks {len(tracked)} of the withheld files, such as {', '.join(tracked[:3])}.")
            + " Whoever can read the repository can read them, so keep it private."
            + " GitHub Pages then needs a paid plan, or `init --to OWNER/REPO`." * (not to)
        )
    click.echo("Before you push, see what would be public: agentic-site audit")


def _equip_agents(world: Path, layouts: Sequence[str]) -> None:
    _add_hook(world / ".claude/settings.json")
    skill = _render("SKILL.md", layouts=layouts, ours="agentic" in layouts)
    _create(world / ".claude/skills/agentic-site/SKILL.md", skill)
    if not shutil.which("agentic-site"):
        click.echo("The hook runs `agentic-site`, which is not on PATH. Install it with pipx or `uv tool`.")


def _add_hook(file: Path) -> None:
    from ..build.output import new_file

    shown, real = printable(os.path.relpath(file)), file.resolve()
    try:
        settings = json.loads(real.read_bytes().strip() or "{}") if real.exists() else {}
        hooks = settings.setdefault("hooks", {}).setdefault("PostToolUse", [])
        if re.search(r"agentic-site\W* hook", json.dumps(hooks)):
            click.echo(f"Kept {shown}, which has the hook")
            return
        hooks.append({"matcher": "Write|Edit|MultiEdit", "hooks": [{"type": "command", "command": _HOOK}]})
    except ValueError as error:
        raise UserError(f"{shown} is not valid JSON ({error}). Mend it, and run again.") from None
    except AttributeError:
        raise UserError(f'{shown} has no room for `"hooks": {{"PostToolUse": [...]}}`. Mend it.') from None
    text = json.dumps(settings, indent=2, ensure_ascii=False) + "\n"
    with new_file(real, force=True, mode=0o666) as stream:
        if real.exists():
            shutil.copymode(real, stream.name)
        stream.write(text.encode(errors="backslashreplace"))
    click.echo(f"Added the hook to {shown}")


def _render(template: str, **values: object) -> str:
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("starter_files")),
        variable_start_string="<<",  # GitHub has `{{`.
        variable_end_string=">>",
        keep_trailing_newline=True,
        trim_blocks=True,
        finalize=lambda value: json.dumps(value, ensure_ascii=False),  # JSON is YAML.
    )
    return templates.get_template(template).render(values)


def _create(file: Path, text: str) -> bool:
    """Writes the whole file or none of it, and says so. False where the file exists."""
    from ..build.output import new_file

    shown = printable(os.path.relpath(file))
    if os.path.lexists(file):
        click.echo(f"Kept {shown}")
        return False
    try:
        with new_file(file, force=False, mode=0o666) as stream:
            stream.write(text.encode())
    except OSError as error:
        raise UserError(f"{shown} cannot be written ({error.strerror}). Mend that, and run again.") from None
    click.echo(f"Wrote {shown}")
    return True


def _installed_from() -> str | None:
    """What pip would need to install this very version elsewhere: known for a remote git address alone."""
    from importlib.metadata import distribution

    origin = json.loads(distribution("agentic-mkdocs-plugin").read_text("direct_url.json") or "{}")
    commit = origin.get("vcs_info", {}).get("commit_id")
    return f"git+{origin['url']}@{commit}" if commit and origin["url"].startswith("https://") else None


def _git_lines(root: Path, *arguments: str, end: str = "\n") -> list[str]:
    return list(filter(None, ((repository_of(root) and ask(root, *arguments)) or "").split(end)))


def _default_branch(root: Path) -> str:
    """A clone knows its remote's default. Elsewhere it is a branch with a usual name, or the current one."""
    heads = ("for-each-ref", "--format=%(symref:lstrip=3)")
    remote = _git_lines(root, *heads, "refs/remotes/origin/HEAD") + _git_lines(root, *heads, "refs/remotes")
    branches = _git_lines(root, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads", "refs/remotes")
    usual = [*_git_lines(root, "config", "init.defaultBranch"), "main", "master", "trunk"]
    known = [name for name in usual if name in branches or f"origin/{name}" in branches]
    return [*remote, *known, *_git_lines(root, "branch", "--show-current"), "main"][0]


def _steps_on_github(branch: str, requirement: str | None, to: str | None, encrypt: bool) -> Iterator[str]:
    yield f"It publishes each push to the branch {branch}."
    if not requirement:
        yield "On GitHub, set the repository variable AGENTIC_PLUGIN to this plugin's git+https address."
    if to:
        yield "Make a key, outside the repository: ssh-keygen -t ed25519 -N '' -f ~/site-key"
        yield f"Add site-key.pub to {to} as a deploy key with write access."
        yield "Put site-key in this repository's secret AGENTIC_DEPLOY_KEY."
        yield f"Each run replaces the branch gh-pages of {to}. Choose it there under Settings > Pages."
    if encrypt:
        yield "Put a long, random passphrase in this repository's secret AGENTIC_PASSPHRASE."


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

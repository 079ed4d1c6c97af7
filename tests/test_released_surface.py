"""What programs rely on in a release. `released_surface.txt` may gain lines and never lose one."""

import dataclasses
import inspect
import json
import re

import agentic_mkdocs_plugin as agentic
from agentic_mkdocs_plugin.cli import main
from agentic_mkdocs_plugin.findings import RULES
from agentic_mkdocs_plugin.site.language import THEME

from .helpers import DEMO, PROJECT, run


def commands():
    for name, command in main.commands.items():
        for parameter in command.params:
            for flag in parameter.opts:
                yield f"command {name} {flag}"
                yield from (f"command {name} {flag} {c}" for c in getattr(parameter.type, "choices", ()))


def options():
    schema = json.loads(run("agentic-site", "schema").stdout)
    for name, described in schema["definitions"]["options"]["properties"].items():
        yield f"option {name} = {json.dumps(described.get('default'))}"
    yield from (f"rule {name}" for name in RULES)


def python_names():
    for name in agentic.__all__:
        value = getattr(agentic, name)
        yield f"python {name}"
        if dataclasses.is_dataclass(value):
            yield from (f"python {name}.{field.name}" for field in dataclasses.fields(value))
        elif inspect.isfunction(value):
            for each in inspect.signature(value).parameters.values():
                yield f"python {name}({each.name}={each.default!r}, {each.kind.description})"


def keys(name, value):
    for item in value if isinstance(value, list) else [value]:
        for key, inner in item.items() if isinstance(item, dict) else ():
            yield f"json {name}.{key}"
            if key in ("verdict", "stripped", "changes"):
                yield from keys(f"{name}.{key}", inner)


def json_keys(demo, scratch):
    for file in demo.glob("private/api/*.json"):
        yield from keys(f"api/{file.name}", json.loads(file.read_bytes()))
    for arguments in (["check"], ["audit"], ["export", "-o", scratch / "template"]):
        answer = run("agentic-site", *arguments, "-f", DEMO, "--format", "json").stdout
        yield from keys(arguments[0], json.loads(answer))


def templates():
    for file in THEME.rglob("*.html"):
        name, text = file.relative_to(THEME).as_posix(), file.read_text("utf-8")
        yield f"template {name}"
        yield from (f"template {name} {s} {n}" for s, n in re.findall(r"{% (block|macro) (\w+)", text))


def addresses(demo):
    for file in demo.rglob("*"):
        path = file.relative_to(demo).as_posix()
        if file.is_file() and not re.match(r"\w+/assets/", path):
            yield f"url {path}"
            if re.fullmatch(r"\w+/timeline/\d+-\d+-\d+/index.html", path):
                anchors = re.findall(r'class="ag-(?:entry|alias)" id="(.*?)"', file.read_text("utf-8"))
                yield from (f"url {path}#{anchor}" for anchor in anchors)


def surface(demo, scratch):
    return {
        *commands(),
        *options(),
        *python_names(),
        *json_keys(demo, scratch),
        *templates(),
        *addresses(demo),
    }


def test_nothing_that_was_released_is_gone(demo, tmp_path):
    released = set((PROJECT / "tests/released_surface.txt").read_text("utf-8").splitlines())
    assert len(released) > 1000
    assert sorted(released - surface(demo, tmp_path)) == []

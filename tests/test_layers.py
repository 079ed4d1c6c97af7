import ast
from graphlib import TopologicalSorter

from .helpers import PROJECT

PACKAGE = PROJECT / "agentic_mkdocs_plugin"
# A layer may import only those before it.
LAYERS = [
    "grouping", "findings", "settings", "progress", "workers", "verdicts", "source", "git", "layouts",
    "privacy", "world", "history", "site", "checks", "build", "preview", "archive", "host", "api", "cli",
    "__init__", "__main__",
]  # fmt: skip


def imports():
    """Each layer with a layer or a library that it imports, inside functions too."""
    for file in PACKAGE.rglob("*.py"):
        parts = file.relative_to(PACKAGE).with_suffix("").parts
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((parts[0], alias.name.partition(".")[0], False) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                inside = parts[: -node.level] if node.level else ()
                for name in [node.module] if node.module else [alias.name for alias in node.names]:
                    yield parts[0], (*inside, *name.split("."))[0], bool(node.level)


def test_layers_import_in_one_direction():
    ours = {(layer, target) for layer, target, is_ours in imports() if is_ours}
    assert ("site", "world") in ours
    assert [(layer, target) for layer, target in ours if LAYERS.index(target) > LAYERS.index(layer)] == []


def test_only_the_host_imports_mkdocs():
    assert {layer for layer, target, _ in imports() if target in ("mkdocs", "material")} == {"host"}
    assert PACKAGE.name not in {target for _, target, _ in imports()}


def test_the_host_holds_only_code_that_imports_mkdocs():
    modules = [file for file in PACKAGE.glob("host/**/*.py") if file.name != "__init__.py"]
    assert len(modules) > 5
    assert [file.name for file in modules if "\nfrom mkdocs." not in file.read_text("utf-8")] == []


def test_no_modules_import_each_other_in_a_circle():
    """Not even for types alone. A package that only gathers its modules' names is left out."""
    files = {file.with_suffix(""): file for file in PACKAGE.rglob("*.py") if file.name != "__init__.py"}
    needs = {module: set() for module in files}
    for module, file in files.items():
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.level:
                named = file.parents[node.level - 1].joinpath(*(node.module or "").split("."))
                needs[module] |= {named, *(named / alias.name for alias in node.names)} & files.keys()
    assert PACKAGE / "world/documents" in needs[PACKAGE / "world/assembly"]
    TopologicalSorter(needs).prepare()

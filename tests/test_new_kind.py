"""Follows docs/architecture.md on a copy of the package."""

import shutil

from .helpers import PROJECT, build, front, write

READER = """
def read(document, handles, settings, report):
    return [item for block in document.body if block.kind == "list" for item in block.children]
"""
VIEW = """
from ...layouts.kinds import Kind
from ..pages import Page

def pages(context):
    recipes = {document: context.world.read(document) for document in context.world.of_kind(Kind.RECIPE)}
    if recipes:
        yield Page("recipes/", "Recipes", "recipes.html", {"recipes": recipes})
"""
TEMPLATE = """{% extends "agentic/page.html" %}{% block content %}
{% for document, steps in recipes.items() %}{{ document.label }} has {{ steps | length }} steps{% endfor %}
{% endblock %}"""


def test_a_kind_takes_one_entry_a_reader_a_view_and_a_template(tmp_path):
    package = shutil.copytree(PROJECT / "agentic_mkdocs_plugin", tmp_path / "agentic_mkdocs_plugin")
    additions = [
        ("layouts/kinds.py", "    DOCUMENT = ", '    RECIPE = "recipe", N_("Recipe")\n'),
        ("world/assembly.py", "_READERS: ", "from . import recipes\n"),
        ("world/assembly.py", "    Kind.SESSION: ", "    Kind.RECIPE: recipes.read,\n"),
        ("site/site.py", "_VIEWS: ", "from .views import recipes\n"),
        ("site/site.py", "    files.pages,", "    recipes.pages,\n"),
    ]
    for path, before, line in additions:
        write(package, {path: (package / path).read_text("utf-8").replace(before, line + before, 1)})
    write(
        package,
        {
            "world/recipes.py": READER,
            "site/views/recipes.py": VIEW,
            "theme/agentic/recipes.html": TEMPLATE,
        },
    )
    write(tmp_path, {"world/soupe.md": front("- eau\n- sel", section_type="recipe")})
    build("world", "-o", "out", "--strict", cwd=tmp_path, PYTHONPATH=str(tmp_path))
    assert "soupe has 2 steps" in (tmp_path / "out/recipes/index.html").read_text("utf-8")
    assert 'href="recipes/"' in (tmp_path / "out/index.html").read_text("utf-8")
    assert '"kind": "recipe"' in (tmp_path / "out/api/pages.json").read_text("utf-8")
    assert "Recipe" in (tmp_path / "out/files/index.html").read_text("utf-8")

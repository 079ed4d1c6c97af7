import random

import pytest

from agentic_mkdocs_plugin.privacy.gitignore import ignored_paths
from agentic_mkdocs_plugin.source.scan import scan

from ..helpers import Loaded, git, write

FILES = [
    f"{folder}{name}" for folder in ("", "a/", "a/b/", "b/", "b/a/") for name in ("x.md", "y.md", "#z.md")
]
PATTERNS = [
    "*", "*.md", "x.md", "/x.md", "a", "a/", "/a", "a/*", "a/**", "**/b", "a/**/x.md", "*/", "/*", "[xz].md",
    "[^x].md", "?.md", "\\#z.md", "#z.md", "b/a", "**/a/*.md", "x.md/",
]  # fmt: skip


@pytest.mark.parametrize("seed", range(4))
def test_agrees_with_git(tmp_path, seed):
    rng = random.Random(seed)
    root = write(tmp_path, dict.fromkeys([*FILES, "keep.md"], ""))
    git(root, "init")
    for _ in range(40):
        lists = {
            f"{folder}.gitignore": "".join(
                rng.choice(["", "", "!"]) + p + "\n" for p in rng.sample(PATTERNS, 3)
            )
            + "!keep.md"
            for folder in ("", "a/")
        }
        write(root, lists)
        expected = set(git(root, "check-ignore", "--no-index", *FILES).stdout.split())
        assert ignored_paths(root, scan(root, (), [])) & set(FILES) == expected, lists


@pytest.mark.parametrize("whole", ["", "world/", "/data", "*", "data/**", "data/world/*"])
def test_rules_above_the_world_count_unless_they_ignore_all_of_it(tmp_path, whole):
    files = dict.fromkeys(["data/world/a.md", "data/world/local/b.md", "data/world/c.md"], "x")
    write(
        tmp_path,
        {**files, ".git/HEAD": "", ".gitignore": f"local/\n{whole}", "data/world/.gitignore": "c.md"},
    )
    assert Loaded(tmp_path / "data/world").paths == {"a.md"}


def test_a_list_of_allowed_files_is_obeyed(load):
    assert load({".gitignore": "*\n!*/\n!pub/**", "a.md": "x", "pub/b.md": "x"}).paths == {"pub/b.md"}

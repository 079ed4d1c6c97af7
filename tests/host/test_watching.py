import logging
import os
import queue
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
import watchfiles

from agentic_mkdocs_plugin.preview.watching import Watcher

from ..helpers import git, write

# root reads every folder, so the process becomes nobody once a first watcher has imported all that it needs.
UNREADABLE_FOLDERS = """
import os, queue, sys
from pathlib import Path
from agentic_mkdocs_plugin.preview.watching import Watcher

first = Watcher(print)
first.watch([sys.argv[1]])
first.close()
if os.getuid() == 0:
    os.setuid(65534)
world = Path(sys.argv[1], "world")
closed = [world / name for name in ("closed", "node_modules", ".git", "open/closed")]
for folder in closed:
    folder.mkdir(parents=True, mode=0)
    assert not os.access(folder, os.R_OK)
changes = queue.SimpleQueue()
watcher = Watcher(changes.put)
for change in (
    lambda: (world / "open/a.md").write_text("a"),
    lambda: (world / "closed").chmod(0o700),
    lambda: (world / "closed/b.md").write_text("b"),
):
    watcher.watch([world])
    while not changes.empty():
        changes.get()
    change()
    changes.get(timeout=30)
watcher.close()
for folder in closed:
    folder.chmod(0o700)
"""


@pytest.mark.skipif(os.name != "posix", reason="it needs POSIX permissions")
def test_edits_are_followed_beside_unreadable_folders():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        result = subprocess.run(
            [sys.executable, "-c", UNREADABLE_FOLDERS, folder], capture_output=True, text=True, timeout=120
        )
    assert (result.returncode, result.stderr) == (0, "")


def test_the_watch_limit_is_told_with_its_remedy(tmp_path, monkeypatch, caplog):
    def refuse(*arguments, **options):
        raise OSError("OS file watch limit reached.")

    monkeypatch.setattr(watchfiles, "watch", refuse)
    watcher = Watcher(lambda: None)
    with caplog.at_level(logging.WARNING):
        watcher.watch([tmp_path])
        watcher.close()
    assert "watch limit reached" in caplog.text
    assert "fs.inotify.max_user_watches" in caplog.text


@pytest.fixture
def noticed():
    """Fails unless a change of a folder is noticed."""

    def check(folder, change):
        changes = queue.SimpleQueue()
        watcher = Watcher(changes.put)
        watcher.watch([folder])
        try:
            change()
            changes.get(timeout=30)
        finally:
            watcher.close()

    return check


def test_a_tools_dot_folder_is_followed(tmp_path, noticed):
    write(tmp_path, {".squad/agents/a/charter.md": "a"})
    noticed(tmp_path, lambda: write(tmp_path, {".squad/agents/a/charter.md": "b"}))


def test_head_is_followed_on_a_packed_branch_and_in_a_work_tree(tmp_path, noticed):
    top = write(tmp_path / "top", {"world/a.md": "a"})
    for arguments in (("init", "-b", "agent/nuit"), ("add", "."), ("commit", "-m", "un")):
        git(top, *arguments)
    git(top, "worktree", "add", "../tree")
    git(top, "pack-refs", "--all")
    noticed(top / "world", lambda: git(top, "commit", "--allow-empty", "-m", "deux"))
    noticed(tmp_path / "tree/world", lambda: git(tmp_path / "tree", "commit", "--allow-empty", "-m", "trois"))


def test_a_file_is_followed_whose_folders_come_late(tmp_path, noticed):
    noticed(tmp_path / "a/b/base.yml", lambda: write(tmp_path, {"a/b/base.yml": "a"}))


def test_a_folder_that_is_replaced_as_the_watch_starts_is_followed(tmp_path, monkeypatch):
    def vanished(*arguments, **options):
        monkeypatch.undo()
        raise FileNotFoundError

    monkeypatch.setattr(watchfiles, "watch", vanished)
    changes = queue.SimpleQueue()
    with closing(Watcher(changes.put)) as watcher:
        watcher.watch([tmp_path])
        changes.get(timeout=30)
        watcher.watch([tmp_path])
        write(tmp_path, {"a.md": "a"})
        changes.get(timeout=30)

import json
import random
import warnings
import zipfile

import pytest

from agentic_mkdocs_plugin.archive.bag import open_snapshot
from agentic_mkdocs_plugin.findings import UserError

from ..helpers import run, write
from .bags import FIXTURE, Bag, refused

BAG = Bag(FIXTURE)


def faults(file):
    with open_snapshot(file) as snapshot:
        return snapshot.faults()


def test_format_1_verifies_without_unpacking(tmp_path):
    result = run("agentic-site", "verify", FIXTURE, cwd=tmp_path, TMPDIR=str(tmp_path))
    assert (result.returncode, list(tmp_path.iterdir())) == (0, [])
    assert (
        f"intact, in all its {len(BAG.files)} files: Format 1, private, 2026-07-01, commit" in result.stdout
    )


def test_it_names_each_file_at_fault(tmp_path):
    changes = {
        "data/index.html": b"x",
        "data/feed/index.html": None,
        "data/\x1b[2J": b"",
        "bag-info.txt": b"",
    }
    result = run("agentic-site", "verify", BAG.rewritten(tmp_path / "a.zip", changes))
    assert (result.returncode, "4 files at fault" in result.stderr) == (1, True)
    assert result.stdout.splitlines() == [
        "changed: bag-info.txt",
        "extra: data/?[2J",
        "missing: data/feed/index.html",
        "changed: data/index.html",
    ]


@pytest.mark.parametrize(("content", "state"), [(None, "missing"), (b"\xff[", "changed")])
@pytest.mark.parametrize("path", [path for path in BAG.files if "/" not in path or "_snapshot" in path])
def test_its_own_files_are_checked_too(tmp_path, path, content, state):
    assert faults(BAG.rewritten(tmp_path / "a.zip", {path: content})) == [(path, state)]


def test_a_second_copy_and_a_file_beside_the_bag(tmp_path):
    file = BAG.rewritten(tmp_path / "a.zip", {})
    with zipfile.ZipFile(file, "a") as archive, warnings.catch_warnings(action="ignore"):
        archive.writestr(f"{BAG.name}/data/index.html", BAG.files["data/index.html"])
        archive.writestr("notes.txt", "")
        archive.mkdir(f"{BAG.name}/data")
    assert faults(file) == [("../notes.txt", "extra"), ("data/index.html", "extra")]


def test_a_flipped_byte_never_passes_unless_every_file_is_whole(tmp_path):
    whole, dice, file = FIXTURE.read_bytes(), random.Random(0), tmp_path / "a.zip"
    directory = whole.index(b"PK\x01\x02")
    for position in [*dice.sample(range(directory), 30), *dice.sample(range(directory, len(whole)), 90)]:
        file.write_bytes(whole[:position] + bytes([whole[position] ^ 0xFF]) + whole[position + 1 :])
        try:
            passes = not faults(file)
        except UserError:
            passes = False
        assert not passes or Bag(file).files == BAG.files


def test_what_is_no_snapshot(tmp_path):
    write(tmp_path, {"cut.zip": FIXTURE.read_bytes()[:-100], "text.zip": "Bonjour", "empty.zip": ""})
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as other:
        other.writestr("bag/bagit.txt", "BagIt-Version: 1.0")
    BAG.rewritten(tmp_path / "later.zip", {"snapshot.json": json.dumps({"format": 2})})
    for name, words in {
        "cut.zip": "cut short",
        "text.zip": "it is no zip",
        "empty.zip": "it is no zip",
        "other.zip": "not a snapshot: it is a zip",
        "later.zip": "format 2. Upgrade",
        "absent.zip": "does not exist",
        ".": "is not a file",
    }.items():
        assert words in refused("verify", tmp_path / name)

"""The project can be cloned and installed on Windows and on musl."""

import re
import runpy
import subprocess
import sys
import tomllib
from types import SimpleNamespace

import pytest
from packaging import tags
from packaging.requirements import Requirement

from .helpers import PROJECT

NOT_ON_WINDOWS = re.compile(
    r'[<>:"\\|?*\x00-\x1f]|[ .](?:/|$)|(?:^|/)(?:con|prn|aux|nul|com\d|lpt\d)(?:[./]|$)|.{160}', re.IGNORECASE
)


@pytest.mark.skipif(not (PROJECT / ".git").exists(), reason="not a clone")
def test_every_tracked_name_is_portable():
    names = subprocess.check_output(["git", "ls-files", "-z"], cwd=PROJECT).decode().split("\0")
    assert [name for name in names if NOT_ON_WINDOWS.search(name)] == []
    assert len({name.casefold() for name in names}) == len(names) > 100


@pytest.mark.parametrize(
    ("tag", "system", "machine", "has_mmdr"),
    [
        ("manylinux_2_28_aarch64", "linux", "aarch64", True),
        ("musllinux_1_2_x86_64", "linux", "x86_64", False),
        ("macosx_14_0_arm64", "darwin", "arm64", True),
        ("win_amd64", "win32", "AMD64", True),
        ("win_arm64", "win32", "ARM64", False),
    ],
)
def test_mmdr_is_asked_for_only_where_it_has_a_wheel(monkeypatch, tag, system, machine, has_mmdr):
    monkeypatch.setattr(tags, "platform_tags", lambda: [tag])
    interface = SimpleNamespace(MetadataHookInterface=SimpleNamespace)
    monkeypatch.setitem(sys.modules, "hatchling.metadata.plugin.interface", interface)
    hatch = tomllib.loads((PROJECT / "pyproject.toml").read_text())["tool"]["hatch"]
    hook = runpy.run_path(PROJECT / "hatch_build.py")["Dependencies"]
    hook(config=hatch["metadata"]["hooks"]["custom"]).update(metadata := {})
    platform = {"sys_platform": system, "platform_machine": machine}
    wanted = map(Requirement, metadata["dependencies"])
    names = {each.name for each in wanted if not each.marker or each.marker.evaluate(platform)}
    assert ("mmdr" in names, "mkdocs" in names) == (has_mmdr, True)

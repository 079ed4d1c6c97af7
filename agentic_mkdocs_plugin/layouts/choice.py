"""Finds a world's files, and the layout in which to read them."""

from collections.abc import Collection
from pathlib import Path

from ..findings import Finding
from ..settings import Settings
from ..source.scan import Found, scan
from .agentic import AGENTIC
from .layout import Layout


def find_files(
    root: Path, skipped: Collection[Path], settings: Settings, findings: list[Finding]
) -> tuple[Layout, list[Found]]:
    return AGENTIC, scan(root, skipped, findings)

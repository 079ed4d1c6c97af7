"""Logs a build's findings, under the name whose warnings MkDocs counts for `--strict`."""

import logging
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from ..findings import Finding, UserError, printable
from ..layouts.conventions import SQUAD
from ..layouts.layout import Layout
from ..settings import Settings
from ..source.scan import skipped_dot_folders
from ..source.sources import read_text

log = logging.getLogger("mkdocs.plugins.agentic")

WARNINGS_A_RULE = 10
_MAY_LACK_STATE = (
    "Squad keeps its state outside the work tree (%sconfig.json has %s), so the site may lack its decisions "
    "and histories. To show them, give a copy of that state as the world."
)
_STATE_ELSEWHERE = re.compile(r'"state(?:Backend|Location)"\s*:\s*"(?!local|worktree|internal)[\w-]+"')


def report(findings: Iterable[Finding], settings: Settings, *, stops: bool = True) -> None:
    """Every error, and the first warnings of each rule. A credential stops a public build."""
    kept = {f for f in findings if f.rule not in settings.ignore_rules and f.severity != "note"}
    for rule, group in groupby(sorted(kept, key=lambda f: (f.severity, f.rule, f)), key=lambda f: f.rule):
        found = list(group)
        is_error = found[0].severity == "error"
        shown = found if is_error or log.isEnabledFor(logging.DEBUG) else found[:WARNINGS_A_RULE]
        for finding in shown:
            log.log(logging.ERROR if is_error else logging.WARNING, "%s", finding)
        if len(found) > len(shown):
            log.warning("… and %d more; --verbose lists them [%s]", len(found) - len(shown), rule)
    if stops and settings.audience == "public" and any(finding.rule == "credential" for finding in kept):
        raise UserError("Public text holds a credential, so nothing was written.")


@lru_cache(maxsize=1)
def announce(root: Path, layout: Layout) -> None:
    """Says which tools' layouts a world has, and what was not read. A preview repeats it only on a change."""
    line = f"Found the layout{'s' * (len(layout.names) > 1)} {', '.join(layout.names)}."
    if layout.unnamed:
        flags = " ".join(f"--layout {name}" for name in layout.names if name != "agentic")
        verb = "are" if len(layout.unnamed) > 1 else "is"
        line += f" {'/, '.join(layout.unnamed)}/ {verb} withheld from the public until named: "
        line += f"add {flags}, or the option `layout`."
    if layout.roots:
        log.info("%s", printable(line))
    if skipped := printable("/, ".join(skipped_dot_folders(root, layout.reads))):
        log.info("Skipped Markdown files in %s/. To read a dot-folder, name it in `include`.", skipped)
    for folder in sorted({".squad/", *(folder for tool, folder in layout.roots if tool is SQUAD)}):
        with suppress(OSError, ValueError):
            if setting := _STATE_ELSEWHERE.search(read_text(root / folder / "config.json")):
                log.info(_MAY_LACK_STATE, printable(folder), setting[0])

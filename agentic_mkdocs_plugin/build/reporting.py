"""Logs a build's findings, under the name whose warnings MkDocs counts for `--strict`."""

import logging
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

from ..findings import Finding, UserError
from ..layouts.layout import Layout
from ..settings import Settings

log = logging.getLogger("mkdocs.plugins.agentic")

WARNINGS_A_RULE = 10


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
def announce(layout: Layout) -> None:
    """Says which other tools' layouts a world has. A preview says it again only when that changes."""
    if not layout.roots:
        return
    names = " and ".join(layout.names)
    line = f"Found the layout{'s' * (len(layout.names) > 1)} {names}."
    if layout.unnamed:
        folders = " and ".join(f"{name}/" for name in layout.unnamed)
        flags = " ".join(f"--layout {name}" for name in layout.names if name != "agentic")
        line += (
            f" {folders} is withheld from the public until you name it: add {flags}, or the option `layout`."
        )
    log.info("%s", line)

"""The audit as pages, text or JSON. It names withheld files, so it is for the private audience alone."""

import json
import posixpath
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from ..findings import Finding
from ..privacy.audit import Exposure, by_kind, withheld_by_rule
from ..site.context import SiteContext
from ..site.pages import Branch, Page, paginate, section
from .formats import SEVERITIES

ROWS_A_PAGE = 400
FILES_A_TOPIC = 20
_ALARMS = {
    "credential": "These would stop a public build",
    "repeats-withheld": "These repeat a withheld file",
}
_Results = Callable[[], tuple[Sequence[Exposure], Sequence[Finding]]]


def audit_section(context: SiteContext, results: _Results) -> Branch:
    return section(
        context.language.gettext("Audit"), "audit/", partial(_pages, context, results), "audit.html"
    )


def _pages(context: SiteContext, results: _Results, audit: Page) -> Iterator[Page]:
    _, (files, findings) = context.language.gettext, results()
    # A snapshot's sources have another mkdocs.yml, and must give the same pages.
    findings = [finding for finding in findings if finding.rule != "unmatched-pattern"]
    variables = {
        "alarms": {rule: [each for each in findings if each.rule == rule] for rule in _ALARMS},
        "files_a_topic": FILES_A_TOPIC,
        "kinds": by_kind(files),
        "severities": Counter(finding.severity for finding in findings),
        "documents": {document.path: document for document in context.world.documents},
    }
    audit = replace(audit, context=variables, withheld=True)
    yield from paginate(audit, sorted(files, key=lambda file: not file.public), ROWS_A_PAGE)
    findings = sorted(findings, key=lambda f: (SEVERITIES.index(f.severity), f.rule))
    page = Page("audit/findings/", _("Findings"), "findings.html", variables, audit.below, withheld=True)
    yield from paginate(page, findings, ROWS_A_PAGE)


def audit_as_text(files: Sequence[Exposure], findings: Sequence[Finding], *, folds: bool) -> Iterator[str]:
    """Only the line of a file starts with `public` or `withheld`, which scripts look for."""
    for rule, heading in _ALARMS.items():
        if found := [f"  {finding}" for finding in findings if finding.rule == rule]:
            if folds and (more := len(found) - FILES_A_TOPIC) > 0:
                found[FILES_A_TOPIC:] = [f"  … and {more} more; --verbose lists them"]
            yield from (heading, *found, "")
    public = sorted((file.path for file in files if file.public), key=posixpath.split)
    for folder, group in groupby(public, posixpath.dirname):
        paths = list(group)
        yield f"In {folder or '.'}/: {_files(len(paths))}"
        yield from (f"public    {path}" for path in paths)
    withheld = [file for file in files if not file.public]
    yield from (f"withheld  {file.path}  ({file.reason})" for file in withheld if not folds)
    yield ""
    yield f"Public: {_files(len(public))}. Withheld: {len(withheld)}." + " --verbose lists them." * folds
    yield from withheld_by_rule(file.reason for file in withheld)


def _files(count: int) -> str:
    return f"{count} file{'s' * (count != 1)}"


def audit_as_json(files: Sequence[Exposure]) -> Iterator[str]:
    keys = ("path", "public", "reason", "kind")
    yield json.dumps([{key: getattr(file, key) for key in keys} for file in files], indent=1)

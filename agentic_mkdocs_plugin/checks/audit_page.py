"""The audit as pages, text or JSON. It names withheld files, so it is for the private audience alone."""

import json
import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path

from ..findings import Finding
from ..privacy.audit import Exposure, by_kind, withheld_by_rule
from ..privacy.review import TOPICS, Review, review
from ..site.context import SiteContext
from ..site.pages import Branch, Page, paginate, section
from ..world.assembly import World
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


def review_of(world: World, files: Sequence[Exposure], others: Iterable[tuple[str, Path]] = ()) -> Review:
    """`world` is the private audience's. `others` are public files that it does not hold."""
    attached = [
        (f.path, world.attachments[f.path]) for f in files if f.public and f.path in world.attachments
    ]
    sources = (document.source for document in world.documents if not document.withheld)
    return review(sources, [*attached, *others], world.settings.redact)


def _pages(context: SiteContext, results: _Results, audit: Page) -> Iterator[Page]:
    _, (files, findings) = context.language.gettext, results()
    # A snapshot's sources have another mkdocs.yml, and must give the same pages.
    findings = [finding for finding in findings if finding.rule != "unmatched-pattern"]
    variables = {
        "review": review_of(context.world, files),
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


def audit_as_text(
    files: Sequence[Exposure], review: Review, findings: Sequence[Finding], *, folds: bool
) -> Iterator[str]:
    """Only the line of a file starts with `public` or `withheld`, which scripts look for."""

    def listed(lines: Sequence[str]) -> Iterator[str]:
        yield from lines[: FILES_A_TOPIC if folds else None]
        if folds and len(lines) > FILES_A_TOPIC:
            yield f"{'':10}… and {len(lines) - FILES_A_TOPIC} more; --verbose lists them"

    for rule, heading in _ALARMS.items():
        if found := [f"  {finding}" for finding in findings if finding.rule == rule]:
            yield from (heading, *listed(found), "")
    yield from ["Look at these first"] * bool(review)
    for topic, concerns in review.items():
        count = _files(len(concerns))
        total = count if topic == "metadata" else f"{sum(each.occurrences for each in concerns)} in {count}"
        yield f"  {TOPICS[topic]}: {total}"
        yield from listed(
            [f"  {n:6}  {path}:{line}" if line else f"{'':10}{path}" for path, n, line in concerns]
        )
    yield from [""] * bool(review)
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


def audit_as_json(files: Sequence[Exposure], review: Review) -> Iterator[str]:
    holds: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for topic, concerns in review.items():
        for concern in concerns:
            holds[concern.path][topic] = concern.occurrences
    keys = ("path", "public", "reason", "kind")
    items = [{key: getattr(file, key) for key in keys} | {"holds": holds[file.path]} for file in files]
    yield json.dumps(items, indent=1)

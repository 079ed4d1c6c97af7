"""The audit and the findings as pages, for the private audience alone."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..findings import Finding
from ..privacy.audit import Exposure, by_kind
from ..privacy.review import Review, review
from ..site.context import SiteContext
from ..site.pages import Branch, Page, paginate, section
from ..world.assembly import World
from .formats import FILES_A_TOPIC, SEVERITIES

ROWS_A_PAGE = 400
_Results = Callable[[], tuple[Sequence[Exposure], Sequence[Finding]]]


def audit_section(context: SiteContext, results: _Results) -> Iterator[Branch]:
    if context.world.settings.audience == "private":
        yield section(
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
        "files_a_topic": FILES_A_TOPIC,
        "kinds": by_kind(files),
        "severities": Counter(finding.severity for finding in findings),
        "documents": {document.path: document for document in context.world.documents},
    }
    audit = replace(audit, context=variables, withheld=True)
    yield from paginate(audit, sorted(files, key=lambda file: file.public), ROWS_A_PAGE)
    findings = sorted(findings, key=lambda f: (SEVERITIES.index(f.severity), f.rule))
    page = Page("audit/findings/", _("Findings"), "findings.html", variables, audit.below, withheld=True)
    yield from paginate(page, findings, ROWS_A_PAGE)

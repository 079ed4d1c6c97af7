"""The audit and the findings as pages, for the private audience alone."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from ..findings import RULES, Finding
from ..privacy.audit import Exposure, by_kind
from ..site.context import SiteContext
from ..site.pages import Branch, Page, paginate, section

ROWS_A_PAGE = 400
_Results = Callable[[], tuple[Sequence[Exposure], Sequence[Finding]]]


def audit_section(context: SiteContext, results: _Results) -> Iterator[Branch]:
    if context.world.settings.audience == "private":
        yield section(
            context.language.gettext("Audit"), "audit/", partial(_pages, context, results), "audit.html"
        )


def _pages(context: SiteContext, results: _Results, audit: Page) -> Iterator[Page]:
    _, (files, findings) = context.language.gettext, results()
    variables = {
        "kinds": by_kind(files),
        "severities": Counter(finding.severity for finding in findings),
        "documents": {document.path: document for document in context.world.documents},
    }
    audit = replace(audit, context=variables, withheld=True)
    yield from paginate(audit, sorted(files, key=lambda file: file.public), ROWS_A_PAGE)
    gravest_first = list(dict.fromkeys(RULES.values()))
    findings = sorted(findings, key=lambda f: (gravest_first.index(f.severity), f.rule))
    page = Page("audit/findings/", _("Findings"), "findings.html", variables, audit.below, withheld=True)
    yield from paginate(page, findings, ROWS_A_PAGE)

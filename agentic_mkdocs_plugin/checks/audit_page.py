"""The audit and the findings as pages, for the private audience alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ..findings import RULES
from ..site.pages import Page, paginate
from ..site.stage import Stage
from .audit import by_kind
from .inspection import Inspection

ROWS_A_PAGE = 400


def audit_pages(stage: Stage, inspection: Inspection) -> Iterator[Page]:
    if stage.world.settings.audience != "private":
        return
    _ = stage.language.gettext
    context = {
        "kinds": by_kind(inspection.audit),
        "severities": Counter(finding.severity for finding in inspection.findings),
        "documents": {document.path: document for document in stage.world.documents},
    }
    audit = Page("audit/", _("Audit"), "audit.html", context, withheld=True)
    yield from paginate(audit, sorted(inspection.audit, key=lambda file: file.public), ROWS_A_PAGE)
    gravest_first = list(dict.fromkeys(RULES.values()))
    findings = sorted(inspection.findings, key=lambda f: (gravest_first.index(f.severity), f.rule))
    page = Page("audit/findings/", _("Findings"), "findings.html", context, audit.below, withheld=True)
    yield from paginate(page, findings, ROWS_A_PAGE)

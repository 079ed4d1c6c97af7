"""The audit and the findings as pages, for the private audience alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ..findings import RULES
from ..site.pages import Branch, Page, paginate, section
from ..site.stage import Stage
from .audit import by_kind
from .inspection import Inspection

ROWS_A_PAGE = 400


def audit_section(stage: Stage, inspection: Inspection) -> Iterator[Branch]:
    if stage.world.settings.audience == "private":
        yield section(
            stage.language.gettext("Audit"), "audit/", partial(_pages, stage, inspection), "audit.html"
        )


def _pages(stage: Stage, inspection: Inspection, audit: Page) -> Iterator[Page]:
    _ = stage.language.gettext
    context = {
        "kinds": by_kind(inspection.audit),
        "severities": Counter(finding.severity for finding in inspection.findings),
        "documents": {document.path: document for document in stage.world.documents},
    }
    audit = replace(audit, context=context, withheld=True)
    yield from paginate(audit, sorted(inspection.audit, key=lambda file: file.public), ROWS_A_PAGE)
    gravest_first = list(dict.fromkeys(RULES.values()))
    findings = sorted(inspection.findings, key=lambda f: (gravest_first.index(f.severity), f.rule))
    page = Page("audit/findings/", _("Findings"), "findings.html", context, audit.below, withheld=True)
    yield from paginate(page, findings, ROWS_A_PAGE)

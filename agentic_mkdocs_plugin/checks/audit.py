"""What would be public, and why, as pages, text or JSON. It names withheld files, so it is for the owner."""

import posixpath
import re
import string
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import NamedTuple

from ..findings import SEVERITIES, Finding, Report
from ..git.ignore import literal_pattern
from ..layouts.kinds import Kind
from ..privacy.rules import CLOSED, DAILY, OPAQUE, UNREVIEWED
from ..privacy.survey import DocsDir, Survey
from ..site.context import SiteContext
from ..site.pages import Branch, Page, paginate, section
from ..source.comments import without_comments
from ..source.dialect import PROSE
from ..source.fields import as_text
from ..source.sources import Source

ATTACHMENT = "attachment"
_REMEDIES = {
    CLOSED: "name the file or its folder in `publish`, as in `publish: [agents/iris/notes/]`",
    DAILY: "name their folder in `publish`, as in `publish: [memory/]`",
    OPAQUE.rule: "name the file or its type in `publish`, as in `publish: ['*.zip']`",
    UNREVIEWED.rule: "read it, then add it to `reviewed`",
}
_LONG_PASSAGE = 100
"""In letters: about twenty words."""
_PASSAGE_END = re.compile(rb"[.!?] |\n")
_NO_LETTERS = (string.punctuation + string.whitespace).encode()
ROWS_A_PAGE = 400
FILES_A_TOPIC = 20
_ALARMS = {
    "credential": "These would stop a public build",
    "repeats-withheld": "These repeat a withheld file",
}
_Results = Callable[[], tuple[Sequence["Exposure"], Sequence[Finding]]]


class Exposure(NamedTuple):
    path: str
    kind: str
    public: bool
    reason: str


def audit(survey: Survey, attached: Collection[str], attachable: Collection[str]) -> list[Exposure]:
    files = []
    for path, decision in survey.decisions.items():
        if path in survey.sources:
            files.append(Exposure(path, survey.place(path).kind, decision.public, decision.reason))
        elif reason := survey.never_attached(path) if decision.public else decision.reason:
            files.append(Exposure(path, ATTACHMENT, False, reason))
        elif path not in attachable:
            files.append(Exposure(path, ATTACHMENT, False, "its path matches `redact`"))
        else:
            reason = "a public page links it" if path in attached else "no public page links it"
            files.append(Exposure(path, ATTACHMENT, path in attached, reason))
    return files


def docs_audit(docs: DocsDir) -> Iterator[Exposure]:
    for path, reason in (dict.fromkeys(docs.public, "it is in docs_dir") | dict(docs.withheld)).items():
        yield Exposure(docs.prefix + path, "docs_dir", path in docs.public, reason)


class Opened(NamedTuple):
    path: str
    line: int = 0
    """0 for a whole file."""
    text: str = ""

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.text}" if self.line else f"{self.path}: the whole file"


def opened_lines(then: Iterable[Source], now: Iterable[Source]) -> Iterator[Opened]:
    """What the public has now, and did not have then at the same path."""
    had = {source.path: {"", *(text for _, text in _lines(source))} for source in then}
    for source in now:
        if (old := had.get(source.path)) is None:
            yield Opened(source.path)
        else:
            yield from (Opened(source.path, n, text) for n, text in _lines(source) if text not in old)


def _lines(source: Source) -> Iterator[tuple[int, str]]:
    yield from ((field.line, f"{field.key}: {as_text(field.value)}") for field in source.fields)
    body = without_comments(source.body or "", source.body_line, PROSE, Report("", []))
    yield from enumerate(map(str.strip, body.split("\n")), source.body_line)


def withheld_by_rule(reasons: Iterable[str]) -> Iterator[str]:
    """Counts, and how to open a place. It names no file, as a build's log may be public."""
    for rule, count in Counter(reason.partition(": ")[0] for reason in reasons).most_common():
        yield f"{count:6}  {rule}"
        if rule in _REMEDIES:
            yield f"{'':8}To open: {_REMEDIES[rule]}."


def public_places(files: Iterable[Exposure]) -> Counter[str]:
    """For `reviewed`: a pattern for each top-level folder or file, with how many public files it holds."""
    return Counter(literal_pattern("".join(file.path.partition("/")[:2])) for file in files if file.public)


def repeated_passages(survey: Survey, public: Iterable[Source]) -> Iterator[Finding]:
    """An old version of a file repeats it by nature, and so does a symbolic link."""
    withheld = {
        passage: path
        for path, source in survey.sources.items()
        if not survey.decisions[path].public and not survey.files[path].target
        if Kind.VERSION not in survey.place(path).withheld_kinds
        for passage, _ in _passages(source)
    }
    for source in public if withheld else ():
        for passage, end in _passages(source):
            if passage in withheld:
                line = source.body_line + (source.utf8 or b"").count(b"\n", 0, end)
                message = f"this repeats a long passage of `{withheld[passage]}`, which is withheld. Read it."
                yield Finding(source.path, line, "repeats-withheld", message)
                break


def _passages(source: Source) -> Iterator[tuple[bytes, int]]:
    """The letters that lead up to each end of a sentence or a line, whatever markup stands between them."""
    text = (source.utf8 or b"").lower() + b"\n"
    for end in (match.start() for match in _PASSAGE_END.finditer(text)):
        letters = text[max(end - 2 * _LONG_PASSAGE, 0) : end].translate(None, _NO_LETTERS)
        if len(letters) >= _LONG_PASSAGE:
            yield letters[-_LONG_PASSAGE:], end


def audit_section(context: SiteContext, results: _Results) -> Branch:
    title = context.language.gettext("Audit")
    return section(title, "audit/", partial(_pages, context, results), "audit.html")


def _pages(context: SiteContext, results: _Results, audit: Page) -> Iterator[Page]:
    _, (files, findings) = context.language.gettext, results()
    # A snapshot's sources have another mkdocs.yml, and must give the same pages.
    findings = [finding for finding in findings if finding.rule != "unmatched-pattern"]
    counts = Counter((file.kind, file.public) for file in files)
    variables = {
        "alarms": {rule: [each for each in findings if each.rule == rule] for rule in _ALARMS},
        "files_a_topic": FILES_A_TOPIC,
        "kinds": {kind: (counts[kind, True], counts[kind, False]) for kind, is_public in sorted(counts)},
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

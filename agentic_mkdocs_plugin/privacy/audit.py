"""What would be public, and why."""

import re
import string
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from ..findings import Finding
from ..git.ignore import literal_pattern
from ..layouts.kinds import Kind
from ..source.sources import Source
from .rules import CLOSED, DAILY, OPAQUE, UNREVIEWED
from .survey import Survey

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


@dataclass(frozen=True, slots=True)
class Exposure:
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


def by_kind(files: Sequence[Exposure]) -> dict[str, tuple[int, int]]:
    """For each kind, how many files are public and how many withheld."""
    counts = Counter((file.kind, file.public) for file in files)
    return {kind: (counts[kind, True], counts[kind, False]) for kind in sorted({file.kind for file in files})}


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
                line = source.body_line + (source.body or "").encode().count(b"\n", 0, end)
                message = f"this repeats a long passage of `{withheld[passage]}`, which is withheld. Read it."
                yield Finding(source.path, line, "repeats-withheld", message)
                break


def _passages(source: Source) -> Iterator[tuple[bytes, int]]:
    """The letters that lead up to each end of a sentence or a line, whatever markup stands between them."""
    text = (source.body or "").encode().lower() + b"\n"
    for end in (match.start() for match in _PASSAGE_END.finditer(text)):
        letters = text[max(end - 2 * _LONG_PASSAGE, 0) : end].translate(None, _NO_LETTERS)
        if len(letters) >= _LONG_PASSAGE:
            yield letters[-_LONG_PASSAGE:], end

"""What would be public, and why."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from .review import may_hold_metadata
from .survey import Survey

ATTACHMENT = "attachment"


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
            if path in attached and may_hold_metadata(path):
                reason += "; it may hold metadata, such as an author"
            files.append(Exposure(path, ATTACHMENT, path in attached, reason))
    return files


def by_kind(files: Sequence[Exposure]) -> dict[str, tuple[int, int]]:
    """For each kind, how many files are public and how many withheld."""
    counts = Counter((file.kind, file.public) for file in files)
    return {kind: (counts[kind, True], counts[kind, False]) for kind in sorted({file.kind for file in files})}

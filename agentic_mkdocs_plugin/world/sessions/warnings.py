"""The findings that a session's count gives."""

from ...findings import Report
from ...verdicts.binary import SCORES
from ..handles import FOUNDER_NAMES
from .model import Session

_CAUTIONS = {
    "unread": "ballots that were not counted could change this result. Mend the lines that its page lists.",
    "no-ballot": "this vote has no readable ballot. Write each under `### @agent`, outside any code block.",
    "several-questions": "this file seems to hold several questions, which are counted as one. "
    "Give each its own file, or head a new round `## Second tour`.",
}


def warn(session: Session, report: Report) -> None:
    if not session.verdict:
        return
    remedy = (
        f"End its heading with `scoring:` and one of {', '.join(SCORES)}."
        if session.type == "binary"
        else "Rank each option once, from `#1 option`."
    )
    counted = {voice.voter: voice.heading.line for voice in session.counted}
    for voice in session.voices:
        line = voice.heading.line
        if voice.standing == "invalid":
            report("invalid-ballot", line, f"@{voice.handle} has an invalid ballot: not counted. {remedy}")
        elif voice.standing == "missing" and voice.voter not in FOUNDER_NAMES:
            report("missing-ballot", line, f"@{voice.handle} has no ballot: not counted. {remedy}")
        elif voice.standing == "superseded":
            message = f"@{voice.voter} votes again on line {counted[voice.voter]}, which counts instead."
            report("double-ballot", line, f"{message} Keep one ballot.")
    for entry in (entry for entry in session.uncounted if entry.sides != ()):
        if entry.reason in ("no-voice", "in-verdict", "shared-heading"):
            message = "this ballot is in no voice of its own, and is not counted. Put it under `### @agent`."
            report("stray-ballot", entry.line, message)
        elif entry.reason == "open-fence":
            message = (
                "this ballot is in a code block that seems left open, and is not counted. Close the block."
            )
            report("uncounted-ballot", entry.line, message)
        elif entry.reason in ("unread", "other-type") and (
            entry.voter in counted or entry.voter in FOUNDER_NAMES
        ):
            message = f"this looks like a ballot of @{entry.voter}, and is not counted."
            report("uncounted-ballot", entry.line, f"{message} Keep one ballot, or quote this with `>`.")
    line = min(counted.values(), default=1)
    for caution in session.cautions:
        if caution in _CAUTIONS:
            report("uncertain-verdict", line, _CAUTIONS[caution])
    for one, other in session.lookalikes:
        message = (
            f"`{one}` and `{other}` are counted apart, and may be one option, which could change the result."
        )
        report("duplicate-option", line, f"{message} Spell them alike, or rank both in one ballot.")
    for claim in session.differences:
        message = f"the verdict says {claim.written} for {claim.subject or f'the {claim.kind}'}, "
        report("verdict-differs", claim.line, f"{message}the ballots {claim.counted}. Mend one of them.")

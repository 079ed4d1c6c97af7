"""Finds the `Agent:` lines of a commit message.

git reads trailers in the last paragraph alone, and coding agents add their own paragraphs after it.
"""

import re

_AGENT = re.compile(r"agent[ \t\xa0\u202f]*:(.*)", re.IGNORECASE)
_TRAILER = re.compile(r"[\w-]+\s*:")
_ONLY_NAMES = re.compile(r"[@`\w.-]+(?:\s*,\s*[@`\w.-]+)*(?<!\.)\s*(?:\(.*\)|<.*>)?")


def agent_trailers(message: str) -> list[str]:
    """Below the subject, a line counts if it holds only names, or if nothing but trailers follows it."""
    # An indented line continues the one above it.
    lines = re.sub(r"(?<=\S)[ \t\r]*\n[ \t]+(?=\S)", " ", message.strip().partition("\n")[2]).split("\n")
    found, is_at_end = [], True
    for line in filter(str.strip, reversed(lines)):
        is_at_end = is_at_end and bool(_TRAILER.match(line))
        value = agent[1].strip() if (agent := _AGENT.match(line)) else ""
        if value and (is_at_end or _ONLY_NAMES.fullmatch(value)):
            found.append(value)
    return found[::-1]

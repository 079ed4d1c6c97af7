"""The lines that give a session its structure, as they look before parsing."""

import re

from .dialect import Dialect

_VOICE = r"#{2,4}[ \t]+(?:[^\w\n@]*|[^\n@]{1,40}[(—–] ?)@"
_BOLD_VOICE = r"\*\*@[^\s*]+\*\*[^\w\n]*scoring"
_SESSION_HEADING = rf" {{0,3}}(?:{_VOICE}|{_BOLD_VOICE}|##[ \t]+[^\w\n]*(?i:guilde|verdict)\b)"

SESSION = Dialect(re.compile(f"^{_SESSION_HEADING}", re.MULTILINE))

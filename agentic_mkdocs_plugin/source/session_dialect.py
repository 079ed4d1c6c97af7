"""The lines that give a session its structure, as they look before parsing."""

import re

from .dialect import Dialect

_SESSION_HEADING = r" {0,3}(?:###[ \t]+[^\w\n@]*@|##[ \t]+[^\w\n]*(?i:guilde|verdict)\b)"

SESSION = Dialect(re.compile(f"^{_SESSION_HEADING}", re.MULTILINE))

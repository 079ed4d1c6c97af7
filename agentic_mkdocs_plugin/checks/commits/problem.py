from typing import NamedTuple


class Breach(NamedTuple):
    rule: str
    path: str
    line: int
    """In the file as it was before the commit."""
    predicate: str
    """What the commit does, then the remedy."""

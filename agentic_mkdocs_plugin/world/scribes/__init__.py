"""Who writes where."""

from collections.abc import Sequence

from ...layouts.kinds import Kind
from ...settings import Audience
from ..agents import Agent
from ..documents import Document
from ..handles import Handles
from .roster import Roster, read_writers

# A scribe map in a mail, a session or an old version is only quoted, and declares nothing.
_STATING = (Kind.DOCUMENT, Kind.IDENTITY, Kind.PROTOCOL)


class Scribes:
    def __init__(self, documents: Sequence[Document], agents: Sequence[Agent], handles: Handles) -> None:
        stating = [document for document in documents if document.kind in _STATING]
        writers = read_writers(stating, agents, handles)
        self.whole = Roster(writers, stating, handles, is_public=False)
        self._public = Roster(writers, stating, handles, is_public=True)

    def seen_by(self, audience: Audience) -> Roster:
        """A public map may name a scribe that it withholds: the public's roster leaves it out."""
        return self._public if audience == "public" else self.whole

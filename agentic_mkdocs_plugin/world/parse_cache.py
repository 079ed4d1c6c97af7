"""Caches what is computed from each file, until that file changes."""

import io
import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from datetime import tzinfo
from operator import attrgetter
from pathlib import PurePosixPath
from typing import Any, TypeVar

from ..layouts.kinds import STREAM_KINDS
from ..layouts.layout import Place
from ..source.sources import Source
from ..source.times import Moment
from ..source.tree import Node, RichNode
from .documents import Document
from .entries import Entry
from .sessions import Rank, Voice

_Value = TypeVar("_Value")
_Given = tuple[Source, Place, bool, Moment]
_PARTS = attrgetter("moment", "author", "level", "title", "body", "name")
_DOCUMENT_MARK = PurePosixPath
"""A document is pickled as its path, as the parent has the document itself."""


class ParseCache:
    """A preview keeps one from each world to the next, so that only what changed is read again."""

    def __init__(self) -> None:
        self._zones: tuple[tzinfo, tzinfo] | None = None
        self._documents: dict[str, Any] = {}
        self._derived: dict[Document, dict[str, tuple[object, Any]]] = {}
        self._of_the_world: dict[str, tuple[object, Any]] = {}

    def documents(self, wanted: Iterable[_Given], zone: tzinfo, entry_zone: tzinfo) -> list[Document]:
        """Reuses each document whose arguments are the same, and forgets all others."""
        known = self._documents if (zone, entry_zone) == self._zones else {}
        self._zones, self._documents = (zone, entry_zone), {}
        for given in wanted:
            path = given[0].path
            old_given, old = found = known.get(path, (None, None))
            self._documents[path] = found if given == old_given else (given, self._new(given, zone, old))
        documents = [document for _, document in self._documents.values()]
        self._derived = {each: self._derived.get(each) or {} for each in documents}
        return documents

    def _new(self, given: _Given, zone: tzinfo, old: Document | None) -> Document:
        new = Document(*given, zone)
        if old and new.kind in STREAM_KINDS:
            _, (stream, _) = self._derived[old].get("reading", (None, (None, None)))
            new.follow(old, {entry.line: _PARTS(entry) for entry in stream.entries} if stream else {})
        return new

    def get(self, document: Document | None, name: str, given: object, make: Callable[[], _Value]) -> _Value:
        """`make` may depend on the document, if there is one, and on `given`, and on nothing else."""
        derived = self._derived.get(document, {}) if document else self._of_the_world
        if name not in derived or derived[name][0] != given:
            derived[name] = given, make()
        value: _Value = derived[name][1]
        return value

    def export(self, documents: Sequence[Document]) -> bytes:
        """What a forked worker has worked out for these documents, for its parent to `adopt`."""
        packed = io.BytesIO()
        pickler = pickle.Pickler(packed, pickle.HIGHEST_PROTOCOL)
        pickler.dispatch_table = {
            Document: lambda document: (_DOCUMENT_MARK, (document.path,)),
            **{kind: _by_arguments(kind) for kind in (Node, RichNode, Entry, Voice, Rank)},
        }
        pickler.dump([(document, document.parsed, self._derived[document]) for document in documents])
        return packed.getvalue()

    def adopt(self, packed: bytes, documents: Mapping[str, Document]) -> None:
        class Unpickler(pickle.Unpickler):
            def find_class(self, module: str, name: str) -> Any:
                is_mark = name == _DOCUMENT_MARK.__name__
                return documents.__getitem__ if is_mark else super().find_class(module, name)

        for document, parsed, derived in Unpickler(io.BytesIO(packed)).load():
            # One that a link led to is parsed here too, and other objects already refer to that tree.
            if "parsed" not in vars(document):
                document.parsed, self._derived[document] = parsed, derived


def _by_arguments(kind: Any) -> Callable[[Any], Any]:
    """Pickles a dataclass as a call, which is twice as quick as a mapping of its fields."""
    arguments = attrgetter(*(each.name for each in fields(kind)))
    return lambda instance: (kind, arguments(instance))


class ByDocument(Mapping[Document, _Value]):
    """A mapping that makes each value when it is first asked for."""

    def __init__(self, documents: Iterable[Document], make: Callable[[Document], _Value]) -> None:
        self._values: dict[Document, _Value | None] = dict.fromkeys(documents)
        self._make = make

    def __getitem__(self, document: Document) -> _Value:
        value = self._values[document]
        if value is None:
            value = self._values[document] = self._make(document)
        return value

    def get(self, document: Document, default: Any = None) -> Any:
        return self[document] if document in self._values else default

    def __contains__(self, document: object) -> bool:
        return document in self._values

    def __iter__(self) -> Iterator[Document]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

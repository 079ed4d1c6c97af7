"""Caches what is computed from each file, until that file changes."""

import io
import pickle
from collections import UserDict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields
from datetime import tzinfo
from functools import partial
from itertools import product
from operator import attrgetter
from pathlib import PurePosixPath
from typing import Any, TypeVar, cast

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
_DOCUMENT_MARK = PurePosixPath
"""A document is pickled as its path, as the parent has the document itself."""


class ParseCache:
    """A preview keeps one from each world to the next, so that only what changed is read again."""

    def __init__(self) -> None:
        self._zones: tuple[tzinfo, tzinfo] | None = None
        self._documents: dict[str, Any] = {}
        """By path, the arguments of a document, and the document."""
        self._kept: dict[str, tuple[object, dict[Any, Any]]] = {}
        """By name, what its values were made from, and each document's."""

    def documents(self, wanted: Iterable[_Given], zone: tzinfo, entry_zone: tzinfo) -> list[Document]:
        """Reuses each document whose arguments are the same, and forgets all others."""
        if self._zones != (zone, entry_zone):
            self._zones, self._documents, self._kept = (zone, entry_zone), {}, {}
        left, self._documents = self._documents, {}
        for given in wanted:
            old_given, old = left.get(path := given[0].path, (None, None))
            is_same = given == old_given
            self._documents[path] = left.pop(path) if is_same else (given, self._new(given, zone, old))
        self.forget(old for _, old in left.values())
        return [document for _, document in self._documents.values()]

    def _new(self, given: _Given, zone: tzinfo, old: Document | None) -> Document:
        new = Document(*given, zone)
        if old and new.kind in STREAM_KINDS and old.place == new.place and old.given_label == new.given_label:
            stream, _ = self._values("reading").get(old, (old.earlier, None))
            new.earlier = stream if stream and stream.is_stamped else None
        return new

    def forget(self, documents: Iterable[Document]) -> None:
        for document, (_, values) in product(documents, self._kept.values()):
            values.pop(document, None)

    def _values(self, name: str, given: object = None) -> dict[Any, Any]:
        if name not in self._kept or self._kept[name][0] != given:
            self._kept[name] = given, {}
        return self._kept[name][1]

    def get(self, document: Document | None, name: str, given: object, make: Callable[[], _Value]) -> _Value:
        """`make` may depend on the document, if there is one, and on `given`, and on nothing else."""
        values: dict[Document | None, _Value] = self._values(name, given)
        if document in values:
            return values[document]
        is_known = not document or document in self._documents.get(document.path, ())
        return values.setdefault(document, make()) if is_known else make()

    def each(
        self,
        documents: Iterable[Document],
        name: str,
        make: Callable[[Document], _Value],
        given: object = None,
    ) -> list[_Value]:
        """As `get`, but quicker where nearly all are kept."""
        values = self._values(name, given)
        return [values[d] if d in values else self.get(d, name, given, partial(make, d)) for d in documents]

    def export(self, documents: Sequence[Document]) -> bytes:
        """What a forked worker has worked out for these documents, for its parent to `adopt`."""
        packed = io.BytesIO()
        pickler = pickle.Pickler(packed, pickle.HIGHEST_PROTOCOL)
        pickler.dispatch_table = {
            Document: lambda document: (_DOCUMENT_MARK, (document.path,)),
            **{kind: _by_arguments(kind) for kind in (Node, RichNode, Entry, Voice, Rank)},
        }
        kept = {name: values for name, (given, values) in self._kept.items() if given is None}
        pickler.dump(
            [(d, d.parsed, {name: kept[name][d] for name in kept if d in kept[name]}) for d in documents]
        )
        return packed.getvalue()

    def adopt(self, packed: bytes) -> None:
        known = self._documents

        class Unpickler(pickle.Unpickler):
            def find_class(self, module: str, name: str) -> Any:
                is_mark = name == _DOCUMENT_MARK.__name__
                return (lambda path: known[path][1]) if is_mark else super().find_class(module, name)

        for document, parsed, derived in Unpickler(io.BytesIO(packed)).load():
            # One that a link led to is parsed here too, and other objects already refer to that tree.
            if "parsed" not in vars(document):
                document.parsed = parsed
                for name, value in derived.items():
                    self._values(name)[document] = value


def _by_arguments(kind: Any) -> Callable[[Any], Any]:
    """Pickles a dataclass as a call, which is twice as quick as a mapping of its fields."""
    arguments = attrgetter(*(each.name for each in fields(kind)))
    return lambda instance: (kind, arguments(instance))


class ByDocument(UserDict[Document, _Value]):
    """A mapping that makes each value when it is first asked for."""

    def __init__(self, documents: Iterable[Document], make: Callable[[Document], _Value]) -> None:
        self.data, self._make = dict.fromkeys(documents, cast(_Value, None)), make

    def __getitem__(self, document: Document) -> _Value:
        if self.data[document] is None:
            self.data[document] = self._make(document)
        return self.data[document]

    def get(self, document: Document, default: Any = None) -> Any:
        return self[document] if document in self.data else default

"""YAML whose values stay as typed, and whose repeated keys are all kept."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from sys import intern
from typing import NamedTuple, TypeAlias

import yaml

from .decoding import clean
from .names import fold

MAX_DEPTH = 100
MAX_ALIASED_SIZE = 1_000_000

Value: TypeAlias = "str | tuple[Value, ...] | Fields"
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class UnreadableYaml(ValueError):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(problem)
        self.line = line


class TooDeep(UnreadableYaml):
    def __init__(self, line: int = 1) -> None:
        super().__init__(line, f"it nests deeper than {MAX_DEPTH} levels")


class Field(NamedTuple):
    key: str
    value: Value
    line: int


@dataclass(frozen=True)
class Fields:
    """A mapping whose keys match whatever their case and accents; the last of a key wins."""

    _fields: tuple[Field, ...] = ()

    @cached_property
    def _last(self) -> dict[str, Field]:
        return {intern(fold(field.key)): field for field in self._fields}

    def __iter__(self) -> Iterator[Field]:
        return iter(self._fields)

    def text(self, key: str) -> str:
        field = self._last.get(key)
        return as_text(field.value) if field else ""

    def list(self, key: str) -> tuple[str, ...]:
        """A YAML list or a comma-separated string."""
        if key in self._last and isinstance(listed := self._last[key].value, tuple):
            items = (as_text(item) for item in listed)
        else:
            items = (item.strip(" \"'") for item in self.text(key).split(","))
        return tuple(dict.fromkeys(filter(None, items)))

    def line(self, key: str) -> int:
        return self._last[key].line if key in self._last else 1

    def rewritten(self, rewrite: Callable[[str], str]) -> Fields:
        def apply(value: Value) -> Value:
            if isinstance(value, str):
                return rewrite(value)
            return value.rewritten(rewrite) if isinstance(value, Fields) else tuple(map(apply, value))

        return Fields(tuple(Field(rewrite(field.key), apply(field.value), field.line) for field in self))


def as_text(value: Value) -> str:
    if isinstance(value, str):
        return " ".join(value.split())
    if isinstance(value, tuple):
        return ", ".join(map(as_text, value))
    return "; ".join(f"{field.key}: {as_text(field.value)}" for field in value)


def load_yaml(text: str, first_line: int = 1) -> Value:
    try:
        return _Builder(text, first_line).document()
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in str(error.problem):  # libyaml looks ahead, and meets its own limit first.
            raise TooDeep(first_line) from None
        mark = error.context_mark or error.problem_mark
        raise UnreadableYaml(first_line + (mark.line if mark else 0), error.problem or "not YAML") from None
    except (yaml.YAMLError, UnicodeError):
        raise UnreadableYaml(first_line, "it holds a character that YAML forbids") from None


class _Builder:
    """Builds from events: PyYAML's own composer drops repeated keys and has no limits."""

    def __init__(self, text: str, first_line: int) -> None:
        self._events: Iterator[yaml.Event] = iter(_LOADER(text).get_event, None)
        self._first_line = first_line
        self._clean: Callable[[str], str] = clean if "\\" in text else str  # An escape may write anything.
        self._anchors: dict[str | None, tuple[Value, int]] = {}
        self._size = 0
        self._size_limit = 2 * len(text) + MAX_ALIASED_SIZE

    def document(self) -> Value:
        values = [self._value(event, 0) for event in self._events if isinstance(event, yaml.NodeEvent)]
        if len(values) > 1:
            raise UnreadableYaml(self._first_line, "it holds several YAML documents")
        return values[0] if values else Fields()

    def _line(self, event: yaml.Event) -> int:
        return self._first_line + (event.start_mark.line if event.start_mark else 0)

    def _value(self, event: yaml.NodeEvent, depth: int) -> Value:
        if depth > MAX_DEPTH:
            raise TooDeep(self._line(event))
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event)
        size_before = self._size
        self._size += 1
        value: Value
        if isinstance(event, yaml.ScalarEvent):
            self._size += len(event.value)
            value = self._clean(event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = tuple(self._value(item, depth + 1) for item in self._children())
        else:
            value = Fields(tuple(self._fields(depth + 1)))
        if event.anchor:
            # Nesting through aliases counts against the size, as the depth check cannot see it.
            self._anchors[event.anchor] = (value, self._size - size_before + MAX_ALIASED_SIZE // MAX_DEPTH)
        return value

    def _alias(self, event: yaml.AliasEvent) -> Value:
        if event.anchor not in self._anchors:
            raise UnreadableYaml(self._line(event), "it names an anchor that is not defined")
        value, size = self._anchors[event.anchor]
        self._size += size
        if self._size > self._size_limit:
            raise UnreadableYaml(self._line(event), "its aliases expand too far")
        return value

    def _children(self) -> Iterator[yaml.NodeEvent]:
        while isinstance(event := next(self._events), yaml.NodeEvent):
            yield event

    def _fields(self, depth: int) -> Iterator[Field]:
        events = self._children()
        for event in events:
            key = intern(as_text(self._value(event, depth)))
            value = self._value(next(events), depth)
            if key != "<<":
                yield Field(key, value, self._line(event))
                continue
            for merged in value if isinstance(value, tuple) else (value,):
                if not isinstance(merged, Fields):
                    raise UnreadableYaml(self._line(event), "it merges something that is no mapping")
                yield from merged

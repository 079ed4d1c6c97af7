"""The plugin's options."""

import difflib
import re
from collections.abc import Iterable
from typing import Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from mkdocs.config import config_options as option
from mkdocs.config.base import Config, ConfigErrors, ConfigWarnings, ValidationError, get_schema

from ..findings import RULES, UserError
from ..layouts.kinds import KINDS
from ..privacy.patterns import Patterns
from ..settings import NODES, RUNTIMES, TIMEZONE, Audience, Settings
from ..source.decoding import clean

_AUDIENCES: tuple[Literal["public"], Literal["private"]] = ("public", "private")


def _texts(default: Iterable[str] = ()) -> option.ListOfItems[str]:
    return option.ListOfItems(option.Type(str), default=list(default))


class Options(Config):
    world = option.Optional(option.Type(str))
    audience = option.Optional(option.Choice(_AUDIENCES))
    publish = _texts()
    withhold = _texts()
    explicit = option.Type(bool, default=False)
    reviewed = option.Optional(option.ListOfItems(option.Type(str)))
    public_fields = _texts()
    mask = option.Type(bool, default=True)
    redact = _texts()
    allow_credentials = _texts()
    timezone = option.Type(str, default=TIMEZONE)
    entry_timezone = option.Optional(option.Type(str))
    runtimes = option.DictOfItems(option.Type(str), default={})
    nodes = _texts(NODES)
    search = option.Type(bool, default=True)
    ignore_rules = _texts()
    workers = option.Optional(option.Type(int))
    layout = option.Optional(option.Type((str, list)))
    kinds = option.DictOfItems(option.Type(str), default={})
    include = _texts()
    history = option.Type(bool, default=True)

    def validate(self) -> tuple[ConfigErrors, ConfigWarnings]:
        """MkDocs only warns of an unknown option, but a misspelt `withhold` would publish."""
        errors, warnings = super().validate()
        known = [name for name, _ in get_schema(Options)]
        errors += (
            (name, ValidationError(f"it does not exist. {_hint(str(name), known)}"))
            for name in self
            if name not in known
        )
        return errors, [warning for warning in warnings if warning[0] in known]

    def settings(self, default_audience: Audience) -> Settings:
        if self.workers is not None and self.workers < 1:
            raise _wrong("workers", "it must be 1 or more.")
        for name in self.ignore_rules:
            if name not in RULES:
                raise _wrong("ignore_rules", f"no rule is named '{name}'. {_hint(name, RULES)}")
        return Settings(
            audience=self.audience or default_audience,
            publish=_patterns("publish", self.publish),
            withhold=_patterns("withhold", self.withhold),
            explicit=self.explicit,
            reviewed=None if self.reviewed is None else _patterns("reviewed", self.reviewed),
            public_fields=tuple(self.public_fields),
            mask=self.mask,
            redact=tuple(map(_expression, self.redact)),
            allow_credentials=frozenset(self.allow_credentials),
            timezone=_zone("timezone", self.timezone),
            entry_timezone=_zone("entry_timezone", self.entry_timezone or self.timezone),
            runtimes=RUNTIMES | {name.lower(): handle for name, handle in self.runtimes.items()},
            nodes=tuple(self.nodes),
            ignore_rules=frozenset(self.ignore_rules),
            layout=tuple(map(str, [self.layout] if isinstance(self.layout, str) else self.layout or ())),
            kinds=tuple(_kind(pattern, kind) for pattern, kind in self.kinds.items()),
            include=tuple(map(_dot_folder, self.include)),
            history=self.history,
        )


def _wrong(name: str, problem: str) -> UserError:
    return UserError(f"Option '{name}' of the agentic plugin: {problem}")


def _hint(name: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(name, list(known), n=1)
    return f"Did you mean '{close[0]}'?" if close else f"Choose from: {', '.join(known)}."


def _patterns(name: str, patterns: list[str]) -> tuple[str, ...]:
    try:
        Patterns(patterns)
    except (ValueError, re.error) as error:
        raise _wrong(name, str(error)) from None
    return tuple(patterns)


def _kind(pattern: str, kind: str) -> tuple[str, str]:
    if kind.lower() not in KINDS:
        raise _wrong("kinds", f"no kind is named '{kind}'. {_hint(kind, KINDS)}")
    return _patterns("kinds", [pattern])[0], kind.lower()


def _dot_folder(written: str) -> str:
    path = written.removeprefix("./").removesuffix("/**").strip("/")
    names = path.split("/")
    if not any(name.startswith(".") for name in names) or {".", "..", ".git"} & set(names) or "*" in path:
        raise _wrong("include", f"'{written}' is no dot-folder that can be read. Write one such as .notes.")
    return path


def _expression(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(clean(pattern), re.MULTILINE)
    except re.error as error:
        raise _wrong("redact", f"one of its regular expressions is wrong ({error}).") from None


def _zone(name: str, key: str) -> ZoneInfo:
    try:
        return ZoneInfo(key)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise _wrong(name, f"'{key}' is no time zone. Write one such as Europe/Paris or UTC.") from None

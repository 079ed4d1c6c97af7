"""A layout says which paths are which kind, and which are private."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

from ..source.names import caseless, fold, is_markdown, without_suffix
from .kinds import KINDS, Kind


@dataclass(frozen=True, slots=True)
class Place:
    """Where a file stands in a world."""

    kind: Kind
    withheld_kinds: frozenset[Kind]
    """Every private kind that applies: an old version of a mail is both."""
    packs: tuple[str, ...]
    """The agents' folders around it, outermost first; for a one-file agent, its path less `.md`."""

    @property
    def pack(self) -> str | None:
        return self.packs[-1] if self.packs else None


@dataclass(frozen=True, eq=False)
class Layout:
    """Every path and pattern is in lower case and without accents, as paths are before they are matched."""

    paths: tuple[tuple[Kind, str], ...]
    """Regular expressions for a path without its suffix. The first that matches decides."""
    personal: tuple[str, ...]
    """Regular expressions that are searched in a path, and withhold it by default."""
    agents_folder: str
    identity_names: tuple[str, ...]
    """The best first."""
    catalog_names: tuple[str, ...]
    home: str
    feed: str
    names: tuple[str, ...] = ("agentic",)
    language: str = "fr"
    dot_folders: tuple[str, ...] = ()
    """Those that are read, by name."""
    unnamed: tuple[str, ...] = ()
    """Those of them that are withheld, as the user has not named their layout."""

    @cached_property
    def _paths(self) -> list[tuple[Kind, re.Pattern[str]]]:
        return [(kind, re.compile(pattern, re.DOTALL)) for kind, pattern in self.paths]

    @cached_property
    def _personal(self) -> re.Pattern[str]:
        return re.compile("|".join(self.personal), re.DOTALL)

    def is_personal(self, path: str) -> bool:
        return bool(self._personal.search(fold(path)))

    def unnamed_folder(self, path: str) -> str | None:
        return next((name for name in self.unnamed if f"/{name}/" in f"/{path}"), None)

    def is_catalog(self, path: str) -> bool:
        folder, _, name = fold(path).rpartition("/")
        return name in self.catalog_names and folder.rpartition("/")[2] == self.agents_folder

    @lru_cache(maxsize=2**16)  # noqa: B019
    def locate(self, path: str, section_type: str = "") -> Place:
        bare = without_suffix(path)
        folded = "/".join(fold(part).replace("/", "_") for part in bare.split("/"))
        name = folded.rpartition("/")[2]
        kinds = [kind for kind, pattern in self._paths if pattern.fullmatch(folded)]
        if not is_markdown(path):
            kinds = [kind for kind in kinds if kind in (Kind.VERSION, Kind.MAIL, Kind.CHAT)]
        if Kind.VERSION in kinds:
            kinds += [
                kind for kind in (Kind.SCRATCHPAD, Kind.META) if name.startswith((f"{kind}.", f"{kind}-"))
            ]
        kinds = kinds or [_declared_kind(section_type, name)]
        return Place(kinds[0], frozenset(k for k in kinds if k.is_private), self._packs(bare, kinds[0]))

    def _packs(self, bare: str, kind: Kind) -> tuple[str, ...]:
        parts = bare.split("/")
        packs = [
            "/".join(parts[: index + 2])
            for index, (folder, _) in enumerate(pairwise(parts[:-1]))
            if caseless(folder) == self.agents_folder
        ]
        if kind is not Kind.IDENTITY:
            return tuple(packs)
        if len(parts) > 1 and caseless(parts[-1]) in self.identity_names:
            own = "/".join(parts[:-1])
        else:
            own = bare if not packs or caseless(parts[-2]) == self.agents_folder else packs[-1]
        return (*(pack for pack in packs if pack != own), own)


def _declared_kind(section_type: str, name: str) -> Kind:
    kind = KINDS.get(fold(section_type), Kind.DOCUMENT)
    is_template = name.startswith("_") or name in ("index", "readme", "agents")
    return Kind.DOCUMENT if kind is Kind.IDENTITY and is_template else kind

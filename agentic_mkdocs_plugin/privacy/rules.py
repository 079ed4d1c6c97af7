"""The rules that decide whether the public gets a file. They read a `RuleInputs`, and nothing else."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from posixpath import split
from typing import NamedTuple

from ..git.ignore import IgnoreRules
from ..layouts.kinds import Kind
from ..layouts.layout import Place
from ..source.marks import ANY_NAME
from ..source.names import caseless, fold, folders_of, is_markdown, without_suffix
from ..source.private_words import is_private_name, names_secrets
from .copies import Original, originals
from .flags import Marks
from .inputs import RuleInputs
from .patterns import Patterns

_SECRETS = re.compile(r"/\.*mysecrets")
_UNMARKED = Marks()


class Decision(NamedTuple):
    public: bool
    rule: str
    """The same words for all the files that one rule decides, so that they can be counted."""
    detail: str = ""
    depends_on_the_machine: bool = False
    """Whether a copy of the world's folder would lose what withholds it."""

    @property
    def reason(self) -> str:
        return f"{self.rule}: {self.detail}" if self.detail else self.rule


CLOSED, DAILY = "its pack, workspace or tool's folder does not list it", "it is a daily note"
UNREVIEWED = Decision(False, "it is outside `reviewed`")
OPAQUE = Decision(False, "its type can be neither cleaned nor read")
_NO_CONSENT = Decision(False, "`explicit` is on, and its `publish` is not true")
_PUBLIC = Decision(True, "nothing withholds it")
_WAITING = (UNREVIEWED, _NO_CONSENT)
_IGNORED_HERE = Decision(False, "git ignores it", depends_on_the_machine=True)
_BY_IDENTITY = Decision(False, "its agent's identity is withheld")


class Rules:
    def __init__(self, inputs: RuleInputs, earlier: "Rules | None" = None) -> None:
        """With the `earlier` rules of the same world, only the files that changed are judged again."""
        self.inputs, self._settings = inputs, inputs.settings
        self._withhold, self._publish = Patterns(self._settings.withhold), Patterns(self._settings.publish)
        self._reviewed = None if self._settings.reviewed is None else Patterns(self._settings.reviewed)
        self._views = {way: inputs.layout.seen_from(way) for way in ("", inputs.way)}
        self._alone: dict[tuple[str, Marks], Decision] = {}
        if earlier and replace(earlier.inputs, files={}) == replace(inputs, files={}):
            self._alone = earlier._alone

    def decide(self, path: str, marks: Marks | None = None) -> Decision:
        """`marks` are those of another text of the file, or of a file that the inputs leave out."""
        return self._decide(path, marks or self.inputs.files.get(path, _UNMARKED), {path})

    def _own(self, path: str, marks: Marks) -> Decision:
        if (path, marks) not in self._alone:
            self._alone[path, marks] = self._decide_alone(path, marks)
        return self._alone[path, marks]

    def _decide(self, path: str, marks: Marks, seen: set[str]) -> Decision:
        own = self._own(path, marks)
        for other, then in self._depends_on(path, marks) if own.public else ():
            if other not in seen:  # An identity may be a copy, or a symbolic link into another pack.
                seen.add(other)
                decision = self._decide(other, self.inputs.files.get(other, _UNMARKED), seen)
                if not decision.public:
                    is_local = then.depends_on_the_machine or decision.depends_on_the_machine
                    return then._replace(depends_on_the_machine=is_local)
        return own

    def _depends_on(self, path: str, marks: Marks) -> Iterator[tuple[str, Decision]]:
        """The files with which this one is withheld, each with what is then said of this one."""
        copied = self._originals(path, marks)
        for original, as_a_copy in ((path, None), *((each.path, _copy_of(each)) for each in copied)):
            for way, identities in self._identities.items():
                for pack in self._place(way, original).packs if identities else ():
                    then = as_a_copy or _seen_from(way, _BY_IDENTITY)
                    yield from ((identity, then) for identity in identities.get(fold(pack), ()))
            for folder, readme in self._marked_readmes.items():
                if original.startswith(folder):
                    yield readme, as_a_copy or Decision(False, "its folder's README is marked", f"`{readme}`")
            # An original that only lacks consent, or a review, says nothing of its copies.
            known = self._by_name.get(caseless(original)) if as_a_copy else None
            if as_a_copy and known and self._own(known, self.inputs.files[known]) not in _WAITING:
                yield known, as_a_copy
        if marks.target:
            yield marks.target, Decision(False, "it is a symbolic link to a withheld file")

    def by_marks(self, path: str, marks: Marks) -> Decision | None:
        """What withholds a text, wherever it lies."""
        if not marks.is_readable:
            return Decision(False, "it cannot be read")
        if marks.flag:
            return Decision(False, "it has a private flag", marks.flag)
        if marks.is_garbled and self._settings.redact:
            return Decision(False, "it mixes two encodings, so a `redact` pattern could be missed")
        if marks.label and not self._publish.name(path):
            return Decision(False, "it has a private label", marks.label)
        return None

    def _decide_alone(self, path: str, marks: Marks) -> Decision:
        """What the rules say of one file, whatever they say of the others. The first that applies decides."""
        if decision := self.by_marks(path, marks) or self._by_path(path, marks):
            return decision
        for original in self._originals(path, marks):
            elsewhere = Marks(is_in_docs_dir=marks.is_in_docs_dir)
            decision = self._by_path(original.path, elsewhere)
            beside = decision and self._by_path(original.neighbour, elsewhere)
            if decision and not (beside and beside.rule == decision.rule):
                return _copy_of(original)._replace(depends_on_the_machine=decision.depends_on_the_machine)
        place = self._place("", path, marks)
        if self._reviewed and not self._reviewed.match(path, place):
            return UNREVIEWED
        if marks.is_opaque and not self._publish.name_or_type(path):
            return OPAQUE
        if self._publish.match(path, place):
            return Decision(True, "it matches `publish`")
        return _NO_CONSENT if self._settings.explicit and not marks.consents else _PUBLIC

    def _by_path(self, path: str, marks: Marks) -> Decision | None:
        """What withholds a path, even one at which there is no file."""
        inputs = self.inputs
        if _SECRETS.search(f"/{fold(path)}"):
            return Decision(False, "it is MYSECRETS")
        for way, catalog in inputs.catalogs:
            if catalog.exports(way + path) is False:
                return _seen_from(way, Decision(False, "the catalogue withholds it"))
        if folder := inputs.layout.unnamed_folder(path):
            return Decision(False, f"it is in {folder}/, and no `layout` is named")
        if self._withhold.match(path, self._place("", path, marks)):
            return Decision(False, "it matches `withhold`")
        if any(spec.match_file(before + path) for before, spec in self._settings.excluded):
            return Decision(False, "`exclude_docs` or `draft_docs` names it")
        for way in self._views:
            if decision := next(self._by_place(way, path, marks), None):
                return _seen_from(way, decision)
        if inputs.is_in_a_withheld_pack:
            return _seen_from(inputs.way, _BY_IDENTITY)
        if self._is_ignored(path, inputs.gitignore):
            return Decision(False, "a .gitignore ignores it")
        return _IGNORED_HERE if self._is_ignored(path, inputs.ignored_here) else None

    def _by_place(self, way: str, path: str, marks: Marks) -> Iterator[Decision]:
        """`publish` lifts each of these rules only where it names that kind or place, or something in it."""
        layout, place, steps = self._views[way], self._place(way, path, marks), path.split("/")
        if kinds := place.withheld_kinds - self._publish.kinds:
            yield Decision(False, f"its kind is {min(kinds)}")
        if any(fold(pack.rpartition("/")[2]) in self.inputs.unexportable for pack in place.packs):
            yield Decision(False, "the scribe map says that its agent is not exportable")
        for step in layout.personal_places(way + path):
            if not self._publish.name(path, max(step - way.count("/"), 0)):
                yield Decision(False, "it belongs to the personal layer")
        for step, name in enumerate(steps):
            if is_private_name(name) and not self._publish.name(path, step):
                yield Decision(False, "its name or its folder's is a private label", f"`{name}`")
        if marks.is_in_docs_dir or (place.kind is not Kind.DOCUMENT and place.kind in self._publish.kinds):
            return
        # In a tool's folder, only the view from above knows what is listed.
        if not self.inputs.is_closed_from_above if way else self.inputs.way.startswith("."):
            return
        diary, closed = layout.diary(way + path, marks.section_type), layout.closed_place(way + path)
        for rule, folder in ((DAILY, diary), (CLOSED, closed)):
            if folder is not None and not self._publish.reach_into(folder[len(way) :], path):
                yield Decision(False, rule, f"`{folder[len(way) :] or './'}`")

    def _is_ignored(self, path: str, ignored: IgnoreRules) -> bool:
        if path not in ignored:
            return False
        folders = (step for step, folder in enumerate(folders_of(path)) if folder + ANY_NAME in ignored)
        return not self._publish.name(path, next(folders, -1))

    def _place(self, way: str, path: str, marks: Marks = _UNMARKED) -> Place:
        return self._views[way].locate(way + path, marks.section_type)

    def _originals(self, path: str, marks: Marks) -> Sequence[Original]:
        """A `publish` pattern that matches the file and not its original says that it is no copy."""
        place = self._place("", path, marks)
        found = originals(path, place.kind is Kind.DOCUMENT)
        if found and self._publish.match(path, place):
            return [each for each in found if self._publish.match(each.path, place)]
        return found

    @cached_property
    def _by_name(self) -> dict[str, str]:
        return {caseless(path): path for path in self.inputs.files}

    @cached_property
    def _marked_readmes(self) -> dict[str, str]:
        """By their folder. The world's own counts only with a flag, as a title would withhold every file."""
        files = self.inputs.files.items()
        marked = (p for p, marks in files if marks.flag or ("/" in p and (marks.label or _is_a_marker(p))))
        return {path[: path.rfind("/") + 1]: path for path in marked if is_readme(path)}

    @cached_property
    def _identities(self) -> dict[str, dict[str, list[str]]]:
        """For each way, those of each pack. A charter is one only where no `identity.md` is beside it."""
        by_way: dict[str, dict[str, list[str]]] = {way: {} for way in self._views}
        for way, by_pack in by_way.items():
            names = self._views[way].identity_names
            places = ((path, self._place(way, path, marks)) for path, marks in self.inputs.files.items())
            packs = {path: place.pack for path, place in places if place.kind is Kind.IDENTITY and place.pack}
            spelt = {path: split(fold(without_suffix(path))) for path in packs}
            present = set(spelt.values())
            for path, (folder, name) in spelt.items():
                if name not in names or present.isdisjoint((folder, n) for n in names[: names.index(name)]):
                    by_pack.setdefault(fold(packs[path]), []).append(path)
        return by_way


def is_readme(path: str) -> bool:
    """Whether it speaks for its folder. Below the top, so do `index.md` and a note named as the folder."""
    folder, name = split(fold(path))
    names = ("readme", "lisezmoi", "_index", *(("index", split(folder)[1]) if folder else ()))
    return (is_markdown(path) and name.partition(".")[0] in names) or _is_a_marker(path)


def _is_a_marker(path: str) -> bool:
    """A dotfile such as `.nopublish`. `.secrets` holds some, and says nothing of the files beside it."""
    name = split(path)[1]
    return name.startswith(".") and not names_secrets(name) and is_private_name(name)


def _seen_from(way: str, decision: Decision) -> Decision:
    return Decision(False, decision.rule, f"the world is in {way}", True) if way else decision


def _copy_of(original: Original) -> Decision:
    return Decision(False, "it is named like a copy of a withheld file", f"`{original.path}`")

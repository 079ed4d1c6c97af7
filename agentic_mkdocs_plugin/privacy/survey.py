"""Every file of a world, and whether the public gets it. No public page is made from this."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from ..findings import Finding, UserError
from ..git.ignore import literal_pattern, read_ignore_rules
from ..git.process import repository_of
from ..git.tree import DiskTree
from ..layouts.kinds import Kind
from ..layouts.layout import Layout, Place, find_files, path_spec
from ..settings import Settings
from ..source.names import caseless, fold, folders_of, is_markdown, without_suffix
from ..source.scan import Found
from ..source.sources import Source, SourceCache, read_bytes, read_source
from .attachments import PublicFile, marks_of_file
from .flags import Marks, marks_of
from .inputs import RuleInputs, read_inputs
from .patterns import nearly_matched
from .redaction import Redactor
from .rules import Decision, Rules, is_readme

_MARKDOWN_COPY = re.compile(r"\.(?:md|markdown)(?:[-_.~x #(][^/]*|\d+)\Z", re.IGNORECASE)
"""One such as `meta.md.bak` would escape its kind and its flags."""
_UNJUDGED = Decision(False, "it was not judged")
_MAY_LINK = re.compile(r"\][(:].*\n?.*|<.*")


@dataclass(frozen=True)
class Survey:
    files: Mapping[str, Found]
    sources: Mapping[str, Source]
    decisions: Mapping[str, Decision]
    inputs: RuleInputs
    findings: tuple[Finding, ...]

    @property
    def layout(self) -> Layout:
        return self.inputs.layout

    def place(self, path: str) -> Place:
        return self.layout.place_of(self.sources[path]) if path in self.sources else self.layout.locate(path)

    @property
    def public(self) -> set[str]:
        return {path for path, decision in self.decisions.items() if decision.public}

    def exclude_file(self, world: tuple[str, ...]) -> bytes:
        """A `.git/info/exclude` with which a copy of the world, at that path, withholds the same files."""
        paths = sorted(path for path, each in self.decisions.items() if each.depends_on_the_machine)
        return "".join(literal_pattern("/".join([*world, path])) + "\n" for path in paths).encode()

    def never_attached(self, path: str) -> str | None:
        """Why a file that is no Markdown is copied for no audience."""
        found = self.files[path]
        if found.file is None:
            return "it is a symbolic link that is not followed"
        for name in (each.rpartition("/")[2] for each in (path, found.target or path)):
            if name.startswith(".") or fold(name) in self.layout.catalog_names or _MARKDOWN_COPY.search(name):
                return "dotfiles, catalogues and copies of Markdown files are never published"
        return None


class DocsDir(NamedTuple):
    """What the public gets of MkDocs' `docs_dir`, by the paths in that folder."""

    folder: Path
    prefix: str
    """The way to it from the world's folder, such as `../pages/`."""
    withheld: Mapping[str, str]
    """Each with the reason."""
    public: Mapping[str, PublicFile]


@dataclass
class DecisionCache:
    """Lets a preview judge again only the files that changed."""

    rules: Rules | None = None
    decisions: dict[str, Decision] = field(default_factory=dict)


def survey(
    root: Path,
    skipped: Collection[Path],
    settings: Settings,
    cache: SourceCache | None = None,
    decided: DecisionCache | None = None,
    workers: int = 1,
    only: Collection[str] = (),
) -> Survey:
    """With `only`, the files that have no bearing on those are withheld without being judged."""
    findings: list[Finding] = []
    if not root.is_dir():
        problem = "is not a folder" if root.exists() else "does not exist"
        raise UserError(f"The world {root} {problem}. Give the folder that holds its Markdown files.")
    layout, files = find_files(root, skipped, settings, findings)
    notes = [found for found in files if is_markdown(found.path)]
    sources = (cache or SourceCache()).read(notes, workers, id if only else _said_by)
    if not sources:
        raise UserError(f"The world {root} holds no Markdown file. Give the folder that holds its .md files.")
    decided = decided or DecisionCache()
    judged = _bearing_on(only, files, sources, layout) if only else files
    marks = _marks(judged, sources, findings)
    tree = _ScannedTree(root, files)
    inputs = tree.with_ignored(read_inputs(tree, tree.world, layout, settings, sources, findings, marks))
    if not decided.rules or decided.rules.inputs != inputs:
        decided.rules = rules = Rules(inputs, decided.rules)
        decided.decisions = {f.path: rules.decide(f.path) if f.path in marks else _UNJUDGED for f in files}
    findings += _unmatched(root, inputs)
    return Survey({found.path: found for found in files}, sources, decided.decisions, inputs, tuple(findings))


def withheld_docs(
    root: Path, world: Survey, files: Sequence[Found], pages: Collection[str], for_the_theme: Collection[str]
) -> Iterator[tuple[str, str]]:
    """The files of `docs_dir` to leave out, and why. Outside the world, only their own marks count."""
    sources = {found.path: read_source(found) for found in files if found.path in pages}
    marks = _marks(files, sources, [])
    marks |= {path: Marks(consents=True, target=marks[path].target) for path in for_the_theme}
    marks = {path: said._replace(is_in_docs_dir=True) for path, said in marks.items()}
    inputs, inside = world.inputs, [found for found in files if not found.path.startswith("../")]
    if inside:  # The world's catalogue and identities may concern them, and they may bring a `.gitignore`.
        tree = _ScannedTree(root, [*world.files.values(), *inside])
        sources, every = {**world.sources, **sources}, {**inputs.files, **marks}
        inputs = read_inputs(tree, tree.world, inputs.layout, inputs.settings, sources, [], every)
        inputs = tree.with_ignored(inputs)
    rules, redactor = Rules(inputs), Redactor(inputs.settings.redact)
    for path, said in marks.items():
        decision = rules.decide(path) if inside else rules.by_marks(path, said)
        if decision and not decision.public:
            yield path, decision.reason
        elif path not in pages and _MARKDOWN_COPY.search(path):
            yield path, "copies of Markdown files are never published"
        elif redactor.matches(path):
            yield path, "its path matches `redact`"


def _bearing_on(
    paths: Collection[str], files: Sequence[Found], sources: Mapping[str, Source], layout: Layout
) -> Sequence[Found]:
    """Those that may withhold others, and those whose name is in the path or in a link of one of `paths`."""
    text = "\n".join(sources[path].body or "" for path in paths if path in sources)
    if "[[" in text:
        return files  # Such a link may give a title.
    targets = (found.target or "" for found in files if found.path in paths)
    names = caseless(" ".join([*paths, *targets, unquote(" ".join(_MAY_LINK.findall(text)))]))

    def has_bearing(path: str) -> bool:
        if source := sources.get(path):
            has_other_names = source.fields.text("aliases") or source.fields.text("alias")
            if has_other_names or layout.place_of(source).kind is Kind.IDENTITY:
                return True
        return is_readme(path) or caseless(without_suffix(path.rpartition("/")[2])) in names

    return [found for found in files if has_bearing(found.path)]


def _said_by(source: Source) -> tuple[Marks, list[Finding]]:
    if Marks not in source.derived:
        source.derived[Marks] = marks_of(source, own := list[Finding]()), own
    said: tuple[Marks, list[Finding]] = source.derived[Marks]
    return said


def _marks(
    files: Sequence[Found], sources: Mapping[str, Source], findings: list[Finding]
) -> dict[str, Marks]:
    marks = {}
    for found in files:
        source = sources.get(found.path)
        said, own = _said_by(source) if source else (marks_of_file(found.path, found.on_disk), [])
        findings += own
        marks[found.path] = said._replace(target=found.target) if found.target else said
    return marks


class _ScannedTree:
    """The disk, with the world's files as they were found: a link that leaves the world is not read."""

    def __init__(self, root: Path, files: Sequence[Found]) -> None:
        self.top = repository_of(root) or root
        self.world = "".join(f"{name}/" for name in root.relative_to(self.top).parts)
        self._paths = [found.path for found in files]
        self._files = {self.world + found.path: found.on_disk for found in files}

    def paths(self, folder: str = "") -> list[str]:
        return [path for path in self._files if path.startswith(folder)]

    def read(self, path: str) -> bytes | None:
        if path not in self._files:
            return DiskTree(self.top).read(path)
        return read_bytes(file) if (file := self._files[path]) else None

    def with_ignored(self, inputs: RuleInputs) -> RuleInputs:
        """With what git ignores on this machine."""
        here = read_ignore_rules(self, self.world, self._paths, as_git=True)
        return inputs if here == inputs.gitignore else replace(inputs, ignored_here=here)


def _unmatched(root: Path, inputs: RuleInputs) -> Iterator[Finding]:
    """What was written to withhold, and withholds nothing. Raises UserError where it looks like a slip."""
    for pattern, (file, line) in inputs.settings.withhold_lines.items():
        # A pattern may name `docs_dir`, an empty folder, or one that is not read.
        on_disk = (each.relative_to(root).as_posix() + "/" * each.is_dir() for each in root.rglob("*"))
        paths = map(caseless, chain(inputs.files, on_disk))
        if pattern.strip().lower().startswith(("kind:", "!")) or any(path_spec(pattern).match_files(paths)):
            continue
        problem = f"`{pattern}` in `withhold` matches no file"
        if near := nearly_matched(pattern, {at for path in inputs.files for at in (path, *folders_of(path))}):
            raise UserError(f"{file}:{line}: {problem}, but nearly matches `{near}`. Mend it, or remove it.")
        yield Finding(file, line, "unmatched-pattern", f"{problem}. Write it from the world's folder.")
    for catalog in (catalog for way, catalog in inputs.catalogs if not way):
        known = {name for path in inputs.files for name in catalog.names_of(path)}
        for line, names, exports in catalog.entries or ():
            if not exports and known.isdisjoint(names):
                message = f"`{names[0]}` names no agent, so it withholds none. Write the agent's file name."
                yield Finding(catalog.file, line, "unmatched-catalog-id", message)

"""What the public gets of `docs_dir`. Inside the world, where agents write, it obeys the world's rules."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..findings import Finding
from ..settings import Settings
from ..source.scan import Found
from ..source.sources import Source, read_source
from .attachments import PublicFile
from .audit import Exposure
from .flags import Marks, marks_of
from .rules import Rules
from .survey import Survey, inputs_on_disk, is_markdown_backup


class DocsFile(NamedTuple):
    path: str
    """Relative to `docs_dir`."""
    on_disk: str | None
    is_page: bool
    is_included: bool
    """False where MkDocs' `exclude_docs` or `draft_docs` names it."""
    is_for_the_theme: bool = False
    """A style sheet, a script, a font or a logo, which `explicit` does not ask to consent."""

    def read(self) -> Source:
        return read_source(Found(self.path, self.on_disk))


@dataclass(frozen=True)
class DocsDir:
    folder: Path
    in_world: str | None
    """Its path in the world, if it lies strictly inside."""
    files: tuple[DocsFile, ...]
    withheld: Mapping[str, str]
    """The files that the world's rules withhold, each with the reason."""

    def reason_to_withhold(self, file: DocsFile) -> str | None:
        return self.withheld.get(file.path) if file.is_included else "MkDocs excludes it"

    def exposures(self) -> Iterator[Exposure]:
        for file in self.files if self.in_world else ():
            reason = self.reason_to_withhold(file)
            told = reason or "it is in docs_dir, which MkDocs publishes"
            yield Exposure(f"{self.in_world}/{file.path}", "docs_dir", not reason, told)

    def public_files(self) -> Iterator[tuple[str, Path]]:
        """Those in the world, by their path there."""
        for file in self.files if self.in_world else ():
            if file.on_disk and not self.reason_to_withhold(file):
                yield f"{self.in_world}/{file.path}", Path(file.on_disk)

    def findings(self, settings: Settings) -> Iterator[Finding]:
        for path, file in self.public_files():
            found = PublicFile(path, file, settings, is_in_docs=True).findings
            yield from (finding for finding in found if finding.rule not in settings.ignore_rules)

    def rewritten(self, settings: Settings) -> Iterator[tuple[str, bytes]]:
        """The public's bytes of each file that loses a `redact` match or a picture's metadata."""
        for path, file in self.public_files():
            with suppress(FileNotFoundError):  # A link that leads nowhere, which MkDocs reports.
                if (content := PublicFile(path, file, settings, is_in_docs=True).data) != file.read_bytes():
                    yield path.removeprefix(f"{self.in_world}/"), content


def withheld_files(
    root: Path, in_world: str, files: Sequence[DocsFile], survey: Survey, settings: Settings
) -> dict[str, str]:
    """Judges them among the world's files, whose catalogue, identities and `.gitignore` may concern them."""
    own = {file: _found(root, f"{in_world}/{file.path}", file.on_disk) for file in files}
    sources = {found.path: read_source(found) for file, found in own.items() if file.is_page}
    marks = {
        found.path: (
            marks_of(sources[found.path]) if file.is_page else Marks(consents=file.is_for_the_theme)
        )._replace(target=found.target, is_in_docs_dir=True)
        for file, found in own.items()
    }
    every = (
        [*survey.files.values(), *own.values()],
        {**survey.sources, **sources},
        {**survey.inputs.files, **marks},
    )
    rules = Rules(inputs_on_disk(root, *every, survey.layout, settings, []))
    withheld = {}
    for file, found in own.items():
        if not (decision := rules.decide(found.path)).public:
            withheld[file.path] = decision.reason
        elif not file.is_page and is_markdown_backup(file.path):
            withheld[file.path] = "copies of Markdown files are never published"
        elif any(pattern.search(file.path) for pattern in settings.redact):
            withheld[file.path] = "its path matches `redact`"
    return withheld


def _found(root: Path, path: str, on_disk: str | None) -> Found:
    real = Path(on_disk).resolve() if on_disk else root / path
    is_a_link = real != root / path and real.is_relative_to(root)
    return Found(path, on_disk, real.relative_to(root).as_posix() if is_a_link else None)

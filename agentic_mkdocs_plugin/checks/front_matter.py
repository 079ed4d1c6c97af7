"""Rules for any document's front matter, and for identities."""

import re

from ..findings import Problems
from ..layouts.kinds import Kind
from ..source.names import caseless, fold, letters
from ..source.times import read_time
from ..source.tree import one_line
from ..world.assembly import World
from ..world.documents import Document, is_amendment
from ..world.handles import FOUNDER_NAMES

IDENTITY_FIELDS = (
    "name", "full_name", "path", "description", "section_type", "version", "lang", "date",
    "created_by", "tags",
)  # fmt: skip
_CANONICAL_DATE = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d")
_PLACEHOLDER = re.compile(r"YYYY|AAAA|[<{]")


def dates(document: Document, world: World) -> Problems:
    for key in ("date", "updated_at"):
        written, line = document.fields.text(key), document.fields.line(key)
        if not written or _PLACEHOLDER.search(written):
            continue
        if read_time(written, world.settings.timezone).at is None:
            yield "invalid-date", line, f"`{key}:` is no date that exists. Write YYYY-MM-DD HH:MM:SS."


def date_forms(document: Document, world: World) -> Problems:
    for key in ("date", "updated_at"):
        written = document.fields.text(key)
        if not _CANONICAL_DATE.fullmatch(written) and read_time(written, world.settings.timezone).at:
            yield "date-form", document.fields.line(key), f'Write `{key}:` as "YYYY-MM-DD HH:MM:SS".'


def chronology(document: Document, world: World) -> Problems:
    created, updated = document.date, document.updated
    if created.day and updated.day:
        is_precise = created.has_time and updated.has_time
        if updated.order < created.order if is_precise else updated.day < created.day:
            line = document.fields.line("updated_at")
            yield "updated-before-created", line, "`updated_at:` is before the file's date. Mend one of them."


def updated_by(document: Document, world: World) -> Problems:
    fields = document.fields
    written = fields.text("updated_by")
    if written and not (written.startswith("@") and world.handles.signature(written).channel):
        nodes = ", ".join(world.settings.nodes)
        message = f"Write `updated_by:` as @seat-node-channel, with a node among {nodes}, and ui or term."
        yield "updated-by-form", fields.line("updated_by"), message
    elif fields.text("updated_at") and not written:
        yield "updated-by-form", fields.line("updated_at"), "`updated_at:` stands alone. Add `updated_by:`."


def declared_path(document: Document, world: World) -> Problems:
    written = caseless(document.fields.text("path")).removeprefix("./").removeprefix("brain/")
    is_template = _PLACEHOLDER.search(written) or document.kind is Kind.VERSION
    if written and not is_template and not f"/{caseless(document.path)}".endswith(f"/{written.lstrip('/')}"):
        yield (
            "path-mismatch",
            document.fields.line("path"),
            f'`path:` is another file. Write "{document.path}".',
        )


def title(document: Document, world: World) -> Problems:
    if '"' in document.fields.text("title"):
        yield "title-quotes", document.fields.line("title"), "`title:` holds double quotes. Use ' or « »."


def amendments(document: Document, world: World) -> Problems:
    amendment = None
    for heading in (block for block in document.body if block.kind == "heading"):
        if is_amendment(heading):
            amendment = heading
        elif amendment and heading.level <= amendment.level:
            yield "amendment-order", amendment.line, "this amendment is not at the end. Move it there."
            amendment = None


def identity(document: Document, world: World) -> Problems:
    """The format describes a pack's identity; a one-file agent has no required form."""
    if document.kind is not Kind.IDENTITY or document.folder != document.pack:
        return
    fields = document.fields
    if missing := [key for key in IDENTITY_FIELDS if not fields.text(key)]:
        yield "identity-fields", 1, f"this identity lacks {', '.join(missing)}. Add them to its front matter."
    allowed = {"section_type": ["identity"], "version": ["1.0.0"], "status": ["active", "inactive", "actif"]}
    for key, values in allowed.items():
        if fields.text(key) and fold(fields.text(key)) not in values:
            yield (
                "identity-form",
                fields.line(key),
                f"Write an identity's `{key}:` as {' or '.join(values[:2])}.",
            )
    for block in document.body:
        if block.kind == "heading" and letters(one_line(block.children)) == "histoire":
            yield "identity-form", block.line, "an identity has no history. Keep a short `Note historique`."


def allies(document: Document, world: World) -> Problems:
    """Only the private world can tell: for the public, a withheld agent is a missing one."""
    is_checked = document.kind is Kind.IDENTITY and world.settings.audience == "private"
    agent = world.owner_of.get(document) if is_checked else None
    for name in agent.allies if agent else ():
        seat = world.handles.seat(name)
        if (
            seat not in world.handles
            and seat not in (*FOUNDER_NAMES, "all")
            and fold(name) not in world.guilds
        ):
            message = f"`allies:` names {name}, which is no agent. Mend the name, or add the agent."
            yield "unknown-ally", document.fields.line("allies"), message

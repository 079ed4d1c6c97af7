"""Rules for regards and relationals."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from ..findings import Finding, Problems
from ..layouts.kinds import Kind
from ..source.names import caseless, fold
from ..source.tree import one_line, walk
from ..world.assembly import World
from ..world.entries import starts_entry
from ..world.regards import Regard

SENTENCES = range(2, 6)
WORDS = range(30, 121)
"""The format says "about 40 to 100"."""
CLONE_SHARE = 0.8
_SENTENCE_END = re.compile(r"(?<=[.!?…])(?: ?[»\"”)])? +(?=[^a-zà-ÿ ])")


def regards(world: World) -> Iterator[Finding]:
    for agent in world.agents:
        for _, group in groupby(agent.regards, key=lambda regard: regard.subject):
            views = list(group)
            for index, regard in enumerate(views):
                problems = (
                    *_length(regard),
                    *_sections(regard),
                    *_name(regard),
                    *_clone(regard, views[:index]),
                )
                yield from (Finding(regard.document.path, line, rule, text) for rule, line, text in problems)


def _first_line(regard: Regard) -> int:
    return regard.prose[0].line if regard.prose else 1


def _length(regard: Regard) -> Problems:
    if regard.document.kind is Kind.REGARD and regard.subject != "core" and not regard.is_not_yet:
        text = one_line(regard.prose)
        sentences, words = len(_SENTENCE_END.split(text)), len(re.findall(r"\w\S*", text))
        if sentences not in SENTENCES or words not in WORDS:
            message = (
                f"it has {sentences} sentences and {words} words. Write 2 to 5, of about 40 to 100 words."
            )
            yield "regard-length", _first_line(regard), message


def _sections(regard: Regard) -> Problems:
    if regard.subject == "core":
        return
    for node in walk(regard.prose):
        if node.kind in ("heading", "item") and starts_entry(node):
            yield "regard-sections", node.line, "a regard is no chronicle. Move this entry to a log."
        elif node.kind == "heading":
            yield "regard-sections", node.line, "a regard has no sections. Merge this one into its prose."
    opening = regard.log and not regard.log.preamble and regard.log.entries
    if regard.log and opening:
        yield (
            "regard-sections",
            regard.log.entries[0].line,
            "this entry is in the prose. Put `## — Log` above.",
        )


def _name(regard: Regard) -> Problems:
    document = regard.document
    if fold(document.stem).startswith("profile"):
        yield "deprecated-profile", 1, "`profile.*` is deprecated. Rename it `regard.{runtime}.md`."
    declared = caseless(document.fields.text("runtime_short"))
    if declared and regard.runtime and declared != regard.runtime:
        message = f"`runtime_short:` differs from the file's name. Write {regard.runtime}."
        yield "regard-runtime", document.fields.line("runtime_short"), message


def _clone(regard: Regard, earlier: Sequence[Regard]) -> Problems:
    for other in earlier:
        if regard.runtime and other.runtime not in ("", regard.runtime) and not regard.is_not_yet:
            own, theirs = _word_pairs(regard), _word_pairs(other)
            if own and len(own & theirs) >= CLONE_SHARE * max(len(own), len(theirs)):
                message = f"this text copies that of {other.runtime}. Let each runtime write its own."
                yield "regard-clone", _first_line(regard), message
                return


def _word_pairs(regard: Regard) -> set[tuple[str, str]]:
    return set(pairwise(re.findall(r"\w+", fold(one_line(regard.prose)))))

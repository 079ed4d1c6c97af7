"""Decisions, from registers and one-file records, and the statuses that say what still holds."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from os.path import commonpath
from urllib.parse import unquote

from ..layouts.kinds import Kind
from ..source.names import fold, letters, natural_order, without_suffix
from ..source.times import ANY_DATE, NEVER, Moment, time_in_words
from ..source.tree import Node, Nodes, one_line, plain, unstruck, without_outer_rules
from .documents import Document
from .entries import Entry
from .parse_cache import ParseCache
from .streams import Stream, date_in_heading

STATUSES = {
    "accepted": "accepte[ed]?",
    "proposed": "propose[ed]?",
    "superseded": r'super[sc]eded|remplacee?(?! (?:l[ae]s?\b|l\W|\S*\d|[«"“]))|replaced',
    "rejected": "rejected|rejetee?",
}
"""Each with its spellings, folded; "remplace" before its object is the verb. Any other stays as written."""
_RETIRED = re.compile(
    "superseded|obsolete|(?:reject|deprec|refus|declin|withdr|retir|abandon|annul|revo|ecart|non retenu).*"
)
_CLOSED = re.compile(
    r"\W*(?:done|complet|clos|cancel|resolved|merged|shipped|finished|implemented|won.?t ?(?:do|fix)|dropped"
    r"|fixed|abandon|reject|duplicate|archiv|deprecat|obsolet|super[sc]ed"
    r"|fait|fini|termin|ferme|annul|livre|resolu)[delns]*\b"
)
"""Any other status is open: a task that is listed wrongly costs less than one that is missed."""
_AGREED = re.compile(
    r"(?:accept|appro(?:u?v)|adopt|agree|decid|valid(?:at)?|confirm|ratifi|retenu|act(?:i[fv])?|amend|final"
    r"|en vigueur|in (?:force|effect)|partially \w+)[delns]*\b"
)
_FACTS = {
    "status": "status|statut|etat",
    "date": "date|created|decided(?:on)?",
    "author": "(?:(?:decid|creat|propos|redig)e[ed]?)?(?:by|par)|who|qui|agent|authors?|auteurs?"
    "|decideu?(?:r|se)s?|decisionmakers?",
    "successor": "(?:super[sc]eded|replaced)by|remplacee?par",
    "replaces": "super[sc]edes|replaces|remplace",
    "more": "links|metadata",  # Sections that may hold the others.
}
_FOLDER = re.compile(r"(?:^|[/ ._-])(?:decisions|adrs?|decision[ _-](?:records|log))/")
_REGISTER = re.compile(r"(?:[a-z]+[ _-])?(?:decisions|decision[ _-]?log)\b.*")
_NUMBER = re.compile(rf"(?!{ANY_DATE})(?:[^\W\d]{{1,9}}[ _#-]{{0,2}}|#)?(\d{{1,6}})(?![^\W_]|\.\d)")
_NUMBERED_HEADING = re.compile(r"[A-Z]{1,4}[ -]?\d+\b|(?i:d[eé]cision)(?: ?:| #?\d)")
_SUPERSESSION = re.compile(
    r"\W*(?:(?:this|cette) \w+ (?:is|was|has been|est|a été) )?"
    r"(?:(?:super[sc]eded|replaced|remplacée?)(?: \(?(?:on |le )?[\d-]{10}\)?)? (?:by|par)"
    r"|(?P<replaces>super[sc]edes|replaces|remplace))\b(?! ?:)(?P<other>.*)",
    re.IGNORECASE,
)
_REPLACED_BY = re.compile(
    r"\b(?:(?P<superseded>super[sc]eded)|replaced|remplacée?)(?: [\w,()/-]+){0,4}? (?:by|par) "
    r"(?P<other>(?:\d+\. )?(?:(?!\. ).)*)",
    re.IGNORECASE,
)
_ITS_OWN_CLAUSE = re.compile(
    r"(?:^|[.,;:(—–]|\b(?:and|but|et|mais|puis)\b)\W*"
    r"(?:(?:this|cette|cet?|it|elle|il)(?: (?P<record>d[eé]cision|adr|record)| \w+)? )?"
    r"(?:(?:is|was|has|been|now|since|later|then|est|a|été|depuis|désormais|ensuite|\w+ly|\w+ement) )*$",
    re.IGNORECASE,
)
"""What stands before the verb where its subject is the record, or nothing. `not` and `will` do not fit."""
_A_RECORD = re.compile(r"<|\.md\b|[\"“«]|\b(?:ADR|D)[ -]?\d|\bd[eé]cision\b", re.IGNORECASE)
_IN_PART = re.compile(r"§|\b(?:part(?:s|ly|ial\w*|ie\w*)?|sections?|only)\b", re.IGNORECASE)
_A_DETAIL = re.compile(r" *[a-z](?:(?!d[eé]cision|entr)[^<“\"«])*? (?:in|of|dans|de) ")
"""As in "Supersedes: the timeout in ADR-0025"."""
_BETWEEN_NAMES = re.compile(r"[,;] |\. (?=\D*\d)| (?:and|et) (?=\D{0,9}\d)")
_BETWEEN_FACTS = re.compile(r"\n|(?: [·|•]|(?<=\w)\.) (?=[^:]{1,20}:)")
_UNFILLED = re.compile(r"\W*|\{.*\}|\W*(?:none|null|n/a|aucune?)\b.*", re.IGNORECASE)
_DATED_STEP = re.compile(r"(\d{4}-\d\d-\d\d)\W+(\w.*)")
_Facts = dict[str, str]
_StreamOf = Callable[[Document], Stream]


@dataclass(eq=False)
class Decision:
    document: Document
    line: int
    label: str
    body: Nodes
    facts: _Facts
    """As written, by the keys of `_FACTS`; and a `possible successor`."""
    moment: Moment
    author: str
    """Several are joined by commas."""
    status: str
    number: int | None
    entry: Entry | None
    is_whole_file: bool
    successor: Decision | None = None
    key: str = ""
    """Its own, and the same when it moves to an archive or changes its status."""

    @property
    def is_retired(self) -> bool:
        return bool(_RETIRED.fullmatch(fold(self.status)))

    @property
    def is_waiting(self) -> bool:
        """Whether its status is not known to mean agreed or over. The words for waiting are endless."""
        status = fold(self.status)
        return bool(status) and not (self.is_retired or _AGREED.match(status) or _CLOSED.match(status))


def is_closed(document: Document, status: str) -> bool:
    """Whether its status, or a folder such as `done/` or `archive/`, says that it is over."""
    return any(_CLOSED.match(fold(name).strip("_")) for name in [status, *document.folder.split("/")])


def holds_decisions(document: Document) -> bool:
    """Whether its name says so. The index and the template of a folder of records count too."""
    if document.kind not in (Kind.DOCUMENT, Kind.REGISTER, Kind.JOURNAL):
        return False
    stem = fold(document.stem)
    return bool(
        _FOLDER.search(fold(document.path)) or _REGISTER.fullmatch(stem) or re.match(r"adr.?\d", stem)
    )


def gather_decisions(every: Sequence[Document], stream_of: _StreamOf, cache: ParseCache) -> list[Decision]:
    """Newest first, then by falling number; the undated last."""
    files = [d for d in filter(holds_decisions, every) if not (d.is_template or d.is_index)]
    numbered_folders = {document.folder for document in files if _number(document.stem) is not None}
    found: dict[object, Decision] = {}
    for document in sorted(files, key=lambda each: (each.withheld, natural_order(without_suffix(each.path)))):
        for each in cache.get(document, "decisions", None, partial(_read, document, stream_of)):
            # Among numbered records, a file with neither number nor facts is a guide.
            is_bare = each.is_whole_file and each.number is None and not (each.facts or each.moment.at)
            if not (is_bare and document.folder in numbered_folders):
                found.setdefault((each.moment.order, each.label, plain(each.body)), replace(each))
    decisions, namesakes = list(found.values()), Counter[str]()
    for each in decisions:
        name = f"{each.moment.iso} {each.label}"
        each.key = f"{name} {namesakes[name]}"
        namesakes[name] += 1
        if each.status == "superseded":
            each.successor = each.successor or _named(each.facts.get("successor", ""), each, decisions)
        elif successor := _named(each.facts.get("possible successor", ""), each, decisions):
            each.status, each.successor = "superseded", successor
        if not each.is_waiting and each.status != "rejected":
            for name in _BETWEEN_NAMES.split(each.facts.get("replaces", "")):
                is_whole = not (_IN_PART.search(name) or _A_DETAIL.match(name))
                if is_whole and (old := _named(name, each, decisions)):
                    old.status, old.successor = "superseded", old.successor or each
    return sorted(decisions, key=lambda each: (each.moment.order, each.number or 0), reverse=True)


def facts_in(document: Document, blocks: Nodes, *, is_whole_file: bool = True) -> _Facts:
    """What the front matter says, then the lines above the first section, then a section such as `Status`."""
    fields = document.fields if is_whole_file else ()
    pairs = [(field.key, document.fields.text(fold(field.key))) for field in fields]
    section, is_wanted, in_sentences = "status", True, _Facts()
    opens_with_title = is_whole_file and not (document.title or document.given_label)
    for index, block in enumerate(blocks):
        rows = list(_rows(block)) if is_wanted or block.kind == "heading" else []
        if block.kind == "heading":
            section = _key("".join(rows[:1]).partition(":")[0])
            is_wanted = bool(section) or (opens_with_title and not index)
        elif section and rows and index and blocks[index - 1].kind == "heading":
            # Dated lines are a history, of which the latest holds.
            history = sorted(filter(None, map(_DATED_STEP.match, rows)), key=lambda step: step[1])
            if history or ":" not in rows[0][:12]:
                pairs.append((section, history[-1][2] if history else rows[0]))
        for row in rows if is_wanted else ():
            if said := _SUPERSESSION.match(row):
                pairs.append(("supersedes" if said["replaces"] else "superseded by", said["other"]))
            pairs.append(re.sub(r"^([^:@]+) (?=@)", r"\1:", row).partition(":")[::2])
        for row in (" ".join(rows), *rows) if is_wanted else ():
            in_sentences |= _successors_in(row)
    facts: _Facts = {}
    for label, written in pairs:
        key, value = _key(label), written.strip()
        if key and not _UNFILLED.fullmatch(value) and (key not in facts or key == "replaces"):
            facts[key] = f"{facts[key]}; {value}" if key in facts else value
    return in_sentences | facts


def _successors_in(text: str) -> _Facts:
    """From a sentence such as "It was replaced in May by ADR-7".

    Tools and labels get replaced too. Unless the words are plainly about a record, the successor is only
    a possible one, which counts if it names a decision.
    """
    found: _Facts = {}
    for said in _REPLACED_BY.finditer(text):
        before = text[: said.start()].rpartition(". ")[2][-200:]
        if (clause := _ITS_OWN_CLAUSE.search(before)) and not _IN_PART.search(before + said[0]):
            is_about_another = _A_RECORD.search(before[: clause.start()]) or re.match(
                r"(?i)(?:if|si) ", before
            )
            is_a_record = _A_RECORD.search(said["other"])
            if (clause["record"] or said["superseded"] or is_a_record) and not is_about_another:
                is_sure = clause["record"] or (said["superseded"] and is_a_record)
                found["successor" if is_sure else "possible successor"] = said["other"]
    return found


def read_status(written: str) -> str:
    """One of STATUSES, else its opening words. `Proposed → Accepted` is the last of them."""
    steps = [step for step in re.split("→|->", written) if not _NUMBER.match(step.strip())] or [written]
    clauses = [each for each in re.split(r"[,;:(\[—–]|\. | - ", steps[-1]) if letters(each)] or [""]
    known = [_known_status(clause) for clause in clauses]
    words = re.sub(r"^\W+|\W+$| (?:by|par) .*", "", clauses[0]).split()
    is_phrase = len(words) <= 3 and "".join(words).isalpha()
    return "superseded" if "superseded" in known else known[0] or " ".join(words if is_phrase else words[:1])


def _known_status(clause: str) -> str:
    """A decision that is superseded only in part still holds."""
    found = (name for name, spellings in STATUSES.items() if re.match(rf"\W*(?:{spellings})\b", fold(clause)))
    return next((name for name in found if name != "superseded" or not _IN_PART.search(clause)), "")


def _key(label: str) -> str:
    name = letters(label[:40])
    return next((key for key, spellings in _FACTS.items() if re.fullmatch(spellings, name)), "")


def _rows(block: Node) -> Iterator[str]:
    """Its lines, cut where several facts share one. A link is followed by its `<destination>`."""
    if block.kind == "table":
        head, *rest = ([_with_destinations(cell.children) for cell in row.children] for row in block.children)
        is_across = len(rest) == 1 and sum(bool(_key(cell)) for cell in head) > 1
        yield from map(": ".join, zip(head, rest[0], strict=False) if is_across else [head, *rest])
    elif block.kind in ("list", "quote"):
        yield from (row for child in block.children for row in _rows(child))
    elif block.kind != "code_block":
        yield from filter(None, _BETWEEN_FACTS.split(_with_destinations(block.children)))


def _with_destinations(nodes: Nodes) -> str:
    def text(node: Node) -> str:
        if node.kind in ("link", "wikilink"):
            return f"{plain(node.children)} <{unquote(node.value)}>"
        is_label = node.kind == "strong" and ":" in (own := plain(node.children)) and _key(own)
        if node.kind in ("strong", "emphasis", "paragraph"):
            return "\n" * bool(is_label or node.kind == "paragraph") + _with_destinations(node.children)
        return unstruck([node])

    return "".join(map(text, nodes))


def _read(document: Document, stream_of: _StreamOf) -> list[Decision]:
    """A file is one record unless it holds several, or is named like a register."""
    facts, is_register = facts_in(document, document.body), _REGISTER.fullmatch(fold(document.stem))
    is_record = _number(document.stem) is not None or (
        document.title and facts.keys() & {"status", "author"} and document.kind is not Kind.REGISTER
    )
    sections = [] if is_record and not is_register else list(_sections(document, stream_of(document)))
    if sections or (is_register and not _FOLDER.search(fold(document.path))) or not document.body:
        return sections
    title = document.title or document.body[0]
    named = document.fields.text("titre")
    name = title.children if title.kind == "heading" and not named else [Node("text", named or document.stem)]
    return [_decision(document, name, 1, document.body, None, is_whole_file=True)]


def _sections(document: Document, stream: Stream) -> Iterator[Decision]:
    """A register's entries, and its other headings that are dated, signed or numbered."""
    levels = {block.line: block.level for block in document.body if block.kind == "heading"}
    make, zone = partial(_decision, document), document.zone
    parts = [(None, stream.preamble), (None, stream.notes), *((each, each.body) for each in stream.entries)]
    for entry, blocks in parts:
        depth = levels.get(entry.line, 1) if entry else 7
        # A bare date only groups the headings, or the plain items, right under it.
        first = blocks[0] if entry and not entry.title and blocks and entry.line in levels else Node("rule")
        if first.kind == "list" and len(blocks) == 1 and not re.match(r"[^:\n]{1,20}:", plain(blocks)):
            yield from (make((), item.line, [first.holding([item])], entry) for item in first.children)
            continue
        starts: list[int] = []
        for index, block in enumerate(blocks):
            if block.kind == "heading" and not _key(one_line(block.children)):
                stated = facts_in(document, blocks[index + 1 : index + 2], is_whole_file=False)
                is_named = _NUMBERED_HEADING.match(one_line(block.children)) or date_in_heading(block, zone)
                is_marked = "status" in stated or is_named
                is_grouped = first.kind == "heading" and block.level == first.level
                if is_grouped or stated.keys() & {"author", "date"} or (is_marked and block.level <= depth):
                    starts.append(index)
                    depth = block.level
        if entry and starts[:1] != [0]:
            yield make(entry.title, entry.line, blocks[: starts[0]] if starts else blocks, entry)
        for index, after in zip(starts, [*starts[1:], len(blocks)], strict=False):
            heading, *below = blocks[index:after]
            ends = (n for n, b in enumerate(below) if b.kind == "heading" and b.level <= heading.level)
            own = below[: next(ends, None)]
            title, above = heading.children, entry if first.kind == "heading" else None
            if dated := date_in_heading(heading, zone):  # Among stamped entries, it is none itself.
                title, above = dated.title, Entry(document, heading.line, dated.moment, "", "", (), ())
            yield make(title, heading.line, own, above)


def _decision(
    document: Document, title: Nodes, line: int, body: Nodes, entry: Entry | None, is_whole_file: bool = False
) -> Decision:
    facts = facts_in(document, body, is_whole_file=is_whole_file)
    opening = next(filter(None, plain(title or body[:1]).split("\n")), document.label)
    label = (is_whole_file and document.given_label) or re.sub(r"(?i)^d[eé]cision ?: *", "", opening).strip()
    asides = (aside for aside in re.findall(r"[(\[]([^()\[\]]*)", label) if read_status(aside) in STATUSES)
    above = [each for each in document.folder.split("/")[-1:] if read_status(each) in STATUSES]
    written = next(iter([*filter(None, [facts.get("status")]), *asides, *above]), "")
    status = read_status(written)
    if (said := _SUPERSESSION.search(written)) and said["replaces"]:
        facts.setdefault("replaces", said["other"])
    if "successor" in facts and not _IN_PART.search(facts["successor"]):
        status = "superseded"
    elif status == "superseded":
        facts["successor"] = re.split(r"(?i)\b(?:by|par|see|voir)\b|→|->|^\w+$", written)[-1]
    stem = re.sub(r"^(20\d\d)(\d\d)(\d\d)\b", r"\1-\2-\3", document.stem) if is_whole_file else label
    said_when = [facts.get("date", ""), stem, written * (status == "accepted")]
    day = re.search(ANY_DATE, " | ".join(said_when))
    stated = time_in_words(day[0], document.zone) if day else NEVER
    moment = entry.moment if entry else stated if stated.at or not is_whole_file else document.date
    owner = (document.pack or "").rpartition("/")[2]
    signed = entry.author if entry and entry.author.startswith("@") else facts.get("author", "")
    author = _names(signed or (entry.author if entry else "") or (owner and f"@{owner}"))
    number = _number(document.stem) if is_whole_file else None
    number = _number(label) if number is None and _NUMBERED_HEADING.match(label) else number
    body = without_outer_rules(body)
    return Decision(document, line, label, body, facts, moment, author, status, number, entry, is_whole_file)


def _names(written: str) -> str:
    """Without roles and remarks: "Ada (Lead) and Bob, as asked" gives "Ada, Bob"."""
    bare = re.split(r" [—–·-] |;|,? (?:via|for|with|on behalf) ", re.sub(r"\(.*?\)|<.*?>", "", written))[0]
    names = [name.strip(" .") for name in re.split(r"[,+&]| (?:and|et|/) ", bare) if letters(name)]
    return ", ".join(name for name in names if name[0].islower() == names[0][0].islower())


def _number(name: str) -> int | None:
    found = _NUMBER.match(name)
    return int(found[1]) if found else None


def _named(written: str, origin: Decision, decisions: Sequence[Decision]) -> Decision | None:
    """The decision that a text opens with: by its file, its number, its title or its day. Never a guess."""
    text = re.sub(r"^\W+", "", written)
    if not text:
        return None
    others = [each for each in decisions if each is not origin]
    link = re.match(r"[^<]{0,80}<(.*?)>", text) or re.match(r"([\w./-]+\.md)", text)
    file, _, anchor = (link[1] if link else "").rpartition("/")[2].partition("#")
    words, day = letters(text), re.search(r"\d{4}-\d\d-\d\d", text)
    number = _number(re.sub("^(?:the |la |l['’])", "", text))
    of_the_day = [each for each in others if not day or each.moment.day == day[0]]
    for found in (
        [each for each in others if each.is_whole_file and each.document.stem == file.removesuffix(".md")],
        [each for each in others if anchor and letters(anchor).endswith(letters(each.label))],
        [each for each in others if number is not None and each.number == number],
        [each for each in of_the_day if len(title := letters(each.label)) > 5 and title in words],
        [each for each in of_the_day if day and each.entry and each.moment.written in text],
        of_the_day if day else [],
    ):
        nearness = [len(commonpath([each.document.folder, origin.document.folder])) for each in found]
        if found and nearness.count(max(nearness)) == 1:
            return found[nearness.index(max(nearness))]
    return None

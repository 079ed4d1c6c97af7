import hashlib
import json
import re

import pytest

from agentic_mkdocs_plugin.checks.commits import audit_commits
from agentic_mkdocs_plugin.history.compare import changes
from agentic_mkdocs_plugin.history.record import items

from ..helpers import front, run, write
from ..history.repository import Repository
from .bags import FIXTURE, Bag, refused, snapshot

RECORD = "data/_snapshot/record.jsonl"


def diff(*arguments):
    return run("agentic-site", "diff", *arguments)


def test_this_release_reads_the_fixture_as_the_first_did(tmp_path):
    """Else every old snapshot would raise false alarms against a new one."""
    again = snapshot(tmp_path / "a.zip", cwd=Bag(FIXTURE).untar(tmp_path / "sources"))
    result = diff(FIXTURE, again.file, "--strict")
    assert (result.returncode, result.stdout.splitlines()[2:]) == (0, ["", "Nothing changed."])


@pytest.fixture(scope="module")
def later(tmp_path_factory):
    root = tmp_path_factory.mktemp("later")
    world = Bag(FIXTURE).untar(root / "sources") / "project/world"
    for path, old, new in (
        ("PROTOCOLS.md", "proposé\n", "actif\n\n## P-002 — Relève\nÀ l’aube.\n\n**Statut :** proposé"),
        ("agents/iris/user/regard.g25.md", "patient", "pressé"),
        ("agents/iris/user/relational.g25.md", "Nous avons parlé.", "Nous n’avons rien dit.\x9b2J"),
        ("agents/iris/scratchpad.md", "- [2026-07-01 07:00] Une idée en l’air", "Vide."),
        ("records/FEED.md", "- [2026-07-01 09:30:00] vigie · pivot · Brume · épaisse\n", ""),
        ("sessions/2026-07-01-11:00:00-veille.md", "@vigie scoring:pour", "@vigie scoring:contre"),
    ):
        write(world, {path: (world / path).read_text("utf-8").replace(old, new)})
    (world / "records/FEED.md").rename(world / "records/FEED-2026-07.md")
    added = {
        "agents/forge.md": front(name="Héphaïstos"),
        "records/FEED.md": "- [2026-08-01 09:00] @forge · Un\n- [2026-08-01 10:00] @forge · Deux",
        "sessions/2026-08-02-feu.md": front("### @forge\n`#1 Bois` `#2 Huile`", title="Le feu"),
    }
    write(world, added)
    return snapshot(root / "later.zip", cwd=root / "sources").file


def test_it_tells_what_happened_since_format_1(later):
    result = diff(FIXTURE, later)
    assert result.returncode == 0
    assert result.stdout == (
        """\
Old: Format 1, private, 2026-07-01, commit c96e233cf004
New: Format 1, private, 2026-08-02
Two releases wrote them, so a file or a verdict may only have been read differently.

Agents
  born: @forge (Héphaïstos)

Sessions
  changed: Veiller la nuit [2026-07-01 11:00:00]: verdict majority for (pour 2, contre 1; 3 ballots) → \
majority against (pour 1, contre 2; 3 ballots)
  added: Le feu [2026-08-02]: winner Bois (Bois 1; 1 ballot)

Protocols
  changed: P-001 Veille: status proposé → actif
  added: P-002 Relève: proposé

Regards
  rewritten: @iris on ego (g25), in agents/iris/user/regard.g25.md

Entries
  agents/iris/scratchpad.md: 1 entry erased
  records/FEED-2026-07.md: 1 entry moved here from records/FEED.md
  records/FEED.md: 2 entries added

Files
  changed: PROTOCOLS.md
  changed: agents/iris/scratchpad.md
  changed: agents/iris/user/regard.g25.md
  changed: sessions/2026-07-01-11:00:00-veille.md
  added: agents/forge.md
  added: records/FEED-2026-07.md
  added: sessions/2026-08-02-feu.md

!! APPEND-ONLY STREAMS: 2 entries CHANGED OR REMOVED
!! changed in agents/iris/user/relational.g25.md
!!   was: [2026-07-01 08:00:00] @iris significatif · Première poignée Nous avons parlé.
!!   now: [2026-07-01 08:00:00] @iris significatif · Première poignée Nous n’avons rien dit.?2J
!! removed in records/FEED.md
!!   was: [2026-07-01 09:30:00] vigie pivot · Brume · épaisse
"""
    )


def test_json_and_strict(later):
    result = diff(FIXTURE, later, "--format", "json", "--strict")
    told = json.loads(result.stdout)
    broken = [
        (c["change"], c["fields"], c["old"]["source"]) for c in told["changes"] if c["breaks_append_only"]
    ]
    assert (result.returncode, told["old"]) == (1, Bag(FIXTURE).description)
    assert broken == [
        ("changed", ["text"], "agents/iris/user/relational.g25.md"),
        ("removed", [], "records/FEED.md"),
    ]


ONE, TWO = "- [2026-01-01 10:00] @a · pivot · Un [lien](https://a.org)\n", "- [2026-01-01 10:00] @a · Deux\n"
HEADED = "### [2026-01-01 09:00] @a\nUn fait.\n"


@pytest.mark.parametrize(
    ("old", "new", "alarms"),
    [
        (ONE + TWO, TWO + ONE, []),
        (ONE, TWO + ONE, []),
        (ONE, ONE.replace("Un ", "**Un**\r\n  "), []),
        (ONE, "### [2026-01-01 10:00] @a\n`pivot` — Un [lien](https://a.org)", []),
        (HEADED, f"{HEADED}## Août\n{TWO}", []),
        (HEADED, f"{HEADED}Suite.", []),
        (ONE, ONE.replace("Un", "un,"), []),
        (TWO.replace("@a · ", ""), TWO, []),
        (TWO.replace("Deux", "-2"), TWO.replace("Deux", "2"), ["changed"]),
        (HEADED + TWO, f"{HEADED}Ou pas.\n{TWO}", ["changed"]),
        (ONE + TWO, TWO, ["removed"]),
        (ONE + ONE, ONE, []),
        (ONE + TWO, f"{TWO}<!--\n{ONE}-->", ["removed"]),
        (ONE, ONE.replace("@a", "@b"), ["changed"]),
        (ONE, ONE.replace("10:00", "09:00"), ["changed"]),
        (ONE, ONE.replace("pivot", "routine"), ["changed"]),
        (ONE, ONE.replace("Un", "~~Un~~"), ["changed"]),
        (ONE, ONE.replace("a.org", "b.org"), ["changed"]),
    ],
)
def test_what_breaks_an_append_only_stream(load, tmp_path, old, new, alarms):
    """`diff` and `check --commits` have one rule."""
    log = Repository(tmp_path / "log").commit(1, {"records/LOG.md": old}).commit(2, {"records/LOG.md": new})
    assert len(audit_commits(log.root, "HEAD", log.site("private").world).findings) == len(alarms)
    for path, expected in (("records/LOG.md", alarms), ("meta.md", alarms), ("scratchpad.md", [])):
        records = ([*items(load({path: text}, audience="private").world)] for text in (old, new))
        assert [change.change for change in changes(*records) if change.breaks_append_only] == expected


def test_an_entry_cannot_hide_in_a_scratchpad(load):
    worlds = (load({path: ONE}, audience="private").world for path in ("records/LOG.md", "scratchpad.md"))
    found = changes(*([*items(world)] for world in worlds))
    assert [change.change for change in found if change.breaks_append_only] == ["removed"]


def test_a_new_redaction_elsewhere_changes_no_entry(load):
    log = {"records/LOG.md": "- [2026-01-01] Vu Dupont"}
    worlds = (load(files, redact=(re.compile("Du\\w+"),)).world for files in (log, {"a.md": "Durand", **log}))
    old, new = ([*items(world)] for world in worlds)
    assert old[0] != new[0]
    assert [change.latest["source"] for change in changes(old, new)] == ["a.md"]


def resealed(bag, file, replaced):
    """A copy whose manifests agree with the replaced files."""
    files = bag.files | replaced
    for manifest in ("manifest-sha256.txt", "tagmanifest-sha256.txt"):
        paths = [line[66:] for line in files[manifest].decode().splitlines()]
        files[manifest] = "".join(f"{hashlib.sha256(files[p]).hexdigest()}  {p}\n" for p in paths).encode()
    return bag.rewritten(file, files)


def test_what_cannot_be_compared(tmp_path):
    bag, file = Bag(FIXTURE), tmp_path / "a.zip"
    edited = bag.files[RECORD].replace(b"Lampe", b"Torche")
    assert "record.jsonl is missing or was changed" in refused(
        "diff", FIXTURE, bag.rewritten(file, {RECORD: edited})
    )
    assert "damaged" in refused("diff", FIXTURE, resealed(bag, file, {RECORD: b'{"item": "entry"}'}))
    public = {"snapshot.json": json.dumps(bag.description | {"audience": "public"}).encode()}
    assert "for one audience" in refused("diff", FIXTURE, resealed(bag, file, public))


def test_another_releases_reading_of_an_unchanged_file_is_no_change(tmp_path):
    bag = Bag(FIXTURE)
    record = {RECORD: bag.files[RECORD].replace(b"Lampe", b"Torche").replace(b"Veille", b"Guet")}
    other = {"snapshot.json": json.dumps(bag.description | {"version": "9"}).encode()}
    for replaced, status in ((record, 1), (record | other, 0)):
        result = diff(FIXTURE, resealed(bag, tmp_path / "a.zip", replaced), "--strict")
        assert (result.returncode, "Nothing changed." in result.stdout) == (status, not status)


@pytest.mark.parametrize(("version", "status"), [("0.1.0", 1), ("9", 0)])
def test_a_file_that_another_release_withholds_raises_no_alarm(tmp_path, version, status):
    bag = Bag(FIXTURE)
    kept = b"".join(line for line in bag.files[RECORD].splitlines(True) if b"records/FEED.md" not in line)
    public = bag.description | {"audience": "public"}
    old = resealed(bag, tmp_path / "a.zip", {"snapshot.json": json.dumps(public).encode()})
    later = {RECORD: kept, "snapshot.json": json.dumps(public | {"version": version}).encode()}
    result = diff(old, resealed(bag, tmp_path / "b.zip", later), "--strict")
    assert (result.returncode, "removed: records/FEED.md" in result.stdout) == (status, True)


def test_another_releases_count_of_an_unchanged_public_session_is_no_change(tmp_path):
    bag, file = Bag(FIXTURE), "snapshot.json"
    public = bag.description | {"audience": "public"}
    old = resealed(bag, tmp_path / "a.zip", {file: json.dumps(public).encode()})
    for version, is_told in (("0.1.0", True), ("9", False)):
        record = bag.files[RECORD].replace(b'"ballots": 3', b'"ballots": 4')
        later = {RECORD: record, file: json.dumps(public | {"version": version}).encode()}
        assert ("4 ballots" in diff(old, resealed(bag, tmp_path / "b.zip", later)).stdout) == is_told


def test_a_later_release_may_add_to_the_record(tmp_path):
    bag = Bag(FIXTURE)
    record = bag.files[RECORD].replace(b'"kind"', b'"mood": 1, "kind"') + b'{"item": "scribe"}\n'
    assert "Nothing changed." in diff(FIXTURE, resealed(bag, tmp_path / "a.zip", {RECORD: record})).stdout

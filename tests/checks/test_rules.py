import re

import pytest

from agentic_mkdocs_plugin.findings import COMMIT_RULES, RULES, STALE_RULES

from ..helpers import PROJECT, front

NOW, LATER = "2026-07-22 20:42:33", "2026-07-23 08:00:00"
IDENTITY = {
    "name": '"@a"', "full_name": "A", "path": "agents/a/identity.md", "description": "x",
    "section_type": "identity",
    "version": "1.0.0", "lang": "fr", "date": NOW, "created_by": '"@a"', "tags": "[x]",
}  # fmt: skip
FACTS = "**Source :** @ego · **Formalisé par :** @a · **Date :** 2026-07-22 · **Statut :** actif"
SESSION = "sessions/2026-07-22-20:42:33-x.md"
MAIL = "agents/a/mail/inbox/a-to-a-2026-07-22-20:42:33.md"
REGARD = "agents/a/user/regard.g25.md"
VIEW = "Je vois " + " ".join(f"mot{n}" for n in range(40)) + ". Rien de plus."


def session(body, **fields):
    return front(body, **{"title": "x", "date": NOW, "type": "binary", "participants": 1, **fields})


def mail(**fields):
    return front(**{"from": "a", "to": "a", "date": NOW, "subject": "x", "status": "read", **fields})


def scribe(body="## Écrit où\n- `notes/<sujet>.md`", peers="[a, human]"):
    return front(body, brain=f"{{type: scribe, export: true, ipc: {{sends_to: {peers}}}}}")


CLEAN = {
    "agents/plume.md": scribe(),
    "agents/index.md": "@a, `plume`, [le dernier](un-fichier.md)",
    "agents/CATALOG.yml": "agents:\n- {id: plume, export: true}",
    "notes/x.md": front("→ Signal plume : x\n→ Signal reçu : x", updated_by='"@plume-hwk-ui"'),
    "agents/a/identity.md": front(**IDENTITY),
    "agents/un-fichier.md": "x",
    REGARD: VIEW,
    "agents/a/user/regard.s46.md": "Pas encore.",
    "agents/a/user/relational.g25.md": f"Prose.\n## — Log\n### [{NOW}] @a — Titre\n---",
    "agents/a/user/versions/regard.g25.2026-07-01-101010.md": front("[x](absent.md)", path=REGARD),
    MAIL: mail(),
    MAIL.replace("inbox", "sent"): mail(),
    SESSION: session("### @a scoring:pour"),
    "PROTOCOLS.md": f"## P-001 — Un\nRègle.\n\n{FACTS}",
    "records/LOG.md": f"- [{NOW}] @a · pivot · x\n- [{LATER}] `log.sh` — x",
    "records/chat/corpus.md": f"### [{NOW}] @ego — x\na\n\n***\nb\n\n---\n"
    f"### [{LATER}] @a — x\nc\n\n---\nPied",
    "doc.md": front(
        "P-001 [x](<slug>/{y}.md) [x](https://example.org/home/x) /home/<nom>/ `absent.md`\n"
        "## Amend. 2026-07-23",
        date=NOW,
        updated_at=LATER,
        updated_by='"@a-hwk-ui"',
    ),
}

CASES = [
    ("identity-fields", 1, "agents/a/identity.md", front(name="a")),
    ("identity-form", 7, "agents/a/identity.md", front(**IDENTITY | {"version": "1.1.0"})),
    ("identity-form", 13, "agents/a/identity.md", front("## Histoire", **IDENTITY)),
    ("path-mismatch", 2, "x.md", front(path="docs/x.md")),
    ("invalid-date", 2, "x.md", front(date="2026-02-30")),
    ("date-form", 2, "x.md", front(date="22/07/2026")),
    ("updated-by-form", 2, "x.md", front(updated_by='"@a-hwk"')),
    ("updated-by-form", 2, "x.md", front(updated_at=NOW)),
    ("updated-before-created", 3, "x.md", front(date=LATER, updated_at=NOW, updated_by='"@a-hwk-ui"')),
    ("title-quotes", 2, "x.md", front(title="""'Le "x"'""")),
    ("amendment-order", 2, "x.md", "x\n## Amend. 2026-07-01\n## Suite"),
    ("front-matter-slip", 2, "x.md", front(title="Vote #2")),
    ("unreadable-front-matter", 1, "x.md", "---\ntitle: x"),
    ("damaged-text", 2, "x.md", "un\nété é".encode()[:-1]),
    ("unreadable-file", 1, "x.md", b"\0"),
    ("unreadable-catalog", 1, "agents/CATALOG.yml", "texte"),
    ("unclear-privacy-flag", 2, "x.md", front(draft="bientôt")),
    ("unfollowed-link", 1, "x.md", PROJECT / "README.md"),
    ("invalid-ballot", 7, SESSION, session("### @a scoring:oui")),
    ("missing-ballot", 7, SESSION, session("### @a")),
    ("double-ballot", 7, SESSION, session("### @a scoring:pour\n### @a scoring:contre")),
    ("stray-ballot", 7, SESSION, session("### a scoring:pour")),
    ("unknown-voter", 7, SESSION, session("### @b scoring:pour")),
    ("too-many-ballots", 5, SESSION, session("### @a scoring:pour\n### @ego scoring:pour")),
    (
        "too-many-options",
        7,
        SESSION,
        session("### @a\n" + " ".join(f"`#2 o{n}`" for n in range(1001)), type="ranking"),
    ),
    ("verdict-differs", 11, SESSION, session("### @a scoring:pour\n## Verdict\n| | |\n|-|-|\n| Pour | 0 |")),
    ("session-type", 4, SESSION, session("### @a scoring:pour", type="vote")),
    ("session-form", 1, "sessions/x.md", session("### @a scoring:pour")),
    ("unclosed-fence", 7, SESSION, session("```\n### @a scoring:pour")),
    ("hidden-by-comment", 7, SESSION, session("<!--\n### @a scoring:pour\n-->")),
    ("protocol-duplicate", 3, "PROTOCOLS.md", f"## P-001 — Un\n{FACTS}\n## P-001 — Bis"),
    ("protocol-gap", 1, "proto-p-004.md", FACTS),
    ("protocol-status", 1, "proto-p-002.md", FACTS.replace("actif", "flou")),
    ("protocol-fields", 1, "proto-p-002.md", "**Statut :** actif"),
    ("protocol-sources-differ", 1, "agents/a/memory/protocols.md", "## P-001 — Un\n**Statut :** proposé"),
    ("unknown-protocol", 3, "x.md", "un\ndeux\nP-099"),
    ("stream-order", 2, "records/FEED.md", f"- [{LATER}] x\n- [{NOW}] x"),
    ("unknown-level", 1, "records/FEED.md", f"- [{NOW}] @a · urgent · x"),
    ("unknown-level", 1, "records/FEED.md", f"### [{NOW}] x\n`urgent` — x"),
    ("unknown-level", 1, "records/FEED.md", f"### [{NOW}] x\n**Niveau :** urgent"),
    ("invalid-date", 1, "records/FEED.md", "- [2026-07-22 25:00:00] x"),
    ("entry-length", 1, "records/FEED.md", f"### [{NOW}] x\na\nb\nc\nd"),
    ("entry-length", 1, "records/FEED.md", f"### [{NOW}] a b c d e f g h i"),
    ("entry-footer", 1, "records/FEED.md", f"### [{NOW}] x\n*Mis à jour par @a*"),
    ("chat-separator", 3, "records/chat/x.md", f"### [{NOW}] x\na\n---\nb\n### [{LATER}] y"),
    ("chat-separator", 3, "records/chat/x.md", f"### [{NOW}] x\na\n---\nb\n\n---"),
    ("chat-duplicate", 3, "records/chat/x.md", f"### [{NOW}] x\na\n### [{LATER}] x\na"),
    ("regard-length", 1, REGARD, "Trop court."),
    ("regard-sections", 2, REGARD, f"{VIEW}\n## Portrait"),
    ("regard-sections", 2, REGARD, f"{VIEW}\n### [{NOW}] x"),
    ("regard-sections", 2, "agents/a/user/relational.g25.md", f"Prose.\n### [{NOW}] x"),
    ("regard-clone", 1, "agents/a/user/regard.s46.md", VIEW.replace("mot7", "autre")),
    ("regard-runtime", 2, REGARD, front(VIEW, runtime_short="s46")),
    ("deprecated-profile", 1, "agents/a/user/profile.md", VIEW),
    ("mail-sent-copy", 1, MAIL.replace("a-to", "b-to"), mail(**{"from": "b"})),
    ("mail-mismatch", 2, MAIL, mail(**{"from": "b"})),
    ("mail-mismatch", 4, MAIL, mail(date=LATER)),
    ("mail-mismatch", 1, MAIL.replace("/a/", "/b/"), mail()),
    ("mail-fields", 6, MAIL, mail(status="lu")),
    ("broken-link", 2, "x.md", "un\n[x](absent.md)"),
    ("broken-link", 1, "x.md", "![x](absent.png)"),
    ("link-to-withheld", 1, "x.md", "[[corpus]]"),
    ("link-to-withheld", 1, "x.md", "[x](records/chat/corpus.md)"),
    ("credential", 2, "x.md", "un\nredis://:h7Kq2x@db"),
    ("missing-scope", 1, "agents/plume.md", scribe("## Écrit où")),
    ("scope-overlap", 2, "agents/un-fichier.md", "## Écrit où\n- `notes/x.md`"),
    ("updated-out-of-scope", 2, "x.md", front(updated_by='"@plume-hwk-ui"')),
    ("unknown-signal", 2, "x.md", "un\n→ **Signal `encrier`** : x"),
    ("unknown-signal", 2, "agents/plume.md", scribe(peers='[encrier, "*"]')),
    ("unlisted-agent", 1, "agents/index.md", "@a, `plume-bis`, un-fichier"),
    ("export-mismatch", 2, "agents/plume.md", scribe().replace("true", "false")),
    ("private-part", 2, "x.md", "# T\n## Notes privées\nx"),
    ("private-field", 2, "x.md", front(client="Durand")),
    ("masked", 1, "x.md", "`/home/camille/monde`"),
    ("misplaced-privacy-flag", 4, "x.md", "# T\n\n---\nprivate: true\n---"),
    ("misspelt-privacy-flag", 2, "x.md", front(privte="true")),
    (
        "unmatched-catalog-id",
        3,
        "agents/CATALOG.yml",
        CLEAN["agents/CATALOG.yml"] + "\n- {id: b, export: false}",
    ),
    ("uncounted-ballot", 8, SESSION, session("### @a scoring:pour\nFinalement, je vote contre.")),
    (
        "duplicate-option",
        7,
        SESSION,
        session("### @a\n`#1 lanterne`\n### @ego\n`#1 lantene`", type="ranking", participants=2),
    ),
    ("protocol-status-conflict", 3, "proto-p-002.md", f"**DÉPRÉCIÉ**\n\n{FACTS}"),
    ("unknown-ally", 12, "agents/a/identity.md", front(**IDENTITY, allies="[b]")),
    ("broken-fragment", 1, "x.md", "[x](#absent)"),
    ("undrawn-diagram", 1, "x.md", "```mermaid\nrien\n```"),
    ("undrawn-formula", 1, "x.md", "$x^$"),
    ("not-drawn", 1, "x.md", "![[a.base]]"),
    ("link-to-skipped", 1, "x.md", "[x](node_modules/a.md)"),
    ("no-entry", 1, "records/FEED.md", "## Hier\nx"),
    ("unstamped-heading", 3, "records/FEED.md", f"### [{NOW}] x\na\n### 2026-07-23 — y\nb"),
    (
        "lfs-pointer",
        1,
        "x.md",
        f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n",
    ),
]
# In the cases above, these faults could change the result, so the verdict is reported as uncertain too.
LEAVE_A_DOUBT = {
    "invalid-ballot": 1,
    "missing-ballot": 1,
    "stray-ballot": 1,
    "hidden-by-comment": 1,
    "uncounted-ballot": 7,
}
# These need a configuration, a repository or a large site.
TESTED_ELSEWHERE = {
    "unmatched-pattern",
    "repeats-withheld",
    "empty-submodule",
    "shallow-history",
    "host-limit",
}


def test_a_world_that_follows_the_format_gives_no_finding(load):
    assert load(CLEAN, audience="private").findings == []


@pytest.mark.parametrize(("rule", "line", "path", "content"), CASES, ids=[case[0] for case in CASES])
def test_a_fault_gives_its_finding_and_no_other(load, rule, line, path, content):
    files = {**CLEAN, path: content}
    # It is reported at the first counted ballot, or at the top where there is none.
    doubt = [("uncertain-verdict", path, LEAVE_A_DOUBT[rule])] if rule in LEAVE_A_DOUBT else []
    found = load(files, audience="private").findings
    assert [(f.rule, f.path, f.line) for f in found] == [*doubt, (rule, path, line)]
    ignored = {rule, *(each[0] for each in doubt)}
    assert load(files, audience="private", ignore_rules=ignored).findings == []


def test_every_rule_is_tested_and_documented():
    table = re.findall(
        r"^\| `([a-z-]+)` \| (\w+) \|", (PROJECT / "docs/checks.md").read_text("utf-8"), re.MULTILINE
    )
    assert dict(table) == RULES
    tested = {case[0] for case in CASES} | {"uncertain-verdict", *TESTED_ELSEWHERE, *STALE_RULES}
    assert tested == set(RULES) - set(COMMIT_RULES)


def test_a_public_build_tells_withheld_from_missing_and_is_silent_on_private_files(load):
    files = {"a.md": "[x](todo/b.md)\n[[b]]\n[x](c.md)", "todo/b.md": front("[x](c.md)", title="Vote #2")}
    assert load(files).problems == [("link-to-withheld", 1), ("link-to-withheld", 2), ("broken-link", 3)]

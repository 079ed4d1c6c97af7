import re

import pytest

from agentic_mkdocs_plugin.privacy.attachments import served_bytes
from agentic_mkdocs_plugin.privacy.redaction import Redactor
from agentic_mkdocs_plugin.settings import Settings

from ..helpers import CONFIG, build, front, read_site, run, text_of, write

# Assembled here, so that no scanner takes this file for a leak.
BODY = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8s9T0" * 3
HEADER = "-----BEGIN RSA " + "PRIVATE KEY-----"
SECRETS = [
    "-----BEGIN OPENSSH " + "PRIVATE KEY----- " + BODY[:70],
    "ghp" + "_" + BODY[:36], "github" + "_pat_" + BODY[:82],
    "glpat" + "-" + BODY[:20], "AK" + "IA" + BODY[:16].upper(), "AI" + "za" + BODY[:35],
    "xox" + "b-1234567890-" + BODY[:24], "sk" + "_live_" + BODY[:24], "sk" + "-ant-api03-" + BODY,
    "hf" + "_" + BODY[:34],
    "123456789:" + "AA" + BODY[:33], "ey" + f"J{BODY[:20]}.ey" + f"J{BODY[:20]}.{BODY[:30]}",
    "https://moi:" + "Tr0ub4dor@example.org",
    "gsk" + "_" + BODY[:52], "pplx" + "-" + BODY[:48], "r8" + "_" + BODY[:37], "sk" + "-admin-" + BODY,
    "GOC" + "SPX-" + BODY[:28], "SG" + f".{BODY[:22]}.{BODY[:43]}", "dop" + "_v1_" + "0a1b" * 16,
    "tskey" + f"-auth-{BODY[:12]}-{BODY[:32]}", "AGE-SECRET" + "-KEY-1" + BODY[:58].upper(),
    "aws_secret" + "_access_key = " + BODY[:40], "AWS_SECRET" + "_ACCESS_KEY=" + BODY[:39] + "/",
    "https://moi:" + "%24Tr0ub4dor@example.org", "https://moi:" + "$up3rS3cret@example.org",
    "ghs" + "_15368_ey" + f"J{BODY[:60]}", "AQ" + ".Ab8" + BODY[:47], "AB" + "SK" + BODY,
    f"MT{BODY[:24]}.{BODY[:6]}.{BODY[:38]}", "BS" + "A" + BODY[:28], "sk" + "-api-" + BODY,
    "sk" + "_" + "0a1b" * 12, "csk" + "-" + BODY[:48].lower(), "nvapi" + "-" + BODY[:64],
    "tgp" + "_v1_" + BODY[:43], "sb" + "_secret_" + BODY[:31], "sbp" + "_" + "0a1b" * 10,
    "vcp" + "_" + BODY[:56], "lsv2" + f"_pt_{'0a1b' * 8}_0a1b2c3d4e", "ops" + "_eyJ" + BODY * 2,
    "glrt" + "-" + BODY[:20], "xoxe" + "-1-" + BODY.upper(), "abc8Q" + "~" + BODY[:34],
    "hvs" + "." + BODY[:95], "https://hooks.slack.com/" + f"triggers/T0123456789/1234567890123/{BODY[:32]}",
]  # fmt: skip


@pytest.mark.parametrize("secret", SECRETS)
def test_a_credential_is_found_in_public_text_only(load, secret):
    text = f"un\n```\nCLE={secret}\n```"
    files = {"a.md": text, "b.md": front(description=f'"{secret}"'), "c.md": "[x](c.txt)", "c.txt": text}
    findings = load({**files, "todo/d.md": text, "unlinked.txt": text}, audience="private").findings
    assert [(f.rule, f.path, f.line) for f in findings] == [
        ("credential", "a.md", 3), ("credential", "b.md", 2), ("credential", "c.txt", 3),
    ]  # fmt: skip
    assert secret[-12:] not in str(findings)
    assert load(files, redact=(re.compile(re.escape(secret)),)).findings == []


@pytest.mark.parametrize(
    "text",
    ["https://user:password@example.org", "mysql://root:${PASS}@db", "mysql://root:<mdp>@db", "https://example.org:8080/@moi",
     "ghp_" + "x" * 36, "AKIAIOSFODNN7" + "EXAMPLE", "task-" + BODY, "git@example.org:a/b.git",
     "mysql://root:$DB_PASS@db", "mysql://root:$password@db", "mysql://root:%MDP%@db", "mysql://%s:%s@db",
     f"A file that starts with `{HEADER}` is secret.", f"{HEADER}\n...\n-----END PRIVATE KEY-----"],
)  # fmt: skip
def test_a_placeholder_is_no_credential(load, text):
    assert load({"a.md": text}).findings == []


def test_a_credential_stops_only_the_public_build_and_one_alarm_can_be_allowed(tmp_path):
    write(tmp_path, {"mkdocs.yml": CONFIG, "docs/x.md": "", "world/a.md": SECRETS[1]})
    build("-o", "private", "--audience", "private", cwd=tmp_path)
    stopped = run("agentic-site", "build", "-o", "out", cwd=tmp_path)
    assert (stopped.returncode, (tmp_path / "out").exists()) == (1, False)
    mark = re.search(r"add ('.+?') to", stopped.stderr)[1]
    write(tmp_path, {"mkdocs.yml": f"{CONFIG}      allow_credentials: [{mark}]"})
    build("-o", "out", cwd=tmp_path)
    write(tmp_path, {"world/a.md": f"{SECRETS[1]}\n{SECRETS[3]}"})
    assert "a.md:2:" in run("agentic-site", "build", "-o", "out", cwd=tmp_path).stderr


def test_an_attachment_that_only_a_docs_page_links_is_checked(tmp_path):
    write(
        tmp_path,
        {"mkdocs.yml": CONFIG, "docs/x.md": "[x](k.txt)", "world/a.md": "a", "world/k.txt": SECRETS[1]},
    )
    assert "k.txt:1:" in run("agentic-site", "build", "-o", "out", cwd=tmp_path).stderr
    assert not (tmp_path / "out").exists()


def test_redaction_reaches_urls_pages_search_feeds_json_and_attachments(tmp_path):
    world = {
        "world/agents/dupont/identity.md": front(
            "[n](/note.txt) [p](/dupont.png)", title="M. Dupont", tags="Dupont"
        ),
        "world/sessions/2026-01-01-dupont.md": "### @dupont\n`#1 Dupont`",
        "world/records/FEED.md": "- [2026-01-01] @dupont · Vu Dupont.",
        "world/note.txt": "Signé Dupont",
        "world/dupont.png": "",
    }
    write(tmp_path, {**world, "mkdocs.yml": f"{CONFIG}      redact: ['(?i)dupont']", "docs/x.md": ""})
    build("-o", "out", cwd=tmp_path)
    site = read_site(tmp_path / "out")
    assert [path for path, content in site.items() if b"dupont" in path.encode() + content.lower()] == []
    assert any("Vu █████".encode() in site[path] for path in site if "/search-index/" in path)
    assert "Signé █████".encode() in site.values()


def test_redaction_changes_no_verdict(load):
    text = "### @alice\n`#1 Paris`\n### @bob\n`#1 Lyon`\n### @chloe\n`#1 lyon`"
    loaded = load({"sessions/s.md": text}, redact=(re.compile("(?i)@alice|bob|paris|lyon"),))
    verdict = loaded.api("sessions")[0]["verdict"]
    assert (verdict["ballots"], list(verdict["first"].values()), loaded.problems) == (3, [2, 1], [])


@pytest.mark.parametrize(
    "between", ["\n", "\\n", "\n> ", "\n    ", '\\n" +\n "', "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES,0A\n\n"]
)
def test_a_key_is_found_under_its_header(load, between):
    assert load({"a.md": HEADER + between + BODY[:64]}).problems == [("credential", 1)]


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        ("Jean Martin", "Vu Jean\nMartin hier"), ("Jean Martin", "> Vu Jean\n> Martin hier"),
        ("Jean Martin", "- Vu Jean\n  Martin hier"), ("Jean Martin", "Vu Jean  \nMartin hier"),
        ("Jean Martin", "Vu Jean\\\nMartin hier"), (r"Jean\sMartin", "- Vu Jean\n  Martin hier"),
        (r"Jean\s+Martin", "> Vu Jean\n> Martin hier"), ("(?i)jean[ -]martin", "Vu Jean\nMartin hier"),
        ("Jean-Martin", "Vu Jean-\nMartin hier"), (re.escape("Jean Martin"), "Vu Jean\nMartin hier"),
        ("(?<=Vu )Jean Martin", "Vu Jean\nMartin hier"),
    ],
)  # fmt: skip
def test_redaction_matches_across_a_line_break(load, pattern, text):
    shown = text_of(load({"a.md": text}, redact=(re.compile(pattern),)).page_of("a.md"))
    assert ("Vu █████ hier" in shown, "Martin" in shown) == (True, False)


def test_redaction_stops_at_the_end_of_a_paragraph():
    redactor = Redactor([re.compile("Jean Martin"), re.compile("code : .*")])
    assert redactor.text("Jean\n\nMartin\ncode : 1\nsuite") == "Jean\n\nMartin\n█████\nsuite"


def test_redaction_reads_both_encodings_of_a_mixed_attachment(tmp_path):
    file = write(tmp_path, {"a.txt": "Hélène\n".encode() + "Hélène, l'été".encode("cp1252")}) / "a.txt"
    assert (
        served_bytes("a.txt", file, Settings(redact=(re.compile("Hélène"),))).decode()
        == "█████\n█████, l'été"
    )

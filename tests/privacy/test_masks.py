import re

import pytest

from agentic_mkdocs_plugin.layouts.layout import Layout
from agentic_mkdocs_plugin.privacy.redaction import PUBLIC_FIELDS, public_sources
from agentic_mkdocs_plugin.settings import Settings
from agentic_mkdocs_plugin.source.sources import source_from

from ..helpers import PROJECT, build, front, read_site, text_of, write

BAR = re.compile("[█▉]+")
STREAM = "records/LOG.md"


def public(load, text, path="a.md", **options):
    return load({path: text}, **options).document(path).source


@pytest.mark.parametrize(
    "text",
    ["DB_PASSWORD={}", 'export API_KEY="{}"', "Mot de passe : {}", "**Password:** `{}`", '"token": "{}",',
     "| Login | Password |\n|---|---|\n| admin | {} |", "Authorization: Bearer {}", "curl -u moi:{} x.fr",
     "mysqldump -u a -p{} base", "I set the password to `{}` today.", 'smtp.login("moi", "{}")',
     "<db-password>{}</db-password>", "studio / {} (login / mdp)", "La clé :\n\n```\n{}\n```",
     "mysql --password {}", "Le mot de passe du wifi est {}.", "/home/{}/monde", "C:\\Users\\{}\\monde"],
)  # fmt: skip
def test_a_labelled_secret_or_a_users_name_becomes_a_bar(load, text):
    written = "Début.\n\n" + text.format("k7Hq2mZx9w")
    assert BAR.sub("{}", public(load, written).body) == f"Début.\n\n{text}"
    assert public(load, written, mask=False).body == public(load, written, audience="private").body == written


def test_a_numeric_code_becomes_a_bar_unless_it_is_no_secret(load):
    text = "Début.\n\nAlarm code: {}\n\nCode postal : 29200\n\nCode freeze: 2026-03-01"
    assert BAR.sub("{}", public(load, text.format(739154)).body) == text


@pytest.mark.parametrize(
    "text",
    ["DB_PASSWORD=$DB_PASSWORD", "API_KEY=<your key>", "password: changeme", "TOKEN=your_token_here",
     "Bearer ${TOKEN}", "token = os.environ['T']", "The password is stored in the vault.",
     "Tokens, Base64-encoded, HMAC-SHA256, since 2026-03-01T10 and a1b2c3d4e5.",
     "max_tokens: 40000", "/home/user/x", "Écrire à jo@phare.fr"],
)  # fmt: skip
def test_a_placeholder_and_prose_stay(load, text):
    assert public(load, f"Début.\n\n{text}").body == f"Début.\n\n{text}"


@pytest.mark.parametrize(
    "detail",
    ["jo.b@phare.fr", "06 12 34 56 78", "+33 6 12 34 56 78", "(415) 555-0132", "415-555-0132",
     "jo [at] phare.fr", "FR14 2004 1010 0505 0001 3M02 606", "DE89370400440532013000"],
)  # fmt: skip
def test_a_contact_detail_is_masked_where_agents_write(load, detail):
    text = "- [2026-01-02 06:12] @jo · Joindre {} (v1.2.3, git@github.com:a/b)."
    for path in (STREAM, "agents/jo/identity.md", "sessions/s.md"):
        assert BAR.sub("{}", public(load, text.format(detail), path).body) == text


@pytest.mark.parametrize(
    "part",
    ["## Notes privées\nzz\n### Suite\nzz", "Confidential\n---\nzz", "**Privé :**\nzz", "> [!secret]\n> zz",
     "> [!note] Ne pas publier\n> zz", "!!! private\n\n    zz\n\n    zz", ":::private\nzz\n\nzz\n:::",
     "<private>\nzz\n\nzz\n</private>", '<div class="a private"><div>zz</div>zz</div>',
     "<details><summary>Privé</summary>\n\nzz\n</details>", "%% privé %%\nzz\n%% /privé %%",
     "<!-- BEGIN PRIVATE -->\nzz\n<!-- END PRIVATE -->", "```mermaid\ngraph TD\n%% zz\nA-->B\n```", "<!-- zz",
     "<!-- A --> zz -->", "- a\n- zz #privé\n  - zz", "zz\nzz #private #y",
     "**Confidentiel :** zz", "{% comment %}\nzz\n\nzz\n{%- endcomment %}", "Vu. {# zz #}", "{{!-- zz --}}",
     "- [ ] (privé) zz", "note_privée:: zz", "Vu. [PRIVÉ]zz[/PRIVÉ]", "[^n]: zz\n\n> [!private]\n> zz[^n]"],
)  # fmt: skip
def test_a_private_part_is_left_out_and_told(load, part):
    text = f"# Titre\n\nAvant.\n\n{part}\n\n## Après\nFin."
    loaded = load({"a.md": text})
    body = loaded.document("a.md").source.body
    assert "zz" not in body and body.count("\n") == text.count("\n")
    assert body.startswith("# Titre\n\nAvant.") and body.endswith("## Après\nFin.")
    assert "private-part" in {finding.rule for finding in loaded.findings}
    assert public(load, text, audience="private").body == text


@pytest.mark.parametrize(
    "part",
    ["> [!private]\n> zz", "::: private\nzz\n:::", "%% begin private %%\nzz\n%% end private %%",
     "<details><summary>Private notes</summary>\n\nzz\n</details>", "Vu. %%privé : zz et zz%%"],
)  # fmt: skip
def test_a_private_part_under_the_title_leaves_the_rest_public(load, part):
    page = str(load({"a.md": f"# Titre\n{part}\n\nFin."}).page_of("a.md"))
    assert "Fin." in page and "zz" not in page


@pytest.mark.parametrize(
    "part",
    ["## Private methods\nx", "```\n## Privé\n<private>x</private>\n```", "`<!-- BEGIN PRIVATE -->` x",
     "login --password <password> x", "> [!note]\n> x", "Post in #internal today.",
     "[Private](https://x.fr) x", "### 3. Draft\nx", "`{# x #}` {#a} x {#b}",
     "<!-- private -->\nx"],
)  # fmt: skip
def test_what_only_looks_like_one_stays(load, part):
    text = f"# Titre\n\nAvant.\n\nEncore.\n\n{part}"
    assert public(load, text).body == text


def test_a_count_that_may_lack_a_private_ballot_is_not_certain(load):
    votes = "### @a scoring:pour\nOui.\n## Huis clos\n"
    sessions = {"sessions/a.md": votes + "### @b scoring:contre\nNon.", "sessions/b.md": votes + "Un café."}
    loaded = load(sessions)
    assert [s.document.path for s in loaded.world.sessions if not s.certain] == ["sessions/a.md"]
    assert "partie privée" in text_of(loaded.page_of("sessions/a.md"))


def test_only_known_named_and_linking_fields_are_public(load):
    text = front(
        title="T", client="zz", up='"[[b]]"', down="[[b]]", aside='"[[c]]"', brain="{type: x, k: zz}"
    )
    files = {"a.md": text, "b.md": "b", "c.md": front(private="true")}
    fields = load(files).document("a.md").fields
    assert ([f.key for f in fields], fields.text("brain")) == (["title", "up", "down", "brain"], "type: x")
    assert load(files, public_fields=("Client",)).document("a.md").fields.text("client") == "zz"


def test_every_field_that_a_page_reads_by_name_is_public():
    package = PROJECT / "agentic_mkdocs_plugin"
    code = [
        file for part in ("world", "site", "theme/agentic") for file in (package / part).rglob("*.[ph][yt]*")
    ]
    text = "".join(file.read_text("utf-8") for file in code if file.suffix != ".pyc")
    read = set(re.findall(r"""(?:fields\.(?:text|list)|\.field)\(["']([\w-]+)["']\)""", text))
    assert len(read) > 20 and read - PUBLIC_FIELDS == set()


def test_a_linked_text_file_obeys_the_rules_of_a_note(tmp_path):
    files = {
        "a.txt": front("zzsecret", private="true"), "b.yml": "---\nprivate: true\nx: zzsecret",
        "c.txt": front("Vu. <!-- zzsecret -->\n## Privé\nzzsecret", client="zzsecret"),
        "d.csv": "login;mot de passe\nVu.;zzsecret", "e.sh": "# Vu.\nDB_PASSWORD=zzsecret",
    }  # fmt: skip
    write(tmp_path / "w", files | {"p.md": " ".join(f"[l]({name})" for name in files)})
    build(tmp_path / "w", "-o", tmp_path / "out")
    site = read_site(tmp_path / "out")
    assert not [path for path, data in site.items() if b"zzsecret" in data]
    assert [b"Vu." in data for path, data in site.items() if path.startswith("attachments/")] == [True] * 3


@pytest.mark.parametrize(
    "written",
    ["Léa **O'Roux**", "Lé*a O'R*oux", "LÉA O’ROUX", "L&eacute;a  O&#39;Roux", "Lea\u00a0O'Ro<!-- x -->ux",
     "[ici](https://x.fr/L%C3%A9a%20O'Roux)", "lea.o'roux@x.fr"],
)  # fmt: skip
def test_redact_matches_what_a_reader_sees(load, written):
    page = load({"a.md": f"Vu {written} hier"}, redact=(re.compile("Léa O'Roux"),)).page_of("a.md")
    assert not re.search(r"(?i)oux|\*", str(page)) and "hier" in text_of(page)


def test_redact_breaks_no_ballot_and_no_stamp(load):
    files = {
        "sessions/s.md": "### @pourpre scoring:pour\nOui.\n### @b scoring:contre\n### @c scoring:pour",
        "sessions/r.md": "### @a\n`#1 Nord 1` `#2 Sud`\n### @b\n`#1 Nord 1`",
        STREAM: "- [2026-01-01 10:00] @a · En 2026.",
    }
    loaded = load(files, redact=tuple(map(re.compile, ("pour", "2026", "1"))))
    assert sorted(session["verdict"]["ballots"] for session in loaded.api("sessions")) == [2, 3]
    assert BAR.sub("", loaded.document(STREAM).source.body) == "- [2026-01-01 10:00] @a · En ."


@pytest.mark.parametrize("block", ["---\na: {}\n---", "---\na:\n  {dashes}x\n---", '{{\n"a": {}\n}}'])
@pytest.mark.parametrize("depth", [200, 5000])
def test_front_matter_that_nests_too_deep_is_unreadable(block, depth):
    source = source_from(
        "a.md", (block.format("[" * depth + "]" * depth, dashes="- " * depth) + "\nx").encode()
    )
    assert not source.readable and "deeper than 100" in source.findings[0].message


def test_a_text_that_loses_nothing_is_held_once():
    texts = {"a.md": "Rien — à cacher", "b.md": "Voir /home/dupont/x"}
    sources = [source_from(path, text.encode()) for path, text in texts.items()] * 201
    public = public_sources(sources, list(map(Layout().place_of, sources)), Settings(), workers=2)
    assert public[-2].utf8 is sources[0].utf8
    assert (public[-1].body, public[-1].length) == ("Voir /home/████████/x", 21)

from pathlib import Path

import pytest

from ..helpers import front

ANY = {"ok.md": "ok"}


def is_public(load, path, content="Texte.", others=None, **options):
    return path in load({**ANY, **(others or {}), path: content}, **options).paths


@pytest.mark.parametrize(
    "block",
    [
        "export: false", "publish: false", "draft: true", "private: true", "scope: personal",
        "visibility: team", "visibility:", "EXPORT: False", 'export: "false"', "'private': 'YES'",
        "export: no",
        "brain:\n  export:    false   # privé", "Brain:\n\tscope: Personal", "brain: {export: false}",
        "brain: export: false", "brain:\n  - export: false", "private: true\nprivate: false",
        "export: true\nexport: false", "brain:\n  export: false\nbrain:\n  export: true", "export: peut-être",
        "draft:", "export: [false]", "private:true", "private : true", "scope: [kernel, personal]",
        'title: "ouvert\nprivate: true\nname: fermé"', "a: &a\n  export: false\nbrain:\n  <<: *a",
        "description : x\nexport: false", "créé par: x\nexport: false", "scope: perso", "brain.export: false",
        "title: Règle : x\nexport: false", "section_type: scratchpad",
    ],
)  # fmt: skip
def test_a_file_that_says_so_is_withheld(load, block):
    assert not is_public(load, "a.md", f"---\n{block}\n---\nTexte", publish=("*.md",))


@pytest.mark.parametrize(
    "block",
    ["export: true", "draft: false", "private: no", "scope: kernel # ou personal", "visibility: Public",
     "other:\n  export: csv", "description: |\n  export: false"],
)  # fmt: skip
def test_other_declarations_withhold_nothing(load, block):
    assert is_public(load, "a.md", f"---\n{block}\n---\nTexte.\n\nexport: false")


@pytest.mark.parametrize(
    "path",
    [
        "agents/a/mail/inbox/x.md", "x/Scratchpad.md", "meta.md", "records/chat/c.md", "docs/versions/a.md",
        "MYSECRETS.md", "x/mysecrets.example.md", "profil/a.md", "brain/projets/x/a.md",
        "brain-progression/a.md",
        "Todo/a.md", "infrastructure/a.md", "memory-global/a.md", "agent-memory/a.md", "workspace/a.md",
        "focus.md", "brain/focus.md", "PATHS.md", "x/USER.md", "x/contacts.md", "capital.md", "MEMORY.md",
        "agents/a/MEMORY.md", "memory/a.md", "x/memory/a.md",
    ],
)  # fmt: skip
def test_withheld_paths(load, path):
    assert not is_public(load, path, front(publish="true"))
    assert is_public(load, path, audience="private")


@pytest.mark.parametrize(
    "path",
    [
        "docs/todo/a.md",
        "docs/focus.md",
        "docs/system/MEMORY.md",
        "docs/memory/a.md",
        "agents/a/memory/core.md",
        "todo.md",
    ],
)
def test_public_paths(load, path):
    assert is_public(load, path)


def test_withhold_wins_over_publish_and_publish_over_the_personal_layer(load):
    assert not is_public(load, "Été/a.md", withhold=("été/",), publish=("*.md",))
    assert not is_public(load, "sessions/a.md", withhold=("kind:session",))
    assert is_public(load, "a/b.md", withhold=("a/*", "!a/b.md"))
    assert is_public(load, "todo/a.md", publish=("todo/",))
    assert is_public(load, "a.md", others={".gitignore": "a.md"}, publish=("a.md",))


def test_only_a_kind_releases_a_withheld_kind(load):
    assert not is_public(load, "agents/a/mail/x.md", publish=("agents/**",))
    assert is_public(load, "agents/a/mail/x.md", publish=("kind:mail",))
    assert not is_public(load, "agents/a/mail/versions/x.md", publish=("kind:version",))
    assert not is_public(load, "versions/scratchpad.2026-01-01.md", publish=("kind:version",))


def test_explicit(load):
    files = {
        "a.md": front(publish="true"),
        "b.md": "---\nbrain:\n  export: true\n---\n",
        "c.md": "c",
        "d.md": "d",
    }
    assert load(files, explicit=True, publish=("d.md",)).paths == {"a.md", "b.md", "d.md"}


@pytest.mark.parametrize(
    ("files", "options"),
    [
        ({"agents/a/identity.md": front(export="false")}, {}),
        ({"agents/a/charter.md": front(draft="true")}, {}),
        ({"agents/a.md": front(export="false")}, {}),
        ({"agents/a/identity.md": b"\0"}, {}),
        ({"agents/a/identity.md": Path("gone")}, {}),
        ({"agents/a/identity.md": "x"}, {"withhold": ("identity.md",)}),
        ({"agents/a/identity.md": "x"}, {"explicit": True}),
        ({"agents/a/identity.md": "x", ".gitignore": "identity.md"}, {}),
        ({"agents/a/identity.md": Path("../../todo/x.md"), "todo/x.md": "x"}, {}),
    ],
)
def test_a_withheld_identity_withholds_its_pack(load, files, options):
    assert not is_public(load, "agents/a/user/regard.md", others=files, publish=("regard.md",), **options)


@pytest.mark.parametrize(
    "catalog",
    ["agents:\n  - id: Aa\n    export: false\n  - id: b\n    export: true", "agents:\n  aa: {export: 'no'}",
     "- handle: '@aa'\n  export: false", "- aa:\n  export: false", "- path: ./aa.md\n  export: false",
     "- id: aa\n  description: Règle : x\n  export: false"],
)  # fmt: skip
def test_the_catalogue_withholds(load, catalog):
    files = dict.fromkeys(["agents/aa.md", "agents/aa/notes.md", "agents/b.md"], front(export="true"))
    assert load({**files, "agents/CATALOG.yml": catalog}).paths == {"agents/b.md"}


def test_an_unreadable_catalogue_withholds_every_agent(load):
    loaded = load({**ANY, "agents/a.md": "a", "agents/CATALOG.yml": "agents:\n  - id: a\n export: {"})
    assert (loaded.paths, [rule for rule, _ in loaded.problems]) == ({"ok.md"}, ["unreadable-catalog"])


def test_a_link_inside_the_world_is_public_only_if_its_target_is(load):
    links = {"a.md": Path("ok.md"), "b.md": Path("todo/x.md"), "c": Path("todo"), "meta.md": Path("ok.md")}
    assert load({**ANY, "todo/x.md": "x", **links}).paths == {"ok.md", "a.md"}


def test_attachments(load):
    names = [
        "a.png",
        ".env",
        "agents/CATALOG.yml",
        "agents/x/b.png",
        "todo/c.png",
        "MYSECRETS",
        "versions/d.png",
        "meta.md.bak",
    ]
    page = "".join(f"[l]({name}) " for name in names) + "`code.png` [l](link.txt)"
    files = dict.fromkeys([*names, "code.png", "unlinked.png", "hidden.png"], "") | {"link.txt": Path(".env")}
    loaded = load({**files, "a.md": page, "agents/x/identity.md": front("![](/hidden.png)", export="false")})
    assert [path for path in loaded.output if path.startswith("attachments/")] == [
        loaded.links_on("a.md")["l"]
    ]
    assert loaded.site.prose.attached == {"a.png"}


def test_a_withheld_file_is_exactly_a_missing_one(load):
    public = {
        "a.md": "[lien](b.md#t) [[b]] `b.md` @x P-009 @Ombre [d](agents/x/)",
        "sessions/s.md": "### @x scoring:pour",
    }
    withheld = {
        "b.md": front("# T", draft="true", tags="caché"),
        "agents/x/identity.md": front(export="false", guildes="Ombre", emoji="🦇"),
        "agents/x/memory/protocols.md": "## P-009 — Secret",
    }
    assert load(public | withheld).output == load(public).output


def test_the_private_audience_marks_what_the_public_would_not_get(load):
    loaded = load({"a.md": "a", "todo/b.md": "b"}, audience="private")
    marked = {url for url in loaded.site.pages if loaded.page(url).select(".ag-withheld")}
    assert marked == {"files/todo/b/", "folders/todo/", "attention/"}


@pytest.mark.parametrize("before", [" ", "<!-- généré -->\n"])
def test_a_flag_in_a_misplaced_block_withholds(load, before):
    assert not is_public(load, "a.md", before + front(private="true"))
    assert is_public(load, "a.md", before + front(title="x"))


def test_the_catalogue_reaches_into_folders_and_fails_closed(load):
    assert not is_public(load, "agents/jeux/a.md", others={"agents/CATALOG.yml": "- id: a\n  export: false"})
    assert not is_public(load, "agents/a.md", others={"agents/CATALOG.yml": "- nom: a\n  export: false"})

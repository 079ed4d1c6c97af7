import json

import pytest

from agentic_mkdocs_plugin.privacy.flags import marks_of
from agentic_mkdocs_plugin.source.sources import source_from

FLAGS = [
    "privé: true", "Privée : oui", "brouillon: vrai", "visibilité: privée", "visibilité: équipe",
    "published: false", "published: not yet", "public: false", "publié: non", "share: false",
    "dg-publish: false",
    "password: hunter2", "mot de passe: x", "confidential: yes", "confidentiel: très", "is_private: 1",
    "isPublic: false", "no-publish: true", "ne_pas_publier: oui", "internal_only: true", "hidden: true",
    "caché: oui", "unlisted: true", "secret: true", "exportable: ❌", "access: private", "audience: interne",
    "status: private", "tags: [notes, private]", "portée: personnelle", "classification: Confidential",
    "metadata:\n  private: true", "a:\n  - b:\n      draft: yes", "params: {published: false}",
    "metadata: private: true", "hugo.draft: true", "metadata:\n  scope: personal", "published: flase",
    "quartz-publish: false", "obsidian_publish: false", "publishToWeb: no", "private_note: true", "nda: true",
    "usage_interne: oui", "marked private: yes", "exclude_from_site: true", "skip-publish: true",
    "a_publier_sur_le_site: non", "make_public: false", "privacy: true", "confidentialité: élevée",
    "sensitivity: High", "under_nda: true", "audience: founder-only",
]  # fmt: skip
MISSPELT = [
    "privte: true",
    "pirvate: yes",
    "darft: true",
    "pubish: false",
    "exprot: no",
    "visiblity: private",
]
NO_FLAGS = [
    "published: 2026-03-01", "published: true", "public: développeurs", "share: twitter", "cache: true",
    "status: done", "hide: [toc]", "cover:\n  hidden: true", "expert: false", "report: false", "drift: true",
    "confidence: 1", "publisher: no", "visibilité: 200 m", "audience: developers", "tags: [private-keys]",
    "password: false", "confidentiel: non", "user-invocable: false", "disable-model-invocation: true",
    "memory: local", "personnel: 12", "show_drafts: true", "non_confidentiel: true",
    "has_private_key: true", "private_repo: false", "internal_links: 12", "publish_date: 2026-03-01",
    "share_image: false", "public_key: no", "sensitivity: low", "access: true", "exclude_from_site: false",
    "not_a_draft: true", "obsidian_publish: true",
]  # fmt: skip
BLOCK = "---\ntitle: x\nprivate: true\n---\n"
DISPLACED = [
    f"# Titre\n\n{BLOCK}Texte", f"Voici le fichier :\n{BLOCK}Texte", f"<!--\nlicence\n-->\n{BLOCK}Texte",
    f"### [2026-07-22 20:42:33] @a — x\nnouveau\n\n{BLOCK}Texte", f"---\ntitle: x\n---\n{BLOCK}Texte",
    f"Texte\n\n{BLOCK}", f"```markdown\n{BLOCK}Texte\n```", f"```yaml\n{BLOCK}```\n# Titre\nTexte",
    f"Voici :\n\n````md\n{BLOCK}# Titre\n```sh\nls\n```\n````\nBonne lecture !", f"<!--\n{BLOCK}-->\nTexte",
    f"<<<<<<< HEAD\n{BLOCK}=======\n---\ntitle: y\n---\n>>>>>>> b\nTexte", f"# T\n```sh\nls\n\n{BLOCK}Texte",
    "---\n<<<<<<< HEAD\npublic: false\n=======\npublic: true\n>>>>>>> b\n---\nTexte",
    "title: x\nprivate: true\n---\nTexte", "private: true\n\nTexte", "# Titre\n\nprivate:: true\n\nTexte",
    "<!-- draft: true -->\nTexte", "---\nprivate = true\n---\nTexte",
    '---\n{"a": 1, "draft": true}\n---\nTexte',
    "# T\n\n---\n\ntitle: x\n\nbrain:\n  export: false # privé\n\n---\nTexte",
    "# T\n+++\ndraft = true\n+++\nTexte",
    '{"draft": true}\n\nTexte', "--- private: true ---\nTexte", "—\nprivé : oui\n—\nTexte",
    "```yaml\ntitle: x\nprivate: true\n```\nTexte", "# T\n\n---\ntags:\n  - private\n---\nTexte",
    "# T\n\n- **Privé** : oui\n\nTexte", "    ---\n```md\n```\nconfidential: yes",
    "x\n\n---\nvisibility: team\n---", "# T\n---\npassword: x\n---", "# T\n---\nexport: peut-être\n---",
    "---\ntitle: x\n---\n\n<!-- private: true -->", f"Voici.\n```\n# Titre\n{BLOCK}Texte\n```",
    "# T\n\n---\ntitle: une\nphrase coupée\nprivate: true\nautre phrase\n---",
]  # fmt: skip
EXAMPLES = [
    f"# Guide\n\nÉcrire :\n\n```yaml\n{BLOCK}```\n", f"# Guide\n\n```markdown\n{BLOCK}Texte\n```",
    f"Exemple :\n\n```\n{BLOCK}```", f"---\ntitle: Guide\n---\n```yaml\n{BLOCK}```\nTexte",
    "Exemple :\n\n    ---\n    private: true\n    ---\n", "Exemple :\n\n> ---\n> private: true\n> ---",
    f"1. Écrire :\n   ~~~\n{BLOCK}   ~~~", "Texte\n\n---\n\nAvec `private: true`, rien ne sort.\n\n---",
    "Texte\n\n---\nVisibilité : faible\nPublic : tous\nExport : CSV\n---", "# T\n\n---\nprivate: false\n---",
    "# Guide\n\n```yaml\nprivate: true\n```\n\n---\nSuite",
    "Texte\n\n---\n\n## Options\n\n- export: CSV\n**draft**: notes\n\n---",
]  # fmt: skip


def judged(text):
    findings = []
    source = source_from("a.md", text if isinstance(text, bytes) else text.encode())
    is_withheld = marks_of(source, findings).withhold
    return is_withheld, [finding.rule for finding in findings]


@pytest.mark.parametrize("flag", FLAGS)
def test_a_plain_sign_withholds(flag):
    assert judged(f"---\ntitle: x\n{flag}\n---\nTexte") == (True, [])


@pytest.mark.parametrize("flag", MISSPELT)
def test_a_misspelt_flag_withholds_with_a_finding(flag):
    assert judged(f"---\n{flag}\n---\nTexte") == (True, ["misspelt-privacy-flag"])


@pytest.mark.parametrize("line", NO_FLAGS)
def test_another_key_withholds_nothing(line):
    assert judged(f"---\nlang: fr\n{line}\n---\nTexte") == (False, [])


@pytest.mark.parametrize("text", DISPLACED)
def test_a_displaced_flag_withholds_with_a_finding(text):
    assert judged(text) == (True, ["misplaced-privacy-flag"])


@pytest.mark.parametrize("text", EXAMPLES)
def test_an_example_withholds_nothing(text):
    assert judged(text) == (False, [])


@pytest.mark.parametrize("encodings", [("utf-8", "cp1252"), ("cp1252", "utf-8")])
@pytest.mark.parametrize("head", ["---\nprivé\u00a0: oui\n---\n", "# T\n---\nvisibilité: privée\n---\n"])
def test_a_flag_is_read_in_a_file_that_mixes_encodings(head, encodings):
    assert judged(head.encode(encodings[0]) + "L'été".encode(encodings[1]))[0]


@pytest.mark.parametrize(
    "form",
    ['+++\ntitle = "Été"\n[extra]\ndraft = FLAG\n+++\n', '{\n"title": "Été",\n"extra": {"draft": FLAG}\n}\n'],
)
def test_toml_and_json_are_front_matter(form):
    assert judged(form.replace("FLAG", "true") + "Texte") == (True, [])
    source = source_from("a.md", (form.replace("FLAG", "false") + "Texte").encode())
    assert (source.fields.text("title"), source.body) == ("Été", "Texte")
    assert source.body_line == form.count("\n") + 1
    assert judged(form.replace("FLAG", "true,,") + "Texte")[0]


def test_only_yaml_consents(load):
    files = {
        "a.md": "+++\npublish = true\n+++\nx",
        "b.md": "---\npublish: true\n---\nx",
        "c.md": "publish: true",
    }
    assert load(files, explicit=True).paths == {"b.md"}


def test_a_json_file_keeps_its_text():
    text = json.dumps({"a": 1}, indent=1)
    assert source_from("a.md", text.encode()).body == text


def test_a_section_between_two_rules_keeps_its_heading_and_its_flags():
    text = "---\n## Titre\nStatut: ouvert\n---\nSuite"
    assert source_from("a.md", text.encode()).body == text
    assert judged(text.replace("Statut", "Visibility"))[0]


def test_a_reason_never_holds_a_password():
    source = source_from("a.md", b"---\npassword: hunter2\n---\n")
    assert marks_of(source).flag == "`password: …`"

import pytest

from agentic_mkdocs_plugin.source.private_words import is_private_label

LABELS = [
    "private", "Privé", "_drafts", "mots-de-passe", "budget.confidentiel", "Notes privées", "🔒 Private",
    "Notes privées (ne pas publier)", "[PRIVATE] Notes on the landlord", "CONFIDENTIAL: merger terms",
    "CONFIDENTIEL - ne pas diffuser", "DO-NOT-PUBLISH-budget", "team-only", "Internal only", "TLP:RED",
    "ne pas publier avant accord du client", "Strictly confidential", "For internal use only", "SECRET plans",
    "Private notes about the client", "Not for publication", "usageInterne", "Private note to self",
    "cr-bureau-huis-clos", "grille-pas-pour-le-site", "Rien de ce dossier, même vieux, ne doit être publié",
    "Ceci ne sort pas", "Pas pour le blog", "Nonpublié", "Passwords",
]  # fmt: skip
OTHERS = [
    "private-keys", "Private methods in Python", "privacy-policy", "Le secret du phare", "personal-finance",
    "internal API refactor", "Drafting a charter", "PRIVATE KEY", "Why we do not publish on Fridays", "",
    'Most farms would stamp "confidential, do not share" on it',
]  # fmt: skip


@pytest.mark.parametrize("text", LABELS)
def test_a_label(text):
    assert is_private_label(text)


@pytest.mark.parametrize("text", OTHERS)
def test_a_text_that_only_holds_a_private_word(text):
    assert not is_private_label(text)

import pytest
from bs4 import BeautifulSoup


@pytest.fixture
def render(load):
    def rendered(markdown):
        loaded = load({"a.md": f"# Titre\n\n{markdown}"})
        document = loaded.document("a.md")
        return BeautifulSoup(loaded.site.prose.blocks(document.body, document), "html.parser")

    return rendered

import re
import weakref
from random import Random

import pytest

from agentic_mkdocs_plugin.build.build import Caches
from agentic_mkdocs_plugin.source import sources
from agentic_mkdocs_plugin.workers import collect_everything

from .. import edits
from ..helpers import Loaded, write


@pytest.mark.parametrize("seed", range(6))
def test_a_world_read_again_equals_one_read_afresh(tmp_path, seed, monkeypatch):
    monkeypatch.setattr(sources, "_COARSEST_CLOCK_NS", 0)  # Else a file this young is always read again.
    random, cache = Random(seed), Caches()
    options = [{"audience": "private"}, {}, {"redact": (re.compile(r"mot\d*[05]\b"),)}][seed % 3]
    edits.start(tmp_path, random)
    for _ in range(12):
        edits.edit(tmp_path, random)
        again, afresh = Loaded(tmp_path, cache, **options), Loaded(tmp_path, **options)
        assert again.findings == afresh.findings
        for url, page in afresh.site.pages.items():
            assert again.site.render(again.site.page_at(page.path)) == afresh.output[f"{url}index.html"]
        assert again.output == afresh.output


def test_only_what_changed_is_read_and_nothing_old_is_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "_COARSEST_CLOCK_NS", 0)
    cache, read, read_source = Caches(), [], sources.read_source
    before = Loaded(write(tmp_path, {"a.md": "a", "b.md": "b", "c.md": "c"}), cache)
    monkeypatch.setattr(sources, "read_source", lambda found: read.append(found.path) or read_source(found))
    (tmp_path / "c.md").unlink()
    after = Loaded(write(tmp_path, {"b.md": "bb"}), cache)
    assert read == ["b.md"]
    assert after.document("a.md") is before.document("a.md")
    old = [weakref.ref(before.document(path)) for path in ("b.md", "c.md")]
    del before
    collect_everything()
    assert [document() for document in old] == [None, None]

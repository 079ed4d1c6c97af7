import random

import pytest

from agentic_mkdocs_plugin.site.document_history import changed_passages, word_diff


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "line", ["ligne {n} du journal de la vigie qui est {word} ce soir", "le feu est {word} ici"]
)
def test_one_change_in_each_of_300_lines_shows_those_words(gap, line):
    old, new = (gap.join(line.format(n=n, word=word) for n in range(300)) for word in ("calme", "agité"))
    for runs in (word_diff(old, new), (run for passage in changed_passages(old, new) for run in passage)):
        marked = [(mark, words.strip()) for mark, words in runs if mark]
        assert marked == [("del", "calme"), ("ins", "agité")] * 300


@pytest.mark.parametrize("seed", range(20))
def test_a_diff_holds_both_texts(seed):
    chance = random.Random(seed)
    old = [str(chance.randrange(3 + 50 * seed)) for _ in range(chance.randrange(900))]
    new = [word for word in old[seed * 9 :] + old[: seed * 9] for _ in range(chance.choice([0, 1, 1, 1, 2]))]
    runs = list(word_diff(" ".join(old), " ".join(new)))
    for text, other in ((old, "ins"), (new, "del")):
        assert " ".join(words for mark, words in runs if mark != other).split() == text

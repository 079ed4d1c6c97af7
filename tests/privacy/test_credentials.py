import re

import pytest

from agentic_mkdocs_plugin.privacy import credentials


@pytest.mark.parametrize("name", sorted(credentials._CREDENTIALS.keys() - credentials._IN_ANY_WORDS))
def test_a_shape_that_is_only_sought_in_long_words_is_one(name):
    pattern = credentials._CREDENTIALS[name]
    shortest, _ = re._parser.parse(pattern).getwidth()
    assert credentials._LONG_WORD.fullmatch(" " + "a" * shortest)
    assert not re.search(r" |\\[sWD]|\[\^", pattern)

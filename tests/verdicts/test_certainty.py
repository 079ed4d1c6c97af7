"""The quick tests of certainty, against trying every reading of every doubt."""

from collections import Counter
from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from agentic_mkdocs_plugin.verdicts import (
    EXPRESSED,
    NO_SIDE,
    Doubt,
    are_winners_certain,
    is_outcome_certain,
    outcome_of,
)


def cases(sides):
    side = st.sampled_from([NO_SIDE, *sides])
    doubt = st.builds(Doubt, side, st.none() | st.sets(side, min_size=1))
    return st.tuples(st.lists(side, max_size=8), st.lists(doubt, max_size=3))


def readings(sure, doubts, sides):
    """The tally as counted comes first."""
    each = ([d.counted, *([NO_SIDE, *sides] if d.others is None else d.others)] for d in doubts)
    return [Counter(filter(None, [*sure, *choice])) for choice in product(*each)]


@settings(max_examples=300)
@given(cases(EXPRESSED))
def test_an_outcome_is_certain_exactly_when_every_reading_gives_it(case):
    tallies = readings(*case, EXPRESSED)
    assert is_outcome_certain(tallies[0], case[1]) == (len(set(map(outcome_of, tallies))) == 1)


@settings(max_examples=300)
@given(cases("abc"))
def test_certain_winners_win_in_every_reading(case):
    tallies = readings(*case, ["a", "b", "c", "unnamed"])
    winners = {frozenset(o for o in tally if tally[o] == max(tally.values())) for tally in tallies}
    assert len(winners) == 1 or not are_winners_certain(tallies[0], case[1])

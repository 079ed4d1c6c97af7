"""The quick tests of certainty, against trying every reading of every unknown ballot."""

from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from agentic_mkdocs_plugin.verdicts import NO_SIDE, SCORES, count_binary, count_ranking


def cases(sides):
    """The sides of the sure ballots, and those that the unknown ones were counted for."""
    side = st.sampled_from([NO_SIDE, *sides])
    return st.tuples(st.lists(side, max_size=8), st.lists(side, max_size=3))


def readings(sure, unknown, sides):
    """Each voter's side. The reading that was counted comes first."""
    choices = product(*([counted, NO_SIDE, *sides] for counted in unknown))
    return [{f"v{n}": side for n, side in enumerate([*sure, *each]) if side} for each in choices]


@settings(max_examples=300)
@given(cases(SCORES))
def test_an_outcome_is_certain_exactly_when_every_reading_gives_it(case):
    verdicts = list(map(count_binary, readings(*case, SCORES)))
    assert verdicts[0].is_certain(case[1]) == (len({verdict.outcome for verdict in verdicts}) == 1)


@settings(max_examples=300)
@given(cases("abc"))
def test_winners_are_certain_exactly_when_they_win_in_every_reading(case):
    every = readings(*case, ["a", "b", "c", "unnamed"])
    verdicts = [count_ranking({voter: {side: 1} for voter, side in each.items()}) for each in every]
    assert verdicts[0].is_certain(case[1]) == (len({verdict.winners for verdict in verdicts}) == 1)

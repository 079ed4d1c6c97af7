from hypothesis import given
from hypothesis import strategies as st

from agentic_mkdocs_plugin.verdicts import SCORES, count_binary, count_ranking

voters = st.text("abcdefgh", min_size=1, max_size=2)
scores = st.dictionaries(voters, st.sampled_from(SCORES))
rankings = st.dictionaries(voters, st.dictionaries(st.sampled_from("wxyz"), st.integers(1, 4), min_size=1))


def shuffled(ballots, rng):
    return dict(rng.sample(list(ballots.items()), len(ballots)))


@given(scores, st.randoms())
def test_binary_ignores_order_and_adds_up(ballots, rng):
    verdict = count_binary(ballots)
    assert verdict == count_binary(shuffled(ballots, rng))
    assert sum(verdict.counts.values()) == verdict.ballots == len(ballots)


@given(scores)
def test_the_outcome_outnumbers_all_other_expressed_ballots(ballots):
    expressed = [score for score in ballots.values() if score != "abstention"]
    winners = [s for s in set(expressed) if expressed.count(s) > len(expressed) - expressed.count(s)]
    verdict = count_binary(ballots)
    assert verdict.outcome == (winners[0] if winners else "split" if expressed else "none")
    assert len(verdict.dissenters) == (len(expressed) - expressed.count(winners[0]) if winners else 0)


@given(rankings, st.randoms())
def test_ranking_ignores_order(ballots, rng):
    reordered = {voter: shuffled(ranks, rng) for voter, ranks in shuffled(ballots, rng).items()}
    assert repr(count_ranking(ballots)) == repr(count_ranking(reordered))


@given(rankings)
def test_ranking_agrees_with_a_count_by_the_definitions(ballots):
    options = {option for ranks in ballots.values() for option in ranks}

    def prefer(a, b):
        return sum(ranks.get(a, 99) < ranks.get(b, 99) for ranks in ballots.values())

    firsts = [[option for option, rank in ranks.items() if rank == 1] for ranks in ballots.values()]
    first = {option: firsts.count([option]) for option in options if [option] in firsts}
    condorcet = [a for a in options if all(prefer(a, b) > prefer(b, a) for b in options - {a})]
    verdict = count_ranking(ballots)
    assert verdict.first == first
    assert set(verdict.winners) == {option for option in first if first[option] == max(first.values())}
    assert verdict.pairwise == {a: {b: prefer(a, b) for b in options - {a}} for a in options}
    assert verdict.borda == {a: sum(prefer(a, b) for b in options) for a in options}
    assert [verdict.condorcet] == (condorcet or [None])
    assert len(verdict.dissenters) + sum(first[winner] for winner in verdict.winners) == sum(first.values())

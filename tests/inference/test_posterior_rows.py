import itertools
import random
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bnsym.errors import BnsymError
from bnsym.inference.numeric_independence import independent_in_tables
from bnsym.inference.posterior import Inference
from bnsym.kernel.terms import Index, State
from bnsym.model.network import Network
from tests.reference import Joint, disjoint_sets, networks


def question(rng, network):
    """Targets, evidence and interventions, each with a state or with none."""
    nodes = rng.sample(list(network.parents), len(network.parents))
    args = [Index(v) if rng.random() < 0.25 else State(v, rng.choice(network.states[v])) for v in nodes]
    i, j, k = itertools.accumulate([rng.choice([1, 1, 2, 4]), rng.randint(0, 3), rng.choice([0, 0, 1])])
    return args[:i], args[i:j], args[j:k]


def settings_of(network, args):
    choices = (network.states[arg.var] if isinstance(arg, Index) else [arg.state] for arg in args)
    return [dict(zip((arg.var for arg in args), states)) for states in itertools.product(*choices)]


@settings(max_examples=300)
@given(networks(zeros=True, states=(1, 2, 2, 2, 3, 3)), st.randoms(use_true_random=True))
def test_every_row_matches_the_full_joint(network, rng):
    event, evidence, do = question(rng, network)
    expected = []
    for forced in settings_of(network, do):
        joint = Joint(network, forced)
        for seen, target in itertools.product(settings_of(network, evidence), settings_of(network, event)):
            total = joint.probability(seen)
            expected.append((target, forced | seen, joint.probability(seen | target) / total if total else None))
    if all(value is None for *_, value in expected):
        with pytest.raises(BnsymError, match="probability zero"):
            Inference(network, event, evidence, do)
    else:
        rows = Inference(network, event, evidence, do).rows
        assert len(rows) == len(expected)
        assert all(tuple(row) in expected for row in rows)


@pytest.mark.parametrize("zeros", [0, 0.6])
@pytest.mark.parametrize("seed", range(3))
def test_wide_factors_match_the_full_joint(seed, zeros):
    """Large enough for numpy and, with no zeros, for FLINT's matrices."""
    rng = random.Random(seed)
    parents = {"A": [], "B": ["A"], "C": ["A"], "D": ["B", "C"], "E": ["A", "D"]}
    network = Network.of(parents, {v: list(map(str, range(k))) for v, k in zip(parents, (12, 13, 12, 4, 2))})
    for v in parents:
        for key in network.keys(v):
            weights = [0 if rng.random() < zeros else rng.randint(1, 9) for _ in network.states[v]]
            weights[0] += 1
            network.set_row(v, key, tuple(Fraction(w, sum(weights)) for w in weights))
    joint = Joint(network)
    for order in ([], ["A"], ["C", "A"]):
        for row in Inference(network, [Index("B")], [State("E", "0")], order=order).rows[:3]:
            assert row.value == joint.probability(row.event | row.given) / joint.probability(row.given)


@given(networks(zeros=True), st.randoms(use_true_random=True))
def test_impossible_evidence_names_a_smallest_conflict(network, rng):
    target, *nodes = network.parents
    evidence, joint = {v: rng.choice(network.states[v]) for v in nodes}, Joint(network)
    if not joint.probability(evidence):
        with pytest.raises(BnsymError) as error:
            Inference(network, [Index(target)], [State(*pair) for pair in evidence.items()])
        named = {v: state for v, state in evidence.items() if f"{v}={state}" in error.value.cause}
        assert not joint.probability(named)
        assert all(joint.probability({u: s for u, s in named.items() if u != v}) for v in named)


def test_a_question_that_is_too_wide_is_refused_with_its_size():
    grid = {f"{r}_{c}": [f"{r - 1}_{c}"][:r] + [f"{r}_{c - 1}"][:c] for r in range(30) for c in range(30)}
    with pytest.raises(BnsymError, match=r"too large: [\d,]+ entries, and the limit is"):
        Inference(Network.of(grid), [Index("29_29")])


@given(networks(most=4, zeros=True), st.randoms(use_true_random=True))
def test_independence_in_the_tables(network, rng):
    x, y, z = disjoint_sets(rng, network)
    p = Joint(network).probability
    every = itertools.product(*(settings_of(network, list(map(Index, side))) for side in (x, y, z)))
    expected = all(p(a | b | c) * p(c) == p(a | c) * p(b | c) for a, b, c in every)
    assert independent_in_tables(network, x, y, z) == expected


def test_states_that_no_table_reaches_are_passed_over_unless_do_sets_them():
    rng, parents = random.Random(1), {"A": [], "B": ["A"], "C": ["A", "B"], "D": ["A", "B", "C"]}
    network = Network.of(parents, {v: list(map(str, range(k))) for v, k in zip(parents, (3, 56, 56, 2))})
    for v in parents:
        for key in network.keys(v):
            weights = [rng.randint(1, 9) for _ in network.states[v]]
            if v != "D" and key[:1] != ("0",):
                weights[0] = weights[-1] = 0
            network.set_row(v, key, tuple(Fraction(w, sum(weights)) for w in weights))
    for do in ({}, {"A": "0"}):
        inference = Inference(network, [State("D", "1")], do=[State(*pair) for pair in do.items()])
        assert inference.values == [Joint(network, do).probability({"D": "1"})]

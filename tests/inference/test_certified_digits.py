"""The elimination in floats, and what it certifies, against the integers."""

import random
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bnsym
from bnsym.document import numbers
from bnsym.inference import floats, posterior, sensitivity, table_plan
from bnsym.inference.plan import Plan
from bnsym.inference.possibility import ImpossibleEvidence
from bnsym.inference.posterior import Inference
from bnsym.inference.sensitivity import ExactSlopes
from bnsym.inference.steepest_slopes import steepest
from bnsym.kernel.terms import Index, State
from bnsym.language.writer import network_text
from bnsym.terms.bounded import BoundedFraction, bounds, within
from bnsym.terms.numerals import Rounded
from tests.reference import Joint, networks


def use_floats(patch):
    patch.setattr(posterior, "_TINY", -1)
    patch.setattr(posterior, "_SLIGHT", -1)
    patch.setattr(table_plan, "_QUICK", -1)


@pytest.fixture
def in_floats(monkeypatch):
    use_floats(monkeypatch)


def near(value):
    return within(Fraction(float(value)), Decimal("1e-14"), lambda: value)


def chain(length, stay="0.9", arrive="0.2"):
    rows = (f"X{i} -> X{i + 1}; P(X{i + 1} | X{i}) = {stay}; P(X{i + 1} | ~X{i}) = {arrive}\n" for i in range(length))
    return "".join(rows)


FRACTIONS = st.fractions(Fraction(1, 10**5), 10**3, max_denominator=10**5) | st.sampled_from(
    [Fraction(1, 8), Fraction("0.12345"), Fraction("0.12345") - Fraction(1, 10**30), 1 - Fraction(1, 10**30)]
)


@settings(max_examples=60)
@given(FRACTIONS, FRACTIONS, st.integers(1, 18))
def test_a_bounded_number_is_shown_and_compared_as_its_fraction(a, b, digits):
    for work in (lambda x, y: x, lambda x, y: x / (x + y), lambda x, y: (x - y) * y**2, lambda x, y: abs(1 - x) / 3):
        exact = work(a, b)
        low, high = bounds(work(near(a), near(b)))
        assert low <= exact <= high
        assert numbers.answer(work(near(a), near(b)), digits) == numbers.answer(exact, digits)
        assert numbers.is_decimal(work(near(a), near(b)), 5) == numbers.is_decimal(exact, 5)
    assert (near(a) < near(b), near(a) == near(b), b >= near(a)) == (a < b, a == b, b >= a)
    assert (near(a).as_integer_ratio(), hash(near(a))) == (a.as_integer_ratio(), hash(a))


def test_a_long_sum_can_be_worked_out():
    assert sum(near(Fraction(1, 3)) for _ in range(3000)).denominator == 1


@settings(max_examples=40)
@given(networks(most=7, zeros=True), st.randoms(use_true_random=True))
def test_the_bounds_hold_and_impossible_evidence_is_found(network, rng):
    nodes = rng.sample(list(network.parents), len(network.parents))
    args = [Index(v) if rng.random() < 0.3 else State(v, rng.choice(network.states[v])) for v in nodes]
    split = rng.randint(1, 2)
    question = network, args[:split], args[split : split + rng.randint(0, 3)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(posterior, "_MOST_NORMALIZED", rng.choice([0, 32]))
        patch.setattr(floats, "_MOST_AT_ONCE", rng.choice([0, 12_000]))
        try:
            exact = Inference(*question).values
        except ImpossibleEvidence:
            use_floats(patch)
            with pytest.raises(ImpossibleEvidence):
                Inference(*question)
            return
        use_floats(patch)
        inference = Inference(*question)
        for value, certified, rough in zip(exact, inference.certified, inference.near(), strict=True):
            if value:
                low, high = bounds(certified)
                assert low <= value <= high and high - low < 1e-12 * value
                assert rough == pytest.approx(value, rel=1e-13)
            else:
                assert certified == rough == value
        assert "values" not in vars(inference)


@settings(max_examples=12)
@given(networks(most=7, least=4, zeros=True), st.randoms(use_true_random=True))
def test_the_page_is_the_same(network, rng):
    world = rng.choice([world for world, weight in Joint(network).worlds if weight])
    target, *seen = rng.sample(list(world), rng.randint(1, 3))
    asked = {target: rng.choice([None, world[target]])}, {v: world[v] for v in seen}
    net, options = bnsym.parse(network_text(network)), {"detail": rng.choice(["brief", "normal", "full"])}
    expected = net.probability(*asked).to("text", **options)
    with pytest.MonkeyPatch.context() as patch:
        use_floats(patch)
        assert net.probability(*asked).to("text", **options) == expected


@pytest.mark.parametrize(
    ("prior", "shown"), [("0.12345", "≈ 0.1235"), ("0.12345 - 1e-40", "≈ 0.1234"), ("0.125", "= 1/8 = 0.125")]
)
def test_a_tie_in_rounding_is_settled_by_the_integers(in_floats, prior, shown):
    net = bnsym.parse(chain(5, "1", "0") + f"P(X0) = {prior}")
    assert f"P(+x₅) {shown}." in net.ask("P(+X5)").to("text", detail="brief")


def test_a_long_fraction_is_not_worked_out_for_its_page(in_floats):
    answer = bnsym.parse(chain(30, "0.97", "0.011") + "P(X0) = 0.3").ask("P(+X0 | +X30)")
    page = answer.to("text")
    assert isinstance(answer.certified, BoundedFraction) and "values" not in vars(answer.inference)
    assert f"≈ {Rounded(answer.exact, 4).decimal}." in page and type(answer.exact) is Fraction


@pytest.mark.parametrize("rare", ["1e-30", "1e-200", "1e-400"])
def test_evidence_too_unlikely_for_a_float(in_floats, rare):
    sensors = "".join(f"X{i} -> Y{i}; P(Y{i} | X{i}) = {rare}; P(Y{i} | ~X{i}) = 3 * {rare}\n" for i in range(40))
    net, seen = bnsym.parse(chain(40) + sensors + "P(X0) = 0.3"), {f"Y{i}": True for i in range(40)}
    answer = net.probability({"X20": True}, seen)
    assert float(answer) == pytest.approx(answer.exact, rel=1e-12)
    everything = net.probability(seen)
    assert Rounded(everything.certified, 6) == Rounded(everything.exact, 6) and everything.exact > 0


def test_a_state_too_unlikely_for_a_float_is_not_taken_for_impossible(in_floats):
    net = bnsym.parse(chain(60, "1e-20", "0") + "P(X0) = 0.5")
    assert float(net.probability({"X30": True}, {"X60": True})) == 1
    assert "= 5 × 10⁻¹²⁰¹" in net.ask("P(+X60)").to("text")
    with pytest.raises(ImpossibleEvidence):
        net.probability({"X30": True}, {"X60": True, "X1": False})


def test_a_node_with_more_observed_children_than_numpy_takes_at_once():
    sensors = "".join(f"X -> Y{i}; P(Y{i} | X) = 0.51; P(Y{i} | ~X) = 0.5\n" for i in range(90))
    answer = bnsym.parse(sensors + "P(X) = 0.5").probability({"X": True}, {f"Y{i}": True for i in range(90)})
    assert float(answer) == pytest.approx(1 / (1 + (50 / 51) ** 90), rel=1e-12)


def test_potentials_too_large_for_a_float(in_floats):
    pairs = {f"f{i}": ([f"X{i}", f"X{i + 1}"], [n * 10**90 for n in (10, 3, 20, 70)]) for i in range(20)}
    net = bnsym.Network(states={f"X{i}": ["true", "false"] for i in range(21)}, potentials=pairs)
    answer = net.probability({"X10": True}, {"X0": False})
    assert float(answer) == pytest.approx(answer.exact, rel=1e-12)


def test_large_factors_of_floats(in_floats):
    rng, states = random.Random(3), {"A": 7, "B": 9, "C": 1, "D": 8, "E": 11, "F": 6}
    scopes = ["ABC", "BDE", "AD", "EFA", "CF", "E"]
    potentials = {
        f"f{i}": (list(scope), [rng.randint(0, 9) for _ in range(Plan([scope], states).buckets[0].size)])
        for i, scope in enumerate(scopes)
    }
    net = bnsym.Network(states={v: list(range(k)) for v, k in states.items()}, potentials=potentials)
    inference = net.probability(["F", "A"], {"D": 2}).inference
    assert inference.near() == pytest.approx(inference.values, rel=1e-13)


def test_marginals_go_node_by_node_where_the_whole_is_too_wide():
    pairs = [(a, b) for a in range(26) for b in range(a)]
    roots = "".join(f"P(R{i}) = 0.3\n" for i in range(26))
    both = "".join(f"R{a}, R{b} -> C{a}_{b}; C{a}_{b} = R{a} and R{b}\n" for a, b in pairs)
    found = bnsym.parse(both + roots).marginals({"R0": True})
    assert [found[v]["true"] for v in ("C1_0", "C2_1")] == pytest.approx([0.3, 0.09])


def test_a_grid_is_swept_from_one_side():
    side = 15
    cells = [(r, c) for r in range(side) for c in range(side)]
    scopes = [[f"{i} {j}" for i, j in ((r - 1, c), (r, c - 1), (r, c)) if min(i, j) >= 0] for r, c in cells]
    plan = Plan(scopes, {f"{r} {c}": 2 for r, c in cells})
    assert max(bucket.size for bucket in plan.buckets) <= 2 ** (side + 2)


@settings(max_examples=30)
@given(networks(most=6, zeros=True), st.randoms(use_true_random=True))
def test_the_steepest_slopes_are_those_of_the_integers(network, rng):
    world = rng.choice([world for world, weight in Joint(network).worlds if weight])
    target, *seen = rng.sample(list(world), rng.randint(1, min(3, len(world))))
    inference = Inference(
        network, [State(target, rng.choice(network.states[target]))], [State(v, world[v]) for v in seen]
    )
    exact = {slope.entry: slope for slope in ExactSlopes(inference)}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(floats, "_MOST_AT_ONCE", rng.choice([0, 12_000]))
        found = steepest(inference, 5, 4)
    sizes = sorted((abs(slope.slope) for slope in exact.values()), reverse=True)[:5]
    assert [Rounded(abs(slope.slope), 4) for slope in found] == [Rounded(size, 4) for size in sizes]
    for slope in found:
        right = exact[slope.entry]
        ends = [(slope.at(Fraction(x)), right.at(Fraction(x))) for x in (0, 1)]
        for bounded, value in [(slope.slope, right.slope), *zip(slope.coefficients, right.coefficients), *ends]:
            assert value is None or bounds(bounded)[0] <= bounds(value)[0] <= bounds(value)[1] <= bounds(bounded)[1]
            assert bounded == value


def test_a_large_sensitivity_has_the_same_ranking_in_floats(monkeypatch):
    net = bnsym.parse(chain(8, "0.83", "0.27") + "P(X0) = 0.3")
    exact = net.ask("sensitivity P(+X3 | +X8)").to("text")
    monkeypatch.setattr(sensitivity, "_MOST_PRODUCTS", 0)
    answer = net.ask("sensitivity P(+X3 | +X8)")
    before, _, after = answer.to("text").partition("Here are the entries that matter most, steepest first.")
    assert "(1 − t)" in before and "slopes" not in vars(answer)
    assert after.split("\n\n")[1] in exact and "P(+x₃ | −x₂)" in after

"""One plan, run on potentials that are no tables, against brute force."""

import itertools
import math
import random
from fractions import Fraction

import pytest
from flint import fmpz_mpoly_ctx

from bnsym.inference.elimination import eliminate
from bnsym.inference.factors import Factor, dense
from bnsym.inference.gradient import gradient
from bnsym.inference.plan import Plan
from bnsym.inference.semirings import LARGE, MAX_PRODUCT, SUM_PRODUCT

X, Y = fmpz_mpoly_ctx.get(("x", "y")).gens()
DRAWS = {
    "truth": lambda rng: rng.random() < 0.5,
    "small": lambda rng: rng.randint(0, 5),
    "long": lambda rng: rng.getrandbits(90) * rng.randint(0, 2),
    "fraction": lambda rng: Fraction(rng.randint(0, 9), rng.randint(1, 4)),
    "float": lambda rng: rng.choice([0.0, rng.random(), 40 * rng.random()]),
    "mixed": lambda rng: rng.choice([0, 2, rng.random()]),
    "polynomial": lambda rng: rng.randint(0, 2) * X + rng.randint(-1, 1) * Y + rng.randint(0, 1),
}
CASES = [(kind, SUM_PRODUCT, sum) for kind in DRAWS] + [(k, MAX_PRODUCT, max) for k in DRAWS if k != "polynomial"]
over_semirings = pytest.mark.parametrize(
    ("kind", "semiring", "total"), CASES, ids=[f"{kind}-{total.__name__}" for kind, _, total in CASES]
)


def small_model(rng):
    """Scopes that may be empty, repeat each other, or make loops."""
    sizes = {v: rng.randint(1, 3) for v in "ABCDE"}
    scopes = [rng.sample(list(sizes), rng.randint(0, 3)) for _ in range(rng.randint(1, 6))]
    return scopes, {v: size for v, size in sizes.items() if any(v in scope for scope in scopes)}


def potentials(rng, scopes, sizes, kind):
    return [dense(scope, [DRAWS[kind](rng) for _ in settings(scope, sizes)], sizes) for scope in scopes]


def settings(scope, sizes):
    return [dict(zip(scope, states)) for states in itertools.product(*(range(sizes[v]) for v in scope))]


def weight(factors, setting):
    return math.prod(values[sum(setting[v] * step for v, step in strides.items())] for strides, values in factors)


def assert_matches_brute_force(plan, factors, kind, semiring, total):
    hidden = settings([v for v in plan.sizes if v not in plan.kept], plan.sizes)
    expected = [total(weight(factors, at | rest) for rest in hidden) for at in settings(plan.kept, plan.sizes)]
    found = list(eliminate(plan, factors, semiring))
    assert found == (pytest.approx(expected, rel=1e-12) if kind in ("float", "mixed") else expected)


@over_semirings
def test_small_potentials(kind, semiring, total):
    for rng in map(random.Random, range(40)):
        scopes, sizes = small_model(rng)
        kept, first = (rng.sample(list(sizes), rng.randint(0, min(len(sizes), 2))) for _ in range(2))
        plan = Plan(scopes, sizes, kept, first, rough=not first)
        assert_matches_brute_force(plan, potentials(rng, scopes, sizes, kind), kind, semiring, total)


@over_semirings
@pytest.mark.parametrize(
    "scopes", [["AB", "BC", "CD", "DA", "AC", "A"], ["ABCD"], ["ABC", "ABD", "BCD"]], ids=["pairs", "one", "triples"]
)
def test_large_potentials(kind, semiring, total, scopes):
    sizes = {"A": 3, "B": 9, "C": 8, "D": 5}
    plan = Plan(scopes, sizes, kept=["D", "C"], first=["A"])
    assert plan.buckets[0].size > LARGE
    assert_matches_brute_force(plan, potentials(random.Random(1), scopes, sizes, kind), kind, semiring, total)


def test_a_rough_plan_leaves_its_large_products_to_the_greedy_choice():
    scopes, sizes = ["AB", "BC", "CA", "AD", "CE"], {"A": 13, "B": 13, "C": 14, "D": 2, "E": 2}
    plan = Plan(scopes, sizes, kept=["D"], rough=True)
    assert [bucket.size for bucket in plan.buckets[:2]] == [2 * 14, 13 * 13 * 14]
    assert_matches_brute_force(plan, potentials(random.Random(1), scopes, sizes, "long"), "long", SUM_PRODUCT, sum)


def test_what_sums_leave_can_be_maximized():
    for rng in map(random.Random, range(40)):
        scopes, sizes = small_model(rng)
        factors, chosen, hidden = potentials(rng, scopes, sizes, "small"), list(sizes)[::2], list(sizes)[1::2]
        (best,) = eliminate(Plan(scopes, sizes, maximized=chosen), factors, SUM_PRODUCT)
        totals = (sum(weight(factors, at | rest) for rest in settings(hidden, sizes)) for at in settings(chosen, sizes))
        assert best == max(totals)


def test_each_derivative_is_what_one_more_in_that_entry_adds():
    for rng in map(random.Random, range(25)):
        scopes, sizes = small_model(rng)
        factors, everywhere = potentials(rng, scopes, sizes, "small"), settings(list(sizes), sizes)
        value, derivatives = gradient(Plan(scopes, sizes), factors)
        assert list(value.values) == [sum(weight(factors, at) for at in everywhere)]
        for i, (strides, values) in enumerate(factors):
            for j, setting in enumerate(settings(list(strides), sizes)):
                raised = Factor(strides, [*values[:j], values[j] + 1, *values[j + 1 :]])
                changed = [*factors[:i], raised, *factors[i + 1 :]]
                assert weight([derivatives[i]], setting) == sum(
                    weight(changed, at) - weight(factors, at) for at in everywhere
                )

import itertools
import math
import random

import pytest

from bnsym.inference import large_factors
from bnsym.inference.factors import dense
from bnsym.inference.semirings import MAX_PRODUCT, SUM_PRODUCT

SIZES = {"A": 2, "B": 40, "C": 36, "K": 14}


def entry(factor, setting):
    return factor.values[sum(stride * setting[v] for v, stride in factor.strides.items())]


@pytest.mark.parametrize("bits", [8, 31, 100, 1500])
@pytest.mark.parametrize("zeros", [0, 0.3, 0.9, 1])
@pytest.mark.parametrize(("semiring", "total"), [(SUM_PRODUCT, sum), (MAX_PRODUCT, max)], ids=["sum", "max"])
def test_every_way_to_multiply_is_exact(bits, zeros, semiring, total):
    """Between them, these take Python's integers, past a machine word's limit, and FLINT's."""
    rng = random.Random(bits)

    def factor(scope):
        size = math.prod(SIZES[v] for v in scope)
        return dense(scope, [rng.getrandbits(bits) * (rng.random() >= zeros) for _ in range(size)], SIZES)

    factors = [factor("KAB"), factor("ACK"), *[factor("K")] * (bits == 8)]
    result = large_factors.taken_out(factors, ["K"], "ABC", SIZES, semiring)
    states = {v: range(size) for v, size in SIZES.items()}
    assert all(type(value) is int for value in result.values)
    for a, b, c in rng.sample(list(itertools.product(*map(states.get, "ABC"))), 60):
        settings = ({"A": a, "B": b, "C": c, "K": k} for k in states["K"])
        expected = total(math.prod(entry(f, setting) for f in factors) for setting in settings)
        assert entry(result, {"A": a, "B": b, "C": c}) == expected

"""Every derivative of a sum of products, from one pass forwards and one backwards."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import TypeVar

from bnsym.inference.elimination import Contraction, contracted
from bnsym.inference.factors import Factor
from bnsym.inference.integer_cost import require_affordable
from bnsym.inference.plan import Plan
from bnsym.inference.semirings import SUM_PRODUCT

F = TypeVar("F")
_PASSES = 8  # that take as long as these two, as the way back multiplies long numbers by long ones


def gradient(plan: Plan, given: Sequence[Factor]) -> tuple[Factor, list[Factor]]:
    """The value of a plan that keeps no variable, and its derivative by each entry of each factor."""
    require_affordable(plan, given, _PASSES, keeps=True)
    return both_passes(plan, given, Factor({}, [1]), partial(contracted, SUM_PRODUCT))


def both_passes(plan: Plan, given: Sequence[F], unit: F, contract: Contraction[F]) -> tuple[F, list[F]]:
    """Factors are multiplied in pairs. The derivative by either is the other, times the derivative by their product."""
    one, size_of = len(given), plan.sizes.__getitem__
    factors, scopes = [*given, unit], [*map(list, plan.scopes), []]
    pairs: list[tuple[int, int, int]] = []  # for each new factor: the two that it comes from, and their product's size

    def product(inputs: list[int], gone: Sequence[str]) -> int:
        if len(inputs) < 2:
            inputs = [one, one, *inputs][-2:]
        elif len(inputs) > 2:
            inputs = sorted(inputs, key=lambda i: math.prod(map(size_of, scopes[i])))
        made = inputs[0]
        for count, i in enumerate(inputs[1:], 2):
            variables = dict.fromkeys(scopes[made] + scopes[i])
            summed, size = gone if count == len(inputs) else (), math.prod(map(size_of, variables))
            scopes.append([v for v in variables if v not in summed])
            factors.append(contract((factors[made], factors[i]), summed, scopes[-1], size, plan.sizes))
            pairs.append((made, i, size))
            made = len(factors) - 1
        return made

    places = list(range(one))  # of the plan's factors
    for bucket in plan.buckets:
        places.append(product([places[i] for i in bucket.inputs], (bucket.var,)))
    value = factors[product([places[i] for i in plan.remaining], ())]
    derivatives = {len(factors) - 1: factors[one]}
    for a, b, size in reversed(pairs):
        factors.pop()
        by_product = derivatives.pop(len(factors))
        for own, other in ((a, b), (b, a)):
            if own != one:
                gone = [v for v in scopes[other] if v not in scopes[own]]
                derivatives[own] = contract((by_product, factors[other]), gone, scopes[own], size, plan.sizes)
    return value, [derivatives[i] for i in range(one)]

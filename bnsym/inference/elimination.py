"""Variable elimination: a plan, run on some factors over a semiring."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

from bnsym.inference.factors import Factor, multiplied, taken_out
from bnsym.inference.integer_cost import require_affordable
from bnsym.inference.plan import Bucket, Plan, Sizes
from bnsym.inference.semirings import LARGE, MAX_PRODUCT, Semiring

F = TypeVar("F")
# The product of some factors. It is also given the variables to take out, the others, and the product's size.
Contraction: TypeAlias = Callable[[Sequence[F], Sequence[str], Sequence[str], int, Sizes], F]
USED = Factor({}, ())  # in place of a factor that has been let go


def run(plan: Plan, factors: Iterable[F], contract: Contraction[F]) -> list[F]:
    """The factors that remain, from one for each of the plan's scopes. Each is let go as soon as it is used."""
    made, sizes = dict(enumerate(factors)), plan.sizes
    for number, (var, inputs, scope, size) in enumerate(plan.buckets, len(made)):
        made[number] = contract([*map(made.pop, inputs)], (var,), scope, size, sizes)
    return list(made.values())


def result(plan: Plan, factors: Iterable[F], contract: Contraction[F]) -> F:
    """Their product, over the kept variables."""
    left = run(plan, factors, contract)
    if len(left) == 1:
        return left[0]
    return contract(left, (), plan.kept, math.prod(map(plan.sizes.__getitem__, plan.kept)), plan.sizes)


def eliminate(plan: Plan, factors: Sequence[Factor], semiring: Semiring) -> Sequence[Any]:
    """An entry for each setting of the kept variables, the last one changing fastest."""

    def contract(inputs: Sequence[Factor], gone: Sequence[str], *rest: Any) -> Factor:
        return contracted(MAX_PRODUCT if gone[0] in plan.maximized else semiring, inputs, gone, *rest)

    require_affordable(plan, factors)
    return multiplied(run(plan, factors, contract), plan.kept, plan.sizes)


def every_factor(plan: Plan, factors: Iterable[Factor], semiring: Semiring) -> list[Factor]:
    """The given factors, then each bucket's result."""
    made = list(factors)
    for bucket in plan.buckets:
        made.append(new_factor(plan, bucket, made, semiring))
    return made


def new_factor(
    plan: Plan, bucket: Bucket, factors: Sequence[Factor] | Mapping[int, Factor], semiring: Semiring
) -> Factor:
    """A bucket's result, a maximum if the plan says so. `factors` has the given ones and the results before it."""
    var, inputs, scope, size = bucket
    if var in plan.maximized:
        semiring = MAX_PRODUCT
    return contracted(semiring, [factors[i] for i in inputs], (var,), scope, size, plan.sizes)


def contracted(
    semiring: Semiring, factors: Sequence[Factor], gone: Sequence[str], scope: Sequence[str], size: int, sizes: Sizes
) -> Factor:
    if size <= LARGE:
        return taken_out(factors, gone, scope, sizes, semiring)
    from bnsym.inference import large_factors

    return large_factors.taken_out(factors, gone, scope, sizes, semiring)

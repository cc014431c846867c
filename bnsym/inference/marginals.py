"""The posterior of every unobserved node, from one pass in and one out."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any, cast

from bnsym import limits
from bnsym.errors import BnsymError
from bnsym.inference.conditioning import Conditioning
from bnsym.inference.factors import Factor, multiplied
from bnsym.inference.gradient import gradient
from bnsym.inference.plan import Plan
from bnsym.inference.posterior import Exact, Inference
from bnsym.kernel.terms import Index
from bnsym.terms.bounded import only_rounded, within

if TYPE_CHECKING:
    from bnsym.inference.float_marginals import FloatMarginals


class AllMarginals:
    """A network that is too wide to take whole is refused when this is made."""

    def __init__(self, evidence: Conditioning) -> None:
        self.evidence, self.network, self.nodes = evidence, evidence.network, evidence.unobserved
        self.plan = evidence.plan(self.nodes)
        self.is_numeric = evidence.is_numeric(self.plan)

    @cached_property
    def exact(self) -> dict[str, list[Exact]]:
        if not self.is_numeric:
            return {v: _alone(self.evidence, v) for v in self.nodes}
        # With a factor of ones for each node, the derivative by an entry of it is that state's share of the whole.
        sizes = self.plan.sizes
        factors = [*self.evidence.integer_factors(self.plan), *(Factor({v: 1}, [1] * sizes[v]) for v in self.nodes)]
        order = [bucket.var for bucket in self.plan.buckets]
        total, shares = gradient(Plan([factor.strides for factor in factors], sizes, first=order), factors)
        whole, by_node = total.values[0], zip(self.nodes, shares[-len(self.nodes) :])
        return {v: [Fraction(share, whole) for share in multiplied([row], [v], sizes)] for v, row in by_node}

    def certified(self, v: str) -> list[Exact]:
        """The same values, to be rounded."""
        if not self.floats:
            return self.exact[v]
        exact = cache(partial(_alone, self.evidence, v))
        return [
            only_rounded(within(Fraction(near), self.floats.error, lambda i: cast("Fraction", exact()[i]), i))
            for i, near in enumerate(self.floats.values[v])
        ]

    @cached_property
    def floats(self) -> FloatMarginals | None:
        """None if floats will not do."""
        from bnsym.inference.float_marginals import float_marginals

        return float_marginals(self.network, self.plan) if self.is_numeric else None


def in_floats(evidence: Conditioning) -> dict[str, list[float]]:
    """Of each unobserved node. One node needs only its ancestors, so it may be in reach where the whole is too wide."""
    with suppress(limits.LimitError):
        if floats := AllMarginals(evidence).floats:
            return floats.values
    return {v: _alone_in_floats(evidence, v) for v in evidence.unobserved}


def _alone(evidence: Conditioning, v: str) -> list[Exact]:
    values = Inference(evidence.network, [Index(v)], evidence.given, evidence.do).values
    return [value for value in values if value is not None]


def _alone_in_floats(evidence: Conditioning, v: str) -> list[float]:
    inference = Inference(evidence.network, [Index(v)], evidence.given, evidence.do)
    values: Sequence[Any] = inference.near() if inference.is_numeric else inference.values
    if not all(isinstance(value, float | Fraction) for value in values):
        raise BnsymError(
            "a marginal is a formula, not a number", "Give every entry a number, or ask for a distribution."
        )
    return list(map(float, values))

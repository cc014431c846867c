"""Variable elimination: a sum of products of a network's tables, worked out exactly."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from bnsym.algebra import ordering
from bnsym.algebra.compiled import Compiled
from bnsym.algebra.factors import Factor, multiplied, restricted, summed_out
from bnsym.model.network import Network


class Elimination:
    """Σ ∏ P(v | parents) over the given nodes, as a function of the kept variables.

    `fixed` gives some variables the number of a state. Every other variable is summed out.
    """

    def __init__(
        self,
        network: Network,
        nodes: Sequence[str],
        fixed: Mapping[str, int],
        kept: Sequence[str] = (),
        order: Sequence[str] = (),
    ) -> None:
        self.nodes, self.fixed, self.kept = nodes, fixed, kept
        self.sizes = network.derived(Compiled).sizes
        if kept:
            ordering.refuse(math.prod(map(self.sizes.__getitem__, kept)))
        scopes = [tuple([u for u in (*network.parents[v], v) if u not in fixed]) for v in nodes]
        self.buckets, self.remaining = ordering.plan(scopes, set(kept), self.sizes, order)

    def factors(self, table: Callable[[str], Factor], keep: bool = False) -> list[Factor]:
        """The tables, then each bucket's result. Unless they are to be kept, those that were used up are let go."""
        factors = [restricted(table(v), self.fixed) for v in self.nodes]
        for var, inputs, scope, _ in self.buckets:
            factors.append(summed_out([factors[i] for i in inputs], var, scope, self.sizes))
            for i in () if keep else inputs:
                factors[i] = _USED
        return factors

    def result(self, factors: Sequence[Factor]) -> Sequence[Any]:
        """An entry for each setting of the kept variables, the last one changing fastest."""
        return multiplied([factors[i] for i in self.remaining], self.kept, self.sizes)

    def run(self, table: Callable[[str], Factor]) -> Sequence[Any]:
        return self.result(self.factors(table))


_USED = Factor({}, ())

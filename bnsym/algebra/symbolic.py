"""Tables that have symbols in them, as polynomials over one denominator a table."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

from bnsym.algebra.compiled import Compiled, Scaled
from bnsym.algebra.factors import Factor
from bnsym.algebra.polynomials import RationalFunction, Ring
from bnsym.model.formulas import as_term
from bnsym.model.network import Network


class SymbolicTables:
    def __init__(self, network: Network, nodes: Sequence[str]) -> None:
        compiled = network.derived(Compiled)
        symbolic = {v: compiled.entries[v] for v in nodes if not compiled.integers[v]}
        self.ring = Ring(as_term(entry) for factor in symbolic.values() for entry in factor.values)
        self.tables = {v: compiled.integers[v] or self._scaled(symbolic[v]) for v in nodes}

    def ratio(self, top: Any, bottom: Any) -> Fraction | RationalFunction:
        one = self.ring.context.constant(1)
        return RationalFunction.of(self.ring, one * top, one * bottom)

    def _scaled(self, table: Factor) -> Scaled:
        ratios = [self.ring.ratio(as_term(entry)) for entry in table.values]
        denominator = reduce(lambda a, b: a * (b / a.gcd(b)), (bottom for _, bottom in ratios))
        return Scaled(Factor(table.strides, [top * (denominator / bottom) for top, bottom in ratios]), denominator)

"""Every factor of an elimination in numbers, for a page that prints a few of their entries."""

from __future__ import annotations

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import cast

from bnsym.inference import floats
from bnsym.inference.elimination import new_factor
from bnsym.inference.factors import entry_at, restricted
from bnsym.inference.semirings import SUM_PRODUCT
from bnsym.inference.table_factors import Scaled, TableFactors
from bnsym.inference.table_plan import TablePlan, is_slow
from bnsym.terms.bounded import only_rounded, within


class CertifiedFactors:
    """They are worked out in floats, which may raise `PastFloats`. They are numbered as in the plan."""

    def __init__(self, tables: TableFactors, plan: TablePlan) -> None:
        self._tables, self._plan = tables, plan
        self._floats = plan.float_factors()
        self._in_integers: dict[int, Scaled] = {}
        self._products, self._table_counts = [0] * len(plan.nodes), [1] * len(plan.nodes)  # that go into each factor
        for bucket in plan.buckets:
            inputs = [self._floats[i] for i in bucket.inputs]
            self._floats.append(floats.product(inputs, (bucket.var,), bucket.scope, bucket.size, plan.sizes))
            self._products.append(bucket.size + sum(self._products[i] for i in bucket.inputs))
            self._table_counts.append(sum(self._table_counts[i] for i in bucket.inputs))

    def entry(self, i: int, setting: Mapping[str, int]) -> Fraction:
        if i < len(self._plan.nodes):
            return self._exact(i, setting)
        near = self._floats[i]
        value = within(
            near.as_fraction(near.restricted(setting).array), floats.error(near.roundings), self._exact, i, setting
        )
        return only_rounded(value) if is_slow(self._products[i], self._table_counts[i]) else value

    def _exact(self, i: int, setting: Mapping[str, int]) -> Fraction:
        if i not in self._in_integers:
            self._in_integers[i] = self._worked_out(i)
        factor, denominator = self._in_integers[i]
        return Fraction(entry_at(factor, setting), denominator)

    def _worked_out(self, i: int) -> Scaled:
        """From only the factors that go into it."""
        plan, given = self._plan, len(self._plan.nodes)
        needed = [i]
        for each in needed:
            needed += plan.buckets[each - given].inputs if each >= given else []
        tables = {n: cast("Scaled", self._tables.integers[plan.nodes[n]]) for n in needed if n < given}
        factors = {n: restricted(table.factor, plan.fixed) for n, table in tables.items()}
        for n in sorted(n for n in needed if n >= given):
            bucket = plan.buckets[n - given]
            factors[n] = new_factor(plan, bucket, factors, SUM_PRODUCT)
            for used in bucket.inputs:
                del factors[used]
        return Scaled(factors[i], math.prod([table.denominator for table in tables.values()]))

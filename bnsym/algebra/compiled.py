"""A network's tables as factors, each built when it is first needed."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from bnsym.algebra.factors import Factor, dense
from bnsym.model import tables
from bnsym.model.network import Network

T = TypeVar("T")


class Scaled(NamedTuple):
    """Whole numbers, or polynomials, over one denominator."""

    factor: Factor
    denominator: Any


class _Lazy(dict[str, T]):
    def __init__(self, build: Callable[[str], T]) -> None:
        self._build = build

    def __missing__(self, v: str) -> T:
        return self.setdefault(v, self._build(v))


class Compiled:
    """Get it as `network.derived(Compiled)`."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self.sizes = {v: len(states) for v, states in network.states.items()}
        self.entries = _Lazy(self._entries)  # fractions and formulas
        self.integers = _Lazy(self._integers)  # None for a table that has a symbol
        self.support = _Lazy(self._support)  # 1 where an entry is not zero
        self.can_be_zero = _Lazy(self._can_be_zero)  # the numbers of the states that some row rules out

    def _entries(self, v: str) -> Factor:
        return self._factor(v, [entry for row in tables.table(self._network, v) for entry in row])

    def _integers(self, v: str) -> Scaled | None:
        if not tables.is_numeric(self._network, [v]):
            return None
        rows: list[Any] = tables.table(self._network, v)
        distinct = {id(row): row for row in rows}
        denominator = math.lcm(*{entry.denominator for row in distinct.values() for entry in row})
        whole = {key: [e.numerator * (denominator // e.denominator) for e in row] for key, row in distinct.items()}
        return Scaled(self._factor(v, [n for row in rows for n in whole[id(row)]]), denominator)

    def _support(self, v: str) -> Factor:
        numbers = self.integers[v]
        strides, values = numbers.factor if numbers else self.entries[v]
        return Factor(strides, [int(not isinstance(entry, int | Fraction) or entry != 0) for entry in values])

    def _can_be_zero(self, v: str) -> frozenset[int]:
        if v not in self._network.tables:
            return frozenset()
        values, k = self.support[v].values, self.sizes[v]
        return frozenset(i for i in range(k) if not all(values[i::k]))

    def _factor(self, v: str, values: list[Any]) -> Factor:
        return dense((*self._network.parents[v], v), values, self.sizes)

"""A network's tables as factors, each built when it is first needed."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from operator import mul
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from bnsym import limits
from bnsym.inference.factors import Factor, dense
from bnsym.inference.number_tables import NumberTable, of_rows
from bnsym.kernel.ordering import parents_first
from bnsym.kernel.terms import Arg, Call, Index, P, Term
from bnsym.model import tables
from bnsym.model.network import Network

if TYPE_CHECKING:
    from bnsym.inference.floats import FloatFactor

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


class TableFactors:
    """Get it as `network.derived(TableFactors)`. A factor has the name of its node, or of its potential."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self.sizes, self.families = network.of_graph(_sizes), network.of_graph(_scopes)
        self.entries = _Lazy(self._entries)  # fractions and formulas
        self.numbers = _Lazy(self._numbers)  # None for a table that has a symbol
        self.integers = _Lazy(self._integers)  # the same
        self.floats = _Lazy(self._floats)  # only for a table of numbers
        self.nonzero = _Lazy(self._nonzero)  # whether each entry is anything but zero
        self.can_be_zero = _Lazy(self._can_be_zero)  # the numbers of the states that some row rules out
        self._by_rows: dict[tuple[int, ...], NumberTable] = {}
        self._reachable: dict[str, tuple[int, ...]] = {}

    def term(self, name: str, arg: Callable[[str], Arg] = Index) -> Term:
        """The factor as the kernel writes it: P(v | parents), or f(scope)."""
        args = tuple(map(arg, self.families[name]))
        return Call(name, args) if self._network.is_undirected else P(args[-1:], args[:-1])

    def integer_factor(self, v: str) -> Factor:
        """The table times its denominator. It must have no symbol."""
        return cast("Scaled", self.integers[v]).factor

    def reachable(self, v: str) -> tuple[int, ...]:
        """The numbers of the states that v can take, as far as each table on its own can tell."""
        known, parents = self._reachable, self._network.parents
        if v not in known:
            above = _Lazy(lambda u: [] if u in known or not self.can_be_zero[u] else parents[u])
            for u in parents_first(above, [v]):
                if u not in known:
                    known[u] = self._states_reached(u, [known[p] for p in above[u]])
        return known[v]

    def _states_reached(self, v: str, parent_states: list[tuple[int, ...]]) -> tuple[int, ...]:
        doubtful = set(self.can_be_zero[v])
        if doubtful:
            strides, values = self.nonzero[v]
            for setting in itertools.product(*parent_states):
                start = sum(map(mul, setting, strides.values()))
                doubtful = {i for i in doubtful if not values[start + i]}
                if not doubtful:
                    break
        return tuple(i for i in range(self.sizes[v]) if i not in doubtful)

    def _entries(self, v: str) -> Factor:
        return self._factor(v, [entry for row in self._rows(v) for entry in row])

    def _rows(self, v: str) -> list[Any]:
        """A potential is one long row."""
        network = self._network
        return [tables.potential_entries(network, v)] if network.is_undirected else tables.table(network, v)

    def _numbers(self, v: str) -> NumberTable | None:
        network = self._network
        if network.is_undirected:
            return of_rows([network.potentials[v].values or ()], [0])
        if (first := self._first_sharer(v)) != v:
            return self.numbers[first]
        given, states = network.tables.get(v, {}), [network.states[p] for p in network.parents[v]]
        if len(given) == math.prod(map(len, states)):
            rows = list(map(given.__getitem__, itertools.product(*states)))
            identities = tuple(map(id, rows))  # a file often has the same table for many nodes
            if table := self._by_rows.get(identities):
                return table
            if table := of_rows(rows, identities):
                limits.TABLE.enforce(len(rows) * self.sizes[v], f"the table of {v}")
                return self._by_rows.setdefault(identities, table)
        if not tables.is_numeric(network, [v]):
            return None
        whole = self._rows(v)
        return of_rows(whole, list(map(id, whole)))

    def _integers(self, v: str) -> Scaled | None:
        if not (numbers := self.numbers[v]):
            return None
        values, denominator = numbers.integers
        return Scaled(self._factor(v, values), denominator)

    def _floats(self, v: str) -> FloatFactor:
        from bnsym.inference.floats import FloatFactor

        values, span = cast("NumberTable", self.numbers[v]).floats
        axes = [u for u in self.families[v] if self.sizes[u] > 1]
        return FloatFactor(axes, values.reshape([self.sizes[u] for u in axes]), span)

    def _nonzero(self, v: str) -> Factor:
        numbers = self.numbers[v]
        return self._factor(v, numbers.nonzero if numbers else list(map(bool, self.entries[v].values)))

    def _first_sharer(self, v: str) -> str:
        shared = self._network.shared.get(v)
        return self._network.derived(tables.sharers)[shared][0] if shared else v

    def _can_be_zero(self, v: str) -> list[int]:
        """A table that cancels is not converted for this."""
        if (first := self._first_sharer(v)) != v:
            return self.can_be_zero[first]
        if numbers := self.numbers.get(v):
            return numbers.columns_with_zero()
        columns = zip(*tables.distinct_rows(self._network, v))
        return [i for i, column in enumerate(columns) if not all(column)]

    def _factor(self, v: str, values: Sequence[Any]) -> Factor:
        return dense(self.families[v], values, self.sizes)


def _sizes(network: Network) -> dict[str, int]:
    return {v: len(states) for v, states in network.states.items()}


def _scopes(network: Network) -> dict[str, tuple[str, ...]]:
    if network.is_undirected:
        return {name: potential.scope for name, potential in network.potentials.items()}
    return {v: (*parents, v) for v, parents in network.parents.items()}

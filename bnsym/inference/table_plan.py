"""The plan for a product of a network's tables, with some variables fixed."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from bnsym import limits
from bnsym.inference.elimination import eliminate
from bnsym.inference.factors import Factor, place, restricted
from bnsym.inference.plan import Plan, check_size
from bnsym.inference.semirings import SUM_PRODUCT
from bnsym.inference.table_factors import TableFactors
from bnsym.model.network import Network

if TYPE_CHECKING:
    from bnsym.inference.floats import FloatFactor

_QUICK, _SLOW = 20_000, 5_000_000  # products of short numbers
_WORTH_SETTLING = 80_000  # floats for each variable


class TablePlan(Plan):
    """For ∏ P(v | parents) over the given nodes, or for the potentials so named.

    `fixed` gives some variables the number of a state.
    """

    def __init__(
        self,
        network: Network,
        nodes: Sequence[str],
        fixed: Mapping[str, int],
        kept: Sequence[str] = (),
        first: Sequence[str] = (),
        maximized: Collection[str] = (),
        rough: bool = False,
    ) -> None:
        self._network, self.nodes, self.fixed = network, nodes, fixed
        self._tables = tables = network.derived(TableFactors)
        if len(kept) > 1:
            check_size(network.size(kept))
        untouched = fixed.keys().isdisjoint
        scopes = [
            family if untouched(family) else [u for u in family if u not in fixed]
            for family in map(tables.families.__getitem__, nodes)
        ]
        super().__init__(scopes, tables.sizes, kept, first, maximized, rough)

    def settled(self) -> TablePlan:
        """In place of a rough plan, the one that a solution shows."""
        if not self.is_rough:
            return self
        return TablePlan(self._network, in_order(self._network, self.nodes), self.fixed, self.kept)

    def factors(self, table: Callable[[str], Factor]) -> list[Factor]:
        """The ones to run it on, from each node's whole table."""
        return [restricted(factor, self.fixed) for factor in map(table, self.nodes)]

    def sums(self, tables: Mapping[str, Any], any_state: bool) -> Sequence[Any]:
        """Runs it on `Scaled` tables. A wide one passes over a node's first and last states if no table reaches them.

        `any_state` says that they count all the same, as they do with potentials, or after `do`.
        """
        factors = [restricted(tables[v].factor, self.fixed) for v in self.nodes]
        if any_state or not self.is_wide:
            return eliminate(self, factors, SUM_PRODUCT)
        starts, sizes = dict.fromkeys(self.kept, 0), {v: self.sizes[v] for v in self.kept}
        for bucket in self.buckets:
            states = self._tables.reachable(bucket.var)
            starts[bucket.var], sizes[bucket.var] = states[0], states[-1] - states[0] + 1
        factors = [Factor(factor.strides, factor.values[place(factor, starts) :]) for factor in factors]
        return eliminate(self.narrowed(sizes), factors, SUM_PRODUCT)

    def float_factors(self) -> list[FloatFactor]:
        """As `factors`, if the tables have only numbers."""
        fixed = self.fixed
        untouched = fixed.keys().isdisjoint
        return [
            table if untouched(table.variables) else table.restricted(fixed)
            for table in map(self._tables.floats.__getitem__, self.nodes)
        ]

    @property
    def is_quick(self) -> bool:
        """Whether it takes no longer in integers than numpy takes to load."""
        return self.exact_work <= _QUICK

    @property
    def exact_work(self) -> int:
        return _in_integers(self.work, len(self.nodes))

    def summing_to_one(self) -> set[str]:
        """The nodes that are summed out of their own table and factors of ones alone, and so leave a factor of ones."""
        found: set[str] = set()
        ones: set[int] = set()
        for number, bucket in enumerate(self.buckets, len(self.nodes)):
            first, *others = bucket.inputs
            if bucket.var in self.maximized:
                break
            if first < len(self.nodes) and self.nodes[first] == bucket.var and ones.issuperset(others):
                found.add(bucket.var)
                ones.add(number)
        return found


def for_a_value(
    network: Network, nodes: Sequence[str], fixed: Mapping[str, int], kept: Sequence[str] = ()
) -> TablePlan:
    """A rough plan, unless even floats would repay a better one."""
    plan = TablePlan(network, nodes, fixed, kept, rough=True)
    return plan.settled() if plan.exceeds(_WORTH_SETTLING) or plan.work > limits.FACTOR.most else plan


def in_order(network: Network, nodes: Sequence[str]) -> Sequence[str]:
    """Tables in the network's order. Potentials are left as they are."""
    return nodes if network.is_undirected else network.dag.sorted(nodes)


def is_slow(products: int, tables: int) -> bool:
    """Whether the integers take so long that a page does not wait to see if a value is a short fraction."""
    return _in_integers(products, tables) > _SLOW


def _in_integers(products: int, tables: int) -> int:
    """They grow longer with each table."""
    return products * (1 + tables // 50)

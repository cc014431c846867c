"""A network under some evidence, for the questions that are about many nodes at once."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from typing import cast

from bnsym.graphs.interventions import cut_parents
from bnsym.inference import possibility
from bnsym.inference.factors import Factor
from bnsym.inference.table_factors import Scaled, TableFactors
from bnsym.inference.table_plan import TablePlan
from bnsym.kernel.ordering import reach
from bnsym.kernel.terms import State
from bnsym.model import learnt_rows
from bnsym.model.network import Network


class Conditioning:
    """What is observed, and what is set from outside. It is refused if it has probability zero."""

    def __init__(self, network: Network, given: Sequence[State] = (), do: Sequence[State] = ()) -> None:
        self.network, self.given, self.do = network, tuple(given), tuple(do)
        self.observed, self.forced = [arg.var for arg in given], [arg.var for arg in do]
        self.fixed = {v: network.states[v].index(state) for v, state in (*do, *given)}
        self.calculated = learnt_rows.with_unused_rows_filled(network, dict((*do, *given)))
        self._tables = self.calculated.derived(TableFactors)
        if network.is_undirected:
            possibility.require_no_intervention(do)
            possibility.require_a_distribution(network)
        if not possibility.possible(network, self.fixed, self.observed):
            raise possibility.impossible(network, self.fixed, self.forced)

    @property
    def unobserved(self) -> list[str]:
        """In the network's order."""
        return [v for v in self.network.parents if v not in self.fixed]

    def plan(self, asked: Sequence[str], maximized: Collection[str] = ()) -> TablePlan:
        """Takes out every variable of the tables that these nodes need. Other tables sum to one; no potential does."""
        if self.network.is_undirected:
            return TablePlan(self.network, list(self.network.potentials), self.fixed, maximized=maximized)
        dag = self.network.dag
        needed = reach(cut_parents(dag, self.forced), [*asked, *self.observed]).difference(self.forced)
        return TablePlan(self.network, dag.sorted(needed), self.fixed, maximized=maximized)

    def is_numeric(self, plan: TablePlan) -> bool:
        return all(map(self._tables.numbers.__getitem__, plan.nodes))

    def integer_factors(self, plan: TablePlan) -> list[Factor]:
        return plan.factors(self._tables.integer_factor)

    def sums(self, plan: TablePlan) -> Sequence[int]:
        """The plan, run on its integer factors."""
        return plan.sums(self._tables.integers, any_state=bool(self.do) or self.network.is_undirected)

    def denominator(self, plan: TablePlan) -> int:
        """What the product of its integer factors is to be divided by."""
        return math.prod([cast("Scaled", self._tables.integers[v]).denominator for v in plan.nodes])

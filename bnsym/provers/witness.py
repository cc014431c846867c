"""The counterexample that an open path gives. It needs no search, and no arithmetic."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping
from fractions import Fraction

from bnsym.graphs.separation import OpenPath
from bnsym.kernel.counterexample import Counterexample
from bnsym.kernel.evaluation import ConditionalTable
from bnsym.kernel.terms import P, State, Term, free
from bnsym.model.network import Network, SharedTable
from bnsym.model.states import truth_pair


class Witness:
    """The path's sources are fair coins, its colliders say whether their parents agree, and the rest copy a parent.

    Once the observed nodes say that they do agree, each end of the path gives the other away.
    So it does if they say that they disagree. `at` has the states at which some of the observed nodes are seen.
    """

    def __init__(self, network: Network, path: OpenPath, at: Mapping[str, str] | None = None) -> None:
        self.network, self._at = network, at or {}
        self.parents: dict[str, tuple[str, ...]] = {}
        for i, v in enumerate(path.nodes):
            self.parents[v] = tuple(u for u in path.nodes[max(i - 1, 0) : i + 2] if u in network.parents[v])
            self.parents.update((child, (parent,)) for parent, child in itertools.pairwise(path.tails.get(v, ())))
        self.observed = [tail[-1] for tail in path.tails.values()]
        self.tables = {v: self._table(v) for v in self.parents}
        # It reads best from a coin to what copies it.
        self.asked, self.told = path.nodes[0], path.nodes[-1]
        if self.parents[self.told] and not self.parents[self.asked]:
            self.asked, self.told = self.told, self.asked

    def refuting(self, left: Term, right: Term) -> Counterexample:
        at = {index.var: self._seen(index.var) for index in sorted(free(left) | free(right))}
        return Counterexample(self.network.model, self.tables, at, left, right)

    def contrast(self) -> Counterexample:
        """The probability of one end, with the other end at each of its two states."""
        event = (State(self.asked, self.pair(self.asked)[0]),)
        given = tuple(State(v, self._seen(v)) for v in self.observed)
        return self.refuting(*(P(event, (State(self.told, state), *given)) for state in self.pair(self.told)))

    def unshared(self, idle: Iterable[str]) -> tuple[str, str] | None:
        """Two members that share a table in the network, but not here. The `idle` nodes ignore their parents."""
        firsts: dict[SharedTable, tuple[str, object]] = {}
        for v in self.network.dag.sorted({*self.parents, *idle} & self.network.shared.keys()):
            used = {self.network.parents[v].index(p): self.pair(p) for p in self.parents.get(v, ())}
            first, rule = firsts.setdefault(self.network.shared[v], (v, (used, self.pair(v))))
            if rule != (used, self.pair(v)):
                return first, v
        return None

    def pair(self, v: str) -> tuple[str, str]:
        """The two states that are used. The first stands for "they agree"."""
        states = self.network.states[v]
        first = self._at.get(v, states[0])
        return truth_pair(states) or (first, next((state for state in states if state != first), first))

    def _seen(self, v: str) -> str:
        return self._at.get(v, self.pair(v)[0])

    def _table(self, v: str) -> ConditionalTable:
        parents, (yes, no), states = self.parents[v], self.pair(v), self.network.states
        rows = {}
        for key in itertools.product(*(states[p] for p in parents)):
            unlike = [p for p, state in zip(parents, key) if state != self.pair(p)[0]]
            outcomes = [yes, no] if not parents else [no if len(unlike) == 1 else yes]
            rows[key] = [Fraction(outcomes.count(state), len(outcomes)) for state in states[v]]
        return ConditionalTable(parents, rows)

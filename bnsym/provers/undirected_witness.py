"""The counterexample that an open path gives in an undirected network."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from fractions import Fraction

from bnsym.kernel.counterexample import Counterexample
from bnsym.kernel.potentials import PotentialTable
from bnsym.kernel.terms import P, State, Term, free
from bnsym.model.network import Network
from bnsym.model.states import truth_pair


class AgreeingPath:
    """One potential for each edge forces its ends to agree, so each end of the path gives the other away.

    The path must have no chord, so that no potential has two of its edges.
    """

    def __init__(self, network: Network, path: Sequence[str]) -> None:
        self.network, self.path = network, path
        place = {v: i for i, v in enumerate(path)}
        holders: dict[int, str] = {}
        for name, (scope, _) in sorted(network.potentials.items(), key=lambda named: len(named[1].scope)):
            places = sorted(place[v] for v in scope if v in place)
            if len(places) == 2:
                holders.setdefault(places[0], name)
        self.tables = {holders[i]: self._table(edge) for i, edge in enumerate(itertools.pairwise(path))}

    def refuting(self, left: Term, right: Term, at: Mapping[str, str] = {}) -> Counterexample:
        """`at` has states for some of the nodes that are off the path."""
        states = {index.var: self.pair(index.var)[0] for index in sorted(free(left) | free(right))}
        return Counterexample(self.network.model, self.tables, {**states, **at}, left, right)

    def contrast(self, given: Sequence[str], at: Mapping[str, str] = {}) -> Counterexample:
        """The probability of one end, with the other end at each of its two states."""
        asked, told = self.path[0], self.path[-1]
        event, seen = (State(asked, self.pair(asked)[0]),), tuple(State(v, at.get(v, self.pair(v)[0])) for v in given)
        left, right = (P(event, (State(told, state), *seen)) for state in self.pair(told))
        return self.refuting(left, right)

    def pair(self, v: str) -> Sequence[str]:
        """The two states that are used."""
        states = self.network.states[v]
        return truth_pair(states) or states[:2]

    def _table(self, edge: tuple[str, str]) -> PotentialTable:
        agreeing = set(zip(*map(self.pair, edge)))
        settings = self.network.settings(edge)
        return PotentialTable(edge, [Fraction(1 if setting in agreeing else 0) for setting in settings])

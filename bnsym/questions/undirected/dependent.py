"""`dependent X, Y | Z` in an undirected network, which never guarantees a dependence either."""

from __future__ import annotations

from collections.abc import Sequence

from bnsym.answers.answer import Scope
from bnsym.language import statements
from bnsym.language.resolve import node_sets
from bnsym.model.network import Network
from bnsym.model.potentials import Potential
from bnsym.questions.dependent import Dependent
from bnsym.questions.undirected.separation import Separation


class UndirectedDependence(Dependent):
    joined = "not separated"
    without_dependence = "if every potential is constant, all nodes are independent"

    def __init__(self, network: Network, x: str, y: str, given: Sequence[str]) -> None:
        self.network, self.x, self.y, self.given = network, x, y, given
        without_values = network.copy()
        for name, potential in network.declared_potentials.items():
            without_values.set_potential(name, Potential(potential.scope))
        self._independence = Separation(without_values, [x], [y], given)
        self.possible = not self._independence.holds


def ask(scope: Scope, first: str, second: str, condition: statements.GivenNodes) -> UndirectedDependence:
    (x,), (y,), given = node_sets(scope.network, [first], [second], condition.names)
    return UndirectedDependence(scope.network, x, y, given)

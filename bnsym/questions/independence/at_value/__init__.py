"""`X _|_ Y | C=c`: an independence given a particular value. The graph is tried first, and then the tables."""

from __future__ import annotations

from collections.abc import Callable

from bnsym.answers.answer import Scope
from bnsym.errors import BnsymError
from bnsym.inference import possibility
from bnsym.language import resolve, statements
from bnsym.model.network import Network
from bnsym.provers.contexts import without_idle_edges
from bnsym.questions.independence.at_value.answer import AtValue, ValuedClaim
from bnsym.questions.independence.at_value.in_graph import AtEveryValue, ByIdleEdges, NotInGeneral


def ask(
    scope: Scope,
    typed: statements.IndependenceAtValue,
    prove: bool,
    method: str,
    decide: Callable[[Network, ValuedClaim], AtValue] | None = None,
) -> AtValue:
    """An undirected network has its own way to `decide` it."""
    if scope.assumes:
        raise BnsymError("after assume, an independence is between variables, not states", "Leave out the states.")
    if method:
        fix = "Leave out the method, or leave out the states."
        raise BnsymError("an independence at a particular value has no choice of method", fix, about=method)
    network = scope.network
    x, y, _ = resolve.node_sets(network, typed.x, typed.y, [mention.name for mention in typed.given])
    claim = ValuedClaim(x, y, *resolve.arguments(network, typed.given))
    if network.is_undirected:
        possibility.require_a_distribution(network)
    possibility.require_possible(network, claim.values)
    answer = (decide or _answer)(network, claim)
    answer.set_claimed(prove)
    return answer


def _answer(network: Network, claim: ValuedClaim) -> AtValue:
    graph = without_idle_edges(network, claim.of_variables, claim.values)
    if graph is network.varying_dag:
        return AtEveryValue(network, claim)
    if graph:
        return ByIdleEdges(network, claim, graph)
    if claim.has_tables_in(network):
        from bnsym.questions.independence.at_value import in_tables

        answer = in_tables.decided(network, claim)
        if answer is not None:
            return answer
    return NotInGeneral(network, claim)

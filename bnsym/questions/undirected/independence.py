"""`X _|_ Y | Z` in an undirected network, for all states of Z or at some."""

from __future__ import annotations

from bnsym.answers.answer import Answer, Scope
from bnsym.errors import BnsymError
from bnsym.kernel.independence import Independence
from bnsym.language.resolve import node_sets
from bnsym.language.statements import IndependenceAtValue
from bnsym.questions.undirected.separation import Separation


def ask(scope: Scope, claim: Independence | IndependenceAtValue, prove: bool, method: str = "") -> Answer:
    if isinstance(claim, IndependenceAtValue):
        from bnsym.questions.independence import at_value
        from bnsym.questions.undirected.at_value import answer as in_this_network

        return at_value.ask(scope, claim, prove, method, in_this_network)
    if method == "moralization":
        raise BnsymError("an undirected network has no parents to marry", "Ask by paths.", about="by")
    answer = Separation(scope.network, *node_sets(scope.network, *claim))
    answer.method = method
    answer.set_claimed(prove)
    return answer

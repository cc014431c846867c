"""`dependent X, Y | Z`: whether the graph guarantees a dependence. It never does, and the reason is the exercise."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from bnsym.answers.answer import About, Answer, Scope
from bnsym.document import maths
from bnsym.document.blocks import Block, Strong, Text
from bnsym.document.maths import Variable
from bnsym.document.options import Options
from bnsym.document.wording import continued, nodes, say
from bnsym.explain.reasons import cited
from bnsym.kernel.independence import Independence
from bnsym.language import statements
from bnsym.language.resolve import node_sets
from bnsym.model.network import Network
from bnsym.model.rewiring import rewired
from bnsym.questions.independence import IndependenceAnswer


class Dependent(Answer):
    kind = "dependent"
    joined = "d-connected"
    without_dependence = "a distribution in which all the nodes are independent factorizes over any graph"

    def __init__(self, network: Network, x: str, y: str, given: Sequence[str]) -> None:
        self.network, self.x, self.y, self.given = network, x, y, given
        without_tables = rewired(network, network.parents)
        self._independence = IndependenceAnswer(without_tables, [x], [y], given)
        self.possible = not self._independence.holds

    def question(self) -> Text:
        given = say(" given {}", nodes(self.given, most=maths.MOST_SHOWN)) if self.given else []
        template = "Are {} and {} dependent{} in every distribution that factorizes over the graph?"
        return say(template, Variable(self.x), Variable(self.y), given)

    def verdict(self, options: Options) -> Text:
        reason = self._independence.reason(options)
        if not self.possible:
            claim = cited(self.network, Independence([self.x], [self.y], self.given))
            return say("{} {} So {} in all of them.", Strong("No, in none."), reason, claim)
        template = "{} A graph never forces a dependence: {}. This one does allow it, as they are {}: {}"
        return say(template, Strong("No, only in some."), self.without_dependence, self.joined, continued(reason))

    def working(self, options: Options) -> Iterable[Block]:
        return self._independence.working(options)

    def fields(self, options: Options) -> dict[str, object]:
        return {"x": [self.x], "y": [self.y], "given": self.given, "possible": self.possible}


ABOUT = About("Asks whether the graph guarantees that two nodes are dependent.", usage="dependent A, C | B")


def ask(scope: Scope, first: str, second: str, condition: statements.GivenNodes) -> Dependent:
    (x,), (y,), given = node_sets(scope.network, [first], [second], condition.names)
    return Dependent(scope.network, x, y, given)

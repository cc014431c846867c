"""`independencies order A, B, C`: the ordered Markov property."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from bnsym.answers.answer import About, Scope
from bnsym.document.blocks import Block, Text
from bnsym.document.options import Options
from bnsym.document.wording import say
from bnsym.errors import BnsymError
from bnsym.graphs.topological import backward_edges
from bnsym.language import statements
from bnsym.questions.shared import orders
from bnsym.questions.shared.statement_lists import MarkovProperty


class Ordered(MarkovProperty):
    candidates = "predecessors"
    abbreviation = "pre"

    def question(self) -> Text:
        template = "Which independences follow from the ordered Markov property, for the order {}?"
        return say(template, orders.shown(self.order))

    def verdict(self, options: Options) -> Text:
        verdict = super().verdict(options)
        return say("Take the order {}. {}", orders.shown(self.order), verdict) if self.part.wording else verdict

    def premises(self) -> Iterable[Block]:
        return orders.in_full(self.order)

    def fields(self, options: Options) -> dict[str, object]:
        return {**super().fields(options), "order": self.order}

    def _candidates(self, place: int) -> Sequence[str]:
        return self.order[:place]


ABOUT = About(
    "Lists the statements of the ordered Markov property, for a topological order of all the nodes.",
    usage="independencies order A, B, C",
    depends_on_evidence=True,
)


def ask(scope: Scope, names: statements.Names) -> Ordered:
    order = orders.read(scope.network, names)
    if broken := backward_edges(scope.network.dag, order):
        parent, child = broken[0]
        fix = "The ordered Markov property needs every node after its parents. To see such orders, ask topological."
        raise BnsymError(f"the order is not topological: {child} comes before its parent {parent}", fix, about=child)
    return Ordered(scope.network, order)

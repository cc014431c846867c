"""`separated from X | Z` in an undirected network: the nodes that cannot be reached."""

from __future__ import annotations

from collections.abc import Iterable

from bnsym.answers.answer import Scope
from bnsym.document import maths
from bnsym.document.blocks import Block, Text
from bnsym.document.maths import Variable
from bnsym.document.options import Options
from bnsym.document.wording import paragraph, say
from bnsym.explain import constant_nodes, listing
from bnsym.explain.figures import draw
from bnsym.explain.undirected import proofs as telling
from bnsym.explain.undirected.paths import UndirectedSurvey, line
from bnsym.language import statements
from bnsym.language.resolve import node_sets
from bnsym.provers import split_product
from bnsym.questions.separated import Separated


class CutOff(Separated):
    def _reached(self) -> set[str]:
        return self.network.varying_graph.connected(self.x, self.given)

    def _one_reason(self, options: Options) -> Text:
        return UndirectedSurvey(self.network.varying_graph, self._statement).reason()

    def working(self, options: Options) -> Iterable[Block]:
        yield draw(self.network, asked=self.x, observed=self.given, focus=[*self.connected[:6], *self.nodes[:4]])
        yield from constant_nodes.remark(self.network, ignored=True)
        if self.connected and options.detail != "brief":
            yield paragraph("Each of the other nodes has an open path:" if self.nodes else "Here is one for each:")
            reached = maths.in_natural_order(self.connected)
            rows = ([Variable(v), line(self.network.varying_graph.route(self.x, [v], self.given))] for v in reached)
            yield from listing.table(["Node", "Open path"], rows, options)
        if self.nodes and options.detail == "full":
            opening = say("The factorization shows the same. {}", telling.why_it_splits(self.network, self._statement))
            yield from telling.blocks(split_product.separation(self.network, self._statement), opening, "normal")


def ask(scope: Scope, x: statements.Names, condition: statements.GivenNodes) -> CutOff:
    return CutOff(scope.network, *node_sets(scope.network, x, condition.names))

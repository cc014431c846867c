"""`imap A, B, C` of an undirected network: the directed minimal I-map for that order."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from bnsym.answers.answer import Answer, Scope
from bnsym.document import maths
from bnsym.document.blocks import Block, Text, superimposed
from bnsym.document.options import Options
from bnsym.document.wording import paragraph, say
from bnsym.explain import constant_nodes, separations
from bnsym.explain.figures import LARGEST_DRAWN, captioned, draw, highlighting, overview
from bnsym.explain.minimal_imaps import Construction
from bnsym.explain.undirected.perfect_maps import no_directed_one
from bnsym.graphs import chordal
from bnsym.graphs.imaps import as_parents
from bnsym.language import statements
from bnsym.model.network import Network
from bnsym.model.rewiring import rewired
from bnsym.questions.shared import orders
from bnsym.questions.shared.drawings import before_and_after, the_arrows
from bnsym.questions.undirected.comparison import separation_of


class DirectedImap(Answer):
    kind = "imap"
    verdict_stands_alone = True

    def __init__(self, network: Network, order: Sequence[str]) -> None:
        self.network, self.order = network, order
        self.parents = as_parents(order, chordal.boundaries(network.graph, order), "Try another order.")
        self.edges = [(p, v) for v in order for p in self.parents[v]]
        self._imap = rewired(network, self.parents)
        self.parameters = sum(map(self._imap.free_parameters, order))
        self._new_edges = [edge for edge in self.edges if not network.graph.are_joined(*edge)]

    def question(self) -> Text:
        order = maths.joined(maths.COMMA, maths.variables(self.order))
        return say("Build the directed minimal I-map for the order {}. Is it a perfect map?", order)

    def premises(self) -> Iterable[Block]:
        return orders.in_full(self.order)

    def verdict(self, options: Options) -> Text:
        text = say("The minimal I-map has {}.", the_arrows(self.edges))
        if not self._new_edges:
            return say("{} It is a perfect map: it has the same skeleton, and no v-structure.", text)
        lost = separations.stated(self.network, separation_of(self.network, *self._new_edges[0]))
        return say(
            "{} It is not perfect: it adds {}, and so does not show that {}.", text, the_arrows(self._new_edges), lost
        )

    def working(self, options: Options) -> Iterable[Block]:
        network = self.network
        before = draw(network, focus=self.order, most=LARGEST_DRAWN, squares=False)
        after = highlighting(overview(self._imap, self.order), self._new_edges, "added to the skeleton")
        yield before_and_after(before, captioned(after, "The minimal I-map."), options)
        yield from constant_nodes.remark(network, ignored=False)
        if options.detail == "brief":
            return
        construction = Construction(network, self._imap, self.order)
        yield from construction.blocks(options)
        yield from construction.stages(after._replace(part_of=superimposed([before, after])))
        if not self._new_edges:
            return
        if why_not := no_directed_one(network):
            yield paragraph("Another order would not help. {}", why_not)
        else:
            better = maths.joined(maths.COMMA, maths.variables(chordal.by_most_neighbours(network.graph)))
            yield paragraph("The order {} adds no edge, and gives a perfect map.", better)

    def fields(self, options: Options) -> dict[str, object]:
        return {"order": self.order, "edges": self.edges, "parameters": self.parameters, "added": self._new_edges}


def ask(scope: Scope, names: statements.Names) -> DirectedImap:
    return DirectedImap(scope.network, orders.read(scope.network, names))

"""`moralize` of an undirected network: the graph that its potentials give."""

from __future__ import annotations

from collections.abc import Iterable

from bnsym.answers.answer import Answer, Scope
from bnsym.document.blocks import Block, Text
from bnsym.document.options import Options
from bnsym.document.wording import nodes, paragraph, say
from bnsym.errors import BnsymError
from bnsym.explain.figures import LARGEST_DRAWN, draw
from bnsym.explain.undirected.paths import line
from bnsym.kernel.independence import Independence
from bnsym.model.network import Network
from bnsym.questions.shared.drawings import the_edges


class GraphOfPotentials(Answer):
    kind = "moralize"

    def __init__(self, network: Network) -> None:
        self.network, self.edges = network, network.edges
        self.added: list[tuple[str, str]] = []

    def question(self) -> Text:
        return say("Draw the undirected graph of these potentials.")

    def verdict(self, options: Options) -> Text:
        edges = the_edges(list(map(line, self.edges)))
        return say("Join any two nodes that share a potential. That gives {}.", edges)

    def working(self, options: Options) -> Iterable[Block]:
        yield draw(self.network, most=LARGEST_DRAWN, squares=False)
        if options.detail == "brief":
            return
        scopes = {frozenset(potential.scope) for potential in self.network.potentials.values()}
        for clique in self.network.graph.maximal_cliques():
            if frozenset(clique) not in scopes:
                template = "It has the same independences, but it no longer shows that no one potential has all of {}."
                yield paragraph(template, nodes(clique))
                return

    def fields(self, options: Options) -> dict[str, object]:
        return {"edges": self.edges, "added": self.added}


def ask(scope: Scope, claim: Independence | None) -> GraphOfPotentials:
    if claim or not scope.network.declared_potentials:
        fix = "Ask an independence itself, as in A _|_ C | B. For a directed I-map, ask imap A, B, C."
        raise BnsymError("an undirected network has no parents to marry", fix)
    return GraphOfPotentials(scope.network)

"""`separated from X | Z`: every node that is independent of X given Z."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from bnsym.answers.answer import About, Answer, Scope
from bnsym.document import maths
from bnsym.document.blocks import Block, Text
from bnsym.document.findings import Finding
from bnsym.document.maths import Variable
from bnsym.document.options import Options
from bnsym.document.wording import nodes, paragraph, say
from bnsym.explain import constant_nodes, factorization, listing, separations
from bnsym.explain.figures import draw
from bnsym.explain.independence import Account
from bnsym.explain.paths import group, one_open_path
from bnsym.explain.reasons import cited
from bnsym.graphs.separation import connected
from bnsym.kernel.independence import Independence
from bnsym.language import statements
from bnsym.language.resolve import node_sets
from bnsym.model.network import Network
from bnsym.model.rewiring import varying
from bnsym.provers.independence import prove


class Separated(Answer):
    kind = "separated"

    def __init__(self, network: Network, x: Sequence[str], given: Sequence[str]) -> None:
        self.network, self.x, self.given, self._graph = network, x, given, network.derived(varying)
        reached, named = self._reached(), {*x, *given}
        others = [v for v in network.dag.order if v not in named]
        self.nodes = [v for v in others if v not in reached]
        self.connected = [v for v in others if v in reached]

    def question(self) -> Text:
        template = "Which nodes does the graph guarantee to be independent of {} {}?"
        return say(template, group(self.x), _given(self.given))

    def verdict(self, options: Options) -> Text:
        if self.nodes:
            found = nodes(self._statement.y, most=listing.most(12, options))
            reason = self._one_reason(options) or say("Every path from {} to them is blocked.", group(self.x))
            return say("Only {}. {}" if self.connected else "All the others: {}. {}", found, reason)
        if self.connected:
            return say("None: an open path joins {} to every node that is not observed.", group(self.x))
        return say("None: there is no other node.")

    def working(self, options: Options) -> Iterable[Block]:
        dag, x, z = self._graph.dag, self.x, self.given
        near = [u for v in x for u in (*dag.parents[v], *dag.children[v])]
        yield draw(self._graph, asked=x, observed=z, focus=[*near[:6], *self.nodes[:4], *self.connected])
        yield from constant_nodes.remark(self.network, ignored=True)
        if options.detail == "brief":
            return
        if self.nodes and (options.detail == "full" or not self._one_reason(options)):
            yield from separations.blocks(self.network, (Independence(x, [v], z) for v in self._statement.y), options)
        if self.connected:
            yield paragraph("Each of the other nodes has an open path:" if self.nodes else "Here is one for each:")
            reached = ([Variable(v), *one_open_path(dag, x, [v], z)] for v in maths.in_natural_order(self.connected))
            yield from listing.table(["Node", "Open path", "Why it is open"], reached, options)
        if self.nodes and options.detail == "full":
            yield paragraph("The factorization shows the same: {}.", cited(self.network, self._statement))
            yield from factorization.blocks(prove(self.network, self._statement), "normal")

    def _reached(self) -> set[str]:
        return connected(self._graph.dag, self.x, self.given)

    def findings(self, options: Options) -> Iterable[Finding]:
        return [self._statement] if self.nodes else []

    def _one_reason(self, options: Options) -> Text:
        """If one covers all the nodes."""
        if len(self.nodes) == 1 or separations.earlier(self.network, self._statement, options):
            return separations.reason(self.network, self._statement, options)
        return Account(self.network, self._statement, options).by_a_property()

    @property
    def _statement(self) -> Independence:
        return Independence(self.x, maths.in_natural_order(self.nodes), self.given)

    def fields(self, options: Options) -> dict[str, object]:
        return {"x": self.x, "given": self.given, "nodes": self.nodes, "connected": self.connected}


ABOUT = About("Finds every node that is d-separated from these.", usage="separated from A | B")


def ask(scope: Scope, x: statements.Names, condition: statements.GivenNodes) -> Separated:
    return Separated(scope.network, *node_sets(scope.network, x, condition.names))


def _given(observed: Sequence[str]) -> Text:
    return say("given {}", nodes(observed, most=maths.MOST_SHOWN)) if observed else say("when nothing is observed")

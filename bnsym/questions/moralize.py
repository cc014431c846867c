"""`moralize`: the moral graph. `moralize X _|_ Y | Z`: an independence read off the moral ancestral graph."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from functools import cached_property

from bnsym.answers.answer import About, Answer, Scope
from bnsym.answers.yes_or_no import YesOrNo
from bnsym.document import maths
from bnsym.document.blocks import Block, Figure, Items, Strong, Text
from bnsym.document.findings import Finding
from bnsym.document.maths import Sign, Variable
from bnsym.document.options import Options
from bnsym.document.wording import count, nodes, paragraph, say, series
from bnsym.explain import constant_nodes, listing
from bnsym.explain.figures import captioned, draw, overview, undirected, with_lines
from bnsym.explain.paths import group, undirected_edge
from bnsym.explain.reasons import cited
from bnsym.explain.undirected.perfect_maps import no_undirected_one
from bnsym.graphs import moral
from bnsym.kernel.independence import Independence
from bnsym.language.resolve import node_sets
from bnsym.model.network import Network
from bnsym.model.rewiring import rewired, varying
from bnsym.questions.shared.drawings import before_and_after

_MOST_EXPLAINED, _MOST_NAMED = 3, 8  # added edges in a sentence, with their reasons and without


class Moral(Answer):
    kind = "moralize"

    def __init__(self, network: Network) -> None:
        self.network = self._graph = network

    @cached_property
    def _marriages(self) -> dict[tuple[str, str], str]:
        return moral.marriages(self._graph.dag, self._graph.dag.order)

    @property
    def added(self) -> list[tuple[str, str]]:
        return list(self._marriages)

    @property
    def edges(self) -> list[tuple[str, str]]:
        return self._graph.dag.edges + self.added

    def question(self) -> Text:
        return say("Draw the moral graph.")

    def verdict(self, options: Options) -> Text:
        if not self.added:
            return say("Just drop the arrows: no node has two parents that are not already joined.")
        if len(self.added) > _MOST_NAMED:
            return say("Add {} between parents of the same child, and drop the arrows.", count(len(self.added), "edge"))
        return say("Add {}, and drop the arrows.", self._added(options))

    def working(self, options: Options) -> Iterable[Block]:
        families = (v for (a, b), child in self._marriages.items() for v in (a, b, child))
        before = overview(self.network, families)
        after = with_lines(undirected(before), self.added)
        yield before_and_after(before, captioned(after, "The moral graph."), options)
        if options.detail == "brief":
            return
        yield paragraph("A node and its parents share a factor of the joint distribution, so they must all be joined.")
        if len(self.added) > _MOST_EXPLAINED:
            rows = ([undirected_edge(*pair), Variable(child)] for pair, child in self._in_order())
            yield from listing.table(["Added edge", "Common child"], rows, options)
        if self.added and options.detail == "full":
            yield paragraph("This is the undirected minimal I-map. {}", no_undirected_one(self.network))

    def fields(self, options: Options) -> dict[str, object]:
        return {"edges": self.edges, "added": self.added}

    def _in_order(self) -> list[tuple[list[str], str]]:
        """Each added edge, with a child that its two ends share."""
        children = {frozenset(pair): child for pair, child in self._marriages.items()}
        return [(pair, children[frozenset(pair)]) for pair in listing.sorted_sets(self.added)]

    def _added(self, options: Options) -> Text:
        if len(self.added) > _MOST_EXPLAINED:
            edges = (undirected_edge(*pair) for pair, _ in self._in_order())
            return series(edges, most=listing.most(_MOST_NAMED, options))
        return series(say("{} (parents of {})", undirected_edge(*pair), Variable(v)) for pair, v in self._in_order())


class MoralIndependence(Moral, YesOrNo):
    def __init__(self, network: Network, x: Sequence[str], y: Sequence[str], given: Sequence[str]) -> None:
        self.network, self.x, self.y, self.given = network, x, y, given
        dag, named = network.derived(varying).dag, [*x, *y, *given]
        self.nodes = dag.sorted(dag.ancestors(named))
        self._graph = rewired(network, {v: dag.parents[v] for v in self.nodes})
        self._cliques = moral.moral_ancestral(dag, named)
        self.path = moral.shortest_route(self._cliques.neighbours_once(), x, y, avoiding=given)
        self.holds = not self.path

    def question(self) -> Text:
        return say("Is {}? Use the moral ancestral graph.", maths.independent(self.x, self.y, self.given))

    def verdict(self, options: Options) -> Text:
        return say("{} {}", Strong("Yes." if self.holds else "Not in general."), self.reason())

    def reason(self) -> Text:
        x, y, z = group(self.x), group(self.y), self.given
        if not self.holds:
            avoiding = say(" and avoids {}", nodes(z)) if z else []
            template = "In the moral ancestral graph, the path {} joins {} to {}{}."
            return say(template, self._path(), x, y, avoiding)
        if z and moral.shortest_route(self._cliques.neighbours_once(), self.x, self.y):
            template = "In the moral ancestral graph, every path from {} to {} passes through {}."
            return say(template, x, y, nodes(z, "or"))
        return say("In the moral ancestral graph, no path joins {} to {}.", x, y)

    def working(self, options: Options) -> Iterable[Block]:
        yield self._figure()
        yield from constant_nodes.remark(self.network, ignored=True)
        if options.detail == "brief":
            return
        most, kept = listing.most(12, options), set(self.nodes)
        named = nodes(maths.in_natural_order([*self.x, *self.y, *self.given]), most=most)
        gone = maths.in_natural_order(v for v in self.network.dag.order if v not in kept)
        removed = say("That removes {}.", nodes(gone, most=most)) if gone else say("That is every node.")
        married = say("That adds {}.", self._added(options)) if self.added else say("That adds no edge.")
        steps = [
            say("Keep {}, with their ancestors. {}", named, removed),
            say("Join any two parents of the same child, and drop the arrows. {}", married),
            self._outcome(most),
        ]
        yield Items(steps, numbered=True)

    def findings(self, options: Options) -> Iterable[Finding]:
        return [Independence(self.x, self.y, self.given)] if self.holds else []

    def fields(self, options: Options) -> dict[str, object]:
        claim = {"x": self.x, "y": self.y, "given": self.given, "holds": self.holds}
        return {**claim, "nodes": self.nodes, **super().fields(options), "path": self.path}

    def _outcome(self, most: int) -> Text:
        avoiding = say(" without passing through {}", nodes(self.given, "or", most)) if self.given else []
        if self.path:
            template = "We can walk from {} to {}{}, so the graph does not guarantee the independence."
            return say(template, Variable(self.path[0]), Variable(self.path[-1]), avoiding)
        observed = set(self.given)
        side, _ = self._cliques.side(self.x, lambda v: v not in observed)
        others = maths.in_natural_order(self._graph.dag.sorted(side.difference(self.x)))
        reached = say("only {}", nodes(others, most=most)) if others else say("no other node")
        claim = cited(self.network, Independence(self.x, self.y, self.given))
        return say("From {} we can reach {}{}, so {}.", group(self.x), reached, avoiding, claim)

    def _path(self) -> maths.Math:
        return maths.joined(Sign("—"), maths.abridged([Variable(v) for v in self.path], 12))

    def _figure(self) -> Figure:
        asked = [*self.x, *self.y]
        near = (u for v in [*asked, *self.given] for u in self._graph.parents[v])
        ancestral = draw(self._graph, asked=asked, observed=self.given, focus=[*self.given[:4], *self.path, *near])
        married = with_lines(undirected(ancestral), self.added)
        walked = set(map(frozenset, itertools.pairwise(self.path)))
        edges = [e._replace(style="highlighted") if frozenset(e[:2]) in walked else e for e in married.edges]
        return captioned(married._replace(edges=edges), "The moral ancestral graph.")


ABOUT = About("Draws the moral graph.", usage="moralize", setup="A -> B <- C")


def ask(scope: Scope, claim: Independence | None) -> Moral:
    if claim is None:
        return Moral(scope.network)
    return MoralIndependence(scope.network, *node_sets(scope.network, claim.x, claim.y, claim.given))

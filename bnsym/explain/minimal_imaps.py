"""How a directed minimal I-map is built, node by node, from a graph of either kind."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from bnsym.document import maths, numbers
from bnsym.document.blocks import Block, Figure, Gallery, Text
from bnsym.document.maths import Math, Variable
from bnsym.document.options import Options
from bnsym.document.wording import agree, join, nodes, paragraph, say
from bnsym.explain import listing, separations
from bnsym.explain.paths import one_open_path
from bnsym.explain.undirected.paths import line
from bnsym.graphs.imaps import ordered_statement
from bnsym.kernel.independence import Independence
from bnsym.model.network import Network

_MOST_EARLIER, _MOST_EXPLAINED = 6, 2
_STAGES = range(3, 5)  # as many figures as make one row


class Construction:
    def __init__(self, network: Network, imap: Network, order: Sequence[str]) -> None:
        self.network, self.imap, self.order = network, imap, order
        self.original = network.name or "the given graph"

    def blocks(self, options: Options, with_parameters: bool = False) -> Iterator[Block]:
        v, formula = separations.markov_formula(self.network, "pre")
        yield paragraph(
            "To build it, take the nodes in order. The parents of each node {} are the smallest set of earlier nodes "
            "that makes it independent of the other earlier nodes: {}. Taking {} as a perfect map, we test that by {}.",
            v,
            formula,
            self.original,
            "separation" if self.network.is_undirected else "d-separation",
        )
        header = ["Node", "Earlier nodes", "Parents", "Why", "Parameters"]
        columns = len(header) if with_parameters else len(header) - 1
        yield from listing.table(header[:columns], (self._step(i)[:columns] for i in range(len(self.order))), options)

    def stages(self, result: Figure) -> Iterator[Gallery]:
        """A small one as it grows, with each node where the result has it."""
        if len(self.order) - 1 in _STAGES:
            yield Gallery([self._stage(result, self.order[:size]) for size in range(2, len(self.order) + 1)])

    def statements(self) -> Iterator[Independence]:
        return (statement for statement in map(self._statement, range(len(self.order))) if statement.y)

    def _stage(self, result: Figure, placed: Sequence[str]) -> Figure:
        edges = [edge._replace(style="plain") for edge in result.edges if edge.head in placed]
        return Figure(placed, edges, caption=say("Add {}", Variable(placed[-1])), part_of=result.whole)

    def _statement(self, i: int) -> Independence:
        return ordered_statement(self.order[:i], self.order[i], self.imap.parents[self.order[i]])

    def _step(self, i: int) -> listing.TableRow:
        v, statement = self.order[i], self._statement(i)
        reasons = list(self._needed(v)) if i else [say("It comes first.")]
        if statement.y:
            template = "These are enough, as {}." if len(statement.given) > 1 else "That is enough, as {}."
            template = template if statement.given else "It needs none, as {}."
            reasons.append(say(template, separations.stated(self.network, statement)))
        earlier = maths.set_of(self.order[:i]) if i <= _MOST_EARLIER else say("{} nodes", f"{i:,}")
        size = numbers.integer(self.imap.free_parameters(v))
        return [Variable(v), earlier, maths.set_of(statement.given), join(" ", reasons), size]

    def _needed(self, v: str) -> Iterator[Text]:
        """Without a parent, the others would have to separate it from the node."""
        parents = self.imap.parents[v]
        if near := [p for p in parents if self._are_adjacent(p, v)]:
            names = nodes(near, most=_MOST_EARLIER)
            yield say("It needs {}, its {} in {}.", names, agree(len(near), "neighbour"), self.original)
        far = [p for p in parents if p not in near]
        for p in far[:_MOST_EXPLAINED]:
            others = [u for u in parents if u != p]
            given = say(" given {}", nodes(others, most=_MOST_EARLIER)) if others else []
            needs = "also needs" if near or p != far[0] else "needs"
            yield say("It {} {}, as the path {} is open{}.", needs, Variable(p), self._open_path(p, v, others), given)
        if rest := far[_MOST_EXPLAINED:]:
            yield say("Likewise it needs {}.", nodes(rest, most=_MOST_EARLIER))

    def _are_adjacent(self, a: str, b: str) -> bool:
        network = self.network
        if network.is_undirected:
            return network.graph.are_joined(a, b)
        return a in network.parents[b] or b in network.parents[a]

    def _open_path(self, a: str, b: str, given: Sequence[str]) -> Math:
        if self.network.is_undirected:
            return line(self.network.graph.route([a], [b], set(given)))
        return one_open_path(self.network.dag, [a], [b], given)[0]

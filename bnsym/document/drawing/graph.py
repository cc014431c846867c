"""The graph that decides a figure's layout. Its nodes are numbered in the order in which they were typed."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from bnsym.document.blocks import Figure
from bnsym.kernel.ordering import reach

Link: TypeAlias = tuple[int, int]


class Graph(NamedTuple):
    size: int
    links: tuple[Link, ...]  # in order, and with no cycle: a line with no arrow has been given a direction
    directed: bool  # whether any edge has an arrow
    has_factors: bool = False  # so that it has about twice the nodes of its network, and is drawn closer

    def neighbours(self) -> list[list[int]]:
        neighbours: list[list[int]] = [[] for _ in range(self.size)]
        for u, v in self.links:
            neighbours[u].append(v)
            neighbours[v].append(u)
        return neighbours

    def distances(self, source: int) -> dict[int, int]:
        """The length of the shortest path, against the links or with them, to each node that has one."""
        neighbours = self.neighbours()
        distance, reached = {source: 0}, [source]
        for u in reached:
            for v in neighbours[u]:
                if v not in distance:
                    distance[v] = distance[u] + 1
                    reached.append(v)
        return distance


def numbered(figure: Figure) -> list[Link]:
    """The figure's edges, between the numbers that its nodes have in the layout."""
    number = {name: i for i, name in enumerate(figure.whole.nodes)}
    return [(number[edge.tail], number[edge.head]) for edge in figure.edges]


def graph_of(figure: Figure) -> Graph:
    """Marks play no part in it, and neither does a dashed line with no arrow, which is an addition to a graph."""
    whole = figure.whole
    arrows, lines = [], []
    for link, edge in zip(numbered(whole), whole.edges):
        if edge.directed:
            arrows.append(link)
        elif edge.style != "dashed":
            lines.append(link)
    links = _acyclic(whole.nodes, [*arrows, *sorted(lines)])
    return Graph(len(whole.nodes), links, directed=bool(arrows), has_factors=bool(whole.factors))


def _acyclic(names: Sequence[str], links: Iterable[Link]) -> tuple[Link, ...]:
    """A link that would close a cycle with those before it is turned round."""
    children: dict[str, list[str]] = {name: [] for name in names}
    kept = set()
    for u, v in links:
        if names[u] in reach(children, [names[v]]):
            u, v = v, u
        children[names[u]].append(names[v])
        kept.add((u, v))
    return tuple(sorted(kept))


def bare_path(graph: Graph) -> list[int] | None:
    """The nodes from end to end, if the links join them in one line.

    It runs as it was typed. If it was typed in pieces, it runs the way that most links point.
    """
    size, links, neighbours = graph.size, graph.links, graph.neighbours()
    if len(links) != size - 1 or any(len(near) > 2 for near in neighbours):
        return None
    path = [min(range(size), key=lambda v: len(neighbours[v]))]
    while onward := [v for v in neighbours[path[-1]] if v not in path[-2:]]:
        path.append(onward[0])
    if len(path) < size:
        return None
    forwards = len(set(pairwise(path)) & set(links))
    return path if path == sorted(path) or 2 * forwards >= len(links) else path[::-1]

"""A graph in rows: Graphviz chooses each node's row and its order in it, and least squares its place along the row."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, pairwise, product
from typing import NamedTuple, TypeAlias

from bnsym.document.blocks import Figure

Link: TypeAlias = tuple[int, int]

_MOST_WAYPOINTS = 600
_MOST_STRAIGHTENED = 20
_MOST_SWEEPS = 150


class Layers(NamedTuple):
    """Nodes are numbered from 0. Higher numbers are waypoints, which keep room for an edge that crosses a row."""

    rows: Sequence[Sequence[int]]
    trails: Mapping[Link, Sequence[int]]  # each link from its tail, through its waypoints, to its head


def numbered(figure: Figure) -> list[Link]:
    """The figure's edges between numbers, as Graphviz is never handed a user's names."""
    number = {name: i for i, name in enumerate(figure.nodes)}
    return [(number[edge.tail], number[edge.head]) for edge in figure.edges]


def skeleton(figure: Figure) -> tuple[Link, ...]:
    """The links that decide the rows. A dashed line with no arrow is an addition to a graph, and moves nothing."""
    links = zip(numbered(figure), figure.edges)
    return tuple(sorted({link for link, edge in links if edge.directed or edge.style != "dashed"}))


def bare_path(count: int, links: Sequence[Link]) -> list[int] | None:
    """The nodes from end to end, if the links join them in one line. It runs the way that most links point."""
    neighbours: list[list[int]] = [[] for _ in range(count)]
    for u, v in links:
        neighbours[u].append(v)
        neighbours[v].append(u)
    if len(links) != count - 1 or any(len(near) > 2 for near in neighbours):
        return None
    path = [min(range(count), key=lambda v: len(neighbours[v]))]
    while onward := [v for v in neighbours[path[-1]] if v not in path[-2:]]:
        path.append(onward[0])
    if len(path) < count:
        return None
    return path if 2 * len(set(pairwise(path)) & set(links)) >= len(links) else path[::-1]


def graphviz(
    program: str, nodes: Iterable[Mapping[str, object]], links: Iterable[Link], **settings: object
) -> tuple[list[complex], dict[Link, list[complex]]]:
    """Where the program puts each node, and the control points of each edge that it routes."""
    from pygraphviz import AGraph

    def points(text: str) -> list[complex]:
        return [complex(*map(float, point.split(","))) for point in text.split()]

    graph = AGraph(directed=True, **settings)
    graph.node_attr.update(label="", fixedsize="true")
    graph.edge_attr.update(dir="none", headclip="false", tailclip="false")
    for v, attributes in enumerate(nodes):
        graph.add_node(v, **attributes)
    graph.add_edges_from(links)
    graph.layout(program)
    places = [points(node.attr["pos"])[0] for node in graph.nodes()]
    routes = {(int(edge[0]), int(edge[1])): points(edge.attr["pos"] or "") for edge in graph.edges()}
    graph.close()
    return places, routes


@lru_cache(maxsize=4096)
def layers(count: int, links: tuple[Link, ...]) -> Layers:
    rows = _rows(count, links)
    depth = {v: i for i, row in enumerate(rows) for v in row}
    if len(rows) > 2:
        _raise_slack(depth, links)
    crossed = [abs(depth[u] - depth[v]) - 1 for u, v in links]
    if not 0 < sum(crossed) <= _MOST_WAYPOINTS:
        return Layers(rows, {link: link for link in links})
    trails: dict[Link, Sequence[int]] = {}
    downward: list[Link] = []
    for (u, v), waypoints in zip(links, crossed):
        trail = trails[u, v] = (u, *range(count, count + waypoints), v)
        downward += pairwise(trail if depth[u] < depth[v] else trail[::-1])
        count += waypoints
    graph = Layers(_rows(count, downward), trails)
    return _straightened(graph, downward) if count <= _MOST_STRAIGHTENED else graph


def _straightened(graph: Layers, downward: Sequence[Link]) -> Layers:
    """Graphviz avoids only crossings, so it may leave a leaf where a long edge has to bend round it."""
    room = {v: 1.0 for row in graph.rows for v in row}

    def bend(graph: Layers) -> float:
        x = spread(graph, room, tolerance=0.01)
        return sum(abs(x[a] - 2 * x[b] + x[c]) for t in graph.trails.values() for a, b, c in zip(t, t[1:], t[2:]))

    def crossings(rows: Sequence[Sequence[int]]) -> int:
        at = {v: (i, j) for i, row in enumerate(rows) for j, v in enumerate(row)}
        ends = sorted((at[u], at[v]) for u, v in downward)
        return sum(lower > other for (_, lower), (_, other) in combinations(ends, 2))

    least, allowed = bend(graph), crossings(graph.rows)
    for i, row in enumerate(graph.rows):
        for v, place in product(row, range(len(row))):
            moved = [u for u in graph.rows[i] if u != v]
            moved.insert(place, v)
            trial = graph._replace(rows=[*graph.rows[:i], moved, *graph.rows[i + 1 :]])
            if trial != graph and crossings(trial.rows) <= allowed and (bent := bend(trial)) < least - 0.1:
                graph, least = trial, bent
    return graph


def _raise_slack(depth: dict[int, int], links: Sequence[Link]) -> None:
    """A node that could stand in several rows takes the highest, beside its siblings."""
    for v, level in depth.items():
        near = [depth[a + b - v] for a, b in links if v in (a, b)]
        above = [other for other in near if other < level]
        if above and 2 * len(above) == len(near):
            depth[v] = max(above) + 1


def _rows(count: int, links: Sequence[Link]) -> list[list[int]]:
    for side in (0, 1):  # a fork or a collider is not worth the time that Graphviz takes to load
        if len(hubs := {link[side] for link in links}) == 1 and len(links) == count - 1:
            rows = [[*hubs], [link[1 - side] for link in links]]
            return rows[::-1] if side else rows
    places, _ = graphviz("dot", [{}] * count, links, splines="none", nslimit=0, mclimit=1 if len(links) < 200 else 0.1)
    levels: dict[float, list[int]] = {}
    for v in sorted(range(count), key=lambda v: (-places[v].imag, places[v].real)):
        levels.setdefault(places[v].imag, []).append(v)
    return list(levels.values())


def spread(graph: Layers, room: Mapping[int, float], tolerance: float = 0.005) -> dict[int, float]:
    """Each item's place along its row, in the `room` that it needs, so that the edges' squared slants are least.

    That puts a fork midway over its children, and pulls a long edge straight.
    """
    neighbours: dict[int, list[int]] = {v: [] for row in graph.rows for v in row}
    for trail in graph.trails.values():
        for u, v in pairwise(trail):
            weight = 1 if len(trail) == 2 else 3
            neighbours[u] += [v] * weight
            neighbours[v] += [u] * weight
    packed = {}
    for row in graph.rows:
        edge = -sum(room[v] for v in row) / 2
        for v in row:
            packed[v], edge = edge + room[v] / 2, edge + room[v]
    place = dict(packed)
    for _ in range(_MOST_SWEEPS):
        before = dict(place)
        for row in graph.rows:
            pulls = [[place[u] - packed[v] for u in neighbours[v]] for v in row]
            for v, shift in zip(row, _rising_means(pulls)):
                place[v] = packed[v] + shift
        if all(abs(place[v] - before[v]) < tolerance for v in place):
            break
    return place


def _rising_means(samples: Sequence[Sequence[float]]) -> list[float]:
    """Isotonic regression, by pooling adjacent violators. An empty sample is pooled with the one before it."""
    pools: list[tuple[float, int, int]] = []
    for sample in samples:
        total, weight, size = sum(sample), len(sample), 1
        while pools and pools[-1][0] * weight >= total * pools[-1][1]:
            last = pools.pop()
            total, weight, size = total + last[0], weight + last[1], size + last[2]
        pools.append((total, weight, size))
    return [total / (weight or 1) for total, weight, size in pools for _ in range(size)]

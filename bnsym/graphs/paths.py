"""The paths between two sets of nodes, and what each trio on a path does."""

import heapq
import itertools
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from bnsym.graphs.dag import Dag


class Junction(NamedTuple):
    """The middle node of a trio."""

    node: str
    kind: Literal["chain", "fork", "collider"]
    open: bool
    opener: str | None = None  # the nearest observed node at or below a collider


class Path(NamedTuple):
    nodes: Sequence[str]
    junctions: Sequence[Junction]

    @property
    def open(self) -> bool:
        return all(junction.open for junction in self.junctions)


def openers(dag: Dag, observed: Iterable[str]) -> dict[str, str]:
    """The nearest observed node at or below each node that has one."""
    opener = {v: v for v in observed}
    queue = list(opener)
    for v in queue:
        for parent in dag.parents[v]:
            if parent not in opener:
                opener[parent] = opener[v]
                queue.append(parent)
    return opener


def classify(dag: Dag, paths: Iterable[Sequence[str]], observed: Iterable[str]) -> list[Path]:
    opener = openers(dag, observed)

    def junction(a: str, b: str, c: str) -> Junction:
        inward = [v for v in (a, c) if v in dag.parents[b]]
        if len(inward) == 2:
            return Junction(b, "collider", b in opener, opener.get(b))
        return Junction(b, "chain" if inward else "fork", opener.get(b) != b)

    return [Path(nodes, list(map(junction, nodes, nodes[1:], nodes[2:]))) for nodes in paths]


def shortest_paths(dag: Dag, x: Collection[str], y: Collection[str]) -> Iterator[list[str]]:
    """Every path from x to y with no inner node in either, shortest first.

    Yen's method, made lazy: a branch off a path that was found waits under a lower bound, and is searched only if
    that bound comes up. So a few paths are cheap however many there are.
    """
    starts, ends = set(x), set(y)

    def neighbours(v: str) -> list[str]:
        return [u for u in (*dag.parents[v], *dag.children[v]) if u not in starts]

    distance = dict.fromkeys(y, 0)
    queue = list(distance)
    for v in queue:
        fresh = [u for u in neighbours(v) if u not in distance]
        distance.update(dict.fromkeys(fresh, distance[v] + 1))
        queue += fresh

    # Each entry: a bound on the length, whether it is only a bound, then a path, how much of it is kept, and the rest.
    heap: list[tuple[int, bool, int, dict[str, int], int, list[str]]] = []
    ticket = itertools.count()

    def branch(places: dict[str, int], v: str, taken: str | None) -> None:
        for u in neighbours(v):
            if u != taken and u in distance and places.get(u, len(places)) > places[v]:
                heapq.heappush(heap, (places[v] + 1 + distance[u], True, next(ticket), places, places[v] + 1, [u]))

    for v in x:
        branch({v: 0}, v, None)
    while heap:
        _, unsearched, _, places, kept, rest = heapq.heappop(heap)
        if not unsearched:
            path = [*itertools.islice(places, kept), *rest]
            yield path
            places = {v: i for i, v in enumerate(path)}
            for v, taken in itertools.pairwise(rest):
                branch(places, v, taken)
        elif found := _nearest(rest[0], ends, neighbours, distance, places, kept):
            heapq.heappush(heap, (kept + len(found) - 1, False, next(ticket), places, kept, found))


def extends(dag: Dag, path: Sequence[str], x: Collection[str], y: Collection[str]) -> bool:
    """Whether it is part of a longer path from x to y, which `shortest_paths` leaves out."""
    for end, side in ((path[0], x), (path[-1], y)):
        seen, queue = set(path), [end] if len(side) > 1 else []
        for v in queue:
            fresh = [u for u in (*dag.parents[v], *dag.children[v]) if u not in seen]
            seen.update(fresh)
            queue += fresh
        if not set(side).isdisjoint(queue[1:]):
            return True
    return False


def _nearest(
    start: str,
    ends: Collection[str],
    neighbours: Callable[[str], list[str]],
    distance: Mapping[str, int],
    places: Mapping[str, int],
    kept: int,
) -> list[str]:
    """A* to the ends, avoiding the first `kept` nodes of a path."""
    before: dict[str, str | None] = {}
    heap: list[tuple[int, int, str, str | None]] = [(distance[start], distance[start], start, None)]
    while heap:
        bound, left, v, previous = heapq.heappop(heap)
        if v in before:
            continue
        before[v] = previous
        if v in ends:
            path = [v]
            while (previous := before[path[-1]]) is not None:
                path.append(previous)
            return path[::-1]
        for u in neighbours(v):
            if u not in before and places.get(u, kept) >= kept:
                heapq.heappush(heap, (bound - left + 1 + distance[u], distance[u], u, v))
    return []

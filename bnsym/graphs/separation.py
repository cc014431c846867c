"""d-separation. It guides the search for proofs; it proves nothing itself."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial, reduce
from operator import or_
from typing import NamedTuple, TypeAlias
from weakref import WeakKeyDictionary, proxy

from bnsym.graphs.dag import Dag

Visit: TypeAlias = tuple[str, bool]  # a node, and whether the ball came to it from a child
SeparationTest: TypeAlias = Callable[[Iterable[str], Iterable[str], Collection[str]], bool]

_LONGEST_TAIL = 10  # nodes; past it, Bayes-ball's own path will be the simpler one
_MOST_MASKED = 2000  # nodes; the bits of their ancestors take space that grows with the square
_tests: WeakKeyDictionary[Dag, SeparationTest] = WeakKeyDictionary()


class OpenPath(NamedTuple):
    nodes: list[str]
    tails: dict[str, list[str]]  # for each collider, a directed path from it to an observed node


def separated(dag: Dag, x: Iterable[str], y: Iterable[str], z: Iterable[str] = ()) -> bool:
    return separation_test(dag)(x, y, tuple(z))


def separation_test(dag: Dag) -> SeparationTest:
    if dag not in _tests:
        _tests[dag] = _by_ancestors(dag) if len(dag.order) <= _MOST_MASKED else partial(_by_bouncing, proxy(dag))
    return _tests[dag]


def connected(dag: Dag, x: Iterable[str], z: Iterable[str] = ()) -> set[str]:
    """The nodes outside z that some open path joins to x, and x itself."""
    observed = set(z)
    # The ball goes up, and then down. From each observed node that it comes down to, it goes up again.
    rising, risen, fallen = list(x), set[str](), set[str]()
    while rising:
        above = _spread(dag.parents, rising, observed, risen)
        below = _spread(
            dag.children, [u for v in above if v not in observed for u in dag.children[v]], observed, fallen
        )
        rising = [parent for v in below if v in observed for parent in dag.parents[v]]
    return (risen | fallen) - observed


def _spread(ahead: Mapping[str, Sequence[str]], start: list[str], stops: set[str], seen: set[str]) -> list[str]:
    """The nodes that are newly reached, which join `seen`."""
    new = []
    for v in start:
        if v not in seen:
            seen.add(v)
            new.append(v)
            if v not in stops:
                start += ahead[v]
    return new


def last_blocks(dag: Dag, x: Sequence[str], y: Sequence[str], z: Collection[str]) -> set[str]:
    """Nodes at one of which every path from x to y is blocked, where z d-separates them.

    Take the last trio of a path whose middle the ball reaches from x in the way that the path does. It is blocked.
    """
    observed = set(z)
    visits = {visit for visit, _ in _bounce(dag, x, observed)}
    ahead = {(v, from_child) for v in y for from_child in (True, False)}  # visits from which y can be reached
    todo, found = list(ahead), set()
    for v, from_child in todo:
        for u in dag.children[v] if from_child else dag.parents[v]:
            for visit in ((u, True), (u, False)):
                if visit in visits:
                    found.add(u)
                elif visit not in ahead:
                    ahead.add(visit)
                    todo.append(visit)
    return found


def open_path(dag: Dag, x: Iterable[str], y: Collection[str], z: Iterable[str] = ()) -> OpenPath | None:
    """From a shortest open walk. Because it is shortest, the tails meet neither the path nor one another."""
    targets, observed = set(y), set(z)
    before: dict[Visit, Visit | None] = {}
    visit: Visit | None
    for visit, previous in _bounce(dag, x, observed):
        before[visit] = previous
        if visit[0] in targets:
            break
    else:
        return None
    walk = []
    while visit:
        walk.append(visit[0])
        visit = before[visit]
    walk.reverse()
    last = {v: i for i, v in enumerate(walk)}
    path, i = OpenPath([], {}), 0
    while i < len(walk):
        v = walk[i]
        path.nodes.append(v)
        if last[v] > i or v in observed:  # a second visit means that the ball went down to an observed node and back
            path.tails[v] = walk[i : (i + last[v]) // 2 + 1]
        i = last[v] + 1
    return path


def with_tails(dag: Dag, path: Sequence[str], z: Collection[str], avoid: Iterable[str]) -> OpenPath | None:
    """An open path with a tail for each collider, if the nearest ones meet nothing else."""
    tails, used = {}, {*path, *avoid}
    for a, v, b in zip(path, path[1:], path[2:]):
        if {a, b} <= set(dag.parents[v]):
            routes = {v: [v]}
            queue = [v]
            for u in queue:
                if u in z:
                    break
                fresh = [child for child in dag.children[u] if child not in used and child not in routes]
                routes.update((child, [*routes[u], child]) for child in fresh if len(routes[u]) < _LONGEST_TAIL)
                queue += filter(routes.__contains__, fresh)
            else:
                return None
            tails[v] = routes[u]
            used.update(routes[u])
    return OpenPath(list(path), tails)


def blanket(dag: Dag, v: str) -> tuple[list[str], list[str], list[str]]:
    """The parents, the children, and the children's other parents that are neither."""
    parents, children = dag.parents[v], dag.children[v]
    others = {p for child in children for p in dag.parents[child]}.difference([v], parents, children)
    return dag.sorted(parents), children, dag.sorted(others)


def _by_ancestors(dag: Dag) -> SeparationTest:
    """From x, from y and from each observed node, go up as far as is unobserved. x and y are connected exactly if
    their sets are joined through sets that overlap. With each node's ancestors as bits, most climbs are one step.
    """
    parents, bit = dag.parents, {v: 1 << i for v, i in dag.rank.items()}
    ancestors: dict[str, int] = {}
    earlier: dict[str, int] = {}  # the same, without the node itself
    for v in dag.order:
        earlier[v] = reduce(or_, map(ancestors.__getitem__, parents[v]), 0)
        ancestors[v] = earlier[v] | bit[v]

    def above(start: Iterable[str], observed: int, goal: int) -> int:
        """It may stop once it meets the goal."""
        found, todo = 0, [*start]
        for v in todo:
            if not ancestors[v] & observed:
                found |= ancestors[v]
                if found & goal:
                    break
            elif not bit[v] & (observed | found):
                found |= bit[v]
                todo += parents[v]
        return found

    def test(x: Iterable[str], y: Iterable[str], z: Collection[str]) -> bool:
        observed = above_observed = 0
        for v in z:
            observed |= bit[v]
            above_observed |= earlier[v]
        goal = above(y, observed, 0)
        reached, before = above(x, observed, goal), 0
        if reached & goal:
            return False
        if not (reached & above_observed and goal & above_observed):
            return True
        links = []
        for v in z:
            link = above(parents[v], observed, 0) if earlier[v] & observed else earlier[v]
            if link & reached and link & goal:
                return False
            links.append(link)
        while reached != before:
            before = reached
            for link in links:
                if link & reached:
                    reached |= link
        return not reached & goal

    return test


def _by_bouncing(dag: Dag, x: Iterable[str], y: Iterable[str], z: Collection[str]) -> bool:
    return connected(dag, x, z).isdisjoint(y)


def _bounce(dag: Dag, start: Iterable[str], observed: Collection[str]) -> Iterator[tuple[Visit, Visit | None]]:
    """Bayes-ball: each visit, nearest first, with the visit that led to it."""
    queue: list[tuple[Visit, Visit | None]] = [((v, True), None) for v in start]
    seen = {visit for visit, _ in queue}
    for visit, previous in queue:
        yield visit, previous
        v, from_child = visit
        goes_up = not from_child if v in observed else from_child  # it bounces off an observed collider
        onward = [(p, True) for p in dag.parents[v]] if goes_up else []
        if v not in observed:
            onward += [(child, False) for child in dag.children[v]]
        for step in onward:
            if step not in seen:
                seen.add(step)
                queue.append((step, visit))

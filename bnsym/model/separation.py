"""d-separation, by Bayes-ball. It guides the search for proofs; it proves nothing itself."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple, TypeAlias

from bnsym.kernel.dag import Dag
from bnsym.model.network import Network

Visit: TypeAlias = tuple[str, bool]  # a node, and whether the ball came to it from a child


class OpenPath(NamedTuple):
    nodes: list[str]
    tails: dict[str, list[str]]  # for each collider, a directed path from it to an observed node


def separated(dag: Dag, x: Iterable[str], y: Iterable[str], z: Iterable[str] = ()) -> bool:
    targets = set(y)
    return not any(v in targets for (v, _), _ in _bounce(dag, x, set(z)))


def connected(dag: Dag, x: Iterable[str], z: Iterable[str] = ()) -> set[str]:
    """The nodes outside z that some open path joins to x, and x itself."""
    observed = set(z)
    return {v for (v, _), _ in _bounce(dag, x, observed)} - observed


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


def blanket(dag: Dag, v: str) -> tuple[list[str], list[str], list[str]]:
    """The parents, the children, and the children's other parents that are neither."""
    parents, children = dag.parents[v], dag.children[v]
    others = {p for child in children for p in dag.parents[child]}.difference([v], parents, children)
    return dag.sorted(parents), children, dag.sorted(others)


def without_constants(network: Network) -> Dag:
    """The graph with no edge at any node that has only one state. The joint factorizes over it just the same."""
    constant = {v for v, states in network.states.items() if len(states) == 1}
    if not constant:
        return network.dag
    return Dag({v: [p for p in ps if constant.isdisjoint((v, p))] for v, ps in network.parents.items()})


def _bounce(dag: Dag, start: Iterable[str], observed: Collection[str]) -> Iterator[tuple[Visit, Visit | None]]:
    """Each visit, nearest first, with the visit that led to it."""
    queue: list[tuple[Visit, Visit | None]] = [((v, True), None) for v in start]
    seen = {visit for visit, _ in queue}
    for visit, previous in queue:
        yield visit, previous
        v, from_child = visit
        onward = [(p, True) for p in dag.parents[v]] if from_child != (v in observed) else []
        if v not in observed:
            onward += [(child, False) for child in dag.children[v]]
        for step in onward:
            if step not in seen:
                seen.add(step)
                queue.append((step, visit))

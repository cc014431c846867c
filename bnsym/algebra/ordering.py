"""The plan of a variable elimination: what is multiplied, and what is summed out, in which order."""

from __future__ import annotations

import heapq
import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from bnsym import limits

Scope = tuple[str, ...]


class Bucket(NamedTuple):
    """A new factor over `scope`: the product of some earlier ones, with `var` summed out."""

    var: str
    inputs: list[int]  # the given factors are numbered first, then the buckets' results
    scope: Scope
    size: int  # entries in the product, before the sum


class Plan(NamedTuple):
    buckets: list[Bucket]
    remaining: list[int]  # the factors that no bucket takes


def plan(scopes: Sequence[Scope], kept: Collection[str], sizes: Mapping[str, int], first: Sequence[str] = ()) -> Plan:
    """Sums out every variable but the kept ones: `first` in that order, then always the one with the smallest result."""
    holders: dict[str, list[int]] = {}
    neighbours: dict[str, set[str]] = {}
    for i, scope in enumerate(scopes):
        for v in scope:
            if v in holders:
                holders[v].append(i)
                neighbours[v].update(scope)
            else:
                holders[v], neighbours[v] = [i], set(scope)
    rank = {v: i for i, v in enumerate(holders)}
    # Whole-number logarithms can be updated exactly, so a hub's weight is not added up again for each of its leaves.
    bits = {v: round(64 * math.log2(sizes[v])) for v in holders}
    weight = {v: sum(map(bits.__getitem__, near)) - bits[v] for v, near in neighbours.items() if v not in kept}
    heap = [(w, rank[v], v) for v, w in weight.items()]
    heapq.heapify(heap)
    forced = [v for v in reversed(first) if v in weight]
    buckets: list[Bucket] = []
    taken: set[int] = set()
    while weight:
        if forced:
            v = forced.pop()
        else:
            w, _, v = heapq.heappop(heap)
            if weight.get(v) != w:
                continue
        del weight[v]
        near = neighbours.pop(v)
        near.remove(v)
        size = sizes[v] * math.prod(map(sizes.__getitem__, near))
        if size > limits.FACTOR.most:
            refuse(size)
        inputs = [i for i in holders[v] if i not in taken]
        taken.update(inputs)
        for u in near:
            holders[u].append(len(scopes) + len(buckets))
            fresh = near - neighbours[u]
            neighbours[u] |= fresh
            neighbours[u].remove(v)
            if u in weight:
                weight[u] += sum(map(bits.__getitem__, fresh)) - bits[v]
                heapq.heappush(heap, (weight[u], rank[u], u))
        buckets.append(Bucket(v, inputs, tuple(sorted(near, key=rank.__getitem__)), size))
    return Plan(buckets, [i for i in range(len(scopes) + len(buckets)) if i not in taken])


def refuse(size: int) -> None:
    fix = "Observe more nodes, or ask about fewer. bnsym does not approximate."
    limits.FACTOR.enforce(size, "a factor that this question needs", fix)

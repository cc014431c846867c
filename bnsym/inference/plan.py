"""The plan of a variable elimination: what is multiplied, and what is taken out, in which order."""

from collections.abc import Collection, Mapping, Sequence
from copy import copy
from heapq import heapify, heappop, heappush
from itertools import chain
from math import prod
from typing import NamedTuple, Self, TypeAlias

from bnsym import limits

Sizes: TypeAlias = Mapping[str, int]  # how many states each variable has

_FIX = "Observe more nodes, or ask about fewer. bnsym does not approximate."
# Entries for each variable, at which another order saves more than it costs to find: in integers, and in floats.
_WORTH_A_SECOND_TRY, _WORTH_IT_IN_FLOATS = 500, 80_000
_WORTH_A_SWEEP = 50_000
_MOST_NEIGHBOURS = 32  # more are past any limit, and a hub must not be measured again for each of its leaves
_COST_OF_A_HUB = 2**128  # for each neighbour, so that hubs come last
_COST_OF_COMING_LAST = 2**1024  # above any other cost
_COST_OF_FILL = 2**40  # above any factor's size, so that size only breaks ties


class Bucket(NamedTuple):
    """A new factor over `scope`: the product of some earlier ones, with `var` taken out."""

    var: str
    inputs: list[int]  # the given factors are numbered first, then the buckets' results
    scope: tuple[str, ...]  # in no particular order
    size: int  # entries in the product, before `var` is taken out


class Plan:
    """Takes out every variable of the scopes but the kept ones: those in `first` in that order, and then greedily.

    Those that are `maximized` come after all the others, since a sum must be taken before a maximum.
    It knows nothing of what the factors hold. One that is past the limits is refused.
    """

    def __init__(
        self,
        scopes: Sequence[Collection[str]],
        sizes: Sizes,
        kept: Sequence[str] = (),
        first: Sequence[str] = (),
        maximized: Collection[str] = (),
        for_floats: bool = False,
    ) -> None:
        self.sizes, self.kept, self.maximized = sizes, kept, frozenset(maximized)
        self._scopes, self._first = scopes, first
        self.buckets, self.remaining, self.work = _greedy(
            scopes, sizes, set(kept), first, self.maximized, by_fill=False
        )
        self._is_settled = not self._exceeds(_WORTH_A_SECOND_TRY)
        if not self._is_settled and (
            not for_floats or self._exceeds(_WORTH_IT_IN_FLOATS) or self.work > limits.FACTOR.most
        ):
            self._try_other_orders()

    def settled(self) -> Self:
        """The plan that it would have been, had it not been made for floats."""
        if self._is_settled:
            return self
        better = copy(self)
        better._try_other_orders()
        return better

    def _exceeds(self, entries: int) -> bool:
        return self.work > entries * (len(self.buckets) + 5)

    def _try_other_orders(self) -> None:
        self._try(self._first, by_fill=True)
        if self._exceeds(_WORTH_A_SWEEP) and not self.maximized:
            # On a grid, a greedy choice starts from every corner, and the fronts are wide where they meet.
            self._try([*dict.fromkeys(chain(self._first, *self._scopes))], by_fill=False)
        self._is_settled = True
        check_size(max(bucket.size for bucket in self.buckets))
        limits.WORK.enforce(self.work, "this elimination", _FIX)

    def _try(self, first: Sequence[str], by_fill: bool) -> None:
        attempt = _greedy(self._scopes, self.sizes, set(self.kept), first, self.maximized, by_fill)
        if attempt.work < self.work:
            self.buckets, self.remaining, self.work = attempt


def check_size(entries: int) -> None:
    limits.FACTOR.enforce(entries, "a factor that this question needs", _FIX)


class _Attempt(NamedTuple):
    buckets: list[Bucket]
    remaining: list[int]  # the factors that no bucket takes
    work: int  # entries in all the products


def _greedy(
    scopes: Sequence[Collection[str]],
    sizes: Sizes,
    kept: Collection[str],
    first: Sequence[str],
    last: Collection[str],
    by_fill: bool,
) -> _Attempt:
    """Takes the variable that leaves the smallest factor or, by fill, joins the fewest pairs of states anew.

    It stops at a factor that is past the limit.
    """
    holders, neighbours = _interactions(scopes)
    size_of, most = sizes.__getitem__, limits.FACTOR.most

    def cost(v: str) -> int:
        near = neighbours[v]
        if len(near) > _MOST_NEIGHBOURS:
            own = len(near) * _COST_OF_A_HUB
        else:
            own = prod(map(size_of, near)) // sizes[v]
            if by_fill:
                own += _COST_OF_FILL * sum([sizes[u] * sum(map(size_of, near - neighbours[u])) for u in near])
        return own + _COST_OF_COMING_LAST if v in last else own

    # Of equal costs, the variable that was mentioned first wins. The heap also holds costs that are out of date.
    waiting = {v: (cost(v), mention, v) for mention, v in enumerate(holders) if v not in kept}
    heap = list(waiting.values())
    heapify(heap)
    forced = [v for v in reversed(first) if v in waiting]
    buckets: list[Bucket] = []
    number, work = len(scopes), 0
    unused = set(range(number))
    while waiting:
        if forced:
            v = forced.pop()
        else:
            cheapest = heappop(heap)
            v = cheapest[2]
            if waiting.get(v) is not cheapest:
                continue
        del waiting[v]
        near = neighbours[v]
        size = prod(map(size_of, near))
        work += size
        near.remove(v)
        inputs = [i for i in holders[v] if i in unused]
        buckets.append(Bucket(v, inputs, tuple(near), size))
        if size > most:
            return _Attempt(buckets, [], work + limits.WORK.most)
        unused.difference_update(inputs)
        unused.add(number)
        for u in near:
            holders[u].append(number)
            joined = neighbours[u]
            joined |= near
            joined.remove(v)
        for u in near:
            if u in waiting:
                waiting[u] = fresh = cost(u), waiting[u][1], u
                heappush(heap, fresh)
        number += 1
    return _Attempt(buckets, sorted(unused), work)


def _interactions(scopes: Sequence[Collection[str]]) -> tuple[dict[str, list[int]], dict[str, set[str]]]:
    """For each variable, the factors that have it, and all the variables that those have."""
    holders: dict[str, list[int]] = {}
    neighbours: dict[str, set[str]] = {}
    for i, scope in enumerate(scopes):
        for v in scope:
            if v in holders:
                holders[v].append(i)
                neighbours[v].update(scope)
            else:
                holders[v], neighbours[v] = [i], set(scope)
    return holders, neighbours

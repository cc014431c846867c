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
# Entries for each variable, at which another order saves more than it costs to find.
_WORTH_A_SECOND_TRY, _WORTH_A_THIRD_TRY, _WORTH_A_SWEEP = 500, 2000, 50_000
_SMALL = 128, 512, 2048  # entries of the products that a rough plan takes as they come, in each of its passes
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


class _Attempt(NamedTuple):
    buckets: list[Bucket]
    remaining: list[int]  # the factors that no bucket takes
    work: int  # entries in all the products


class Plan:
    """Takes out every variable of the scopes but the kept ones: those in `first` in that order, and then greedily.

    Those that are `maximized` come after all the others, since a sum must be taken before a maximum.
    It knows nothing of what the factors hold. One that is past the limits is refused.
    A `rough` one is made sooner, and may take more products. It is never refused, and has no `first` or maxima.
    """

    def __init__(
        self,
        scopes: Sequence[Collection[str]],
        sizes: Sizes,
        kept: Sequence[str] = (),
        first: Sequence[str] = (),
        maximized: Collection[str] = (),
        rough: bool = False,
    ) -> None:
        self.sizes, self.kept, self.maximized = sizes, kept, frozenset(maximized)
        self.scopes, self.is_rough, self._first = scopes, rough, first
        if rough:
            self.buckets, self.remaining, self.work = _small_as_they_come(scopes, sizes, kept)
            return
        self.buckets, self.remaining, self.work = self._in_order(first, by_fill=False)
        if self.is_wide:
            self._try_other_orders()
            check_size(max(bucket.size for bucket in self.buckets))
            limits.WORK.enforce(self.work, "this elimination", _FIX)

    @property
    def is_wide(self) -> bool:
        """Whether the integers take longer to multiply than another order takes to find."""
        return self.exceeds(_WORTH_A_SECOND_TRY)

    def exceeds(self, entries: int) -> bool:
        """For each variable."""
        return self.work > entries * (len(self.buckets) + 5)

    def narrowed(self, sizes: Sizes) -> Self:
        """For the same factors, with fewer states of the variables that are taken out."""
        narrow = copy(self)
        narrow.sizes = sizes
        narrow.buckets = [
            Bucket(var, inputs, scope, prod(map(sizes.__getitem__, scope), start=sizes[var]))
            for var, inputs, scope, _ in self.buckets
        ]
        narrow.work = sum([bucket.size for bucket in narrow.buckets])
        if narrow.is_rough and narrow.is_wide:
            narrow._try((), by_fill=False)
            if narrow.exceeds(_WORTH_A_THIRD_TRY):
                narrow._try_other_orders()
        return narrow

    def _try_other_orders(self) -> None:
        self._try(self._first, by_fill=True)
        if self.exceeds(_WORTH_A_SWEEP) and not self.maximized:
            # On a grid, a greedy choice starts from every corner, and the fronts are wide where they meet.
            self._try([*dict.fromkeys(chain(self._first, *self.scopes))], by_fill=False)

    def _try(self, first: Sequence[str], by_fill: bool) -> None:
        attempt = self._in_order(first, by_fill)
        if attempt.work < self.work:
            self.buckets, self.remaining, self.work = attempt

    def _in_order(self, first: Sequence[str], by_fill: bool) -> _Attempt:
        scopes = dict(enumerate(self.scopes))
        return _greedy(scopes, len(scopes), self.sizes, set(self.kept), first, self.maximized, by_fill)


def check_size(entries: int) -> None:
    limits.FACTOR.enforce(entries, "a factor that this question needs", _FIX)


def _small_as_they_come(scopes: Sequence[Collection[str]], sizes: Sizes, kept: Collection[str]) -> _Attempt:
    """Takes out each variable whose product is small, the last that was mentioned first. The rest go greedily."""
    holders: dict[str, set[int]] = {}
    for i, scope in enumerate(scopes):
        for v in scope:
            if v in holders:
                holders[v].add(i)
            else:
                holders[v] = {i}
    scopes, size_of = list(scopes), sizes.__getitem__
    unused, buckets, work = set(range(len(scopes))), [], 0
    waiting = [v for v in reversed(holders) if v not in kept]
    for most in _SMALL:
        larger = []
        for v in waiting:
            inputs = holders[v]
            near = set().union(*map(scopes.__getitem__, inputs))
            size = prod(map(size_of, near))
            if size > most:
                larger.append(v)
                continue
            near.remove(v)
            number = len(scopes)
            for u in near:
                held = holders[u]
                held -= inputs
                held.add(number)
            unused -= inputs
            unused.add(number)
            scopes.append(near)
            buckets.append(Bucket(v, [*inputs], tuple(near), size))
            work += size
        if not larger:
            return _Attempt(buckets, [*unused], work)
        waiting = larger
    rest = _greedy({i: sorted(scopes[i]) for i in unused}, len(scopes), sizes, kept)
    return _Attempt(buckets + rest.buckets, rest.remaining, work + rest.work)


def _greedy(
    scopes: Mapping[int, Collection[str]],
    number: int,
    sizes: Sizes,
    kept: Collection[str],
    first: Sequence[str] = (),
    last: Collection[str] = (),
    by_fill: bool = False,
) -> _Attempt:
    """Takes the variable that leaves the smallest factor or, by fill, joins the fewest pairs of states anew.

    New factors are numbered from `number`. It stops at one that is past the limit.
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
    unused, work = set(scopes), 0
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


def _interactions(scopes: Mapping[int, Collection[str]]) -> tuple[dict[str, list[int]], dict[str, set[str]]]:
    """For each variable, the factors that have it, and all the variables that those have."""
    holders: dict[str, list[int]] = {}
    neighbours: dict[str, set[str]] = {}
    for i, scope in scopes.items():
        for v in scope:
            if v in holders:
                holders[v].append(i)
                neighbours[v].update(scope)
            else:
                holders[v], neighbours[v] = [i], set(scope)
    return holders, neighbours

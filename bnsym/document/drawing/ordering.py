"""The order along each row, for few crossings: sweeps by barycentre and then sifting, from several starts."""

from __future__ import annotations

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, combinations
from random import Random
from typing import TypeAlias

from bnsym.document.drawing.graph import Link

RowOrders: TypeAlias = list[list[int]]

_MOST_STARTS = 16
_EFFORT = 1500  # starts times links, so that a big graph gets fewer starts
_SWEEPS = 3
_MOST_SIFTINGS = 6


class Ordering:
    """For items in given rows, and links that each go from one row to the next."""

    def __init__(self, rank: Sequence[int], links: Sequence[Link]) -> None:
        self._rank = rank
        self._starts = max(1, min(_MOST_STARTS, len(links), _EFFORT // (len(links) + 1)))
        self._above: list[list[int]] = [[] for _ in rank]
        self._below: list[list[int]] = [[] for _ in rank]
        for u, v in links:
            self._below[u].append(v)
            self._above[v].append(u)

    def least_crossed(self) -> list[RowOrders]:
        """The orders with the fewest crossings that were found. If the first to hand has none, it is the only one."""
        found: dict[int, list[RowOrders]] = {}
        tried: list[RowOrders] = []
        for first in self._first_orders():
            if not found and self.crossings(first) == 0:
                return [first]
            if first in tried:
                continue
            tried.append(first)
            rows = self._sifted(self._swept(first))
            alike = found.setdefault(self.crossings(rows), [])
            if rows not in alike and [row[::-1] for row in rows] not in alike:
                alike.append(rows)
        return found[min(found)]

    def crossings(self, rows: RowOrders) -> int:
        place = _places(rows).__getitem__
        total = 0
        for row in rows:
            ends: list[int] = []
            for u in row if len(row) > 1 else ():
                for end in sorted(map(place, self._below[u])):
                    total += len(ends) - bisect_right(ends, end)
                    insort(ends, end)
        return total

    def _first_orders(self) -> Iterator[RowOrders]:
        """Depth-first orders, in which a tree has no crossing and separate parts stand apart."""
        random = Random(0)
        priority: Sequence[float] = range(len(self._rank))
        for _ in range(self._starts):
            rows: RowOrders = [[] for _ in range(max(self._rank) + 1)]
            stack = sorted(range(len(self._rank)), key=priority.__getitem__, reverse=True)
            seen = set()
            while stack:
                v = stack.pop()
                if v not in seen:
                    seen.add(v)
                    rows[self._rank[v]].append(v)
                    stack += sorted(self._above[v] + self._below[v], key=priority.__getitem__, reverse=True)
            yield rows
            priority = [random.random() for _ in self._rank]

    def _swept(self, rows: RowOrders) -> RowOrders:
        """The best order that is met in sorting the rows by the ones above, then by the ones below, and so on."""
        best, fewest = rows, self.crossings(rows)
        for _ in range(_SWEEPS):
            for neighbours, way in ((self._above, 1), (self._below, -1)):
                if fewest == 0:
                    return best
                place, swept = _places(rows), []
                for row in rows[::way]:
                    swept.append(_by_barycentre(row, neighbours, place))
                    place.update(_places(swept[-1:]))
                rows = swept[::way]
                crossings = self.crossings(rows)
                if crossings < fewest:
                    best, fewest = rows, crossings
        return best

    def _sifted(self, rows: RowOrders) -> RowOrders:
        """Each item in turn moves to the best place in its row.

        Ties go left on one pass and right on the next. That lets a long edge slide past a node, one row at a time.
        """
        best, fewest, idle = rows, self.crossings(rows), 0
        for turn in range(_MOST_SIFTINGS):
            if fewest == 0 or idle == 2:
                break
            place, sifted = _places(rows), []
            for row in rows:
                sifted.append(self._sifted_row(row, place, leftwards=turn % 2 == 0))
                place.update(_places(sifted[-1:]))
            rows, idle = sifted, idle + 1
            crossings = self.crossings(rows)
            if crossings < fewest:
                best, fewest, idle = rows, crossings, 0
        return best

    def _sifted_row(self, row: Sequence[int], place: Mapping[int, int], leftwards: bool) -> list[int]:
        if len(row) == 1:
            return list(row)
        passing = {v: dict.fromkeys(row, 0) for v in row}  # the crossings that v gains by passing u from left to right
        for neighbours in (self._above, self._below):
            ends = {v: sorted(place[u] for u in neighbours[v]) for v in row if neighbours[v]}
            for (v, mine), (u, theirs) in combinations(ends.items(), 2):
                for end in mine:
                    gain = len(theirs) - bisect_right(theirs, end) - bisect_left(theirs, end)
                    passing[v][u] += gain
                    passing[u][v] -= gain
        order = list(row)
        for v in row:
            order.remove(v)
            costs = list(accumulate((passing[v][u] for u in order), initial=0))
            least = min(costs)
            places = [i for i, cost in enumerate(costs) if cost == least]
            order.insert(places[0] if leftwards else places[-1], v)
        return order


def _places(rows: RowOrders) -> dict[int, int]:
    return {v: i for row in rows for i, v in enumerate(row)}


def _by_barycentre(row: Sequence[int], neighbours: Sequence[Sequence[int]], place: Mapping[int, int]) -> list[int]:
    """An item with no neighbour on that side stays where it is."""
    centre = {v: sum(map(place.__getitem__, neighbours[v])) / len(neighbours[v]) for v in row if neighbours[v]}
    moving = iter(sorted(centre, key=centre.__getitem__))
    return [next(moving) if v in centre else v for v in row]

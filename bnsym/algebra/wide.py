"""Products too wide for lists. numpy finds the entries that are not zero, and only those are multiplied."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bnsym.algebra.factors import Factor, Sizes, dense

Live: TypeAlias = Mapping[str, Sequence[int]]  # for some variables, the only states that count
_Array: TypeAlias = NDArray[Any]
_FEWEST_FOR_FLINT = 1500  # multiplications in one matrix product that repay the conversion
_FEWEST_KEPT = 200  # entries in a result that stays in numpy
_LONG = 1000  # bits, past which FLINT multiplies faster than Python


class Entries(Sequence[Any]):
    """A factor's values, and beside them which are not zero. Integers may be FLINT's inside, but never outside."""

    def __init__(self, values: _Array, nonzero: _Array, whole: bool) -> None:
        self.values, self.nonzero, self.whole = values, nonzero, whole

    @classmethod
    def of(cls, values: Sequence[Any]) -> Entries:
        if isinstance(values, Entries):
            return values
        array = np.fromiter(values, object, len(values))
        return cls(array, array.astype(bool), set(map(type, values)) == {int})

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[Any]:
        return map(int, self.values) if self.whole else iter(self.values)

    def __getitem__(self, i: Any) -> Any:
        if isinstance(i, slice):
            return Entries(self.values[i], self.nonzero[i], self.whole)
        return int(self.values[i]) if self.whole else self.values[i]


def summed_out(factors: Iterable[Factor], var: str, sizes: Sizes, live: Live) -> Factor:
    """Two at a time, smallest first, with the sum taken in the last product."""
    waiting = list(factors)
    if len(waiting) == 1:
        waiting.append(Factor({}, [1]))
    while len(waiting) > 2:
        waiting.sort(key=lambda factor: -_size(factor.strides, sizes))
        a = waiting.pop()
        cheapest = min(range(len(waiting))[-8:], key=lambda i: _size(a.strides | waiting[i].strides, sizes))
        waiting.append(_contracted(a, waiting.pop(cheapest), [], sizes, live))
    return _contracted(waiting[0], waiting[1], [var], sizes, live)


def _contracted(a: Factor, b: Factor, summed: list[str], sizes: Sizes, live: Live) -> Factor:
    """out[n, i, j] = Σ_k a[n, i, k] b[n, j, k], where each letter stands for a group of variables."""
    shared = [v for v in a.strides if v in b.strides and v not in summed]
    own_a, own_b = ([v for v in factor.strides if v not in shared and v not in summed] for factor in (a, b))
    left, right = Entries.of(a.values), Entries.of(b.values)
    at_left = _places(a.strides, (shared, own_a, summed), sizes, live)
    at_right = _places(b.strides, (shared, own_b, summed), sizes, live)
    (n, i, k), j, whole = at_left.shape, at_right.shape[1], left.whole and right.whole
    hits = (left.nonzero.take(at_left)[:, :, None, :] & right.nonzero.take(at_right)[:, None, :, :]).ravel()
    if whole and i * j * k >= _FEWEST_FOR_FLINT and np.count_nonzero(hits) > 1.5 * n * (i * k + j * k + i * j):
        cells = np.flatnonzero(hits.reshape(-1, k).any(axis=1))
        totals = _matrix_products(left.values.take(at_left), right.values.take(at_right)).take(cells)
    else:
        cell, term = np.divmod(np.flatnonzero(hits), k)
        row, column = np.divmod(cell, j)
        products = _hastened(left).take(at_left.take(row * k + term))
        products *= _hastened(right).take(at_right.take((row // i * j + column) * k + term))
        firsts = np.flatnonzero(np.diff(cell, prepend=-1))
        cells, totals = cell[firsts], np.add.reduceat(products, firsts) if k > 1 and len(cell) else products
    scope = [*shared, *own_a, *own_b]
    size = _size(scope, sizes)
    out = dense(scope, entries := Entries(np.zeros(size, object), np.zeros(size, bool), whole), sizes)
    places = _places(out.strides, (scope, [], []), sizes, live).take(cells) if len(hits) < size * k else cells
    entries.values[places], entries.nonzero[places] = totals, True
    return out if size > _FEWEST_KEPT else Factor(out.strides, list(entries))


def _places(strides: Mapping[str, int], groups: Sequence[Sequence[str]], sizes: Sizes, live: Live) -> _Array:
    """Where a factor keeps its entry for each setting, with one axis for each of three groups of variables."""
    axes = []
    for group in groups:
        places = np.zeros(1, np.intp)
        for v in reversed(group):
            steps = [state * strides.get(v, 0) for state in live.get(v) or range(sizes[v])]
            places = np.add.outer(steps, places).ravel()
        axes.append(places)
    return np.add.outer(axes[0], np.add.outer(axes[1], axes[2]))


def _hastened(entries: Entries) -> _Array:
    """The values, as FLINT's integers if they are long."""
    sample = entries.values[entries.nonzero.argmax()]
    if not (entries.whole and isinstance(sample, int) and sample.bit_length() > _LONG):
        return entries.values
    from flint import fmpz

    return np.fromiter(map(fmpz, entries.values), object, len(entries))


def _matrix_products(lefts: _Array, rights: _Array) -> _Array:
    from flint import fmpz_mat

    products = (fmpz_mat(a.tolist()) * fmpz_mat(b.T.tolist()) for a, b in zip(lefts, rights))
    return np.fromiter(itertools.chain.from_iterable(product.entries() for product in products), object)


def _size(scope: Iterable[str], sizes: Sizes) -> int:
    return math.prod(map(sizes.__getitem__, scope))

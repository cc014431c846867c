"""Products too wide for lists. numpy finds the entries that are not zero, and only those are multiplied."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bnsym.algebra.factors import Factor, Sizes, dense

_Array: TypeAlias = NDArray[Any]
_FEWEST_FOR_FLINT = 1500  # multiplications in one matrix product that repay the conversion


class Entries(Sequence[Any]):
    """A factor's values, and beside them which are not zero."""

    def __init__(self, values: _Array, nonzero: _Array) -> None:
        self.values, self.nonzero = values, nonzero

    @classmethod
    def of(cls, values: Sequence[Any]) -> Entries:
        if isinstance(values, Entries):
            return values
        array = np.fromiter(values, object, len(values))
        return cls(array, array.astype(bool))

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.values)

    def __getitem__(self, i: Any) -> Any:
        return Entries(self.values[i], self.nonzero[i]) if isinstance(i, slice) else self.values[i]


def summed_out(factors: Iterable[Factor], var: str, sizes: Sizes, live: Mapping[str, Sequence[int]]) -> Factor:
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


def _contracted(a: Factor, b: Factor, summed: list[str], sizes: Sizes, live: Mapping[str, Sequence[int]]) -> Factor:
    """out[n, i, j] = Σ_k a[n, i, k] b[n, j, k], where each letter stands for a group of variables."""
    shared = [v for v in a.strides if v in b.strides and v not in summed]
    own = [[v for v in factor.strides if v not in shared and v not in summed] for factor in (a, b)]
    scope = [*shared, *own[0], *own[1]]
    left, right = Entries.of(a.values), Entries.of(b.values)
    at_left, at_right = (
        _places(factor.strides, (shared, some, summed), sizes, live) for factor, some in zip((a, b), own)
    )
    at_out = _places(
        dense(scope, range(size := _size(scope, sizes)), sizes).strides, (scope, [], []), sizes, live
    ).ravel()
    (n, i, k), j = at_left.shape, at_right.shape[1]
    hits = (left.nonzero.take(at_left)[:, :, None, :] & right.nonzero.take(at_right)[:, None, :, :]).ravel()
    if (
        min(i, j, k) > 2
        and i * j * k >= _FEWEST_FOR_FLINT
        and _is_dense(hits, n * (i * k + j * k + i * j))
        and _whole(left, right)
    ):
        cells = np.flatnonzero(hits.reshape(-1, k).any(axis=1))
        totals = _matrix_products(left.values.take(at_left), right.values.take(at_right)).take(cells)
    else:
        cell, term = np.divmod(np.flatnonzero(hits), k)
        row, column = np.divmod(cell, j)
        products = left.values.take(at_left.take(row * k + term))
        products *= right.values.take(at_right.take((row // i * j + column) * k + term))
        firsts = np.flatnonzero(np.diff(cell, prepend=-1)) if k > 1 else slice(None)
        cells, totals = cell[firsts], np.add.reduceat(products, firsts) if k > 1 and len(cell) else products
    out, places = Entries(np.zeros(size, object), np.zeros(size, bool)), at_out.take(cells)
    out.values[places], out.nonzero[places] = totals, True
    return dense(scope, out if size > 200 else out.values.tolist(), sizes)


def _places(
    strides: Mapping[str, int], groups: Sequence[Sequence[str]], sizes: Sizes, live: Mapping[str, Sequence[int]]
) -> _Array:
    """Where a factor keeps its entry for each setting, with one axis for each of three groups of variables."""
    axes = []
    for group in groups:
        places = np.zeros(1, np.intp)
        for v in reversed(group):
            steps = [state * strides.get(v, 0) for state in live.get(v) or range(sizes[v])]
            places = np.add.outer(steps, places).ravel()
        axes.append(places)
    return np.add.outer(axes[0], np.add.outer(axes[1], axes[2]))


def _is_dense(hits: _Array, conversions: int) -> bool:
    return bool(np.count_nonzero(hits) > 1.5 * conversions)


def _whole(*factors: Entries) -> bool:
    return all(set(map(type, factor.values)) == {int} for factor in factors)


def _matrix_products(lefts: _Array, rights: _Array) -> _Array:
    from flint import fmpz_mat

    products = (fmpz_mat(a.tolist()) * fmpz_mat(b.T.tolist()) for a, b in zip(lefts, rights))
    return np.array([int(entry) for product in products for entry in product.entries()], object)


def _size(scope: Iterable[str], sizes: Sizes) -> int:
    return math.prod(map(sizes.__getitem__, scope))

"""Products of factors in numpy, two at a time, each as a batch of matrix products."""

from __future__ import annotations

import math
from bisect import insort
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bnsym.inference.plan import Sizes

Array: TypeAlias = NDArray[Any]
# A variable for each axis. One with a single state has none, since numpy allows only so many.
ArrayFactor: TypeAlias = tuple[Collection[str], Array]

_MOST_PARTNERS = 8  # factors that are tried as the partner of the smallest
_LEAST_MATRIX = 256  # products in each of a batch, below which it is quicker to copy them into larger ones


def in_pairs(
    factors: Iterable[ArrayFactor],
    gone: Sequence[str],
    sizes: Sizes,
    pair: Callable[[ArrayFactor, ArrayFactor, Sequence[str], Sizes], ArrayFactor],
) -> ArrayFactor:
    """Smallest first, with the variables that are `gone` taken out in the last product."""
    waiting = sorted(factors, key=_largest_first)
    while len(waiting) > 2:
        a = waiting.pop()
        partners = range(len(waiting))[-_MOST_PARTNERS:]
        b = waiting.pop(min(partners, key=lambda i: size({*a[0], *waiting[i][0]}, sizes)))
        insort(waiting, pair(a, b, (), sizes), key=_largest_first)
    if len(waiting) == 1:
        waiting.append(((), np.ones((), waiting[0][1].dtype)))
    return pair(waiting[0], waiting[1], gone, sizes)


def by_matrices(
    a: ArrayFactor,
    b: ArrayFactor,
    gone: Sequence[str],
    sizes: Sizes,
    matmul: Callable[[Array, Array], Array] = np.matmul,
) -> ArrayFactor:
    """The larger factor is left where it lies, if that makes matrices of a fair size."""
    small, large = (a, b) if a[1].size <= b[1].size else (b, a)
    gone = [v for v in gone if sizes[v] > 1]
    rows = [v for v in small[0] if v not in large[0] and v not in gone]
    own = [v for v in large[0] if v not in small[0] and v not in gone]
    columns: list[str] = []
    for v in reversed(list(large[0])):
        if v in own:
            columns.insert(0, v)
        elif columns:
            break
    terms = size(gone, sizes)
    if size(rows + columns, sizes) * terms < _LEAST_MATRIX:
        columns = own
    batch = [v for v in large[0] if v not in gone and v not in columns]
    left = arranged(small, [*filter(small[0].__contains__, batch), *rows, *gone], sizes)
    right = arranged(large, [*batch, *gone, *columns], sizes)
    left = left.reshape([*(sizes[v] if v in small[0] else 1 for v in batch), -1, terms])
    right = right.reshape([*map(sizes.__getitem__, batch), terms, -1])
    product = matmul(left, right) if gone else np.multiply(left, right, order="C")
    variables = [*batch, *rows, *columns]
    return variables, product.reshape([*map(sizes.__getitem__, variables)])


def arranged(factor: ArrayFactor, variables: Sequence[str], sizes: Sizes) -> Array:
    """A view with these axes. It repeats along a variable that the factor lacks."""
    own, array = [*factor[0]], factor[1]
    if len(own) < len(variables):
        own = [v for v in variables if v not in own] + own
        array = np.broadcast_to(array, [sizes[v] for v in own])
    return array.transpose([*map(own.index, variables)])


def size(variables: Iterable[str], sizes: Sizes) -> int:
    return math.prod(map(sizes.__getitem__, variables))


def _largest_first(factor: ArrayFactor) -> int:
    return -factor[1].size

"""A product that is too large for lists, in arrays. Their entries are Python's own, so integers stay exact."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from functools import partial, reduce
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided

from bnsym.inference.array_factors import Array, ArrayFactor, by_matrices, in_pairs
from bnsym.inference.factors import Factor, dense
from bnsym.inference.plan import Sizes
from bnsym.inference.semirings import LARGE, MAX_PRODUCT, Semiring

# Rough times, in nanoseconds.
_SHORT_PRODUCT = 70  # of two of Python's integers
_BIT_PAIRS_A_NANOSECOND = 750  # which a long product adds to that
_FLINT_MATRIX, _INTO_FLINT, _OUT_OF_FLINT = 2000, 700, 400  # for each matrix, and for each entry
_FLINT_SPEEDUP = 8
_SAMPLES = 16  # entries of a factor from which the length of the others is guessed
_WORTH_LOADING_FLINT = 20_000  # products


def taken_out(
    factors: Iterable[Factor], gone: Sequence[str], scope: Sequence[str], sizes: Sizes, semiring: Semiring
) -> Factor:
    """As `factors.taken_out`."""
    pair = partial(by_matrices, matmul=_maxima if semiring is MAX_PRODUCT else _sums)
    variables, array = in_pairs([_view(factor, sizes, semiring.kind) for factor in factors], gone, sizes, pair)
    values: Any = array.ravel()
    axes = [*(v for v in scope if sizes[v] == 1), *variables]
    return dense(axes, values.tolist() if len(values) <= LARGE else values, sizes)


def _view(factor: Factor, sizes: Sizes, kind: type) -> ArrayFactor:
    strides, values = factor
    flat: Array = values if isinstance(values, np.ndarray) else np.fromiter(values, kind, len(values))
    axes = [v for v in strides if sizes[v] > 1]
    return axes, as_strided(flat, [sizes[v] for v in axes], [flat.itemsize * strides[v] for v in axes])


def _maxima(left: Array, right: Array) -> Array:
    return reduce(np.maximum, (left[..., k, None] * right[..., None, k, :] for k in range(left.shape[-1])))


def _sums(left: Array, right: Array) -> Array:
    if not _is_quicker_in_flint(left, right):
        totals: Array = left @ right
        return totals
    from flint import fmpz_mat

    lefts = np.broadcast_to(left, right.shape[:-2] + left.shape[-2:])
    products = (fmpz_mat(lefts[at].tolist()) * fmpz_mat(right[at].tolist()) for at in np.ndindex(right.shape[:-2]))
    entries = itertools.chain.from_iterable(product.entries() for product in products)
    return np.fromiter(map(int, entries), object)


def _is_quicker_in_flint(left: Array, right: Array) -> bool:
    (rows, terms), columns = left.shape[-2:], right.shape[-1]
    if rows * right.size < _WORTH_LOADING_FLINT or left.dtype != object:
        return False
    one_product = _SHORT_PRODUCT + _mean_bits(left) * _mean_bits(right) / _BIT_PAIRS_A_NANOSECOND
    converting = _FLINT_MATRIX + _INTO_FLINT * (rows + columns) * terms + _OUT_OF_FLINT * rows * columns
    saved = rows * terms * columns * one_product * (1 - 1 / _FLINT_SPEEDUP)
    return bool(converting < saved) and {*map(type, left.flat), *map(type, right.flat)} == {int}


def _mean_bits(array: Array) -> float:
    sample = array.flat[:: array.size // _SAMPLES | 1]
    return sum(entry.bit_length() for entry in sample if type(entry) is int) / len(sample)

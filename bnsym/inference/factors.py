"""Factors as flat lists of entries, of any kind that a semiring can take."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from operator import itemgetter, mul
from typing import Any, NamedTuple

from bnsym.inference.plan import Sizes
from bnsym.inference.semirings import Semiring

_MOST_NESTED = 8  # factors that are multiplied by one map inside another


class Factor(NamedTuple):
    """The entry for a setting is at the sum of each state's number times its variable's stride."""

    strides: dict[str, int]
    values: Sequence[Any]


def dense(scope: Sequence[str], values: Sequence[Any], sizes: Sizes) -> Factor:
    """The last variable changes fastest."""
    strides, stride = {}, len(values)
    for v in scope:
        strides[v] = stride = stride // sizes[v]
    return Factor(strides, values)


def place(factor: Factor, setting: Mapping[str, int]) -> int:
    return sum([stride * setting[v] for v, stride in factor.strides.items()])


def entry_at(factor: Factor, setting: Mapping[str, int]) -> Any:
    return factor.values[place(factor, setting)]


def restricted(factor: Factor, setting: Mapping[str, int]) -> Factor:
    """With some variables fixed. Its values are the tail of the whole factor's."""
    if setting.keys().isdisjoint(factor.strides):
        return factor
    strides, offset = {}, 0
    for v, stride in factor.strides.items():
        if v in setting:
            offset += stride * setting[v]
        else:
            strides[v] = stride
    return Factor(strides, factor.values[offset:] if offset else factor.values)


def multiplied(factors: Iterable[Factor], scope: Sequence[str], sizes: Sizes) -> Sequence[Any]:
    """The product's entries over the scope, the last variable fastest."""
    return list(_products(factors, scope, tuple(map(sizes.__getitem__, scope))))


def taken_out(
    factors: Iterable[Factor], gone: Sequence[str], scope: Sequence[str], sizes: Sizes, semiring: Semiring
) -> Factor:
    """The product, added up over the states of the variables that are `gone`. `scope` has the others."""
    variables = *scope, *gone
    shape = tuple(map(sizes.__getitem__, variables))
    entries, k = _products(factors, variables, shape), math.prod(shape[len(scope) :])
    # Each total takes the next k entries.
    if k == 2:
        entries = map(semiring.add, entries, entries)
    elif k > 2:
        entries = map(semiring.total, zip(*[entries] * k))
    return dense(scope, list(entries), sizes)


def _products(factors: Iterable[Factor], scope: Sequence[str], shape: tuple[int, ...]) -> Iterator[Any]:
    spreads = [_spread(shape, *map(strides.get, scope))(values) for strides, values in factors]
    if not spreads:
        return repeat(1, math.prod(shape))
    if len(spreads) > _MOST_NESTED:
        return map(math.prod, zip(*spreads))
    product = iter(spreads.pop())
    for spread in spreads:
        product = map(mul, spread, product)
    return product


@lru_cache(maxsize=8192)
def _spread(shape: tuple[int, ...], *strides: int | None) -> Callable[[Sequence[Any]], Sequence[Any]]:
    """Picks a factor's entry for each setting of a scope. A variable that the factor lacks has no stride."""
    places = [0]
    for size, stride in zip(reversed(shape), reversed(strides)):
        places = [i * stride + place for i in range(size) for place in places] if stride else places * size
    return itemgetter(*places) if len(places) > 1 else lambda values: [values[0]]

"""Factors as flat lists of anything that can be added and multiplied: integers, or polynomials."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from operator import add, itemgetter, mul
from typing import Any, NamedTuple

Sizes = Mapping[str, int]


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


def restricted(factor: Factor, setting: Mapping[str, int]) -> Factor:
    strides, offset = {}, 0
    for v, stride in factor.strides.items():
        if v in setting:
            offset += stride * setting[v]
        else:
            strides[v] = stride
    return Factor(strides, factor.values[offset:] if offset else factor.values)


def multiplied(factors: Iterable[Factor], scope: Sequence[str], sizes: Sizes) -> Sequence[Any]:
    """The product's entries over the scope, the last variable fastest."""
    shape = tuple([sizes[v] for v in scope])
    product: Any = None
    for strides, values in factors:
        spread = _spread(shape, tuple([strides.get(v, 0) for v in scope]))(values)
        product = spread if product is None else list(map(mul, product, spread))
    return _spread(shape, (0,) * len(shape))([1]) if product is None else product


def summed_out(factors: Iterable[Factor], var: str, scope: Sequence[str], sizes: Sizes) -> Factor:
    product, k = multiplied(factors, (*scope, var), sizes), sizes[var]
    if k == 2:
        return dense(scope, list(map(add, product[::2], product[1::2])), sizes)
    return dense(scope, list(map(sum, zip(*[iter(product)] * k))), sizes)


@lru_cache(maxsize=4096)
def _spread(shape: tuple[int, ...], strides: tuple[int, ...]) -> Callable[[Sequence[Any]], Sequence[Any]]:
    places = [0]
    for size, stride in zip(reversed(shape), reversed(strides)):
        places = [i * stride + place for i in range(size) for place in places] if stride else places * size
    return itemgetter(*places) if len(places) > 1 else itemgetter(slice(1))

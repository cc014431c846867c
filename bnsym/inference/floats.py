"""The elimination in floats, with a bound on its error.

It only adds and multiplies numbers that are not negative, so nothing cancels. Each factor carries how far its entries
can be from one, so a product that might underflow or overflow is never taken: a zero is exactly zero.
"""

import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

from bnsym.inference.elimination import contracted
from bnsym.inference.factors import Factor
from bnsym.inference.plan import Plan, Sizes
from bnsym.inference.semirings import FLOAT_SUM_PRODUCT
from bnsym.terms.bounded import relative_error

WIDEST_SPAN = 960  # a float has all its digits from 2⁻¹⁰²² to 2¹⁰²³, which leaves room for a last sum
_ROUNDING = Decimal(2.0**-53)


class PastFloats(ArithmeticError):
    """The entries of a factor are too far apart for floats. Only the integers will do."""


class FloatFactor(NamedTuple):
    """The entries are those of `factor` times 2 to the `power`."""

    factor: Factor
    span: float  # each float is 0, or between 2 to the power of -span and of span
    power: int = 0
    roundings: int = 1  # the most that any term of an entry has met

    def entries(self) -> list[Fraction]:
        """With the power in them, which may take them out of the range of floats."""
        return [self.as_fraction(entry) for entry in self.factor.values]

    def as_fraction(self, entry: float) -> Fraction:
        return Fraction(entry) * Fraction(2) ** self.power if self.power else Fraction(entry)


def product(
    factors: Sequence[FloatFactor], gone: Sequence[str], scope: Sequence[str], size: int, sizes: Sizes
) -> FloatFactor:
    """As `elimination.contracted`."""
    terms = 1
    for v in gone:
        terms *= sizes[v]
    plain, span, power, roundings = [], float((terms - 1).bit_length()), 0, terms
    for factor, own_span, own_power, own_roundings in factors:
        plain.append(factor)
        span += own_span
        power += own_power
        roundings += own_roundings + 1
    if span <= WIDEST_SPAN:
        return FloatFactor(contracted(plain, gone, scope, size, sizes, FLOAT_SUM_PRODUCT), span, power, roundings)
    if len(factors) > 2:
        factors = [reduce(lambda a, b: _times(a, b, sizes), factors[:-1]), factors[-1]]
    factors = list(map(_centred, factors))
    if sum(each.span for each in factors) + terms.bit_length() + 1 > WIDEST_SPAN:
        raise PastFloats
    return product(factors, gone, scope, size, sizes)


def every_factor(plan: Plan, given: Sequence[FloatFactor], keep: bool = True) -> list[FloatFactor]:
    """The given factors, then each bucket's result. Unless they are to be kept, those that are used are let go."""
    factors, sizes = list(given), plan.sizes
    for var, inputs, scope, size in plan.buckets:
        factors.append(product([factors[i] for i in inputs], (var,), scope, size, sizes))
        if not keep:
            for i in inputs:
                factors[i] = _USED
    return factors


def eliminate(plan: Plan, given: Sequence[FloatFactor]) -> FloatFactor:
    """Its values are a list, with an entry for each setting of the kept variables, the last one changing fastest."""
    factors, sizes = every_factor(plan, given, keep=False), plan.sizes
    # With no size, the product is a list in the order that is asked for.
    return product([factors[i] for i in plan.remaining], (), plan.kept, 0, sizes)


def error(roundings: int) -> Decimal:
    return relative_error(roundings, _ROUNDING)


_USED = FloatFactor(Factor({}, ()), 0)


def _times(a: FloatFactor, b: FloatFactor, sizes: Sizes) -> FloatFactor:
    scope = list(a.factor.strides | b.factor.strides)
    return product((a, b), (), scope, math.prod(map(sizes.__getitem__, scope)), sizes)


def _centred(floats: FloatFactor) -> FloatFactor:
    """With its true span, and that as small as a power of two can make it. No digit changes."""
    import numpy as np

    if floats.span > WIDEST_SPAN:
        raise PastFloats
    strides, values = floats.factor
    array = np.asarray(values, np.float64)
    largest = array.max()
    if not largest:
        return floats._replace(span=0)
    high, low = math.log2(largest), math.log2(array[array > 0].min())
    shift = round((high + low) / 2)
    array = array * 2.0**-shift
    scaled: Any = array.tolist() if isinstance(values, list) else array
    return FloatFactor(Factor(strides, scaled), (high - low) / 2 + 1, floats.power + shift, floats.roundings)

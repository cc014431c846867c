"""The elimination in floats, with a bound on its error.

It only adds and multiplies numbers that are not negative, so nothing cancels. Each factor carries how far its entries
can be from one, so a product that might underflow or overflow is never taken: a zero is exactly zero.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from bnsym.inference import array_factors, elimination
from bnsym.inference.array_factors import Array, ArrayFactor, arranged
from bnsym.inference.plan import Plan, Sizes
from bnsym.inference.semirings import WIDEST_SPAN, PastFloats
from bnsym.terms.bounded import relative_error

_ROUNDING = Decimal(2.0**-53)
_MOST_AT_ONCE = 12_000  # multiplications that are quicker in one loop than arranged as matrices
_MOST_FACTORS = 30  # that numpy takes at once
_EVERY_STATE = slice(None)


class FloatFactor(NamedTuple):
    """The entries are those of the array times 2 to the `power`."""

    variables: Collection[str]  # as in an `ArrayFactor`
    array: Array
    span: float  # each float is 0, or between 2 to the power of -span and of span
    power: int = 0
    roundings: int = 1  # the most that any term of an entry has met

    def restricted(self, setting: Mapping[str, int]) -> "FloatFactor":
        variables, array, span, power, roundings = self
        at = tuple([setting.get(v, _EVERY_STATE) for v in variables])
        return FloatFactor([v for v in variables if v not in setting], array[at], span, power, roundings)

    def flat(self, variables: Sequence[str], sizes: Sizes) -> Array:
        """Without the power. The last variable changes fastest."""
        return arranged(self[:2], [v for v in variables if sizes[v] > 1], sizes).ravel()

    def as_fraction(self, entry: Any) -> Fraction:
        """With the power, which may take it out of the range of floats."""
        return Fraction(float(entry)) * Fraction(2) ** self.power


def product(
    factors: Sequence[FloatFactor], gone: Sequence[str], scope: Sequence[str], size: int, sizes: Sizes
) -> FloatFactor:
    """As `elimination.contracted`."""
    terms = 1
    for v in gone:
        terms *= sizes[v]
    span, power, roundings = float((terms - 1).bit_length()), 0, terms
    for _, _, own_span, own_power, own_roundings in factors:
        span += own_span
        power += own_power
        roundings += own_roundings + 1
    if span > WIDEST_SPAN:
        return product(_narrowed(factors, terms, sizes), gone, scope, size, sizes)
    return FloatFactor(*_contracted([each[:2] for each in factors], gone, scope, size, sizes), span, power, roundings)


def eliminate(plan: Plan, tables: Sequence[FloatFactor]) -> FloatFactor:
    """A factor over the kept variables. If no product can leave the range of floats, none is checked."""
    terms = [plan.sizes[bucket.var] for bucket in plan.buckets]
    span = sum([table.span for table in tables]) + sum(map(math.log2, terms))
    if span > WIDEST_SPAN or not tables:
        return elimination.result(plan, tables or [ONE], product)
    variables, array = elimination.result(plan, [table[:2] for table in tables], _contracted)
    return FloatFactor(variables, array, span, 0, sum(terms) + 2 * len(tables))


def error(roundings: int) -> Decimal:
    return relative_error(roundings, _ROUNDING)


ONE = FloatFactor((), np.ones(()), 0)


def _contracted(
    factors: Sequence[ArrayFactor], gone: Sequence[str], scope: Collection[str], size: int, sizes: Sizes
) -> ArrayFactor:
    if size * len(factors) > _MOST_AT_ONCE or len(factors) > _MOST_FACTORS:
        return array_factors.in_pairs(factors, gone, sizes, _pair)
    axes: dict[str, int] = {}
    operands: list[Any] = []
    for variables, array in factors:
        operands += array, [axes.setdefault(v, len(axes)) for v in variables]
    for v in gone:
        axes.pop(v, None)
    return axes, np.einsum(*operands, [*axes.values()])


def _pair(a: ArrayFactor, b: ArrayFactor, gone: Sequence[str], sizes: Sizes) -> ArrayFactor:
    size = array_factors.size({*a[0], *b[0]}, sizes)
    if 2 * size > _MOST_AT_ONCE:
        return array_factors.by_matrices(a, b, gone, sizes)
    return _contracted((a, b), gone, (), size, sizes)


def _narrowed(factors: Sequence[FloatFactor], terms: int, sizes: Sizes) -> list[FloatFactor]:
    """At most two factors with the same product, whose spans leave room for a sum of so many terms."""
    first, *others = factors
    for other in others[:-1]:
        scope = [*{*first.variables, *other.variables}]
        first = product((first, other), (), scope, array_factors.size(scope, sizes), sizes)
    centred = list(map(_centred, [first, *others[-1:]]))
    if sum(each.span for each in centred) + terms.bit_length() + 1 > WIDEST_SPAN:
        raise PastFloats
    return centred


def _centred(floats: FloatFactor) -> FloatFactor:
    """With its true span, and that as small as a power of two can make it. No digit changes."""
    variables, array, _, power, roundings = floats
    largest = array.max()
    if not largest:
        return floats._replace(span=0)
    high, low = math.log2(largest), math.log2(array.min(initial=largest, where=array > 0))
    shift = round((high + low) / 2)
    return FloatFactor(variables, array * 2.0**-shift, (high - low) / 2 + 1, power + shift, roundings)

"""A table that has only numbers, in each form that an elimination may want. Each is made when it is first needed."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain, count, starmap
from operator import truediv
from typing import Any

from bnsym.inference.semirings import LARGE, WIDEST_SPAN, PastFloats


class NumberTable:
    """Large tables repeat a few rows, which the readers share, so each row is converted once."""

    def __init__(self, entries: Sequence[Fraction], width: int, places: Sequence[int] | None) -> None:
        """The entries are those of the distinct rows. If any repeats, `places` has each row's number among them."""
        self._places, self._width = places, width
        ratios = list(chain.from_iterable(map(Fraction.as_integer_ratio, entries)))
        self._tops, self._bottoms = ratios[::2], ratios[1::2]

    def distinct_entries(self) -> Iterator[Fraction]:
        return starmap(Fraction, set(zip(self._tops, self._bottoms)))

    @cached_property
    def integers(self) -> tuple[Sequence[int], int]:
        """The entries over one denominator, and that."""
        denominator = math.lcm(*set(self._bottoms))
        whole = [top * (denominator // bottom) for top, bottom in zip(self._tops, self._bottoms)]
        return self._every_row(whole, object), denominator

    @cached_property
    def floats(self) -> tuple[Any, float]:
        """An array of the nearest floats, and their span: each is 0, or between 2 to the power of -span and of span."""
        try:
            near = list(map(truediv, self._tops, self._bottoms))
        except OverflowError:
            raise PastFloats from None
        positive = list(filter(None, near))
        span = max(math.log2(max(positive)), -math.log2(min(positive))) if positive else 0
        if span > WIDEST_SPAN or len(near) - len(positive) > self._tops.count(0):
            raise PastFloats
        return self._in_an_array(near, float), span

    @cached_property
    def nonzero(self) -> Any:
        return self._every_row(list(map(bool, self._tops)), bool)

    def columns_with_zero(self) -> list[int]:
        tops, k = self._tops, self._width
        return [] if all(tops) else [i for i in range(k) if not all(tops[i::k])]

    def _every_row(self, values: list[Any], kind: type) -> Any:
        """From the distinct ones: a list, unless it is large."""
        if (len(self._places) * self._width if self._places else len(values)) > LARGE:
            return self._in_an_array(values, kind)
        if not self._places:
            return values
        rows = list(zip(*[iter(values)] * self._width))
        return list(chain.from_iterable(map(rows.__getitem__, self._places)))

    def _in_an_array(self, values: list[Any], kind: type) -> Any:
        import numpy as np

        array: Any = np.fromiter(values, kind, len(values))
        if not self._places:
            return array
        return array.reshape(-1, self._width).take(np.fromiter(self._places, np.intp), axis=0).ravel()


def of_rows(rows: Sequence[Sequence[Any]], identities: Sequence[int]) -> NumberTable | None:
    """None unless every entry is a fraction. Rows that are one object have one identity."""
    distinct = dict(zip(identities, rows))
    entries = list(chain.from_iterable(distinct.values()))
    if set(map(type, entries)) != {Fraction}:
        return None
    if len(distinct) == len(rows):
        return NumberTable(entries, len(rows[0]), None)
    numbers = dict(zip(distinct, count()))
    return NumberTable(entries, len(rows[0]), list(map(numbers.__getitem__, identities)))

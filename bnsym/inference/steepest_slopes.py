"""The steepest slopes of a posterior in a large network, found in floats. Their digits are certified."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import numpy as np

from bnsym.inference import floats, gradient
from bnsym.inference.array_factors import Array
from bnsym.inference.posterior import Inference
from bnsym.inference.semirings import PastFloats
from bnsym.inference.sensitivity import BoundedSlope, ExactSlopes, Slope, numbered, varied
from bnsym.inference.table_factors import TableFactors
from bnsym.inference.table_plan import for_a_value
from bnsym.kernel.terms import Arg, P, State
from bnsym.model import tables
from bnsym.terms.bounded import only_rounded, within
from bnsym.terms.numerals import Rounded

_SPARE_DIGITS = 3  # beyond those that are printed, to which the slopes are ranked


def steepest(inference: Inference, most: int, digits: int) -> list[Slope]:
    """Up to so many. One that is left out is no steeper than these, to the digits. Empty if floats cannot tell."""
    try:
        with np.errstate(all="raise"):
            found = _Ranking(inference).steepest(most, digits + _SPARE_DIGITS)
    except (PastFloats, FloatingPointError, OverflowError):
        return []
    return sorted(found, key=lambda each: Rounded(abs(each.slope), digits).value, reverse=True)


class _Place(NamedTuple):
    node: str
    row: int
    state: int


class _FloatDerivatives:
    """The sum of the tables' product at a setting, and its derivative by each entry of each table."""

    def __init__(self, inference: Inference, setting: Sequence[Arg]) -> None:
        self._tables, self._fixed = inference.network.derived(TableFactors), numbered(inference.network, setting)
        plan = for_a_value(inference.network, inference.nodes, self._fixed)
        total, derivatives = gradient.both_passes(plan, plan.float_factors(), floats.ONE, floats.product)
        self.total, self.by_table = total.as_fraction(total.array), dict(zip(plan.nodes, derivatives))
        self.roundings = max(each.roundings for each in (total, *derivatives))

    def rows(self, v: str) -> Array:
        """Without the power of two."""
        family, sizes = self._tables.families[v], self._tables.sizes
        free = [u for u in family if u not in self._fixed]
        found = self.by_table[v].flat(free, sizes)
        if len(free) < len(family):
            varying = [u for u in family if sizes[u] > 1]
            whole = np.zeros([sizes[u] for u in varying])
            at = tuple(self._fixed.get(u, slice(None)) for u in varying)
            whole[at] = found.reshape(whole[at].shape)
            found = whole
        return found.reshape(-1, sizes[v])

    def scaled(self, v: str, by: Fraction) -> Array:
        return self.rows(v) * float(by * self.by_table[v].as_fraction(1))


class _Ranking:
    def __init__(self, inference: Inference) -> None:
        self._network, self._tables = inference.network, inference.network.derived(TableFactors)
        self._nodes = [
            v for v in inference.nodes if varied(self._network.states[v]) and not self._network.is_logical(v)
        ]
        conditions = (*inference.given, *inference.do)
        self._top = _FloatDerivatives(inference, (*conditions, *inference.event))
        self._bottom = _FloatDerivatives(inference, conditions) if inference.normalizes else None
        self._above_evidence = inference.ancestors(inference.observed)
        self._exact = cache(lambda: ExactSlopes(inference))
        self._sums = cache(self._row_sums)
        widest = max(map(self._tables.sizes.__getitem__, inference.nodes))
        self._error = floats.error(
            self._top.roundings + (self._bottom.roundings if self._bottom else 0) + 4 * widest + 16
        )

    def steepest(self, most: int, digits: int) -> list[Slope]:
        whole = self._bottom.total if self._bottom else Fraction(1)
        candidates: list[tuple[float, _Place]] = []
        doubt = 0.0  # no slope is further than this from its float
        for v in self._nodes:
            rates = largest = self._top.scaled(v, 1 / whole)
            if self._bottom:
                below = self._bottom.scaled(v, self._top.total / whole**2)
                rates, largest = rates - below, rates + below
            doubt = max(doubt, 16 * float(self._error) * largest.max())
            floor = candidates[-1][0] if len(candidates) == most else 0
            if rates.max() - rates.min() > floor:  # a slope is one rate, less a mean of others
                candidates += self._steepest_of(v, rates, most, digits)
                candidates = sorted(candidates, key=lambda candidate: -candidate[0])[:most]
        return [self._slope(place) for size, place in candidates if size > doubt * 10**digits]

    def _steepest_of(self, v: str, rates: Array, most: int, digits: int) -> list[tuple[float, _Place]]:
        """Sizes are rounded, so that those that tie stay in the order of the table."""
        entries, states = self._entries(v), varied(self._network.states[v])
        # An entry may be nearly all of its row. What it leaves is then summed, since a difference would lose it.
        is_chief = np.arange(entries.shape[1]) == entries.argmax(axis=1, keepdims=True)
        minor = np.where(is_chief, 0, entries)
        shares = np.where(minor.any(axis=1, keepdims=True), minor, ~is_chief)
        of_minor = (shares * rates).sum(axis=1, keepdims=True) / shares.sum(axis=1, keepdims=True)
        of_others = ((entries * rates).sum(axis=1, keepdims=True) - minor * rates) / (1 - minor)
        mantissas, powers = np.frexp(abs(rates - np.where(is_chief, of_minor, of_others))[:, states].ravel())
        sizes = np.ldexp(mantissas.round(digits + 1), powers)
        least = np.partition(sizes, -most)[-most] if len(sizes) > most else 0
        best = np.flatnonzero(sizes >= least)
        best = best[np.argsort(-sizes[best], kind="stable")[:most]]
        return [(sizes[i], _Place(v, i // len(states), states[i % len(states)])) for i in best.tolist()]

    def _entries(self, v: str) -> Array:
        return self._tables.floats[v].array.reshape(-1, self._tables.sizes[v])

    def _row_sums(self, part: _FloatDerivatives, v: str) -> tuple[Array, list[float]]:
        rates = part.rows(v)
        return rates, (self._entries(v) * rates).sum(axis=1).tolist()

    def _slope(self, place: _Place) -> Slope:
        network, (v, row, state) = self._network, place
        parents, left = network.parents[v], row
        setting: list[int] = []
        for p in reversed(parents):
            left, number = divmod(left, self._tables.sizes[p])
            setting.insert(0, number)
        key = tuple(network.states[p][number] for p, number in zip(parents, setting))

        def ends(part: _FloatDerivatives, first: int) -> list[Fraction]:
            def exact(x: int) -> Fraction:
                start, rate = self._exact().slope(v, setting, state).coefficients[first : first + 2]
                return start + rate * x

            near = map(part.by_table[v].as_fraction, self._ends(part, place))
            return [only_rounded(within(each, self._error, exact, x)) for x, each in enumerate(near)]

        bottoms = ends(self._bottom, 2) if self._bottom else [Fraction(1)] * 2
        if v not in self._above_evidence:
            bottoms[1] = bottoms[0]
        entry = P((State(v, network.states[v][state]),), tuple(map(State, parents, key)))
        value = tables.row(network, v, key)[state]
        assert isinstance(value, Fraction)
        return BoundedSlope(entry, value, ends(self._top, 0), bottoms)

    def _ends(self, part: _FloatDerivatives, place: _Place) -> tuple[float, float]:
        """Its value when the entry is 0, and when it is 1. Nothing is subtracted, so a zero is exact."""
        v, row, state = place
        rates, sums = self._sums(part, v)
        other_rows = math.fsum(sums[:row] + sums[row + 1 :])
        others = np.delete(self._entries(v)[row], state)
        shares = others if others.any() else np.ones(len(others))
        mean = (shares * np.delete(rates[row], state)).sum() / shares.sum()
        return other_rows + mean, other_rows + rates[row, state]

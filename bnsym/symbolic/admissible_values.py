"""What the tables allow of their symbols, and the signs that follow.

"Inside" means that every entry that has a symbol lies strictly between 0 and 1. Only some of those constraints are
used, so a sign that is found holds everywhere inside, but one that holds may not be found.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from flint import fmpz_mpoly, fmpz_poly

from bnsym.kernel.terms import P, State, Symbol, Term
from bnsym.model import tables
from bnsym.model.network import Key, Network
from bnsym.polynomials import roots
from bnsym.polynomials.expansions import Parts, by_powers, factorize, mixture, substituted
from bnsym.polynomials.rational_functions import RationalFunction
from bnsym.polynomials.ring import PolynomialPair, Ring, Simplex, used
from bnsym.polynomials.roots import Real
from bnsym.terms.formulas import symbols_in
from bnsym.terms.theta import Theta

_EFFORT, _EFFORT_OF_A_STEP = 2_000_000, 500  # in terms handled, once for each power
_DEEPEST = 60


class SymbolicEntry(NamedTuple):
    """One that has a symbol."""

    name: P
    formula: Term
    value: RationalFunction


class Stretch(NamedTuple):
    """An open interval, endless where a bound is None, or the single point low = high."""

    low: Real | None
    high: Real | None
    sample: Real


class Admissible:
    """One ring for some values and formulas, and for every row of the tables that has one of their symbols."""

    def __init__(
        self, network: Network, values: Sequence[Fraction | RationalFunction], formulas: Sequence[Term] = ()
    ) -> None:
        atoms = [atom for value in values if isinstance(value, RationalFunction) for atom in value.atoms]
        named = list(_entries(network, {symbol for term in (*atoms, *formulas) for symbol in symbols_in(term)}))
        self.ring = ring = Ring([*(formula for _, formula in named), *atoms, *formulas])
        entries = (SymbolicEntry(name, term, RationalFunction.of(ring, *ring.ratio(term))) for name, term in named)  # type: ignore[arg-type]
        self.entries = [entry for entry in entries if isinstance(entry.value, RationalFunction)]
        self._effort = _EFFORT
        self._ranges: dict[int, tuple[Fraction | None, Fraction | None]] = {}

    def ratio(self, value: Fraction | RationalFunction) -> PolynomialPair:
        if isinstance(value, Fraction):
            return self.ring.one * value.numerator, self.ring.one * value.denominator
        return value.within(self.ring)

    def sign(self, polynomial: fmpz_mpoly, depth: int = 0) -> int | None:
        """1 or −1, if it can be shown to have that sign everywhere inside."""
        self._effort -= _EFFORT_OF_A_STEP + len(polynomial) * int(max(1, *polynomial.degrees()))
        if not polynomial or self._effort < 0 or depth > _DEEPEST:
            return None
        number, factors = factorize(self.ring, polynomial)
        sign = 1 if number > 0 else -1
        for factor, n in factors:
            key = str(factor)
            if key not in self._signs:
                self._signs[key] = self._sign_of_factor(factor, depth)
            if (own := self._signs[key]) is None:
                return None
            sign *= own**n
        return sign

    def stretches(self, x: int, polynomials: Iterable[fmpz_poly] = ()) -> list[Stretch]:
        """The values inside for one atom, cut at the roots of these polynomials, from the least."""
        limits = self._limits.get(x, [])
        points = roots.real_roots([*limits, *polynomials])
        gaps = map(Stretch, [None, *points], [*points, None], roots.between(points))
        cuts = (Stretch(point, point, point) for point in points)
        everything = [next(gaps), *(stretch for pair in zip(cuts, gaps) for stretch in pair)]
        return [s for s in everything if all(roots.sign_at(limit, s.sample) > 0 for limit in limits)]

    @cached_property
    def _limits(self) -> dict[int, list[fmpz_poly]]:
        """For each atom, polynomials in it alone that are positive inside."""
        limits: dict[int, dict[str, fmpz_poly]] = {}
        for _, _, value in self.entries:
            if len(value.atoms) == 1:
                x = self.ring.numbers[value.atoms[0]]
                top, bottom = (roots.univariate(p, x) for p in (value.top, value.bottom))
                limits.setdefault(x, {}).update((str(p), p) for p in (top * bottom, (bottom - top) * bottom))
        return {x: list(polynomials.values()) for x, polynomials in limits.items()}

    @cached_property
    def _signs(self) -> dict[str, int | None]:
        """Of irreducible factors. It starts with the entries themselves."""
        signs: dict[str, int | None] = {}
        for _, _, value in self.entries:
            if len(value.atoms) == 1:
                continue
            number, factors = factorize(self.ring, value.top * value.bottom)
            if [n for _, n in factors] == [1]:
                signs[str(factors[0][0])] = 1 if number > 0 else -1
        return signs

    def _sign_of_factor(self, factor: fmpz_mpoly, depth: int) -> int | None:
        atoms = used(factor)
        if len(atoms) == 1:
            polynomial = roots.univariate(factor, atoms[0])
            return _common(roots.sign_at(polynomial, s.sample) for s in self.stretches(atoms[0], [polynomial]))
        parts = next(filter(None, (self._positive_weights(factor, x) for x in atoms)), {})
        return _common(self.sign(part, depth + 1) for part in parts.values())

    def _positive_weights(self, polynomial: fmpz_mpoly, x: int) -> Parts:
        """Coefficients without x, such that the polynomial is their sum with weights that are positive inside."""
        ring, simplex = self.ring, self.ring.simplices[x]
        is_row = len(simplex.atoms) > 1 and self._signs.get(str(ring.remainder(simplex))) == 1
        lows = (self._range(i)[0] for i in simplex.atoms)
        if is_row and all(low is not None and low >= 0 for low in lows):
            return mixture(ring, polynomial, simplex)
        low, high = self._range(x)
        if low is None:
            return {}
        if low == 0 and high == 1:
            return mixture(ring, polynomial, Simplex((x,)))
        # x = (low + high t) / (1 + t), or low + t, for t > 0
        t, scale = ring.generators[x], math.lcm(low.denominator, (high or low).denominator)
        if high is None:
            top, bottom = int(low * scale) + t * scale, ring.one * scale
        else:
            top, bottom = int(low * scale) + t * int(high * scale), (1 + t) * scale
        return by_powers(ring, substituted(ring, polynomial, {x: top}, bottom), [x])

    def _range(self, x: int) -> tuple[Fraction | None, Fraction | None]:
        if x not in self._ranges:
            inside = self.stretches(x) or [Stretch(None, None, Fraction(0))]
            low, high = inside[0].low, inside[-1].high
            self._ranges[x] = (
                None if low is None else roots.bounds(low, 32)[0],
                None if high is None else roots.bounds(high, 32)[1],
            )
        return self._ranges[x]


def _common(signs: Iterable[int | None]) -> int | None:
    """The sign that they all have, if they have one."""
    common = None
    for sign in signs:
        if not sign or common not in (None, sign):
            return None
        common = sign
    return common


def _entries(network: Network, symbols: set[Symbol]) -> Iterator[tuple[P, Term]]:
    if joint := network.joint:
        keys = network.settings(joint.scope)
        for key, value in zip(keys, joint.values(network.states)):
            if not isinstance(value, Fraction):
                yield P(tuple(map(State, joint.scope, key))), value
    rows: set[tuple[str, Key]] = set()
    for entry in (symbol.entry for symbol in symbols if isinstance(symbol, Theta)):
        rows.add((entry.event[0].var, tuple(arg.state for arg in entry.given if isinstance(arg, State))))
    for v, table in network.tables.items():
        if tables.is_numeric(network, [v]):
            continue
        for key, row in table.items():
            formulas = (entry for entry in row if entry is not None and not isinstance(entry, Fraction))
            if any(symbols.intersection(symbols_in(formula)) for formula in formulas):
                rows.add((v, key))

    def place(row: tuple[str, Key]) -> tuple[int, ...]:
        v, key = row
        return network.dag.rank[v], *(network.states[p].index(state) for p, state in zip(network.parents[v], key))

    for v, key in sorted(rows, key=place):
        for state, value in zip(network.states[v], tables.row(network, v, key)):
            if not isinstance(value, Fraction):
                yield P((State(v, state),), tuple(map(State, network.parents[v], key))), value

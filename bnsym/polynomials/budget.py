"""Polynomial arithmetic that refuses a step before taking it, if the result would be too large."""

from __future__ import annotations

import math
from collections.abc import Sequence

from flint import fmpz, fmpz_mpoly

from bnsym import limits

_FIX = "Give numbers for more of the entries. Text and LaTeX show a long posterior in named factors."
_FEW = 1000  # terms that are not worth a closer estimate


def require_factorable(coefficients: Sequence[fmpz], degree: int) -> None:
    """Factoring costs about as much as one pass over the coefficients for every eight of the degree."""
    bits = sum(coefficient.bit_length() for coefficient in coefficients)
    limits.ROOTS.enforce(bits * (degree // 8), "this polynomial, to be factored,", "Give the entries fewer digits.")


class Budget:
    """What one question has spent. A term holds a byte for each symbol of the ring, whether it uses it or not."""

    def __init__(self, symbols: int) -> None:
        self._words, self._spent = 2 + symbols // 8, 0
        self.spend(symbols, 0)

    def spend(self, terms: int, bits: int) -> None:
        self._spent += terms * (self._words + bits // 256)
        if terms > limits.POLYNOMIAL.most or self._spent > limits.ALGEBRA.most:
            limits.POLYNOMIAL.enforce(terms, "this formula", _FIX)
            limits.ALGEBRA.enforce(self._spent, "this formula", _FIX)


class Bounded:
    """A polynomial, and about how many bits its coefficients can have. It mixes with integers."""

    __slots__ = ("bits", "budget", "polynomial")

    def __init__(self, polynomial: fmpz_mpoly, budget: Budget, bits: int | None = None) -> None:
        self.polynomial, self.budget = polynomial, budget
        self.bits = int(sum(map(abs, polynomial.coeffs()))).bit_length() if bits is None else bits

    def __bool__(self) -> bool:
        return not self.polynomial.is_zero()

    def __eq__(self, other: object) -> bool:
        return bool(self.polynomial == (other.polynomial if isinstance(other, Bounded) else other))

    def __add__(self, other: Bounded | int) -> Bounded:
        if isinstance(other, Bounded):
            bits = max(self.bits, other.bits) + 1
            self.budget.spend(max(len(self.polynomial), len(other.polynomial)), bits)
            return Bounded(self.polynomial + other.polynomial, self.budget, bits)
        return Bounded(self.polynomial + other, self.budget, max(self.bits, other.bit_length()) + 1) if other else self

    def __mul__(self, other: Bounded | int) -> Bounded:
        a = self.polynomial
        if not isinstance(other, Bounded):
            if other == 1:
                return self
            if other == 0:
                return Bounded(a * 0, self.budget, 0)
            bits = self.bits + other.bit_length()
            self.budget.spend(len(a), bits)
            return Bounded(a * other, self.budget, bits)
        b, bits = other.polynomial, self.bits + other.bits
        terms = pairs = len(a) * len(b)
        if pairs > _FEW:  # in few symbols, many products fall together
            terms = min(pairs, math.prod(int(m + n) + 1 for m, n in zip(a.degrees(), b.degrees())))
            terms = max(terms, pairs // 1000)
        self.budget.spend(terms, bits)
        return Bounded(a * b, self.budget, bits)

    def __pow__(self, n: int) -> Bounded:
        base = self.polynomial
        limits.EXPONENT.enforce(n * int(base.total_degree()), "this power")
        limits.NUMBER.enforce(int(n * self.bits * math.log10(2)), "this power")
        choices = math.comb(n + len(base) - 1, n) if base else 1
        self.budget.spend(min(choices, math.prod(n * abs(int(d)) + 1 for d in base.degrees())), n * self.bits)
        return Bounded(base**n, self.budget, n * self.bits)

    __radd__, __rmul__ = __add__, __mul__

"""Formulas as ratios of polynomials, through FLINT."""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction

from flint import fmpz_mpoly, fmpz_mpoly_ctx

from bnsym.errors import BnsymError
from bnsym.kernel.terms import Over, Plus, Power, Symbol, Term, Times, Value, parts, product
from bnsym.model.formulas import formula_text, symbols_in


class Ring:
    """Polynomials with integer coefficients in the symbols of some formulas. A power such as 2^n counts as a symbol."""

    def __init__(self, formulas: Iterable[Term]) -> None:
        self.atoms = list(dict.fromkeys(atom for formula in formulas for atom in _atoms(formula)))
        self.context = fmpz_mpoly_ctx.get(("x", max(len(self.atoms), 1)))
        self._generators = dict(zip(self.atoms, self.context.gens()))

    def ratio(self, formula: Term) -> tuple[fmpz_mpoly, fmpz_mpoly]:
        """A numerator and a denominator, not always in lowest terms."""
        one = self.context.constant(1)
        match formula:
            case Value(value):
                return one * value.numerator, one * value.denominator
            case Times(factors):
                tops, bottoms = zip(*map(self.ratio, factors))
                return math.prod(tops, start=one), math.prod(bottoms, start=one)
            case Plus(terms):
                top, bottom = one * 0, one
                for a, b in map(self.ratio, terms):
                    top, bottom = (top + a, b) if b == bottom else (top * b + a * bottom, bottom * b)
                return top, bottom
            case Over(above, below):
                (a, b), (c, d) = self.ratio(above), self.ratio(below)
                return _defined(a * d, b * c)
            case Power(base, Value(exponent)):
                (a, b), n = self.ratio(base), abs(int(exponent))
                return (a**n, b**n) if exponent >= 0 else _defined(b**n, a**n)
        return self._generators[formula], one


def constant(formula: Term) -> Fraction | None:
    """The formula's value, if its symbols all cancel."""
    top, bottom = Ring([formula]).ratio(formula)
    a, b = (int(p.leading_coefficient()) if p else 0 for p in (top, bottom))
    return Fraction(a, b) if top * b == bottom * a else None


def _defined(top: fmpz_mpoly, bottom: fmpz_mpoly) -> tuple[fmpz_mpoly, fmpz_mpoly]:
    if bottom.is_zero():
        raise BnsymError("this divides by zero", about="/")
    return top, bottom


def _atoms(formula: Term) -> Iterable[Term]:
    if isinstance(formula, Symbol) or (isinstance(formula, Power) and not isinstance(formula.exponent, Value)):
        return [formula]
    return [atom for part in parts(formula) for atom in _atoms(part)]


class RationalFunction:
    """A ratio of polynomials in lowest terms. It is never a constant: those are fractions."""

    def __init__(self, ring: Ring, top: fmpz_mpoly, bottom: fmpz_mpoly) -> None:
        self.ring, self.top, self.bottom = ring, top, bottom

    @classmethod
    def of(cls, ring: Ring, top: fmpz_mpoly, bottom: fmpz_mpoly) -> Fraction | RationalFunction:
        common = top.gcd(bottom)
        top, bottom = top / common, bottom / common
        if top.is_constant() and bottom.is_constant():
            return Fraction(int(top.leading_coefficient()) if top else 0, int(bottom.leading_coefficient()))
        return cls(ring, top, bottom)

    @property
    def symbols(self) -> list[Symbol]:
        """Those that it depends on."""
        used = (atom for atom, a, b in zip(self.ring.atoms, self.top.degrees(), self.bottom.degrees()) if max(a, b) > 0)
        return list(dict.fromkeys(symbol for atom in used for symbol in symbols_in(atom)))

    def term(self) -> Term:
        """The form that reads best."""

        def expanded(polynomial: fmpz_mpoly) -> Term:
            monomials = []
            for exponents, coefficient in polynomial.terms():
                powers = [
                    a if n == 1 else Power(a, Value(Fraction(int(n)))) for a, n in zip(self.ring.atoms, exponents) if n
                ]
                monomials.append(product([Value(Fraction(int(coefficient)))] * (coefficient != 1) + powers))
            return Plus(tuple(monomials)) if len(monomials) > 1 else monomials[0]

        return expanded(self.top) if self.bottom == 1 else Over(expanded(self.top), expanded(self.bottom))

    def text(self) -> str:
        """For the JSON."""
        return formula_text(self.term())

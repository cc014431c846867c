"""Exact values in the JSON, and as they are shown: a formula's long numbers are rounded, and it then gets ≈."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from bnsym.document import maths, numbers
from bnsym.document.maths import Math
from bnsym.document.numbers import Shown
from bnsym.document.options import Options
from bnsym.document.terms import show
from bnsym.kernel.evaluation import states_of
from bnsym.kernel.terms import MINUS_ONE, P, Symbol, Term, Times, Value, factors
from bnsym.terms.formulas import formula_text, split_sign
from bnsym.terms.numerals import Rounded, as_typed, fraction, is_exact
from bnsym.terms.shapes import replaced
from bnsym.terms.theta import Theta

if TYPE_CHECKING:
    from bnsym.inference.posterior import Exact

_LONGEST = 150  # parts of a formula that is printed
_FEW_TERMS = 8  # are printed however long their numbers are, as those get rounded


def is_printable(value: Exact, parts: int = _LONGEST) -> bool:
    return isinstance(value, Fraction) or len(value.top) + len(value.bottom) <= _FEW_TERMS or value.is_short(parts)


def shortened(value: Exact | Term, options: Options) -> Term:
    """With its long numbers rounded."""
    digits = options.digits + numbers.GUARD_DIGITS

    def part(term: Term) -> Term | None:
        negative, rest = split_sign(term)
        if negative:
            return Times((MINUS_ONE, *(factors(replaced(rest, part)) or [rest])))
        if isinstance(term, Value) and not (numbers.is_readable(term.value) or numbers.is_decimal(term.value)):
            return Rounded(term.value, digits)
        return None

    if isinstance(value, Fraction):
        return fraction(value) if numbers.is_readable(value) else Rounded(value, digits)
    return replaced(value if isinstance(value, Term) else value.term(), part)


def as_worked(value: Exact, options: Options) -> Term:
    """A value that goes into further arithmetic: a decimal, if it is a short one."""
    if isinstance(value, Fraction) and numbers.is_decimal(value, options.digits + numbers.GUARD_DIGITS):
        return as_typed(value)
    return shortened(value, options)


def plainest(value: Fraction, digits: int) -> Term:
    """A short decimal, or else a short fraction, or else a rounded decimal."""
    near = Rounded(value, digits)
    return fraction(value) if numbers.is_readable(value) and not is_exact(near) else near


def formula(value: Exact | Term, options: Options) -> Shown:
    term = shortened(value, options)
    return Shown(show(term), is_exact(term))


def shown(value: Exact | Term, options: Options) -> Shown:
    return numbers.answer(value, options.digits) if isinstance(value, Fraction) else formula(value, options)


def stated(left: Math, value: Exact | Term, options: Options) -> Math:
    """left = value, and its decimal if it is a number."""
    right = shown(value, options)
    return maths.row(left, right.sign, right.math)


def marked(value: Shown) -> Math:
    """For a cell of a table."""
    return value.math if value.exact else maths.row(maths.ABOUT, value.math)


def value_text(value: Exact) -> str:
    """For the JSON."""
    return formula_text(value) if isinstance(value, Fraction) else value.text()


def symbols_of(values: Iterable[Exact | None]) -> list[Symbol]:
    formulas = (value for value in values if value is not None and not isinstance(value, Fraction))
    return list(dict.fromkeys(symbol for formula in formulas for symbol in formula.symbols))


def symbol_fields(symbols: Sequence[Symbol]) -> dict[str, object]:
    """For the JSON: the entry that each θ stands for."""
    return {symbol.name: entry_fields(symbol.entry) for symbol in symbols if isinstance(symbol, Theta)}


def entry_fields(entry: P) -> dict[str, object]:
    ((var, state),) = states_of(entry.event).items()
    return {"var": var, "state": state, "given": states_of(entry.given)}

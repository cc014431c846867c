"""Numbers and formulas as text, in the syntax that the JSON and the language share."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction

from bnsym import limits
from bnsym.errors import BnsymError
from bnsym.kernel.terms import ONE, Over, Plus, Power, Symbol, Term, Times, Value, factors, negated, product, subterms

_NUMERAL = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE]([-+]?[0-9]+))?")


def number(numeral: str) -> Fraction:
    """The exact value of a decimal numeral, such as 0.1 or 2.5e-3."""
    limits.NUMERAL.enforce(len(numeral), "a number")
    match = _NUMERAL.fullmatch(numeral)
    if not match:
        raise BnsymError(f"{numeral[:40]} is not a number", about=numeral)
    limits.EXPONENT.enforce(abs(int(match[1] or 0)), "a power of ten")
    return Fraction(Decimal(numeral))


def digits(n: int) -> str:
    """`str` refuses integers of over 4,300 digits, and `Decimal` takes quadratic time."""
    if n.bit_length() > 200_000:
        from flint import fmpz

        return str(fmpz(n))
    return str(n) if n.bit_length() < 2000 else format(Decimal(n), "f")


def fraction_text(value: Fraction) -> str:
    return digits(value.numerator) + (f"/{digits(value.denominator)}" if value.denominator > 1 else "")


def decimal_text(value: Fraction) -> str | None:
    """The exact decimal, if there is one."""
    denominator = value.denominator
    if pow(10, denominator.bit_length(), denominator):
        return None
    places = denominator.bit_length()
    text = digits(abs(value.numerator) * 10**places // denominator).rjust(places + 1, "0")
    sign = "-" if value < 0 else ""
    return sign + f"{text[:-places]}.{text[-places:]}".rstrip("0").rstrip(".")


def as_term(value: Fraction | Term) -> Term:
    return Value(value) if isinstance(value, Fraction) else value


def summands(term: Term) -> Sequence[Term]:
    return term.terms if isinstance(term, Plus) else [term]


def one_minus(term: Term) -> Term:
    return Plus((ONE, negated(term)))


def split_sign(term: Term) -> tuple[bool, Term]:
    """Whether a term is written with a leading minus, and what follows the minus."""
    first = term.factors[0] if isinstance(term, Times) and term.factors else term
    if not isinstance(first, Value) or first.value >= 0:
        return False, term
    rest = factors(term)[1:]
    return True, product(rest if first.value == -1 else [Value(-first.value), *rest])


def symbols_in(term: Term) -> list[Symbol]:
    return list(dict.fromkeys(part for part in subterms(term) if isinstance(part, Symbol)))


def formula_text(
    formula: Fraction | Term, power: str = "**", numeral: Callable[[Fraction], str] = fraction_text
) -> str:
    """Such as p*q/(1 - p)."""

    known: dict[int, tuple[Term, int, str]] = {}  # a long formula uses the same parts many times

    def text(term: Term, level: int) -> str:
        """Bracketed unless it binds as tightly as `level`: 0 a sum, 1 a product, 2 a power, 3 an atom."""
        if isinstance(term, Symbol):
            return term.name
        if id(term) not in known:
            known[id(term)] = term, *bare(term)
        _, own, written = known[id(term)]
        return written if own >= level else f"({written})"

    def bare(term: Term) -> tuple[int, str]:
        negative, rest = split_sign(term)
        match term:
            case _ if negative:
                return 0, "-" + text(rest, 1)
            case Times(inner):
                return 1, "*".join([text(factor, 1) for factor in inner])
            case Plus((first, *others)):
                tail = [f" - {text(t, 1)}" if minus else f" + {text(t, 0)}" for minus, t in map(split_sign, others)]
                return 0, text(first, 0) + "".join(tail)
            case Value(value):
                written = numeral(value)
                return (1 if "/" in written else 3), written
            case Power(base, exponent):
                return 2, text(base, 3) + power + text(exponent, 3)
            case Over(top, bottom):
                return 1, f"{text(top, 1)}/{text(bottom, 2)}"
        raise TypeError(f"not a formula: {term}")

    return text(as_term(formula), 0)

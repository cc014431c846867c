"""Numbers that know how they are written. Each takes its value from its digits, so the two cannot disagree."""

from __future__ import annotations

from decimal import MIN_EMIN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from bnsym.kernel.terms import Over, Term, Value, negated, subterms
from bnsym.terms.bounded import BoundedFraction
from bnsym.terms.formulas import decimal_text, number

_SMALLEST_EXPONENT = max(MIN_EMIN, -999_999_999)  # a browser's decimals have a narrower range
MOST_ZEROS = 5  # after the point, before a number is written with a power of ten


class Written(Value):
    """As someone typed it: 0.50, 80% or 2.5e-3."""

    text: str

    def __init__(self, text: str) -> None:
        super().__init__(number(text[:-1]) / 100 if text.endswith("%") else number(text))
        object.__setattr__(self, "text", text)


class Rounded(Value):
    """`exact`, to so many significant digits. Rounding happens here and nowhere else."""

    exact: Fraction
    is_whole: bool  # whether it is known to have lost no digit
    decimal: Decimal
    significant: int
    most_zeros: int

    def __init__(self, exact: Fraction, significant: int, most_zeros: int = MOST_ZEROS) -> None:
        context = Context(significant, ROUND_HALF_UP, Emin=_SMALLEST_EXPONENT, Emax=-_SMALLEST_EXPONENT)
        if isinstance(exact, BoundedFraction) and not exact.is_worked_out and _is_certain(exact, context):
            near, is_whole = context.plus(exact.low), False
        else:
            near = context.divide(Decimal(exact.numerator), Decimal(exact.denominator))
            is_whole = Fraction(near) == exact
        super().__init__(Fraction(near))
        fields = {"exact": exact, "is_whole": is_whole, "significant": significant, "most_zeros": most_zeros}
        fields["decimal"] = near.normalize(context) if is_whole else near
        for name, field in fields.items():
            object.__setattr__(self, name, field)


def _is_certain(value: BoundedFraction, context: Context) -> bool:
    """Whether all that lies between its bounds rounds to the same digits, and none of it has only those."""
    near = context.plus(value.low)
    return near == context.plus(value.high) and (value.only_rounded or not value.low <= near <= value.high)


def fraction(value: Fraction) -> Term:
    """Above and below a line, even if it has a decimal."""
    if value < 0:
        return negated(fraction(-value))
    top, bottom = (Value(Fraction(n)) for n in value.as_integer_ratio())
    return top if value.denominator == 1 else Over(top, bottom)


def is_exact(term: Term) -> bool:
    """Whether no number in it has lost a digit."""
    return not any(isinstance(part, Rounded) and not part.is_whole for part in subterms(term))


def as_typed(value: Fraction | Term) -> Term:
    """A number that the user gave: a decimal, if it is one."""
    if not isinstance(value, Fraction):
        return value
    decimal = decimal_text(value)
    return Written(decimal) if decimal else fraction(value)

"""What a row of a table must satisfy as it is typed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction

from bnsym.errors import BnsymError, listed
from bnsym.kernel.terms import Plus, Symbol, Term
from bnsym.language.writer import names_text, value_text
from bnsym.model.network import Entry, Network
from bnsym.terms.formulas import as_term, symbols_in


def checked_entry(value: Entry) -> Entry:
    number = _constant(value)
    if number is not None and not 0 <= number <= 1:
        shown = value_text(number)[:40]
        fix = f"For a percentage, write {shown}%." if 2 <= number <= 100 else ""
        raise BnsymError(f"{shown} is not a probability: it must lie between 0 and 1", fix, about=shown)
    return value if number is None else number


def require_listed_states(network: Network, nodes: Iterable[str]) -> None:
    """Before a list of values, whose order is never guessed."""
    if undeclared := [v for v in nodes if v not in network.declared]:
        fix = f"Add a line such as states {names_text(undeclared)}: true, false, so that the order is clear."
        raise BnsymError(f"a list of values needs a states line for {listed(undeclared)}", fix, about=undeclared[0])


def sum_of_numbers(entries: Iterable[Entry | None]) -> Fraction:
    return sum((entry for entry in entries if type(entry) is Fraction), Fraction(0))


def formulas(row: Iterable[Entry | None]) -> list[Term]:
    return [entry for entry in row if entry is not None and not isinstance(entry, Fraction)]


def left_nothing(v: str, row: Sequence[Entry | None], known: Fraction) -> list[Term]:
    """The formulas that must be 0, as the rest of the row sums to 1. The rest may be formulas, such as p and 1 − p."""
    rest = formulas(row)
    if known < 1 and len(rest) > 2:
        from bnsym.polynomials.rational_functions import simplified

        total = simplified(Plus(tuple(rest)))
        remaining = set() if isinstance(total, Fraction) else set(total.symbols)
        cancelling = [formula for formula in rest if remaining.isdisjoint(symbols_in(formula))]
        if cancelling and (spent := _constant(Plus(tuple(cancelling)))):
            known, rest = known + spent, [formula for formula in rest if formula not in cancelling]
    if known > 1:
        raise BnsymError(f"this row of {v} sums to at least {value_text(known)[:80]}, not 1", about=v)
    return rest if known == 1 else []


def only_root(v: str, formula: Term) -> tuple[Symbol, Fraction] | None:
    """The symbol and the value that make a formula 0. None if there may be several ways, as with p q."""
    from bnsym.polynomials.rational_functions import simplified

    ratio = simplified(formula)
    if isinstance(ratio, Fraction):
        return None
    if ratio.top.is_constant():
        cause = f"the numbers in this row of {v} already sum to 1, and {value_text(formula)[:80]} cannot be 0"
        raise BnsymError(cause, about=v)
    match ratio.atoms, [int(coefficient) for coefficient in ratio.top.coeffs()]:
        case [Symbol() as symbol], [_]:  # a multiple of a power of the symbol
            return symbol, Fraction(0)
        case [Symbol() as symbol], [slope, offset] if ratio.top.total_degree() == 1:
            return symbol, Fraction(-offset, slope)
    return None


def check_sum(v: str, row: Sequence[Entry | None], known: Fraction) -> None:
    values = [value for value in row if value is not None]
    if len(values) == 1 < len(row):
        return
    total = known if set(map(type, values)) == {Fraction} else Plus(tuple(map(as_term, values)))
    number = _constant(total)
    if max(known, number or 0) > 1 or (len(values) == len(row) and number != 1):
        shown = value_text(total if number is None else number)[:80]
        fix = "Leave out one state, and it gets the remainder." if number is None else ""
        raise BnsymError(f"this row of {v} sums to {shown}, not 1", fix, about=v)


def _constant(value: Entry) -> Fraction | None:
    if isinstance(value, Fraction):
        return value
    from bnsym.polynomials.rational_functions import constant

    return constant(value)

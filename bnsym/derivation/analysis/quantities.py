"""What compare, solve and sensitivity share: probabilities of single events, and their values as they are shown."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from bnsym.derivation.posterior.query import Posterior
from bnsym.document import maths, numbers
from bnsym.document.blocks import Block, Display, Figure, Paragraph, Subheading
from bnsym.document.maths import Math
from bnsym.document.numbers import Shown
from bnsym.document.options import Options
from bnsym.document.terms import show
from bnsym.errors import BnsymError
from bnsym.kernel.terms import MINUS_ONE, Index, Power, Symbol, Term, Times, Value, factors, parts, with_parts
from bnsym.language import resolve, statements
from bnsym.language.writer import name_text, state_text
from bnsym.model.formulas import formula_text, split_sign
from bnsym.model.network import Network
from bnsym.model.states import truth_pair

if TYPE_CHECKING:
    from bnsym.algebra.inference import Exact
    from bnsym.algebra.symbolic.roots import Algebraic

_LONGEST = 150  # parts of a formula that is printed
_FEW_TERMS = 8  # are printed however long their numbers are, as those get rounded
_MOST_WORKED = 10  # tables in a probability whose own solution is shown
_GUARD_DIGITS = 2


def single(network: Network, probability: statements.Probability, command: str) -> Posterior:
    event, given, do = resolve.arguments(network, *probability)
    for v in (arg.var for arg in (*event, *given, *do) if isinstance(arg, Index)):
        states, name = network.states[v], name_text(v)
        example = f"+{name} or ~{name}" if truth_pair(states) else f"{name}={state_text(states[0])}"
        raise BnsymError(f"{command} needs single events, but {v} has no state", f"Name one, as in {example}.", about=v)
    return Posterior(network, event, given, do)


def worked(posteriors: Sequence[Posterior], options: Options) -> Iterator[Block]:
    """Their own solutions, one after another. A remark is made only once."""
    said: list[Block] = []
    for posterior in posteriors:
        if len(posterior.inference.nodes) > _MOST_WORKED and options.detail != "full" and is_printable(posterior.exact):
            yield Paragraph(["By variable elimination (full detail shows the steps),"])
            yield Display(stated(posterior.asked, posterior.exact, options))
            continue
        if len(posteriors) > 1:
            yield Subheading(["Working out ", posterior.asked])
        for block in posterior.working(options):
            is_remark = isinstance(block, Paragraph) and str(block.text[-1]).endswith(".")
            if not (is_remark and block in said) and not (isinstance(block, Figure) and len(posteriors) > 2):
                yield block
            said += [block] * is_remark


def is_printable(value: Exact, parts: int = _LONGEST) -> bool:
    return isinstance(value, Fraction) or len(value.top) + len(value.bottom) <= _FEW_TERMS or value.is_short(parts)


def typed(term: Term, stand_ins: Mapping[Symbol, Math]) -> Math:
    """As the user wrote it, with `stand_ins` in place of some symbols."""
    math: Math = _filled(show(term), stand_ins)
    return math


def formula(value: Exact | Term, options: Options) -> Shown:
    """Long numbers are rounded."""
    shown: dict[Symbol, Math] = {}
    exact = True

    def shortened(term: Term) -> Term:
        nonlocal exact
        negative, rest = split_sign(term)
        if negative:
            return Times((MINUS_ONE, *(factors(shortened(rest)) or [rest])))
        match term:
            case Value(number) if not (numbers.is_short(number, 7) or numbers.is_decimal(number)):
                near = numbers.rounded(number, options.digits + _GUARD_DIGITS)
                exact &= near.exact
                return _standing_in(near.math, shown)
            case Power(base, Value(exponent)) if exponent.denominator > 1:
                body = formula(base.value if isinstance(base, Value) else base, options)
                exact &= body.exact
                if exponent == Fraction(1, 2):
                    return _standing_in(maths.Root(body.math), shown)
                return _standing_in(maths.Raised(body.math, maths.Brackets(numbers.fraction(exponent))), shown)
        return with_parts(term, [shortened(part) for part in parts(term)])

    if isinstance(value, Fraction):
        short = numbers.is_short(value, 7)
        return Shown(numbers.fraction(value), True) if short else numbers.rounded(value, options.digits + _GUARD_DIGITS)
    math = typed(shortened(value if isinstance(value, Term) else value.term()), shown)
    return Shown(math, exact)


def stated(left: Math, value: Exact | Term, options: Options) -> Math:
    """left = value, and its decimal if it is a number."""
    if isinstance(value, Fraction) and numbers.is_short(value):
        return maths.row(left, maths.EQUALS, numbers.result(value, options.digits))
    right = numbers.rounded(value, options.digits) if isinstance(value, Fraction) else formula(value, options)
    return maths.row(left, right.sign, right.math)


def irrational(root: Algebraic, options: Options) -> list[Math]:
    """Its exact form, if it has a short one, and then its decimal."""
    from bnsym.algebra.symbolic.roots import bounds

    radical = root.radical()
    exact = formula(radical, options) if radical else None
    near = numbers.rounded(bounds(root, 256 + 8 * options.digits)[0], options.digits).math
    return [exact.math, near] if exact and exact.exact else [near]


def value_text(value: Exact) -> str:
    """For the JSON."""
    return formula_text(value) if isinstance(value, Fraction) else value.text()


def symbol_fields(symbols: Sequence[Symbol]) -> dict[str, object]:
    """For the JSON: the entry that each θ stands for."""
    return {symbol.name: entry_fields(symbol.entry) for symbol in symbols if symbol.entry}


def entry_fields(entry: Any) -> dict[str, object]:
    ((var, state),) = entry.event
    return {"var": var, "state": state, "given": dict(entry.given)}


def _standing_in(math: Math, shown: dict[Symbol, Math]) -> Symbol:
    symbol = Symbol(f"#{len(shown)}")  # no user can type this name
    shown[symbol] = math
    return symbol


def _filled(math: Any, shown: Mapping[Symbol, Math]) -> Any:
    if isinstance(math, Symbol):
        return shown.get(math, math)
    if not shown or not isinstance(math, tuple | list):
        return math
    inner = [_filled(part, shown) for part in math]
    return type(math)(*inner) if hasattr(math, "_fields") else inner

"""From a term to the formula that shows it: brackets, signs, and marks on its parts."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from bnsym.document import maths, numbers
from bnsym.document.maths import DOT, MINUS, PLUS, Brackets, Math, Numeral, Row, Sign, abridged, row
from bnsym.kernel.records import node
from bnsym.kernel.terms import Call, Max, Over, P, Plus, Position, Power, Product, Sum, Symbol, Term, Times, Value
from bnsym.terms.formulas import split_sign
from bnsym.terms.message_names import MessageEnd, MessageName
from bnsym.terms.numerals import Rounded, Written
from bnsym.terms.shapes import CONSTANTS

_MOST_ARGS = 16  # on one side of a probability's bar
_GAP = Sign("⋯")


@node
class Strike(NamedTuple):
    """Through a factor that cancels."""


@node
class Underbrace(NamedTuple):
    """Under a part, with the name or the number that the part equals."""

    equals: Term


Mark: TypeAlias = Strike | Underbrace  # a mark is only ever drawn on a part, and never stands in its place
Marks: TypeAlias = Mapping[Position, Mark]
STRIKE = Strike()


class Abridgement(NamedTuple):
    """Of a product or a sum with more than `most` parts, only the `first` and the `last` so many are shown."""

    most: float
    first: int = 0
    last: int = 0

    def kept(self, count: int) -> Sequence[int | None]:
        """None stands for the gap."""
        if count <= self.most:
            return range(count)
        return [*range(self.first), None, *range(count - self.last, count)]


_PRODUCTS, _WHOLE = Abridgement(maths.MOST_SHOWN, 4, 3), Abridgement(math.inf)


def show_equation(left: Term, right: Term) -> Math:
    return row(show(left), maths.EQUALS, show(right))


def show(term: Term, marks: Marks | None = None, products: Abridgement = _PRODUCTS, sums: Abridgement = _WHOLE) -> Math:
    def marked(term: Term, at: Position, bracket: bool = False) -> Math:
        formula = Brackets(plain(term, at)) if bracket else plain(term, at)
        match marks.get(at) if marks else None:
            case Strike():
                return maths.Struck(formula)
            case Underbrace(name):
                return maths.Braced(formula, show(name))
        return formula

    def plain(term: Term, at: Position) -> Math:
        negative, rest = split_sign(term)
        match term:
            case Rounded():
                return numbers.decimal(term)
            case _ if negative:
                return row(MINUS, marked(rest, (*at, -1), _is_sum(rest)))
            case P(event, given, do):
                return maths.Probability(abridged(event, _MOST_ARGS), abridged(given, _MOST_ARGS), do)
            case Sum(indices, body):
                return maths.Summation(abridged(indices, 10), marked(body, (*at, 0), _is_sum(body)))
            case Max(indices, body):
                return maths.MaximumOver(abridged(indices, 10), marked(body, (*at, 0), _is_sum(body)))
            case Product(letter, (first, last), body):
                start = row(maths.Letter(letter), maths.EQUALS, maths.subscript(first))
                return maths.Multiplication(start, maths.subscript(last), marked(body, (*at, 0), _is_sum(body)))
            case Times(factors):
                return multiplied(factors, at)
            case Plus(terms):
                return added(terms, at)
            case Over(top, bottom):
                return maths.Ratio(marked(top, (*at, 0)), marked(bottom, (*at, 1)))
            case Power(base, Value(exponent)) if exponent == Fraction(1, 2):
                return maths.Root(marked(base, (*at, 0)))
            case Power(base, exponent):
                is_atom = isinstance(base, Symbol) or _is_plain_number(plain(base, at))
                return maths.Raised(marked(base, (*at, 0), not is_atom), raised(exponent, (*at, 1)))
            case Written():
                return Numeral(term.text)
            case Value(value):
                return numbers.exact(value)
            case Call(MessageName() as name, args):
                source, target = map(show_end, name.ends)
                return maths.Function(name.letter, abridged(args), row(source, Sign("→"), target))
            case Call(name, args):
                return maths.Function(name, () if name in CONSTANTS else abridged(args))
            case Symbol():
                return term

    def raised(exponent: Term, at: Position) -> Math:
        if isinstance(exponent, Value) and exponent.value.denominator > 1:
            return Brackets(numbers.fraction(exponent.value))
        return marked(exponent, at)

    def multiplied(factors: Sequence[Term], at: Position) -> Math:
        items: list[Math] = []
        for i in products.kept(len(factors)):
            if i is None:
                items += [DOT, _GAP] if _starts_with_number(items[-1]) else [_GAP]
                continue
            reaches_on = i < len(factors) - 1 and _is_open(factors[i])
            factor = marked(factors[i], (*at, i), _is_sum(factors[i]) or reaches_on)
            items += [DOT, factor] if i and _starts_with_number(factor) else [factor]
        return Row(items)

    def added(terms: Sequence[Term], at: Position) -> Math:
        items: list[Math] = []
        for i in sums.kept(len(terms)):
            if i is None:
                items += [PLUS, _GAP]
                continue
            negative, part = split_sign(terms[i])
            items += [MINUS if negative else PLUS, marked(part, (*at, i), _is_sum(part))]
        return Row(items[1:] if items[0] is PLUS else items)

    return marked(term, ())


def show_end(end: MessageEnd) -> Math:
    """B, f, f_B, or a clique's nodes side by side."""
    nodes = Row(maths.variables(maths.in_natural_order(end.nodes)))
    return maths.Function(end.name, (), nodes if end.nodes else None) if end.name else nodes


def _starts_with_number(formula: Math) -> bool:
    """Such a factor needs a dot before it, or 3 · 2p would read as 32p, and 2 · ⅓ as a mixed number."""
    match formula:
        case Row((first, *_)) | maths.Raised(first) | maths.Ratio(first) | maths.Struck(first) | maths.Braced(first):
            return _starts_with_number(first)
    return isinstance(formula, Numeral)


def _is_sum(term: Term) -> bool:
    return isinstance(term, Plus) or split_sign(term)[0]


def _is_open(term: Term) -> bool:
    """Whether it ends in a Σ, a ∏ or a max, which would reach over the next factor."""
    return isinstance(term, Sum | Max | Product) or (isinstance(term, Times) and _is_open(term.factors[-1]))


def _is_plain_number(formula: Math) -> bool:
    """An exponent after 80% or 1e-3 would seem to belong to its last sign."""
    return isinstance(formula, Numeral) and formula.text.replace(".", "").isdecimal()

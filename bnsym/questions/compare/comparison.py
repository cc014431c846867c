"""`compare P(…), P(…)`: which is larger or, with symbols, exactly when."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from bnsym.answers.answer import Answer
from bnsym.document import maths
from bnsym.document.blocks import Block, Display, Subheading, Text
from bnsym.document.findings import Finding
from bnsym.document.maths import ABOUT, EQUALS, MINUS, Boxed, Math, Sign, row
from bnsym.document.options import Options
from bnsym.document.wording import agree, count, join, paragraph, say, series
from bnsym.explain.values import formula, is_printable, stated, symbol_fields, symbols_of, value_text
from bnsym.inference.posterior import Exact
from bnsym.kernel.terms import total
from bnsym.questions.compare import in_words
from bnsym.questions.compare.order import Order, Relation
from bnsym.questions.probability import Posterior
from bnsym.questions.shared import single_events
from bnsym.terms.formulas import as_term, split_sign, summands
from bnsym.terms.numerals import Rounded

if TYPE_CHECKING:
    from bnsym.polynomials.roots import Real
    from bnsym.symbolic.admissible_values import Stretch
    from bnsym.symbolic.differences import Difference

_RELATIONS: dict[int, Relation] = {1: ">", 0: "=", -1: "<"}
_LONGEST_FACTOR = 30  # parts
_MOST_DIGITS = 30
_INSIDE = "every unknown entry is strictly between 0 and 1"


class Comparison(Answer):
    """`difference` is left − right. With symbols, `relation` and `condition` are about values that keep every symbolic
    entry strictly between 0 and 1. Where no relation is established, the difference has the sign of the condition.
    """

    kind = "compare"
    uses_tables = True

    def __init__(self, left: Posterior, right: Posterior) -> None:
        self.network, self.left, self.right = left.network, left, right
        self._order = order = Order(left, right)
        self.difference, self.relation, self.condition = order.difference, order.relation, order.condition
        self._symbolic = order.symbolic

    def question(self) -> Text:
        return say("Compare {} with {}.", self.left.asked, self.right.asked)

    def verdict(self, options: Options) -> Text:
        if self.relation is None:
            return say("Provided that {}, {}.", _INSIDE, self._conclusion(options))
        claim = self._related(self.relation)
        if self._symbolic is None:
            values = (self._value(side, options) for side in (self.left, self.right))
            return say("{}, since {}.{}", claim, series(values), self._in_words(options))
        where = "both are defined" if isinstance(self.difference, Fraction) else _INSIDE
        return say("{} whenever {}.{}", claim, where, self._in_words(options))

    def working(self, options: Options) -> Iterator[Block]:
        sides = (self.left, self.right)
        if self._symbolic is None:  # the verdict cites the values that are known
            new = [side for side in sides if not side.earlier(options)]
            if new and options.detail != "brief":
                yield from single_events.worked(new, options)
            return
        if options.detail != "brief":
            yield from single_events.worked(sides, options)
        if options.detail == "full":
            yield Subheading(say("Comparing them"))
        if not is_printable(self.difference):
            yield paragraph("Their difference is too long to print; the JSON has it.")
        else:
            yield paragraph("Their difference, in factors, is" if self._parts else "Their difference is")
            yield Display(stated(row(self.left.asked, MINUS, self.right.asked), self.difference, options))
        if options.detail == "brief":
            yield from single_events.legend(sides)
            return
        if self._parts:
            yield from self._signs(options)
        if self.relation:
            yield paragraph("So {}.", Boxed(self._related(self.relation)))
        elif self.condition is not None and is_printable(self.condition):
            yield paragraph("So the difference has the sign of {}.", formula(self.condition, options).math)
            if self._parts and not self._parts.semidefinite and not self._parts.cases():
                yield Display(Boxed(row(self._related(">"), Sign("⇔"), self._inequality(self.condition, options))))
            else:
                yield paragraph("Hence {}.", self._conclusion(options))

    def fields(self, options: Options) -> dict[str, object]:
        values = {"left": self.left.exact, "right": self.right.exact, "difference": self.difference}
        values |= {} if self.condition is None else {"condition": self.condition}
        texts = {name: value_text(value) for name, value in values.items()}
        return {"relation": self.relation, **texts, "symbols": symbol_fields(symbols_of(values.values()))}

    def findings(self, options: Options) -> Iterator[Finding]:
        if self._symbolic is None:
            yield from (value for side in (self.left, self.right) for value in side.known_values(options))

    def _value(self, side: Posterior, options: Options) -> Text:
        """With more digits, if the two would otherwise look alike."""
        digits, values = options.digits, [self.left.certified, self.right.certified]
        while self.relation != "=" and digits < _MOST_DIGITS and _look_alike(values, digits):
            digits += 1
        value, reference = stated(side.asked, side.certified, options._replace(digits=digits)), side.earlier(options)
        return say("{} from {}", value, reference) if reference else [value]

    @cached_property
    def _parts(self) -> Difference | None:
        """The factors of a difference that has symbols."""
        return None if isinstance(self.difference, Fraction) else self._symbolic

    def _in_words(self, options: Options) -> Text:
        words = in_words.in_words(self._order, options)
        return say(" {}", words) if words else []

    def _related(self, relation: Relation) -> Math:
        return row(self.left.asked, Sign(relation), self.right.asked)

    def _signs(self, options: Options) -> Iterator[Block]:
        """Why some factors do not matter."""
        parts = self._parts
        if not parts or not parts.signed:
            return
        signs = dict(parts.signed)
        remarks, below = [], all(signs.get(factor) == 1 for factor in parts.below)
        for sign, word in ((1, "positive"), (-1, "negative")):
            some = [f for f, own in parts.signed if own == sign and not (below and f in parts.below)]
            names: list[Math | str] = [formula(f, options).math for f in some if f.is_short(_LONGEST_FACTOR)]
            if longer := len(some) - len(names):
                names.append(count(longer, "longer factor"))
            if below and sign == 1 and parts.below:
                names.append("the denominator")
            if names:
                remarks.append(say("{} {} {}", series(names), agree(max(len(names), longer), "is", "are"), word))
        yield paragraph("When {}, {}.", _INSIDE, join(", while ", remarks))

    def _conclusion(self, options: Options) -> Text:
        parts, condition = self._parts, self.condition
        if parts is None or condition is None or isinstance(condition, Fraction):
            return []
        if cases := parts.cases():
            return join("; ", self._cases(formula(condition.atoms[0], options).math, cases, options))
        if not is_printable(condition):
            template = "the condition for {} is too long to print; the JSON has it"
            return say(template, self._related(">"))
        if parts.semidefinite:
            relation = row(self.left.asked, Sign("≥" if parts.semidefinite > 0 else "≤"), self.right.asked)
            return say("{}, with equality exactly when {}", relation, self._inequality(parts.zeros, options, EQUALS))
        template = "{} if and only if {}"
        return say(template, self._related(">"), self._inequality(condition, options))

    def _inequality(self, condition: Exact, options: Options, sign: Sign = maths.GREATER) -> Math:
        """a − b > 0 is written a > b."""
        term = as_term(condition) if isinstance(condition, Fraction) else condition.term()
        terms = list(map(split_sign, summands(term)))
        sides = [[term for minus, term in terms if minus == right] for right in (False, True)]
        if not sides[0]:
            sides, sign = sides[::-1], sign if sign == EQUALS else Sign("<")
        left, right = (formula(total(side), options) for side in sides)
        rounded = [] if left.exact and right.exact else [maths.Words(" (with rounded coefficients)")]
        return row(left.math, sign, right.math, *rounded)

    def _cases(self, atom: Math, cases: Sequence[tuple[Stretch, int]], options: Options) -> Iterator[Text]:
        for sign in dict.fromkeys(sorted((own for _, own in cases), key=lambda own: (own == 0, -own))):
            where = series((_stretch(atom, stretch, options) for stretch, own in cases if own == sign), "or")
            yield say("{} when {}", self._related(_RELATIONS[sign]) if sign else "they are equal", where)


def _look_alike(values: Sequence[Exact], digits: int) -> bool:
    return len({Rounded(value, digits).value for value in values if isinstance(value, Fraction)}) == 1


def _stretch(atom: Math, stretch: Stretch, options: Options) -> Math:
    def bound(point: Real) -> tuple[bool, Math]:
        if isinstance(point, Fraction):
            shown = formula(point, options)
            return shown.exact, shown.math
        forms = single_events.irrational(point, options)
        return len(forms) > 1, forms[0]

    def end(point: Real) -> Math:
        exact, math = bound(point)
        return math if exact else row(maths.Words("about "), math)

    low, high, sample = stretch
    if low is not None and low is high:
        exact, value = bound(sample)
        return row(atom, EQUALS if exact else ABOUT, value)
    if high is None:
        return row(atom, maths.GREATER, end(low)) if low is not None else row(atom, maths.Words(" is anything"))
    return row(*([] if low is None else [end(low), Sign("<")]), atom, Sign("<"), end(high))

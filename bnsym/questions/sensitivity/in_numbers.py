"""Sensitivity to each entry: the steepest one worked, the ranking, a plot, and what has no influence."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

from bnsym.document import numbers
from bnsym.document.blocks import Block, Curve, Display, Items, Plot, Steps, Table, Text
from bnsym.document.maths import EQUALS, Math, Sign, row
from bnsym.document.options import Options
from bnsym.document.terms import show
from bnsym.document.wording import count, nodes, paragraph, say, series
from bnsym.explain import arithmetic
from bnsym.explain.values import formula, marked, shortened, stated
from bnsym.inference import sensitivity
from bnsym.inference.sensitivity import BoundedSlope, Slope
from bnsym.kernel.evaluation import states_of
from bnsym.kernel.records import require
from bnsym.kernel.terms import Over, P, Plus, Power, State, Symbol, Term, Value, product, total
from bnsym.questions.probability import Posterior
from bnsym.questions.sensitivity.solution import SensitivitySolution, partial
from bnsym.terms import bounded
from bnsym.terms.formulas import one_minus
from bnsym.terms.numerals import Rounded, is_exact

MOST_RANKED = {"brief": 6, "normal": 12, "full": 200}
_MOST_PLOTTED, _POINTS = 4, 60
_ENDS = Fraction(0), Fraction(1)
_MOST_NAMED = 6  # entries with no influence
_SMALLEST_SHOWN = Fraction(1, 1000)  # of a denominator, below which both parts are scaled up


class InNumbers(SensitivitySolution):
    def __init__(self, posterior: Posterior, slopes: Sequence[Slope], options: Options, is_complete: bool) -> None:
        """If it `is_complete`, the slopes are all that are not zero. Otherwise they are the steepest."""
        super().__init__(posterior, options)
        self.slopes, self.is_complete = slopes, is_complete

    def verdict(self) -> Text:
        value, found = stated(self.asked, self.posterior.certified, self.options), self.slopes
        if not found:
            return say("{}, and no single entry can change that.", value)
        tied = [s for s in found[:_MOST_NAMED] if bounded.agree(abs(s.slope), abs(found[0].slope))]
        steepest = (say("{}, with slope {}", show(s.entry), self._about(s.slope)) for s in tied[:2])
        more = " Other entries matter just as much." if len(tied) > 2 else ""
        return say("{}. It is most sensitive to {}.{}", value, series(steepest, "and to"), more)

    def blocks(self) -> Iterator[Block]:
        found, x = self.slopes, self._letter()
        if self.options.detail == "brief":
            yield from self._function(found[0], x) if found else ()
            return
        if found:
            yield from self._method(x)
            yield from self._worked(found[0], x)
            yield from self._ranking(x)
            yield self._plot(found[:_MOST_PLOTTED])
        if idle := [*self._idle_tables(), *self._idle_entries()]:
            yield paragraph("These have no influence:")
            yield Items(idle)

    def _method(self, x: Symbol) -> Iterator[Block]:
        if any(len(self.network.states[v]) > 2 for v in self.inference.nodes):
            rest = say("and scale the rest of its row to sum to {} (equally, if they are all zero)", show(one_minus(x)))
        else:
            rest = say("so that the other entry of its row is {}", show(one_minus(x)))
        linear = (
            "the numerator and the denominator of Bayes' rule are" if self.inference.normalizes else "the answer is"
        )
        template = (
            "Replace one entry by {}, {}. Each term of the joint distribution has one entry from each table, "
            "so {} linear in {}."
        )
        yield paragraph(template, x, rest, linear, x)

    def _function(self, steepest: Slope, x: Symbol) -> Iterator[Block]:
        yield paragraph("With {}, the entry that matters most,", row(x, EQUALS, show(steepest.entry)))
        answer = formula(_answer(steepest, x), self.options)
        yield Display(row(self.asked, answer.sign, answer.math))

    def _worked(self, steepest: Slope, x: Symbol) -> Iterator[Block]:
        yield from self._function(steepest, x)
        slope = steepest.slope
        at: dict[Term, Fraction] = {x: steepest.value}
        steps, where = [], []
        if general := _derivative(steepest, x):
            steps.append(arithmetic.step(shortened(general, self.options), slope, say("the quotient rule"), at))
            where = say("at {}", row(x, *self._signed(steepest.value)))
        near = Rounded(slope, self.options.digits)
        if is_exact(near) or not numbers.is_readable(slope):
            steps.append(arithmetic.step(near, slope, where))
        else:
            steps.append(arithmetic.result(slope, self.options, where))
        yield Steps(partial(self.asked, x), steps)

    def _ranking(self, x: Symbol) -> Iterator[Block]:
        found = self.slopes
        shown = found[: MOST_RANKED[self.options.detail]]
        header = [say("Entry"), say("Value"), say("Slope")]
        rows: list[list[Text]] = [[[show(s.entry)], [self._about(s.value)], [self._about(s.slope)]] for s in shown]
        if self.options.detail == "full":
            header.append(say("Answer, with {} for the entry", x))
            coarser = self.options._replace(digits=max(self.options.digits - 2, 0))
            for cells, s in zip(rows, shown):
                cells.append([marked(formula(_answer(s, x), coarser))])
        else:
            header += [say("Answer if it is 0"), say("If it is 1")]
            for cells, s in zip(rows, shown):
                cells += [["undefined" if end is None else self._about(end)] for end in map(s.at, _ENDS)]
        if not self.is_complete:
            yield paragraph("Here are the entries that matter most, steepest first.")
        elif len(shown) == len(found):
            yield paragraph("Here is every entry that matters, steepest first.")
        else:
            which = f"the first {len(shown)} of the {len(found):,} entries that matter"
            yield paragraph("Here are {}, steepest first.", which)
        yield Table(header, rows, "lrrl" if self.options.detail == "full" else "lrrrr")

    def _plot(self, steepest: Sequence[Slope]) -> Plot:
        curves = []
        for slope in steepest:
            scale = max(abs(Fraction(end)) for n in slope.coefficients for end in bounded.bounds(n))
            a, b, c, d = (float(n / scale) for n in slope.coefficients)
            # Closer together near the ends, where a curve can turn sharply.
            xs = sorted({float(slope.value), *((3 - 2 * t) * t * t for t in (i / _POINTS for i in range(_POINTS + 1)))})
            points = [(x, min(max((a + b * x) / (c + d * x), 0), 1)) for x in xs if c + d * x > 1e-12]
            curves.append(Curve(show(slope.entry), points, (float(slope.value), float(slope.at(slope.value) or 0))))
        return Plot(say("value of the entry"), [self.asked], curves)

    def _idle_entries(self) -> Iterator[Text]:
        """In the tables that the answer needs."""
        network, inference = self.network, self.inference
        known = states_of((*inference.given, *inference.do))
        if not inference.normalizes:
            known |= states_of(inference.event)
        matter, ruled_out, others = {slope.entry for slope in self.slopes}, Counter[str](), []
        for v in itertools.filterfalse(network.is_logical, inference.nodes):
            states, parents = network.states[v], network.parents[v]
            varied = [states[i] for i in sensitivity.varied(states)]
            choices = [[known[p]] if p in known else network.states[p] for p in parents]
            if varied and (rows_out := network.size(parents) - math.prod(map(len, choices))):
                ruled_out[v] = rows_out
            for key in itertools.product(*choices) if varied and self.is_complete else ():
                given = tuple(map(State, parents, key))
                entries = (P((State(v, state),), given) for state in varied)
                others += [entry for entry in entries if entry not in matter]
        if n := ruled_out.total():
            rows = say("{} of {}", count(n, "row").capitalize(), nodes(ruled_out, most=_MOST_NAMED))
            yield say("{}, in which a parent's state disagrees with the question.", rows)
        if others:
            named = series(map(show, others), most=_MOST_NAMED)
            yield say("{}, because of these particular numbers.", named)

    def _signed(self, value: Fraction) -> tuple[Sign, Math]:
        near = numbers.rounded(value, self.options.digits + numbers.GUARD_DIGITS)
        if near.exact or not numbers.is_readable(value):
            return near.sign, near.math
        return EQUALS, numbers.fraction(value)

    def _about(self, value: Fraction) -> Math:
        return marked(numbers.rounded(value, self.options.digits))


def function(coefficients: Sequence[Fraction], x: Symbol) -> Term:
    """(a + b x) / (c + d x)."""
    a, b, c, d = coefficients
    return Over(_line(a, b, x), _line(c, d, x)) if d else _line(a / c, b / c, x)


def _answer(slope: Slope, x: Symbol) -> Term:
    if not isinstance(slope, BoundedSlope):
        return function(_in_scale(slope.coefficients), x)
    tops, bottoms = _ends_in_scale(slope)
    return _mixture(tops, x) if bottoms[0] is bottoms[1] else Over(_mixture(tops, x), _mixture(bottoms, x))


def _derivative(slope: Slope, x: Symbol) -> Term | None:
    """By the quotient rule. None if the answer is a line."""
    if isinstance(slope, BoundedSlope):
        (a, top), (c, bottom) = _, bottoms = _ends_in_scale(slope)
        cross, below, is_line = top * c - a * bottom, _mixture(bottoms, x), bottom is c
    else:
        a, b, c, d = _in_scale(slope.coefficients)
        cross, below, is_line = b * c - a * d, _line(c, d, x), not d
    if not is_line:
        return Over(Value(cross), Power(below, Value(Fraction(2))))
    require(bounded.agree(cross, slope.slope * c * c), "the line has another slope")
    return None


def _mixture(ends: Sequence[Fraction], x: Symbol) -> Term:
    """A line by its ends, since floats may know too little of the difference between them."""
    shares: list[Term] = [one_minus(x), x]
    return total(product([Value(end), share]) for end, share in zip(ends, shares) if end)


def _ends_in_scale(slope: BoundedSlope) -> tuple[Sequence[Fraction], Sequence[Fraction]]:
    first, second = slope.bottoms
    if first is second:
        return [end / first for end in slope.tops], [Fraction(1)] * 2
    size = max(slope.bottoms, key=bounded.bounds)
    if size >= _SMALLEST_SHOWN:
        return slope.tops, slope.bottoms
    return [end / size for end in slope.tops], [end / size for end in slope.bottoms]


def _line(start: Fraction, rate: Fraction, x: Symbol) -> Term:
    if not rate:
        return Value(start)
    moving = x if rate == 1 else product([Value(rate), x])
    return Plus((Value(start), moving)) if start else moving


def _in_scale(coefficients: Sequence[Fraction]) -> Sequence[Fraction]:
    """As the tables give them, unless they are tiny."""
    _, _, c, d = coefficients
    size = max(c, c + d)
    return [n / size for n in coefficients] if size < _SMALLEST_SHOWN or not d else coefficients

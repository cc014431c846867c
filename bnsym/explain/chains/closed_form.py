"""A chain after any number of steps: its recurrence, the formula that solves it, and the check by induction."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from bnsym.document import maths
from bnsym.document.blocks import Block, Display, Strong, Text
from bnsym.document.maths import EQUALS, Math, Numeral, Outcome, Sign
from bnsym.document.options import Options
from bnsym.document.terms import show, show_equation
from bnsym.document.wording import agree, paragraph, say, series
from bnsym.explain.chains.stationary import coefficient
from bnsym.inference.stationary import weighted_sum
from bnsym.kernel.families import Subscript
from bnsym.kernel.terms import (
    ONE,
    ZERO,
    Over,
    P,
    Power,
    State,
    Symbol,
    Term,
    Value,
    factors,
    negated,
    product,
    subterms,
    total,
)
from bnsym.model.network import Entry
from bnsym.model.transitions import Transitions
from bnsym.symbolic.closed_forms import ClosedForm, require_equal, size_of
from bnsym.terms.formulas import as_term, split_sign, symbols_in
from bnsym.terms.shapes import replaced


class Unrolling(NamedTuple):
    """A chain from its member number `origin`, where its distribution is `start`."""

    chain: Transitions
    origin: int
    start: Sequence[Entry]
    given: tuple[State, ...]
    form: ClosedForm

    @property
    def first_valid(self) -> int:
        return self.origin + self.form.least

    def formula(self, i: int, at: Subscript) -> Term:
        """The probability of a state at a step."""
        steps = _term(at.plus(-self.origin))
        modes = [mode for mode in self.form.modes if mode.coefficients[i] != 0]
        bottom = self.form.denominators[i]
        terms = []
        for eigenvalue, degree, coefficients in modes:
            growth = [Power(steps, Value(Fraction(degree)))] if degree > 1 else [steps for _ in range(degree)]
            decay = [] if eigenvalue == 1 else [Power(as_term(eigenvalue), steps)]
            terms.append(_times(weighted_sum([(coefficients[i], bottom)]), *growth, *decay))
        whole = total(terms) if terms else ZERO
        return whole if bottom == 1 else Over(whole, as_term(bottom))

    def denominators(self, states: Sequence[int]) -> list[Term]:
        """The formulas that must not be zero."""
        formulas = (self.formula(i, Subscript("", self.origin)) for i in states)
        bottoms = (part.bottom for each in formulas for part in subterms(each) if isinstance(part, Over))
        return list(dict.fromkeys(bottom for bottom in bottoms if symbols_in(bottom)))


class ClosedFormSolution:
    """`asked` has the numbers of the states, `t` is the letter of a step, and `name` that of the unknown sequence."""

    def __init__(self, unrolling: Unrolling, asked: Sequence[int], t: Subscript, name: str, options: Options) -> None:
        self.unrolling, self.chain, self.asked, self.t, self.name = unrolling, unrolling.chain, asked, t, name
        self.options = options

    def blocks(self) -> Iterator[Block]:
        yield from self._two_states() if len(self.chain.states) == 2 else self._by_eigenvalues()
        if sentence := self._in_the_long_run(self.asked[0]):
            yield paragraph("{}", sentence)

    def _probability(self, i: int) -> Math:
        return show(P((State(f"{self.chain.family}[{self.t}]", self.chain.states[i]),), self.unrolling.given))

    def _two_states(self) -> Iterator[Block]:
        unrolling, t, own = self.unrolling, self.t, self.asked[0]
        stay, arrive = self.chain.rows[own][own], self.chain.rows[1 - own][own]
        now, before, start = (Symbol(f"{self.name}[{at}]") for at in (t, t.plus(-1), unrolling.origin))
        ratio = weighted_sum([(stay, Fraction(1)), (arrive, Fraction(-1))])
        both = _sum(_times(stay, before), _times(arrive, _sum(ONE, negated(before))))
        linear = _sum(as_term(arrive), _times(ratio, before))
        opening = "Write {} for {}, so that {}. Summing over the state one step before,"
        yield paragraph(opening, now, self._probability(own), show_equation(start, as_term(unrolling.start[own])))
        yield Display(maths.row(now, EQUALS, _checked(both, linear)))
        if ratio in (0, 1):
            yield paragraph("So it {}.", "never changes" if ratio else "is the same at every later step")
        else:
            yield from self._by_its_fixed_point(now, before, linear, ratio)
        if len(self.asked) > 1:
            yield paragraph("The other state has the rest.")

    def _by_its_fixed_point(self, now: Symbol, before: Symbol, linear: Term, ratio: Entry) -> Iterator[Block]:
        unrolling, t, own = self.unrolling, self.t, self.asked[0]
        fixed, start = as_term(unrolling.form.modes[0].coefficients[own]), as_term(unrolling.start[own])
        gap, smaller = _sum(now, negated(fixed)), _times(ratio, _sum(before, negated(fixed)))
        require_equal(_sum(linear, negated(fixed)), smaller)
        if fixed != ZERO:
            opening = "The value {} is a fixed point. Subtracting that from both sides, {}, and so"
            yield paragraph(opening, show(fixed), show_equation(gap, smaller))
        power = Power(as_term(ratio), _term(t.plus(-unrolling.origin)))
        formula = unrolling.formula(own, t)
        unrolled = _sum(fixed, product([power, _sum(start, negated(fixed))])) if fixed != ZERO else formula
        yield Display(maths.row(now, EQUALS, _checked(unrolled, formula)))
        if self.options.detail == "brief":
            return
        at_first = unrolling.formula(own, Subscript("", unrolling.origin))
        earlier = unrolling.formula(own, t.plus(-1))
        stepped = replaced(linear, {before: earlier}.get)  # type: ignore[arg-type]
        first = maths.row(Symbol(t.letter), EQUALS, Numeral(str(unrolling.origin)))
        opening = "To check it by induction: at {} it gives {}, and if it holds at {} then"
        yield paragraph(opening, first, _checked(at_first, start), show(_term(t.plus(-1))))
        yield Display(maths.row(now, EQUALS, _checked(stepped, formula)))

    def _by_eigenvalues(self) -> Iterator[Block]:
        unrolling, chain, t = self.unrolling, self.chain, self.t
        numbers = range(len(chain.states))

        def unknown(i: int, at: Subscript | int) -> Math:
            return maths.Function(f"{self.name}[{at}]", [Outcome(f"{chain.family}[{chain.first}]", chain.states[i])])

        meaning = "Write {} for {}, and likewise for the other states. Then"
        yield paragraph(meaning, unknown(0, t), self._probability(0))
        for j in numbers:
            inflows = [(chain.rows[i][j], unknown(i, t.plus(-1))) for i in numbers if chain.rows[i][j] != 0]
            terms = [maths.row(*coefficient(entry), name) for entry, name in inflows]
            yield Display(maths.row(unknown(j, t), EQUALS, maths.joined(maths.PLUS, terms or [Numeral("0")])))
        eigenvalues = unrolling.form.eigenvalues
        is_repeated = any(mode.degree and any(c != 0 for c in mode.coefficients) for mode in unrolling.form.modes)
        yield paragraph(
            "The table has the {} {}, so each probability is a combination of their powers{}. The first steps give",
            agree(len(eigenvalues), "eigenvalue"),
            series(show(as_term(each)) for each in eigenvalues),
            ", with a factor that grows where one is repeated" if is_repeated else "",
        )
        for i in numbers:
            yield Display(maths.row(unknown(i, t), EQUALS, show(unrolling.formula(i, t))))
        self._check_the_formulas()
        first = maths.row(Symbol(t.letter), EQUALS, Numeral(str(unrolling.first_valid)))
        yield paragraph(
            "These are right at {} and satisfy the equations above, so by induction they hold from there on.",
            first,
        )

    def _check_the_formulas(self) -> None:
        """As they are printed."""
        formula, t = self.unrolling.formula, self.t
        for j in range(len(self.chain.states)):
            inflows = [_times(row[j], formula(i, t.plus(-1))) for i, row in enumerate(self.chain.rows)]
            require_equal(_sum(*inflows), formula(j, t))

    def _in_the_long_run(self, i: int) -> Text:
        modes = [mode for mode in self.unrolling.form.modes if mode.eigenvalue != 1 and mode.coefficients[i] != 0]
        sizes = [size_of(mode.eigenvalue) for mode in modes]
        limit = show(as_term(self.unrolling.form.modes[0].coefficients[i]))
        if not modes:
            return []
        if 0 in sizes:
            swing = as_term(modes[sizes.index(0)].coefficients[i])
            unless = say(", unless {}", show_equation(swing, ZERO)) if symbols_in(swing) else []
            return say("The power of −1 alternates, so the chain {}{}.", Strong("never settles"), unless)
        tends = say("{} tends to {}.", self._probability(i), limit)
        bounds = [
            maths.row(maths.MINUS, Numeral("1"), Sign("<"), show(as_term(mode.eigenvalue)), Sign("<"), Numeral("1"))
            for mode, size in zip(modes, sizes)
            if size is None and not mode.degree
        ]
        return say("If {}, then {}", series(bounds), tends) if bounds else say("In the long run, {}", tends)


def _term(subscript: Subscript) -> Term:
    letter: list[Term] = [Symbol(subscript.letter)] if subscript.letter else []
    return _sum(*letter, Value(Fraction(subscript.offset)))


def _sum(*terms: Term) -> Term:
    kept = [term for term in terms if term not in (ZERO, negated(ZERO))]
    return total(kept) if kept else ZERO


def _times(multiple: Entry, *rest: Term) -> Term:
    """With no factor of one, and its sign in front."""
    is_negative, size = split_sign(as_term(multiple))
    if size == ZERO:
        return ZERO
    whole = product([*factors(size), *rest])
    return negated(whole) if is_negative else whole


def _checked(first: Term, second: Term) -> Math:
    require_equal(first, second)
    return show(first) if show(first) == show(second) else show_equation(first, second)

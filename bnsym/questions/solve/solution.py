"""An equation written out: each probability as a function of the unknown, the roots, and which of them are kept."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from fractions import Fraction

from flint import fmpz_mpoly

from bnsym import trees
from bnsym.document import maths
from bnsym.document.blocks import Block, Display, Items, Strong, Subheading, Text
from bnsym.document.maths import ABOUT, EQUALS, UNEQUAL, Boxed, Numeral, row
from bnsym.document.numbers import Shown
from bnsym.document.options import Options
from bnsym.document.terms import show, show_equation
from bnsym.document.wording import agree, count, join, paragraph, say, series
from bnsym.explain.values import formula, is_printable, stated
from bnsym.inference.equations import EquationRoot
from bnsym.kernel.terms import ZERO, Power, Term, product
from bnsym.polynomials.rational_functions import RationalFunction
from bnsym.polynomials.ring import used, whole
from bnsym.polynomials.roots import Algebraic
from bnsym.polynomials.short_forms import decimal_unit, scaled
from bnsym.questions.shared import single_events
from bnsym.questions.solve.posed_equation import PosedEquation
from bnsym.terms.formulas import symbols_in

_MOST_TERMS = 16  # of an equation that is printed
_MOST_TERMS_OF_A_ROOT = 60  # of the polynomial that is printed in place of its roots
_RANGE = "every entry in [0, 1]"


class EquationSolution:
    def __init__(self, posed: PosedEquation, options: Options) -> None:
        self.posed, self.options = posed, options
        self.equation, self.ring, self.unknown = posed.equation, posed.equation.ring, posed.unknown

    def verdict(self) -> Text:
        if self.posed.solutions is None:
            template = "{} The two sides are equal for any {} that keeps {} and leaves both defined."
            return say(template, Strong("Every value."), self.unknown, _RANGE)
        if self.posed.accepted:
            found = series(map(self._root, self.posed.accepted), "or")
            return say("{}{}.{}", found, self._provisos(), self._exceptions())
        if self.posed.rejected:
            reason = say(
                "{} of the equation is ruled out.", agree(len(self.posed.rejected), "The only root", "Every root")
            )
        elif self.equation.factors:
            reason = say("The equation has no real root.")
        else:
            reason = say("{} drops out of the equation.", self.unknown)
        general = len(self.ring.atoms) > 1 and (self._special() or self._assumes_inside())
        opening = Strong("No solution in general." if general else "No solution.")
        return say("{} {}{}", opening, reason, self._exceptions())

    def blocks(self) -> Iterator[Block]:
        posteriors = list(self.posed.posteriors.values())
        if self.options.detail != "brief" and posteriors:
            yield from single_events.worked(posteriors, self.options)
            if self.options.detail == "full":
                yield Subheading(say("Solving for {}", self.unknown))
        elif self.options.detail == "brief":
            yield from self._briefly()
            return
        yield from self._lines()
        if self.posed.solutions is None:
            yield paragraph("The two sides are the same, whatever {} is.", self.unknown)
            return
        roots = self.equation.roots
        if not self.equation.factors:
            yield paragraph("This does not depend on {}.", self.unknown)
        elif not roots:
            where = " for values that the tables allow" if self._assumes_inside() else ""
            yield paragraph("That has no real root{}.", where)
        elif len(roots) == 1:
            yield paragraph("So {}", self._judged(roots[0]))
        else:
            yield paragraph("It has {}:", count(len(roots), "root" if self._symbolic() else "real root"))
            yield Items(list(map(self._judged, roots)))

    def _briefly(self) -> Iterator[Block]:
        """The equation in the unknown, and the roots that the verdict leaves out."""
        yield from itertools.islice(self._lines(), 2)
        yield from single_events.legend(list(self.posed.posteriors.values()))
        yield from (paragraph("It has the root {}", self._judged(root)) for root in self.posed.rejected)

    def _lines(self) -> Iterator[Block]:
        """From the equation as it was asked to a product that is zero. A line that changes nothing is left out."""
        equation, reduced = self.equation, self.posed.reduced
        if not all(map(is_printable, reduced)):
            yield paragraph("With the values put in, the equation is too long to print.")
            return
        sides = [
            formula(value, self.options) if self.posed.posteriors.keys() & symbols_in(side) else Shown(show(side), True)
            for side, value in zip(self.posed.sides, reduced)
        ]
        lines = [("The equation is", sides)]
        if equation.factors:
            scale = decimal_unit(*equation.cleared)
            cleared = [RationalFunction.of(self.ring, side, self.ring.one * scale) for side in equation.cleared]
            if all(map(is_printable, cleared)):
                lines.append(("Clearing the fractions,", [formula(side, self.options) for side in cleared]))
        is_obvious = self.options.detail != "full" and equation.difference.total_degree() == 1
        if equation.factors and len(equation.difference) <= _MOST_TERMS and not (is_obvious or self._is_pure_power()):
            pieces = [(self._polynomial(factor), 1) for factor in equation.others]
            pieces += [(self._collected(factor), n) for factor, n in equation.factors]
            zero = product(term if n == 1 else Power(term, whole(n)) for term, n in pieces)
            reason = "Taking everything to one side and " + agree(sum(n for _, n in pieces), "simplifying", "factoring")
            lines.append((reason + ",", [formula(side, self.options) for side in (zero, ZERO)]))
        previous = None
        for reason, (left, right) in lines:
            line = row(left.math, Shown(left.math, left.exact and right.exact).sign, right.math)
            if line != previous:
                yield paragraph(reason)
                yield Display(line)
                previous = line
            if left.math == self.unknown and self.unknown not in trees.leaves(right.math):
                return

    def _root(self, root: EquationRoot, named: bool = True) -> Text:
        value, options = root.value, self.options
        if value is None and len(root.factor) > _MOST_TERMS_OF_A_ROOT:
            template = "{} is a root of a polynomial of degree {} that is too long to print (the JSON has it)"
            return say(template, self.unknown, str(root.factor.degrees()[self.equation.x]))
        if value is None:
            equation = row(formula(self._collected(root.factor), options).math, EQUALS, Numeral("0"))
            return say("{} is a root of {}", self.unknown, equation)
        if isinstance(value, Algebraic):
            *exact, near = single_events.irrational(value, options)
            found = row(self.unknown, *(piece for form in exact for piece in (EQUALS, form)), ABOUT, near)
            polynomial = formula(self._collected(root.factor), options) if named and len(root.factor) <= 12 else None
            source = say(" (a root of {})", polynomial.math) if polynomial and polynomial.exact and not exact else []
            return say("{}{}", found, source)
        if isinstance(value, RationalFunction) and not is_printable(value):
            return say("the formula for {} is too long to print (the JSON has it)", self.unknown)
        return say("{}", stated(self.unknown, value, options))

    def _judged(self, root: EquationRoot) -> Text:
        found = self._root(root, named=len(self.equation.factors) > 1)
        if not root.fault:
            boxed: Text = [Boxed(found[0])] if len(found) == 1 and isinstance(found[0], maths.Row) else found
            if root.unchecked:
                return say(
                    "{}, a solution if it is real and keeps {}." if not root.real else "{}, a solution if it keeps {}.",
                    boxed,
                    self._range(root),
                )
            return say("{}, which keeps {}.", boxed, _RANGE)
        if root.question:
            evidence = maths.Probability(maths.capitals(root.question.given), (), maths.capitals(root.question.do))
            why = say("it makes the evidence impossible, {}", row(evidence, EQUALS, Numeral("0")))
        elif root.entry and root.fault != "undefined":
            entry = show_equation(root.entry.name, root.entry.formula)
            why = say("it makes {} {}", entry, "negative" if root.fault == "negative" else "greater than 1")
        else:
            why = say("{} would divide by zero", show(root.entry.name) if root.entry else "the equation")
        return say("{}, which is ruled out: {}.", found, why)

    def _range(self, root: EquationRoot) -> Text:
        """Of a row of two, one entry says it all."""
        rows = {(e.name.event[0].var, e.name.given, self._state(e.name.event[0])): e for e in reversed(root.unchecked)}
        formulas = dict.fromkeys(entry.formula for entry in reversed(rows.values()))
        return say("{} in [0, 1]", series(map(show, formulas), most=4))

    def _state(self, arg: tuple[str, object]) -> object:
        return arg[1] if len(self.posed.network.states[arg[0]]) > 2 else None

    def _provisos(self) -> Text:
        unchecked = [root for root in self.posed.accepted if root.unchecked]
        if not unchecked:
            return []
        real = "is real and " if any(not root.real for root in unchecked) else ""
        return say(", provided that it {}keeps {}", real, _RANGE)

    def _exceptions(self) -> Text:
        """What other symbols could still do."""
        special = [self._polynomial(polynomial) for polynomial in self._special()]
        conditions = [row(formula(term, self.options).math, UNEQUAL, Numeral("0")) for term in special]
        taken: list[Text] = [[condition] for condition in conditions]
        if self._assumes_inside():
            taken.append(say("the entries that have other symbols are strictly between 0 and 1"))
        if any(set(used(divisor)) - {self.equation.x} for divisor in self.equation.divisors):
            taken.append(say("the equation does not divide by zero"))
        return say(" This assumes that {}.", join(", and that ", taken)) if taken else []

    def _special(self) -> list[fmpz_mpoly]:
        """Where one of these is zero, the equation is a different one."""
        equation = self.equation
        leading = [equation.coefficients(factor)[0] for factor, _ in equation.factors]
        return [p for p in (*equation.others, *leading) if not equation.admissible.sign(p)]

    def _assumes_inside(self) -> bool:
        """Whether any sign can have been judged from what the tables allow of other symbols."""
        shared = (e.value.atoms for e in self.equation.admissible.entries if self.unknown in e.value.atoms)
        return self._symbolic() or any(len(atoms) > 1 for atoms in shared)

    def _symbolic(self) -> bool:
        return bool(set(used(self.equation.difference)) - {self.equation.x})

    def _is_pure_power(self) -> bool:
        """Such as 2 (1 − p)³ = 1, whose root would only be hidden by multiplying out."""
        roots = [root.value for root in self.equation.roots]
        pure = all(isinstance(r, Algebraic) and r.polynomial.degree() > 2 and r.radical() for r in roots)
        return bool(roots) and pure and any(side.is_constant() for side in self.equation.cleared)

    def _polynomial(self, polynomial: fmpz_mpoly) -> Term:
        return RationalFunction(self.ring, polynomial, self.ring.one).term()

    def _collected(self, polynomial: fmpz_mpoly) -> Term:
        return scaled(self.equation.collected(polynomial), Fraction(1, decimal_unit(polynomial)))

"""An equation as it was asked, turned into a polynomial in the unknown, and its roots."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from typing import Any

from bnsym import limits
from bnsym.document.maths import EQUALS, Math, row
from bnsym.document.terms import show
from bnsym.errors import BnsymError, did_you_mean, listed
from bnsym.inference.equations import PolynomialEquation
from bnsym.kernel.terms import Over, Power, Symbol, Term, Value, subterms
from bnsym.language import resolve
from bnsym.language.expressions import has_probability
from bnsym.language.statements import Expression, Mention, Operation, TypedProbability, TypedSum
from bnsym.model import tables, thetas
from bnsym.model.network import Network
from bnsym.polynomials.rational_functions import RationalFunction
from bnsym.polynomials.ring import require_analysable
from bnsym.questions.probability import Posterior
from bnsym.questions.shared import single_events
from bnsym.symbolic.admissible_values import Admissible
from bnsym.terms.formulas import symbols_in
from bnsym.terms.shapes import replaced
from bnsym.terms.theta import Theta


class PosedEquation:
    """`solutions` are the accepted roots, from the least. They are None if every value works."""

    def __init__(self, network: Network, left: Expression, right: Expression, unknown: str) -> None:
        self.network = network
        sides = _Sides(network, left, right, unknown)
        self.sides, self.posteriors, self.unknown = sides.terms, sides.posteriors, sides.unknown
        for posterior in self.posteriors.values():
            if isinstance(posterior.exact, RationalFunction):
                require_analysable([posterior.exact.top, posterior.exact.bottom], "this equation")
        admissible = Admissible(network, [p.exact for p in self.posteriors.values()], [*self.sides, self.unknown])
        ring = admissible.ring
        if any(self.unknown in symbols_in(atom) for atom in ring.atoms if atom != self.unknown):
            fix = "Give the whole power a symbol of its own, and solve for that."
            cause = f"{unknown} is in a power whose exponent has a symbol, so the equation is no polynomial"
            raise BnsymError(cause, fix, about="for")
        values: dict[Term, Any] = {symbol: admissible.ratio(p.exact) for symbol, p in self.posteriors.items()}
        self.reduced = [RationalFunction.of(ring, *ring.ratio(side, values)) for side in self.sides]
        divisors = [ring.ratio(divisor, values)[0] for side in self.sides for divisor in _divisors(side)]
        ratios, questions = list(map(admissible.ratio, self.reduced)), [p.inference for p in self.posteriors.values()]
        self.equation = PolynomialEquation(network, admissible, ratios, ring.numbers[self.unknown], divisors, questions)
        self.accepted = [root for root in self.equation.roots if not root.fault]
        self.rejected = [root for root in self.equation.roots if root.fault]
        self.solutions = [root.value for root in self.accepted] if self.equation.difference else None

    @property
    def asked(self) -> Math:
        meant: dict[Term, Term] = {symbol: posterior.term for symbol, posterior in self.posteriors.items()}
        left, right = (show(replaced(side, meant.get)) for side in self.sides)
        return row(left, EQUALS, right)


class _Sides:
    """The two sides as formulas, in which a symbol stands in for each probability."""

    def __init__(self, network: Network, left: Expression, right: Expression, unknown: str) -> None:
        self._network = network
        self._stand_ins: dict[TypedProbability, Symbol] = {}
        self._count = 0
        self._own = {symbol.name: symbol for symbol in tables.user_symbols(network)}
        self.posteriors: dict[Symbol, Posterior] = {}
        self.terms = resolve.claim(network, [self._formula(side, {}) for side in (left, right)])
        self.unknown = thetas.meant(network, unknown)
        typed = [s for term in self.terms for s in symbols_in(term) if s not in self.posteriors]
        if not isinstance(self.unknown, Theta) and self.unknown not in (*self._own.values(), *typed):
            names = [*self._own, *(symbol.name for symbol in itertools.islice(thetas.generated(network), 200))]
            fix = (
                f"The symbols are {listed(names)}."
                if names
                else f"Put it in an entry, as in P(A) = {self.unknown.name}."
            )
            cause = f"{unknown} is in no table, so nothing depends on it"
            raise BnsymError(cause, did_you_mean(unknown, names) or fix, about=unknown)

    def _formula(self, expression: Expression, bound: Mapping[str, str]) -> Expression:
        network = self._network
        self._count += 1
        limits.EQUATION.enforce(self._count, "this equation, with its sums written out,")
        match expression:
            case TypedProbability():
                return self._stand_in(expression, bound)
            case TypedSum(names, body):
                (nodes,) = resolve.node_sets(network, names)
                settings = network.settings(nodes)
                return Operation("+", tuple(self._formula(body, {**bound, **dict(zip(nodes, s))}) for s in settings))
            case Operation("^", (_, exponent)) if has_probability(exponent):
                raise BnsymError("a probability cannot be an exponent here", about="^")
            case Operation(operator, operands):
                return Operation(operator, tuple(self._formula(operand, bound) for operand in operands))
        return thetas.meant(network, expression.name) if isinstance(expression, Symbol) else expression

    def _stand_in(self, probability: TypedProbability, bound: Mapping[str, str]) -> Symbol:
        def placed(mention: Mention) -> Mention:
            v = self._network.node(mention.name)
            return Mention(v, bound.get(v) if mention.state is None else self._network.state(v, mention.state))

        probability = TypedProbability(*(tuple(map(placed, mentions)) for mentions in probability))
        if probability not in self._stand_ins:
            self._stand_ins[probability] = symbol = Symbol(f"#P{len(self._stand_ins)}")
            self.posteriors[symbol] = single_events.single(self._network, probability, "solve")
        return self._stand_ins[probability]


def _divisors(side: Term) -> Iterator[Term]:
    for part in subterms(side):
        match part:
            case Over(_, divisor):
                yield divisor
            case Power(divisor, Value(exponent)) if exponent < 0:
                yield divisor

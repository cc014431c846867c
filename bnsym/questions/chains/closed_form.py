"""`P(+X[n] | +X[1])` in a Markov chain of any length, as a formula in n."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from bnsym.answers.answer import Answer
from bnsym.document import maths
from bnsym.document.blocks import Block, Text
from bnsym.document.maths import EQUALS, Numeral, Sign
from bnsym.document.options import Options
from bnsym.document.terms import show
from bnsym.document.wording import say, series
from bnsym.explain.chains.closed_form import ClosedFormSolution, Unrolling
from bnsym.explain.values import symbol_fields
from bnsym.inference import possibility
from bnsym.kernel.families import Subscript
from bnsym.kernel.terms import Index, P, State, Symbol, Term
from bnsym.model import tables
from bnsym.model.network import Entry, Network
from bnsym.model.transitions import Transitions
from bnsym.provers.letters import free_letter
from bnsym.questions.shared.exact_values import only_row
from bnsym.symbolic.closed_forms import ClosedForm
from bnsym.symbolic.parameters import to_sympy
from bnsym.terms.formulas import formula_text, symbols_in


class AfterAnySteps(Answer):
    kind = "probability"
    uses_tables = True

    def __init__(
        self, network: Network, chain: Transitions, at: Subscript, state: str | None, given: Sequence[State]
    ) -> None:
        self.network, self.at, self._node = network, at, f"{chain.family}[{at}]"
        self._arg = Index(self._node) if state is None else State(self._node, state)
        self._asked = [i for i, each in enumerate(chain.states) if state in (None, each)]
        origin, start = chain.first, tables.row(network, f"{chain.family}[{chain.first}]", ()) if not given else ()
        for v, known in given:
            origin = int(v[len(chain.family) + 1 : -1])
            start = tuple[Entry, ...](Fraction(1 if each == known else 0) for each in chain.states)
            if v in network.parents:
                possibility.require_possible(network, {v: known})
        steps = list(network.members[chain.family].values())
        self.unused_tables = network.parents.keys() - (steps[1:] if given else steps)
        self._unrolling = Unrolling(chain, origin, start, tuple(given), ClosedForm(chain, start))

    @property
    def formulas(self) -> dict[str, Term]:
        """For each state that is asked about."""
        return {self._unrolling.chain.states[i]: self._unrolling.formula(i, self.at) for i in self._asked}

    @property
    def value(self) -> Any:
        """Of one state, as a sympy expression."""
        return to_sympy(only_row(list(self.formulas.values())))

    def question(self) -> Text:
        asked = maths.Probability(maths.capitals([self._arg]), self._unrolling.given)
        return say("Find {} as a formula in {}.", asked, Symbol(self.at.letter))

    def verdict(self, options: Options) -> Text:
        given = self._unrolling.given
        equations = [
            maths.row(show(P((State(self._node, s),), given)), EQUALS, show(f)) for s, f in self.formulas.items()
        ]
        least = maths.row(Symbol(self.at.letter), Sign("≥"), Numeral(str(self._least)))
        nonzero = [
            maths.row(show(each), maths.UNEQUAL, Numeral("0")) for each in self._unrolling.denominators(self._asked)
        ]
        return say("{}, for {}.", series(equations), series([least, *nonzero]))

    def working(self, options: Options) -> Iterator[Block]:
        taken = {symbol.name for symbol in tables.user_symbols(self.network)} | self.network.sizes.keys()
        t = Subscript(next(letter for letter in "tijklmsu" if letter not in taken))
        name = free_letter(self.network, ("p", "f", "a", "u"))
        return ClosedFormSolution(self._unrolling, self._asked, t, name, options).blocks()

    def fields(self, options: Options) -> dict[str, object]:
        formulas, given = self.formulas, dict(self._unrolling.given)
        return {
            "rows": [{"event": {self._node: s}, "given": given, "value": formula_text(f)} for s, f in formulas.items()],
            "symbols": symbol_fields([symbol for formula in formulas.values() for symbol in symbols_in(formula)]),
            "closed_form": {
                "where": [f"{self._least} <= {self.at.letter}"],
                "nonzero": list(map(formula_text, self._unrolling.denominators(self._asked))),
            },
        }

    @property
    def _least(self) -> int:
        return max(1, self._unrolling.first_valid - self.at.offset)

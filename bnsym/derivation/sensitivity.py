"""`sensitivity P(…)`: how the answer moves with each entry of the tables, or with each symbol."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from bnsym.algebra import slopes
from bnsym.algebra.inference import Exact
from bnsym.algebra.slopes import Slope
from bnsym.derivation import quantities
from bnsym.derivation.answer import Answer, Scope
from bnsym.derivation.posterior import Posterior
from bnsym.derivation.sensitivity_solution import InNumbers, InSymbols, function
from bnsym.document.blocks import Block, Text
from bnsym.document.options import Options
from bnsym.document.wording import say
from bnsym.kernel.terms import Symbol, Term
from bnsym.language import statements
from bnsym.model.formulas import formula_text, symbols_in

_MOST_IN_JSON = {"brief": 20, "normal": 200, "full": None}


class Sensitivity(Answer):
    """In numbers, `slopes` has each entry that matters, steepest first. With symbols, `derivatives` has each symbol."""

    kind = "sensitivity"
    uses_tables = True

    def __init__(self, posterior: Posterior) -> None:
        self.network, self.posterior, self.exact = posterior.network, posterior, posterior.exact
        self.is_numeric = posterior.inference.is_numeric
        self.slopes: list[Slope] = []
        self.derivatives: dict[Term, Exact] = {}
        self.left_out: list[Symbol] = []  # those that stand both in a power such as 2^n and elsewhere
        if self.is_numeric:
            self.slopes = sorted(slopes.slopes(posterior.inference), reverse=True)
        elif not isinstance(self.exact, Fraction):
            uses = Counter(symbol for atom in self.exact.atoms for symbol in symbols_in(atom))
            free = [atom for atom in self.exact.atoms if any(uses[symbol] == 1 for symbol in symbols_in(atom))]
            self.derivatives = {atom: self.exact.derivative(atom) for atom in free}
            self.left_out = [symbol for symbol, n in uses.items() if n > 1]

    def question(self) -> Text:
        return say("How sensitive is {} to each {}?", self.posterior.asked, "entry" if self.is_numeric else "symbol")

    def verdict(self, options: Options) -> Text:
        return (InNumbers if self.is_numeric else InSymbols)(self, options).verdict()

    def working(self, options: Options) -> Iterator[Block]:
        return (InNumbers if self.is_numeric else InSymbols)(self, options).blocks()

    def fields(self, options: Options) -> dict[str, object]:
        fields: dict[str, object] = {"value": quantities.value_text(self.exact)}
        if not self.is_numeric:
            derivatives = {formula_text(atom): quantities.value_text(d) for atom, d in self.derivatives.items()}
            symbols = [] if isinstance(self.exact, Fraction) else self.exact.symbols
            return fields | {"derivatives": derivatives, "symbols": quantities.symbol_fields(symbols)}
        entries = [
            quantities.entry_fields(s.entry)
            | {"value": s.value, "slope": s.slope, "function": formula_text(function(s.coefficients, Symbol("x")))}
            for s in self.slopes[: _MOST_IN_JSON[options.detail]]
        ]
        return fields | {"count": len(self.slopes), "entries": entries}


def ask(question: statements.Sensitivity, scope: Scope) -> Sensitivity:
    return Sensitivity(quantities.single(scope.network, question.probability, "sensitivity"))

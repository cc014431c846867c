"""Arithmetic on probabilities, such as `P(+A) P(+B | +A) / P(+B)` or `1 - P(A)`, in the network's tables."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from bnsym.answers.answer import About, Scope
from bnsym.answers.worked_question import Needs
from bnsym.document.blocks import Block, Display, Subheading, Table, Text
from bnsym.document.maths import Math, Outcome, Variable
from bnsym.document.options import Options
from bnsym.document.terms import show
from bnsym.document.wording import cells, paragraph, say, series
from bnsym.errors import BnsymError
from bnsym.explain import arithmetic, listing, single_values, undefined_rows, values
from bnsym.explain.claims.counterexamples import MOST_WRITTEN, at_states, worked_out
from bnsym.explain.posterior import open_entries
from bnsym.explain.posterior.solution import PosteriorSolution
from bnsym.inference.posterior import Exact, Inference
from bnsym.inference.term_values import DeclaredValues, Impossible, Setting, free_settings, width
from bnsym.kernel.evaluation import binding
from bnsym.kernel.terms import P, Symbol, Term, substitute, subterms
from bnsym.language.statements import Expression
from bnsym.model.network import Network
from bnsym.provers.posterior import PosteriorProof
from bnsym.questions.shared import claims
from bnsym.questions.shared.exact_values import ValueAnswer, only_row
from bnsym.terms import shapes
from bnsym.terms.theta import Theta

_MOST_IN_A_SENTENCE = 2  # rows
_MOST_WORKED = {"brief": 0, "normal": 2, "full": 4}  # rows


class Arithmetic(ValueAnswer):
    kind = "arithmetic"
    uses_tables = True

    def __init__(self, network: Network, term: Term) -> None:
        self.network, self.term, self._tables = network, term, DeclaredValues(network)
        self.rows: list[tuple[Setting, Exact | None]] = []
        cause = ""
        for at in free_settings(network, [term], network.states.__getitem__):
            try:
                self.rows.append((at, self._tables.of(term, at)))
            except ZeroDivisionError as error:
                cause = "conditions on something impossible" if isinstance(error, Impossible) else "divides by zero"
                self.rows.append((at, None))
        self._defined = [(at, value) for at, value in self.rows if value is not None]
        if not self._defined:
            raise BnsymError(f"this has no value, as it {cause}")

    @property
    def exact(self) -> Exact:
        """A fraction, or a ratio of polynomials."""
        return only_row([value for _, value in self.rows])

    def question(self) -> Text:
        variables = list(map(Variable, self.rows[0][0]))
        if variables:
            return say("Compute {} for each state of {}.", show(self.term), series(variables))
        return say("Compute {}.", show(self.term))

    def verdict(self, options: Options) -> Text:
        if not all(values.is_printable(value) for _, value in self._defined):
            return say("It is a formula in the entries of the tables that is too long to print. The JSON has it.")
        if not self._is_listed:
            return say("The table has its value at each state.")
        return say("{}.", series(values.stated(show(self._at(at)), value, options) for at, value in self._defined))

    def verdict_needs(self, options: Options) -> Needs:
        return None if self._is_listed else "last table"

    def working(self, options: Options) -> Iterator[Block]:
        if not all(values.is_printable(value) for _, value in self._defined):
            return
        if options.detail == "brief" and len(self.rows) == 1:
            yield from self._worked(*self._defined[0], options)
        worked = self._defined if len(self.rows) <= _MOST_WORKED[options.detail] else self._defined[:1]
        if options.detail != "brief":
            if len(worked) < len(self._defined) and self._is_worked(worked[0][0]):
                yield paragraph("{}, for example, the working is as follows.", at_states(worked[0][0]))
            yield from self._probabilities([at for at, _ in worked], options)
            for at, value in worked:
                yield from self._worked(at, value, options)
        if not self._is_listed:
            yield from self._table(options)
        yield from open_entries.legend(symbol for symbol in self._symbols if isinstance(symbol, Theta))

    def fields(self, options: Options) -> dict[str, object]:
        rows = [
            {"event": at, "given": {}, **undefined_rows.value_fields(self.network, value)} for at, value in self.rows
        ]
        return {"rows": rows, "symbols": values.symbol_fields(self._symbols)}

    @property
    def _is_listed(self) -> bool:
        return len(self._defined) == len(self.rows) <= _MOST_IN_A_SENTENCE

    @property
    def _symbols(self) -> list[Symbol]:
        return values.symbols_of(value for _, value in self._defined)

    def _at(self, at: Setting) -> Term:
        return substitute(self.term, binding(at))

    def _probabilities(self, settings: list[Setting], options: Options) -> Iterator[Block]:
        """Those that are not read off a table."""
        network = self.network
        settings = list(filter(self._is_worked, settings))
        written = (shapes.written_out(network.states, self.term, binding(at)) for at in settings)
        needed = dict.fromkeys(p for term in written for _, p in shapes.probabilities(term))
        unlisted = [p for p in needed if network.is_undirected or not shapes.is_entry(p, network.parents)]
        derived = list(filter(self._has_value, unlisted))
        if derived and options.detail != "full":
            yield paragraph("First work out what the tables do not list.")
        for p in derived:
            proof = PosteriorProof(Inference(network, p.event, p.given))
            if options.detail == "full":
                yield Subheading(say("Finding {}", show(p)))
                yield from PosteriorSolution(proof, options).whole()
            else:
                yield Display(
                    single_values.with_its_formula(proof, options) or single_values.value(network, p, options)
                )
        if derived and options.detail == "full":
            yield Subheading(say("Putting them together" if derived[1:] else "Putting it in"))
        elif derived:
            yield paragraph("Then put in the values.")

    def _has_value(self, p: P) -> bool:
        try:
            return values.is_printable(self._tables.of(p, {}))
        except Impossible:  # it is multiplied by zero
            return False

    def _worked(self, at: Setting, value: Exact, options: Options) -> Iterator[Block]:
        if self._is_worked(at):
            filled = values.shortened(self._tables.filled(self.term, at), options)
            step = arithmetic.step(filled, value if isinstance(value, Fraction) else None, whole=True)
            yield worked_out(self.network, self._at(at), arithmetic.finished([step], value, options), True)

    def _is_worked(self, at: Setting) -> bool:
        """With entries that were not given, the working would only repeat the answer."""
        if width(self.network, self.term) > MOST_WRITTEN:
            return False
        return not any(isinstance(part, Theta) for part in subterms(self._tables.filled(self.term, at)))

    def _table(self, options: Options) -> Iterator[Block]:
        def cell(value: Exact | None) -> Math | str:
            return "undefined" if value is None else values.marked(values.shown(value, options))

        variables, shown = list(self.rows[0][0]), self.rows[: listing.ROWS[options.detail]]
        if len(shown) < len(self.rows):
            yield paragraph(f"These are the first {len(shown):,} of {len(self.rows):,} rows. The JSON has them all.")
        body = [cells(*(Outcome(v, at[v]) for v in variables), cell(value)) for at, value in shown]
        yield Table(cells(*map(Variable, variables), show(self.term)), body, "l" * len(variables) + "r")


ABOUT = About(
    "Works out arithmetic on probabilities. A bare node stands for each of its states in turn.",
    usage="P(+A) P(+B | +A) / P(+B)",
    setup="A -> B\nP(B | A) = 0.9; P(B | ~A) = 0.2\nP(A) = 0.1",
    takes_any_evidence=True,
    works_undirected=True,
)


def ask(scope: Scope, expression: Expression) -> Arithmetic:
    (term,) = claims.read(scope.network, [expression]).terms
    return Arithmetic(scope.network, term)

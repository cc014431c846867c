"""`P(X | evidence)`, with or without do(…): the answer, and the working of a marking scheme."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from bnsym.answers.answer import About, Scope
from bnsym.answers.worked_question import Needs
from bnsym.document import maths
from bnsym.document.blocks import Block, Paragraph, Text
from bnsym.document.findings import Factorization, Finding, KnownValue
from bnsym.document.maths import Math
from bnsym.document.options import Options
from bnsym.document.wording import join, say, series
from bnsym.errors import BnsymError
from bnsym.explain import proofs, single_values, undefined_rows
from bnsym.explain.givens import is_large
from bnsym.explain.posterior import factor_list, open_entries, operations
from bnsym.explain.posterior.enumeration import EnumerationSolution, is_natural
from bnsym.explain.posterior.preliminaries import Preliminaries
from bnsym.explain.posterior.result import Result, as_asked
from bnsym.explain.posterior.solution import PosteriorSolution
from bnsym.explain.values import symbol_fields
from bnsym.inference.posterior import Exact, Inference, PosteriorRow
from bnsym.kernel.terms import Arg, Call, Definition, Index, P, Sum, free, subterms
from bnsym.kernel.theorem import Theorem
from bnsym.language import resolve, statements
from bnsym.model.compact_tables import NoisyOr
from bnsym.model.network import Network
from bnsym.provers import factor_meanings
from bnsym.provers.enumeration import EnumerationProof
from bnsym.provers.posterior import MOST_NESTED, PosteriorProof
from bnsym.questions.shared.exact_values import ValueAnswer, only_row
from bnsym.terms import bounded
from bnsym.terms.shapes import is_entry, unordered

if TYPE_CHECKING:
    from bnsym.provers.messages import BeliefProof

_METHODS = {
    "enumeration": " by enumeration",
    "elimination": " by variable elimination",
    "messages": " by passing messages",
}


class Posterior(ValueAnswer):
    kind = "probability"
    uses_tables = True

    def __init__(
        self,
        network: Network,
        event: Sequence[Arg],
        given: Sequence[Arg] = (),
        do: Sequence[Arg] = (),
        order: Sequence[str] = (),
        method: str = "",
    ) -> None:
        self.network, self.order, self.method = network, order, method
        self.inference = Inference(network, event, given, do, order)
        self._enumeration = EnumerationProof(self.inference) if method == "enumeration" else None

    @property
    def rows(self) -> list[PosteriorRow]:
        with self.blamed():
            return self.inference.rows

    @property
    def exact(self) -> Exact:
        """The answer to a question about one event: a fraction, or a ratio of polynomials."""
        inference = self.inference
        return only_row(inference.values if inference.is_numeric else [row.value for row in self.rows])

    @property
    def certified(self) -> Exact:
        """The same, for printing: a long fraction is not worked out unless a digit is in doubt."""
        return only_row(self.inference.certified) if self.inference.is_numeric else self.exact

    def __float__(self) -> float:
        return only_row(self.inference.near()) if self.inference.is_numeric else super().__float__()

    @property
    def term(self) -> P:
        inference = self.inference
        return P(tuple(inference.event), tuple(inference.given), tuple(inference.do))

    @property
    def asked(self) -> Math:
        return as_asked(self.inference)

    def question(self) -> Text:
        order = list(map(maths.Variable, self.order))
        if len(order) > 2:
            return say("Compute {}, eliminating {} in that order.", self.asked, series(order, most=len(order)))
        if order:
            return say("Compute {}, eliminating {}.", self.asked, join(", then ", order))
        return say("Compute {}{}.", self.asked, _METHODS.get(self.method, ""))

    def verdict(self, options: Options) -> Text:
        result = Result(self.inference, options)
        if reference := self._cited(options):
            return say("{}, as in {}.", series(map(result.equation, result.rows)), reference)
        if line := self._one_line(options):
            return say("{}.", line)
        answer = self._formula(options) or result.verdict()
        if not result.missing or open_entries.none_given(self.inference):
            return answer
        missing = open_entries.not_given(self.network, result.missing)
        return say("{}, so the answer is not a number. {}", missing, answer)

    def verdict_needs(self, options: Options) -> Needs:
        if self._formula(options):
            return "working" if self._has_names(options) else None
        return None if Result(self.inference, options).is_listed else "last table"

    def working(self, options: Options) -> Iterator[Block]:
        if self._cited(options):
            return
        preliminaries, result = Preliminaries(self.inference), Result(self.inference, options)
        if options.detail != "brief" or open_entries.none_given(self.inference):
            yield preliminaries.figure()
        if self._is_from_noisy_or and (result.is_listed or not is_large(self.network, self.term.event[0].var, options)):
            from bnsym.explain import compact_tables

            yield from compact_tables.derived_entries(self.network, list(map(result.probability, result.rows)), options)
        elif self._one_line(options):
            yield from map(Paragraph, filter(None, [preliminaries.shortcuts()]))
        elif self._enumeration:
            yield from EnumerationSolution(self._enumeration, options).blocks()
            yield operations.of_enumeration(self._enumeration).sentence()
        elif not self.method and is_natural(self.inference, options):
            yield from EnumerationSolution(EnumerationProof(self.inference), options).blocks()
        else:
            solution = self.solution(options)
            yield from solution.blocks()
            if self.method:
                yield operations.compared(self.inference)
            if options.detail == "full" or (options.detail == "normal" and not solution.lacks_numbers):
                yield from open_entries.legend(open_entries.thetas(self.inference))
            elif result.is_whole and (
                options.detail == "normal" or (solution.lacks_numbers and not self._formula(options))
            ):
                yield from open_entries.legend(iter(result.missing))

    def solution(self, options: Options) -> PosteriorSolution:
        return PosteriorSolution(self.proof, options, by_name=bool(self.method))

    def findings(self, options: Options) -> Iterator[Finding]:
        if not self._enumeration and not self._cited(options) and self.solution(options).states_joint:
            yield Factorization()
        yield from self.known_values(options)

    def known_values(self, options: Options) -> Iterator[KnownValue]:
        if not self.inference.is_numeric:
            return
        result = Result(self.inference, options)
        for row in result.shown:
            if isinstance(row.value, Fraction):
                yield KnownValue(result.probability(row), row.value)

    def earlier(self, options: Options) -> str:
        """The answer above that already gave each of its values, if one did. At full detail nothing is cited."""
        if options.detail == "full" or not options.earlier or not self.inference.is_numeric:
            return ""
        result = Result(self.inference, options)
        if not result.is_listed:
            return ""
        wanted = [(unordered(result.probability(row)), row.value) for row in result.rows]
        found: dict[str, dict[object, Fraction]] = {}
        for reference, finding in options.earlier:
            if isinstance(finding, KnownValue):
                found.setdefault(reference, {})[unordered(finding.probability)] = finding.value
        for reference, values in found.items():
            if all(p in values and value is not None and bounded.agree(values[p], value) for p, value in wanted):
                return reference
        return ""

    @property
    def _is_from_noisy_or(self) -> bool:
        """Whether it asks for entries of such a table."""
        is_noisy = isinstance(self.network.compact.get(self.term.event[0].var), NoisyOr)
        return is_noisy and not (self.term.do or self.order) and is_entry(self.term, self.network.parents)

    def _cited(self, options: Options) -> str:
        """Someone who names a method or an order wants to see it carried out."""
        return "" if self.method or self.order else self.earlier(options)

    def _one_line(self, options: Options) -> Math | None:
        """At brief detail, a small calculation is the whole answer."""
        if options.detail != "brief" or self.method or self.order or free(self.term):
            return None
        return single_values.with_its_formula(self.proof, options)

    def _formula(self, options: Options) -> Text:
        """The answer in probabilities, where there are no numbers or the values would be too long to read."""
        result = Result(self.inference, options)
        if result.is_whole and not (result.missing and open_entries.none_given(self.inference)):
            return []
        if result.is_whole and options.detail != "brief" and not self.solution(options).needs_names:
            return []  # the working has the formula, and leads to the θs
        theorem = self._enumeration.theorem if self._enumeration else self.solution(options).formula
        if theorem.right == theorem.left:
            return []
        if not self._has_names(options):
            return say("{}.", proofs.equation(theorem))
        proof, formula = self.proof, proofs.equation(theorem)
        if options.detail != "brief" and proof.ratio and self.solution(options).lacks_numbers and self._all_range:
            if len(proof.top.definitions) <= MOST_NESTED and not proof.bottom:
                return say("{}.", proofs.up_to_a_constant(proof.without_names()))
            formula = proofs.up_to_a_constant(theorem)
        if self.order:
            return say("{}, with the new factors that are found below.", formula)
        order = Preliminaries(self.inference).order()
        return say("{}, where the new factors come from summing out {}, as below.", formula, order)

    @property
    def _all_range(self) -> bool:
        return all(isinstance(arg, Index) for arg in self.term.event)

    def _has_names(self, options: Options) -> bool:
        if self._enumeration:
            return False
        calls = (part for part in subterms(self.solution(options).formula.right) if isinstance(part, Call))
        return any(call.name not in self.network.potentials for call in calls)

    def _row_fields(self) -> dict[str, object]:
        formulas = [row.value for row in self.rows if row.value is not None and not isinstance(row.value, Fraction)]
        return {
            "rows": [
                {"event": event, "given": given, **undefined_rows.value_fields(self.network, value)}
                for event, given, value in self.rows
            ],
            "symbols": symbol_fields([symbol for formula in formulas for symbol in formula.symbols]),
        }

    def fields(self, options: Options) -> dict[str, object]:
        fields = self._row_fields() | {
            "eliminated": [
                {"var": b.var, "scope": self.network.dag.sorted(b.scope), "entries": self.network.size(b.scope)}
                for b in ([] if self._enumeration else self.inference.numerator.buckets)
            ],
        }
        if self._enumeration:
            counts = operations.of_enumeration(self._enumeration)
        else:
            counts = operations.of_elimination(self.inference)
        fields["operations"] = {"multiplications": counts.multiplications, "additions": counts.additions}
        return fields | {"derivation": proofs.derivation((self._enumeration or self.proof).main, options.detail)}

    def named_factors(self) -> Sequence[Definition]:
        if self._enumeration:
            return ()
        named = list(self.proof.theorem.context.definitions.values())
        steps = factor_meanings.in_two_steps(self.proof) if factor_list.has_room_for_steps(self.proof) else []
        return [*named, *(each for each in steps if not isinstance(each.body, Sum))]

    def certificate(self) -> dict[str, object]:
        from bnsym.answers.certificates import declared_potentials, declared_tables
        from bnsym.certificates.writing import Certificate

        certificate = Certificate(self.network.model)
        numbers = dict(zip(("derivation", "theorem"), map(certificate.number, self._theorems())))
        if self.network.is_undirected:
            return certificate.record(**numbers, values=declared_potentials(self.network))
        nodes = set((self._enumeration or self.inference).nodes)
        if any(row.value is None for row in self.rows):  # the table that rules a condition out may have cancelled
            nodes |= self.network.dag.ancestors(self.inference.observed)
        return certificate.record(**numbers, tables=declared_tables(self.network, self.network.dag.sorted(nodes)))

    def _theorems(self) -> tuple[Theorem, Theorem]:
        """The one that the derivation is of, and the one that answers the question."""
        proof = self._enumeration or self.proof
        return proof.main.theorem, proof.theorem

    @cached_property
    def proof(self) -> PosteriorProof:
        return PosteriorProof(self.inference)


class PosteriorByMessages(Posterior):
    """What it needs is imported only when it is asked."""

    def verdict(self, options: Options) -> Text:
        if self._is_in_numbers(options):
            return Result(self.inference, options).verdict()
        return say("With the messages below, {}.", proofs.equation(self.belief.theorem))

    def verdict_needs(self, options: Options) -> Needs:
        if not self._is_in_numbers(options):
            return "working"
        return None if Result(self.inference, options).is_listed else "last table"

    def working(self, options: Options) -> Iterator[Block]:
        from bnsym.explain.messages.posterior import SumProductSolution

        return SumProductSolution(self.inference, self.belief, options).blocks()

    def findings(self, options: Options) -> Iterator[Finding]:
        return self.known_values(options)

    def fields(self, options: Options) -> dict[str, object]:
        from bnsym.questions.shared import message_fields

        derivation = proofs.derivation(self.belief.main, options.detail)
        return self._row_fields() | message_fields.fields(self.belief.messages) | {"derivation": derivation}

    def named_factors(self) -> Sequence[Definition]:
        return ()

    def _theorems(self) -> tuple[Theorem, Theorem]:
        return self.belief.main.theorem, self.belief.theorem

    def _is_in_numbers(self, options: Options) -> bool:
        """Or in the user's symbols."""
        result = Result(self.inference, options)
        return result.is_whole and not result.missing

    @cached_property
    def belief(self) -> BeliefProof:
        from bnsym.provers import messages

        return messages.of_a_posterior(self.inference)


ABOUT = About(
    "Asks for a probability. A bare node stands for all of its states, and do(…) sets a node from outside.",
    usage="P(A | B=true)",
    setup="A -> B\nP(B | A) = 0.9; P(B | ~A) = 0.2\nP(A) = 0.1",
    example="P(A | B=true)\nP(+B | do(+A))",
    methods=(*_METHODS, "forward"),
    works_undirected=True,
    takes_any_evidence=True,
)


def ask(scope: Scope, probability: statements.TypedProbability, names: statements.Names, method: str = "") -> Posterior:
    network = scope.network
    event, given, do = resolve.arguments(network, *probability)
    (order,) = resolve.node_sets(network, names)
    if order and method in ("enumeration", "messages"):
        what = "message passing" if method == "messages" else method
        raise BnsymError(f"{what} has no order", "Leave the order out, or ask by elimination.", about="order")
    for arg in (*event, *given, *do):
        if arg.var in order:
            fix = "The order lists only nodes that the question does not mention."
            raise BnsymError(f"{arg.var} is in the question, so it is not summed out", fix, about="order")
    if method == "messages":
        return PosteriorByMessages(network, event, given, do, order, method)
    return Posterior(network, event, given, do, order, method)

"""`marginals | evidence`: the posterior of every unobserved node, from one pass in and one out."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from bnsym.answers.answer import About, Answer, Scope
from bnsym.answers.certificates import declared_values
from bnsym.answers.worked_question import Needs
from bnsym.certificates.writing import Certificate
from bnsym.document.blocks import Block, Text
from bnsym.document.options import Options
from bnsym.document.wording import say
from bnsym.explain import undefined_rows
from bnsym.explain.messages.marginals import MarginalsSolution
from bnsym.explain.values import symbol_fields, symbols_of
from bnsym.inference.conditioning import Conditioning
from bnsym.inference.marginals import AllMarginals
from bnsym.inference.posterior import PosteriorRow
from bnsym.kernel.evaluation import states_of
from bnsym.language.statements import TypedProbability
from bnsym.provers.messages import MarginalsProof
from bnsym.questions.shared import evidence as typed_evidence
from bnsym.questions.shared import message_fields

_MOST_PROVED = 120  # factors. Each node has a theorem about them all, so the work grows as the square.


class Marginals(Answer):
    kind = "marginals"
    uses_tables = True

    def __init__(self, evidence: Conditioning, stand_ins: frozenset[str] = frozenset()) -> None:
        self.stand_ins = stand_ins
        self.network, self.evidence, self.marginals = evidence.network, evidence, AllMarginals(evidence)

    @property
    def rows(self) -> list[PosteriorRow]:
        """One for each state of each unobserved node."""
        given, states = states_of(self.evidence.do + self.evidence.given), self.network.states
        with self.blamed():
            exact = self.marginals.exact
        return [PosteriorRow({v: s}, given, value) for v, row in exact.items() for s, value in zip(states[v], row)]

    def question(self) -> Text:
        which = "other node" if self.evidence.fixed.keys() - self.stand_ins else "node"
        return say("Compute the distribution of every {}{}.", which, typed_evidence.in_words(self.evidence))

    def verdict(self, options: Options) -> Text:
        if MarginalsSolution(self.proof, options).has_values:
            return say("The last table below has them.")
        if rows := undefined_rows.in_tables(self.evidence.calculated, self.network.dag.order):
            return say(
                "{}. Each distribution is a product of messages, as below.", undefined_rows.clause(self.network, rows)
            )
        return say("Each is a product of messages, as below.")

    def verdict_needs(self, options: Options) -> Needs:
        return "last table" if MarginalsSolution(self.proof, options).has_values else "working"

    def working(self, options: Options) -> Iterator[Block]:
        return MarginalsSolution(self.proof, options).blocks()

    def fields(self, options: Options) -> dict[str, object]:
        values = [row.value for row in self.rows if row.value is not None]
        rows = [
            {"event": event, "given": given, **undefined_rows.value_fields(self.network, value)}
            for (event, given, _), value in zip(self.rows, values)
        ]
        messages = message_fields.fields(self.proof.messages) if self._is_proved else {}
        return {"rows": rows, "symbols": symbol_fields(symbols_of(values)), **messages}

    def certificate(self) -> dict[str, object] | None:
        if not self._is_proved:
            return None
        certificate = Certificate(self.network.model)
        numbers = [certificate.number(self.proof.of(v).theorem) for v in self.marginals.nodes]
        return certificate.record(of_each_node=numbers, **declared_values(self.network, self.marginals.plan.nodes))

    @property
    def _is_proved(self) -> bool:
        return len(self.marginals.plan.nodes) <= _MOST_PROVED

    @cached_property
    def proof(self) -> MarginalsProof:
        return MarginalsProof(self.marginals)


ABOUT = About(
    "Gives the posterior of every unobserved node, from one pass of messages in and one out.",
    usage="marginals | +C",
    setup="A -> B -> C\nP(A) = 0.3\nP(B | A) = 0.9; P(B | ~A) = 0.2\nP(C | B) = 0.7; P(C | ~B) = 0.1",
    methods=("messages",),
    works_undirected=True,
    takes_any_evidence=True,
)


def ask(scope: Scope, condition: TypedProbability, method: str = "") -> Marginals:
    return Marginals(typed_evidence.resolved(scope.network, condition), scope.stand_ins)

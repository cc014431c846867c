"""`X _|_ Y | Z`: the verdict, the paths, and then a proof or a counterexample."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from bnsym.answers.answer import About, Answer, Scope
from bnsym.answers.yes_or_no import YesOrNo
from bnsym.document import maths
from bnsym.document.blocks import Block, Display, Strong, Text
from bnsym.document.findings import Factorization, Finding
from bnsym.document.maths import Math
from bnsym.document.options import Options
from bnsym.document.wording import continued, paragraph, say
from bnsym.errors import BnsymError
from bnsym.explain import factorization, proofs
from bnsym.explain.independence import Account
from bnsym.graphs import separation
from bnsym.kernel.independence import Independence, proved_by
from bnsym.kernel.records import ProofError, require
from bnsym.kernel.terms import Definition, P
from bnsym.language.resolve import node_sets
from bnsym.language.statements import IndependenceAtValue
from bnsym.model import tables
from bnsym.model.network import Network
from bnsym.provers.independence import prove
from bnsym.provers.proof import Proof

if TYPE_CHECKING:
    from bnsym.provers.witness import Witness
    from bnsym.questions.moralize import MoralIndependence


class IndependenceAnswer(YesOrNo):
    kind = "independence"
    tables_are_an_aside = verdict_stands_alone = True
    method = ""
    _last: Account | None = None  # finding the paths once serves the verdict and the working

    def __init__(self, network: Network, x: Sequence[str], y: Sequence[str], given: Sequence[str] = ()) -> None:
        self.network, self.x, self.y, self.given = network, x, y, given
        self.holds = network.derived(_separation_test)(x, y, given)

    @property
    def statement(self) -> Independence:
        return Independence(self.x, self.y, self.given)

    @cached_property
    def proof(self) -> Proof:
        proof = prove(self.network, self.statement)
        require(proved_by(proof.theorem).says_the_same(self.statement), "the proof is of another independence")
        return proof

    @cached_property
    def holds_in_tables(self) -> bool | None:
        """Whether the declared numbers make it hold. None if they are not all given, or if it is too large to tell."""
        if self.holds or not self._has_numbers:
            return self.holds or None
        from bnsym.inference.numeric_independence import independent_in_tables

        return independent_in_tables(self.network, self.x, self.y, self.given)

    @cached_property
    def uses_tables(self) -> bool:  # type: ignore[override]
        """Where the graph does not guarantee it, the solution says whether it holds in the numbers."""
        return not self.holds and self._has_numbers

    @property
    def keeps_its_figure(self) -> bool:  # type: ignore[override]
        return self.method == "paths" and not self.holds

    def question(self) -> Text:
        asked = self.asking(maths.independent(*self.statement))
        return say("{} {}", asked, INSTRUCTIONS[self.method]) if self.method else asked

    def verdict(self, options: Options) -> Text:
        claim, reason = maths.independent(*self.statement), self.reason(options)
        if self.claimed and not self.holds:
            return say("{} {}", Strong("The claim is false."), reason)
        if not self.holds and self.method == "markov" and self.part.wording:  # it may ask why they do not apply
            return say("{} So {} does not hold in general.", reason, claim)
        if not self.holds:
            return say("{} {}", self.ruling(claim, "No." if self._contrast(options) else "Not in general."), reason)
        if earlier := self._earlier(options):
            if self.part.wording and self.part.opening:
                return say("Here {} holds, {}.", claim, earlier)
            return say("{}, {}.", [claim, " ", Strong("holds")] if self.part.wording else Strong("Yes"), earlier)
        if not self.claimed:
            return say("{} {}", self.ruling(claim, "Yes."), reason)
        # The proof may be what justifies the rules of the graph, so it must not seem to rest on them.
        is_an_aside = self._is_worked(options) and not self.method
        return (
            say("We argue from the factorization. (The graph agrees: {})", continued(reason)) if is_an_aside else reason
        )

    def reason(self, options: Options) -> Text:
        account = self._account(options)
        if self.method == "algebra":
            return say("We argue from the factorization." if self.holds else "One counterexample is enough.")
        if self._lists_paths(options):
            return account.all_are_blocked()
        text = {"paths": account.by_paths, "markov": account.by_the_markov_property}.get(self.method, account.reason)()
        if (contrast := self._contrast(options)) and not self._worked(contrast, options):
            from bnsym.explain import single_values

            values = (single_values.value(self.network, p, options) for p in contrast)
            return say("{} In these tables {}, but {}.", text, *values)
        if not self.holds and self.holds_in_tables:
            return say("{} It does hold for the numbers in these tables, though.", text)
        return text

    def working(self, options: Options, qed: bool = True) -> Iterable[Block]:
        account, witness = self._account(options), self.witness(options)
        is_listed = options.detail == "full" or (self.method == "paths" and options.detail != "brief" and self.holds)
        yield from account.paths(listed=is_listed and self.method != "algebra")
        if self.method == "paths" and options.detail == "normal":
            yield from account.enough()
        if self._lists_paths(options):
            yield from account.survey.one_to_a_line()
        if not self._is_worked(options):
            return
        if not witness:
            states_goal = self.claimed or self.method == "algebra" or options.detail == "full"
            yield from account.proved(self.proof, states_goal and qed, qed)
        elif not (contrast := self._contrast(options)):
            opening = "Let" if self.method == "algebra" else "For example, let"
            opening = "To see it fail with other numbers, let" if self.holds_in_tables else opening
            yield from account.refuted(witness, opening, concludes=self.method == "algebra")
        elif worked := self._worked(contrast, options):
            yield from (paragraph("In these tables,"), Display(worked[0]), paragraph("but"), Display(worked[1]))

    def findings(self, options: Options) -> Iterable[Finding]:
        if self.holds:
            yield self.statement
            if self._is_worked(options) and factorization.states_joint(self.proof):
                yield Factorization()

    def _lists_paths(self, options: Options) -> bool:
        return self.method == "paths" and options.detail != "brief" and self._account(options).has_a_few_blocked

    def _is_worked(self, options: Options) -> bool:
        """Whether the algebra, or a counterexample, follows the reason."""
        if self.method:
            return self.method == "algebra" or (not self.holds and options.detail == "full")
        return options.detail != "brief" and not self._earlier(options)

    def _earlier(self, options: Options) -> Text:
        """Someone who asks for a proof, a method or every step wants this claim's own."""
        is_cited = self.holds and not (self.claimed or self.method or options.detail == "full")
        return self._account(options).by_an_earlier_answer() if is_cited else []

    def _contrast(self, options: Options) -> tuple[P, P] | None:
        """Two probabilities that differ in the network's own tables."""
        witness = self.witness(options)
        if not witness or not self._has_numbers or self.holds_in_tables:
            return None
        ends = witness.asked, witness.told
        if ends not in self._contrasts:
            from bnsym.provers import dependence

            self._contrasts[ends] = dependence.contrast(self.network, self.statement, *ends)
        return self._contrasts[ends]

    def _worked(self, contrast: tuple[P, P], options: Options) -> list[Math]:
        """With their arithmetic, if both fit on a line."""
        if not self._is_worked(options):
            return []
        from bnsym.explain import single_values

        lines = [single_values.worked(self.network, p, options) for p in contrast]
        return [line for line in lines if line] if all(lines) else []

    def witness(self, options: Options) -> Witness | None:
        if self.holds:
            return None
        from bnsym.provers.witness import Witness

        walk = self._account(options).survey.walk
        if walk is None:
            raise ProofError("it is said to fail, and no path is open")
        return Witness(self.network, walk)

    def fields(self, options: Options) -> dict[str, object]:
        fields: dict[str, object] = {**self.statement._asdict(), "holds": self.holds}
        if not (witness := self.witness(options)):
            return fields | {"derivation": proofs.derivation(self.proof, options.detail)}
        fields["counterexample"] = witness.refuting(*self.statement.sides)
        return fields | ({"holds_in_tables": self.holds_in_tables} if self._has_numbers else {})

    def named_factors(self) -> list[Definition]:
        return list(self.proof.theorem.context.definitions.values()) if self.holds else []

    def certificate(self) -> dict[str, object]:
        from bnsym.answers import certificates

        return certificates.of_theorem(self.proof.theorem) if self.holds else certificates.of_model(self.network)

    @property
    def _has_numbers(self) -> bool:
        return tables.is_numeric(self.network, self.network.parents)

    @cached_property
    def _contrasts(self) -> dict[tuple[str, str], tuple[P, P] | None]:
        return {}

    def _account(self, options: Options) -> Account:
        if self._last is None or self._last.options is not options:
            self._last = Account(self.network, self.statement, options)
        return self._last


class ByMoralization(IndependenceAnswer):
    """Its JSON is that of any independence, and its page is that of `moralize`."""

    def reason(self, options: Options) -> Text:
        return self._moral.reason()

    def working(self, options: Options, qed: bool = True) -> Iterable[Block]:
        return self._moral.working(options)

    def _contrast(self, options: Options) -> None:
        return None

    @cached_property
    def _moral(self) -> MoralIndependence:
        from bnsym.questions.moralize import MoralIndependence

        return MoralIndependence(self.network, self.x, self.y, self.given)


def _separation_test(network: Network) -> separation.SeparationTest:
    return separation.separation_test(network.varying_dag)


INSTRUCTIONS = {
    "paths": "Use d-separation.",
    "markov": "Use the local or the ordered Markov property, if one applies.",
    "algebra": "Argue from the factorization.",
    "moralization": "Use the moral ancestral graph.",
}
ABOUT = About(
    "Asks whether the graph makes two sets independent, given a third. Add by paths, markov, algebra or moralization "
    "to choose the argument. Given a state, as in | B=true, it is asked at that value, and the tables count.",
    usage="A _|_ C | B",
    methods=tuple(INSTRUCTIONS),
    works_under_assume=True,
    takes_any_evidence=True,
)


def ask(scope: Scope, claim: Independence | IndependenceAtValue, prove: bool, method: str = "") -> Answer:
    if isinstance(claim, IndependenceAtValue):
        from bnsym.questions.independence import at_value

        return at_value.ask(scope, claim, prove, method)
    if scope.assumes:
        if method:
            raise BnsymError("after assume there is no graph, so no method applies", "Leave it out.", about=method)
        from bnsym.questions.independence import implication

        return implication.ask(scope, claim, prove)
    return in_a_graph(scope.network, claim, prove, method)


def in_a_graph(network: Network, claim: Independence, prove: bool, method: str) -> IndependenceAnswer:
    kind = ByMoralization if method == "moralization" else IndependenceAnswer
    answer = kind(network, *node_sets(network, *claim))
    answer.method = method
    answer.set_claimed(prove)
    return answer

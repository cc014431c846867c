"""An independence asked after `assume`: a derivation by the axioms, a distribution that refutes it, or neither."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from bnsym.answers import certificates
from bnsym.answers.answer import Scope
from bnsym.answers.yes_or_no import YesOrNo
from bnsym.document import maths
from bnsym.document.blocks import Block, Items, Strong, Text
from bnsym.document.options import Options
from bnsym.document.wording import join, paragraph, say, series
from bnsym.explain import deductions, proofs, separations
from bnsym.explain.countermodel import CoinExample
from bnsym.explain.reasons import conjunction
from bnsym.kernel.counterexample import Countermodel
from bnsym.kernel.independence import Deduction, Independence, replay
from bnsym.language.resolve import node_sets
from bnsym.model.network import Network
from bnsym.provers import axiom_proofs, axioms, countermodels
from bnsym.provers.proof import Proof
from bnsym.provers.triplets import Triplet

_MOST_IN_A_SENTENCE = 3  # assumptions
_LARGEST_WORKED = 24  # variables in a step whose algebra is given


class Implication(YesOrNo):
    kind = "implication"
    holds: bool | None  # type: ignore[assignment]

    def __init__(
        self, network: Network, assumptions: Sequence[Independence], claim: Independence, positive: bool = False
    ) -> None:
        self.network, self.assumptions, self.positive = network, assumptions, positive
        self.x, self.y, self.given = self._claim = claim
        self._typed = {assumption.sets: assumption for assumption in (claim, *assumptions)}
        self.steps = [step._replace(statement=self._as_typed(step.statement)) for step in self._deductions(positive)]
        self.holds = True if self.steps else None
        self._example = None
        varying = [v for v in network.parents if len(network.states[v]) > 1]
        if not self.steps and (recipe := countermodels.find(varying, *self._triplets, positive)):
            distribution = countermodels.countermodel(recipe, assumptions, claim, positive)
            self.holds, self._example = False, CoinExample(network, recipe, distribution, positive)

    @property
    def distribution(self) -> Countermodel | None:
        return self._example.distribution if self._example else None

    def question(self) -> Text:
        claim = maths.independent(*self._claim)
        if len(self.assumptions) > _MOST_IN_A_SENTENCE:
            return say("Show that the assumptions imply {}." if self.claimed else "Do the assumptions imply {}?", claim)
        assumed = [conjunction([maths.independent(*each) for each in self.assumptions])] if self.assumptions else []
        if self.positive:
            assumed.append(say("the distribution is positive"))
        template = "Assume that {}. Show that {}." if self.claimed else "Assume that {}. Does {} follow?"
        return say(template, join(", and that ", assumed), claim)

    def premises(self) -> Iterable[Block]:
        """The lecturer's own wording replaces the question, and the assumptions in it."""
        if self.part.wording and not self.assumptions:
            yield paragraph("Assume that the distribution is positive.")
        elif self.part.wording or len(self.assumptions) > _MOST_IN_A_SENTENCE:
            yield paragraph("Assume that the distribution is positive, and that:" if self.positive else "Assume that:")
            yield Items([[maths.independent(*assumption)] for assumption in self.assumptions])

    def verdict(self, options: Options) -> Text:
        if self._example:
            opening = Strong("The claim is false." if self.claimed else "No.")
            return say("{} {}", opening, self._example.summary(self.assumptions, self._claim))
        if self.holds is None:
            return say("{} Neither a proof nor a counterexample was found.", Strong("Undecided."))
        reason = self._reason(options)
        return reason if self.claimed else say("{} {}", Strong("Yes."), reason)

    def working(self, options: Options) -> Iterable[Block]:
        if self._example and self._example.needs_figure(self.assumptions, options):
            yield self._example.figure()
        if len(self.assumptions) > _MOST_IN_A_SENTENCE:
            yield from self.premises()
        if self.holds:
            yield from self._proof(options)
        elif options.detail != "brief":
            yield from self._disproof(options)

    def fields(self, options: Options) -> dict[str, object]:
        fields: dict[str, object] = {**self._claim._asdict(), "holds": self.holds, "positive": self.positive}
        fields["assumptions"] = [assumption._asdict() for assumption in self.assumptions]
        if self.holds:
            fields["steps"] = list(map(self._record, range(len(self.steps))))
        elif example := self.distribution:
            rows = [{"values": bits, "p": p} for bits, p in example.weights.items()]
            fields["distribution"] = {"variables": example.variables, "rows": rows}
        return fields

    def certificate(self) -> dict[str, object] | None:
        if self.holds is None:
            return None
        algebra = {str(place + 1): certificates.of_theorem(proof.theorem) for place, proof in self._algebra.items()}
        return certificates.of_model(self.network) | ({"algebra": algebra} if algebra else {})

    @property
    def _triplets(self) -> tuple[list[Triplet], Triplet]:
        return list(map(Triplet.of, self.assumptions)), Triplet.of(self._claim)

    def _deductions(self, positive: bool) -> list[Deduction]:
        steps = axioms.derive(*self._triplets, positive) or []
        if steps:
            replay(steps, self.assumptions, self._claim, positive)
        return steps

    def _as_typed(self, statement: Independence) -> Independence:
        """As it was typed, if it was."""
        return self._typed.get(statement.sets) or separations.in_natural_order(statement)

    @cached_property
    def _algebra(self) -> dict[int, Proof]:
        """For the first step by each axiom, by its place."""
        firsts = {step.axiom: place for place, step in reversed(list(enumerate(self.steps))) if step.premises}
        found = {}
        for place in sorted(firsts.values()):
            claim, axiom, earlier = self.steps[place]
            premises = [self.steps[i].statement for i in earlier]
            if all(len(Triplet.of(each).variables) <= _LARGEST_WORKED for each in premises):
                found[place] = axiom_proofs.prove(self.network, axiom, premises, claim)
        return found

    def _record(self, place: int) -> dict[str, object]:
        statement, axiom, premises = self.steps[place]
        record: dict[str, object] = {**statement._asdict(), "by": axiom, "from": [i + 1 for i in premises]}
        if place in self._algebra:
            record["derivation"] = proofs.derivation(self._algebra[place], "full")
        return record

    def _reason(self, options: Options) -> Text:
        main = deductions.main_steps(self.steps)
        if not main:
            return say("It is one of the assumptions.")
        if len(main) == 1:
            return say("This is the {} property.", self.steps[main[0]].axiom)
        sentence = deductions.in_a_sentence(self.steps) if options.detail == "brief" else []
        return sentence or say("It follows by {}.", series(deductions.used(self.steps)))

    def _proof(self, options: Options) -> Iterator[Block]:
        steps, main = self.steps, deductions.main_steps(self.steps)
        if len(main) == 1 and main[0] in self._algebra:
            if self.claimed or options.detail != "brief":  # an axiom is not proved by its name
                yield from deductions.from_the_definition(steps, main[0], self._algebra[main[0]])
            if options.detail == "full":
                for place in self._algebra.keys() - main:
                    yield from deductions.why_it_holds(steps[place], self._algebra[place])
            return
        if not main or (options.detail == "brief" and deductions.in_a_sentence(steps)):
            return
        yield deductions.table(steps)
        if options.detail != "brief":
            yield from deductions.statements(steps, self.network)
        if options.detail == "full":
            for place, proof in self._algebra.items():
                yield from deductions.why_it_holds(steps[place], proof)

    def _disproof(self, options: Options) -> Iterator[Block]:
        if self._example:
            yield from self._example.blocks(self.assumptions, self._claim, options)
        else:
            yield paragraph(
                "That says nothing either way. Some true implications do not follow from the axioms, some false ones "
                "have no counterexample made of coins, and both searches have a limit."
            )
        if not self.positive and self._deductions(positive=True):
            yield paragraph("For a positive distribution the claim does follow, by intersection.")


def ask(scope: Scope, typed: Independence, prove: bool) -> Implication:
    network = scope.network.copy()  # the claim may bring in a variable that no assumption has
    for name in (*typed.x, *typed.y, *typed.given):
        if name not in network.labelled:
            network.add_node(name)
    claim = Independence(*node_sets(network, typed.x, typed.y, typed.given))
    answer = Implication(network, list(scope.assumptions), claim, scope.positive)
    answer.set_claimed(prove)
    return answer

"""`X _|_ Y | C=c` in an undirected network. The graph is tried first, and then the potentials' values."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from fractions import Fraction

from bnsym.document.blocks import Block, Text
from bnsym.document.findings import Finding
from bnsym.document.options import Options
from bnsym.document.terms import show
from bnsym.document.wording import nodes, paragraph, say
from bnsym.explain import single_values
from bnsym.explain.figures import draw
from bnsym.explain.posterior.result import Result
from bnsym.explain.undirected import proofs as telling
from bnsym.inference.posterior import Inference
from bnsym.inference.term_values import DeclaredValues
from bnsym.kernel.terms import P, indices
from bnsym.model.network import Network
from bnsym.provers.dependence import conditionals
from bnsym.questions.independence.at_value.answer import AtValue, ValuedClaim
from bnsym.questions.undirected.separation import Separation


class SeparationAtValue(AtValue):
    """An open path can be made to carry a dependence at any values of the nodes that are off it."""

    ground = "network"

    def __init__(self, network: Network, claim: ValuedClaim) -> None:
        super().__init__(network, claim)
        self._separation = Separation(network, *self._statement)
        self.holds = self._separation.holds

    def working(self, options: Options) -> Iterable[Block]:
        if self.holds:
            yield from self._separation.working(options)
            return
        yield self._separation.survey(options).figure(self.network)
        if options.detail != "brief":
            yield from telling.counterexample(self._separation.agreeing_path, self._statement, "normal", self.values)

    def findings(self, options: Options) -> Iterable[Finding]:
        return self._separation.findings(options)

    def fields(self, options: Options) -> dict[str, object]:
        if self.holds:
            return super().fields(options) | {"derivation": self._separation.fields(options)["derivation"]}
        example = self._separation.agreeing_path.refuting(*self._statement.sides, self.values)
        return super().fields(options) | {"counterexample": example}

    def certificate(self) -> dict[str, object]:
        return self._separation.certificate()

    def _reason(self, options: Options) -> Text:
        reason = self._separation.survey(options).reason()
        return say("{} So it holds at every value of {}.", reason, nodes(self.values)) if self.holds else reason


class InThePotentials(AtValue):
    ground = "tables"

    def __init__(self, network: Network, claim: ValuedClaim) -> None:
        super().__init__(network, claim)
        self.uses_tables = True
        groups = conditionals(network, claim.x, claim.y, claim.given)
        values = DeclaredValues(network)
        unlike = ((p, q) for group in groups for p, q in itertools.pairwise(group) if group[p] != group[q])
        # Two formulas may be equal without being the same object.
        in_numbers = all(isinstance(value, Fraction) for group in groups for value in group.values())
        self._contrast = next((pair for pair in unlike if in_numbers or not values.are_equal(*pair, {})), None)
        self.holds = self._contrast is None

    def working(self, options: Options) -> Iterable[Block]:
        yield draw(self.network, asked=[*self.x, *self.y], observed=self.given)
        if self.holds and options.detail != "brief":
            yield paragraph("The graph does not guarantee it, so work the probabilities out:")
            asked = self._conditional
            result = Result(Inference(self.network, asked.event, asked.given), options)
            yield from result.worked_out(lambda row: [], marks_best=False)

    def _reason(self, options: Options) -> Text:
        if self._contrast is None:
            return say(
                "With these potentials, {} is the same for every state of {}.", show(self._conditional), nodes(self.y)
            )
        return say(
            "With these potentials {}, but {}.",
            *(single_values.value(self.network, p, options) for p in self._contrast),
        )

    def _denial(self) -> str:
        return "No." if Separation(self.network, *self._statement).uses_tables else "Not in general."

    @property
    def _conditional(self) -> P:
        return P(indices(self.x), (*indices(self.y), *self._claim.given))


def answer(network: Network, claim: ValuedClaim) -> AtValue:
    has_values = all(potential.values for potential in network.potentials.values())
    if has_values and not network.varying_graph.separates(*claim.of_variables):
        return InThePotentials(network, claim)
    return SeparationAtValue(network, claim)

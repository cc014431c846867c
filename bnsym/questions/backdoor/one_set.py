"""`backdoor X to Y | Z`: whether this set meets the criterion."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

from bnsym.answers import certificates
from bnsym.answers.yes_or_no import YesOrNo
from bnsym.document import maths
from bnsym.document.blocks import Block, Strong, Text
from bnsym.document.maths import Variable
from bnsym.document.options import Options
from bnsym.document.wording import agree, nodes, paragraph, say
from bnsym.explain import constant_nodes, proofs
from bnsym.explain.figures import draw
from bnsym.explain.paths import route, why
from bnsym.graphs.moral import minimal_separators, shortest_route
from bnsym.graphs.separation import separated
from bnsym.model.network import Network
from bnsym.provers import adjustment
from bnsym.provers.proof import Proof
from bnsym.questions.backdoor.criterion import DESCEND, Backdoor


class AdjustmentSet(Backdoor, YesOrNo):
    def __init__(self, network: Network, cause: str, effect: str, given: Sequence[str]) -> None:
        super().__init__(network, cause, effect)
        self.given = given
        self.descendants = [v for v in given if v in self._below]
        self.hidden = [v for v in given if v in network.hidden]
        self.holds = self._barred.isdisjoint(given) and separated(self._cut, [cause], [effect], given)

    @cached_property
    def proof(self) -> Proof:
        return adjustment.adjusted(self.network, self.cause, self.effect, maths.in_natural_order(self.given))

    def question(self) -> Text:
        which = maths.set_of(self.given) if self.given else "the empty set"
        return say("Does {} meet the back-door criterion for {}?", which, self._effect())

    def verdict(self, options: Options) -> Text:
        if self.holds:
            meets, formula = self._meets(self._survey(self.given, options)), proofs.equation(self.proof.theorem)
            return say("{} It {}. So {}.", Strong("Yes."), meets, formula)
        if self.descendants:
            are = agree(len(self.descendants), *DESCEND)
            return say("{} {} {} of {}.", Strong("No."), nodes(self.descendants), are, Variable(self.cause))
        if self.hidden:
            are = agree(len(self.hidden), "is hidden, so it", "are hidden, so they")
            return say("{} {} {} cannot be adjusted for.", Strong("No."), nodes(self.hidden), are)
        dag, path = self.network.dag, self._survey(self.given, options).witness
        if not path.junctions:
            return say("{} {}", Strong("No."), self._obstacle.reason)
        return say("{} The back-door path {} is open, since {}.", Strong("No."), route(dag, path), why(dag, path))

    def working(self, options: Options) -> Iterable[Block]:
        dag, survey = self.network.dag, self._survey(self.given, options)
        down = shortest_route(dag.children.__getitem__, [self.cause], self.descendants)
        is_barred = bool(self.descendants or self.hidden)
        if is_barred:
            yield draw(self.network, asked=[self.cause, self.effect], observed=self.given, highlighted=[down])
        else:
            yield survey.figure(self.network)
        yield from constant_nodes.remark(self.network, ignored=False)
        if options.detail == "brief":
            return
        if options.detail == "full":
            yield self._criterion()
        if down:
            template = "Setting {} can change {}, along {}, so the criterion rules it out."
            yield paragraph(template, Variable(self.cause), Variable(down[-1]), route(dag, down))
        if self.holds or (options.detail == "full" and not is_barred and len(survey.paths) > 1):
            yield from survey.table()
        if self.holds:
            yield from self._derived(self.proof, options)
        elif valid := next(minimal_separators(self._cut, [self.cause], [self.effect], self._barred), None):
            yield paragraph("The set {} does meet the criterion.", maths.set_of(valid))
        elif valid is not None:
            yield paragraph("The empty set does meet the criterion, so no adjustment is needed.")
        elif self.network.hidden:
            yield paragraph("No other set meets the criterion either. {}", self._obstacle.reason)

    def fields(self, options: Options) -> dict[str, object]:
        fields: dict[str, object] = {"cause": self.cause, "effect": self.effect, "given": self.given}
        if self.holds:
            return fields | {
                "holds": True,
                "derivation": proofs.derivation(self.proof, options.detail, proofs.EVERY_MOVE),
            }
        path = [] if self.descendants or self.hidden else self._survey(self.given, options).witness.nodes
        return fields | {"holds": False, "descendants": self.descendants, "hidden": self.hidden, "path": path}

    def certificate(self) -> dict[str, object] | None:
        return certificates.of_theorem(self.proof.theorem) if self.holds else None

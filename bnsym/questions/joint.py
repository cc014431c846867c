"""`joint`: the chain rule, then each factor reduced to its parents."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from bnsym.answers import certificates
from bnsym.answers.answer import About, Answer, Scope
from bnsym.document.blocks import Block, Text
from bnsym.document.findings import Factorization, Finding
from bnsym.document.options import Options
from bnsym.document.wording import agree, join, nodes, paragraph, say
from bnsym.explain import proofs
from bnsym.explain.figures import draw
from bnsym.model.network import Network
from bnsym.provers import independence
from bnsym.provers.proof import Proof

_MOST_NAMED = 10  # nodes whose parents a sentence gives


class Joint(Answer):
    kind = "joint"
    verdict_stands_alone = True

    def __init__(self, network: Network) -> None:
        self.network = network

    def question(self) -> Text:
        return say("Factorize the joint distribution.")

    def verdict(self, options: Options) -> Text:
        equation = proofs.equation(self._proof.theorem)
        is_all = options.detail == "brief" and len(self.network.parents) > 1
        if is_all and self.part.wording and len(self.network.parents) <= _MOST_NAMED:
            template = "By definition, there is one factor for each node given its parents. Here {}. So {}."
            return say(template, join("; ", self._parents()), equation)
        return say("With one factor for each node given its parents, {}." if is_all else "{}.", equation)

    def working(self, options: Options) -> Iterable[Block]:
        yield draw(self.network)
        if options.detail == "brief" or len(self.network.parents) == 1:
            return
        yield paragraph(
            "Apply the chain rule with parents before children. {} {}", WHY, proofs.proviso(self._proof.theorem)
        )
        if self._proof.find("chain"):
            yield proofs.steps(self._proof, options.detail)

    def findings(self, options: Options) -> Iterable[Finding]:
        yield Factorization()

    def fields(self, options: Options) -> dict[str, object]:
        return {"derivation": proofs.derivation(self._proof, options.detail)}

    def certificate(self) -> dict[str, object]:
        return certificates.of_theorem(self._proof.theorem)

    def _parents(self) -> Iterator[Text]:
        siblings: dict[tuple[str, ...], list[str]] = {}
        for v in self.network.dag.order:
            siblings.setdefault(tuple(self.network.dag.parents[v]), []).append(v)
        for parents, some in siblings.items():
            whose = say("the {} {}", agree(len(parents), "parent"), nodes(parents)) if parents else say("no parents")
            yield say("{} {} {}", nodes(some), agree(len(some), "has", "have"), whose)

    @cached_property
    def _proof(self) -> Proof:
        return independence.factorization(self.network)


WHY = "Given its parents, a node is independent of the other nodes before it, as none of them is its descendant."


ABOUT = About("Factorizes the joint distribution.", usage="joint", depends_on_evidence=True)


def ask(scope: Scope) -> Joint:
    return Joint(scope.network)

"""`blanket X`: its members, the factorization, and why none can be dropped."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from bnsym.answers import certificates
from bnsym.answers.answer import About, Answer, Scope
from bnsym.document import maths
from bnsym.document.blocks import Block, Display, Items, Text
from bnsym.document.findings import Factorization, Finding
from bnsym.document.maths import Variable
from bnsym.document.options import Options
from bnsym.document.wording import agree, nodes, paragraph, say, series
from bnsym.explain import blankets, factorization, proofs
from bnsym.explain.figures import draw
from bnsym.explain.paths import COLLIDER, route
from bnsym.graphs import separation
from bnsym.kernel.terms import Index
from bnsym.model.network import Network
from bnsym.provers import independence
from bnsym.provers.proof import Proof


class Blanket(Answer):
    kind = "blanket"
    verdict_stands_alone = True

    def __init__(self, network: Network, node: str) -> None:
        self.network, self.node = network, node
        self.parents, self.children, self.co_parents = separation.blanket(network.dag, node)
        self.blanket = [*self.parents, *self.children, *self.co_parents]

    def question(self) -> Text:
        given_the_rest = maths.Probability([Index(self.node)], [maths.Words("all the rest")])
        return say("Find the Markov blanket of {}, and derive {}.", Variable(self.node), given_the_rest)

    def verdict(self, options: Options) -> Text:
        if not self.blanket:
            return say("The blanket is empty: {} has no parents and no children.", Variable(self.node))
        members = blankets.by_role(self.node, self.parents, self.children, self.co_parents)
        blanket = say("The Markov blanket of {}", Variable(self.node)) if self.part.wording else say("The blanket")
        text = say("{} is {}: {}.", blanket, maths.set_of(self.blanket), members)
        if not self.parents or not self.children:
            text = say(
                "{} The node {} has no {}.", text, Variable(self.node), "children" if self.parents else "parents"
            )
        if options.detail != "brief":
            return text
        return say("{} Keeping the factors that mention {} gives {}.", text, Index(self.node), self._result)

    def working(self, options: Options) -> Iterable[Block]:
        yield draw(self.network, asked=[self.node], outlined=self.blanket)
        if len(self.network.parents) == 1 or options.detail == "brief":
            return
        constant = say("the factors that do not mention {}", Index(self.node))
        joint_is_known = factorization.is_known(options)
        yield from factorization.blocks(self._proof, options.detail, joint_is_known, self._levels, constant)
        if self.children:
            yield paragraph("The denominator is the same for every {}, so", Index(self.node))
            yield Display(maths.Boxed(self._result))
        if self.blanket and options.detail == "full":
            yield from self._minimality()

    def findings(self, options: Options) -> Iterable[Finding]:
        if options.detail != "brief" and len(self.network.parents) > 1 and factorization.states_joint(self._proof):
            yield Factorization()

    @property
    def _result(self) -> maths.Math:
        return proofs.given_all_the_rest(self._proof.theorem)

    def fields(self, options: Options) -> dict[str, object]:
        roles = {"parents": self.parents, "children": self.children, "co_parents": self.co_parents}
        derivation = proofs.derivation(self._proof, options.detail, self._levels)
        return {"blanket": self.blanket, **roles, "derivation": derivation}

    def certificate(self) -> dict[str, object]:
        return certificates.of_theorem(self._proof.theorem)

    @cached_property
    def _proof(self) -> Proof:
        return independence.blanket(self.network, self.node, set(self.blanket))

    @property
    def _levels(self) -> proofs.Levels:
        """What is left after cancelling is the point of the exercise."""
        return {**proofs.USUAL, "cancel": "brief"}

    def _minimality(self) -> Iterator[Block]:
        dag, v = self.network.dag, self.node
        varying = self.network.varying_dag
        parents, children, co_parents = separation.blanket(varying, v)
        items = []
        if neighbours := [*parents, *children]:
            share = agree(len(neighbours), "shares", "each share")
            items.append(
                say("{} {} an edge with {}, and nothing blocks an edge.", nodes(neighbours), share, Variable(v))
            )
        if co_parents:
            through = {p: child for child in reversed(children) for p in varying.parents[child]}
            routes = [route(dag, [v, through[p], p]) for p in co_parents]
            template = "{} {} joined to it by {}, where the {} is in the blanket and so is observed."
            are = agree(len(co_parents), "is", "are")
            items.append(say(template, nodes(co_parents), are, series(routes, most=4), COLLIDER))
        needed = {*neighbours, *co_parents}
        if idle := [u for u in self.blanket if u not in needed]:
            yield paragraph(
                "Here {} could be dropped, as no dependence passes through a node with one state.", nodes(idle)
            )
        if items:
            template = "No {}member can be dropped, because each has an open path to {} given the others:"
            yield paragraph(template, "other " if idle else "", Variable(v))
            yield Items(items)


ABOUT = About("Finds a node's Markov blanket.", usage="blanket B", depends_on_evidence=True)


def ask(scope: Scope, name: str) -> Blanket:
    return Blanket(scope.network, scope.network.node(name))

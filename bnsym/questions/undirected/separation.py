"""`X _|_ Y | Z` in an undirected network: the paths, and then the split of the product or a counterexample."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

from bnsym.document import maths
from bnsym.document.blocks import Block, Display, Text
from bnsym.document.findings import Finding
from bnsym.document.maths import Variable
from bnsym.document.options import Options
from bnsym.document.wording import agree, continued, nodes, paragraph, say
from bnsym.explain import constant_nodes, proofs, separations, single_values
from bnsym.explain.separating_sets import paths_shown
from bnsym.explain.undirected import proofs as telling
from bnsym.explain.undirected.paths import UndirectedSurvey
from bnsym.inference import possibility
from bnsym.inference.numeric_independence import independent_in_tables
from bnsym.inference.table_factors import TableFactors
from bnsym.kernel.independence import proved_by
from bnsym.kernel.records import require
from bnsym.kernel.terms import P
from bnsym.limits import LimitError
from bnsym.model.network import Network
from bnsym.provers import dependence, split_product
from bnsym.provers.proof import Proof
from bnsym.provers.undirected_witness import AgreeingPath
from bnsym.questions.independence import IndependenceAnswer

_MOST_NAMED = 8  # neighbours
_NOT_MARKOV = "Neither Markov property is just this claim. By the graph, {}"
_INSTRUCTIONS = {
    "paths": "Use separation in the graph.",
    "markov": "Use the local or the pairwise Markov property, if one applies.",
    "algebra": "Argue from the factorization.",
}


class Separation(IndependenceAnswer):
    def __init__(self, network: Network, x: Sequence[str], y: Sequence[str], given: Sequence[str] = ()) -> None:
        self.network, self.x, self.y, self.given = network, x, y, given
        self.holds = network.varying_graph.separates(x, y, given)

    @cached_property
    def proof(self) -> Proof:
        proof = split_product.separation(self.network, self.statement)
        require(proved_by(proof.theorem).says_the_same(self.statement), "the proof is of another independence")
        return proof

    @cached_property
    def agreeing_path(self) -> AgreeingPath:
        return AgreeingPath(self.network, self.network.varying_graph.route(*self.statement))

    @property
    def _has_numbers(self) -> bool:
        return all(map(self.network.derived(TableFactors).integers.__getitem__, self.network.potentials))

    @cached_property
    def holds_in_tables(self) -> bool | None:
        """None if the potentials are not all numbers, or if it is too large to tell."""
        if not self.uses_tables:
            return self.holds or None
        try:
            possibility.require_a_distribution(self.network)
        except LimitError:
            return None
        return independent_in_tables(self.network, *self.statement)

    def question(self) -> Text:
        asked = self.asking(maths.independent(*self.statement))
        return say("{} {}", asked, _INSTRUCTIONS[self.method]) if self.method else asked

    def reason(self, options: Options) -> Text:
        if self.method == "algebra":
            return say("It follows from the factorization." if self.holds else "It fails for some potentials.")
        survey = self.survey(options)
        text = survey.reason()
        if self.method == "markov" or (not self.method and len(survey.paths) > 1):
            text = self._by_a_markov_property() or (say(_NOT_MARKOV, continued(text)) if self.method else text)
        if self._differing and not self._worked(self._differing, options):
            values = (single_values.value(self.network, p, options) for p in self._differing)
            return say("{} With these potentials {}, but {}.", text, *values)
        if not self.holds and self.holds_in_tables:
            return say("{} It does hold for the numbers in these potentials, though.", text)
        return text

    def working(self, options: Options, qed: bool = True) -> Iterable[Block]:
        survey = self.survey(options)
        yield survey.figure(self.network)
        yield from constant_nodes.remark(self.network, ignored=True)
        is_listed = options.detail == "full" or (self.method == "paths" and options.detail != "brief" and self.holds)
        is_told = len(survey.paths) <= 1 or (survey.is_short and self.holds and self.method == "paths")
        if is_listed and not is_told and self.method != "algebra":
            yield from survey.table()
        if not self._is_worked(options):
            return
        if self.holds:
            opening = telling.why_it_splits(self.network, self.statement)
            if self.claimed or self.method or options.detail == "full":
                opening = say("By definition, we must show that {}. {}", proofs.equation(self.proof.theorem), opening)
            yield from telling.blocks(self.proof, opening, options.detail, qed)
        elif not self._differing or self.method == "algebra":
            if self.method == "algebra":
                yield paragraph("{}", survey.reason())
            yield from telling.counterexample(self.agreeing_path, self.statement, options.detail)
        elif worked := self._worked(self._differing, options):
            yield from (paragraph("With these potentials,"), Display(worked[0]), paragraph("but"), Display(worked[1]))

    def findings(self, options: Options) -> Iterable[Finding]:
        return [self.statement] if self.holds else []

    def fields(self, options: Options) -> dict[str, object]:
        fields: dict[str, object] = {**self.statement._asdict(), "holds": self.holds}
        if self.holds:
            return fields | {"derivation": proofs.derivation(self.proof, options.detail)}
        fields["counterexample"] = self.agreeing_path.refuting(*self.statement.sides)
        return fields | ({"holds_in_tables": self.holds_in_tables} if self.uses_tables else {})

    def survey(self, options: Options) -> UndirectedSurvey:
        return UndirectedSurvey(self.network.varying_graph, self.statement, paths_shown(options))

    def _earlier(self, options: Options) -> Text:
        is_cited = self.holds and not (self.claimed or self.method)
        return separations.earlier(self.network, self.statement, options) if is_cited else []

    def _by_a_markov_property(self) -> Text:
        """The local or the pairwise one, if it is just what is claimed."""
        for (v, *others), _, given in (self.statement, self.statement.flipped()):
            near = self.network.graph.neighbours[v]
            if not others and near and set(given) == set(near):
                template = "Given its {} {}, the node {} is independent of all the other nodes."
                return say(template, agree(len(near), "neighbour"), nodes(near, most=_MOST_NAMED), Variable(v))
        if self.holds and len(self.given) + 2 == len(self.network.parents):
            return say("They are not neighbours, and all the other nodes are observed.")
        return []

    def _contrast(self, options: Options) -> tuple[P, P] | None:
        return self._differing

    @cached_property
    def _differing(self) -> tuple[P, P] | None:
        """Two probabilities that differ in the network's own potentials."""
        if self.holds_in_tables is not False:
            return None
        path = self.agreeing_path.path
        return dependence.contrast(self.network, self.statement, path[0], path[-1])

"""`equivalent Other`: the same skeleton and v-structures, or a statement that holds in only one network."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator

from bnsym.answers.answer import About, Answer, Scope
from bnsym.document.blocks import Block, Paragraph, Text
from bnsym.document.findings import EquivalenceCriterion, Finding
from bnsym.document.maths import arrow, in_natural_order
from bnsym.document.options import Options
from bnsym.document.wording import nodes, paragraph, say, series
from bnsym.explain import listing, v_structures
from bnsym.explain.paths import undirected_edge
from bnsym.explain.v_structures import v_structure
from bnsym.graphs import equivalence
from bnsym.kernel.independence import Independence
from bnsym.language import statements
from bnsym.model.network import Network
from bnsym.questions.shared import several_networks
from bnsym.questions.shared.equivalence_classes import EquivalenceClasses
from bnsym.questions.shared.two_networks import NetworkComparison, other_network, separation_of


class Equivalent(NetworkComparison):
    kind = "equivalent"

    def __init__(self, network: Network, other: Network) -> None:
        super().__init__(network, other)
        if difference := next(self._differences(), None):
            self.statement, self.cause = difference

    def question(self) -> Text:
        return say("Is {} Markov equivalent to {}?", *self.names)

    def reason(self) -> Text:
        if self.statement:
            return self.cause
        if not v_structures.first(self.network, 1):
            return say("They have the same skeleton, and neither has a v-structure.")
        return say("They have the same skeleton and {}.", v_structures.in_common(self.network))

    def working(self, options: Options) -> Iterable[Block]:
        if v_structures.states_criterion(options):
            yield paragraph(v_structures.CRITERION)
        if options.detail == "brief" or not self.statement:
            yield from self.side_by_side(marked=True)
        if options.detail == "brief":
            return
        if not self.statement:
            yield from self._agreement(options)
            return
        yield from self.contrast(self.statement, options)
        reasons = self.why_it_holds(self.statement), self.why_it_fails(self.statement)
        yield paragraph("So {} {} {}", self.difference(self.statement), *reasons)
        yield from self.blocked_paths(self.statement, options)

    def findings(self, options: Options) -> Iterable[Finding]:
        return [EquivalenceCriterion()] if v_structures.states_criterion(options) else []

    def _agreement(self, options: Options) -> Iterator[Block]:
        most, kept = listing.ROWS["full"], set(self.other.dag.edges)
        turned = [edge for edge in self.network.dag.edges if edge not in kept]
        if not turned:
            yield paragraph("In fact they have the same arrows.")
            return
        if shielded := v_structures.shielded([self.other, self.network]):
            yield Paragraph(shielded)
        if options.detail != "full":
            return
        arrows = series(itertools.starmap(arrow, turned), most=most)
        template = "Reversing {}{} in {} gives {}, and no v-structure is made or lost."
        yield paragraph(template, "both " if len(turned) == 2 else "", arrows, *self.names)
        skeleton = itertools.starmap(undirected_edge, listing.sorted_sets(self.network.dag.edges))
        yield paragraph("The skeleton of both is {}.", series(skeleton, most=most))
        if len(trios := v_structures.first(self.network, most + 1)) > v_structures.MOST_NAMED:
            are = "include" if len(trios) > most else "are"
            yield paragraph("The v-structures of both {} {}.", are, series(trios[:most], most=most))

    def _differences(self) -> Iterator[tuple[Independence, Text]]:
        """Two nodes that are not adjacent have a separator, and a minimal one has no common child of theirs."""
        turns = list(itertools.permutations(self._both))
        for (name, has), (other, lacks) in turns:
            if edge := equivalence.missing_edge(has.dag, lacks.dag):
                template = "The skeletons differ: {} are adjacent in {}, but not in {}."
                yield separation_of(lacks.dag, *edge), say(template, nodes(in_natural_order(edge)), name, other)
        for (name, has), (other, lacks) in turns:
            if trio := equivalence.missing_v_structure(has.dag, lacks.dag):
                template = "The skeletons agree, but {} is a v-structure in {}, and not in {}."
                yield separation_of(has.dag, trio[0], trio[2]), say(template, v_structure(*trio), name, other)


ABOUT = About(
    "Asks whether an earlier network has the same independences. With several names, it asks which of them do.",
    usage="equivalent Other",
    setup="network Other\nA -> B -> C\nnetwork Demo\nA <- B <- C",
    works_undirected=True,
)


def ask(scope: Scope, *named: statements.EarlierNetwork) -> Answer:
    if len(named) > 1:
        return EquivalenceClasses(several_networks.read(scope, named), _compared)
    return _compared(scope.network, other_network(scope, named[0].name))


def _compared(network: Network, other: Network) -> NetworkComparison:
    if network.is_undirected or other.is_undirected:
        from bnsym.questions.undirected.comparison import MixedEquivalent

        return MixedEquivalent(network, other)
    return Equivalent(network, other)

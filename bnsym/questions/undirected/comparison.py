"""`imap for` and `equivalent`, where one network or both are undirected."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bnsym.document import maths
from bnsym.document.blocks import Block, Figure, Gallery, Paragraph, Text
from bnsym.document.options import Options
from bnsym.document.wording import continued, nodes, paragraph, say, series
from bnsym.explain import constant_nodes, listing, separations
from bnsym.explain.figures import LARGEST_DRAWN, captioned, draw
from bnsym.explain.paths import PATHS_SHOWN, Survey
from bnsym.explain.undirected.paths import UndirectedSurvey, line
from bnsym.explain.undirected.perfect_maps import no_directed_one, no_undirected_one
from bnsym.explain.v_structures import v_structure
from bnsym.graphs import chordal, moral
from bnsym.graphs.imaps import ordered_statement
from bnsym.graphs.separation import separated
from bnsym.graphs.undirected import UndirectedGraph
from bnsym.kernel.independence import Independence
from bnsym.model.network import Network
from bnsym.questions.shared import two_networks


class Excess(NamedTuple):
    """An independence that one graph claims and the other does not, and the feature that it comes from."""

    statement: Independence
    cause: Text


class MixedComparison(two_networks.NetworkComparison):
    def side_by_side(self, marked: bool = False) -> Iterator[Block]:
        figures = (captioned(_plain(network), name) for name, network in reversed(self._both))
        yield Gallery(list(figures))
        yield from constant_nodes.remark(self.network, ignored=False)

    def contrast(self, statement: Independence, options: Options) -> Iterator[Block]:
        yield Gallery([captioned(_marked(network, statement), name) for name, network in self._both[::-1]])
        yield from constant_nodes.remark(self.network, ignored=False)

    def _figures(self, options: Options) -> Iterator[Block]:
        if self.statement and options.detail != "brief":
            return self.contrast(self.statement, options)
        return self.side_by_side()

    def why_it_holds(self, statement: Independence) -> Text:
        return _reason(*self._sides(statement)[0], statement)

    def why_it_fails(self, statement: Independence) -> Text:
        return _reason(*self._sides(statement)[1], statement)

    def _sides(self, statement: Independence) -> list[tuple[str, Network]]:
        return sorted(self._both, key=lambda side: not _guarantees(side[1], statement))

    def _no_perfect_map(self) -> Iterator[Block]:
        """For the earlier network, of this one's kind."""
        other = self.other
        if other.is_undirected != self.network.is_undirected:
            reason = (
                no_directed_one(other, self.names[1])
                if other.is_undirected
                else no_undirected_one(other, self.names[1])
            )
            yield from map(Paragraph, filter(None, [reason]))


class MixedImapFor(MixedComparison):
    kind = "imap_for"

    def __init__(self, network: Network, other: Network) -> None:
        super().__init__(network, other)
        self._excess = next(_excesses(*self._both), None)
        if self._excess:
            self.statement, self.cause = self._excess
        needed = set(map(frozenset, _needed_edges(network, other)))
        self.spare = [] if self._excess else [edge for edge in network.edges if frozenset(edge) not in needed]

    def question(self) -> Text:
        return say("Is {} an I-map for {}?", *self.names)

    def reason(self) -> Text:
        mine, theirs = self.names
        if self._excess:
            statement, cause = self._excess
            return say("{} So {} {}", cause, self.difference(statement), self.why_it_fails(statement))
        if self.network.is_undirected:
            whose = say("{}" if self.other.is_undirected else "the moral graph of {}", theirs)
            return say("It has every edge of {}, so each {} lies within one of its cliques.", whose, self._factor())
        return say("In {}, a node's parents in {} separate it from the other nodes that come before it.", theirs, mine)

    def working(self, options: Options) -> Iterable[Block]:
        yield from self._figures(options)
        if options.detail == "brief":
            return
        if self.statement:
            yield Paragraph(self.why_it_holds(self.statement))
            return
        yield from self._grounds(options)
        if self.spare:
            named = (line(edge) if self.network.is_undirected else maths.arrow(*edge) for edge in self.spare)
            yield paragraph("It is not minimal: it is still an I-map without {}.", series(named, most=8))
        elif lost := next(_excesses(*reversed(self._both)), None):
            template = "It is minimal, since no edge can be removed. It is not a perfect map: {}"
            yield paragraph(template, self.difference(lost.statement))
            yield from self._no_perfect_map()
        else:
            yield paragraph("It is even a perfect map: the two guarantee the same independences.")

    def fields(self, options: Options) -> dict[str, object]:
        return super().fields(options) | ({"spare": self.spare} if self.holds else {})

    def _factor(self) -> Text:
        return say("potential" if self.other.is_undirected else "table")

    def _grounds(self, options: Options) -> Iterator[Block]:
        mine, theirs = self.names
        if self.network.is_undirected:
            template = "So any distribution that factorizes over {} does over {} too, and has its independences."
            yield paragraph(template, theirs, mine)
            return
        dag = self.network.dag
        claims = (ordered_statement(dag.order[:i], v, dag.parents[v]) for i, v in enumerate(dag.order))
        rows = (
            [separations.stated(self.other, claim), UndirectedSurvey(self.other.graph, claim).reason()]
            for claim in claims
            if claim.y
        )
        if table := list(listing.table(["Independence", f"Why it holds in {theirs}"], rows, options)):
            yield paragraph("These are the ordered Markov statements of {}, which imply all that it claims:", mine)
            yield from table


class MixedEquivalent(MixedComparison):
    kind = "equivalent"

    def __init__(self, network: Network, other: Network) -> None:
        super().__init__(network, other)
        self._excess = next(_excesses(*self._both), None) or next(_excesses(*reversed(self._both)), None)
        self.statement = self._excess.statement if self._excess else None

    def question(self) -> Text:
        return say("Is {} Markov equivalent to {}?", *self.names)

    def reason(self) -> Text:
        if self._excess:
            return self._excess.cause
        directed = [name for name, network in self._both if not network.is_undirected]
        if directed:
            return say("They have the same skeleton, and {} has no v-structure.", directed[0])
        return say("They have the same edges.")

    def working(self, options: Options) -> Iterable[Block]:
        yield from self._figures(options)
        if options.detail == "brief":
            return
        if self.statement:
            reasons = self.why_it_holds(self.statement), self.why_it_fails(self.statement)
            yield paragraph("So {} {} {}", self.difference(self.statement), *reasons)
            yield from self._no_perfect_map()
        elif self.network.is_undirected != self.other.is_undirected:
            yield paragraph(
                "With no v-structure, moralizing adds no edge. So d-separation in the one is separation in the other."
            )


def separation_of(network: Network, a: str, b: str) -> Independence:
    """Of two nodes that are not adjacent, by a minimal set."""
    if not network.is_undirected:
        return two_networks.separation_of(network.dag, a, b)
    a, b = maths.in_natural_order((a, b))
    cut = next(moral.minimal_cuts(moral.Cliques(network.edges), [a], [b], (), maths.in_natural_order))
    return Independence([a], [b], cut)


def _excesses(claiming: tuple[str, Network], judging: tuple[str, Network]) -> Iterator[Excess]:
    """What keeps the first from being an I-map for the second. The plainest comes first."""
    (mine, network), (theirs, other) = claiming, judging
    skeleton = UndirectedGraph(network.parents, network.edges)
    for edge in other.edges:
        if not skeleton.are_joined(*edge):
            cause = say("{} are adjacent only in {}.", nodes(maths.in_natural_order(edge)), theirs)
            yield Excess(separation_of(network, *edge), cause)
    for a, child, b in moral.v_structures(other.dag, other.dag.order):
        if not skeleton.are_joined(a, b):
            x, y, cut = separation_of(network, a, b)
            template = "In {}, {} is a v-structure, but {} does not join its ends."
            cause = say(template, theirs, v_structure(a, child, b), mine)
            yield Excess(Independence(x, y, maths.in_natural_order({*cut, child})), cause)
    if network.is_undirected:
        return
    for a, child, b in moral.v_structures(network.dag, network.dag.order):
        if other.graph.are_joined(a, child) and other.graph.are_joined(b, child):
            cause = say("Only {} has the v-structure {}.", mine, v_structure(a, child, b))
            yield Excess(separation_of(network, a, b), cause)
    for v, needed in chordal.boundaries(other.graph, network.dag.order):
        for u in network.dag.sorted(needed.difference(network.parents[v])):
            cause = say("In {}, the parents of {} do not separate it from {}.", theirs, nodes([v]), nodes([u]))
            yield Excess(Independence([v], [u], maths.in_natural_order(network.parents[v])), cause)


def _needed_edges(network: Network, other: Network) -> Iterator[tuple[str, str]]:
    """Those of the other's minimal I-map of the network's kind and, if it is directed, for its order."""
    if network.is_undirected:
        yield from other.edges
        yield from moral.marriages(other.dag, other.dag.order)
    else:
        yield from ((u, v) for v, needed in chordal.boundaries(other.graph, network.dag.order) for u in needed)


def _guarantees(network: Network, statement: Independence) -> bool:
    return network.graph.separates(*statement) if network.is_undirected else separated(network.dag, *statement)


def _reason(name: str, network: Network, statement: Independence) -> Text:
    if network.is_undirected:
        return say("In {}, {}", name, continued(UndirectedSurvey(network.graph, statement).reason()))
    survey = Survey(network.dag, *statement, PATHS_SHOWN)
    return say("In {}, {}", name, continued(survey.one_open() if survey.walk else survey.all_blocked()))


def _plain(network: Network) -> Figure:
    return draw(network, most=LARGEST_DRAWN, squares=False)


def _marked(network: Network, statement: Independence) -> Figure:
    if network.is_undirected:
        return UndirectedSurvey(network.graph, statement).figure(network, squares=False)
    return Survey(network.dag, *statement, PATHS_SHOWN).figure(network)

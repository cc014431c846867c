"""`imap for Other`: whether every independence that this network guarantees also holds in the other."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from bnsym.answers.answer import About, Answer, Scope
from bnsym.document.blocks import Block, Paragraph, Text
from bnsym.document.maths import arrow
from bnsym.document.options import Options
from bnsym.document.wording import agree, continued, join, paragraph, say, series
from bnsym.explain import listing, separations, v_structures
from bnsym.explain.reasons import conjunction
from bnsym.explain.v_structures import v_structure
from bnsym.graphs import equivalence, imaps, moral
from bnsym.graphs.imaps import ordered_statement
from bnsym.graphs.separation import connected
from bnsym.kernel.independence import Independence
from bnsym.language import statements
from bnsym.limits import Limit
from bnsym.model.network import Network
from bnsym.questions.shared import several_networks
from bnsym.questions.shared.map_grades import MapGrades
from bnsym.questions.shared.two_networks import NetworkComparison, other_network, separation_of

_IN_A_SENTENCE = Limit(3, "statements")


class ImapFor(NetworkComparison):
    """It is one exactly if it has every edge of the other's minimal I-map for its own order."""

    kind = "imap_for"

    def __init__(self, network: Network, other: Network) -> None:
        super().__init__(network, other)
        dag = network.dag
        self.spare: list[tuple[str, str]] = []  # the edges that an I-map does not need
        for v, needed in imaps.boundaries(other.dag, dag.order):
            if not needed.issubset(dag.parents[v]):
                self.statement, self.cause = next(self._local_faults(), (self._failure(v), []))
                self.spare = []
                return
            self.spare += [(p, v) for p in reversed(dag.parents[v]) if p not in needed]
        self.spare.reverse()

    def question(self) -> Text:
        return say("Is {} an I-map for {}?", *self.names)

    def reason(self) -> Text:
        if not self.statement:
            return self._by_the_edges() or self._by_the_statements()
        claim, fails = separations.stated(self.network, self.statement), continued(self.why_it_fails(self.statement))
        return join(" ", filter(None, [self.cause, say("It asserts {}, but {}", claim, fails)]))

    def working(self, options: Options) -> Iterable[Block]:
        if self.statement and options.detail != "brief":
            yield from self.contrast(self.statement, options)
            yield Paragraph(self.why_it_holds(self.statement))
            yield from self.blocked_paths(self.statement, options)
            return
        yield from self.side_by_side(marked=True)
        if options.detail == "brief":
            return
        mine, theirs = self.names
        if any(self._statements()) and (options.detail == "full" or not self._by_the_edges()):
            template = (
                "In {}, with parents taken before children, each node is independent of the earlier nodes given its "
                "parents. Its other independences follow from these, so it is enough to check them in {}:"
            )
            yield paragraph(template, mine, theirs)
            yield from separations.blocks(self.other, self._statements(), options._replace(earlier=()))
        if self.spare:
            edges = series((arrow(*edge) for edge in self.spare), most=listing.most(8, options))
            yield paragraph("It is not minimal: it is still an I-map without {}.", edges)
        elif not self._is_perfect:
            yield paragraph("It is minimal, since no edge can be removed. It is not a perfect map: {}", self._lost())

    def fields(self, options: Options) -> dict[str, object]:
        return super().fields(options) | ({"spare": self.spare} if self.holds else {})

    def _ordered(self, v: str) -> Independence:
        dag = self.network.dag
        return ordered_statement(dag.order[: dag.rank[v]], v, dag.parents[v])

    def _statements(self) -> Iterator[Independence]:
        return (statement for statement in map(self._ordered, self.network.dag.order) if statement.y)

    @property
    def _is_perfect(self) -> bool:
        """An I-map has every edge of the other's skeleton. With no more, the two are equivalent."""
        return len(self.network.dag.edges) == len(self.other.dag.edges)

    def _by_the_edges(self) -> Text:
        mine, theirs = self.names
        if self._is_perfect:
            same = say("neither has a v-structure")
            if v_structures.first(self.other, 1):
                same = v_structures.in_common(self.other)
            template = "It has the same skeleton as {}, and {}. So it has the same independences: it is a perfect map."
            return say(template, theirs, same)
        if not any(self._statements()):
            return say("Every two nodes of {} are adjacent, so it claims no independence.", mine)
        if set(self.other.dag.edges) <= set(self.network.dag.edges):
            return say("It is {} with more arrows, and adding an arrow never adds an independence.", theirs)
        return []

    def _by_the_statements(self) -> Text:
        mine, theirs = self.names
        few, whole = listing.first(self._statements(), _IN_A_SENTENCE)
        if not whole:
            return say(
                "The ordered Markov property of {} holds in {}, and implies all that {} claims.", *self.names, mine
            )
        statements = conjunction([separations.stated(self.other, statement) for statement in few])
        template = "Every independence of {} follows from {}, which {} in {} too."
        return say(template, mine, statements, agree(len(few), "holds", "hold"), theirs)

    def _lost(self) -> Text:
        adjacent = equivalence.neighbours(self.other.dag)
        a, b = next((a, b) for a, b in self.network.dag.edges if a not in adjacent[b])
        return self.difference(separation_of(self.other.dag, a, b))

    def _local_faults(self) -> Iterator[tuple[Independence, Text]]:
        """An edge that it lacks, or a v-structure that only one has. A minimal separator has no common child."""
        theirs, dag, other = self.names[1], self.network.dag, self.other.dag
        if edge := equivalence.missing_edge(other, dag):
            yield separation_of(dag, *edge), say("It lacks the edge {}.", arrow(*edge))
        adjacent, also_adjacent = equivalence.neighbours(dag), equivalence.neighbours(other)
        gained, lost = "It has the v-structure {}, which {} lacks.", "It lacks the v-structure {}, which {} has."
        for template, has, lacks in ((gained, dag, other), (lost, other, dag)):
            for a, child, b in moral.v_structures(has, has.order):
                is_a_path = b not in adjacent[a] and {a, b} <= also_adjacent[child]
                if is_a_path and not {a, b} <= set(lacks.parents[child]):
                    cause = say(template, v_structure(a, child, b), theirs)
                    yield separation_of(dag, a, b), cause

    def _failure(self, v: str) -> Independence:
        """One pair out of a statement that fails in the other network."""
        x, y, z = self._ordered(v)
        reached = connected(self.other.dag, x, z)
        return separations.in_natural_order(Independence(x, [next(u for u in y if u in reached)], z))


ABOUT = About(
    "Asks whether this network is an I-map for an earlier one. With imap G1, G2 for Other, it asks whether each is a "
    "perfect map, an I-map or neither.",
    usage="imap for Other",
    setup="network Other\nA -> B -> C\nnetwork Demo\nA <- B <- C",
    works_undirected=True,
)


def ask(scope: Scope, other: statements.EarlierNetwork, *candidates: statements.EarlierNetwork) -> Answer:
    if candidates:
        return MapGrades(several_networks.read(scope, [other, *candidates]), _compared)
    return _compared(scope.network, other_network(scope, other.name))


def _compared(network: Network, other: Network) -> NetworkComparison:
    if network.is_undirected or other.is_undirected:
        from bnsym.questions.undirected.comparison import MixedImapFor

        return MixedImapFor(network, other)
    return ImapFor(network, other)

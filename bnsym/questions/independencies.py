"""`independencies`: the local Markov statements. `independencies all`: every pair under every conditioning set."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property

from bnsym.answers.answer import About, Scope
from bnsym.document import maths
from bnsym.document.blocks import Block, Table, Text
from bnsym.document.options import Options
from bnsym.document.wording import agree, count, join, nodes, paragraph, say
from bnsym.explain import constant_nodes, listing
from bnsym.explain.figures import overview
from bnsym.explain.paths import route
from bnsym.graphs.paths import Path, classify, shortest_paths
from bnsym.graphs.separation import connected
from bnsym.kernel.independence import Independence
from bnsym.limits import Limit
from bnsym.model.network import Network
from bnsym.model.rewiring import varying
from bnsym.questions.shared.statement_lists import MarkovProperty, StatementList

STATEMENTS = Limit(70_000, "statements")
VISITS = Limit(2_000_000, "nodes and edges")  # this and STATEMENTS are enough for any network of 12 nodes
_PATHS = Limit(6, "paths")  # of one pair


class Local(MarkovProperty):
    candidates = "non-descendants"
    abbreviation = "nondesc"

    def __init__(self, network: Network) -> None:
        super().__init__(network, network.dag.order)

    def question(self) -> Text:
        return say("Which independences follow from the local Markov property?")

    def _candidates(self, place: int) -> Sequence[str]:
        below = self.network.dag.descendants([self.order[place]])
        return [v for v in self.order if v not in below]


class Pairwise(StatementList):
    def __init__(self, network: Network) -> None:
        self.network, self._graph = network, network.derived(varying)
        dag, self.complete = self._graph.dag, True
        self.statements = []
        cost = len(dag.order) + len(network.edges)
        for searches, (x, later, z) in enumerate(_searches(dag.order), 1):
            if searches * cost > VISITS.most or len(self.statements) >= STATEMENTS.most:
                self.complete = False
                break
            reached = self._connected(x, z)
            self.statements += [Independence([x], [y], z) for y in later if y not in reached]
        self.complete &= len(self.statements) <= STATEMENTS.most
        del self.statements[STATEMENTS.most :]

    def _connected(self, x: str, z: Sequence[str]) -> Collection[str]:
        return connected(self._graph.dag, [x], z)

    def question(self) -> Text:
        return say("List every independence between two nodes that the graph guarantees, given any set of the others.")

    def verdict(self, options: Options) -> Text:
        found = count(len(self.statements), "statement")
        if not self.complete:
            return say("The network is too large for a whole list. The search stopped at its limit, with {}.", found)
        if not self.statements:
            return say("There are none, as every two nodes share an edge.")
        if len(self.statements) == 1:
            return say("There is only one: {}.", self._in_a_sentence())
        if self._is_short:
            return say("There are {}: {}.", found, self._in_a_sentence())
        return say("There are {}, for {} of nodes.", found, count(len(self._by_pair), "pair"))

    def working(self, options: Options) -> Iterable[Block]:
        yield overview(self._graph)
        yield from constant_nodes.remark(self.network, ignored=True)
        if not self.complete:
            yield from self._one_by_one(options)
            return
        if not self._is_short:
            yield self._families()
        if options.detail == "brief" or not self.statements:
            return
        paths, is_whole = listing.first(self._paths(), Limit(listing.ROWS[options.detail], "rows"))
        yield paragraph("A set must block every path between the two nodes, so they cannot share an edge.")
        if is_whole or options.detail == "full":
            header = ["Pair", "Path", "Blocked if the set has"]
            yield from listing.table(header, paths if is_whole else self._paths(), options)
        if options.detail == "full" and not self._is_short and len(self.statements) <= listing.ROWS["full"]:
            yield paragraph("One by one, the statements are these:")
            yield from self._one_by_one(options)

    @cached_property
    def _by_pair(self) -> dict[tuple[str, str], list[Sequence[str]]]:
        rank = self._graph.dag.rank
        pairs: dict[tuple[str, str], list[Sequence[str]]] = {}
        for (x,), (y,), z in sorted(
            self.statements, key=lambda statement: (rank[statement.x[0]], rank[statement.y[0]])
        ):
            pairs.setdefault((x, y), []).append(z)
        return pairs

    def _shown(self, options: Options) -> list[Independence]:
        """Pair by pair. The table of families has every statement of a whole list."""
        if not self.complete or len(self.statements) > listing.ROWS["full"]:
            return super()._shown(options)
        return [Independence([x], [y], z) for (x, y), sets in self._by_pair.items() for z in sets]

    def _families(self) -> Table:
        """Pairs that are independent given the same sets share a row."""
        pairs: dict[tuple[tuple[str, ...], tuple[str, ...]], list[maths.Math]] = {}
        for (x, y), sets in self._by_pair.items():
            others = [v for v in self._graph.dag.order if v not in (x, y)]
            for has, lacks in ranges(sets, others):
                pairs.setdefault((tuple(has), tuple(lacks)), []).append(maths.independent([x], [y]))
        rows = [[join("; ", some), _any_set(*rule)] for rule, some in pairs.items()]
        return Table([say("Independence"), say("Given any set of other nodes")], rows, "ll")

    def _paths(self) -> Iterator[listing.TableRow]:
        dag = self._graph.dag
        for x, y in self._by_pair:
            found, is_whole = listing.first(shortest_paths(dag, [x], [y]), _PATHS)
            rows: list[listing.TableRow] = [[route(dag, p.nodes), self._blockers(p)] for p in classify(dag, found, ())]
            if not is_whole:
                rows.append(["and others", []])
            if not rows:
                rows.append(["there is none", []])
            for i, row in enumerate(rows):
                yield [[] if i else nodes([x, y]), *row]

    def _blockers(self, path: Path) -> Text:
        """What a conditioning set must have, or lack, to block it."""
        middles = [junction.node for junction in path.junctions if junction.kind != "collider"]
        ways = [nodes(maths.in_natural_order(middles), "or")] if middles else []
        for junction in path.junctions:
            if junction.kind == "collider":
                openers = self._graph.dag.descendants([junction.node]) - {path.nodes[0], path.nodes[-1]}
                ways.append(_none_of(openers))
        return join("; or ", ways)


def _any_set(has: Sequence[str], lacks: Sequence[str]) -> Text:
    clauses = [say("with {}", _named(has, "and"))] if has else []
    if lacks:
        clauses.append(say("without {}", _named(lacks, "or")))
    return join(", but ", clauses) or say("at all")


def _none_of(some: Collection[str]) -> Text:
    if len(some) == 2:
        return say("neither {}", _named(some, "nor"))
    return say("{} {}", agree(len(some), "no", "none of"), _named(some, "and"))


def _named(some: Collection[str], last: str) -> Text:
    return nodes(maths.in_natural_order(some), last, most=len(some))


ABOUT = About(
    "Lists the local Markov statements or, with all, every pair under every condition.",
    usage="independencies all",
    depends_on_evidence=True,
)


def ask(scope: Scope, word_all: str | None) -> StatementList:
    return Pairwise(scope.network) if word_all else Local(scope.network)


def ranges(sets: Sequence[Collection[str]], universe: Sequence[str]) -> Iterator[tuple[list[str], list[str]]]:
    """Covers exactly these sets by rules of the form: all of some nodes, none of some others, any of the rest."""
    bit = {v: 1 << i for i, v in enumerate(universe)}
    family = dict.fromkeys(sum(bit[v] for v in some) for some in sets)
    covered: set[int] = set()
    for least in family:
        if least not in covered:
            members, fixed = {least}, []
            for v in universe:
                if (toggled := {member ^ bit[v] for member in members}) <= family.keys():
                    members |= toggled
                else:
                    fixed.append(v)
            covered |= members
            yield [v for v in fixed if least & bit[v]], [v for v in fixed if not least & bit[v]]


def _searches(order: Sequence[str]) -> Iterator[tuple[str, Sequence[str], tuple[str, ...]]]:
    """A node, the later ones, and a set to condition on. Small sets come first."""
    for size in range(len(order) - 1):
        for z in itertools.combinations(order, size):
            rest = [v for v in order if v not in z]
            yield from ((x, rest[i:], z) for i, x in enumerate(rest[:-1], 1))

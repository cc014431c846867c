"""`independencies` in an undirected network: the local and pairwise Markov statements, or with `all` every pair."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterable, Iterator, Sequence

from bnsym.answers.answer import Scope
from bnsym.document import maths
from bnsym.document.blocks import Block, Text
from bnsym.document.maths import Variable
from bnsym.document.options import Options
from bnsym.document.wording import count, join, nodes, paragraph, say
from bnsym.explain import listing
from bnsym.explain.figures import overview
from bnsym.explain.undirected.paths import UndirectedSurvey, line
from bnsym.kernel.independence import Independence
from bnsym.model.network import Network
from bnsym.questions.independencies import Pairwise
from bnsym.questions.shared.statement_lists import NAMES, StatementList, shown


class MarkovStatements(StatementList):
    """`statements` are the local ones."""

    def __init__(self, network: Network) -> None:
        self.network, graph, every = network, network.graph, list(network.parents)
        most = NAMES.most // len(every)
        self._covered = every[:most]
        self.statements = []
        for v in self._covered:
            if others := [u for u in every if u != v and not graph.are_joined(u, v)]:
                self.statements.append(Independence([v], others, graph.neighbours[v]))
        pairs = list(itertools.islice(graph.gaps(every), most + 1))
        self.pairwise = [Independence([a], [b], [v for v in every if v not in (a, b)]) for a, b in pairs[:most]]
        self.complete = len(every) <= most and len(pairs) <= most

    def question(self) -> Text:
        return say("Which independences follow from the local Markov property, and which from the pairwise one?")

    def verdict(self, options: Options) -> Text:
        local = "Given its neighbours, each node is independent of the rest"
        pairwise = "Given all the rest, any two nodes that are not neighbours are independent"
        if not self.complete:
            return say("{}. {}. The network is too large for whole lists.", local, pairwise)
        if not self.statements:
            return say("There are none, as every two nodes share an edge.")
        if self._is_short:
            return say("{}: {}. {}: {}.", local, self._in_a_sentence(), pairwise, join("; ", map(shown, self.pairwise)))
        counts = [count(len(some), "statement") for some in (self.statements, self.pairwise)]
        return say("{}, which makes {}. {}, which makes {}.", local, counts[0], pairwise, counts[1])

    @property
    def _is_short(self) -> bool:
        return super()._is_short and len(self.pairwise) <= len(self.statements)

    def working(self, options: Options) -> Iterable[Block]:
        yield overview(self.network)
        if not self.statements or (self._is_short and options.detail == "brief"):
            return
        if not self._is_short:
            local = {statement.x[0]: statement for statement in self.statements}
            near = self.network.graph.neighbours
            rows = (
                [Variable(v), maths.set_of(near[v]), shown(local[v]) if v in local else "none"] for v in self._covered
            )
            yield from listing.table(["Node", "Neighbours", "Local statement"], rows, options)
            pairs = ([nodes([*each.x, *each.y]), shown(each)] for each in self.pairwise)
            yield from listing.table(["Not neighbours", "Pairwise statement"], pairs, options)
        if options.detail != "brief":
            yield paragraph(
                "Each holds because any path from a node starts at one of its neighbours, and is blocked there."
            )
        if options.detail == "full":
            yield paragraph(
                "The local statements imply the pairwise ones. If the distribution is positive, either list implies "
                "every independence that the graph guarantees."
            )

    def fields(self, options: Options) -> dict[str, object]:
        return super().fields(options) | {"pairwise": [statement._asdict() for statement in self.pairwise]}


class EveryPair(Pairwise):
    def _connected(self, x: str, z: Sequence[str]) -> Collection[str]:
        return self.network.varying_graph.connected([x], z)

    def _paths(self) -> Iterator[listing.TableRow]:
        for x, y in self._by_pair:
            survey = UndirectedSurvey(self.network.varying_graph, Independence([x], [y]))
            rows: list[listing.TableRow] = [[line(path), nodes(path[1:-1], "or")] for path in survey.routes]
            if survey.more:
                rows.append(["and others", []])
            if not rows:
                rows.append(["there is none", []])
            for i, row in enumerate(rows):
                yield [[] if i else nodes([x, y]), *row]


def ask(scope: Scope, word_all: str | None) -> StatementList:
    return EveryPair(scope.network) if word_all else MarkovStatements(scope.network)

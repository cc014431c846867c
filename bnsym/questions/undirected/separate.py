"""`separate X from Y` in an undirected network: the minimal cuts."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from bnsym.answers.answer import Scope
from bnsym.document import maths
from bnsym.document.blocks import Block, Table, Text
from bnsym.document.maths import Variable
from bnsym.document.options import Options
from bnsym.document.wording import agree, cells, join, nodes, paragraph, say
from bnsym.explain import constant_nodes, listing
from bnsym.explain.figures import draw
from bnsym.explain.paths import group
from bnsym.explain.separating_sets import enumerated, paths_shown
from bnsym.explain.undirected.paths import UndirectedSurvey, line
from bnsym.graphs import moral
from bnsym.kernel.independence import Independence
from bnsym.language import statements
from bnsym.language.resolve import node_sets
from bnsym.model.network import Network
from bnsym.questions.separate import Separators

_MEMBERS_EXPLAINED = 4


class Cuts(Separators):
    separates = "separates"

    def __init__(self, network: Network, x: Sequence[str], y: Sequence[str]) -> None:
        self.network, self.x, self.y, self._undirected = network, x, y, network.varying_graph
        cuts = moral.minimal_cuts(moral.Cliques(self._undirected.edges), x, y, network.hidden, self._undirected.sorted)
        sets, self.complete = listing.first(cuts, listing.SETS)
        self.sets = listing.sorted_sets(sets)

    def verdict(self, options: Options) -> Text:
        if not self.sets:
            path = self._unblockable()
            if len(path) == 2:
                return say("There is none. The edge {} joins them directly, and nothing can block it.", line(path))
            return say("There is none. Every node inside the path {} is hidden.", line(path))
        if self.sets == [[]]:
            return say("Only the empty set, since there is no path between {} and {}.", group(self.x), group(self.y))
        sets = enumerated(self.sets, self.complete, options)
        if options.detail != "brief":
            return sets
        return say("{} {} has a node on every path.", sets, agree(len(self.sets), "It", "Each"))

    def working(self, options: Options) -> Iterable[Block]:
        survey = UndirectedSurvey(self._undirected, Independence(self.x, self.y), paths_shown(options))
        lit = [] if self.sets else [self._unblockable()]
        yield draw(self.network, asked=[*self.x, *self.y], paths=survey.routes, highlighted=lit)
        yield from constant_nodes.remark(self.network, ignored=True)
        if options.detail == "brief" or not any(self.sets):
            return
        yield paragraph("A separating set must have a node on every path:")
        rows = [cells(line(path), nodes(self._observable(path), "or", 8)) for path in survey.routes]
        yield Table([say("Path"), say("To block it, observe")], rows, "ll")
        if survey.more:
            yield paragraph("There are more paths; these are the {} shortest.", str(len(rows)))
        if survey.more or options.detail == "full":
            yield paragraph("No member of {} can be left out:", agree(len(self.sets), "the set", "a set"))
            yield from listing.table(["Set", "Why it is minimal"], map(self._minimality, self.sets), options)

    def _observable(self, path: Sequence[str]) -> list[str]:
        return maths.in_natural_order(v for v in path[1:-1] if v not in self.network.hidden)

    def _unblockable(self) -> list[str]:
        observable = self.network.parents.keys() - {*self.network.hidden, *self.x, *self.y}
        return self._undirected.route(self.x, self.y, observable)

    def _minimality(self, some: Sequence[str]) -> listing.TableRow:
        reasons = [
            say("without {}, {} is open", Variable(v), line(self._undirected.route(self.x, self.y, set(some) - {v})))
            for v in some[:_MEMBERS_EXPLAINED]
        ]
        if len(some) > len(reasons):
            reasons.append(say("and so on"))
        return [maths.set_of(some), join("; ", reasons)]


def ask(scope: Scope, x: statements.Names, y: statements.Names) -> Cuts:
    return Cuts(scope.network, *node_sets(scope.network, x, y))

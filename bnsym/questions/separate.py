"""`separate X from Y`: the minimal separating sets, or why there is none."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from bnsym.answers.answer import About, Answer, Scope
from bnsym.document import maths
from bnsym.document.blocks import Block, Text
from bnsym.document.findings import Finding
from bnsym.document.options import Options
from bnsym.document.wording import agree, nodes, paragraph, say
from bnsym.explain import constant_nodes, separations
from bnsym.explain.figures import draw
from bnsym.explain.paths import Survey, group, route
from bnsym.explain.reasons import cited
from bnsym.explain.separating_sets import (
    enumerated,
    figure,
    if_observable,
    minimal_sets,
    minimality,
    named,
    paths_shown,
    the_paths,
    ways_to_block,
)
from bnsym.explain.unblockable import Barred, Obstacle, unblockable
from bnsym.graphs import moral
from bnsym.kernel.independence import Independence
from bnsym.language import statements
from bnsym.language.resolve import node_sets
from bnsym.model.network import Network
from bnsym.model.rewiring import varying


class Separators(Answer):
    kind = "separators"
    separates = "d-separates"

    def __init__(self, network: Network, x: Sequence[str], y: Sequence[str]) -> None:
        self.network, self.x, self.y = network, x, y
        self._graph = network.derived(varying)
        self.sets, self.complete = minimal_sets(self._graph.dag, x, y, network.hidden)

    def question(self) -> Text:
        kind = "set of observable nodes" if self.network.hidden else "set"
        return say("Find every minimal {} that {} {} from {}.", kind, self.separates, group(self.x), group(self.y))

    def verdict(self, options: Options) -> Text:
        if not self.sets:
            return say("There is none. {}", self._obstacle().reason)
        if self.sets == [[]]:
            claim = Independence(self.x, self.y)
            template = "Only the empty set, since {} with nothing observed. {}"
            return say(template, cited(self.network, claim), separations.reason(self.network, claim, options))
        sets = enumerated(self.sets, self.complete, options)
        if options.detail != "brief":
            return sets
        return say(
            "{} {} blocks {}.", sets, agree(len(self.sets), "It", "Each"), the_paths(self._survey(options), "path")
        )

    def working(self, options: Options) -> Iterable[Block]:
        dag, asked = self._graph.dag, [*self.x, *self.y]
        if not self.sets:
            yield draw(self._graph, asked=asked, highlighted=self._obstacle().paths)
            yield from constant_nodes.remark(self.network, ignored=True)
            if options.detail != "brief":
                yield from if_observable(dag, self.x, self.y, self.network.hidden)
            return
        survey = self._survey(options)
        yield figure(survey, self._graph, options)
        yield from constant_nodes.remark(self.network, ignored=True)
        if survey.paths and (options.detail == "full" or (options.detail == "normal" and self.sets[0])):
            yield paragraph("A separating set must block every path:")
            yield from ways_to_block(survey, "Path", self.network.hidden)
            yield from minimality(dag, survey, self.sets, options)

    def findings(self, options: Options) -> Iterable[Finding]:
        return [Independence(self.x, self.y, some) for some in named(self.sets, options)]

    def fields(self, options: Options) -> dict[str, object]:
        return {"x": self.x, "y": self.y, "sets": self.sets, "complete": self.complete}

    def _survey(self, options: Options) -> Survey:
        return Survey(self._graph.dag, self.x, self.y, self.sets[0], paths_shown(options))

    def _obstacle(self) -> Obstacle:
        dag = self._graph.dag
        if any(moral.minimal_separators(dag, self.x, self.y)):
            return unblockable(dag, self.x, self.y, [Barred.hidden(self.network.hidden)], "path")
        return Obstacle(*self._neighbours())

    def _neighbours(self) -> tuple[Text, list[list[str]]]:
        """The two sides are neighbours in the moral ancestral graph. Also gives the routes to highlight."""
        dag, x, y = self._graph.dag, set(self.x), set(self.y)
        for a, b in dag.edges:
            if (a in x and b in y) or (a in y and b in x):
                return say("The edge {} joins them directly, and nothing can block it.", maths.arrow(a, b)), [[a, b]]
        ancestors = dag.sorted(dag.ancestors(x | y))
        child = next(v for v in ancestors if x.intersection(dag.parents[v]) and y.intersection(dag.parents[v]))
        a, b = (next(p for p in dag.parents[child] if p in side) for side in (x, y))
        down = moral.shortest_route(dag.children.__getitem__, [child], x | y)
        direct = [b if down[-1] in x else a, *down]
        template = "To block {}, we must observe {}. But that opens {}."
        needed = nodes(down[:-1], "or", 6)
        trio = [a, child, b]
        return say(template, route(dag, direct), needed, route(dag, trio)), [direct, trio]


ABOUT = About(
    "Finds the minimal sets that separate some nodes from others.", usage="separate A from C", depends_on_evidence=True
)


def ask(scope: Scope, x: statements.Names, y: statements.Names) -> Separators:
    return Separators(scope.network, *node_sets(scope.network, x, y))

"""`cpdag`: the edges that every equivalent network has, why, and the members of the class."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from functools import cached_property

from bnsym.answers.answer import About, Answer, Scope
from bnsym.document.blocks import Block, Figure, Gallery, Items, Text
from bnsym.document.maths import COMMA, Sign, Variable, arrow, joined
from bnsym.document.options import Options
from bnsym.document.wording import agree, cells, count, paragraph, say, series
from bnsym.explain import constant_nodes, listing
from bnsym.explain.figures import captioned, overview, undirected
from bnsym.explain.paths import undirected_edge
from bnsym.explain.v_structures import v_structure
from bnsym.graphs import equivalence, moral
from bnsym.graphs.equivalence import Arrow, Reason
from bnsym.limits import Limit
from bnsym.model.network import Network
from bnsym.questions.shared.drawings import before_and_after

MEMBERS = Limit(200, "networks")
_MOST_DRAWN, _LARGEST_DRAWN = 8, 6  # members, and nodes in each
_MOST_NAMED, _MOST_TRIOS = 8, 4  # edges, and v-structures, in a sentence


class Cpdag(Answer):
    kind = "cpdag"

    def __init__(self, network: Network) -> None:
        self.network = network
        self._reasons = equivalence.compelled(network.dag)
        self.directed = list(self._reasons)
        self.undirected = [edge for edge in network.dag.edges if edge not in self._reasons]

    @cached_property
    def members(self) -> list[tuple[Arrow, ...]] | None:
        """How each network in the class directs the undirected edges. None if there are too many to list."""
        if len(self.undirected) >= MEMBERS.most:  # a class has more members than undirected edges
            return None
        members, complete = listing.first(equivalence.orientations(self.undirected), MEMBERS)
        return members if complete else None

    def question(self) -> Text:
        return say("Draw the CPDAG of the network. How many networks are in its Markov equivalence class?")

    def verdict(self, options: Options) -> Text:
        if not self.network.dag.edges:
            return say("There are no edges, so the network is alone in its class.")
        size = count(len(self.members), "network") if self.members else f"more than {MEMBERS.most} networks"
        if not self.directed:
            return say("There is no v-structure, so the CPDAG is the skeleton. The class has {}.", size)
        if not self.undirected:
            return say("{} That is every edge, so the network is alone in its class.", self._forced(options))
        pairs = itertools.starmap(undirected_edge, listing.sorted_sets(self.undirected))
        free = series(pairs, most=listing.most(_MOST_NAMED, options))
        template = "{} That leaves {} undirected. The class has {}."
        return say(template, self._forced(options), free, size)

    def working(self, options: Options) -> Iterable[Block]:
        figure = overview(self.network, itertools.chain(*self.undirected[:4], *self.directed))
        yield before_and_after(figure, captioned(undirected(figure, keeping=self.directed), "The CPDAG."), options)
        yield from constant_nodes.remark(self.network, ignored=False)
        if options.detail == "brief" or not self.network.dag.edges:
            return
        explained = self._consequences
        if options.detail == "full":
            explained = [edge for edge in self.directed if self._reasons[edge].rule == "v-structure"] + explained
        yield paragraph(
            "Equivalent networks have the same skeleton and the same v-structures. So an arrow is fixed if turning it "
            "round would break a v-structure, make a new one, or close a cycle."
        )
        rows = (cells(arrow(*edge), self._why(*edge, self._reasons[edge])) for edge in explained)
        yield from listing.table(["Arrow", "Why it is fixed"], rows, options)
        if self.members and len(self.members) > 1:
            yield from self._class(self.members, figure, options)

    def fields(self, options: Options) -> dict[str, object]:
        members = {"members": self.members, "complete": self.members is not None}
        return {"directed": self.directed, "undirected": self.undirected, **members}

    @property
    def _consequences(self) -> list[Arrow]:
        """The fixed arrows that are in no v-structure."""
        return [edge for edge in self.directed if self._reasons[edge].rule != "v-structure"]

    def _forced(self, options: Options) -> Text:
        dag, most = self.network.dag, listing.most(_MOST_NAMED, options)
        trios = [v_structure(*trio) for trio in itertools.islice(moral.v_structures(dag, dag.order), _MOST_TRIOS + 1)]
        named = say(" {}", series(trios)) if len(trios) <= _MOST_TRIOS else []
        text = say(
            "The {}{} {} arrows", agree(len(trios), "v-structure"), named, agree(len(trios), "keeps its", "keep their")
        )
        if not self._consequences:
            return say("{}.", text)
        return say("{}, which forces {}.", text, series(itertools.starmap(arrow, self._consequences), most=most))

    def _why(self, x: str, y: str, reason: Reason) -> Text:
        rule, w, partner = reason
        turned = arrow(y, x)
        match rule:
            case "v-structure":
                return say("it is in the v-structure {}", v_structure(x, y, w))
            case "new v-structure":
                return say("{} would make the new v-structure {}", turned, v_structure(w, x, y))
            case "cycle":
                return say("{} would close the cycle {}", turned, joined(Sign("→"), map(Variable, (x, w, y, x))))
        template = "with {}, avoiding a cycle would need {}, a new v-structure"
        return say(template, turned, v_structure(w, x, partner))

    def _class(self, members: list[tuple[Arrow, ...]], figure: Figure, options: Options) -> Iterator[Block]:
        opening = "The other edges can be directed in {} with no new v-structure and no cycle"
        ways = count(len(members), "way")
        if len(members) > listing.ROWS[options.detail]:
            yield paragraph(opening + ".", ways)
            return
        yield paragraph(opening + ". The first is the given network.", ways)
        if options.detail == "full" and len(members) <= _MOST_DRAWN and len(self.network.parents) <= _LARGEST_DRAWN:
            yield Gallery([_directed_as(figure, member, number) for number, member in enumerate(members, 1)])
        else:
            yield Items([[joined(COMMA, itertools.starmap(arrow, member))] for member in members], numbered=True)


ABOUT = About(
    "Shows which edges have the same direction in every equivalent network.", usage="cpdag", setup="A -> B <- C"
)


def ask(scope: Scope) -> Cpdag:
    return Cpdag(scope.network)


def _directed_as(figure: Figure, member: tuple[Arrow, ...], number: int) -> Figure:
    edges = [e._replace(tail=e.head, head=e.tail) if (e.head, e.tail) in member else e for e in figure.edges]
    return captioned(figure._replace(edges=edges), f"({number})")

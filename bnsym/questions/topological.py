"""`topological`: the orders that put every node after its parents. `topological A, B, C`: whether this one does."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence

from bnsym.answers.answer import About, Answer, Scope
from bnsym.answers.worked_question import Needs
from bnsym.answers.yes_or_no import YesOrNo
from bnsym.document import maths, numbers
from bnsym.document.blocks import Block, Items, Strong, Text
from bnsym.document.maths import Variable
from bnsym.document.options import Options
from bnsym.document.wording import agree, count, nodes, paragraph, say, series
from bnsym.explain import listing
from bnsym.explain.figures import draw, overview
from bnsym.graphs import topological
from bnsym.kernel.ordering import parents_first
from bnsym.language import statements
from bnsym.model.network import Network
from bnsym.questions.shared import orders

_MOST_LISTED = listing.ROWS["full"]
_MOST_IN_A_SENTENCE = 8


class TopologicalOrders(Answer):
    kind = "topological_orders"

    def __init__(self, network: Network) -> None:
        self.network, self._counts = network, topological.OrderCounts(network.dag)
        self._nodes = maths.in_natural_order(network.parents)
        self.count = self._counts.of(frozenset(self._nodes))
        found = topological.orders(network.dag, self._nodes)
        self.orders = [next(found)]
        if self.count is None and not next(found, None):
            self.count = 1
        elif self.count and self.count <= _MOST_LISTED:
            self.orders += found
        self.complete = self.count == len(self.orders)

    def question(self) -> Text:
        return say("How many topological orders does the graph have? List them if they are few, or else give one.")

    def verdict(self, options: Options) -> Text:
        first = orders.shown(self.orders[0])
        if self.count is None:
            return say("One is {}. There are others, but the graph is too large to count them.", first)
        if self.count == 1:
            return say("There is only one: {}.", first)
        if self.count <= _MOST_IN_A_SENTENCE:
            return say("There are {}: {}.", count(self.count, "order"), series(map(orders.shown, self.orders)))
        return say("There are {} orders, such as {}.", numbers.integer(self.count), first)

    def verdict_needs(self, options: Options) -> Needs:
        return "working" if self._has_list(options) else None

    def working(self, options: Options) -> Iterable[Block]:
        yield overview(self.network)
        if options.detail != "brief":
            yield from self._method()
        if self._has_list(options):
            yield Items([say("{}", orders.shown(order)) for order in self.orders], numbered=True)

    def fields(self, options: Options) -> dict[str, object]:
        return {"count": self.count, "orders": self.orders, "complete": self.complete}

    def _has_list(self, options: Options) -> bool:
        return self.complete and _MOST_IN_A_SENTENCE < len(self.orders) <= listing.ROWS[options.detail]

    def _method(self) -> Iterator[Block]:
        rule = "A node can come next once all its parents are placed."
        if self.count == 1:
            yield paragraph("{} At each step only one node can.", rule)
            return
        start, choices = self._first_choice()
        opening = say("An order starts with {}", nodes(choices, "or"))
        if start:
            fixed = maths.joined(maths.COMMA, maths.variables(start))
            opening = say("Every order starts with {}, and goes on with {}", fixed, nodes(choices, "or"))
        rest = frozenset(self._nodes).difference(start)
        is_split = self.count is not None and len(choices) <= _MOST_IN_A_SENTENCE
        counts = [self._counts.of(rest - {v}) for v in choices] if is_split else []
        terms = [numbers.integer(n) for n in counts if n]
        if not self.count or len(terms) < len(choices):
            yield paragraph("{} {}.", rule, opening)
            return
        total = maths.row(maths.joined(maths.PLUS, terms), maths.EQUALS, numbers.integer(self.count))
        yield paragraph("{} {}. Adding up the ways to finish from each gives {}.", rule, opening, total)

    def _first_choice(self) -> tuple[list[str], list[str]]:
        """The nodes that every order starts with, and those that can follow them."""
        order, parents = self.orders[0], self.network.parents
        place = {v: i for i, v in enumerate(order)}
        earliest = {v: max((place[p] + 1 for p in parents[v]), default=0) for v in order}
        forced = min(earliest[v] for v in order if earliest[v] < place[v])
        return order[:forced], [v for v in self._nodes if earliest[v] <= forced <= place[v]]


class TopologicalOrder(YesOrNo):
    kind = "topological_order"

    def __init__(self, network: Network, order: Sequence[str]) -> None:
        self.network, self.order = network, order
        self.broken = topological.backward_edges(network.dag, order)
        self.holds = not self.broken

    def question(self) -> Text:
        return say("Is {} a topological order?", orders.shown(self.order))

    def premises(self) -> Iterable[Block]:
        return orders.in_full(self.order)

    def verdict(self, options: Options) -> Text:
        if self.holds:
            return say("{} Every node comes after its parents.", Strong("Yes."))
        parent, child = self.broken[0]
        template = "{} The edge {} needs {} to come before {}."
        return say(template, Strong("No."), maths.arrow(parent, child), Variable(parent), Variable(child))

    def working(self, options: Options) -> Iterable[Block]:
        yield draw(self.network, focus=itertools.chain(*self.broken[:4], self.order))
        if options.detail == "brief":
            return
        if others := [maths.arrow(*edge) for edge in self.broken[1:]]:
            yield paragraph("The order also goes against the {} {}.", agree(len(others), "edge"), series(others))
        if self.holds or options.detail == "full":
            yield from listing.table(["Node", "Its place", "Parents, and their places"], self._places(), options)
        if not self.holds:
            mended = parents_first(self.network.parents, self.order)
            yield paragraph("Moving parents ahead of their children gives {}, which is one.", orders.shown(mended))

    def fields(self, options: Options) -> dict[str, object]:
        return {"order": self.order, "holds": self.holds, "broken": self.broken}

    def _places(self) -> Iterator[listing.TableRow]:
        place = {v: i for i, v in enumerate(self.order, 1)}
        for v in self.order:
            parents = sorted(self.network.parents[v], key=place.__getitem__)
            placed = series(say("{} ({})", Variable(p), str(place[p])) for p in parents)
            yield [Variable(v), str(place[v]), placed or "none"]


ABOUT = About(
    "Counts the orders that put every node after its parents. Given an order, it asks whether that is one.",
    usage="topological A, C, B",
    setup="A -> B <- C",
    example="topological\ntopological A, B, C",
)


def ask(scope: Scope, names: statements.Names | None) -> Answer:
    if names is None:
        return TopologicalOrders(scope.network)
    return TopologicalOrder(scope.network, orders.read(scope.network, names))

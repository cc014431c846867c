"""`imap A, B, C`: the minimal I-map for an order, node by node."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from functools import cached_property

from bnsym.answers.answer import About, Answer, Scope
from bnsym.document import maths, numbers
from bnsym.document.blocks import Block, Text, superimposed
from bnsym.document.findings import Finding
from bnsym.document.options import Options
from bnsym.document.wording import agree, paragraph, say, series
from bnsym.explain import constant_nodes, listing, separations
from bnsym.explain.figures import captioned, highlighting, overview
from bnsym.explain.minimal_imaps import Construction
from bnsym.explain.paths import undirected_edge
from bnsym.graphs import equivalence, imaps
from bnsym.language import statements
from bnsym.model.network import Network
from bnsym.model.rewiring import rewired
from bnsym.questions.shared import orders
from bnsym.questions.shared.drawings import before_and_after, the_arrows
from bnsym.questions.shared.two_networks import separation_of

_MOST_NAMED, _MOST_NEW = 10, 6


class Imap(Answer):
    kind = "imap"
    uses_states = says_if_binary = verdict_stands_alone = True

    def __init__(self, network: Network, order: Sequence[str]) -> None:
        self.network, self.order = network, order
        self.parents = imaps.as_parents(order, imaps.boundaries(network.dag, order), "Put causes before their effects.")
        self.edges = [(p, v) for v in order for p in self.parents[v]]
        self._imap = rewired(network, self.parents)
        self._construction = Construction(network, self._imap, order)
        self.parameters, self.parameters_before = (sum(map(n.free_parameters, order)) for n in (self._imap, network))

    def question(self) -> Text:
        order = maths.joined(maths.COMMA, maths.variables(self.order))
        return say("Build the minimal I-map for the order {}, and count its free parameters.", order)

    def premises(self) -> Iterable[Block]:
        return orders.in_full(self.order)

    def verdict(self, options: Options) -> Text:
        edges = the_arrows(self.edges)
        text = say("The minimal I-map has {}. It is equivalent to {}.", edges, self._original)
        if self._new_edges:
            template = "The minimal I-map has {}. It is not equivalent to {}, whose skeleton lacks {}."
            new = series(itertools.starmap(undirected_edge, self._new_edges), most=_MOST_NEW)
            text = say(template, edges, self._original, new)
        if self.part.wording:  # only our own words ask for the count
            return text
        after, before = map(numbers.integer, (self.parameters, self.parameters_before))
        size = say("{} free {}", after, agree(self.parameters, "parameter"))
        counts = say("It has {}, against {}.", size, before) if self._new_edges else say("Both have {}.", size)
        return say("{} {}", text, self.if_binary(counts))

    def working(self, options: Options) -> Iterable[Block]:
        before, after = (overview(network, self.order) for network in (self.network, self._imap))
        after = highlighting(after, self._new_edges, "added to the skeleton")
        yield before_and_after(before, captioned(after, "The minimal I-map."), options)
        yield from constant_nodes.remark(self.network, ignored=False)
        if options.detail == "brief":
            return
        yield from self._construction.blocks(options, with_parameters=not self.part.wording)
        yield from self._construction.stages(after._replace(part_of=superimposed([before, after])))
        if options.detail == "full":
            yield from separations.blocks(self.network, self._construction.statements(), options)
        if not (new := self._new_edges):
            return
        lost = min((separation_of(self.network.dag, *edge) for edge in new[:_MOST_NAMED]), key=lambda s: len(s.given))
        template = "So this order loses independences: {} shows that {}, and the I-map does not."
        yield paragraph(template, self._original, separations.stated(self.network, lost))

    def findings(self, options: Options) -> Iterable[Finding]:
        is_shown = options.detail != "brief" and len(self.order) <= listing.ROWS[options.detail]
        return self._construction.statements() if is_shown else ()

    def fields(self, options: Options) -> dict[str, object]:
        counts = {"parameters": self.parameters, "parameters_before": self.parameters_before}
        return {"order": self.order, "edges": self.edges, **counts}

    @property
    def _original(self) -> str:
        return self._construction.original

    @cached_property
    def _new_edges(self) -> list[tuple[str, str]]:
        adjacent = equivalence.neighbours(self.network.dag)
        return [(p, v) for p, v in self.edges if p not in adjacent[v]]


ABOUT = About("Builds the minimal I-map for an order of the nodes.", usage="imap C, B, A", setup="A -> B <- C")


def ask(scope: Scope, names: statements.Names) -> Imap:
    return Imap(scope.network, orders.read(scope.network, names))

"""What the questions that compare two networks share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

from bnsym.answers.answer import Answer, Scope
from bnsym.document import maths
from bnsym.document.blocks import Block, Figure, Gallery, Strong, Text
from bnsym.document.options import Options
from bnsym.document.wording import continued, say
from bnsym.errors import BnsymError, did_you_mean, listed
from bnsym.explain import constant_nodes, givens, separations, v_structures
from bnsym.explain.figures import WHOLE, captioned, highlighting, overview
from bnsym.explain.paths import PATHS_SHOWN, Survey
from bnsym.explain.separating_sets import paths_shown
from bnsym.graphs import equivalence, moral
from bnsym.graphs.dag import Dag
from bnsym.graphs.separation import separated
from bnsym.kernel.independence import Independence
from bnsym.model.members import require_sizes
from bnsym.model.network import Network


class NetworkComparison(Answer):
    """When the answer is no, `statement` is a d-separation in only one of the two."""

    shows_another_network = states_its_network = True
    statement: Independence | None = None

    def __init__(self, network: Network, other: Network) -> None:
        self.network, self.other = network, other
        self.names = (_name(network), other.name if other.name != network.name else f"the earlier {other.name}")
        self.cause: Text = []  # the edge or v-structure that `statement` comes from, if there is one
        self._both = list(zip(self.names, (network, other)))

    @property
    def holds(self) -> bool:
        return self.statement is None

    def __bool__(self) -> bool:
        return self.holds

    def verdict(self, options: Options) -> Text:
        return say("{} {}", Strong("Yes." if self.holds else "No."), self.reason())

    def reason(self) -> Text:
        raise NotImplementedError

    def premises(self) -> Iterable[Block]:
        if len(self.network.parents) <= WHOLE:
            return self.side_by_side()
        return [*givens.graph(self.network), *givens.graph(self.other)]

    def fields(self, options: Options) -> dict[str, object]:
        fields: dict[str, object] = {"holds": self.holds, "other": self.other.name}
        if self.statement:
            fields |= {"statement": self.statement._asdict(), "holds_in": self._sides(self.statement)[0][1].name}
        return fields

    def difference(self, statement: Independence) -> Text:
        (yes, network), (no, _) = self._sides(statement)
        return say("{} holds in {} but not in {}.", separations.stated(network, statement), yes, no)

    def side_by_side(self, marked: bool = False) -> Iterator[Block]:
        """The earlier one comes first, and gives both their layout. A handout's are not `marked`."""
        figures = [captioned(overview(network), name) for name, network in reversed(self._both)]
        yield Gallery(self._marked(figures) if marked else figures)
        yield from constant_nodes.remark(self.network, ignored=False)

    def contrast(self, statement: Independence, options: Options) -> Iterator[Block]:
        """Both networks, marked with the paths of the statement."""
        surveys = {name: Survey(network.dag, *statement, paths_shown(options)) for name, network in self._both}
        figures = (captioned(surveys[name].figure(network), name) for name, network in reversed(self._both))
        yield Gallery(list(figures))
        yield from constant_nodes.remark(self.network, ignored=False)

    def why_it_holds(self, statement: Independence) -> Text:
        name, network = self._sides(statement)[0]
        return say("In {}, {}", name, continued(Survey(network.dag, *statement, PATHS_SHOWN).all_blocked()))

    def blocked_paths(self, statement: Independence, options: Options) -> list[Block]:
        """At full detail, where a sentence had no room for them."""
        survey = Survey(self._sides(statement)[0][1].dag, *statement, paths_shown(options))
        return survey.table() if options.detail == "full" and not survey.is_short else []

    def why_it_fails(self, statement: Independence) -> Text:
        name, network = self._sides(statement)[1]
        return say("In {}, {}", name, continued(Survey(network.dag, *statement, PATHS_SHOWN).one_open()))

    def _marked(self, figures: Sequence[Figure]) -> list[Figure]:
        """With the v-structures of both or, if they are what differs, those that only one has."""
        pairs = [(self.other, self.network), (self.network, self.other)]
        if len(self.network.parents) > WHOLE or any(equivalence.missing_edge(a.dag, b.dag) for a, b in pairs):
            return list(figures)
        meaning = "v-structures that only one has" if self.statement else "v-structures"
        arrows = [v_structures.arrows(own, unless_in=other if self.statement else None) for own, other in pairs]
        return [highlighting(figure, own, meaning) for figure, own in zip(figures, arrows)]

    def _sides(self, statement: Independence) -> list[tuple[str, Network]]:
        """The network that guarantees it comes first."""
        return sorted(self._both, key=lambda side: not separated(side[1].dag, *statement))


Compare: TypeAlias = Callable[[Network, Network], NetworkComparison]


def separation_of(dag: Dag, a: str, b: str) -> Independence:
    """Of two nodes that are not adjacent, by a minimal set."""
    a, b = maths.in_natural_order((a, b))
    return Independence([a], [b], maths.in_natural_order(next(moral.minimal_separators(dag, [a], [b]))))


def other_network(scope: Scope, name: str) -> Network:
    """An earlier network, which must have the same nodes as this one."""
    if name == scope.network.name and name not in scope.networks:
        raise BnsymError(f"{name} is this network", "Name an earlier one to compare it with.", about=name)
    other = named_network(scope.networks, name)
    require_same_nodes(scope.network, other)
    return other


def named_network(networks: Mapping[str, Network], name: str) -> Network:
    if name not in networks:
        known = f"The earlier ones are {listed(networks)}." if networks else ""
        fix = did_you_mean(name, networks) or known or f"Start it with network {name}, above this one."
        raise BnsymError(f"there is no earlier network {name}", fix, about=name)
    if networks[name].joint:
        raise BnsymError(f"{name} is a joint table, and has no graph to compare with", about=name)
    require_sizes(networks[name], f"a comparison with {name}")
    return networks[name]


def require_same_nodes(network: Network, other: Network) -> None:
    for has, lacks in ((network, other), (other, network)):
        if extra := [v for v in has.parents if v not in lacks.parents]:
            cause = f"the networks have different nodes: only {_name(has)} has {listed(extra)}"
            raise BnsymError(cause, f"A node with no edges is written node {extra[0]}.", about=other.name)


def _name(network: Network) -> str:
    return network.name or "this network"

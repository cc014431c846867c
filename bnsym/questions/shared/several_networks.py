"""What the questions about several named networks share: the graphs are part of the question."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from bnsym.answers.answer import Answer, Scope
from bnsym.document.blocks import Block, Figure, Gallery, Paragraph, Section, Strong, Text
from bnsym.document.options import Options
from bnsym.document.wording import paragraph, series
from bnsym.errors import BnsymError
from bnsym.explain import givens
from bnsym.explain.figures import LARGEST_DRAWN, captioned, draw
from bnsym.language.statements import EarlierNetwork
from bnsym.model.network import Network
from bnsym.questions.shared.two_networks import named_network, require_same_nodes

_MOST = 12


class SeveralNetworks(Answer):
    shows_another_network = states_its_network = verdict_stands_alone = True

    def __init__(self, networks: Sequence[Network]) -> None:
        self.networks, self.network = networks, networks[0]
        self._are_drawn = len(self.network.parents) <= LARGEST_DRAWN

    def premises(self) -> Iterable[Block]:
        if self._are_drawn:
            return [Gallery(self._figures())]
        return [block for network in self.networks for block in givens.graph(network, with_states=False)]

    def working(self, options: Options) -> Iterable[Block]:
        if self._are_drawn:
            yield Gallery(self._marked())
        if rule := self._rule(options):
            yield Paragraph(rule)
        yield from self._argument(options)

    def section(self, options: Options) -> Section:
        """The reader sees the graphs, and then the rule, before the verdict."""
        if options.questions_only or not self._are_drawn:
            return super().section(options)
        with self.blamed():
            opening, *rest = filter(None, [self._rule(options), self.full_verdict(options)])
            solution = [paragraph("{} {}", Strong("Solution."), opening), *map(Paragraph, rest)]
            blocks = [Gallery(self._marked()), *solution, *self._argument(options)]
        return Section(self.vocabulary(), blocks, self.question())

    def _rule(self, options: Options) -> Text:
        """What the graphs are judged by, if that has to be said."""
        raise NotImplementedError

    def _argument(self, options: Options) -> Iterable[Block]:
        raise NotImplementedError

    def _marked(self) -> list[Figure]:
        """The figures as the key has them."""
        return self._figures()

    def _figures(self) -> list[Figure]:
        """In one layout."""
        drawn = [captioned(draw(each, most=LARGEST_DRAWN, squares=False), each.name) for each in self.networks]
        return [figure for figure in Gallery(drawn).aligned() if isinstance(figure, Figure)]


def in_words(names: Sequence[str]) -> str:
    return "".join(map(str, series(names)))


def read(scope: Scope, named: Sequence[EarlierNetwork]) -> list[Network]:
    """The current network may be one of them."""
    names = [each.name for each in named]
    if len(names) > _MOST:
        raise BnsymError(f"{len(names):,} networks are more than the limit of {_MOST} in one question")
    if twice := [name for name in names if names.count(name) > 1]:
        raise BnsymError(f"{twice[0]} is named twice", "Name each network once.", about=twice[0])
    known = {**scope.networks, scope.network.name: scope.network} if scope.network.name else scope.networks
    networks = [named_network(known, name) for name in names]
    for network in networks[1:]:
        require_same_nodes(networks[0], network)
    return networks

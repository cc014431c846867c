"""`imap G1, G2 for G0`: whether each is a perfect map, an I-map or neither, for the independences of another."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from bnsym.document.blocks import Block, Figure, Items, Strong, Text
from bnsym.document.options import Options
from bnsym.document.wording import agree, join, paragraph, say, series
from bnsym.explain import constant_nodes, v_structures
from bnsym.explain.figures import highlighting
from bnsym.model.network import Network
from bnsym.questions.shared.several_networks import SeveralNetworks, in_words
from bnsym.questions.shared.two_networks import Compare

_GRADES = {
    "perfect": ("is a perfect map", "are perfect maps"),
    "imap": ("is an I-map, but not a perfect map", "are I-maps, but not perfect maps"),
    "none": ("is not an I-map", "are not I-maps"),
}


class MapGrades(SeveralNetworks):
    """The first network is the one whose independences are to be mapped."""

    kind = "map_grades"

    def __init__(self, networks: Sequence[Network], imap_for: Compare) -> None:
        super().__init__(networks)
        self._claims = {each.name: imap_for(each, self.network) for each in networks[1:]}
        self._converses = {each.name: imap_for(self.network, each) for each in networks[1:] if self._claims[each.name]}
        self.grades = dict.fromkeys(self._claims, "none")
        self.grades |= {name: "perfect" if converse else "imap" for name, converse in self._converses.items()}

    def question(self) -> Text:
        template = (
            "{} is a perfect map for a set of independences. "
            "Is {}{} a perfect map, an I-map, or not an I-map for that set?"
        )
        return say(template, self.network.name, "each of " if len(self.grades) > 1 else "", series(self.grades))

    def verdict(self, options: Options) -> Text:
        groups = {grade: [name for name in self.grades if self.grades[name] == grade] for grade in self.grades.values()}
        rulings = [f"{in_words(names)} {agree(len(names), *_GRADES[grade])}" for grade, names in groups.items()]
        return [Strong("; ".join(rulings) + ".")]

    def fields(self, options: Options) -> dict[str, object]:
        return {"other": self.network.name, "grades": self.grades}

    def _rule(self, options: Options) -> Text:
        if options.detail == "brief":
            return []
        template = (
            "A graph is an I-map for the set if every independence that it asserts is in the set, and so holds in {}. "
            "It is a perfect map if it also asserts all of them, so that it is equivalent to {}."
        )
        return say(template, self.network.name, self.network.name)

    def _argument(self, options: Options) -> Iterator[Block]:
        for name, claim in self._claims.items():
            yield paragraph("{} {}", Strong(f"{name}:"), join(" ", filter(None, self._reasons(name, options))))
            if claim.statement and options.detail != "brief":
                yield Items([claim.why_it_holds(claim.statement), claim.why_it_fails(claim.statement)])
        yield from constant_nodes.remark(self.network, ignored=False)

    def _reasons(self, name: str, options: Options) -> Iterator[Text]:
        claim = self._claims[name]
        yield claim.cause if claim.statement and options.detail != "brief" else claim.reason()
        if claim.statement:
            because = say(".") if options.detail == "brief" else say(", because {}", claim.difference(claim.statement))
            yield say("It is not an I-map, and so not a perfect map{}", because)
        elif lost := self._converses[name].statement:
            yield say("So it is an I-map. It is not perfect, as {}", claim.difference(lost))
        elif claim.network.is_undirected or self.network.is_undirected:
            yield say("It also has every independence of {}: it is a perfect map.", self.network.name)

    def _marked(self) -> list[Figure]:
        given, *figures = self._figures()
        meaning = f"v-structures that {self.network.name} lacks"
        arrows = (v_structures.arrows(network, unless_in=self.network) for network in self.networks[1:])
        return [given, *(highlighting(figure, own, meaning) for figure, own in zip(figures, arrows))]

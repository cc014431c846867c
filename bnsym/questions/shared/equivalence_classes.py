"""`equivalent G1, G2, G3`: which of several networks have the same skeleton and v-structures."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence

from bnsym.document.blocks import Block, Figure, Gallery, Paragraph, Strong, Text
from bnsym.document.findings import EquivalenceCriterion, Finding
from bnsym.document.options import Options
from bnsym.document.wording import agree, join, paragraph, say, series
from bnsym.explain import constant_nodes, listing, v_structures
from bnsym.explain.figures import highlighting, undirected
from bnsym.explain.paths import undirected_edge
from bnsym.model.network import Network
from bnsym.questions.shared.several_networks import SeveralNetworks, in_words
from bnsym.questions.shared.two_networks import Compare

_MOST_CONTRASTED = 3  # classes, past which only the table tells them apart
_MOST_LISTED = 12  # edges or v-structures in a cell


class EquivalenceClasses(SeveralNetworks):
    kind = "equivalence_classes"

    def __init__(self, networks: Sequence[Network], equivalent: Compare) -> None:
        super().__init__(networks)
        self._equivalent = equivalent
        classes: list[list[Network]] = []
        for network in networks:
            if own := next((members for members in classes if equivalent(network, members[0])), None):
                own.append(network)
            else:
                classes.append([network])
        self._classes = sorted(classes, key=len, reverse=True)
        self.classes = [[network.name for network in members] for members in self._classes]

    def question(self) -> Text:
        return say("Which of {} are Markov equivalent?", series(network.name for network in self.networks))

    def verdict(self, options: Options) -> Text:
        reasons = [self._equivalent(*members[:2]).reason() for members in self._classes if len(members) > 1]
        return join(" ", [Strong(self._ruling()), *(reasons if len(reasons) == 1 else [])])

    def findings(self, options: Options) -> Iterable[Finding]:
        return [EquivalenceCriterion()] if v_structures.states_criterion(options) else []

    def fields(self, options: Options) -> dict[str, object]:
        return {"networks": [network.name for network in self.networks], "classes": self.classes}

    def _rule(self, options: Options) -> Text:
        return [v_structures.CRITERION] if v_structures.states_criterion(options) else []

    def _ruling(self) -> str:
        groups = [in_words(names) for names in self.classes if len(names) > 1]
        if not groups:
            return "No two are equivalent." if len(self.networks) > 2 else "They are not equivalent."
        if len(self.classes) == 1:
            return f"{groups[0]} are equivalent."
        if len(groups) == 1:
            return f"Only {groups[0]} are equivalent."
        return f"{groups[0]} are equivalent" + "".join(f"; so are {group}" for group in groups[1:]) + "."

    def _argument(self, options: Options) -> Iterator[Block]:
        are_few = len(self._classes) <= _MOST_CONTRASTED
        for first, second in itertools.combinations(self._classes, 2) if are_few else ():
            yield self._contrast(second, first, options)
        if options.detail != "brief" and self._are_drawn:
            yield Gallery(list(self._panels()))
        if options.detail == "full" or not are_few or (options.detail == "normal" and not self._are_drawn):
            rows = (self._row(network, listing.most(_MOST_LISTED, options)) for network in self.networks)
            yield from listing.table(["Graph", "Skeleton", "V-structures"], rows, options)
        if options.detail != "brief" and (shielded := v_structures.shielded(self.networks)):
            yield Paragraph(shielded)
        yield from constant_nodes.remark(self.network, ignored=False)

    def _contrast(self, these: Sequence[Network], those: Sequence[Network], options: Options) -> Paragraph:
        """Skeletons, v-structures and independences belong to a whole class. Paths belong to one graph."""
        pair = whole = self._equivalent(these[0], those[0])
        verb = "is"
        if not any(network.is_undirected for network in (*these, *those)):
            whole, verb = self._equivalent(_as_one(these), _as_one(those)), agree(len(these), "is", "are")
        text = say("{} {} not equivalent to {}. {}", whole.names[0], verb, whole.names[1], whole.reason())
        if options.detail == "brief" or not (statement := pair.statement):
            return Paragraph(text)
        why = [pair.why_it_holds(statement), pair.why_it_fails(statement)] if options.detail == "full" else []
        return paragraph("{} For example, {}", text, join(" ", [whole.difference(statement), *why]))

    def _panels(self) -> Iterator[Figure]:
        """Each distinct skeleton, and then the v-structures of the graphs that their skeleton does not set apart."""
        figures = dict(zip((network.name for network in self.networks), self._figures()))
        sharing: dict[frozenset[frozenset[str]], list[str]] = {}
        for network in self.networks:
            sharing.setdefault(_skeleton(network), []).append(network.name)
        for names in sharing.values():
            yield undirected(figures[names[0]])._replace(caption=say("Skeleton of {}", series(names)))
        for (network, *_), names in zip(self._classes, self.classes):
            if len(sharing[_skeleton(network)]) > 1 and (arrows := v_structures.arrows(network)):
                marked = highlighting(undirected(figures[network.name], keeping=arrows), arrows, meaning=None)
                what = agree(len(v_structures.first(network, 2)), "V-structure")
                yield marked._replace(caption=say("{} of {}", what, series(names)))

    def _row(self, network: Network, most: int) -> listing.TableRow:
        own, first = _skeleton(network), _skeleton(self.network)
        twin = next(other for other in self.networks if _skeleton(other) == own)
        skeleton = _edges(own, most) or say("no edges")
        if twin is not network:
            skeleton = say("the same as {}", twin.name)
        elif network is not self.network and len(own ^ first) < len(own):
            changes = [("with", own - first), ("without", first - own)]
            told = (say("{} {}", word, _edges(pairs, most)) for word, pairs in changes if pairs)
            skeleton = say("as {}, but {}", self.network.name, join(", and ", told))
        trios = v_structures.first(network, most + 1)
        shown = [*trios[:most], "…"] if len(trios) > most else trios
        return [network.name, skeleton, join(", ", shown) or "none"]


def _as_one(members: Sequence[Network]) -> Network:
    """The first of a class, under the names of them all."""
    network = members[0].copy()
    network.name = in_words([member.name for member in members])
    return network


def _skeleton(network: Network) -> frozenset[frozenset[str]]:
    return frozenset(map(frozenset, network.edges))


def _edges(pairs: Iterable[Iterable[str]], most: int) -> Text:
    return series(itertools.starmap(undirected_edge, listing.sorted_sets(pairs)), most=most)

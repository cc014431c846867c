"""For each topic, the questions on a graph that keep a difficulty's promises."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, TypeVar, cast

from bnsym.exercises import question_shapes
from bnsym.exercises.plan import STATES, Level, Slot
from bnsym.exercises.question_text import (
    independence_text,
    likeliest_text,
    marginals_text,
    paths_text,
    probability_text,
)
from bnsym.exercises.seeded_random import SeededRandom
from bnsym.graphs import interventions, separation
from bnsym.graphs.dag import Dag
from bnsym.graphs.moral import v_structures
from bnsym.graphs.paths import openers
from bnsym.inference.posterior import Inference
from bnsym.language import resolve
from bnsym.language.statements import Mention, TypedProbability
from bnsym.model.network import Network
from bnsym.session import Session

if TYPE_CHECKING:
    from bnsym.questions.likeliest import Likeliest
    from bnsym.questions.sample.answer import SampleEstimate

T = TypeVar("T")
Routes: TypeAlias = Sequence[Sequence[str]]
_CLEARLY = Fraction(1, 50)  # by which two probabilities differ, so that a slip shows in the answer
_SAMPLING_METHODS = {
    "easy": ("rejection", "prior"),
    "medium": ("weighting", "rejection"),
    "hard": ("gibbs", "weighting"),
}
_SAMPLES = 5
_LIKELIEST = {"easy": (2, 0), "medium": (3, 0), "hard": (3, 1)}  # nodes that are asked about, and summed out
_IN_MESSAGES = {"easy": 3, "medium": 4, "hard": 5}  # nodes


class Candidate(NamedTuple):
    text: str
    about: Sequence[Hashable]  # two exercises that share one of these would give each other away
    graded: Sequence[str] = ()  # nodes that it gives three states
    binary: Collection[str] = ()  # nodes of its calculation that must keep two
    effects: Sequence[tuple[str, Collection[str]]] = ()  # nodes that any parent makes likely; which do so by absence
    differs: Sequence[tuple[TypedProbability, TypedProbability]] = ()
    exceeds: Sequence[tuple[TypedProbability, TypedProbability]] = ()
    is_sampled: bool = False
    has_a_winner: bool = False  # whether one setting has to be likelier than all the others

    def suits(self, network: Network) -> bool:
        """Whether these numbers make it worth asking."""

        @cache
        def value(probability: TypedProbability) -> Fraction:
            event, given, do = resolve.arguments(network, *probability)
            return cast("Fraction", Inference(network, event, given, do).rows[0].value)

        if self.is_sampled and not _is_telling(self.text, network):
            return False
        if self.has_a_winner and cast("Likeliest", Session(network).run(self.text)[0]).count > 1:
            return False
        apart = all(abs(value(p) - value(q)) >= _CLEARLY for p, q in self.differs)
        return apart and all(value(p) - value(q) >= 2 * _CLEARLY for p, q in self.exceeds)


class QuestionPicker:
    """Each topic's method yields, in a random order, what could be the topic's nth question."""

    def __init__(self, dag: Dag, level: Level, verdicts: Mapping[Slot, bool], rng: SeededRandom) -> None:
        self.dag, self.level, self.verdicts, self.rng = dag, level, verdicts, rng
        self._asked: set[Hashable] = set()
        self._graded: set[str] = set()
        self._evidence: dict[tuple[str, str, int], list[tuple[Sequence[str], list[bool]]]] = {}
        self._openers: dict[tuple[str, ...], tuple[Mapping[str, str], set[str]]] = {}

    def pick(self, topic: str, n: int) -> Candidate | None:
        candidates: Callable[[int], Iterator[Candidate]] = getattr(self, topic.replace("-", "_"))
        for exercise in candidates(n):
            # A third state in only some variants of a calculation would make those longer.
            if self._asked.isdisjoint(exercise.about) and self._graded.isdisjoint(exercise.binary):
                self._asked.update(exercise.about)
                self._graded.update(exercise.graded)
                return exercise
        return None

    def independence(self, n: int) -> Iterator[Candidate]:
        for x, y, given, opened in self._separations(_nth(self.level.observed, n)):
            if any(opened) != self.verdicts["independence", n]:
                yield self._about_pair(independence_text([x], [y], given), x, y, given, not any(opened))

    def paths(self, n: int) -> Iterator[Candidate]:
        """A lone path is more than a trio."""
        for x, y, given, opened in self._separations(self.level.observed[0]):
            is_trio = len(opened) == 1 and len(question_shapes.routes(self.dag, [x], [y])[0]) == 3
            if any(opened) != self.verdicts["paths", n] and not is_trio:
                yield self._about_pair(paths_text(x, y, given), x, y, given, not any(opened))

    def blanket(self, n: int) -> Iterator[Candidate]:
        """It has a parent, a child and a co-parent, and leaves some node out."""
        size = min(self.level.blanket, len(self.dag.order) - 2)
        for v in self.rng.shuffled(self.dag.order):
            roles = separation.blanket(self.dag, v)
            if all(roles) and sum(map(len, roles)) == size:
                yield Candidate(f"blanket {v}", [("blanket", v)])

    def posterior(self, n: int) -> Iterator[Candidate]:
        """It needs Bayes' rule, and every piece of evidence moves the answer. Past easy, the first has three states."""
        hidden, observed = _nth(self.level.posteriors, n)
        for given in self.rng.shuffled(itertools.combinations(self.dag.order, observed)):
            above = self.dag.ancestors(given).difference(given)
            for v in self.rng.shuffled(self.dag.sorted(above)) if len(above) == hidden + 1 else ():
                if question_shapes.posterior(self.dag, [v], given) == (hidden, 0, True):
                    graded = [v] if n == 0 and self.level.states else []
                    target = Mention(v, self.rng.choice(STATES[3]) if graded else True)
                    asked = TypedProbability((target,), tuple(Mention(u, self.rng.flip()) for u in given))
                    fewer = (asked._replace(given=some) for some in itertools.combinations(asked.given, observed - 1))
                    yield Candidate(
                        probability_text(asked),
                        [_query(asked)],
                        binary=above.union(given) - set(graded),
                        graded=graded,
                        differs=[(asked, p) for p in fewer],
                    )

    def explaining_away(self, n: int) -> Iterator[Candidate]:
        """Two independent causes. At medium one has a parent, and at hard the effect is seen through a child.

        The rival cause is as often an absence as a presence, so only the table tells which side is larger.
        """
        dag = self.dag
        for *causes, effect in self.rng.shuffled((a, b, c) for a, c, b in v_structures(dag, dag.order)):
            a, b = self.rng.shuffled(causes)
            if self.level.name == "medium" and not self._graded.issubset(dag.parents[a]):
                continue  # a node with three states is summed out in every variant
            for seen in dag.children[effect] if self.level.name == "hard" else [effect]:
                involved = dag.ancestors([seen])
                edges = sum(len(dag.parents[v]) for v in involved)
                if len(involved) == edges + 1 == (3 if self.level.name == "easy" else 4) and not dag.parents[b]:
                    alone = TypedProbability((Mention(a, True),), (Mention(seen, True),))
                    present, prevents = self.rng.flip(), self.rng.flip()
                    both = alone._replace(given=(*alone.given, Mention(b, present)))
                    larger = (alone, both) if present != prevents else (both, alone)
                    text = f"compare {probability_text(alone)}, {probability_text(both)}"
                    about = [_query(alone), _query(both), ("effect", effect)]
                    effects = [(v, [b] if prevents else []) for v in (effect, seen)]
                    yield Candidate(
                        text, about, binary=involved.difference(dag.parents[a]), effects=effects, exceeds=[larger]
                    )

    def intervention(self, n: int) -> Iterator[Candidate]:
        """The cause is confounded, so doing differs both from seeing and from doing nothing."""
        for x in self.rng.shuffled(v for v in self.dag.order if self.dag.parents[v]):
            cut = interventions.cut(self.dag, [x])
            for y in self.rng.shuffled(self.dag.sorted(self.dag.descendants(self.dag.children[x]))):
                above = cut.ancestors([y]) - {x, y}
                if len(above) == self.level.adjusted and not above.isdisjoint(self.dag.ancestors([x])):
                    prior, cause = TypedProbability((Mention(y, True),)), (Mention(x, self.rng.flip()),)
                    doing, seeing = prior._replace(do=cause), prior._replace(given=cause)
                    yield Candidate(
                        probability_text(doing),
                        [("do", x, y)],
                        binary={x, y, *above},
                        differs=[(doing, seeing), (doing, prior)],
                    )

    def likeliest(self, n: int) -> Iterator[Candidate]:
        """Of the causes of one observation. At hard, one of them is summed out."""
        size, summed = _LIKELIEST[self.level.name]
        for seen in self.rng.shuffled(self.dag.order):
            above = self.dag.sorted(self.dag.ancestors([seen]) - {seen})
            if len(above) == size + summed:
                asked, given = self.dag.sorted(self.rng.shuffled(above)[:size]), (Mention(seen, self.rng.flip()),)
                first = TypedProbability((Mention(asked[0], True),), given)
                yield Candidate(
                    likeliest_text(asked, given),
                    [_query(first._replace(event=(Mention(v),))) for v in asked],
                    binary={seen, *above},
                    differs=[(first, first._replace(given=()))],
                    has_a_winner=True,
                )

    def messages(self, n: int) -> Iterator[Candidate]:
        """The factor graph is a tree, and messages reach the node both from above and from below."""
        dag = self.dag
        for seen in self.rng.shuffled(dag.order):
            involved = dag.ancestors([seen])
            edges = sum(len(dag.parents[v]) for v in involved)
            if len(involved) == edges + 1 == _IN_MESSAGES[self.level.name]:
                for v in self.rng.shuffled(v for v in dag.sorted(involved) if v != seen and dag.parents[v]):
                    asked = TypedProbability((Mention(v, True),), (Mention(seen, self.rng.flip()),))
                    text = f"{probability_text(asked)} by messages"
                    yield Candidate(text, [_query(asked)], binary=involved, differs=[(asked, asked._replace(given=()))])

    def marginals(self, n: int) -> Iterator[Candidate]:
        """One leaf is observed, and it moves the probability of a parent."""
        dag = self.dag
        for seen in self.rng.shuffled(v for v in dag.order if dag.parents[v] and not dag.children[v]):
            given = (Mention(seen, self.rng.flip()),)
            parent = TypedProbability((Mention(dag.parents[seen][0], True),), given)
            about = [_query(parent._replace(event=(Mention(v),))) for v in dag.order]
            yield Candidate(
                marginals_text(given), about, binary=dag.order, differs=[(parent, parent._replace(given=()))]
            )

    def sampling(self, n: int) -> Iterator[Candidate]:
        """The evidence lies below the node that is asked about, and moves its probability."""
        method = _nth(_SAMPLING_METHODS[self.level.name], n)
        plain = [v for v in self.dag.order if v not in self._graded and self.dag.parents[v]]
        for given in self.rng.shuffled(itertools.combinations(plain, 2 if self.level.name == "hard" else 1)):
            above = self.dag.ancestors(given).difference(given, self._graded)
            for v in self.rng.shuffled(self.dag.sorted(above)):
                asked = TypedProbability((Mention(v, True),), tuple(Mention(u, self.rng.flip()) for u in given))
                samples = len(self.dag.order) if method == "gibbs" else _SAMPLES
                how = f"by {method} with {samples} samples seed {self.rng.choice(range(10_000))}"
                yield Candidate(
                    f"sample {probability_text(asked)} {how}",
                    [_query(asked)],
                    binary={v, *given},
                    differs=[(asked, asked._replace(given=()))],
                    is_sampled=True,
                )

    def structure(self, n: int) -> Iterator[Candidate]:
        """The moral graph, a separating set and the CPDAG, and then more separating sets."""
        if n in (0, 2):
            unmarried = [(a, b) for a, _, b in v_structures(self.dag, self.dag.order)]
            enough = len(unmarried) == len(set(unmarried)) == self.level.v_structures
            if enough and (n == 0 or self._has_each_kind_of_edge()):
                yield Candidate("cpdag" if n else "moralize", [])
            return
        for x, y, _ in self.rng.shuffled(self._pairs):
            if not separation.separated(self.dag, [x], [y]):
                yield Candidate(f"separate {x} from {y}", [((x, y), True), ((x, y), False)])

    def _has_each_kind_of_edge(self) -> bool:
        """One that can be turned round, and one that cannot because of a v-structure above it."""
        dag = self.dag
        covered = any({a, *dag.parents[a]} == set(dag.parents[b]) for a, b in dag.edges)
        return covered and any(
            len(dag.parents[d]) == 1 for _, c, _ in v_structures(dag, dag.order) for d in dag.children[c]
        )

    def _about_pair(self, text: str, x: str, y: str, given: Sequence[str], holds: bool) -> Candidate:
        """A pair comes back only with the other verdict. So may evidence, but only at hard, where it is scarce."""
        evidence = frozenset(given), self.level.name == "hard" and holds
        return Candidate(text, [((x, y), holds), evidence])

    @cached_property
    def _pairs(self) -> list[tuple[str, str, Routes]]:
        pairs = ((x, y) for x, y in itertools.combinations(self.dag.order, 2) if x not in self.dag.parents[y])
        every = {x: question_shapes.routes_from(self.dag, x) for x in self.dag.order[:-1]}
        found = ((x, y, every[x][y]) for x, y in pairs)
        fitting = ((x, y, routes) for x, y, routes in found if len(routes) in self.level.paths)
        return [
            (x, y, routes)
            for x, y, routes in fitting
            if self.level.name == "easy" or any(_colliders(self.dag, route) for route in routes)
        ]

    def _separations(self, observed: int) -> Iterator[tuple[str, str, Sequence[str], list[bool]]]:
        """With whether each path is open. Pairs that have not been asked about come first."""
        pairs = self.rng.shuffled(self._pairs)
        for x, y, routes in sorted(pairs, key=lambda p: any((p[:2], holds) in self._asked for holds in (True, False))):
            if (x, y, observed) not in self._evidence:
                self._evidence[x, y, observed] = list(self._worth_observing(x, y, routes, observed))
            yield from ((x, y, *evidence) for evidence in self.rng.shuffled(self._evidence[x, y, observed]))

    def _worth_observing(self, x: str, y: str, routes: Routes, size: int) -> Iterator[tuple[Sequence[str], list[bool]]]:
        """Past easy, neither a node's parents nor a node that blocks every path: those are seen at a glance."""
        dag, level = self.dag, self.level.name
        colliders = [_colliders(dag, route) for route in routes]
        others = [set(route[1:-1]) - own for route, own in zip(routes, colliders)]
        every_collider = set[str]().union(*colliders)
        on_a_path = every_collider.union(*others)
        active = on_a_path.union(*map(self._below.__getitem__, every_collider)) - {x, y}  # any other would be idle
        local: list[set[str]] = []
        if level != "easy":
            active -= set.intersection(*others)
            local = [set(dag.parents[v]) for v, u in ((x, y), (y, x)) if dag.parents[v] and u not in self._below[v]]
        for given in itertools.combinations([v for v in dag.order if v in active], size):
            opener, opened_from_below = self._opened(given)
            by_descendant = every_collider & opened_from_below
            if bool(by_descendant) != (level == "hard") or any(parents.issubset(given) for parents in local):
                continue
            if not on_a_path.union(map(opener.__getitem__, by_descendant)).issuperset(given):
                continue  # an observed node is idle
            opened = [own <= opener.keys() and rest.isdisjoint(given) for own, rest in zip(colliders, others)]
            if level != "hard" or all(own & by_descendant for own in itertools.compress(colliders, opened)):
                yield given, opened

    @cached_property
    def _below(self) -> dict[str, set[str]]:
        return {v: self.dag.descendants(children) for v, children in self.dag.children.items()}

    def _opened(self, given: tuple[str, ...]) -> tuple[Mapping[str, str], set[str]]:
        """What would open each node as a collider, and the nodes for which that is a descendant."""
        if given not in self._openers:
            opener = openers(self.dag, given)
            self._openers[given] = opener, opener.keys() - given
        return self._openers[given]


def _is_telling(text: str, network: Network) -> bool:
    """Whether the estimate cannot be guessed, and the samples do not all count the same."""
    answer = cast("SampleEstimate", Session(network).run(text)[0])
    weights = {sample.weight for sample in answer.samples}
    is_varied = len(weights) > 1 or answer.sampler.method == "gibbs"
    return is_varied and answer.estimation.estimates[0] not in (None, 0, 1)


def _colliders(dag: Dag, route: Sequence[str]) -> set[str]:
    return {b for a, b, c in zip(route, route[1:], route[2:]) if a in dag.parents[b] and c in dag.parents[b]}


def _nth(values: Sequence[T], n: int) -> T:
    return values[n % len(values)]


def _query(probability: TypedProbability) -> Hashable:
    return probability.event[0].name, frozenset(mention.name for mention in probability.given)

"""A fresh sheet: random networks, and questions on them that keep a difficulty's promises."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from bnsym.errors import BnsymError
from bnsym.exercises.chance import Chance
from bnsym.exercises.networks import random_dag, v_structures, with_tables
from bnsym.exercises.plan import LEVELS, NUMERIC_TOPICS, allot
from bnsym.exercises.topics import Exercise, Setter
from bnsym.kernel.dag import Dag
from bnsym.language.writer import network_text
from bnsym.model.network import Network

Slot: TypeAlias = tuple[str, int]  # a topic, and which of its questions
Drawn: TypeAlias = tuple[Network, list[str]]

_LETTERS = "ABCDEFGHIJKL"
_STATES = {3: ("low", "medium", "high"), 4: ("none", "low", "medium", "high")}
_MOST_NETWORKS = 6  # on one sheet
_TABLE_TRIES = 8  # for one graph
_TRIAL_GRAPHS, _TRIAL_HITS = 500, 4  # questions fit one network if so many random graphs suit them so often


class Fresh:
    """How the questions are shared out among networks is settled once, without the seed, for all the variants."""

    title = "Bayesian networks"
    notes: Sequence[str] = ()

    def __init__(
        self, topics: Sequence[str] = (), nodes: int | None = None, questions: int | None = None, difficulty: str = ""
    ) -> None:
        self.level, self.counts = LEVELS[difficulty or "medium"], allot(topics, questions)
        self.nodes = nodes or self.level.nodes
        self.parts: list[Sequence[Slot]] = []
        slots = [(topic, n) for topic, count in self.counts.items() for n in range(count)]
        # Tables would give away a factorization or a count of parameters, so those have a network of their own.
        for _, together in itertools.groupby(slots, lambda slot: slot[0] == "joint"):
            self._place(list(together))

    def draw(self, chance: Chance, spare: bool) -> str:
        """`spare` is the verdict of the odd one out, where yes and no cannot be equal in number."""
        graphs, texts = [], []
        for number, part in enumerate(self.parts, 1):
            attempts = filter(None, self._attempts(part, spare, chance))
            spare ^= len(_independences(part)) % 2 == 1
            network, questions = next(drawn for drawn in attempts if drawn[0].parents not in graphs)
            graphs.append(network.parents)
            network.name = f"N{number}" * (len(self.parts) > 1)
            texts.append("\n".join([network_text(network), *questions, ""]))
        return "\n".join(texts)

    def _place(self, slots: Sequence[Slot]) -> None:
        """On one network if they fit. If not, numbers are parted from graphs, and then the questions are halved."""
        if len(self.parts) < _MOST_NETWORKS and self._fit(slots):
            self.parts.append(slots)
        elif len(slots) > 1 and len(self.parts) < _MOST_NETWORKS:
            cut = sum(topic not in NUMERIC_TOPICS for topic, _ in slots) % len(slots) or len(slots) // 2
            self._place(slots[:cut])
            self._place(slots[cut:])
        else:
            (topic, n), size = slots[0], f"{self.nodes} nodes"
            if n or len(self.parts) == _MOST_NETWORKS:
                cause = f"networks of {size} have no room for {sum(self.counts.values())} different questions"
                raise BnsymError(f"{cause} on these topics", "Ask for fewer --questions, or for more --nodes.")
            cause = f"a network of {size} has no room for a{'n' * (self.level.name == 'easy')} {self.level.name}"
            raise BnsymError(f"{cause} question on {topic}", f"Use --nodes {self.level.nodes}, or other --topics.")

    def _fit(self, slots: Sequence[Slot]) -> bool:
        """With either verdict for the odd one out, and on a graph other than those of the earlier parts."""
        chance = Chance("trial")
        for spare in (True, False)[: 1 + len(_independences(slots)) % 2]:
            graphs, hits = set(), 0
            for network, _ in filter(None, itertools.islice(self._attempts(slots, spare, chance), _TRIAL_GRAPHS)):
                graphs.add(tuple(network.dag.edges))
                if (hits := hits + 1) >= _TRIAL_HITS and len(graphs) > len(self.parts):
                    break
            else:
                return False
        return True

    def _attempts(self, slots: Sequence[Slot], spare: bool, chance: Chance) -> Iterator[Drawn | None]:
        """One for each random graph. The verdicts are drawn first, so that no place favours one of them."""
        topics = {topic for topic, _ in slots}
        verdicts = dict(zip(chance.shuffled(_independences(slots)), itertools.cycle([spare, not spare])))
        while True:
            dag = random_dag(_LETTERS[: self.nodes], self.level.edges(self.nodes, "intervention" in topics), chance)
            if dag is None:
                yield None
            else:
                yield self._joint(dag, slots, chance) if "joint" in topics else self._set(dag, slots, verdicts, chance)

    def _set(self, dag: Dag, slots: Sequence[Slot], verdicts: Mapping[int, bool], chance: Chance) -> Drawn | None:
        setter, chosen = Setter(dag, self.level, verdicts, chance), {}
        for slot in sorted(slots, key=lambda slot: slot[0] in ("paths", "independence")):  # the slowest to find
            if not (exercise := setter.pick(*slot)):
                return None
            chosen[slot] = exercise
        network = _network(dag, list(chosen.values()), chance)
        return (network, [chosen[slot].text for slot in slots]) if network else None

    def _joint(self, dag: Dag, slots: Sequence[Slot], chance: Chance) -> Drawn | None:
        if len(v_structures(dag)) != min(self.level.v_structures, self.nodes // 3):
            return None
        questions = [("joint", "parameters")[n] for _, n in slots]
        sizes = zip(chance.shuffled(dag.order), self.level.states if "parameters" in questions else ())
        return Network.of(dag.parents, {v: _STATES[size] for v, size in sizes}), questions


def _independences(slots: Sequence[Slot]) -> list[int]:
    return [n for topic, n in slots if topic == "independence"]


def _network(dag: Dag, exercises: Sequence[Exercise], chance: Chance) -> Network | None:
    if not any(exercise.differs or exercise.exceeds for exercise in exercises):
        return Network.of(dag.parents)
    effects = [v for exercise in exercises for v in exercise.effects]
    networks = (with_tables(dag, effects, chance) for _ in range(_TABLE_TRIES))
    return next((network for network in networks if all(exercise.suits(network) for exercise in exercises)), None)

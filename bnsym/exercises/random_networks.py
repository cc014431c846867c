"""Random networks that are small enough to draw, with tables that are easy to multiply."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction

from bnsym.exercises.plan import STATES
from bnsym.exercises.seeded_random import SeededRandom
from bnsym.graphs.dag import Dag
from bnsym.model.network import Key, Network
from bnsym.model.states import BOOLEAN

_MOST_PARENTS = 2
_LONGEST_EDGE = 4  # in the order of the nodes; longer ones cross in the figure
_TENTHS = (1, 2, 3, 4, 6, 7, 8, 9)  # a half would make some variants much easier
_UNLIKELY, _LIKELY = (1, 2), (6, 7, 8, 9)
_ROWS_OF_THREE = [(a, b, 10 - a - b) for a in range(1, 9) for b in range(1, 10 - a)]


def random_dag(names: Sequence[str], edges: int, rng: SeededRandom) -> Dag | None:
    """Connected, with parents before children in `names`. None if the edges that came first leave no room."""
    parents: dict[str, list[str]] = {v: [] for v in names}
    part = {v: v for v in names}
    loops = edges - len(names) + 1
    for a, b in rng.shuffled((a, b) for i, a in enumerate(names) for b in names[i + 1 : i + 1 + _LONGEST_EDGE]):
        if len(parents[b]) < _MOST_PARENTS and (part[a] != part[b] or loops > 0):
            if part[a] == part[b]:
                loops -= 1
            else:
                part = {v: part[a] if old == part[b] else old for v, old in part.items()}
            parents[b].append(a)
    if sum(map(len, parents.values())) != edges:
        return None
    return Dag({v: sorted(ps, key=names.index) for v, ps in parents.items()})


def with_tables(
    dag: Dag, effects: Mapping[str, Collection[str]], graded: Collection[str], rng: SeededRandom
) -> Network:
    """Entries are in tenths, and all of a table's rows differ. The `graded` nodes have three states.

    Any one parent makes one of the `effects` likely: by being true or, if it is listed with the effect, false.
    """
    network = Network.of(dag.parents, dict.fromkeys(graded, STATES[3]))
    for v in dag.order:
        keys = list(network.keys(v))
        if v in graded:
            for key, row in zip(keys, rng.sample(_ROWS_OF_THREE, len(keys))):
                network.set_row(v, key, tuple(Fraction(n, 10) for n in row))
            continue
        if v in effects:
            keys.sort(key=lambda key: _causes_at_work(network, v, key, effects[v]), reverse=True)
            highest, *middle = sorted(rng.sample(_LIKELY, len(keys) - 1), reverse=True)
            tenths = [highest, *rng.shuffled(middle), rng.choice(_UNLIKELY)]
        else:
            tenths = rng.sample(_TENTHS, len(keys))
        entries = dict(zip(keys, tenths))
        for key in network.keys(v):
            network.set_row(v, key, (Fraction(entries[key], 10), None))
    return network


def _causes_at_work(network: Network, v: str, key: Key, preventers: Collection[str]) -> int:
    return sum(1 for parent, state in zip(network.parents[v], key) if (state == BOOLEAN[0]) != (parent in preventers))

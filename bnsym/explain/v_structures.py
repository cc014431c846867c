"""V-structures in words and on figures, for the solutions that compare graphs."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from bnsym.document.blocks import Text
from bnsym.document.findings import EquivalenceCriterion
from bnsym.document.maths import Math, in_natural_order
from bnsym.document.options import Options
from bnsym.document.wording import agree, say, series
from bnsym.explain.paths import collider
from bnsym.graphs import moral
from bnsym.model.network import Network

CRITERION = (
    "Two graphs have the same independences (are Markov equivalent, or I-equivalent) exactly when they have the same "
    "skeleton and the same v-structures. The skeleton is the graph without its arrowheads. A v-structure, or "
    "immorality, is a collider whose two parents are not adjacent."
)
_MOST_SHIELDED, MOST_NAMED = 3, 3


def states_criterion(options: Options) -> bool:
    is_known = any(isinstance(finding, EquivalenceCriterion) for _, finding in options.earlier)
    return options.detail == "full" or (options.detail == "normal" and not is_known)


def v_structure(a: str, child: str, b: str) -> Math:
    left, right = in_natural_order((a, b))
    return collider(left, child, right)


def first(network: Network, most: int) -> list[Math]:
    return [v_structure(*trio) for trio in itertools.islice(moral.v_structures(network.dag, network.dag.order), most)]


def in_common(network: Network) -> Text:
    """What it shares with an equivalent network that has some v-structure. A few are named."""
    trios = first(network, MOST_NAMED + 1)
    if len(trios) > MOST_NAMED:
        return say("the same v-structures")
    return say("the same {}, {}", agree(len(trios), "v-structure"), series(trios))


def arrows(network: Network, unless_in: Network | None = None) -> list[tuple[str, str]]:
    """The edges of its v-structures."""
    own = _trios(network) - (_trios(unless_in) if unless_in else set())
    return [(parent, child) for child, parents in own for parent in parents]


def shielded(networks: Sequence[Network]) -> Text:
    """A collider of each that might be taken for a v-structure."""
    found = [
        say("{} in {}", v_structure(*trio), each.name or "this network")
        for each in networks
        for trio in _shielded(each)
    ]
    if not found:
        return []
    template = agree(
        len(found),
        "The collider {} is not a v-structure, because its two parents are adjacent.",
        "The colliders {} are not v-structures, because in each the two parents are adjacent.",
    )
    return say(template, series(found[:_MOST_SHIELDED]))


def _shielded(network: Network) -> Iterator[tuple[str, str, str]]:
    """The first, if there is one."""
    dag = network.dag
    parents = {v: set(dag.parents[v]) for v in dag.order}
    trios = ((a, v, b) for v in dag.order for b in dag.parents[v] for a in dag.sorted(parents[v] & parents[b]))
    return itertools.islice(trios, 1)


def _trios(network: Network) -> set[tuple[str, frozenset[str]]]:
    return {(child, frozenset((a, b))) for a, child, b in moral.v_structures(network.dag, network.dag.order)}

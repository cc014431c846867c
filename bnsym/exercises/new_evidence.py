"""Other evidence for a teacher's question, which leaves it as hard as it was."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bnsym.exercises import question_shapes
from bnsym.exercises.question_text import (
    independence_text,
    likeliest_text,
    marginals_text,
    paths_text,
    probability_text,
)
from bnsym.exercises.seeded_random import SeededRandom
from bnsym.graphs import interventions
from bnsym.graphs.paths import classify
from bnsym.graphs.separation import separated
from bnsym.kernel.independence import Independence
from bnsym.language import resolve
from bnsym.language import statements as s
from bnsym.language.writer import names_text
from bnsym.model.network import Network
from bnsym.model.states import BOOLEAN

_MOST_TRIED = 400  # sets of nodes, for one question
_MOST_SETTINGS = 16  # of one set of observed nodes
_MOST_NODES = 12  # of a network in which the two ends of an independence are redrawn too


class Alternative(NamedTuple):
    text: str
    about: object  # two questions on one network that have this in common are the same question
    holds: bool | None = None


def alternatives(question: s.Question, network: Network) -> list[Alternative]:
    """The first is the teacher's own. There are none for a kind of question that has no evidence to redraw."""
    method = question.method and f" by {question.method}"
    return [other._replace(text=other.text + method) for other in _with_other_evidence(question, network)]


def _with_other_evidence(question: s.Question, network: Network) -> list[Alternative]:
    match question:
        case s.Question("independence", (Independence() as claim, prove)):
            verb = "prove " if prove else ""
            found = [
                Alternative(verb + independence_text(*sets), _about(*sets), _holds(network, *sets))
                for sets in _separations(network, *resolve.node_sets(network, *claim))
            ]
            return [other for other in found if not prove or other.holds == found[0].holds]
        case s.Question("paths", (start, end, s.GivenNodes(given))):
            sets = _separations(network, *resolve.node_sets(network, [start], [end], given))
            return [Alternative(paths_text(x[0], y[0], z), _about(x, y, z)) for x, y, z in sets]
        case s.Question("likeliest", (asked, s.TypedProbability(do=()) as condition)):
            texts = (likeliest_text(asked or (), p.given) for p in _queries(network, condition, same_nodes=True))
            return [Alternative(text, text) for text in texts]
        case s.Question("marginals", (s.TypedProbability(do=()) as condition,)):
            texts = (marginals_text(p.given) for p in _queries(network, condition, same_nodes=True))
            return [Alternative(text, text) for text in texts]
        case s.Question("probability", (probability, order)):
            tail = f" order {names_text(order)}" if order else ""
            queries = _queries(network, probability, same_nodes=bool(order))
            return [Alternative(probability_text(p) + tail, tuple(map(frozenset, p))) for p in queries]
    return []


def _about(x: s.Names, y: s.Names, given: s.Names) -> object:
    return frozenset(map(frozenset, (x, y))), frozenset(given)


def _separations(network: Network, x: s.Names, y: s.Names, given: s.Names) -> list[tuple[s.Names, s.Names, s.Names]]:
    if network.is_undirected:
        return _undirected_separations(network, x, y, given)
    dag, ends = network.dag, [(x, y)]
    unseen = network.hidden.difference(given)
    if len(x) == len(y) == 1 and len(dag.order) <= _MOST_NODES:
        ends += [((a,), (b,)) for a, b in itertools.combinations(dag.order, 2) if {a, b} != {*x, *y}]
    shape, found = (
        question_shapes.separation(classify(dag, question_shapes.routes(dag, x, y), given), given),
        [(x, y, given)],
    )
    for a, b in ends:
        routes = question_shapes.routes(dag, a, b)
        near = dag.descendants(v for route in routes for v in route) if not shape.idle else set(dag.order)
        for z in _subsets(dag.sorted(near.difference(a, b, unseen)), len(given)) if len(routes) == shape.paths else ():
            if (a, b, set(z)) != (x, y, set(given)) and question_shapes.separation(
                classify(dag, routes, z), z
            ) == shape:
                found.append((a, b, z))
    return found


def _undirected_separations(
    network: Network, x: s.Names, y: s.Names, given: s.Names
) -> list[tuple[s.Names, s.Names, s.Names]]:
    """Sets of the same sizes, with ends as far apart, and with as many observed nodes on the shortest path."""
    graph, ends = network.graph, [(x, y)]
    if len(x) == len(y) == 1 and len(graph.rank) <= _MOST_NODES:
        ends += [((a,), (b,)) for a, b in itertools.combinations(graph.rank, 2) if {a, b} != {*x, *y}]

    def shape(a: s.Names, b: s.Names, z: s.Names) -> object:
        shortest = graph.route(a, b)
        return len(shortest), len(set(shortest) & set(z))

    found, wanted = [(x, y, given)], shape(x, y, given)
    for a, b in ends:
        barred = network.hidden.difference(given).union(a, b)
        for z in _subsets([v for v in graph.rank if v not in barred], len(given)):
            if (a, b, set(z)) != (x, y, set(given)) and shape(a, b, z) == wanted:
                found.append((a, b, z))
    return found


def _holds(network: Network, x: s.Names, y: s.Names, given: s.Names) -> bool:
    return network.graph.separates(x, y, given) if network.is_undirected else separated(network.dag, x, y, given)


def _queries(network: Network, probability: s.TypedProbability, same_nodes: bool) -> list[s.TypedProbability]:
    """The same target and intervention. Evidence with no state, which asks for a whole table, stays too."""
    event, given, do = (tuple(_spelt(network, mention) for mention in mentions) for mentions in probability)
    dag = interventions.cut(network.dag, [mention.name for mention in do])
    targets, seen = [m.name for m in event], tuple(m.name for m in given if m.state is not None)
    ranging = tuple(m for m in given if m.state is None)
    fixed = [m.name for m in (*ranging, *do)]
    shape, choices = question_shapes.posterior(dag, targets, [*seen, *fixed]), [seen]
    if not same_nodes and not network.is_undirected:
        barred = network.hidden.difference(seen).union(targets, fixed)
        others = _subsets([v for v in dag.order if v not in barred], len(seen))
        choices += [
            z for z in others if set(z) != set(seen) and question_shapes.posterior(dag, targets, [*z, *fixed]) == shape
        ]
    found = {frozenset(given): given}
    for z in choices:
        for states in itertools.islice(network.settings(z), _MOST_SETTINGS):
            evidence = (*ranging, *(_spelt(network, mention) for mention in map(s.Mention, z, states)))
            found.setdefault(frozenset(evidence), evidence)
    return [s.TypedProbability(event, evidence, do) for evidence in found.values()]


def _spelt(network: Network, mention: s.Mention) -> s.Mention:
    """One spelling for each node and state."""
    v = network.node(mention.name)
    state = None if mention.state is None else network.state(v, mention.state)
    return s.Mention(v, state == BOOLEAN[0] if state and network.states[v] == BOOLEAN else state)


def _subsets(nodes: Sequence[str], size: int) -> Iterable[s.Names]:
    """All of them or, if there are too many, a sample."""
    if math.comb(len(nodes), size) <= _MOST_TRIED:
        return itertools.combinations(nodes, size)
    rng = SeededRandom("subsets")
    samples = (sorted({rng.choice(nodes) for _ in range(size)}) for _ in range(_MOST_TRIED))
    return dict.fromkeys(tuple(sample) for sample in samples if len(sample) == size)

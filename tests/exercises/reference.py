"""Brute force, to judge generated exercises by. It shares nothing with the generator but the reading of a sheet."""

import itertools
import math
from fractions import Fraction

import networkx as nx

from bnsym.language.parser import parse
from bnsym.language.statements import Question
from bnsym.model import tables
from bnsym.session import Session


def asked(text):
    """Each question of a sheet as it was typed, with its network."""
    session, found, start = Session(ask=False), [], 0
    for statement, source in parse(text):
        if isinstance(statement, Question):
            session.run(text[start : source.end])
            found.append((statement, session.network))
            start = source.end
    return found


def graph(network):
    g = nx.DiGraph((p, v) for v, parents in network.parents.items() for p in parents)
    g.add_nodes_from(network.parents)
    return g


def paths(g, x, y):
    return list(nx.all_simple_paths(g.to_undirected(), x, y))


def colliders(g, path):
    return [b for a, b, c in zip(path, path[1:], path[2:]) if g.has_edge(a, b) and g.has_edge(c, b)]


def is_open(g, path, given):
    meets = colliders(g, path)
    return all(({v} | nx.descendants(g, v)) & set(given) if v in meets else v not in given for v in path[1:-1])


def probability(network, event, given=(), do=()):
    """By adding up the whole joint. The arguments are lists of (node, state), and a state may be True or False."""
    event, given, do = ({v: network.state(v, state) for v, state in part} for part in (event, given, do))
    top = bottom = Fraction(0)
    for states in itertools.product(*network.states.values()):
        world = dict(zip(network.states, states))
        if (given | do).items() <= world.items():
            weight = math.prod(
                tables.row(network, v, tuple(world[p] for p in parents))[network.states[v].index(world[v])]
                for v, parents in network.parents.items()
                if v not in do
            )
            bottom += weight
            top += weight * (event.items() <= world.items())
    return top / bottom

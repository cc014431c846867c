"""Random networks, and answers worked out by brute force. Nothing here uses bnsym's algorithms."""

import itertools
import math
from fractions import Fraction
from functools import cached_property

import networkx as nx
from hypothesis import strategies as st

from bnsym.kernel.terms import Call, Index, Max, Over, P, Plus, Power, Sum, Times, Value
from bnsym.model.network import Network


@st.composite
def networks(draw, most=6, least=2, zeros=False, states=(2, 2, 3)):
    """Every table is in numbers."""
    rng = draw(st.randoms(use_true_random=True))
    names = rng.sample("ABCDEFGHIJKLMN", rng.randint(least, most))
    density = rng.choice([0.2, 0.4, 0.6])
    parents = {v: [u for u in names[:i] if rng.random() < density][-3:] for i, v in enumerate(names)}
    sizes = {v: rng.choice(states) for v in names}
    network = Network.of(
        {v: parents[v] for v in sorted(names)}, {v: [f"s{i}" for i in range(k)] for v, k in sizes.items() if k != 2}
    )
    for v in names:
        for key in network.keys(v):
            weights = [0 if zeros and rng.random() < 0.35 else rng.randint(1, 30) for _ in network.states[v]]
            weights[rng.randrange(len(weights))] += 1
            network.set_row(v, key, tuple(Fraction(w, sum(weights)) for w in weights))
    return network


def disjoint_sets(rng, network):
    """X and Y, which are not empty, and Z."""
    nodes = rng.sample(list(network.parents), len(network.parents))
    x, y = [nodes.pop()], [nodes.pop()]
    for side in (x, y):
        if nodes and rng.random() < 0.3:
            side.append(nodes.pop())
    return x, y, nodes[: rng.randint(0, len(nodes))]


def graph(network):
    result = nx.DiGraph((p, v) for v, parents in network.parents.items() for p in parents)
    result.add_nodes_from(network.parents)
    return result


class Joint:
    """The whole joint distribution, with the forced nodes' tables left out."""

    def __init__(self, network, forced=None):
        self.network, self.worlds, self._cut, self._known, forced = network, [], {}, {}, forced or {}
        for states in itertools.product(*network.states.values()):
            world = dict(zip(network.states, states))
            if forced.items() <= world.items():
                self.worlds.append((world, math.prod(self._entry(v, world) for v in world if v not in forced)))

    def _entry(self, v, world):
        row = self.network.tables[v][tuple(world[p] for p in self.network.parents[v])]
        return row[self.network.states[v].index(world[v])]

    def probability(self, event):
        key = frozenset(event.items())
        if key not in self._known:
            denominator, numerators = self._whole_numbers
            total = sum(n for (world, _), n in zip(self.worlds, numerators) if event.items() <= world.items())
            self._known[key] = Fraction(total, denominator)
        return self._known[key]

    @cached_property
    def _whole_numbers(self):
        denominator = math.lcm(*(p.denominator for _, p in self.worlds))
        return denominator, [p.numerator * (denominator // p.denominator) for _, p in self.worlds]

    def after(self, do):
        """The joint once these nodes have been set."""
        key = frozenset(do.items())
        if do and key not in self._cut:
            self._cut[key] = Joint(self.network, do)
        return self._cut.get(key, self)

    def value(self, term, at, definitions=()):
        """`at` gives a state to each free index."""

        def setting(args):
            return {arg.var: at[arg] if isinstance(arg, Index) else arg.state for arg in args}

        def inner(part, more=()):
            return self.value(part, at | dict(more), definitions)

        match term:
            case P(event, given, do):
                joint = self.after(setting(do))
                return joint.probability(setting(event + given)) / joint.probability(setting(given))
            case Power(base, exponent):
                return inner(base) ** inner(exponent)
            case Sum(over, body) | Max(over, body):
                choices = itertools.product(*(self.network.states[index.var] for index in over))
                values = [inner(body, zip(over, states)) for states in choices]
                return sum(values) if isinstance(term, Sum) else max(values)
            case Times(factors):
                return math.prod(map(inner, factors))
            case Plus(terms):
                return sum(map(inner, terms))
            case Over(top, bottom):
                return inner(top) / inner(bottom)
            case Call(name, args):
                (definition,) = (d for d in definitions if d.name == name)
                return self.value(definition.body, dict(zip(definition.args, setting(args).values())), definitions)
            case Value(value):
                return value

    def values_of_lines(self, derivation, rng):
        at = {Index(v): rng.choice(states) for v, states in self.network.states.items()}
        return [self.value(line.term, at, derivation.definitions) for line in derivation.lines]

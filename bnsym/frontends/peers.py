"""Networks from and to networkx and pgmpy. Neither library is imported until a network goes to it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from importlib import import_module
from typing import Any, NamedTuple

from bnsym.errors import BnsymError, listed
from bnsym.formats.draft import Draft
from bnsym.frontends import undirected_peers, values
from bnsym.model import confounders, tables
from bnsym.model.network import Network

_EQUATIONS = "holds linear equations over continuous variables", "bnsym has discrete nodes only."
# pgmpy's classes that hold no network that bnsym reads: what each is, and the fix. Their subclasses go with them.
_OTHER_MODELS = {
    "ClusterGraph": ("joins clusters of variables, with no directions", "Give the network that it was made from."),
    "AncestralBase": ("is an ancestral graph, whose edges mean something else", "Choose one DAG that it stands for."),
    "DynamicBayesianNetwork": (
        "stands for any number of time slices",
        "Give a network with a fixed number, such as the two of get_constant_bn().",
    ),
    "MarkovChain": ("holds transition models, and no graph", "Give a network with a node for each step."),
    "SEMGraph": _EQUATIONS,
    "SEMAlg": _EQUATIONS,
}
_CONTINUOUS = {"LinearGaussianBayesianNetwork", "FunctionalBayesianNetwork"}


class Originals(NamedTuple):
    """What pgmpy called each node and its states. Here they are all strings."""

    nodes: dict[str, Any]
    states: dict[str, list[Any]]


def from_networkx(graph: Any) -> Network:
    """pgmpy's graphs are networkx's too, with their own ways to mark a hidden node or an edge that is no arrow."""
    _check_kind(graph)
    if "FactorGraph" in _classes(graph):
        return Network.of(dict.fromkeys(_distinct(v for v in graph.nodes if not hasattr(v, "variables")), ()))
    names = dict(zip(graph.nodes, _distinct(graph.nodes)))
    parents: dict[str, dict[str, None]] = {name: {} for name in names.values()}
    confounded = []
    for v, name in names.items() if graph.is_directed() else ():
        for parent, _, kind in graph.in_edges(v, data="type"):
            if kind == "bidirected":
                confounded.append((name, names[parent]))
            else:
                parents[name][names[parent]] = None
    states = {names[v]: _distinct(data["states"]) for v, data in graph.nodes(data=True) if "states" in data}
    hidden = [*getattr(graph, "latents", ()), *(v for v, marked in graph.nodes(data="hidden") if marked)]
    network = Network.of(parents, states, name=str(graph.name or ""), hidden=map(values.label, hidden))
    for a, b in confounded:
        confounders.add(network, a, b)
    if not graph.is_directed():
        undirected_peers.add_lines(network, graph)
    network.check_edges()
    return network


def to_networkx(network: Network) -> Any:
    networkx = _library("networkx")
    graph = _filled(
        networkx.Graph() if network.is_undirected else networkx.DiGraph(), network, {v: v for v in network.parents}
    )
    for v in network.declared:
        graph.nodes[v]["states"] = list(network.states[v])
    for v in network.hidden:
        graph.nodes[v]["hidden"] = True
    return graph


def from_pgmpy(model: Any) -> tuple[Network, Originals, list[str]]:
    """Tables are read as those of a file are, so a row that nearly sums to one is rescaled, with a note."""
    graph, draft = from_networkx(model), Draft("", "")
    if not model.is_directed():
        return graph, _with_factors(graph, model), []
    cpds = list(getattr(model, "cpds", ()))
    originals = Originals({values.label(v): v for v in model.nodes}, _states(cpds))
    try:
        states = {v: _distinct(own) for v, own in originals.states.items()}
        for v, names in states.items():
            draft.declare(graph.node(v), names)
        for cpd in cpds:
            v, *parents = map(values.label, cpd.variables)
            if set(parents) != set(graph.parents[v]):
                raise BnsymError(f"the CPD of {v} does not condition on exactly its parents")
            draft.open_table(v, parents)
            graph.parents[v] = parents
            draft.fill(v, [repr(float(p)) for p in _aligned(cpd, originals.states).ravel()], child_slowest=True)
    except BnsymError as error:
        raise BnsymError(error.cause, error.fix) from None
    rescaled = len(draft.rows.rescaled)
    notes = [f"Rows that did not quite sum to 1 were rescaled exactly: {rescaled:,} distinct."] if rescaled else []
    if _CONTINUOUS.intersection(_classes(model)):
        notes.append(f"Only the graph of this {type(model).__name__} was read. Each node is taken to be true or false.")
    network = Network.of(graph.parents, {**graph.states, **states}, draft.tables, graph.name, graph.hidden)
    return network, originals, notes


def _with_factors(network: Network, model: Any) -> Originals:
    factors = list(getattr(model, "factors", ()))
    states = {values.label(v): list(factor.state_names[v]) for factor in reversed(factors) for v in factor.variables}
    for v, own in states.items():
        network.add_node(v)
        network.set_states(v, _distinct(own))
    undirected_peers.add_factors(network, factors, states)
    return Originals({values.label(v): v for v in model.nodes if not hasattr(v, "variables")}, states)


def to_pgmpy(network: Network, originals: Originals) -> Any:
    """A node with no entries gets no CPD."""
    nodes = {v: originals.nodes.get(v, v) for v in network.parents}
    if network.is_undirected:
        markov = _filled(_library("pgmpy.models").DiscreteMarkovNetwork(), network, nodes)
        factor_class = _library("pgmpy.factors.discrete").DiscreteFactor
        markov.add_factors(*undirected_peers.pgmpy_factors(network, factor_class, nodes, originals.states))
        return markov
    model = _filled(_library("pgmpy.models").DiscreteBayesianNetwork(), network, nodes)
    if network.hidden:
        model.latents = {nodes[v] for v in network.hidden}
    cpd = _library("pgmpy.factors.discrete").TabularCPD
    for v, parents in network.parents.items():
        if not tables.is_numeric(network, [v]):
            if network.tables.get(v):
                raise BnsymError(f"the table of {v} has symbols in it", "pgmpy needs a number for every entry.")
            continue
        columns = [[float(p) for p in column if isinstance(p, Fraction)] for column in zip(*tables.table(network, v))]
        evidence, sizes = [nodes[p] for p in parents], [len(network.states[p]) for p in parents]
        names = {nodes[u]: list(originals.states.get(u, network.states[u])) for u in (v, *parents)}
        model.add_cpds(cpd(nodes[v], len(columns), columns, evidence or None, sizes or None, names))
    return model


def _states(cpds: list[Any]) -> dict[str, list[Any]]:
    """A node's own CPD has the last word."""
    if odd := [cpd for cpd in cpds if not hasattr(cpd, "state_names")]:
        fix = "bnsym has discrete nodes only. Network.from_networkx(model) takes the graph alone."
        raise BnsymError(f"a {type(odd[0]).__name__} is not a table", fix)
    named = [(v, cpd) for cpd in cpds for v in cpd.variables] + [(cpd.variable, cpd) for cpd in cpds]
    return {values.label(v): list(cpd.state_names[v]) for v, cpd in named}


def _aligned(cpd: Any, states: dict[str, list[Any]]) -> Any:
    """The CPD's array, with each parent's states in the order that the parent has them."""
    array = cpd.values
    for axis, v in enumerate(cpd.variables):
        own, wanted = list(cpd.state_names[v]), states[values.label(v)]
        if set(own) != set(wanted):  # compared as pgmpy does, to which 1 is 1.0
            given, expected = (listed(map(values.label, some)) for some in (own, wanted))
            raise BnsymError(f"the CPD of {cpd.variable} gives {v} the states {given}, not {expected}")
        array = array[(*[slice(None)] * axis, [own.index(state) for state in wanted])]
    return array


def _classes(thing: object) -> list[str]:
    return [each.__name__ for each in type(thing).__mro__]


def _check_kind(graph: Any) -> None:
    kind = type(graph).__name__
    for name in _classes(graph):
        if name in _OTHER_MODELS:
            what, fix = _OTHER_MODELS[name]
            raise BnsymError(f"this {kind} {what}", fix)
    if not hasattr(graph, "is_directed"):
        raise BnsymError(f"this {kind} is not a graph", "Give a DiGraph, a Graph, or a pgmpy network.")
    if undirected := sorted(getattr(graph, "undirected_edges", ()), key=str):
        a, b = undirected[0]
        fix = "Choose one DAG that it stands for, as to_dag() does."
        raise BnsymError(f"the edge between {a} and {b} in this {kind} is undirected", fix)


def _distinct(things: Iterable[Any]) -> list[str]:
    names: dict[str, Any] = {}
    for thing in values.several(things):
        if (name := values.label(thing)) in names:
            raise BnsymError(f"{names[name]!r} and {thing!r} would have the same name")
        names[name] = thing
    return list(names)


def _filled(graph: Any, network: Network, nodes: Mapping[str, Any]) -> Any:
    graph.name, arrows = network.name, [(p, v) for v, parents in network.parents.items() for p in parents]
    edges = network.edges if network.is_undirected else arrows
    graph.add_nodes_from(list(nodes.values()))
    graph.add_edges_from([(nodes[p], nodes[v]) for p, v in edges])
    return graph


def _library(module: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        name = module.partition(".")[0]
        raise BnsymError(f"{name} is not installed", f"Run pip install {name}.") from None

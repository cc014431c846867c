"""Networks from and to networkx and pgmpy. Neither library is imported until a network goes to it."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from importlib import import_module
from typing import Any

from bnsym.errors import BnsymError, listed
from bnsym.formats.draft import Draft
from bnsym.frontends import values
from bnsym.model import tables
from bnsym.model.network import Network


def from_networkx(graph: Any) -> Network:
    names = _node_names(graph)
    parents = {names[v]: [names[p] for p in graph.predecessors(v)] for v in names}
    states = {names[v]: _distinct(data["states"]) for v, data in graph.nodes(data=True) if "states" in data}
    return Network.of(parents, states, name=str(graph.name or ""))


def to_networkx(network: Network) -> Any:
    graph = _filled(_library("networkx").DiGraph(), network)
    for v in network.declared:
        graph.nodes[v]["states"] = list(network.states[v])
    return graph


def from_pgmpy(model: Any) -> tuple[Network, list[str]]:
    """Tables are read as those of a file are, so a row that nearly sums to one is rescaled, with a note."""
    graph, draft = from_networkx(model), Draft("", "")
    cpds = list(getattr(model, "cpds", ()))
    try:
        states = _states(cpds)
        for v, names in states.items():
            draft.declare(graph.node(v), names)
        for cpd in cpds:
            v, *parents = map(values.name, cpd.variables)
            if set(parents) != set(graph.parents[v]):
                raise BnsymError(f"the CPD of {v} does not condition on exactly its parents")
            draft.open_table(v, parents)
            graph.parents[v] = parents
            draft.fill(v, [repr(float(p)) for p in _aligned(cpd, states).ravel()], child_slowest=True)
    except BnsymError as error:
        raise BnsymError(error.cause, error.fix) from None
    rescaled = len(draft.rows.rescaled)
    notes = [f"Rows that did not quite sum to 1 were rescaled exactly: {rescaled:,} distinct."] if rescaled else []
    return Network.of(graph.parents, {**graph.states, **states}, draft.tables, graph.name), notes


def to_pgmpy(network: Network) -> Any:
    """A node with no entries gets no CPD."""
    model = _filled(_library("pgmpy.models").DiscreteBayesianNetwork(), network)
    cpd = _library("pgmpy.factors.discrete").TabularCPD
    for v, parents in network.parents.items():
        if not tables.is_numeric(network, [v]):
            if network.tables.get(v):
                raise BnsymError(f"the table of {v} has symbols in it", "pgmpy needs a number for every entry.")
            continue
        columns = [[float(p) for p in column if isinstance(p, Fraction)] for column in zip(*tables.table(network, v))]
        sizes, names = [len(network.states[p]) for p in parents], {u: list(network.states[u]) for u in (v, *parents)}
        model.add_cpds(cpd(v, len(columns), columns, parents or None, sizes or None, names))
    return model


def _states(cpds: list[Any]) -> dict[str, list[str]]:
    """A node's own CPD has the last word."""
    if odd := [cpd for cpd in cpds if not hasattr(cpd, "state_names")]:
        raise BnsymError(f"a {type(odd[0]).__name__} is not a table", "bnsym has discrete nodes only.")
    named = [(v, cpd) for cpd in cpds for v in cpd.variables] + [(cpd.variable, cpd) for cpd in cpds]
    return {values.name(v): _distinct(cpd.state_names[v]) for v, cpd in named}


def _aligned(cpd: Any, states: dict[str, list[str]]) -> Any:
    """The CPD's array, with each parent's states in the order that the parent has them."""
    array = cpd.values
    for axis, v in enumerate(cpd.variables):
        own, wanted = _distinct(cpd.state_names[v]), states[values.name(v)]
        if set(own) != set(wanted):
            raise BnsymError(f"the CPD of {cpd.variable} gives {v} the states {listed(own)}, not {listed(wanted)}")
        array = array[(*[slice(None)] * axis, [own.index(state) for state in wanted])]
    return array


def _node_names(graph: Any) -> dict[Any, str]:
    if not hasattr(graph, "predecessors"):
        raise BnsymError(f"a {type(graph).__name__} is not a directed graph", "Give a DiGraph, or a pgmpy network.")
    return dict(zip(graph.nodes, _distinct(graph.nodes)))


def _distinct(things: Iterable[Any]) -> list[str]:
    names: dict[str, Any] = {}
    for thing in values.several(things):
        if (name := values.name(thing)) in names:
            raise BnsymError(f"{names[name]!r} and {thing!r} would have the same name")
        names[name] = thing
    return list(names)


def _filled(graph: Any, network: Network) -> Any:
    graph.name = network.name
    graph.add_nodes_from(network.parents)
    graph.add_edges_from([(p, v) for v, parents in network.parents.items() for p in parents])
    return graph


def _library(module: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        name = module.partition(".")[0]
        raise BnsymError(f"{name} is not installed", f"Run pip install {name}.") from None

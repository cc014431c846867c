"""Blames a cycle on the statement that closed it."""

from __future__ import annotations

from collections.abc import Sequence

from bnsym.language.parser import Source
from bnsym.language.statements import AddGraph
from bnsym.model.network import Cycle, Network


def refuse(network: Network, graphs: Sequence[tuple[AddGraph, Source]]) -> None:
    """`graphs` are the statements since the edges were last checked."""
    with graphs[-1][1].blamed():
        try:
            network.check_edges()
        except Cycle as cycle:
            first: dict[tuple[str, ...], Source] = {}
            for graph, source in graphs:
                for edge in graph.edges:
                    first.setdefault(tuple(network.labelled.get(v, v) for v in edge), source)
            cycle.place = next((first[edge].place() for edge in reversed(first) if edge in cycle.edges), None)
            raise

"""A change to the graph, as a change to the sheet's text. Comments, questions and tables stay as they were typed."""

from __future__ import annotations

import itertools
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from bnsym.errors import BnsymError, listed
from bnsym.frontends.web.page import graph_view, sheets
from bnsym.language import statements as s
from bnsym.language.script import ScriptLine
from bnsym.language.writer import name_text, names_text
from bnsym.model.network import Network


def edit_graph(
    text: str, network: int, change: str, nodes: Sequence[str], places: Mapping[str, Sequence[float]] | None = None
) -> dict[str, object]:
    """`change` is add, remove, reverse or move. `nodes` are a node or an edge's ends. `places` pins every node."""
    note = ""
    if change == "reverse":
        text, first = _NetworkText(text, network).changed(False, nodes)
        text, note = _NetworkText(text, network).changed(True, nodes[::-1])
        note = note if note == first else f"{first} {note}".strip()
    elif change != "move":
        text, note = _NetworkText(text, network).changed(change == "add", nodes)
    if places:
        text = _NetworkText(text, network).with_positions(places)
    return {"text": text, "note": note}


def add_question(text: str, network: int, question: str) -> str:
    own = _NetworkText(text, network)
    return own.below(own.lines, question)


class _NetworkText:
    """The lines of one of a sheet's networks."""

    def __init__(self, text: str, number: int) -> None:
        every = sheets.solved(text).lines
        own = sheets.chosen(every, number)
        self.text = every[0].source.sheet if every else text  # as it was read, which is what the offsets count
        self.number, self.so_far, self.lines = number, every[: own.stop], every[own.start : own.stop]
        self.network = graph_view.ending(text, number).network
        self._opening = list(itertools.takewhile(lambda line: not isinstance(line.statement, s.Question), self.lines))
        self.arrow = " -- " if self.network.is_undirected else " -> "

    def changed(self, adds: bool, nodes: Sequence[str]) -> tuple[str, str]:
        """Where the graph is given, if the lines below still make sense. If not, after those lines, as a what-if."""
        statement = self.arrow.join(map(name_text, nodes))
        if not adds:
            statement = f"remove {statement}"
        elif len(nodes) == 1:
            statement = f"node {statement}"
        wanted = sheets.session_of([*self.so_far, *sheets.lines_of(statement)], ask=False).network
        if _graph(wanted) == _graph(self.network):
            raise BnsymError(f"{statement} is there already")
        in_place = self._without_declaring(nodes, self._with_the_graph(statement)) if adds else self._without(nodes)
        # An edge with no potential would leave the questions above it with no numbers.
        spoils = self.network.is_undirected and graph_view.has_numbers(self.network) > graph_view.has_numbers(wanted)
        with suppress(BnsymError):
            if not spoils and _graph(graph_view.ending(in_place, self.number).network) == _graph(wanted):
                is_asked = len(self._opening) < len(self.lines)
                return in_place, "The sheet's questions are now asked of this graph." if is_asked else ""
        note = f"Other lines rely on the graph as it was, so “{statement}” is written below them."
        if dropped := [v for v in self.network.tables if v in wanted.parents and v not in wanted.tables]:
            note += f" From there on, there are no numbers for {listed(dropped)}."
        return self.below(self.lines, statement), note

    def with_positions(self, places: Mapping[str, Sequence[float]]) -> str:
        """They go on one line. A node that is added or removed further down puts that line at the end."""
        if old := [line for line in self.lines if isinstance(line.statement, s.SetPosition)]:
            return _NetworkText(_replaced(self.text, [(line, "") for line in old]), self.number).with_positions(places)
        pins = "; ".join(f"position {name_text(v)}: {x:g}, {y:g}" for v, (x, y) in places.items())
        in_place = self._with_the_graph(pins)
        with suppress(BnsymError):
            if graph_view.ending(in_place, self.number).network.positions.keys() == places.keys():
                return in_place
        return self.below(self.lines, pins)

    def _with_the_graph(self, statement: str) -> str:
        """After the last of the edges that come before any question."""
        graphs = [line for line in self._opening if isinstance(line.statement, s.AddGraph)]
        return self.below(graphs or self._opening, statement)

    def below(self, lines: Sequence[ScriptLine], statement: str) -> str:
        """On a line of its own, after the last of these and any comment beside it."""
        if not lines:
            return f"{self.text.rstrip()}\n{statement}\n".lstrip("\n")
        end = lines[-1].source.end
        while self.text[end - 1].isspace():  # a table takes in the end of its line
            end -= 1
        end += len(self.text[end:].partition("\n")[0])
        gap = "\n\n" if isinstance(lines[-1].statement, s.PastedTables | s.PastedData) else "\n"
        return f"{self.text[:end]}{gap}{statement}{self.text[end:]}"

    def _without_declaring(self, edge: Sequence[str], text: str) -> str:
        """A node that has gained an edge below needs its `node` statement no longer."""
        changes = []
        for line in self._opening if len(edge) == 2 else ():
            if isinstance(line.statement, s.AddGraph) and line.source.text.startswith("node "):
                others = [v for v in line.statement.nodes if v not in edge]
                if len(others) < len(line.statement.nodes):
                    changes.append((line, self._graph_text([], others)))
        return _replaced(text, changes)

    def _without(self, nodes: Sequence[str]) -> str:
        """Each statement that gives the node or the edge is written again with the rest of what it gave."""
        gone, changes = set(nodes), []
        for line in self.lines:
            match line.statement:
                case s.AddGraph(named, edges, confounded=(), is_whole=False, lines=lines, over=()):
                    kept = [edge for edge in (*edges, *lines) if not gone <= set(edge)]
                    if len(kept) < len(edges) + len(lines) or (len(gone) == 1 and gone <= set(named)):
                        elsewhere = self._named_apart_from(line) | (gone if len(gone) == 1 else set())
                        changes.append((line, self._graph_text(kept, [v for v in named if v not in elsewhere])))
                case s.SetPosition(v) | s.SetStates(v) | s.SetLabel(v) if gone == {v}:
                    changes.append((line, ""))
        return _replaced(self.text, changes)

    def _named_apart_from(self, line: ScriptLine) -> set[str]:
        earlier = itertools.takewhile(lambda other: other is not line, self.lines)
        return {v for other in earlier if isinstance(other.statement, s.AddGraph) for v in other.statement.nodes}

    def _graph_text(self, edges: Sequence[tuple[str, str]], nodes: Sequence[str]) -> str:
        """Those of `nodes` that no edge touches are declared."""
        chains: list[list[str]] = []
        for u, v in edges:
            if chains and chains[-1][-1] == u:
                chains[-1].append(v)
            else:
                chains.append([u, v])
        alone = [v for v in dict.fromkeys(nodes) if not any(v in edge for edge in edges)]
        statements = [self.arrow.join(map(name_text, chain)) for chain in chains]
        return "; ".join([*statements, f"node {names_text(alone)}"] if alone else statements)


def _replaced(text: str, changes: Sequence[tuple[ScriptLine, str]]) -> str:
    """A statement that is deleted takes its semicolon with it, and its line if that is then empty."""
    for line, new in reversed(changes):
        before, after = text[: line.source.start], text[line.source.end :]
        if not new:
            after = re.sub(r"\A[ \t]*;[ \t]*", "", after)
            if re.match(r"[ \t]*(#|\n|\Z)", after):
                before = re.sub(r"[ \t]*;[ \t]*\Z", "", before)
            if not before or before.endswith("\n"):
                after = re.sub(r"\A[ \t]*\n?", "", after)
        text = before + new + after
    return text


def _graph(network: Network) -> tuple[set[str], set[object]]:
    edges = map(frozenset, network.edges) if network.is_undirected else network.edges
    return set(network.parents), set(edges)

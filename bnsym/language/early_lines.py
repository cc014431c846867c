"""The states, label or position of a node may be given above the line that makes it. Such a line waits for its node."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from bnsym.language import statements as s
from bnsym.language.script import ScriptLine


class EarlyLines:
    def __init__(
        self, knows: Callable[[str], bool], add_node: Callable[[str], None], execute: Callable[[ScriptLine], None]
    ) -> None:
        self._knows, self._add_node, self._execute = knows, add_node, execute
        self.waiting: dict[str, list[ScriptLine]] = {}  # by the name of a node

    def run(self, line: ScriptLine) -> None:
        """Executes the line, with those that waited for it; or else keeps it waiting."""
        statement = line.statement
        if by_node := _by_node(statement):
            for name, own in by_node:
                self.waiting.setdefault(name, []).append(line._replace(statement=own))
            self._release(name for name, _ in by_node if self._knows(name))
            return
        for name in filter(self.waiting.__contains__, _in_a_table(line) if self.waiting else ()):
            with line.source.blamed():
                self._add_node(name)
            self._release([name])
        if isinstance(statement, s.SetLogical):
            self._execute(line._replace(statement=statement.graph))
            self._release(statement.graph.nodes)
        elif not isinstance(statement, s.Edit | s.Presentation | s.SetNotation | s.Data):
            self.release_all()
        self._execute(line)
        if isinstance(statement, s.AddGraph):
            self._release(statement.nodes)
            if statement.over or any("[" in name for name in statement.nodes):  # it may have made a family
                self._release(list(filter(self._knows, self.waiting)))

    def add_nodes_with_states(self) -> None:
        for name, lines in self.waiting.items():
            if isinstance(lines[0].statement, s.SetStates):
                self._add_node(name)

    def release_all(self) -> None:
        """One whose node has still not come is refused as it is executed."""
        self._release(list(self.waiting))

    def _release(self, names: Iterable[str]) -> None:
        for name in names:
            for line in self.waiting.pop(name, ()):
                self._execute(line)


def _by_node(statement: s.Statement) -> list[tuple[str, s.Statement]]:
    """What it says of each node, if it is of a kind that can wait."""
    match statement:
        case s.SetStates(node) | s.SetLabel(node) | s.SetPosition(node):
            return [(node, statement)]
        case s.Hidden(nodes):
            return [(name, s.Hidden((name,))) for name in nodes]
        case s.SharedStates(nodes, states):
            return [(name, s.SetStates(name, states)) for name in nodes]
    return []


def _in_a_table(line: ScriptLine) -> Iterable[str]:
    """The names in a table or a potential, which needs no edge to make its nodes."""
    match line.statement:
        case s.SetPotential(_, scope):
            return scope
        case s.SetEntry(probability):
            return (mention.name for mention in probability.event + probability.given)
        case s.PastedTables():
            return (word[0] for word in re.finditer(r"\w+", line.source.text))
    return ()

"""What the statements of one run cost together, where each costs as much as all that came before it."""

from collections.abc import Sequence

from bnsym import limits
from bnsym.graphs.dag import Dag
from bnsym.language.script import ScriptLine
from bnsym.language.statements import Observation

_MOST_EXPLAINED = 100  # statements of evidence


class Workload:
    def __init__(self, lines: Sequence[ScriptLine] = ()) -> None:
        evidence = [line for line in lines if isinstance(line.statement, Observation)]
        if len(evidence) > limits.OBSERVATIONS.most:
            with evidence[limits.OBSERVATIONS.most].source.blamed():
                limits.OBSERVATIONS.enforce(len(evidence), "this sheet", "Observe several nodes in one statement.")
        self.explains_evidence = len(evidence) <= _MOST_EXPLAINED
        self._graph: Dag | None = None
        self._nodes = 0

    def count_graph(self, graph: Dag) -> None:
        """Of a question, whose answer keeps it."""
        if graph is not self._graph:
            self._graph = graph
            self._nodes += len(graph.order)
            fix = "Change the graph less often between questions, or split the sheet."
            limits.GRAPHS.enforce(self._nodes, "this sheet", fix)

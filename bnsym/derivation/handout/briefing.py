"""Which givens to state before each question, so that each is stated once, and before it is needed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from bnsym.derivation.answer import Answer
from bnsym.derivation.figures import WHOLE
from bnsym.derivation.handout import givens
from bnsym.document.blocks import Block
from bnsym.document.maths import Numeral, Variable
from bnsym.document.options import Options
from bnsym.kernel.terms import Index, State, Symbol
from bnsym.model.network import Network

_MOST_ROWS = 150  # of all the tables; past this, a question gets only those that it could need


class Briefing:
    """It looks at what is asked and never at the result, so the givens of a yes are those of a no.

    A handout states everything. Outside one, a solution has its own figure, and only the tables are stated.
    """

    def __init__(self, answers: Sequence[Answer], options: Options, handout: bool) -> None:
        self.options, self.handout = options, handout
        self._numeric = {id(answer.network) for answer in answers if self._needs_tables(answer)}
        self._graph: Network | None = None
        self._tables: Network | None = None
        self._stated: dict[str, None] = {}  # the nodes whose tables have been given
        self._symbols: list[Block] = []

    def before(self, answer: Answer) -> list[Block]:
        network, blocks = answer.network, []
        new = not (self._graph and givens.same_graph(self._graph, network))
        if answer.kind == "network":
            self._shown(answer, new)
            return []
        if new and not answer.states_its_network:
            if self.options.questions_only or (self.handout and len(network.parents) <= WHOLE):
                blocks += givens.graph(network, first=self._graph is None)
            self._begin(network)
        beside_graph = new and self.handout and id(network) in self._numeric and network.derived(_is_small)
        if beside_graph or self._needs_tables(answer):
            blocks += self._numbers(answer)
        return blocks

    def _needs_tables(self, answer: Answer) -> bool:
        """Whether a claim was judged in the tables depends on whether it is true. Whether it has a number does not."""
        if self.handout and answer.kind in ("check", "equation"):
            return bool(answer.network.tables) and any(isinstance(p, Numeral | Symbol) for p in _pieces(answer))
        return answer.uses_tables

    def _begin(self, network: Network) -> None:
        self._graph, self._tables, self._stated, self._symbols = network, None, {}, []

    def _shown(self, answer: Answer, new: bool) -> None:
        """What `show` prints of a whole network need not be given again."""
        network = answer.network
        if getattr(answer, "some", ()) or len(network.parents) > givens.LARGEST_DRAWN:
            return
        if new:
            self._begin(network)
        self._tables = network
        self._stated = {v: None for v in network.dag.order if not givens.is_large(network, v, self.options)}

    def _numbers(self, answer: Answer) -> list[Block]:
        network, options, blocks = answer.network, self.options, []
        needed: Sequence[str] = network.dag.order
        if not network.derived(_is_small):
            if not self.handout:
                return []
            named = (piece[0] for piece in _pieces(answer) if isinstance(piece, Variable | Index | State))
            needed = network.dag.sorted(network.dag.ancestors(named)) or needed
            if not options.questions_only and _rows(network, needed) > _MOST_ROWS:
                return []
        if self._tables and self._tables is not network:
            blocks += givens.changes(self._tables, network, list(self._stated), options)
        blocks += givens.tables(network, [v for v in needed if v not in self._stated], options)
        self._tables = network
        self._stated |= {v: None for v in needed if v in network.tables}
        if self.handout:
            symbols = givens.unknowns(network) + (givens.thetas(network, needed) if self._needs_tables(answer) else [])
            blocks += [sentence for sentence in symbols if sentence not in self._symbols]
            self._symbols = symbols
        return blocks


def _is_small(network: Network) -> bool:
    return _rows(network, network.dag.order) <= _MOST_ROWS


def _rows(network: Network, some: Sequence[str]) -> int:
    return sum(network.size(network.parents[v]) for v in some if v in network.tables)


def _pieces(answer: Answer) -> Iterator[object]:
    """Every part of the exercise as it is printed, down to each name and number."""
    todo: list[object] = [answer.question(), list(answer.premises())]
    for piece in todo:
        yield piece
        todo += piece if isinstance(piece, tuple | list) else ()

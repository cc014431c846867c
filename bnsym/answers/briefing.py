"""Which givens to state before each question, so that each is stated once, and before it is needed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from bnsym import trees
from bnsym.answers.worked_question import WorkedQuestion
from bnsym.document.blocks import Block, Figure, Paragraph, Text
from bnsym.document.maths import Numeral, Outcome, Variable
from bnsym.document.options import Options
from bnsym.document.wording import paragraph, say
from bnsym.explain import givens
from bnsym.explain.figures import LARGEST_DRAWN, WHOLE, captioned
from bnsym.kernel.terms import Index, State, Symbol
from bnsym.model import learnt_rows
from bnsym.model.members import differ_in_size
from bnsym.model.network import Network, same_graph
from bnsym.model.tables import distinct, is_numeric

_MOST_ROWS = 150  # of all the tables; past this, a question gets only those that it could need


class Briefing:
    """It looks at what is asked and never at the result, so the givens of a yes are those of a no.

    A handout states everything. Outside one, a solution has its own figure, and only the tables are stated.
    """

    def __init__(self, answers: Sequence[WorkedQuestion], options: Options, handout: bool) -> None:
        self.options, self.handout = options, handout
        self._numeric = {id(a.network) for a in answers if not a.tables_are_an_aside and self._needs_tables(a)}
        self._first = True
        self._graph: Network | None = None
        self._has_graph = False  # if not, only the variables of that network were given
        self._in_view = True  # whether no other network has been shown since
        self._tables: Network | None = None
        self._stated: dict[str, None] = {}  # the nodes whose tables have been given
        self._symbols: list[Block] = []
        self._has_states = False  # whether they have been given
        self._opens_exercise = False
        self._has_prose = False
        self._cases: Sequence[Block] = ()  # as they were last stated
        self._has_estimates = options.questions_only  # whether the reader has the learnt tables, or has to find them
        self._are_estimates_new = False  # since the reader was last told to use any

    def begin_exercise(self) -> None:
        """Each exercise has its figure."""
        self._opens_exercise = True

    def after_prose(self) -> None:
        """The user's own words introduce the first network."""
        self._has_prose = True

    def before(self, answer: WorkedQuestion) -> list[Block]:
        blocks = self._givens(answer)
        if (cases := answer.cases()) and (cases != self._cases or self._opens_exercise):
            self._cases = cases
            blocks = [*blocks, *cases] if answer.is_exercise else blocks  # what only shows them does so itself
        if answer.learnt:
            self._has_estimates = self._are_estimates_new = True
            self._forget_tables(answer.learnt.derived(learnt_rows.nodes))
        self._first = self._opens_exercise = False
        if answer.states_its_network or answer.shows_another_network:
            self._in_view = False
        return blocks

    def _forget_tables(self, some: Sequence[str]) -> None:
        self._stated = {v: None for v in self._stated if v not in some}
        if self._tables:
            self._tables = self._tables.copy()
            self._tables.tables = {v: table for v, table in self._tables.tables.items() if v not in some}

    def _givens(self, answer: WorkedQuestion) -> list[Block]:
        if answer.states_its_network:
            return []
        network = answer.network
        new = not (self._graph and same_graph(self._graph, network) and answer.has_graph == self._has_graph)
        if not answer.is_exercise:
            self._shown(answer, new)
            return []
        beside_graph = (
            new and self.handout and not answer.learnt and id(network) in self._numeric and network.derived(_is_small)
        )
        with_tables = beside_graph or self._needs_tables(answer)
        is_in_verdict = answer.counts_as_binary and not self.options.questions_only
        with_states = with_tables or (_needs_states(answer) and not is_in_verdict)
        blocks = self._what_if(answer) if new else None
        if blocks is None:
            blocks = self._network(answer, new, with_states) if self.handout else []
            if new:
                self._begin(answer)
                self._has_states = with_states or not answer.has_graph
        self._in_view = True
        if self.handout and with_states and not self._has_states and self._is_stated(network):
            blocks.append(Paragraph(givens.only_states(network, network.dag.order)))
            self._has_states = True
        return blocks + self._numbers(answer) if with_tables else blocks

    def _network(self, answer: WorkedQuestion, new: bool, with_states: bool) -> list[Block]:
        network = answer.network
        if not new and self._in_view and not (self._opens_exercise and answer.has_graph):
            return []
        if not answer.has_graph:
            return givens.variables(network, after_graph=self._has_graph or not self._in_view)
        if not new:
            again = givens.graph_again(network)
            return [b for b in again if isinstance(b, Figure)] if self._in_view else again
        if self._is_stated(network):
            opening, graph = givens.graph(network, self._first or self._opens_exercise, with_states)
            is_introduced = self._opens_exercise or bool(answer.part.wording and network.name)
            is_long = givens.is_drawn_with_dots(network)  # its opening also gives its size
            is_introduced |= self._first and self._has_prose and not is_long
            if not (is_introduced and isinstance(graph, Figure)) or (is_long and (network.hidden or with_states)):
                return [opening, graph]
            facts = (givens.states if with_states else givens.hidden)(network, network.dag.order)
            facts += self._notation(answer) if with_states else []
            return [*([Paragraph(facts)] if facts else []), captioned(graph, network.name) if network.name else graph]
        return [] if self._first else givens.graph_in_words(network)

    def _notation(self, answer: WorkedQuestion) -> Text:
        """What a sign such as +e means, where no table will show it."""
        from bnsym.render.notation import Notation

        network = answer.network
        signed = (p for p in _pieces(answer) if isinstance(p, State) and network.states[p.var] == ("true", "false"))
        state = next(signed, None)
        if state is None or network.tables or Notation.of(self.options.notation).states != "signs":
            return []
        return say(" We write {} when {} is {}.", state, Variable(state.var), Outcome(*state))

    def _is_stated(self, network: Network) -> bool:
        is_drawn = network.is_open or len(network.parents) <= WHOLE or givens.is_drawn_with_dots(network)
        return self.options.questions_only or is_drawn

    def _what_if(self, answer: WorkedQuestion) -> list[Block] | None:
        """A small change to the graph in view, or to its states. The tables that still fit stay given."""
        before, network = self._graph, answer.network
        if not (before and self.handout and self._in_view and self._has_graph and answer.has_graph):
            return None
        if differ_in_size(before, network):
            self._graph = network
            self._stated = {v: None for v in self._stated if v in network.parents}
            return givens.resized(network)
        if self._opens_exercise or (rewiring := givens.rewiring(before, network)) is None:
            return None
        blocks: list[Block] = [Paragraph(rewiring)] if rewiring else []
        changed = [v for v in network.dag.order if before.states.get(v) != network.states[v]]
        if changed and self._has_states:
            blocks.append(paragraph("{}{}", "" if rewiring else "From here on, ", givens.only_states(network, changed)))
        self._graph = network
        self._stated = {v: None for v in self._stated if givens.same_shape(before, network, v)}
        return blocks

    def _needs_tables(self, answer: WorkedQuestion) -> bool:
        """Whether a solution speaks of the tables may depend on its verdict. Whether it could do so does not."""
        network = answer.network
        if self.handout and network.is_undirected and (answer.numbers_need_tables or answer.tables_are_an_aside):
            return any(potential.values for potential in network.declared_potentials.values())
        if self.handout and answer.numbers_need_tables:
            return bool(network.tables) and any(isinstance(p, Numeral | Symbol) for p in _pieces(answer))
        if self.handout and answer.tables_are_an_aside:
            return bool(network.tables) and is_numeric(network, network.parents)
        return answer.uses_tables

    def _begin(self, answer: WorkedQuestion) -> None:
        self._graph, self._has_graph = answer.network, answer.has_graph
        self._tables, self._stated, self._symbols = None, {}, []

    def _shown(self, answer: WorkedQuestion, new: bool) -> None:
        """What `show` prints of a whole network need not be given again."""
        network = answer.network
        if getattr(answer, "some", ()) or len(network.parents) > LARGEST_DRAWN:
            self._in_view = self._in_view and not new
            return
        self._in_view = True
        if new:
            self._begin(answer)
        self._tables, self._has_states = network, True
        self._stated = {v: None for v in network.dag.order if not givens.is_large(network, v, self.options)}

    def _needed(self, answer: WorkedQuestion) -> Sequence[str]:
        """The nodes whose tables are to be on the page."""
        network = answer.network
        if network.derived(_is_small):
            return network.dag.order
        if not self.handout or answer.tables_are_an_aside:
            return []
        named = [piece.name for piece in _pieces(answer) if isinstance(piece, Variable)]
        named += [piece.var for piece in _pieces(answer) if isinstance(piece, Index | State)]
        needed = network.dag.sorted(network.dag.ancestors(network.parents.keys() & named)) or network.dag.order
        return needed if self.options.questions_only or _rows(network, needed) <= _MOST_ROWS else []

    def _numbers(self, answer: WorkedQuestion) -> list[Block]:
        """A what-if is stated even where the tables are too large to print."""
        network, options, blocks = answer.network, self.options, list[Block]()
        if network.is_undirected:
            return self._potentials(network)
        needed, learnt = self._needed(answer), network.derived(learnt_rows.nodes)
        if learnt and self._has_estimates:
            # Estimates are never stated. An entry that is typed over them is told as a what-if.
            network = network.derived(learnt_rows.as_typed)
            before = self._tables or Network.of(network.parents, network.states)
            self._tables, self._stated = before.derived(learnt_rows.as_typed), self._stated | dict.fromkeys(learnt)
            if self._are_estimates_new:
                blocks.append(paragraph("From here on, use the latest estimates."))
                self._are_estimates_new = False
        if self._tables and self._tables is not network:
            coming, old = set(needed), self._tables.tables
            others = (v for v, table in old.items() if table is not network.tables.get(v) or v in network.shared)
            touched = self._stated | {v: None for v in others if v not in coming}
            kept = [v for v in touched if v in network.parents and givens.same_shape(self._tables, network, v)]
            blocks += givens.changes(self._tables, network, kept, options)
        blocks += givens.tables(network, [v for v in distinct(network, needed) if v not in self._stated], options)
        self._tables = network
        self._stated |= {v: None for v in needed if v in network.tables}
        if self.handout and needed:
            symbols = givens.unknowns(network)
            # A posterior with no numbers seldom has a θ in its solution, and explains any that it has.
            is_in_factors = answer.kind == "probability" and not network.tables and not options.questions_only
            if self._needs_tables(answer) and not is_in_factors:
                # Which rows have no data is for the student to find.
                unsaid = [*answer.unused_tables, *(learnt if options.questions_only else ())]
                symbols += givens.thetas(answer.network, [v for v in needed if v not in unsaid])
            blocks += [sentence for sentence in symbols if sentence not in self._symbols]
            self._symbols = symbols
        return blocks

    def _potentials(self, network: Network) -> list[Block]:
        from bnsym.explain.undirected.givens import statement

        blocks = statement(network, self._tables, self.options)
        self._tables = network
        if self.handout:
            symbols = givens.unknowns(network)
            blocks += [sentence for sentence in symbols if sentence not in self._symbols]
            self._symbols = symbols
        return blocks


def _needs_states(answer: WorkedQuestion) -> bool:
    """A node with one state is independent of everything, whatever the graph says."""
    if answer.uses_states or answer.network.of_graph(_has_a_constant):
        return True
    return any(isinstance(piece, State | Numeral) for piece in _pieces(answer))


def _has_a_constant(network: Network) -> bool:
    return any(len(states) == 1 for states in network.states.values())


def _is_small(network: Network) -> bool:
    if len(network.tables) - len(network.shared) > _MOST_ROWS:  # each has a row
        return False
    return _rows(network, network.dag.order) <= _MOST_ROWS


def _rows(network: Network, some: Sequence[str]) -> int:
    return sum(network.size(network.parents[v]) for v in distinct(network, some) if v in network.tables)


def _pieces(answer: WorkedQuestion) -> Iterator[object]:
    """Every part of the exercise as it is printed, down to each name and number."""
    return trees.walk([answer.question(), list(answer.premises())])

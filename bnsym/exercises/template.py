"""A teacher's sheet, taken apart into what stays and what can be redrawn."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple, TypeAlias, cast

from bnsym import trees
from bnsym.answers import printed_names
from bnsym.answers.pasted_tables import TableReader
from bnsym.errors import BnsymError
from bnsym.exercises.new_cases import GivenCases
from bnsym.exercises.new_evidence import Alternative, alternatives
from bnsym.exercises.new_numbers import Numbers
from bnsym.exercises.question_text import probability_text
from bnsym.formats.case_tables import case_table
from bnsym.kernel.records import node
from bnsym.kernel.terms import Value
from bnsym.language import events, family_entries, resolve
from bnsym.language import statements as s
from bnsym.language.parser import parse
from bnsym.language.script import ScriptLine
from bnsym.language.writer import network_text
from bnsym.model import tables
from bnsym.model.network import Key, Network
from bnsym.session import Session

_LARGEST_JOINT = 256  # entries of a joint table that is redrawn
TableId: TypeAlias = tuple[int, str]  # which network of the sheet, and which node


@node
class GivenNumbers(NamedTuple):
    """A statement that gives some of the numbers of a row."""

    head: str  # what stands before them
    table: TableId
    key: Key
    row: Numbers
    places: Sequence[int]


@node
class QuestionChoices(NamedTuple):
    network: int
    alternatives: Sequence[Alternative]
    introduced: bool  # by prose, which may speak of its evidence


TemplatePiece: TypeAlias = str | GivenNumbers | QuestionChoices | GivenCases


class Template:
    """Comments are left out, as they may quote the teacher's own answers."""

    def __init__(self, lines: Sequence[ScriptLine]) -> None:
        self.pieces: list[TemplatePiece] = []
        self.paragraphs: list[str] = []  # of prose
        self.worked: set[TableId] = set()  # the tables whose numbers a check or an equation may use
        self.cases: list[GivenCases] = []  # of the `data` statements so far
        self._data = (case_table(line) for line in lines if isinstance(line.statement, s.Data))
        self._session, self._network = Session(ask=False), 0
        self._waiting: list[tuple[s.Statement, str, str]] = []  # statements, with what separates each from the next
        questions = sum(1 for line in lines if isinstance(line.statement, s.Question))
        introduced = worded = False
        for statement, text, gap in _statements(lines):
            if isinstance(statement, s.NewNetwork | s.Question):
                self._catch_up()
            if isinstance(statement, s.Question):
                for cases in self.cases[-1:]:
                    cases.use_with(self._session.network)
                    cases.is_learnt_from |= statement.changes_tables
                self.pieces += [self._question(statement, text, introduced or worded), gap]
                introduced &= gap == "\n"
                worded &= statement.name == "show"
            else:
                self._waiting.append((statement, text, gap))
            if isinstance(statement, s.ProseLine):
                self.paragraphs.append(statement.text)
                opens_a_solution = any(isinstance(before, s.NewPart) for before, _, _ in self._waiting)
                if opens_a_solution or not (statement.key_only and self._hold_last_question()):
                    introduced = True
            elif isinstance(statement, s.NewPart) and statement.wording:
                self.paragraphs.append(statement.wording)
                worded = True
            elif isinstance(statement, s.NewExercise) and statement.title:
                self.paragraphs.append(statement.title)
            elif isinstance(statement, s.NewNetwork | s.AddGraph):
                if isinstance(statement, s.NewNetwork):
                    self._network += 1
                introduced &= questions == 1 or any(isinstance(piece, QuestionChoices) for piece in self.pieces)
        self._catch_up()
        for cases in self.cases:
            cases.read()
        del self._session, self._data

    def _hold_last_question(self) -> bool:
        """Whether prose in the key comes straight after a question, and so may speak of its evidence and its answer."""
        if not self.pieces or not all(isinstance(statement, s.ProseLine) for statement, _, _ in self._waiting):
            return False
        question = self.pieces[-2]
        if isinstance(question, QuestionChoices):
            self.pieces[-2] = question._replace(introduced=True)
        return isinstance(question, QuestionChoices)

    def _catch_up(self) -> None:
        """A row is known only when all the edits before a question have been made."""
        edits = (
            text + gap for statement, text, gap in self._waiting if not isinstance(statement, s.Presentation | s.Data)
        )
        self._session.run("".join(edits))
        self._session.settle()
        for statement, text, gap in self._waiting:
            if isinstance(statement, s.Data):
                self.cases.append(GivenCases(next(self._data)))
                self.pieces += [self.cases[-1], "\n"]
            elif isinstance(statement, s.PastedTables):
                self.pieces += self._pasted(statement) or [text, "\n\n"]
            elif isinstance(statement, s.SetNoisyOr):
                self.pieces += [*(self._noisy_or(statement) or [text]), gap]
            else:
                self.pieces += [(isinstance(statement, s.SetEntry) and self._entry(statement)) or text, gap]
        self._waiting = []

    def _pasted(self, pasted: s.PastedTables) -> list[TemplatePiece]:
        """A line for each entry. Empty if there is one that cannot be redrawn."""
        if joint := self._session.network.joint:
            settings = (tuple(map(s.Mention, joint.scope, key)) for key in joint.entries)
            return _in_lines([self._joint_entry(s.TypedProbability(setting)) for setting in settings])
        try:
            readers = [TableReader(self._session.network, table) for table in pasted.tables]
            entries = [self._entry(entry) for reader in readers for entry, _ in reader.entries()]
        except BnsymError:  # the network has changed since
            return []
        return _in_lines(entries)

    def _noisy_or(self, statement: s.SetNoisyOr) -> list[TemplatePiece]:
        """Empty if it has a symbol. Each strength is redrawn as if it were a row of two."""
        values = [*statement.strengths, *([] if statement.leak is None else [statement.leak])]
        heads = [f"{probability_text(statement.probability)} = noisy_or(", *(", " for _ in statement.strengths[1:])]
        table, pieces = (self._network, statement.probability.event[0].name), list[TemplatePiece]()
        for number, (head, value) in enumerate(zip([*heads, ", leak="], map(resolve.formula, values))):
            if not isinstance(value, Fraction):
                return []
            pieces.append(GivenNumbers(head, table, (str(number),), (value, 1 - value), [0]))
        return [*pieces, ")"]

    def _joint_entry(self, probability: s.TypedProbability, is_list: bool = False) -> GivenNumbers | None:
        """The whole table is redrawn as if it were one row."""
        network = self._session.network
        if network.size(network.parents) > _LARGEST_JOINT:
            return None
        joint, named = network.require_joint(), {network.node(m.name): m for m in probability.event}
        row = tuple(value for value in joint.values(network.states) if isinstance(value, Fraction))
        keys = {key: i for i, key in enumerate(network.settings(joint.scope))}
        choices = (network.states[v] if is_list else [_state(network, mention)] for v, mention in named.items())
        settings = (dict(zip(named, states)) for states in itertools.product(*choices))
        places = [keys[tuple(setting[v] for v in joint.scope)] for setting in settings]
        head = f"{probability_text(probability)} = "
        return GivenNumbers(head, (self._network, ""), (), row, places) if len(row) == len(keys) else None

    def _entry(self, entry: s.SetEntry) -> GivenNumbers | None:
        """None if its row has a symbol, or if its table has been dropped since."""
        network = self._session.network
        entry = printed_names.resolved(entry, network)
        if network.joint:
            return self._joint_entry(entry.probability, is_list=len(entry.values) > 1)
        typed = probability_text(entry.probability)
        with suppress(BnsymError, KeyError):
            entry = family_entries.of_its_first_member(entry, network)
            (event,) = entry.probability.event
            v, values = network.node(event.name), list(map(resolve.formula, entry.values))
            setting = {network.node(mention.name): _state(network, mention) for mention in entry.probability.given}
            key = tuple(setting[p] for p in network.parents[v])
            row = tuple(value for value in tables.row(network, v, key) if isinstance(value, Fraction))
            places = range(len(values)) if len(values) > 1 else [network.states[v].index(_state(network, event))]
            if len(row) == len(network.states[v]) and [row[i] for i in places if i < len(row)] == values:
                return GivenNumbers(f"{typed} = ", (self._network, v), key, row, places)
        return None

    def _question(self, question: s.Question, text: str, introduced: bool) -> QuestionChoices:
        session = self._session
        network = session.network
        with suppress(BnsymError):  # it may call a factor of an earlier solution
            question = cast(s.Question, session.resolved(question, text))
        if question.name in ("check", "equation") and network.tables and any(trees.find(question.parts, Value)):
            mentions = () if network.is_open else trees.find(question.parts, s.Mention)
            named = [network.node(mention.name.rstrip("′")) for mention in mentions] or network.parents
            self.worked.update((self._network, v) for v in network.dag.ancestors(named))
        has_event = any(map(events.is_compound, trees.walk(question.parts)))
        is_kept = session.observed or session.scope.evidence or session.scope.assumptions or has_event or network.joint
        others = [] if is_kept or network.families else alternatives(question, network)
        own = others[0]._replace(text=text) if others else Alternative(text, text)
        return QuestionChoices(self._network, [own, *others[1:]], introduced)


def _in_lines(entries: Sequence[GivenNumbers | None]) -> list[TemplatePiece]:
    """Empty if there is one that cannot be redrawn."""
    pieces: list[TemplatePiece] = []
    for entry in entries:
        if entry is None:
            return []
        pieces += [entry, "\n"]
    return pieces


def _statements(lines: Sequence[ScriptLine]) -> Iterator[tuple[s.Statement, str, str]]:
    """With a loaded network written out, so that a variant stands alone."""
    for line in lines:
        after = line.source.sheet[line.source.end : line.stop]
        gap = "\n\n" if re.search(r"\n.*\n" if isinstance(line.statement, s.ProseLine) else r"\n\s*\n", after) else "\n"
        if isinstance(line.statement, s.Load):
            loader = Session(ask=False)
            loader.run(line.source.text, folder=line.folder)
            yield from ((statement, source.text, "\n") for statement, source in parse(network_text(loader.network)))
        elif isinstance(line.statement, s.NewPart) and not line.source.text:  # [2 marks], after its question
            yield line.statement, f"part {line.statement.marks}", "\n"
        elif not isinstance(line.statement, s.Title):
            yield line.statement, line.source.text, gap


def _state(network: Network, mention: s.Mention) -> str:
    return network.state(network.node(mention.name), True if mention.state is None else mention.state)

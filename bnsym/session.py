"""Runs statements. The command line, the REPL, notebooks and the LaTeX package are all shells on this."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from bnsym import files, formats, limits, questions, trees
from bnsym.answers import printed_names
from bnsym.answers.answer import Answer, Scope
from bnsym.answers.outline import SheetOutline
from bnsym.answers.sheet import Exercise, Item, Note, Prose, Sheet
from bnsym.characters import printable
from bnsym.errors import BnsymError, require_characters
from bnsym.kernel.independence import Independence
from bnsym.kernel.terms import Definition
from bnsym.language import cycles, events, family_names, repeated_values, script, what_ifs
from bnsym.language import statements as s
from bnsym.language.early_lines import EarlyLines
from bnsym.language.parser import Source, parse
from bnsym.language.resolve import node_sets
from bnsym.language.script import ScriptLine
from bnsym.language.stray_words import StrayWords
from bnsym.language.workload import Workload
from bnsym.model.members import require_sizes
from bnsym.model.network import Network

_NEED_NO_CHECKED_EDGES = (
    s.SetEntry | s.SetNoisyOr | s.SetLogical | s.Hidden | s.SetStates | s.SetLabel | s.SetPosition | s.ProseLine
)

if TYPE_CHECKING:
    from bnsym.formats.case_tables import CaseTable
    from bnsym.language.editor import Editor


class Remark(Note):
    """What a statement did. It may give an answer away, so it is shown only to those who ask for it."""


class Echo(Note):
    """What an entry was changed from. It is shown as the entry is typed, and is no part of the sheet."""


class _Checkpoint(NamedTuple):
    """All that there was before some line. It costs nothing to keep, as no network was being edited."""

    title: str
    notation: tuple[str, ...]
    scope: Scope
    observed: Mapping[str, str | None]
    outline: SheetOutline
    items: int


class Session:
    """`run` and `open` put new values in place of the old, so a shallow copy of a session is a snapshot of it."""

    def __init__(self, network: Network | None = None, ask: bool = True, interactive: bool = False) -> None:
        self.ask = ask  # if not, questions are passed over
        self.interactive = interactive  # if so, `run` returns remarks too
        self.watch: Callable[[str], None] | None = None  # is told what is being done
        self.title = ""
        self.notation: tuple[str, ...] = ()
        self.observed: Mapping[str, str | None] = {}
        self.outline = SheetOutline()
        self.items: list[Item] = []
        self.lines: list[ScriptLine] = []  # the statements that stand
        self.inputs: frozenset[Path] = frozenset()  # the files that were opened or loaded, even if that was undone
        self.loaded_sessions: Mapping[Path, Session] = {}  # what ran in each file that a `load` names
        self._loaded: frozenset[Path] = frozenset()  # those of them whose statements are not among the lines
        self._checkpoints: list[_Checkpoint | None] = []  # one for each line
        self._scope = Scope(network or Network())
        self._editor: Editor | None = None  # while the network is being changed
        self._unchecked: list[tuple[s.AddGraph, Source]] = []  # since the edges were last checked; empty between runs
        self._workload = Workload()
        self._loading: tuple[Path, ...] = ()  # the sheets that are loading this one

    @property
    def network(self) -> Network:
        return self._editor.network if self._editor else self._scope.network

    @property
    def scope(self) -> Scope:
        return self._scope._replace(network=self.network)

    def sheet(self, remarks: bool = False) -> Sheet:
        items = [item for item in _shown(self.items, remarks) if not isinstance(item, Echo)]
        if self.outline.waiting:
            items.append(Note("The last part has no question, so it is left out."))
        return Sheet(self.title, items)

    def run(
        self, text: str, file: str = "<input>", first_line: int = 1, folder: Path = Path(), typed: bool = False
    ) -> list[Item]:
        """Returns the new items. After an error or an interrupt, nothing has changed."""
        return self.run_lines(script.lines_of(parse(text, file, first_line, questions.usage), folder), typed)

    def run_lines(self, new: Sequence[ScriptLine], typed: bool = False) -> list[Item]:
        kept, lines = script.standing(self.lines, new, typed)
        draft = self._draft()
        draft._remember_loaded(line.loaded for line in new if line.loaded)
        undone = draft._undo(kept) if kept < len(self.lines) else []
        old = len(draft.items)
        draft._run(lines, StrayWords(lines))
        vars(self).update(vars(draft))
        return _shown([*undone, *self.items[old:]], self.interactive)

    def open(self, path: Path, data: bytes | None = None) -> list[Item]:
        """Runs a sheet, or takes a network from a file in another format."""
        content = formats.read(files.read_bytes(path) if data is None else data, str(path))
        if isinstance(content, str):
            items = self.run(content, str(path), folder=path.parent)
            self.inputs |= {path.absolute()}
            return items
        network, notes = content
        self.settle()
        draft = self._draft()
        draft._record(ScriptLine.loading(path))
        draft._remember_loaded([path])
        draft._begin(_named(network, path) if self.interactive else network)
        draft.items += map(Note, notes)
        new = draft.items[len(self.items) :]
        vars(self).update(vars(draft))
        return new

    def settle(self) -> None:
        """Ends the edits, as a question does: an entry that is given again after this is a what-if."""
        recipe = self._scope.recipe
        self._scope, self._editor = self.scope._replace(recipe=recipe and recipe.settled()), None

    def afresh(self) -> Session:
        """A session with this network, and with nothing asked or observed yet."""
        session = Session()
        session._scope, session.inputs = self.scope._replace(evidence=()), self.inputs
        return session

    def with_data(self, table: CaseTable) -> Session:
        session = self.afresh()
        session._scope = session._scope._replace(data=table)
        return session

    def with_network(self, network: Network) -> Session:
        """Of all that was said, it keeps only the data."""
        session = self.afresh()
        session._scope = Scope(network, data=self._scope.data)
        return session

    def save(self, path: Path) -> None:
        """Writes a sheet that gives the same answers. It may replace the one that was opened, as it holds its lines."""
        from bnsym import overwriting

        overwriting.protect_inputs(path, self._loaded)
        files.write(path, script.sheet_text(self.lines, path.parent))

    def _remember_loaded(self, paths: Iterable[Path]) -> None:
        self._loaded |= {path.absolute() for path in paths}
        self.inputs |= self._loaded

    def _draft(self) -> Session:
        draft = copy.copy(self)
        draft.items, draft.lines, draft._checkpoints = [*self.items], [*self.lines], [*self._checkpoints]
        draft._unchecked = []
        draft._editor = self._editor.copy() if self._editor else None
        return draft

    def _record(self, line: ScriptLine, pending: bool = False) -> None:
        now = _Checkpoint(self.title, self.notation, self._scope, self.observed, self.outline, len(self.items))
        self._checkpoints.append(None if self._editor or pending else now)
        self.lines.append(line)

    def _undo(self, kept: int) -> list[Item]:
        """Goes back to a checkpoint, and then through the edits since: no question is asked, nor file read, again."""
        start = kept
        while (checkpoint := self._checkpoints[start]) is None:
            start -= 1
        again, undone = self.lines[start:kept], self.lines[kept:]
        self.title, self.notation, self._scope, self.observed, self.outline, items = checkpoint
        self._editor = None
        del self.items[items:], self.lines[start:], self._checkpoints[start:]
        self._run(again)
        return [Remark(f"Undone: {' '.join(line.source.text.split())}") for line in reversed(undone)]

    def _run(self, lines: Sequence[ScriptLine], words: StrayWords | None = None) -> None:
        self._workload = Workload(lines)
        try:
            self._run_in_order(lines, words)
        finally:  # a cycle comes before any later error, and may well be its cause
            self._check_edges()

    def _run_in_order(self, lines: Sequence[ScriptLine], words: StrayWords | None) -> None:
        early = EarlyLines(self.knows, self._add_node, self._execute)
        for i, group in enumerate(repeated_values.grouped(lines, self._is_entry), 1):
            if self.watch:
                self.watch(f"Statement {i:,} of {len(lines):,}: {group[0].source.text}")
            line = repeated_values.joined([words.checked(each, self.network) for each in group] if words else group)
            self._record(line, pending=bool(early.waiting))
            early.run(line)
        if self.interactive and not self.network.edges and not self.network.families:
            early.add_nodes_with_states()  # at the prompt, the states of a joint table come a line before it
        early.release_all()

    def _add_node(self, name: str) -> None:
        self._edit().network.add_node(name)

    def _is_entry(self, entry: s.SetEntry) -> bool:
        try:
            _editor_of(self.network).apply(printed_names.resolved(entry, self.network, self.notation))
        except BnsymError:
            return False
        return True

    def knows(self, name: str) -> bool:
        return self.network.has(name) or family_names.knows(self.network, name)

    def _check_edges(self) -> None:
        graphs, self._unchecked = self._unchecked, []
        if graphs:
            cycles.refuse(self.network, graphs)

    def _execute(self, line: ScriptLine) -> None:
        with line.source.blamed():
            statement = self._with_members(line.statement)
        statement = self.resolved(statement, line.source.text)
        if isinstance(statement, s.AddGraph):
            if "_{" in line.source.text:
                statement = printed_names.with_known_subscripts(statement, self.network)
            self._unchecked.append((statement, line.source))
        elif not isinstance(statement, _NEED_NO_CHECKED_EDGES):
            self._check_edges()
        with line.source.blamed():
            if not line.loaded:  # the name of a file need not be text
                require_characters(line.source.text)
            match statement:
                case s.ProseLine(text, True) if text and self.outline.waiting:
                    self.outline = self.outline.opening_with(text)
                case s.ProseLine(text, key_only) if text:
                    self.items.append(Prose(text, self._spoken_of(), key_only))
                case s.NewExercise(title):
                    self.outline = self.outline.after(statement)
                    self.items.append(Exercise(title, self._spoken_of()))
                case s.NewPart() | s.SetDetail():
                    self.outline = self.outline.after(statement)
                case s.Title(text):
                    self.title = text
                case s.SetNotation(words):
                    from bnsym.render.notation import Notation

                    Notation.of(words)
                    self.notation += words
                case s.NewNetwork(name):
                    self._begin(Network(name))
                case s.Load(path):
                    self._load(line.folder / path)
                case s.DataFile() | s.PastedData():
                    from bnsym.formats.case_tables import case_table

                    self._scope = self._scope._replace(data=case_table(line))  # read by the network of each question
                case s.Assume(claim):
                    self._assume(claim)
                case s.Observe() | s.SetLikelihood() | s.Forget():
                    self._observe(statement)
                case s.SetEntry() if self.interactive and statement.probability.event[0].name in self.network.parents:
                    self._enter_and_echo(statement)
                case _ if isinstance(statement, s.Edit):
                    self._change(statement)
                case _ if isinstance(statement, s.Question):
                    self._ask(statement, line.source)

    def _with_members(self, statement: s.Statement) -> s.Statement:
        """An edit keeps its ranges, as it is made again at each size."""
        if isinstance(statement, s.Forget) and statement.nodes and self.network.sizes.keys() >= set(statement.nodes):
            return s.Let(tuple((size, None) for size in statement.nodes))
        if isinstance(statement, s.Observe | s.SetLikelihood):
            require_sizes(self.network, "evidence for later questions")
        if isinstance(statement, s.Edit | s.Presentation | s.SetNotation | s.NewNetwork | s.Load | s.Assume):
            return statement
        return family_names.resolved(statement, self.network)

    def resolved(self, statement: s.Statement, text: str) -> s.Statement:
        """With its names read as the sheet has used them so far."""
        if isinstance(statement, s.Question):
            entries = (line.statement for line in self.lines if isinstance(line.statement, s.SetEntry))
            statement = printed_names.with_events(statement, text, self.network, entries)
        return printed_names.resolved(statement, self.network, self.notation, self._named_factors)

    def _named_factors(self) -> Sequence[Definition]:
        """Of the latest solution on this network that names any."""
        answers = (item for item in reversed(self.items) if isinstance(item, Answer) and item.network is self.network)
        return next(filter(None, (answer.named_factors() for answer in answers)), ())

    def _spoken_of(self) -> Network:
        """Words that come before any node are about the network that the next lines build."""
        return self.network if self.network.parents else self._edit().network

    def _edit(self) -> Editor:
        self._editor = self._editor or _editor_of(self._scope.network)
        return self._editor

    def _change(self, edit: s.Edit) -> None:
        from bnsym.language import edit_notes, family_editor

        if self._scope.assumes and isinstance(edit, s.AddGraph) and (edit.edges or edit.confounded):
            raise BnsymError("edges cannot be mixed with assume", "Start afresh with network Name.")
        if self._scope.assumes and (isinstance(edit, s.SetPotential) or (isinstance(edit, s.AddGraph) and edit.lines)):
            raise BnsymError("an undirected network cannot be mixed with assume", "Start afresh with network Name.")
        is_factorization = isinstance(edit, s.AddGraph) and edit.is_whole
        if is_factorization and (self._scope.assumes or self.network.has_arrows):
            fix = "To ask whether it holds, end it with ?. To give another network, start with network Name."
            raise BnsymError("this could be a question, or the factorization of a new network", fix, about="=")
        editor = self._edit()
        forced_before = len(editor.forced)
        ruled = list(editor.network.compact) if isinstance(edit, s.SetEntry | s.PastedTables) else []
        if self._scope.recipe or family_editor.begins_a_family(edit):
            recipe = self._scope.recipe or family_editor.FamilyRecipe(editor.network)
            recipe, editor, dropped = family_editor.edited(recipe, editor, edit, _apply)
            self._scope, self._editor = self._scope._replace(recipe=recipe), editor
        else:
            dropped = family_editor.make(editor, edit, _apply)
        self.items += map(Note, edit_notes.side_effects(editor, ruled, forced_before, dropped))
        for claim in self._scope.assumptions if isinstance(edit, s.Remove) else ():
            for v in (*claim.x, *claim.y, *claim.given):
                if not self.knows(v):
                    raise BnsymError(f"an assumption is about {v}, so it cannot be removed", about=v)
        self._keep_observations()

    def _enter_and_echo(self, entry: s.SetEntry) -> None:
        """Someone who meant to ask P(A) = 0.3? must see that the network has changed."""
        settled, v = self._scope.network, self.network.node(entry.probability.event[0].name)
        before = dict(self.network.tables.get(v, {})) if v in settled.tables else {}
        self._change(entry)
        network = self.network
        for key, row in before.items():
            if network.tables[v][key] is not row and what_ifs.is_changed(settled, network, v, key):
                self.items.append(Echo(f"Changed {what_ifs.change_text(settled, network, v, key)}."))

    def _keep_observations(self) -> None:
        if self.observed:
            from bnsym.answers import observations

            kept = {} if self.network.is_open else observations.surviving(self.network, self.observed)
            if lost := {v: state for v, state in self.observed.items() if v not in kept}:
                self.items.append(Note(f"No longer observed: {observations.text(lost)}."))
            self.observed = kept
        if before := self._scope.evidence:
            from bnsym.answers import evidence

            self._scope = self._scope._replace(evidence=evidence.surviving(self.network, before))
            if gone := [piece for piece in before if piece not in self._scope.evidence]:
                self.items.append(Note(f"No longer observed: {'; '.join(map(evidence.text, gone))}."))

    def _observe(self, statement: s.Observation) -> None:
        from bnsym.answers import evidence, observations

        network, before = self.network, self.observed
        seen = evidence.after(statement, network, evidence.Evidence(before, self._scope.evidence))
        was_partial = bool(self._scope.evidence)
        self.observed, self._scope = seen.observed, self._scope._replace(evidence=seen.partial)
        for v in self.observed:
            if v in network.hidden and v not in before:
                self.items.append(Note(f"{v} is hidden. What follows supposes that it could be observed."))
        now = f"Observed: {evidence.summary(seen)}." if any(seen) else "Nothing is observed."
        explains = self.ask and self._workload.explains_evidence and not (seen.partial or was_partial)
        if explains and (network.is_undirected or network.has_arrows):
            now += " " + observations.consequences(network, before, self.observed)
        if self.interactive or not (seen.partial or was_partial):  # on a page, each question states such evidence
            self.items.append(Remark(now))

    def _ask(self, question: s.Question, source: Source) -> None:
        self.settle()
        self.outline, parts = self.outline.asking(question)
        if not self.ask and not question.changes_tables:
            return
        self._workload.count_graph(self.network.dag)
        if self.observed:
            from bnsym.answers import observations

            answers = self._answers(observations.joined(question, self.network, self.observed))
            depends_on_evidence = questions.about(question.name).depends_on_evidence
            if unused := observations.left_out(question, self.network, self.observed, depends_on_evidence):
                answers[0].caveat = [*unused, " ", *answers[0].caveat] if answers[0].caveat else unused
        else:
            answers = self._answers(question)
        if learnt := answers[0].learnt:
            recipe = self._scope.recipe
            self._scope = self._scope._replace(network=learnt, recipe=recipe and recipe.with_estimates(learnt))
        if not self.ask:
            return
        for answer, part in zip(answers, parts):
            answer.part = part
        for answer in answers:
            answer.source, answer.detail = source, self.outline.detail
            self.items += [*map(Note, answer.notes), answer]

    def _answers(self, question: s.Question) -> Sequence[Answer]:
        if not self._scope.evidence and not any(map(events.is_compound, trees.walk(question.parts))):
            return questions.ask(question, self._scope)
        from bnsym.questions.shared import partial_evidence

        return partial_evidence.ask(question, self._scope)

    def _begin(self, network: Network) -> None:
        old = self.scope
        self._scope = Scope(network, old if old.network.name else old.earlier, data=old.data)
        self._editor, self.observed = None, {}

    def _load(self, path: Path) -> None:
        data = files.read_bytes(path)
        if path.resolve() in self._loading or len(self._loading) > limits.NESTING.most:
            raise BnsymError(f"{path} loads itself, or is nested past the limit")
        inner = Session(ask=False)
        inner._loading = (*self._loading, path.resolve())
        inner.open(path, data)
        self._remember_loaded(inner.inputs)
        self.loaded_sessions = {**self.loaded_sessions, path: inner}
        self._begin(_named(inner.network, path))
        if recipe := inner._scope.recipe:
            recipe.base.name = self.network.name
            self._scope = self._scope._replace(recipe=recipe.settled())
        self.items += map(Note, inner.sheet().notes)

    def _assume(self, claim: Independence | None) -> None:
        if self.network.has_arrows or self.network.is_undirected:
            raise BnsymError("assume cannot be mixed with edges", "Start afresh with network Name.")
        if claim is None:
            self._scope = self._scope._replace(positive=True)
            return
        self._edit().apply(s.AddGraph((*claim.x, *claim.y, *claim.given)))
        x, y, given = node_sets(self.network, claim.x, claim.y, claim.given)
        self._scope = self._scope._replace(assumptions=(*self._scope.assumptions, Independence(x, y, given)))


def _editor_of(network: Network) -> Editor:
    """Questions on a network from a file need none."""
    from bnsym.language.editor import Editor

    return Editor(network)


def _apply(editor: Editor, edit: s.Edit) -> list[str]:
    if isinstance(edit, s.PastedTables):
        from bnsym.answers import pasted_tables

        pasted_tables.enter(editor, edit)
    return editor.apply(edit) if isinstance(edit, s.TypedEdit) else []


def _named(network: Network, path: Path) -> Network:
    network.name = network.name or printable(path.name.partition(".")[0])
    return network


def _shown(items: Iterable[Item], remarks: bool) -> list[Item]:
    return [item for item in items if remarks or not isinstance(item, Remark)]

"""Runs statements. The command line, the REPL, notebooks and the LaTeX package are all shells on this."""

from __future__ import annotations

import copy
from collections.abc import Iterable
from pathlib import Path

from bnsym import files, formats, limits
from bnsym.derivation import questions
from bnsym.derivation.answer import Scope
from bnsym.derivation.sheet import Item, Note, Prose, Sheet
from bnsym.errors import BnsymError, listed
from bnsym.language import statements as s
from bnsym.language.editor import Editor
from bnsym.language.parser import Parsed, Source, parse
from bnsym.language.resolve import node_sets
from bnsym.model.network import Network


class Session:
    def __init__(self, network: Network | None = None, ask: bool = True) -> None:
        self.ask = ask  # if not, questions are passed over
        self.title = ""
        self.notation: tuple[str, ...] = ()
        self.items: list[Item] = []
        self._scope = Scope(network or Network())
        self._editor: Editor | None = None  # while the network is being changed
        self._loading: tuple[Path, ...] = ()  # the sheets that are loading this one

    @property
    def network(self) -> Network:
        return self._editor.network if self._editor else self._scope.network

    def sheet(self) -> Sheet:
        return Sheet(self.title, self.items)

    def run(self, text: str, file: str = "<input>", first_line: int = 1, folder: Path = Path()) -> list[Item]:
        """Returns the new items. After an error or an interrupt, nothing has changed."""
        draft = copy.copy(self)
        draft.items, draft._editor = [], self._editor.copy() if self._editor else None
        draft._run(parse(text, file, first_line), folder)
        new, draft.items = draft.items, self.items + draft.items
        vars(self).update(vars(draft))
        return new

    def open(self, path: Path, data: bytes | None = None) -> list[Item]:
        """Runs a sheet, or takes a network from a file in another format."""
        content = formats.read(files.read_bytes(path) if data is None else data, str(path))
        if isinstance(content, str):
            return self.run(content, str(path), folder=path.parent)
        self._begin(content[0])
        self.items += (notes := [Note(note) for note in content[1]])
        return list(notes)

    def _run(self, statements: Iterable[Parsed], folder: Path) -> None:
        early: dict[str, list[Parsed]] = {}  # what was said of nodes that do not exist yet
        previous: Parsed | None = None
        for parsed in statements:
            statement = parsed.statement
            if isinstance(statement, s.States | s.Label | s.Position) and not self._knows(statement.node):
                early.setdefault(statement.node, []).append(parsed)
                continue
            if isinstance(statement, s.Entry):
                for mention in statement.probability.event + statement.probability.given:
                    if mention.name in early:
                        self._edit().network.add_node(mention.name)
                        self._catch_up(early, [mention.name], folder)
            elif not isinstance(statement, s.Edit | s.Prose | s.Title | s.Notation):
                self._catch_up(early, list(early), folder)
            if isinstance(statement, s.Prose):
                self._prose(parsed, statement.text, previous)
            else:
                self._execute(parsed, folder)
            if isinstance(statement, s.Graph):
                self._catch_up(early, statement.nodes, folder)
            previous = parsed
        self._catch_up(early, list(early), folder)

    def _knows(self, name: str) -> bool:
        return name in self.network.parents or name in self.network.labels.values()

    def _catch_up(self, early: dict[str, list[Parsed]], names: Iterable[str], folder: Path) -> None:
        for name in names:
            for parsed in early.pop(name, ()):
                self._execute(parsed, folder)

    def _execute(self, parsed: Parsed, folder: Path) -> None:
        statement, source = parsed
        with source.blamed():
            match statement:
                case s.Title(text):
                    self.title = text
                case s.Notation(words):
                    from bnsym.render.notation import Notation

                    Notation.of(words)
                    self.notation += words
                case s.NewNetwork(name):
                    self._begin(Network(name))
                case s.Load(path):
                    self._load(folder / path)
                case s.Assume(claim):
                    self._assume(claim)
                case _ if isinstance(statement, s.Edit):
                    self._change(statement)
                case _ if isinstance(statement, s.Question):
                    self._ask(statement, source)

    def _prose(self, parsed: Parsed, text: str, previous: Parsed | None) -> None:
        """Prose on consecutive lines is one paragraph."""
        source = parsed.source
        follows = previous and isinstance(previous.statement, s.Prose) and previous.statement.text
        if text and previous and follows and source.sheet.count("\n", previous.source.end, source.start) == 1:
            last = self.items.pop()
            text = f"{last.text} {text}" if isinstance(last, Prose) else text
        if text:
            self.items.append(Prose(text, self._edit().network if not self.network.parents else self.network))

    def _edit(self) -> Editor:
        self._editor = self._editor or Editor(self._scope.network)
        return self._editor

    def _change(self, edit: s.Edit) -> None:
        if self._scope.assumptions and isinstance(edit, s.Graph) and edit.edges:
            raise BnsymError("edges cannot be mixed with assume", "Start afresh with network Name.")
        if dropped := list(dict.fromkeys(self._edit().apply(edit))):
            tables = (
                f"table of {dropped[0]} no longer fits and was"
                if len(dropped) == 1
                else f"tables of {listed(dropped)} no longer fit and were"
            )
            self.items.append(Note(f"The {tables} dropped."))

    def _ask(self, question: s.Question, source: Source) -> None:
        self._scope, self._editor = self._scope._replace(network=self.network), None
        if not self.ask:
            return
        for answer in questions.ask(question, self._scope):
            answer.source = source
            self.items.append(answer)

    def _begin(self, network: Network) -> None:
        old, earlier = self.network, self._scope.networks
        self._scope, self._editor = Scope(network, {**earlier, old.name: old} if old.name else earlier), None

    def _load(self, path: Path) -> None:
        data = files.read_bytes(path)
        if path.resolve() in self._loading or len(self._loading) > limits.NESTING.most:
            raise BnsymError(f"{path} loads itself, or is nested past the limit")
        inner = Session(ask=False)
        inner._loading = (*self._loading, path.resolve())
        inner.open(path, data)
        network = inner.network
        network.name = network.name or path.name.partition(".")[0]
        self._begin(network)
        self.items += [item for item in inner.items if isinstance(item, Note)]

    def _assume(self, claim: s.Independence | None) -> None:
        if any(self.network.parents.values()):
            raise BnsymError("assume cannot be mixed with edges", "Start afresh with network Name.")
        if claim is None:
            self._scope = self._scope._replace(positive=True)
            return
        self._edit().apply(s.Graph((*claim.x, *claim.y, *claim.given)))
        claim = s.Independence(*node_sets(self.network, claim.x, claim.y, claim.given))
        self._scope = self._scope._replace(assumptions=(*self._scope.assumptions, claim))

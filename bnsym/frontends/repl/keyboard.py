"""The prompt: completion, highlighting and history."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.lexers import Lexer

from bnsym.answers import evidence
from bnsym.characters import SURROGATE, printable
from bnsym.document.options import DETAILS
from bnsym.frontends import typing_aids
from bnsym.frontends.repl import guide
from bnsym.frontends.repl.shell import Shell, command_in

_LONGEST_PROMPT = 36
_STYLES = {"keyword": "bold ansimagenta", "node": "ansicyan", "number": "ansigreen", "sign": "bold"}
_STYLES |= {"prose": "italic", "comment": "ansibrightblack"}


class Keyboard:
    def __init__(self, shell: Shell, history: Path) -> None:
        self._shell = shell
        self._prompt: PromptSession[str] = PromptSession(
            history=_history(history),
            completer=Completions(shell),
            lexer=Highlights(shell),
            complete_while_typing=False,
            reserve_space_for_menu=6,
            enable_history_search=True,
            enable_suspend=True,
        )

    def read(self) -> str:
        session = self._shell.session
        seen = printable(evidence.summary(evidence.Evidence(session.observed, session.scope.evidence)))
        seen = seen if len(seen) <= _LONGEST_PROMPT else seen[: _LONGEST_PROMPT - 1] + "…"
        return self._prompt.prompt([("bold", "bnsym"), ("ansiyellow", seen and f" [{seen}]"), ("bold", "> ")])


class Completions(Completer):
    def __init__(self, shell: Shell) -> None:
        self._shell = shell

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        line = document.current_line_before_cursor
        if file := re.match(r'\s*(?:(?:save|export)!?\s+"?|(?:load|data)\s+")(.*)', line):
            yield from PathCompleter(expanduser=True).get_completions(Document(file[1]), complete_event)
        else:
            word, choices = typing_aids.completions(line, self._choices)
            yield from (Completion(choice, -len(word)) for choice in choices)

    def _choices(self, before: str) -> Iterable[str]:
        match before.split():
            case []:
                return [*typing_aids.words_after(self._shell.session, before), *guide.COMMANDS]
            case ["help"]:
                return guide.TOPICS
            case ["example"]:
                return guide.examples()
            case ["why" | "latex"]:
                return DETAILS
        return typing_aids.words_after(self._shell.session, before)


class Highlights(Lexer):
    def __init__(self, shell: Shell) -> None:
        self._shell = shell

    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        return lambda number: self._line(document.lines[number])

    def _line(self, line: str) -> StyleAndTextTuples:
        if line.strip() != "?" and (command := command_in(line)):
            return [(_STYLES["keyword"], line[: command.end(2)]), ("", line[command.end(2) :])]
        pieces: StyleAndTextTuples = []
        at = 0
        for start, end, kind in typing_aids.highlights(line, self._shell.session.knows):
            pieces += [("", line[at:start]), (_STYLES[kind], line[start:end])]
            at = end
        return [*pieces, ("", line[at:])]


class _TextHistory(FileHistory):
    def store_string(self, string: str) -> None:
        """A terminal in another encoding sends bytes that are not text, and the file could not hold them."""
        super().store_string(re.sub(SURROGATE, "\ufffd", string))


def _history(path: Path) -> History:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.open("a").close()
    except OSError:  # a home that cannot be written to is no reason to stop
        return InMemoryHistory()
    return _TextHistory(path)

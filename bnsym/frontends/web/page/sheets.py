"""The text in the editor, as a session."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

from bnsym import questions
from bnsym.answers.answer import checked_options
from bnsym.document.options import Options
from bnsym.errors import BnsymError
from bnsym.frontends.progress import Progress
from bnsym.language import script
from bnsym.language import statements as s
from bnsym.language.parser import parse
from bnsym.language.script import ScriptLine
from bnsym.session import Session

NAME = "sheet"


class _Relayed(Progress):
    watch: Callable[[str], None] | None = None

    def __call__(self, doing: str) -> None:
        super().__call__(doing)
        if self.watch:
            self.watch(doing)


progress = _Relayed()


@lru_cache(maxsize=4)
def solved(text: str) -> Session:
    return session_of(lines_of(text))


def lines_of(text: str) -> list[ScriptLine]:
    lines = script.lines_of(parse(text, NAME, usage=questions.usage), Path())
    for line in lines:
        if line.loaded:
            fix = "Drop the file on this page, and it becomes text in a sheet."
            raise BnsymError("a page cannot read your files by name", fix, place=line.source.place())
    return lines


def session_of(lines: Sequence[ScriptLine], ask: bool = True) -> Session:
    session = Session(ask=ask)
    session.watch = progress
    session.run_lines(lines)
    return session


def options_of(session: Session, **settings: object) -> Options:
    return checked_options({"notation": session.notation, **settings})


def error_fields(error: BnsymError) -> dict[str, object]:
    fields: dict[str, object] = {"cause": error.cause, "fix": error.fix}
    if place := error.place:
        fields |= {"line": place.line, "column": place.column, "file": None if place.file == NAME else place.file}
    return fields


def networks(lines: Sequence[ScriptLine]) -> list[range]:
    """Where the lines of each network are. A title or prose above the first is no network of its own."""
    starts = [i for i, line in enumerate(lines) if isinstance(line.statement, s.NewNetwork)]
    if not starts or any(isinstance(line.statement, s.Edit | s.Assume) for line in lines[: starts[0]]):
        starts.insert(0, 0)
    return [range(start, stop) for start, stop in zip(starts, [*starts[1:], len(lines)])]


def chosen(lines: Sequence[ScriptLine], number: int) -> range:
    """The lines of a network, counting from 0. If there are no longer so many, it is the last."""
    every = networks(lines)
    return every[min(number, len(every) - 1)]

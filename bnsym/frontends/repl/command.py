"""bnsym repl: the loop, at a keyboard or on a pipe."""

from __future__ import annotations

import gc
import itertools
import os
import shlex
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from io import BufferedReader
from pathlib import Path
from typing import cast

import click

from bnsym import files, limits
from bnsym.document.options import Options
from bnsym.errors import BnsymError, enough_memory
from bnsym.frontends.console import PATH
from bnsym.frontends.repl import guide, screen
from bnsym.frontends.repl.shell import TYPED, Quit, Shell
from bnsym.language import table_layout
from bnsym.language.parser import parse
from bnsym.language.script import sheet_text
from bnsym.language.statements import Edit
from bnsym.session import Session

_GULP = 1 << 20  # bytes


@click.command("repl", short_help="Explore a network one line at a time.")
@click.argument("file", required=False, type=PATH)
def command(file: Path | None = None) -> None:
    """Explore a network one line at a time, starting from FILE if it is given. It also reads from a pipe."""
    gc.set_threshold(50_000)  # unlike the other commands, this one lives long enough to pile up garbage
    sys.exit(_at_keyboard(file) if sys.stdin.isatty() else _on_pipe(file))


def _on_pipe(file: Path | None) -> int:
    """It goes on after a mistake. The exit status is as for solve."""
    shell, mistakes, done = Shell("<stdin>"), 0, 0
    if file:
        screen.show(shell.open(file))
    with suppress(Quit):
        for text in _arrivals():
            numbered = list(_lines_and_tables(text.removesuffix("\n"), done + 1))
            for only_builds, lines in itertools.groupby(numbered, _only_builds):
                for some in [list(lines)] if only_builds else ([line] for line in lines):
                    mistakes += _enter_together(shell, some)
            done += text.count("\n")
    if mistakes:
        return 2
    return 1 if any(answer.failed for answer in shell.session.sheet().answers) else 0


def _arrivals() -> Iterator[str]:
    """Whole lines, without waiting for more: the writer may be waiting for an answer."""
    stream = cast("BufferedReader", sys.stdin.buffer)
    while data := stream.read1(_GULP):
        data += b"" if data.endswith(b"\n") else stream.readline(limits.FILE_SIZE.most)
        limits.FILE_SIZE.enforce(len(data), "a line of standard input")
        yield files.decode(data, "standard input")


def _lines_and_tables(text: str, first: int) -> Iterator[tuple[int, str]]:
    """Each with the number of its first line."""
    ends = {table.start: table.end for table in table_layout.find(text)}
    start = 0
    while start <= len(text):
        end = text.find("\n", ends.get(start, start))
        piece = text[start:] if end < 0 else text[start:end]
        yield first, piece
        start, first = start + len(piece) + 1, first + piece.count("\n") + 1


def _only_builds(numbered: tuple[int, str]) -> bool:
    with suppress(BnsymError):
        return all(isinstance(statement, Edit) for statement, _ in parse(numbered[1]))
    return False


def _enter_together(shell: Shell, lines: list[tuple[int, str]]) -> int:
    """Each entry copies the network, so a big one goes in at once, and is halved to find mistakes. Counts them."""
    (number, text), half = lines[0], len(lines) // 2
    if not half:
        return 0 if _enter(shell, text, number) else 1
    with suppress(BnsymError, MemoryError):
        screen.show("".join(shell.enter("\n".join(text for _, text in lines), number)))
        return 0
    return _enter_together(shell, lines[:half]) + _enter_together(shell, lines[half:])


def _at_keyboard(file: Path | None) -> int:
    from platformdirs import user_state_path

    from bnsym.frontends.repl.keyboard import Keyboard

    shell, folder = Shell(confirm=_confirm), user_state_path("bnsym")
    screen.show(shell.open(file) if file else guide.BANNER)
    keyboard, turn = Keyboard(shell, folder / "history"), threading.Lock()
    with suppress(RuntimeError):  # there is no memory for a thread
        threading.Thread(target=_warm_up, args=[turn], daemon=True).start()
    for ending in {"SIGHUP", "SIGTERM"}.intersection(dir(signal)):
        signal.signal(getattr(signal, ending), lambda number, _: sys.exit(128 + number))
    try:
        with suppress(Quit, EOFError):
            while True:
                with suppress(KeyboardInterrupt):
                    text = keyboard.read()
                    try:
                        with turn:
                            _enter(shell, text)
                    except KeyboardInterrupt:
                        screen.show("\nStopped. Nothing was lost.")
    finally:
        if shell.unsaved:
            _rescue(shell, folder)
    return 0


def _enter(shell: Shell, text: str, line_number: int = 1) -> bool:
    try:
        with enough_memory():
            for output in shell.enter(text, line_number):
                screen.show(output)
    except BnsymError as error:
        screen.complain(error, TYPED)
    except (Quit, BrokenPipeError):
        raise
    except Exception as error:  # a fault of ours must not cost the user the session
        screen.complain(BnsymError(f"bnsym itself failed, with {error!r}", "Nothing was changed."), TYPED)
    else:
        return True
    return False


def _confirm(question: str) -> bool:
    with suppress(click.Abort):
        return click.confirm(question, default=False)
    return False


def _warm_up(turn: threading.Lock) -> None:
    """Answers each kind of question once while the user is typing, so that no answer waits for an import."""
    words = [word for word in (*guide.QUESTIONS, *guide.FORMS, *guide.STATEMENTS) if word != "load"]  # it writes a file
    for word in ("", *words):
        with turn, suppress(Exception):
            text = "\n".join(guide.demonstration(word)) if word else "A -> B; P(+A | +B)"
            session = Session()
            screen.in_short(session.run(text), session, drawn=True)
            for format in ("text", "latex"):
                session.sheet().to(format, Options(fragment=True))
        time.sleep(0.001)  # lets a line that is waiting go first


def _rescue(shell: Shell, folder: Path) -> None:
    name = f"unsaved-{time.strftime('%Y-%m-%d-%H%M%S')}-{os.getpid()}.bn"
    for path in (folder / name, Path(name)):
        with suppress(BnsymError):
            shell.session.save(path)
            with suppress(OSError):  # the terminal may be gone
                again = f"bnsym repl {shlex.quote(str(path))}"
                screen.show(screen.paragraphs([f"Your unsaved work is kept. To go on with it, run\n  {again}"]))
            return
    work = sheet_text(shell.session.lines, Path())
    screen.show(screen.paragraphs([f"Your unsaved work could not be written, so here it is:\n\n{work}"]))

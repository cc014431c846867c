"""The answers to bnsym.sty's request. The file that LaTeX reads them from is also the cache."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from bnsym import files, formats
from bnsym.derivation.sheet import Sheet
from bnsym.document.options import Options
from bnsym.errors import BnsymError
from bnsym.frontends.tex.request import Block, Request
from bnsym.language import statements as s
from bnsym.language.parser import parse
from bnsym.session import Session

_SOLUTION = r"(?ms)^\\bnsymsolution\{(\w+)\}\{(\d+)\}\{%\n(.*?)\n\}% \1$"


class Solution(NamedTuple):
    questions: int
    latex: str


class Answers(NamedTuple):
    text: str
    computed: int  # blocks that were not in the cache
    error: BnsymError | None


def answer(request: Request, earlier: str) -> Answers:
    """Stops at the first error. `earlier` is the last run's text."""
    cached = {key: Solution(int(count), latex) for key, count, latex in re.findall(_SOLUTION, earlier)}
    session, history = Session(), _History(request.folder)
    used: dict[str, Solution] = {}
    lines, number, computed, error = [], 1, 0, None
    for block in request.blocks:
        try:
            options = block.options(first_number=number)
            key = _digest(_program(), block.text, options, session.notation, history.add(block))
            session.ask = key not in cached
            solution = _run(session, block, options, request.folder)
            used[key] = cached.setdefault(key, solution)
            computed += session.ask
            number = options.first_number + used[key].questions if options.first_number else number
            action = rf"\bnsymshow{{{key}}}"
        except BnsymError as failure:
            error = failure
            error.place = error.place and block.located(error.place)
            action = rf"\bnsymerror{{{_literal(str(error).partition(chr(10))[0])} {_literal(error.fix)}}}"
        checks = "".join(rf"\bnsymfile{{{_literal(name)}}}{{{md5}}}" for name, md5 in history.files.items())
        lines.append(rf"\bnsymblock{{{block.key}}}{{{action}{checks}}}")
        if error:
            break
    kept = used if request.complete and not error else cached
    solutions = (f"\\bnsymsolution{{{key}}}{{{count}}}{{%\n{latex}\n}}% {key}" for key, (count, latex) in kept.items())
    return Answers(
        "\n".join(["% Written by bnsym tex. Changes will be lost.", *solutions, *lines, ""]), computed, error
    )


def _run(session: Session, block: Block, options: Options, folder: Path) -> Solution:
    """The statements always take effect. Questions are answered only if the session asks them."""
    sheet = Sheet("", session.run(block.text, str(block.file), block.line, folder))
    if not (session.ask and sheet.items):
        return Solution(0, "")
    options = options._replace(notation=(*session.notation, *options.notation))
    return Solution(len(sheet.answers), str(sheet.to("latex", options)).strip())


class _History:
    """Hashes of the statements so far that a question could depend on. Other questions are not among them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files: dict[str, str] = {}  # the MD5 of each that was loaded, for LaTeX to check
        self.network = self.networks = self.everything = ""

    def add(self, block: Block) -> list[str]:
        """What each statement of the block depends on."""
        needs = []
        for statement, source in parse(block.text, str(block.file), block.line):
            self.everything = _digest(self.everything, self.network, source.text)
            if isinstance(statement, s.Undo):  # it may reach back past anything, questions included
                self.network = self.everything
            if not isinstance(statement, s.Question | s.Prose | s.Title):
                loaded = self._hashes(Path(statement.path), set()) if isinstance(statement, s.Load) else []
                fresh = isinstance(statement, s.NewNetwork | s.Load)
                self.network = _digest("" if fresh else self.network, source.text, *loaded)
                self.networks = _digest(self.networks, self.network)
            needs.append(self.networks if isinstance(statement, s.Equivalent | s.ImapFor) else self.network)
        return needs

    def _hashes(self, name: Path, seen: set[Path]) -> Iterable[str]:
        """Of a file, and of those that it loads in turn. What is wrong with them is for the session to report."""
        path = self.folder / name
        self.files[name.as_posix()] = ""
        with suppress(BnsymError):
            data = files.read_bytes(path)
            md5 = self.files[name.as_posix()] = hashlib.md5(data, usedforsecurity=False).hexdigest().upper()
            yield md5
            may_load = path.resolve() not in seen and (b"load" in data.replace(b"\0", b"") or name.suffix == ".gz")
            if may_load and isinstance(sheet := formats.read(data, str(path)), str):
                seen.add(path.resolve())
                for statement, _ in parse(sheet):
                    if isinstance(statement, s.Load):
                        yield from self._hashes(name.parent / statement.path, seen)


@cache
def _program() -> str:
    """A hash of bnsym's source, so that no solution outlives an upgrade, whatever the version number says."""
    return _digest(*(path.read_bytes() for path in sorted(Path(files.__file__).parent.rglob("*.py"))))


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def _literal(text: str) -> str:
    """For a message or a file name, where LaTeX's escapes for typesetting will not do."""
    text = "".join(c if c.isprintable() else " " for c in text)
    return re.sub(r"[\\{}%#^~]", lambda special: rf"\bnsymchar{{{ord(special[0])}}}", text)

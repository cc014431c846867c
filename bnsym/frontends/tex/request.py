"""What bnsym.sty asks for: each bnsym environment in a document, with its options and its place."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from bnsym import files
from bnsym.document.options import DETAILS, Options
from bnsym.errors import BnsymError, Place, did_you_mean, listed
from bnsym.render.notation import Notation

_BLOCK = (
    r"(?m)^key (?P<key>\w+)\nfiles.*\nmeasures (?P<width>-?[\d.]+) (?P<height>-?[\d.]+) (?P<size>[\d.]+)\n"
    r"place (?P<line>\d+) ?(?P<file>.*)\noptions(?P<options>.*)\n\\begin\{bnsym\}(?P<text>(?s:.*?))\\end\{bnsym\}"
)
_OWN_OPTIONS = r"[ \t]*\[([^]]*)\]"
_OPTION = r"([^\s,=][^,=]*)(?:=\s*(?:\{([^}]*)\}|([^,]*)))?"
_USUAL_SIZE = 10.95  # of the font that lines are broken for, in pt
_SWITCHES = {
    "questions-only": ("questions_only", True),
    "solutions": ("questions_only", False),
    "slides": ("slides", True),
}


class Block(NamedTuple):
    key: str  # under which LaTeX will look for the answer
    body: str  # from the rest of the \begin line to the \end
    shared_options: str
    width: float
    height: float
    file: Path
    line: int

    @property
    def text(self) -> str:
        """The statements, with blanks in place of the options so that lines keep their numbers."""
        own = re.match(_OWN_OPTIONS, self.body)
        return re.sub(".", " ", own[0]) + self.body[own.end() :] if own else self.body

    def options(self, first_number: int) -> Options:
        own = re.match(_OWN_OPTIONS, self.body)
        options = Options(fragment=True, width=self.width, height=self.height, first_number=first_number)
        try:
            for shared, listing in ((True, self.shared_options), (False, own[1] if own else "")):
                for key, braced, bare in re.findall(_OPTION, listing):
                    options = options._replace(**_setting(key.strip(), (braced or bare).strip(), options, shared))
        except BnsymError as error:
            error.place = self._last_mention(error.about)
            raise
        return options

    def located(self, place: Place) -> Place:
        """A place in `text`, as it stands in the file. Only the first line differs, by the \\begin before it."""
        lines = _lines(self.file)
        if place.file != str(self.file) or place.line != self.line or self.line > len(lines):
            return place
        before, opening, _ = lines[self.line - 1].partition(r"\begin{bnsym}")
        if place.source.startswith(before + opening):  # an option's place, which is in the file already
            return place
        return place._replace(column=place.column + len(before + opening), source=lines[self.line - 1])

    def _last_mention(self, word: str) -> Place:
        """An option may have been given here, to \\bnsymsetup, or to the package."""
        source = "\n".join(_lines(self.file)[: self.line + self.body.partition("]")[0].count("\n")])
        lists = re.finditer(r"\\bnsymsetup\s*\{.*|\[[^][]*\]\s*\{bnsym\}|\\begin\{bnsym\}" + _OWN_OPTIONS, source)
        offsets = [found.start() + found[0].rindex(word) for found in lists if word in found[0]]
        return Place.in_text(str(self.file), source, offsets[-1]) if offsets else Place(str(self.file), self.line, 1)


def _setting(key: str, value: str, options: Options, shared: bool) -> dict[str, Any]:
    def refusal(choices: str) -> BnsymError:
        return BnsymError(f"{key} cannot be {value or 'empty'}", f"Write {key}={choices}.", about=value or key)

    if key in _SWITCHES:
        field, on = _SWITCHES[key]
        if value not in ("", "true", "false"):
            raise refusal("true or false")
        return {field: on == (value != "false")}
    if key == "detail":
        if value not in DETAILS:
            raise refusal(" or ".join(DETAILS))
        return {"detail": value}
    if key == "notation":
        Notation.of(words := value.replace(",", " ").split())
        return {"notation": (*options.notation, *words)}
    if (key, value) == ("number", "none"):
        return {"first_number": 0}
    if key == "number" and shared:
        raise BnsymError("a number belongs to one block", rf"Write \begin{{bnsym}}[number={value}].", about=key)
    if key in ("digits", "number"):
        if not re.fullmatch("[1-9][0-9]{0,2}", value):
            raise refusal("a whole number from 1 to 999")
        return {"digits" if key == "digits" else "first_number": int(value)}
    known = ["detail", "notation", "digits", "number", *_SWITCHES]
    raise BnsymError(f"there is no option {key}", did_you_mean(key, known) or f"There are {listed(known)}.", about=key)


class Request(NamedTuple):
    edition: str  # of bnsym.sty
    folder: Path  # where LaTeX ran
    blocks: list[Block]
    complete: bool  # whether LaTeX reached the end of the document


def read(path: Path) -> Request:
    if not path.exists():
        fix = r"Put \usepackage{bnsym} in the document, and run LaTeX on it first."
        raise BnsymError(f"there is no {path}", fix)
    _lines.cache_clear()
    text = files.decode(files.read_bytes(path), str(path)).replace("^^I", "\t")  # as XeTeX writes a tab
    main = _main_file(path)
    folder = path.parent if (path.parent / main).exists() else Path()
    edition = text.partition("\n")[0].removeprefix("bnsym.sty").strip()
    return Request(edition, folder, list(_blocks(text, folder, main)), text.endswith("\ncomplete\n"))


def _main_file(request: Path) -> str:
    """With -jobname it is not named like the request, and only the log knows it."""
    with suppress(OSError):
        log = request.with_suffix(".log").read_text(errors="replace")
        if found := re.search(r'^\("?(?:\./)?([^"\n()]+\.tex)\b', log, re.MULTILINE):
            return found[1]
    return request.with_suffix(".tex").name


def _blocks(text: str, folder: Path, main: str) -> Iterator[Block]:
    for found in re.finditer(_BLOCK, text):
        file, body = folder / (found["file"] or main), found["text"]
        scale = min(1, _USUAL_SIZE / float(found["size"]))
        width, height = (max(20, scale * float(found[side])) for side in ("width", "height"))
        yield Block(found["key"], body, found["options"], width, height, file, _find(body, file, int(found["line"])))


def _find(body: str, file: Path, line: int) -> int:
    """The line of the block's \\begin. In a frame, LaTeX knows only that it comes after the frame's."""
    wanted = [each.split() for each in body.split("\n")[1:-1]]
    lines = _lines(file)
    for i in range(line, len(lines) + 1):
        if r"\begin{bnsym}" in lines[i - 1] and [each.split() for each in lines[i : i + len(wanted)]] == wanted:
            return i
    return line


@cache
def _lines(file: Path) -> list[str]:
    try:
        return files.decode(files.read_bytes(file), str(file)).split("\n")
    except BnsymError:
        return []  # LaTeX found it on its own search path; an error is then placed less exactly

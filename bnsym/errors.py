"""The one exception that bad input raises, and where it points."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from bnsym.characters import SURROGATE, printable

_EXCERPT = 60  # characters of the source line shown on each side of the caret
_NO_ROOM_FOR_A_LIBRARY = "failed to map segment|cannot map zero-fill pages|annot allocate memory"  # says the loader


class Place(NamedTuple):
    file: str
    line: int
    column: int
    source: str = ""

    @classmethod
    def in_text(cls, file: str, text: str, offset: int) -> Place:
        start, end = text.rfind("\n", 0, offset) + 1, text.find("\n", offset)
        return cls(file, text.count("\n", 0, offset) + 1, offset - start + 1, text[start : end if end >= 0 else None])

    def excerpt(self) -> list[str]:
        """The source line, and a caret under the column."""
        from wcwidth import wcswidth

        line = "".join(c if c.isprintable() else " " for c in self.source[: self.column + _EXCERPT])
        before = line[: self.column - 1]
        cut = "…" + before[-_EXCERPT:] if len(before) > _EXCERPT else before
        return [f"    {cut}{line[len(before) :]}", f"    {' ' * wcswidth(cut)}^"]


class BnsymError(Exception):
    """Bad input, or input past a limit. `about` is the word to point at, once the statement is known."""

    def __init__(self, cause: str, fix: str = "", *, place: Place | None = None, about: str = "") -> None:
        cause, fix = printable(cause), printable(fix)  # they quote names, which may come from anyone's file
        super().__init__(cause)
        self.cause, self.fix, self.place, self.about = cause, fix, place, about

    def __str__(self) -> str:
        place = self.place
        lines = [f"{printable(place.file)}:{place.line}:{place.column}: " if place else ""]
        lines[0] += f"error: {self.cause}"
        if place and place.source.strip():
            lines += place.excerpt()
        return "\n".join([*lines, self.fix] if self.fix else lines)

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback."""
        return str(self).splitlines()


def require_characters(text: str) -> None:
    """No file can hold a lone surrogate, so one is refused where it comes in."""
    if not text.isascii() and (found := re.search(SURROGATE, text)):
        around = text[max(0, found.start() - 20) : found.end() + 20]
        cause = f"{around} has U+{ord(found[0]):04X}, which is not a character"
        raise BnsymError(cause, "The text may be in another encoding. Give it in UTF-8.", about=found[0])


@contextmanager
def enough_memory() -> Iterator[None]:
    """For a frontend. Further in, a BnsymError would be taken for a fault of the input, and passed over."""
    try:
        yield
    except (MemoryError, ImportError) as error:
        if isinstance(error, ImportError) and not re.search(_NO_ROOM_FOR_A_LIBRARY, str(error)):
            raise
        error.__traceback__ = error.__context__ = None  # frees what filled the memory
        raise BnsymError("the memory ran out", "Ask a smaller question, or allow bnsym more memory.") from None


def did_you_mean(word: str, known: Iterable[str], likeness: float = 0.65) -> str:
    """A fix that names the closest known word, or nothing if none is close."""
    close = closest(word, known, likeness)
    return close and f"Did you mean {close}?"


def closest(word: str, known: Iterable[str], likeness: float = 0.65) -> str:
    """Empty if none is close. Unlikely is not a slip for likely."""
    from difflib import get_close_matches

    word = word.casefold()[:100]
    folded = {name.casefold(): name for name in known if not _are_opposites(word, name.casefold())}
    close = get_close_matches(word, folded, n=1, cutoff=likeness)
    return folded[close[0]] if close else ""


def _are_opposites(a: str, b: str) -> bool:
    return any(a == prefix + b or b == prefix + a for prefix in ("un", "non", "no", "not", "in", "ab", "dis"))


def listed(words: Iterable[str], most: int = 12) -> str:
    """Words for a message, cut short if there are many."""
    words = list(words)
    return ", ".join(words if len(words) <= most else [*words[:most], f"and {len(words) - most:,} more"])

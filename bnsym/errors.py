"""The one exception that bad input raises, and where it points."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

_EXCERPT = 60  # characters of the source line shown on each side of the caret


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
        super().__init__(cause)
        self.cause, self.fix, self.place, self.about = cause, fix, place, about

    def __str__(self) -> str:
        place = self.place
        lines = [f"{place.file}:{place.line}:{place.column}: " if place else ""]
        lines[0] += f"error: {self.cause}"
        if place and place.source.strip():
            lines += place.excerpt()
        return "\n".join([*lines, self.fix] if self.fix else lines)


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A fix that names the closest known word, or nothing if none is close."""
    from difflib import get_close_matches

    folded = {name.casefold(): name for name in known}
    close = get_close_matches(word.casefold()[:100], folded, n=1)
    return f"Did you mean {folded[close[0]]}?" if close else ""


def listed(words: Iterable[str], most: int = 12) -> str:
    """Words for a message, cut short if there are many."""
    words = list(words)
    return ", ".join(words if len(words) <= most else [*words[:most], f"and {len(words) - most:,} more"])

"""A line on the terminal that says what is taking so long."""

from __future__ import annotations

import itertools
import os
import sys
import threading
import time
from collections.abc import Collection, Iterator
from typing import Self, TypeVar

T = TypeVar("T")
_PATIENCE, _TICK = 1.0, 0.1  # seconds


class Progress:
    """Shows nothing for the first second, nor ever unless standard error is a terminal, and leaves no trace.

    with Progress("Writing") as progress:
        for exercise in progress.over(exercises, "Exercise"): ...
    """

    def __init__(self, doing: str = "Working") -> None:
        self.doing = doing
        self._done = threading.Event()
        self._painter = threading.Thread(target=self._paint, daemon=True)

    def __call__(self, doing: str) -> None:
        self.doing = doing

    def over(self, things: Collection[T], noun: str) -> Iterator[T]:
        for i, thing in enumerate(things, 1):
            self.doing = f"{noun} {i:,} of {len(things):,}"
            yield thing

    def __enter__(self) -> Self:
        if sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
            self._painter.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        if self._painter.is_alive():
            self._painter.join()

    def _paint(self) -> None:
        start = time.monotonic()
        if self._done.wait(_PATIENCE):
            return
        for spoke in itertools.cycle("|/-\\"):
            line = "".join(c if c.isprintable() else " " for c in self.doing[:200])
            # Wrapping is off while it is written, so that a long line can still be erased.
            _write(f"\x1b[?7l{spoke} {time.monotonic() - start:.0f} s  {line}\x1b[?7h")
            if self._done.wait(_TICK):
                break
        _write("")


def _write(line: str) -> None:
    sys.stderr.write(f"\r\x1b[K{line}")
    sys.stderr.flush()

"""What the commands share: some options, and how text is set for standard output and standard error."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

import click

from bnsym.characters import printable
from bnsym.document.options import Options

_WIDEST = 120  # columns; longer lines are hard to read
PATH = click.Path(path_type=Path)
JOBS = click.option("--jobs", type=click.IntRange(1, 61), metavar="N", help="Processes to use. By default, one a core.")


def tell(message: str) -> None:
    """One line on standard error. It may quote the name of a node or a file."""
    click.echo(printable(message), err=True)


def tell_notes(notes: Iterable[str]) -> None:
    for note in notes:
        tell(f"note: {note}")


def fitted(options: Options) -> Options:
    """A terminal gets its own width as it is at this moment, and colour. A pipe gets neither."""
    if not sys.stdout.isatty():
        return options
    width = options.width or min(shutil.get_terminal_size().columns, _WIDEST)
    return options._replace(width=width, colour=not os.environ.get("NO_COLOR"))

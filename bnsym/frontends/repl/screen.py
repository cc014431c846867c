"""Where the REPL's output goes: a terminal, with its width and colours, or a pipe."""

from __future__ import annotations

import os
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence

import click

from bnsym.derivation import figures
from bnsym.derivation.answer import Answer, vocabulary
from bnsym.derivation.sheet import Item, Prose, Sheet
from bnsym.derivation.show import Show
from bnsym.document.blocks import Document, Paragraph, Section
from bnsym.document.options import Options
from bnsym.errors import BnsymError
from bnsym.render import render
from bnsym.session import Session

_WIDEST = 120  # columns; longer lines are hard to read


def text_options() -> Options:
    """For standard output, as it is at this moment."""
    if not sys.stdout.isatty():
        return Options(first_number=0)
    width = min(shutil.get_terminal_size().columns, _WIDEST)
    return Options(first_number=0, width=width, colour=not os.environ.get("NO_COLOR"))


def in_short(items: Sequence[Item], session: Session, drawn: bool = False) -> str:
    """Each answer without its working and then, if it is to be `drawn`, the network."""
    options = text_options()._replace(notation=session.notation)
    sections = [*_short_sections(items, options), *([_picture(session, options)] if drawn else [])]
    return "\n".join(render(Document("", [section]), "text", options) for section in sections)


def paragraphs(texts: Iterable[str]) -> str:
    """Each is wrapped, unless it has line ends of its own."""
    width = int(text_options().width or 80)
    return "\n".join(text if "\n" in text else textwrap.fill(text, width) + "\n" for text in texts)


def show(text: str) -> None:
    if text:
        click.echo((text.rstrip("\n") + "\n\n").encode(), nl=False)


def complain(error: BnsymError, typed: str) -> None:
    """What was just `typed` at the prompt needs no file name or line number."""
    place = error.place
    if place and place.file != typed:
        lines = str(error).splitlines()
    else:
        excerpt = place.excerpt() if place and place.source.strip() else []
        cause, fix = (paragraphs([text]).strip().splitlines() for text in (f"error: {error.cause}", error.fix))
        lines = [*cause, *excerpt, *fix]
    if sys.stderr.isatty() and text_options().colour:
        lines[0] = lines[0].replace("error:", click.style("error:", fg="red", bold=True), 1)
    click.echo("\n".join(lines) + "\n", err=True)


def _short_sections(items: Sequence[Item], options: Options) -> Iterator[Section]:
    for item in items:
        if isinstance(item, Answer):
            yield item.short_section(options)
        elif isinstance(item, Prose):
            yield from Sheet("", [item]).sections(options)
        else:
            yield Section(vocabulary(Session().network), [Paragraph([item.text])])


def _picture(session: Session, options: Options) -> Section:
    network = session.network
    if len(network.parents) > figures.WHOLE:
        return Section(vocabulary(network), [Paragraph(Show(network).verdict(options))])
    return Section(vocabulary(network), [figures.draw(network, observed=session.observed)])

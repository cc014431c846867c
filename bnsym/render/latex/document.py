"""Solutions as LaTeX: a document or a fragment, on pages or on beamer's frames."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from bnsym.document.blocks import Document
from bnsym.document.options import Options
from bnsym.render.boxes import printable
from bnsym.render.latex.blocks import BODY, LINE, NOTES, Room, Writer, lines_of, prose
from bnsym.render.latex.escaping import foreign
from bnsym.render.latex.metrics import BOLD
from bnsym.render.latex.parts import Part, assembled, height, pages
from bnsym.render.latex.preamble import opening, preamble
from bnsym.render.spelling import Speller, spellers

__all__ = ["needs_unicode_engine", "preamble", "write"]

# In points. A fragment that is not told its width must fit beamer's, the narrowest of the usual classes.
PAGE, SLIDE, ANY_CLASS, NARROWEST = 460.0, 398.0, 300.0, 120.0
FRAME, TITLE_LINE, LONGEST_TITLE = 240.0, 16.0, 3
HEADING = BODY.scaled(1.1 * BOLD)


def needs_unicode_engine(source: str) -> bool:
    return bool(foreign(source))


def write(document: Document, options: Options) -> Iterator[str]:
    full = ANY_CLASS if options.fragment else SLIDE if options.slides else PAGE
    width = max(NARROWEST, options.width or full)
    width = width if options.fragment else min(width, full)
    title = printable(document.title) if not options.fragment else ""
    if options.slides:
        body = [_title_frame(title)] if title else []
        body += _slides(spellers(document, options), width)
    else:
        room = Room(width, 190, 190) if options.fragment and not options.width else Room(width, 290, 400)
        body = ["\\par\\begingroup\\bnspacing"]
        body += [rf"{{\raggedright\LARGE\bfseries {prose([title], width / 2)}\par}}\medskip"] if title else []
        body += [*filter(None, (_solution(spell, room) for spell in spellers(document, options))), "\\par\\endgroup"]
    text = "\n\n".join(body)
    if options.fragment:
        yield f"% Written by bnsym. `bnsym preamble` prints what it needs.\n{text}\n"
    else:
        blank = "" if title or document.sections else "\\begin{frame}\\end{frame}" if options.slides else "\\null"
        yield from (opening(text, options.slides), "\\begin{document}\n", text, blank, "\n\\end{document}\n")


def _with_legend(writer: Writer, parts: list[Part]) -> list[Part]:
    """It goes under a question, whose symbols it explains, and after anything else."""
    spell = writer.spell
    legend = [
        Part("box", rf"\bnlegend{{{part.tex}}}", part.height, holds_next=bool(spell.section.question and parts))
        for part in writer.flowing(spell.legend(), writer.room.width, NOTES)
    ]
    return legend + parts if spell.section.question else parts + legend


def _solution(spell: Speller, room: Room) -> str:
    writer, heading = Writer(spell, room), spell.heading()
    parts = _with_legend(writer, writer.solution())
    gap = "\\addvspace{2ex}\n" * bool(parts)
    return (f"\\bnquestion{{{prose(heading, room.width, HEADING)}}}\n" if heading else gap) + assembled(parts)


def _title_frame(title: str) -> str:
    size = r"\LARGE" if len(title) < 120 else r"\normalsize"
    return f"\\begin{{frame}}\n\\centering{size}\\bfseries {prose([title], SLIDE / 2)}\\par\n\\end{{frame}}"


def _slides(spells: Iterable[Speller], width: float) -> Iterator[str]:
    """Prose gathers on frames without a title, but a line or two of it opens the next question's frame."""
    waiting: list[Part] = []
    for spell in spells:
        heading = spell.heading()
        rows = lines_of(heading, width, HEADING) if heading else []
        long = len(rows) > LONGEST_TITLE  # it is cut short in the title, and given whole on the first frame
        room = FRAME - TITLE_LINE * (2 if long else max(1, len(rows)))
        writer = Writer(spell, Room(width, room - 30, room - 30, framed=True))
        parts = _with_legend(writer, (writer.flowing(heading, width) if long else []) + writer.solution())
        if not heading:
            waiting += parts
            continue
        if height(waiting) > 3 * LINE:
            yield from _frames("", waiting, FRAME - TITLE_LINE)
            waiting = []
        yield from _frames(prose([*rows[0], " …"] if long else heading, width, HEADING), waiting + parts, room)
        waiting = []
    if waiting:
        yield from _frames("", waiting, FRAME - TITLE_LINE)


def _frames(title: str, parts: list[Part], room: float) -> Iterator[str]:
    head = f"[t]\n\\frametitle{{{title}}}" if title else "[c]"
    for page in pages(parts, room):
        yield f"\\begin{{frame}}{head}\n\\bnspacing\n{assembled(page, reveal=True)}\n\\end{{frame}}"

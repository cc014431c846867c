"""Solutions as LaTeX: a document or a fragment, on pages or on beamer's frames."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from bnsym.characters import printable
from bnsym.document.blocks import Document
from bnsym.document.options import Options
from bnsym.render.latex.blocks import LatexWriter, Room
from bnsym.render.latex.paragraphs import prose
from bnsym.render.latex.parts import assembled, closed
from bnsym.render.latex.preamble import opening
from bnsym.render.latex.sections import sheet_sections
from bnsym.render.latex.widths import ON_FRAMES, ON_PAGES, fitted
from bnsym.render.spelling import Speller, spellers

# In points. A fragment that is not told its height must fit a frame.
PAGE, NARROWEST = 460.0, 120.0
PAGE_HEIGHT, ANY_HEIGHT, SHORTEST = 730.0, 290.0, 150.0
SHARE = 0.55  # of the height that one figure or table may take, leaving room for a title and a heading


def write(document: Document, options: Options) -> Iterator[str]:
    title = printable(document.title) if not options.fragment else ""
    body = _frames(document, options, title) if options.slides else _pages(document, options, title)
    text = "\n\n".join(body)
    if options.fragment:
        yield f"% Written by bnsym. `bnsym preamble` prints what it needs.\n{text}\n"
    else:
        empty_page = "\\begin{frame}\\end{frame}" if options.slides else "\\null"
        blank = "" if title or document.sections else empty_page
        yield from (opening(text, options.slides), "\\begin{document}\n", text, blank, "\n\\end{document}\n")


def _at_its_width(paragraphs: Callable[[float], list[str]], page: float, options: Options) -> list[str]:
    if options.fragment and not options.width:
        return fitted(paragraphs, ON_FRAMES if options.slides else ON_PAGES)
    width = max(NARROWEST, options.width or page)
    return paragraphs(width if options.fragment else min(width, page))


def _frames(document: Document, options: Options, title: str) -> list[str]:
    from bnsym.render.latex.slides import SLIDE, slides

    return _at_its_width(lambda width: slides(document, options, title, width), SLIDE, options)


def _pages(document: Document, options: Options, title: str) -> list[str]:
    tall = max(SHORTEST, options.height or (ANY_HEIGHT if options.fragment and not options.width else PAGE_HEIGHT))

    def sections(width: float) -> list[str]:
        room = Room(width, min(290, SHARE * tall), min(400, SHARE * tall))
        heading = [rf"{{\LARGE\bfseries {prose([title], width / 2)}\par}}\medskip"] if title else []
        spells = spellers(document, options)
        if options.fragment and options.only == "proof":
            return _proofs(spells, room)
        return [*heading, *sheet_sections(spells, room)]

    return ["\\par\\begingroup\\bnspacing", *_at_its_width(sections, PAGE, options), "\\par\\endgroup"]


def _proofs(spells: Iterable[Speller], room: Room) -> list[str]:
    proofs = list(filter(None, (LatexWriter(spell, room).solution() for spell in spells)))
    return [(closed(parts) if parts is proofs[-1] else assembled(parts)) + r"\par" for parts in proofs]

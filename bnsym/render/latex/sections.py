"""The sections of a sheet on LaTeX's pages: headings, parts with their marks, and the figure beside them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby

from bnsym.document.blocks import Block, Section
from bnsym.render import asides, verdict_layout
from bnsym.render.asides import Aside, Band, Chunk
from bnsym.render.boxes import Spans
from bnsym.render.latex.blocks import (
    GUTTER,
    HEADING,
    NARROWEST_BESIDE,
    NARROWEST_CAPTION,
    LatexWriter,
    Panel,
    Room,
    centred_box,
    held_together,
    legend_parts,
)
from bnsym.render.latex.paragraphs import BODY, LINE, lines_of, prose, prose_height
from bnsym.render.latex.parts import Part, assembled, height
from bnsym.render.spelling import BETWEEN_ENTRIES, Speller

INDENT, MARKS = 2.1 * BODY.em, 2.5 * BODY.em  # of a part, as in the preamble, and what its marks take of a line
_LEGEND = BODY.scaled(0.92)  # \small


def sheet_sections(spells: Iterable[Speller], room: Room) -> Iterator[str]:
    spacing = _Spacing()
    bands = asides.bands(_stream(spells, room), height, room.tallest_figure)
    for alone, group in groupby(bands, lambda band: band.aside is None):
        if alone:
            yield from spacing.set([chunk for band in group for chunk in band.chunks])
        else:
            yield from map(spacing.beside, group)


def _stream(spells: Iterable[Speller], room: Room) -> Iterator[Chunk[Part] | Aside[Part]]:
    hangs = False  # whether the text is indented under a label
    for spell in spells:
        section = spell.section
        hangs = section.role == "part" or (hangs and section.role == "remark")
        writer = LatexWriter(spell, room._replace(width=room.width - INDENT) if hangs else room)
        figure = asides.figure_of(section)
        picture = writer.figure(figure, writer.room.width) if figure else None
        if picture and _fits_aside(picture, writer.room.width):
            chunks = _chunks(writer, section.blocks[:-1])
            yield _aside(writer, picture)
            yield from chunks
        elif section.question:
            yield from _question(writer)
        else:
            yield from _chunks(writer, section.blocks) if not section.verdict else [_solution(writer)]
            if legend := spell.legend():
                yield _chunk(writer, partial(_legend, writer, legend), [], opens=False)


def _chunk(writer: LatexWriter, at: partial[list[Part]], blocks: Sequence[Block], opens: bool) -> Chunk[Part]:
    width = writer.room.width
    return Chunk(writer.spell.section, at(width), lambda less: at(width - less), blocks, opens)


def _chunks(writer: LatexWriter, blocks: Sequence[Block], opens: bool = True) -> list[Chunk[Part]]:
    return [_chunk(writer, partial(writer.block, b), [b], opens and not i) for i, b in enumerate(blocks)]


def _solution(writer: LatexWriter) -> Chunk[Part]:
    """In one piece, with its own figure, which keeps it from standing beside another."""
    section, parts = writer.spell.section, writer.solution()
    return Chunk(section, parts, lambda _: parts, section.blocks, opens=not section.question)


def _question(writer: LatexWriter) -> list[Chunk[Part]]:
    spell, section = writer.spell, writer.spell.section
    heading = spell.prose(section.question) if section.role == "part" else spell.heading()
    if verdict_layout.opening_figure(section) or verdict_layout.opening_pair(section):
        first, rest = _solution(writer), []
    else:
        verdict = verdict_layout.verdict(spell, writer.room.width, BODY)
        first = _chunk(writer, partial(writer.blocks, verdict), verdict, opens=True)
        rest = _chunks(writer, section.blocks, opens=False)
    legend = spell.legend()

    def opening(less: float, body: list[Part]) -> list[Part]:
        width = writer.room.width - less
        holds_next = bool(body or rest) or section.role == "exercise"
        above = [_heading(spell, heading, width), *_legend(writer, legend, width)]
        return [part._replace(holds_next=holds_next) for part in above] + body

    whole = Chunk(section, opening(0, first.rows), lambda less: opening(less, first.narrowed(less)), first.blocks, True)
    return [whole, *rest]


def _heading(spell: Speller, words: Spans, width: float) -> Part:
    section = spell.section
    ruler = {"part": BODY, "exercise": HEADING}.get(section.role, HEADING.scaled(1 / 1.1))
    marks = rf"\bnmarks{{{section.marks}}}" if section.marks else ""
    tex = prose(words, width, ruler) + marks
    if section.role != "part":
        tex = rf"\bn{section.role or 'question'}{{{tex}}}"
    rows = lines_of(words, width - MARKS if marks else width, ruler)
    return Part("heading", tex, prose_height(rows, ruler) + 2)


def _legend(writer: LatexWriter, words: Spans, width: float) -> list[Part]:
    return legend_parts(LatexWriter(writer.spell, writer.room._replace(width=width)), words, holds_next=False)


def _fits_aside(picture: Panel, width: float) -> bool:
    return width - max(picture.width, NARROWEST_CAPTION) - GUTTER >= NARROWEST_BESIDE - INDENT


def _aside(writer: LatexWriter, picture: Panel) -> Aside[Part]:
    """With its legend under it and then, for when no text stands beside it, with its legend at its side."""
    tex, width, tall, _ = picture
    abreast = []
    if legend := writer.spell.legend():
        width = max(width, NARROWEST_CAPTION)
        rows = _legend_rows(legend, width)
        words = r"\small " + r"\\".join(prose(row, width, _LEGEND) for row in rows)
        key = rf"\parbox[t]{{{NARROWEST_CAPTION:g}pt}}{{\vspace{{0pt}}\raggedright\bnlegend{{{words}}}}}"
        abreast = [Part("box", rf"{tex}\hspace{{{GUTTER:g}pt}}{key}", tall)]
        tex += f"\\par\\smallskip\n\\bnlegend{{{words}}}"
        tall += prose_height([line for row in rows for line in lines_of(row, width, _LEGEND)], _LEGEND) + LINE / 2
    return Aside([Part("box", centred_box(tex, width), tall), *abreast], width + GUTTER, tall)


def _legend_rows(legend: Spans, width: float) -> list[Spans]:
    """A legend of several lines is easier to search with an entry on each."""
    entries = [list(spans) for is_comma, spans in groupby(legend, lambda span: span == BETWEEN_ENTRIES) if not is_comma]
    is_listed = len(lines_of(legend, width, _LEGEND)) > max(3, len(entries) / 2)
    return entries if is_listed else [legend]


class _Spacing:
    """The wider gap comes after a solution, so that prose stays with the question that it leads into."""

    def __init__(self) -> None:
        self._last: Section | None = None
        self._hangs = False
        self._leads_in = False  # whether the last thing was prose

    def set(self, chunks: Sequence[Chunk[Part]], gap: bool = True) -> Iterator[str]:
        for i, (_, group) in enumerate(groupby(chunks, lambda chunk: id(chunk.section))):
            first, *rest = group
            section, parts = first.section, [part for chunk in (first, *rest) for part in chunk.rows]
            if not parts:
                continue
            before = self._gap(section) if first.opens and (gap or i) else ""
            tex = assembled(held_together(parts))
            self._hangs = section.role == "part" or (self._hangs and section.role == "remark")
            if self._hangs:
                label = prose([section.label]) if first.opens else ""
                tex = f"\\bnpart{{{label}}}\n{tex}\n\\bnendpart"
            self._last = section
            self._leads_in = not section.question and section.role != "remark" and parts[-1].kind == "text"
            yield f"{before}\n{tex}"

    def beside(self, band: Band[Part]) -> str:
        aside, chunks = band
        assert aside
        picture = aside.rows[0].tex
        if not chunks:
            self._leads_in = False
            return f"\\bnplace{{\\centering{aside.rows[-1].tex}}}"
        gap = self._gap(chunks[0].section)
        text = "\n\n".join(self.set(chunks, gap=False))
        self._leads_in = False
        return f"{gap}\n\\bnbeside{{{aside.width:.1f}pt}}{{{text}}}{{{picture}}}"

    def _gap(self, section: Section) -> str:
        last = self._last
        if section.role == "exercise" or (
            last and last.role != "exercise" and asides.figure_of(section) and not self._leads_in
        ):
            return r"\bngap\bnmoregap"
        if last is None:
            return r"\addvspace{1ex}" if section.question else ""
        if last.role == "exercise" or section.role == "remark":
            return r"\par\nopagebreak"
        if self._leads_in:
            return r"\par\nopagebreak" if section.question else ""
        return r"\bnpartgap" if last.role == "part" or not (last.question or section.question) else r"\bngap"

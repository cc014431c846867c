"""Solutions as text for a terminal."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import dropwhile, takewhile

from bnsym.characters import printable
from bnsym.document import blocks
from bnsym.document.blocks import Block, Document, Figure, Inline, Plot, Steps, Table
from bnsym.document.options import Options
from bnsym.render import asides, derivation_layout, tables, verdict_layout
from bnsym.render.asides import Aside, Chunk
from bnsym.render.boxes import Spans
from bnsym.render.breaking import lines, wrapped
from bnsym.render.spelling import Speller, spellers
from bnsym.render.text.terminal import BOLD, DIM, Drawing, Terminal, columns, padded, plain, side_by_side

WIDTH, NARROWEST = 80, 20
MARGIN, GUTTER = "  ", " " * 4
NARROWEST_BESIDE, SNUG = 44, 26  # columns of the text beside a figure, and of a small figure
PART_MARGIN, TALLEST_BESIDE = 4, 60


def write(document: Document, options: Options) -> Iterator[str]:
    terminal, width = Terminal(options.colour), max(NARROWEST, int(options.width or WIDTH))
    if document.title:
        title = [terminal.prose(line) for line in wrapped([printable(document.title)], width, terminal)]
        yield _joined([*(terminal.styled(line, BOLD) for line in title), "═" * Drawing(title).width])
    started = bool(document.title)
    for aside, chunks in asides.bands(_stream(spellers(document, options), terminal, width), len, TALLEST_BESIDE):
        rows = [row for chunk in chunks for row in chunk.rows]
        gap = list(takewhile(lambda row: not row, rows)) or [""]
        text = list(dropwhile(lambda row: not row, rows))
        if aside and text:
            text = _beside([padded(row, width - int(aside.width)) for row in text], aside.rows)
        elif aside:
            text = _indented(aside.rows)
        if text:
            yield _joined([*gap, *text] if started else text)
            started = True


def _stream(spells: Iterable[Speller], terminal: Terminal, width: int) -> Iterator[Chunk[str] | Aside[str]]:
    """Each chunk starts with the blank lines above it. Prose stays close to the question that it leads into."""
    margin, after_solution = 0, False
    for spell in spells:
        section = spell.section
        if section.role != "remark":
            margin = max(PART_MARGIN, len(section.label) + 1) if section.role == "part" else 0
        is_apart = section.role == "exercise" or (after_solution and section.role != "remark")
        yield from _TextWriter(spell, terminal).chunks(width, margin, 2 if is_apart else 1)
        after_solution = bool(section.question and not section.role) or (after_solution and section.role == "remark")


def _joined(rows: Sequence[str]) -> str:
    return "".join(row.rstrip() + "\n" for row in rows)


def _stacked(parts: Sequence[list[str]]) -> list[str]:
    """With a blank line between each two."""
    return [row for part in parts if part for row in ("", *part)][1:]


def _beside(*parts: list[str]) -> list[str]:
    return side_by_side([Drawing(rows) for part in parts for rows in ([GUTTER], part)][1:]).rows


def _indented(rows: Sequence[str], margin: str = MARGIN) -> list[str]:
    return [margin + row for row in rows]


def _drawn(picture: list[str]) -> list[str]:
    """Without the key, which follows a blank line."""
    return list(takewhile(bool, picture))


class _TextWriter:
    def __init__(self, spell: Speller, terminal: Terminal) -> None:
        self.spell, self.terminal = spell, terminal

    def chunks(self, width: int, margin: int, gap: int) -> list[Chunk[str] | Aside[str]]:
        """A part is indented by `margin`, with its label in it."""
        section = self.spell.section

        def chunk(at: Callable[[int], list[str]], shown: Sequence[Block], opens: bool = False) -> Chunk[str]:
            def narrowed(less: float) -> list[str]:
                rows = _indented(at(max(NARROWEST - margin, width - margin - int(less))), " " * margin)
                if rows and opens and section.role == "part":
                    rows[0] = self.terminal.styled(section.label, BOLD) + rows[0][len(section.label) :]
                return [*("" for _ in range(gap if opens else 1)), *rows] if rows else []

            return Chunk(section, narrowed(0), narrowed, shown, opens)

        if section.question:
            _, rest = self.opening(width - margin)
            later = [chunk(partial(self.block, block), [block]) for block in rest]
            first = self.opening_blocks(width - margin)
            return [chunk(self.question, first, opens=True), *later]
        figure = asides.figure_of(section)
        aside = figure and self.aside(figure, width)
        shown = section.blocks[:-1] if aside else section.blocks
        body = [chunk(partial(self.block, block), [block], opens=not i) for i, block in enumerate(shown)]
        if aside:
            legend = self.wrap(self.spell.legend(), int(aside.width) - len(GUTTER), DIM)
            return [aside._replace(rows=_stacked([aside.rows, legend]), height=len(aside.rows + legend) + 1), *body]
        if section.verdict:
            return [chunk(self.without_question, section.blocks, opens=True)]
        if body:
            body[-1] = chunk(lambda w: self.block(shown[-1], w) + self.legend(w), shown[-1:], opens=len(body) == 1)
        return [*body]

    def question(self, width: int) -> list[str]:
        """Its heading, and what opens its solution."""
        section = self.spell.section
        marks = f"  [{section.marks}]" if section.marks else ""
        if section.role == "part":
            heading = self.wrap(self.spell.prose(section.question), width - len(marks))
        else:
            heading = self.wrap(self.spell.heading(), width - len(marks), BOLD)
            heading.append(self.terminal.styled("─" * Drawing(heading).width, DIM))
        if marks:
            heading[0] = padded(heading[0], width - len(marks)) + self.terminal.styled(marks, DIM)
        opening, _ = self.opening(width)
        above = heading + self.legend(width)
        return _stacked([above, opening]) if section.blocks and section.role != "part" else above + opening

    def without_question(self, width: int) -> list[str]:
        opening, rest = self.opening(width)
        return _stacked([opening, *(self.block(block, width) for block in rest)]) + self.legend(width)

    def legend(self, width: int) -> list[str]:
        return self.wrap(self.spell.legend(), width, DIM)

    def aside(self, figure: Figure, width: int) -> Aside[str] | None:
        picture = self.figure(figure, width, snug=True)
        taken = max(Drawing(picture).width, SNUG if self.spell.legend() else 0) + len(GUTTER)
        return Aside(picture, taken, len(picture)) if width - taken >= NARROWEST_BESIDE and picture else None

    def opening_blocks(self, width: int) -> list[Block]:
        figure = verdict_layout.opening_figure(self.spell.section)
        return [*verdict_layout.verdict(self.spell, width, self.terminal), *([figure] if figure else [])]

    def opening(self, width: int) -> tuple[list[str], Sequence[Block]]:
        """The verdict, with a small first figure beside it and what follows. Also, the blocks that are left."""
        section, verdict = self.spell.section, verdict_layout.verdict(self.spell, width, self.terminal)
        if figure := verdict_layout.opening_figure(section):
            picture = self.figure(figure, width, snug=True)
            room = width - Drawing(picture).width - len(GUTTER)
            if room >= NARROWEST_BESIDE and len(picture) > 3:
                side, rest = verdict_layout.beside_figure(
                    section,
                    verdict,
                    len(picture),
                    lambda block, beside: 1 + len(self.block(block, room if beside else width)),
                )
                if side:
                    rows = _stacked([self.block(block, room) for block in side])
                    return _beside([padded(row, room) for row in rows], picture), rest
        return _stacked([self.block(block, width) for block in verdict]), section.blocks

    def block(self, block: Block, width: int) -> list[str]:
        inner = width - len(MARGIN)
        match block:
            case blocks.Paragraph(text):
                return self.paragraph(text, width)
            case blocks.Subheading(text):
                return self.wrap(self.spell.prose(text), width, BOLD)
            case blocks.Items(items, numbered):
                return self.items(items, numbered, width)
            case blocks.Display(math):
                first, *rest = lines(self.spell.line(math), inner, self.terminal, indent=len(GUTTER))
                more = [GUTTER + row for line in rest for row in self.terminal.draw(line).rows]
                return _indented(self.terminal.draw(first).rows + more)
            case Steps():
                return _indented(self.steps(block, inner))
            case Table():
                return _indented(self.table(block, inner))
            case Figure():
                return _indented(self.figure(block, inner))
            case Plot():
                return _indented(sketched(block, self.spell, inner))
            case blocks.Gallery():
                return _indented(self.gallery(block.aligned(), inner))

    def wrap(self, prose: Spans, width: int, style: tuple[str, str] | None = None) -> list[str]:
        rows = [self.terminal.prose(line) for line in wrapped(prose, width, self.terminal)] if prose else []
        return [self.terminal.styled(row, style) for row in rows] if style else rows

    def paragraph(self, text: Sequence[Inline], width: int) -> list[str]:
        return self.wrap(self.spell.prose(text), width)

    def items(self, items: Sequence[Sequence[Inline]], numbered: bool, width: int) -> list[str]:
        margin = len(f"  {len(items)}. " if numbered else "  • ")
        rows = []
        for number, item in enumerate(items, 1):
            label = f"{number}. " if numbered else "• "
            for i, row in enumerate(self.paragraph(item, width - margin)):
                rows.append(("" if i else label).rjust(margin) + row)
        return rows

    def steps(self, steps: Steps, width: int) -> list[str]:
        terminal = self.terminal
        aligned = derivation_layout.aligner(steps, self.spell, terminal, terminal)(width)
        hang, indent = (" " * int(ems * terminal.em) for ems in (derivation_layout.HANG, derivation_layout.INDENT))
        left = side_by_side([terminal.draw(aligned.left), Drawing([" "])]) if aligned.left else Drawing([hang])
        margin = Drawing([" " * left.width])
        drawings = []
        for number, step in enumerate(aligned.steps):
            first = side_by_side([margin if number else left, terminal.draw(step.lines[0])])
            rest = [row for line in step.lines[1:] for row in terminal.draw(line).rows]
            drawings.append(first._replace(rows=first.rows + _indented(rest, margin.rows[0] + indent)))
        column = max((drawing.width for drawing in drawings), default=0) + int(derivation_layout.GUTTER * terminal.em)
        parts = [
            [
                row
                for i, line in enumerate(aligned.above)
                for row in _indented(terminal.draw(line).rows, hang + indent if i else "")
            ]
        ]
        for drawing, step in zip(drawings, aligned.steps):
            reason = [terminal.styled(terminal.prose(line), DIM) for line in step.reason]
            if aligned.beside:
                formula = drawing._replace(rows=[padded(row, column) for row in drawing.rows])
                parts.append(
                    side_by_side([formula, Drawing(reason or [""], min(drawing.baseline, len(reason) // 3))]).rows
                )
            else:
                parts.append(drawing.rows + _indented(reason, margin.rows[0] + indent))
        airy = any(len(drawing.rows) > 1 for drawing in drawings)
        rows = _stacked(parts) if airy else [row for part in parts for row in part]
        if aligned.qed:
            last, edge = rows.pop().rstrip(), min(width, Drawing([row.rstrip() for row in rows]).width)
            rows += [f"{padded(last, edge - 3)}  ∎"] if columns(last) + 3 <= width else [last, "∎".rjust(width)]
        return rows

    def table(self, table: Table, width: int) -> list[str]:
        grids = tables.fitter(table, self.spell, self.terminal)(width)
        if grids is None:
            return self.items(tables.as_items(table), False, width)
        return _stacked([self.grid(grid) for grid in grids])

    def grid(self, grid: tables.Grid) -> list[str]:
        space = " " * int(tables.gutter(self.terminal))

        def row(cells: list[list[Spans]]) -> list[str]:
            return [
                space.join(
                    padded(self.terminal.prose(cell[i]) if i < len(cell) else "", width, align)
                    for cell, width, align in zip(cells, grid.widths, grid.align)
                )
                for i in range(max(map(len, cells), default=0))
            ]

        rule = self.terminal.styled(space.join("─" * int(width) for width in grid.widths), DIM)
        return ([*row(grid.header), rule] if grid.header else []) + [line for cells in grid.rows for line in row(cells)]

    def figure(self, figure: Figure, width: int, snug: bool = False, keyed: bool = True) -> list[str]:
        """`snug` wraps the key, where the drawing itself is narrow."""
        from bnsym.render.text import figures

        labels = {v: plain(label) for v, label in self.spell.labels(figure).items()}
        picture = figures.picture(figure, labels, width, keyed)
        if snug and (narrow := figures.picture(figure, labels, SNUG)) and _drawn(narrow) == _drawn(picture):
            picture = narrow
        return picture + self.paragraph(figure.caption, min(width, max(Drawing(picture).width, SNUG)))

    def gallery(self, members: Sequence[Figure | Table], width: int) -> list[str]:
        from bnsym.render.text import figures

        shelves: list[list[str]] = []
        for member in members:
            part = self.figure(member, width, keyed=False) if isinstance(member, Figure) else self.table(member, width)
            if shelves and Drawing(shelves[-1]).width + len(GUTTER) + Drawing(part).width <= width:
                shelves[-1] = _beside(shelves[-1], part)
            elif part:
                shelves.append(part)
        return _stacked(shelves) + figures.key(members, width)


def sketched(plot: Plot, spell: Speller, width: int) -> list[str]:
    from bnsym.render.text import plots

    x_label, y_label, *labels = map(plain, spell.plot_labels(plot))
    return plots.plot(plot, x_label, y_label, labels, width)

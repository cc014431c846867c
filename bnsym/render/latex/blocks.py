"""Each block as LaTeX, for a given width."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bnsym.document.blocks import (
    Block,
    Display,
    Figure,
    Gallery,
    Inline,
    Items,
    Paragraph,
    Plot,
    Steps,
    Subheading,
    Table,
)
from bnsym.render import derivation_layout, figure_key, tables, verdict_layout
from bnsym.render.boxes import Boxes, Spans
from bnsym.render.breaking import lines, prose_width
from bnsym.render.latex.maths import TeX
from bnsym.render.latex.metrics import BOLD, Metrics
from bnsym.render.latex.paragraphs import BODY, LINE, NOTES, lines_of, prose, prose_height
from bnsym.render.latex.parts import AROUND_DISPLAY, Part, assembled, height
from bnsym.render.latex.tabular import Tabular
from bnsym.render.spelling import Speller

LABELS = Metrics(10)
# In points:
PARSKIP, JOT = 6.0, 5.0
_NARROWEST_BY_A_PAIR, _MOST_BLANK = 150.0, 4 * LINE
GUTTER, LIST_MARGIN, NARROWEST_BESIDE, NARROWEST_CAPTION = 18.0, 32.0, 200.0, 125.0
_MOST_ABREAST, _LEAST_SCALE, _SHRUNK = 4, 0.7, 0.8
_TEX = TeX()
_groups = itertools.count(1)

HEADING = BODY.scaled(1.1 * BOLD)


class Room(NamedTuple):
    width: float
    tallest_table: float
    tallest_figure: float
    framed: bool = False  # text cannot run on to the next page by itself


class Panel(NamedTuple):
    """A figure or a table, which can stand beside others."""

    tex: str
    width: float
    height: float
    scale: float = 1  # of a figure's labels


class LatexWriter:
    def __init__(self, spell: Speller, room: Room) -> None:
        self.spell, self.room = spell, room
        self._set: dict[tuple[int, float], tuple[Block, list[Part]]] = {}

    def solution(self) -> list[Part]:
        section, width = self.spell.section, self.room.width
        verdict = verdict_layout.verdict(self.spell, width, BODY)
        if picture := self._opening_picture():
            narrow = width - picture.width - GUTTER
            if narrow >= (NARROWEST_BESIDE if verdict_layout.opening_figure(section) else _NARROWEST_BY_A_PAIR):
                side, rest = verdict_layout.beside_figure(
                    section,
                    verdict,
                    picture.height / LINE,
                    lambda block, beside: height(self.block(block, narrow if beside else width)) / LINE,
                )
                parts = self.blocks(side, narrow)
                if parts and height(parts) <= self.room.tallest_figure:
                    return [self._balanced(side, picture), *self.blocks(rest, width)]
        return self.blocks([*verdict, *section.blocks], width)

    def _balanced(self, side: Sequence[Block], picture: Panel) -> Part:
        """A figure that is much taller than its text shrinks a little. Its key does not."""
        width, figure = self.room.width, verdict_layout.opening_figure(self.spell.section)
        parts = self.blocks(side, width - picture.width - GUTTER)
        if not figure or picture.height < height(parts) + _MOST_BLANK:
            return _beside(parts, picture)
        keyed_width = picture.width
        tex, wide, tall, scale = self.figure(figure, width, keyed=False)
        shrink = min(1, max(_SHRUNK / scale, (height(parts) + LINE) / tall))
        picture = Panel(rf"\scalebox{{{shrink:.3f}}}{{{tex}}}", wide * shrink, tall * shrink)
        if key := figure_key.key([figure]):
            picture = _above_its_key(picture, key, keyed_width)
        return _beside(self.blocks(side, width - picture.width - GUTTER), picture)

    def _opening_picture(self) -> Panel | None:
        section, width = self.spell.section, self.room.width
        if figure := verdict_layout.opening_figure(section):
            return self.figure(figure, width)
        pair = verdict_layout.opening_pair(section)
        if not pair:
            return None
        left, right = (self.figure(figure, width, keyed=False) for figure in pair)
        outer = left.width + GUTTER + right.width
        row = Panel(f"{left.tex}\\hspace{{{GUTTER:g}pt}}%\n{right.tex}", outer, max(left.height, right.height))
        return _above_its_key(row, figure_key.key(pair), outer + 1)

    def blocks(self, sequence: Sequence[Block], width: float) -> list[Part]:
        return held_together([part for block in sequence for part in self.block(block, width)])

    def block(self, block: Block, width: float) -> list[Part]:
        """Remembered, as a block is first tried beside the figure. Holding on to it keeps its id its own."""
        key = id(block), width
        if key not in self._set:
            self._set[key] = block, self._block(block, width)
        return self._set[key][1]

    def _block(self, block: Block, width: float) -> list[Part]:
        match block:
            case Paragraph(text):
                parts = self.paragraph(text, width)
                return parts[:-1] + [last._replace(holds_next=verdict_layout.leads_in(block)) for last in parts[-1:]]
            case Subheading(text):
                words = self.spell.prose(text)
                size = LINE * len(lines_of(words, width / 1.2)) + 2 * PARSKIP
                return [Part("box", rf"\smallskip{{\bfseries {prose(words, width / 1.2)}}}", size, holds_next=True)]
            case Items(items, numbered):
                return self.items(items, numbered, width)
            case Display(formula):
                rows = lines(self.spell.line(formula), width, BODY, indent=2 * BODY.em)
                if len(rows) == 1:
                    size = BODY.height(rows[0])
                    rule = r"\vadjust{\hrule height0pt}" if size > 4 * LINE else ""  # so that beamer counts its depth
                    return [Part("display", rf"\[ {_TEX.line(rows[0])}{rule} \]", size + AROUND_DISPLAY)]
                return list(_rows(rows, "", next(_groups)))
            case Steps():
                return self.steps(block, width)
            case Table() | Figure():
                return self.gallery([block], width)
            case Gallery():
                return self.gallery(block.aligned(), width)
            case Plot():
                return self.plot(block, width)

    def paragraph(self, text: Sequence[Inline], width: float) -> list[Part]:
        return self.flowing(self.spell.prose(text), width)

    def flowing(self, text: Spans, width: float, ruler: Metrics = BODY) -> list[Part]:
        """One part, unless it must be cut to fit on frames."""
        rows = lines_of(text, width, ruler) if text else []
        most = int(self.room.tallest_table / LINE) - 2
        if not self.room.framed or len(rows) <= most:
            return [Part("text", prose(text, width, ruler), prose_height(rows, ruler) + PARSKIP)] if text else []
        return [
            Part("text", "\\\\\n".join(map(prose, chunk)), prose_height(chunk, ruler) + PARSKIP)
            for chunk in (rows[i : i + most] for i in range(0, len(rows), most))
        ]

    def items(self, items: Sequence[Sequence[Inline]], numbered: bool, width: float) -> list[Part]:
        group, parts = next(_groups), []
        for number, item in enumerate(items, 1):
            label = f"[{number}.]" if numbered else ""
            for i, part in enumerate(self.paragraph(item, width - LIST_MARGIN)):
                tex = rf"  \item{'[]' if i else label} {part.tex}"
                parts.append(Part("enumerate" if numbered else "itemize", tex, part.height, group))
        return parts

    def steps(self, steps: Steps, width: float) -> list[Part]:
        aligned = derivation_layout.aligner(steps, self.spell, BODY, NOTES)(width - BODY.em / 2)
        group = next(_groups)
        hang = "" if aligned.left else r"\quad "
        parts = [
            part._replace(holds_next=len(aligned.above) < 3 and bool(aligned.steps))
            for part in _rows(aligned.above, "", group, r"\qquad\quad ")
        ]
        for number, step in enumerate(aligned.steps):
            first, *rest = _rows(step.lines, hang, group)
            first = first._replace(step=True, left="" if number else _TEX.line(aligned.left))
            reason = [prose(line) for line in step.reason]
            if aligned.beside and reason:
                size = max(first.height, prose_height(step.reason, NOTES) + JOT)
                first = first._replace(reason=r"\bnwhy{" + r"\\ ".join(reason) + "}", height=size)
            elif reason:
                rest += [Part("row", rf"{hang}\qquad\bnwhy{{{line}}}", LINE + JOT, group) for line in reason]
            rows = [first, *rest]
            short = height(rows[:-1]) < 6 * LINE
            parts += [row._replace(holds_next=short or i == len(step.lines)) for i, row in enumerate(rows[:-1], 1)]
            parts.append(rows[-1])
        ends = [i for i, part in enumerate(parts) if not part.holds_next][:-1]
        for i in ends[:1] + ends[-1:]:  # no page has only the first step, or only the last
            parts[i] = parts[i]._replace(holds_next=height(parts[: i + 2] if i == ends[0] else parts[i:]) < 8 * LINE)
        if aligned.qed and parts:
            own_line = 0 if aligned.beside else LINE
            parts[-1] = parts[-1]._replace(qed=True, height=parts[-1].height + own_line)
        return parts

    def gallery(self, members: Sequence[Figure | Table], width: float) -> list[Part]:
        """Side by side where they fit."""
        parts: list[Part] = []
        shelf: list[Panel] = []
        alone = len(members) == 1
        each = self._share(members, width)
        for member in members:
            pieces = [self.figure(member, each, alone)] if isinstance(member, Figure) else self.table(member, width)
            for piece in pieces:
                if isinstance(piece, Panel):
                    shelf.append(piece)
                else:
                    parts += [*_shelved(shelf, width), piece]
                    shelf = []
        parts += _shelved(shelf, width)
        if not alone and (key := figure_key.key(members)):
            tex, size = _key(key, width)
            if shelf:  # a page may end after a \bnplace, so the key goes inside it
                last = parts.pop()
                inside = f"{last.tex.removesuffix('}')}\\par\\nopagebreak\n{tex}}}"
                parts.append(last._replace(tex=inside, height=last.height + size + PARSKIP))
            else:
                parts.append(Part("box", rf"{{\centering{tex}}}", size + PARSKIP))
        return parts

    def _share(self, members: Sequence[Figure | Table], width: float) -> float:
        """The width for each figure. A few that are compared shrink a little, if that puts them in one row."""
        share = (width + GUTTER) / len(members) - GUTTER - 1
        if not 2 < len(members) <= _MOST_ABREAST:
            return width
        fit = all(isinstance(m, Figure) and self.figure(m, share, False).scale >= _LEAST_SCALE for m in members)
        return share if fit else width

    def table(self, table: Table, width: float) -> Iterator[Panel | Part]:
        """A long one is cut into parts for frames, or to stand side by side. Otherwise it runs on over the page."""
        grids = tables.fitter(table, self.spell, BODY)(width)
        if grids is None:
            yield from self.items(tables.as_items(table), False, width)
        for grid in grids or []:
            tabular, wide = Tabular(grid), grid.width(BODY)
            cut = [Panel(tex, wide, size) for tex, size in tabular.cut(self.room.tallest_table)]
            abreast = len(cut) == 1 or len(cut) * (wide + GUTTER) - GUTTER <= width
            yield from cut if abreast or self.room.framed else [tabular.running()]

    def figure(self, figure: Figure, width: float, keyed: bool = True) -> Panel:
        from bnsym.document.drawing.layout import lay_out
        from bnsym.render.latex import tikz

        labels, caption = self.spell.labels(figure), self.spell.prose(figure.caption)
        sizes = {v: prose_width(label, LABELS) for v, label in labels.items()}
        below = prose_height(lines_of(caption, min(width, NARROWEST_CAPTION * 2), NOTES), NOTES) if caption else 0
        key = figure_key.key([figure]) if keyed else ""
        below += _key(key, min(width, NARROWEST_CAPTION))[1]
        layout = lay_out(figure, sizes, width, max(60, self.room.tallest_figure - below - PARSKIP))
        picture = tikz.picture(layout, {v: prose(label) for v, label in labels.items()})
        wanted = prose_width(caption, NOTES) * 1.06
        outer = min(width, max(layout.width, min(wanted, max(NARROWEST_CAPTION, wanted / 3))))
        outer = min(width, max(outer, min(NARROWEST_CAPTION, NOTES.text(key) * 1.06)))
        below = 0
        if caption:
            picture += f"\\par\\smallskip\n{{\\footnotesize {prose(caption, outer, NOTES)}\\par}}"
            below = prose_height(lines_of(caption, outer, NOTES), NOTES) + PARSKIP
        if key:
            words, size = _key(key, outer)
            picture, below = f"{picture}\\par\\smallskip\n{words}", below + size + JOT
        return Panel(centred_box(picture, outer), outer, layout.height + below, layout.scale)

    def plot(self, plot: Plot, width: float) -> list[Part]:
        from bnsym.document.drawing.chart import chart
        from bnsym.render.latex import tikz_plots

        x_label, y_label, *labels = map(prose, self.spell.plot_labels(plot))
        drawn = chart(plot, x_label, y_label, labels, width)
        while drawn.height > self.room.tallest_figure and width > 150:
            width *= 0.9
            drawn = chart(plot, x_label, y_label, labels, width)
        return _shelved([Panel(tikz_plots.plot(drawn), width, drawn.height)], width)


def centred_box(tex: str, width: float) -> str:
    return f"\\begin{{minipage}}[t]{{{width:.1f}pt}}\\vspace{{0pt}}\\centering\n{tex}\n\\end{{minipage}}"


def _above_its_key(picture: Panel, key: str, width: float) -> Panel:
    words, below = _key(key, width)
    tex = centred_box(f"{picture.tex}\\par\\smallskip\n{words}", width)
    return Panel(tex, width, picture.height + below + JOT)


def _key(key: str, width: float) -> tuple[str, float]:
    """What a figure's marks mean, and the height of that."""
    if any(NOTES.text(entry) * 1.1 > width for entry in key.split(" ")):  # an entry stays whole only where it fits
        key = key.replace("\u00a0", " ")
    rows = lines_of([key], width, NOTES) if key else []
    return rf"\bnlegend{{{prose([key])}}}", prose_height(rows, NOTES)


def held_together(parts: list[Part]) -> list[Part]:
    """A short paragraph stays with the figure or table that follows it."""
    return [
        part._replace(holds_next=True)
        if (part.kind, after.kind) == ("text", "box") and part.height < 6 * LINE
        else part
        for part, after in zip(parts, parts[1:])
    ] + parts[-1:]


def _rows(rows: Sequence[Boxes], hang: str, group: int, indent: str = r"\qquad ") -> Iterator[Part]:
    for i, line in enumerate(rows):
        margin = hang + indent if i else hang
        yield Part("row", margin + _TEX.line(line), BODY.height(line) + JOT, group)


def _shelved(members: Sequence[Panel], width: float) -> list[Part]:
    shelves: list[list[Panel]] = []
    for member in members:
        if not shelves or sum(other.width + GUTTER for other in shelves[-1]) + member.width > width:
            shelves.append([])
        shelves[-1].append(member)
    opening = "\\bnplace{\\centering"
    between = f"\\hspace{{{GUTTER:g}pt}}%\n"
    return [
        Part(
            "box", f"{opening}%\n{between.join(m.tex for m in shelf)}}}", max(m.height for m in shelf) + LINE + PARSKIP
        )
        for shelf in shelves
    ]


def _beside(side: Sequence[Part], picture: Panel) -> Part:
    width = rf"\dimexpr\linewidth-{picture.width + GUTTER:.1f}pt"
    tex = (
        f"\\bnplace{{\\begin{{minipage}}[t]{{{width}}}\\bnspacing\n"
        f"{assembled(side)}\n\\end{{minipage}}\\hfill\n\\raisebox{{2ex}}{{{picture.tex}}}}}"
    )
    return Part("box", tex, max(height(side), picture.height) + LINE)


def legend_parts(writer: LatexWriter, words: Spans, holds_next: bool) -> list[Part]:
    return [
        Part("box", rf"\bnlegend{{{part.tex}}}", part.height, holds_next=holds_next)
        for part in writer.flowing(words, writer.room.width, NOTES)
    ]

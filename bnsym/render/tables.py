"""Fits a table to a width: by wrapping its cells, else by splitting its columns, else as a list of its rows."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from bnsym.document import maths
from bnsym.document.blocks import Inline, Table
from bnsym.kernel.terms import State
from bnsym.render.boxes import Ruler, Spans
from bnsym.render.breaking import longest_word, prose_width, wrapped
from bnsym.render.spelling import Speller

GUTTER = 1.1  # ems between columns
NARROWEST = 6  # ems: a column is not wrapped to less
TALLEST_CELL = 8  # lines


class Grid(NamedTuple):
    """Each cell is a list of lines. There may be no header."""

    header: list[list[Spans]]
    rows: list[list[list[Spans]]]
    align: str
    widths: list[float]

    def width(self, ruler: Ruler) -> float:
        return sum(self.widths) + gutter(ruler) * (len(self.widths) - 1)


def gutter(ruler: Ruler) -> float:
    return round(GUTTER * ruler.em)


def fitter(table: Table, spell: Speller, ruler: Ruler) -> Callable[[float], list[Grid] | None]:
    """Spells and measures the table once, for any width."""
    cells = [[spell.prose(cell) for cell in filled(row, table)] for row in (table.header, *table.rows)]
    natural = [max(prose_width(row[j], ruler) for row in cells) for j in range(len(table.align))]
    return partial(_grids, table, cells, natural, ruler)


def _grids(
    table: Table, cells: list[list[Spans]], natural: list[float], ruler: Ruler, width: float
) -> list[Grid] | None:
    """One grid, or several that share out the columns and repeat those that name the rows. None if neither fits."""
    count, least = len(table.align), natural
    if sum(natural) + gutter(ruler) * (count - 1) > width:
        whole = zip(zip(*cells), table.align, natural)
        least = [min(most, _narrowest(column, align, width, ruler)) for column, align, most in whole]
    space = gutter(ruler)

    def need(columns: Sequence[int]) -> float:
        return sum(least[j] + space for j in columns) - space

    keys = list(range(_key_columns(table))) if need(range(count)) > width else []
    groups = [list(keys)]
    for j in range(len(keys), count):
        if need([*groups[-1], j]) > width:
            if need([*keys, j]) > width or any(align == "l" for align in table.align[len(keys) :]):
                return None
            groups.append(list(keys))
        groups[-1].append(j)

    fitted = []
    for columns in groups:
        widths = _shared([least[j] for j in columns], [natural[j] for j in columns], width - need(columns))
        header, *rows = (
            [wrapped(row[j], w, ruler) if w < natural[j] else [row[j]] for j, w in zip(columns, widths)]
            for row in cells
        )
        if any(len(cell) > TALLEST_CELL for row in (header, *rows) for cell in row):
            return None
        if widths != [natural[j] for j in columns]:
            widths = [
                max(prose_width(line, ruler) for cell in column for line in cell) for column in zip(header, *rows)
            ]
        fitted.append(
            Grid(header if _has_header(table) else [], rows, "".join(table.align[j] for j in columns), widths)
        )
    return fitted


def filled(row: Sequence[Sequence[Inline]], table: Table) -> list[Sequence[Inline]]:
    """With a cell for every column."""
    return [*row, *(() for _ in table.align[len(row) :])]


def _has_header(table: Table) -> bool:
    return any(any(cell) for cell in table.header)


def as_items(table: Table) -> list[list[Inline]]:
    """Each row as a sentence, which can be as long as it likes."""
    items = []
    for row in table.rows:
        item: list[Inline] = []
        for title, cell in zip(filled(table.header, table), row):
            item += ["; ", *title, ": " if title else "", *cell] if cell else []
        items.append(item[1:])
    return items


def _narrowest(column: Sequence[Spans], align: str, width: float, ruler: Ruler) -> float:
    """Only headers and the cells of an l column wrap, and words are cut only if they are very long."""
    wrapping = column if align == "l" else column[:1]
    words = min(width / 2, max(longest_word(cell, ruler) for cell in wrapping))
    return max(NARROWEST * ruler.em, words, *(prose_width(cell, ruler) for cell in column[len(wrapping) :]))


def _shared(least: list[float], natural: list[float], spare: float) -> list[float]:
    """Columns that want little get it all, and the others share what is left."""
    widths = list(least)
    order = sorted(range(len(least)), key=lambda j: natural[j] - least[j])
    for served, j in enumerate(order):
        share = spare / (len(order) - served)
        widths[j] = natural[j] if natural[j] - least[j] <= share else least[j] + share
        spare -= widths[j] - least[j]
    return widths


def _key_columns(table: Table) -> int:
    """How many leading columns say which row this is."""
    naming = str | State | maths.Outcome | maths.Variable
    for j in range(len(table.align) - 1):
        if not all(isinstance(inline, naming) for row in table.rows for cell in row[j : j + 1] for inline in cell):
            return j if j or table.align[0] != "l" else 1
    return len(table.align) - 1

"""A solution as lines that paste into any document with amsmath and amssymb. It has no figure, as that needs TikZ."""

from __future__ import annotations

import re
from collections.abc import Iterator

from bnsym.document.blocks import Block, Document, Figure, Gallery, Plot, Table
from bnsym.document.options import Options
from bnsym.render import tables, verdict_layout
from bnsym.render.latex.blocks import LatexWriter, Room
from bnsym.render.latex.paragraphs import BODY, prose
from bnsym.render.latex.parts import Part, assembled
from bnsym.render.latex.tabular import Tabular
from bnsym.render.spelling import spellers

WIDTH, TALLEST = 345.0, 500.0  # points: the standard classes' line, and what their page holds
# Users' backslashes have been escaped, so each of these is a command of ours.
_PLAIN = {
    r"\\bnnot": r"\\not",
    r"\\bnindep": r"\\perp\\!\\!\\!\\perp",
    r"\\bnwhy\{": r"\\text{\\footnotesize ",
    r"\\bnbreak": r"\\allowbreak",
    r"\\(top|mid|bottom)rule": r"\\hline",
    r"\\cancel|\\bnlatin|\\bnfont\{\w+\}|\\addlinespace\[3pt\]\n|\\par\\nopagebreak": "",
}


def write(document: Document, options: Options) -> Iterator[str]:
    for spell in spellers(document, options):
        writer, heading = LatexWriter(spell, Room(WIDTH, TALLEST, TALLEST)), spell.heading()
        blocks = [*verdict_layout.verdict(spell, WIDTH, BODY), *spell.section.blocks]
        parts = [part for block in blocks for part in _parts(block, writer)]
        opening = [rf"\textbf{{{prose(heading)}}}"] if heading else []
        opening += [f"({prose(legend)})"] if (legend := spell.legend()) else []
        text = "\n\n".join(filter(None, ["\n".join(opening), assembled(parts)]))
        for command, plain in _PLAIN.items():
            text = re.sub(command, plain, text)
        yield f"{text}\n\n"


def _parts(block: Block, writer: LatexWriter) -> list[Part]:
    match block:
        case Figure() | Plot():
            return []
        case Gallery(members):
            return [part for member in members for part in _parts(member, writer)]
        case Table():
            grids = tables.fitter(block, writer.spell, BODY)(WIDTH)
            if grids is None:
                return writer.items(tables.as_items(block), False, WIDTH)
            cut = [piece for grid in grids for piece in Tabular(grid).cut(TALLEST)]
            return [Part("box", f"\\begin{{center}}\n{tex}\n\\end{{center}}", size) for tex, size in cut]
    return [_with_stacked_reason(part) for part in writer.block(block, WIDTH)]


def _with_stacked_reason(part: Part) -> Part:
    """\\text holds one line, so several stand in a tabular."""
    if "\\\\ " not in part.reason:
        return part
    lines = part.reason.removeprefix(r"\bnwhy{").removesuffix("}")
    return part._replace(reason=rf"\bnwhy{{\begin{{tabular}}{{@{{}}l@{{}}}}{lines}\end{{tabular}}}}")

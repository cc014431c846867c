"""Solutions as one web page that needs no script and no network, or as a piece of one."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from html import escape
from itertools import groupby
from pathlib import Path
from typing import TypeVar

from bnsym.characters import printable
from bnsym.document import blocks
from bnsym.document.blocks import Block, Code, Document, Figure, Steps, Strong, Table
from bnsym.document.drawing.chart import chart
from bnsym.document.drawing.layout import FONT_SIZE, Layout, lay_out
from bnsym.document.options import Options
from bnsym.render import asides, derivation_layout, figure_key, tables, verdict_layout
from bnsym.render.boxes import TEXT, Boxes, Spans
from bnsym.render.breaking import inline_pieces, prose_width
from bnsym.render.html import svg
from bnsym.render.html.mathml import math
from bnsym.render.html.svg import PIXELS
from bnsym.render.latex.metrics import SMALL, Metrics
from bnsym.render.spelling import Speller, spellers
from bnsym.render.text.terminal import plain

T = TypeVar("T")

# MathML does not break lines, so whatever is wide is set for three widths, and page.css shows the one that fits.
WIDTHS = {"wide": 730.0, "medium": 490.0, "narrow": 264.0}
RULER = Metrics(17 * 1.03)
WIDEST_ASIDE = 190  # pt
_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>{}</title>
<style>body {{ max-width: 760px; margin: 2em auto; padding: 0 16px; }}</style>
</head>
<body>
"""


def write(document: Document, options: Options) -> Iterator[str]:
    title = escape(printable(document.title))
    if not options.fragment:
        yield _PAGE.format(title or "Worked solutions")
    yield f'<div class="bnsym">\n<style>\n{Path(__file__).with_name("page.css").read_text("utf-8")}</style>\n'
    if title:
        yield f"<h1>{title}</h1>\n"
    unfolded = options.fragment or sum(1 for section in document.sections if bool(section.verdict)) == 1
    for spell in spellers(document, options):
        role = f' class="{spell.section.role}"' if spell.section.role else ""
        yield f"<section{role}>\n{_HtmlWriter(spell).section(unfolded)}\n</section>\n"
    yield "</div>\n" if options.fragment else "</div>\n</body>\n</html>\n"


def _prose(prose: Spans, width: float = WIDTHS["narrow"] - 50) -> str:
    parts: list[str] = []
    for span in prose:
        match span:
            case Strong(text):
                parts.append(f"<strong>{escape(text)}</strong>")
            case Code(text):
                parts.append(f"<code>{escape(text)}</code>")
            case str():
                stop = re.match(r"[.,;:?!)]{0,3}", span)
                if parts and parts[-1].endswith("</math>") and stop and stop[0]:
                    parts[-1], span = f'<span class="tied">{parts[-1]}{stop[0]}</span>', span[stop.end() :]
                parts.append(escape(span))
            case _:
                parts += [math(piece, TEXT) for piece in inline_pieces(span, width, RULER)]
    return "".join(parts)


def _unbroken(rows: Sequence[Spans]) -> str:
    return "<br>".join(_prose(row, float("inf")) for row in rows)


def _fitted(lay_out_at: Callable[[float], T], html: Callable[[T], str]) -> str:
    """Most things are laid out alike at several widths, and are then written once."""
    layouts = {name: lay_out_at(width) for name, width in WIDTHS.items()}
    versions: dict[str, str] = {}
    for layout, alike in groupby(layouts, layouts.__getitem__):
        versions |= dict.fromkeys(alike, html(layout))
    groups = [(version, " ".join(names)) for version, names in groupby(versions, versions.get)]
    if len(groups) == 1:
        return versions["wide"]
    return "\n".join(f'<div class="fit {names}">{version}</div>' for version, names in groups)


def _lines(rows: Sequence[Boxes], hang: str = "") -> list[str]:
    first = [f'<div class="{hang}">{math(line)}</div>' for line in rows[:1]]
    return first + [f'<div class="{hang} indent">{math(line)}</div>' for line in rows[1:]]


def _steps(aligned: derivation_layout.Alignment) -> str:
    hang = "" if aligned.left else "hang"
    cells = [f'<div class="left">{math(aligned.left)}</div>'] if aligned.left else _lines(aligned.above)
    for step in aligned.steps:
        qed = '<span class="qed">□</span>' if aligned.qed and step is aligned.steps[-1] else ""
        place = "beside" if aligned.beside else f"below indent {hang}"
        reason = [f'<div class="why {place}">{_unbroken(step.reason)}{qed}</div>'] if step.reason or qed else []
        cells += _lines(step.lines, hang) + reason
    return f'<div class="block steps">{"".join(cells)}</div>'


class _HtmlWriter:
    def __init__(self, spell: Speller) -> None:
        self.spell = spell

    def section(self, unfolded: bool) -> str:
        section, heading = self.spell.section, self.spell.heading()
        verdict = [self.block(block) for block in verdict_layout.verdict(self.spell, WIDTHS["wide"], RULER)]
        if figure := asides.figure_of(section):
            words_beside = list(map(self.block, section.blocks[:-1]))
            picture = self.figure(figure, aside=True, with_legend=True)
            return "\n".join([picture, *words_beside] if 'class="aside"' in picture else [*words_beside, picture])
        first = verdict_layout.opening_figure(section)
        body = [self.figure(first, aside=True)] if first else []
        body += map(self.block, section.blocks[len(body) :])
        if verdict and body:
            body = ["<details open>" if unfolded else "<details>", "<summary>Working</summary>", *body, "</details>"]
        legend = self.legend()
        if not heading:
            return "\n".join(verdict + body + legend)
        marks = f'<span class="marks">[{section.marks}]</span>' if section.marks else ""
        if section.role == "part":
            label = f'<span class="label">{escape(section.label)}</span>'
            top = f'<p class="asked">{marks}{label} {_prose(self.spell.prose(section.question))}</p>'
        else:
            top = f"<h2>{marks}{_prose(heading)}</h2>"
        return "\n".join([top, *legend, *verdict, *body])

    def legend(self) -> list[str]:
        words = self.spell.legend()
        return [f'<p class="legend">{_prose(words)}</p>'] if words else []

    def block(self, block: Block) -> str:
        spell = self.spell
        match block:
            case blocks.Paragraph(text):
                return f"<p>{_prose(spell.prose(text))}</p>"
            case blocks.Subheading(text):
                return f"<h3>{_prose(spell.prose(text))}</h3>"
            case blocks.Items(items, numbered):
                tag = "ol" if numbered else "ul"
                return f"<{tag}>{''.join(f'<li>{_prose(spell.prose(item))}</li>' for item in items)}</{tag}>"
            case blocks.Display(formula):
                return self.block(Steps(formula, ()))
            case Steps():
                return _fitted(derivation_layout.aligner(block, spell, RULER, RULER.scaled(SMALL)), _steps)
            case Table():
                return _fitted(tables.fitter(block, spell, RULER), partial(self.table, block))
            case Figure():
                return self.figure(block)
            case blocks.Plot():
                x, y, *labels = map(plain, spell.plot_labels(block))
                fitted = _fitted(lambda width: chart(block, x, y, labels, width / PIXELS), svg.plot)
                return f"<figure>{fitted}</figure>"
            case blocks.Gallery():
                members = (
                    self.figure(member, keyed=False) if isinstance(member, Figure) else self.block(member)
                    for member in block.aligned()
                )
                return f'<div class="gallery">{"".join(members)}{_key(block.members)}</div>'

    def table(self, table: Table, grids: Sequence[tables.Grid] | None) -> str:
        if grids is None:
            return self.block(blocks.Items(tables.as_items(table)))
        return f'<div class="block">{"".join(map(_grid, grids))}</div>'

    def figure(self, figure: Figure, aside: bool = False, with_legend: bool = False, keyed: bool = True) -> str:
        labels = self.spell.labels(figure)
        sizes = {v: prose_width(label, Metrics(FONT_SIZE)) for v, label in labels.items()}
        words = {v: plain(label) for v, label in labels.items()}
        widest = lay_out(figure, sizes, WIDTHS["wide"] / PIXELS)

        def within(width: float) -> Layout:
            return widest if widest.width * PIXELS <= width else lay_out(figure, sizes, width / PIXELS)

        picture = _fitted(within, lambda layout: svg.picture(layout, words))
        caption = f"<figcaption>{_prose(self.spell.prose(figure.caption))}</figcaption>" if figure.caption else ""
        caption += "".join(self.legend()) if with_legend else ""
        place = ' class="aside"' if aside and widest.width <= WIDEST_ASIDE else ""
        return f"<figure{place}>{picture}{_key([figure]) if keyed else ''}{caption}</figure>"


def _key(members: Sequence[Figure | Table]) -> str:
    key = figure_key.key(members)
    return key and f'<div class="key">{key}</div>'


def _grid(grid: tables.Grid) -> str:
    def row(cells: list[list[Spans]], tag: str) -> str:
        html = (f'<{tag} class="{align}">{_unbroken(cell)}</{tag}>' for cell, align in zip(cells, grid.align))
        return f"<tr>{''.join(html)}</tr>"

    head = f"<thead>{row(grid.header, 'th')}</thead>" if grid.header else ""
    return f"<table>{head}<tbody>{''.join(row(cells, 'td') for cells in grid.rows)}</tbody></table>"

"""Figures and plots in SVG. Labels arrive as plain text. Ink is the page's text colour, so a dark page works too."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from html import escape
from typing import NamedTuple

from bnsym.document.blocks import Edge
from bnsym.document.drawing.chart import Chart, Dot, Label, Ruling, Shape, Trace
from bnsym.document.drawing.geometry import HALO, RADIUS, Capsule, Stroke, decimal, leaving
from bnsym.document.drawing.layout import CROSS, FONT_SIZE, PLATE_LABEL, Layout, Node, PlacedEdge
from bnsym.document.drawing.message_arrows import NUMBER_SCALE
from bnsym.render.text.terminal import columns

PIXELS = 1.6  # to a pt, which makes a label as large as a web page's text
_FONTS = "'Latin Modern Roman','CMU Serif','STIX Two Text','Times New Roman',serif"
NOTE_SIZE = 7.5
_SUBSCRIPT = re.compile(r"(?<=\w)_(?:\{([^{}]+)\}|([^\W_]))$")
_ORANGE = "#cc6600"
_PENS = {
    "plain": "",
    "highlighted": f' stroke="{_ORANGE}" stroke-width="1.6"',
    "dashed": ' stroke-dasharray="3 2"',
    "elided": ' stroke-width="1" stroke-dasharray="0 2.6" stroke-linecap="round"',
}


class Picture(NamedTuple):
    """SVG elements, and the room that they take in pt."""

    elements: str
    width: float
    height: float


def row(pictures: Sequence[Picture], gap: float) -> Picture:
    elements, x = "", 0.0
    for each in pictures:
        elements, x = elements + _moved(each, x), x + each.width + gap
    return Picture(elements, x - gap, max(each.height for each in pictures))


def column(pictures: Sequence[Picture], gap: float) -> Picture:
    elements, y, width = "", 0.0, max(each.width for each in pictures)
    for each in pictures:
        elements, y = elements + _moved(each, complex((width - each.width) / 2, y)), y + each.height + gap
    return Picture(elements, width, y - gap)


def _moved(picture: Picture, to: complex) -> str:
    return f'<g transform="translate({_point(to * PIXELS)})">{picture.elements}</g>' if to else picture.elements


def note(text: str, width: float) -> Picture:
    """A line of small grey words."""
    height = 1.2 * NOTE_SIZE
    words = _text(text, complex(width, height) / 2, NOTE_SIZE, 2 * width, ' opacity=".62"')
    return Picture(_svg(width, height, text, [words]), width, height)


def file(picture: Picture) -> str:
    width, height = (decimal(side * PIXELS + 8) for side in picture[1:])
    size = f'width="{width}" height="{height}" viewBox="-4 -4 {width} {height}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" class="bnsym" {size}>{picture.elements}</svg>\n'


def picture(layout: Layout, labels: Mapping[str, str]) -> str:
    scale = layout.scale
    if layout.apology:
        words = _text(layout.apology, complex(layout.width, layout.height) / 2, FONT_SIZE * scale, layout.width)
        return _svg(layout.width, layout.height, layout.apology, [words])
    parts = [_node(node, labels[node.name], scale) for node in layout.nodes]
    parts += [_arrow(arrow, max(scale, 0.6)) for arrow in layout.arrows]
    for number, stroke, at in layout.messages:
        arrow = _arrow(PlacedEdge(Edge("", ""), stroke), 0.7 * scale)
        parts.append(f'<g color="{_ORANGE}" stroke="{_ORANGE}" stroke-width=".7">{arrow}</g>')
        parts.append(_text(str(number), at, FONT_SIZE * NUMBER_SCALE * scale, 2 * RADIUS))
    for plate in layout.plates:
        size = plate.high - plate.low
        parts.append(f'<rect {_at(plate.low)} width="{decimal(size.real)}" height="{decimal(size.imag)}" rx="3"/>')
        parts.append(_text(labels[plate.name], plate.label_at(scale), FONT_SIZE * PLATE_LABEL * scale, size.real))
    for node in layout.nodes:
        if node.outlined:
            parts.append(_capsule(node, HALO * scale, ' stroke="#3b62c4" stroke-width=".8" stroke-dasharray="2.4 1.5"'))
        if node.cross is not None:
            arms = "".join(_line([node.cross - arm * scale, node.cross + arm * scale]) for arm in (2 + 2j, 2 - 2j))
            parts.append(_dot(node.cross, CROSS * scale, "#a60000"))
            parts.append(f'<path d="{arms}" stroke="#fff" stroke-width="{decimal(scale, 2)}"/>')
    return _svg(layout.width, layout.height, _description(layout, labels), parts)


def _node(node: Node, label: str, scale: float) -> str:
    style = ""
    if node.observed:
        style += ' fill="currentColor" fill-opacity=".18"'
    if node.hidden:
        style += _PENS["dashed"]
    if node.asked:
        style += ' stroke-width="1.3"'
    one_letter = sum(1 for c in _SUBSCRIPT.sub("", label) if c.isupper() or c.islower()) == 1
    slant = ' font-style="italic"' if one_letter else ""
    rim = "" if node.bare else _capsule(node, 0, style)
    return rim + _text(label, node.centre, FONT_SIZE * scale, node.label_width, slant)


def _description(layout: Layout, labels: Mapping[str, str]) -> str:
    """What a screen reader says."""
    edges = [f"{labels[e.tail]} {'to' if e.directed else 'with'} {labels[e.head]}" for e, _ in layout.arrows]
    observed = [labels[node.name] for node in layout.nodes if node.observed]
    lists = {"Nodes": [labels[node.name] for node in layout.nodes], "Edges": edges, "Observed": observed}
    lists["Plates"] = [labels[plate.name] for plate in layout.plates]
    lists["Hidden"] = [labels[node.name] for node in layout.nodes if node.hidden]
    return " ".join(f"{title}: {', '.join(items)}." for title, items in lists.items() if items)


def _capsule(node: Node, grown: float, style: str) -> str:
    size = complex(node.width + 2 * grown, node.height + 2 * grown)
    radius = 0 if node.square else size.imag / 2
    box = f'width="{decimal(size.real)}" height="{decimal(size.imag)}" rx="{decimal(radius)}"'
    return f"<rect {_at(node.centre - size / 2)} {box}{style}/>"


def _arrow(arrow: PlacedEdge, scale: float) -> str:
    edge, stroke = arrow
    head = ""
    if edge.directed:
        tip, bold = stroke[-1], edge.style == "highlighted"
        size = scale * (1.3 if bold else 1)
        stroke = leaving(stroke[::-1], Capsule(tip, 0), 3.5 * size - RADIUS)[::-1]
        back = (stroke[-1] - tip) / abs(stroke[-1] - tip) * size
        outline = _line([tip + back * corner for corner in (0, 5.5 + 2.2j, 4, 5.5 - 2.2j)])
        head = f'<path d="{outline}Z" fill="{_ORANGE if bold else "currentColor"}" stroke="none"/>'
    return f'<path d="{_curve(stroke)}"{_PENS[edge.style]}/>{head}'


def plot(chart: Chart) -> str:
    return _svg(chart.width, chart.height, chart.description, [_shape(shape) for shape in chart.shapes])


def _shape(shape: Shape) -> str:
    match shape:
        case Ruling(lines, faint):
            opacity = ' opacity=".14"' if faint else ""
            return f'<path d="{"".join(map(_line, lines))}"{opacity}/>'
        case Trace(points, colour, dashes):
            pattern = " ".join(map(str, dashes)) or "none"
            return f'<path d="{_line(points)}" stroke="#{colour}" stroke-width="1.1" stroke-dasharray="{pattern}"/>'
        case Dot(centre, colour, radius):
            return _dot(centre, radius, f"#{colour}")
        case Label(text, at, anchor, room, upright, scale):
            turn = "" if upright else f' transform="rotate(-90 {_point(at)})"'
            return _text(text, at, FONT_SIZE * scale, room, f' text-anchor="{anchor}"{turn}')


def _svg(width: float, height: float, description: str, parts: Sequence[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_point(complex(width, height))}"'
        f' width="{decimal(width * PIXELS)}" height="{decimal(height * PIXELS)}" style="max-width:100%;height:auto"'
        f' role="img" aria-label="{_escaped(description)}" fill="none" stroke="currentColor" stroke-width=".5"'
        f' font-family="{_FONTS}" text-anchor="middle">{"".join(parts)}</svg>'
    )


def _text(text: str, at: complex, size: float, room: float, style: str = "") -> str:
    """The reader's font is unknown, so text that may well be too wide is set smaller."""
    size = min(size, room / (0.5 * max(1, columns(_SUBSCRIPT.sub(_in_two_thirds, text)))))
    ink = f'font-size="{decimal(size)}" fill="currentColor" stroke="none"'
    return f"<text {_at(at + 0.33j * size)} {ink}{style}>{_lowered(_escaped(text))}</text>"


def _lowered(text: str) -> str:
    """Plain text has H_{t−1} where a subscript is not all digits."""
    return _SUBSCRIPT.sub(lambda found: f'<tspan font-size="70%" dy=".25em">{found[1] or found[2]}</tspan>', text)


def _in_two_thirds(subscript: re.Match[str]) -> str:
    """Something as wide as it will be."""
    text = subscript[1] or subscript[2]
    return text[: math.ceil(len(text) * 2 / 3)]


def _escaped(text: str) -> str:
    """XML has no way to write a control character."""
    return escape("".join(c if c >= " " and c not in "\ufffe\uffff" else " " for c in text))


def _dot(centre: complex, radius: float, colour: str) -> str:
    return f'<circle {_at(centre, "c")} r="{decimal(radius)}" fill="{colour}" stroke="none"/>'


def _at(point: complex, prefix: str = "") -> str:
    return f'{prefix}x="{decimal(point.real)}" {prefix}y="{decimal(point.imag)}"'


def _point(point: complex) -> str:
    return f"{decimal(point.real)} {decimal(point.imag)}"


def _line(points: Sequence[complex]) -> str:
    return "M" + "L".join(map(_point, points))


def _curve(stroke: Stroke) -> str:
    return _line(stroke) if len(stroke) == 2 else f"M{_point(stroke[0])}C{' '.join(map(_point, stroke[1:]))}"

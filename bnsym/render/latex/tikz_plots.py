"""Plots in TikZ."""

from __future__ import annotations

from bnsym.document.drawing.chart import Chart, Dot, Label, Ruling, Shape, Trace
from bnsym.document.drawing.geometry import decimal
from bnsym.render.latex.tikz import coordinate, environment, polyline

_ANCHORS = {"start": "mid west", "middle": "mid", "end": "mid east"}


def plot(chart: Chart) -> str:
    return environment(chart.width, chart.height, [_shape(shape) for shape in chart.shapes])


def _shape(shape: Shape) -> str:
    match shape:
        case Ruling(lines, faint):
            command = r"\path[bnsym grid]" if faint else r"\draw"
            return f"{command} {' '.join(map(polyline, lines))};"
        case Trace(points, colour, dashes):
            pattern = " ".join(f"{'off' if i % 2 else 'on'} {length}pt" for i, length in enumerate(dashes))
            return rf"\draw[{_pen(colour)}, dash pattern={pattern}] {polyline(points)};"
        case Dot(centre, colour, radius):
            return rf"\fill[{_pen(colour)}] {coordinate(centre)} circle[radius={radius}pt];"
        case Label(text, at, anchor, room, upright, scale):
            style = f"anchor={_ANCHORS[anchor]}, scale={scale}{'' if upright else ', rotate=90'}"
            return rf"\node[{style}] at {coordinate(at)} {{\bnsymfit{{{decimal(room / scale)}}}{{{text}}}}};"


def _pen(colour: str) -> str:
    return "bnsym curve=" + "/".join(map(str, bytes.fromhex(colour)))

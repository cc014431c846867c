"""A plot as lines and labels on a page, for TikZ and SVG to draw alike. Lengths are in pt, from the top left corner."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from bnsym.document.blocks import Plot

# Each curve has its own dashes as well as its own colour, so that the plot reads in greyscale.
_PENS = (
    ("0060A8", ()),
    ("C85200", (5, 2)),
    ("007A55", (1.2, 1.6)),
    ("9B3F82", (5, 1.6, 1.2, 1.6)),
    ("777777", (10, 2.5)),
    ("946B00", (5, 1.6, 1.2, 1.6, 1.2, 1.6)),
)
_MARGIN = 38 + 6j
_LEADING = 14
_SAMPLE = 24  # the length of a curve's sample in the legend


class Line(NamedTuple):
    points: Sequence[complex]
    colour: str
    dashes: Sequence[float]
    marks: Sequence[complex] = ()


class Label(NamedTuple):
    text: str
    at: complex
    anchor: Literal["start", "middle", "end"]
    room: float
    upright: bool = True


class Chart(NamedTuple):
    width: float
    height: float
    axes: Sequence[complex]
    grid: Sequence[Sequence[complex]]
    curves: Sequence[Line]
    labels: Sequence[Label]


def chart(plot: Plot, x_label: str, y_label: str, names: Sequence[str], width: float) -> Chart:
    """The legend is beside the axes if there is room, and else below them."""
    beside = width >= 330
    width = min(width, 410 if beside else 250)
    wide = width * 0.52 if beside else width - _MARGIN.real - 6
    tall = wide * 0.68

    def at(x: float, y: float) -> complex:
        return _MARGIN + complex(x * wide, (1 - y) * tall)

    labels = [Label(x_label, at(0.5, 0) + 23j, "middle", wide), Label(y_label, at(0, 0.5) - 31, "middle", tall, False)]
    grid = []
    for tick in (i / 5 for i in range(6)):
        grid += [(at(tick, 0), at(tick, 1)), (at(0, tick), at(1, tick))]
        labels += [Label(f"{tick:g}", at(tick, 0) + 9j, "middle", 20), Label(f"{tick:g}", at(0, tick) - 4, "end", 20)]
    curves = []
    key = at(1, 1) + 14 + 6j if beside else at(0, 0) + 40j
    for i, (curve, name) in enumerate(zip(plot.curves, names)):
        colour, dashes = _PENS[i % len(_PENS)]
        curves.append(
            Line([at(*point) for point in curve.points], colour, dashes, [at(*curve.mark)] if curve.mark else ())
        )
        curves.append(Line((key, key + _SAMPLE), colour, dashes))
        labels.append(Label(name, key + _SAMPLE + 5, "start", width - key.real - _SAMPLE - 5))
        key += _LEADING * 1j
    height = max(label.at.imag for label in labels) + 8
    return Chart(width, height, (at(0, 1), at(0, 0), at(1, 0)), grid, curves, labels)

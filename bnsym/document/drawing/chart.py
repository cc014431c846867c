"""A plot as lines and labels on a page, for TikZ and SVG to draw alike. Lengths are in pt, from the top left corner."""

from collections.abc import Sequence
from itertools import cycle
from typing import Literal, NamedTuple, TypeAlias

from bnsym.document.blocks import Plot
from bnsym.document.drawing.axes import TICKS
from bnsym.kernel.records import node

# Each curve has its own dashes as well as its own colour, so that the plot reads in greyscale.
_PENS = (
    ("0060A8", ()),
    ("C85200", (5, 2)),
    ("007A55", (1.2, 1.6)),
    ("9B3F82", (5, 1.6, 1.2, 1.6)),
    ("777777", (10, 2.5)),
    ("946B00", (5, 1.6, 1.2, 1.6, 1.2, 1.6)),
)
_DIGIT = 4.5  # the width of one in a label
_LEADING = 14
_SAMPLE = 24  # the length of a curve's sample in the legend


@node
class Ruling(NamedTuple):
    """The axes, or the faint lines of the grid."""

    lines: Sequence[Sequence[complex]]
    faint: bool


@node
class Trace(NamedTuple):
    """A curve, or its sample in the legend."""

    points: Sequence[complex]
    colour: str
    dashes: Sequence[float]


@node
class Dot(NamedTuple):
    centre: complex
    colour: str
    radius: float = 2.3


@node
class Label(NamedTuple):
    text: str
    at: complex
    anchor: Literal["start", "middle", "end"]
    room: float
    upright: bool = True
    scale: float = 0.9


Shape: TypeAlias = Ruling | Trace | Dot | Label


class Chart(NamedTuple):
    width: float
    height: float
    shapes: Sequence[Shape]  # in the order in which they are drawn
    description: str


def chart(plot: Plot, x_label: str, y_label: str, names: Sequence[str], width: float) -> Chart:
    """The legend is beside the axes if there is room, and else below them."""
    beside = width >= 330
    width = min(width, 410 if beside else 250)
    ticks = [i / TICKS for i in range(TICKS + 1)]
    x_room, y_room = (max(20, *(_DIGIT * len(axis.label(tick)) for tick in ticks)) for axis in (plot.across, plot.up))
    margin = complex(y_room + 18, 6)
    wide = width * 0.52 if beside else width - margin.real - (x_room / 2 - 4)
    tall = wide * 0.68

    def at(x: float, y: float) -> complex:
        return margin + complex(x * wide, (1 - y) * tall)

    labels = [
        Label(x_label, at(0.5, 0) + 23j, "middle", wide),
        Label(y_label, at(0, 0.5) - y_room - 11, "middle", tall, False),
    ]
    grid = []
    for tick in ticks:
        grid += [(at(tick, 0), at(tick, 1)), (at(0, tick), at(1, tick))]
        labels.append(Label(plot.across.label(tick), at(tick, 0) + 9j, "middle", x_room))
        labels.append(Label(plot.up.label(tick), at(0, tick) - 4, "end", y_room))
    shapes: list[Shape] = [Ruling(grid, faint=True), Ruling([(at(0, 1), at(0, 0), at(1, 0))], faint=False)]
    key = at(1, 1) + 14 + 6j if beside else at(0, 0) + 40j
    for curve, name, (colour, dashes) in zip(plot.curves, names, cycle(_PENS)):
        shapes.append(Trace([at(*plot.placed(point)) for point in curve.points], colour, dashes))
        if curve.mark:
            shapes.append(Dot(at(*plot.placed(curve.mark)), colour))
        shapes.append(Trace((key, key + _SAMPLE), colour, dashes))
        labels.append(Label(name, key + _SAMPLE + 5, "start", width - key.real - _SAMPLE - 5))
        key += _LEADING * 1j
    height = max(label.at.imag for label in labels) + 8
    return Chart(width, height, [*shapes, *labels], f"A plot of {y_label} against {x_label}.")

"""A figure as shapes on a page, for TikZ and SVG to draw alike. Lengths are in pt, from the top left corner."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from bnsym.document.blocks import Edge, Figure, Plate
from bnsym.document.drawing.geometry import HALF_SQUARE, HALO, RADIUS, Capsule, Square, Stroke, bounds, flatten, leaving
from bnsym.document.drawing.graph import Graph, Link, graph_of, numbered
from bnsym.document.drawing.message_arrows import PlacedMessage, beside
from bnsym.document.drawing.placement import place, scale_to_fit
from bnsym.document.drawing.routing import route

PAGE_HEIGHT = 480.0
FONT_SIZE = 10.0
CROSS = 4.2  # the radius of the badge on a blocking node
MOST_NODES, MOST_EDGES = 100, 800  # past these nothing could be read, so a sentence stands in for the drawing

_IN_CIRCLE = 16.5  # the widest label that a circle holds
_PADDING = 5.5
PLATE_LABEL = 0.7  # its size, beside that of a node's
_PLATE_MARGIN, _PLATE_FOOT = 6.0, 15.0


class Node(NamedTuple):
    name: str
    centre: complex
    width: float
    height: float
    observed: bool
    asked: bool
    outlined: bool
    hidden: bool
    cross: complex | None  # where the badge goes, if a path stops here
    square: bool = False
    bare: bool = False

    @property
    def label_width(self) -> float:
        return self.width - self.height * 0.19


class PlacedEdge(NamedTuple):
    edge: Edge
    stroke: Stroke  # from rim to rim


class PlacedPlate(NamedTuple):
    name: str
    low: complex
    high: complex

    def label_at(self, scale: float) -> complex:
        return complex((self.low + self.high).real / 2, self.high.imag - _PLATE_FOOT * scale * 0.4)


class Layout(NamedTuple):
    """`scale` is for labels and marks: every other length has been scaled already."""

    width: float
    height: float
    scale: float = 1
    nodes: Sequence[Node] = ()
    arrows: Sequence[PlacedEdge] = ()
    apology: str = ""
    messages: Sequence[PlacedMessage] = ()
    plates: Sequence[PlacedPlate] = ()


def lay_out(figure: Figure, sizes: Mapping[str, float], width: float, height: float = PAGE_HEIGHT) -> Layout:
    """`sizes` has the width of each node's label. What is shaded, marked or highlighted moves nothing."""
    if not figure.nodes:
        return Layout(0, 0)
    whole = figure.whole
    if len(whole.nodes) > MOST_NODES or len(whole.edges) > MOST_EDGES:
        apology = f"Too large to draw: {len(figure.nodes):,} nodes, {len(figure.edges):,} edges."
        return Layout(min(width, 240), 14, min(1, width / 240), apology=apology)
    pins = tuple((v, complex(*whole.pinned[n]).conjugate()) for v, n in enumerate(whole.nodes) if n in whole.pinned)
    reaches = tuple(_reach(sizes[name]) for name in whole.nodes)
    room = complex(width, height)
    shapes, strokes, origin, size = _arrange(reaches, graph_of(figure), frozenset(numbered(whole)), pins, room)
    plates = [_plate(plate, dict(zip(whole.nodes, shapes)), sizes[plate.name]) for plate in figure.plates]
    if plates:
        corners = [corner for plate in plates for corner in (plate.low - 1 - 1j, plate.high + 1 + 1j)]
        origin, far = bounds([origin, origin + size, *corners])
        size = far - origin
    scale = scale_to_fit(size, room)

    rims = [_rim(figure, name) for name in whole.nodes]
    outlines = [Square(*shape) if name in whole.factors else shape for name, shape in zip(whole.nodes, shapes)]
    arrows = []
    touched: list[list[complex]] = [[] for _ in shapes]
    for (u, v), edge in zip(numbered(figure), figure.edges):
        stroke = strokes[u, v] if (u, v) in strokes else strokes[v, u][::-1]
        stroke = _rim_to_rim(tuple(stroke), outlines[u], rims[u], outlines[v], rims[v])
        touched[u].append(stroke[0])
        touched[v].append(stroke[-1])
        arrows.append(PlacedEdge(edge, [(point - origin) * scale for point in stroke]))
    nodes = [
        Node(
            name,
            (shape.centre - origin) * scale,
            2 * (shape.reach + _half_height(whole, name)) * scale,
            2 * _half_height(whole, name) * scale,
            observed=name in figure.observed,
            asked=name in figure.asked,
            outlined=name in figure.outlined,
            hidden=name in figure.hidden,
            cross=(_free_corner(shape, ends) - origin) * scale if name in figure.blocking else None,
            square=name in whole.factors,
            bare=name in whole.bare,
        )
        for name, shape, ends in zip(whole.nodes, shapes, touched)
        if name in figure.nodes
    ]
    messages = beside(figure.arrows, {edge[:2]: stroke for edge, stroke in arrows}, scale)
    arrows.sort(key=lambda arrow: arrow.edge.style == "highlighted")  # drawn last, so on top
    plates = [PlacedPlate(name, (low - origin) * scale, (high - origin) * scale) for name, low, high in plates]
    return Layout(
        min(width, size.real * scale), min(height, size.imag * scale), scale, nodes, arrows, "", messages, plates
    )


def _plate(plate: Plate, shapes: Mapping[str, Capsule], label_width: float) -> PlacedPlate:
    low, high = bounds(shapes[v].centre + side * shapes[v].corner for v in plate.nodes for side in (-1, 1))
    beside = max(_PLATE_MARGIN, (label_width * PLATE_LABEL + _PLATE_MARGIN - (high - low).real) / 2)
    return PlacedPlate(plate.name, low - complex(beside, _PLATE_MARGIN), high + complex(beside, _PLATE_FOOT))


def _reach(label_width: float) -> float:
    return 0.0 if label_width <= _IN_CIRCLE else round(label_width / 2 + _PADDING - RADIUS, 1)


def _half_height(figure: Figure, name: str) -> float:
    return HALF_SQUARE if name in figure.factors else RADIUS


def _rim(figure: Figure, name: str) -> float:
    """How far outside a node its edges end."""
    if name in figure.outlined:
        return HALO + 0.3
    return 0.7 if name in figure.asked else 0.3


@lru_cache(maxsize=4096)
def _arrange(
    reaches: tuple[float, ...],
    graph: Graph,
    drawn: frozenset[Link],
    pins: tuple[tuple[int, complex], ...],
    room: complex,
) -> tuple[Sequence[Capsule], Mapping[Link, Stroke], complex, complex]:
    """The shapes and strokes, and the corner and size of the box round them."""
    placement = place(reaches, graph, dict(pins), room)
    ranked = set(graph.links)
    links = [*graph.links, *sorted((u, v) for u, v in drawn if not {(u, v), (v, u)} & ranked)]
    strokes = route(placement.shapes, {link: placement.waypoints.get(link, ()) for link in links})
    ink = [point + side for stroke in strokes.values() for point in flatten(stroke) for side in (-2 - 2j, 2 + 2j)]
    low, high = bounds([*placement.corners(), *ink])
    return placement.shapes, strokes, low, high - low


@lru_cache(maxsize=4096, typed=True)
def _rim_to_rim(
    stroke: Stroke, tail: Capsule | Square, tail_rim: float, head: Capsule | Square, head_rim: float
) -> Stroke:
    return leaving(leaving(stroke[::-1], head, head_rim)[::-1], tail, tail_rim)


def _free_corner(shape: Capsule, ends: Sequence[complex]) -> complex:
    """The first place on the rim that no edge comes near, or else the one with most room."""
    ways = [complex(x, y) / abs(complex(x, y)) for x, y in ((1, -1), (-1, -1), (1, 1), (-1, 1))]
    corners = [shape.nearest(shape.centre + way * 1e6) + way * (RADIUS + 1.5) for way in ways]
    corners += [shape.centre + way * (shape.reach + RADIUS + 0.3) for way in (1, -1)]
    return max(corners, key=lambda corner: round(min([2 * CROSS, *(abs(corner - end) for end in ends)]), 3))

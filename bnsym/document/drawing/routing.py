"""The line of each edge: straight if it can be, else the gentlest curve that touches no other node."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from bnsym.document.drawing.geometry import HALO, RADIUS, Capsule, Stroke, cross, is_clear
from bnsym.document.drawing.layers import Link, graphviz

APART = 2 * HALO + 1  # the least gap between two nodes' boxes, for there always to be a way between them

_MOST_UNTANGLED = 60
_BOWS = (0.05, 0.1, 0.19, 0.28, 0.4)  # an arc's height over its length: longer arcs pass outside shorter ones


def route(shapes: Sequence[Capsule], waypoints: Mapping[Link, Sequence[complex]]) -> dict[Link, Stroke]:
    """Each stroke starts inside its tail and ends inside its head."""
    middle = sum(shape.centre for shape in shapes) / len(shapes)

    def options(u: int, v: int) -> Iterator[Stroke]:
        others = [shape for i, shape in enumerate(shapes) if i not in (u, v)]
        return (s for s in _candidates(shapes[u], shapes[v], waypoints[u, v], middle) if is_clear(s, others))

    strokes = {link: next(options(*link), ()) for link in waypoints}
    for link, via in waypoints.items() if len(waypoints) <= _MOST_UNTANGLED else ():
        if via and len(strokes[link]) == 2:  # a short cut is no gain if it grazes a curve at one of its own nodes
            curves = [s for other, s in strokes.items() if len(s) > 2 and set(link) & set(other)]
            if any(cross(strokes[link], curve) for curve in curves):
                strokes[link] = next((s for s in options(*link) if len(s) > 2), strokes[link])
    hemmed_in = [link for link, stroke in strokes.items() if not stroke]
    return strokes | _detours(shapes, hemmed_in) if hemmed_in else strokes


def _candidates(tail: Capsule, head: Capsule, via: Sequence[complex], middle: complex) -> Iterator[Stroke]:
    # An edge that aims between a wide node's centre and its near end meets it squarely, and clear of other edges.
    between = (tail.centre + head.centre) / 2
    a, b = ((shape.centre + shape.nearest(between)) / 2 for shape in (tail, head))
    yield a, b
    if tail.reach or head.reach:
        yield tail.centre, head.centre
        a, b = tail.nearest(between), head.nearest(between)
        yield a, b
    left = (b - a) / abs(b - a) * -1j
    if via:
        bow = max((((point - a) / left).real for point in via), key=abs)
        yield _arc(a, b, left * bow)
        yield _arc(a, b, left * bow * 1.25)
        yield _through([tail.nearest(via[0]), *via, head.nearest(via[-1])])
    outward = left if ((between - middle) / left).real > -1e-6 else -left
    for bow in _BOWS:
        yield _arc(a, b, outward * bow * abs(b - a))
        yield _arc(a, b, -outward * bow * abs(b - a))


def _arc(a: complex, b: complex, bow: complex) -> Stroke:
    return a, a + (b - a) / 4 + bow * 4 / 3, b - (b - a) / 4 + bow * 4 / 3, b


def _through(points: Sequence[complex]) -> Stroke:
    """A Catmull-Rom spline, with each handle a third as long as its piece."""
    headings = [(b - a) / abs(b - a) for a, b in zip([points[0], *points], [*points[1:], points[-1]])]
    stroke = [points[0]]
    for (a, out), (b, into) in pairwise(zip(points, headings)):
        stroke += a + out * abs(b - a) / 3, b - into * abs(b - a) / 3, b
    return stroke


def _detours(shapes: Sequence[Capsule], links: Sequence[Link]) -> dict[Link, Stroke]:
    """Graphviz finds a way round anything."""
    boxes = [
        {"pos": f"{c.real:.2f},{c.imag:.2f}", "width": (reach + RADIUS) / 36, "height": RADIUS / 36, "shape": "box"}
        for c, reach in shapes
    ]
    places, routes = graphviz("nop", boxes, links, splines="true", esep=f"+{HALO - 0.5}", overlap="true")
    shift = shapes[0].centre - places[0]
    return {link: [point + shift for point in stroke] for link, stroke in routes.items()}

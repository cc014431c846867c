"""The line of each edge: straight if it can be, else the gentlest curve that touches no other node."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from bnsym.document.drawing.detours import detour
from bnsym.document.drawing.geometry import Capsule, Stroke, bounds, flatten, is_clear, lines_cross
from bnsym.document.drawing.graph import Link

_MOST_UNTANGLED = 60  # edges
_MOST_TRIED = 5  # strokes for an edge that crosses others
_MOST_BOWED = 200  # edges: among more, there is seldom room for an arc
_BOWS = (0.05, 0.1, 0.19, 0.28, 0.4)  # an arc's height over its length: longer arcs pass outside shorter ones


class _Segment(NamedTuple):
    start: complex
    end: complex
    low: complex  # the corners of the box round it
    high: complex


def route(shapes: Sequence[Capsule], waypoints: Mapping[Link, Sequence[complex]]) -> dict[Link, Stroke]:
    """Each stroke starts inside its tail and ends inside its head."""
    middle = sum(shape.centre for shape in shapes) / len(shapes)
    bows = _BOWS if len(waypoints) <= _MOST_BOWED else ()

    def options(link: Link) -> Iterator[Stroke]:
        tail, head = shapes[link[0]], shapes[link[1]]
        others = [shape for v, shape in enumerate(shapes) if v not in link]
        for stroke in _candidates(tail, head, waypoints[link], middle, bows):
            if is_clear(stroke, others):
                yield stroke
        yield detour(tail, head, others)

    strokes = {link: next(options(link)) for link in waypoints}
    if len(strokes) > _MOST_UNTANGLED or not any(waypoints.values()):
        return strokes

    # A short cut is no gain if it crosses edges that its waypoints would have kept it from.
    drawn = {link: _segments(stroke) for link, stroke in strokes.items()}
    for link in [link for link in waypoints if waypoints[link]]:
        others = [segment for other in drawn if other != link for segment in drawn[other]]
        if _crossings(strokes[link], others):
            strokes[link] = min(islice(options(link), _MOST_TRIED), key=lambda stroke: _crossings(stroke, others))
            drawn[link] = _segments(strokes[link])
    return strokes


def _segments(stroke: Stroke) -> list[_Segment]:
    return [_Segment(a, b, *bounds((a, b))) for a, b in pairwise(flatten(stroke))]


def _crossings(stroke: Stroke, others: Sequence[_Segment]) -> int:
    near = _overlapping(others, *bounds(flatten(stroke)))
    return sum(
        1
        for mine in _segments(stroke)
        for other in _overlapping(near, mine.low, mine.high)
        if lines_cross(mine.start, mine.end, other.start, other.end)
    )


def _overlapping(segments: Sequence[_Segment], low: complex, high: complex) -> list[_Segment]:
    level = [s for s in segments if s.low.imag <= high.imag and low.imag <= s.high.imag]
    return [s for s in level if s.low.real <= high.real and low.real <= s.high.real]


def _candidates(
    tail: Capsule, head: Capsule, via: Sequence[complex], middle: complex, bows: Sequence[float]
) -> Iterator[Stroke]:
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
    for bow in bows:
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

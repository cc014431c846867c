"""Where the nodes go: in a line, in rows down or across the page, or round the ones that a user has pinned."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, combinations, count, pairwise, product
from typing import NamedTuple

from bnsym.document.drawing.geometry import HALO, RADIUS, Capsule, bounds, is_clear
from bnsym.document.drawing.layers import Layers, Link, bare_path, layers, spread
from bnsym.document.drawing.routing import APART

_STEP = 46.0  # between the centres of two circles in a chain
_ARROW = _STEP - 2 * RADIUS
_ROW = 36.0


class Placing(NamedTuple):
    shapes: Sequence[Capsule]
    waypoints: Mapping[Link, Sequence[complex]] = {}

    def corners(self) -> list[complex]:
        return [s.centre + side * (s.corner + (HALO + 1) * (1 + 1j)) for s in self.shapes for side in (-1, 1)]

    def size(self) -> complex:
        low, high = bounds([*self.corners(), *(point for via in self.waypoints.values() for point in via)])
        return high - low


def scale_to_fit(size: complex, room: complex) -> float:
    return min(1, room.real / size.real, room.imag / size.imag)


def place(reaches: Sequence[float], links: tuple[Link, ...], pins: Mapping[int, complex], room: complex) -> Placing:
    """The handsomest placing that fits the room, or else the one that has to shrink least."""
    best, best_scale = Placing(()), 0.0
    for placing in _choices(reaches, links, room.real):
        scale = scale_to_fit(placing.size(), room)
        if scale > best_scale * 1.08:
            best, best_scale = placing, scale
        if best_scale * 1.08 >= 1:
            break
    return _pinned(best.shapes, links, pins) if len(pins) > 1 else best


def _choices(reaches: Sequence[float], links: tuple[Link, ...], width: float) -> Iterator[Placing]:
    line = bare_path(len(reaches), links)
    if line and set(pairwise(line)) == set(links):
        yield _comb(reaches, [[v] for v in line], _ARROW)
        yield _comb(reaches, [[v] for v in line], _ARROW * 0.6)
        yield _snake(reaches, line, width)
        return
    if teeth := _teeth(len(reaches), links):
        yield _comb(reaches, teeth, _ARROW)
    graph = layers(len(reaches), links)
    slender = len(graph.rows) > 2 * max(sum(v < len(reaches) for v in row) for row in graph.rows)
    for across in (slender, not slender):
        crowded = across and max(map(len, graph.rows)) > 6  # a long column takes much of a page
        for gap in (_ARROW, 13, APART + 1)[crowded:]:
            yield _in_rows(reaches, graph, gap, across)


def _teeth(size: int, links: Sequence[Link]) -> list[list[int]]:
    """The columns of a hidden Markov model: a chain of three or more, each with a leaf (the first may have none)."""
    tails = {u for u, _ in links}
    leaf = {u: v for u, v in links if v not in tails}
    onward = {u: v for u, v in links if v in tails}
    starts = [*(tails - set(onward.values()))]
    if len(starts) != 1 or len(leaf) < 3 or not len(links) == len(leaf) + len(onward) == size - 1:
        return []
    columns = [[starts[0]]]
    while columns[-1][0] in onward and len(columns) < size:
        columns.append([onward[columns[-1][0]]])
    columns = [[v, leaf[v]] if v in leaf else [v] for (v,) in columns]
    whole = sorted(v for column in columns for v in column) == list(range(size))
    return columns if whole and all(len(column) == 2 for column in columns[1:]) else []


def _comb(reaches: Sequence[float], columns: Sequence[Sequence[int]], gap: float) -> Placing:
    halves = [RADIUS + max(reaches[v] for v in column) for column in columns]
    xs = accumulate((a + gap + b for a, b in pairwise(halves)), initial=0.0)
    centres = {v: complex(x, i * (_ROW + 4)) for x, column in zip(xs, columns) for i, v in enumerate(column)}
    return Placing([Capsule(centres[v], reach) for v, reach in enumerate(reaches)])


def _snake(reaches: Sequence[float], line: Sequence[int], width: float) -> Placing:
    """A chain too long for one line turns at the margins."""
    gap = _ARROW * 0.75
    most = max(1, int((width + gap - 2 * HALO - 2) // (2 * (max(reaches) + RADIUS) + gap)))
    each = -(-len(line) // -(-len(line) // most))
    rows = [line[i : i + each] for i in range(0, len(line), each)]
    step = 2 * (max(reaches) + RADIUS) + gap
    centres = {
        v: complex((each - 1 - j if i % 2 else j) * step, i * (_ROW + 4))
        for i, row in enumerate(rows)
        for j, v in enumerate(row)
    }
    return Placing([Capsule(centres[v], reach) for v, reach in enumerate(reaches)])


def _in_rows(reaches: Sequence[float], graph: Layers, gap: float, across: bool) -> Placing:
    """The rows follow each other down the page, or `across` it as columns."""
    wide, tall = (
        {v: 2 * (reach + RADIUS) for v, reach in enumerate(reaches)},
        dict.fromkeys(range(len(reaches)), 2 * RADIUS),
    )
    breadth, depth = (tall, wide) if across else (wide, tall)
    if gap == _ARROW:  # with room to spare, a short row is spaced evenly, so that a fork of words is symmetric too
        short = [nodes for row in graph.rows if len(nodes := [v for v in row if v in breadth]) <= 3]
        breadth = breadth | {v: max(breadth[u] for u in row) for row in short for v in row}
    if across or max(reaches) > RADIUS or max(map(len, graph.rows)) > 6:
        gap = max(APART + 1, gap * 0.6)
    room = {v: breadth[v] + gap if v in breadth else max(gap * 0.9, 7) for row in graph.rows for v in row}
    along = spread(graph, room)

    # Rows stand further apart where edges slant far, so that these clear the neighbours of their ends.
    row_of = {v: i for i, row in enumerate(graph.rows) for v in row}
    slant = [0.0] * len(graph.rows)
    for trail in graph.trails.values():
        for u, v in pairwise(trail):
            i = min(row_of[u], row_of[v])
            slant[i] = max(slant[i], abs(along[u] - along[v]))
    halves = [max(depth.get(v, 0) for v in row) / 2 for row in graph.rows]
    least = max(gap * 1.4, 16) if across else _ROW - 2 * RADIUS + 1
    steps = (a + b + max(least, min(0.45 * far - RADIUS, 70)) for (a, b), far in zip(pairwise(halves), slant))
    levels = list(accumulate(steps, initial=0.0))

    at = {v: complex(levels[i], along[v]) if across else complex(along[v], levels[i]) for v, i in row_of.items()}
    waypoints = {link: [at[v] for v in trail[1:-1]] for link, trail in graph.trails.items()}
    return Placing([Capsule(at[v], reach) for v, reach in enumerate(reaches)], waypoints)


def _pinned(free: Sequence[Capsule], links: Sequence[Link], pins: Mapping[int, complex]) -> Placing:
    """Pinned nodes keep their arrangement. Each other node stays by its neighbours, as it was when none was pinned."""
    placed: dict[int, Capsule] = {}
    for v, centre in _stretched(pins, free).items():
        placed[v] = next(_vacancies(Capsule(centre, free[v].reach), placed))
    neighbours = {v: [a + b - v for a, b in links if v in (a, b)] for v in range(len(free)) if v not in placed}
    while neighbours:
        v = max(neighbours, key=lambda v: sum(u in placed for u in neighbours[v]))
        near = [u for u in neighbours.pop(v) if u in placed]
        shifts = [placed[u].centre - free[u].centre for u in near or placed]
        wanted = Capsule(free[v].centre + sum(shifts) / len(shifts), free[v].reach)
        drawn = [(placed[a].centre, placed[b].centre) for a, b in links if a in placed and b in placed]

        def bends(shape: Capsule, near: Sequence[int] = near, drawn: Sequence[Sequence[complex]] = drawn) -> int:
            own = (is_clear((shape.centre, placed[u].centre), (placed[w] for w in placed if w != u)) for u in near)
            return [*own, *(is_clear(line, [shape]) for line in drawn)].count(False)

        placed[v] = min((shape for shape, _ in zip(_vacancies(wanted, placed, 16), range(12))), key=bends)
    return Placing([placed[v] for v in range(len(free))])


def _stretched(pins: Mapping[int, complex], shapes: Sequence[Capsule]) -> dict[int, complex]:
    """Pins have no unit: the closest two are one step apart, and x is stretched until wide nodes have room."""
    largest = max(max(abs(pin.real), abs(pin.imag)) for pin in pins.values()) or 1
    low, high = bounds(pin / largest for pin in pins.values())
    span = abs(high - low) or 1.0
    pins = {v: (pin / largest - low) / span for v, pin in pins.items()}
    gaps = (abs(a - b) for a, b in combinations(pins.values(), 2))
    unit = _STEP / min((gap for gap in gaps if gap > 1 / (4 * len(pins) + 4)), default=1)
    stretch = 1.0
    for u, v in combinations(pins, 2):
        apart = (pins[u] - pins[v]) * unit
        if abs(apart.imag) < 2 * RADIUS + APART and abs(apart) > _STEP - 1:
            stretch = max(stretch, (shapes[u].reach + shapes[v].reach + _STEP * 0.8) / abs(apart.real))
    return {v: complex(pin.real * stretch, pin.imag) * unit for v, pin in pins.items()}


def _vacancies(wanted: Capsule, placed: Mapping[int, Capsule], gap: float = APART) -> Iterator[Capsule]:
    """The places where the shape is `gap` from every other, nearest first."""
    for ring in count():
        square = (complex(i, j) for j, i in product(range(ring, -ring - 1, -1), repeat=2) if ring in (abs(i), abs(j)))
        for offset in sorted(square, key=abs):
            shape = wanted._replace(centre=wanted.centre + offset * _STEP / 2)
            spaces = ((shape.centre - other.centre, shape.corner + other.corner) for other in placed.values())
            if all(max(abs(d.real) - need.real, abs(d.imag) - need.imag) >= gap for d, need in spaces):
                yield shape

"""A graph in rows of text, joined by box-drawing characters.

Nothing can be misread: a wire starts at one node, may branch but never merges, and passes behind one that it crosses.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from bnsym.document.blocks import Edge
from bnsym.document.drawing.layers import Link, layers, spread
from bnsym.render.text.terminal import columns

_GAP = 3
_MOST_CROSSINGS = 6
# Indexed by the arms that a cell has: up 1, down 2, left 4, right 8.
_PENS = {
    "plain": " ╵╷│╴┘┐┤╶└┌├─┴┬┼",
    "highlighted": " ╹╻┃╸┛┓┫╺┗┏┣━┻┳╋",
    "dashed": " ╵╷╎╴┘┐┤╶└┌├╌┴┬┼",
    "elided": " ╵╷┊╴┘┐┤╶└┌├┈┴┬┼",
}


class _Hop(NamedTuple):
    """The part of an edge between one row and the next."""

    upper: int
    lower: int
    style: str
    directed: bool
    last: bool


class _Wire(NamedTuple):
    top: int
    ends: Mapping[int, str]  # each column that it comes down in, and the character that it ends with
    style: str

    @property
    def span(self) -> range:
        return range(min(self.top, *self.ends), max(self.top, *self.ends) + 1)

    def crossings_above(self, other: _Wire) -> int:
        return sum(end in other.span for end in self.ends) + (other.top in self.span)


def draw(names: Sequence[str], edges: Mapping[Link, Edge], ranked: tuple[Link, ...], width: int) -> list[str] | None:
    """None if the drawing would be too wide, or a tangle."""
    graph = layers(len(names), ranked)
    depth = {v: i for i, row in enumerate(graph.rows) for v in row}
    bands: list[list[_Hop]] = [[] for _ in graph.rows]
    beside: dict[Link, str] = {}
    text = dict(enumerate(names))
    for link, edge in edges.items():
        trail = graph.trails.get(link, link)
        if not edge.directed:
            trail = sorted(trail, key=depth.__getitem__)
        text |= dict.fromkeys(trail[1:-1], _PENS[edge.style][3])
        for u, v in pairwise(trail):
            if depth[v] == depth[u] + 1:
                bands[depth[u]].append(_Hop(u, v, edge.style, edge.directed, v == trail[-1]))
            elif not edge.directed and {u, v} in map(set, pairwise(graph.rows[depth[u]])):
                beside[u, v] = beside[v, u] = _PENS[edge.style][12]
            else:
                return None

    hops = [hop for band in bands for hop in band]
    ports = {v: max(sum(hop.lower == v for hop in hops), len(_bundles(hops, v))) for v in text}
    breadth = {v: max(columns(text[v]), 2 * ports[v] - 1) for v in text}
    for hop in hops:  # wires may start a column wide of a name, and arrowheads end three wide, but no more
        starts, ends = len(_bundles(hops, hop.upper)), ports[hop.lower] - 2 * hop.directed
        if any(count > (columns(text[v]) + 3) // 2 for v, count in ((hop.upper, starts), (hop.lower, ends))):
            return None
    along = spread(graph, {v: breadth[v] // 2 * 2 + 1 + _GAP for v in text})
    column = _columns(graph.rows, along, breadth, hops)
    cells = {v: range(start := column[v] - (columns(text[v]) - 1) // 2, start + columns(text[v])) for v in text}

    lines, crossings = [], 0
    for row, band in zip(graph.rows, bands):
        line = " " * cells[row[0]].start + text[row[0]]
        for u, v in pairwise(row):
            line += f" {beside.get((u, v), ' ') * (cells[v].start - cells[u].stop - 2)} {text[v]}"
        tracks = _tracks(_wires(band, column, cells))
        if tracks is None:
            return None
        painted, crossed = _paint(tracks)
        lines += [line, *painted]
        crossings += crossed
    return lines if crossings <= _MOST_CROSSINGS and max(map(columns, lines)) <= width else None


def _bundles(hops: Sequence[_Hop], v: int) -> list[list[_Hop]]:
    """The hops from v, by wire. Arrows of one style share a wire; without arrows a branch would read as an edge."""
    bundles: dict[object, list[_Hop]] = {}
    for hop in hops:
        if hop.upper == v:
            bundles.setdefault(hop.style if hop.directed else hop, []).append(hop)
    return list(bundles.values())


def _columns(
    rows: Sequence[Sequence[int]], along: Mapping[int, float], breadth: Mapping[int, int], hops: Sequence[_Hop]
) -> dict[int, int]:
    """Whole columns from 0. An item moves a little if that lets a wire drop straight into it."""
    column: dict[int, int] = {}
    for row in rows:
        for i, v in enumerate(row):
            column[v] = int((along[v] + 0.51) // 1)
            above = sorted(column[hop.upper] for hop in hops if hop.lower == v)
            shifts = sorted((x - port for x, port in zip(above, _evenly(len(above), column[v]))), key=abs)
            if (
                shifts
                and abs(shifts[0]) <= (3 if breadth[v] < 4 or len(above) == 1 else 1)
                and -shifts[0] not in shifts[1:]
            ):
                siblings = [hop for hop in hops if hop.lower in row and column[hop.upper] in above]
                column[v] += shifts[0] if len(above) > 1 or len(siblings) == 1 or abs(shifts[0]) == 1 else 0
            if i:
                column[v] = max(column[v], column[row[i - 1]] + breadth[row[i - 1]] // 2 + breadth[v] // 2 + _GAP + 1)
    left = min(column[v] - (breadth[v] - 1) // 2 for v in column)
    return {v: x - left for v, x in column.items()}


def _ports(wanted: Sequence[int], centre: int, cells: range) -> list[int]:
    """Columns at a node, two apart and in order. Each is the one wanted, if the node's name reaches that far."""
    inner = cells[1:-1] or cells  # not over a bracket
    if all(x in inner for x in wanted) and all(b - a > 1 for a, b in pairwise(wanted)):
        return list(wanted)
    return _evenly(len(wanted), centre)


def _evenly(count: int, centre: int) -> list[int]:
    return [centre + 2 * i + 1 - count for i in range(count)]


def _wires(band: Sequence[_Hop], column: Mapping[int, int], cells: Mapping[int, range]) -> list[_Wire]:
    band = sorted(band, key=lambda hop: (column[hop.upper], column[hop.lower]))
    end: dict[_Hop, int] = {}
    for v in {hop.lower for hop in band}:
        arriving = [hop for hop in band if hop.lower == v]
        end.update(zip(arriving, _ports([column[hop.upper] for hop in arriving], column[v], cells[v])))
    wires = []
    for u in dict.fromkeys(hop.upper for hop in band):
        bundles = _bundles(band, u)
        wanted = [end[bundle[0]] if len(bundle) == 1 else column[u] for bundle in bundles]
        for top, bundle in zip(_ports(wanted, column[u], cells[u]), bundles):
            style = bundle[0].style
            ends = {end[hop]: "↓" if hop.directed and hop.last else _PENS[style][3] for hop in bundle}
            wires.append(_Wire(top, ends, style))
    return wires


def _tracks(wires: list[_Wire]) -> list[tuple[int, _Wire]] | None:
    """The line on which each wire runs sideways, or -1. One that starts over another's end must turn off above it."""
    tracks: list[tuple[int, _Wire]] = []
    while wires:
        ready = [w for w in wires if not any(other.top in w.ends for other in wires if other is not w)]
        if not ready:
            return None
        wire = min(ready, key=lambda w: sum(w.crossings_above(other) - other.crossings_above(w) for other in wires))
        wires.remove(wire)
        taken = [track for track, other in tracks if set(other.span) & set(wire.span)]
        tracks.append((max(taken, default=-1) + 1 if len(wire.span) > 1 else -1, wire))
    return tracks


def _paint(tracks: Sequence[tuple[int, _Wire]]) -> tuple[list[str], int]:
    """The lines between two rows, and how many crossings they have."""
    if not tracks:
        return [], 0
    height = max(max(track + 1, wire.style != "plain") for track, wire in tracks)
    grid = [[" "] * max(wire.span.stop for _, wire in tracks) for _ in range(height + 1)]
    for track, wire in tracks:
        for x in wire.span if track >= 0 else ():
            arms = (x == wire.top) + 2 * (x in wire.ends) + 4 * (x > wire.span[0]) + 8 * (x < wire.span[-1])
            grid[track][x] = _PENS[wire.style][arms]
    crossings = 0
    for track, wire in tracks:
        shafts = [(y, wire.top) for y in range(track)] + [(y, x) for x in wire.ends for y in range(track + 1, height)]
        for y, x in shafts:
            crossings += grid[y][x] != " "
            grid[y][x] = _PENS[wire.style][3]
        for x, tip in wire.ends.items():
            grid[height][x] = tip
    return ["".join(line).rstrip() for line in grid], crossings

"""Figures of a network. A big one is cut down to the part that matters."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterable, Sequence

from bnsym.document.blocks import Edge, Figure, Inline, Text
from bnsym.document.wording import say
from bnsym.explain.factor_graphs import factor_graph
from bnsym.model.network import Network

WHOLE = 20  # nodes in a network that is drawn whole
LARGEST_DRAWN = 40  # nodes in a network that is drawn as an exercise states it
_PART = 14  # nodes drawn of a bigger one
_MOST_EDGES, _MOST_SQUARES = 45, 50


def draw(
    network: Network,
    *,
    asked: Collection[str] = (),
    observed: Collection[str] = (),
    blocking: Collection[str] = (),
    outlined: Collection[str] = (),
    paths: Sequence[Sequence[str]] = (),
    highlighted: Sequence[Sequence[str]] = (),
    focus: Iterable[str] = (),
    caption: Sequence[Inline] = (),
    most: int = WHOLE,
    squares: bool = True,
) -> Figure:
    """`paths` and `focus` only say what to keep. `highlighted` paths are kept too, and stand out.

    A network that is given by its potentials has `squares` for them, unless they are too many.
    """
    if network.is_open:
        from bnsym.explain.every_size import figures

        return figures.draw(network)
    dag, routes = network.dag, [*highlighted, *paths]
    kept = set(dag.order)
    if len(kept) > most:
        seen = set(observed)
        marked = [*asked, *blocking, *outlined, *(v for route in routes for v in route if v in seen)]
        marked += observed if len(observed) <= _PART // 2 else ()
        wanted = itertools.chain(marked, *map(_near_ends, routes, itertools.repeat(set(marked))), focus, observed)
        kept = set(itertools.islice(dict.fromkeys(wanted) or dag.order, most if most > WHOLE else _PART))
    lit = {frozenset(pair) for route in highlighted for pair in itertools.pairwise(route)}
    shown = dag.sorted(kept)
    pairs = [(p, v) for v in shown for p in dag.parents[v] if p in kept]
    if network.is_undirected:
        pairs = [(v, u) for v in shown for u in network.graph.neighbours[v] if u in kept and dag.rank[v] < dag.rank[u]]
    left_out = [f"{len(shown)} of the {len(dag.order):,} nodes"] if len(shown) < len(dag.order) else []
    if len(pairs) > _MOST_EDGES and routes:
        walked = {frozenset(pair) for route in routes for pair in itertools.pairwise(route)}
        pairs = [pair for pair in pairs if frozenset(pair) in walked]
        left_out.append("only the edges on the paths")
    edges = [Edge(p, v, "highlighted" if frozenset((p, v)) in lit else "plain") for p, v in pairs]
    edges = [edge._replace(directed=not network.is_undirected) for edge in edges]
    edges += _gaps(routes, kept, pairs, network)
    if left_out:
        note = f"Shown: {', and '.join(left_out)}."
        caption = [*caption, f" {note}"] if caption else [note]
    observed, asked, blocking, outlined = map(kept.intersection, (observed, asked, blocking, outlined))
    pinned = {v: network.positions[v] for v in shown if v in network.positions}
    as_typed = [v for v in network.parents if v in kept]
    figure = Figure(as_typed, edges, observed, asked, blocking, outlined, pinned, caption, kept & network.hidden)
    if squares and network.declared_potentials and len(pairs) <= _MOST_EDGES:
        with_squares = factor_graph(figure, {name: each.scope for name, each in network.potentials.items()})
        if len(with_squares.factors) <= _MOST_SQUARES:
            return with_squares
    return figure


def _near_ends(route: Sequence[str], marked: Collection[str]) -> list[str]:
    """All of a short route; of a long one, the nodes next to marked ones."""
    if len(route) <= 8:
        return list(route)
    return [v for i, v in enumerate(route) if any(u in marked for u in route[max(i - 1, 0) : i + 2])]


def _gaps(
    routes: Iterable[Sequence[str]], kept: set[str], pairs: Iterable[tuple[str, str]], network: Network
) -> list[Edge]:
    """An elided edge wherever a route passes through nodes that are not drawn."""
    drawn, gaps = set(map(frozenset, pairs)), []
    for route in routes:
        for pair in itertools.pairwise(v for v in route if v in kept):
            if frozenset(pair) not in drawn:
                drawn.add(frozenset(pair))
                first, second = network.dag.sorted(pair)
                gaps.append(Edge(first, second, "elided", directed=False))
    return gaps


def overview(network: Network, focus: Iterable[str] = ()) -> Figure:
    """For a question about the whole graph, which is drawn whole wherever an exercise would be."""
    return draw(network, focus=focus, most=LARGEST_DRAWN if len(network.parents) <= LARGEST_DRAWN else WHOLE)


def captioned(figure: Figure, caption: Text | str) -> Figure:
    gap = " " if str(say("{}", caption)[-1]).endswith(".") else ". "  # a bare name has no full stop
    return figure._replace(caption=say("{}{}{}", caption, gap if figure.caption else "", list(figure.caption)))


def highlighting(figure: Figure, pairs: Iterable[tuple[str, str]], meaning: str | None) -> Figure:
    """The edges that join these pairs stand out, whichever way they point."""
    lit = set(map(frozenset, pairs))
    edges = [edge._replace(style="highlighted") if frozenset(edge[:2]) in lit else edge for edge in figure.edges]
    return figure._replace(edges=edges, highlights=meaning)


def undirected(figure: Figure, keeping: Iterable[tuple[str, str]] = ()) -> Figure:
    """Only the edges in `keeping` keep their arrows."""
    kept = set(keeping)
    return figure._replace(edges=[edge._replace(directed=edge[:2] in kept) for edge in figure.edges])


def with_lines(figure: Figure, pairs: Iterable[tuple[str, str]]) -> Figure:
    """Adds a dashed line for each pair that is in the figure."""
    shown = set(figure.nodes)
    added = [Edge(a, b, "dashed", directed=False) for a, b in pairs if a in shown and b in shown]
    return figure._replace(edges=[*figure.edges, *added])

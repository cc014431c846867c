"""The graph that can be touched: its nodes and edges, its posteriors, and the paths between two nodes."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import cast

from bnsym.answers import observations, pieces
from bnsym.answers.answer import Answer
from bnsym.document.blocks import Document, Edge, Figure
from bnsym.document.drawing.layout import MOST_EDGES, MOST_NODES, lay_out
from bnsym.errors import BnsymError, listed
from bnsym.explain.paths import blockers
from bnsym.frontends.web.page import sheets
from bnsym.inference.conditioning import Conditioning
from bnsym.kernel.terms import State
from bnsym.language import statements as s
from bnsym.language.writer import name_text, names_text
from bnsym.model import tables
from bnsym.model.members import require_sizes
from bnsym.model.network import Network
from bnsym.questions.paths import Paths
from bnsym.render import render
from bnsym.session import Session
from bnsym.terms.numerals import Rounded

_CENTIMETRE = 28.45  # points
_ROOM = 5000.0  # points, so that the layout squeezes nothing: the page scales it
_DIGITS = 3


def graph(text: str, network: int | None, asked: Sequence[str], observed: observations.Observed) -> dict[str, object]:
    """With no `network`, it is the first that can be drawn. Picks that it no longer has are passed over."""
    lines = sheets.solved(text).lines
    firsts = [lines[each.start].statement if each else None for each in sheets.networks(lines)]
    names = [first.name if isinstance(first, s.NewNetwork) else "" for first in firsts]
    if network is None:
        network = next((number for number in range(len(names)) if not _refusal(text, number)), 0)
    if refusal := _refusal(text, network):
        return {"networks": names, "network": network, "refusal": sheets.error_fields(refusal)}
    session = ending(text, network)
    model = session.network
    observed = observations.surviving(model, observed)
    asked = [v for v in asked if v in model.parents and v not in observed]
    places = positions(model)
    return {
        "networks": names,
        "network": network,
        "nodes": [
            {"name": v, "at": places[v], "states": model.states[v], "is_hidden": v in model.hidden}
            for v in model.parents
        ],
        "edges": model.edges,
        "is_directed": not model.is_undirected,
        "is_pinned": len(model.positions) == len(model.parents),
        "asked": asked,
        "observed": observed,
        **_posteriors(model, observed),
        **(_independence(session, asked[0], asked[1], list(observed)) if len(asked) == 2 else {}),
    }


@lru_cache(maxsize=4)
def ending(text: str, network: int) -> Session:
    """As that network's lines leave it."""
    whole = sheets.solved(text)
    stop = sheets.chosen(whole.lines, network).stop
    return whole if stop == len(whole.lines) else sheets.session_of(whole.lines[:stop], ask=False)


def _refusal(text: str, network: int) -> BnsymError | None:
    try:
        _require_drawable(ending(text, network))
    except BnsymError as error:
        return error
    return None


def _require_drawable(session: Session) -> None:
    network = session.network
    if session.scope.assumes or network.joint:
        raise BnsymError("this distribution is given with no graph", "Its answers are under Solutions.")
    require_sizes(network, "a graph that you can touch")
    if len(network.parents) > MOST_NODES or len(network.edges) > MOST_EDGES:
        cause = f"{len(network.parents):,} nodes and {len(network.edges):,} edges are too many to draw"
        raise BnsymError(cause, f"The most are {MOST_NODES} and {MOST_EDGES}. You can still ask in the sheet.")


def positions(network: Network) -> Mapping[str, tuple[float, float]]:
    """As `position` gives them: in centimetres, with y upwards."""
    if len(network.positions) == len(network.parents):
        return network.positions
    edges = [Edge(u, v, directed=not network.is_undirected) for u, v in network.edges]
    figure = Figure(list(network.parents), edges, pinned=network.positions)
    layout = lay_out(figure, dict.fromkeys(network.parents, 0.0), _ROOM, _ROOM)
    return {
        node.name: (
            round(node.centre.real / _CENTIMETRE, 1),
            round((layout.height - node.centre.imag) / _CENTIMETRE, 1),
        )
        for node in layout.nodes
    }


def has_numbers(network: Network) -> bool:
    return bool(network.tables or network.declared_potentials) and not _lacking_numbers(network)


def _lacking_numbers(network: Network) -> list[str]:
    if not network.is_undirected:
        return [v for v in network.parents if not tables.is_numeric(network, [v])]
    return [
        f"{name}({', '.join(scope)})"
        for name, (scope, values) in network.potentials.items()
        if not values or not all(isinstance(value, Fraction) for value in values)
    ]


def _posteriors(network: Network, observed: observations.Observed) -> dict[str, object]:
    if not has_numbers(network):
        is_begun = network.tables or any(values for _, values in network.declared_potentials.values())
        return {"lacking": listed(_lacking_numbers(network), most=6)} if is_begun else {}
    from bnsym.inference.marginals import AllMarginals

    evidence = [State(v, state) for v, state in observed.items() if state is not None]
    rows = {v: [Fraction(1 if each == state else 0) for each in network.states[v]] for v, state in evidence}
    try:
        conditioning = Conditioning(network, evidence)
        if conditioning.unobserved:
            marginals = AllMarginals(conditioning)
            for v in marginals.nodes:
                row = marginals.exact[v] if marginals.plan.is_quick else marginals.certified(v)
                rows[v] = cast("list[Fraction]", row)
    except BnsymError as error:
        return {"posteriors": {}, "no_posteriors": sheets.error_fields(error)}
    return {"posteriors": {v: [str(Rounded(value, _DIGITS).decimal) for value in row] for v, row in rows.items()}}


def _independence(session: Session, x: str, y: str, given: Sequence[str]) -> dict[str, object]:
    bar = f" | {names_text(given)}" if given else ""
    question = f"{name_text(x)} _|_ {name_text(y)}{bar}"
    (answer,) = (item for item in session.afresh().run(question) if isinstance(item, Answer))
    options = sheets.options_of(session, fragment=True, first_number=0)
    network, section = session.network, answer.section(options)
    paths = Paths(network, x, y, given)
    opened = [paths.open_path, *(path.nodes for path in paths.paths if path.open)]
    blocked = [path for path in paths.paths if not path.open]
    # A path through a node with one state carries nothing, which the proof says and a table of paths would not.
    has_a_constant = any(len(states) == 1 for states in network.states.values())
    table = list(paths.working(options)) if len(paths.paths) > 1 and not has_a_constant else []
    section = section._replace(blocks=pieces.undrawn([*table, *section.blocks]))
    return {
        "question": question,
        "holds": bool(answer),
        "open_edges": [] if answer else [edge for path in opened for edge in itertools.pairwise(path)],
        "blocked_edges": [edge for path in blocked for edge in itertools.pairwise(path.nodes)],
        "blocking": [blockers(path)[0].node for path in blocked],
        "html": render(Document("", [section]), "html", options),
    }

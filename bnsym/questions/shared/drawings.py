"""How a question that makes a new graph from the network draws it, and names its edges."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from bnsym.document.blocks import Block, Figure, Gallery, Text
from bnsym.document.maths import Math, arrow
from bnsym.document.options import Options
from bnsym.document.wording import agree, count, say, series
from bnsym.explain.figures import captioned

_MOST_NAMED = 10


def before_and_after(network: Figure, result: Figure, options: Options) -> Block:
    """A brief key has only the result, with each node where the network has it."""
    both = Gallery([captioned(network, "The network."), result])
    return both.aligned()[1] if options.detail == "brief" else both


def the_edges(edges: Sequence[Math]) -> Text:
    """Named if they are few, and otherwise counted."""
    if not 0 < len(edges) <= _MOST_NAMED:
        return say("{}", count(len(edges), "edge"))
    return say("the {} {}", agree(len(edges), "edge"), series(edges))


def the_arrows(edges: Iterable[tuple[str, str]]) -> Text:
    return the_edges([arrow(*edge) for edge in edges])

"""How a question that makes a new graph from the network draws it."""

from __future__ import annotations

from bnsym.document.blocks import Block, Figure, Gallery
from bnsym.document.options import Options
from bnsym.explain.figures import captioned


def before_and_after(network: Figure, result: Figure, options: Options) -> Block:
    """A brief key has only the result, with each node where the network has it."""
    both = Gallery([captioned(network, "The network."), result])
    return both.aligned()[1] if options.detail == "brief" else both

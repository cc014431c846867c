"""What stands beside the figure that opens a solution."""

from __future__ import annotations

from collections.abc import Callable

from bnsym.document.blocks import Block, Figure, Items, Paragraph, Section, Table


def opening_figure(section: Section) -> Figure | None:
    first = section.blocks[0] if section.verdict and section.blocks else None
    return first if isinstance(first, Figure) else None


def companions(section: Section, spare: float, height: Callable[[Block, bool], float]) -> int:
    """How many of the blocks after the figure join the verdict beside it, where `spare` lines are left.

    `height` counts a block's lines, beside the figure or at the full width.
    """
    taken = 0
    for number, block in enumerate(section.blocks[1:], 1):
        if spare < 2 or not isinstance(block, Paragraph | Table | Items):
            break
        beside = height(block, True)
        if beside > spare + min(height(block, False), 6):
            break
        spare -= beside
        if spare < 2 or not leads_in(block):
            taken = number
    return taken


def leads_in(block: Block) -> bool:
    """Such as "Wherever P(b) > 0,", which belongs with what follows it."""
    last = block.text[-1] if isinstance(block, Paragraph) and block.text else "."
    return isinstance(last, str) and not last.rstrip().endswith((".", "?", "!"))

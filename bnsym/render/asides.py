"""A network's figure stands at the right, beside the questions that follow it. This chooses which of them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

from bnsym.document.blocks import Block, Display, Figure, Gallery, Items, Paragraph, Plot, Section, Steps
from bnsym.render.verdict_layout import leads_in

Typeset = TypeVar("Typeset")  # what a format sets things as
_MOST_CHUNKS = 60  # more than stand beside any figure


class Chunk(NamedTuple, Generic[Typeset]):
    """The opening of a section, or one of its blocks."""

    section: Section
    rows: list[Typeset]  # at the full width
    narrowed: Callable[[float], list[Typeset]]  # by so much
    blocks: Sequence[Block]
    opens: bool  # whether it is the first of its section


class Aside(NamedTuple, Generic[Typeset]):
    rows: list[Typeset]
    width: float  # that it takes from the text, with the gutter
    height: float


class Band(NamedTuple, Generic[Typeset]):
    aside: Aside[Typeset] | None
    chunks: list[Chunk[Typeset]]  # beside it, and narrowed to fit


def figure_of(section: Section) -> Figure | None:
    """The one that closes a statement of the network."""
    last = section.blocks[-1] if section.role == "givens" and section.blocks else None
    return last if isinstance(last, Figure) else None


def bands(
    stream: Iterable[Chunk[Typeset] | Aside[Typeset]], height: Callable[[list[Typeset]], float], tallest: float
) -> Iterator[Band[Typeset]]:
    """An aside comes before the first chunk that may stand beside it. Those of one band stay under `tallest`."""
    aside: Aside[Typeset] | None = None
    waiting: list[Chunk[Typeset]] = []
    for thing in stream:
        if aside and (isinstance(thing, Aside) or thing.section.role == "exercise" or len(waiting) > _MOST_CHUNKS):
            yield from _shared_out(aside, waiting, height, tallest)
            aside, waiting = None, []
        if isinstance(thing, Aside):
            aside = thing
        elif aside:
            waiting.append(thing)
        else:
            yield Band(None, [thing])
    if aside:
        yield from _shared_out(aside, waiting, height, tallest)


def _shared_out(
    aside: Aside[Typeset], chunks: list[Chunk[Typeset]], height: Callable[[list[Typeset]], float], tallest: float
) -> Iterator[Band[Typeset]]:
    """Enough to cover the figure's height or, if they are only a few sentences, all, so that their marks line up."""
    is_short = all(map(_is_words, chunks)) and sum(height(chunk.rows) for chunk in chunks) < 2 * aside.height
    beside: list[Chunk[Typeset]] = []
    used, count = 0.0, 0
    for chunk in chunks:
        spare = aside.height - used
        if (spare <= 0 and not is_short and count == len(beside)) or any(map(_has_a_picture, chunk.blocks)):
            break
        rows = chunk.narrowed(aside.width)
        used += height(rows)
        if used > max(tallest, aside.height) or not (_is_words(chunk) or _stays_whole(chunk, rows, height, spare)):
            break
        beside.append(chunk._replace(rows=rows))
        if not (chunk.blocks and leads_in(chunk.blocks[-1])):
            count = len(beside)
    yield Band(aside, beside[:count])
    yield from (Band(None, [chunk]) for chunk in chunks[count:])


def _stays_whole(
    chunk: Chunk[Typeset], rows: list[Typeset], height: Callable[[list[Typeset]], float], spare: float
) -> bool:
    """A table may wrap into the room beside the figure. A formula is not broken, nor parted from its reason."""
    is_algebra = any(isinstance(block, Display | Steps) for block in chunk.blocks)
    return height(rows) <= height(chunk.rows) + (0 if is_algebra else spare)


def _is_words(chunk: Chunk[Typeset]) -> bool:
    return all(isinstance(block, Paragraph | Items) for block in chunk.blocks)


def _has_a_picture(block: Block) -> bool:
    members = block.members if isinstance(block, Gallery) else [block]
    return any(isinstance(member, Figure | Plot) for member in members)

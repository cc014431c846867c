"""Solutions on beamer's frames."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from bnsym import trees
from bnsym.document.blocks import Display, Document, Figure, Section, Steps, Vocabulary
from bnsym.document.options import Options
from bnsym.render import verdict_layout
from bnsym.render.boxes import Spans
from bnsym.render.latex.blocks import HEADING, LatexWriter, Panel, Room, legend_parts
from bnsym.render.latex.paragraphs import BODY, LINE, lines_of, prose
from bnsym.render.latex.parts import Part, assembled, height, pages
from bnsym.render.latex.reminders import Reminders
from bnsym.render.spelling import Speller, spellers

SLIDE, FRAME, SHORTEST, TITLE_LINE, FOOT_LINE = 398.0, 240.0, 150.0, 16.0, 11.0  # points
LONGEST_TITLE, USUAL_FOOT, LONGEST_FOOT = 3, 2, 8  # lines
COLUMNS = (0.21, 0.28, 0.36, 0.45)  # shares of the width: the graph takes the first in which it can be read
GUTTER, SMALLEST_SCALE = 10.0, 0.65
FOOT = BODY.scaled(0.77)


def slides(document: Document, options: Options, title: str, width: float) -> list[str]:
    opening = [_title_frame(title)] if title else []
    tall = min(FRAME, max(SHORTEST, options.height or FRAME))
    return [*opening, *_slides(spellers(document, options), width, tall)]


def _title_frame(title: str) -> str:
    size = r"\LARGE" if len(title) < 120 else r"\normalsize"
    return f"\\begin{{frame}}\n\\centering{size}\\bfseries {prose([title], SLIDE / 2)}\\par\n\\end{{frame}}"


class _Run(NamedTuple):
    """Frames with one title: a solution, or the prose between two."""

    title: str
    parts: list[Part]
    authors: list[Speller]  # of the parts
    room: Room  # for the parts, beside the graph if there is one
    tall: float
    graph: Panel | None = None  # it stands at the right of every frame


def _slides(spells: Iterable[Speller], width: float, tall: float) -> Iterator[str]:
    """Prose gathers on frames of its own, but a line or two of it opens the next question's frame."""
    between = _Run("", [], [], _room(width, tall - TITLE_LINE), tall - TITLE_LINE)
    solution: _Run | None = None  # held back, as the key's own remarks join it
    waiting = between
    stated: tuple[Vocabulary, Figure] | None = None  # the network that was last drawn as a given
    for spell in spells:
        section, heading = spell.section, spell.heading()
        if solution and section.role == "remark":
            solution = _joined(solution, spell)
            continue
        if solution:
            yield from _frames(solution, width)
            solution = None
        LatexWriter(spell, between.room).solution()  # so that its symbols are known
        is_exercise = section.role == "exercise"
        is_apart = is_exercise or (heading and height(waiting.parts) > 3 * LINE)
        if is_apart or any(map(spell.clashes, waiting.authors)):
            yield from _frames(waiting, width)
            waiting = between
        if is_exercise:
            room = tall - TITLE_LINE * len(lines_of(heading, width, HEADING))
            waiting = _Run(prose(heading, width, HEADING), [], [spell], _room(width, room), room)
        elif heading:
            solution, waiting = _solution(spell, waiting, _graph(section, stated), width, tall), between
        else:
            waiting = _joined(waiting, spell)
            for block in section.blocks:
                if isinstance(block, Figure) and not block.asked:
                    stated = section.vocabulary, block
    yield from _frames(solution or waiting, width)


def _room(width: float, tall: float) -> Room:
    tallest = tall - USUAL_FOOT * FOOT_LINE - LINE
    return Room(width, tallest, tallest, framed=True)


def _joined(run: _Run, spell: Speller) -> _Run:
    return run._replace(parts=run.parts + LatexWriter(spell, run.room).solution(), authors=[*run.authors, spell])


def _graph(solution: Section, stated: tuple[Vocabulary, Figure] | None) -> Figure | None:
    """Its own or, where it has algebra and draws nothing, the one that was given of the same network."""
    has_algebra = any(isinstance(block, Steps | Display) for block in solution.blocks)
    if stated and solution.vocabulary is stated[0] and has_algebra and not any(trees.find(solution.blocks, Figure)):
        return stated[1]
    return verdict_layout.opening_figure(solution)


def _solution(spell: Speller, lead: _Run, graph: Figure | None, width: float, tall: float) -> _Run:
    """One that needs several frames has its graph in a column beside it."""
    section, heading = spell.section, spell.heading()
    rows = lines_of(heading, width, HEADING)
    long = len(rows) > LONGEST_TITLE  # it is cut short in the title, and given whole on the first frame
    title = prose([*rows[0], " …"] if long else heading, width, HEADING)
    tall -= TITLE_LINE * (2 if long else len(rows))
    exercise = [Part("text", rf"\bnlegend{{{lead.title}}}", LINE)] if lead.title else []

    def opening(writer: LatexWriter) -> list[Part]:
        leading = [part for author in lead.authors for part in LatexWriter(author, writer.room).solution()]
        return exercise + leading + (writer.flowing(heading, writer.room.width) if long else [])

    writer = LatexWriter(spell, _room(width, tall - height(exercise + lead.parts)))
    whole = _Run(title, opening(writer) + writer.solution(), [spell, *lead.authors], writer.room, tall)
    if graph is None or (graph in section.blocks and _is_one_frame(whole, width)):
        return whole
    panels = (writer.figure(graph, share * width) for share in COLUMNS)
    panel = next((panel for panel in panels if panel.scale >= SMALLEST_SCALE), None)
    if panel is None:
        return whole
    writer = LatexWriter(spell, writer.room._replace(width=width - panel.width - GUTTER))
    working = [block for block in section.blocks if block is not graph]
    parts = writer.blocks([*verdict_layout.verdict(spell, writer.room.width, BODY), *working], writer.room.width)
    beside = whole._replace(parts=opening(writer) + parts, room=writer.room, graph=panel)
    return whole if _is_one_frame(whole, width) and not _is_one_frame(beside, width) else beside


def _is_one_frame(run: _Run, width: float) -> bool:
    return len(list(islice(_pages(run, width), 2))) == 1


def _pages(run: _Run, width: float) -> Iterator[tuple[list[Part], list[Spans]]]:
    """The parts of each frame, and the paragraphs at its foot. A frame gives up parts until its foot fits."""
    reminders, rest = Reminders(run.authors), _whole_steps(run.parts)
    whole_legend = len(lines_of(reminders.legend, width, FOOT)) <= USUAL_FOOT
    set_apart: list[Spans] = []
    while True:
        for rows in range(LONGEST_FOOT + 1):
            page = next(pages(rest, run.tall - rows * FOOT_LINE))
            shown = run.title + assembled(page) + (run.graph.tex if run.graph else "")
            names = reminders.names(shown)
            symbols = reminders.legend if whole_legend else reminders.symbols(shown + prose(names))
            has_symbols = "$" in shown or any(part.kind != "text" for part in page)
            foot = [words for words in (names, symbols) if words and has_symbols]
            if _lines(foot, width) <= rows:
                break
        free = run.tall - max(height(page), run.graph.height if run.graph else 0)
        while foot and _lines(foot, width) * FOOT_LINE > max(free, USUAL_FOOT * FOOT_LINE):
            if (words := foot.pop()) not in set_apart:
                set_apart.append(words)
                yield from _apart(words, run)
        yield page, foot
        rest = rest[len(page) :]
        if not rest:
            return


def _whole_steps(parts: list[Part]) -> list[Part]:
    """A frame may end after any step, but not inside one."""
    held, started = list(parts), set()
    for i, (part, after) in enumerate(pairwise(parts)):
        if part.step:
            started.add(part.group)
        if part.kind == "row" and part.group == after.group:
            held[i] = part._replace(holds_next=not after.step or part.group not in started)
    return held


def _apart(words: Spans, run: _Run) -> Iterator[tuple[list[Part], list[Spans]]]:
    """What no foot could hold has frames of its own."""
    parts = legend_parts(LatexWriter(run.authors[0], run.room), words, holds_next=False)
    return ((page, []) for page in pages(parts, run.tall))


def _lines(foot: list[Spans], width: float) -> int:
    return sum(len(lines_of(words, width, FOOT)) for words in foot)


def _frames(run: _Run, width: float) -> Iterator[str]:
    if not run.parts and not run.title:
        return
    head = f"[t]\n\\frametitle{{{run.title}}}" if run.title else "[c]"
    for page, foot in _pages(run, width):
        body = assembled(page, reveal=True)
        if run.graph:
            column = rf"\dimexpr\linewidth-{run.graph.width + GUTTER:.1f}pt"
            opening = rf"\vspace*{{-\parskip}}\begin{{minipage}}[t]{{{column}}}\bnspacing\vspace{{-\parskip}}"
            body = f"{opening}\n{body}\n\\end{{minipage}}"
            body += f"\\onslide<1->\\hfill\n{run.graph.tex}"
        if foot:
            sink = r"\vskip0pt plus 1filll" if run.title else r"\smallskip"
            notes = "".join(rf"\bnlegend{{\scriptsize {prose(words, width, FOOT)}}}" for words in foot)
            body += f"\n\n\\onslide<1->{sink}{notes}\\smallskip"
        yield f"\\begin{{frame}}{head}\n\\bnspacing\n{body}\n\\end{{frame}}"

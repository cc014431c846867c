"""Lays out start = step = step for a width: what stands left of the signs, and where the reasons go."""

from collections.abc import Callable
from typing import NamedTuple

from bnsym.document.blocks import Steps
from bnsym.render.boxes import DISPLAY, RELATION, Atom, Boxes, Ruler, Spans, tied
from bnsym.render.breaking import lines, prose_width, wrapped
from bnsym.render.spelling import Speller

# In ems:
HANG = 1  # of the signs, under a start that has a line of its own
INDENT = 2  # of a continued line, or of a reason below its step
GUTTER = 2  # before the reasons
QED = 1.5  # for the closing square
NARROWEST_REASONS = 11


class AlignedStep(NamedTuple):
    """One step: its lines, the first of which begins with its sign, and the lines of its reason."""

    lines: list[Boxes]
    reason: list[Spans]


class Alignment(NamedTuple):
    """The start is either `left` of the first sign or in lines `above` it."""

    left: Boxes
    above: list[Boxes]
    steps: list[AlignedStep]
    beside: bool  # whether the reasons have a column, or each stands below its step
    qed: bool


def aligner(steps: Steps, spell: Speller, ruler: Ruler, small: Ruler) -> Callable[[float], Alignment]:
    """Spells and measures the steps once, for any width. `small` measures the reasons."""
    em = ruler.em
    start = spell.line(steps.start)
    formulas: list[Boxes] = [[Atom(step.sign.symbol), tied(RELATION), *spell.line(step.math)] for step in steps.steps]
    reasons = [spell.prose(step.reason) for step in steps.steps]
    if steps.qed and formulas:
        formulas[-1].append(Atom("."))
    widest = max((ruler.width(formula, DISPLAY) for formula in formulas), default=0)
    wordiest = max((prose_width(reason, small) for reason in reasons), default=0)
    left = ruler.width([*start, RELATION], DISPLAY)
    closing = QED if steps.qed else 0

    def align(width: float) -> Alignment:
        def reasons_beside(margin: float) -> list[list[Spans]] | None:
            room = width - margin - widest - (GUTTER + closing) * em
            if room < min(NARROWEST_REASONS * em, wordiest):
                return None
            broken = [_balanced(reason, room, small) for reason in reasons]
            return broken if all(len(reason) <= 3 for reason in broken) else None

        margin = left
        broken = reasons_beside(margin) if formulas else None
        if broken is None:
            margin = HANG * em
            broken = reasons_beside(margin)
        beside = broken is not None
        if broken is None:
            if formulas and left + max(widest, INDENT * em + wordiest) <= width:
                margin = left
            broken = [_balanced(reason, width - margin - (INDENT + closing) * em, small) for reason in reasons]
        laid = [
            AlignedStep(lines(f, width - margin, ruler, indent=INDENT * em), reason)
            for f, reason in zip(formulas, broken)
        ]
        if formulas and margin == left:
            return Alignment(start, [], laid, beside, steps.qed)
        return Alignment([], lines(start, width, ruler, indent=(HANG + INDENT) * em), laid, beside, steps.qed)

    return align


def _balanced(reason: Spans, width: float, ruler: Ruler) -> list[Spans]:
    """Wrapped, without leaving one word alone on the last line."""
    rows = wrapped(reason, width, ruler) if reason else []
    if len(rows) > 1 and prose_width(rows[-1], ruler) < width / 4:
        narrower = wrapped(reason, 0.8 * width, ruler)
        return narrower if len(narrower) == len(rows) else rows
    return rows

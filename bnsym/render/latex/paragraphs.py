"""Prose as LaTeX, and the room that it takes."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from functools import lru_cache

from bnsym.document.blocks import Code, Strong
from bnsym.render.boxes import TEXT, Spans, span_text
from bnsym.render.breaking import inline_pieces, wrapped
from bnsym.render.latex.escaping import escape
from bnsym.render.latex.maths import TeX
from bnsym.render.latex.metrics import LEADING, SMALL, Metrics, is_tall

BODY = Metrics(10.95 * 1.02)  # 11pt type, with a margin of error
NOTES = BODY.scaled(SMALL)
LINE = BODY.em * LEADING  # in points
_TEX = TeX()


def prose(text: Spans, width: float = math.inf, ruler: Metrics = BODY) -> str:
    """With places to break in whatever is too long for the width."""
    parts: list[str] = []
    for span in text:
        if isinstance(span, list):
            tex = r"\bnbreak ".join([_TEX.line(piece, TEXT) for piece in inline_pieces(span, width, ruler)])
            parts += [f"${tex.replace('  ', ' ')}$"] if tex else []
        else:
            tex = _words(span, width / 2, ruler)
            parts.append(
                tex if isinstance(span, str) else rf"\text{'bf' if isinstance(span, Strong) else 'tt'}{{{tex}}}"
            )
    return "".join(parts)


@lru_cache(maxsize=4096, typed=True)
def _words(span: str | Strong | Code, longest: float, ruler: Metrics) -> str:
    words = re.split(r"( +)", span_text(span)) if ruler.text(span) > longest else [span_text(span)]
    return "".join(
        escape(word) if ruler.text(type(span)(word)) <= longest else r"\allowbreak{}".join(map(escape, word))
        for word in words
    )


def lines_of(text: Spans, width: float, ruler: Metrics = BODY) -> list[Spans]:
    """No fewer than TeX will make."""
    return wrapped(text, 0.95 * width, ruler)


def prose_height(rows: Sequence[Spans], ruler: Metrics) -> float:
    tall = (any(isinstance(span, list) and is_tall(span) for span in row) for row in rows)
    return sum(ruler.em * (LEADING + 0.25 if is_taller else LEADING) for is_taller in tall)

"""How large boxes are in Computer Modern, without running TeX. Every estimate errs on the large side."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from bnsym.document.blocks import Code, Strong
from bnsym.render.boxes import (
    DISPLAY,
    FACTOR,
    PI,
    PRIME,
    SCRIPT,
    SIGMA,
    TEXT,
    WITH_LIMITS,
    Atom,
    Boxes,
    Brace,
    Fence,
    Fraction,
    Gap,
    Marked,
    Scripts,
)


def _widths(groups: dict[float, str]) -> dict[str, float]:
    return {c: width for width, characters in groups.items() for c in characters}


# In ems.
# fmt: off
_ROMAN = _widths({
    0.28: "!',.:;[]il|’‘·", 0.31: "fj" + PRIME, 0.34: "- \u00a0", 0.39: "()tI⟨⟩", 0.4: "rs", 0.45: "cez",
    0.5: '?$*/0123456789\\ago{}"`∗†∅–“”', 0.53: "Jkqvxyß", 0.56: "S^bdhnpu~", 0.63: "LZ", 0.68: "EFP¬", 0.73: "BCTw",
    0.75: "AHNRUVXY_", 0.79: "DG&+<=>@KOQ−×≠≈≤≥∝∈⊥", 0.84: "#%m", 0.92: "M", 1.06: "W∑∏⫫", 1.34: "…⋯",
})
_ITALIC = _widths({
    0.36: "ilι", 0.42: "tℓ", 0.49: "bcejsroqεδξ", 0.53: "pzdgvIayθζρ", 0.6: "khuxfnητνγκυλφϑ", 0.68: "JSLμπσβχΓαωΞ",
    0.76: "TwAZψΛΣΦΩΠ", 0.81: "RPCFGOQEUBVYΘΥΨ", 0.92: "DmXHKNΔ", 1.16: "MW",
})
# fmt: on
_SIZES = (1.0, 1.0, 0.8, 0.68)  # of each style; small fonts are cut wider
_LARGE_SIGNS = (SIGMA.text, PI.text)
BOLD, SMALL = 1.2, 0.86
LEADING = 1.25  # ems from one baseline to the next


def _glyph(c: str, font: dict[str, float]) -> float:
    if width := font.get(c):
        return width
    base = unicodedata.normalize("NFD", c)[0]
    return 0 if unicodedata.combining(c) else font.get(base) or _ROMAN.get(base) or _ITALIC.get(base) or 1.03


@lru_cache(maxsize=4096)
def _roman(text: str) -> float:
    return sum(_glyph(c, _ROMAN) for c in text)


@lru_cache(maxsize=4096)
def _italic(text: str) -> float:
    return sum(_glyph(c, _ITALIC) for c in text)


class Metrics(NamedTuple):
    """A ruler for type of `em` points, or pixels."""

    em: float

    def scaled(self, factor: float) -> Metrics:
        return Metrics(self.em * factor)

    def text(self, span: str | Strong | Code) -> float:
        if isinstance(span, str):
            return self.em * _roman(span)
        if isinstance(span, Strong):
            return BOLD * self.text(span.text)
        return self.em * sum(0.53 if c.isascii() else 1.03 for c in span.text)

    def width(self, line: Boxes, style: int) -> float:
        return self.em * _width(line, style)

    def height(self, line: Boxes, style: int = DISPLAY) -> float:
        """With its share of the space between lines."""
        return self.em * max(LEADING, sum(_reach(line, style)) + 0.1)


def _width(line: Boxes, style: int) -> float:
    size, total = _SIZES[min(style, 3)], 0.0
    for box in line:  # most boxes are atoms and gaps, and `match` is slow to find them
        if isinstance(box, Atom):
            total += size * (_italic(box.text) if box.kind == "letters" else _roman(box.text))
        elif isinstance(box, Gap):
            total += size * box.size / 18 if style < SCRIPT or box == FACTOR else 0
        else:
            total += _nested_width(box, style)
    return total


def _nested_width(box: Scripts | Fraction | Fence | Marked | Brace, style: int) -> float:
    size, script = _SIZES[min(style, 3)], max(style + 1, SCRIPT)
    match box:
        case Scripts(base, sub, sup):
            scripts = max(_width(sub, script), _width(sup, script))
            if style == DISPLAY and base in WITH_LIMITS:
                return max(1.45, _width(base, style), scripts)
            return _width(base, style) + scripts + 0.05
        case Fraction(top, bottom):
            padding = 0.49 if len(top) + len(bottom) > 2 else 0.24
            return padding + max(_width(part, style + 1) for part in (*top, *bottom))
        case Fence(body, pair):
            return _width(body, style) + (1.8 if is_tall(body) else size * 2 * _ROMAN[pair[0]])
        case Marked(body, mark):
            return _width(body, style) + {"struck": 0.1, "boxed": 0.7, "root": 1.1, "hat": 0}[mark]
        case Brace(body, label):
            return max(_width(body, DISPLAY), _width(label, SCRIPT), 1.8) + 0.35


def is_tall(line: Boxes) -> bool:
    """Whether brackets round it must grow."""
    for box in line:
        if isinstance(box, Atom):
            if box.text in _LARGE_SIGNS and box.kind == "sign":
                return True
        elif isinstance(box, Gap):
            continue
        elif isinstance(box, Fraction) or is_tall(box.base if isinstance(box, Scripts) else box.body):
            return True
    return False


def _stack_height(lines: Sequence[Boxes]) -> float:
    between = 0.45 if len(lines) > 1 else 0
    return sum(sum(_reach(line, TEXT)) + between for line in lines)


def _reach(line: Boxes, style: int) -> tuple[float, float]:
    """Above the baseline, and below it."""
    up, down = 0.75, 0.25
    for box in line:
        if isinstance(box, (Atom, Gap)):
            continue
        match box:
            case Scripts([Atom("∑")]):
                above, below = (1.1, 1.5) if style == DISPLAY else (0.8, 0.5)
            case Scripts([Atom("∏")]):
                above, below = (1.7, 1.4) if style == DISPLAY else (0.9, 0.4)
            case Scripts(base) if style == DISPLAY and base in WITH_LIMITS:
                above, below = 0.75, 1.0
            case Fraction(top, bottom) if style == DISPLAY:
                above, below = _stack_height(top) + 0.4, _stack_height(bottom)
            case Fraction():
                above, below = 1.0, 0.55
            case Brace(body):
                above, below = _reach(body, DISPLAY)
                below += 1.75
            case Marked(body, mark):
                above, below = (reach + (0.15 if mark == "struck" else 0.33) for reach in _reach(body, style))
            case Fence(body) | Scripts(body):
                above, below = _reach(body, style)
        up, down = max(up, above), max(down, below)
    return up, down

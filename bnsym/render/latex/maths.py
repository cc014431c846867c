"""Boxes as TeX maths."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from bnsym.render import boxes
from bnsym.render.boxes import (
    DISPLAY,
    PRIME,
    SCRIPT,
    TEXT,
    Atom,
    Box,
    Boxes,
    Brace,
    Fence,
    Fraction,
    Gap,
    Marked,
    Scripts,
)
from bnsym.render.breaking import cut, indentation, unindented
from bnsym.render.latex.escaping import SIGNS, escape
from bnsym.render.latex.metrics import Metrics, is_tall

_RUN_IN = re.compile(r"(\\[A-Za-z]+)\0+(?=[^\W\d_])")
_WIDEST_STROKE = 11  # ems: a longer one would climb into the lines around it


def concatenated(parts: Iterable[str]) -> str:
    """With a space wherever a letter would run into a command."""
    tex = "\0".join(parts)
    return (_RUN_IN.sub(lambda found: f"{found[1]} ", tex) if "\\" in tex else tex).replace("\0", "")


class TeX:
    """For LaTeX with our preamble. Markdown overrides what a browser spells differently."""

    thin, newline, subscript = r"\,", r" \\ ", "_"

    def __init__(self) -> None:
        self._spelt, self._spaced = lru_cache(maxsize=4096)(self._atom), cache(self._gap)

    def sign(self, sign: str) -> str:
        if sign.endswith(boxes.NOT):
            return r"\bnnot" + self.sign(sign[:-1])
        own = {"|": r"\mid", "†": r"\dagger", "—": r"\mathrel{-\mkern-6mu-}", "{": r"\{", "}": r"\}"}
        own |= {"max": r"\max", "arg max": r"\mathop{\mathrm{arg\,max}}"}
        return own.get(sign) or SIGNS.get(sign, sign)

    def word(self, text: str, italic: bool = False) -> str:
        return rf"\textnormal{{\itshape {escape(text)}}}" if italic else rf"\textnormal{{{escape(text)}}}"

    def tight(self, sign: str) -> str:
        return f"{{{sign}}}"

    def struck(self, tex: str) -> str:
        return rf"\cancel{{{tex}}}"

    def line(self, line: Boxes, style: int = DISPLAY) -> str:
        return concatenated([self._box(box, style) for box in line])

    def _box(self, box: Box, style: int) -> str:
        if isinstance(box, Atom):  # most boxes are atoms and gaps, and `match` is slow to find them
            return self._spelt(*box)
        return self._spaced(*box, style) if isinstance(box, Gap) else self._nested(box, style)

    def _nested(self, box: Scripts | Fraction | Fence | Marked | Brace, style: int) -> str:
        match box:
            case Scripts(base, sub, sup):
                primes = sup[0].text if sup and isinstance(sup[0], Atom) and PRIME in sup[0].text else ""
                below, above = self._script(self.subscript, sub), self._script("^", sup[1:] if primes else sup)
                return self.line(base, style) + below + "'" * len(primes) + above
            case Fraction(top, bottom):
                return rf"\frac{{{self._stack(top, style)}}}{{{self._stack(bottom, style)}}}"
            case Fence(body, pair):
                left, right = _sizes(body, style)
                return concatenated([left, self.sign(pair[0]), self.line(body, style), right, self.sign(pair[1])])
            case Marked(body, "struck") if Metrics(1).width(body, style) > _WIDEST_STROKE:
                return concatenated(self._struck_run(run, style) for run in cut(body, boxes.FACTOR.rank))
            case Marked(body, "struck"):
                return self.struck(self.line(body, style))
            case Marked(body, "boxed"):
                smaller = "" if style == DISPLAY else r"\textstyle "
                return rf"\boxed{{{smaller}{self.line(body, style)}}}"
            case Marked(body, "hat"):
                return rf"\hat{{{self.line(body, style)}}}"
            case Marked(body, _):
                return rf"\sqrt{{{self.line(body, style)}}}"
            case Brace(body, label):
                return rf"\underbrace{{{self.line(body)}}}{self.subscript}{{{self.line(label, SCRIPT)}}}"

    def _struck_run(self, run: Boxes, style: int) -> str:
        return self.line(indentation(run), style) + self.struck(self.line(unindented(run), style))

    def _atom(self, text: str, kind: str) -> str:
        plain = text.isascii() and text.isalnum()
        match kind:
            case "sign":
                return self.sign(text)
            case "tight":
                return self.tight(text)
            case "number" if text.replace(".", "").isdecimal():
                return text
            case "letters" if len(text) == 1 and (plain or text in SIGNS):
                return SIGNS.get(text, text)
            case "letters":
                return rf"\mathit{{{text}}}" if plain else self.word(text, italic=True)
        return rf"\mathrm{{{text}}}" if plain else self.word(text)

    def _gap(self, size: int, rank: int, style: int) -> str:
        """TeX spaces signs, commas and sums by itself."""
        gap = Gap(size, rank)
        if gap in (boxes.FACTOR, boxes.WORD):
            return self.thin if gap == boxes.FACTOR else r"\text{ }"
        return " " if gap.size and (style < SCRIPT or gap.size > 3) else ""

    def _script(self, sign: str, line: Boxes) -> str:
        tex = self.line(line, SCRIPT) if line else ""
        return tex and sign + (tex if len(tex) == 1 else f"{{{tex}}}")

    def _stack(self, lines: Sequence[Boxes], style: int) -> str:
        if len(lines) == 1:
            return self.line(lines[0], style + 1)
        rows = []
        for i, line in enumerate(lines):
            size = r"\textstyle " if is_tall(line) else ""
            operand = "{}" if i else ""  # so that a leading sign is spaced as a binary one
            rows.append(size + operand + self.line(line, TEXT))
        return rf"\begin{{gathered}}{{}}{self.newline.join(rows)}\end{{gathered}}"


def _sizes(body: Boxes, style: int) -> tuple[str, str]:
    """Of the brackets round it. \\left would reach down to the foot of a sum's indices, or of a brace."""
    if style >= SCRIPT or not is_tall(body):
        return "", ""
    if any(isinstance(box, Fraction) and len(box.top) + len(box.bottom) > 2 for box in body):
        return r"\left", r"\right"
    return (r"\biggl", r"\biggr") if style == DISPLAY else (r"\bigl", r"\bigr")

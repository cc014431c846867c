"""Boxes as MathML Core, which browsers set without a script."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from html import escape

from bnsym.render import boxes
from bnsym.render.boxes import DISPLAY, SCRIPT, TEXT, Atom, Box, Boxes, Brace, Fence, Fraction, Gap, Marked, Scripts
from bnsym.render.latex.metrics import is_tall


def math(line: Boxes, style: int = DISPLAY) -> str:
    display = ' displaystyle="true"' if style == DISPLAY else ""
    return f"<math{display}>{_boxes(line, style)}</math>"


def _boxes(line: Boxes, style: int) -> str:
    return "".join(_box(box, style) for box in line)


def _row(line: Boxes, style: int) -> str:
    return (
        _boxes(line, style) if len(line) == 1 and isinstance(line[0], Atom) else f"<mrow>{_boxes(line, style)}</mrow>"
    )


def _box(box: Box, style: int) -> str:
    match box:
        case Atom():
            return _atom(*box)
        case Gap(size):
            shown = size and (style < SCRIPT or box in (boxes.FACTOR, boxes.WORD))
            return f'<mspace width="{size / 18:.2f}em"></mspace>' if shown else ""
        case Scripts(base, sub, sup):
            tag = _script_tag(box, style)
            return f"<{tag}>{_row(base, style)}{''.join(_row(part, SCRIPT) for part in (sub, sup) if part)}</{tag}>"
        case Fraction(top, bottom):
            return f"<mfrac>{_stack(top, style + 1)}{_stack(bottom, style + 1)}</mfrac>"
        case Fence(body, pair):
            left, right = (_operator(sign, "true") if is_tall(body) else _atom(sign, "sign") for sign in pair)
            return f"<mrow>{left}{_boxes(body, style)}{right}</mrow>"
        case Marked(body, "root"):
            return f"<msqrt>{_boxes(body, style)}</msqrt>"
        case Marked(body, "hat"):
            return f'<mover accent="true">{_row(body, style)}<mo stretchy="false">ˆ</mo></mover>'
        case Marked(body, mark):
            return f'<mrow class="{mark}">{_boxes(body, style)}</mrow>'
        case Brace(body, label):
            return f'<munder><mrow class="braced">{_boxes(body, style)}</mrow>{_row(label, SCRIPT)}</munder>'


def _script_tag(scripts: Scripts, style: int) -> str:
    if style == DISPLAY and scripts.base in boxes.WITH_LIMITS:
        return "munder"
    if style == DISPLAY and scripts.base == [boxes.PI]:
        return "munderover"
    if scripts.sub and scripts.sup:
        return "msubsup"
    return "msub" if scripts.sub else "msup"


@lru_cache(maxsize=4096)
def _atom(plain: str, kind: str) -> str:
    text = escape(plain).replace(" ", "\u00a0")
    match kind:
        case "letters":
            return f"<mi>{text}</mi>" if len(text) == 1 else f'<mi class="letters">{text}</mi>'
        case "number":
            return f"<mn>{text}</mn>"
        case "word":
            return f"<mtext>{text}</mtext>"
    if text.endswith(boxes.NOT):  # few fonts can strike a sign through
        return f'<mrow class="negated" aria-label="not {text[:-1]}">{_operator(text[:-1])}</mrow>'
    return _operator(text)


def _operator(sign: str, stretchy: str = "false") -> str:
    """The gaps do the spacing, so that a formula cut into pieces looks the same as a whole one."""
    if sign == "⫫":  # which most fonts lack
        return f'<mrow class="doubled" aria-label="{sign}">{_operator("⊥") * 2}</mrow>'
    if stretchy == "false" and sign in ("(", ")", ","):
        return f"<mtext>{sign}</mtext>"
    return f'<mo lspace="0" rspace="0" stretchy="{stretchy}">{sign}</mo>'


def _stack(lines: Sequence[Boxes], style: int) -> str:
    if len(lines) == 1:
        return _row(lines[0], style)
    return f"<mtable>{''.join(f'<mtr><mtd>{_boxes(line, TEXT)}</mtd></mtr>' for line in lines)}</mtable>"

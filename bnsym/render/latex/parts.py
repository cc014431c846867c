"""Pieces of LaTeX whose heights are known, and how they are put together on a page or shared out among frames."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

AROUND_DISPLAY = 24.0  # points above and below, together
_SQUARE = r"$\square$"
_QED_HERE = r"\ifdefined\qedhere\qedhere\fi"
_QED_TAG = rf" \tag*{{\ifdefined\qedsymbol\qedsymbol\else{_SQUARE}\fi}}"
_MOST_ROWS = 30  # more than a frame holds
_ROWS_AT_ONCE = 300  # amsmath holds a whole alignment in memory


class Part(NamedTuple):
    """A row's `tex` is its formula: `left` stands before the alignment point, and `reason` in the last column."""

    kind: Literal["heading", "text", "box", "display", "row", "itemize", "enumerate"]
    tex: str
    height: float
    group: int = 0  # rows, or items, that share an environment
    left: str = ""
    reason: str = ""
    step: bool = False  # the first row of a step
    qed: bool = False
    holds_next: bool = False  # no page should end here


def assembled(parts: Sequence[Part], reveal: bool = False) -> str:
    """With `reveal`, each step after the first appears on a slide of its own, and with it all that follows."""
    slides, steps = [], 0
    for part in parts:
        steps += part.step
        slides.append(steps if reveal and steps > 1 else 0)
    output, previous = [], "box"
    for (kind, _), group in groupby(zip(parts, slides), lambda pair: (pair[0].kind, pair[0].group or id(pair[0]))):
        members = list(group)
        slide = members[0][1]
        if kind == "row":
            tex = "\n".join(_alignment(members[i : i + _ROWS_AT_ONCE]) for i in range(0, len(members), _ROWS_AT_ONCE))
        else:
            tex = "\n".join(part.tex for part, _ in members)
            if kind in ("itemize", "enumerate"):
                tex = f"\\begin{{{kind}}}\\setlength{{\\itemsep}}{{0pt}}\n{tex}\n\\end{{{kind}}}"
            if slide:
                tex = f"\\onslide<{slide}->\\relax\n{tex}"
        if kind not in ("row", "display"):
            output += ["\n\n", tex, "\\par\\nopagebreak" if members[-1][0].holds_next else ""]
            if previous == "heading" and kind == "text":
                output[-3] += "\\vskip-\\parskip\n"
        elif previous in ("text", "row", "display"):
            output[-1:] = ["\n", tex, ""]  # a display belongs to the paragraph that leads up to it
        else:
            output += ["\n\n\\noindent\n", tex, ""]
        previous = kind
    return "".join(output).lstrip("\n")


def closed(parts: Sequence[Part]) -> str:
    """A proof for the user's own environment, whose one square goes on its last line.

    \\qedhere fails in a display unless amsthm was loaded after amsmath, so there it is only used up, in a box.
    """
    *before, last = (part._replace(qed=False) for part in parts)
    if last.kind not in ("row", "display"):
        return assembled([*before, last._replace(tex=last.tex + _QED_HERE)])
    if last.kind == "display":
        last = last._replace(tex=last.tex.removesuffix(r"\]") + _QED_TAG + r" \]")
    elif last.reason:
        last = last._replace(reason=last.reason + _QED_TAG)
    else:
        last = last._replace(tex=last.tex + _QED_TAG)
    return assembled([*before, last]) + rf"\sbox0{{{_QED_HERE}}}"


def _alignment(rows: Sequence[tuple[Part, int]]) -> str:
    lines = []
    for row, slide in rows:
        formula = _shown(f"{{}}{row.tex}", slide) if slide else row.tex
        line = f"{_shown(row.left, slide)} &{formula}".lstrip()
        line += f"\n    && {_shown(row.reason, slide)}" if row.reason else ""
        line += rf" \tag*{{{_shown(_SQUARE, slide)}}}" if row.qed else ""
        lines += ["  ", line, r" \\*" if row.holds_next else r" \\", "\n"]
    return "".join(["\\begin{align*}\n", *lines[:-2], "\n\\end{align*}"])


def _shown(tex: str, slide: int) -> str:
    return rf"\uncover<{slide}->{{{tex}}}" if slide and tex else tex


def height(parts: Sequence[Part]) -> float:
    return sum(part.height for part in parts) + AROUND_DISPLAY * len({p.group for p in parts if p.kind == "row"})


def pages(parts: Sequence[Part], room: float) -> Iterator[list[Part]]:
    """As many parts to a page as fit, but a derivation that could have one page to itself is not cut."""
    start = 0
    for end in range(1, len(parts)):
        if height(parts[start : end + 1]) <= room:
            continue
        first, last = end, end + 1
        while parts[end].kind == "row" and first > start and parts[first - 1].group == parts[end].group:
            first -= 1
        while last < min(len(parts), end + _MOST_ROWS) and parts[last].group == parts[end].group > 0:
            last += 1
        cuts = [(_released(parts, start, first), last), (_released(parts, start, end), end + 1)]
        cut = next((cut for cut, reach in cuts if cut > start and height(parts[cut:reach]) <= room), end)
        yield list(parts[start:cut])
        start = cut
    yield list(parts[start:])


def _released(parts: Sequence[Part], start: int, cut: int) -> int:
    """The nearest cut before this one that follows no part that holds on."""
    while cut > start and parts[cut - 1].holds_next:
        cut -= 1
    return cut

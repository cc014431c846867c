"""Figures and plots in TikZ. Labels arrive as LaTeX."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from bnsym.document.drawing.geometry import HALO, Stroke, decimal, pieces
from bnsym.document.drawing.layout import CROSS, PLATE_LABEL, Layout, Node
from bnsym.document.drawing.message_arrows import NUMBER_SCALE

# Whatever babel may make active (! : < >) stays in these styles, and out of the pictures.
PREAMBLE = r"""\usepackage{tikz}
\usetikzlibrary{arrows.meta}
\tikzset{
  bnsym figure/.style={x=1pt, y=-1pt, inner sep=0pt, outer sep=0pt, line width=.5pt,
    font=\normalfont\fontsize{10}{12}\selectfont},
  bnsym node/.style={draw, minimum height=21pt, rounded corners=#1pt},
  bnsym observed/.style={fill=black!18, text=black},
  bnsym asked/.style={line width=1.3pt},
  bnsym outline/.style={draw=blue!55!black, line width=.8pt, dash pattern=on 2.4pt off 1.5pt, rounded corners=#1pt},
  bnsym cross/.style={circle, fill=red!65!black, minimum size=8.4pt, path picture={
    \draw[white, line width=#1pt, shift=(path picture bounding box.center), scale=#1]
      (-2,-2) -- (2,2) (-2,2) -- (2,-2);}},
  bnsym arrow/.style={-{Stealth[length=5.5pt, width=4.4pt, scale=#1]}}, bnsym arrow/.default=1,
  bnsym highlighted/.style={draw=orange!80!black, line width=1.6pt},
  bnsym dashed/.style={dash pattern=on 3pt off 2pt},
  bnsym elided/.style={line width=1pt, dash pattern=on 0pt off 2.6pt, line cap=round},
  bnsym grid/.style={draw=black!14, line width=.3pt},
  bnsym curve/.style args={#1/#2/#3}{color={rgb,255:red,#1;green,#2;blue,#3}, line width=1.1pt, line join=round}}
\newcommand{\bnsymfit}[2]{\resizebox{\ifdim\width>#1pt #1pt\else\width\fi}{!}{#2}}"""


def picture(layout: Layout, labels: Mapping[str, str]) -> str:
    scale = decimal(layout.scale, 3)
    if layout.apology:
        return rf"\bnsymfit{{{decimal(layout.width)}}}{{\emph{{{layout.apology}}}}}"
    lines = [_node(node, labels[node.name], layout.scale) for node in layout.nodes]
    for plate in layout.plates:
        size, foot = decimal(PLATE_LABEL * layout.scale, 3), coordinate(plate.label_at(layout.scale))
        lines.append(rf"\draw[rounded corners=3pt] {coordinate(plate.low)} rectangle {coordinate(plate.high)};")
        lines.append(rf"\node[scale={size}] at {foot} {{{labels[plate.name]}}};")
    for edge, stroke in layout.arrows:
        styles = [] if edge.style == "plain" else [f"bnsym {edge.style}"]
        if edge.directed:
            size = decimal(max(layout.scale, 0.6) * (1.3 if edge.style == "highlighted" else 1), 2)
            styles.append("bnsym arrow" if size == "1" else f"bnsym arrow={size}")
        lines.append(rf"\draw[{', '.join(styles)}] {_stroke(stroke)};")
    for number, stroke, at in layout.messages:
        head = decimal(0.7 * layout.scale, 2)
        lines.append(rf"\draw[bnsym highlighted, line width=.7pt, bnsym arrow={head}] {_stroke(stroke)};")
        lines.append(rf"\node[scale={decimal(NUMBER_SCALE * layout.scale, 2)}] at {coordinate(at)} {{{number}}};")
    for node in layout.nodes:
        if node.outlined:
            corner = complex(node.width, node.height) / 2 + HALO * layout.scale * (1 + 1j)
            box = f"{coordinate(node.centre - corner)} rectangle {coordinate(node.centre + corner)}"
            lines.append(rf"\path[bnsym outline={decimal(corner.imag - 0.1)}] {box};")
        if node.cross is not None:
            size = decimal(2 * CROSS * layout.scale)
            lines.append(rf"\node[bnsym cross={scale}, minimum size={size}pt] at {coordinate(node.cross)} {{}};")
    return environment(layout.width, layout.height, lines)


def _node(node: Node, label: str, scale: float) -> str:
    styles = [f"bnsym node={decimal(node.height / 2, 2)}", f"minimum width={decimal(node.width / scale)}pt"]
    if node.square:
        styles[:1] = ["draw", f"minimum height={decimal(node.height / scale)}pt"]
    if node.bare:
        styles.append("draw=none")
    if node.observed:
        styles.append("bnsym observed")
    if node.asked:
        styles.append("bnsym asked")
    if node.hidden:
        styles.append("bnsym dashed")
    if scale < 1:
        styles.append(f"scale={decimal(scale, 3)}")
    fitted = rf"\bnsymfit{{{decimal(node.label_width / scale)}}}{{{label}}}"
    return rf"\node[{', '.join(styles)}] at {coordinate(node.centre)} {{{fitted}}};"


def environment(width: float, height: float, lines: Sequence[str]) -> str:
    box = rf"\useasboundingbox (0,0) rectangle {coordinate(complex(max(0, width - 0.05), height))};"
    return "\n  ".join([r"\begin{tikzpicture}[bnsym figure]", box, *lines]) + "\n\\end{tikzpicture}"


def coordinate(point: complex) -> str:
    return f"({decimal(point.real)},{decimal(point.imag)})"


def polyline(points: Sequence[complex]) -> str:
    return " -- ".join(map(coordinate, points))


def _stroke(stroke: Stroke) -> str:
    if len(stroke) == 2:
        return polyline(stroke)
    curves = (" .. controls {} and {} .. {}".format(*map(coordinate, piece[1:])) for piece in pieces(stroke))
    return coordinate(stroke[0]) + "".join(curves)

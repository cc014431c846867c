"""Solutions as Markdown that GitHub and Jupyter both display.

Both read Markdown's escapes and emphasis before the maths, so formulas have no backslash before punctuation,
and no _ or * that could start emphasis.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from bnsym.characters import printable
from bnsym.document import blocks
from bnsym.document.blocks import Block, Code, Document, Figure, Inline, Steps, Strong, Table
from bnsym.document.options import Options
from bnsym.render import boxes, derivation_layout, figure_key, tables, verdict_layout
from bnsym.render.boxes import DISPLAY, TEXT, Atom, Boxes, Gap, Phrase, Spans
from bnsym.render.breaking import inline_pieces, lines, unindented
from bnsym.render.latex.maths import TeX
from bnsym.render.latex.metrics import Metrics
from bnsym.render.spelling import Speller, spellers
from bnsym.render.text.document import WIDTH, sketched
from bnsym.render.text.terminal import plain

RULER, COLUMN = Metrics(1), 42  # ems of a notebook's cell, or of a file on GitHub
MOST_EDGES = 500  # that mermaid draws
MOST_GROUPS = 900  # in braces, in one formula: GitHub is reported to refuse about a thousand
# Few fonts have ⫫, and MathML Core has no negative space, so one ⊥ is laid over another.
_INDEPENDENCE = {"⫫": r"\rlap{\text⊥}\mkern4mu\bot", "⊥": r"\bot"}
_SLASH = r"\rlap{\thinspace\text/}"
_SIGNS = {"<": r"\lt", ">": r"\gt", "{": r"\lbrace", "}": r"\rbrace", "[": r"\lbrack", "]": r"\rbrack"}
# KaTeX and MathJax agree on no way to write #, $, % or & that survives Markdown, so their wide forms stand in.
_IN_WORDS = {
    **{c: f"{{{tex}}}" for c, tex in _SIGNS.items()},
    **{c: rf"\text{{{wide}}}" for c, wide in zip("#$%&`", "＃＄％＆ˋ")},
    "\\": r"{\backslash}",
    "_": r"\underline{\enspace}",
    "^": r"\hat{\enspace}",
    "~": r"{\sim}",
    "*": r"{\ast}",
    "|": r"{\vert}",
}
_NODES = {
    "observed": "fill:#ccc,color:#000",
    "asked": "stroke-width:3px",
    "outlined": "stroke:#3b62c4,stroke-dasharray:4 3",
}
# A hidden node says so itself.
_LOOKS = {mark: look for mark, look in figure_key.DRAWN.items() if mark != "hidden"}
_LOOKS |= {"outlined": "dashed rim", "blocking": "✕", "added": "dotted", "cut": "dotted arrow", "elided": "…"}


class _BrowserTeX(TeX):
    thin, newline, subscript = r"\thinspace", r" \cr ", " _ "

    def sign(self, sign: str) -> str:
        if sign == "⫫":
            return _relation(_INDEPENDENCE[sign])
        if sign.endswith(boxes.NOT):
            return _relation(_SLASH + (_INDEPENDENCE.get(sign[:-1]) or f"{{{self.sign(sign[:-1])}}}"))
        return _SIGNS.get(sign) or super().sign(sign)

    def line(self, line: Boxes, style: int = DISPLAY) -> str:
        """The sign of +a is one that no gap follows."""
        spelt = list(line)
        for i, (box, after) in enumerate(pairwise(line)):
            if isinstance(box, Atom) and box.kind == "sign" and box.text in "+−" and not isinstance(after, Gap):
                spelt[i] = Atom(box.text, "tight")
        return super().line(spelt, style)

    def tight(self, sign: str) -> str:
        """MathML Core would space an operator, even in braces."""
        return rf"\text{sign}"

    def struck(self, tex: str) -> str:
        """MathML Core has no stroke, so the grey alone must tell."""
        return rf"{{\color{{gray}}{super().struck(tex)}}}"

    def word(self, text: str, italic: bool = False) -> str:
        runs = filter(None, re.split(f"([{re.escape(''.join(_IN_WORDS))}])", text))
        command = r"\textit" if italic else r"\text"
        return "".join(_IN_WORDS.get(run) or f"{command}{{{run}}}" for run in runs)


def _relation(tex: str) -> str:
    """The space round a \\mathrel is lost in MathML."""
    return rf"\mkern5mu{tex}\mkern5mu"


_TEX = _BrowserTeX()


def write(document: Document, options: Options) -> Iterator[str]:
    separator = ""
    if document.title:
        yield f"# {escape(printable(document.title))}\n"
        separator = "\n"
    for spell in spellers(document, options):
        section, heading = spell.section, spell.heading()
        body = [_block(block, spell) for block in (*verdict_layout.verdict(spell, COLUMN, RULER), *section.blocks)]
        legend = _prose(spell.legend())
        # MathJax would take escaped brackets for a formula.
        marks = f" &#91;{section.marks}&#93;" if section.marks else ""
        if section.role == "part":
            asked = f"**{escape(section.label)}** {_prose(spell.prose(section.question))}{marks}"
            verdict = [body.pop(0)] if section.verdict and not body[0].startswith("$$") else []
            parts = ["  \n".join([asked, *verdict]), legend, *body]
        elif heading:
            parts = [f"{'##' if section.role == 'exercise' else '###'} {_prose(heading)}{marks}", legend, *body]
        else:
            parts = [*body, legend]
        for part in filter(None, parts):
            yield f"{separator}{part}\n"
            separator = "\n"


def escape(text: str) -> str:
    text = re.sub(r"[`*_\[\]#|~]|(?<=\w):(?=//|\w+:)", r"\\\g<0>", text.replace("\\", "\0"))
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text.replace("$", r"<span>\$</span>").replace("\0", "<span>&#92;</span>")  # spans keep MathJax away


def _prose(prose: Spans) -> str:
    text = ""
    for span in prose:
        part = _span(span)
        # GitHub sees a formula only between spaces and punctuation.
        touching = (isinstance(span, list) and text[-1:] not in " (") or (text.endswith("$") and part[:1].isalnum())
        text += f" {part}" if touching and part else part
    return text.strip()


def _paragraph(prose: Spans) -> str:
    """It must not start as a list or a rule does."""
    return re.sub(r"^(\d+(?=[.)]( |$))|(?=[-+=]))", r"\1\\", _prose(prose))


def _span(span: Phrase) -> str:
    match span:
        case str():
            return escape(span)
        case Strong(text):
            return re.sub(r"\S.*\S|\S", r"**\g<0>**", escape(text))
        case Code(text):
            return f"<code>{escape(text)}</code>" if re.search(r"[`|]|^\s*$", text) else f"`{text}`"
    pieces = inline_pieces(span, COLUMN, RULER) if span else []
    return " ".join(f"${_TEX.line(unindented(piece), TEXT).strip()}$" for piece in pieces)


def _block(block: Block, spell: Speller) -> str:
    match block:
        case blocks.Paragraph(text):
            return _paragraph(spell.prose(text))
        case blocks.Subheading(text):
            return f"#### {_prose(spell.prose(text))}"
        case blocks.Items(items, numbered):
            marks = (f"{number}." if numbered else "-" for number in range(1, len(items) + 1))
            return "\n".join(f"{mark} {_paragraph(spell.prose(item))}" for mark, item in zip(marks, items))
        case blocks.Display(math):
            rows = lines(spell.line(math), COLUMN, RULER, indent=derivation_layout.INDENT)
            return _aligned(_rows(rows, "")) if len(rows) > 1 else f"$$\n{_TEX.line(rows[0])}\n$$"
        case Steps():
            return _steps(block, spell)
        case Table():
            return _table(block, spell)
        case Figure():
            return _gallery([block], spell)
        case blocks.Plot():
            return "~~~~text\n" + "".join(f"    {row}\n" for row in sketched(block, spell, WIDTH)) + "~~~~"
        case blocks.Gallery(members):
            return _gallery(members, spell)


def _gallery(members: Sequence[Figure | Table], spell: Speller) -> str:
    parts = []
    for member in members:
        if isinstance(member, Figure):
            parts += [_mermaid(member, spell), _paragraph(spell.prose(member.caption))]
        else:
            parts.append(_table(member, spell))
    key = figure_key.key(members, _LOOKS)
    return "\n\n".join(filter(None, [*parts, key and f"*{key}*"]))


def _rows(rows: Sequence[Boxes], hang: str) -> list[str]:
    return ["& " + hang + (r"\qquad " if i else "") + _TEX.line(line) for i, line in enumerate(rows)]


def _aligned(rows: Sequence[str]) -> str:
    formulas: list[list[str]] = [[]]
    groups = 0
    for row in rows:
        groups += row.count("{")
        if groups > MOST_GROUPS and formulas[-1]:
            formulas.append([])
            groups = row.count("{")
        formulas[-1].append(row)
    return "\n\n".join("$$\n\\begin{aligned}\n" + " \\cr\n".join(some) + "\n\\end{aligned}\n$$" for some in formulas)


def _steps(steps: Steps, spell: Speller) -> str:
    aligned = derivation_layout.aligner(steps, spell, RULER, RULER.scaled(0.9))(COLUMN)
    rows, hang = _rows(aligned.above, ""), "" if aligned.left else r"\quad "
    for number, step in enumerate(aligned.steps):
        first, *rest = _rows(step.lines, hang)
        first = f"{_TEX.line(aligned.left)} {first}" if aligned.left and not number else first
        reason = ["".join(map(_in_maths, line)) for line in step.reason]
        if aligned.beside and reason:
            stacked = rf"\begin{{array}}{{l}} {_TEX.newline.join(reason)} \end{{array}}"
            first += rf" && \small {stacked if reason[1:] else reason[0]}"
        elif reason:
            rest += [rf"& {hang}\qquad\small {line}" for line in reason]
        rows += [first, *rest]
    if aligned.qed:
        rows[-1] += r" \quad\square"
    return _aligned(rows)


def _in_maths(span: Phrase) -> str:
    if isinstance(span, list):
        return f"{{{_TEX.line(span, TEXT)}}}"
    return _TEX.word(boxes.span_text(span))


def _table(table: Table, spell: Speller) -> str:
    def row(cells: Sequence[Sequence[Inline]]) -> str:
        return f"| {' | '.join(_prose(spell.prose(cell)) for cell in tables.filled(cells, table))} |"

    rule = "|".join({"l": ":--", "c": ":-:", "r": "--:"}[align] for align in table.align)
    return "\n".join([row(table.header), f"|{rule}|", *map(row, table.rows)])


def _with_headings(trellis: Figure, spell: Speller) -> dict[str, Spans]:
    """Mermaid keeps no rows, so each node has the heading of its own."""
    labels, at = spell.labels(trellis), trellis.pinned
    headings = {at[v][1]: labels[v] for v in trellis.bare}
    return {v: [*headings[at[v][1]], ": ", *labels[v]] for v in trellis.nodes if v not in trellis.bare}


def _mermaid(figure: Figure, spell: Speller) -> str:
    """GitHub drops inline SVG and data URLs, but draws these, as does Jupyter."""
    if len(figure.edges) > MOST_EDGES or len(figure.nodes) > MOST_EDGES:
        return f"*Too large to draw: {len(figure.nodes):,} nodes, {len(figure.edges):,} edges.*"
    ids = {v: f"n{i}" for i, v in enumerate(figure.nodes)}
    rows = [
        "graph LR" if figure.is_grid or figure.is_general or len(figure.edges) < len(figure.nodes) <= 3 else "graph TD"
    ]
    for v, label in (_with_headings(figure, spell) if figure.is_grid else spell.labels(figure)).items():
        text = "".join(c if c.isalnum() else f"#{ord(c)};" for c in plain(label))
        if plate := next((plate for plate in figure.plates if plate.name == v), None):
            rows += [f'subgraph plate{len(rows)} ["{text}"]', *(ids[inside] for inside in plate.nodes), "end"]
            continue
        if v in figure.blocking:
            text += " ✕"
        if v in figure.hidden:  # in words, since dashes mark a blanket here
            text += " (hidden)"
        if v in figure.factors:
            rows.append(f'{ids[v]}["{text}"]')
        else:
            rows.append(f'{ids[v]}(("{text}"))' if len(text) < 8 else f'{ids[v]}(["{text}"])')
    rows += [f"{ids[tail]} -->|{number}| {ids[head]}" for tail, head, number in figure.arrows]
    with_messages = {frozenset(arrow[:2]) for arrow in figure.arrows}
    for tail, head, style, directed in figure.edges:
        if {tail, head} in with_messages:
            continue
        arrow, line = {"plain": ("-->", "---"), "highlighted": ("==>", "===")}.get(style, ("-.->", "-.-"))
        note = "|…|" if style == "elided" else ""
        rows.append(f"{ids[tail]} {arrow if directed else line}{note} {ids[head]}")
    for role, look in _NODES.items():
        if members := [ids[v] for v in figure.nodes if v in getattr(figure, role)]:
            rows += [f"classDef {role} {look}", f"class {','.join(members)} {role}"]
    return "```mermaid\n" + "\n  ".join(rows) + "\n```" if figure.nodes else ""

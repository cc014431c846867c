"""dagitty's model code."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from lark import Token, Tree

from bnsym.errors import BnsymError
from bnsym.formats.arrows import Arrows
from bnsym.formats.draft import Draft
from bnsym.formats.syntax import branches, parse, start, tokens

if TYPE_CHECKING:
    from bnsym.formats.export import Export

_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_HEADING = r"(?mi)^[^#\n{]*?\b(dag|pdag|mag|pag)\s*+(?:\w++[ \t]*+)?\{"
_KEYWORDS = "dag|pdag|mag|pag|graph|digraph|node|edge|strict"


def read(draft: Draft) -> None:
    arrows = Arrows(draft)
    _group(arrows, parse("dagitty", _graph_alone(draft), draft, 'A name with other signs than _ and . needs "quotes".'))
    arrows.add_hidden_parents()


def _graph_alone(draft: Draft) -> str:
    """Blanks the heading and what surrounds the graph: saved files have prose, a URL or R code there."""
    text = draft.text
    heading = re.search(_HEADING, text)
    if not heading:
        return text
    draft.offset = heading.start(1)
    if heading[1].lower() != "dag":
        fix = "Its edges mean something else. Choose one DAG that it stands for."
        raise BnsymError(f"this graph is a {heading[1].upper()}, and not a DAG", fix)
    begin, end, depth = heading.end() - 1, len(text), 0
    for mark in re.compile(rf"{_STRING}|#.*|[{{}}]").finditer(text, begin):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if not depth:
            end = mark.end()
            break
    if stray := re.compile(r"(?m)^[^#\n]*?(->|\bdag\s*+\{)").search(text[end:]):
        draft.offset = end + stray.start(1)
        raise BnsymError(
            "there is more after the graph's closing brace", "Keep one graph in a file, and all of it in {}."
        )
    if re.search(r"\w", text[: heading.start(1)] + text[end:]):
        draft.notes.append("The text outside dag { } was skipped.")
    return " " * begin + text[begin:end]


def _group(arrows: Arrows, tree: Tree[Token]) -> dict[str, None]:
    """Reads a node or a group, and returns every node in it."""
    draft = arrows.draft
    if tree.data == "node":
        (name,) = tokens(tree)
        draft.offset, v = start(name), re.sub(r'\\(["\\])', r"\1", name[1:-1]) if name[0] == '"' else str(name)
        draft.add_node(v)
        return {v: None}
    members: dict[str, None] = {}
    for chain in branches(tree, "chain"):
        ends = [_group(arrows, end) for end in branches(chain, "node", "group")]
        for left, arrow, right in zip(ends, tokens(chain), ends[1:]):
            draft.offset = start(arrow)
            arrows.join(left, str(arrow), right)
        for end in ends:
            members |= end
    return members


def write(export: Export) -> Iterator[str]:
    export.restrict(r'[^"\\\n\r\0]+')
    export.omit_tables()
    export.omit_name()
    yield "dag {"
    yield from map(_quoted, export.names.values())
    for v, name in export.names.items():
        yield from (f"{_quoted(parent)} -> {_quoted(name)}" for parent in export.parents(v))
    yield "}"


def _quoted(name: str) -> str:
    return name if re.fullmatch(rf"(?ai)(?!(?:{_KEYWORDS})\Z)[\w.]+", name) else f'"{name}"'

"""dagitty's model code."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from lark import Token, Tree

from bnsym.errors import BnsymError, listed
from bnsym.formats import adjacency
from bnsym.formats.arrows import Arrows
from bnsym.formats.draft import Draft
from bnsym.formats.syntax import branches, parse, start, tokens
from bnsym.language.writer import unquoted

if TYPE_CHECKING:
    from bnsym.formats.export import Export

_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_HEADING = r'(?mi)^[^#\n{{]*?\b(?<!digraph )({})\b\s*+(?:(?:\w++|"[^"\n]*+")[ \t]*+)?\{{'
_LATENT = {"latent", "l", "unobserved", "u"}
_SELECTED = {"selected", "s"}
_OF_A_NODE = _LATENT | _SELECTED | {"pos", "exposure", "source", "e", "outcome", "target", "o", "adjusted", "a"}
_KEYWORDS = "dag|pdag|mag|pag|graph|digraph|node|edge|strict"


def read(draft: Draft) -> None:
    if adjacency.is_older_format(draft.text):
        adjacency.read(draft)
        return
    arrows = Arrows(draft)
    _group(arrows, parse("dagitty", _graph_alone(draft), draft, 'A name with other signs than _ and . needs "quotes".'))
    arrows.add_hidden_parents()


def _graph_alone(draft: Draft) -> str:
    """Blanks the heading and what surrounds the graph: saved files have prose, a URL or R code there."""
    text = draft.text
    heading = re.search(_HEADING.format("dag|pdag|mag|pag"), text) or re.search(_HEADING.format("(?:di)?graph"), text)
    if not heading:
        return text
    draft.offset = heading.start(1)
    if heading[1].lower() in ("pdag", "mag", "pag"):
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
    if re.search(r"\w", text[: heading.start(1)].replace("strict", "") + text[end:]):
        draft.notes.append("The text outside dag { } was skipped.")
    return " " * begin + text[begin:end]


def _group(arrows: Arrows, tree: Tree[Token]) -> dict[str, None]:
    """Reads a node or a group, and returns every node in it."""
    draft = arrows.draft
    if tree.data == "node":
        (name,) = tokens(tree)
        draft.offset, v = start(name), unquoted(name) if name[0] == '"' else str(name)
        draft.add_node(v)
        return {v: None}
    members: dict[str, None] = {}
    for chain in branches(tree, "chain"):
        if _sets_options(chain):
            continue
        ends: list[dict[str, None]] = []
        for part in branches(chain):
            if part.data != "attributes":
                ends.append(_group(arrows, part))
            elif part is not chain.children[-1] or len(ends) == 1:  # or else they are the edge's
                _mark(draft, ends[-1], _keys(part))
        for left, arrow, right in zip(ends, tokens(chain), ends[1:]):
            draft.offset = start(arrow)
            arrows.join(left, str(arrow), right)
        for end in ends:
            members |= end
    return members


def _keys(attributes: Tree[Token]) -> set[str]:
    return {tokens(attribute)[0].strip('"').lower() for attribute in branches(attributes)}


def _sets_options(chain: Tree[Token]) -> bool:
    """graph [bb="0,0,1,1"] is about the drawing, and no node."""
    first, *rest = branches(chain)
    if first.data != "node" or [part.data for part in rest] != ["attributes"]:
        return False
    return tokens(first)[0] in ("graph", "node", "edge") and _OF_A_NODE.isdisjoint(_keys(rest[0]))


def _mark(draft: Draft, nodes: Collection[str], keys: set[str]) -> None:
    if keys & _LATENT:
        draft.hidden.update(nodes)
    if keys & _SELECTED:
        draft.notes.append(f"The file selects on {listed(nodes)}. To condition on that, use observe.")


def write(export: Export) -> Iterator[str]:
    export.restrict(r'[^"\\\n\r\0]+')
    export.omit_tables()
    export.omit_name()
    yield "dag {"
    for v, name in export.names.items():
        yield f"{_quoted(name)} [latent]" if v in export.network.hidden else _quoted(name)
    for v, name in export.names.items():
        yield from (f"{_quoted(parent)} -> {_quoted(name)}" for parent in export.parents(v))
    yield "}"


def _quoted(name: str) -> str:
    return name if re.fullmatch(rf"(?ai)(?!(?:{_KEYWORDS})\Z)[\w.]+", name) else f'"{name}"'

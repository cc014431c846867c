"""Hugin's NET language."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from lark import Token, Tree

from bnsym.errors import BnsymError, listed
from bnsym.formats.draft import Draft, counted, not_a_chance_node
from bnsym.formats.export import Export
from bnsym.formats.renaming import restore
from bnsym.formats.rows import split
from bnsym.formats.syntax import branches, parse, start, tokens, without_comments
from bnsym.language.writer import unquoted

_STRING = r'"(?:[^"\\]++|\\[\s\S])*+"?'
_KEYWORDS = "net|class|node|potential|discrete|continuous|decision|utility|function|instance|temporal"
_NODE = rf"(?!(?:{_KEYWORDS})\Z)[^\W\d]\w*"

# pyAgrum has more keywords, and drops what is not ASCII. pgmpy ignores quotes, so it finds syntax in any string.
_PEERS_NODE = rf"(?!(?:{_KEYWORDS}|data|experience)\Z)(?a:[^\W\d]\w*)"
_PEERS_STATE = r'(?!.*(?:[(),"\\]|/[/*]|data=))[!-~]+'
_NETWORK_NAME = r'(?!.*(?:node |/[/*]|(?:data|states)\s*=|potential\s*\())[^"\\\t\n\r\0]+'


def read(draft: Draft) -> None:
    draft.rows.are_weights = True
    tree = parse(
        "net", without_comments(draft.text, _STRING, "%.*"), draft, "Look for a missing ; or quote here or just before."
    )
    for block in branches(tree, "net"):
        draft.name = " ".join(_values(_attributes(draft, block).get("name", "")))
    _refuse_temporal(draft, tree)
    classes = list(branches(tree, "class"))
    if classes:
        draft.offset = start(tokens(classes[-1])[0])
        if len(classes) > 1 or any(branches(tree, "node", "potential")):
            raise BnsymError("the file holds more than one network", "Save one class, flattened, as a .net file.")
        (tree,) = classes
        draft.name = str(tokens(tree)[0])
    for block in branches(tree, "node", "other_node", "instance"):
        _node(draft, block)
    for block in branches(tree, "potential"):
        _potential(draft, block)
    if empty := [v for v, table in draft.tables.items() if not table]:
        draft.notes.append(f"The file gives no numbers for {listed(empty, 5)}, so those entries are symbols.")
    restore(draft, "%")


def _refuse_temporal(draft: Draft, tree: Tree[Token]) -> None:
    for block in tree.iter_subtrees():
        for token in tokens(block):
            if token.type == "TEMPORAL":
                draft.offset = start(token)
                cause = "this is a temporal (dynamic) network: this node belongs to the previous time slice"
                raise BnsymError(cause, "Unroll it in Hugin to the slices that you need, and save that as a .net file.")


def _attributes(draft: Draft, block: Tree[Token]) -> dict[str, Token]:
    attributes: dict[str, Token] = {}
    for name, value in map(tokens, branches(block, "attribute")):
        if name in attributes and name in ("states", "data"):
            draft.offset = start(name)
            raise BnsymError(f"{name} is given twice", "Remove one of them.")
        attributes[str(name)] = value
    return attributes


def _values(text: str) -> list[str]:
    found = re.findall(rf'{_STRING}|[^\s(),"]+', text)
    return [unquoted(word) if word[0] == '"' else word for word in found]


def _node(draft: Draft, block: Tree[Token]) -> None:
    *kinds, name = tokens(block)[:1] if block.data == "instance" else tokens(block)
    draft.offset, v = start(name), str(name)
    if block.data == "instance":
        raise BnsymError(f"{v} is an instance of another class", "Save the network, flattened, as a .net file.")
    if odd := [kind for kind in kinds if kind != "discrete"]:
        raise not_a_chance_node(v, odd[-1])
    attributes = _attributes(draft, block)
    states = _values(attributes.get("states", ""))
    if states and not any(map(str.strip, states)):
        states = _unlabelled(attributes, len(states))
        draft.notes.append(f"The states of {v} have no labels, so they are called {listed(states, 5)}.")
    draft.declare(v, states)
    if _values(attributes.get("hidden", "")) == ["true"]:
        draft.hidden.add(v)


def _unlabelled(attributes: dict[str, Token], count: int) -> list[str]:
    values = _values(attributes.get("state_values", ""))
    if len(values) == count + 1:
        return [f"{low} - {high}" for low, high in pairwise(values)]
    if count == 2 and _values(attributes.get("subtype", "")) == ["boolean"]:
        return ["false", "true"]
    return values if len(values) == count else [str(i) for i in range(count)]


def _potential(draft: Draft, block: Tree[Token]) -> None:
    name, *parents = tokens(block)
    draft.offset, v = start(name), str(name)
    draft.open_table(v, [str(parent) for parent in parents])
    attributes = _attributes(draft, block)
    data = attributes.get("data")
    numerals = re.sub("[(),]", " ", data or "").split()
    if _values(attributes.get("model_data", "")):
        if len(set(numerals)) <= 1:  # Hugin's placeholder, until it compiles the network
            fix = "Compile the network in Hugin, and save it with its tables."
            raise BnsymError(f"the table of {v} is an expression (model_data), and not numbers", fix)
        draft.notes.append(f"{v} has an expression (model_data); the numbers that were saved with it were used.")
    if data is not None:
        draft.offset = start(data)
        draft.fill(v, numerals)
        _check_brackets(draft, v, data)


def _check_brackets(draft: Draft, v: str, data: Token) -> None:
    """Rows are weights, so only the brackets can show that a table was typed the wrong way round."""
    width = len(draft.states[v])
    for group in re.finditer(r"\(([^()]*+)\)", data):
        count = len(split(group[1]))
        if count > 1 and count % width:
            draft.offset = start(data) + group.start()
            raise BnsymError(f"this row has {counted(count, 'number')}, but {v} has {counted(width, 'state')}")


def write(export: Export) -> Iterator[str]:
    export.restrict(_NODE)
    comments = export.simplify(_PEERS_NODE, _PEERS_STATE)
    export.note_single_states()
    yield f'net\n{{\n  name = "{export.network_name(_NETWORK_NAME)}";\n}}'
    for v, name in export.names.items():
        states = " ".join(f'"{state}"' for state in export.states[v])
        yield f"node {name}\n{{\n  states = ( {states} );"
        yield '  hidden = "true";\n}' if v in export.network.hidden else "}"
    for v, name in export.names.items():
        given = " ".join(export.parents(v))
        groups = [f"({row})" for row in export.rows(v)]
        for parent in reversed(export.network.parents[v]):
            size = len(export.states[parent])
            groups = ["(" + "\n    ".join(groups[i : i + size]) + ")" for i in range(0, len(groups), size)]
        family = f"{name} | {given}" if given else name
        family = family.replace("node ", "node\n    ")  # pgmpy would take `anode B` for a declaration of B
        yield f"potential ( {family} )\n{{\n  data = {groups[0]};\n}}"
    yield from (f"% {comment}" for comment in comments)

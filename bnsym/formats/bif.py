"""The Interchange Format for Bayesian networks, as JavaBayes, bnlearn, aGrUM and pgmpy write it."""

from __future__ import annotations

import itertools
import re
from collections.abc import Container, Iterator
from typing import TYPE_CHECKING

from lark import Token, Tree

from bnsym.errors import BnsymError, did_you_mean, listed
from bnsym.formats.draft import Draft, counted, not_a_chance_node
from bnsym.formats.renaming import restore
from bnsym.formats.rows import split
from bnsym.formats.syntax import branches, parse, start, tokens, without_comments
from bnsym.model.network import GivenRow, Key

if TYPE_CHECKING:
    from bnsym.formats.export import Export

_STRING = r'"[^"\n]*+"'
_COMMENT = r"(?<!:)//.*|/\*[\s\S]*?(?:\*/|\Z)"  # a property may hold a bare URL
_ANY = "*"
_HIDDEN = r"property\W+hidden\W+true\W+"
_BRACKETED = r"(?:[(\[]|\](?=[-+\d∞]))[^()\[\]]*+(?:[)\]]|(?<=\w)\[)"  # (0, 5] and ]0, 5[ and the (a, b) of f(a, b)
_ROW_END = r";(?! ?[-+\w.∞]++[)\[\]])"  # the ; of [0;5[ is not one

# What pyAgrum takes for a word. pgmpy would find a table in `defaulted`, and a block in a name for the network.
_KEYWORDS = "network|variable|probability|property|type|discrete|table|default"
_WORD = rf"(?!(?:{_KEYWORDS})\Z|.*(?:table|default)[-\d.eE])(?a:(?:\d+(?![\deE]))?[A-Za-z_][\w.%?-]*)"
_STATE = rf"{_WORD}|[-+]?[0-9]+"
_NETWORK_NAME = r'(?!.*(?:variable|probability))[^"\\\n\r\0]+'


def read(draft: Draft) -> None:
    text = draft.text
    if "//" in text or "/*" in text:
        text = without_comments(text, _STRING, _COMMENT)
    tree = parse("bif", text, draft, "Look for a misspelt keyword, or a missing ; or bracket, here or just before.")
    for block in branches(tree, "network"):
        draft.name = _title(tokens(block)[0], "network")
    for block in branches(tree, "variable"):
        _variable(draft, block)
    for block in branches(tree, "probability"):
        _probability(draft, block)
    restore(draft, "//")


def _title(heading: str, keyword: str) -> str:
    return _unquoted(heading[len(keyword) : -1])


def _unquoted(name: str) -> str:
    name = name.strip()
    return name[1:-1] if len(name) > 1 and name[0] == name[-1] == '"' else name


def _names(text: str, known: Container[str] = (), count: int | None = None) -> list[str]:
    """bnlearn never quotes, and its names have blanks; JavaBayes has no commas.

    A comma within brackets is part of a name, unless `count` names are found only by splitting there too.
    """
    if '"' in text and re.search(r'(?:^|[\s,|])"', text):
        return [_unquoted(name) for name in re.findall(rf"{_STRING}|[^\s,|]+", text)]
    if text.strip() in known:
        return [text.strip()]
    names = _stripped(text.split(",")) if "," in text else text.split()
    if len(names) == count:
        return names
    names = _stripped(re.findall(rf"(?:{_BRACKETED}|[^,])++", text))
    if len(names) == 1 and count != 1 and not text.rstrip().endswith(","):
        return re.findall(rf"(?:{_BRACKETED}|[^\s,])++", text)
    return names


def _stripped(pieces: list[str]) -> list[str]:
    return [name for name in map(str.strip, pieces) if name]


def _variable(draft: Draft, block: Tree[Token]) -> None:
    heading, *statements = tokens(block)
    draft.offset, v = start(heading), _title(heading, "variable")
    types = [statement for statement in statements if statement.type == "TYPE_WITH_STATES"]
    if any(statement.type == "CONTINUOUS_TYPE" for statement in statements):
        raise not_a_chance_node(v, "continuous")
    if len(types) != 1:
        raise BnsymError(f"{v} needs one list of states", "Write it as: type discrete [ 2 ] { yes, no };", about=v)
    size, _, listing = types[0].partition("{")
    count, listing = re.sub("[^0-9]", "", size), listing.rpartition("}")[0]
    states = _names(listing, count=int(count[:9]) if count else None)
    draft.declare(v, states)
    if any(re.fullmatch(_HIDDEN, statement) for statement in statements):
        draft.hidden.add(v)
    if count and count != str(len(states)):
        draft.notes.append(f"{v} declares {count[:9]} states but lists {len(states)}; the list was used.")


def _probability(draft: Draft, block: Tree[Token]) -> None:
    heading, *statements = tokens(block)
    draft.offset = start(heading)
    family = heading.partition("(")[2].rpartition(")")[0]
    child, _, given = (family, "", "") if '"' in family else family.partition("|")
    names = _names(child, draft.states) + _names(given, draft.states)
    if not names:
        raise BnsymError("this table names no variable")
    v, *parents = names
    table = draft.open_table(v, parents)
    default: GivenRow | None = None
    for statement in statements:
        draft.offset = start(statement)
        if statement.type == "ROW":
            _rows(draft, v, statement)
        elif statement.type == "DEFAULT_ROW":
            if default:
                raise BnsymError(f"{v} has two default rows", "Remove one of them.")
            default = draft.row(v, None if parents else (), statement[len("default") : -1])
        elif statement.type == "TABLE":
            if table:
                raise BnsymError(f"the table of {v} is given twice", "Remove one of them.")
            draft.fill(v, split(statement[len("table") : -1]), child_slowest=True)
            table = draft.tables[v]
    draft.offset = start(heading)
    if len(table) < draft.height(v):
        for key in itertools.filterfalse(table.__contains__, draft.keys(v)):
            table[key] = default or _missing(draft, v, key, statements)


def _rows(draft: Draft, v: str, run: Token) -> None:
    """A run of rows such as `(low, high) 0.1, 0.9;`. Most of a large file goes through this loop."""
    table, known, width = draft.tables[v], draft.rows.known, len(draft.states[v])
    # Nearly every label is written just like this, and needs no taking apart.
    is_plain = '"' not in run
    keys = {"(" + ", ".join(key): key for key in draft.keys(v)} if is_plain and len(run) > draft.height(v) else {}
    if is_plain:
        lines = re.split(_ROW_END, run)[:-1]
    else:
        lines = re.findall(rf'((?:[^;"]++|{_STRING}|"|(?!{_ROW_END});)*+);', run)
    offset = start(run)
    for line in lines:
        label, _, numerals = line.rpartition(")")
        key, row = keys.get(label.lstrip()), known.get(numerals)
        if key is None or row is None or len(row) != width or key in table:
            draft.offset = offset + len(line) - len(line.lstrip())
            if not label:
                raise BnsymError("this row lacks the ')' after its states")
            key = _key(draft, v, label.lstrip()[1:]) if key is None else key
            if key in table:
                raise BnsymError(f"{draft.row_name(v, key)} is given twice", "Remove or correct one of them.")
            row = draft.row(v, key, numerals)
        if _ANY in key:
            _spread(draft, v, key, row)
        else:
            table[key] = row
        offset += len(line) + 1


def _key(draft: Draft, v: str, label: str) -> Key:
    parents = draft.parents[v]
    key = _names(label, draft.states[parents[0]] if len(parents) == 1 else (), len(parents))
    if len(key) != len(parents):
        if re.search(r"\)[\d\s.,]++\(", label):
            raise BnsymError("this row lacks the ';' after its numbers")
        cause = f"this row names {counted(len(key), 'state')}, but {v} has {counted(len(parents), 'parent')}"
        raise BnsymError(cause, f"Give a state for each of {listed(parents)}." if parents else "")
    return tuple(_state(draft, parent, state) for parent, state in zip(parents, key))


def _state(draft: Draft, v: str, name: str) -> str:
    """(0,5] in a row is the state that was declared as (0, 5]."""
    states = draft.states[v]
    if name in states or name == _ANY:
        return name
    alike = [state for state in states if "," in state and state.replace(" ", "") == name.replace(" ", "")]
    if len(alike) != 1:
        fix = f"Its states are {listed(states)}. {did_you_mean(name, states)}"
        raise BnsymError(f"{v} has no state {name}", fix.strip(), about=name)
    return alike[0]


def _spread(draft: Draft, v: str, label: Key, row: GivenRow) -> None:
    """In aGrUM's files `*` stands for every state."""
    states = [draft.states[parent] for parent in draft.parents[v]]
    for key in itertools.product(*(own if state not in own else [state] for state, own in zip(label, states))):
        if key in draft.tables[v]:
            raise BnsymError(f"{draft.row_name(v, key)} is given twice", "Make the rows with * not overlap.")
        draft.tables[v][key] = row


def _missing(draft: Draft, v: str, key: Key, statements: list[Token]) -> GivenRow:
    cause = f"{draft.row_name(v, key)} is missing"
    if any(re.match(r"property\W+function\W+max\b", statement) for statement in statements):
        fix = "BIF does not say how to expand one. Save the network with full tables, or as .xdsl."
        raise BnsymError(f"{cause}: {v} is a noisy-MAX that lists only some rows", fix, about=v)
    raise BnsymError(cause, "Add it, or a default row.", about=v)


def write(export: Export) -> Iterator[str]:
    comments = export.simplify(_WORD, _STATE, str.lower)  # to pgmpy, A and a are one node
    export.note_single_states()
    title = export.network_name(_NETWORK_NAME)
    yield f"network {title} {{\n}}" if re.fullmatch(_WORD, title) else f'network "{title}" {{\n}}'
    for v, name in export.names.items():
        states = export.states[v]
        yield f"variable {name} {{\n  type discrete [ {len(states)} ] {{ {', '.join(states)} }};"
        yield "  property hidden = true;\n}" if v in export.network.hidden else "}"
    for v, name in export.names.items():
        given = ", ".join(export.parents(v))
        yield f"probability ( {name} | {given} ) {{" if given else f"probability ( {name} ) {{"
        keys = itertools.product(*(export.states[parent] for parent in export.network.parents[v]))
        for row, key in zip(export.rows(v, ", "), keys):
            yield f"  ({', '.join(key)}) {row};" if key else f"  table {row};"
        yield "}"
    yield from (f"// {comment}" for comment in comments)

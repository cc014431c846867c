"""The Interchange Format for Bayesian networks, as JavaBayes, bnlearn, aGrUM and pgmpy write it."""

from __future__ import annotations

import itertools
import re
from collections.abc import Container, Iterator
from typing import TYPE_CHECKING

from lark import Token, Tree

from bnsym.errors import BnsymError, did_you_mean, listed
from bnsym.formats.draft import Draft, counted, not_a_chance_node
from bnsym.formats.syntax import branches, parse, start, tokens, without_comments
from bnsym.model.network import Key, Row

if TYPE_CHECKING:
    from bnsym.formats.export import Export

_STRING = r'"[^"\n]*+"'
_COMMENT = r"(?<!:)//.*|/\*[\s\S]*?(?:\*/|\Z)"  # a property may hold a bare URL
_ANY = "*"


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


def _title(heading: str, keyword: str) -> str:
    return _unquoted(heading[len(keyword) : -1])


def _unquoted(name: str) -> str:
    name = name.strip()
    return name[1:-1] if len(name) > 1 and name[0] == name[-1] == '"' else name


def _names(text: str, known: Container[str] = ()) -> list[str]:
    """bnlearn never quotes, and its names have blanks; JavaBayes has no commas."""
    if '"' in text and re.search(r'(?:^|[\s,|])"', text):
        return [_unquoted(name) for name in re.findall(rf"{_STRING}|[^\s,|]+", text)]
    if "," in text:
        return [name for name in map(str.strip, text.split(",")) if name]
    return [text.strip()] if text.strip() in known else text.split()


def _variable(draft: Draft, block: Tree[Token]) -> None:
    heading, *statements = tokens(block)
    draft.offset, v = start(heading), _title(heading, "variable")
    types = [statement for statement in statements if statement.type == "TYPE_WITH_STATES"]
    if any(statement.type == "CONTINUOUS_TYPE" for statement in statements):
        raise not_a_chance_node(v, "continuous")
    if len(types) != 1:
        raise BnsymError(f"{v} needs one list of states", "Write it as: type discrete [ 2 ] { yes, no };", about=v)
    size, _, listing = types[0].partition("{")
    count, listing = size.partition("[")[2].strip("] \t\n"), listing.rpartition("}")[0]
    states = _names(listing, [listing.strip()] if count == "1" else ())
    draft.declare(v, states)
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
    default: Row | None = None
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
            draft.fill(v, statement[len("table") : -1].replace(",", " ").split(), child_slowest=True)
            table = draft.tables[v]
    draft.offset = start(heading)
    if len(table) < draft.height(v):
        for key in itertools.filterfalse(table.__contains__, draft.keys(v)):
            table[key] = default or _missing(draft, v, key, statements)


def _rows(draft: Draft, v: str, run: Token) -> None:
    """A run of rows such as `(low, high) 0.1, 0.9;`. Most of a large file goes through this loop."""
    table, known, width = draft.tables[v], draft.rows.known, len(draft.states[v])
    # Nearly every label is written just like this, and needs no taking apart.
    plain = '"' not in run
    keys = {"(" + ", ".join(key): key for key in draft.keys(v)} if plain and len(run) > draft.height(v) else {}
    offset = start(run)
    for line in run.split(";")[:-1] if plain else re.findall(rf'((?:[^;"]++|{_STRING}|")*+);', run):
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
    key = tuple(_names(label, draft.states[parents[0]] if parents else ()))
    if len(key) != len(parents):
        if re.search(r"\)[\d\s.,]++\(", label):
            raise BnsymError("this row lacks the ';' after its numbers")
        cause = f"this row names {counted(len(key), 'state')}, but {v} has {counted(len(parents), 'parent')}"
        raise BnsymError(cause, f"Give a state for each of {listed(parents)}." if parents else "")
    for parent, state in zip(parents, key):
        states = draft.states[parent]
        if state not in states and state != _ANY:
            fix = f"Its states are {listed(states)}. {did_you_mean(state, states)}"
            raise BnsymError(f"{parent} has no state {state}", fix.strip(), about=state)
    return key


def _spread(draft: Draft, v: str, label: Key, row: Row) -> None:
    """In aGrUM's files `*` stands for every state."""
    states = [draft.states[parent] for parent in draft.parents[v]]
    for key in itertools.product(*(own if state not in own else [state] for state, own in zip(label, states))):
        if key in draft.tables[v]:
            raise BnsymError(f"{draft.row_name(v, key)} is given twice", "Make the rows with * not overlap.")
        draft.tables[v][key] = row


def _missing(draft: Draft, v: str, key: Key, statements: list[Token]) -> Row:
    cause = f"{draft.row_name(v, key)} is missing"
    if any(re.match(r"property\W+function\W+max\b", statement) for statement in statements):
        fix = "BIF does not say how to expand one. Save the network with full tables, or as .xdsl."
        raise BnsymError(f"{cause}: {v} is a noisy-MAX that lists only some rows", fix, about=v)
    raise BnsymError(cause, "Add it, or a default row.", about=v)


def write(export: Export) -> Iterator[str]:
    quotable = r'[^"\n\r\0]+'
    export.restrict(quotable, quotable)
    yield f"network {_quoted(export.network_name(quotable))} {{\n}}"
    states = {v: [_quoted(state) for state in export.states[v]] for v in export.names}
    for v, name in export.names.items():
        yield f"variable {_quoted(name)} {{\n  type discrete [ {len(states[v])} ] {{ {', '.join(states[v])} }};\n}}"
    for v, name in export.names.items():
        given = ", ".join(map(_quoted, export.parents(v)))
        yield f"probability ( {_quoted(name)}{' | ' * bool(given)}{given} ) {{"
        keys = itertools.product(*(states[parent] for parent in export.network.parents[v]))
        for row, key in zip(export.rows(v, ", "), keys):
            yield f"  ({', '.join(key)}) {row};" if key else f"  table {row};"
        yield "}"


def _quoted(name: str) -> str:
    """Only where it must be, since several readers take quotes for part of the name."""
    return f'"{name}"' if re.search(r"[\s,;(){}|“”]|/[/*]", name) else name

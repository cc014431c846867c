"""Writes names, entries and whole networks in the language."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import TypeAlias

from bnsym.kernel.families import Families, Nodes
from bnsym.kernel.terms import State
from bnsym.language.keywords import KEYWORDS, RESERVED
from bnsym.language.statements import Indexed
from bnsym.model import members, tables
from bnsym.model.compact_tables import NoisyOr
from bnsym.model.events import Conjunction, Disjunction, Event, ExclusiveOr, Negation, listed_states
from bnsym.model.network import Entry, Key, Network, position
from bnsym.terms.formulas import decimal_text, formula_text, fraction_text

_CONNECTIVES = {Conjunction: " and ", Disjunction: " or ", ExclusiveOr: " xor "}

CountedRow: TypeAlias = tuple[Sequence[str], int]  # a state for each column, and how often that case occurs


def name_text(name: str) -> str:
    if isinstance(name, Indexed) or (position(name) and re.match(r"[^\W\d_]\w*\[", name)):
        return name
    if re.fullmatch(r"[^\W\d_]\w*'*", name) and name not in RESERVED and name not in KEYWORDS:
        return name
    return quoted(name)


def quoted(name: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", name) + '"'


def unquoted(text: str) -> str:
    return re.sub(r'\\(["\\])', r"\1", text[1:-1])


def names_text(names: Iterable[str]) -> str:
    return ", ".join(map(name_text, names))


def state_text(state: str) -> str:
    return state if re.fullmatch(r"[0-9]+", state) else name_text(state)


def value_text(value: Entry) -> str:
    return formula_text(value, "^", _numeral)


def entry_text(network: Network, v: str, state: str | None, key: Key) -> str:
    """P(V=state | its parents), or with no state the whole row."""
    return _entry_text([v, *network.parents[v]], state, key)


def _entry_text(names: Sequence[str], state: str | None, key: Key) -> str:
    v, *parents = names
    event = name_text(v) if state is None else f"{name_text(v)}={state_text(state)}"
    given = ", ".join(f"{name_text(p)}={state_text(s)}" for p, s in zip(parents, key))
    return f"P({event} | {given})" if given else f"P({event})"


def event_text(event: Event) -> str:
    def operand(part: Event) -> str:
        is_simple = isinstance(part, State | Negation) or listed_states(part)
        return event_text(part) if is_simple else f"({event_text(part)})"

    def among(sign: str, states: list[State]) -> str:
        return f"{name_text(states[0].var)} {sign} {{{', '.join(state_text(state) for _, state in states)}}}"

    match event:
        case State(v, state):
            return f"{name_text(v)}={state_text(state)}"
        case Negation(State(v, state)):
            return f"{name_text(v)} != {state_text(state)}"
        case Negation(part):
            return among("not in", listed_states(part)) if listed_states(part) else f"not ({event_text(part)})"
    if states := listed_states(event):
        return among("in", states)
    return _CONNECTIVES[type(event)].join(map(operand, event.parts))


def _compact_text(network: Network, v: str) -> str:
    rule = network.compact[v]
    if not isinstance(rule, NoisyOr):
        return f"{name_text(v)} := {event_text(rule)}"
    values = [*map(value_text, rule.strengths.values())]
    if rule.leak is not None:
        values.append(f"leak={value_text(rule.leak)}")
    return f"P({name_text(v)} | {names_text(rule.strengths)}) = noisy_or({', '.join(values)})"


def network_text(network: Network) -> str:
    """A sheet that builds the same network."""
    lines = _rules(network, network.families) if network.families and network.is_open else _lines(network)
    return "".join(line + "\n" for line in lines)


def cases_text(columns: Sequence[str], rows: Sequence[CountedRow]) -> str:
    """A `data` statement. It has a column of counts only if it needs one."""
    table = [list(columns), *(list(states) for states, _ in rows)]
    if any(times != 1 for _, times in rows):
        heading = "frequency" if "count" in columns else "count"
        table = [[*cells, last] for cells, last in zip(table, [heading, *(str(times) for _, times in rows)])]
    widths = [max(len(_cell_text(cell)) for cell in column) for column in zip(*table)]
    lines = (" | ".join(_cell_text(cell).ljust(width) for cell, width in zip(cells, widths)) for cells in table)
    return "data\n" + "".join(f"| {line} |\n" for line in lines)


def _cell_text(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if re.search(r'[|│"#]', text) else text


def _lines(network: Network) -> Iterator[str]:
    if network.name:
        yield f"network {name_text(network.name)}"
    nodes = list(network.parents)
    yield from (f"node {names_text(nodes[i : i + 8])}" for i in range(0, len(nodes), 8))
    yield from (f"{names_text(parents)} -> {name_text(v)}" for v, parents in network.parents.items() if parents)
    yield from (f"{name_text(a)} -- {name_text(b)}" for a, b in network.lines.values())
    if network.hidden:
        yield f"hidden {names_text(v for v in nodes if v in network.hidden)}"
    for v in nodes:
        if v in network.declared:
            yield f"states {name_text(v)}: {', '.join(map(state_text, network.states[v]))}"
    yield from _labels_and_positions(network)
    if network.joint:
        for key, entry in network.joint.entries.items():
            setting = ", ".join(f"{name_text(v)}={state_text(state)}" for v, state in zip(network.joint.scope, key))
            yield f"P({setting}) = {value_text(entry)}"
        return
    for name, (scope, values) in network.declared_potentials.items():
        heading = f"potential {name_text(name)}({names_text(scope)})"
        yield f"{heading} = {', '.join(map(value_text, values))}" if values else heading
    for v in filter(network.tables.get, nodes):
        yield ""
        if v in network.compact:
            yield _compact_text(network, v)
            continue
        yield from _entries(network, v, [v, *network.parents[v]])
    yield from (f"shared {names_text(sharing)}" for sharing in tables.sharers(network).values())


def _rules(network: Network, families: Families) -> Iterator[str]:
    """Of a network whose size is open."""

    def named(nodes: Nodes) -> str:
        return str(nodes) if nodes.span else name_text(nodes.name)

    if network.name:
        yield f"network {name_text(network.name)}"
    yield f"node {', '.join(map(named, families.nodes))}"
    for parent, child, over in families.rules:
        loops = ", ".join(f"{letter} in {span}" for letter, span in over)
        yield f"{named(parent)} -> {named(child)}{loops and ' for '}{loops}"
    for nodes in families.nodes:
        *_, last = nodes.at(network.sizes)
        if last in network.hidden:
            yield f"hidden {name_text(nodes.name)}"
        if last in network.declared:
            yield f"states {name_text(nodes.name)}: {', '.join(map(state_text, network.states[last]))}"
        if nodes.span and last in network.shared and last not in network.tables:
            yield f"shared {name_text(nodes.name)}"
        if nodes.span and last in network.tables and tables.written_as(network, last)[0] == last:
            members.require_sizes(network, f"writing out the separate tables of {nodes.name}")
    yield from _labels_and_positions(network)
    for v in filter(network.tables.get, tables.distinct(network, network.parents)):
        names = [Indexed(u) if Nodes.of(u).span else u for u in tables.written_as(network, v)]
        yield from _entries(network, v, names)


def _labels_and_positions(network: Network) -> Iterator[str]:
    yield from (f"label {name_text(v)}: {name_text(label)}" for v, label in network.labels.items())
    yield from (f"position {name_text(v)}: {x}, {y}" for v, (x, y) in network.positions.items())


def _entries(network: Network, v: str, names: Sequence[str]) -> Iterator[str]:
    """`names` are for the node and its parents."""
    for key, row in network.tables[v].items():
        given = [(state, value_text(value)) for state, value in zip(network.states[v], row) if value is not None]
        if v in network.declared and len(given) == len(row):
            yield f"{_entry_text(names, None, key)} = {', '.join(value for _, value in given)}"
        else:
            yield from (f"{_entry_text(names, state, key)} = {value}" for state, value in given)


def _numeral(value: Fraction) -> str:
    return decimal_text(value) or fraction_text(value)

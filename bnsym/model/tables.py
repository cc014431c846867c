"""Whole tables: what was given, the remainder of each row, and a θ for each entry that is still open."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import chain, product, repeat
from operator import is_
from typing import Any

from bnsym import limits
from bnsym.kernel.terms import Call, P, Plus, State, Symbol, Term, Value, negated
from bnsym.model import members
from bnsym.model.network import Entry, Key, Network, SharedTable
from bnsym.model.states import truth_pair
from bnsym.terms.formulas import split_sign, symbols_in
from bnsym.terms.theta import Theta


def table(network: Network, v: str) -> list[tuple[Entry, ...]]:
    """The rows, in the order of `network.keys`."""
    limits.TABLE.enforce(network.size([v, *network.parents[v]]), f"the table of {v}")
    keys, given = list(network.keys(v)), network.tables.get(v, {})
    # Large tables repeat a few rows, which the readers share, so each is looked at once.
    distinct = {id(typed): typed for typed in given.values()}
    whole = {identity for identity, typed in distinct.items() if not any(map(is_, typed, repeat(None)))}
    rows: list[Any] = list(map(given.get, keys))
    return [typed if id(typed) in whole else row(network, v, key) for key, typed in zip(keys, rows)]


def row(network: Network, v: str, key: Key) -> tuple[Entry, ...]:
    """It sums to one by construction."""
    states = network.states[v]
    given = network.tables.get(v, {}).get(key) or (None,) * len(states)
    entries = {i: entry for i, entry in enumerate(given) if entry is not None}
    if len(entries) == len(states):
        return tuple(entries.values())
    left = 1 - sum((entry for entry in entries.values() if isinstance(entry, Fraction)), Fraction(0))
    formulas = [entry for entry in entries.values() if not isinstance(entry, Fraction)]
    spent = _constant_sum(formulas)
    if spent is not None:
        left, formulas = left - spent, []
    *unknown, last = (i for i in range(len(states)) if i not in entries)
    if unknown and (pair := truth_pair(states)):
        unknown, last = [states.index(pair[0])], states.index(pair[1])
    for i in unknown:
        if left:
            entries[i] = theta = parameter(network, v, states[i], key)
            formulas.append(theta)
        else:
            entries[i] = left
    entries[last] = less(left, formulas)
    return tuple(entries[i] for i in range(len(states)))


def distinct_rows(network: Network, v: str) -> Iterable[Sequence[Any]]:
    """Those of which something was given. Rows that are one object come once."""
    given = network.tables.get(v, {})
    rows = dict(zip(map(id, given.values()), given.values())).values()
    if not any(map(is_, chain.from_iterable(rows), repeat(None))):
        return rows
    return [row(network, v, key) for key in dict(zip(map(id, given.values()), given)).values()]


def potential_entries(network: Network, name: str) -> Sequence[Entry]:
    """The last node changes fastest. An open potential has a symbol for each entry, such as f_A_notB."""
    scope, values = network.potentials[name]
    if values:
        return values
    limits.TABLE.enforce(network.size(scope), f"the potential {name}")
    settings = product(*([State(v, state) for state in network.states[v]] for v in scope))
    stem = re.sub(r"\W+", "_", name)
    return [Symbol(_unique_name(network, stem, Call(name, args), args)) for args in settings]


def is_numeric(network: Network, nodes: Iterable[str]) -> bool:
    """Whether every entry of these nodes' tables is a number."""
    known = network.derived(_numeric_tables)
    for v in distinct(network, nodes) if network.shared else nodes:
        if v not in known:
            given = network.tables.get(v, {})
            complete = len(network.states[v]) == 1 or len(given) == network.size(network.parents[v])
            known[v] = complete and set(map(type, chain.from_iterable(distinct_rows(network, v)))) <= {Fraction}
        if not known[v]:
            return False
    return True


def user_symbols(network: Network) -> list[Symbol]:
    entries = (entry for v in network.unusual_tables() for given in network.tables[v].values() for entry in given)
    weights = (entry for potential in network.declared_potentials.values() for entry in potential.values or ())
    joint = network.joint.entries.values() if network.joint else ()
    formulas = (
        entry for entry in chain(entries, weights, joint) if entry is not None and not isinstance(entry, Fraction)
    )
    return list(dict.fromkeys(symbol for formula in formulas for symbol in symbols_in(formula)))


def parameter(network: Network, v: str, state: str, key: Key) -> Theta:
    """The θ for an entry, such as θ_Wet_Rain_notSprinkler. No other symbol has its name."""
    shared = network.shared.get(v)
    v = network.derived(sharers)[shared][0] if shared else v
    args = State(v, state), *map(State, network.parents[v], key)
    entry = P(args[:1], args[1:])
    name = _unique_name(network, "θ", entry, args)
    if not shared or shared not in network.derived(general_tables):
        return Theta(name, entry)
    return Theta(name, entry, P((State(shared.node, state),), tuple(map(State, shared.parents, key))))


def sharers(network: Network) -> dict[SharedTable, list[str]]:
    """The members that have each shared table."""
    found: dict[SharedTable, list[str]] = {}
    for v in filter(network.shared.get, network.parents):
        found.setdefault(network.shared[v], []).append(v)
    return found


def general_tables(network: Network) -> set[SharedTable]:
    """Those that can be written with a letter, as P(H[t] | H[t-1]): no member with as many parents has another."""
    general = set()
    for table, (first, *_) in network.derived(sharers).items():
        family = network.members[members.nodes_of(first).name].values()
        if all(network.shared.get(v) == table for v in family if len(network.parents[v]) == len(table.parents)):
            general.add(table)
    return general


def written_as(network: Network, v: str) -> list[str]:
    """The node and its parents, as its table names them."""
    shared = network.shared.get(v)
    if shared and shared in network.derived(general_tables):
        return [shared.node, *shared.parents]
    return [v, *network.parents[v]]


def distinct(network: Network, nodes: Iterable[str]) -> list[str]:
    """Of the nodes that share a table, only the first."""
    firsts: dict[object, str] = {}
    for v in nodes:
        firsts.setdefault(network.shared.get(v, v), v)
    return list(firsts.values())


def _unique_name(network: Network, letter: str, entry: Term, args: Iterable[State]) -> str:
    owners = network.derived(_symbol_owners)
    name = stem = "_".join([letter, *(_subscript(network, arg) for arg in args)])
    clashes = 1
    while owners.setdefault(name, entry) != entry:
        clashes += 1
        name = f"{stem}_{clashes}"
    return name


def _constant_sum(formulas: list[Term]) -> Fraction | None:
    """The number that they add up to, if their symbols cancel, as in p and 1 − p."""
    if len(formulas) < 2:
        return None
    from bnsym.polynomials.rational_functions import constant

    return constant(Plus(tuple(formulas)))


def less(total: Fraction, formulas: list[Term]) -> Entry:
    match formulas:
        case [Plus((Value(whole), part))] if whole == total and split_sign(part)[0]:  # 1 − (1 − q) is q
            return split_sign(part)[1]
    return Plus((Value(total), *map(negated, formulas))) if formulas else total


def _subscript(network: Network, arg: State) -> str:
    pair, name = truth_pair(network.states[arg.var]), network.labels.get(arg.var, arg.var)
    if pair is None:
        text = f"{name}_{arg.state}"
    elif arg.state == pair[0]:
        text = name
    else:
        text = f"not{name}"
    return re.sub(r"\W+", "_", text)


def _symbol_owners(network: Network) -> dict[str, Term | None]:
    return {symbol.name: None for symbol in user_symbols(network)}


def _numeric_tables(network: Network) -> dict[str, bool]:
    return {}

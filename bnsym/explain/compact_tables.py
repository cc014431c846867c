"""Noisy-OR and logical nodes: how an exercise states them, and how their entries follow."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from bnsym.document.blocks import Block, Display, Step, Table, Text
from bnsym.document.maths import Variable
from bnsym.document.options import Options
from bnsym.document.terms import show
from bnsym.document.wording import agree, cells, nodes, paragraph, say, series
from bnsym.explain import arithmetic, events, values
from bnsym.kernel.terms import ONE, Index, P, State, Term, indices, product
from bnsym.model import tables
from bnsym.model.compact_tables import NoisyOr
from bnsym.model.network import Entry, Network
from bnsym.terms.formulas import one_minus
from bnsym.terms.numerals import as_typed

_MOST_LINES = 2  # entries, past which the whole table is derived


def statement(network: Network, v: str) -> Text:
    """All that is needed to write the node's table."""
    rule = network.compact[v]
    if not isinstance(rule, NoisyOr):
        return say("{} is true exactly when {}.", Variable(v), events.formula(rule))
    many = len(rule.strengths)
    strengths = series((show(as_typed(strength)) for strength in rule.strengths.values()), most=many)
    effect = agree(
        many,
        "{} is a noisy-OR of {}, which when true causes it with probability {}.",
        "{} is a noisy-OR of {}. When true, they cause it independently, with probabilities {}.",
    )
    text = say(effect, Variable(v), nodes(rule.strengths, most=many), strengths)
    if rule.leak is None:
        return say("{} Nothing else causes it.", text)
    return say("{} A leak is always present, and causes it with probability {}.", text, show(as_typed(rule.leak)))


def derived_table(network: Network, v: str, options: Options) -> Table:
    """Of a noisy-OR."""
    parents, (yes, no) = network.parents[v], _true_and_false(network, v)
    given = indices(parents)
    rows = []
    for key in network.keys(v):
        setting = dict(zip(parents, key))
        failing = _all_fail(network, v, setting)
        steps = _down_to(failing, _entry(network, no, setting), options)
        chance = values.formula(_as_term(_entry(network, yes, setting), options), options)
        failure = arithmetic.on_one_line(steps[0].math, steps[1:])
        rows.append(cells(*map(State, parents, key), failure, values.marked(chance)))
    return Table(cells(*given, show(P((no,), given)), show(P((yes,), given))), rows, "c" * len(parents) + "ll")


def derived_entries(network: Network, asked: Sequence[P], options: Options) -> Iterator[Block]:
    """Some entries of one noisy-OR, each with a state for every node."""
    v = asked[0].event[0].var
    yield paragraph(
        "{} is false exactly when every cause that is present fails, and they fail independently.", Variable(v)
    )
    if len(asked) > _MOST_LINES:
        yield derived_table(network, v, options)
        return
    for p in asked:
        event, *given = (arg for arg in p.event + p.given if not isinstance(arg, Index))
        setting = dict(given)
        failing, entry = _all_fail(network, v, setting), _entry(network, event, setting)
        term = one_minus(failing) if event.state == network.state(v, True) else failing
        if failing == ONE:
            yield paragraph("No cause is present, so {}.", values.stated(show(p), entry, options))
        else:
            yield Display(arithmetic.on_one_line(show(p), _down_to(term, entry, options)))


def _all_fail(network: Network, v: str, setting: Mapping[str, str]) -> Term:
    rule = network.compact[v]
    present = rule.present(network.states, setting) if isinstance(rule, NoisyOr) else []
    return product(one_minus(as_typed(strength)) for strength in present)


def _down_to(term: Term, entry: Entry, options: Options) -> list[Step]:
    """The arithmetic, and then the table's entry unless that says the same."""
    number = entry if isinstance(entry, Fraction) else None
    first = arithmetic.step(term, number, whole=True)
    last = arithmetic.step(_as_term(entry, options), number, whole=True)
    return [first] if first.math == last.math else [first, last]


def _as_term(entry: Entry, options: Options) -> Term:
    return values.as_worked(entry, options) if isinstance(entry, Fraction) else entry


def _entry(network: Network, event: State, setting: Mapping[str, str]) -> Entry:
    row = tables.row(network, event.var, tuple(setting[u] for u in network.parents[event.var]))
    return row[network.states[event.var].index(event.state)]


def _true_and_false(network: Network, v: str) -> tuple[State, State]:
    return State(v, network.state(v, True)), State(v, network.state(v, False))

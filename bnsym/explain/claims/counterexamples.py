"""A counterexample as a student would check it: the tables, the joint, and then each side."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction

from bnsym.document import numbers
from bnsym.document.blocks import Block, Display, Gallery, Items, Paragraph, Step, Steps, Table, Text
from bnsym.document.maths import EQUALS, Math, Variable, row
from bnsym.document.options import Options
from bnsym.document.terms import show
from bnsym.document.wording import agree, cells, join, nodes, paragraph, say, series
from bnsym.explain import arithmetic, givens, proofs
from bnsym.explain.claims import potential_values
from bnsym.inference.term_values import Setting, width
from bnsym.kernel import evaluation
from bnsym.kernel.evaluation import binding
from bnsym.kernel.rules import Condition
from bnsym.kernel.terms import Arg, Over, P, State, Term, Value, indices, product, substitute, total
from bnsym.kernel.theorem import Theorem
from bnsym.model.network import Network
from bnsym.provers.claims.proof import with_sums_written_out
from bnsym.provers.claims.refutation import Refutation
from bnsym.terms import shapes
from bnsym.terms.numerals import fraction

MOST_WRITTEN = 12  # probabilities in a side whose sums are written out
_MOST_ROWS, _MOST_COLUMNS, _LARGEST_JOINT = 12, 4, 16
_MOST_IN_A_SENTENCE = 6  # rows of tables


def blocks(network: Network, found: Refutation, purpose: str, options: Options) -> Iterator[Block]:
    """`purpose` follows the words "For a counterexample"."""
    if network.is_undirected:
        yield paragraph("{} {}", potential_values.recipe(network, found, purpose), _outcome(found))
        return
    small, tables, at = found.graph, found.tables, found.example.at
    recipe, its_tables = _recipe(network, found, purpose, options)
    if options.detail != "full":
        if its_tables:
            yield from (Paragraph(recipe), *its_tables, Paragraph(_outcome(found)))
        else:
            yield paragraph("{} {}", recipe, _outcome(found))
        return
    yield from (Paragraph(recipe), *its_tables)

    def value(p: P) -> Fraction:
        return evaluation.probability(small.states, tables, p)

    sides = [substitute(side, binding(at)) for side in found.example.sides]
    written = {side: shapes.written_out(small.states, side, {}) for side in sides if width(small, side) <= MOST_WRITTEN}
    needed = dict.fromkeys(p for side in written.values() for _, p in shapes.probabilities(side))
    derived = [p for p in needed if not _is_read_off(small, p)]
    if derived and small.size(small.parents) <= _LARGEST_JOINT:
        joint = _joint(small, tables)
        yield _joint_table(small, joint, value)
        worked = [p for p in derived if p.given or len(p.event) < len(small.parents)]
        yield from (Display(_from_joint(p, joint, value(p))) for p in worked)
    else:
        for p in [p for p in derived if p.given]:
            ratio = Over(fraction(value(P(p.event + p.given))), fraction(value(P(p.given))))
            definition = proofs.equation(Theorem(network.model, p).then(Condition()))
            yield Display(row(definition, EQUALS, arithmetic.worked(value(p), ratio, fraction(value(p)))))

    values = found.example.values
    if all(isinstance(side, P | Value) for side in sides):
        yield Paragraph(_outcome(found))
        return
    yield paragraph("{} two sides are", say("{}, the", at_states(at)) if at else "The")
    for side, result in zip(sides, values):
        forms = [fraction(result)]
        if side in written:
            forms.insert(0, shapes.replaced(written[side], lambda p: fraction(value(p)) if isinstance(p, P) else None))
        yield worked_out(network, side, [arithmetic.step(form, result, whole=True) for form in forms], side in written)
    yield paragraph("These differ.")


def _outcome(found: Refutation) -> Text:
    example = found.example
    sides = [substitute(side, binding(example.at)) for side in example.sides]
    if all(isinstance(side, P) for side in sides):
        return say("Then {}, but {}.", *map(_with_value, sides, example.values))
    opening = say("{}, the", at_states(example.at)) if example.at else say("The")
    return say("{} left side is then {}, but the right side is {}.", opening, *map(numbers.fraction, example.values))


def at_states(at: Setting) -> Text:
    return say("At {}", series((State(*pair) for pair in at.items()), most=8))


def worked_out(network: Network, term: Term, results: Sequence[Step], write_out: bool) -> Block:
    """A term, then its sums written out, and then what it comes to. No line repeats the one before."""
    start = show(term)
    steps: list[Step] = []
    algebra = [proofs.conclusion(with_sums_written_out(network.model, term), [])] if write_out else []
    for step in (*algebra, *results):
        if step.math != (steps[-1].math if steps else start):
            steps.append(step)
    if len(steps) <= 2 and shapes.count_probabilities(term) <= 3:
        return Display(arithmetic.on_one_line(start, steps))
    return Steps(start, steps)


def _with_value(term: Term, value: Fraction) -> Math:
    return row(show(term), EQUALS, numbers.fraction(value))


def _recipe(network: Network, found: Refutation, purpose: str, options: Options) -> tuple[Text, list[Block]]:
    """In words, and the tables that are too large for them."""
    tables = found.example.tables
    given = [v for v in tables if v in found.graph.parents]
    plain = [v for v in found.graph.parents if v not in tables]
    clauses = [say("{} be {}", symbol, numbers.fraction(value)) for symbol, value in found.symbols.items()]
    if plain and all(len(network.states[v]) == 2 for v in plain):
        clauses.append(
            say("{} be {}", nodes(plain, most=6), agree(len(plain), "a fair coin", "independent fair coins"))
        )
    elif plain:
        clauses.append(say("{} be {}uniform", nodes(plain, most=6), "independent and " if len(plain) > 1 else ""))
    binary = [v for v in given if len(network.states[v]) == 2]
    if options.detail == "full" or sum(len(tables[v].rows) for v in binary) > _MOST_IN_A_SENTENCE:
        binary = [v for v in binary if not tables[v].parents]
    if entries := [entry for v in binary for entry in _entries(network, v, tables[v])]:
        clauses.append(series(entries))
    if given := [v for v in given if v not in binary]:
        clauses.append(
            say("{} have {}", nodes(given, most=6), agree(len(given), "the table below", "the tables below"))
        )
    text = say("For a counterexample{}, let {}.", purpose, join(", and let ", clauses))
    if len(found.copies) <= 2:
        text += [i for v in found.copies for i in say(" Let {} copy {}.", Variable(v), nodes(tables[v].parents))]
    else:
        text += say(" Let {} each copy the parent that leads to it.", nodes(found.copies, most=6))
    if any(network.states[v] != network.states[tables[v].parents[0]] for v in found.copies):
        text += say(" To copy a node with other states, match the first state with the first, and so on.")
    ignores = any(len(network.parents[v]) > len(tables[v].parents if v in tables else ()) for v in found.graph.parents)
    if ignores and options.detail == "full":
        text += say(" The graph allows this, since a node need not depend on all its parents.")
    shown: list[Block] = []
    printed = [v for v in given if len(tables[v].rows) <= _MOST_ROWS and len(network.states[v]) <= _MOST_COLUMNS]
    if printed:
        shown.append(Gallery([_table(network, v, tables[v], options) for v in printed]))
    if wide := [v for v in given if v not in printed]:
        rows = [(v, key) for v in wide for key, entries in tables[v].rows.items() if len(set(entries)) > 1]
        shown.append(Items([_row(network, v, key, tables[v]) for v, key in rows]))
        shown.append(
            paragraph("In each of these rows the other states share the rest equally. Other rows are uniform.")
        )
    return text, shown


def _entries(network: Network, v: str, table: evaluation.ConditionalTable) -> Iterator[Math]:
    """Of a node with two states, one for each row."""
    event = (State(v, network.states[v][0]),)
    for key, (first, _) in table.rows.items():
        yield _with_value(P(event, tuple(map(State, table.parents, key))), first)


def _table(network: Network, v: str, table: evaluation.ConditionalTable, options: Options) -> Table:
    family = (*table.parents, v)
    alone = Network.of(dict.fromkeys(family, ()) | {v: table.parents}, {u: network.states[u] for u in family})
    for key, entries in table.rows.items():
        alone.set_row(v, key, tuple(map(fraction, entries)))
    return givens.table(alone, v, options)


def _row(network: Network, v: str, key: Sequence[str], table: evaluation.ConditionalTable) -> Text:
    entries, given = table.rows[tuple(key)], tuple(map(State, table.parents, key))
    ((usual, _),) = Counter(entries[::-1]).most_common(1)
    return series(_with_value(P((State(v, s),), given), p) for s, p in zip(network.states[v], entries) if p != usual)


def _is_read_off(small: Network, p: P) -> bool:
    """Whether it is an entry of one of the tables."""
    v, given = p.event[0].var, set(shapes.variables(p.given))
    return len(p.event) == 1 and given >= set(small.parents[v]) and given.isdisjoint(small.dag.descendants([v]))


def _joint(
    small: Network, tables: Mapping[str, evaluation.ConditionalTable]
) -> dict[tuple[State, ...], list[Fraction]]:
    """Each setting of all the variables, with the factors of its probability."""
    order, joint = small.dag.order, {}
    for states in small.settings(order):
        at = dict(zip(order, states))
        joint[tuple(map(State, order, states))] = [
            tables[v].rows[tuple(at[p] for p in small.parents[v])][small.states[v].index(at[v])] for v in order
        ]
    return joint


def _joint_table(
    small: Network, joint: Mapping[tuple[State, ...], Sequence[Fraction]], value: Callable[[P], Fraction]
) -> Table:
    every = indices(small.dag.order)
    rows: list[list[Text]] = []
    for states, entries in joint.items():
        result = value(P(states))
        worked = arithmetic.worked(result, product(map(fraction, entries)), fraction(result))
        rows.append(cells(*states, worked))
    return Table(cells(*every, show(P(every))), rows, "c" * len(every) + "l")


def _from_joint(p: P, joint: Mapping[tuple[State, ...], Sequence[Fraction]], value: Fraction) -> Math:
    def added(args: Sequence[Arg]) -> Term:
        shares = (entries for states, entries in joint.items() if set(args) <= set(states))
        return total(fraction(math.prod(entries, start=Fraction(1))) for entries in shares)

    top = added(p.event + p.given)
    return row(
        show(p), EQUALS, arithmetic.worked(value, Over(top, added(p.given)) if p.given else top, fraction(value))
    )

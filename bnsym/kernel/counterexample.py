"""A counterexample counts only if both sides of the claim, worked out from its tables, differ."""

from __future__ import annotations

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from bnsym.kernel.dag import Dag, parents_first, reach
from bnsym.kernel.rules import Context, check_term
from bnsym.kernel.terms import Arg, Index, Over, P, Plus, Power, ProofError, State, Sum, Term, Times, Value, require

States: TypeAlias = Mapping[str, Sequence[str]]


class Table(NamedTuple):
    parents: tuple[str, ...]  # it may leave out parents that it ignores
    rows: Mapping[tuple[str, ...], Sequence[Fraction]]


class Counterexample(NamedTuple):
    tables: Mapping[str, Table]  # a variable with no table is uniform
    at: Mapping[str, str]  # a state for each variable that is free in the claim


def refute(dag: Dag, states: States, example: Counterexample, left: Term, right: Term) -> tuple[Fraction, Fraction]:
    """The two different values."""
    check_term(Plus((left, right)), Context(dag, {}))
    for v, (parents, rows) in example.tables.items():
        require(set(parents) <= set(dag.parents[v]), f"the table of {v} uses a node that is not its parent")
        require(set(rows) == set(itertools.product(*(states[p] for p in parents))), f"the table of {v} lacks a row")
        for row in set(map(tuple, rows.values())):
            require(len(row) == len(states[v]) and sum(row) == 1 and min(row) >= 0, f"{v} has no distribution")
    require(all(state in states[v] for v, state in example.at.items()), "there is no such state")

    @cache
    def leaf(term: Term) -> Fraction:
        if isinstance(term, Value):
            return term.value
        if not isinstance(term, P):
            raise ProofError("only probabilities and numbers have a value")
        return probability(states, example.tables, {a.var: a.state for a in term.event if isinstance(a, State)})

    at: dict[Arg, Arg] = {Index(v): State(v, state) for v, state in example.at.items()}
    try:
        sides = evaluate(left, states, leaf, at), evaluate(right, states, leaf, at)
    except ZeroDivisionError:
        raise ProofError("a side of the claim is undefined") from None
    require(all(isinstance(side, Fraction | int) for side in sides), "the sides may differ only by rounding")
    require(sides[0] != sides[1], "the two sides agree")
    return sides


def evaluate(term: Term, states: States, leaf: Callable[[Term], Any], at: Mapping[Arg, Arg]) -> Any:
    """In any field. `leaf` gives the value of a number, a symbol, or a joint probability of states."""

    def value(part: Term) -> Any:
        return evaluate(part, states, leaf, at)

    match term:
        case P(event, given):
            event, given = (tuple(map(at.get, args, args)) for args in (event, given))
            require(all(isinstance(arg, State) for arg in event + given), "an index has no state")
            return leaf(P(event + given)) / leaf(P(given)) if given else leaf(P(event))
        case Sum(over, body):
            settings = itertools.product(*([State(index.var, s) for s in states[index.var]] for index in over))
            return sum(evaluate(body, states, leaf, {**at, **dict(zip(over, setting))}) for setting in settings)
        case Times(inner):
            return math.prod(map(value, inner))
        case Plus(inner):
            return sum(map(value, inner))
        case Over(top, bottom):
            return value(top) / value(bottom)
        case Power(base, Value(exponent)) if exponent.denominator == 1:
            return value(base) ** int(exponent)
    return leaf(term)


def probability(states: States, tables: Mapping[str, Table], event: Mapping[str, str]) -> Fraction:
    """Goes through the event's ancestors, parents first, keeping the joint of those that are still needed."""
    parents = defaultdict(tuple, {v: table.parents for v, table in tables.items()})
    needed = reach(parents, event)
    children_left = Counter(p for v in needed for p in parents[v])
    joint: dict[tuple[tuple[str, str], ...], Fraction] = {(): Fraction(1)}
    for v in parents_first(parents, [v for v in (*tables, *event) if v in needed]):
        children_left.subtract(parents[v])
        uniform = [Fraction(1, len(states[v]))] * len(states[v])
        before, joint = joint, defaultdict(Fraction)
        for setting, weight in before.items():
            known = dict(setting)
            key = tuple(event[p] if p in event else known[p] for p in parents[v])
            for state, p in zip(states[v], tables[v].rows[key] if v in tables else uniform):
                if p and event.get(v, state) == state:
                    kept = tuple((u, s) for u, s in (*setting, (v, state)) if children_left[u] and u not in event)
                    joint[kept] += weight * p
    return sum(joint.values(), Fraction(0))

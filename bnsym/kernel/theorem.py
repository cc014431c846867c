"""Theorems. The only way to get one is to start from t = t and apply rules."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple, get_args

from bnsym.kernel.dag import Dag
from bnsym.kernel.rules import Chain, Condition, Context, Rule, check_term, is_positive, same
from bnsym.kernel.terms import (
    Arg,
    Call,
    Definition,
    Index,
    P,
    Position,
    ProofError,
    Term,
    factors,
    free,
    parts,
    require,
    substitute,
    subterms,
    with_parts,
)


class Equation(NamedTuple):
    left: Term
    right: Term
    context: Context
    conditions: tuple[P, ...]  # what the proof divided by


class Theorem:
    """left = right, for all positive tables on the graph and all values of the free indices.

    Both sides are ratios of polynomials in the tables, so by continuity they also agree wherever both are defined.
    """

    __slots__ = ("_equation",)

    def __init__(self, dag: Dag, term: Term) -> None:
        context = Context(dag, {})
        check_term(term, context)
        self._equation = Equation(term, term, context, ())

    @property
    def equation(self) -> Equation:
        return self._equation

    def apply(self, rule: Rule, at: Position = ()) -> Theorem:
        """Rewrites the part of the right side that is at the given position."""
        require(type(rule) in get_args(Rule), "there is no such rule")  # a subclass could do anything
        _, right, context, conditions = self._equation
        old = part_at(right, at)
        new = rule.apply(old, context)
        if isinstance(rule, Condition | Chain):
            conditions += tuple(P(p.given) for p in (old, *factors(new)) if isinstance(p, P) and p.given)
        return self._seal(self._equation._replace(right=_replaced(right, at, new), conditions=conditions))

    def define(self, definitions: Iterable[Definition]) -> Theorem:
        """Makes names available to `Rearrange`. Each may use the ones before it."""
        known = dict(self._equation.context.definitions)
        context = Context(self._equation.context.dag, known)
        for definition in definitions:
            name, args, body = definition
            require(name not in known, f"{name} is already defined")
            check_term(body, context)
            require(all(isinstance(arg, Index) for arg in args), f"the arguments of {name} are not indices")
            require(free(body) <= set(args), f"{name} hides an index")
            require(is_positive(body), f"{name} might be zero")
            known[name] = definition
        return self._seal(self._equation._replace(context=context))

    def use(self, lemma: Theorem, at: Position = (), binding: Mapping[Arg, Arg] | None = None) -> Theorem:
        """Replaces an instance of the lemma's left side by the same instance of its right side."""
        mine, theirs, binding = self._equation, lemma._equation, binding or {}
        require(theirs.context.dag is mine.context.dag, "the lemma is about another graph")
        require(all(isinstance(a, Index) and a.var == b.var for a, b in binding.items()), "an index changes variable")
        known = dict(mine.context.definitions)
        has_names = any(isinstance(part, Call) for side in theirs[:2] for part in subterms(side))
        for name, definition in theirs.context.definitions.items() if has_names else ():
            require(known.setdefault(name, definition) == definition, f"{name} has two meanings")
        context = Context(mine.context.dag, known)
        old, new = substitute(theirs.left, binding), substitute(theirs.right, binding)
        for side in (old, new):
            check_term(side, context)
        require(same(part_at(mine.right, at), old, context), "the lemma does not match")
        needed = tuple(P(tuple(map(binding.get, p.event, p.event))) for p in theirs.conditions)
        return self._seal(Equation(mine.left, _replaced(mine.right, at, new), context, mine.conditions + needed))

    def drop(self, y: Collection[Index]) -> Theorem:
        """If P(x | y, z) = t and t does not mention y, then P(x | z) = Σ_y t · P(y | z) = t."""
        left, right, _, _ = self._equation
        if not isinstance(left, P):
            raise ProofError("the theorem is not about a conditional probability")
        gone = set(y)
        require(gone <= free(left).intersection(left.given), "only an index in the condition can be dropped")
        require(gone.isdisjoint(free(right)), "the term still mentions what is dropped")
        shorter = P(left.event, tuple(arg for arg in left.given if arg not in gone))
        return self._seal(self._equation._replace(right=shorter))

    def reversed(self) -> Theorem:
        return self._seal(self._equation._replace(left=self._equation.right, right=self._equation.left))

    @staticmethod
    def _seal(equation: Equation) -> Theorem:
        theorem = object.__new__(Theorem)
        theorem._equation = equation
        return theorem


def part_at(term: Term, at: Position) -> Term:
    for i in at:
        require(0 <= i < len(parts(term)), "there is no such part")
        term = parts(term)[i]
    return term


def _replaced(term: Term, at: Position, new: Term) -> Term:
    if not at:
        return new
    inner = list(parts(term))
    inner[at[0]] = _replaced(inner[at[0]], at[1:], new)
    return with_parts(term, inner)

"""Terms: the expressions that proofs, claims and table entries are made of. Nothing here reorders or evaluates."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple, TypeAlias


class ProofError(Exception):
    """The kernel refuses a step."""


class Index(NamedTuple):
    """Ranges over a variable's states: a, a′, a″."""

    var: str
    primes: int = 0


class State(NamedTuple):
    var: str
    state: str


Arg: TypeAlias = Index | State


@dataclass(frozen=True)
class P:
    event: tuple[Arg, ...]
    given: tuple[Arg, ...] = ()


@dataclass(frozen=True)
class Sum:
    indices: tuple[Index, ...]
    body: Term


@dataclass(frozen=True)
class Times:
    factors: tuple[Term, ...]


@dataclass(frozen=True)
class Plus:
    """a − b is a + (−1) b."""

    terms: tuple[Term, ...]


@dataclass(frozen=True)
class Over:
    top: Term
    bottom: Term


@dataclass(frozen=True)
class Power:
    base: Term
    exponent: Term


@dataclass(frozen=True)
class Value:
    """An exact number. `numeral` is how it was typed, if it was."""

    value: Fraction
    numeral: str = field(default="", compare=False)


@dataclass(frozen=True)
class Symbol:
    """An unknown number: a user's q, or the θ that stands for `entry`."""

    name: str
    entry: P | None = field(default=None, hash=False)


@dataclass(frozen=True)
class Call:
    name: str
    args: tuple[Arg, ...]


Term: TypeAlias = P | Sum | Times | Plus | Over | Power | Value | Symbol | Call
Position: TypeAlias = tuple[int, ...]  # which part, then which part of that, and so on

ZERO, ONE, MINUS_ONE = Value(Fraction(0)), Value(Fraction(1)), Value(Fraction(-1))


class Definition(NamedTuple):
    """name(args) = body. Every index that is free in the body is among the args."""

    name: str
    args: tuple[Index, ...]
    body: Term

    @property
    def call(self) -> Call:
        return Call(self.name, self.args)


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise ProofError(complaint)


def indices(variables: Iterable[str]) -> tuple[Index, ...]:
    return tuple(map(Index, variables))


def product(terms: Iterable[Term]) -> Term:
    terms = tuple(terms)
    return Times(terms) if len(terms) > 1 else terms[0] if terms else ONE


def summed(over: Iterable[Index], body: Term) -> Term:
    over = tuple(over)
    return Sum(over, body) if over else body


def factors(term: Term) -> tuple[Term, ...]:
    return term.factors if isinstance(term, Times) else () if term == ONE else (term,)


def parts(term: Term) -> tuple[Term, ...]:
    match term:
        case Sum(_, body):
            return (body,)
        case Times(inner) | Plus(inner):
            return inner
        case Over(first, second) | Power(first, second):
            return first, second
    return ()


def with_parts(term: Term, new: Sequence[Term]) -> Term:
    match term:
        case Sum(over):
            return Sum(over, new[0])
        case Times() | Plus():
            return type(term)(tuple(new))
        case Over() | Power():
            return type(term)(new[0], new[1])
    return term


def subterms(term: Term) -> Iterator[Term]:
    stack = [term]
    while stack:
        yield (term := stack.pop())
        if not isinstance(term, P):
            stack += reversed(parts(term))


def arguments(term: Term) -> tuple[Arg, ...]:
    return term.event + term.given if isinstance(term, P) else term.args if isinstance(term, Call) else ()


def free(term: Term) -> set[Index]:
    if isinstance(term, P | Call):
        return {arg for arg in arguments(term) if isinstance(arg, Index)}
    inner: set[Index] = set().union(*map(free, parts(term)))
    return inner.difference(term.indices) if isinstance(term, Sum) else inner


def substitute(term: Term, binding: Mapping[Arg, Arg]) -> Term:
    """Replaces free indices, each by an index or a state of the same variable."""
    match term:
        case P(event, given):
            return P(tuple(map(binding.get, event, event)), tuple(map(binding.get, given, given)))
        case Call(name, args):
            return Call(name, tuple(map(binding.get, args, args)))
        case Sum(over, body):
            inner: dict[Arg, Arg] = {index: binding[index] for index in free(term) if index in binding}
            require(set(over).isdisjoint(inner.values()), "a sum would capture an index")
            return Sum(over, substitute(body, inner))
    return with_parts(term, [substitute(part, binding) for part in parts(term)])

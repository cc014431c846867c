"""Taking a term apart, and putting it together again."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from bnsym.kernel.evaluation import States, settings
from bnsym.kernel.rules import is_positive
from bnsym.kernel.terms import (
    ONE,
    Arg,
    Index,
    Over,
    P,
    Plus,
    Position,
    State,
    Sum,
    Term,
    Times,
    arguments,
    factors,
    parts,
    product,
    substitute,
    subterms,
    total,
    with_parts,
)
from bnsym.terms.formulas import split_sign

Replacement: TypeAlias = tuple[Position, Term]
CONSTANTS = ("K", "C", "Z", "Lambda", "Omega")  # names for a part that only cancels, the best first
_UNTYPED = 1000  # more primes than any typed index has


class Leaf(NamedTuple):
    """A factor of a product or a fraction that is itself neither."""

    at: Position
    term: Term
    above: bool = True


def places(term: Term, at: Position = ()) -> Iterator[Replacement]:
    yield at, term
    for i, part in enumerate(parts(term)):
        yield from places(part, (*at, i))


def probabilities(term: Term) -> list[tuple[Position, P]]:
    return [(at, part) for at, part in places(term) if isinstance(part, P)]


def sums(term: Term) -> list[tuple[Position, Sum]]:
    return [(at, part) for at, part in places(term) if isinstance(part, Sum)]


def leaves(term: Term, at: Position = (), above: bool = True) -> list[Leaf]:
    if not isinstance(term, Times | Over):
        return [] if term == ONE else [Leaf(at, term, above)]
    sides = (above, not above) if isinstance(term, Over) else itertools.repeat(above)
    return [leaf for i, (part, side) in enumerate(zip(parts(term), sides)) for leaf in leaves(part, (*at, i), side)]


def clusters(term: Term, at: Position = ()) -> Iterator[Replacement]:
    """The term, and each part that no product or fraction holds directly, such as the body of a sum."""
    yield at, term
    for leaf in leaves(term, at):
        for i, part in enumerate(parts(leaf.term)):
            yield from clusters(part, (*leaf.at, i))


def quotient(some: Sequence[Leaf]) -> Term:
    """One fraction, or a product if nothing is below the line."""
    top, bottom = (product(leaf.term for leaf in some if leaf.above == side) for side in (True, False))
    return top if bottom == ONE else Over(top, bottom)


def edited(term: Term, edits: Iterable[Replacement]) -> Term:
    """With no factor of one, and no product directly inside another."""
    new = dict(edits)

    def rebuilt(term: Term, at: Position) -> Term:
        term = new.get(at, term)
        term = with_parts(term, [rebuilt(part, (*at, i)) for i, part in enumerate(parts(term))])
        if isinstance(term, Times):
            return product(inner for factor in term.factors for inner in factors(factor))
        return term.top if isinstance(term, Over) and term.bottom == ONE else term

    return rebuilt(term, ())


def replaced(term: Term, new: Callable[[Term], Term | None]) -> Term:
    """`new` is offered each part, outermost first."""
    return new(term) or with_parts(term, [replaced(part, new) for part in parts(term)])


def canonical(term: Term, log: list[Replacement] | None = None, at: Position = (), depth: int = 0) -> Term:
    """The same for terms that differ only in order, in how fractions nest, and in the names of summed indices.

    `log` gets the rearrangements that lead there, each small enough for the kernel to see through.
    """
    if isinstance(term, P):
        term = P(*(tuple(sorted(args)) for args in (term.event, term.given, term.do)))
    elif isinstance(term, Sum):
        names = {index: Index(index.var, _UNTYPED + depth) for index in sorted(term.indices)}
        term, depth = Sum(tuple(names.values()), substitute(term.body, dict(names.items()))), depth + 1
    if log is not None:
        log.append((at, term))
    term = with_parts(term, [canonical(part, log, (*at, i), depth) for i, part in enumerate(parts(term))])
    if isinstance(term, Times | Over):
        term = quotient(sorted(leaves(term), key=lambda leaf: _rank(leaf.term)))
        if log is not None:
            log.append((at, term))
    return term


def mentioned(*terms: Term) -> list[str]:
    """The variables that they have a probability of, or a sum over."""
    every = (part for term in terms for part in subterms(term))
    return list(
        dict.fromkeys(a.var for part in every for a in (part.indices if isinstance(part, Sum) else arguments(part)))
    )


def variables(args: Iterable[Arg]) -> list[str]:
    return [arg.var for arg in args]


def count_probabilities(term: Term) -> int:
    return sum(1 for part in subterms(term) if isinstance(part, P))


def is_entry(p: P, parents: Mapping[str, Collection[str]]) -> bool:
    """Whether it is P(v | parents of v)."""
    return len(p.event) == 1 and not p.do and set(variables(p.given)) == set(parents[p.event[0].var])


def fresh_index(v: str, used: Collection[Index]) -> Index:
    index = Index(v)
    while index in used:
        index = Index(v, index.primes + 1)
    return index


def written_out(states: States, term: Term, at: Mapping[Arg, Arg]) -> Term:
    """With states for its free indices, and each Σ as its terms."""

    def terms_of(part: Term) -> Term | None:
        if not isinstance(part, Sum):
            return None
        return total(written_out(states, part.body, setting) for setting in settings(states, part.indices))

    return replaced(substitute(term, at), terms_of)


def common_factors(cluster: Term, at: Position = ()) -> list[Leaf]:
    """The factors that cancel, above the line and below."""
    every = [(leaf, canonical(leaf.term)) for leaf in leaves(cluster, at) if is_positive(leaf.term)]
    top, bottom = (Counter(key for leaf, key in every if leaf.above == side) for side in (True, False))
    left, found = {True: top & bottom, False: top & bottom}, []
    for leaf, key in every:
        if left[leaf.above][key]:
            left[leaf.above][key] -= 1
            found.append(leaf)
    return found


def first_cancellation(term: Term) -> tuple[Position, list[Leaf]]:
    """The outermost fraction in which something cancels, and the factors that do."""
    for at, cluster in clusters(term):
        is_fraction = not all(leaf.above for leaf in leaves(cluster))
        if is_fraction and (gone := common_factors(cluster, at)):
            return at, gone
    return (), []


def unordered(term: Term) -> object:
    """The same for two probabilities that differ only in the order of their arguments."""
    return tuple(map(frozenset, (term.event, term.given, term.do))) if isinstance(term, P) else term


def complemented(term: Term) -> P | None:
    """The P of 1 − P."""
    if isinstance(term, Plus) and len(term.terms) == 2 and term.terms[0] == ONE:
        minus, p = split_sign(term.terms[1])
        return p if minus and isinstance(p, P) else None
    return None


def opposite(states: States, arg: Arg) -> State | None:
    """The other state of a variable that has two."""
    if not isinstance(arg, State) or len(states[arg.var]) != 2:
        return None
    first, second = states[arg.var]
    return State(arg.var, second if arg.state == first else first)


def _rank(term: Term) -> str:
    """Any order will do, if equal terms get equal ranks however their numbers were typed."""
    if isinstance(term, P):
        return repr([[*map(tuple, args)] for args in (term.event, term.given, term.do)])
    own = [getattr(term, field, "") for field in ("indices", "value", "name", "args")]
    return f"{type(term).__name__}{own}{[*map(_rank, parts(term))]}"

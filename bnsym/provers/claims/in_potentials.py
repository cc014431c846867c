"""A claim about every distribution over an undirected graph: a proof from the potentials, or values that refute it."""

from __future__ import annotations

import random
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import TypeAlias

from bnsym import limits
from bnsym.inference.term_values import DeclaredValues, Setting, telling_settings
from bnsym.kernel.counterexample import Counterexample
from bnsym.kernel.model import Z
from bnsym.kernel.potentials import PotentialTable
from bnsym.kernel.records import ProofError
from bnsym.kernel.rules import Cancel, Condition
from bnsym.kernel.terms import Call, P, Position, Sum, Symbol, Term, free, parts, product, subterms
from bnsym.model.network import Network
from bnsym.model.potentials import Potential, fresh_names
from bnsym.provers import normalization, tactics
from bnsym.provers.claims.proof import become, tidied
from bnsym.provers.claims.refutation import Refutation, fewest, with_numbers
from bnsym.provers.proof import Proof, Working
from bnsym.terms import shapes
from bnsym.terms.formulas import symbols_in

Weights: TypeAlias = Mapping[tuple[str, int], int]  # by a potential and a place in it; any other value is 1

_SCALE = 2**64  # of random numbers: a polynomial of degree d that is not zero vanishes at about d / 2⁶⁴ of them
_SMALL_DRAWS = 20
_MOST_THINNED = 400  # values, of which as many as possible are put back to 1


def refuted(network: Network, left: Term, right: Term) -> Refutation | None:
    """None means that the sides agree on random potentials."""
    rng = random.Random(0)
    sizes = {name: network.size(potential.scope) for name, potential in network.potentials.items()}
    limits.CLAIM_WORK.enforce(sum(sizes.values()), "this claim")
    places = [(name, i) for name, size in sizes.items() for i in range(size)]
    unknowns = [symbol for side in (left, right) for symbol in symbols_in(side)]

    def drawn(most: int) -> tuple[Weights, dict[Symbol, Fraction]]:
        return {p: rng.randint(1, most) for p in places}, {s: Fraction(1, rng.randint(2, most + 1)) for s in unknowns}

    weights, symbols = drawn(_SCALE)
    at = _difference(network, weights, symbols, (left, right), telling_settings(network, [left, right]))
    if at is None:
        return None

    def differ(some: Weights, numbers: Mapping[Symbol, Fraction]) -> bool:
        with suppress(ZeroDivisionError):
            return _difference(network, some, numbers, (left, right), [at]) is not None
        return False

    small = (drawn(2 + n // 2) for n in range(_SMALL_DRAWS))
    weights, symbols = next((draw for draw in small if differ(*draw)), (weights, symbols))

    def only(kept: Iterable[tuple[str, int]]) -> Weights:
        return {place: weights[place] for place in kept if weights[place] > 1}

    def within(names: Iterable[str]) -> Weights:
        return only((name, i) for name in names for i in range(sizes[name]))

    needed = list(within(fewest(list(sizes)[::-1], lambda names: differ(within(names), symbols))))
    if len(needed) <= _MOST_THINNED:
        needed = fewest(needed[::-1], lambda some: differ(only(some), symbols))
    names = {name for name, _ in needed}
    tables = {name: _table(network, name, only(needed)) for name in sizes if name in names}
    example = Counterexample(network.model, tables, at, with_numbers(left, symbols), with_numbers(right, symbols))
    return Refutation(example, (left, right), network, {}, (), symbols)


def proved(network: Network, left: Term, right: Term) -> Proof | None:
    """If the two sides come to the same fraction once each is written in the potentials."""
    try:
        one, other = (_in_lowest_terms(network, side).theorem for side in (left, right))
        if one.right != other.right:
            return None
        working = Working(network, left)
        working.use(one)
        working.use(other, backwards=True)
        working.theorem = become(working.theorem, right)
    except ProofError:  # two sums over one variable may have to change places
        return None
    working.move("in potentials")
    return working.proof


def _table(network: Network, name: str, weights: Weights) -> PotentialTable:
    scope = network.potentials[name].scope
    return PotentialTable(scope, [Fraction(weights.get((name, i), 1)) for i in range(network.size(scope))])


def _difference(
    network: Network,
    weights: Weights,
    symbols: Mapping[Symbol, Fraction],
    sides: Sequence[Term],
    settings: Iterable[Setting],
) -> Setting | None:
    filled = network.copy()
    filled.lines, filled.declared_potentials = {}, {}
    # A potential of ones only makes the elimination wider. It is left out, unless the claim names it.
    kept = {name for name, _ in weights}
    kept |= {part.name for side in sides for part in subterms(side) if isinstance(part, Call)}
    for name, (scope, _) in network.potentials.items():
        if name in kept:
            filled.set_potential(name, Potential(scope, tuple(_table(network, name, weights)[1])))
    covered = {v for potential in filled.declared_potentials.values() for v in potential.scope}
    for v, name in zip(network.parents, fresh_names([*network.parents, *network.potentials])):
        if v not in covered:
            filled.set_potential(name, Potential((v,), (Fraction(1),) * len(network.states[v])))
    values = DeclaredValues(filled, limits.CLAIM_WORK)  # it is done again for each value that is put back to 1
    left, right = (with_numbers(side, symbols) for side in sides)
    return next((at for at in settings if not values.are_equal(left, right, at)), None)


def _in_lowest_terms(network: Network, term: Term) -> Working:
    working = Working(network, term)
    for at, p in shapes.probabilities(term):
        if p.given:
            working.apply(Condition(), at)
    taken = {index for part in subterms(term) for index in free(part)}
    taken |= {index for part in subterms(term) if isinstance(part, Sum) for index in part.indices}
    for at, p in shapes.probabilities(working.term()):
        joint = working.lemma(P(p.event))
        tactics.factorize(joint, taken=taken)
        working.use(joint.theorem, at)
    for at, part in list(shapes.places(working.term())):
        if part == Z:
            working.use(normalization.normalizer(network), at)
    _regroup(working, ())
    working.theorem = tidied(working.theorem)
    while (found := shapes.first_cancellation(working.term()))[1]:
        working.apply(Cancel(tuple(leaf.term for leaf in found[1] if leaf.above)), found[0])
        working.theorem = tidied(working.theorem)
    return working


def _regroup(working: Working, at: Position) -> None:
    """From the inside out, each sum takes in the sums within it, and splits into the groups that share an index."""
    for i in range(len(parts(working.term(at)))):
        _regroup(working, (*at, i))
    whole = working.term(at)
    if not isinstance(whole, Sum):
        return
    over, inside, outside = list(whole.indices), [], []
    for leaf in shapes.leaves(whole.body):
        if free(leaf.term).isdisjoint(whole.indices):
            outside.append(leaf)
        elif not leaf.above:
            return
        elif isinstance(leaf.term, Sum) and not set(shapes.variables(leaf.term.indices)) & set(shapes.variables(over)):
            over += leaf.term.indices
            inside += shapes.leaves(leaf.term.body)
        else:
            inside.append(leaf)
    if all(leaf.above for leaf in inside):
        groups = tactics.groups(Sum(tuple(over), product(leaf.term for leaf in inside)))
        with suppress(ProofError):
            working.rearrange(shapes.quotient([*outside, *(shapes.Leaf((), group) for group in groups)]), at)

"""What went wrong in a false step. A slip is named only if putting it right makes the step true."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple, TypeAlias

from bnsym.inference.term_values import at_random, named_states
from bnsym.kernel.independence import Independence
from bnsym.kernel.terms import (
    ONE,
    Arg,
    Index,
    Over,
    P,
    Position,
    Sum,
    Term,
    Times,
    free,
    part_at,
    product,
    substitute,
)
from bnsym.limits import LimitError
from bnsym.model.network import Network
from bnsym.provers.claims.in_tables import has_numbers
from bnsym.provers.claims.judgement import stand_in
from bnsym.provers.claims.proportion import normalized
from bnsym.provers.claims.quick_values import QuickValues
from bnsym.provers.claims.refutation import QUICK
from bnsym.provers.claims.search import graph_prices, meet
from bnsym.terms import shapes
from bnsym.terms.formulas import one_minus
from bnsym.terms.shapes import Leaf, complemented, edited, leaves, opposite, quotient, variables

_MOST_TRIED = 400  # repairs of each kind
_LARGEST = 16  # probabilities in a step that is worth the search
_MOST_IN_SCOPE = 5
_UNFOUNDED = 3  # lines that an independence which does not hold is worth


Fault: TypeAlias = Literal[
    "independence", "dropped condition", "taken as one", "unweighted sum", "factor out of its sum", "sum split",
    "complement", "turned round", "marginals exchanged", "missing weight", "missing factor",
    "missing divisor", "wrong factor",
]  # fmt: skip


class Slip(NamedTuple):
    fault: Fault
    terms: tuple[Term, ...] = ()  # the parts that are at fault, and those that should stand there
    indices: tuple[Index, ...] = ()
    assumed: tuple[Independence, ...] = ()  # though they do not hold


_Repair: TypeAlias = tuple[Term, Slip]  # one side, with the slip put right


def diagnose(network: Network, left: Term, right: Term) -> Slip | None:
    if network.is_undirected or not all(shapes.mentioned(side) for side in (left, right) if side != ONE):
        return None
    if shapes.count_probabilities(Times((left, right))) > _LARGEST:
        return None

    def first(repairs: Iterator[_Repair], other: Term) -> Slip | None:
        for term, slip in itertools.islice(repairs, _MOST_TRIED):
            with suppress(ZeroDivisionError):
                if quick.agree(other, term) and values.difference(other, term) is None:
                    return slip
        return None

    def by_search() -> Slip | None:
        independences = _unfounded(network, left, right)
        return Slip("independence", assumed=tuple(independences)) if 0 < len(independences) <= 2 else None

    with suppress(LimitError):
        values = at_random(stand_in(network, shapes.mentioned(left, right)), QUICK)
        quick = QuickValues(values)
        return (
            first(_taken_as_one(left), right)
            or first(_out_of_sums(right), left)
            or first(_complements(network, right), left)
            or first(_dropped(right, left), left)
            or first(_turned(right), left)
            or first(_missing(right, left), left)
            or by_search()
            or first(_exchanged(right, left), left)
        )
    return None


def missing_from_proportion(network: Network, left: Term, right: Term, over: Sequence[Arg]) -> Slip | None:
    """A factor with which the right side would be proportional to the left."""
    if network.is_undirected or has_numbers(left, right) or shapes.count_probabilities(Times((left, right))) > _LARGEST:
        return None
    with suppress(LimitError, ZeroDivisionError):
        values = at_random(stand_in(network, shapes.mentioned(left, right)), QUICK)
        for p in _candidates(_in_scope(right, (), left)):
            sides = [normalized(side, over) for side in (left, Times((right, p)))]
            if sides[0] and sides[1] and values.difference(sides[0], sides[1]) is None:
                return Slip("missing factor", (p,))
    return None


def _unfounded(network: Network, left: Term, right: Term) -> list[Independence]:
    """Looks for a proof in which any independence may be used, at a price."""
    price = network.derived(graph_prices)
    meeting = meet(network, left, right, lambda used: price(used) or _UNFOUNDED + len((*used.y, *used.x)) / 10)
    return [independence for independence in meeting.independences if price(independence) is None] if meeting else []


def _dropped(right: Term, left: Term) -> Iterator[_Repair]:
    """Something has gone from a condition. A factor that the step changed is blamed before one that it copied."""
    copied = {p for _, p in shapes.probabilities(left)}
    suspects = sorted(shapes.probabilities(right), key=lambda found: found[1] in copied)
    for count, (at, p) in itertools.product((1, 2, 3), suspects):
        x, z = (tuple(variables(args)) for args in (p.event, p.given))
        others = [arg for arg in _in_scope(right, at, left) if arg.var not in x + z]
        for y in itertools.combinations(others, count):
            meant, assumed = P(p.event, y + p.given), Independence(x, tuple(variables(y)), z)
            slip = Slip("dropped condition" if at else "independence", (p, meant), assumed=(assumed,))
            yield edited(right, [(at, meant)]), slip


def _taken_as_one(left: Term) -> Iterator[_Repair]:
    for at, whole in shapes.sums(left):
        inner = leaves(whole.body, (*at, 0))
        having = [leaf for leaf in inner if not free(leaf.term).isdisjoint(whole.indices)]
        p = having[0].term if len(having) == 1 else None
        if isinstance(p, P) and (behind := tuple(index for index in whole.indices if index in p.given)):
            rest = quotient([leaf for leaf in inner if leaf not in having])
            yield edited(left, [(at, rest)]), Slip("taken as one", (Sum(whole.indices, p),), behind)
            shorter = P(p.event, tuple(arg for arg in p.given if arg not in behind))
            yield edited(left, [(at, Times((rest, shorter)))]), Slip("unweighted sum", (p,), behind)


def _out_of_sums(right: Term) -> Iterator[_Repair]:
    for at, cluster in shapes.clusters(right):
        every = leaves(cluster, at)
        for leaf in every:
            if isinstance(leaf.term, Sum):
                yield from _pulled_out(right, leaf, leaf.term, every)
                yield from _split_sums(right, leaf, leaf.term, every)


def _pulled_out(right: Term, leaf: Leaf, whole: Sum, beside: Sequence[Leaf]) -> Iterator[_Repair]:
    bound = {index.var: index for index in whole.indices}
    if strays := [other for other in beside if not bound.keys().isdisjoint(variables(free(other.term)))]:
        inside = [Leaf((), _renamed(other.term, bound), other.above == leaf.above) for other in strays]
        repaired = Sum(whole.indices, quotient([*inside, Leaf((), whole.body)]))
        needed = dict.fromkeys(index for other in strays for index in sorted(free(other.term)) if index.var in bound)
        slip = Slip("factor out of its sum", (product(other.term for other in strays),), tuple(needed))
        yield edited(right, [*((other.at, ONE) for other in strays), (leaf.at, repaired)]), slip


def _split_sums(right: Term, leaf: Leaf, whole: Sum, beside: Sequence[Leaf]) -> Iterator[_Repair]:
    """One sum was made into two, perhaps with a factor going into both."""
    bound, own = {index.var: index for index in whole.indices}, [each.term for each in leaves(whole.body)]
    for other in beside:
        twin = other.term
        if other.at > leaf.at and isinstance(twin, Sum) and set(variables(twin.indices)) == bound.keys():
            rest = _renamed(twin.body, bound)
            for more in (rest, quotient([each for each in leaves(rest) if each.term not in own])):
                body = Times((whole.body, more)) if leaf.above == other.above else Over(whole.body, more)
                repaired = edited(right, [(leaf.at, Sum(whole.indices, body)), (other.at, ONE)])
                yield repaired, Slip("sum split", indices=whole.indices)


def _complements(network: Network, right: Term) -> Iterator[_Repair]:
    """1 − P(a | b) taken for P(a | not b), or the other way round."""
    for at, part in shapes.places(right):
        p = complemented(part) or part
        if isinstance(p, P) and len(p.event) == 1 and (other := opposite(network.states, p.event[0])):
            for i, arg in enumerate(p.given):
                if flipped := opposite(network.states, arg):
                    q = P(p.event, (*p.given[:i], flipped, *p.given[i + 1 :]))
                    taken, meant, wrong = (p, q, q) if p is not part else (q, P((other,), q.given), p)
                    terms = one_minus(taken), P((other,), taken.given), wrong
                    yield edited(right, [(at, meant)]), Slip("complement", terms)


def _turned(right: Term) -> Iterator[_Repair]:
    """P(y | x) for P(x | y), and Bayes' rule with its two marginals exchanged."""
    for at, p in shapes.probabilities(right):
        for y in dict.fromkeys([p.given, *((arg,) for arg in p.given)] if p.given else []):
            z = tuple(arg for arg in p.given if arg not in y)
            meant, ratio = P(y, p.event + z), Over(P(y, z), P(p.event, z))
            yield edited(right, [(at, meant)]), Slip("turned round", (p, meant, ratio))
            yield edited(right, [(at, Times((meant, ratio)))]), Slip("marginals exchanged", (ratio,))


def _missing(right: Term, left: Term) -> Iterator[_Repair]:
    for at, cluster in reversed(list(shapes.clusters(right))):
        if not shapes.probabilities(cluster):
            continue
        is_summed = bool(at) and isinstance(part_at(right, at[:-1]), Sum)
        for p in _candidates(_in_scope(right, at, left)):
            yield (
                edited(right, [(at, Times((cluster, p)))]),
                Slip("missing weight" if is_summed else "missing factor", (p,)),
            )
            yield edited(right, [(at, Over(cluster, p))]), Slip("missing divisor", (p,))


def _exchanged(right: Term, left: Term) -> Iterator[_Repair]:
    for at, p in reversed(shapes.probabilities(right)):
        for meant in _candidates(_in_scope(right, at, left)):
            yield edited(right, [(at, meant)]), Slip("wrong factor", (meant, p))


def _in_scope(right: Term, at: Position, left: Term) -> list[Arg]:
    """What a probability could mention there: one index or state for each variable, the nearest first."""
    bound = [index for place, whole in shapes.sums(right) if place == at[: len(place)] != at for index in whole.indices]
    found: list[Arg] = [*reversed(bound)]
    for side in (part_at(right, at), right, left):
        found += [*sorted(free(side)), *sorted(named_states([side]))]
    return list({arg.var: arg for arg in reversed(found)}.values())[::-1][:_MOST_IN_SCOPE]


def _candidates(args: Sequence[Arg]) -> Iterator[P]:
    """The plainest first."""
    for size in (1, 2, 3):
        for some, count in itertools.product(itertools.combinations(args, size), range(size, 0, -1)):
            for event in itertools.combinations(some, count):
                yield P(event, tuple(arg for arg in some if arg not in event))


def _renamed(term: Term, bound: Mapping[str, Arg]) -> Term:
    return substitute(term, {index: bound[index.var] for index in free(term) if index.var in bound})

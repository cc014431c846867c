"""The addition rule: the probability of an event is the sum over the cases in which it happens.

The kernel knows an event as a child of its nodes, whose table has only ones and zeros.
"""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Collection, Sequence

from bnsym.kernel.evaluation import states_of
from bnsym.kernel.records import require
from bnsym.kernel.rules import Condition, Marginalize, WriteOut
from bnsym.kernel.terms import (
    ONE,
    ZERO,
    Arg,
    Index,
    Over,
    P,
    Plus,
    State,
    Term,
    factors,
    negated,
    parts,
    product,
    summed,
    total,
)
from bnsym.kernel.theorem import Theorem
from bnsym.model import tables
from bnsym.model.events import Disjunction
from bnsym.model.network import Network
from bnsym.provers import tactics
from bnsym.provers.proof import Working
from bnsym.terms.formulas import summands
from bnsym.terms.numerals import as_typed
from bnsym.terms.shapes import is_entry, unordered


def open_nodes(network: Network, args: Sequence[Arg], events: Collection[str]) -> list[str]:
    """Those that the events among the arguments are about, and that have no state there."""
    named = {arg.var for arg in args}
    return network.dag.sorted({u for v in named.intersection(events) for u in network.parents[v]} - named)


def by_cases(network: Network, question: P, events: Collection[str]) -> Term:
    """The right side of a theorem about the question, with the ones and the zeros of the `events` put in."""
    working = Working(network, question)
    if not question.given:
        working.use(_sum_of_cases(network, question, events, ()))
    elif _adds_up_entries(network, question, events):
        working.use(_sum_of_cases(network, question, events, question.given))
    else:
        working.apply(Condition())
        for side in (0, 1):
            joint = question.given if side else question.event + question.given
            working.use(_sum_of_cases(network, P(joint), events, ()), (side,))
    term = _with_ones_and_zeros(network, working.theorem.right, events)
    if isinstance(term, Over):
        joints = question.event + question.given, question.given
        return Over(*(_shortened(network, P(args), side, events) for args, side in zip(joints, parts(term))))
    return term if question.given else _shortened(network, question, term, events)


def _shortened(network: Network, joint: P, cases: Term, events: Collection[str]) -> Term:
    """P(a ∨ b) as P(a) + P(b) − P(a, b), once the kernel has taken those apart into the very same cases."""
    plain = tuple(arg for arg in joint.event if arg.var not in events)
    own = [network.compact[arg.var] for arg in joint.event if arg.var in events]
    over = open_nodes(network, joint.event, events)
    if plain and len(over) == 1 and _outcomes(network, P(plain), over[0]) == Counter(map(unordered, summands(cases))):
        return P(plain)  # the event follows from the states beside it
    match own:
        case [Disjunction((State() as a, State() as b))] if len(over) == 2:
            first, second, both = P((a, *plain)), P((b, *plain)), P((a, b, *plain))
            counts = _outcomes(network, first, b.var) + _outcomes(network, second, a.var)
            counts.subtract([unordered(both)])
            require(counts == Counter(map(unordered, summands(cases))), "the two sums have different cases")
            return Plus((first, second, negated(both)))
    return cases


def _outcomes(network: Network, p: P, v: str) -> Counter[object]:
    theorem = Theorem(network.model, p).then(Marginalize((Index(v),)))
    written = theorem.then(WriteOut(tuple((state,) for state in network.states[v])))
    return Counter(map(unordered, summands(written.right)))


def added_up(network: Network, joint: P, events: Collection[str]) -> Term:
    """A joint probability as the plain sum of its cases."""
    return _with_ones_and_zeros(network, _sum_of_cases(network, joint, events, ()).right, events)


def _adds_up_entries(network: Network, question: P, events: Collection[str]) -> bool:
    """As P(G ≠ low | +a) does, if A is the parent of G."""
    if any(arg.var in events for arg in question.given):
        return False
    plain = [arg for arg in question.event if arg.var not in events]
    ranging = map(Index, open_nodes(network, question.event + question.given, events))
    cases = P((*plain, *ranging), question.given)
    return bool(cases.event) and is_entry(cases, network.parents)


def _sum_of_cases(network: Network, p: P, events: Collection[str], given: tuple[Arg, ...]) -> Theorem:
    """P(x, +e | given) = Σ_w P(+e | w) P(x, w | given), written out."""
    working, args = Working(network, p), p.event + given
    if all(arg.var not in events for arg in args):
        return working.theorem
    over = tuple(map(Index, open_nodes(network, args, events)))
    place = {arg.var: arg for arg in (*args, *over)}
    indicators = [P((arg,), tuple(place[u] for u in network.parents[arg.var])) for arg in args if arg.var in events]
    case = (*(arg for arg in p.event if arg.var not in events), *over)
    inside = (0, len(indicators)) if over else (len(indicators),)

    joint, of_case = working.lemma(P(args)), working.lemma(P(case + given))
    tactics.factorize(joint)
    tactics.factorize(of_case)
    joint.rearrange(summed(over, product([*indicators, of_case.term()])))
    joint.use(of_case.theorem, inside, backwards=True)
    if given:
        definition = Theorem(network.model, P(case, given)).then(Condition())
        working.apply(Condition())
        working.use(joint.theorem, (0,))
        working.rearrange(summed(over, product([*indicators, definition.right])))
        working.use(definition, inside, backwards=True)
    else:
        working.use(joint.theorem)
    if over:
        working.apply(WriteOut(tuple(itertools.product(*(network.states[index.var] for index in over)))))
    return working.theorem


def _with_ones_and_zeros(network: Network, term: Term, events: Collection[str]) -> Term:
    if isinstance(term, Over):
        return Over(*(_with_ones_and_zeros(network, side, events) for side in (term.top, term.bottom)))
    cases = [[_put_in(network, factor, events) for factor in factors(case)] for case in summands(term)]
    return total(product(factor for factor in case if factor != ONE) for case in cases if ZERO not in case)


def _put_in(network: Network, factor: Term, events: Collection[str]) -> Term:
    match factor:
        case P((State(v, state),), given) if v in events:
            at = states_of(given)
            entry = tables.row(network, v, tuple(at[u] for u in network.parents[v]))[network.states[v].index(state)]
            return as_typed(entry)
    return factor

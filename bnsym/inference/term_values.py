"""The value of a term with probabilities in it: in a network's own tables, or in tables that stand in for them."""

from __future__ import annotations

import itertools
import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from bnsym import limits
from bnsym.inference.elimination import eliminate
from bnsym.inference.factors import dense
from bnsym.inference.normalizer import normalizer
from bnsym.inference.possibility import ImpossibleEvidence
from bnsym.inference.posterior import Exact, Inference
from bnsym.inference.semirings import SUM_PRODUCT
from bnsym.inference.table_factors import TableFactors
from bnsym.inference.table_plan import TablePlan
from bnsym.kernel.evaluation import binding, evaluate, settings, states_of
from bnsym.kernel.model import Z
from bnsym.kernel.terms import (
    ZERO,
    Arg,
    Call,
    P,
    Plus,
    Power,
    State,
    Sum,
    Symbol,
    Term,
    Times,
    Value,
    arguments,
    free,
    negated,
    parts,
    renamed,
    subterms,
    total,
    with_parts,
)
from bnsym.limits import Limit
from bnsym.model import tables
from bnsym.model.network import Network
from bnsym.terms.formulas import as_term
from bnsym.terms.shapes import is_entry

if TYPE_CHECKING:
    from bnsym.polynomials.rational_functions import RationalFunction

_FIX = "Split it into smaller steps, or sum over fewer variables at once."
_SCALE = 2**64  # of random numbers: a polynomial of degree d that is not zero vanishes at about d / 2⁶⁴ of them
_PLANNING = 20  # entries that cost as much as planning for one node
_MOST_TABULATED, _MOST_NODES_TABULATED = 4096, 16

Setting = Mapping[str, str]


class Impossible(ZeroDivisionError):
    """Its argument is a condition that has probability zero."""


class DeclaredValues:
    """In the network's own tables, with their symbols and zeros. `at` has a state for each free index.

    A term that is undefined raises a ZeroDivisionError, which is `Impossible` if a condition is to blame.
    """

    def __init__(self, network: Network, work: Limit | None = None) -> None:
        self.network, self._limit, self._work = network, work, 0
        self._probability = cache(self._infer)

    def of(self, term: Term, at: Setting) -> Exact:
        """A fraction, or a ratio of polynomials in lowest terms."""
        posteriors: dict[Term, RationalFunction] = {}

        def stand_in(p: P) -> Term:
            """Writing a posterior as a formula costs far more than working with its polynomials."""
            value = self._probability(p)
            if isinstance(value, Term):
                return value
            posteriors[p] = value
            return p

        formula = self._filled(term, binding(at), stand_in)
        if all(map(_is_arithmetic, subterms(formula))):
            return Fraction(evaluate(formula, {}, attrgetter("value"), {}))
        from bnsym.polynomials.rational_functions import simplified

        return simplified(formula, posteriors)

    def are_equal(self, left: Term, right: Term, at: Setting) -> bool:
        difference = self.of(Plus((left, negated(right))), at)
        return isinstance(difference, Fraction) and difference == 0

    def filled(self, term: Term, at: Setting) -> Term:
        """With each Σ written out, and a number or a formula in place of each probability."""
        return self._filled(term, binding(at), self._formula)

    def _filled(self, term: Term, at: Mapping[Arg, Arg], fill: Callable[[P], Term]) -> Term:
        match term:
            case P(event, given):
                return fill(P(renamed(event, at), renamed(given, at)))
            case Call(name, args):
                return self._potential(name, states_of(renamed(args, at)))
            case Sum(over, body):
                cases = settings(self.network.states, over)
                return total(self._filled(body, {**at, **case}, fill) for case in cases)
            case Times(factors):
                return self._product(factors, at, fill)
            case Power(base, exponent):  # polynomials cannot stand in for a part of an exponent
                return Power(self._filled(base, at, self._formula), self._filled(exponent, at, self._formula))
        return with_parts(term, [self._filled(part, at, fill) for part in parts(term)])

    def _product(self, factors: Sequence[Term], at: Mapping[Arg, Arg], fill: Callable[[P], Term]) -> Term:
        """P(x | w) P(w) is zero if P(w) is, though its first factor is then undefined."""
        defined, undefined = [], []
        for factor in factors:
            try:
                defined.append(self._filled(factor, at, fill))
            except Impossible as error:
                undefined.append(error)
        if not undefined:
            return Times(tuple(defined))
        if ZERO in defined:
            return ZERO
        raise undefined[0]

    def _potential(self, name: str, setting: Setting) -> Term:
        """Its value, or that of Z."""
        if name == Z.name:
            value = self.network.derived(normalizer)
            return Value(value) if isinstance(value, Fraction) else value.term()
        strides, values = self.network.derived(TableFactors).entries[name]
        return as_term(values[sum(stride * self.network.states[v].index(setting[v]) for v, stride in strides.items())])

    def _formula(self, p: P) -> Term:
        value = self._probability(p)
        return value if isinstance(value, Term) else value.term()

    def _infer(self, p: P) -> Term | RationalFunction:
        """A table's entry is taken as it was typed, even where its condition cannot happen."""
        network, v = self.network, p.event[0].var
        if is_entry(p, network.parents) and not network.is_undirected:
            states = states_of(p.event + p.given)
            row = tables.row(network, v, tuple(states[u] for u in network.parents[v]))
            return as_term(row[network.states[v].index(states[v])])
        try:
            inference = Inference(network, p.event, p.given)
            if self._limit:
                self._work += inference.numerator.work
                self._limit.enforce(self._work, "this claim", _FIX)
            (value,) = inference.values
        except ImpossibleEvidence:
            value = None
        if value is None:
            raise Impossible(P(p.given))
        return Value(value) if isinstance(value, Fraction) else value


def _is_arithmetic(part: Term) -> bool:
    """Whether fractions are enough for this step of a formula."""
    if isinstance(part, Power):
        return isinstance(part.exponent, Value) and part.exponent.value.denominator == 1
    return not isinstance(part, Symbol | P)


class TermValues:
    """In other tables on the network's graph, to test a claim about all tables.

    `entries` gives a node's table, row after row, each row summing to `scale`. `number` leads into the field.
    """

    def __init__(
        self,
        network: Network,
        entries: Callable[[str], Sequence[Any]],
        symbols: Mapping[Term, Any],
        scale: int = 1,
        number: Callable[[Any], Any] = Fraction,
        work: Limit = limits.CLAIM_WORK,
    ) -> None:
        self.network, self._symbols, self._scale, self._number, self._limit = network, symbols, scale, number, work
        self._entries, self._marginal, self._leaf = cache(entries), cache(self._eliminate), cache(self._work_out)
        self._work = 0

    def of(self, term: Term, at: Setting) -> Any:
        return evaluate(term, self.network.states, self._leaf, binding(at))

    def difference(self, left: Term, right: Term) -> Setting | None:
        """States of the free indices at which the two differ. The tables must treat all states alike."""
        found = telling_settings(self.network, [left, right])
        return next((at for at in found if self.of(left, at) != self.of(right, at)), None)

    def _work_out(self, term: Term) -> Any:
        if not isinstance(term, P):
            return self._number(term.value if isinstance(term, Value) else self._symbols[term])
        if term.given:
            return self._leaf(P(term.event + term.given)) / self._leaf(P(term.given))
        states, dag = self.network.states, self.network.dag
        fixed = {arg.var: states[arg.var].index(arg.state) for arg in term.event if isinstance(arg, State)}
        nodes, kept = tuple(dag.sorted(dag.ancestors(fixed))), tuple(dag.sorted(fixed))
        if len(nodes) > _MOST_NODES_TABULATED or self.network.size(kept) > _MOST_TABULATED:
            entry = self._eliminate(nodes, (), fixed)[0]
        else:
            place = sum(fixed[v] * self.network.size(kept[i + 1 :]) for i, v in enumerate(kept))
            entry = self._marginal(nodes, kept)[place]
        return self._number(entry) / self._number(self._scale ** len(nodes))

    def _eliminate(self, nodes: Sequence[str], kept: Sequence[str], fixed: Mapping[str, int] = {}) -> Sequence[Any]:
        network = self.network
        self._spend(sum(_PLANNING + network.size([v, *network.parents[v]]) for v in nodes))
        plan = TablePlan(network, nodes, fixed, kept)
        self._spend(plan.work)
        factors = plan.factors(lambda v: dense((*network.parents[v], v), self._entries(v), plan.sizes))
        return eliminate(plan, factors, SUM_PRODUCT)

    def _spend(self, entries: int) -> None:
        self._work += entries
        self._limit.enforce(self._work, "this claim", _FIX)


def at_random(network: Network, work: Limit = limits.CLAIM_WORK) -> TermValues:
    """Positive tables and symbols, drawn from a fixed seed. Members that share a table get the same one."""
    rng = random.Random(0)

    def entries(v: str) -> list[int]:
        return drawn(network.derived(tables.sharers)[network.shared[v]][0] if v in network.shared else v)

    @cache
    def drawn(v: str) -> list[int]:
        k, table = len(network.states[v]), []
        for _ in network.keys(v):
            row = [rng.randrange(1, _SCALE // k) for _ in range(k - 1)]
            table += [*row, _SCALE - sum(row)]
        return table

    return TermValues(
        network, entries, defaultdict(lambda: Fraction(rng.randrange(1, _SCALE), _SCALE)), _SCALE, work=work
    )


def named_states(terms: Iterable[Term]) -> set[State]:
    return {arg for term in terms for part in subterms(term) for arg in arguments(part) if isinstance(arg, State)}


def telling_settings(network: Network, terms: Sequence[Term]) -> Iterator[Setting]:
    """Enough to test a claim about all tables: states that it does not name are alike, so one stands for them all."""
    named = named_states(terms)

    def choices(v: str) -> list[str]:
        other = next((state for state in network.states[v] if State(v, state) not in named), None)
        return [state for state in network.states[v] if state == other or State(v, state) in named]

    return free_settings(network, terms, choices)


def free_settings(
    network: Network, terms: Sequence[Term], choices: Callable[[str], Sequence[str]]
) -> Iterator[Setting]:
    """Of the terms' free indices."""
    loose = network.dag.sorted({index.var for term in terms for index in free(term)})
    states = list(map(choices, loose))
    limits.CLAIM.enforce(math.prod(map(len, states)) * sum(width(network, t) for t in terms), "this claim", _FIX)
    return (dict(zip(loose, setting)) for setting in itertools.product(*states))


def width(network: Network, term: Term) -> int:
    """How many probabilities it has when its sums are written out."""
    if isinstance(term, Sum):
        return network.size(index.var for index in term.indices) * max(width(network, term.body), 1)
    return 1 if isinstance(term, P | Call) else sum(width(network, part) for part in parts(term))

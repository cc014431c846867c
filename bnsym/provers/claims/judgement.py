"""Whether one term equals another, and on what grounds. The cheapest test that can settle it comes first."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import Literal, NamedTuple, TypeAlias

from bnsym import limits
from bnsym.errors import BnsymError
from bnsym.graphs.separation import separated
from bnsym.inference.term_values import at_random, width
from bnsym.kernel.counterexample import Counterexample
from bnsym.kernel.independence import Independence
from bnsym.kernel.model import Z
from bnsym.kernel.records import ProofError
from bnsym.kernel.rules import is_positive
from bnsym.kernel.terms import Call, Over, Plus, Power, Term, Value, parts, subterms
from bnsym.kernel.theorem import Theorem, Use
from bnsym.limits import LimitError
from bnsym.model.network import Network
from bnsym.provers.claims import in_potentials, refutation
from bnsym.provers.claims.in_tables import Evaluation, has_numbers
from bnsym.provers.claims.proof import by_factorization, replayed
from bnsym.provers.claims.refutation import QUICK, Refutation, fewest
from bnsym.provers.claims.rounding import half_unit
from bnsym.provers.claims.search import Meeting, Price, graph_prices, meet, no_independence, simplest
from bnsym.provers.independence import lemma
from bnsym.provers.proof import Move, Proof
from bnsym.terms import shapes

_VARIABLES = limits.Limit(14, "variables")  # of a claim that is tried on a graph of its own variables
_MOST_REMEMBERED = 1000  # steps
Ground: TypeAlias = Literal["any distribution", "network", "tables", "arithmetic"]


class Judgement(NamedTuple):
    holds: bool
    ground: Ground
    method: Literal["kernel", "polynomial", "exact", "random"] | None = None
    proof: Proof | None = None
    independences: Sequence[Independence] = ()  # that it rests on
    refutation: Refutation | None = None  # found by a search
    example: Counterexample | None = None  # or given by an open path
    evaluation: Evaluation | None = None
    undefined: ZeroDivisionError | None = None
    graph: Network | None = None  # on whose tables the sides were compared, if no rules led from one to the other
    shortened: Sequence[Theorem] = ()  # each side, with its sums carried out, if the rest is about those

    @property
    def status(self) -> str | None:
        if not self.holds:
            return None
        return "tested" if self.method == "random" else "proved"

    @property
    def rounded(self) -> bool:
        return bool(self.evaluation and self.evaluation.rounded)


def judge(network: Network, left: Term, right: Term, exact: Term | None = None) -> Judgement:
    """`exact` has the true value, if the step is not the first of its derivation."""
    limits.EXPONENT.enforce(max(_degree(left), _degree(right)), "this power")
    claimed = shapes.mentioned(left, right)
    tabled = has_numbers(left, right) and not network.dag.ancestors(claimed).isdisjoint(network.tables)
    if network.is_undirected:
        tabled = has_numbers(left, right) and any(each.values for each in network.declared_potentials.values())
        claimed = list(network.parents) if Z in subterms(Plus((left, right))) else claimed
    general = None
    try:
        # With tables to judge it in, a step that fails in random ones needs no search for a proof or a counterexample.
        if claimed and not (tabled and not network.is_undirected and _agree(network, left, right) is False):
            general = _remembered(network, left, right)
            if general.holds or not (tabled or _holds_by_sharing(network, left, right)):
                return general
    except ZeroDivisionError as error:
        return Judgement(False, "network", undefined=error)
    except BnsymError:
        if not tabled:
            raise
    ground: Ground = "tables" if claimed else "arithmetic"
    try:
        evaluation = Evaluation(network, left, right, exact or exact_side(left, right))
    except ZeroDivisionError as error:
        return Judgement(False, ground, undefined=error)
    if not evaluation.holds and _has_open_power(left, right) and evaluation.symbols is None:
        raise _open_power()
    return Judgement(evaluation.holds, ground, "random" if evaluation.sampled else "exact", evaluation=evaluation)


def _holds_by_sharing(network: Network, left: Term, right: Term) -> bool:
    """Of a step that fails if every node may have a table of its own."""
    return bool(network.shared and _agree(network, left, right))


def exact_side(left: Term, right: Term) -> Term:
    """The left, unless the result comes first, as in 0.692 = P(+A | +B)."""
    if shapes.mentioned(left) or isinstance(right, Value):
        return left
    is_decimal = isinstance(left, Value) and half_unit(left)
    return right if is_decimal or shapes.mentioned(right) else left


def prove(network: Network, left: Term, right: Term, price: Price, merging: bool = True) -> Judgement | None:
    """By the kernel's rules, if the search finds a way."""
    meeting = meet(network, left, right, price, merging)
    if meeting is None:
        return None
    try:
        proof = replayed(network, left, right, *meeting)
    except (ProofError, LimitError):  # the search may propose two sums over one variable changing places
        return None
    return Judgement(
        True, "network" if meeting.independences else "any distribution", "kernel", proof, meeting.independences
    )


def arbitrary(network: Network, some: Iterable[str]) -> Network:
    """These variables with an edge between every two, which allows any distribution."""
    order = network.dag.sorted(some)
    return Network.of({v: order[:i] for i, v in enumerate(order)}, {v: network.states[v] for v in order})


def stand_in(network: Network, claimed: Sequence[str]) -> Network:
    """A minimal I-map over these variables. What holds in it holds in the network, and nearly always the reverse."""
    order, dag = network.dag.sorted(claimed), network.varying_dag
    _VARIABLES.enforce(len(order), "this claim")
    parents = {
        v: [u for u in order[:i] if not separated(dag, [v], [u], [w for w in order[:i] if w != u])]
        for i, v in enumerate(order)
    }
    return Network.of(parents, {v: network.states[v] for v in order})


def _remembered(network: Network, left: Term, right: Term) -> Judgement:
    """A class takes the same steps again and again. One with numbers is not kept, as 0.5 and 0.50 are equal terms."""
    if has_numbers(left, right):
        return _for_all_tables(network, left, right)
    return network.derived(_recent_steps)(left, right)


def _recent_steps(network: Network) -> Callable[[Term, Term], Judgement]:
    return lru_cache(_MOST_REMEMBERED)(partial(_for_all_tables, network))


def _for_all_tables(network: Network, left: Term, right: Term) -> Judgement:
    if network.is_undirected:
        return _for_all_potentials(network, left, right)
    claimed = shapes.mentioned(left, right)
    if len(claimed) > _VARIABLES.most and (proof := by_factorization(network, left, right)):
        return Judgement(True, "network", "kernel", proof)
    if any(map(_might_divide_by_zero, (left, right))):
        at_random(stand_in(network, claimed) if len(claimed) <= _VARIABLES.most else network).difference(left, right)
    anywhere = _agree(arbitrary(network, claimed), left, right) if len(claimed) <= _VARIABLES.most else None
    if anywhere is not False and (proved := prove(network, left, right, no_independence)):
        return proved
    if anywhere:
        return _compared(arbitrary(network, claimed), left, right, "any distribution")
    if _has_open_power(left, right):
        raise _open_power()
    if found := refutation.quick(network, left, right):
        return Judgement(False, "network", refutation=found)
    if proved := prove(network, left, right, network.derived(graph_prices)):
        return proved
    if width(network, left) + width(network, right) > limits.CLAIM.most:
        return _simplified(network, left, right)
    if len(claimed) <= _VARIABLES.most:
        imap = stand_in(network, claimed)
        if _agree(imap, left, right):
            return _by_independences(network, imap, left, right)
    if found := refutation.thorough(network, left, right):
        return Judgement(False, "network", refutation=found)
    above = network.dag.sorted(network.dag.ancestors(claimed))
    ancestral = Network.of({v: network.parents[v] for v in above}, {v: network.states[v] for v in above})
    return _compared(ancestral, left, right, "network")


def _for_all_potentials(network: Network, left: Term, right: Term) -> Judgement:
    if _has_open_power(left, right):
        raise _open_power()
    claimed = shapes.mentioned(left, right)
    if len(claimed) <= _VARIABLES.most and not any(isinstance(part, Call) for part in subterms(Plus((left, right)))):
        anywhere = _agree(arbitrary(network, claimed), left, right)
        if anywhere:
            proved = prove(network, left, right, no_independence)
            return proved or _compared(arbitrary(network, claimed), left, right, "any distribution")
    if proved := prove(network, left, right, network.derived(graph_prices)):
        return proved
    if proof := in_potentials.proved(network, left, right):
        return Judgement(True, "network", "kernel", proof)
    if found := in_potentials.refuted(network, left, right):
        return Judgement(False, "network", refutation=found)
    return Judgement(True, "network", "random")


def _agree(graph: Network, left: Term, right: Term) -> bool | None:
    """None if it cannot be told quickly."""
    with suppress(LimitError):
        return at_random(graph, QUICK).difference(left, right) is None
    return None


def _compared(graph: Network, left: Term, right: Term, ground: Ground) -> Judgement:
    """For sides that agree on random tables."""
    from bnsym.inference.identities import is_identity

    with suppress(LimitError):
        if not is_identity(graph, left, right):
            raise ProofError("the sides agree on random tables, but are not the same polynomial")
        return Judgement(True, ground, "polynomial", graph=graph)
    return Judgement(True, ground, "random", graph=graph)


def _by_independences(network: Network, imap: Network, left: Term, right: Term) -> Judgement:
    """Puts edges back into the I-map while the claim still holds. Those that stay out are what it rests on."""
    order = list(imap.parents)

    def without(absent: Sequence[tuple[str, str]]) -> Network:
        return Network.of({v: [u for u in order[:i] if (u, v) not in absent] for i, v in enumerate(order)}, imap.states)

    absent = [(u, v) for i, v in enumerate(order) for u in order[:i] if u not in imap.parents[v]]
    absent = fewest(absent, lambda some: bool(_agree(without(some), left, right)))
    graph = without(absent)
    apart = {v: tuple(u for u, w in absent if w == v) for v in order}
    independences = [Independence((v,), apart[v], tuple(graph.parents[v])) for v in order if apart[v]]
    for independence in independences:
        lemma(network, independence)
    return _compared(graph, left, right, "network")._replace(independences=independences)


def _simplified(network: Network, left: Term, right: Term) -> Judgement:
    """Sums that are too long to write out may still be summed by the rules."""
    price = network.derived(graph_prices)
    routes = [simplest(network, side, price, lambda term: width(network, term)) for side in (left, right)]
    sides = [route[-1].after if route else side for route, side in zip(routes, (left, right))]
    limits.CLAIM.enforce(sum(width(network, side) for side in sides), "this claim", "Sum over fewer variables at once.")
    shortened = [replayed(network, a, b, route, []).theorem for a, b, route in zip((left, right), sides, routes)]
    found = _for_all_tables(network, *sides)._replace(shortened=shortened)
    if not found.holds:
        return found
    independences = [
        *(independence for route in routes for independence in Meeting(route, []).independences),
        *found.independences,
    ]
    if found.proof:
        whole = shortened[0].then(Use(found.proof.theorem)).then(Use(shortened[1], backwards=True))
        found = found._replace(proof=Proof(whole, (Move("carry out", len(whole.steps)),)), shortened=())
    return found._replace(independences=independences, ground="network" if independences else found.ground)


def _might_divide_by_zero(term: Term) -> bool:
    divisors = (
        part.bottom if isinstance(part, Over) else part.base
        for part in subterms(term)
        if isinstance(part, Over | Power)
    )
    return not all(map(is_positive, divisors))


def _degree(term: Term) -> int:
    """Powers of powers multiply."""
    own = abs(int(term.exponent.value)) if isinstance(term, Power) and isinstance(term.exponent, Value) else 1
    return max(own, 1) * max(map(_degree, parts(term)), default=1)


def _has_open_power(*terms: Term) -> bool:
    return any(isinstance(p, Power) and not isinstance(p.exponent, Value) for term in terms for p in subterms(term))


def _open_power() -> BnsymError:
    return BnsymError("this cannot be decided with a symbol in an exponent", "Give the exponent a number.", about="^")

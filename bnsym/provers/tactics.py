"""Moves that many proofs share."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from bnsym.graphs.interventions import cut_parents
from bnsym.kernel.model import Z
from bnsym.kernel.ordering import reach
from bnsym.kernel.rules import Cancel, Condition, Factorize, Marginalize, SumToOne
from bnsym.kernel.terms import ONE, Definition, Index, Over, P, Sum, Term, factors, free, product, subterms, summed
from bnsym.kernel.theorem import Define, Drop
from bnsym.model.network import Network
from bnsym.provers.letters import free_letter
from bnsym.provers.proof import Proof, Working
from bnsym.terms.shapes import CONSTANTS, count_probabilities, fresh_index, unordered

MOST_UNNAMED = 8  # tables in a fraction's top, before those that cancel are given a name
_MOST_REMEMBERED = 64  # factorizations
_MOST_NESTED = 4  # sums to one that are still worth writing one inside another


def reduce(working: Working, unnamed: float = MOST_UNNAMED, keep: Sequence[str] = ()) -> None:
    """Writes P(x | given) as a ratio, factorizes both parts, and cancels the groups of factors that they share.

    Those get a name if the top has more than `unnamed` tables. The nodes in `keep` stay in the top, even if barren.
    """
    working.apply(Condition())
    working.move("definition")
    taken = free(working.start)
    top, bottom = working.lemma(working.term((0,))), working.lemma(working.term((1,)))
    gone = factorize(top, keep, taken)
    factorize(bottom, (), taken, gone)
    working.use(top.theorem, (0,))
    working.use(bottom.theorem, (1,))
    working.move("marginals", lemmas=(top.proof, bottom.proof))
    cancel_groups(working, is_long=count_probabilities(top.term()) > unnamed)


def cancel_groups(working: Working, is_long: bool = False) -> None:
    """Of a fraction whose two parts are each Σ ∏."""
    top, bottom = (groups(working.term(at)) for at in ((0,), (1,)))
    shared = set(top) & set(bottom)
    common = [group for group in top if group in shared]
    named = []
    if is_long and sum(map(count_probabilities, common)) > 2:
        common = named = [name_constant(working, common)]
        top, bottom = ([*common, *(group for group in side if group not in shared)] for side in (top, bottom))
    if common or is_long:
        working.rearrange(product(top), (0,))
        working.rearrange(product(bottom), (1,))
        working.move("collect" if is_long else "regroup", named)
    if common:
        working.apply(Cancel(tuple(common)))
        working.move("cancel")


def cancel_z(working: Working) -> None:
    """Takes 1/Z out of both parts of a fraction."""
    share = Over(ONE, Z)

    def without(term: Term) -> Term:
        if isinstance(term, Sum):
            return Sum(term.indices, without(term.body))
        return product(
            without(factor) if isinstance(factor, Sum) else factor for factor in factors(term) if factor != share
        )

    for side in (0, 1):
        working.rearrange(product([share, *factors(without(working.term((side,))))]), (side,))
    working.apply(Cancel((share,)))


def conclude(working: Working, y: Sequence[Index]) -> None:
    """The last step of a proof that y can leave the condition. If the term already says so, it is no move."""
    before = working.term()
    working.apply(Drop(tuple(y)))
    after = working.term()
    if not isinstance(before, P) or unordered(before) != unordered(after):
        working.move("drop", y)


def factorize(
    working: Working, keep: Sequence[str] = (), taken: Collection[Index] = (), known: Collection[str] = ()
) -> frozenset[str]:
    """Turns a joint probability into Σ ∏ P(v | parents) over its ancestors. Returns the rest, which sum to one.

    The nodes in `keep` stay in the sum even if they are barren, and no index that stays is one of `taken`.
    The reader has seen the nodes in `known` sum to one, so they go without a move of their own.
    """
    if working.theorem.steps:
        return _factorize(working, keep, taken, known)
    # It takes as long as the whole graph, and each what-if would do it again.
    done = working.network.of_graph(_factorizations)
    key = working.start, working.without_constants, tuple(keep), frozenset(taken), frozenset(known)
    if key not in done:
        barren = _factorize(working, keep, taken, known)
        if len(done) == _MOST_REMEMBERED:
            done.clear()
        done[key] = working.proof, barren
    proof, barren = done[key]
    working.resume(proof)
    return barren


def _factorizations(network: Network) -> dict[object, tuple[Proof, frozenset[str]]]:
    return {}


def _factorize(
    working: Working, keep: Sequence[str], taken: Collection[Index], known: Collection[str]
) -> frozenset[str]:
    joint, first = _joint(working), len(working.proof.moves)
    named = {arg.var for arg in joint.event + joint.do}
    parents = cut_parents(working.dag, [arg.var for arg in joint.do])
    if working.network.is_undirected:  # no potential sums to one
        keep = working.dag.order
    ancestors = reach(parents, [*(arg.var for arg in joint.event), *keep])
    hidden = [fresh_index(v, taken) if v in ancestors else Index(v) for v in working.dag.order if v not in named]
    barren = [index for index in reversed(hidden) if index.var not in ancestors]
    new = tuple(index for index in barren if index.var not in known)
    if hidden:
        working.apply(Marginalize(tuple(hidden)))
        working.move("marginalize", hidden)
    working.apply(Factorize(working.without_constants), (0,) if hidden else ())
    if hidden and working.network.is_undirected:
        share, *potentials = factors(working.term((0,)))
        working.rearrange(product([share, Sum(tuple(hidden), product(potentials))]))
    if len(new) < len(barren):
        working.apply(SumToOne(tuple(index for index in barren if index.var in known)))
    working.move("factorize")
    is_shown = 0 < len(new) <= _MOST_NESTED
    flat = working.term()
    if is_shown:
        working.rearrange(_pushed_in(flat, new))
        working.move("push in")
        working.group("marginal", first, [index for index in hidden if index.var not in known])
    if new:
        working.rearrange(flat)
        working.apply(SumToOne(new))
        working.move("sum to one", reversed(new))
    if hidden and not is_shown:
        working.group("marginal", first, [index for index in hidden if index.var not in known])
    return frozenset(index.var for index in barren)


def factorize_after_do(working: Working, keep: Sequence[str] = ()) -> None:
    """As `factorize`, but in one move if anything is set."""
    if not _joint(working).do:
        factorize(working, keep)
        return
    lemma = working.lemma(working.term())
    factorize(lemma, keep)
    working.use(lemma.theorem)
    working.move("truncate")


def groups(term: Term) -> list[Term]:
    """The factors of Σ ∏, with those that share a summed index under one sum. Factors outside any sum come first."""
    if not isinstance(term, Sum):
        return [
            group for factor in factors(term) for group in (groups(factor) if isinstance(factor, Sum) else [factor])
        ]
    inner, leader = factors(term.body), {index: index for index in term.indices}

    def find(index: Index) -> Index:
        while leader[index] is not index:
            leader[index] = leader[leader[index]]
            index = leader[index]
        return index

    bound = [[leader[index] for index in free(factor) if index in leader] for factor in inner]
    for some in bound:
        for index in some[1:]:
            leader[find(index)] = find(some[0])
    members: dict[Index, list[Term]] = {}
    over: dict[Index, list[Index]] = {}
    for factor, some in zip(inner, bound):
        if some:
            members.setdefault(find(some[0]), []).append(factor)
    for index in term.indices:
        over.setdefault(find(index), []).append(index)
    outside = [factor for factor, some in zip(inner, bound) if not some]
    return outside + [summed(over[index], product(members.get(index, ()))) for index in over]


def name_constant(working: Working, constant: Sequence[Term]) -> Term:
    """Defines K as the product, and returns K."""
    body = product(constant)
    rank, name = working.dag.rank, free_letter(working.network, CONSTANTS)
    definition = Definition(name, tuple(sorted(free(body), key=lambda index: rank[index.var])), body)
    working.apply(Define((definition,)))
    return definition.call


def _pushed_in(whole: Term, barren: Sequence[Index]) -> Term:
    """Each barren node's sum, taken in to its own table. Its children's sums, which come earlier, stand inside it."""
    tables = {factor.event[0]: factor for factor in subterms(whole) if isinstance(factor, P)}
    ones: list[Term] = []
    for index in barren:
        inside = [one for one in ones if index in free(one)]
        ones = [Sum((index,), product([tables.pop(index), *inside])), *(one for one in ones if one not in inside)]
    rest = [index for index in whole.indices if index not in barren] if isinstance(whole, Sum) else []
    return summed(rest, product([*tables.values(), *ones]))


def _joint(working: Working) -> P:
    term = working.term()
    if not isinstance(term, P):
        raise TypeError("only a probability can be factorized")
    return term

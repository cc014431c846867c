"""Has the kernel follow what the search found, and so makes one theorem of left = right."""

from __future__ import annotations

import itertools

from bnsym.kernel.evaluation import settings, states_of
from bnsym.kernel.independence import proved_by
from bnsym.kernel.model import Model
from bnsym.kernel.rules import Cancel, Chain, Complement, Condition, Marginalize, Rearrange, SumToOne, WriteOut
from bnsym.kernel.terms import Arg, Index, P, Plus, Sum, Term, Times, arguments, indices, part_at, substitute, summed
from bnsym.kernel.theorem import Theorem, Use
from bnsym.model.network import Network
from bnsym.provers import independence, tactics
from bnsym.provers.claims.rewrites import Rewrite, Route
from bnsym.provers.proof import Kind, Proof, Working
from bnsym.terms import shapes
from bnsym.terms.shapes import canonical, variables


def replayed(network: Network, left: Term, right: Term, forwards: Route, backwards: Route) -> Proof:
    """From the left side to the right, as they were typed. The two routes lead from them to a common term."""
    working = Working(network, left)
    moves = [*((rewrite, False) for rewrite in forwards), *((rewrite, True) for rewrite in reversed(backwards))]
    for number, (rewrite, is_backwards) in enumerate(moves, 1):
        working.theorem = become(working.theorem, rewrite.after if is_backwards else rewrite.before)
        working.use(_lemma(network, rewrite), backwards=is_backwards)
        if number == len(moves):
            working.theorem = become(working.theorem, right)
        working.move(rewrite.kind, rewrite.about, is_backwards)
    if not moves:
        working.theorem = become(working.theorem, right)
        working.move("rearrange")
    return working.proof


def by_factorization(network: Network, left: Term, right: Term) -> Proof | None:
    """If one side is a joint probability, and the other is Σ ∏ P(v | parents) over its ancestors."""
    backwards = not isinstance(left, P)
    joint, other = (right, left) if backwards else (left, right)
    if not isinstance(joint, P) or joint.given:
        return None
    lemma = Working(network, joint)
    tactics.factorize(lemma)
    if canonical(lemma.term()) != canonical(other):
        return None
    working = Working(network, left)
    working.use(become(lemma.theorem, other), backwards=backwards)
    working.move("factorize", backwards=backwards)
    return working.proof


def product_from_conditional(network: Network, lemma: Theorem, left: Term, right: Term) -> Proof:
    """From P(x | y, z) = P(x | z), that P(x, y | z) = P(x | z) P(y | z), whichever way round it was typed."""
    x, y, z = map(indices, proved_by(lemma))
    chained = Times((lemma.left, P(y, z)))
    split = Theorem(network.model, P(x + y, z)).then(Chain((y, x))).then(Rearrange(chained))
    drop = Theorem(network.model, chained).then(Use(lemma), (0,))
    moves: list[tuple[Kind, Theorem]] = [("product", split), ("independence", drop)]
    backwards = not isinstance(left, P)
    working = Working(network, left)
    for number, (kind, theorem) in enumerate(moves[::-1] if backwards else moves, 1):
        working.use(theorem, backwards=backwards)
        if number == len(moves):
            working.rearrange(right)
        working.move(kind, backwards=backwards)
    return working.proof


def with_sums_written_out(model: Model, term: Term) -> Theorem:
    theorem = Theorem(model, term)
    while sums := shapes.sums(theorem.right):
        at, whole = sums[0]
        every = itertools.product(*(model.states[index.var] for index in whole.indices))
        theorem = theorem.then(WriteOut(tuple(every)), at)
    return theorem


def _lemma(network: Network, rewrite: Rewrite) -> Theorem:
    """before = after."""
    model = network.model
    theorem = Theorem(model, rewrite.before)
    for i, (at, new) in enumerate(rewrite.edits):
        old = part_at(rewrite.before, at)
        rule: Rearrange | Use
        if rewrite.kind in ("pull out", "gather"):
            rule = Rearrange(new)
        elif rewrite.kind == "independence" and isinstance(old, P) and isinstance(new, P):
            binding: dict[Arg, Arg] = {Index(arg.var): arg for arg in arguments(old) + new.given}
            lemma = independence.lemma(network, rewrite.independences[i])
            rule = Use(lemma, tuple(binding.items()), backwards=len(old.given) < len(new.given))
        elif rewrite.kind == "complement":
            rule = Use(become(Theorem(model, new).then(Complement()), old), backwards=True)
        elif isinstance(new, Sum) and isinstance(old, Plus):
            rule = Use(_written_out(model, new, old), backwards=True)
        elif isinstance(old, Sum) and isinstance(old.body, P):
            rule = Use(summed_out(model, old, old.body))
        else:
            first, second = (_in_joints(model, side) for side in (old, new))
            rule = Use(become(first, second.right).then(Use(second, backwards=True)))
        theorem = theorem.then(rule, at)
    return become(theorem, rewrite.after)


def tidied(theorem: Theorem) -> Theorem:
    log: list[shapes.Replacement] = []
    canonical(theorem.right, log)
    for at, term in log:
        if term != part_at(theorem.right, at):
            theorem = theorem.then(Rearrange(term), at)
    return theorem


def become(theorem: Theorem, term: Term) -> Theorem:
    """Rewrites the right side as a term that differs from it only in order."""
    if theorem.right == term:
        return theorem
    old, new = (tidied(Theorem(theorem.context.model, side)) for side in (theorem.right, term))
    return theorem.then(Use(old)).then(Use(new, backwards=True))


def _in_joints(model: Model, term: Term) -> Theorem:
    """A product or a fraction, with each conditional as a ratio, in lowest terms."""
    theorem = Theorem(model, term)
    for leaf in shapes.leaves(term):
        if isinstance(leaf.term, P) and leaf.term.given:
            theorem = theorem.then(Condition(), leaf.at)
    theorem = tidied(theorem)
    shared = tuple(leaf.term for leaf in shapes.common_factors(theorem.right) if leaf.above)
    return theorem.then(Cancel(shared)) if shared else theorem


def summed_out(model: Model, whole: Sum, p: P) -> Theorem:
    """Σ_w P(w, x | z) = P(x | z), which is one if there is no x."""
    gone = tuple(index for index in whole.indices if index in p.event)
    outer = [index for index in whole.indices if index not in gone]
    at = (0,) if outer else ()
    theorem = Theorem(model, whole).then(Rearrange(summed(outer, Sum(gone, p))))
    if event := tuple(arg for arg in p.event if arg.var not in variables(gone)):
        return theorem.then(Use(Theorem(model, P(event, p.given)).then(Marginalize(gone)), backwards=True), at)
    return theorem.then(Chain(tuple((index,) for index in gone)), (*at, 0)).then(SumToOne(gone[::-1]), at)


def _written_out(model: Model, whole: Sum, typed: Plus) -> Theorem:
    """The sum is the typed terms, in their order."""
    cases = {
        canonical(substitute(whole.body, at)): tuple(states_of(at.values()).values())
        for at in settings(model.states, whole.indices)
    }
    order = tuple(cases.get(canonical(term), ()) for term in typed.terms)
    return become(Theorem(model, whole).then(WriteOut(order)), typed)

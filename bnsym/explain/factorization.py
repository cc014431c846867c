"""A proof from the network's factorization, as a teacher sets it out: the joint, the sums that are one, the algebra."""

from __future__ import annotations

from collections.abc import Iterator

from bnsym.document.blocks import Block, Display, Text
from bnsym.document.findings import Factorization
from bnsym.document.maths import Math
from bnsym.document.options import Detail, Options
from bnsym.document.wording import join, paragraph, say, series
from bnsym.explain import proofs
from bnsym.explain.reasons import shows_ones, summed_over
from bnsym.kernel.model import Model
from bnsym.kernel.rules import Factorize, SumToOne
from bnsym.kernel.terms import Index, P, Sum, arguments, indices
from bnsym.kernel.theorem import Theorem
from bnsym.provers.proof import Move, Proof

_LARGEST_JOINT, _LARGEST_INLINE = 10, 4  # nodes in a factorization that is stated; that fits in a sentence
_MOST_NAMED = 8  # sums that are one
_CONSTANT = "the factors that will cancel"


def states_joint(proof: Proof) -> bool:
    """Whether telling it gives the whole factorization, or would if that were not already known."""
    return len(proof.theorem.context.model.states) <= _LARGEST_JOINT


def is_known(options: Options) -> bool:
    """Whether an earlier answer gave the joint distribution. At full detail every proof stands by itself."""
    return options.detail != "full" and any(finding == Factorization() for _, finding in options.earlier)


def blocks(
    proof: Proof,
    detail: Detail,
    joint_is_known: bool = False,
    levels: proofs.Levels = proofs.USUAL,
    constant: Text | str = _CONSTANT,
    qed: bool = True,
    goal: Text | None = None,
) -> Iterator[Block]:
    """`constant` says what K stands for, if the proof has one. The `goal` is its first sentence."""
    theorem, move = proof.theorem, proof.find("marginals")
    lemmas = [lemma for lemma in move.lemmas if lemma.find("marginalize")] if move else []
    is_long = bool(proof.find("collect"))
    needs_joint = move is not None and not move.lemmas[0].find("marginalize")  # it is the top of the fraction
    opening = [goal] if goal else []
    gives_joint = states_joint(proof) and (needs_joint or not joint_is_known)
    if gives_joint:
        joint = joint_of(theorem.context.model)
        if len(theorem.context.model.states) <= _LARGEST_INLINE:
            opening.append(say("The joint distribution is {}.", joint))
        else:
            yield paragraph("{}", join(" ", [*opening, say("The joint distribution is")]))
            yield Display(joint)
            opening = []
    while lemmas and not shows_ones(lemmas[-1]):
        lemmas.pop()
    if is_long:
        ones = lemmas[-1].find("sum to one") if lemmas else None
        if ones:
            opening.append(_from_the_leaves(proof, ones))
    else:
        for before, lemma in zip([None, *lemmas], lemmas):
            yield paragraph("{}", join(" ", [*opening, _summing(lemma, before, gives_joint)]))
            yield Display(proofs.with_its_ones(lemma))
            opening = []
    if theorem.context.definitions and opening:
        yield paragraph("{}", join(" ", opening))
        opening = []
    yield from proofs.constant_blocks(theorem, constant)
    if proviso := proofs.proviso(theorem, "So, wherever" if lemmas and not is_long else "Wherever"):
        opening.append(proviso)
    elif gives_joint and not move:
        opening.append(say("So"))
    if opening:
        yield paragraph("{}", join(" ", opening))
    after_lemmas = not is_long and (bool(lemmas) or states_joint(proof))
    yield proofs.steps(proof, detail, levels, qed, after_lemmas)


def joint_of(model: Model) -> Math:
    return proofs.equation(Theorem(model, P(indices(model.parents))).then(Factorize()))


def _summing(lemma: Proof, before: Proof | None, after_joint: bool) -> Text:
    marginal, ones = lemma.find("marginal"), lemma.find("sum to one")
    if marginal is None:
        raise ValueError("nothing is summed")
    if ones and not lemma.find("push in"):
        return say("{} That leaves", _from_the_leaves(lemma, ones))
    if before is None:
        return say("Summing {}over {},", "" if after_joint else "the joint distribution ", summed_over(marginal))
    if set(arguments(before.theorem.left)) == {*arguments(lemma.theorem.left), *marginal.about}:
        return say("Summing that over {},", summed_over(marginal))
    return say("In the same way,")


def _from_the_leaves(proof: Proof, ones: Move) -> Text:
    """Where the sums to one are too many to show, the first stands for them all."""
    model, leaf = proof.theorem.context.model, ones.about[-1]
    if not isinstance(leaf, Index):
        raise ValueError("only an index is summed")
    table = P((leaf,), indices(model.parents[leaf.var]))
    one = Theorem(model, Sum((leaf,), table)).then(SumToOne((leaf,)))
    if not 1 < len(ones.about) <= _MOST_NAMED:
        template = "The nodes that are not ancestors sum out one at a time, from the leaves up, as in {}."
        return say(template, proofs.equation(one))
    in_turn = series(index for index in reversed(ones.about) if isinstance(index, Index))
    return say("The sums over {} are one, taken in that order: first {}, and so on.", in_turn, proofs.equation(one))

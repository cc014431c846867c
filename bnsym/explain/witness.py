"""The counterexample that an open path gives, in two lines."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from bnsym.document import maths
from bnsym.document.blocks import Block, Display, Paragraph, Text
from bnsym.document.maths import EQUALS, Math, Outcome, Variable, row
from bnsym.document.options import Detail
from bnsym.document.terms import show
from bnsym.document.wording import agree, join, nodes, paragraph, say
from bnsym.explain import arithmetic, proofs
from bnsym.kernel.counterexample import Counterexample
from bnsym.kernel.evaluation import probability
from bnsym.kernel.rules import Condition
from bnsym.kernel.terms import Over, P, State, Term, parts
from bnsym.kernel.theorem import Theorem
from bnsym.model.states import truth_pair
from bnsym.provers.witness import Witness
from bnsym.terms.numerals import fraction

_MOST_NAMED = 2  # copies, or colliders, that each get their own rule
_MOST_WORKED = 12  # nodes of an example whose fractions are still short


def blocks(
    witness: Witness, given: Sequence[str], detail: Detail, opening: str = "For example, let", concludes: bool = False
) -> Iterator[Block]:
    """`given` is all that the claim observes, on the path or off it."""
    yield from _example(witness, given, detail, opening, concludes)
    if members := witness.unshared(given):
        template = "Here {} and {} do not share a table, so this shows only that the graph does not guarantee it."
        yield paragraph(template, *map(Variable, members))


def _example(witness: Witness, given: Sequence[str], detail: Detail, opening: str, concludes: bool) -> Iterator[Block]:
    example = witness.contrast()
    recipe = _recipe(witness, [v for v in given if v not in witness.parents])
    known = say("once {} {} known, ", nodes(given, most=6), agree(len(given), "is", "are")) if given else []
    moral = say(
        "So here, {}learning {} changes the probability of {}.", known, *maths.variables([witness.told, witness.asked])
    )
    if detail != "full" or len(witness.parents) > _MOST_WORKED:
        stated = (
            row(_in_words(side), EQUALS, show(fraction(value))) for side, value in zip(example.sides, example.values)
        )
        yield paragraph("{} {} Then {}, but {}.{}", opening, recipe, *stated, [" ", *moral] if concludes else [])
        return
    yield paragraph("{} {} Then", opening, recipe)
    yield from (Display(_worked(example, side)) for side in example.sides)
    yield Paragraph(moral)


def _in_words(side: Term) -> Math:
    """With each state by its name, as in the recipe."""
    if not isinstance(side, P):
        return show(side)
    event, given = (
        [row(Variable(arg.var), EQUALS, Outcome(arg.var, arg.state)) if isinstance(arg, State) else arg for arg in args]
        for args in (side.event, side.given)
    )
    return maths.Probability(event, maths.abridged(given))


def _worked(example: Counterexample, side: Term) -> Math:
    theorem = Theorem(example.model, side).then(Condition())
    value, top, bottom = (
        probability(example.model.states, example.tables, p) for p in (side, *parts(theorem.right)) if isinstance(p, P)
    )
    numbers = arithmetic.worked(value, Over(fraction(top), fraction(bottom)), fraction(value))
    return row(proofs.equation(theorem), EQUALS, numbers)


def _recipe(witness: Witness, idle: Sequence[str]) -> Text:
    network = witness.network
    in_order = network.dag.sorted(witness.parents)
    coins, copies, gates = ([v for v in in_order if len(witness.parents[v]) == n] for n in range(3))
    rules = [say("{} be {}", nodes(coins, most=6), agree(len(coins), "a fair coin", "independent fair coins"))]
    if len(copies) <= _MOST_NAMED and len(gates) <= _MOST_NAMED:
        rules += [_rule(witness, v) for v in in_order if v not in coins]
    else:
        if len(gates) > _MOST_NAMED:
            rules.append(say("each node with two parents on the path be true exactly when they agree"))
        else:
            rules += [_rule(witness, v) for v in gates]
        if copies:
            which = " on the way" if any(len(network.parents[v]) > 1 for v in copies) else ""
            rules.append(say("each of {} copy its parent{}", nodes(copies, most=6), which))
    text = say("{}.", join(", let ", rules[:-1]) + say(", and let {}", rules[-1]))
    if unusual := [v for v in in_order if not truth_pair(network.states[v])]:
        pairs = [say("{} and {} for {}", *(Outcome(v, s) for s in witness.pair(v)), Variable(v)) for v in unusual[:4]]
        rest = ["two states of each other node"] if len(unusual) > 4 else []
        text += say(" Use only {}, in the place of true and false.", join("; ", [*pairs, *rest]))
    if idle:
        are = agree(len(idle), "it", "them")
        text += say(" Make {} independent of the rest, so that observing {} changes nothing.", nodes(idle, most=6), are)
    return text


def _rule(witness: Witness, v: str) -> Text:
    parents = witness.parents[v]
    if len(parents) == 1:
        return say("{} copy {}", Variable(v), nodes(parents))
    return say("{} be {} exactly when {} agree", Variable(v), Outcome(v, witness.pair(v)[0]), nodes(parents))

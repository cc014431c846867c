"""What a comparison of two probabilities of the same event says, in words."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from bnsym.document import maths
from bnsym.document.blocks import Text
from bnsym.document.options import Options
from bnsym.document.wording import agree, say, series
from bnsym.explain.values import stated
from bnsym.graphs.separation import separated
from bnsym.kernel.terms import Arg
from bnsym.limits import LimitError
from bnsym.questions.compare.order import Order
from bnsym.questions.probability import Posterior

_REVERSED = {"<": ">", ">": "<", "=": "="}
_CHANGES = {"<": "makes {} more likely", ">": "makes {} less likely", "=": "leaves the probability of {} as it was"}


def in_words(order: Order, options: Options) -> Text:
    """Nothing, unless one side learns more than the other, or sets what the other sees or sets differently."""
    left, right = order.left.inference, order.right.inference
    if set(left.event) != set(right.event) or order.relation is None:
        return []
    if set(left.do) == set(right.do):
        if set(left.given) < set(right.given):
            return _learning(order.left, order.right, order.relation)
        if set(right.given) < set(left.given):
            return _learning(order.right, order.left, _REVERSED[order.relation])
    elif {*left.given, *left.do} == {*right.given, *right.do}:
        which = [arg for arg in (*left.do, *right.do) if (arg in left.do) != (arg in right.do)]
        same = "the same as" if order.relation == "=" else "not the same as"
        return say(
            "For {}, seeing {} is {} setting {}.",
            series(left.event),
            series(which),
            same,
            agree(len(which), "it", "them"),
        )
    elif left.forced == right.forced and set(left.given) == set(right.given) and isinstance(order.difference, Fraction):
        difference = maths.row(order.left.asked, maths.MINUS, order.right.asked)
        return say("The causal effect is {}.", stated(difference, order.difference, options))
    return []


def _learning(before: Posterior, after: Posterior, relation: str) -> Text:
    event, known = before.inference.event, before.inference.given
    news = [arg for arg in after.inference.given if arg not in known]
    opening = say("Once {} {} known, learning", series(known), agree(len(known), "is", "are")) if known else "Learning"
    text = say("{} {} {}.", opening, series(news), say(_CHANGES[relation], series(event)))
    if before.inference.do:
        return say("{}, with {} set.", text[:-1], series(before.inference.do))
    if relation == ">":
        with suppress(LimitError):
            if effects := _explained_away(before, after, news):
                template = " This is explaining away: {} already accounts for {}."
                text += say(template, news[0], series(effects))
    return text


def _explained_away(before: Posterior, after: Posterior, news: Sequence[Arg]) -> list[Arg]:
    """The evidence on common effects of two causes, if it points to the first, and less so given the second."""
    network, event, known = before.network, before.inference.event, before.inference.given
    if len(event) != 1 or len(news) != 1:
        return []
    first, second = event[0].var, news[0].var
    common = network.dag.descendants([first]) & network.dag.descendants([second])
    effects, rest = ([arg for arg in known if (arg.var in common) == is_effect] for is_effect in (True, False))
    if not effects or common & {first, second}:
        return []

    def raises(evidence: Sequence[Arg], target: Sequence[Arg]) -> bool:
        sides = (Posterior(network, target, given) for given in ([*rest, *evidence], rest))
        return Order(*sides).relation == ">"

    if not (raises(effects, event) and raises(news, effects)):
        return []
    if separated(network.dag, [first], [second], [arg.var for arg in rest]):
        return effects
    # The causes depend on each other anyway, so it must be shown that the effects now multiply the odds by less.
    sides = before, Posterior(network, event, rest), after, Posterior(network, event, [*rest, *news])
    match [side.certified for side in sides]:
        case [Fraction() as a, Fraction() as b, Fraction() as c, Fraction() as d]:
            return effects if a * (1 - b) * (1 - c) * d > (1 - a) * b * c * (1 - d) else []
    return []

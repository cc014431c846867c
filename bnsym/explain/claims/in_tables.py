"""A step that was judged in the declared tables: what its two sides come to."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from bnsym.document import maths, numbers
from bnsym.document.blocks import Block, Step, Text
from bnsym.document.maths import Math
from bnsym.document.options import Options
from bnsym.document.terms import show
from bnsym.document.wording import paragraph, say, series
from bnsym.explain import arithmetic
from bnsym.explain.claims.counterexamples import MOST_WRITTEN, at_states, worked_out
from bnsym.explain.posterior.solution import PosteriorSolution
from bnsym.inference.posterior import Inference
from bnsym.inference.term_values import width
from bnsym.kernel.evaluation import binding
from bnsym.kernel.terms import P, Term, Value, parts, substitute, subterms
from bnsym.limits import LimitError
from bnsym.model.network import Network
from bnsym.provers.claims.in_tables import Evaluation
from bnsym.provers.posterior import PosteriorProof
from bnsym.terms import shapes
from bnsym.terms.formulas import symbols_in
from bnsym.terms.numerals import Rounded, Written


def name(network: Network) -> str:
    """What holds its numbers."""
    return "potentials" if network.is_undirected and not network.joint else "tables"


def results(found: Evaluation, options: Options) -> list[Math]:
    """The value of each side."""
    return [_result(found, side, options) for side in found.sides]


def difference(found: Evaluation, options: Options) -> Text:
    left, right = results(found, options)
    where = f" in the declared {name(found.network)}" if shapes.mentioned(*found.sides) else ""
    text = say("{} left side is {}{}, but the right side is {}.", _opening(found), left, where, right)
    if found.drifts:
        text += say(" That is too far from the true value to pass as rounding.")
    if miscopy := found.wrong_number:
        text += say(" {} stands where {} is needed", show(miscopy.typed), numbers.exact(miscopy.meant))
        entries = found.probabilities_worth(miscopy.meant)
        text += say(", for {}.", series(map(show, entries), "or")) if 0 < len(entries) <= 2 else say(".")
    return text


def true_value(found: Evaluation, options: Options) -> Text:
    """A sentence, with a space before it. There is none if the first term has no value."""
    with suppress(ZeroDivisionError, LimitError):
        return say(" {} true value is {}.", _opening(found), _result(found, found.exact, options))
    return []


def blocks(found: Evaluation, options: Options, inferring: bool) -> Iterator[Block]:
    """Each side, worked out. `inferring` shows how a side that is one probability comes out of the tables."""
    network = found.network
    worked = [side for side in found.sides if shapes.mentioned(side) or (parts(side) and not symbols_in(side))]
    if found.at and worked and found.holds:
        yield paragraph("{}, for example:", at_states(found.at))
    for side in worked:
        asked, value = substitute(side, binding(found.at)), found.value(side)
        results = _results(found, side, options)
        if (
            isinstance(asked, P)
            and inferring
            and (network.is_undirected or not shapes.is_entry(asked, network.parents))
        ):
            yield from PosteriorSolution(PosteriorProof(Inference(network, asked.event, asked.given)), options).whole()
        elif isinstance(asked, P) or width(network, side) > MOST_WRITTEN:
            yield worked_out(network, asked, results, write_out=False)
        else:
            filled = arithmetic.step(found.filled(side), value if isinstance(value, Fraction) else None, whole=True)
            yield worked_out(network, asked, [filled, *results], write_out=True)


def _opening(found: Evaluation) -> Text:
    return say("{}, the", at_states(found.at)) if found.at else say("The")


def _result(found: Evaluation, side: Term, options: Options) -> Math:
    if isinstance(side, Value):
        return show(side)
    pieces = [piece for step in _results(found, side, options) for piece in (step.sign, step.math)]
    return maths.row(*(pieces[1:] if pieces[0] == maths.EQUALS else pieces))


def _results(found: Evaluation, side: Term, options: Options) -> list[Step]:
    """Exact if that is short, and with more digits than were typed."""
    value = found.value(side)
    if not isinstance(value, Fraction):
        return [arithmetic.step(value.term(), None, whole=True)]
    exact = arithmetic.step(Value(value), value)
    if numbers.is_decimal(value):
        return [exact]
    typed = [len(part.text) for each in found.sides for part in subterms(each) if isinstance(part, Written)]
    near = arithmetic.step(Rounded(value, max([options.digits, *typed])), value)
    return [exact, near] if numbers.is_short(value, 13) else [near]

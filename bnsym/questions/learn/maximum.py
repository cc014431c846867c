"""Derives the maximum of a row's likelihood. sympy checks each derivative, and finds its root."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from bnsym.data.estimation import RowEstimate
from bnsym.document import maths
from bnsym.document.blocks import Block, Display, Paragraph, Steps
from bnsym.document.maths import EQUALS, MINUS, PLUS, Math, Ratio, Sign, row
from bnsym.document.options import Options
from bnsym.document.terms import show
from bnsym.document.wording import join, paragraph, say
from bnsym.explain import arithmetic
from bnsym.kernel.terms import ONE, ZERO, Over, Plus, Symbol, Term, Times, negated, total
from bnsym.questions.learn.row_factor import THETA, RowFactor, as_factor, numbered, powers
from bnsym.terms.formulas import one_minus

_PARTIAL, _LAMBDA = Sign("∂"), Symbol("λ")
_HAT = maths.Estimate(THETA)
_MOST_STATES = 4  # for which the Lagrangian is written out


def of_one_row(factor: RowFactor, name: Math, options: Options) -> Iterator[Block]:
    if ZERO in (factor.hits, factor.misses):
        way, end = ("falls", ZERO) if factor.hits == ZERO else ("rises", ONE)
        template = "This {} as {} goes from 0 to 1, so its maximum is at an end, {}."
        yield paragraph(template, way, THETA, row(_HAT, EQUALS, show(end)))
        return
    derivative, root = slope(factor, name, options)
    yield derivative
    template = "This is positive below {} and negative above it, so the maximum is at {}."
    yield paragraph(template, show(root), row(_HAT, EQUALS, show(root)))


def of_each_row(rows: Sequence[RowEstimate], factor: RowFactor, options: Options) -> Iterator[Block]:
    hits, cases, sizes = show(factor.hits), show(factor.cases), {len(each.counts) for each in rows}
    sentences = [say("No two rows share an entry, so each row is maximized alone.")] if len(rows) > 1 else []
    sentences.append(say("Let an entry {} be used {} times, and its row {} times.", THETA, hits, cases))
    if sizes == {2}:
        sentences.append(say("Then the row's factor is {}, and", show(factor.term)))
    else:
        template = "If the other entries share {} in fixed proportions, the row's factor is a constant times {}, and"
        sentences.append(say(template, show(one_minus(THETA)), show(factor.term)))
    yield Paragraph(join(" ", sentences))
    derivative, root = slope(factor, maths.Brackets(show(factor.term)), options)
    yield derivative
    template = "This is positive below {} and negative above it, so the maximum is at {}."
    sentences = [say(template, show(root), row(_HAT, EQUALS, show(root)))]
    if any(0 in each.counts and any(each.counts) for each in rows):
        ends = row(hits, EQUALS, show(ZERO)), row(hits, EQUALS, cases)
        sentences.append(say("If {} or {}, the sign never changes, and the maximum is at an end, 0 or 1.", *ends))
    if any(not any(each.counts) for each in rows):
        sentences.append(
            say("If {}, the factor is 1, and no value is better than another.", row(cases, EQUALS, show(ZERO)))
        )
    yield Paragraph(join(" ", sentences))
    if options.detail == "full" and (size := min(sizes - {2}, default=0)) and size <= _MOST_STATES:
        yield from _by_lagrange(factor, size)


def slope(factor: RowFactor, likelihood: Math, options: Options) -> tuple[Block, Term]:
    """The derivative of the logarithm, and its root."""
    from bnsym.symbolic import likelihood as calculus

    rest = one_minus(THETA)
    apart = Plus((Over(factor.hits, THETA), negated(Over(factor.misses, rest))))
    together = Over(Plus((factor.hits, negated(Times((factor.cases, THETA))))), Times((THETA, rest)))
    root = calculus.peak(factor.term, THETA, [apart, together])
    start = row(_by(THETA), maths.Function("log"), likelihood)
    if options.detail != "full":
        return Display(row(start, EQUALS, show(apart), EQUALS, show(together))), root
    logarithm = _logarithm([THETA, rest], [factor.hits, factor.misses])
    start = row(start, EQUALS, _by(THETA), maths.Brackets(logarithm))
    reasons = ((apart, "differentiate"), (together, "common denominator"))
    steps = [arithmetic.step(term, None, say(reason), whole=True) for term, reason in reasons]
    return Steps(start, steps), root


def _by_lagrange(factor: RowFactor, size: int) -> Iterator[Block]:
    from bnsym.symbolic import likelihood as calculus

    thetas, counts = numbered(THETA, size), numbered(factor.hits, size)
    derivative = Plus((Over(counts[0], thetas[0]), negated(_LAMBDA)))
    found = calculus.constrained_peak(powers(thetas, counts), thetas, _LAMBDA, derivative)
    penalty = show(Times((_LAMBDA, total([*thetas, negated(ONE)]))))
    yield paragraph(
        "A Lagrange multiplier finds a whole row at once. With counts {},", maths.joined(maths.COMMA, counts)
    )
    lagrangian = maths.Brackets(row(_logarithm(thetas, counts), MINUS, penalty))
    yield Display(row(_by(thetas[0]), lagrangian, EQUALS, show(derivative)))
    yield paragraph(
        "This is zero at {}, and likewise for the others. The entries sum to 1, so {}.",
        row(thetas[0], EQUALS, show(found.roots[0])),
        row(_LAMBDA, EQUALS, show(found.multiplier), EQUALS, show(factor.cases)),
    )


def _by(theta: Symbol) -> Math:
    return Ratio(_PARTIAL, row(_PARTIAL, theta))


def _logarithm(bases: Sequence[Term], exponents: Sequence[Term]) -> Math:
    """Of the product of these powers."""
    terms = []
    for base, exponent in zip(bases, exponents):
        times = [] if exponent == ONE else [as_factor(exponent)]
        terms.append(row(*times, maths.Function("log"), as_factor(base)))
    return maths.joined(PLUS, terms)

"""Derives a row's posterior from a Beta or a Dirichlet prior, and says which point of it is the estimate."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from bnsym.data.estimators import summed
from bnsym.document import maths
from bnsym.document.blocks import Block, Display, Paragraph, Text
from bnsym.document.maths import DOT, EQUALS, Math, Sign, Words, row
from bnsym.document.options import Options
from bnsym.document.terms import show
from bnsym.document.wording import join, paragraph, say
from bnsym.kernel.terms import ONE, ZERO, Over, Plus, Symbol, Term, Value, negated, product, total
from bnsym.model.network import Entry
from bnsym.questions.learn.estimate_table import EntryEstimate, EstimateTable, distribution, own_first
from bnsym.questions.learn.row_factor import THETA, RowFactor, as_factor, numbered, powers
from bnsym.terms.formulas import as_term, one_minus, summands

_PROPORTIONAL = Sign("∝")
_DENSITY = maths.Function("p", [row(THETA, Sign("|"), Words("data"))])
_MOST_STATES = 8  # for which a Dirichlet density is written out
_ALPHA, _BETA = Symbol("α"), Symbol("β")


def of_one_row(table: EstimateTable, entry: EntryEstimate, factor: RowFactor, options: Options) -> Iterator[Block]:
    prior = _prior(table, entry)
    if factor.cases == ZERO:
        opening = say("So its posterior is its prior, {}.", distribution(prior))
    else:
        template = "The prior of {} is {}, and the posterior is proportional to the prior times the likelihood:"
        yield paragraph(template, THETA, distribution(prior))
        yield _update([THETA, one_minus(THETA)], prior, [factor.hits, factor.misses])
        opening = say("This is {}.", table.posterior(entry))
    yield paragraph("{} {}", opening, _point(table, factor, prior))
    yield from _mean_derived(table, options)


def of_each_row(table: EstimateTable, factor: RowFactor, options: Options) -> Iterator[Block]:
    """It is worked for the fewest states above two that a row has, or else for two."""
    entries = [entry for entry in table.entries if len(entry.row.counts) > 1]
    example = min(entries, key=lambda entry: (len(entry.row.counts) == 2, len(entry.row.counts)))
    prior, sizes = _prior(table, example), {len(entry.row.counts) for entry in entries}
    sentences = []
    bases: list[Term]
    if len(table.estimation.rows) > 1:
        sentences.append(say("The rows' priors are independent, so each row has its own posterior."))
    if sizes == {2}:
        bases, counts = [THETA, one_minus(THETA)], [factor.hits, factor.misses]
        # Where the table has both entries of a row, an uneven prior treats them differently.
        which = "a row's first entry" if len(entries) > len(table.estimation.rows) else "an entry"
        template = "If {} {} is used {} times, and its row {} times, the prior times the likelihood is"
        sentences.append(say(template, which, THETA, show(factor.hits), show(factor.cases)))
    else:
        bases, counts = [*numbered(THETA, len(prior))], [*numbered(factor.hits, len(prior))]
        template = "For a row with entries {} and counts {}, the prior times the likelihood is"
        sentences.append(say(template, _listed(bases), _listed(counts)))
    yield Paragraph(join(" ", sentences))
    yield _update(bases, prior, counts)
    sentences = [
        say("This is {}: each count is added to its parameter.", distribution(list(map(_plus, counts, prior))))
    ]
    if len(sizes) > 1:
        sentences.append(
            say("The same goes for any number of states{}.", ", and for two it is a Beta" if 2 in sizes else "")
        )
    yield Paragraph(join(" ", [*sentences, _point(table, factor, prior)]))
    yield from _mean_derived(table, options)


def _prior(table: EstimateTable, entry: EntryEstimate) -> Sequence[Entry]:
    return own_first(entry.state, table.estimator.pseudo_counts(table.network, entry.row.node))


def _update(bases: Sequence[Term], prior: Sequence[Entry], counts: Sequence[Term]) -> Block:
    from bnsym.symbolic import likelihood as calculus

    lowered = [summed([parameter, Fraction(-1)]) for parameter in prior[:_MOST_STATES]]
    before, likelihood = powers(bases, list(map(as_term, lowered))), powers(bases[:_MOST_STATES], counts)
    after = powers(bases, list(map(_plus, counts, lowered)))
    calculus.require_equal(product([before, likelihood]), after)

    def shown(term: Term) -> Math:
        return row(as_factor(term), Sign("⋯")) if len(bases) > _MOST_STATES and term != ONE else as_factor(term)

    if before == ONE:  # a uniform prior
        return Display(row(_DENSITY, _PROPORTIONAL, shown(before), DOT, shown(after)))
    return Display(row(_DENSITY, _PROPORTIONAL, shown(before), DOT, shown(likelihood), EQUALS, shown(after)))


def _plus(count: Term, extra: Entry) -> Term:
    if isinstance(count, Value):
        return as_term(summed([count.value, extra]))
    return count if extra == 0 else total([*summands(count), *summands(as_term(extra))])


def _listed(terms: Sequence[Term]) -> Math:
    return maths.joined(maths.COMMA, maths.abridged(list(map(show, terms)), _MOST_STATES))


def _point(table: EstimateTable, factor: RowFactor, prior: Sequence[Entry]) -> Text:
    by_mode = table.estimator.by_mode
    added = [summed([parameter, Fraction(-1)]) for parameter in prior] if by_mode else prior
    ratio = Over(_plus(factor.hits, added[0]), _plus(factor.cases, summed(added)))
    if ratio.bottom == ZERO:
        return say("It is flat, so it has no one mode.")
    if by_mode:
        mode = show(ratio) if len(prior) == 2 else "each exponent divided by the sum of them all"
        return say("The estimate is its mode, not its mean. As for a likelihood, that is {}.", mode)
    mean = show(ratio) if len(prior) == 2 else "each parameter divided by the sum of them all"
    if len(table.estimation.nodes) > len(table.estimation.pools):
        return say("The estimate is its mean, {}.", mean)
    return say("The estimate is its mean, {}. That is also the probability for the next case.", mean)


def _mean_derived(table: EstimateTable, options: Options) -> Iterator[Block]:
    if options.detail != "full" or table.estimator.by_mode:
        return
    from bnsym.symbolic import likelihood as calculus

    is_taken = any(isinstance(n, Symbol) and n.name in ("α", "β", "alpha", "beta") for n in table.estimator.numbers)
    a, b = (Symbol("α'"), Symbol("β'")) if is_taken else (_ALPHA, _BETA)
    density = show(powers([THETA, one_minus(THETA)], [Plus((a, negated(ONE))), Plus((b, negated(ONE)))]))
    integral = maths.Function("Z", [a, b])
    template = "Let {} be the integral of {} from 0 to 1. A factor {} raises {} by 1, so the mean of {} is"
    yield paragraph(template, integral, density, THETA, a, distribution([a, b]))
    ratio = maths.Ratio(maths.Function("Z", [show(Plus((a, ONE))), b]), integral)
    gammas = [_gammas(Plus((a, ONE)), b), _gammas(a, b)]
    mean = show(calculus.beta_mean(a, b))
    yield Display(row(ratio, EQUALS, maths.Ratio(*gammas[0]), DOT, maths.Ratio(*reversed(gammas[1])), EQUALS, mean))
    x = Symbol("x")
    yield paragraph("The last step uses {}.", row(_gamma(Plus((x, ONE))), EQUALS, x, _gamma(x)))


def _gammas(a: Term, b: Term) -> tuple[Math, Math]:
    """Above and below the line of the Beta function."""
    return row(_gamma(a), _gamma(b)), _gamma(total([*summands(a), b]))


def _gamma(term: Term) -> Math:
    return maths.Function("Γ", [show(term)])

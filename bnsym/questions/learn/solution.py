"""The working of `learn`: the likelihood of these cases, what is done with one of its factors, and the table."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from fractions import Fraction

from bnsym.data.estimation import RowEstimate
from bnsym.data.estimators import success
from bnsym.document import maths
from bnsym.document.blocks import Block, Display, Paragraph, Text
from bnsym.document.findings import Finding, Likelihood, LikelihoodMaximum
from bnsym.document.maths import DOT, EQUALS, Sign
from bnsym.document.options import Options
from bnsym.document.terms import show
from bnsym.document.wording import agree, join, nodes, paragraph, say, series
from bnsym.kernel.terms import Term, Value
from bnsym.model import tables
from bnsym.model.members import in_ranges
from bnsym.questions.learn import maximum, posterior
from bnsym.questions.learn.estimate_table import EntryEstimate, EstimateTable
from bnsym.questions.learn.row_factor import THETA, RowFactor, as_factor, letters, likelihood_name, powers
from bnsym.terms.formulas import as_term, one_minus
from bnsym.terms.theta import Theta

_MOST_POWERS = {"normal": 15, "full": 48}  # of a likelihood that are written out


class LearningSolution:
    def __init__(self, table: EstimateTable, options: Options) -> None:
        self.table, self.options = table, options
        self.network, self.estimator = table.network, table.estimator
        self.rows = [row for row in table.estimation.rows if len(row.counts) > 1]
        self._name = maths.row(likelihood_name(self.network))  # a bare name would be recalled on each slide

    def blocks(self) -> Iterator[Block]:
        if pools := [members for members in self.table.estimation.pools.values() if len(members) > 1]:
            first, *others = (nodes(in_ranges(self.network, members)) for members in pools)
            likewise = say(", and so do {}", join(", and ", others)) if others else []
            yield paragraph("The nodes {} share one table{}. So their counts are added together.", first, likewise)
        if self.estimator.method == "laplace" or not self.rows:
            yield from self._smoothing()
        elif not self.estimator.has_prior and (reference := self._cited(LikelihoodMaximum())):
            yield paragraph("As in {}, an estimate is its count over the total of its row.", reference)
            yield from self._counts()
        elif self._is_one_coin():
            yield from self._one_coin(self.table.entries[0])
        else:
            yield from self._in_general()

    def findings(self) -> Iterator[Finding]:
        if self.estimator.method != "laplace" and self.rows and not self._is_one_coin():
            if self.estimator.has_prior or not self._cited(LikelihoodMaximum()):
                yield self._written_out()
            if not self.estimator.has_prior and self._has_cases():
                yield LikelihoodMaximum()

    def _cited(self, finding: Finding) -> str:
        """At full detail nothing is."""
        references = (earlier.reference for earlier in self.options.earlier if earlier.finding == finding)
        return "" if self.options.detail == "full" else next(references, "")

    def _written_out(self) -> Likelihood:
        return Likelihood([(row.node, row.key, row.counts) for row in self.rows])

    def _has_cases(self) -> bool:
        return any(any(row.counts) for row in self.rows)

    def _is_one_coin(self) -> bool:
        estimation = self.table.estimation
        return len(estimation.rows) == len(estimation.nodes) == 1 and len(self.rows[0].counts) == 2

    def _smoothing(self) -> Iterator[Block]:
        if self.rows:
            strength = show(as_term(self.estimator.numbers[0]))
            text = say("Add {} to the count of every state, and divide by the new total of its row.", strength)
            if any(not any(row.counts) for row in self.rows):
                text += say(" A row with no cases becomes uniform.")
            elif any(0 in row.counts for row in self.rows):
                text += say(" So a state that was never seen does not get probability 0.")
            yield Paragraph(text)
        yield from self._counts()

    def _counts(self) -> Iterator[Block]:
        """One entry needs no table, as the verdict has its arithmetic."""
        if len(self.table.entries) == len(self.table.estimation.nodes) == 1:
            yield Paragraph(_counted(self.table.entries[0]))
        else:
            yield from self.table.blocks(self.options)

    def _one_coin(self, entry: EntryEstimate) -> Iterator[Block]:
        """One row with two states is worked in its own numbers."""
        hits, cases, given = entry.row.counts[entry.state], sum(entry.row.counts), series(entry.probability.given)
        factor = RowFactor(Value(Fraction(hits)), Value(Fraction(cases)))
        let = say("Let {}.", maths.row(THETA, EQUALS, show(entry.probability)))
        if cases:
            likelihood = maths.row(self._name, self._sign(), show(factor.term))
            template = "{} {} The cases are independent, so the likelihood is {}."
            yield paragraph(template, let, _counted(entry), likelihood)
        else:
            end = "" if self.estimator.has_prior else ", and every value fits the data equally well"
            yield paragraph("{} No case has {}, so the likelihood does not depend on {}{}.", let, given, THETA, end)
        if self.estimator.has_prior:
            yield from posterior.of_one_row(self.table, entry, factor, self.options)
        elif cases:
            yield from maximum.of_one_row(factor, self._name, self.options)

    def _in_general(self) -> Iterator[Block]:
        count_letter, total_letter = letters(self.network, self.estimator.numbers)
        factor = RowFactor(count_letter, total_letter)
        yield from self._likelihood()
        if not self.estimator.has_prior and not self._has_cases():
            return
        if self.estimator.has_prior:
            yield from posterior.of_each_row(self.table, factor, self.options)
        else:
            yield from maximum.of_each_row(self.rows, factor, self.options)
        is_in_letters = not self.estimator.has_prior or all(len(row.counts) == 2 for row in self.rows)
        yield from self.table.blocks(self.options, (count_letter, total_letter) if is_in_letters else ())

    def _likelihood(self) -> Iterator[Block]:
        if reference := self._cited(self._written_out()):
            yield paragraph("The likelihood is as in {}.", reference)
            return
        seen = [row for row in self.rows if any(row.counts)]
        if not seen:
            yield paragraph("No case uses these entries, so the likelihood does not depend on them.")
            return
        sizes = itertools.accumulate(len(row.counts) - row.counts.count(0) for row in seen)
        shown = [row for row, size in zip(seen, sizes) if size <= _MOST_POWERS[self.options.detail]] or seen[:1]
        example = next((row for row in shown if row.key), shown[0])
        theta = self._theta(example, success(self.network.states[example.node]))
        yield paragraph(
            "The cases are independent, so the likelihood is the product of their probabilities. Write {} for {}, and "
            "so on. Each entry is raised to the number of times that it is used:",
            theta,
            show(theta.general or theta.entry),
        )
        factors = maths.joined(DOT, (as_factor(self._factor(row)) for row in shown))
        rest = [Sign("⋯")] if len(shown) < len(seen) else []
        yield Display(maths.row(self._name, self._sign(), factors, *rest))

    def _sign(self) -> Sign:
        """The factors of the rows that were not asked for are left out."""
        return EQUALS if self.table.estimation.is_whole else Sign("∝")

    def _factor(self, row: RowEstimate) -> Term:
        exponents = [Value(Fraction(n)) for n in row.counts]
        if len(exponents) > 2:
            return powers([self._theta(row, i) for i in range(len(exponents))], exponents)
        i = success(self.network.states[row.node])
        theta = self._theta(row, i)
        return powers([theta, one_minus(theta)], [exponents[i], exponents[1 - i]])

    def _theta(self, row: RowEstimate, i: int) -> Theta:
        return tables.parameter(self.network, row.node, self.network.states[row.node][i], row.key)


def _counted(entry: EntryEstimate) -> Text:
    hits, cases, given = entry.row.counts[entry.state], sum(entry.row.counts), series(entry.probability.given)
    if not cases:
        return say("No case has {}.", given)
    among = say("{} {}{}", f"{cases:,}", agree(cases, "case"), say(" with {}", given) if given else "")
    return say("Of the {}, {} {} {}.", among, f"{hits:,}", agree(hits, "has", "have"), entry.probability.event[0])

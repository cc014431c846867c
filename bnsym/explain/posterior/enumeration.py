"""A posterior by enumeration: each term of the joint distribution, their totals, and the answer."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property

from bnsym.document import maths
from bnsym.document.blocks import Block, Display, Step, Table
from bnsym.document.maths import Math
from bnsym.document.options import Options
from bnsym.document.terms import show
from bnsym.document.wording import cells, count, nodes, paragraph, say, series
from bnsym.explain import arithmetic, proofs
from bnsym.explain.posterior import open_entries
from bnsym.explain.posterior.factor_tables import Cell, FactorTables
from bnsym.explain.posterior.preliminaries import Preliminaries
from bnsym.explain.posterior.result import Result
from bnsym.inference.posterior import Inference, PosteriorRow
from bnsym.inference.table_factors import TableFactors
from bnsym.inference.term_values import Setting
from bnsym.kernel.evaluation import binding
from bnsym.kernel.model import Z
from bnsym.kernel.terms import ONE, Index, Over, P, State, Times, substitute
from bnsym.model import tables
from bnsym.provers.enumeration import EnumerationProof
from bnsym.terms.theta import Theta

_MOST_ROWS = {"brief": 0, "normal": 32, "full": 256}  # of a table that is printed whole
_FIRST, _LAST = 6, 2
_FEW_TERMS, _FEW_NODES = 8, 5
_MOST_IN_A_SENTENCE = 3
_MOST_ZEROS = 12  # terms are added up, which is hard if only some have a power of ten


def is_natural(inference: Inference, options: Options) -> bool:
    """Whether a teacher would enumerate: there are few terms, each is a number, and no table can be dropped."""
    network, plan = inference.network, inference.numerator
    if inference.order or inference.do or network.is_undirected or not (inference.is_numeric and inference.by_sum):
        return False
    if not plan.buckets and options.detail != "brief":  # that is plain Bayes' rule
        return False
    terms = network.size(v for v in inference.nodes if v not in plan.fixed)
    return len(inference.nodes) == len(network.parents) <= _FEW_NODES and terms <= _FEW_TERMS


class EnumerationSolution:
    def __init__(self, proof: EnumerationProof, options: Options) -> None:
        self.proof, self.options, self.network = proof, options, proof.inference.network
        self.result = Result(proof.inference, options)
        self.factors = FactorTables(self.network, proof.factors, options.digits, keeps_zeros=True)
        self.factors.most_zeros = _MOST_ZEROS
        self.targets = [arg.var for arg in proof.question.event]
        self.is_numeric = all(self.network.derived(TableFactors).integers[v] for v in proof.nodes)
        # The terms of an undirected network leave out 1/Z.
        self._summed = Times((Z, proof.joint)) if self.network.is_undirected else proof.joint
        self._totals: dict[tuple[str, ...], Cell] = {}

    def blocks(self) -> Iterator[Block]:
        proof = self.proof
        if self.options.detail != "brief":
            is_in_verdict = open_entries.none_given(proof.inference) and not proof.question.do
            yield from [paragraph("These are its terms:")] if is_in_verdict else self._sum()
            yield self._terms()
        if not self.is_numeric:
            yield from self._in_symbols()
        elif not proof.normalizes:
            yield from self._unnormalized()
        else:
            yield from self._briefly() if self.options.detail == "brief" else self._totalled()

    def _sum(self) -> Iterator[Block]:
        proof, opening = self.proof, Preliminaries(self.proof.inference).intervention()
        if opening:
            yield paragraph("{}", opening)
        if proof.hidden:
            yield paragraph("Sum the joint distribution over {}:", series(map(Index, proof.hidden), most=6))
        else:
            yield paragraph("There is nothing to sum over:")
        yield Display(proofs.equation(proof.main.theorem))
        if self.network.is_undirected and self.options.detail != "brief":
            yield paragraph("The terms leave out {}, which cancels when we normalize.", show(Over(ONE, Z)))

    def _terms(self) -> Table:
        scope = self.proof.ranging + self.proof.hidden
        settings = list(self.factors.settings(scope))
        most = _MOST_ROWS[self.options.detail] // (2 if self._has_open_entries else 1)
        left_out = len(settings) - _FIRST - _LAST if len(settings) > most else 0
        if left_out:
            settings = [*settings[:_FIRST], *settings[-_LAST:]]
        heading = maths.Words("Term")
        if self._has_open_entries:
            product = self.proof.factors.product
            rows = [cells(*(State(v, at[v]) for v in scope), show(substitute(product, binding(at)))) for at in settings]
            table = Table(cells(*map(Index, scope), heading), rows, "c" * len(scope) + "l")
        else:
            table = self.factors.tabulate(scope, heading, [(at, self.factors.remaining(at)) for at in settings])
        if not left_out:
            return table
        gap = cells(*["" for _ in table.header])
        gap[len(scope)] = say("… and {} …", count(left_out, "more term"))
        return table._replace(rows=[*table.rows[:_FIRST], gap, *table.rows[_FIRST:]])

    @cached_property
    def _has_open_entries(self) -> bool:
        if self.network.is_undirected:
            return not all(potential.values for potential in self.network.potentials.values())
        rows = (row for v in self.proof.nodes for row in tables.table(self.network, v))
        return not self.is_numeric and any(isinstance(entry, Theta) for row in rows for entry in row)

    def _total(self, setting: Setting) -> Cell:
        key, factors = tuple(setting[v] for v in self.proof.ranging), self.factors
        if key not in self._totals:
            terms = (factors.remaining({**setting, **hidden}) for hidden in factors.settings(self.proof.hidden))
            self._totals[key] = factors.total(list(map(factors.settled, terms)))
        return self._totals[key]

    def _briefly(self) -> Iterator[Block]:
        proof, factors = self.proof, self.factors
        if self.network.size(proof.ranging) > _MOST_IN_A_SENTENCE:
            yield from self._sum()
            yield from self._normalized()
            return
        totals = map(self._stated, factors.settings(proof.ranging))
        whole = "product of the potentials" if self.network.is_undirected else "joint distribution"
        summing = say("Summing the {} over {}", whole, nodes(proof.hidden, most=6))
        yield paragraph("{} gives {}, which we normalize.", summing if proof.hidden else f"The {whole}", series(totals))
        if not self.result.is_listed:
            yield from self.result.worked_out(lambda row: [])

    def _totalled(self) -> Iterator[Block]:
        proof, factors = self.proof, self.factors
        if proof.hidden and self.network.size(proof.ranging) <= _MOST_ROWS[self.options.detail]:
            yield paragraph("Add up the terms for each {}:", series(map(Index, proof.ranging)))
            totals = [(setting, self._total(setting)) for setting in factors.settings(proof.ranging)]
            yield factors.tabulate(proof.ranging, show(self._summed), totals)
        yield from self._normalized()

    def _stated(self, at: Setting) -> Math:
        """A total. With nothing to sum over it is one product, which is short enough to show."""
        total = self.factors.settled(self._total(at))
        steps = [total.step()]
        if not self.proof.hidden and len(self.proof.nodes) <= _FEW_NODES:
            product = self.factors.remaining(at)
            steps = steps if product.bare else [product.step(), *steps]
        return arithmetic.on_one_line(show(substitute(self._summed, binding(at))), steps)

    def _normalized(self) -> Iterator[Block]:
        def steps(row: PosteriorRow) -> list[Step]:
            shares = [
                self.factors.settled(self._total(row.given | each)) for each in self.factors.settings(self.targets)
            ]
            share = self.factors.settled(self._total(row.given | row.event))
            return [share.over(self.factors.total(shares), row.value)]

        yield paragraph("Normalizing,")
        yield from self.result.worked_out(steps)

    def _unnormalized(self) -> Iterator[Block]:
        def steps(row: PosteriorRow) -> list[Step]:
            value = row.value if isinstance(row.value, Fraction) else None
            return [arithmetic.step(self._total(row.given | row.event).term, value)]

        if self.proof.hidden:
            yield paragraph("Adding up the terms of the joint distribution,")
        yield from self.result.worked_out(steps)

    def _in_symbols(self) -> Iterator[Block]:
        result, given = self.result, self.proof.question.given
        if result.is_whole and (self.options.detail != "brief" or not result.is_listed):
            yield paragraph("Adding up the terms{},", " and normalizing" if self.proof.normalizes else "")
            yield from result.worked_out(lambda row: [])
            yield from open_entries.legend(iter(result.missing))
        is_said = self.options.detail == "full" or (
            self.options.detail == "normal" and not open_entries.none_given(self.proof.inference)
        )
        if given and is_said and open_entries.may_be_undefined(self.proof.inference):
            yield paragraph("The answer holds wherever {}.", proofs.positive(P(given, (), self.proof.question.do)))

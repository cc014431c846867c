"""A posterior by variable elimination: what is dropped and why, the algebra, each new factor, and the answer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from bnsym.document.blocks import Block, Display, Paragraph, Steps, Text
from bnsym.document.options import Options
from bnsym.document.terms import show
from bnsym.document.wording import count, join, paragraph, say, series
from bnsym.explain import factorization, proofs, single_values
from bnsym.explain.posterior import factor_list, open_entries
from bnsym.explain.posterior.calculation import MOST_ENTRIES, Calculation
from bnsym.explain.posterior.factor_tables import FactorTables
from bnsym.explain.posterior.preliminaries import Preliminaries
from bnsym.explain.posterior.result import Result
from bnsym.kernel.terms import Definition, Index, P
from bnsym.kernel.theorem import Theorem
from bnsym.provers.posterior import MOST_NESTED, NamedFactors, PosteriorProof
from bnsym.provers.proof import Proof

_MOST_IN_SHORT = 10  # tables in a working that is part of another solution
_MOST_FACTORS = {"brief": 0, "normal": 8, "full": 40}  # that get their tables


class PosteriorSolution:
    """`by_name` says that the question asks for this method, so that its steps are shown however few they are."""

    def __init__(self, proof: PosteriorProof, options: Options, by_name: bool = False) -> None:
        self.proof, self.result, self.options = proof, Result(proof.inference, options), options
        self.inference, self.network = proof.inference, proof.inference.network
        self.preliminaries, self.calculation = (
            Preliminaries(self.inference),
            Calculation(proof, self.result, options, by_name),
        )
        self.definitions = [each for named in (proof.top, proof.bottom) if named for each in named.definitions]
        self.wants_steps = bool(self.definitions) and (by_name or bool(self.inference.order))

    @property
    def is_long(self) -> bool:
        """Whether even `in_short` would fill a page."""
        sizes = map(self._size, self.definitions)
        return len(self.inference.nodes) > _MOST_IN_SHORT or max(sizes, default=0) > MOST_ENTRIES["normal"]

    @cached_property
    def lacks_numbers(self) -> bool:
        """Whether so many entries are open that tables of arithmetic would be tables of θs."""
        return open_entries.none_given(self.inference) or (not self.result.is_whole and bool(self.result.missing))

    @property
    def needs_names(self) -> bool:
        """Whether the formula is given in named factors. A single sum is written out."""
        return len(self.definitions) > 1 or self.wants_steps or (bool(self.definitions) and not self.lacks_numbers)

    @property
    def formula(self) -> Theorem:
        return self.proof.theorem if self.needs_names else self.proof.without_names()

    def whole(self) -> Iterator[Block]:
        yield self.preliminaries.figure()
        yield from self.blocks()
        yield from open_entries.legend(open_entries.thetas(self.inference))

    def blocks(self) -> Iterator[Block]:
        if self._is_lookup and self.result.rows:
            self.calculation.confirm(self.result.rows[0])
        if self.options.detail == "brief":
            yield from self._briefly()
            return
        is_lookup = self._is_lookup
        remarks = (
            self.preliminaries.shortcuts() if is_lookup else join(" ", [*self.preliminaries.sentences(), *self._plan()])
        )
        if remarks:
            yield Paragraph(remarks)
        if self.lacks_numbers and (self.options.detail != "full" or self.network.is_undirected):
            yield from self._without_numbers(is_lookup)
        elif is_lookup and self.result.ranging:
            yield from self.calculation.whole_table()
        elif is_lookup and self.proof.theorem.right != self.proof.question:
            yield self.calculation.line()
        elif not is_lookup:
            yield from self._with_numbers()
        has_proviso = _has_ones(self.proof.main) and bool(proofs.conditions(self.proof.main.theorem))
        goes_without_saying = open_entries.none_given(self.inference) and self.options.detail != "full"
        is_said = self.proof.given and not (is_lookup or has_proviso or goes_without_saying)
        if is_said and open_entries.may_be_undefined(self.inference):
            yield paragraph("The answer holds wherever {}.", proofs.positive(P(self.proof.given, (), self.proof.do)))

    @property
    def states_joint(self) -> bool:
        """Whether the working writes the joint distribution out, or would if that were not already known."""
        main = self.proof.main
        is_worked = self.options.detail != "brief" and not self._is_lookup
        return is_worked and _has_ones(main) and factorization.states_joint(main)

    @property
    def _is_lookup(self) -> bool:
        """Whether the answer is an entry of a table, which needs no algebra."""
        return self.options.detail != "full" and isinstance(self.proof.theorem.right, P)

    def in_short(self, given: dict[str, Sequence[Block]]) -> Iterator[Block]:
        """Of a single event: each new factor, and the value. `given` has the factors that still stand from before."""
        if remarks := self.preliminaries.shortcuts():
            yield Paragraph(remarks)
        if line := single_values.with_its_formula(self.proof, self.options):
            yield Display(line)
            return
        for part, factors in self._eliminations():
            for n, definition in enumerate(self._named_on_the_way(factors.named)):
                factor: Sequence[Block] = [
                    paragraph("Let {}.", proofs.definition(part.theorem, definition.name)),
                    factors.table(n),
                ]
                if given.get(definition.name) != factor:
                    given[definition.name] = factor
                    yield from factor
        yield self.calculation.line(in_full=True)

    def _briefly(self) -> Iterator[Block]:
        proof, result = self.proof, self.result
        if remarks := self.preliminaries.shortcuts():
            yield Paragraph(remarks)
        if self.wants_steps or (self.needs_names and (self.lacks_numbers or not result.is_whole)):
            for named in filter(None, (proof.top, proof.bottom)):
                if named.definitions:
                    yield factor_list.table(proof, named, [], may_skip=not self.lacks_numbers and result.is_whole)
            yield factor_list.largest(proof)
        elif self.lacks_numbers or (result.missing and result.is_listed):
            return
        elif len(self.definitions) > MOST_NESTED:
            yield paragraph("This is found by variable elimination, summing out {}.", self.preliminaries.order())
            if result.ranging:
                yield from result.worked_out(lambda row: [])
            return
        elif made := [*self._named_on_the_way(proof.top), *(proof.bottom.definitions if proof.bottom else ())]:
            yield paragraph("Let {}. Then", series(proofs.definition(proof.theorem, each.name) for each in made))
        if self.lacks_numbers or not result.is_whole:
            return
        if result.ranging:
            if proof.theorem.right != proof.question:
                yield Display(proofs.equation(proof.theorem))
            if not result.is_listed:
                yield from self.calculation.whole_table()
        elif not isinstance(proof.theorem.right, P):
            yield self.calculation.line()

    def _plan(self) -> Iterator[Text]:
        proof = self.proof
        if self.network.is_undirected and not proof.evidence and not (proof.given and self.options.detail == "full"):
            each = series(Index(v) for v in self.preliminaries.targets)
            yield say("We find {} for each {} up to a constant, and normalize.", show(proof.main.theorem.left), each)
        elif proof.bayes and self.options.detail != "full" and not proof.evidence:
            each = series(Index(v) for v in self.preliminaries.targets)
            yield say("By Bayes' rule, we find {} for each {} and normalize.", show(proof.main.theorem.left), each)
        if len(proof.top.definitions) > 1 and not self.inference.order and not self.lacks_numbers:
            yield say("We sum out {}.", self.preliminaries.order())

    def _bayes_rule(self) -> Iterator[Block]:
        if self.proof.bayes and ((self.options.detail == "full" and self.proof.given) or self.proof.evidence):
            yield paragraph("By Bayes' rule," if self.proof.given else "Probabilities sum to one, so")
            yield Display(proofs.equation(self.proof.bayes))
            if self.proof.evidence:
                yield paragraph("Start with the numerator.")

    def _algebra(self, proof: Proof, is_first: bool) -> Iterator[Block]:
        """Where a table sums to one, the joint distribution is stated and the sum is shown. The steps come last."""
        detail, constant = self.options.detail, say("the factors that will cancel")
        if not is_first:
            yield paragraph("The denominator goes the same way.")
        elif _has_ones(proof):
            is_known = factorization.is_known(self.options)
            yield from factorization.blocks(proof, detail, is_known, constant=constant, qed=False)
            return
        else:
            yield from proofs.constant_blocks(proof.theorem, constant)
        yield proofs.steps(proof, detail, qed=False)

    def _without_numbers(self, is_lookup: bool) -> Iterator[Block]:
        proof, result = self.proof, self.result
        in_steps = self.wants_steps and not is_lookup and factor_list.has_room_for_steps(proof)
        yield from self._bayes_rule()
        if in_steps:
            yield factor_list.two_steps(proof.top)
        for part, named in [] if is_lookup else self._parts():
            is_nested = self.needs_names and len(named.definitions) <= MOST_NESTED
            yield from self._algebra(part if is_nested else proof.before_summing(part), part is proof.main)
            if in_steps:
                yield from factor_list.step_by_step(proof)
            elif named.definitions and self.needs_names:
                if part is proof.main:
                    yield factor_list.method(named)
                yield factor_list.table(proof, named, proof.constant, may_skip=False)
        if in_steps and len(proof.top.elimination.remaining) > 1 and proof.ratio:
            yield paragraph("Joining the factors that are left gives {}.", proofs.equation(proof.main.theorem))
        if proof.ratio and (proof.constant or proof.evidence or result.is_whole or self.needs_names):
            yield self.calculation.normalizing()
            yield Display(proofs.equation(self.formula))
        elif proof.ratio:
            yield paragraph("Normalizing this gives the answer.")
        if self.needs_names:
            yield factor_list.largest_step(proof) if in_steps else factor_list.largest(proof)
        if result.is_whole and (self.needs_names or not result.is_listed):
            yield paragraph("In terms of the tables' entries,")
            yield from result.worked_out(lambda row: [])

    def _with_numbers(self) -> Iterator[Block]:
        proof, calculation, result = self.proof, self.calculation, self.result
        yield from self._bayes_rule()
        *blocks, final = (
            block
            for part, factors in self._eliminations()
            for block in (*self._algebra(part, part is proof.main), *self._new_factors(part, factors))
        )
        yield from blocks
        if isinstance(final, Steps) and not proof.bayes and not result.ranging:
            yield calculation.continuing(final)
            return
        if not isinstance(final, Steps) or final.steps:
            yield final
        if len(self.definitions) > 1 and (self.wants_steps or self.options.detail == "full"):
            yield factor_list.largest(proof)
        if proof.ratio:
            yield calculation.normalizing()
        if not result.ranging:
            yield calculation.line()
            return
        if proof.ratio:
            yield Display(proofs.equation(proof.ratio))
        yield from calculation.whole_table()

    def _parts(self) -> list[tuple[Proof, NamedFactors]]:
        proof = self.proof
        return [(proof.main, proof.top), *([(proof.evidence, proof.bottom)] if proof.evidence and proof.bottom else [])]

    def _eliminations(self) -> list[tuple[Proof, FactorTables]]:
        tables = filter(None, (self.calculation.top, self.calculation.bottom))
        return [(part, factors) for (part, _), factors in zip(self._parts(), tables)]

    def _named_on_the_way(self, named: NamedFactors) -> Sequence[Definition]:
        """A last sum that is the whole answer needs no name."""
        return named.definitions[:-1] if self.proof.ends_in_sum else named.definitions

    def _new_factors(self, proof: Proof, factors: FactorTables) -> Iterator[Block]:
        detail, named = self.options.detail, factors.named
        made, is_nested = self._named_on_the_way(named), len(named.definitions) <= MOST_NESTED
        is_too_many = len(made) > _MOST_FACTORS[detail]
        if is_too_many or (made and self.lacks_numbers):
            may_skip = detail != "full" and self.result.is_whole
            yield factor_list.table(self.proof, named, self.proof.constant, may_skip)
        for n, definition in enumerate([] if is_too_many else made):
            if not is_nested:
                yield Display(proofs.definition(proof.theorem, definition.name))
            size = self._size(definition)
            if size <= MOST_ENTRIES[detail]:
                yield factors.table(n)
            else:
                yield paragraph("{} has {}, too many to print.", show(definition.call), count(size, "entry", "entries"))

    def _size(self, definition: Definition) -> int:
        return self.network.size(index.var for index in definition.args)


def _has_ones(proof: Proof) -> bool:
    """Whether a table sums to one on the way."""
    marginals = proof.find("marginals")
    return any(each.find("sum to one") for each in (proof, *(marginals.lemmas if marginals else ())))

"""A likeliest setting by elimination: the algebra, each factor with its winners, the way back, and the probability."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property

from bnsym.document import maths, numbers
from bnsym.document.blocks import Block, Display, Table, Text
from bnsym.document.maths import EQUALS, Math, Variable
from bnsym.document.options import Options
from bnsym.document.terms import show
from bnsym.document.wording import agree, cells, count, join, nodes, paragraph, say
from bnsym.explain import arithmetic, proofs, single_values
from bnsym.explain.likeliest import result
from bnsym.explain.likeliest.winners import Winners, way_back
from bnsym.explain.posterior.calculation import MOST_ENTRIES
from bnsym.explain.posterior.factor_tables import Cell, FactorTables
from bnsym.explain.values import plainest
from bnsym.kernel.evaluation import binding
from bnsym.kernel.model import Z
from bnsym.kernel.records import require
from bnsym.kernel.terms import Definition, Index, Max, Over, P, Sum, Term, Times, substitute
from bnsym.provers.likeliest import LikeliestProof
from bnsym.provers.posterior import MOST_NESTED
from bnsym.provers.proof import Proof

_MOST_FACTORS = {"brief": 0, "normal": 8, "full": 40}  # that get their tables
_MOST_IN_A_LINE = 3  # tables
_MOST_ROWS, _FIRST, _LAST = 16, 8, 4


class LikeliestSolution:
    def __init__(self, proof: LikeliestProof, options: Options) -> None:
        self.proof, self.options = proof, options
        self.maximization, self.network = proof.maximization, proof.network
        self.evidence = self.maximization.evidence

    def blocks(self) -> Iterator[Block]:
        is_brief = self.options.detail == "brief"
        if not self.maximization.is_numeric:
            yield from self._algebra()
            yield self._factor_list(may_skip=False)
            yield from self.way_back_in_general(self.proof.maxima)
            return
        if is_brief:
            yield paragraph("This is found by {}.", self._order())
        else:
            yield from self._algebra()
            yield from self._factors()
        yield from self.probability(self._tables.remaining({}) if self._is_worked else None)
        yield from result.table(self.maximization, self.options)

    def opening(self) -> list[Text]:
        """What is maximized, what is summed, and what is dropped."""
        evidence, remarks = self.evidence, []
        if evidence.forced:
            tables = agree(len(evidence.forced), "its table", "their tables")
            remarks.append(say("Setting {} takes {} out of the joint distribution.", nodes(evidence.forced), tables))
        if evidence.given:
            template = "The posterior is {} divided by a constant, so both are largest at the same setting."
            remarks.append(say(template, show(self.proof.joint.theorem.left)))
        asked = set(self.maximization.asked)
        if others := [v for v in evidence.unobserved if v not in asked]:
            template = agree(
                len(others),
                "{} is not asked about, so it is summed out, before any maximum is taken.",
                "{} are not asked about, so they are summed out, before any maximum is taken.",
            )
            remarks.append(say(template, nodes(others, most=6)))
        return remarks

    def way_back_in_general(self, maxima: Sequence[Definition]) -> Iterator[Block]:
        """With no numbers: each node's best state, as a function of those that were chosen before it."""
        yield paragraph("Then go back. Each state is chosen given those that were chosen before it:")
        for _, _, body in reversed(maxima[-_MOST_ROWS:]):
            if isinstance(body, Max):
                best = maths.MaximumOver(body.indices, show(body.body), "arg max")
                yield Display(maths.row(maths.joined(maths.COMMA, body.indices), EQUALS, best))
        if len(maxima) > _MOST_ROWS:
            yield paragraph("The other {} go the same way.", count(len(maxima) - _MOST_ROWS, "choice"))

    def probability(self, largest: Cell | None = None) -> Iterator[Block]:
        """Of one likeliest setting. `largest` is the maximum as the working above left it."""
        maximization, proof = self.maximization, self.proof
        require(largest is None or largest.value == maximization.joint, "the factors come to another maximum")
        at = binding(maximization.settings[0])
        top = self._number(maximization.joint)
        worked = [largest.step()] if largest and not largest.bare else []
        steps = worked
        if self.evidence.given or self.network.is_undirected:
            joint = self._unnormalized(substitute(proof.joint.theorem.left, at))
            at_best = arithmetic.on_one_line(joint, [*worked, arithmetic.step(top, maximization.joint)])
            yield from self._with_the_evidence(say("The maximum is {}.", at_best))
            steps = [arithmetic.step(_quotient(top, self._number(maximization.total)), maximization.value)]
        finished = arithmetic.finished(steps, maximization.value, self.options, boxed=True)
        yield Display(arithmetic.on_one_line(show(substitute(proof.question, at)), finished))

    def _unnormalized(self, p: Term) -> Math:
        """The products of potentials leave out 1/Z."""
        return show(Times((Z, p)) if self.network.is_undirected and p != Z else p)

    def _with_the_evidence(self, opening: Text) -> Iterator[Block]:
        """What the maximum is divided by: the probability of the evidence, or Z."""
        proof, options, total = self.proof, self.options, self.maximization.total
        evidence, named = P(self.evidence.given, (), self.evidence.do), proof.bottom
        divisor = self._unnormalized(evidence if evidence.event else Z)
        stated = arithmetic.on_one_line(divisor, [arithmetic.step(self._number(total), total)])
        if options.detail == "full" and named.definitions and self._fits(named.definitions):
            yield paragraph("{} To find {}, sum over every unobserved node:", opening, divisor)
            yield proofs.steps(proof.evidence, "normal", qed=False)
            tables = FactorTables(self.network, named, options.digits)
            for n, definition in enumerate(named.definitions):
                yield from self._defined(proof.evidence, definition, len(named.definitions))
                yield tables.table(n)
            last = tables.remaining({})
            require(last.value == total, "the factors come to another total")
            steps = [tables.settled(last).step()] if last.bare else [last.step(), tables.settled(last).step()]
            yield paragraph("So {}, and", arithmetic.on_one_line(divisor, steps))
            return
        is_short = len(named.elimination.nodes) <= _MOST_IN_A_LINE and not (evidence.do or self.network.is_undirected)
        line = single_values.worked(self.network, evidence, options) if is_short and options.detail != "brief" else None
        if line or not named.definitions:
            yield paragraph("{} The evidence has probability {}. So", opening, line or stated)
        else:
            yield paragraph("{} With sums in place of the maxima, {}. So", opening, stated)

    def _order(self) -> Text:
        summed, maximized = (
            nodes([index.var for each in some for index in _taken_out(each)], most=6)
            for some in (self.proof.sums, self.proof.maxima)
        )
        if summed:
            return say("summing out {}, and then maximizing over {}", summed, maximized)
        return say("maximizing over {}", maximized)

    def _algebra(self) -> Iterator[Block]:
        if remarks := self.opening():
            yield paragraph("{}", join(" ", remarks))
        yield proofs.steps(self.proof.main, self.options.detail, qed=False)

    def _factors(self) -> Iterator[Block]:
        proof = self.proof
        if not self._is_worked:
            yield self._factor_list(may_skip=True)
            yield paragraph(
                "Each maximum notes which state won it. Going back through them, from the last, gives the setting."
            )
            return
        for n, definition in enumerate(proof.top.definitions):
            is_sum = n < len(proof.sums)
            yield from self._defined(proof.main, definition, len(proof.sums if is_sum else proof.maxima))
            yield self._tables.table(n) if is_sum else self._maxima[n - len(proof.sums)].block()
        yield from way_back(self._maxima, self.maximization.settings)

    def _defined(self, proof: Proof, definition: Definition, among: int) -> Iterator[Block]:
        """A few are defined by the braces in the algebra."""
        if among > MOST_NESTED:
            yield Display(proofs.definition(proof.theorem, definition.name))

    def _factor_list(self, may_skip: bool) -> Table:
        def row(definition: Definition) -> list[Text]:
            (index,) = _taken_out(definition)
            defined = proofs.definition(self.proof.main.theorem, definition.name)
            return cells(Variable(index.var), defined, f"{self._size(definition):,}")

        made = self.proof.top.definitions
        if may_skip and len(made) > _MOST_ROWS:
            gap = cells("…", f"({len(made) - _FIRST - _LAST:,} more)", "")
            rows = [*map(row, made[:_FIRST]), gap, *map(row, made[-_LAST:])]
        else:
            rows = list(map(row, made))
        return Table(cells("Take out", "New factor", "Entries"), rows, "llr")

    @cached_property
    def _maxima(self) -> list[Winners]:
        named, first = self.proof.top, len(self.proof.sums)
        return [
            Winners(self._tables, definition, len(named.elimination.nodes) + n, named.elimination.buckets[n].inputs)
            for n, definition in enumerate(self.proof.maxima, first)
        ]

    @cached_property
    def _is_worked(self) -> bool:
        """Whether each new factor is printed with its entries."""
        return self._fits(self.proof.top.definitions)

    def _fits(self, made: Sequence[Definition]) -> bool:
        detail = self.options.detail
        return len(made) <= _MOST_FACTORS[detail] and all(self._size(each) <= MOST_ENTRIES[detail] for each in made)

    @cached_property
    def _tables(self) -> FactorTables:
        return FactorTables(self.network, self.proof.top, self.options.digits)

    def _number(self, value: Fraction) -> Term:
        if self._is_worked:
            return self._tables.number(value)
        return plainest(value, self.options.digits + numbers.GUARD_DIGITS)

    def _size(self, definition: Definition) -> int:
        return self.network.size(index.var for index in definition.args)


def _quotient(top: Term, bottom: Term) -> Term:
    """To divide by a fraction, turn it over."""
    return Times((top, Over(bottom.bottom, bottom.top))) if isinstance(bottom, Over) else Over(top, bottom)


def _taken_out(definition: Definition) -> tuple[Index, ...]:
    return definition.body.indices if isinstance(definition.body, Sum | Max) else ()

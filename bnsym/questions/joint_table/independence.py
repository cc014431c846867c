"""`X _|_ Y | Z` in a joint table: whether P(x, y | z) = P(x | z) P(y | z) wherever the condition can happen."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from bnsym.answers import certificates
from bnsym.answers.answer import Scope
from bnsym.answers.yes_or_no import YesOrNo
from bnsym.document import maths
from bnsym.document.blocks import Block, Display, Gallery, Step, Table, Text
from bnsym.document.maths import Math
from bnsym.document.options import Options
from bnsym.document.terms import show
from bnsym.document.wording import agree, cells, paragraph, say, series
from bnsym.errors import BnsymError
from bnsym.explain import arithmetic, values
from bnsym.explain.joint_tables import MOST_ROWS, TableWorking, at_states, named
from bnsym.inference.joint_independence import ComparedCase, compared_cases
from bnsym.inference.term_values import DeclaredValues
from bnsym.kernel.evaluation import states_of
from bnsym.kernel.independence import Independence
from bnsym.kernel.terms import Arg, Index, P, State, Term, Times, indices
from bnsym.language import resolve
from bnsym.language.statements import IndependenceAtValue, Mention
from bnsym.model.network import Network


class TableIndependence(YesOrNo):
    """With symbols, it holds only if it does whatever their values."""

    kind = "independence"
    uses_tables = verdict_stands_alone = True

    def __init__(self, network: Network, x: Sequence[str], y: Sequence[str], given: Sequence[Arg]) -> None:
        self.network, self.x, self.y, self.given = network, x, y, [arg.var for arg in given]
        self._condition = tuple(given)
        self._both, *self._each = (P(indices(some), self._condition) for some in ([*x, *y], x, y))
        self._rows = compared_cases(network, x, y, given)
        unequal = [row for row in self._rows if row.is_equal is False]
        self._witness = next((row for row in unequal if row.is_numeric), unequal[0]) if unequal else None
        self.holds = not unequal

    def question(self) -> Text:
        return self.asking(self._claim)

    def verdict(self, options: Options) -> Text:
        if self._witness is None:
            equation = maths.row(show(self._both), maths.EQUALS, show(Times(tuple(self._each))))
            where = " wherever the condition can happen" if self._impossible or self._has_symbols else ""
            reason = say("In every case, {}{}.", equation, where if self.given else "")
            return self.answered(self._claim, reason)
        both, *each = self._at(self._witness)
        tables, product = DeclaredValues(self.network), Times(tuple(each))
        sides = (values.stated(show(side), tables.of(side, {}), options) for side in (both, product))
        reason = say("{}, but {}.", *sides)
        return self.answered(self._claim, reason, "No." if self._witness.is_numeric else "Not in general.")

    def working(self, options: Options) -> Iterator[Block]:
        if options.detail == "brief":
            return
        working = TableWorking(self.network, options)
        if self._witness:
            yield from self._one_case(working, self._witness)
            return
        yield paragraph("Add up the entries to get the marginals.")
        marginals = [block for p in _joints(self._both, *self._each) for block in working.marginal(p)]
        yield from (block for block in marginals if not isinstance(block, Table))
        if tables := [block for block in marginals if isinstance(block, Table)]:
            yield Gallery(tables)
        if impossible := self._impossible:
            zeros = (maths.row(show(p), maths.EQUALS, maths.Numeral("0")) for p in impossible)
            there = agree(len(impossible), "that condition", "those conditions")
            yield paragraph("Since {}, there is nothing to check under {}.", series(zeros, most=4), there)
        yield from self._every_case(working)

    def fields(self, options: Options) -> dict[str, object]:
        found = {"x": self.x, "y": self.y, "given": self.given, "holds": self.holds, "ground": "joint table"}
        return found | {"values": states_of(self._condition), "at": self._witness and self._witness.setting}

    def certificate(self) -> dict[str, object]:
        return certificates.of_model(self.network) | certificates.declared_values(self.network, ())

    def _one_case(self, working: TableWorking, row: ComparedCase) -> Iterator[Block]:
        both, *each = self._at(row)
        yield paragraph("One case in which the two differ is enough. Adding up the entries,")
        for joint in _joints(both, *each):
            yield from working.marginal(joint)
        yield paragraph("So")
        sides: list[Term] = [both, Times(tuple(each))]
        for side, steps in zip(sides, self._sides(working, row, working.ratio)):
            if self._condition or side != both:  # which was just found, or is in the table
                yield Display(arithmetic.on_one_line(show(side), steps))

    def _every_case(self, working: TableWorking) -> Iterator[Block]:
        rows = [row for row in self._rows if row.is_equal]
        shown, ranging = rows[: MOST_ROWS[working.options.detail]], [*self._condition, *self._both.event]
        columns = [arg for arg in ranging if isinstance(arg, Index)]
        body = []
        for row in shown:
            states = (named(self.network, State(index.var, row.setting[index.var])) for index in columns)
            body.append(cells(*states, *map(arithmetic.in_a_cell, self._sides(working, row, working.number))))
        if self._condition:
            yield paragraph(
                "Dividing by {} gives the conditionals. The two sides agree in every row.", show(P(self._condition))
            )
        else:
            yield paragraph("The two sides then agree in every row.")
        yield Table(cells(*columns, show(self._both), show(Times(tuple(self._each)))), body, "c" * len(columns) + "ll")
        if len(shown) < len(rows):
            yield paragraph(f"These are the first {len(shown):,} of {len(rows):,} rows. The rest agree too.")

    def _sides(self, working: TableWorking, row: ComparedCase, factor: Callable[[P], Term]) -> list[list[Step]]:
        """The arithmetic of the joint probability, and of the product."""
        both, *each = self._at(row)
        product = Times(tuple(each))
        terms = (both, working.ratio(both)), (product, Times(tuple(map(factor, each))))
        return [working.down_to(numbers, working.value(side)) for side, numbers in terms]

    def _at(self, row: ComparedCase) -> list[P]:
        return [at_states(p, row.setting) for p in (self._both, *self._each)]

    @property
    def _impossible(self) -> list[P]:
        conditions = (at_states(P(self._condition), row.setting) for row in self._rows if row.is_equal is None)
        return list(dict.fromkeys(conditions))

    @property
    def _has_symbols(self) -> bool:
        return not all(row.is_numeric for row in self._rows)

    @property
    def _claim(self) -> Math:
        return maths.Independent(maths.variables(self.x), maths.variables(self.y), maths.capitals(self._condition))


def _joints(*conditionals: P) -> list[P]:
    """Those that they are ratios of, the smallest first."""
    found = [P(p.event + p.given) for p in (*conditionals[1:], conditionals[0])]
    return [P(conditionals[0].given), *found] if conditionals[0].given else found


def ask(scope: Scope, claim: Independence | IndependenceAtValue, prove: bool, method: str = "") -> TableIndependence:
    if method:
        fix = "Leave out by and its method."
        raise BnsymError("a joint table has no graph, so an independence is decided in its numbers", fix, about=method)
    mentions = [each if isinstance(each, Mention) else Mention(each) for each in claim.given]
    x, y, _ = resolve.node_sets(scope.network, claim.x, claim.y, [mention.name for mention in mentions])
    answer = TableIndependence(scope.network, x, y, *resolve.arguments(scope.network, mentions))
    answer.set_claimed(prove)
    return answer

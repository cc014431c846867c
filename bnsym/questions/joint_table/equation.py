"""An equation with a ?, decided in the numbers of a joint table."""

from __future__ import annotations

from collections.abc import Iterator

from bnsym.answers.answer import Scope
from bnsym.answers.yes_or_no import YesOrNo
from bnsym.document import maths
from bnsym.document.blocks import Block, Display, Table, Text
from bnsym.document.maths import Math
from bnsym.document.options import Options
from bnsym.document.terms import show, show_equation
from bnsym.document.wording import cells, paragraph, say
from bnsym.errors import BnsymError
from bnsym.explain import arithmetic, values
from bnsym.explain.claims.counterexamples import MOST_WRITTEN
from bnsym.explain.joint_tables import MOST_ROWS, TableWorking, named
from bnsym.inference.posterior import Exact
from bnsym.inference.term_values import DeclaredValues, Setting, free_settings, width
from bnsym.kernel.evaluation import binding
from bnsym.kernel.terms import Index, P, State, Term, substitute
from bnsym.language.statements import Expression
from bnsym.model.network import Network
from bnsym.questions.shared import claims
from bnsym.terms import shapes


class TableEquation(YesOrNo):
    """It must hold exactly, at each setting of its bare nodes at which both sides are defined."""

    kind = "equation"
    uses_tables = True

    def __init__(self, network: Network, left: Term, right: Term, claimed: bool) -> None:
        self.network, self.left, self.right = network, left, right
        self._tables = DeclaredValues(network)
        self._equal: list[Setting] = []
        self._unequal: Setting | None = None
        for at in free_settings(network, [left, right], network.states.__getitem__):
            try:
                is_equal = self._tables.are_equal(left, right, at)
            except ZeroDivisionError:
                continue
            if not is_equal:
                self._unequal = at
                break
            self._equal.append(at)
        self.holds = self._unequal is None
        self.set_claimed(claimed)
        if self.holds and not self._equal:
            raise BnsymError("this equation has no value, as it divides by zero or conditions on something impossible")

    def question(self) -> Text:
        return say("Show that {}." if self.claimed else "Is {} in this table?", self._claim)

    def verdict(self, options: Options) -> Text:
        if self._unequal is not None:
            sides = self._sides(self._unequal)
            left, right = (values.marked(values.shown(self._value(side), options)) for side in sides)
            where = say(" at {}", maths.joined(maths.COMMA, map(State._make, self._unequal.items())))
            template = "The left side is {}{}, but the right side is {}."
            reason = say(template, left, where if self._unequal else "", right)
        elif self._equal[0]:
            reason = say("The two sides agree wherever both are defined.")
        else:
            reason = say("Both sides are {}.", values.marked(values.shown(self._value(self.left), options)))
        return self.answered(self._claim, reason, "No.")

    def working(self, options: Options) -> Iterator[Block]:
        at = self._equal[0] if self._unequal is None else self._unequal
        if options.detail == "brief" or any(width(self.network, side) > MOST_WRITTEN for side in self._sides(at)):
            return
        working = TableWorking(self.network, options)
        written = [shapes.written_out(self.network.states, side, {}) for side in self._sides(at)]
        yield from working.lines(p for side in written for _, p in shapes.probabilities(side))
        for side in self._sides(at):
            if shapes.probabilities(side) and not isinstance(side, P):
                filled = values.shortened(self._tables.filled(side, {}), options)
                yield Display(arithmetic.on_one_line(show(side), working.down_to(filled, self._value(side))))
        if self.holds and len(self._equal) > 1:
            yield paragraph("The other cases go the same way.")
            yield self._table(options)

    def fields(self, options: Options) -> dict[str, object]:
        return {"holds": self.holds, "ground": "tables", "derivation": None, "at": self._unequal}

    def _table(self, options: Options) -> Table:
        rows = [
            cells(
                *(named(self.network, State(*pair)) for pair in at.items()),
                *(values.marked(values.shown(self._value(side), options)) for side in self._sides(at)),
            )
            for at in self._equal[: MOST_ROWS[options.detail]]
        ]
        columns = list(map(Index, self._equal[0]))
        return Table(cells(*columns, show(self.left), show(self.right)), rows, "c" * len(columns) + "ll")

    def _sides(self, at: Setting) -> list[Term]:
        return [substitute(side, binding(at)) for side in (self.left, self.right)]

    def _value(self, side: Term) -> Exact:
        return self._tables.of(side, {})

    @property
    def _claim(self) -> Math:
        return show_equation(self.left, self.right)


def ask(scope: Scope, left: Expression, right: Expression, prove: bool) -> TableEquation:
    """Beside a number, a bare node means true, as it does in an entry."""
    reading = claims.read_as_true(scope.network, [left, right]) or claims.read(scope.network, [left, right])
    return TableEquation(scope.network, reading.terms[0], reading.terms[1], prove)

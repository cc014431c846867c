"""A joint table as an exercise states it, and the sums of its entries that answer a question."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction

from bnsym.document import maths, numbers
from bnsym.document.blocks import Block, Display, Gallery, Paragraph, Step, Table
from bnsym.document.maths import Math, Outcome
from bnsym.document.options import Options
from bnsym.document.terms import show
from bnsym.document.wording import cells, count, paragraph, say
from bnsym.explain import arithmetic, givens, proofs, values
from bnsym.inference.posterior import Exact
from bnsym.inference.term_values import DeclaredValues
from bnsym.kernel.evaluation import binding, settings, states_of
from bnsym.kernel.terms import Arg, Index, Over, P, State, Term, Value, indices
from bnsym.model.network import Network
from bnsym.model.states import truth_pair
from bnsym.provers.joint_tables import TableSums
from bnsym.terms.numerals import as_typed
from bnsym.terms.shapes import replaced

MOST_ROWS = {"brief": 16, "normal": 36, "full": 256}  # of a table that a solution prints
_MOST_IN_A_HEADING = 5  # nodes of a table whose marginals are headed by their Σ
_MOST_ADDED = 64  # entries of a sum that is written out, if only by its ends


def statement(network: Network, before: Network | None, options: Options) -> list[Block]:
    """Unless it is as it was `before`. A student's paper has it however large."""
    if before and before.joint == network.joint:
        return []
    if network.size(network.parents) > MOST_ROWS["full"] and not options.questions_only:
        return []
    opening = say("From here on, use this table instead." if before else "Use this joint distribution.")
    signs = [] if before else givens.signs(network, list(network.parents))
    return [Paragraph(opening + signs), Gallery([table(network, options)])]


def table(network: Network, options: Options) -> Table:
    entries = network.derived(_entries)
    scope = network.require_joint().scope
    as_fractions = any(isinstance(entry, Fraction) and not numbers.is_decimal(entry) for entry in entries.values())
    rows = []
    for key, entry in entries.items():
        states = (named(network, State(*pair)) for pair in zip(scope, key))
        rows.append(cells(*states, maths.Row(givens.entry(entry, as_fractions, options))))
    return Table(cells(*indices(scope), show(P(indices(scope)))), rows, "c" * (len(scope) + 1))


def named(network: Network, state: State) -> Math:
    """For a column that is headed by its node."""
    return state if truth_pair(network.states[state.var]) else Outcome(*state)


def _entries(network: Network) -> dict[tuple[str, ...], Fraction | Term]:
    joint = network.require_joint()
    return dict(zip(network.settings(joint.scope), joint.values(network.states)))


class TableWorking:
    """Each sum must come to the value that elimination finds."""

    def __init__(self, network: Network, options: Options) -> None:
        self.network, self.options, self.scope = network, options, network.require_joint().scope
        self.sums, self._values = TableSums(network, self.scope), DeclaredValues(network)

    def value(self, term: Term) -> Exact:
        return self._values.of(term, {})

    def number(self, p: P) -> Term:
        """Its value, as it goes into further arithmetic."""
        return self._filled(p) if self.is_entry(p) and not p.given else values.as_worked(self.value(p), self.options)

    def is_entry(self, joint: P) -> bool:
        return {arg.var for arg in joint.event} == set(self.scope)

    def step(self, term: Term, value: Exact | None) -> Step:
        return arithmetic.step(term, value if isinstance(value, Fraction) else None)

    def down_to(self, term: Term, value: Exact) -> list[Step]:
        """The arithmetic, and then its value unless that says the same."""
        first, last = self.step(term, value), self.step(values.as_worked(value, self.options), value)
        if first.sign != maths.EQUALS:
            last = last._replace(sign=first.sign)
        return [last] if first.math == last.math else [first, last]

    def lines(self, probabilities: Iterable[P]) -> Iterator[Block]:
        """Works out each of them, which are at states, and says nothing twice."""
        done: set[frozenset[Arg]] = set()
        for p in dict.fromkeys(probabilities):
            for args in filter(None, (p.event + p.given, p.given)):
                if frozenset(args) not in done:
                    done.add(frozenset(args))
                    yield from self.marginal(P(args))
            if p.given and self.value(P(p.given)) != 0:
                steps = [proofs.conclusion(self.sums.as_ratio(p), []), *self.down_to(self.ratio(p), self.value(p))]
                yield Display(arithmetic.on_one_line(show(p), steps))

    def ratio(self, p: P) -> Term:
        """Of a probability at states, in the values of its numerator and its denominator."""
        return Over(self.number(P(p.event + p.given)), self.number(P(p.given))) if p.given else self.number(p)

    def adding_up(self, joint: P) -> list[Step]:
        """Of a joint probability at states: its entries, if there are a few to add."""
        if self.is_entry(joint) or self._terms(joint) > _MOST_ADDED:
            return []
        filled = self.sum_of_entries(joint)
        return [] if isinstance(filled, Value) else [self.step(filled, self.value(joint))]

    def sum_of_entries(self, joint: P) -> Term:
        """Or its value, if they are too many."""
        return self.number(joint) if self._terms(joint) > _MOST_ADDED else self._filled(self.sums.entries(joint))

    def marginal(self, joint: P) -> Iterator[Block]:
        """One line, or a table with a row for each setting of the nodes that range. Nothing, if it is in the table."""
        if self.is_entry(joint):
            return
        ranging = [arg for arg in joint.event if isinstance(arg, Index)]
        heading = self._heading(joint)
        if not ranging:
            yield Display(arithmetic.on_one_line(heading, self._added(joint)))
            return
        size = self.network.size(index.var for index in ranging)
        if size > MOST_ROWS[self.options.detail]:
            yield paragraph("{} has {}, too many to print.", heading, count(size, "entry", "entries"))
            return
        rows = []
        for at in settings(self.network.states, ranging):
            steps = self._added(at_states(joint, states_of(at.values())))
            states = (named(self.network, state) for state in at.values() if isinstance(state, State))
            rows.append(cells(*states, arithmetic.in_a_cell(steps)))
        yield Table(cells(*ranging, heading), rows, "c" * len(ranging) + "l")

    def _heading(self, joint: P) -> Math:
        if len(self.scope) > _MOST_IN_A_HEADING or any(arg.var in self.sums.events for arg in joint.event):
            return show(joint)
        return maths.row(show(joint), maths.EQUALS, show(self.sums.summed(joint).right))

    def _added(self, joint: P) -> list[Step]:
        steps, last = self.adding_up(joint), self.step(self.number(joint), self.value(joint))
        return [*(step for step in steps if step.math != last.math), last]

    def _terms(self, joint: P) -> int:
        return self.network.size(set(self.scope).difference(arg.var for arg in joint.event))

    def _filled(self, term: Term) -> Term:
        entries = self.network.derived(_entries)

        def entry(part: Term) -> Term | None:
            if not isinstance(part, P):
                return None
            setting = states_of(part.event)
            return as_typed(entries[tuple(setting[v] for v in self.scope)])

        return replaced(term, entry)


def at_states(p: P, setting: dict[str, str]) -> P:
    at = binding(setting)
    return P(*(tuple(at.get(arg, arg) for arg in args) for args in (p.event, p.given)))

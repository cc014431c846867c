"""The arithmetic of an elimination, entry by entry. Each line is true as shown: ≈ wherever anything is rounded."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from bnsym.document import maths, numbers
from bnsym.document.blocks import Step, Table
from bnsym.document.maths import Math
from bnsym.document.terms import show
from bnsym.document.wording import cells
from bnsym.explain import arithmetic
from bnsym.inference.elimination import every_factor
from bnsym.inference.factors import Factor, entry_at, restricted
from bnsym.inference.posterior import Exact
from bnsym.inference.semirings import SUM_PRODUCT, PastFloats
from bnsym.inference.table_factors import TableFactors
from bnsym.inference.term_values import Setting
from bnsym.kernel.evaluation import binding
from bnsym.kernel.terms import ZERO, Index, Over, State, Term, product, substitute, total
from bnsym.model.network import Network
from bnsym.provers.posterior import NamedFactors
from bnsym.terms.numerals import MOST_ZEROS, Rounded, fraction, is_exact

if TYPE_CHECKING:
    from bnsym.inference.certified_factors import CertifiedFactors

_MOST_WITH_ZEROS = 6  # terms of a sum whose zeros are still written out


class Unknown:
    """An entry that has a symbol in it. Only zero can make a number of it."""

    def __add__(self, other: object) -> Unknown:
        return self

    def __mul__(self, other: object) -> Unknown | int:
        return 0 if other == 0 else self

    __radd__, __rmul__ = __add__, __mul__


class Cell(NamedTuple):
    """Arithmetic to be shown, and the value that the elimination found for it, if that is a number."""

    term: Term
    value: Fraction | None
    bare: bool  # whether it is one number or name, with nothing to work out

    def step(self) -> Step:
        return arithmetic.step(self.term, self.value)

    def over(self, whole: Cell, value: Exact | None) -> Step:
        """Factors that have symbols can come to a number, but not by arithmetic alone."""
        is_arithmetic = self.value is not None and whole.value is not None
        number = value if is_arithmetic and isinstance(value, Fraction) else None
        return arithmetic.step(Over(self.term, whole.term), number)


class FactorTables:
    most_zeros = MOST_ZEROS

    def __init__(self, network: Network, named: NamedFactors, digits: int, keeps_zeros: bool = False) -> None:
        self.network, self.named, self.digits, self.keeps_zeros = network, named, digits, keeps_zeros
        self._compiled = network.derived(TableFactors)
        self._fractions = any(map(self._is_in_fractions, named.elimination.nodes))
        self._certified = self._in_floats()
        if not self._certified:
            self._factors, made_from = self._every_factor()
            integers = [self._compiled.integers[v] for v in named.elimination.nodes]
            self._scales = [table.denominator if table else 1 for table in integers]
            for inputs in made_from:
                self._scales.append(math.prod(self._scales[i] for i in inputs))

    def settings(self, scope: Sequence[str]) -> Iterator[dict[str, str]]:
        return (dict(zip(scope, states)) for states in self.network.settings(scope))

    def table(self, bucket_number: int) -> Table:
        """A new factor: each entry as a sum of products, and what it comes to."""
        definition = self.named.definitions[bucket_number]
        scope = [index.var for index in definition.args]
        rows = [(setting, self.entry(bucket_number, setting)) for setting in self.settings(scope)]
        return self.tabulate(scope, show(definition.call), rows)

    def constant(self, bucket_number: int) -> Math:
        """A new factor with no arguments, to follow its definition: = 40 + 23 = 63."""
        cell = self.entry(bucket_number, {})
        return maths.row(cell.step().sign, cell.step().math, *self._outcome(cell))

    def entry(self, bucket_number: int, setting: Setting) -> Cell:
        var, inputs, _, _ = self.named.elimination.buckets[bucket_number]
        total = self.total([self.product(inputs, {**setting, var: state}) for state in self.network.states[var]])
        return total._replace(value=self._value(len(self.named.elimination.nodes) + bucket_number, setting))

    def tabulate(self, scope: Sequence[str], heading: Math, rows: Sequence[tuple[Setting, Cell]]) -> Table:
        header = cells(*map(Index, scope), heading)
        body = [cells(*(State(v, at[v]) for v in scope), cell.step().math) for at, cell in rows]
        outcomes = [self._outcome(cell) for _, cell in rows]
        if not any(outcomes):
            return Table(header, body, "c" * len(scope) + "l")
        body = [[*row, [maths.Row(outcome)]] for row, outcome in zip(body, outcomes)]
        return Table([*header, []], body, "c" * len(scope) + "ll")

    def remaining(self, setting: Setting) -> Cell:
        """The product of the factors that the elimination leaves."""
        return self.product(self.named.elimination.remaining, setting)

    def product(self, inputs: Sequence[int], setting: Setting) -> Cell:
        values = [self._value(i, setting) for i in inputs]
        known = [value for value in values if value is not None]
        value = math.prod(known, start=Fraction(1)) if len(known) == len(values) or 0 in known else None
        return Cell(product(self._factor(i, each, setting) for i, each in zip(inputs, values)), value, len(inputs) == 1)

    def total(self, terms: Sequence[Cell]) -> Cell:
        values = [cell.value for cell in terms if cell.value is not None]
        value = sum(values, Fraction(0)) if len(values) == len(terms) else None
        is_cluttered = len(terms) > _MOST_WITH_ZEROS or value is None
        if is_cluttered and not self.keeps_zeros:
            terms = [cell for cell in terms if cell.value != 0] or [Cell(ZERO, Fraction(0), True)]
        return Cell(total(cell.term for cell in terms), value, len(terms) == 1 and terms[0].bare)

    def settled(self, cell: Cell) -> Cell:
        """The number that a cell came to."""
        return cell if cell.value is None else Cell(self.number(cell.value), cell.value, True)

    def number(self, value: Fraction) -> Term:
        if self._fractions and numbers.is_readable(value):
            return fraction(value)
        whole = Rounded(value, self.digits + 2 * numbers.GUARD_DIGITS, self.most_zeros)
        return whole if is_exact(whole) else Rounded(value, self.digits + numbers.GUARD_DIGITS, self.most_zeros)

    def _is_in_fractions(self, v: str) -> bool:
        """Whether the table was written with fractions such as 2/3 or 81/87, and so is best worked in them."""

        def known() -> Iterator[Fraction]:
            if table := self._compiled.numbers[v]:
                return table.distinct_entries()
            return (entry for entry in self._compiled.entries[v].values if isinstance(entry, Fraction))

        return all(map(numbers.is_readable, known())) and not all(map(numbers.is_decimal, known()))

    def _in_floats(self) -> CertifiedFactors | None:
        plan = self.named.elimination
        if plan.is_quick or plan.maximized or not all(self._compiled.numbers[v] for v in plan.nodes):
            return None
        from bnsym.inference.certified_factors import CertifiedFactors

        try:
            return CertifiedFactors(self._compiled, plan)
        except PastFloats:
            return None

    def _every_factor(self) -> tuple[list[Factor], list[list[int]]]:
        """The tables and then the new factors; and the inputs of each new one."""
        elimination = self.named.elimination
        ones = elimination.summing_to_one()
        factors = every_factor(elimination, elimination.factors(lambda v: self._table(v, v in ones)), SUM_PRODUCT)
        factors[: len(elimination.nodes)] = elimination.factors(self._table)
        return factors, [bucket.inputs for bucket in elimination.buckets]

    def _outcome(self, cell: Cell) -> list[Math]:
        """= 0.18, or nothing if there is nothing to work out."""
        if cell.value is None or cell.bare:
            return []
        result = self.settled(cell).step()
        return [result.sign if is_exact(cell.term) else maths.ABOUT, result.math]

    def _factor(self, i: int, value: Fraction | None, setting: Setting) -> Term:
        """A number, a table's formula, or the name of an earlier entry."""
        if value is not None:
            return self.number(value)
        nodes = self.named.elimination.nodes
        if i >= len(nodes):
            return substitute(self.named.terms[i], binding(setting))
        table = restricted(self._compiled.entries[nodes[i]], self.named.elimination.fixed)
        formula: Term = self._entry(table, setting)
        return formula

    def _value(self, i: int, setting: Setting) -> Fraction | None:
        if self._certified:
            return self._certified.entry(i, self._numbered(setting, setting))
        entry = self._entry(self._factors[i], setting)
        return None if isinstance(entry, Unknown) else Fraction(entry) / self._scales[i]

    def _entry(self, factor: Factor, setting: Setting) -> Any:
        return entry_at(factor, self._numbered(setting, factor.strides))

    def _numbered(self, setting: Setting, variables: Iterable[str]) -> dict[str, int]:
        return {v: self.network.states[v].index(setting[v]) for v in variables}

    def _table(self, v: str, sums_to_one: bool = False) -> Factor:
        """If only the sum of each row matters, any row of numbers can stand in for the symbols."""
        if table := self._compiled.integers[v]:
            return table.factor
        strides, entries = self._compiled.entries[v]
        if sums_to_one:
            return Factor(strides, [1 if i % len(self.network.states[v]) == 0 else 0 for i in range(len(entries))])
        return Factor(strides, [entry if isinstance(entry, Fraction) else Unknown() for entry in entries])

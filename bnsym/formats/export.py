"""What every writer needs: numerals, names that the format can hold, and notes on what it cannot."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from decimal import Context
from fractions import Fraction

from bnsym import limits
from bnsym.errors import BnsymError, listed
from bnsym.formats.draft import NO_NAME
from bnsym.formats.rows import as_weights
from bnsym.kernel.terms import Symbol
from bnsym.model import tables
from bnsym.model.formulas import decimal_text, formula_text
from bnsym.model.network import Key, Network
from bnsym.model.states import BOOLEAN

_PRECISION = 17  # as many digits as a float can use
_SPELLED = {"<=": "le_", ">=": "ge_", "<": "lt_", ">": "gt_", "+": "_plus", "%": "_percent", "'": "_prime"}


class Export:
    """`names` and `states` are as they will be written."""

    def __init__(self, network: Network, title: str) -> None:
        self.network, self.title = network, title
        self.notes: list[str] = []
        self.names = {v: v for v in network.parents}
        self.states = dict(network.states)
        self._numerals: dict[int, list[str]] = {}  # by the id of a row
        self._recurring: set[int] = set()
        self._rounded: set[int] = set()

    def written_by(self, writer: Callable[[Export], Iterable[str]]) -> tuple[str, list[str]]:
        if not self.names:
            raise BnsymError("there is no network to write", "Give the edges first, as in A -> B.")
        lines, size = [], 0
        for line in writer(self):
            lines.append(line)
            size += len(line) + 1
            limits.OUTPUT.enforce(size, "the file")
        if self._recurring:
            self.notes.append(
                f"{self.title} holds only decimals, and some entries of {self._owners(self._recurring)} have none, "
                f"like 1/3. They are right to 16 digits and in exact proportion, so bnsym reads them back exactly."
            )
        if self._rounded:
            self.notes.append(f"Entries of {self._owners(self._rounded)} are too long, and were rounded to 17 digits.")
        self.omit("labels", self.network.labels)
        self.omit("positions", self.network.positions)
        return "\n".join([*lines, ""]), self.notes

    def omit(self, what: str, nodes: Iterable[str]) -> None:
        if names := listed(nodes, 5):
            self.notes.append(f"The {what} of {names} are not written in {self.title}.")

    def omit_name(self) -> None:
        if self.network.name:
            self.notes.append(f"The network's name, {self.network.name}, is not written in {self.title}.")

    def omit_tables(self) -> None:
        """For the formats that hold only a graph."""
        self.omit("tables", [v for v in self.names if self.network.tables.get(v)])
        self.omit("states", [v for v in self.names if self.states[v] != BOOLEAN])

    def restrict(self, node: str, state: str = r"[\s\S]+") -> None:
        """Renames whatever does not match these patterns."""
        self.names = _renamed(self.names, node)
        changes = [f"{old} as {new}" for old, new in self.names.items() if old != new]
        for v, states in self.states.items():
            renamed = _renamed(states, state)
            self.states[v] = tuple(renamed.values())
            changes += [f"{v}'s state {old} as {new}" for old, new in renamed.items() if old != new]
        if changes:
            self.notes.append(f"{self.title} cannot hold some names, so they were changed: {listed(changes)}.")

    def network_name(self, pattern: str) -> str:
        old = self.network.name or NO_NAME
        new = _renamed([old], pattern)[old]
        if new != old:
            self.notes.append(f"{self.title} cannot hold the network's name, {old}, so it was changed to {new}.")
        return new

    def parents(self, v: str) -> list[str]:
        return [self.names[parent] for parent in self.network.parents[v]]

    def rows(self, v: str, separator: str = " ") -> Iterator[str]:
        """v's rows, with the last parent fastest."""
        network, size = self.network, 0
        limits.TABLE.enforce(network.size([v, *network.parents[v]]), f"the table of {v}")
        table = network.tables.get(v, {})
        for key in network.keys(v):
            row = table.get(key)
            if row is None or id(row) not in self._numerals:
                self._numerals[id(row)] = self._decimals(id(row), self._numbers(v, key))
            text = separator.join(self._numerals[id(row)])
            size += len(text)
            limits.OUTPUT.enforce(size, f"the table of {v}")
            yield text

    def _numbers(self, v: str, key: Key) -> list[Fraction]:
        """Any number in place of a symbol would give wrong answers later, so a symbol is refused."""
        row = tables.row(self.network, v, key)
        for state, entry in zip(self.network.states[v], row):
            if not isinstance(entry, Fraction):
                given = ", ".join(f"{p}={s}" for p, s in zip(self.network.parents[v], key))
                is_open = isinstance(entry, Symbol) and entry.entry
                value = "has no value" if is_open else f"is {formula_text(entry, '^')[:80]}"
                raise BnsymError(
                    f"{self.title} cannot hold symbols, and P({v}={state}{' | ' * bool(given)}{given}) {value}",
                    "Give every entry a number, or write .bn, which holds symbols, or .dot for the graph alone.",
                )
        return [entry for entry in row if isinstance(entry, Fraction)]

    def _decimals(self, identity: int, row: list[Fraction]) -> list[str]:
        """A row of thirds is written as multiples of 0.333…3, which rescaling on reading turns back into thirds."""
        weights, denominator = as_weights(row)
        unit = Fraction(1, denominator)
        recurs = decimal_text(unit) is None
        if recurs:
            unit = Fraction(Context(_PRECISION).divide(1, denominator))
        numerals = [str(decimal_text(weight * unit)) for weight in weights]
        if max(map(len, numerals)) > limits.NUMERAL.most:
            self._rounded.add(identity)
            context = Context(_PRECISION, Emin=_PRECISION - limits.EXPONENT.most)
            return [str(context.divide(weight, denominator)) for weight in weights]
        if recurs:
            self._recurring.add(identity)
        return numerals

    def _owners(self, rows: set[int]) -> str:
        return listed((v for v, table in self.network.tables.items() if rows & set(map(id, table.values()))), 5)


def _renamed(names: Iterable[str], pattern: str) -> dict[str, str]:
    """A name that fits stays, and any other becomes a distinct identifier that recalls it."""
    renamed, fits = {name: name for name in names}, re.compile(pattern).fullmatch
    taken = {name for name in renamed if fits(name)}
    uses: dict[str, int] = {}
    for name in [name for name in renamed if name not in taken]:
        spelled = re.sub(r"[<>]=?|[+%']", lambda sign: _SPELLED[sign[0]], name)
        stem = "_".join(re.findall(r"[^\W_]+", spelled))[: limits.NAME_LENGTH.most - 10]
        new = stem = stem if fits(stem) else f"x{stem}"
        while new in taken:
            uses[stem] = uses.get(stem, 1) + 1
            new = f"{stem}_{uses[stem]}"
        taken.add(new)
        renamed[name] = new
    return renamed

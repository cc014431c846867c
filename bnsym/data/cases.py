"""Reads a table of cases: which column is which node, which cell is which state, and how often a row counts."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from bnsym.answers.table_cells import CellReader
from bnsym.errors import BnsymError, closest, did_you_mean, listed
from bnsym.files import normalize
from bnsym.formats.case_tables import Batch, CaseTable, TextRow
from bnsym.language.writer import name_text, state_text
from bnsym.model.network import Network
from bnsym.model.states import truth_pair

_COUNT_HEADINGS = ("count", "counts", "n", "freq", "frequency", "cases", "numberofcases", "occurrences", "times")
_MISSING = ("", "?", "-", "–", "—", ".", "*", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "missing")
# As spreadsheets in other languages save them.
_TRUE = ("y", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar")
_FALSE = ("n", "falsch", "faux", "falso", "onwaar")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:[.,'’\s][0-9]{3}){1,5}")
_NUMBER = re.compile(r"'?([-+]?[0-9]{1,18}(?:[.,][0-9]{0,18})?(?:[eE][-+]?[0-9]{1,2})?)")
_MOST_NEARBY = 50  # rows that show how a column spells its states
_NO_CASE = re.compile(r"(?is)# .*|```|:?-{3,}:?|(?:grand |sub)?totals?:?|sum:?")  # as the first cell of a row
_LONGEST_PARSED = 100  # characters of a cell that may be written as +b or B=true


class Case(NamedTuple):
    """A row of the table."""

    states: dict[str, str]
    times: int
    row: TextRow


class CaseReader:
    """It reads the columns of `nodes`, or of every node that has one. With `gaps`, a case may lack some states."""

    def __init__(self, network: Network, table: CaseTable, nodes: Iterable[str] | None, gaps: bool = False) -> None:
        self.network, self.table, self._gaps = network, table, gaps
        self._cell = CellReader(network)
        self._headed: dict[str, str] = {}
        self._names = _by_loose_name(network)
        self.header, self.batches = table.read(self._fit)
        self._first: list[TextRow] = []
        if not self._fit(self.header.cells):
            self._name_columns_by_their_events()
        self.columns = self._columns(self.nodes if nodes is None else list(nodes))
        self.count_column = self._count_column()
        self.spellings: dict[int, dict[str, int]] = {j: {} for j in self.columns.values()}

    def __iter__(self) -> Iterator[Case]:
        """In the table's order."""
        for batch in self.batches:
            yield from self.cases(batch)

    def cases(self, batch: Batch) -> Iterator[Case]:
        rows, self._first = [*self._first, *batch.rows()], []
        rows = [row for row in rows if not self._is_no_case(row)]
        self._check_not_numbered(rows)
        for row in rows:
            states = {}
            for v, j in self.columns.items():
                text = row.cells[j] if j < len(row.cells) else ""
                if text not in self.spellings[j]:
                    number = self._state_number(v, text, row, rows)
                    if number is None:
                        continue
                    self.spellings[j][text] = number
                states[v] = self.network.states[v][self.spellings[j][text]]
            times = 1 if self.count_column is None else self._times(row, self.count_column, rows)
            yield Case(states, times, row)

    @property
    def nodes(self) -> list[str]:
        """Those that have a column."""
        return list(filter(None, map(self._node, self.header.cells)))

    def blame(self, error: BnsymError, case: Case, v: str) -> BnsymError:
        """Points the error at the cell of v."""
        return self.table.blame(error, case.row, self.columns[v])

    def unused(self) -> list[tuple[int, str]]:
        """The columns whose headings name no node."""
        return [(j, heading.strip()) for j, heading in enumerate(self.header.cells) if not self._node(heading)]

    def _node(self, heading: str) -> str:
        """Empty if it names none."""
        if heading not in self._headed:
            self._headed[heading] = self._find_node(normalize(heading).strip())
        return self._headed[heading]

    def _find_node(self, heading: str) -> str:
        if self.network.has(heading):
            return self.network.node(heading)
        if heading.startswith("-"):  # as -a does
            return ""
        is_a_symbol = len(heading) <= 3 and heading[:1].isupper()  # as a page abbreviates a name
        return self._names.get(_loose(heading)) or (self._cell.node(heading) if is_a_symbol else "")

    def _fit(self, cells: Sequence[str]) -> int:
        nodes = set(map(self._node, cells)) - {""}
        has_counts = bool(nodes) and any(_loose(cell) in _COUNT_HEADINGS for cell in cells)
        return 2 * len(nodes) + (1 if has_counts else 0)

    def _name_columns_by_their_events(self) -> None:
        """Rows such as +a −b need no headings."""
        events = [self._cell.events(cell.strip()[:_LONGEST_PARSED]) for cell in self.header.cells]
        if any(len(each) == 1 for each in events):
            self._first = [self.header]
            self.header = self.header._replace(cells=[each[0].var if len(each) == 1 else "" for each in events])

    def _columns(self, nodes: Sequence[str]) -> dict[str, int]:
        headings, headed = [cell.strip() for cell in self.header.cells], dict[str, list[int]]()
        for j, heading in enumerate(headings):
            headed.setdefault(self._node(heading), []).append(j)
        if missing := [v for v in nodes if v not in headed]:
            spare = [headings[j] for j in headed.get("", ()) if headings[j]]
            close = closest(missing[0], spare)
            fix = (
                f"If {close} is that column, head it {missing[0]}." if close else "Head a column with each node's name."
            )
            error = BnsymError(f"the data have no column for {listed(missing)}", fix)
            raise self.table.blame(error, self.header, headings.index(close) if close in headings else 0)
        columns = {}
        for v in nodes:
            first, *others = [j for j in headed[v] if headings[j] == v] or headed[v]
            if others:
                raise self.table.blame(BnsymError(f"{v} has two columns", "Rename one."), self.header, others[0])
            columns[v] = first
        return columns

    def _count_column(self) -> int | None:
        named = [j for j, heading in enumerate(self.header.cells) if _loose(heading) in _COUNT_HEADINGS]
        found = [
            j for j in named if j not in self.columns.values() and self.header.cells[j] not in self.network.parents
        ]
        if len(found) > 1:
            raise self.table.blame(BnsymError("two columns could hold counts", "Rename one."), self.header, found[1])
        return found[0] if found else None

    def _check_not_numbered(self, rows: Sequence[TextRow]) -> None:
        """A column n may just as well number the cases."""
        j = self.count_column
        if j is None or _loose(self.header.cells[j]) not in ("n", "cases") or len(rows) < 2:
            return
        numbers = [row.cell(j) for row in rows]
        if numbers[0] in ("0", "1") and is_a_numbering(numbers):
            cause = f"the column {self.header.cells[j]} could hold counts, or number the rows"
            raise self.table.blame(BnsymError(cause, "Head it count, or id."), self.header, j)

    def _is_no_case(self, row: TextRow) -> bool:
        """An empty row, a comment, a rule, a total, or headings that a page repeats."""
        cells, width = row.cells, len(self.header.cells)
        first = next(filter(None, map(str.strip, cells)), "")
        if not first or (cells == self.header.cells and self._are_headings(row)):
            return True
        if _NO_CASE.fullmatch(first) and not any(self._cell.is_state(first, v) for v in self.columns):
            # A row that has all its states is a case, though its name be Total.
            return not all(self._state(v, row.cell(j), ()) for v, j in self.columns.items())
        if any(map(str.strip, cells[width:])):
            cause = f"this row has {len(cells)} cells, but the table has {width} headings"
            fix = "Put a cell that has a separator or a space in it in quotes."
            raise self.table.blame(BnsymError(cause, fix), row, width)
        return False

    def _are_headings(self, row: TextRow) -> bool:
        """For nodes T and F, the row T, F may also be a case."""
        return not all(self._cell.is_state(row.cells[j], v) for v, j in self.columns.items())

    def _state_number(self, v: str, text: str, row: TextRow, rows: Sequence[TextRow]) -> int | None:
        j, states, word = self.columns[v], self.network.states[v], normalize(text).strip()
        column = list(dict.fromkeys(each.cell(j) for each in rows[:_MOST_NEARBY]))
        if (state := self._state(v, word, column)) is not None:
            return states.index(state)
        if word.lower() not in _MISSING:
            fix = f"Its states are {listed(states)}. {did_you_mean(word, states)}".strip()
            if v not in self.network.declared and not any(self._cell.is_state(each, v) for each in column):
                seen = listed(state_text(each) for each in column if each.lower() not in _MISSING)
                fix = f"Its states are true and false, unless you list them, as in states {name_text(v)}: {seen}."
            raise self.table.blame(BnsymError(f"{v} has no state {word[:_LONGEST_PARSED]}", fix), row, j)
        if self._gaps:
            return None
        fix = "bnsym does not cover missing data. Fill the value in, or take the row out."
        raise self.table.blame(BnsymError(f"the value of {v} is missing", fix), row, j)

    def _state(self, v: str, word: str, column: Sequence[str]) -> str | None:
        states = self.network.states[v]
        if word in states:
            return word
        alike = [state for state in states if _plain_state(state) == _plain_state(word)]
        if len(alike) == 1:
            return alike[0]
        if word.lower() in _MISSING and not (word == "-" and "+" in column):
            return None
        if (
            (pair := truth_pair(states))
            and word.lower() in (*_TRUE, *_FALSE)
            and not any(map(self._cell.events, column))
        ):
            return pair[0] if word.lower() in _TRUE else pair[1]
        for spelling in (word, _plain_state(word)):
            with suppress(BnsymError):
                return self._cell.state(v, spelling[:_LONGEST_PARSED], column)
        return None

    def _times(self, row: TextRow, j: int, rows: Sequence[TextRow]) -> int:
        text = row.cell(j)
        if _THOUSANDS.fullmatch(text):
            if not all(re.fullmatch("[0-9]+[.,]000", each.cell(j)) for each in rows[:_MOST_NEARBY]):
                return int(re.sub(r"\D", "", text))
            error = BnsymError(f"the count {text} could be {text[:-4]} or {text[:-4]}000", "Write it in digits alone.")
        elif (value := _number(text)) is not None and value >= 0 and value.denominator == 1:
            return int(value)
        elif text.lower() in _MISSING:
            error = BnsymError("the count is missing", "Write 0 for a row that never occurs.")
        else:
            fix = f"A count is a whole number. If the column {self.header.cells[j]} holds no counts, rename it."
            error = BnsymError(f"{text[:_LONGEST_PARSED]} is not a count", fix)
        raise self.table.blame(error, row, j)


def is_a_numbering(cells: Sequence[str]) -> bool:
    """Whether they go up in ones."""
    first = int(cells[0]) if re.fullmatch("[0-9]{1,18}", cells[0]) else 0
    return list(cells) == [str(i) for i, _ in enumerate(cells, first)]


def _loose(name: str) -> str:
    """The same for WetGrass, wet_grass and Wet grass, and for H[1] and H1."""
    return re.sub(r"[\s_.\[\]?:\u200b\ufeff-]+", "", normalize(name)).casefold()


def _by_loose_name(network: Network) -> dict[str, str]:
    """Empty for a name that two nodes share."""
    names: dict[str, str] = {}
    for name, v in (*zip(network.parents, network.parents), *network.labelled.items()):
        names[_loose(name)] = v if names.get(_loose(name), v) == v else ""
    return names | {"": ""}


def _plain_state(text: str) -> str:
    """A spreadsheet may change its capitals and its spaces, and write 1 as 1.0."""
    text = unicodedata.normalize("NFKC", text).replace("\u200b", "")
    value = None if _THOUSANDS.fullmatch(text) else _number(text)
    return " ".join(text.split()).casefold() if value is None else str(value)


def _number(text: str) -> Fraction | None:
    found = _NUMBER.fullmatch(text)
    return Fraction(found[1].replace(",", ".")) if found else None

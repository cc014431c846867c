"""Counts how often each setting of each family occurs. Only the counts are kept, and the first few cases."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from bnsym import limits
from bnsym.data.cases import Case, CaseReader, is_a_numbering
from bnsym.errors import BnsymError
from bnsym.formats.case_tables import CaseTable
from bnsym.model.network import Key, Network

MOST_KEPT = 40  # rows of a table that a sheet can print


class Counts:
    def __init__(self, network: Network, table: CaseTable, nodes: Sequence[str]) -> None:
        self.network, self.file = network, table.name
        self._families = {v: (*network.parents[v], v) for v in nodes}
        for v, family in self._families.items():
            limits.TABLE.enforce(network.size(family), f"the table of {v}")
        needed = {u for family in self._families.values() for u in family}
        reader = CaseReader(network, table, network.dag.sorted(needed))
        self.columns = sorted(reader.columns, key=reader.columns.__getitem__)
        self.has_count_column = reader.count_column is not None
        self.total = 0
        self.cases: list[Case] | None = []  # None, if they are too many to print
        self._counted: dict[str, Counter[Key]] = {v: Counter() for v in nodes}
        self._arrays: dict[str, Any] = {}  # of the batches that were counted at once
        for batch in reader.batches:
            if self.cases is None and (coded := batch.coded(reader.spellings, reader.count_column)):
                times = None if reader.count_column is None else coded[reader.count_column]
                self._add_columns({v: coded[j] for v, j in reader.columns.items()}, times)
            else:
                for case in reader.cases(batch):
                    self._add(case)
        self._gather_arrays()
        if not self.total:
            raise table.blame(BnsymError("there are no cases under these headings"), reader.header, 0)
        self.notes = list(_doubts(reader, self.cases or []))
        if self.cases and not needed.issuperset(reader.nodes):  # a sheet states all of the table, if it can be read
            with suppress(BnsymError):
                whole = CaseReader(network, table, None)
                self.cases, self.columns = list(whole), sorted(whole.columns, key=whole.columns.__getitem__)

    def row(self, v: str, key: Key) -> list[int]:
        """For each state of v, how many cases have it, and these states of its parents."""
        return [self._counted[v][(*key, state)] for state in self.network.states[v]]

    def _add(self, case: Case) -> None:
        self.total += case.times
        state_of = case.states.__getitem__
        for v, family in self._families.items():
            self._counted[v][tuple(map(state_of, family))] += case.times
        if self.cases is not None:
            self.cases = [*self.cases, case] if len(self.cases) < MOST_KEPT else None

    def _add_columns(self, columns: Mapping[str, Any], times: Any) -> None:
        import numpy as np

        self.total += len(columns[self.columns[0]]) if times is None else int(times.sum())
        for v, family in self._families.items():
            cells = columns[family[0]].astype(np.intp)
            for u in family[1:]:
                cells = cells * len(self.network.states[u]) + columns[u]
            if v not in self._arrays:
                self._arrays[v] = np.zeros(self.network.size(family), np.int64)
            counted = np.bincount(cells, times).astype(np.int64)  # a batch's sums are exact in floats
            self._arrays[v][: len(counted)] += counted

    def _gather_arrays(self) -> None:
        for v, array in self._arrays.items():
            settings = self.network.settings(self._families[v])
            self._counted[v].update({setting: n for setting, n in zip(settings, array.tolist()) if n})


def _doubts(reader: CaseReader, cases: Sequence[Case]) -> Iterator[str]:
    """Where no case repeats, a column of numbers may have been meant as counts."""
    if reader.count_column is not None or len({tuple(case.states.values()) for case in cases}) < max(len(cases), 2):
        return
    for j, heading in reader.unused():
        cells = [case.row.cell(j) for case in cases]
        if all(re.fullmatch("[0-9][0-9.,]*%?", cell) for cell in cells) and not is_a_numbering(cells):
            yield f"The column {heading} is not used. If it says how often each row occurs, head it count."

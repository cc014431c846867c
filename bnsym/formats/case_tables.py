"""Tables of cases as rows of text, from a CSV file or from a sheet. `bnsym/data` says what their cells mean."""

from __future__ import annotations

import csv
import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TextIO, TypeAlias

from bnsym import files, limits
from bnsym.errors import BnsymError, Place
from bnsym.language.parser import Source
from bnsym.language.script import ScriptLine
from bnsym.language.statements import PastedData

Fit: TypeAlias = Callable[[Sequence[str]], int]  # how many of a row's cells could be headings
Spellings: TypeAlias = Mapping[int, Mapping[str, int]]  # for each column, the number of the state that each text means

_SEPARATORS = ",;\t| "
_MOST_ABOVE = 100  # lines above the headings
_FIRST_BATCH, _BATCH = 10_000, 500_000  # characters
_MOST_DIGITS = 7  # of a count that is neither cut short nor overflows a sum
_MOST_COMPARED = 64  # spellings in a column; past this, looking each cell up is faster


class TextRow(NamedTuple):
    cells: Sequence[str]
    line: int = 0
    text: str = ""

    def cell(self, j: int) -> str:
        """Without the spaces around it. A short row ends in empty cells."""
        return self.cells[j].strip() if j < len(self.cells) else ""


class Batch:
    """Some rows, to be read in one of two ways before the next batch is asked for."""

    def __init__(self, rows: Sequence[TextRow] = ()) -> None:
        self._rows = rows

    def rows(self) -> Iterator[TextRow]:
        return iter(self._rows)

    def coded(self, spellings: Spellings, count_column: int | None) -> dict[int, Any] | None:
        """An array of state numbers for each column, and one of counts. None unless all is plain, and met before."""
        return None


class CaseTable:
    name = ""  # of its file

    def read(self, fit: Fit) -> tuple[TextRow, Iterator[Batch]]:
        """The row that fits best as the headings, and the rows under it."""
        raise NotImplementedError

    def blame(self, error: BnsymError, row: TextRow, column: int) -> BnsymError:
        raise NotImplementedError


class PastedCases(CaseTable):
    def __init__(self, pasted: PastedData, source: Source) -> None:
        self._file = source.file
        self._rows: list[TextRow] = []
        text, first = source.text, source.place().line
        for table in pasted.tables:  # side by side, each starts from the top again
            at, line = len("data"), first
            for row in table:
                start = max(text.find(row.text, at), at)
                line += text.count("\n", at, start)
                end = start + len(row.text)
                self._rows.append(TextRow(row.cells, line, text[text.rfind("\n", 0, start) + 1 : end]))
                at, line = end, line + text.count("\n", start, end)

    def read(self, fit: Fit) -> tuple[TextRow, Iterator[Batch]]:
        rows = self._rows
        top = max(range(len(rows[:_MOST_ABOVE])), key=lambda i: fit(rows[i].cells))
        down, across = fit([cell for row in rows[:_MOST_ABOVE] for cell in row.cells[:1]]), fit(rows[top].cells)
        if down > across or (len(rows) == 1 and down == across > 0):  # on its side
            columns = itertools.zip_longest(*(row.cells for row in rows), fillvalue="")
            return TextRow(next(columns), -1), iter([Batch([TextRow(c, -j) for j, c in enumerate(columns, 2)])])
        return rows[top], iter([Batch(rows[top + 1 :])])

    def blame(self, error: BnsymError, row: TextRow, column: int) -> BnsymError:
        if row.line < 0:  # the table is on its side, and this is its column −line
            row, column = self._rows[min(column, len(self._rows) - 1)], -row.line - 1
        error.place = _place(self._file, row, column)
        return error


class CsvFile(CaseTable):
    """It is read a batch at a time, so its length costs no memory."""

    def __init__(self, path: Path) -> None:
        self.path, self.name = path, path.name
        self._encoding = files.encoding_of(path)

    def read(self, fit: Fit) -> tuple[TextRow, Iterator[Batch]]:
        with files.opened_as_text(self.path, self._encoding) as stream:
            opening = [self._line(stream) for _ in range(_MOST_ABOVE)]
        readings = [
            (line, separator) for line, text in enumerate(opening, 1) if text.strip() for separator in _SEPARATORS
        ]
        if not readings:
            raise BnsymError(f"{self.path} is empty")

        def headings(line: int, separator: str) -> TextRow:
            text = opening[line - 1].rstrip("\n")
            return TextRow(next(_reader([text[: csv.field_size_limit()]], separator), []), line, text)

        def merit(reading: tuple[int, str]) -> tuple[int, bool]:
            cells = headings(*reading).cells
            return fit(cells), reading[1] != " " and len(cells) > 1

        line, separator = max(readings, key=merit)
        header = headings(line, separator)
        return header, self._batches(header, separator)

    def blame(self, error: BnsymError, row: TextRow, column: int) -> BnsymError:
        error.place = _place(str(self.path), row, column)
        return error

    def _batches(self, header: TextRow, separator: str) -> Iterator[Batch]:
        with files.opened_as_text(self.path, self._encoding) as stream:
            further = iter(lambda: self._line(stream), "")
            done, size = len(list(itertools.islice(further, header.line))), _FIRST_BATCH
            while text := stream.read(size) + self._line(stream):
                batch = _Lines(self, text, done, further, separator, len(header.cells))
                yield batch
                done, size = done + len(batch.lines), _BATCH

    def _line(self, stream: TextIO) -> str:
        line = stream.readline(limits.DATA_LINE.most + 1)
        limits.DATA_LINE.enforce(len(line), f"a line of {self.path}")
        return line


class _Lines(Batch):
    def __init__(self, file: CsvFile, text: str, above: int, further: Iterator[str], separator: str, width: int):
        self._file, self._text, self._above, self._further = file, text, above, further
        self._separator, self._width = separator, width
        self.lines = text.removesuffix("\n").split("\n")

    def rows(self) -> Iterator[TextRow]:
        reader, done = _reader(self._with_further_lines(), self._separator), 0
        while done < len(self.lines):
            line, text = self._above + done + 1, self.lines[done]
            try:
                cells = next(reader)
            except (csv.Error, EOFError):
                cause = "a quotation mark in this row is never closed, or a cell is too long"
                raise self._file.blame(BnsymError(cause), TextRow((), line, text), 0) from None
            yield TextRow(cells, line, text)
            done = reader.line_num

    def _with_further_lines(self) -> Iterator[str]:
        """A quoted cell may run on past the end of the batch."""
        yield from (line + "\n" for line in self.lines[:])
        for line in self._further:
            self.lines.append(line)
            yield line
        raise EOFError

    def coded(self, spellings: Spellings, count_column: int | None) -> dict[int, Any] | None:
        if self._separator + " " in self.lines[0]:  # `rows` passes over a space before a cell
            spellings = {j: {**known, **{f" {t}": n for t, n in known.items()}} for j, known in spellings.items()}
        is_known = all(0 < len(known) <= _MOST_COMPARED for known in spellings.values())
        if not is_known or self._text.count('"') % 2 or "\0" in self._text or not self._text.strip():
            return None
        import numpy as np

        # Cells are compared as bytes, eight at a time. One that is cut short is longer than any spelling.
        words = max(len(text.encode()) for known in spellings.values() for text in known) // 8 + 1
        lines = self.lines if self._text.isascii() else [line.encode().decode("latin-1") for line in self.lines]
        try:
            cells = np.loadtxt(lines, f"S{8 * words}", None, self._separator, quotechar='"', ndmin=2)
        except ValueError:
            return None
        if cells.shape[1] != self._width:
            return None
        columns = cells.view(np.uint64).reshape(len(cells), self._width, words)
        coded = {j: _coded(columns[:, j], known) for j, known in spellings.items()}
        if count_column is not None:
            digits = cells[:, count_column]
            if not np.strings.isdigit(digits).all() or np.strings.str_len(digits).max() > _MOST_DIGITS:
                return None
            coded[count_column] = digits.astype(np.int64)
        return None if any(codes.min() < 0 for codes in coded.values()) else coded


def _coded(column: Any, known: Mapping[str, int]) -> Any:
    """The number of each cell, which is a row of words of eight bytes; −1 if it is not known."""
    import numpy as np

    spelt = [np.frombuffer(text + bytes(8 - len(text) % 8), np.uint64) for text in map(str.encode, known)]
    words = [column[:, i].copy() for i in range(max(map(len, spelt)))]
    codes = np.full(len(column), -1, np.int16)
    for own, number in zip(spelt, known.values()):
        matches = words[0] == own[0]
        for theirs, word in zip(words[1:], own[1:]):
            matches &= theirs == word
        codes += matches.astype(np.int16) * np.int16(number + 1)
    return codes


def case_table(line: ScriptLine) -> CaseTable:
    """Of a `data` statement."""
    if isinstance(line.statement, PastedData):
        return PastedCases(line.statement, line.source)
    return CsvFile(line.loaded or line.folder)


def _reader(lines: Any, separator: str) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _place(file: str, row: TextRow, column: int) -> Place:
    """An empty cell is placed just after the separator that opens it."""
    at = 0
    for cell in row.cells[:column]:
        at = max(row.text.find(cell, at), at) + len(cell) + 1
    if column < len(row.cells):
        at = max(row.text.find(row.cells[column].strip(), at), at)
    return Place(file, row.line, min(at, len(row.text)) + 1, row.text)

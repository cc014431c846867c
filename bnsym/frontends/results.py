"""What the Python API gives back besides one answer."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from bnsym.answers.answer import Answer, Displayed
from bnsym.answers.sheet import Item, Sheet
from bnsym.errors import BnsymError, listed


class Answers(Displayed, Sequence[Answer]):
    """Several answers, shown as one sheet."""

    def __init__(self, items: Sequence[Item], title: str = "", unfinished: bool = False, **options: Any) -> None:
        self._sheet, self._options = Sheet(title, items, unfinished), options
        self._answers = self._sheet.answers

    def sheet(self) -> Sheet:
        return self._sheet

    def to(self, format: str, **options: Any) -> Any:
        return super().to(format, **(self._options | options))

    def __len__(self) -> int:
        return len(self._answers)

    def __getitem__(self, index: Any) -> Any:
        return self._answers[index]

    def __repr__(self) -> str:
        return repr(self._answers)


class Distribution(dict[Any, Any]):
    """From states to exact values. A key has a state for each of `nodes`."""

    nodes: Sequence[str] = ()

    def to_pandas(self) -> Any:
        """A Series of floats, which pandas can plot. An impossible condition gives NaN."""
        import pandas as pd

        floats = [math.nan if value is None else _float(value) for value in self.values()]
        return pd.Series(floats, index=pd.Index(list(self)).set_names(self.nodes), name="probability")


def _float(value: Any) -> float:
    if value.free_symbols:
        symbols = listed(sorted(map(str, value.free_symbols)))
        raise BnsymError(f"this is a formula in {symbols}, not a number", "Give a number for each entry that it uses.")
    return float(value)

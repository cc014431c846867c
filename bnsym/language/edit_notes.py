"""Tells what an edit did besides what it said."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from bnsym.errors import listed
from bnsym.language.editor import Editor


def side_effects(editor: Editor, ruled: Iterable[str], forced_before: int, dropped: Iterable[str]) -> Iterator[str]:
    """Before the edit, the tables of `ruled` followed from a rule, and so many symbols had been forced."""
    network = editor.network
    for v in ruled:
        if v in network.tables and v not in network.compact:
            yield f"An entry was changed, so {v} now has an ordinary table."
    while editor.look_alikes:
        new, old = editor.look_alikes.pop(0)
        yield f"{new} is a new node, and not {old}: capitals matter in a name."
    for symbol, value in list(editor.forced.items())[forced_before:]:
        yield f"The numbers in a row already sum to 1, so {symbol.name} = {value}."
    names = list(dict.fromkeys(v.partition("[")[0] if network.is_open else v for v in dropped))
    if len(names) == 1:
        yield f"The table of {names[0]} no longer fits and was dropped."
    elif names:
        yield f"The tables of {listed(names)} no longer fit and were dropped."

"""The values that a counterexample gives the potentials of an undirected network."""

from __future__ import annotations

from bnsym.document import maths, numbers
from bnsym.document.blocks import Text
from bnsym.document.terms import show
from bnsym.document.wording import join, say, series
from bnsym.kernel.terms import Call, State
from bnsym.model.network import Network
from bnsym.provers.claims.refutation import Refutation


def recipe(network: Network, found: Refutation, purpose: str) -> Text:
    clauses = [say("{} be {}", symbol, numbers.fraction(value)) for symbol, value in found.symbols.items()]
    entries = [
        maths.row(show(Call(name, tuple(map(State, scope, setting)))), maths.EQUALS, numbers.fraction(value))
        for name, (scope, values) in found.example.tables.items()
        for setting, value in zip(network.settings(scope), values)
        if value != 1
    ]
    if entries:
        clauses.append(series(entries, most=len(entries)))
    clauses.append(say("every other value of every potential be 1" if entries else "every potential be 1"))
    return say("For a counterexample{}, let {}.", purpose, join(", and let ", clauses))

"""Looks in a network's own numbers for two conditions that give one event different probabilities."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from bnsym.inference.posterior import Exact, Inference
from bnsym.kernel.independence import Independence
from bnsym.kernel.terms import Arg, P, State, indices
from bnsym.limits import LimitError
from bnsym.model.network import Network

_MOST_ROWS = 4096


def contrast(network: Network, claim: Independence, x: str, y: str) -> tuple[P, P] | None:
    """P(x | y, z) at two states of y. The two nodes are tried first, and then the whole sets that they are in."""
    whole = (claim.x, claim.y) if x in claim.x else (claim.y, claim.x)
    for asked, told in dict.fromkeys([((x,), (y,)), tuple(map(tuple, whole))]):
        if network.size([*asked, *told, *claim.given]) <= _MOST_ROWS:
            with suppress(LimitError):
                if found := _widest(network, asked, told, claim.given):
                    return found
    return None


def conditionals(network: Network, x: Sequence[str], y: Sequence[str], z: Sequence[Arg]) -> list[dict[P, Exact]]:
    """For each setting of x and z, P(x | y, z) at the settings of y that are possible."""
    values: dict[tuple[str, ...], dict[P, Exact]] = {}
    observed = [arg.var for arg in z]
    for event, given, value in Inference(network, indices(x), (*z, *indices(y))).certified_rows:
        if value is not None:
            p = P(tuple(State(v, event[v]) for v in x), tuple(State(v, given[v]) for v in (*y, *observed)))
            values.setdefault((*event.values(), *(given[v] for v in observed)), {})[p] = value
    return list(values.values())


def _widest(network: Network, x: Sequence[str], y: Sequence[str], z: Sequence[str]) -> tuple[P, P] | None:
    """At the first states of x and z where there is a difference, the two settings of y that differ most."""
    for values in conditionals(network, x, y, indices(z)):
        alike = {p: value for p, value in values.items() if isinstance(value, Fraction)}
        ends = {min(alike, key=alike.__getitem__), max(alike, key=alike.__getitem__)}
        if len(ends) == 2:
            first, second = (p for p in alike if p in ends)
            return first, second
    return None

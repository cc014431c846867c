"""The hidden common parent that a <-> b stands for."""

from __future__ import annotations

import itertools
from collections.abc import Callable

from bnsym.errors import BnsymError
from bnsym.model.network import Network


def find(network: Network, a: str, b: str) -> str | None:
    stems = _stem(a, b), _stem(b, a)
    fewest = min(network.parents[a], network.parents[b], key=len)
    hidden_roots = (u for u in fewest if u in network.hidden and not network.parents[u])
    return next((u for u in hidden_roots if u.startswith(stems) and network.children(u) == {a, b}), None)


def add(network: Network, a: str, b: str) -> list[str]:
    """Unless they have one. Returns the nodes whose tables were dropped."""
    if find(network, a, b):
        return []
    hidden = new_name(a, b, network.has)
    dropped = network.add_edge(hidden, a) + network.add_edge(hidden, b)
    network.hide(hidden)
    return dropped


def new_name(a: str, b: str, is_taken: Callable[[str], bool]) -> str:
    if a == b:
        raise BnsymError(f"{a} <-> {a} joins a node to itself", about=a)
    stem = _stem(a, b)
    names = itertools.chain([stem], (f"{stem}_{i}" for i in itertools.count(2)))
    return next(name for name in names if not is_taken(name))


def _stem(a: str, b: str) -> str:
    return f"U_{a[:100]}_{b[:100]}"

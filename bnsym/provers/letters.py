"""Letters for the things that a proof names, which no node or symbol of the network has already."""

from __future__ import annotations

import re
from collections.abc import Sequence

from bnsym.characters import GREEK_NAMES
from bnsym.model.network import Network
from bnsym.model.tables import user_symbols

NUMERATOR, DENOMINATOR = ("f", "h", "phi", "tau"), ("g", "m", "psi", "chi")
PRODUCT = ("psi", "omega", "lambda", "pi")
MAXIMUM, MESSAGE = ("m", "delta", "u", "w"), ("mu", "nu", "rho")


def free_letter(network: Network, choices: Sequence[str]) -> str:
    taken = network.derived(_of_symbols) | network.of_graph(_of_the_graph)
    if free := next((letter for letter in choices if letter.lower() not in taken), None):
        return free
    # A look like a node's is told apart with a star, but the kernel needs a name that no potential has.
    stems = {name.rstrip("0123456789") for name in network.potentials}
    return next(letter for letter in (*choices, *(choices[0] * n for n in range(2, 600))) if letter not in stems)


def _of_symbols(network: Network) -> set[str]:
    """In lower case. F2 or f' would be read as one of the f's."""
    return {_stem(symbol.name) for symbol in network.derived(user_symbols)}


def _of_the_graph(network: Network) -> set[str]:
    """A long name is printed by its initial."""
    taken: set[str] = set()
    if network.is_undirected:
        taken.update(map(_stem, [*network.potentials, "Z"]))
    for v in network.parents:
        stem = _stem(network.labels.get(v, v))
        taken.add(stem)
        if v not in network.labels and not re.fullmatch(r"[^\W\d_]{1,3}(\d*|_[^\W_]{1,3})'*", v):
            taken.add(stem[:1])
    return taken


def _stem(name: str) -> str:
    letters = re.search(r"[^\W\d_₀-₉]+|$", name.lower())
    return GREEK_NAMES.get(letters[0], letters[0]) if letters else ""

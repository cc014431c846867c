"""The potentials of an undirected network: those that were declared, and an open one for each clique that has none."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from bnsym.characters import GREEK_NAMES
from bnsym.graphs.undirected import UndirectedGraph

if TYPE_CHECKING:
    from fractions import Fraction

    from bnsym.kernel.terms import Term

_LETTERS = ("phi", "psi", "chi", "lambda", "omega")


class Potential(NamedTuple):
    scope: tuple[str, ...]
    values: tuple[Fraction | Term, ...] | None = None  # the last node changes fastest; None if it is open


def completed(
    nodes: Sequence[str], lines: Iterable[Sequence[str]], declared: Mapping[str, Potential]
) -> dict[str, Potential]:
    """Every edge and every node is then in some potential."""
    covered = UndirectedGraph(nodes, (potential.scope for potential in declared.values()))
    mentioned = {v for potential in declared.values() for v in potential.scope}
    typed = UndirectedGraph(nodes, lines)
    cliques = [c for c in typed.maximal_cliques() if any(covered.gaps(c)) or not mentioned.issuperset(c)]
    return {**declared, **dict(zip(fresh_names([*nodes, *declared]), map(Potential, cliques)))}


def fresh_names(taken: Iterable[str]) -> Iterator[str]:
    """φ₁, φ₂ and so on, unless a node or a potential already has that letter."""
    names = set(taken)
    stems = {re.sub(r"[\W\d_₀-₉].*", "", name) for name in names}
    stems = {GREEK_NAMES.get(stem, stem) for stem in stems}
    letter = next((letter for letter in _LETTERS if letter not in stems), _LETTERS[0])
    return (name for name in (f"{letter}{n}" for n in itertools.count(1)) if name not in names)

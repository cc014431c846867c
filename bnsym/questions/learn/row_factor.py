"""The factor that one row of a table gives the likelihood, in numbers or in letters."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bnsym.answers.worked_question import vocabulary
from bnsym.document.maths import Brackets, Function, Math, Sign, Words, row
from bnsym.document.terms import show
from bnsym.kernel.terms import ONE, ZERO, Plus, Power, Symbol, Term, Value, negated, product
from bnsym.model.network import Entry, Network
from bnsym.render.names import Name, names_for
from bnsym.terms.formulas import formula_text, one_minus

THETA = Symbol("θ")
_LETTERS = ("km", "kn", "jn", "nN", "cn", "rt", "uv")  # for a count and a total


class RowFactor(NamedTuple):
    """θ^k (1 − θ)^(m − k), for k `hits` among m `cases`."""

    hits: Term
    cases: Term

    @property
    def misses(self) -> Term:
        if isinstance(self.hits, Value) and isinstance(self.cases, Value):
            return Value(self.cases.value - self.hits.value)
        return Plus((self.cases, negated(self.hits)))

    @property
    def term(self) -> Term:
        return powers([THETA, one_minus(THETA)], [self.hits, self.misses])


def powers(bases: Sequence[Term], exponents: Sequence[Term]) -> Term:
    pairs = [(base, exponent) for base, exponent in zip(bases, exponents) if exponent != ZERO]
    return product(base if exponent == ONE else Power(base, exponent) for base, exponent in pairs)


def as_factor(term: Term) -> Math:
    """To stand beside another."""
    return Brackets(show(term)) if isinstance(term, Plus) else show(term)


def likelihood_name(network: Network) -> Math:
    """L(θ), unless a node is L."""
    if names_for(network.derived(vocabulary)).owner(Name("L")) is None:
        return Function("L", [THETA])
    return Function("p", [row(Words("data"), Sign("|"), THETA)])


def letters(network: Network, taken: Iterable[Entry]) -> tuple[Symbol, Symbol]:
    """For a count and a total: two that no node and no parameter of the prior has."""
    names, taken = names_for(network.of_graph(vocabulary)), list(taken)

    def is_free(letter: str) -> bool:
        return names.owner(Name(letter)) is None and Symbol(letter) not in taken

    pair = next((pair for pair in _LETTERS if all(map(is_free, pair))), "κμ")
    return Symbol(pair[0]), Symbol(pair[1])


def numbered(letter: Term, size: int) -> list[Symbol]:
    """Such as θ₁, θ₂, θ₃."""
    return [Symbol(f"{formula_text(letter)}_{i}") for i in range(1, size + 1)]

"""The ways from a row's counts to its entries. Each adds something to every count, and divides by the total."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from bnsym.errors import BnsymError, did_you_mean
from bnsym.kernel.terms import Over, Symbol, Term, Times, Value, total
from bnsym.model.network import Entry, Network
from bnsym.model.states import truth_pair
from bnsym.terms.formulas import as_term, number, summands

_METHODS = "Write learn, learn by laplace 1, learn by beta 2, 2 or learn by dirichlet 1, 2, 3."
_MAXIMUM_LIKELIHOOD = ("", "maximum likelihood", "likelihood", "ml", "mle", "counting")
_POINTS = {"mean": False, "mode": True, "map": True}  # whether each is the mode
_LONGEST = 12  # digits of a number of a prior


class Estimator(NamedTuple):
    method: Literal["maximum likelihood", "laplace", "beta", "dirichlet"] = "maximum likelihood"
    numbers: tuple[Entry, ...] = ()  # Laplace's k, or the prior's parameters; one alone is for every state
    by_mode: bool = False  # of the posterior, and not by its mean

    @classmethod
    def named(cls, words: Sequence[str]) -> Estimator:
        """From what follows `by`, such as beta, 2, 2, mode."""
        if " ".join(words).lower() in _MAXIMUM_LIKELIHOOD:
            return cls()
        method, *rest = (word for word in words if word != "smoothing")
        name, by_mode = method.lower(), False
        if name in ("beta", "dirichlet") and rest and rest[-1].lower() in _POINTS:
            by_mode = _POINTS[rest.pop().lower()]
        numbers = tuple(map(_number, rest))
        if name == "laplace" and len(numbers) <= 1:
            return cls("laplace", numbers or (Fraction(1),)) if numbers != (Fraction(0),) else cls()
        if name == "beta" and len(numbers) == 2:
            return cls("beta", numbers, by_mode)._checked()
        if name == "dirichlet" and numbers:
            return cls("dirichlet", numbers, by_mode)._checked()
        if name == "em":
            raise BnsymError("bnsym does not cover missing data, or EM", _METHODS, about=method)
        takes = {"laplace": "one number", "beta": "two numbers", "dirichlet": "a number for each state, or one for all"}
        if name in takes:
            raise BnsymError(f"{method} takes {takes[name]}", _METHODS, about=method)
        raise BnsymError(
            f"learn has no method {method}", f"{did_you_mean(name, takes)} {_METHODS}".strip(), about=method
        )

    def _checked(self) -> Estimator:
        if 0 in self.numbers:
            raise BnsymError("the parameters of a prior must be above 0", "For no prior, write learn alone.", about="0")
        if self.by_mode and any(isinstance(n, Fraction) and n < 1 for n in self.numbers):
            cause = "with a parameter below 1, a posterior may have no mode"
            raise BnsymError(cause, "Give parameters of 1 or more, or use the mean.", about="by")
        return self

    @property
    def has_prior(self) -> bool:
        return self.method in ("beta", "dirichlet")

    def pseudo_counts(self, network: Network, v: str) -> list[Entry]:
        """One for each state of v. Beta's first is for true, wherever that stands."""
        states, numbers = network.states[v], list(self.numbers or [Fraction(0)])
        if len(numbers) == 1 or (self.method == "beta" and numbers[0] == numbers[1]):
            return numbers[:1] * len(states)
        if len(numbers) != len(states):
            fix = f"Give one number for each state, as in learn {v} by dirichlet {', '.join('2' for _ in states[:9])}."
            cause = f"the prior has {len(numbers)} parameters, but {v} has {len(states)} states"
            raise BnsymError(cause, fix, about="by")
        return numbers[::-1] if self.method == "beta" and success(states) == 1 else numbers

    def added(self, network: Network, v: str) -> list[Entry]:
        """To each count."""
        return [summed([n, Fraction(-1)]) if self.by_mode else n for n in self.pseudo_counts(network, v)]


def success(states: Sequence[str]) -> int:
    """Of two states, the one whose probability is θ: true, or else the first."""
    pair = truth_pair(states)
    return states.index(pair[0]) if pair else 0


def estimates(counts: Sequence[int], added: Sequence[Entry]) -> tuple[Entry, ...] | None:
    """None for 0/0."""
    tops = [summed([Fraction(count), extra]) for count, extra in zip(counts, added)]
    bottom = summed(tops)
    if bottom == 0:
        return None
    if len(set(tops)) == 1:
        return (Fraction(1, len(tops)),) * len(tops)
    if isinstance(bottom, Fraction):
        return tuple(top / bottom for top in tops if isinstance(top, Fraction))
    return tuple(Over(as_term(top), bottom) for top in tops)


def summed(entries: Sequence[Entry]) -> Entry:
    """With the numbers added up, and the multiples of each symbol."""
    constant, multiples = Fraction(0), dict[Term, Fraction]()
    for part in (part for entry in entries for part in summands(as_term(entry))):
        match part:
            case Value(value):
                constant += value
            case Times((Value(value), symbol)):
                multiples[symbol] = multiples.get(symbol, Fraction(0)) + value
            case _:
                multiples[part] = multiples.get(part, Fraction(0)) + 1
    if not multiples:
        return constant
    terms = [symbol if times == 1 else Times((Value(times), symbol)) for symbol, times in multiples.items()]
    return total([*terms, Value(constant)] if constant else terms)


def _number(word: str) -> Entry:
    if word[0].isalpha():
        if word.lower() in _POINTS:
            raise BnsymError(f"{word} follows the parameters of a prior", "Write learn by beta 2, 2 mode.", about=word)
        return Symbol(word)
    if word[0] not in "0123456789.":
        raise BnsymError(f"{word} is negative", "A number that is added to the counts cannot be.", about=word)
    top, _, bottom = word.partition("/")
    value = number(top) / number(bottom or "1") if number(bottom or "1") else None
    if value is None or max(value.as_integer_ratio()) >= 10**_LONGEST:
        raise BnsymError(
            f"{word[:40]} cannot be added to a count", f"Give a number of up to {_LONGEST} digits.", about=top
        )
    return value

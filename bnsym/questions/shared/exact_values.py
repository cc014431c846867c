"""An answer whose result is one exact value, as Python code wants it."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, TypeVar

from bnsym.answers.answer import Answer
from bnsym.errors import BnsymError
from bnsym.inference.posterior import Exact

T = TypeVar("T")


class ValueAnswer(Answer):
    @property
    def exact(self) -> Exact:
        """A fraction, or a ratio of polynomials."""
        raise NotImplementedError

    @property
    def value(self) -> Any:
        """The same, as a sympy Rational or expression."""
        from bnsym.symbolic.parameters import to_sympy

        return to_sympy(self.exact)

    def __float__(self) -> float:
        if not isinstance(self.exact, Fraction):
            raise BnsymError("this answer is a formula, not a number", "Its value is a sympy expression.")
        return float(self.exact)


def only_row(values: Sequence[T | None]) -> T:
    if len(values) > 1 or values[0] is None:
        raise BnsymError("this question has a value for each of several rows", "Name a state for each variable.")
    return values[0]

"""Which of two probabilities is the larger, found from the sign of their difference."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING, Literal

from bnsym.inference.posterior import Exact
from bnsym.questions.probability import Posterior

if TYPE_CHECKING:
    from bnsym.symbolic.differences import Difference

Relation = Literal["<", "=", ">"]


class Order:
    """`difference` is left − right. Where there is no `relation`, it has the sign of the `condition`."""

    def __init__(self, left: Posterior, right: Posterior) -> None:
        self.network, self.left, self.right = left.network, left, right
        self.symbolic: Difference | None = None
        self.difference: Exact
        self.condition: Exact | None = None
        if isinstance(left.certified, Fraction) and isinstance(right.certified, Fraction):
            self.difference = left.certified - right.certified
        else:
            from bnsym.symbolic import differences

            self.symbolic = differences.Difference(self.network, left.exact, right.exact)
            self.difference = self.symbolic.value
        deciding = self.symbolic.condition if self.symbolic else self.difference
        self.relation: Relation | None = None
        if not isinstance(deciding, Fraction):
            self.condition = deciding
        elif deciding == 0:
            self.relation = "="
        else:
            self.relation = ">" if deciding > 0 else "<"

"""Independence statements with no graph: derivations by the graphoid axioms, and distributions that refute them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

from bnsym.kernel.terms import require

Axiom: TypeAlias = Literal["assumed", "symmetry", "decomposition", "weak union", "contraction", "intersection"]
Bits: TypeAlias = tuple[int, ...]


class Statement(NamedTuple):
    """x ⊥ y | given."""

    x: frozenset[str]
    y: frozenset[str]
    given: frozenset[str] = frozenset()

    @property
    def variables(self) -> frozenset[str]:
        return self.x | self.y | self.given

    def flipped(self) -> Statement:
        return Statement(self.y, self.x, self.given)


class Inference(NamedTuple):
    statement: Statement
    axiom: Axiom
    premises: tuple[int, ...] = ()  # earlier lines, counted from 0


def replay(lines: Sequence[Inference], assumptions: Collection[Statement], claim: Statement, positive: bool) -> None:
    """Refuses, unless each line follows from earlier ones and the last is the claim."""
    for number, (statement, axiom, premises) in enumerate(lines):
        _check_form(statement)
        require(all(0 <= i < number for i in premises), "a premise is not an earlier line")
        require(positive or axiom != "intersection", "intersection needs a positive distribution")
        follows = _follows(statement, axiom, [lines[i].statement for i in premises], assumptions)
        require(follows, f"line {number + 1} does not follow by {axiom}")
    require(lines and lines[-1].statement == claim, "the last line is not the claim")


def _check_form(statement: Statement) -> None:
    require(statement.x and statement.y, "a side is empty")
    require(len(statement.variables) == sum(map(len, statement)), "a variable stands twice")


def _follows(new: Statement, axiom: Axiom, premises: Sequence[Statement], assumptions: Collection[Statement]) -> bool:
    match axiom, premises:
        case "assumed", []:
            return new in assumptions
        case "symmetry", [old]:
            return new == old.flipped()
        case "decomposition", [(x, y, z)]:
            return new.y <= y and new == (x, new.y, z)
        case "weak union", [(x, y, z)]:
            return new.y <= y and new == (x, new.y, z | (y - new.y))
        case "contraction", [(x, y, z), second]:
            return second == (x, second.y, z | y) and new == (x, y | second.y, z)
        case "intersection", [first, second]:
            x, y, w, z = new.x, first.y, second.y, new.given
            return first == (x, y, z | w) and second == (x, w, z | y) and new.y == y | w
    return False


class Distribution(NamedTuple):
    """Of variables that are 0 or 1. Any other variable is a fair coin, independent of everything."""

    variables: tuple[str, ...]
    weights: Mapping[Bits, Fraction]  # an outcome that is left out has probability zero

    def marginal(self, variables: Sequence[str]) -> dict[Bits, Fraction]:
        places = [self.variables.index(v) for v in variables]
        total: dict[Bits, Fraction] = defaultdict(Fraction)
        for outcome, weight in self.weights.items():
            total[tuple(outcome[i] for i in places)] += weight
        return dict(total)

    def violation(self, statement: Statement) -> dict[str, int] | None:
        """Values at which P(x, y, z) P(z) ≠ P(x, z) P(y, z), if there are any.

        Only possible values are tried. If those agree, they use up all the mass on the right, so the rest agree too.
        """
        x, y, z = ([v for v in self.variables if v in part] for part in statement)
        xz, yz, only_z = (self.marginal(some) for some in (x + z, y + z, z))
        for outcome, weight in self.marginal(x + y + z).items():
            at_x, at_z = outcome[: len(x)], outcome[len(x + y) :]
            if weight * only_z[at_z] != xz[at_x + at_z] * yz[outcome[len(x) :]]:
                return dict(zip(x + y + z, outcome))
        return None


def refute(example: Distribution, assumptions: Collection[Statement], claim: Statement, positive: bool) -> None:
    """Refuses, unless the example satisfies every assumption and not the claim."""
    variables, weights = example
    for statement in (*assumptions, claim):
        _check_form(statement)
    require(all(isinstance(weight, Fraction) for weight in weights.values()), "a weight is not exact")
    require(len(set(variables)) == len(variables), "a variable stands twice")
    require(all(len(bits) == len(variables) and set(bits) <= {0, 1} for bits in weights), "there is no such outcome")
    require(sum(weights.values()) == 1 and min(weights.values()) > 0, "this is not a distribution")
    require(not positive or len(weights) == 2 ** len(variables), "the distribution is not positive")
    require(all(example.violation(assumption) is None for assumption in assumptions), "an assumption fails")
    require(example.violation(claim), "the claim holds")

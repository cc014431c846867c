"""What a plan would cost in whole numbers, which grow longer with each table that they take in."""

from collections.abc import Sequence

from bnsym import limits
from bnsym.inference.factors import Factor
from bnsym.inference.plan import Plan

_SLIGHT = 10_000_000  # products times factors: such a plan is within the limits even if its entries have 1,000 digits
_OVERHEAD = 20  # digits that cost as much as handling a number at all
_DIGITS_A_BIT = 0.301
_FIX = "Observe more nodes, or ask about fewer. A posterior's page and its float need no fraction."


def require_affordable(plan: Plan, factors: Sequence[Factor], passes: int = 1, keeps: bool = False) -> None:
    """`keeps` says that no factor is let go. Polynomials have a budget of their own."""
    if plan.work * len(factors) <= _SLIGHT or any(type(factor.values[0]) is not int for factor in factors):
        return
    digits = [max(map(_bits, factor.values)) * _DIGITS_A_BIT for factor in factors]
    work = held = 0.0
    for var, inputs, _, size in plan.buckets:
        digits.append(sum(digits[i] for i in inputs))
        cost = size * (_OVERHEAD + digits[-1])
        work += cost
        held = held + cost / plan.sizes[var] if keeps else max(held, cost / plan.sizes[var])
    limits.EXACT_WORK.enforce(round(work) * passes, "working this out as an exact fraction", _FIX)
    limits.EXACT_FACTORS.enforce(round(held), "working this out as an exact fraction", _FIX)


def _bits(entry: object) -> int:
    return entry.bit_length() if isinstance(entry, int) else 0

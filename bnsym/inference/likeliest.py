"""The likeliest settings of some nodes: sums over the other nodes, maxima over these, and the way back."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

from bnsym.inference.conditioning import Conditioning
from bnsym.inference.elimination import USED, new_factor
from bnsym.inference.factors import Factor
from bnsym.inference.integer_cost import require_affordable
from bnsym.inference.plan import Bucket, Plan
from bnsym.inference.semirings import SUM_PRODUCT

MOST_LISTED = 12  # settings that tie
Choice: TypeAlias = Mapping[str, int]  # the number of a state, for some variables


class Maximization:
    """With a symbol in a table that it needs, there is only the plan. Impossible evidence is refused."""

    def __init__(self, evidence: Conditioning, asked: Sequence[str]) -> None:
        self.evidence, self.network, self.asked = evidence, evidence.network, asked
        self.plan = evidence.plan(asked, maximized=asked)
        self.evidence_plan = evidence.plan(())
        self.is_numeric = evidence.is_numeric(self.plan)
        if self.is_numeric:
            self._way_back = WayBack(self.plan, evidence.integer_factors(self.plan))

    @cached_property
    def joint(self) -> Fraction:
        """The product of the tables at a likeliest setting."""
        return Fraction(self._way_back.largest, self.evidence.denominator(self.plan))

    @cached_property
    def total(self) -> Fraction:
        """The same, summed over every setting."""
        plan, evidence = self.evidence_plan, self.evidence
        (total,) = evidence.sums(plan)
        return Fraction(total, evidence.denominator(plan))

    @cached_property
    def value(self) -> Fraction:
        """The posterior of one likeliest setting."""
        return self.joint / self.total

    @cached_property
    def settings(self) -> list[dict[str, str]]:
        """All that tie, up to `MOST_LISTED`, in the order of the nodes' states."""
        choices = itertools.islice(self._way_back.choices(), MOST_LISTED)
        rows = sorted([choice[v] for v in self.asked] for choice in choices)
        return [{v: self.network.states[v][i] for v, i in zip(self.asked, row)} for row in rows]

    @cached_property
    def count(self) -> int:
        """Of all the settings that tie."""
        return len(self.settings) if len(self.settings) < MOST_LISTED else self._way_back.count()


class WayBack:
    """Runs a plan that ends in maxima, on whole numbers, and keeps the factors that the maxima were taken of."""

    def __init__(self, plan: Plan, given: Sequence[Factor]) -> None:
        if plan.is_wide:  # or else lowest terms keep the numbers short
            require_affordable(plan, given, keeps=True)
        self._plan, self._factors = plan, list(given)
        self._maxima: dict[int, Bucket] = {}  # by the number of the factor that each makes, the last one first
        divisors = []
        for bucket in plan.buckets:
            divisor, made = _in_lowest_terms(new_factor(plan, bucket, self._factors, SUM_PRODUCT))
            divisors.append(divisor)
            if bucket.var in plan.maximized:
                self._maxima[len(self._factors)] = bucket
            else:
                for i in bucket.inputs:
                    self._factors[i] = USED
            self._factors.append(made)
        self._maxima = dict(reversed(self._maxima.items()))
        self.largest: int = math.prod([*(self._factors[i].values[0] for i in plan.remaining), *divisors])

    def winners(self, bucket: Bucket, choice: Choice) -> list[int]:
        """The states of its variable at which its product is largest. `choice` covers its scope."""
        products = [1] * self._plan.sizes[bucket.var]
        for strides, values in map(self._factors.__getitem__, bucket.inputs):
            start = sum(stride * choice[v] for v, stride in strides.items() if v != bucket.var)
            step = strides[bucket.var]
            products = [product * values[start + state * step] for state, product in enumerate(products)]
        largest = max(products)
        return [state for state, product in enumerate(products) if product == largest]

    def choices(self) -> Iterator[Choice]:
        """Every best setting. Any winner leads on to one, so there is no search."""
        buckets = list(self._maxima.values())
        choice: dict[str, int] = {}
        untried: list[list[int]] = []
        while True:
            for bucket in buckets[len(untried) :]:
                choice[bucket.var], *others = self.winners(bucket, choice)
                untried.append(others)
            yield dict(choice)
            while untried and not untried[-1]:
                untried.pop()
            if not untried:
                return
            choice[buckets[len(untried) - 1].var] = untried[-1].pop(0)

    def count(self) -> int:
        """How many best settings there are, without going through them."""
        maxima = self._maxima

        def below(number: int, entry: tuple[int, ...]) -> Iterator[list[tuple[int, tuple[int, ...]]]]:
            """For each winner at an entry of a factor, the entries of earlier maxima that it is made from."""
            bucket = maxima[number]
            choice = dict(zip(bucket.scope, entry))
            for winner in self.winners(bucket, choice):
                choice[bucket.var] = winner
                yield [(i, tuple(choice[v] for v in maxima[i].scope)) for i in bucket.inputs if i in maxima]

        last = [i for i in self._plan.remaining if i in maxima]
        ways: dict[int, dict[tuple[int, ...], int]] = {number: {} for number in maxima}
        for number in last:
            ways[number][()] = 0
        for number in maxima:
            for entry in ways[number]:
                for i, earlier in itertools.chain.from_iterable(below(number, entry)):
                    ways[i][earlier] = 0
        for number in reversed(maxima):
            for entry in ways[number]:
                ways[number][entry] = sum(math.prod(ways[i][at] for i, at in some) for some in below(number, entry))
            for i in maxima[number].inputs:
                ways.pop(i, None)
        return math.prod(ways[number][()] for number in last)


def _in_lowest_terms(factor: Factor) -> tuple[int, Factor]:
    """Along a chain the best paths soon share their start, and without it the numbers stay short."""
    strides, values = factor
    divisor = math.gcd(*values) if isinstance(values, list) else 1
    if divisor <= 1:
        return 1, factor
    return divisor, Factor(strides, [value // divisor for value in values])

"""What samples say of an event, beside what the tables say."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from operator import add
from typing import cast

from bnsym import limits
from bnsym.inference.posterior import Inference
from bnsym.inference.sampling.samples import Samples
from bnsym.kernel.terms import Arg, Index, State


class WeightShares:
    """Each of its lists has an entry for each setting of the event."""

    def __init__(self, samples: Samples, event: Sequence[Arg]) -> None:
        self.samples, self.sampler, self.event = samples, samples.sampler, event
        network, evidence, forced = self.sampler.network, self.sampler.evidence, self.sampler.forced
        self.given, self.do = (tuple(map(State, states, states.values())) for states in (evidence, forced))
        ranging = [arg.var for arg in event if isinstance(arg, Index)]
        limits.ROWS.enforce(network.size(ranging), "the table that is asked for")
        choices = ([arg.state] if isinstance(arg, State) else network.states[arg.var] for arg in event)
        self.settings = [dict(zip((arg.var for arg in event), states)) for states in itertools.product(*choices)]
        *self.weights, others = samples.weights_of(event)
        self.total = sum(self.weights, others)
        self.estimates = [weight / self.total if self.total else None for weight in self.weights]

    @cached_property
    def inference(self) -> Inference | None:
        """None if the network is too wide for it."""
        try:
            return Inference(self.sampler.network, self.event, self.given, self.do)
        except limits.LimitError:
            return None

    @property
    def exact(self) -> list[Fraction] | None:
        inference = self.inference
        return cast("list[Fraction]", inference.certified) if inference and inference.is_numeric else None

    def running(self, most: int) -> list[tuple[int, list[Fraction]]]:
        """The estimates from the first so many samples, at up to `most` counts at which they are defined."""
        count = self.samples.count
        ends = sorted({count * i // most for i in range(most + 1)})
        so_far, found = [Fraction(0)] * (len(self.settings) + 1), []
        for start, end in itertools.pairwise(ends):
            so_far = list(map(add, so_far, self.samples.weights_of(self.event, slice(start, end))))
            if total := sum(so_far):
                found.append((end, [weight / total for weight in so_far[:-1]]))
        return found

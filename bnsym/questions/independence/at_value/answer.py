"""What every answer about an independence at a particular value has."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from bnsym.answers import certificates
from bnsym.answers.yes_or_no import YesOrNo
from bnsym.document import maths
from bnsym.document.blocks import Strong, Text
from bnsym.document.maths import Math
from bnsym.document.options import Options
from bnsym.document.terms import show
from bnsym.document.wording import say, series
from bnsym.kernel.evaluation import states_of
from bnsym.kernel.independence import Independence
from bnsym.kernel.terms import Arg, P
from bnsym.model.network import Network

_MOST_REPLAYED = 20_000  # settings of the claim, times those of all its ancestors


class ValuedClaim(NamedTuple):
    x: Sequence[str]
    y: Sequence[str]
    given: Sequence[Arg]  # a variable with no state stands for each of its states

    @property
    def values(self) -> dict[str, str]:
        return states_of(self.given)

    @property
    def of_variables(self) -> Independence:
        return Independence(self.x, self.y, [arg.var for arg in self.given])

    def ancestors_in(self, network: Network) -> list[str]:
        return network.dag.sorted(network.dag.ancestors(itertools.chain(*self.of_variables)))

    def has_tables_in(self, network: Network) -> bool:
        return any(v in network.tables for v in self.ancestors_in(network))


class AtValue(YesOrNo):
    kind = "independence_at_value"
    ground: Literal["network", "tables"]

    def __init__(self, network: Network, claim: ValuedClaim) -> None:
        self.network, self._claim, self.values = network, claim, claim.values
        self.x, self.y, self.given = self._statement = claim.of_variables
        self.uses_tables = claim.has_tables_in(network)

    def question(self) -> Text:
        claim = maths.Independent(maths.variables(self.x), maths.variables(self.y), maths.capitals(self._claim.given))
        return self.asking(claim)

    def verdict(self, options: Options) -> Text:
        reason = self._reason(options)
        if self.claimed:
            return reason if self.holds else say("{} {}", Strong("The claim is false."), reason)
        return say("{} {}", Strong("Yes." if self.holds else self._denial()), reason)

    def fields(self, options: Options) -> dict[str, object]:
        return {**self._statement._asdict(), "values": self.values, "holds": self.holds, "ground": self.ground}

    def _reason(self, options: Options) -> Text:
        raise NotImplementedError

    def _denial(self) -> str:
        return "Not in general."

    @property
    def _condition(self) -> Text:
        return series(maths.capitals(self._claim.given))

    def _certificate_of_tables(self) -> dict[str, object] | None:
        """None if they are too wide for the kernel to work through."""
        network, ancestors = self.network, self._claim.ancestors_in(self.network)
        ranging = [v for v in itertools.chain(*self._statement) if v not in self.values]
        if network.size(ancestors) * network.size(ranging) > _MOST_REPLAYED:
            return None
        return {**certificates.of_model(network), "tables": certificates.declared_tables(network, ancestors)}


def all_equal(probabilities: Iterable[P]) -> Math:
    return maths.joined(maths.EQUALS, maths.abridged(list(map(show, probabilities)), 8))

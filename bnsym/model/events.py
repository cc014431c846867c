"""Events that are more than one state of one node: G ≠ low, G ∈ {mid, high}, A or not B. And likelihoods."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from bnsym import trees
from bnsym.kernel.records import node
from bnsym.kernel.terms import Over, State, Term, Value


@node
class Conjunction(NamedTuple):
    parts: tuple[Any, ...]


@node
class Disjunction(NamedTuple):
    parts: tuple[Any, ...]


@node
class ExclusiveOr(NamedTuple):
    """An odd number of the parts hold."""

    parts: tuple[Any, ...]


@node
class Negation(NamedTuple):
    part: Any


# The innermost parts are mentions in what was typed, and states once those have been looked up.
Compound: TypeAlias = Conjunction | Disjunction | ExclusiveOr | Negation
Event: TypeAlias = Compound | State


@node
class Likelihoods(NamedTuple):
    """For each state of a node, how likely what was seen would be. Only the ratios matter."""

    var: str
    states: tuple[str, ...]
    values: tuple[Fraction | Term, ...]

    @property
    def scale(self) -> Fraction:
        """What the values are divided by to make probabilities of them: a power of ten, so that decimals stay so."""
        scale = Fraction(1)
        while any(isinstance(value, Fraction) and value > scale for value in self.values):
            scale *= 10
        return scale

    @property
    def probabilities(self) -> list[Fraction | Term]:
        scale = self.scale
        if scale == 1:
            return list(self.values)
        return [value / scale if isinstance(value, Fraction) else Over(value, Value(scale)) for value in self.values]


PartialEvidence: TypeAlias = Event | Likelihoods  # it may leave a node several states


def happens(event: Event, setting: Mapping[str, str]) -> bool:
    if isinstance(event, State):
        return setting[event.var] == event.state
    if isinstance(event, Negation):
        return not happens(event.part, setting)
    outcomes = [happens(part, setting) for part in event.parts]
    if isinstance(event, ExclusiveOr):
        return outcomes.count(True) % 2 == 1
    return all(outcomes) if isinstance(event, Conjunction) else any(outcomes)


def nodes_of(event: Event) -> list[str]:
    return list(dict.fromkeys(state.var for state in trees.find(event, State)))


def listed_states(event: Event) -> list[State]:
    """Those of G ∈ {mid, high}. Any other kind of event has none."""
    if isinstance(event, Disjunction) and all(isinstance(part, State) for part in event.parts):
        return list(event.parts) if len(nodes_of(event)) == 1 else []
    return []

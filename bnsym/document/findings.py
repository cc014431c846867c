"""What the page has already shown, for a later solution to cite instead of working it out again."""

from fractions import Fraction
from typing import NamedTuple, TypeAlias

from bnsym.kernel.independence import Independence
from bnsym.kernel.records import node
from bnsym.kernel.terms import P


@node
class Factorization(NamedTuple):
    """The joint distribution has been written out."""


@node
class EquivalenceCriterion(NamedTuple):
    """It has been said when two graphs are Markov equivalent."""


@node
class MarkovRule(NamedTuple):
    """It has been said that a node is independent of these, given its parents."""

    candidates: str


@node
class MemberRanges(NamedTuple):
    """It has been said what a range of a family's members is."""


@node
class KnownValue(NamedTuple):
    probability: P
    value: Fraction


@node
class Likelihood(NamedTuple):
    """The likelihood of these counts has been written out."""

    rows: object


@node
class LikelihoodMaximum(NamedTuple):
    """It has been derived that a count over its row's total maximizes the likelihood."""


@node
class SamplingRule(NamedTuple):
    """How a random number picks a state has been said, in these words."""

    sentence: str


@node
class RangesAsNodes(NamedTuple):
    """It has been said why a range can stand as one node."""


@node
class Recursion(NamedTuple):
    """A recursion, such as the forward one, has been given, with these families for the hidden state."""

    direction: str
    hidden: tuple[str, ...]


Finding: TypeAlias = (
    RangesAsNodes
    | Recursion
    | Independence
    | Factorization
    | KnownValue
    | Likelihood
    | LikelihoodMaximum
    | SamplingRule
    | EquivalenceCriterion
    | MarkovRule
    | MemberRanges
)


class Earlier(NamedTuple):
    reference: str  # such as "(c)" or "question 3"
    finding: Finding

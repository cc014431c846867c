"""Marks a proof of an equation or of an independence."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction

from bnsym.kernel.independence import expressed
from bnsym.kernel.terms import P, Term, indices
from bnsym.marking import derivations, reading
from bnsym.marking.grade import RIGHT, Grade, for_review
from bnsym.model.network import Network
from bnsym.questions.independence import IndependenceAnswer
from bnsym.terms.shapes import canonical

_UNFINISHED = "it does not reach the other side of the claim"


def equation(network: Network, left: Term, right: Term, text: str) -> Grade:
    sides = {canonical(left), canonical(right)}
    return _proof(network, text, sides, lambda first, last: {canonical(first), canonical(last)} == sides)


def independence(answer: IndependenceAnswer, text: str) -> Grade:
    """`check` lets a step use any independence of the graph, and so cannot tell a proof from a circle."""
    claim = answer.statement

    def states_it(first: Term, last: Term) -> bool:
        stated = expressed(first, last) or expressed(last, first)
        return stated is not None and stated.says_the_same(claim)

    starts = set(claim.sides)
    for x, y, given in (claim, claim.flipped()):
        starts |= {P(indices(x), indices((*y, *given))), P(indices(x), indices(given))}
    grade = _proof(answer.network, text, set(map(canonical, starts)), states_it)
    if grade == RIGHT:
        return Grade(Fraction(1), "Each step is right. See that none assumes the claim.", needs_review=True)
    return grade


def _proof(network: Network, text: str, starts: set[Term], is_claim: Callable[[Term, Term], bool]) -> Grade:
    chains = [chain for chain in derivations.chains(text) if len(reading.sides(chain)) > 1]
    checks = [derivations.checked(chain, network) for chain in chains]
    checks = [check for check in checks if canonical(check.terms[0]) in starts]
    if not checks:
        return for_review("It has no derivation that starts from a side of the claim.")
    check = max(checks, key=lambda check: len(check.terms))  # the claim may be copied out first

    def is_reached(terms: Sequence[Term]) -> bool:
        return is_claim(terms[0], terms[-1])

    if is_reached(check.terms) and not derivations.advances(check.terms[:-1], besides=check.terms[-1:]):
        return for_review("It only restates the claim.")
    grade = derivations.graded(check, derivations.Goal(is_reached, _UNFINISHED))
    return grade if grade == RIGHT or len(checks) == 1 else grade._replace(needs_review=True)

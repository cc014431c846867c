"""`trios`: the four ways to join three nodes in a row, each with its middle node hidden and then observed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Literal

from bnsym.answers.answer import About, Answer, Scope
from bnsym.document import maths
from bnsym.document.blocks import Block, Display, Text, Trio
from bnsym.document.maths import EQUALS, Sign, Variable, row
from bnsym.document.options import Options
from bnsym.document.terms import show, show_equation
from bnsym.document.wording import join, paragraph, say
from bnsym.inference.term_values import DeclaredValues
from bnsym.kernel.records import require
from bnsym.kernel.terms import Over, P, Plus, Power, State, Times, Value, negated
from bnsym.model.network import Network
from bnsym.model.tables import parameter
from bnsym.questions.independence import IndependenceAnswer
from bnsym.terms.formulas import one_minus

Direction = Literal["→", "←"]
_SHAPES: Sequence[tuple[Trio, Direction, Direction]] = (
    (Trio("chain"), "→", "→"),
    (Trio("chain"), "←", "←"),
    (Trio("fork"), "←", "→"),
    (Trio("collider"), "→", "←"),
)


class TrioIndependence(IndependenceAnswer):
    states_its_network = True

    def __init__(self, network: Network, given: Sequence[str], shape: Text) -> None:
        super().__init__(network, ("A",), ("C",), given)
        self._shape = shape

    def question(self) -> Text:
        return say("In {}, is {}?", self._shape, maths.independent(self.x, self.y, self.given))

    def working(self, options: Options, qed: bool = True) -> Iterator[Block]:
        yield from super().working(options, qed)
        if self.given and not self.holds and options.detail != "brief":
            yield from _explaining_away(self.network)


ABOUT = About(
    "Goes through the chains, the fork and the collider, with the middle hidden and observed.",
    usage="trios",
    setup="",
    needs_network=False,
)


def ask(scope: Scope) -> list[Answer]:
    answers: list[Answer] = []
    for kind, first, second in _SHAPES:
        edges = [("A", "B") if first == "→" else ("B", "A"), ("B", "C") if second == "→" else ("C", "B")]
        network = Network.of({v: [parent for parent, child in edges if child == v] for v in "ABC"})
        shape = say("the {} {}", kind, row(Variable("A"), Sign(first), Variable("B"), Sign(second), Variable("C")))
        answers += [TrioIndependence(network, given, shape) for given in ((), ("B",))]
    return answers


def _explaining_away(network: Network) -> Iterator[Block]:
    a, b, c = (State(v, "true") for v in "ABC")
    priors = [parameter(network, v, "true", ()) for v in "AC"]
    both, only_a, only_c, neither = (parameter(network, "B", "true", key) for key in network.keys("B"))
    agreeing, differing = Times((both, neither)), Times((only_a, only_c))
    variances = [factor for prior in priors for factor in (prior, one_minus(prior))]
    definition = Plus((P((a, c), (b,)), negated(Times((P((a,), (b,)), P((c,), (b,)))))))
    value = Over(Times((*variances, Plus((agreeing, negated(differing))))), Power(P((b,)), Value(Fraction(2))))
    require(DeclaredValues(network).of(Plus((definition, negated(value))), {}) == 0, "the covariance is wrong")

    meanings = [row(theta, EQUALS, show(theta.entry)) for theta in (*priors, both)]
    yield paragraph(
        "For any tables, with {} and so on, the covariance of the two causes given {} is", join(", ", meanings), b
    )
    yield Display(show_equation(definition, value))
    yield paragraph("So if each cause can be true or false, one explains the other away exactly when")
    yield Display(maths.Boxed(row(show(agreeing), Sign("<"), show(differing))))

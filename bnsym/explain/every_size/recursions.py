"""α and β on the page. They are written without the observations, which stay fixed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache

from bnsym.document import maths
from bnsym.document.blocks import Block, Steps, Text
from bnsym.document.derivation import Derivation, ProvedLine
from bnsym.document.maths import EQUALS, Math
from bnsym.document.options import Detail
from bnsym.document.terms import show
from bnsym.document.wording import say
from bnsym.explain import proofs
from bnsym.explain.every_size import lines
from bnsym.kernel.families import Nodes
from bnsym.kernel.terms import Call, Definition, P, Term, indices
from bnsym.provers.every_size.pieces import ProvedCase
from bnsym.provers.every_size.recursions import ALPHA, BETA, HiddenChain
from bnsym.terms import shapes

_USUAL: proofs.Levels = {"name": "full"}  # a name comes in on the line that does the rest of its work
BESIDE_NUMBERS: proofs.Levels = {**_USUAL, "chain": "full", "product": "full"}


def derivation(case: ProvedCase, detail: Detail, levels: proofs.Levels = _USUAL) -> Derivation:
    return lines.derivation(case, detail, levels if detail != "full" else proofs.EVERY_MOVE, tables=False)


@lru_cache(maxsize=16)
def in_brief(case: ProvedCase) -> Derivation:
    """A question, its verdict and its working each quote it."""
    return derivation(case, "brief")


def short(chain: HiddenChain, term: Term) -> Term:
    def without_observations(part: Term) -> Term | None:
        if not isinstance(part, Call):
            return None
        return Call(part.name, tuple(arg for arg in part.args if Nodes.of(arg.var).name in chain.hidden))

    return shapes.replaced(term, without_observations)


def definition(chain: HiddenChain, defined: Definition) -> Math:
    return maths.row(show(short(chain, defined.call)), EQUALS, show(defined.body))


def steps(chain: HiddenChain, told: Sequence[ProvedLine], qed: bool = True) -> Steps:
    return lines.steps([line._replace(term=short(chain, line.term)) for line in told], qed)


def from_its_name(case: ProvedCase, detail: Detail, levels: proofs.Levels = _USUAL) -> list[ProvedLine]:
    """The lines, with α or β for the first if that is what it defines."""
    return lines.from_its_name(derivation(case, detail, levels))


def result(chain: HiddenChain, case: ProvedCase) -> Math:
    """The recursion itself, from α or β to its neighbour."""
    told = lines.from_its_name(in_brief(case))
    return maths.row(show(short(chain, told[0].term)), EQUALS, show(short(chain, told[-1].term)))


def start(chain: HiddenChain, cases: Sequence[ProvedCase]) -> Text:
    """Where the recursion begins, if that is known."""
    name = next(iter(cases[0].proof.theorem.context.definitions))
    if Nodes.of(name).name == BETA:
        last = maths.Function(f"{BETA}[{chain.steps.last}]", indices(chain.state(chain.steps.last)))
        return say("It starts from {}, as nothing is left to observe.", maths.row(last, EQUALS, maths.Numeral("1")))
    if chain.has_prior:
        before = chain.steps.first.plus(-1)
        state = indices(chain.state(before))
        first = maths.row(maths.Function(f"{ALPHA}[{before}]", state), EQUALS, show(P(state)))
        then = say(" Then {}.", result(chain, cases[1])) if len(cases) > 1 else []
        return say("It starts from {}, as nothing has been observed yet.{}", first, then)
    return say("It starts from {}.", result(chain, cases[1])) if len(cases) > 1 else []


def recursion(
    chain: HiddenChain, cases: Sequence[ProvedCase], detail: Detail, names_its_case: bool = True
) -> Iterator[Block]:
    """The general step is the first of the cases."""
    yield from lines.opening(cases[0], names_its_case)
    yield steps(chain, from_its_name(cases[0], detail))

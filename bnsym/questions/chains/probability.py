"""`P(H[3] | V[1..3] = …)` and its kin, by the forward algorithm."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from bnsym.answers.worked_question import Needs
from bnsym.document import maths
from bnsym.document.blocks import Block, Text
from bnsym.document.findings import Finding
from bnsym.document.maths import Math
from bnsym.document.options import Options
from bnsym.document.wording import say
from bnsym.errors import BnsymError
from bnsym.explain.chains.forward_backward import ForwardBackward
from bnsym.explain.figures import WHOLE, draw
from bnsym.inference import possibility
from bnsym.inference.chain_runs import Run
from bnsym.inference.posterior import Inference
from bnsym.kernel.terms import Arg, State
from bnsym.language import resolve
from bnsym.language.statements import Mention, Names, TypedProbability
from bnsym.model.network import Network, position
from bnsym.questions.chains.observations import in_full
from bnsym.questions.probability import Posterior


class ChainPosterior(Posterior):
    """The exact value is worked out only for a program, as its digits grow with the steps and no page shows them."""

    def __init__(self, run: Run, step: int | None, event: Sequence[Arg], given: Sequence[Arg], method: str) -> None:
        self.network, self.order, self.method, self._enumeration = run.network, (), method, None
        self._run, self._step, self._event, self._given = run, step, event, given
        self._solutions: dict[Options, ForwardBackward] = {}

    @cached_property
    def inference(self) -> Inference:  # type: ignore[override]
        return Inference(self.network, self._event, self._given)

    @property
    def asked(self) -> Math:
        return maths.Probability(maths.capitals(self._event), maths.capitals(self._given))

    def question(self) -> Text:
        return say("Compute {}{}.", self.asked, " by the forward algorithm" if self.method else "")

    def premises(self) -> Iterator[Block]:
        return in_full(self._run)

    def verdict(self, options: Options) -> Text:
        return self._solution(options).result.verdict()

    def verdict_needs(self, options: Options) -> Needs:
        return None if self._solution(options).result.is_listed else "last table"

    def working(self, options: Options) -> Iterator[Block]:
        if options.detail != "brief" and len(self.network.parents) <= WHOLE:
            asked, observed = ([arg.var for arg in args] for args in (self._event, self._given))
            yield draw(self.network, asked=asked, observed=observed)
        yield from self._solution(options).blocks()

    def findings(self, options: Options) -> Iterator[Finding]:
        return self._solution(options).derived()

    def _solution(self, options: Options) -> ForwardBackward:
        if options not in self._solutions:
            self._solutions[options] = ForwardBackward(self._run, self._step, self._event, self._given, options)
        return self._solutions[options]


def ask(network: Network, probability: TypedProbability, order: Names, method: str) -> ChainPosterior | None:
    if method not in ("", "forward"):
        return None
    answer = None if order or probability.do else _in_a_chain(network, probability, method)
    if method and not answer:
        fix = (
            "It needs a chain H[t-1] -> H[t] with numeric tables, as in P(H[3] | V[1..3] = (true, true, false)). "
            "The evidence is children of the members, or one earlier member."
        )
        raise BnsymError("the forward algorithm does not fit this question", fix, about=method)
    return answer


def _in_a_chain(network: Network, probability: TypedProbability, method: str) -> ChainPosterior | None:
    if network.is_undirected or not all(isinstance(part, Mention) for part in probability.event + probability.given):
        return None
    event, given, _ = resolve.arguments(network, *probability)
    asks_how_likely = len(event) > 1 and not given
    evidence = event if asks_how_likely else given
    states = [arg for arg in evidence if isinstance(arg, State)]
    members = network.parents[event[-1].var] if asks_how_likely else [arg.var for arg in event]
    at = position(members[0]) if len(members) == 1 else None
    run = Run.find(network, *at, states) if at and len(states) == len(evidence) else None
    if not at or not run or (run.start and asks_how_likely):
        return None
    if not method and not run.seen and run.last - run.first < 3:  # a sum or two, which needs no recursion
        return None
    if not asks_how_likely:
        possibility.require_possible(network, dict(states))
    return ChainPosterior(run, None if asks_how_likely else at[1], event, given, method)

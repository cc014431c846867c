"""`sample +A, -B | +C by METHOD`: the probability that the method draws this sample."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property

from bnsym.answers.answer import About, Scope
from bnsym.document import maths
from bnsym.document.blocks import Block, Display, Text
from bnsym.document.maths import Math
from bnsym.document.options import Options
from bnsym.document.terms import show
from bnsym.document.wording import agree, count, nodes, paragraph, say
from bnsym.errors import BnsymError
from bnsym.explain import arithmetic, single_values
from bnsym.explain.figures import draw
from bnsym.explain.sampling import gibbs_steps, methods
from bnsym.explain.sampling.choices import finished, shown_number
from bnsym.explain.values import stated, value_text
from bnsym.inference.posterior import Exact
from bnsym.inference.sampling.sampler import METHODS, Sampler
from bnsym.inference.term_values import DeclaredValues
from bnsym.kernel.terms import P, State, Term, product, subterms
from bnsym.kernel.theorem import Theorem
from bnsym.language import resolve
from bnsym.language.statements import TypedProbability, TypedSampling
from bnsym.limits import LimitError
from bnsym.model.tables import is_numeric
from bnsym.provers import sampling
from bnsym.questions.shared import samplers
from bnsym.questions.shared.exact_values import ValueAnswer
from bnsym.terms.formulas import as_term
from bnsym.terms.theta import Theta


class ForwardSampleProbability(ValueAnswer):
    kind = "sample_probability"
    uses_tables = True

    def __init__(self, sampler: Sampler, drawn: Mapping[str, str]) -> None:
        self.network, self.sampler = sampler.network, sampler
        self.sample = {v: {**sampler.evidence, **drawn}[v] for v in self.network.dag.order}
        self._weighed = self.network.dag.sorted(sampler.evidence) if sampler.weighs else []
        self._value, self.weight = self._product(sampler.order), self._product(self._weighed)

    @property
    def exact(self) -> Exact:
        return self._value

    def question(self) -> Text:
        name, sample, evidence = methods.NAMES[self.sampler.method], methods.setting(self.sample), self.sampler.evidence
        if not evidence:
            return say("With what probability does {} draw the sample {}?", name, sample)
        template = "Given the evidence {}, with what probability does {} draw the sample {}{}?"
        weight = ", and what is its weight" if self.sampler.weighs else ""
        return say(template, methods.setting(evidence), name, sample, weight)

    def verdict(self, options: Options) -> Text:
        text = say("Its probability is {}", self._short(self.sampler.order, options))
        if self.sampler.weighs:
            return say("{}, and its weight is {}.", text, self._short(self._weighed, options))
        return say("{}.", text)

    def working(self, options: Options) -> Iterator[Block]:
        sampler = self.sampler
        if options.detail != "brief":
            yield draw(self.network, observed=sampler.evidence)
        each = "Each other node" if sampler.weighs else "Each node"
        if sampler.evidence and not sampler.weighs:
            each = "Each node, observed or not,"
        opening = say("{} is drawn given its parents, so the sample has probability", each)
        yield paragraph("{}", methods.sentences(methods.what_is_held(sampler), opening))
        yield Display(self._line(sampler.order, options))
        if sampler.weighs:
            yield paragraph(
                "Its weight comes from the {} of {}:", agree(len(self._weighed), "table"), nodes(self._weighed)
            )
            yield Display(self._line(self._weighed, options))
            every, joint = self.network.dag.order, show(self._joint.left)
            joint = stated(joint, self._product(every), options) if self._are_given(every) else joint
            yield paragraph("The product of the two is the joint probability, {}.", joint)
        elif sampler.evidence:
            yield from self._among_the_kept(options)

    def _among_the_kept(self, options: Options) -> Iterator[Block]:
        evidence = self.sampler.evidence
        drawn = tuple(State(v, state) for v, state in self.sample.items() if v not in evidence)
        posterior = P(drawn, tuple(map(State, evidence, evidence.values())))
        if drawn and is_numeric(self.network, self.network.parents):
            with suppress(LimitError):
                value = single_values.value(self.network, posterior, options)
                yield paragraph("Among the samples that are kept, it has probability {}.", value)

    @cached_property
    def _joint(self) -> Theorem:
        return sampling.joint(self.sampler, self.sample)

    def fields(self, options: Options) -> dict[str, object]:
        values = {"value": value_text(self._value), "weight": value_text(self.weight)}
        return {"method": self.sampler.method, "states": self.sample, **values}

    def _entries(self, some: Sequence[str]) -> Term:
        return product(as_term(self.sampler.entry(v, self.sample)) for v in some)

    def _product(self, some: Sequence[str]) -> Exact:
        return DeclaredValues(self.network).of(self._entries(some), {})

    def _are_given(self, some: Sequence[str]) -> bool:
        """If not, the answer stays in probabilities."""
        return not any(isinstance(part, Theta) for part in subterms(self._entries(some)))

    def _tables(self, some: Sequence[str]) -> Math:
        return show(product(sampling.tables_of(some, self._joint.right)))

    def _short(self, some: Sequence[str], options: Options) -> Math:
        return _alone(self._product(some), options) if self._are_given(some) else self._tables(some)

    def _line(self, some: Sequence[str], options: Options) -> Math:
        if not self._are_given(some):
            return self._tables(some)
        value = self._product(some)
        step = arithmetic.step(self._entries(some), value if isinstance(value, Fraction) else None)
        return arithmetic.on_one_line(self._tables(some), finished([step], value, options))


class GibbsSampleProbability(ValueAnswer):
    """The nodes are drawn afresh in the order in which the sample names them."""

    kind = "sample_probability"
    uses_tables = True

    def __init__(self, sampler: Sampler, drawn: Mapping[str, str]) -> None:
        self.network, self.sampler, self.drawn = sampler.network, sampler, drawn
        self._steps: list[tuple[gibbs_steps.Conditional, Mapping[str, str], Fraction]] = []
        sample = {**sampler.held, **sampler.start}
        for v, state in drawn.items():
            conditional = gibbs_steps.Conditional(sampler, v)
            share = conditional.row(sample)[conditional.states.index(state)]
            self._steps.append((conditional, sample, share))
            sample = {**sample, v: state}
            if not share:  # the chain cannot go on from here
                break
        self.sample = {v: {**sample, **drawn}[v] for v in self.network.dag.order}

    @property
    def exact(self) -> Fraction:
        return math.prod((share for _, _, share in self._steps), start=Fraction(1))

    def question(self) -> Text:
        sampler, steps = self.sampler, len(self.drawn)
        evidence = say(", with the evidence {}", methods.setting(sampler.evidence)) if sampler.evidence else []
        opening = say("Gibbs sampling starts from {}{}.", methods.setting(sampler.start), evidence)
        if steps == 1:
            template = "{} If it draws {} afresh, with what probability does it get {}?"
        else:
            template = "{} If it draws {} afresh in that order, with what probability does it get {}?"
        return say(template, opening, nodes(self.drawn, most=steps), methods.setting(self.drawn))

    def verdict(self, options: Options) -> Text:
        return say("The probability is {}.", _alone(self.exact, options))

    def working(self, options: Options) -> Iterator[Block]:
        if options.detail != "brief":
            yield draw(self.network, asked=self.drawn, observed=self.sampler.evidence)
        yield gibbs_steps.ONLY_ITS_TABLES
        for conditional, sample, _ in self._steps:
            yield from conditional.derivation(options)
            yield Display(conditional.worked_out(sample, options, self.drawn[conditional.node]))
        if len(self._steps) > 1:
            shares = arithmetic.step(product(shown_number(share, options) for _, _, share in self._steps), self.exact)
            first, *rest = finished([shares], self.exact, options)
            template = "The {} together have probability {}."
            yield paragraph(template, count(len(self._steps), "step"), arithmetic.on_one_line(first.math, rest))

    def fields(self, options: Options) -> dict[str, object]:
        return {"method": "gibbs", "states": self.sample, "value": self.exact, "weight": Fraction(1)}


def _alone(value: Exact, options: Options) -> Math:
    (step,) = finished([], value, options)
    return step.math if step.sign == maths.EQUALS else maths.row(step.sign, step.math)


ABOUT = About(
    "Gives the probability that a method of sampling draws one sample.",
    usage="sample +A, -B | +C by weighting",
    methods=METHODS,
)


def ask(
    scope: Scope, sample: TypedProbability, how: TypedSampling, method: str
) -> ForwardSampleProbability | GibbsSampleProbability:
    network = scope.network
    if how.numbers or how.samples is not None or how.from_data:
        fix = "To estimate a probability, write it in full, as in sample P(+A | +C) by weighting with 0.12, 0.55."
        raise BnsymError("the probability of one sample needs no random numbers", fix, about="with")
    (named,), (given,) = resolve.arguments(network, sample.event), resolve.arguments(network, sample.given)
    sampler = samplers.sampler(network, method, given, (), how)
    drawn = samplers.without_held(samplers.required_states(named), sampler.evidence, "|")
    if method != "gibbs":
        samplers.require_all("sample", [*drawn, *sampler.evidence], sampler.order, "")
        return ForwardSampleProbability(sampler, drawn)
    if not sampler.start or not drawn or how.order:
        fix = "Write it as in sample -A, +B | +C by gibbs from +A, +B. The sample's own order is that of the steps."
        raise BnsymError("this needs a start and the states that are drawn, and no order", fix, about="by")
    samplers.require_numbers(network, [u for v in drawn for u in (v, *network.dag.children[v])])
    return GibbsSampleProbability(sampler, drawn)

"""`joint` in an undirected network: the product of the potentials, and the Z that normalizes it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property

from bnsym.answers.answer import Answer, Scope
from bnsym.answers.certificates import declared_potentials
from bnsym.certificates.writing import Certificate
from bnsym.document import maths
from bnsym.document.blocks import Block, Display, Text
from bnsym.document.options import Options
from bnsym.document.terms import show
from bnsym.document.wording import count, nodes, paragraph, say, series
from bnsym.explain import arithmetic, proofs, values
from bnsym.explain.figures import draw
from bnsym.explain.posterior.calculation import MOST_ENTRIES
from bnsym.explain.posterior.factor_tables import FactorTables
from bnsym.inference import possibility
from bnsym.inference.normalizer import normalizer
from bnsym.inference.posterior import Exact
from bnsym.inference.table_plan import TablePlan
from bnsym.kernel.model import Z
from bnsym.kernel.rules import Rearrange
from bnsym.kernel.theorem import Define, Theorem
from bnsym.limits import LimitError
from bnsym.model.network import Network
from bnsym.provers import normalization
from bnsym.provers.letters import NUMERATOR, free_letter
from bnsym.provers.posterior import NamedFactors, named_factors
from bnsym.provers.proof import Proof, Working

_MOST_FACTORS = {"brief": 0, "normal": 8, "full": 40}  # that get their tables
_MOST_NAMED = 8


class ProductOfPotentials(Answer):
    kind = "joint"
    verdict_stands_alone = True

    def __init__(self, network: Network) -> None:
        self.network = network
        self.uses_tables = all(potential.values for potential in network.potentials.values())
        self.normalizer: Exact | None = None  # if every potential has values, and the elimination is not too wide
        with suppress(LimitError):
            possibility.require_a_distribution(network)
            if self.uses_tables:
                self.normalizer = network.derived(normalizer)

    def question(self) -> Text:
        return say("Factorize the joint distribution{}.", say(", and find {}", show(Z)) if self.uses_tables else [])

    def verdict(self, options: Options) -> Text:
        joint = proofs.equation(self._proof.theorem)
        if self.normalizer is not None and values.is_printable(self.normalizer):
            return say("{}, with {}.", joint, values.stated(show(Z), self.normalizer, options))
        if self.network.declared_potentials:
            text = say("{}, where {} is the sum of this product over every setting.", joint, show(Z))
        elif 1 < len(potentials := self.network.potentials.values()) <= _MOST_NAMED:
            cliques = series(maths.set_of(potential.scope) for potential in potentials)
            text = say("The maximal cliques are {}. With a potential for each, {}.", cliques, joint)
        else:
            text = say("With a potential for each maximal clique, {}.", joint)
        if not self.uses_tables:
            return text
        why = "too large to work out" if self.normalizer is None else "too long to print; the JSON has it"
        return say("{} Its value is {}.", text, why)

    def working(self, options: Options) -> Iterable[Block]:
        network = self.network
        yield draw(network)
        if options.detail == "brief":
            return
        freedom = "" if network.declared_potentials else "A potential may be any function that is not negative. "
        yield paragraph("{}The probabilities must sum to one, so", freedom)
        yield Display(proofs.equation(normalization.normalizer(network)))
        if self.normalizer is not None and values.is_printable(self.normalizer):
            yield from self._elimination(self.normalizer, options)

    def fields(self, options: Options) -> dict[str, object]:
        value = None if self.normalizer is None else values.value_text(self.normalizer)
        return {"derivation": proofs.derivation(self._proof, options.detail), "normalizer": value}

    def certificate(self) -> dict[str, object]:
        certificate = Certificate(self.network.model)
        claim: dict[str, object] = {"theorem": certificate.number(self._proof.theorem)}
        if self.normalizer is not None:
            claim |= {"normalizer": certificate.number(self._eliminated), "values": declared_potentials(self.network)}
        return certificate.record(**claim)

    def _elimination(self, value: Exact, options: Options) -> Iterator[Block]:
        named, theorem = self._named, self._eliminated
        order = [bucket.var for bucket in named.elimination.buckets]
        if len(order) > _MOST_FACTORS[options.detail]:
            template = "Summing out the {} one at a time gives {}."
            yield paragraph(template, count(len(order), "node"), values.stated(show(Z), value, options))
            return
        tables = FactorTables(self.network, named, options.digits)
        if len(order) > 1:
            yield paragraph("Sum out {} in that order.", nodes(order, most=len(order)))
        for n, definition in enumerate(named.definitions[:-1] if named.is_one_sum else named.definitions):
            if not definition.args:
                yield Display(maths.row(proofs.definition(theorem, definition.name), tables.constant(n)))
                continue
            yield Display(proofs.definition(theorem, definition.name))
            size = self.network.size(index.var for index in definition.args)
            if size <= MOST_ENTRIES[options.detail]:
                yield tables.table(n)
            else:
                yield paragraph("{} has {}, too many to print.", show(definition.call), count(size, "entry", "entries"))
        last = tables.entry(len(order) - 1, {}) if named.is_one_sum else tables.remaining({})
        number = value if isinstance(value, Fraction) and last.value is not None else None
        steps = [proofs.conclusion(theorem, []), arithmetic.step(last.term, number)]
        yield Display(arithmetic.on_one_line(show(Z), arithmetic.finished(steps, value, options, boxed=True)))

    @cached_property
    def _proof(self) -> Proof:
        working = Working(self.network, normalization.joint(self.network).left)
        working.use(normalization.joint(self.network))
        working.move("factorize")
        return working.proof

    @cached_property
    def _named(self) -> NamedFactors:
        plan = TablePlan(self.network, list(self.network.potentials), {})
        return named_factors(self.network, plan, free_letter(self.network, NUMERATOR))

    @cached_property
    def _eliminated(self) -> Theorem:
        """Z, in the factors of its elimination."""
        named = self._named
        last = named.definitions[-1].body if named.is_one_sum else named.product
        return normalization.normalizer(self.network).then(Define(tuple(named.definitions))).then(Rearrange(last))


def ask(scope: Scope) -> ProductOfPotentials:
    return ProductOfPotentials(scope.network)

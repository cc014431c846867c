"""What an equation and a check over ranges share: each step is proved of the pieces, refuted, or else tested."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from bnsym.answers.yes_or_no import YesOrNo
from bnsym.document.findings import Finding, RangesAsNodes
from bnsym.document.options import Options
from bnsym.explain.every_size import lines
from bnsym.inference.term_values import at_random
from bnsym.kernel.terms import Term
from bnsym.limits import LimitError
from bnsym.model.members import require_sizes
from bnsym.model.network import Network
from bnsym.provers.claims.in_tables import has_numbers
from bnsym.provers.claims.refutation import QUICK
from bnsym.provers.claims.steps import StudentDerivation
from bnsym.provers.every_size import equations
from bnsym.provers.every_size.equations import MarkedCase
from bnsym.provers.every_size.pieces import Refinement, refinements
from bnsym.questions.check import Check
from bnsym.questions.every_size.answer import ForEverySize, Instance, case_record, generality
from bnsym.questions.shared.claims import Reading

_QUICK, _FINEST = 1, 3  # refinements that are tried before a counterexample is sought, and in all
_MOST_TRIED, _MOST_MARKED = 120, 12  # instances; and of those, how many have every step marked


class ClaimForEverySize(ForEverySize, YesOrNo):
    """If it fails, `refuted` is the ordinary check of the smallest `instance` of its first wrong step."""

    def __init__(self, network: Network, typed: StudentDerivation) -> None:
        terms = [line.typed for line in typed.lines]
        if typed.vectors or (network.tables and has_numbers(*terms)):
            require_sizes(network, "a claim about the numbers in the tables")
        super().__init__(network, terms)
        self.typed, self.is_scaled = typed, any(line.proportional or line.unscaled for line in typed.lines)
        self.failing = Instance({}, network, is_next=True)  # until one is found
        self.refuted: Check | None = None
        self.tried: list[Mapping[str, int]] = []
        finer = itertools.islice(refinements(self.families), _FINEST)
        self.proved = self._proved(itertools.islice(finer, _QUICK))
        if not self.proved:
            self._try_instances()
        if not self.proved and self.refuted is None:
            self.proved = self._proved(finer)
        if not (self.proved or self.tried or self.instance):
            require_sizes(network, "this claim is too large to judge for every size, and")
        self.holds = self.refuted is None
        self.status: str | None = None
        if self.holds:
            self.status = "proved" if self.proved else "tested"

    @property
    def instance(self) -> Mapping[str, int] | None:
        """The values of the letters at which it fails, if it does."""
        return self.failing.values or None

    def findings(self, options: Options) -> Iterable[Finding]:
        for pieces, steps in self.proved[:1]:
            if any(step.judgement.independences for step in steps) and lines.needs_why_pieces(pieces.cut, options):
                yield RangesAsNodes()

    def untold(self) -> dict[str, object]:
        """For the JSON, of what was only tested."""
        return {"holds": True, "status": self.status, "sizes_tried": self.sizes_tried(self.tried)}

    def certificate(self) -> dict[str, object] | None:
        """A step with ∝ is not the equation between its lines. It has the equations that it was taken to mean."""
        if self.status == "tested":
            return None
        if self.refuted is not None and self.is_scaled:
            return self.refuted.certificate()
        cases = []
        for pieces, steps in self.proved:
            proofs = (each.judgement.proof for step in steps for each in step.comparisons)
            cases.append(case_record(pieces.cut, (proof.theorem for proof in proofs if proof)))
        return self.record(cases=cases, is_scaled=self.is_scaled)

    def _proved(self, some: Iterable[Refinement]) -> list[MarkedCase]:
        for refinement in some:
            with suppress(LimitError):
                if found := equations.proved(self.network, self.domain, self.typed, refinement):
                    return sorted(found, key=lambda case: generality(case.pieces.cut))
        return []

    def _try_instances(self) -> None:
        """A later instance may show that an earlier step is wrong."""
        steps = len(self.typed.lines) - 1
        with suppress(LimitError):
            for instance in self.instances(_MOST_MARKED if self.is_scaled else _MOST_TRIED):
                values, network, _ = instance
                derivation = equations.at(self.typed, values, network)
                terms = [line.typed for line in derivation.lines]
                if self.is_scaled or _differ(network, terms[: steps + 1]):
                    marked = Check(Reading(network, network, terms), derivation)
                    if marked.wrong_step and marked.wrong_step <= steps:
                        self.failing, self.refuted, steps = instance, marked, marked.wrong_step - 1
                if not steps:
                    return
                self.tried.append(values)


def _differ(network: Network, terms: Sequence[Term]) -> bool:
    try:
        return any(at_random(network, QUICK).difference(*sides) is not None for sides in itertools.pairwise(terms))
    except ZeroDivisionError:
        return True

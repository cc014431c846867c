"""`X[t+1..n] _|_ X[1..t-1] | X[t]`: proved of a few pieces, refuted in its smallest instance, or else tested."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping
from functools import cached_property

from bnsym.answers.answer import Scope
from bnsym.answers.yes_or_no import YesOrNo
from bnsym.document import maths
from bnsym.document.blocks import Block, Strong, Subheading, Text
from bnsym.document.findings import Finding, RangesAsNodes
from bnsym.document.options import Options
from bnsym.document.wording import continued, say
from bnsym.explain import proofs
from bnsym.explain.every_size import lines, where
from bnsym.graphs.separation import separated
from bnsym.kernel.families import Nodes
from bnsym.kernel.independence import Independence
from bnsym.kernel.terms import P, indices
from bnsym.language.open_names import naming
from bnsym.language.resolve import node_sets
from bnsym.language.statements import IndependenceAtValue
from bnsym.limits import LimitError
from bnsym.model.members import require_sizes
from bnsym.model.network import Network
from bnsym.provers.every_size import theorems
from bnsym.provers.every_size.pieces import Pieces, ProvedCase, Refinement, refinements
from bnsym.questions import independence
from bnsym.questions.every_size.answer import (
    ForEverySize,
    Instance,
    apart,
    case_records,
    generality,
    with_its_case,
)
from bnsym.questions.independence import IndependenceAnswer

_QUICK = 2  # refinements that are tried before a counterexample is sought


class IndependenceForEverySize(ForEverySize, YesOrNo):
    kind = "independence"
    verdict_stands_alone = True

    def __init__(self, network: Network, statement: Independence, claimed: bool, method: str) -> None:
        x, y, given = map(indices, statement)
        super().__init__(network, [P(x + y, given)])
        self.statement, self.claimed, self.method = statement, claimed, method
        self._failing: Instance | None = None
        self._tried: list[Mapping[str, int]] = []
        finer = refinements(self.families)
        self._pieces = self._separating(itertools.islice(finer, _QUICK))
        self._refuted = None if self._pieces else self._in_an_instance()
        if not self._pieces and self._refuted is None:
            self._pieces = self._separating(finer)
        self.holds = self._refuted is None
        self.status: str | None = None
        if self.holds:
            self.status = "proved" if self._pieces else "tested"
        self.failed = claimed and not self.holds

    @property
    def instance(self) -> Mapping[str, int] | None:
        """The values of the letters at which it fails, if it does."""
        return self._failing and self._failing.values

    def question(self) -> Text:
        asked = self.asking(maths.independent(*self.statement))
        return say("{} {}", asked, independence.INSTRUCTIONS[self.method]) if self.method else asked

    def verdict(self, options: Options) -> Text:
        claim = maths.independent(*self.statement)
        if self._refuted is not None and self._failing:
            says = maths.independent(*self._refuted.statement)
            reason = self._refuted.reason(apart(options))
            return self.answered(claim, say("{}, where it says {}. {}", self.fails_at(self._failing), says, reason))
        if not self._pieces:
            return say("{} {}", Strong("It seems so."), self.tested(self._tried))
        holds = say("{} {}", claim, Strong("holds")) if self.part.wording else say("{},", Strong("Yes"))
        reason = self._cases[0].reason(apart(options))
        if any(not piece.is_single for piece in self._pieces[0].cut.pieces):
            reason = say("Take each range as one node. In that graph, {}", continued(reason))
        if len(self._pieces) > 1:
            reason = say("Where {}, {}", self._case(0), continued(reason))
        return say("{} for {}. {}", "It holds" if self.claimed else holds, self.everywhere(), reason)

    def working(self, options: Options) -> Iterable[Block]:
        if self._refuted is not None and self._failing:
            yield from self.at_the_instance(self._failing, self._refuted.working(apart(options)))
            return
        cuts = [case.pieces.cut for case in self._proved]
        told = len(cuts) if options.detail == "full" else 1
        for i, case in enumerate(self._cases[:told]):
            if i:
                yield Subheading(say("The case {}", self._case(i)))
            figure, *proof = case.working(apart(options))
            yield figure
            if not i:
                yield from lines.why_pieces(cuts[0], options)
            yield from proof
        yield from self.likewise(cuts[told:])

    def findings(self, options: Options) -> Iterable[Finding]:
        return [RangesAsNodes()] if self._pieces and lines.needs_why_pieces(self._pieces[0].cut, options) else []

    def fields(self, options: Options) -> dict[str, object]:
        fields: dict[str, object] = {**self.statement._asdict(), "holds": self.holds}
        if self._refuted is not None:
            return fields | {
                "instance": self.instance,
                "counterexample": self._refuted.fields(options)["counterexample"],
            }
        if not self._pieces:
            return fields | {"status": self.status, "sizes_tried": self.sizes_tried(self._tried)}
        told = [with_its_case(pieces.cut, proofs.derivation(proof, options.detail)) for pieces, proof in self._proved]
        return fields | {"status": self.status, "derivations": told}

    def certificate(self) -> dict[str, object] | None:
        if self._refuted is not None:
            return self.record()
        return self.record(cases=case_records(self._proved)) if self._pieces else None

    @cached_property
    def _cases(self) -> list[IndependenceAnswer]:
        return [self._asked(pieces.network, map(pieces.of, self.statement)) for pieces in self._pieces]

    @cached_property
    def _proved(self) -> list[ProvedCase]:
        return [ProvedCase.checked(pieces, case.proof) for pieces, case in zip(self._pieces, self._cases)]

    def _case(self, i: int) -> Text:
        return where.conditions(self._proved[i].pieces.cut.bounds, self.families.sizes)

    def _asked(self, network: Network, sides: Iterable[list[str]]) -> IndependenceAnswer:
        return independence.in_a_graph(network, Independence(*sides), self.claimed, self.method)

    def _separating(self, some: Iterable[Refinement]) -> list[Pieces]:
        for refinement in some:
            try:
                found = theorems.separated(self.network, self.domain, self.statement, refinement)
            except LimitError:
                break
            if found:
                return sorted(found, key=lambda pieces: generality(pieces.cut))
        return []

    def _in_an_instance(self) -> IndependenceAnswer | None:
        for instance in self.instances():
            values, network, _ = instance
            sides = [[v for name in side for v in Nodes.of(name).at(values)] for side in self.statement]
            if not separated(network.varying_dag, *sides):
                self._failing = instance
                return self._asked(network, sides)
            self._tried.append(values)
        return None


def ask(scope: Scope, claim: Independence | IndependenceAtValue, prove: bool, method: str = "") -> ForEverySize:
    if isinstance(claim, IndependenceAtValue):
        require_sizes(scope.network, "an independence at a value")
    known = naming(scope.network, (), itertools.chain(*claim))
    return IndependenceForEverySize(scope.network, Independence(*node_sets(known, *claim)), prove, method)

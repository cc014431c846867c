"""`prove TERM = TERM` over members, ranges and products."""

from __future__ import annotations

from collections.abc import Iterable

from bnsym.answers.answer import Scope
from bnsym.document.blocks import Block, Display, Strong, Text
from bnsym.document.derivation import Derivation
from bnsym.document.options import Options
from bnsym.document.terms import show_equation
from bnsym.document.wording import paragraph, say, series
from bnsym.explain.claims import judgements
from bnsym.explain.every_size import lines
from bnsym.language.open_names import naming
from bnsym.language.statements import Expression
from bnsym.model.network import Network
from bnsym.provers.claims.steps import StudentDerivation, StudentLine
from bnsym.provers.every_size import equations
from bnsym.provers.every_size.equations import MarkedCase
from bnsym.provers.every_size.pieces import ProvedCase
from bnsym.questions.equation import Equation
from bnsym.questions.every_size.answer import apart, with_its_case
from bnsym.questions.every_size.claims import ClaimForEverySize
from bnsym.questions.shared import claims


class EquationForEverySize(ClaimForEverySize):
    kind = "equation"
    verdict_stands_alone = True

    def __init__(self, network: Network, typed: StudentDerivation, claimed: bool) -> None:
        super().__init__(network, typed)
        self.left, self.right = self.claim_terms
        self.set_claimed(claimed)
        self._false = None
        if self.refuted is not None:
            instance = self.refuted.network
            self._false = Equation(claims.Reading(instance, instance, self.refuted.terms))

    def question(self) -> Text:
        return self.asking(show_equation(self.left, self.right))

    def verdict(self, options: Options) -> Text:
        claim = show_equation(self.left, self.right)
        if self._false is not None:
            _, *reason = self._false.verdict(apart(options))
            return self.answered(claim, say("{}.{}", self.fails_at(self.failing), reason))
        if not self.proved:
            return say("{} {}", Strong("It seems so."), self.tested(self.tried))
        return self.answered(claim, say("It holds for {}{}.", self.everywhere(), self._because()))

    def working(self, options: Options) -> Iterable[Block]:
        if self._false is not None:
            yield paragraph("There it says that")
            yield Display(show_equation(self._false.left, self._false.right))
            yield from self.at_the_instance(self.failing, self._false.working(apart(options)))
        if not self.proved or (options.detail == "brief" and not self.claimed):
            return
        case = self.proved[0]
        if (used := case.steps[0].judgement.independences) and options.detail != "brief":
            yield from lines.why_pieces(case.pieces.cut, options)
            yield from judgements.lemmas(case.pieces.network, used, apart(options))
        if len(told := self._derivation(case).lines) == 1:
            yield paragraph("The two sides are the same.")
            return
        yield from lines.opening(_proved(case), len(self.proved) > 1)
        yield lines.steps(told)
        yield from self.likewise([other.pieces.cut for other in self.proved[1:]])

    def fields(self, options: Options) -> dict[str, object]:
        if self._false is not None:
            return self._false.fields(options) | {"instance": self.instance}
        if not self.proved:
            return self.untold()
        told = [with_its_case(case.pieces.cut, self._derivation(case)) for case in self.proved]
        return {"holds": True, "status": self.status, "derivations": told}

    def _because(self) -> Text:
        pieces, steps = self.proved[0]
        (step,) = equations.as_typed(self.typed, steps)
        found = step.judgement
        if found.independences:
            return (
                say(
                    ", because {}", lines.in_ranges(pieces.cut, judgements.because(pieces.network, found.independences))
                )
                if len(self.proved) == 1
                else []
            )
        if found.ground == "network":
            return say(", by the network's factorization")
        named = judgements.rules(found, *step.decisive[:2])
        return say(", by {}", series(named)) if named else []

    def _derivation(self, case: MarkedCase) -> Derivation:
        """It starts and ends with the sides as they were typed. One with a product takes a step of its own."""
        cut, proved = case.pieces.cut, _proved(case)
        told = list(lines.derivation(proved, "full", tables=False).lines)
        first = lines.line_for(cut, self.left, proved.proof.theorem.left, [])
        last = lines.line_for(cut, self.right, proved.proof.theorem.right, [])
        if lines.has_product(self.left):
            why = "chain rule" if equations.has_only_links(self.left) else lines.AS_ONE_TABLE
            told[:1] = [first, told[0]._replace(reason=[why])]
        elif not told[0].marks:
            told[0] = first
        if lines.has_product(self.right):
            told.append(
                last._replace(reason=["chain rule" if equations.has_only_links(self.right) else lines.AS_PRODUCTS])
            )
        elif len(told) > 1:
            told[-1] = last._replace(reason=told[-1].reason)
        elif self.left != self.right:
            told.append(last._replace(reason=["the same nodes, in other ranges"]))
        return Derivation(told)


def _proved(case: MarkedCase) -> ProvedCase:
    (proof,) = filter(None, (step.judgement.proof for step in case.steps))
    return ProvedCase(case.pieces, proof)


def ask(scope: Scope, left: Expression, right: Expression, prove: bool) -> EquationForEverySize:
    terms = claims.read(naming(scope.network, [left, right]), [left, right]).terms
    typed = equations.with_captures(StudentDerivation(list(map(StudentLine, terms))))
    return EquationForEverySize(scope.network, typed, prove)

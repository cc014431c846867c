"""`TERM = TERM?` and `prove`: a derivation from one side to the other, or a counterexample."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from bnsym.answers.answer import About, Scope
from bnsym.answers.yes_or_no import YesOrNo
from bnsym.document import maths, numbers
from bnsym.document.blocks import Block, Text
from bnsym.document.findings import Finding
from bnsym.document.options import Options
from bnsym.document.terms import show_equation
from bnsym.document.wording import paragraph, say, series
from bnsym.errors import BnsymError
from bnsym.explain import proofs, separations
from bnsym.explain.claims import in_tables, judgements, slips
from bnsym.explain.claims.counterexamples import at_states
from bnsym.graphs import separation
from bnsym.inference.term_values import Impossible
from bnsym.kernel.counterexample import Counterexample
from bnsym.kernel.independence import Independence, expressed
from bnsym.kernel.terms import P
from bnsym.language import statements
from bnsym.provers.claims.judgement import Judgement, judge, prove
from bnsym.provers.claims.proof import product_from_conditional
from bnsym.provers.claims.search import no_independence
from bnsym.provers.claims.slips import Slip, diagnose
from bnsym.provers.independence import drop_from_condition
from bnsym.provers.proof import Proof
from bnsym.provers.witness import Witness
from bnsym.questions.independence import IndependenceAnswer
from bnsym.questions.shared import claims
from bnsym.questions.undirected.separation import Separation
from bnsym.terms.shapes import canonical


class _Claim(YesOrNo):
    kind = "equation"
    numbers_need_tables = verdict_stands_alone = True
    status: str | None  # "proved" or "tested", if it holds

    def __init__(self, reading: claims.Reading, claimed: bool) -> None:
        self.network, self._reading = reading.network, reading
        self.left, self.right = reading.terms
        self.set_claimed(claimed)

    def question(self) -> Text:
        return self.asking(self._claim)

    @property
    def _claim(self) -> maths.Math:
        return show_equation(self.left, self.right)


class Equation(_Claim):
    def __init__(self, reading: claims.Reading, claimed: bool = False) -> None:
        left, right = reading.terms
        self._judgement = judge(reading.judged_in, left, right)
        if self._judgement.undefined:
            impossible = isinstance(self._judgement.undefined, Impossible)
            cause = "conditions on something of probability zero" if impossible else "divides by zero"
            raise BnsymError(f"this equation {cause}, so it is neither true nor false", about="/")
        self.holds, self.status = self._judgement.holds, self._judgement.status
        self.uses_tables = self._judgement.ground == "tables"
        super().__init__(reading, claimed)

    def verdict(self, options: Options) -> Text:
        found = self._judgement
        if found.evaluation and not self.holds:
            return self.answered(self._claim, in_tables.difference(found.evaluation, options), "No.")
        if found.evaluation:
            how = ", to the digits given" if found.rounded else ""
            where = f" in the declared {in_tables.name(self.network)}" if self.uses_tables else ""
            text = self.answered(self._claim, say("The two sides agree{}{}.", where, how))
            if found.status == "tested":
                text += say(" That was tested at some values of the symbols, not proved.")
            return text + (in_tables.true_value(found.evaluation, options) if found.rounded else [])
        return self.answered(self._claim, self._for_all_tables(options))

    def working(self, options: Options) -> Iterable[Block]:
        found = self._judgement
        if self._reading.graph:
            yield from judgements.figure(
                self.network, found.independences or (self._slip.assumed if self._slip else ())
            )
        is_told = bool(self._slip or found.evaluation) or self.holds  # whether the verdict has a sufficient reason
        if options.detail == "brief" and is_told and not (self.claimed and self.holds):
            return
        if not self.holds or found.evaluation:
            yield from judgements.disproof(self._reading.judged_in, found, self.left, self.right, options)
            return
        if len(found.independences) > 1 or options.detail == "full":
            yield from judgements.lemmas(self.network, found.independences, options)
        if self._proof:
            yield from _proof_blocks(self._proof)
        elif found.method == "polynomial":
            tables = "a distribution with these independences" if found.independences else "the network's tables"
            yield paragraph(
                "Write each probability in terms of the entries of {}, and multiply out. The two sides give the same "
                "ratio of polynomials.",
                "an arbitrary distribution" if found.ground == "any distribution" else tables,
            )

    def fields(self, options: Options) -> dict[str, object]:
        found = self._judgement
        if not self.holds:
            return {"holds": False, **claims.counterexample(found)}
        derivation = None
        if self._proof:
            derivation = proofs.derivation(self._proof, "full")
        elif found.ground != "tables":
            derivation = judgements.two_sides(found, self.left, self.right)
        return {"holds": True, **claims.fields(found), "derivation": derivation}

    def findings(self, options: Options) -> Iterable[Finding]:
        return judgements.findings(self._judgement.independences, options) if self.holds else ()

    def certificate(self) -> dict[str, object] | None:
        return claims.certificate(self._reading, [self._judgement._replace(proof=self._proof)])

    def _for_all_tables(self, options: Options) -> Text:
        found = self._judgement
        if not self.holds:
            if self._slip:
                return slips.sentence(self._slip, self._reading.graph)
            return say("There are {} in which the two sides differ.", in_tables.name(self.network))
        if found.method == "random":
            return say("It was tested on random exact tables, not proved: the polynomials are too large.")
        if found.ground == "any distribution":
            named = judgements.rules(found, self.left, self.right)
            most = 2 if "Bayes' rule" in named else 1
            is_famous = 0 < len(named) <= most and named[-1].startswith(("the", "Bayes"))
            if is_famous:
                return say("It is {}, which holds in any distribution.", ", with ".join(named))
            return say("It holds in any distribution{}.", say(", by {}", series(named)) if named else [])
        if len(found.independences) == 1 and options.detail != "full":
            return say("It holds because {}", judgements.with_reason(self.network, found.independences[0], options))
        if found.independences:
            return say("It holds because {}.", judgements.because(self.network, found.independences))
        return say("It follows from the network's factorization.")

    @cached_property
    def _proof(self) -> Proof | None:
        """The product rule cannot be its own reason."""
        proof = self._judgement.proof
        if proof and all(move.kind in ("product", "chain") for move in proof.moves):
            from_definitions = prove(self._reading.judged_in, self.left, self.right, no_independence, merging=False)
            return from_definitions.proof if from_definitions else proof
        return proof

    @cached_property
    def _slip(self) -> Slip | None:
        return diagnose(self._reading.judged_in, self.left, self.right) if self._judgement.refutation else None


class IndependenceEquation(_Claim):
    """An independence, in the words of one of its two definitions. `start` is the side that is one probability."""

    numbers_need_tables, tables_are_an_aside = False, True

    def __init__(self, reading: claims.Reading, claimed: bool, statement: Independence, start: P) -> None:
        self._statement, self._start = statement, start
        kind = Separation if reading.network.is_undirected else IndependenceAnswer
        self._independence = kind(reading.network, *statement)
        self.holds = self._independence.holds
        self.status = "proved" if self.holds else None
        super().__init__(reading, claimed)
        self.uses_tables, self._independence.claimed = self._independence.uses_tables, claimed
        if self.holds and len(start.event) == len(statement.x) and not self.network.is_undirected:
            self._independence.proof = drop_from_condition(self.network, start, statement.y)

    def verdict(self, options: Options) -> Text:
        says, cited = maths.independent(*self._statement), self._earlier(options)
        if cited:
            return self.answered(self._claim, say("The equation says that {}, which holds {}.", says, cited))
        reason = say("The equation says that {}. {}", says, self._independence.reason(options))
        is_refuted = self.uses_tables and self._independence.holds_in_tables is False
        return self.answered(self._claim, reason, "No." if is_refuted else "Not in general.")

    def working(self, options: Options) -> Iterable[Block]:
        yield from self._independence.working(options, qed=not self._product_form)
        if options.detail == "brief" or self._earlier(options):
            return
        is_conditional = len(self._start.event) == len(self._statement.y) == 1
        if self._product_form:
            yield paragraph("Therefore")
            yield proofs.steps(self._product_form, "full")
        elif self._example and not is_conditional and not self.uses_tables:
            template = "{}, the left side of the equation is then {} and the right side is {}."
            yield paragraph(template, at_states(self._example.at), *map(numbers.fraction, self._example.values))

    def findings(self, options: Options) -> Iterable[Finding]:
        return self._independence.findings(options)

    def _earlier(self, options: Options) -> Text:
        return separations.earlier(self.network, self._statement, options) if self.holds and not self.claimed else []

    def fields(self, options: Options) -> dict[str, object]:
        if self._example:
            return {"holds": False, "counterexample": self._example}
        proof = self._independence.proof
        if self._product_form:
            derivation = proofs.derivation(self._product_form, "full")
        else:
            derivation = proofs.derivation(proof, options.detail)
        return {"holds": True, **claims.fields(self._judgement), "derivation": derivation}

    def certificate(self) -> dict[str, object] | None:
        return claims.certificate(self._reading, [self._judgement])

    @property
    def _judgement(self) -> Judgement:
        if self._example:
            return Judgement(False, "network", example=self._example)
        return Judgement(True, "network", "kernel", self._product_form or self._independence.proof, [self._statement])

    @cached_property
    def _example(self) -> Counterexample | None:
        if isinstance(self._independence, Separation):
            return None if self.holds else self._independence.agreeing_path.refuting(self.left, self.right)
        path = separation.open_path(self.network.varying_dag, *self._statement)
        return path and Witness(self.network, path).refuting(self.left, self.right)

    @cached_property
    def _product_form(self) -> Proof | None:
        """The equation itself, if the independence was proved in its other form."""
        if not self.holds:
            return None
        theorem = self._independence.proof.theorem
        if {canonical(theorem.left), canonical(theorem.right)} == {canonical(self.left), canonical(self.right)}:
            return None
        return product_from_conditional(self.network, theorem, self.left, self.right)


ABOUT = About(
    "With a ? at its end, asks whether it holds for all tables.",
    usage="P(C | A, B) = P(C | B)?",
    needs_network=False,
    works_undirected=True,
)


def ask(
    scope: Scope, typed_left: statements.Expression, typed_right: statements.Expression, prove: bool
) -> Equation | IndependenceEquation:
    reading = claims.read(scope.network, [typed_left, typed_right])
    left, right = reading.terms
    for start, end in ((left, right), (right, left)):
        if reading.graph and isinstance(start, P) and (statement := expressed(start, end)):
            return IndependenceEquation(reading, prove, statement, start)
    equation = Equation(reading, prove)
    if not equation.holds and (as_true := claims.read_as_true(scope.network, [typed_left, typed_right])):
        found = judge(as_true.judged_in, as_true.terms[0], as_true.terms[1])
        if found.holds or found.evaluation:
            return Equation(as_true, prove)
    return equation


def _proof_blocks(proof: Proof) -> Iterator[Block]:
    if proof.theorem.left == proof.theorem.right:
        yield paragraph("The two sides are the same.")
    else:
        if proviso := proofs.proviso(proof.theorem):
            yield paragraph("{}", proviso)
        yield proofs.steps(proof, "full")

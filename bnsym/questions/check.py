"""`check TERM = TERM = …`: someone's derivation, marked step by step."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property

from bnsym import trees
from bnsym.answers.answer import About, Scope
from bnsym.answers.yes_or_no import YesOrNo
from bnsym.document.blocks import Block, Strong, Text
from bnsym.document.options import Options
from bnsym.document.wording import agree, continued, count, nodes, paragraph, say, series
from bnsym.errors import BnsymError
from bnsym.explain.claims import in_tables, judgements, likely_causes, marking, slips
from bnsym.language.statements import SideBySide
from bnsym.model.network import Network
from bnsym.provers.claims.in_tables import Evaluation
from bnsym.provers.claims.likely_causes import LikelyCause, bare_name
from bnsym.provers.claims.slips import Slip, diagnose, missing_from_proportion
from bnsym.provers.claims.steps import MarkedStep, Marker, OneNumber, StudentDerivation, StudentLine
from bnsym.provers.triplets import essential
from bnsym.questions.shared import claims, student_lines
from bnsym.terms.shapes import variables

QUESTION = "Is this derivation right? If not, find its first wrong step."
_MOST_REGROUPED = 4  # divisors in a wrong step


class Check(YesOrNo):
    kind = "check"
    numbers_need_tables = True

    def __init__(self, reading: claims.Reading, derivation: StudentDerivation | None = None) -> None:
        self.network, self._reading = reading.network, reading
        self._derivation = derivation or StudentDerivation(list(map(StudentLine, reading.terms)))
        self._marker = Marker(reading.judged_in, self._derivation)
        self.terms = self._marker.values
        self.is_misgrouped = False  # whether the wrong step is right with (a/b) c for a/b c
        self._steps = list(self._marker.steps())
        self._judgements = [step and step.judgement for step in self._steps]
        self._judged = [judgement for judgement in self._judgements if judgement]
        self.wrong_step = next((n for n, step in enumerate(self._steps, 1) if step and not step.holds), None)
        self.holds = self.wrong_step is None
        self.failed = not self.holds
        self._tested = [
            n for n, judgement in enumerate(self._judgements, 1) if judgement and judgement.status == "tested"
        ]
        self.status: str | None = None
        if self.holds:
            self.status = "tested" if self._tested else "proved"
        self.uses_tables = any(judgement.ground == "tables" for judgement in self._judged)
        self.uses_numbers = any(judgement.evaluation for judgement in self._judged)

    def question(self) -> Text:
        return say(QUESTION)

    def premises(self) -> Iterable[Block]:
        return marking.unmarked(self._derivation)

    def verdict(self, options: Options) -> Text:
        if self._wrong is None:
            every = every_step_holds(len(self._judgements))
            if all(judgement.ground == "any distribution" for judgement in self._judged):
                every += " in any distribution"
            if self.uses_tables:
                every += f", with the declared {in_tables.name(self.network)}"
            text = say("{} {}.", Strong("It is right."), every)
            if self._tested:
                which = say("{} {}", agree(len(self._tested), "Step"), series(map(str, self._tested)))
                text += say(
                    " {} {} only tested on random exact tables, not proved.",
                    which,
                    agree(len(self._tested), "was", "were"),
                )
            return text + (in_tables.true_value(self._inexact, options) if self._inexact else [])
        text = say("{} {}", Strong(f"Step {self.wrong_step} is wrong."), self._fault(self._wrong, options))
        if self._inexact and not self._shows_true_value:
            text += in_tables.true_value(self._inexact, options)
        if self.conclusion_holds:
            text += say(" The conclusion is true, but this derivation does not show it.")
        return text

    def working(self, options: Options) -> Iterable[Block]:
        independences = essential([independence for step in self._judged for independence in step.independences])
        if self._reading.graph:
            yield from judgements.figure(self.network, (self._slip and self._slip.assumed) or independences)
        yield from marking.marked(self.network, self._derivation, self._steps)
        wrong = self._wrong
        is_told = self._slip or self._cause or (wrong and wrong.judgement.evaluation)  # the verdict has a reason
        if wrong and not (is_told and options.detail == "brief"):
            left, right, judgement, _ = wrong.decisive
            if wrong.normalized and not judgement.undefined:
                template = "Divide each side of step {} by its sum over {}. Proportional sides would then be equal."
                yield paragraph(template, str(self.wrong_step), nodes(variables(self._derivation.over)))
            yield from judgements.disproof(self._reading.judged_in, judgement, left, right, options, self.wrong_step)
        if self.holds or options.detail == "full":
            yield from judgements.lemmas(self.network, independences, options)

    def fields(self, options: Options) -> dict[str, object]:
        fields: dict[str, object] = {"holds": self.holds, "wrong_step": self.wrong_step}
        fields["steps"] = list(map(_record, self._steps))
        fields["true_value"] = self._inexact.true_number() if self._inexact else None
        if self._wrong is None:
            return fields | {"status": self.status}
        slip = self._slip and slips.fields(self._slip)
        fields |= {"slip": slip, "likely_cause": self._cause and self._cause.kind}
        return fields | {"conclusion_holds": self.conclusion_holds} | claims.counterexample(self._wrong.judgement)

    def certificate(self) -> dict[str, object] | None:
        """If the steps are not one chain of equations, it has the equations that each step comes to."""
        steps = list(filter(None, self._steps[: self.wrong_step]))
        equations = [step.comparisons if step.holds else [step.decisive] for step in steps]
        every = [each for some in equations for each in some]
        found = [each.judgement for each in every]
        if not self._derivation.over:
            return claims.certificate(self._reading, found)
        sides = [side for each in every for side in (each.left, each.right)]
        record = claims.certificate(self._reading._replace(terms=sides), found)
        return record and record | {"equations": list(map(len, equations))}

    @property
    def wrong_evaluation(self) -> Evaluation | None:
        """Of the wrong step, if its sides' values are all that there is to say of it."""
        wrong = self._wrong
        is_plain = wrong and not (wrong.scaled or wrong.decisive.entry or self._slip or self._cause)
        return wrong.judgement.evaluation if wrong and is_plain else None

    @property
    def _wrong(self) -> MarkedStep | None:
        return self._steps[self.wrong_step - 1] if self.wrong_step else None

    @property
    def _inexact(self) -> Evaluation | None:
        """Of the first step that leaves the true value, if it does so in numbers, and that value is one number."""
        step = next((step for step in self._steps if step and (step.judgement.rounded or not step.holds)), None)
        return step.judgement.evaluation if step and step.has_true_value and not step.decisive.entry else None

    @property
    def _shows_true_value(self) -> bool:
        """Whether the left side of the wrong step has it, and is given in the verdict."""
        return bool(self._wrong and self._wrong.judgement.evaluation is self._inexact and not self._slip)

    @cached_property
    def _slip(self) -> Slip | None:
        wrong = self._wrong
        if not wrong or wrong.judgement.undefined or self._cause:
            return None
        network = self._reading.judged_in
        if not wrong.normalized or wrong.decisive.entry:
            return diagnose(network, *wrong.decisive[:2])
        missing = missing_from_proportion(network, *wrong.tried[0], self._derivation.over)
        return missing or next(filter(None, (diagnose(network, *pair) for pair in wrong.tried)), None)

    @cached_property
    def _cause(self) -> LikelyCause | None:
        wrong = self._wrong
        if self.is_misgrouped:
            return LikelyCause("division")
        if not wrong or not self.wrong_step or wrong.judgement.undefined or wrong.scaled:
            return None
        with suppress(BnsymError):
            if wrong.decisive.entry and self._marker.is_proportional(self.wrong_step):
                return LikelyCause("not normalized")
        return None if wrong.decisive.entry else bare_name(self._reading.judged_in, *wrong.decisive[:2])

    @cached_property
    def conclusion_holds(self) -> bool | None:
        """Whether the first term equals the last, or is proportional to it after ∝. None if that cannot be told."""
        with suppress(BnsymError):
            return len(self.terms) > 2 and self._marker.conclusion_holds()
        return None

    def _fault(self, step: MarkedStep, options: Options) -> Text:
        judgement, entry = step.judgement, step.decisive.entry
        if judgement.undefined:
            return say("It has no value, as {}.", judgements.undefined(judgement))
        if self._slip:
            return slips.sentence(self._slip, self._reading.graph)
        text = say("There are {} in which its two sides differ.", in_tables.name(self.network))
        if judgement.evaluation:
            text = in_tables.difference(judgement.evaluation, options)
        elif self._cause:
            return likely_causes.sentence(self._cause)
        if entry:
            text = say("In the entry for {}, {}", series(entry), continued(text))
        if step.normalized:
            opening = say("Its sides are not proportional as functions of {}.", nodes(variables(self._derivation.over)))
            text = say("{} Normalize both. {}", opening, text) if judgement.evaluation else opening
        return say("{} {}", text, likely_causes.sentence(self._cause)) if self._cause else text


def every_step_holds(steps: int) -> str:
    return {1: "Its one step holds", 2: "Both steps hold"}.get(steps, f"All {count(steps, 'step')} hold")


def _record(step: MarkedStep | None) -> dict[str, object]:
    if step is None:
        return {"holds": None}
    record: dict[str, object] = {"holds": step.holds}
    if step.scaled:
        record["proportional"] = True
    if step.holds:
        record |= {"rules": judgements.rules(step.judgement, *step.decisive[:2])} | claims.fields(step.judgement)
    return record


ABOUT = About(
    "Marks each step of your own derivation. A line that starts with = adds a step.",
    usage="check P(A, B) = P(A) P(B | A)",
    example="check P(C | A) = sum[B] P(B, C | A)\n= sum[B] P(B | A) P(C | B)",
    needs_network=False,
    works_undirected=True,
)


def ask(scope: Scope, *parts: student_lines.TypedLine) -> Check:
    marked = _furthest(scope.network, parts)
    if n := marked.wrong_step:
        divisors = list(trees.find(parts[n - 1 : n + 1], SideBySide))[:_MOST_REGROUPED]
        for some in dict.fromkeys([*((divisor,) for divisor in divisors), tuple(divisors)] if divisors else []):
            with suppress(BnsymError):
                wrong_step = _furthest(scope.network, student_lines.regrouped(parts[: n + 1], some)).wrong_step
                marked.is_misgrouped |= wrong_step is None
    return marked


def _furthest(network: Network, parts: Sequence[student_lines.TypedLine]) -> Check:
    """If it is wrong for all states, the reading that takes it furthest is marked."""
    readings = student_lines.readings(network, parts)
    marked = Check(*next(readings))
    if marked.wrong_step and (reading := next(readings, None)):
        try:
            as_true = Check(*reading)
        except OneNumber:
            return marked
        if not as_true.wrong_step or as_true.wrong_step > marked.wrong_step:
            return as_true
        if as_true.wrong_step == marked.wrong_step and as_true.uses_numbers:
            return as_true
    return marked

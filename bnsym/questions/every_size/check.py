"""`check` over members, ranges and products."""

from __future__ import annotations

from collections.abc import Iterable

from bnsym.answers.answer import Scope
from bnsym.document.blocks import Block, Figure, Strong, Text
from bnsym.document.options import Options
from bnsym.document.wording import paragraph, say
from bnsym.explain.claims import judgements, marking
from bnsym.explain.every_size import lines, where
from bnsym.language.open_names import naming
from bnsym.provers.every_size import equations
from bnsym.provers.triplets import essential
from bnsym.questions import check
from bnsym.questions.every_size.answer import apart
from bnsym.questions.every_size.claims import ClaimForEverySize
from bnsym.questions.shared import student_lines


class CheckForEverySize(ClaimForEverySize):
    kind = "check"

    @property
    def failed(self) -> bool:  # type: ignore[override]
        return not self.holds

    @property
    def wrong_step(self) -> int | None:
        return None if self.refuted is None else self.refuted.wrong_step

    def question(self) -> Text:
        return say(check.QUESTION)

    def premises(self) -> Iterable[Block]:
        return marking.unmarked(self.typed)

    def verdict(self, options: Options) -> Text:
        if self.refuted is not None:
            self.refuted.conclusion_holds = None  # at one size, it may hold by accident
            ruling, *fault = self.refuted.verdict(apart(options))
            return say("{} {}.{}", ruling, self.fails_at(self.failing), fault)
        if not self.proved:
            return say("{} {}", Strong("It seems right."), self.tested(self.tried))
        every = check.every_step_holds(len(self.typed.lines) - 1)
        return say("{} {} for {}.", Strong("It is right."), every, self.everywhere())

    def working(self, options: Options) -> Iterable[Block]:
        if self.refuted is not None:
            yield from self.premises()
            yield paragraph("At {}, that is:", where.values(self.failing.values))
            yield from (block for block in self.refuted.working(apart(options)) if not isinstance(block, Figure))
        elif not self.proved:
            yield from self.premises()
        else:
            pieces, steps = self.proved[0]
            if len(self.proved) > 1:
                yield paragraph("For {},", self.in_case(pieces.cut))
            for block in marking.marked(pieces.network, self.typed, equations.as_typed(self.typed, steps)):
                yield block._replace(
                    steps=[s._replace(reason=lines.in_ranges(pieces.cut, s.reason)) for s in block.steps]
                )
            used = essential([independence for step in steps for independence in step.judgement.independences])
            if used and options.detail != "brief":
                yield from lines.why_pieces(pieces.cut, options)
                yield from judgements.lemmas(pieces.network, used, apart(options))
            yield from self.likewise([case.pieces.cut for case in self.proved[1:]])

    def fields(self, options: Options) -> dict[str, object]:
        if self.refuted is not None:
            self.refuted.conclusion_holds = None
            own = self.refuted.fields(options)
            return own | {"instance": self.instance, "steps": self._steps(self.wrong_step)}
        if not self.proved:
            return self.untold() | {"wrong_step": None, "steps": self._steps(None)}
        cases = [case.pieces.cut.bounds.where for case in self.proved]
        return {"holds": True, "wrong_step": None, "steps": self._steps(None), "status": self.status, "cases": cases}

    def _steps(self, wrong: int | None) -> list[dict[str, object]]:
        """Those after a wrong one are not marked for every size."""
        records: list[dict[str, object]] = []
        for number, line in enumerate(self.typed.lines[1:], 1):
            record: dict[str, object] = {"holds": None if wrong and number > wrong else number != wrong}
            if record["holds"]:
                record["status"] = self.status or "tested"
            records.append(record | ({"proportional": True} if line.proportional or line.unscaled else {}))
        return records


def ask(scope: Scope, *parts: student_lines.TypedLine) -> CheckForEverySize:
    _, typed = next(student_lines.readings(naming(scope.network, parts), parts))
    return CheckForEverySize(scope.network, equations.with_captures(typed))

"""A probability over ranges, in terms of the tables. In a hidden Markov model, it is in terms of α and β."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

from bnsym.answers.answer import Scope
from bnsym.document import maths
from bnsym.document.blocks import Block, Subheading, Text
from bnsym.document.findings import Finding, Recursion
from bnsym.document.maths import EQUALS
from bnsym.document.options import Options
from bnsym.document.terms import show
from bnsym.document.wording import join, paragraph, say, series
from bnsym.errors import BnsymError
from bnsym.explain.every_size import figures, lines, recursions
from bnsym.kernel.families import Nodes, Subscript
from bnsym.kernel.terms import Index, Over, P, State, free, indices
from bnsym.language import resolve
from bnsym.language.open_names import naming
from bnsym.language.statements import Names, TypedProbability
from bnsym.model.members import require_sizes
from bnsym.model.network import Network
from bnsym.provers.every_size import theorems
from bnsym.provers.every_size.pieces import ProvedCase
from bnsym.provers.every_size.recursions import ALPHA, BETA, HiddenChain, Task, derived, recognized
from bnsym.questions.every_size.answer import ForEverySize, case_records, generality, with_its_case
from bnsym.terms.shapes import variables

_RECURSION_OF: dict[str, Task] = {ALPHA: "forward", BETA: "backward"}


class _OverRanges(ForEverySize):
    kind = "probability"
    verdict_stands_alone = True

    def __init__(self, network: Network, asked: P) -> None:
        super().__init__(network, [asked])
        self.asked = asked

    def question(self) -> Text:
        return say("Find {}.", maths.Probability(maths.capitals(self.asked.event), maths.capitals(self.asked.given)))

    def _figure(self, case: ProvedCase) -> Block:
        asked, observed = variables(self.asked.event), variables(self.asked.given)
        return figures.draw(self.network, case.pieces.cut.bounds, asked=asked, observed=observed)


class PosteriorForEverySize(_OverRanges):
    def verdict(self, options: Options) -> Text:
        return join(
            " ", [say("For {}, {}.", self.in_case(case.pieces.cut), self._result(case)) for case in self._cases]
        )

    def working(self, options: Options) -> Iterable[Block]:
        case = self._cases[0]
        yield self._figure(case)
        told = lines.derivation(case, options.detail)
        if options.detail == "brief" or self._is_a_table(case):
            return
        for constant in told.definitions:
            yield paragraph("Write {} for the factors that will cancel.", show(constant.call))
        yield from lines.opening(case, len(self._cases) > 1)
        yield lines.steps(told.lines)

    def fields(self, options: Options) -> dict[str, object]:
        return {"derivations": [with_its_case(c.pieces.cut, lines.derivation(c, options.detail)) for c in self._cases]}

    def certificate(self) -> dict[str, object]:
        return self.record(cases=case_records(self._cases))

    @property
    def is_in_the_tables(self) -> bool:
        return not _hide_a_product(self._cases)

    @cached_property
    def _cases(self) -> list[ProvedCase]:
        cases = theorems.posterior(self.network, self.domain, self.asked, with_tables=False)
        if _hide_a_product(cases):
            cases = theorems.posterior(self.network, self.domain, self.asked, with_tables=True)
        return sorted(cases, key=lambda case: generality(case.pieces.cut))

    def _result(self, case: ProvedCase) -> Text:
        """A denominator that is the same for every value of what is asked gives way to ∝."""
        cut, theorem = case.pieces.cut, case.proof.theorem
        start, event = lines.over_ranges(cut, theorem.left), getattr(theorem.left, "event", ())
        right = theorem.right
        if (
            isinstance(right, Over)
            and all(isinstance(arg, Index) for arg in event)
            and free(right.bottom).isdisjoint(event)
        ):
            return [maths.row(show(start), maths.Sign("∝"), show(lines.in_tables(cut, right.top)))]
        if self._is_a_table(case):
            return say("{} is one of the network's own tables", show(start))
        return [maths.row(show(start), EQUALS, show(lines.in_tables(cut, right)))]

    def _is_a_table(self, case: ProvedCase) -> bool:
        cut, theorem = case.pieces.cut, case.proof.theorem
        return lines.in_tables(cut, theorem.right) == lines.over_ranges(cut, theorem.left)


class PosteriorAtAnyStates(PosteriorForEverySize):
    """A product cannot run over members of which only some have their states named."""

    def __init__(self, network: Network, at_states: P) -> None:
        super().__init__(network, P(indices(variables(at_states.event)), indices(variables(at_states.given))))
        self._question = PosteriorForEverySize(network, at_states).question()

    def question(self) -> Text:
        return self._question

    def verdict(self, options: Options) -> Text:
        return say("The formula is the same whatever the states are. {}", super().verdict(options))


class ByRecursions(_OverRanges):
    """`lemmas` has the recursion for each of α and β that the answer is in terms of."""

    def __init__(
        self,
        chain: HiddenChain,
        asked: P,
        task: Task,
        cases: Sequence[ProvedCase],
        lemmas: dict[Task, list[ProvedCase]],
    ) -> None:
        super().__init__(chain.network, asked)
        self.chain, self.task, self._cases, self._lemmas = chain, task, cases, lemmas

    def question(self) -> Text:
        if self._lemmas:
            return super().question()
        return say("Derive the {} recursion, for {}.", self.task, self._definition(self._cases))

    def verdict(self, options: Options) -> Text:
        case = self._cases[0]
        if not self._lemmas:
            return self._stated(self._cases)
        told = recursions.in_brief(case).lines
        result = maths.row(show(told[0].term), EQUALS, show(recursions.short(self.chain, told[-1].term)))
        definitions = series(map(self._definition, self._lemmas.values()))
        return say("With {}, for {}, {}.", definitions, self.in_case(case.pieces.cut), result)

    def working(self, options: Options) -> Iterable[Block]:
        case, detail = self._cases[0], options.detail
        yield self._figure(case)
        if detail != "brief" and not self._lemmas:
            yield from recursions.recursion(self.chain, self._cases, detail, names_its_case=False)
        elif detail != "brief":
            yield from lines.opening(case, len(self._cases) > 1)
            yield recursions.steps(self.chain, recursions.derivation(case, detail).lines)
        known = {found: reference for reference, found in reversed(options.earlier) if isinstance(found, Recursion)}
        cited = {task: known.get(Recursion(task, self.chain.hidden)) for task in self._lemmas if detail != "full"}
        gives = [say("{} recursion of {} gives {}", task, at, _letter(task)) for task, at in cited.items() if at]
        if gives:
            yield paragraph("The {}.", join(", and the ", gives))
        for task, cases in self._lemmas.items():
            if cited.get(task):
                continue
            if detail == "brief":
                yield paragraph("{}", self._stated(cases))
            else:
                yield Subheading(say("The {} recursion", task))
                yield from recursions.recursion(self.chain, cases, detail)
                yield paragraph("{}", recursions.start(self.chain, cases))

    def findings(self, options: Options) -> Iterable[Finding]:
        return [Recursion(task, self.chain.hidden) for task in self._lemmas or [self.task]]

    def fields(self, options: Options) -> dict[str, object]:
        def told(cases: Iterable[ProvedCase]) -> list[object]:
            return [with_its_case(case.pieces.cut, recursions.derivation(case, options.detail)) for case in cases]

        return {"derivations": told(self._cases), "recursions": {task: told(c) for task, c in self._lemmas.items()}}

    def certificate(self) -> dict[str, object]:
        t = _step_letter(self.chain)
        lemmas = {
            task: ForEverySize(self.network, [self.chain.asked(task, t)]).record(cases=case_records(cases))
            for task, cases in self._lemmas.items()
        }
        return self.record(cases=case_records(self._cases), recursions=lemmas)

    def _definition(self, cases: Sequence[ProvedCase]) -> maths.Math:
        return recursions.definition(self.chain, recursions.in_brief(cases[0]).definitions[0])

    def _stated(self, cases: Sequence[ProvedCase]) -> Text:
        recursion = say("For {}, {}.", self.in_case(cases[0].pieces.cut), recursions.result(self.chain, cases[0]))
        return join(" ", filter(None, [recursion, recursions.start(self.chain, cases)]))


def _hide_a_product(cases: Iterable[ProvedCase]) -> bool:
    return any(lines.hides_a_product(lines.in_tables(pieces.cut, proof.theorem.right)) for pieces, proof in cases)


def _in_the_tables(network: Network, asked: P) -> PosteriorForEverySize:
    answer = PosteriorForEverySize(network, asked)
    if any(isinstance(arg, State) for arg in asked.event + asked.given) and not answer.is_in_the_tables:
        return PosteriorAtAnyStates(network, asked)
    return answer


def _letter(task: Task) -> maths.Math:
    return maths.Function(ALPHA if task == "forward" else BETA)


def _step_letter(chain: HiddenChain) -> Subscript:
    return Subscript("s" if chain.steps.last.letter == "t" else "t")


def _by_recursions(network: Network, asked: P) -> ByRecursions | None:
    found = recognized(network, asked)
    cases = found and derived(*found, asked)
    if not found or not cases:
        return None
    chain, task, _ = found
    cases.sort(key=lambda case: generality(case.pieces.cut))
    used = {Nodes.of(name).name for case in cases for name in case.proof.theorem.context.definitions}
    lemmas = {}
    for name, needed in _RECURSION_OF.items():
        if name in used and task != needed:
            t = _step_letter(chain)
            recursion = derived(chain, needed, t, chain.asked(needed, t))
            if not recursion:
                return None
            lemmas[needed] = sorted(recursion, key=lambda case: generality(case.pieces.cut))
    return ByRecursions(chain, asked, task, cases, lemmas)


def ask(scope: Scope, typed: TypedProbability, order: Names, method: str = "") -> ForEverySize:
    network = scope.network
    if order or method not in ("", "forward"):
        require_sizes(network, "an order of elimination" if order else f"the method {method}")
    asked = P(*resolve.arguments(naming(network, typed), typed.event, typed.given))
    answer = _by_recursions(network, asked)
    if method and not answer:
        raise BnsymError("there is no forward recursion for this question", "Leave out by forward.", about=method)
    return answer or _in_the_tables(network, asked)

"""The one way to print a line of algebra: from a step of a theorem."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

from bnsym.document import maths
from bnsym.document.blocks import Block, Display, Step, Steps, Text
from bnsym.document.derivation import Derivation, ProvedLine
from bnsym.document.maths import Math
from bnsym.document.options import DETAILS, Detail
from bnsym.document.terms import show, show_equation
from bnsym.document.wording import join, paragraph, say, series
from bnsym.explain import marks
from bnsym.explain.reasons import marginals_above, reason
from bnsym.kernel.evaluation import binding
from bnsym.kernel.records import ProofError, require
from bnsym.kernel.rules import same
from bnsym.kernel.terms import Definition, Index, Over, P, Term, free, substitute
from bnsym.kernel.theorem import Drop, Theorem, Use
from bnsym.provers.proof import Kind, Proof
from bnsym.terms.shapes import CONSTANTS

Levels: TypeAlias = Mapping[Kind, Detail]  # the least detail at which a move gets a line of its own

USUAL: Levels = dict.fromkeys(
    ("definition", "regroup", "name constant", "nest", "separate", "cancel", "independence"), "normal"
)
EVERY_MOVE: Levels = {}


class _Candidate(NamedTuple):
    line: ProvedLine
    level: Detail


def derivation(proof: Proof, detail: Detail, levels: Levels = USUAL, after_lemmas: bool = False) -> Derivation:
    """The reason of a line that is left out goes to the next one that is shown.

    `after_lemmas` says that the marginals which it uses stand above it, so that a reason can point to them.
    """
    theorem, candidates = proof.theorem, _candidates(proof, detail, levels, after_lemmas)
    require(same(candidates[-1].line.term, theorem.right, theorem.context), "the proof stops short of its theorem")
    lines: list[ProvedLine] = []
    reasons: list[Text] = []
    for candidate in candidates:
        line, level = candidate
        if line.reason and line.reason not in reasons:
            reasons.append(line.reason)
        if DETAILS.index(level) <= DETAILS.index(detail) or candidate is candidates[-1]:
            lines.append(line._replace(reason=join("; ", reasons)))
            reasons = []
    return Derivation(lines, list(theorem.context.definitions.values()))


def steps(proof: Proof, detail: Detail, levels: Levels = USUAL, qed: bool = True, after_lemmas: bool = False) -> Steps:
    first, *rest = derivation(proof, detail, levels, after_lemmas).lines
    return Steps(show(first.term, first.marks), [Step(show(line.term, line.marks), line.reason) for line in rest], qed)


def with_its_ones(proof: Proof) -> Math:
    """A marginal as a product of tables, with a brace under each sum that is one."""
    pushed = proof.find("push in")
    if pushed is None:
        return equation(proof.theorem)
    term = proof.theorem.steps[pushed.end - 1].term
    return maths.row(show(proof.theorem.left), maths.EQUALS, show(term, marks.braces(proof.theorem, pushed, term)))


def conclusion(theorem: Theorem, why: Text) -> Step:
    """Its right side, as a line that follows from its left in one step."""
    return Step(show(theorem.right), why)


def instance(theorem: Theorem, states: Mapping[str, str]) -> Step:
    """Its right side, with states in place of the indices that range."""
    return Step(show(substitute(theorem.right, binding(states))), [])


def equation(theorem: Theorem) -> Math:
    return show_equation(theorem.left, theorem.right)


def given_all_the_rest(theorem: Theorem, written: Callable[[Term], Term] = lambda term: term) -> maths.Row:
    """P(x | all the rest) ∝ …, from a theorem that takes it to a fraction whose bottom does not mention x."""
    left, model = theorem.left, theorem.context.model
    if not isinstance(left, P) or len(left.event + left.given) != len(model.states):
        raise ProofError("the theorem is not about a variable given all the rest")
    tables = next((step.term for step in reversed(theorem.steps) if not isinstance(step.rule, Drop)), left)
    start = maths.Probability(left.event, [maths.Words("all the rest")])
    if not isinstance(tables, Over):
        return maths.row(start, maths.EQUALS, show(written(tables)))
    require(free(tables.bottom).isdisjoint(left.event), "the denominator is no constant")
    return maths.row(start, maths.Sign("∝"), show(written(tables.top)))


def up_to_a_constant(theorem: Theorem) -> Math:
    """P(x | y) ∝ the top of its fraction, or the equation if there is none."""
    left, right = theorem.left, theorem.right
    if not isinstance(left, P) or not isinstance(right, Over):
        return equation(theorem)
    require(free(right.bottom).isdisjoint(left.event), "the denominator is no constant")
    return maths.row(show(left), maths.Sign("∝"), show(right.top))


def definition(theorem: Theorem, name: str) -> Math:
    defined: Definition = theorem.context.definitions[name]
    return show_equation(defined.call, defined.body)


def constant_blocks(theorem: Theorem, meaning: Text | str) -> Iterator[Block]:
    for constant in filter(None, map(theorem.context.definitions.get, CONSTANTS)):
        yield paragraph("Write {} for {}:", show(constant.call), meaning)
        yield Display(definition(theorem, constant.name))


def conditions(theorem: Theorem) -> list[P]:
    """What has to be positive. A condition that another one implies is left out."""
    ranging = {arg.var for p in theorem.conditions for arg in p.event if isinstance(arg, Index)}
    found: dict[object, P] = {}
    for p in theorem.conditions:
        event = tuple(Index(arg.var) if arg.var in ranging else arg for arg in p.event)
        found.setdefault((frozenset(event), p.do), P(event, (), p.do))

    def implies(strong: P, weak: P) -> bool:
        """What can be seen to happen together can also happen when part of it is set."""
        return (
            strong is not weak and strong.do in ((), weak.do) and {*weak.event, *weak.do} <= {*strong.event, *strong.do}
        )

    return [p for p in found.values() if not any(implies(other, p) for other in found.values())]


def positive(p: P) -> Math:
    return maths.row(show(p), maths.GREATER, maths.Numeral("0"))


def proviso(theorem: Theorem, opening: str = "Wherever") -> Text:
    """Such as "Wherever P(a, b) > 0,", or nothing."""
    needed = conditions(theorem)
    return say("{} {},", opening, series(map(positive, needed))) if needed else []


def _candidates(proof: Proof, detail: Detail, levels: Levels, after_lemmas: bool) -> list[_Candidate]:
    """The first line, and one for each move that changes the term."""
    theorem = proof.theorem
    terms: list[Term] = [theorem.left, *(step.term for step in theorem.steps)]
    moves = [part for move in proof.moves for part in (move.parts if move.parts and detail == "full" else [move])]
    found, done = [_Candidate(ProvedLine(theorem.left, []), "brief")], 0
    for move, following in itertools.zip_longest(moves, moves[1:]):
        require(done <= move.end < len(terms), "a move is not made of the theorem's steps")
        last, taken, after = found[-1], theorem.steps[done : move.end], terms[move.end]
        used = [step.rule.lemma for step in taken if isinstance(step.rule, Use)]
        require(all(lemma.theorem in used for lemma in move.lemmas), "a move tells a lemma that it does not use")
        done, braces = move.end, marks.braces(theorem, move.parts[-1] if move.parts else move, after)
        # A long product of tables is shown only once its constant part has been collected.
        level = "full" if following and following.kind == "collect" else levels.get(move.kind, "brief")
        if after == last.line.term:
            line = last.line._replace(marks={**last.line.marks, **braces})
            found[-1] = _Candidate(line, min(last.level, level, key=DETAILS.index))
            continue
        if move.kind == "cancel" and not move.backwards:
            found[-1] = last._replace(line=last.line._replace(marks=marks.struck(last.line.term, taken)))
        why = marginals_above(move) if move.lemmas and after_lemmas else reason(theorem, move, taken, last.line.term)
        found.append(_Candidate(ProvedLine(after, why, braces), level))
    return found

"""Marks a yes or a no, and which of two probabilities is the larger."""

from __future__ import annotations

import re
from contextlib import suppress

from bnsym.answers.worked_question import WorkedQuestion
from bnsym.document.options import Options
from bnsym.errors import BnsymError
from bnsym.marking import derivations, reading
from bnsym.marking.grade import HALF, RIGHT, Grade, for_review, in_words, wrong
from bnsym.questions.check import Check
from bnsym.questions.compare.comparison import Comparison
from bnsym.questions.independence import IndependenceAnswer

_PLAIN = {"yes": True, "true": True, "no": False, "false": False}
_INITIALS = {"y": True, "n": False}
_OF_INDEPENDENCE = {
    "independent": True, "d-separated": True, "not dependent": True, "not d-connected": True,
    "dependent": False, "d-connected": False, "not independent": False, "not d-separated": False,
}  # fmt: skip
_OF_A_DERIVATION = {"right": True, "correct": True, "wrong": False, "incorrect": False, "not right": False}
_DENIALS = {"not in general": False, "not necessarily": False, "not guaranteed": False, "it does not hold": False}
_BETWEEN_CLAUSES = r"[.,;:?!/\n—]|\s[-–]\s|\bor\b|\bso\b|\btherefore\b|\bhence\b|=>|⇒"
_FILLER = r"^(?:(?:the answer is|answer|they are|it is|maybe|actually|conditionally)\s+)+"
_OPPOSITE = {"<": ">", ">": "<", "=": "="}


def said(answer: WorkedQuestion, text: str) -> set[bool]:
    """The verdicts that open the text or stand as a clause of it. Someone who hedges gives both."""
    words = _PLAIN | _DENIALS
    if isinstance(answer, Check):
        words |= _OF_A_DERIVATION
    elif answer.kind.startswith(("independence", "implication", "moralize")):
        words |= _OF_INDEPENDENCE
    stated = _in_a_sentence(answer, text)
    text = text.lower()
    clauses = [re.sub(_FILLER, "", clause.strip(" \t*_`$()\"'")) for clause in re.split(_BETWEEN_CLAUSES, text)]
    clauses = list(filter(None, clauses))
    if len(clauses) == 1 and clauses[0] in _INITIALS:
        return {_INITIALS[clauses[0]]}
    found = stated | {words[clause] for clause in clauses if clause in words}
    # "No path is open" is no verdict, but "no because" is one.
    after = r"(?=\s*[^\w\s]|\s+(?:because|since|as|by|given|it|they|the|there|yes|no|step)\b)"
    if clauses and (opening := re.match(rf"({'|'.join(words)}){after}|(yes)\b", clauses[0])):
        found.add(words[opening[1] or opening[2]])
    return found


def yes_or_no(answer: WorkedQuestion, text: str) -> Grade:
    verdicts = said(answer, text)
    if len(verdicts) > 1:
        return for_review("It says both yes and no.")
    if not verdicts:
        return for_review("It says neither yes nor no.")
    if _is_the_claim(answer, re.split(r"[:?\n]", text)[0]) is False:  # as in `A _|_ B: yes`
        return for_review("It answers another question than the one asked.")
    if verdicts == {bool(answer)}:
        return RIGHT
    return wrong(f"The answer is {'yes' if answer else 'no'}.")


def first_wrong_step(answer: Check, text: str) -> Grade:
    """Half of the marks are for the verdict, and half for the step."""
    steps = {int(step) for step in re.findall(r"\bstep\s+([0-9]{1,6})\b", text, re.IGNORECASE)}
    if steps and not said(answer, text) and re.search(r"\b(is wrong|wrong step)\b", text, re.IGNORECASE):
        text = "no"
    grade = yes_or_no(answer, text)
    if answer.holds or grade != RIGHT or steps == {answer.wrong_step} or len(answer.terms) == 2:
        return grade
    return Grade(HALF, f"It is wrong, and its first wrong step is step {answer.wrong_step}.", len(steps) != 1)


def comparison(answer: Comparison, text: str) -> Grade:
    """A sign alone is read with the probabilities in the order of the question."""
    if answer.relation is None:
        return for_review("A condition on the symbols is left to a person.")
    lines = [reading.trimmed(line) for line in text.splitlines()]
    relations = {_relation(answer, line) for line in lines} - {None}
    if len(relations) != 1:
        return for_review("It does not put one of <, = and > between the two probabilities.")
    if relations == {answer.relation}:
        return RIGHT
    return wrong(in_words(answer, answer.verdict(Options())))


def _relation(answer: Comparison, line: str) -> str | None:
    line = reading.headline(line)
    if line in _OPPOSITE:
        return line
    if line.lower() in ("equal", "they are equal", "the same"):
        return "="
    pieces = re.split("([<>])", line)
    if len(pieces) not in (1, 3):
        return None
    relation = pieces[1] if len(pieces) == 3 else "="
    named = [
        which
        for piece in pieces[::2]
        for side in reading.sides(piece)
        for which in (answer.left, answer.right)
        if derivations.names(side.lstrip("=≈"), which.term, answer.network)
    ]
    if named == [answer.left, answer.right]:
        return relation
    return _OPPOSITE[relation] if named == [answer.right, answer.left] else None


def _in_a_sentence(answer: WorkedQuestion, text: str) -> set[bool]:
    """As in `A is not independent of B given C`. In signs alone, it would only restate the question."""
    sentence = re.fullmatch(
        r"(.+ (?:is|are) )(not )?((?:\w+ )?(?:independent|d-separated)\b[^?]*)", reading.headline(text)
    )
    if sentence and _is_the_claim(answer, sentence[1] + sentence[3]):
        return {not sentence[2]}
    return set()


def _is_the_claim(answer: WorkedQuestion, text: str) -> bool | None:
    """None unless both are independences."""
    with suppress(BnsymError):
        stated = reading.asked(text, answer.network)
        if isinstance(stated, IndependenceAnswer) and isinstance(answer, IndependenceAnswer):
            return stated.statement.says_the_same(answer.statement)
    return None

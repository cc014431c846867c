"""A fresh exercise, marked as `bnsym mark` would mark it."""

from __future__ import annotations

from functools import cache

from bnsym import files, limits
from bnsym.answers.sheet import Prose
from bnsym.document.blocks import Document
from bnsym.exercises.random_sheet import RandomSheet
from bnsym.exercises.seeded_random import SeededRandom
from bnsym.frontends.web.page import sheets
from bnsym.render import render

# How to write the answer to each kind of question. None of them says anything of a particular exercise.
_HINTS = {
    "independence": "Yes or no; a reason in words is not marked. Or prove it: P(A | B, C) = … = P(A | C).",
    "probability": "A fraction, a decimal of two digits or more, or a derivation: P(+A | +B) = P(+A, +B) / P(+B) = …",
    "paths": "The open paths, one to a line, as in A -> B <- C; or none.",
    "blanket": "A set, as in {A, B}. A derivation is not marked.",
    "moralize": "The edges that are added, as in A - B, B - C.",
    "separators": "Each set, as in {D}, {B, C}.",
    "cliques": "Each clique, as in {A, B}, {B, C, D}.",
    "cpdag": "The edges and the count, as in A - B, B -> C <- D; 2 networks.",
    "imap": "The edges and the count, as in A -> B, B -> C; 5 parameters.",
    "compare": "One of <, = and >.",
    "likeliest": "A state for each node, as in A=true, B=false.",
    "marginals": "A line for each node, as in A: 0.2, 0.8.",
    "sample": "The estimate, or undefined.",
    "joint": "A product of tables, as in P(A) P(B | A).",
    "parameters": "The number that the network needs.",
    "learn": "Each entry on a line, as in P(+B | +A) = 4/5.",
}


def draw_exercise(topic: str, difficulty: str, seed: int) -> str:
    sheets.progress("Drawing an exercise")
    rng = SeededRandom(seed, topic, difficulty)
    return _recipe(topic, difficulty).draw(rng, spare=rng.flip())


def pose(text: str) -> dict[str, object]:
    session = sheets.solved(text)
    sheet = session.sheet()
    sheet = sheet._replace(items=[item for item in sheet.items if not isinstance(item, Prose)])  # a rubric for paper
    return {
        "html": sheet.to("html", sheets.options_of(session, fragment=True, questions_only=True)),
        "parts": [{"label": answer.part.label, "hint": _HINTS[answer.kind]} for answer in sheet.answers],
    }


def mark(text: str, part: int, written: str) -> dict[str, object]:
    from bnsym.marking import scheme

    limits.STUDENT_ANSWER.enforce(len(written), "this answer")
    answer = sheets.solved(text).sheet().answers[part]
    sheets.progress("Marking")
    grade = scheme.grade(answer, files.normalize(written).strip())
    return {"share": float(grade.share), "comment": grade.comment, "is_unsettled": grade.needs_review}


def solution(text: str, part: int) -> str:
    """It stands under its question, and cites no other part, which would give that one away."""
    session = sheets.solved(text)
    answer = session.sheet().answers[part]
    options = sheets.options_of(session, fragment=True, first_number=0)
    return str(render(Document("", [answer.section(options)._replace(question=())]), "html", options))


@cache
def _recipe(topic: str, difficulty: str) -> RandomSheet:
    return RandomSheet([topic], difficulty=difficulty)

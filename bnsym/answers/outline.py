"""Where a question stands on its sheet: its exercise, its label, its marks and the lecturer's own words for it."""

from __future__ import annotations

from fractions import Fraction
from string import ascii_lowercase
from typing import NamedTuple

from bnsym.document.options import DETAILS, Detail
from bnsym.errors import BnsymError
from bnsym.language import statements as s

_QUESTIONS_MADE = {"show": 0, "trios": 8}  # by one statement; any other makes one


class SheetPart(NamedTuple):
    """One question. Outside an exercise it has no letter."""

    number: int = 0
    letter: str = ""
    marks: Fraction | None = None
    wording: str = ""
    opening: str = ""  # the lecturer's own first words of the solution

    @property
    def label(self) -> str:
        """Such as 1b, or 3."""
        return f"{self.number}{self.letter}"


class SheetOutline(NamedTuple):
    """How far a sheet has got, and what it has said of the questions to come."""

    number: int = 0  # of the last exercise, or of the last question before any
    in_exercise: bool = False
    parts: int = 0  # of that exercise, so far
    waiting: s.NewPart | None = None  # for its question
    detail: Detail | None = None

    def after(self, statement: s.NewExercise | s.NewPart | s.SetDetail) -> SheetOutline:
        if isinstance(statement, s.SetDetail):
            if (level := statement.level) not in DETAILS:
                raise BnsymError(f"{level} is not a level of detail", f"Choose from {', '.join(DETAILS)}.", about=level)
            return self._replace(detail=level)
        if self.waiting:
            fix = "Each part is followed by the one that it asks. show only draws, and asks nothing."
            raise BnsymError("the part before this has no question", fix)
        if isinstance(statement, s.NewPart):
            return self._replace(waiting=statement)
        return self._replace(number=self.number + 1, in_exercise=True, parts=0)

    def opening_with(self, text: str) -> SheetOutline:
        part = self.waiting or s.NewPart()
        return self._replace(waiting=part._replace(opening=f"{part.opening} {text}".lstrip()))

    def asking(self, question: s.Question) -> tuple[SheetOutline, list[SheetPart]]:
        """The outline after a statement, and a part for each question that it makes."""
        count = _QUESTIONS_MADE.get(question.name, 1)
        if not count:
            return self, []
        marks, wording, opening = self.waiting or s.NewPart()
        if wording and count > 1:
            fix = f"Put the words in prose, after >. The marks of a part go to each of the {count}."
            raise BnsymError(f"{question.name} asks {count} questions, which cannot share one wording", fix)
        if self.in_exercise:
            parts = [SheetPart(self.number, _letter(self.parts + i), marks, wording, opening) for i in range(count)]
            return self._replace(parts=self.parts + count, waiting=None), parts
        parts = [SheetPart(self.number + i, "", marks, wording, opening) for i in range(1, count + 1)]
        return self._replace(number=self.number + count, waiting=None), parts


def _letter(index: int) -> str:
    """After z come aa, ab and so on."""
    rounds, last = divmod(index, len(ascii_lowercase))
    return (_letter(rounds - 1) if rounds else "") + ascii_lowercase[last]

"""The words of a question about sampling, and the clauses that follow its method. None of them is reserved."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from lark import Token

from bnsym.errors import BnsymError
from bnsym.kernel.terms import Over, Term
from bnsym.language.diagnostics import depth_change
from bnsym.language.keywords import KEYWORDS
from bnsym.language.statements import Mention, Names, TypedSampling
from bnsym.terms.numerals import Written

_OF_A_GRAPH = ("RIGHT", "LEFT", "BOTH", "_INDEPENDENT", "_ARE_INDEPENDENT")
_ENDS_OF_A_NAME = ("NAME", "STRING", "NUMBER", "RPAR", "RBRACE", "RSQB")
_OTHER_NAMES = {"likelihood weighting": "weighting", "forward": "prior", "ancestral": "prior"}
_CLAUSES = {"start": "from", "order": "order", "numbers": "with"}
SOURCES = "End it with random numbers, as in with 0.12, 0.55; or write with 20 samples seed 3; or with data."


def is_asked(tokens: Sequence[Token]) -> bool:
    """Whether the word sample opens a question here, and is no node or symbol."""
    words = tokens[1:] if tokens[0] == "prove" else tokens
    if not words or words[0] != "sample" or any(token.type in _OF_A_GRAPH for token in words):
        return False
    outside = [token for token, depth in zip(words, accumulate(map(depth_change, words))) if not depth]
    if any(token == "by" and after.isalpha() for token, after in zip(outside, outside[1:])):
        return True
    return "=" not in outside and all(token.type in ("_P", "NAME", "NUMBER") for token in words[1:2])


def type_words(tokens: Sequence[Token]) -> None:
    """Two names never stand side by side, so a word that follows one is a keyword."""
    opening = 1 if tokens[0] == "prove" else 0
    has_method = has_numbers = False
    for before, token in zip(tokens[opening:], tokens[opening + 1 :]):
        follows_a_name = before.type in _ENDS_OF_A_NAME
        if token == "by" and follows_a_name and not has_method:
            has_method = True
        elif token == "with" and follows_a_name:
            token.type, has_numbers = "_WITH", True
        elif token in ("sample", "samples") and has_numbers:
            token.type = "_SAMPLES"
        elif token == "seed" and has_numbers:
            token.type = "_SEED"
        elif token in KEYWORDS:
            token.type = "NAME"


class SamplingClauses:
    """The builder's methods for these rules of the grammar. A clause gives some fields of a `TypedSampling`."""

    def sampling_method(self, *words: Token) -> str:
        name = " ".join(words).lower().removesuffix(" sampling")
        return _OTHER_NAMES.get(name, name)

    def sampling(self, *clauses: dict[str, Any]) -> TypedSampling:
        words = [_CLAUSES.get(next(iter(clause)), "with") for clause in clauses]
        for word in _CLAUSES.values():
            if words.count(word) > 1:
                raise BnsymError(f"this question has {word} twice", about=word)
        return TypedSampling(**{field: value for clause in clauses for field, value in clause.items()})

    def sampling_start(self, mentions: tuple[Mention, ...]) -> dict[str, Any]:
        return {"start": mentions}

    def sampling_order(self, names: Names) -> dict[str, Any]:
        return {"order": names}

    def listed_numbers(self, *numbers: Term) -> dict[str, Any]:
        return {"numbers": numbers}

    def seeded_numbers(self, count: Token, seed: Token | None) -> dict[str, Any]:
        return {"samples": _whole(count, "the number of samples"), "seed": _whole(seed, "a seed") if seed else 0}

    def listed_samples(self, word: Token) -> dict[str, Any]:
        if word != "data":
            raise BnsymError(f"cannot sample with {word}", SOURCES, about=word)
        return {"from_data": True}

    def random_number(self, minus: Token | None, top: Token, slash: Token | None, bottom: Token | None) -> Term:
        numerator, denominator = Written(str(top)), Written(str(bottom or 1))
        if minus or numerator.value >= denominator.value:
            typed = "".join(filter(None, [minus, top, slash, bottom]))
            fix = "A random number is at least 0 and below 1, such as 0.25."
            if typed.isdecimal():
                fix += " No number has a comma in it. To have bnsym draw the numbers, write with 1000 samples."
            raise BnsymError(f"the random number {typed} is outside [0, 1)", fix, about=typed)
        return Over(numerator, denominator) if bottom else numerator


def _whole(token: Token, what: str) -> int:
    value = Written(str(token)).value
    if value.denominator != 1:
        raise BnsymError(f"{what} must be a whole number", about=token)
    return value.numerator

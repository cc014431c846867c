"""Marks numbers and derivations. `check` judges each step; what is decided here is whether they answer the question."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple, cast

from bnsym.document.blocks import Text
from bnsym.document.options import Options
from bnsym.document.terms import show
from bnsym.document.wording import say
from bnsym.errors import BnsymError
from bnsym.explain.claims import in_tables
from bnsym.kernel.terms import ONE, ZERO, Arg, Index, P, State, Symbol, Term, Value, subterms
from bnsym.language import resolve
from bnsym.language import statements as s
from bnsym.language.writer import name_text, state_text
from bnsym.marking import reading
from bnsym.marking.grade import RIGHT, Grade, in_words, wrong
from bnsym.model.network import Network
from bnsym.questions.check import Check
from bnsym.terms import shapes

_CONTINUES = re.compile(r"\s*&?\s*(?:[=≈∝+*/×·]|\\approx|\\propto|\\end)")
_LEAD_IN = re.compile(r"(?i)(?:(?:so|therefore|thus|hence|then|the \w+ is|answer|about|roughly)\b[:,]?|∴|\s)*")
_DISPLAY = re.compile(r"\\begin\{\w+\*?\}|\\\[|[$&]\s*$|^\s*\$+")  # around the first side of an equation
_PRECISION = re.compile(r"\s(?:\((?:to )?|to )[0-9] ?(?:d\.?p|s\.?f)\.?\)?\.?\s*$")  # as in 0.15 (2 d.p.)
_STEPS_LEFT = 2  # that an unfinished derivation is taken to lack: to put in the tables, and to work them out


class Goal(NamedTuple):
    """What a derivation must come to."""

    is_reached: Callable[[Sequence[Term]], bool]
    lack: str  # the comment on one that stops short


def chains(text: str) -> list[str]:
    """The equations in an answer, each with the lines that carry it on. Lines of words alone are passed over."""
    found: list[str] = []
    is_open = False
    for line in filter(str.strip, re.split(r"\n|;(?![^(]*\))(?<!\\;)", text)):
        if found and (is_open or _CONTINUES.match(line)):
            found[-1] += f"\n{line}" if line.lstrip()[0] in "=≈∝" else f" {line}"
        elif re.search(r"[=≈∝]|\\begin|^[^a-zA-Z]*[0-9]|^\W*[Pp]r?\(", _without_lead_in(line)):
            found.append(_without_lead_in(line))
        if found:
            is_in_block = found[-1].count("\\begin") > found[-1].count("\\end")
            is_open = is_in_block or found[-1].rstrip().endswith(("=", "≈", "+", "/"))
    return [reading.trimmed(_PRECISION.split(chain)[0]) for chain in found]


def probability(text: str, network: Network) -> P | None:
    """The text, if it is one probability."""
    with suppress(BnsymError):
        match reading.statement(_DISPLAY.sub(" ", text), network):
            case s.Question("probability", (s.TypedProbability() as typed, *_)):
                return P(*resolve.arguments(network, *typed))
    return None


def last_side(chain: str) -> str:
    """Without its sign, and without the end of its display."""
    return re.sub(r"^(?:\\[a-z]+|.)|\\end\{\w+\*?\}|\\\]|\$", " ", reading.sides(chain)[-1])


def names(text: str, wanted: P, network: Network) -> bool:
    """Whether the text is this probability. A bare name may stand for its being true."""

    def as_true(arg: Arg) -> Arg:
        with suppress(BnsymError):
            if isinstance(arg, Index) and arg not in (*wanted.event, *wanted.given, *wanted.do):
                return State(arg.var, network.state(arg.var, True))
        return arg

    written = probability(text, network)
    if written is None:
        return False
    meant = P(*(tuple(map(as_true, args)) for args in (written.event, written.given, written.do)))
    return shapes.canonical(meant) == shapes.canonical(wanted)


def probability_text(p: P) -> str:
    def listed(args: Sequence[Arg]) -> list[str]:
        return [name_text(a.var) + (f"={state_text(a.state)}" if isinstance(a, State) else "") for a in args]

    given = ", ".join([*(f"do({arg})" for arg in listed(p.do)), *listed(p.given)])
    event = ", ".join(listed(p.event))
    return f"P({event} | {given})" if given else f"P({event})"


def checked(chain: str, network: Network) -> Check:
    return cast("Check", reading.asked(f"check {chain}", network))


def holds(chain: str, network: Network) -> bool:
    with suppress(BnsymError):
        return checked(chain, network).holds
    return False


def graded(check: Check, goal: Goal) -> Grade:
    """Each step that gets somewhere earns its share, up to the first wrong one."""
    right = check.terms[: check.wrong_step]
    if check.holds and goal.is_reached(right):
        return RIGHT
    done = advances(right)
    if check.wrong_step:
        left = len(check.terms) - check.wrong_step
        comment = in_words(check, _wrong_value(check) or check.verdict(Options()))
        had_the_result = done > 0 and isinstance(right[-1], Value) and goal.is_reached(right)
        return Grade(Fraction(done, done + left), comment, had_the_result or bool(check.conclusion_holds))
    if not done:
        return wrong("It only restates the question.")
    if isinstance(right[-1], Value):  # it is too rough to tell from a guess
        done = advances(right[:-1])
    if len(right) == 2 and isinstance(right[-1], Value):
        return wrong(f"{goal.lack.capitalize()}.")
    return Grade(Fraction(done, done + _STEPS_LEFT), f"Each step is right, but {goal.lack}.")


def _wrong_value(check: Check) -> Text:
    """Where the student has only numbers. Their first step is from what was asked, which they need not have written."""
    found = check.wrong_evaluation
    if not found or found.at or found.drifts or found.wrong_number or shapes.mentioned(*check.terms[1:]):
        return []
    before, after = found.sides
    if check.wrong_step == 1:
        return say("The value is {}, not {}.", *in_tables.results(found, Options()))
    if isinstance(after, Value) and not isinstance(before, Value):
        return say("{} comes to {}, not {}.", show(before), *in_tables.results(found, Options()))
    return []


def advances(terms: Sequence[Term], besides: Sequence[Term] = ()) -> int:
    """How many terms after the first are new. One that still holds all of the first, such as X * 1, is padding."""
    given = [_ingredients(term) for term in (terms[0], *besides)]
    return len({new for new in map(_ingredients, terms[1:]) if not any(old <= new for old in given if old)})


def _ingredients(term: Term) -> frozenset[Term]:
    """Its probabilities or, if it has none, its numbers and symbols."""
    parts = list(subterms(shapes.canonical(term)))
    probabilities = frozenset(part for part in parts if isinstance(part, P))
    return probabilities or frozenset(p for p in parts if isinstance(p, Value | Symbol) and p not in (ZERO, ONE))


def _without_lead_in(line: str) -> str:
    match = _LEAD_IN.match(line)
    return line[match.end() :] if match else line

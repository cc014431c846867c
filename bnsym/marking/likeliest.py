"""Marks the answer to `likeliest`: a setting, in any of the ways that a student may write one."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import starmap

from bnsym.document.wording import say
from bnsym.errors import BnsymError
from bnsym.explain.likeliest.result import states
from bnsym.inference.posterior import Inference
from bnsym.kernel.evaluation import states_of
from bnsym.kernel.terms import P, State
from bnsym.marking import derivations, reading
from bnsym.marking.grade import RIGHT, Grade, for_review, in_words, wrong
from bnsym.model.network import Network
from bnsym.questions.likeliest import Likeliest

_LEAD_IN = re.compile(r"^.*(?:\b(?:is|are|so|hence|therefore|thus|answer)\b[:,]?|:(?!=))", re.IGNORECASE)
_PROBABILITY_FOLLOWS = re.compile(r",?\s+(?:with|at|probability)\b|,\s*(?=Pr?\()|\s\((?=[0-9.pP])")
_BETWEEN_SETTINGS = re.compile(r"\bor\b|(?<=\))\s*(?:,|and)\s*(?=\()")
_EVENT = re.compile(r"\b(?:Pr?|p)\(([^()|]*)")
_PROBABILITY = re.compile(r"\b(?:Pr?|p)\([^()]*\)")
_ITS_PROBABILITY = re.compile(r"(?i)\W*(?:its |with )?(?:posterior|probability)(?: is|:| =| [0-9.])")
_LAST_NUMBER = re.compile(r"(?:[=≈(:]|[a-z] ) ?(0?\.[0-9]+|[0-9]+/[0-9]+|[0-9.]{1,20}%)[ ).$]*$")
_COMPARES = re.compile(r"[<>≤≥∝]|\b(?:than|against|versus|vs|over)\b|[0-9],? (?:and|but|while) ")


def grade(answer: Likeliest, text: str) -> Grade:
    """One of several settings that tie is enough. Its probability is not asked for, so a wrong one costs nothing."""
    if not answer.maximization.is_numeric:
        return for_review("A method with no numbers is left to a person.")
    claimed = [setting for line in re.split(r"[\n;]|\.\s", text) for setting in _stated(answer, line)]
    if not claimed:
        claimed = [setting for event in _EVENT.findall(text) for setting in _setting(answer, event)]
        if any(setting != claimed[0] for setting in claimed):
            return for_review("It works out several settings, and does not say which is likeliest.")
    if not claimed:
        return for_review("It does not give a state to each of the nodes that were asked about.")
    for setting in claimed:
        event = [State(v, state) for v, state in setting.items()]
        (value,) = Inference(answer.network, event, answer.evidence.given, answer.evidence.do).values
        if value != answer.exact:
            best = states(answer.settings[0])
            return wrong(in_words(answer, say("{} is less likely than {}.", states(setting), best)))
    for number in _probabilities(answer, text, claimed):
        if not any(_rounds_to(value, number) for value in (answer.exact, answer.maximization.joint)):
            comment = f"The setting is right, but its probability is {float(answer.exact):.4g}, not {number}."
            return Grade(RIGHT.share, comment, needs_review=True)
    return RIGHT


def _probabilities(answer: Likeliest, text: str, claimed: Sequence[dict[str, str]]) -> Iterator[str]:
    """The number that ends each sentence about a claimed setting's posterior."""
    given, do = tuple(answer.evidence.given), tuple(answer.evidence.do)
    posteriors = [P(tuple(starmap(State, setting.items())), given, do) for setting in claimed]
    for sentence in re.split(r"\n(?!\s*[=≈])|;|\.\s", text):
        if first := _PROBABILITY.search(sentence):
            is_about_it = any(derivations.names(first[0], p, answer.network) for p in posteriors)
        else:
            is_about_it = bool(_ITS_PROBABILITY.match(sentence)) or any(_stated(answer, sentence))
        if is_about_it and not _COMPARES.search(sentence) and (last := _LAST_NUMBER.search(sentence)):
            yield last[1]


def _rounds_to(value: Fraction, number: str) -> bool:
    return derivations.holds(f"({value}) = {number}", Network())


def _stated(answer: Likeliest, line: str) -> Iterator[dict[str, str]]:
    """The settings on a line that has little else."""
    claim = _LEAD_IN.sub("", _PROBABILITY_FOLLOWS.split(reading.headline(line))[0])
    for piece in _BETWEEN_SETTINGS.split(claim):
        yield from _setting(answer, reading.trimmed(piece).strip("$(){}⟨⟩ ").replace(" and ", ", "))


def _setting(answer: Likeliest, text: str) -> list[dict[str, str]]:
    """One or none. It may name each node, or list the states in the order of the question."""
    network, asked = answer.network, answer.asked
    p = derivations.probability(f"P({text})", network)
    if p and not p.given and len(p.event) == len(asked) and states_of(p.event).keys() == set(asked):
        return [{v: states_of(p.event)[v] for v in asked}]
    words = [word.strip() for word in text.split(",")]
    if words[0] not in network.states[asked[0]]:
        words[0] = words[0].lower()  # as it starts a sentence
    if len(words) == len(asked):
        with suppress(BnsymError):
            return [{v: network.state(v, word) for v, word in zip(asked, words)}]
    return []

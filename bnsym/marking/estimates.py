"""Marks the answer to `learn`. The rows of the tables have equal shares."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from bnsym.data.estimation import RowEstimate
from bnsym.kernel.terms import P, State
from bnsym.marking import calculations, derivations, reading
from bnsym.marking.calculations import MOST_ROWS
from bnsym.marking.grade import RIGHT, Grade, averaged, for_review, wrong
from bnsym.model.network import Network
from bnsym.questions.learn.answer import Learning

_HAT = re.compile(r"\u0302|\\(?:wide)?hat\s*(?:\{\s*(\\?\w+)\s*\})?|(?<=P)(?:\^|_?(?:hat|MLE?|LAP)(?=\())")
_THETA = re.compile(r"(?:θ|\\theta|theta)_\{((?:[^{}]|\{[^{}]*\})*)\}")
_UNDEFINED = re.compile(r"(?i)\b(?:undefined|not defined|no data|no cases?|unknown|nan)\b|(?<![\d.])0\s*/\s*0(?![\d.])")
_MACRO = re.compile(r"\\[a-zA-Z]+")
_LETTER = re.compile(r"(?<![0-9])[^\W\d]")  # in a side that names the entry, or its counts
_NAMED = re.compile(r"(?P<name>\W*[Pp]r?\([^()]*\))\s*(?:is\b|:)?(?P<rest>.*)", re.DOTALL)


def grade(answer: Learning, text: str) -> Grade:
    """Each entry is named, as in P(+b | +a) = 4/5, or the values are listed in the order of the key's table."""
    rows, entries = answer.estimation.rows, answer.table.entries
    if len(rows) > MOST_ROWS or any(not isinstance(entry.value, Fraction | None) for entry in entries):
        return for_review(f"Formulas, and over {MOST_ROWS} rows, are left to a person.")
    text = _THETA.sub(r"P(\1)", _HAT.sub(r"\1", text))
    chains = derivations.chains(re.sub(r"(?:,|\band)\s*(?=Pr?\()", "\n", text))
    named = [found for found in map(_NAMED.match, chains) if found]
    if not named:
        values = chains[-1:] if len(entries) == 1 and chains else re.split(r"[,;\n]", reading.trimmed(text.strip()))
        if len(values) != len(entries):
            return for_review("It neither names its entries, as in P(+B | +A) = 4/5, nor lists one value for each.")
        listed = [
            (entry, _value(answer.estimation.learnt, entry.value, value)) for entry, value in zip(entries, values)
        ]
        return _in_all(answer, [_worst([g for entry, g in listed if entry.row is row]) for row in rows])
    grades = [_row(answer, row, named) for row in rows]
    if all(each is None for each in grades):
        return for_review("It gives other probabilities than those that were asked.")
    return _in_all(answer, [each or wrong("Not given.") for each in grades])


def _row(answer: Learning, row: RowEstimate, named: Sequence[re.Match[str]]) -> Grade | None:
    """One entry of a row may be left out, as the others give it."""
    stated = dict[int, list[Grade]]()
    for i, term in _terms(answer, row):
        for found in named:
            if derivations.names(found["name"], term, answer.estimation.learnt) or _names_the_row(
                found, term, answer.estimation.learnt
            ):
                value = row.entries[i] if row.entries else None
                stated.setdefault(i, []).append(_value(answer.estimation.learnt, value, found["rest"]))
    if not stated:
        return None
    asked = {entry.state for entry in answer.table.entries if entry.row is row}
    is_whole = row.entries is None or asked <= stated.keys() or len(stated) >= len(row.counts) - 1
    worst = _worst([each for grades in stated.values() for each in grades])
    return worst if is_whole or worst != RIGHT else Grade(Fraction(len(stated), len(asked)), "The row is incomplete.")


def _terms(answer: Learning, row: RowEstimate) -> Iterator[tuple[int, P]]:
    """An entry of a shared table may be named by any of its members."""
    network = answer.network
    for v in answer.estimation.pools[row.node]:
        for i, state in enumerate(network.states[v]):
            yield i, P((State(v, state),), tuple(map(State, network.parents[v], row.key)))


def _names_the_row(found: re.Match[str], term: P, network: Network) -> bool:
    """As P(G | +a) does, where it is said to be undefined."""
    written = derivations.probability(found["name"], network) if _UNDEFINED.search(found["rest"]) else None
    return bool(written and written.event[0].var == term.event[0].var and set(written.given) == set(term.given))


def _value(network: Network, value: object, text: str) -> Grade:
    if not isinstance(value, Fraction):
        return RIGHT if _UNDEFINED.search(text) else wrong("No case has this condition, so the estimate is undefined.")
    if _UNDEFINED.search(text):
        return wrong(f"It is defined, and is {value}.")
    chain = "".join(side for side in reading.sides(text.strip()) if not _LETTER.search(_MACRO.sub("", side)))
    if not chain.strip():
        return wrong("It gives no value.")
    judged = calculations.by_value(network, value, chain)
    return judged if judged.share or judged.needs_review else wrong(f"It should be {value}.")


def _worst(grades: Sequence[Grade]) -> Grade:
    return min(grades, key=lambda each: each.share)


def _in_all(answer: Learning, grades: Sequence[Grade]) -> Grade:
    if len(grades) == 1:
        return grades[0]
    firsts = {id(entry.row): entry.probability for entry in reversed(answer.table.entries)}
    names = (derivations.probability_text(firsts[id(row)]) for row in answer.estimation.rows)
    return averaged(list(zip(names, grades)))

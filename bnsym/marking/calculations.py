"""Marks the answer to a probability, to a factorization, and to an equation in one unknown."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import TYPE_CHECKING

from bnsym.errors import BnsymError
from bnsym.explain import undefined_rows
from bnsym.inference.posterior import Exact, PosteriorRow
from bnsym.kernel.terms import P, State, Term, Value, indices
from bnsym.marking import derivations, reading
from bnsym.marking.derivations import Goal
from bnsym.marking.grade import HALF, RIGHT, Grade, averaged, for_review, wrong
from bnsym.model.network import Network
from bnsym.provers.claims import rounding
from bnsym.questions.joint import Joint
from bnsym.questions.probability import Posterior
from bnsym.terms import shapes
from bnsym.terms.theta import Theta

if TYPE_CHECKING:
    from bnsym.questions.solve.answer import Solved

MOST_ROWS = 64
_ROUNDING = Fraction(1, 50)  # the share by which a side may be out, as some of its numbers may be rounded
_PROPORTIONAL = re.compile(r"∝|\\propto")
_OVER_ALL_STATES = re.compile(r"[∝α⟨<]|\\(propto|alpha|langle)|\[[0-9. ]+,")
_ARITHMETIC_MACROS = re.compile(r"\\(?:[dt]?frac|cdot|times|approx|left|right|boxed)")
_LISTED = re.compile(r"[(\[<⟨]([0-9./% ]+(?:,[0-9./% ]+)+)[)\]>⟩]$")
_UNDEFINED = re.compile(r"\b(undefined|not defined|no estimate)\b", re.IGNORECASE)
_NO_ANSWER = "It has no number and no derivation."


def posterior(answer: Posterior, text: str) -> Grade:
    chains = derivations.chains(text)
    if answer.network.is_undirected:
        return _of_potentials(answer, chains)
    if any(undefined_rows.are_in(answer.network, row.value) for row in answer.rows):
        if all(undefined_rows.are_in(answer.network, row.value) for row in answer.rows) and _UNDEFINED.search(text):
            return RIGHT
        return for_review("The answer needs a row of a table that had no data, so it is undefined.")
    if len(answer.rows) == 1:
        return _probability(answer.network, answer.term, answer.exact, chains)
    return _distribution(answer, chains)


def joint(answer: Joint, text: str) -> Grade:
    network = answer.network
    goal = Goal(lambda terms: _has_only_entries(terms[-1], network), "it does not end in the network's tables")
    return _derivation(network, P(indices(network.parents)), derivations.chains(text), goal)


def solution(answer: Solved, text: str) -> Grade:
    """Its last line gives the value. The lines before it are equations in the unknown, which are not steps."""
    match answer.solutions, derivations.chains(text):
        case [Fraction() as value], [*_, last]:
            head, *rest = reading.sides(last)
            if rest and head.strip() == answer.unknown.name:
                last = "".join(rest)
            return by_value(answer.network, value, last)
    return for_review("Only an equation with one solution, given as a number, is marked.")


def values(network: Network, expected: Sequence[Exact | None], text: str) -> Grade:
    """Of estimates and the like, which are not the probabilities that a student may call them. The last lines count."""
    if any(value is None for value in expected):
        return RIGHT if _UNDEFINED.search(text) else wrong("The estimate is undefined.")
    numbers = [value for value in expected if isinstance(value, Fraction)]
    if len(numbers) < len(expected) or len(numbers) > MOST_ROWS:
        return for_review("A formula, or a long table, is left to a person.")
    last = [_without_its_name(chain) for chain in _last_chains(text, len(numbers))]
    if len(last) < len(numbers) or not all(last):
        return for_review("It does not end in the values that were asked for.")
    grades = [by_value(network, value, chain) for value, chain in zip(numbers, last)]
    return averaged([(f"Value {i}", grade) for i, grade in enumerate(grades, 1)]) if grades[1:] else grades[0]


def _last_chains(text: str, count: int) -> list[str]:
    chains = derivations.chains(text)
    if count > 1 and chains:
        chains = [*chains[:-1], *re.split(r",(?![^(]*\))|\band\b(?![^(]*\))", _LISTED.sub(r"\1", chains[-1]))]
    return chains[-count:]


def probabilities(network: Network, rows: Sequence[PosteriorRow], text: str) -> Grade:
    """Where `check` cannot follow the algebra. Each side that has a probability is still worked out in the tables."""
    expected = [row.value for row in rows if row.value is not None]
    sides = [reading.sides(chain) for chain in _last_chains(text, len(expected))]
    named = [_worth(first, network) for first, *_ in sides]
    if Counter(named) == Counter(value for value in expected if isinstance(value, Fraction)):  # in the student's order
        expected = [value for value in named if value is not None] or expected
    grade = values(Network(), expected, text)
    for value, own in zip(expected, sides) if grade == RIGHT else ():
        for side in own:
            worth = _worth(side, network)
            if worth is not None and isinstance(value, Fraction) and abs(worth - value) > value * _ROUNDING:
                comment = f"The value is right, but {side.strip('=≈ ')} comes to {float(worth):.4g}."
                return Grade(HALF, comment, needs_review=True)
    return grade


def _worth(side: str, network: Network) -> Fraction | None:
    """Of a probability, or of arithmetic on some, if it can be read and is one number."""
    with suppress(BnsymError):
        if "(" in side and _without_its_name(side) != side:
            match getattr(reading.asked(side.strip("=≈ "), network), "rows", ()):
                case [(*_, Fraction() as value)]:
                    return value
    return None


def _of_potentials(answer: Posterior, chains: Sequence[str]) -> Grade:
    """`check` needs a directed network, so only the values and their arithmetic are marked."""
    network, rows = answer.network, [row for row in answer.rows if row.value is not None]
    pieces = [piece for piece in reversed(by_probability(chains)) if not _LISTED.search(piece)]
    terms = [_row_term(answer, row) for row in rows[:MOST_ROWS]]
    named = [next((piece for piece in pieces if _opens_with(piece, term, network)), "") for term in terms]
    if any(named) and not all(named):
        return for_review("It does not give every value that was asked for.")
    lines = named if all(named) else chains[-1:]
    return values(Network(), [row.value for row in rows], "\n".join(lines))


def by_probability(chains: Sequence[str]) -> list[str]:
    """Cut where a comma or an "and" comes before another probability."""
    return [piece for chain in chains for piece in re.split(r"(?:,|\band)\s*(?=Pr?\()", chain)]


def _without_its_name(chain: str) -> str:
    """Only its arithmetic: the sides after the last one that has a word or a probability."""
    sides = reading.sides(chain)
    named = [i for i, side in enumerate(sides) if re.search(r"[^\W\d_xe]", _ARITHMETIC_MACROS.sub("", side))]
    return "".join(sides[named[-1] + 1 :] if named else sides)


def _distribution(answer: Posterior, chains: Sequence[str]) -> Grade:
    """Its rows have equal shares. They may be named, listed in order, or derived all at once."""
    network, rows = answer.network, [row for row in answer.rows if row.value is not None]
    if len(rows) > MOST_ROWS:
        return for_review(f"A table of over {MOST_ROWS} rows is left to a person.")
    terms = [_row_term(answer, row) for row in rows]
    chains = by_probability(chains)
    listed = _listed_values(answer, chains[0]) if len(chains) == 1 else []
    if len(listed) == len(rows):
        own = [[value] for value in listed]
    else:
        single = [c for c in chains if not (_OVER_ALL_STATES.search(c) and _opens_with(c, answer.term, network))]
        own = [[chain for chain in single if _opens_with(chain, term, network)] for term in terms]
    grades = []
    for term, row, lines in zip(terms, rows, own):
        grade = _probability(network, term, row.value, lines) if lines else wrong("Not given.")
        grades.append((derivations.probability_text(term), grade))
    by_rows = averaged(grades)
    has_whole = any(_opens_with(chain, answer.term, network) for chain in chains) or not any(own)
    if by_rows == RIGHT or len(listed) == len(rows) or not has_whole:
        return by_rows
    if answer.term.do:
        return by_rows._replace(needs_review=by_rows != RIGHT)
    goal = _goal(network, [row.value for row in rows], is_table=True)

    def is_reached(lines: Sequence[Term]) -> bool:  # and not for the true state alone
        return shapes.canonical(lines[0]) == shapes.canonical(answer.term) and goal.is_reached(lines)

    whole = _derivation(network, answer.term, chains, goal._replace(is_reached=is_reached))
    return by_rows if by_rows.share and by_rows.share >= whole.share else whole


def _listed_values(answer: Posterior, chain: str) -> list[str]:
    """Of `0.2, 0.8`, or of `P(A | +B) = (0.2, 0.8)`."""
    *before, last = reading.sides(chain)
    if not before and derivations.probability(last, answer.network):
        return []
    if _PROPORTIONAL.search(chain) or "α" in chain or "\\" in chain:
        return []
    if len(before) > 1 or (before and not _opens_with(chain, answer.term, answer.network)):
        return []
    return last.strip("=≈ ").strip("()[]<>⟨⟩").split(",")


def _row_term(answer: Posterior, row: PosteriorRow) -> P:
    states, term = row.event | row.given, answer.term
    return P(*(tuple(State(a.var, states[a.var]) for a in args) for args in (term.event, term.given, term.do)))


def _probability(network: Network, asked: P, value: Exact | None, chains: Sequence[str]) -> Grade:
    if not asked.do:
        return _one_value(network, asked, value, chains)
    if not isinstance(value, Fraction):
        return for_review("A formula for an intervention is left to a person.")
    if not chains:
        return for_review(_NO_ANSWER)
    # `check` has no do(…), so the value takes the place of the sides that have one.
    chain = next((chain for chain in reversed(chains) if _opens_with(chain, asked, network)), chains[-1])
    head, *rest = reading.sides(chain)
    if derivations.probability(head, network) and not _opens_with(chain, asked, network):
        return _something_else(asked)
    kept = "".join(side for side in (head, *rest) if not re.search(r"\bdo\b", side))
    return by_value(network, value, kept) if kept else wrong("It gives no value.")


def by_value(network: Network, value: Fraction, chain: str) -> Grade:
    check = derivations.checked(_after(f"({value.numerator}/{value.denominator})", chain), network)
    return derivations.graded(check, _goal(network, [value]))


def _one_value(network: Network, asked: P, value: Exact | None, chains: Sequence[str]) -> Grade:
    """It may be found with the whole distribution, as ∝ and vectors need."""
    whole = P(indices(shapes.variables(asked.event)), asked.given)
    spread = [c for c in chains if _OVER_ALL_STATES.search(c) and _opens_with(c, whole, network)]
    rest = [chain for chain in chains if chain not in spread]
    if spread and not any(_opens_with(chain, asked, network) for chain in rest):
        return _derivation(network, whole, chains, _goal(network, [value], is_table=True))
    return _derivation(network, asked, rest, _goal(network, [value]), spread)


def _derivation(network: Network, asked: P, chains: Sequence[str], goal: Goal, aside: Sequence[str] = ()) -> Grade:
    """The lines that open with what was asked are the derivation. Any others are working on the side."""
    if not chains:
        return for_review(_NO_ANSWER)
    main = [chain for chain in chains if _opens_with(chain, asked, network) or _is_one_value(chain, network)]
    if not main and derivations.probability(reading.sides(chains[-1])[0], network):
        return _something_else(asked)
    main = main or [chains[-1]]
    scaled = [chain for chain in main if _PROPORTIONAL.search(chain)]
    if scaled and main[-1] not in scaled:  # the result equals what was asked, and not the line before it
        result = [chain for chain in main if chain not in scaled]
        grade = _graded(network, asked, result, goal)
        if not grade.share:
            grade = grade._replace(share=min(_graded(network, asked, scaled, goal).share, HALF))
        main = result
    else:
        grade = _graded(network, asked, main, goal)
    working = (chain for chain in (*aside, *chains) if chain not in main)
    if grade == RIGHT and not all(derivations.holds(chain, network) for chain in working):
        return Grade(Fraction(1), "Right, but some working on the side is wrong or unreadable.", needs_review=True)
    return grade


def _is_one_value(chain: str, network: Network) -> bool:
    """A number or a formula on a line of its own."""
    return len(reading.sides(chain)) == 1 and not derivations.probability(chain, network)


def _graded(network: Network, asked: P, main: Sequence[str], goal: Goal) -> Grade:
    question, text = derivations.probability_text(asked), _joined(main, asked, network)
    if len(reading.sides(text)) == 1:
        return wrong("It only restates the question.")
    check = derivations.checked(text, network)
    if shapes.canonical(check.terms[0]) != shapes.canonical(asked):  # bare names were read as all of their states
        check = derivations.checked(f"{question} = {text}", network)
    if _PROPORTIONAL.search(text) and not derivations.holds(f"{question} = {derivations.last_side(text)}", network):
        goal = Goal(lambda terms: False, "it is not normalized")
    return derivations.graded(check, goal)


def _joined(chains: Sequence[str], asked: P, network: Network) -> str:
    """One derivation that starts from what was asked."""
    first, *rest = chains
    text = first if _opens_with(first, asked, network) else _after(derivations.probability_text(asked), first)
    for chain in rest:
        steps = "".join(reading.sides(chain)[1:]) if _opens_with(chain, asked, network) else _after("", chain)
        text += f"\n{steps}"
    return text


def _something_else(asked: P) -> Grade:
    return for_review(f"It gives another probability than {derivations.probability_text(asked)}, which was asked.")


def _opens_with(chain: str, asked: P, network: Network) -> bool:
    return derivations.names(reading.sides(chain)[0], asked, network)


def _after(head: str, chain: str) -> str:
    """The chain as further steps."""
    return f"{head} {chain}" if not reading.sides(chain)[0].strip() else f"{head} = {chain}"


def _goal(network: Network, values: Sequence[Exact | None], is_table: bool = False) -> Goal:
    formulas = [value for value in values if value is not None and not isinstance(value, Fraction)]
    if is_table or any(isinstance(symbol, Theta) for formula in formulas for symbol in formula.symbols):
        if formulas:
            return Goal(lambda terms: _is_in_entries(terms, network), "it does not end in the network's tables")
        return Goal(lambda terms: not shapes.probabilities(terms[-1]), "it does not come to a number for each state")

    def is_reached(terms: Sequence[Term]) -> bool:
        last, (value,) = terms[-1], values
        if shapes.mentioned(last):
            return False
        if isinstance(value, Fraction) and isinstance(last, Value):
            has_one_digit = rounding.half_unit(last) != rounding.half_unit_at_two_digits(last)
            # `check` lets 0.2 pass for 0.154, but here it counts as 0.20.
            return not has_one_digit or rounding.can_give(last, [value], rounding.half_unit_at_two_digits)
        return True

    return Goal(is_reached, "it does not come to a value with at least two significant digits")


def _is_in_entries(terms: Sequence[Term], network: Network) -> bool:
    return _has_only_entries(terms[-1], network) and derivations.advances(terms) > 0


def _has_only_entries(term: Term, network: Network) -> bool:
    return all(shapes.is_entry(p, network.parents) for _, p in shapes.probabilities(term))

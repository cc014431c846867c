"""The many ways to say true and false."""

from __future__ import annotations

from collections.abc import Sequence

from bnsym.errors import BnsymError, did_you_mean, listed
from bnsym.model.events import Compound

BOOLEAN = ("true", "false")
_TRUTH = dict.fromkeys(("true", "t", "tr", "yes", "1"), True) | dict.fromkeys(("false", "f", "fa", "no", "0"), False)


def truth_pair(states: Sequence[str]) -> tuple[str, str] | None:
    """The states that mean true and false, if that is what the states are."""
    meaning = {_TRUTH.get(state.lower()): state for state in states[:2]}
    return (meaning[True], meaning[False]) if len(states) == 2 and True in meaning and False in meaning else None


def signed_pair(states: Sequence[str]) -> tuple[str, str] | None:
    """The same, if they are printed with signs such as + and −. The states 0 and 1 are printed as they are."""
    return None if set(states) == {"0", "1"} else truth_pair(states)


def find_state(v: str, states: Sequence[str], state: str | bool | Compound) -> str:
    if isinstance(state, Compound):
        fix = "An event such as G != low belongs in a question, or after observe."
        raise BnsymError(f"{v} needs a single state here", fix, about=v)
    if isinstance(state, str) and state in states:
        return state
    pair, meaning = truth_pair(states), state if isinstance(state, bool) else _TRUTH.get(state.lower())
    if pair and meaning is not None:
        return pair[0] if meaning else pair[1]
    choices = f"Its states are {listed(states)}."
    if isinstance(state, bool):
        raise BnsymError(f"{v} is not true or false", f"{choices} Name one, as in {v}={states[0]}.", about=v)
    raise BnsymError(f"{v} has no state {state}", f"{choices} {did_you_mean(state, states)}".strip(), about=state)

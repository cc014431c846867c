"""What a cell of a table says: a node, a state such as true or +b, or a probability."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from bnsym.answers import printed_names
from bnsym.errors import BnsymError
from bnsym.kernel.terms import Arg, State
from bnsym.language import family_names, resolve
from bnsym.language import statements as s
from bnsym.language.parser import parse
from bnsym.model.network import Network
from bnsym.model.states import truth_pair


class CellReader:
    def __init__(self, network: Network) -> None:
        self.network = network

    def state(self, v: str, text: str, column: Sequence[str]) -> str:
        """A cell may be true, B=true, +b or, where false is ¬b, just b."""
        network, states = self.network, self.network.states[v]
        if not text:
            raise BnsymError(f"this row has no state for {v}", "Give it in every row, even where it repeats.")
        if text in states:
            return text
        if text in ("+", "-", "−"):
            return network.state(v, text == "+")
        word = _word(text)
        if word not in states and self.node(text) == v and truth_pair(states):
            return self._own_name(v, word, column)
        if not self.is_state(word, v):
            match self.events(text):
                case [State(u, state)] if u == v:
                    return state
        return network.state(v, word)

    def _own_name(self, v: str, word: str, column: Sequence[str]) -> str:
        """For a node F, f is true beside ¬f, and false beside t."""
        true = self.network.state(v, True)
        if not self.is_state(word, v) or self.network.state(v, word) == true or any(map(self.events, column)):
            return true
        if len(column) == 1:
            raise BnsymError(f"{word} could mean that {v} is true, or that it is false", "Write true or false.")
        return self.network.state(v, word)

    def is_state(self, text: str, of: str = "") -> bool:
        word = text if of else _word(text)
        for v in [of] if of else self.network.parents:
            with suppress(BnsymError):
                self.network.state(v, word)
                return True
        return False

    def resolved(self, probability: s.TypedProbability) -> list[tuple[Arg, ...]]:
        """The event and the condition. In any notation, a letter with no state is left open for a column to fill."""
        if self.network.families:
            probability = family_names.written_out(probability, self.network, self.network.sizes)
        named = printed_names.resolved(s.SetEntry(probability, ()), self.network).probability
        return resolve.arguments(self.network, named.event, named.given)

    def _arguments(self, text: str) -> tuple[Arg, ...]:
        probability = probability_in(f"P({text})")
        with suppress(BnsymError):
            if probability and not probability.given:
                return self.resolved(probability)[0]
        return ()

    def node(self, text: str) -> str:
        if self.network.has(text):
            return self.network.node(text)
        args = self._arguments(text)
        is_bare = len(args) == 1 and not self.events(text)
        return args[0].var if is_bare else ""

    def events(self, text: str) -> tuple[State, ...]:
        """What B=true, or +a, -b, says. Empty for anything else."""
        args = self._arguments(text)
        states = tuple(arg for arg in args if isinstance(arg, State))
        return states if len(states) == len(args) else ()


def probability_in(text: str) -> s.TypedProbability | None:
    with suppress(BnsymError):
        match [statement for statement, _ in parse(text)]:
            case [s.Question("probability", (s.TypedProbability() as probability, _))]:
                return probability
    return None


def _word(text: str) -> str:
    """A state, with no quotes or \\text around it."""
    match probability_in(f"P(X={text})"):
        case s.TypedProbability((s.Mention(_, str(state)),), (), ()):
            return state
    return text

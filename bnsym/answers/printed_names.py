"""Finds the nodes, states and symbols that a statement means when it spells them as a page does: +b, x₁, g¹, b′."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from lark import Token

from bnsym import trees
from bnsym.characters import LOWERED_DIGITS, PLAIN_DIGITS, RAISED_DIGITS
from bnsym.errors import BnsymError
from bnsym.kernel.independence import Independence
from bnsym.kernel.terms import Definition, Symbol
from bnsym.language import named_factors
from bnsym.language import statements as s
from bnsym.model import tables, thetas
from bnsym.model.events import Compound
from bnsym.model.network import Network
from bnsym.model.states import truth_pair
from bnsym.patterns import lazy_pattern
from bnsym.terms.theta import Theta

if TYPE_CHECKING:
    from bnsym.render.names import NameTable

T = TypeVar("T")
_MOST_PRIMES, _LONGEST_SYMBOL = 4, 4
_OF_EVENTS = lazy_pattern(r"\w (?:and|not) \w|[(|] ?not \w|[∧∩ᶜ]|\\(?:cap|land|wedge)\b|\^\{?c\b")
_LOW_DIGITS = str.maketrans(LOWERED_DIGITS, "0123456789")
_WITH_A_STATE = lazy_pattern(f"(.+?)([{RAISED_DIGITS}]+|(?<=^[a-z])[01])")  # b¹, or b1 as slides have it


def resolved(
    statement: T, network: Network, notation: Collection[str] = (), factors: Callable[[], Iterable[Definition]] = tuple
) -> T:
    """With each node called by its own name. What names nothing is left, for the statement to refuse.

    `factors` gives those that an earlier solution named.
    """
    if network.parents:
        statement = _with_own_names(statement, _NameFinder(network, notation, isinstance(statement, s.Question)))
    return named_factors.written_out(
        statement, factors, lambda: [*network.potentials, "Z"] if network.is_undirected else []
    )


def with_events(question: s.Question, text: str, network: Network, entries: Iterable[s.SetEntry]) -> s.Question:
    """A bare name in a probability stands for all its states, unless it is plainly written as an event."""
    bare = {mention for mention in trees.find(question.parts, s.Mention) if mention.state is None}
    if question.name != "probability" or not bare:
        return question
    finder = _NameFinder(network, (), True)
    small = {
        m for m in bare if m.name[0].islower() and m.name not in network.parents and m.name not in network.labelled
    }
    if _OF_EVENTS.search(re.sub(r'"[^"]*"', "", text)) and not ({"and", "not"} & network.parents.keys()):
        events = bare
    elif any(mention.name[0].isupper() for mention in bare):  # as in P(Rain | umbrella)
        events = small
    else:  # a page shortens a word, so burglary is no index; nor is the b of an entry P(b) = 0.1
        stated = (p for entry in entries if len(entry.values) == 1 for p in trees.find(entry.probability, s.Mention))
        events = {m for m in small if len(m.name) > _LONGEST_SYMBOL} | small.intersection(stated if small else ())

    def event(part: Any) -> s.Mention | None:
        v = finder.node(part.name) if isinstance(part, s.Mention) and part in events else None
        return s.Mention(part.name, True) if v and truth_pair(network.states[network.node(v)]) else None

    return question._replace(parts=trees.rewritten(question.parts, event))


def with_known_subscripts(graph: s.AddGraph, network: Network) -> s.AddGraph:
    """An edge that LaTeX writes as X_{2} is at the node X2 or X₂, if there is one."""
    known = {_spelling(v): v for v in network.parents}

    def node(part: Any) -> str | None:
        is_new = isinstance(part, str) and "_" in part and part not in network.parents
        return known.get(_spelling(part)) if is_new else None

    return trees.rewritten(graph, node)  # type: ignore[no-any-return]


def _with_own_names(statement: T, reader: _NameFinder) -> T:
    match statement:
        case s.Question(_, parts):
            return statement._replace(parts=reader.read(parts))
        case s.SetNoisyOr(probability):
            return statement._replace(probability=reader.read(probability))
        case s.SetEntry(probability, _):
            return statement._replace(probability=reader.read(probability))
        case s.SetLikelihood(node):
            return statement._replace(node=reader.read(node))
        case s.Observe() | s.Forget():
            return reader.read(statement)  # type: ignore[no-any-return]
    return statement


class _NameFinder:
    def __init__(self, network: Network, notation: Collection[str], in_question: bool) -> None:
        self.network, self.notation, self.in_question = network, notation, in_question

    def read(self, tree: Any, summed: frozenset[str] = frozenset()) -> Any:
        def part(piece: Any) -> Any:
            match piece:
                case s.Mention():
                    return self._mention(piece, summed)
                case s.TypedSum(names, body):
                    return s.TypedSum(tuple(map(self._index, names)), self.read(body, summed.union(names)))
                case s.Operation(operator, operands):
                    if operator == "*" and self.network.is_undirected:
                        operands = self._with_potentials(operands)
                    return piece._replace(operands=self.read(operands, summed))
                case s.NamedFactor(name, arguments, otherwise):
                    return s.NamedFactor(name, self.read(arguments, summed), otherwise)
                case Independence(x, y, given):
                    mentions = self.read(tuple(map(s.Mention, given)))
                    if any(mention.state is not None for mention in mentions):
                        return s.IndependenceAtValue(self.read(x), self.read(y), mentions)
                case Symbol(name):
                    return self._symbol(name)
                case s.EarlierNetwork() | Token():
                    return piece
                case str():
                    return self.node(piece) or piece
            return None

        return trees.rewritten(tree, part)

    def _with_potentials(self, factors: Iterable[Any]) -> tuple[Any, ...]:
        """The grammar takes w(a) for a product, as it cannot know that w is a potential."""
        found: list[Any] = []
        for factor in factors:
            match found[-1:], factor:
                case [Symbol(name)], Symbol(node) if name in self.network.potentials:
                    found[-1] = s.NamedFactor(name, (s.Mention(node),))
                case _:
                    found.append(factor)
        return tuple(found)

    @cached_property
    def _table(self) -> NameTable:
        return self.network.derived(_name_table)

    def _is_exact(self, name: str) -> bool:
        return self.network.has(name)

    def node(self, name: str) -> str | None:
        if self._is_exact(name):
            return name
        from bnsym.render.names import Name

        printed = self._table.owner(Name.of(name)) or self._table.owner(Name(name))
        return printed or self.network.derived(_by_spelling).get(_spelling(name))

    def _index(self, name: str) -> str:
        """A primed index is its node with a ′ for each level, as `resolve` reads it."""
        if v := self.node(name):
            return v
        from bnsym.render.names import Name

        stem, table = name.rstrip("'"), self._table
        for own_primes in range(len(name) - len(stem)):
            if v := self.node(stem + "'" * own_primes):
                for level in range(1, _MOST_PRIMES + 1):
                    if table.primed(table.lower(v), level, {}).primes == Name.of(name).primes:
                        return v + "′" * level
        return v + "′" * (len(name) - len(stem)) if (v := self.node(stem)) else name

    def _mention(self, mention: s.Mention, summed: Collection[str]) -> s.Mention:
        name, state = mention
        if isinstance(state, Compound):
            compound = self.read(state, frozenset(summed))
            return s.Mention(next(trees.find(compound, s.Mention)).name, compound)
        if isinstance(state, str) and (v := self.node(name)) and self._is_unknown(v, state):
            if isinstance(state, s.RaisedC):
                return s.Mention(v, False)
            is_index = state[:1].islower() and self._index(state).rstrip("′") == v
            if is_index and self.in_question:  # A=a is any state of A
                return self._mention(s.Mention(state), summed)
        if self._is_exact(name):
            return mention
        if name in summed and state is None:
            return s.Mention(self._index(name))
        if v := self.node(name):
            return s.Mention(v, True if state is None and self._means_true(name, v) else self._state(v, name, state))
        if state is None and name.endswith("ᶜ") and (v := self.node(name[:-1])):
            return s.Mention(v, False)
        raised = _WITH_A_STATE.fullmatch(name)
        if state is None and raised and (v := self.node(raised[1])):
            return s.Mention(v, self._state(v, raised[1], raised[2].translate(PLAIN_DIGITS)))
        if state is None and (v := self.network.derived(_by_state).get(name)):
            return s.Mention(v, name)
        return mention

    def _is_unknown(self, v: str, state: str) -> bool:
        try:
            self.network.state(self.network.node(v), state)
        except BnsymError:
            return True
        return False

    def _state(self, v: str, letter: str, state: str | bool | None) -> str | bool | None:
        """g¹ is the state g1, if the states are called so."""
        states = self.network.states[self.network.node(v)]
        return f"{letter}{state}" if state not in states and f"{letter}{state}" in states else state

    def _means_true(self, name: str, v: str) -> bool:
        """Where a and ¬a are the states of A."""
        from bnsym.render.names import Name
        from bnsym.render.notation import Notation

        is_small = name[0].islower() and Name.of(name).look() != self._table.symbol(v).look()
        return is_small and Notation.of(self.notation).states == "negation" and bool(truth_pair(self.network.states[v]))

    def _symbol(self, name: str) -> s.Expression | None:
        """q₁ is the q1 of the tables, and α their alpha."""
        if name.isascii() and "_" not in name:
            return None
        from bnsym.render.names import Name

        own = self.network.derived(tables.user_symbols)
        alike = [symbol for symbol in own if Name.of(symbol.name).look() == Name.of(name).look()]
        letter, _, subscript = name.partition("_")
        v = self.node(subscript) if letter in ("θ", "ϑ") and subscript and not alike else None
        if v and self._means_true(subscript, v) and not isinstance(thetas.meant(self.network, name), Theta):
            return s.TypedProbability((s.Mention(v, True),))  # θ_a, where a is a state
        return alike[0] if len(alike) == 1 else None


def _name_table(network: Network) -> NameTable:
    from bnsym.document.blocks import Vocabulary
    from bnsym.render.names import NameTable

    return NameTable(Vocabulary(network.states, network.labels))


def _spelling(name: str) -> str:
    """The same for Rain_1, Rain₁ and Rain1."""
    return re.sub(r"_(?=[0-9]+'*$)", "", name.translate(_LOW_DIGITS))


def _by_spelling(network: Network) -> Mapping[str, str | None]:
    """A value is written with a small letter. A capital in another place, as in Wetgrass, is a slip."""
    forms = {v: {v, v.lower(), v[:1].lower() + v[1:]} for v in network.parents}
    return _unshared([(spelt, v) for v in forms for spelt in set(map(_spelling, forms[v]))])


def _by_state(network: Network) -> Mapping[str, str | None]:
    return _unshared([(state, v) for v, states in network.states.items() if not truth_pair(states) for state in states])


def _unshared(pairs: list[tuple[str, str]]) -> Mapping[str, str | None]:
    """The node of each word, or None if two have it."""
    owners: dict[str, str | None] = {}
    for word, v in pairs:
        owners[word] = None if word in owners else v
    return owners

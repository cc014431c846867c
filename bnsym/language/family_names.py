"""Finds the members and ranges that a statement names, and writes the ranges out once their ends are known."""

from __future__ import annotations

import itertools
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, TypeVar

from lark import Token

from bnsym import limits, trees
from bnsym.characters import PLAIN_DIGITS
from bnsym.errors import BnsymError, did_you_mean, listed
from bnsym.kernel.families import Nodes, Span
from bnsym.kernel.terms import Symbol, Value
from bnsym.language import statements as s
from bnsym.model import members, tables
from bnsym.model.network import Network
from bnsym.patterns import lazy_pattern

T = TypeVar("T")
_SUBSCRIPTED = lazy_pattern(r"(.+)_([^_]+)|(.*[^0-9₀-₉_])([0-9]+|[₀-₉]+)")


class OutOfRange(BnsymError):
    """A member that the family does not have at this size."""


def knows(network: Network, name: str) -> bool:
    """Whether the name is that of a family, or of some of its members."""
    return name.partition("[")[0] in network.members if network.families or "[" in name else False


def has_members(statement: object) -> bool:
    return any(isinstance(part, s.Indexed | s.StateList | s.ProductHead) for part in trees.walk(statement))


def resolved(statement: T, network: Network) -> T:
    """A question, or what is observed. While a size is open, a range stays one name."""
    if not network.families and not has_members(statement):
        return statement
    return written_out(statement, network, None if network.is_open else network.sizes)


def written_out(statement: T, network: Network, values: Mapping[str, int] | None) -> T:
    reader = _MemberFinder(network, values)
    if isinstance(statement, s.Question):
        return statement._replace(parts=tuple(map(reader.read, statement.parts)))
    return reader.read(statement)  # type: ignore[no-any-return]


def meant(name: str, network: Network) -> Nodes | None:
    """The members that a name stands for: as H[t-1], as LaTeX's H_{t-1} or h_{t-1}, or as H₃."""
    if network.has(name):
        return None
    if not isinstance(name, s.Indexed) and not network.families:
        return None
    families = network.members
    if isinstance(name, s.Indexed):
        nodes = members.nodes_of(name.rstrip("'"))
        return nodes._replace(name=family_of(nodes.name, network) or nodes.name)
    parts = _SUBSCRIPTED.fullmatch(name.rstrip("'"))
    if parts and name not in families and (family := family_of(parts[1] or parts[3], network)):
        return Nodes(family, members.span_of((parts[2] or parts[4]).translate(PLAIN_DIGITS)))
    return None


def whole_family(name: str, network: Network) -> Nodes | None:
    families = network.families.nodes if network.families and name not in network.parents else ()
    return next((nodes for nodes in families if nodes.name == name and nodes.span), None)


def letters(nodes: Nodes | None) -> list[str]:
    return [end.letter for end in (nodes and nodes.span) or () if end.letter]


def family_of(stem: str, network: Network) -> str | None:
    """A value is written with a small letter, and a long name is printed by its initial."""
    if stem in network.members:
        return stem
    alike = [name for name in network.members if stem == name.lower()]
    alike = alike or [name for name in network.members if len(name) > 3 and stem.lower() == name[0].lower()]
    return alike[0] if len(alike) == 1 else None


class _MemberFinder:
    def __init__(self, network: Network, values: Mapping[str, int] | None) -> None:
        self.network, self.values = network, values
        self._repeats, self._may_be_empty = 1, False  # inside a product, where X[1..i-1] starts out empty

    def read(self, tree: Any) -> Any:
        return trees.rewritten(tree, self._part)

    def _part(self, part: Any) -> Any:
        match part:
            case s.Mention(name):
                return self._only(self._mentions(part), name)
            case s.Operation(_, operands):
                return part._replace(operands=tuple(map(self.read, operands)))
            case s.TableEntries((s.Mention(name), *_)) if values := self._at_a_shared_table(name):
                return _MemberFinder(self.network, values).read(part)
            case s.TypedProduct():
                return self._product(part)
            case s.NamedFactor(_, arguments):
                return part._replace(arguments=self.read(arguments))
            case s.EarlierNetwork() | Token() | Value():
                return part
            case Symbol(name):
                return self._symbol(name)
            case str() if not whole_family(part, self.network):
                return self._only(self._names(part), part)
            case tuple() if not hasattr(part, "_fields"):
                return type(part)(itertools.chain.from_iterable(map(self._items, part)))
        return None

    def _at_a_shared_table(self, name: str) -> Mapping[str, int]:
        """With the letter of X[t] at a member that has the general table, if it has no value and there is just one."""
        nodes = meant(name, self.network)
        if self.values is None or not nodes or not nodes.span or nodes.span.first != nodes.span.last:
            return {}
        letter, offset = nodes.span.first
        general = self.network.derived(tables.general_tables)
        firsts = {table.first for table in general if members.nodes_of(table.first).name == nodes.name}
        numbers = [i for i, v in self.network.members.get(nodes.name, {}).items() if v in firsts]
        if not letter or letter in self.values or len(numbers) != 1:
            return {}
        return {**self.values, letter: numbers[0] - offset}

    def _product(self, whole: s.TypedProduct) -> s.Expression:
        """Once its ends are known, it is its factors."""
        letter, span = whole.head.letter, whole.head.span
        if letter in self.network.sizes:
            raise BnsymError(f"{letter} is a size, so a product cannot run over it", "Choose another letter.")
        if self.values is None:
            return whole._replace(body=self.read(whole.body))
        if unknown := [end.letter for end in span if end.letter and end.letter not in self.values]:
            raise BnsymError(f"in the ends of this product, {unknown[0]} has no value", "Write a number for it.")
        numbers = span.at(self.values)
        limits.RANGE.enforce(len(numbers) * self._repeats, "this product")
        factors = []
        for i in numbers:
            reader = _MemberFinder(self.network, {**self.values, letter: i})
            reader._repeats, reader._may_be_empty = len(numbers) * self._repeats, True
            factors.append(reader.read(whole.body))
        if len(factors) > 1:
            return s.Operation("*", tuple(factors))
        return factors[0] if factors else Value(Fraction(1))

    def _items(self, item: Any) -> Sequence[Any]:
        """What takes its place in a list."""
        if isinstance(item, s.Mention):
            return self._mentions(item)
        return self._names(item) if isinstance(item, str) and not isinstance(item, Token) else [self.read(item)]

    def _only(self, found: Sequence[T], name: str) -> T:
        if len(found) > 1:
            raise BnsymError(f"one node is needed here, and {name} is {len(found):,}", about=name)
        return found[0]

    def _symbol(self, name: str) -> Symbol | Value | None:
        """A size is its number, and p[i] is p₁, p₂ and so on."""
        if self.values is None:
            return None
        if self.network.families and name in self.network.families.sizes:  # its value is only a sample
            return None
        if name in self.values:
            return Value(Fraction(self.values[name]))
        indexed = re.fullmatch(r"(.+)\[(\w+)\]|(.+)_([^\W\d])", name)
        index = indexed and (indexed[2] or indexed[4])
        if indexed and index and (index in self.values or index.isdecimal()):
            return Symbol(f"{indexed[1] or indexed[3]}_{self.values.get(index, index)}")
        if name.endswith("]"):
            raise BnsymError(f"the index of {name} has no value", about=name)
        return None

    def _names(self, name: str) -> list[str]:
        nodes = meant(name, self.network) or whole_family(name, self.network)
        if not nodes or not nodes.span:
            return [str(name)]
        families, primes = self.network.members, name[len(name.rstrip("'")) :]
        if nodes.name not in families:
            known = f"The families are {listed(families)}." if families else "Give one as in C -> X[i] for i in 1..n."
            raise BnsymError(
                f"there is no family {nodes.name}", did_you_mean(nodes.name, families) or known, about=name
            )
        if self.values is None:
            self._check_open(nodes.name, nodes.span, name)
            return [f"{nodes}{primes}"]
        if unknown := [letter for letter in letters(nodes) if letter not in self.values]:
            fix = f"Write a number for {unknown[0]}."
            if self.network.sizes:
                fix += f" To ask it of every size, first write forget {', '.join(self.network.sizes)}."
            raise BnsymError(f"in {name}, {unknown[0]} has no value", fix, about=name)
        numbers, family = nodes.span.at(self.values), families[nodes.name]
        if not numbers and self._may_be_empty:
            return []
        if not numbers:
            raise _empty(name)
        missing = next((i for i in (numbers[0], numbers[-1]) if i not in family), None)
        if missing is not None:
            raise _out_of_range(f"{nodes.name}[{missing}]", family[min(family)], family[max(family)], name)
        limits.NODES.enforce(len(numbers), "this range")
        return [f"{nodes.name}[{i}]{primes}" for i in numbers]

    def _check_open(self, family: str, span: Span, name: str) -> None:
        """Refuses an index that is out of range at every size."""
        whole = whole_family(family, self.network)
        assert whole and whole.span
        first, last = whole.span
        for end in span:
            is_before = not end.letter and end.offset < first.offset
            if is_before or (end.letter == last.letter and end.offset > last.offset):
                raise _out_of_range(f"{family}[{end}]", f"{family}[{first}]", f"{family}[{last}]", name)
        if span.first.letter == span.last.letter and span.first.offset > span.last.offset:
            raise _empty(name)

    def _mentions(self, mention: s.Mention) -> list[s.Mention]:
        names, state = self._names(mention.name), mention.state
        if isinstance(state, s.StateList) and self.values is None:
            members.require_sizes(self.network, "a list of states")
        if isinstance(state, str) and not isinstance(state, s.StateList) and len(names) > 1:
            state = self._spelt_out(names[0], state)
        if not isinstance(state, s.StateList):
            return [s.Mention(name, state) for name in names]
        if len(state.states) > len(names) or (len(state.states) < len(names) and not state.repeats):
            cause = f"{mention.name} has {len(names):,} in it, but the list of states has {len(state.states):,}"
            raise BnsymError(cause, "Give one for each node. A list that ends with ... repeats.", about=mention.name)
        return list(map(s.Mention, names, itertools.cycle(state.states)))

    def _spelt_out(self, v: str, text: str) -> str:
        """One state for the whole range; or "sun rain rain"; or "SRR", with the first letter of each."""
        with suppress(BnsymError):
            return self.network.state(v, text)
        states, words = self.network.states[v], text.replace(",", " ").split()
        if len(words) > 1 and set(words) <= set(states):
            return s.StateList.of(words)
        initials = {state[0].lower(): state for state in states}
        signs = list("".join(words).lower())
        with suppress(BnsymError):
            is_clear = len(initials) == len(states)
            meaning = {c: initials[c] if is_clear and c in initials else self.network.state(v, c) for c in set(signs)}
            return s.StateList.of([meaning[sign] for sign in signs])
        return text


def _out_of_range(missing: str, first: str, last: str, typed: str) -> OutOfRange:
    fix = f"The family runs from {first} to {last}."
    return OutOfRange(f"the index of {missing} is out of range", fix, about=typed)


def _empty(name: str) -> OutOfRange:
    return OutOfRange(f"the range {name} is empty", "Its first index must not exceed its last.", about=name)

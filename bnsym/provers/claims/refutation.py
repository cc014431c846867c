"""Looks for small tables in which the two sides of an equation differ. The kernel checks what is found."""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple, TypeAlias, TypeVar

from bnsym import limits
from bnsym.graphs.dag import Dag
from bnsym.inference.term_values import Setting, TermValues, at_random, named_states
from bnsym.kernel.counterexample import Counterexample
from bnsym.kernel.evaluation import ConditionalTable, binding
from bnsym.kernel.terms import State, Symbol, Term, Value
from bnsym.limits import Limit, LimitError
from bnsym.model.network import Key, Network
from bnsym.terms import shapes
from bnsym.terms.formulas import symbols_in

T = TypeVar("T")
CopyingPath: TypeAlias = tuple[str, ...]  # a directed path; each node inside it copies the one before
Widths: TypeAlias = Mapping[tuple[str, str], int]  # how many states each link passes on
SkewedRows: TypeAlias = Mapping[tuple[str, Key], Sequence[Fraction]]  # those that are not uniform

QUICK = Limit(300_000, limits.CLAIM_WORK.unit)  # for a test that is only a short cut
_MOST_PAIRED = 40  # variables whose common causes are looked for pair by pair
_DRAWS = 60
_COMPARED, _MOST_COMPARED = 6, 24  # counterexamples to choose from, if the tables have at most so many entries


class Refutation(NamedTuple):
    example: Counterexample
    sides: tuple[Term, Term]  # with their symbols
    graph: Network  # without the nodes that only copy
    tables: Mapping[str, ConditionalTable]  # on that graph, for the same distribution
    copies: Sequence[str]
    symbols: Mapping[Symbol, Fraction]


def quick(network: Network, left: Term, right: Term) -> Refutation | None:
    """Tries only a few short paths between the claim's variables, so it is fast on any network. It may miss."""
    dag, claimed = network.varying_dag, shapes.mentioned(left, right)
    edges = _skeleton(dag, claimed) if len(claimed) <= _MOST_PAIRED else _all_edges(dag, claimed)
    for links in ([], _contracted(edges, claimed)):
        with suppress(LimitError, ZeroDivisionError):
            if found := _RefutationSearch(network, left, right, QUICK).among(links):
                return found
    return None


def thorough(network: Network, left: Term, right: Term) -> Refutation | None:
    """None means that the sides agree on random tables for the whole network."""
    dag, search = network.varying_dag, _RefutationSearch(network, left, right, limits.CLAIM_WORK)
    return search.among(_all_edges(dag, shapes.mentioned(left, right)), surely=True)


def fewest(items: Sequence[T], enough: Callable[[list[T]], bool]) -> list[T]:
    """Leaves out as much as it can, earlier items first, in halves and then in smaller pieces."""
    kept, piece = list(items), len(items)
    while piece:
        i = 0
        while i < len(kept):
            rest = kept[:i] + kept[i + piece :]
            if enough(rest):
                kept = rest
            else:
                i += piece
        piece = min(piece // 2, len(kept))
    return kept


def with_numbers(term: Term, symbols: Mapping[Symbol, Fraction]) -> Term:
    return shapes.replaced(term, lambda part: Value(symbols[part]) if isinstance(part, Symbol) else None)


class _Draw(NamedTuple):
    tables: Mapping[str, Mapping[Key, Sequence[Fraction]]]
    varied: Collection[str]  # the nodes that are not uniform
    symbols: Mapping[Symbol, Fraction]
    clutter: int  # how hard its arithmetic is


class _RefutationSearch:
    def __init__(self, network: Network, left: Term, right: Term, work: Limit) -> None:
        self.network, self.sides, self.work = network, (left, right), work
        self.claimed, self.rng = shapes.mentioned(left, right), random.Random(0)

    def among(self, links: Sequence[CopyingPath], surely: bool = False) -> Refutation | None:
        if at_random(self._graph(links), self.work).difference(*self.sides) is None:
            return None
        links = fewest(sorted(links, key=len, reverse=True), lambda some: self._differ(some) is not None)
        graph, at = self._graph(links), self._differ(links) or {}
        narrow = {(link[0], link[-1]): min(len(self.network.states[v]) for v in link[:-1]) for link in links}
        draws = (self._draw(graph, narrow, at, n) for n in (itertools.count() if surely else range(_DRAWS)))
        compared = _COMPARED if sum(map(graph.free_parameters, graph.parents)) <= _MOST_COMPARED else 1
        best = min(itertools.islice(filter(None, draws), compared), key=lambda draw: draw.clutter, default=None)
        return best and self._checked(links, graph, best, at)

    def _draw(self, graph: Network, narrow: Widths, at: Setting, number: int) -> _Draw | None:
        """Tables in which the sides differ, with as many uniform rows as can be."""
        symbols = {symbol: self._chance(number + 8) for side in self.sides for symbol in symbols_in(side)}
        rows = self._rows(graph, narrow, at, number)

        def sides(kept: Collection[tuple[str, Key]]) -> set[Fraction]:
            tables = _tables(graph, narrow, {key: rows[key] for key in kept})
            entries = {v: [p for row in table.values() for p in row] for v, table in tables.items()}
            scale = math.lcm(*{p.denominator for some in entries.values() for p in some})
            values = TermValues(graph, lambda v: [p.numerator * scale // p.denominator for p in entries[v]], {}, scale)
            with suppress(ZeroDivisionError):
                return {values.of(with_numbers(side, symbols), at) for side in self.sides}
            return set()

        if len(sides(rows)) < 2:
            return None
        kept = fewest(list(rows)[::-1], lambda some: len(sides(some)) == 2)
        clutter = math.prod(value.denominator + abs(value.numerator) for value in sides(kept)) * 2 ** len(kept)
        return _Draw(_tables(graph, narrow, {key: rows[key] for key in kept}), {v for v, _ in kept}, symbols, clutter)

    def _graph(self, links: Sequence[CopyingPath]) -> Network:
        nodes = self.network.dag.sorted({*self.claimed, *(v for link in links for v in (link[0], link[-1]))})
        parents: dict[str, list[str]] = {v: [] for v in nodes}
        for link in sorted(links, key=lambda link: self.network.dag.rank[link[0]]):
            parents[link[-1]].append(link[0])
        return Network.of(parents, {v: self.network.states[v] for v in nodes})

    def _differ(self, links: Sequence[CopyingPath]) -> Setting | None:
        with suppress(ZeroDivisionError):
            return at_random(self._graph(links), self.work).difference(*self.sides)
        return None

    def _chance(self, draw: int) -> Fraction:
        """Quarters at first, then finer and finer."""
        denominator = (4, 5, 10)[draw // 8] if draw < 24 else draw**2
        return Fraction(self.rng.randrange(1, denominator), denominator)

    def _rows(self, graph: Network, narrow: Widths, at: Setting, draw: int) -> SkewedRows:
        """In the first draws, one state of a row stands out and the others share the rest."""
        named, rows = named_states(self.sides) | set(binding(at).values()), {}
        for v, states in graph.states.items():
            k = len(states)
            likely = [s for s in states if State(v, s) in named and draw % 2 == 0] or states[: 1 + draw]
            for key in itertools.product(*(graph.states[p][: narrow[p, v]] for p in graph.parents[v])):
                p, chosen = self._chance(draw), self.rng.choice(likely)
                if draw < 8:  # halves and certainties keep the arithmetic short
                    p = self.rng.choice([Fraction(3, 4) if k == 2 else Fraction(1, 2), Fraction(1) if draw > 1 else p])
                if draw < 32:
                    weights = [p * (k - 1) if s == chosen else 1 - p for s in states]
                else:
                    weights = [p * (k - 1) if s == chosen else self._chance(draw) for s in states]
                if len(set(weights)) > 1 and (draw % 4 or self.rng.random() < 0.7):
                    rows[v, key] = [weight / sum(weights) for weight in weights]
        return rows

    def _checked(self, links: Sequence[CopyingPath], graph: Network, draw: _Draw, at: Setting) -> Refutation:
        """In the network itself, with a table for each node that copies."""
        rows, varied, symbols, _ = draw
        states, tables = self.network.states, {}
        last = {(link[0], link[-1]): link[-2] for link in links}
        for link in links:
            for parent, v in itertools.pairwise(link[:-1]):
                copied = {(s,): _same_place(s, states[parent], states[v]) for s in states[parent]}
                tables[v] = ConditionalTable(
                    (parent,), {key: [Fraction(1 if s == t else 0) for s in states[v]] for key, t in copied.items()}
                )
        copies = self.network.dag.sorted(tables)
        for v in varied:
            sources = graph.parents[v]
            parents = tuple(last[source, v] for source in sources)
            table = {
                key: rows[v][tuple(_same_place(s, states[p], states[u]) for s, p, u in zip(key, parents, sources))]
                for key in itertools.product(*(states[p] for p in parents))
            }
            tables[v] = ConditionalTable(parents, table)
        left, right = (with_numbers(side, symbols) for side in self.sides)
        in_order = {v: tables[v] for v in self.network.dag.sorted(tables)}
        example = Counterexample(self.network.model, in_order, at, left, right)
        small = {v: ConditionalTable(tuple(graph.parents[v]), rows[v]) for v in rows}
        return Refutation(example, self.sides, graph, small, copies, symbols)


def _tables(graph: Network, narrow: Widths, rows: SkewedRows) -> dict[str, dict[Key, Sequence[Fraction]]]:
    def row(v: str, key: Key) -> Sequence[Fraction]:
        states, k = graph.states, len(graph.states[v])
        passed = tuple(_same_place(s, states[p], states[p][: narrow[p, v]]) for s, p in zip(key, graph.parents[v]))
        return rows.get((v, passed)) or [Fraction(1, k)] * k

    return {v: {key: row(v, key) for key in graph.keys(v)} for v in graph.parents}


def _same_place(state: str, states: Sequence[str], others: Sequence[str]) -> str:
    return others[min(states.index(state), len(others) - 1)]


def _all_edges(dag: Dag, claimed: Sequence[str]) -> list[CopyingPath]:
    return [(parent, v) for v in dag.sorted(dag.ancestors(claimed)) for parent in dag.parents[v]]


def _skeleton(dag: Dag, claimed: Sequence[str]) -> list[CopyingPath]:
    """For each two of the variables, a shortest directed path and a nearest common cause, through other nodes."""
    inside, toward = set(claimed), {}
    for v in claimed:
        onward = {v: v}
        queue = [v]
        for u in queue:
            fresh = [p for p in dag.parents[u] if p not in onward]
            onward.update(dict.fromkeys(fresh, u))
            queue += [p for p in fresh if p not in inside]
        toward[v] = onward

    def edges(u: str, v: str) -> Iterator[CopyingPath]:
        while u != v:
            yield u, toward[v][u]
            u = toward[v][u]

    ends = [(u, v) for v in claimed for u in claimed if u in toward[v]]
    for a, b in itertools.combinations(claimed, 2):
        cause = next((u for u in toward[a] if u in toward[b] and u not in inside), None)
        ends += [(cause, a), (cause, b)] if cause else []
    return list(dict.fromkeys(edge for u, v in dict.fromkeys(ends) for edge in edges(u, v)))


def _contracted(edges: Sequence[CopyingPath], claimed: Sequence[str]) -> list[CopyingPath]:
    """A node outside the claim that has one parent here need only copy it."""
    parents: dict[str, list[str]] = {}
    for parent, v in edges:
        parents.setdefault(v, []).append(parent)
    copying = {v for v, ps in parents.items() if len(ps) == 1}.difference(claimed)
    links = {}
    for parent, v in edges:
        if v not in copying:
            path = [v, parent]
            while path[-1] in copying:
                path += parents[path[-1]]
            links[path[-1], v] = tuple(reversed(path))
    return list(links.values())

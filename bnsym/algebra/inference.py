"""P(targets | given, do(…)): which tables it needs, and its exact value in each row."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from bnsym import limits
from bnsym.algebra import support
from bnsym.algebra.compiled import Compiled, Scaled
from bnsym.algebra.elimination import Elimination
from bnsym.errors import BnsymError
from bnsym.kernel.terms import Arg, State
from bnsym.model.network import Network

if TYPE_CHECKING:
    from bnsym.algebra.polynomials import RationalFunction

Exact: TypeAlias = "Fraction | RationalFunction"
_MOST_NORMALIZED = 32  # settings of several targets that are all worked out so that one of them can be normalized


class Row(NamedTuple):
    event: dict[str, str]
    given: dict[str, str]  # with what `do` sets
    value: Exact | None  # None where the condition has probability zero


class Inference:
    """Evidence of probability zero, and a question too wide to eliminate, are refused when this is made."""

    def __init__(
        self,
        network: Network,
        event: Sequence[Arg],
        given: Sequence[Arg] = (),
        do: Sequence[Arg] = (),
        order: Sequence[str] = (),
    ) -> None:
        self.network, self.event, self.given, self.do = network, event, given, do
        self.compiled = network.derived(Compiled)
        self.forced = {arg.var for arg in do}
        self.observed = [arg.var for arg in given]
        self._fixed = self._numbered((*given, *do))
        self._ranging = [arg.var for arg in (*given, *do) if arg.var not in self._fixed]
        targets, chosen = [arg.var for arg in event], self._numbered(event)
        whole = [v for v in targets if v not in chosen]
        if whole or self._ranging:
            limits.ROWS.enforce(network.size(self._ranging + whole), "the table that is asked for")
        self.nodes = self._linked(targets)
        self.normalizes = not set(self.observed).isdisjoint(self.nodes)
        # With few settings of the targets, one elimination gives them all, and their sum is the denominator.
        self.by_sum = self.normalizes and (not chosen or len(targets) == 1 or network.size(targets) <= _MOST_NORMALIZED)
        fixed, self._free = (self._fixed, targets) if self.by_sum else (self._fixed | chosen, whole)
        self.numerator = Elimination(network, self.nodes, fixed, self._ranging + self._free, order)
        self.denominator: Elimination | None = None
        if self.normalizes and not self.by_sum:
            above = self.ancestors(self.observed)
            self.denominator = Elimination(
                network, [v for v in self.nodes if v in above], self._fixed, self._ranging, order
            )
        self.is_numeric = all(map(self.compiled.integers.__getitem__, self.nodes))
        self._possible = self._possible_conditions()
        if self.is_numeric:
            self.rows  # noqa: B018

    def ancestors(self, nodes: Sequence[str]) -> set[str]:
        """In the graph that `do` has cut."""
        parents, found, todo = self.network.parents, set(nodes), list(nodes)
        for v in todo:
            if v not in self.forced:
                for p in parents[v]:
                    if p not in found:
                        found.add(p)
                        todo.append(p)
        return found

    @cached_property
    def tables(self) -> Mapping[str, Scaled]:
        if self.is_numeric:
            return self.compiled.integers  # type: ignore[return-value]
        return self._symbolic.tables

    @cached_property
    def rows(self) -> list[Row]:
        """In symbols, they are multiplied out only now, and may prove too large."""
        states, count = self.network.states, self.network.size(self._free)
        tops, scale = self._run(self.numerator)
        bottoms, other_scale = self._run(self.denominator) if self.denominator else ((), 1)
        divide = Fraction if self.is_numeric else self._symbolic.ratio
        given = {arg.var: arg.state if isinstance(arg, State) else "" for arg in (*self.do, *self.given)}
        event = {arg.var: arg.state if isinstance(arg, State) else "" for arg in self.event}
        rows = []
        for i, condition in enumerate(itertools.product(*map(states.__getitem__, self._ranging))):
            shares = tops[i * count : (i + 1) * count]
            total = sum(shares) if self.by_sum else bottoms[i] * scale if self.denominator else scale
            for setting, share in zip(itertools.product(*map(states.__getitem__, self._free)), shares):
                if all(event[v] in ("", state) for v, state in zip(self._free, setting)):
                    value = divide(share * other_scale, total) if self._possible[i] and total else None
                    rows.append(
                        Row(event | dict(zip(self._free, setting)), given | dict(zip(self._ranging, condition)), value)
                    )
        if all(row.value is None for row in rows):
            raise self._impossible()
        return rows

    @cached_property
    def _symbolic(self) -> Any:
        from bnsym.algebra.symbolic import SymbolicTables

        return SymbolicTables(self.network, self.nodes, self._fixed)

    def _run(self, elimination: Elimination) -> tuple[Sequence[Any], Any]:
        """The entries, and what they are all to be divided by. A sum of them needs no scale."""
        tables = self.tables
        scale = 1 if self.by_sum else math.prod([tables[v].denominator for v in elimination.nodes])
        return elimination.run(lambda v: tables[v].factor, prune=not self.do), scale

    def _numbered(self, args: Sequence[Arg]) -> dict[str, int]:
        states = self.network.states
        return {arg.var: states[arg.var].index(arg.state) for arg in args if isinstance(arg, State)}

    def _linked(self, targets: list[str]) -> list[str]:
        """The tables that share an unobserved variable with a target, directly or not. The others are a constant."""
        dag, known = self.network.dag, self.forced.union(self.observed)
        parents, children = dag.parents, dag.children
        relevant = self.ancestors(targets + self.observed) - self.forced
        linked, reached, todo = set(), set(targets), list(targets)
        for v in todo:
            for u in (v, *children[v]):
                if u in relevant and u not in linked:
                    linked.add(u)
                    for w in (u, *parents[u]):
                        if w not in reached and w not in known:
                            reached.add(w)
                            todo.append(w)
        return dag.sorted(linked)

    def _possible_conditions(self) -> list[bool]:
        """In numbers, the elimination itself shows whether the linked tables rule a condition out."""
        linked = set(self.nodes) if self.is_numeric else ()
        unchecked = [v for v in self.observed if v not in linked]
        settings = itertools.product(*(range(self.compiled.sizes[v]) for v in self._ranging))
        possible = [
            support.possible(self.network, self._fixed | dict(zip(self._ranging, setting)), unchecked)
            for setting in settings
        ]
        if not any(possible):
            raise self._impossible()
        return possible

    def _impossible(self) -> BnsymError:
        forced = [v for v in self._fixed if v in self.forced]
        if not support.possible(self.network, self._fixed, [v for v in self._fixed if v not in forced]):
            return support.impossible(self.network, self._fixed, forced)
        return BnsymError("the evidence has probability zero under every setting of do(…)")

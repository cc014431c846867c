"""P(targets | given, do(…)): which tables it needs, and its exact value in each row."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property, partial
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, cast

from bnsym import limits
from bnsym.graphs.interventions import cut_parents
from bnsym.inference import possibility
from bnsym.inference.semirings import PastFloats
from bnsym.inference.table_factors import TableFactors
from bnsym.inference.table_plan import TablePlan, for_a_value, in_order, is_slow
from bnsym.kernel.ordering import reach
from bnsym.kernel.terms import Arg, State
from bnsym.model.network import Network
from bnsym.terms.bounded import only_rounded, within

if TYPE_CHECKING:
    from bnsym.inference.polynomial_tables import PolynomialTables
    from bnsym.polynomials.rational_functions import RationalFunction

Exact: TypeAlias = "Fraction | RationalFunction"
# Under one setting of the conditions: a part for each setting of the targets, and their total, 0 if it is impossible.
_Shares: TypeAlias = tuple[Sequence[Any], Any]
_TINY = 60  # products and tables, up to which the integers cost no more than floats
_SLIGHT = 1000  # the same, for which numpy is not loaded only to see that the evidence is possible
_HEAVY = 400  # products for each variable, past which floats show that the evidence is possible at little cost
_MOST_NORMALIZED = 32  # settings of several targets that are all worked out so that one of them can be normalized


class PosteriorRow(NamedTuple):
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
        self.order = order
        self._factors = network.derived(TableFactors)
        self.forced = {arg.var for arg in do}
        self.observed = [arg.var for arg in given]
        self._fixed, self._ranging = self._split((*do, *given))
        self._chosen, ranging_targets = self._split(event)
        if ranging_targets or self._ranging:
            limits.ROWS.enforce(network.size(self._ranging + ranging_targets), "the table that is asked for")
        targets, is_undirected = [arg.var for arg in event], network.is_undirected
        linked = (self._linked_potentials if is_undirected else self._linked_tables)([*targets, *order])
        self.is_numeric = all(map(self._factors.numbers.__getitem__, linked))
        apart = list(itertools.filterfalse(set(linked).__contains__, self.observed))
        self.normalizes = is_undirected or len(apart) < len(self.observed)
        # With few settings of the targets, one elimination gives them all, and their sum is the denominator.
        self.by_sum = self.normalizes and (
            len(targets) == 1 or not self._chosen or network.size(targets) <= _MOST_NORMALIZED
        )
        if self.by_sum:
            fixed, self._free = self._fixed, targets
        else:
            fixed, self._free = self._fixed | self._chosen, ranging_targets
        self._plans = [self._plan(linked, fixed, self._ranging + self._free)]
        if self.normalizes and not self.by_sum:
            above = linked if is_undirected else list(filter(self.ancestors(self.observed).__contains__, linked))
            self._plans.append(self._plan(above, self._fixed, self._ranging))
        # In numbers, an elimination shows whether the linked tables rule a condition out.
        self._possible = self._possible_conditions(apart if self.is_numeric else self.observed)
        self._in_integers: list[_Shares] | None = None
        if self.is_numeric and self._needs_integers(apart):
            self._in_integers = self._exact_shares()

    @cached_property
    def nodes(self) -> Sequence[str]:
        """Those whose tables it needs, in the network's order; or the potentials."""
        return in_order(self.network, self._plans[0].nodes)

    @property
    def numerator(self) -> TablePlan:
        self._plans[0] = self._plans[0].settled()
        return self._plans[0]

    @property
    def denominator(self) -> TablePlan | None:
        if len(self._plans) == 1:
            return None
        self._plans[1] = self._plans[1].settled()
        return self._plans[1]

    def ancestors(self, nodes: Sequence[str]) -> set[str]:
        """In the graph that `do` has cut."""
        return reach(cut_parents(self.network.dag, self.forced), nodes)

    @cached_property
    def values(self) -> list[Exact | None]:
        """One for each row. In symbols they are multiplied out only when asked for, and may prove too large."""
        divide = Fraction if self.is_numeric else self._symbolic.ratio
        found, (wanted, _) = self._in_integers or self._exact_shares(), self._wanted()
        return [divide(parts[j], total) if total else None for parts, total in found for j in wanted]

    @cached_property
    def certified(self) -> list[Exact | None]:
        """The same values. Unless the integers are quick, each is `BoundedFraction` by the elimination in floats."""
        if not self.is_numeric or self._in_integers or self.numerator.is_quick or not self._in_floats:
            return self.values
        from bnsym.inference import floats

        wanted, count = self._wanted()
        error = floats.error(2 * self._roundings + count + 4)
        values: list[Exact | None] = []
        for parts, total in self._in_floats:
            for j in wanted:
                exact = partial(self._value, len(values))
                if not total:
                    values.append(None)
                elif self.by_sum and parts[j] > total / 2:  # what it lacks of one may be known far better
                    rest = math.fsum([*parts[:j], *parts[j + 1 :]])
                    values.append(1 - within(Fraction(rest) / Fraction(total), error, lambda f=exact: 1 - f()))
                else:
                    values.append(within(Fraction(parts[j]) / Fraction(total), error, exact))
        if is_slow(self.numerator.work, len(self.nodes)):
            return [only_rounded(value) if isinstance(value, Fraction) else value for value in values]
        return values

    def near(self) -> list[float | None]:
        """The values of a question in numbers, in floats."""
        found, (wanted, _) = self._in_integers or self._in_floats or self._exact_shares(), self._wanted()
        return [float(parts[j] / total) if total else None for parts, total in found for j in wanted]

    @property
    def tables(self) -> Mapping[str, Any]:
        """For each linked node, its `Scaled` table."""
        return self._factors.integers if self.is_numeric else self._symbolic.tables

    @cached_property
    def _symbolic(self) -> PolynomialTables:
        from bnsym.inference.polynomial_tables import PolynomialTables

        return PolynomialTables(self.network, self.nodes, self._fixed)

    @cached_property
    def rows(self) -> list[PosteriorRow]:
        return self._rows(self.values)

    @cached_property
    def certified_rows(self) -> list[PosteriorRow]:
        return self._rows(self.certified)

    def _value(self, row: int) -> Fraction:
        return cast("Fraction", self.values[row])

    def _rows(self, values: Sequence[Exact | None]) -> list[PosteriorRow]:
        def settings(args: Sequence[Arg]) -> list[dict[str, str]]:
            choices = ([arg.state] if isinstance(arg, State) else self.network.states[arg.var] for arg in args)
            return [dict(zip((arg.var for arg in args), states)) for states in itertools.product(*choices)]

        cases = itertools.product(settings((*self.do, *self.given)), settings(self.event))
        return [PosteriorRow(event, given, value) for (given, event), value in zip(cases, values)]

    def _plan(self, nodes: Sequence[str], fixed: Mapping[str, int], kept: Sequence[str]) -> TablePlan:
        """A formula's products are too dear for a rough plan."""
        if self.is_numeric and not self.order:
            return for_a_value(self.network, nodes, fixed, kept)
        return TablePlan(self.network, in_order(self.network, nodes), fixed, kept, self.order)

    def _exact_shares(self) -> list[_Shares]:
        tables, any_state = self.tables, bool(self.do) or self.network.is_undirected
        tops, *bottoms = [plan.sums(tables, any_state) for plan in self._plans]
        if self.by_sum:  # the scale cancels
            return self._shares(tops)
        above, *below = [math.prod([tables[v].denominator for v in plan.nodes]) for plan in self._plans]
        if not bottoms:
            return self._shares(tops, [above] * len(self._possible))
        return self._shares([entry * below[0] for entry in tops], [entry * above for entry in bottoms[0]])

    @cached_property
    def _in_floats(self) -> list[_Shares] | None:
        """None if floats will not do."""
        from bnsym.inference.floats import eliminate

        try:
            results = [eliminate(plan, plan.float_factors()) for plan in self._plans]
        except PastFloats:
            return None
        self._roundings = max([each.roundings for each in results])
        entries = [each.flat(plan.kept, plan.sizes).tolist() for each, plan in zip(results, self._plans)]
        if self.by_sum or not (self.normalizes or results[0].power):  # the power of two cancels, or there is none
            return self._shares(entries[0], () if self.by_sum else [1] * len(self._possible))
        tops, *bottoms = (list(map(each.as_fraction, values)) for each, values in zip(results, entries))
        return self._shares(tops, bottoms[0] if bottoms else [1] * len(self._possible))

    def _shares(self, tops: Sequence[Any], totals: Sequence[Any] = ()) -> list[_Shares]:
        count, found = len(tops) // len(self._possible), []
        for i, possible in enumerate(self._possible):
            parts = tops[i * count : (i + 1) * count]
            total = totals[i] if totals else sum(parts)
            found.append((parts, total if possible else 0))
        if not any(map(itemgetter(1), found)):
            raise self._impossible()
        return found

    def _needs_integers(self, apart: list[str]) -> bool:
        """At once: because they are the cheapest, or to see that the linked observations are possible."""
        plan = self._plans[0]
        cost = plan.work + len(plan.nodes)
        if cost <= _TINY:
            return True
        if not self.normalizes:
            return False
        if not (self._ranging or self.network.is_undirected or plan.exceeds(_HEAVY)):
            linked = itertools.filterfalse(set(apart).__contains__, self.observed)
            if possibility.is_plainly_possible(self.network, self._fixed, linked):
                return False
        return cost <= _SLIGHT or not self._in_floats

    def _wanted(self) -> tuple[list[int], int]:
        """Which settings of the targets that the numerator keeps are asked for, and out of how many."""
        wanted, count = [0], 1
        for v in self._free:
            size = self._factors.sizes[v]
            states = [self._chosen[v]] if v in self._chosen else range(size)
            wanted = [place * size + state for place in wanted for state in states]
            count *= size
        return wanted, count

    def _split(self, args: Sequence[Arg]) -> tuple[dict[str, int], list[str]]:
        """The number of each state that is named, and the variables that range."""
        states, fixed, ranging = self.network.states, {}, []
        for arg in args:
            if isinstance(arg, State):
                fixed[arg.var] = states[arg.var].index(arg.state)
            else:
                ranging.append(arg.var)
        return fixed, ranging

    def _linked_tables(self, targets: list[str]) -> list[str]:
        """Those that share an unobserved variable with one of these, directly or not, the nearest first.

        The rest are a constant.
        """
        children, families = self.network.dag.children, self._factors.families
        unlinked = self.ancestors(targets + self.observed) - self.forced
        is_unlinked = unlinked.__contains__
        linked, passed, todo = [], {*self.forced, *self.observed, *targets}, list(targets)
        for v in todo:
            for u in filter(is_unlinked, (v, *children[v])):
                unlinked.remove(u)
                linked.append(u)
                for w in families[u]:
                    if w not in passed:
                        passed.add(w)
                        todo.append(w)
        return linked

    def _linked_potentials(self, targets: list[str]) -> list[str]:
        """The same in an undirected network, where no potential sums to one."""
        possibility.require_no_intervention(self.do)
        possibility.require_a_distribution(self.network)
        reached = self.network.graph.connected(targets, self.observed)
        return [name for name, scope in self._factors.families.items() if not reached.isdisjoint(scope)]

    def _possible_conditions(self, observed: list[str]) -> list[bool]:
        if not self._ranging and (not observed or possibility.possible(self.network, self._fixed, observed)):
            return [True]
        if not observed:
            return [True] * self.network.size(self._ranging)
        settings = itertools.product(*[range(self._factors.sizes[v]) for v in self._ranging])
        possible = [
            possibility.possible(self.network, self._fixed | dict(zip(self._ranging, setting)), observed)
            for setting in settings
        ]
        if not any(possible):
            raise self._impossible()
        return possible

    def _impossible(self) -> possibility.ImpossibleEvidence:
        forced = [v for v in self._fixed if v in self.forced]
        if not possibility.possible(self.network, self._fixed, [v for v in self._fixed if v not in forced]):
            return possibility.impossible(self.network, self._fixed, forced)
        return possibility.ImpossibleEvidence("the evidence has probability zero under every setting of do(…)")

"""The steps that a textbook takes between two terms. These only propose: `proof.py` has the kernel take each one."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from bnsym.kernel.independence import Independence
from bnsym.kernel.ordering import CycleError, parents_first
from bnsym.kernel.terms import (
    ONE,
    Arg,
    Index,
    Over,
    P,
    Plus,
    Position,
    State,
    Sum,
    Term,
    Times,
    free,
    part_at,
    product,
    summed,
)
from bnsym.model.network import Network
from bnsym.provers.proof import Kind
from bnsym.terms import shapes
from bnsym.terms.shapes import Leaf, Replacement, canonical, complemented, leaves, opposite, quotient, variables

_FEW = 6  # factors that are worth trying singly or in pairs
_MOST_INDEPENDENCES = 60  # in one step


class Rewrite(NamedTuple):
    kind: Kind
    before: Term
    edits: Sequence[Replacement]
    after: Term
    about: Sequence[Term | Index] = ()
    independences: Sequence[Independence] = ()  # one for each edit, if it rests on them


Route: TypeAlias = list[Rewrite]


class Rewrites:
    """`allowed` says which independences may be used. `goal` is the other side, whose conditions are worth trying."""

    def __init__(
        self, network: Network, allowed: Callable[[Independence], bool], goal: Term, merging: bool = True
    ) -> None:
        self.network, self.allowed, self.merging = network, allowed, merging
        self.goal = [p for _, p in shapes.probabilities(goal)]
        self._goal_by_event: dict[frozenset[str], list[P]] = {}
        for p in self.goal:
            self._goal_by_event.setdefault(frozenset(variables(p.event)), []).append(p)

    def __call__(self, term: Term) -> Iterator[Route]:
        if spelt := self._complements(term) or self._folded(term):
            yield spelt
        yield _cancelled(term)
        if self.merging:
            yield from self._merged(term)
        for at, part in shapes.sums(term):
            yield from _summed_out(term, at, part)
        yield from _gathered(term)
        conditionals = [(at, p) for at, p in shapes.probabilities(term) if p.given]
        for some in [conditionals, *([one] for one in conditionals if 1 < len(conditionals) <= _FEW)]:
            yield self._shortened(term, [(at, p, self._as_in_goal(p)) for at, p in some])
            yield self._defined(term, some)
        for at, p in conditionals[:_FEW]:
            yield from self._defined_within(term, at, p)
        yield self._least(term)
        if self.merging:
            yield self._normal_form(term)

    def _defined(self, term: Term, conditionals: Iterable[tuple[Position, P]]) -> Route:
        edits = [(at, Over(P(self._sorted(p.event + p.given)), P(p.given))) for at, p in conditionals if p.given]
        return _rewrite("definition", term, edits)

    def _defined_within(self, term: Term, at: Position, p: P) -> Iterator[Route]:
        """P(x | y, z) = P(x, y | z) / P(y | z), where the goal keeps z in the background."""
        for z in dict.fromkeys(q.given for q in self.goal[:_FEW] if q.given and set(q.given) < set(p.given)):
            y = tuple(arg for arg in p.given if arg not in z)
            yield _rewrite("definition", term, [(at, Over(P(self._sorted(p.event + y), z), P(y, z)))])

    def _merged(self, term: Term) -> Iterator[Route]:
        """The chain rule, read backwards."""
        for at, cluster in shapes.clusters(term):
            for side in (True, False):
                every = [leaf for leaf in leaves(cluster, at) if leaf.above == side and isinstance(leaf.term, P)]
                groups = [tuple(every)]
                if len(every) <= _FEW:
                    sharing = ([leaf for leaf in every if i in free(leaf.term)] for i in sorted(free(cluster)))
                    groups += [*map(tuple, sharing), *itertools.combinations(every, 2)]
                for group in dict.fromkeys(groups):
                    if len(group) > 1:
                        yield self._chained(
                            term, at, {leaf.at: leaf.term for leaf in group if isinstance(leaf.term, P)}
                        )

    def _chained(self, term: Term, at: Position, group: dict[Position, P]) -> Route:
        """Lengthens the conditions until the factors are links of one chain, and joins them."""
        links = sorted(group.items(), key=lambda link: self.network.dag.rank[link[1].event[0].var])
        owner = {arg: str(i) for i, (_, p) in enumerate(links) for arg in p.event}
        known = [*dict.fromkeys(arg for p in group.values() for arg in p.given if arg not in owner)]
        everything = variables([*known, *(arg for p in group.values() for arg in p.event)])
        if len(set(everything)) < len(everything) or len(links) > _MOST_INDEPENDENCES:
            return []
        earlier = {str(i): [owner[arg] for arg in p.given if arg in owner] for i, (_, p) in enumerate(links)}
        try:
            links = [links[int(i)] for i in parents_first(earlier, earlier)]
        except CycleError:
            return []
        joint, edits, independences = P(self._sorted(owner), self._sorted(known)), [], []
        for place, p in links:
            if len(known) > len(p.given):
                longer = P(p.event, self._sorted(known))
                edits.append((place, longer))
                independences.append(self._independence(longer, p))
            known += p.event
        if not all(map(self.allowed, independences)):
            return []
        route = _by_independence(term, edits, independences)
        # Positions are those of the term as it was typed, so the cluster is edited by itself.
        inside = [(place[len(at) :], ONE if i else joint) for i, place in enumerate(group)]
        merged = shapes.edited(part_at(term, at), inside)
        kind: Kind = "product" if len(links) == 2 else "chain"
        return route + _rewrite(kind, route[0].after if route else term, [(at, merged)])

    def _as_in_goal(self, p: P) -> P:
        """With the longest of the goal's shorter conditions for the same event."""
        alike = self._goal_by_event.get(frozenset(variables(p.event)), ())
        kept = [set(variables(q.given)) for q in alike if set(variables(q.given)) <= set(variables(p.given))]
        shorter = (P(p.event, tuple(a for a in p.given if a.var in names)) for names in sorted(kept, key=len)[::-1])
        return next((q for q in shorter if q == p or self.allowed(self._independence(p, q))), p)

    def _least(self, term: Term) -> Route:
        """Drops from each condition all that can go. What can go singly can go together, in a graph."""

        def least(p: P) -> P:
            without = (P(p.event, p.given[:i] + p.given[i + 1 :]) for i in range(len(p.given)))
            return P(p.event, tuple(a for a, q in zip(p.given, without) if not self.allowed(self._independence(p, q))))

        found = shapes.probabilities(term)
        if sum(len(p.given) for _, p in found) > 4 * _MOST_INDEPENDENCES:
            return []
        return self._shortened(term, [(at, p, least(p)) for at, p in found])

    def _shortened(self, term: Term, changes: Sequence[tuple[Position, P, P]]) -> Route:
        changes = [(at, old, new) for at, old, new in changes if old != new][:_MOST_INDEPENDENCES]
        return _by_independence(
            term, [(at, new) for at, _, new in changes], [self._independence(*c[1:]) for c in changes]
        )

    def _split(self, term: Term) -> Route:
        """The chain rule, with parents before children."""
        edits, longest = [], 0
        for at, p in shapes.probabilities(term):
            event = self._sorted(p.event)
            if 1 < len(event) <= _MOST_INDEPENDENCES:
                edits.append((at, product(P((arg,), event[:i] + p.given) for i, arg in enumerate(event))))
                longest = max(longest, len(event))
        kind: Kind = "product" if longest == 2 else "chain"
        return _rewrite(kind, term, edits)

    def _normal_form(self, term: Term) -> Route:
        """Two equal products or ratios of probabilities come to the same factors this way."""
        rank, route = self.network.dag.rank, []

        def looks_ahead(p: P) -> bool:
            return max(map(rank.__getitem__, variables(p.given)), default=-1) > min(rank[a.var] for a in p.event)

        def define(term: Term) -> Route:
            return self._defined(term, [(at, p) for at, p in shapes.probabilities(term) if looks_ahead(p)])

        stages: list[Callable[[Term], Route]] = [define, _cancelled, self._split, self._least, _cancelled]
        for stage in stages:
            route += stage(term)
            term = route[-1].after if route else term
        return route

    def _complements(self, term: Term) -> Route:
        edits, others = [], []
        for at, part in shapes.places(term):
            p = complemented(part)
            if p is None:
                continue
            edits.append((at, p))
            if len(p.event) == 1 and (other := opposite(self.network.states, p.event[0])):
                others.append((at, P((other,), p.given)))
        return _rewrite("complement", term, others)

    def _folded(self, term: Term) -> Route:
        """Terms that are one term at each setting of some variables are a Σ."""
        for at, part in shapes.places(term):
            if isinstance(part, Plus) and (whole := self._as_sum(part, term)):
                return _rewrite("write out", term, [(at, whole)], whole.indices)
        return []

    def _as_sum(self, plus: Plus, term: Term) -> Sum | None:
        named = [
            {a for _, p in shapes.probabilities(t) for a in p.event + p.given if isinstance(a, State)}
            for t in plus.terms
        ]
        varying = [frozenset(some - set.intersection(*named)) for some in named]
        over = self.network.dag.sorted(variables(varying[0]))
        if any(sorted(variables(some)) != sorted(set(over)) for some in varying):
            return None
        if not len(set(varying)) == len(varying) == self.network.size(over):
            return None
        used = [a for _, p in shapes.probabilities(term) for a in p.event + p.given if isinstance(a, Index)]
        primes = {v: max((index.primes + 1 for index in used if index.var == v), default=0) for v in over}
        bodies = [
            _abstracted(t, {s: Index(s.var, primes[s.var]) for s in some}) for t, some in zip(plus.terms, varying)
        ]
        return (
            Sum(tuple(Index(*pair) for pair in primes.items()), bodies[0])
            if len(set(map(canonical, bodies))) == 1
            else None
        )

    def _independence(self, longer: P, shorter: P) -> Independence:
        kept = set(shorter.given)
        sets = longer.event, [arg for arg in longer.given if arg not in kept], shorter.given
        return Independence(*(tuple(self.network.dag.sorted(variables(args))) for args in sets))

    def _sorted(self, args: Iterable[Arg]) -> tuple[Arg, ...]:
        return tuple(sorted(args, key=lambda arg: self.network.dag.rank[arg.var]))


def _rewrite(kind: Kind, term: Term, edits: Sequence[Replacement], about: Sequence[Term | Index] = ()) -> Route:
    """Nothing, if there is nothing to change."""
    return [Rewrite(kind, term, edits, shapes.edited(term, edits), about)] if edits else []


def _by_independence(term: Term, edits: Sequence[Replacement], independences: Sequence[Independence]) -> Route:
    return [rewrite._replace(independences=independences) for rewrite in _rewrite("independence", term, edits)]


def _cancelled(term: Term) -> Route:
    at, gone = shapes.first_cancellation(term)
    if not gone:
        return []
    places = {leaf.at for leaf in gone}
    rest = quotient([leaf for leaf in leaves(part_at(term, at), at) if leaf.at not in places])
    return _rewrite("cancel", term, [(at, rest)], [leaf.term for leaf in gone if leaf.above])


def _summed_out(term: Term, at: Position, whole: Sum) -> Iterator[Route]:
    body = whole.body
    if isinstance(body, P) and (gone := [index for index in whole.indices if index in body.event]):
        event, rest = (tuple(a for a in args if a not in gone) for args in (body.event, whole.indices))
        edit = at, summed((index for index in whole.indices if index in rest), P(event, body.given) if event else ONE)
        yield _rewrite("sum out" if event else "all sum to one", term, [edit], gone)
        return
    every = leaves(body)
    for inner in dict.fromkeys([whole.indices, *((index,) for index in whole.indices[:_FEW])]):
        outside = [leaf for leaf in every if free(leaf.term).isdisjoint(inner)]
        if outside and len(outside) < len(every):
            kept = Sum(inner, quotient([leaf for leaf in every if leaf not in outside]))
            new = summed((i for i in whole.indices if i not in inner), quotient([*outside, Leaf((), kept)]))
            yield _rewrite("pull out", term, [(at, new)], inner)


def _gathered(term: Term) -> Iterator[Route]:
    """Sums inside sums or beside factors become one sum, where no variable would be in it twice."""
    for at, part in shapes.places(term):
        if isinstance(part, Sum | Times | Over):
            taken, todo = set(free(part)), leaves(part)[::-1]
            over: dict[str, Index] = {}
            inside, opened = [], 0
            while todo:
                leaf = todo.pop()
                inner = leaf.term
                if (
                    leaf.above
                    and isinstance(inner, Sum)
                    and not any(i in taken or i.var in over for i in inner.indices)
                ):
                    over.update((index.var, index) for index in inner.indices)
                    todo += leaves(inner.body)[::-1]
                    opened += 1
                else:
                    inside.append(leaf)
            if opened > (1 if isinstance(part, Sum) else 0):
                new = Sum(tuple(over.values()), quotient(inside))
                yield _rewrite("gather", term, [(at, new)])
                return


def _abstracted(term: Term, names: dict[State, Index]) -> Term:
    def renamed(args: tuple[Arg, ...]) -> tuple[Arg, ...]:
        return tuple(names.get(arg, arg) if isinstance(arg, State) else arg for arg in args)

    return shapes.replaced(term, lambda p: P(renamed(p.event), renamed(p.given)) if isinstance(p, P) else None)

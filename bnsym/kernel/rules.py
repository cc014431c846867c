"""The rules. Each turns a term into one that is equal to it for all positive tables, or refuses."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

from bnsym.kernel.dag import Dag
from bnsym.kernel.terms import (
    ONE,
    Arg,
    Call,
    Definition,
    Index,
    Over,
    P,
    ProofError,
    Sum,
    Term,
    Times,
    Value,
    factors,
    free,
    product,
    require,
    substitute,
    subterms,
    summed,
)


class Context(NamedTuple):
    dag: Dag
    definitions: Mapping[str, Definition]


class Condition(NamedTuple):
    """P(x | z) = P(x, z) / P(z)."""

    def apply(self, term: Term, context: Context) -> Term:
        p = _probability(term)
        require(p.given, "there is no condition")
        return Over(P(_in_order(p.event + p.given, context)), P(_in_order(p.given, context)))


class Chain(NamedTuple):
    """P(x₁, …, xₙ | z) = ∏ P(xᵢ | x₁, …, xᵢ₋₁, z), where each xᵢ is a group of variables."""

    groups: tuple[tuple[Arg, ...], ...]

    def apply(self, term: Term, context: Context) -> Term:
        p = _probability(term)
        chained = [arg for group in self.groups for arg in group]
        require(all(self.groups) and Counter(chained) == Counter(p.event), "the groups are not the event")
        return product(P(group, sum(self.groups[:i], ()) + p.given) for i, group in enumerate(self.groups))


class Marginalize(NamedTuple):
    """P(x | z) = Σ_w P(x, w | z), if w is neither in x nor in z."""

    indices: tuple[Index, ...]

    def apply(self, term: Term, context: Context) -> Term:
        p = _probability(term)
        check_term(Sum(self.indices, P(p.event + self.indices, p.given)), context)
        return Sum(self.indices, P(_in_order(p.event + self.indices, context), p.given))


class Factorize(NamedTuple):
    """P(every variable) = ∏ P(v | parents of v). This is all that the kernel takes from the graph."""

    def apply(self, term: Term, context: Context) -> Term:
        p, parents = _probability(term), context.dag.parents
        arg = {a.var: a for a in p.event}
        require(not p.given and arg.keys() == parents.keys(), "only the joint of all the variables factorizes")
        return product(P((arg[v],), tuple(map(arg.__getitem__, parents[v]))) for v in context.dag.order)


class SumToOne(NamedTuple):
    """Σ_v P(v | u) · rest = rest, if rest does not mention v. For each of the indices in turn."""

    indices: tuple[Index, ...]

    def apply(self, term: Term, context: Context) -> Term:
        if not isinstance(term, Sum):
            raise ProofError("this is not a sum")
        bound, kept = dict.fromkeys(term.indices), dict(enumerate(factors(term.body)))
        mentions: dict[Index, list[int]] = {index: [] for index in self.indices}
        for i, factor in kept.items():
            for index in free(factor):
                mentions.get(index, []).append(i)
        for index in self.indices:
            users = [i for i in mentions[index] if i in kept]
            require(index in bound and len(users) == 1, "the index must be summed, and be in exactly one factor")
            require(_probability(kept.pop(users[0])).event == (index,), "only Σ_v P(v | …) is one")
            del bound[index]
        return summed(bound, product(kept.values()))


class Cancel(NamedTuple):
    """(a · c) / (b · c) = a / b, if c cannot be zero."""

    common: tuple[Term, ...]

    def apply(self, term: Term, context: Context) -> Term:
        if not isinstance(term, Over):
            raise ProofError("this is not a fraction")
        require(all(map(is_positive, self.common)), "a cancelled factor might be zero")
        top, bottom = self._without_common(term.top), self._without_common(term.bottom)
        return top if bottom == ONE else Over(top, bottom)

    def _without_common(self, term: Term) -> Term:
        wanted, kept = Counter(self.common), []
        for factor in factors(term):
            if wanted[factor]:
                wanted[factor] -= 1
            else:
                kept.append(factor)
        require(wanted.total() == 0, "a cancelled factor is not both above and below")
        return product(kept)


class Rearrange(NamedTuple):
    """Reorders factors, moves them across sums that do not bind them, renames summed indices, and names parts."""

    to: Term

    def apply(self, term: Term, context: Context) -> Term:
        check_term(self.to, context)
        require(same(term, self.to, context), "the two terms are not the same sum of products")
        return self.to


Rule: TypeAlias = Condition | Chain | Marginalize | Factorize | SumToOne | Cancel | Rearrange


def same(a: Term, b: Term, context: Context) -> bool:
    return any(_flatten(a, context, sums) == _flatten(b, context, sums) for sums in (True, False))


def _flatten(term: Term, context: Context, open_sums: bool) -> object:
    """The term as one Σ of factors above and below a line: how often each variable is summed, and the factors.

    Each summed index gets a negative number of its own, which no term can use. So nothing is captured, and a factor
    that has left the sum which bound it no longer matches. A sum below the line stays closed.
    """
    bound: dict[str, int] = {}
    atoms: list[tuple[object, bool]] = []
    stack: list[tuple[Term, dict[Arg, Arg], bool]] = [(term, {}, True)]
    while stack:
        term, names, above = stack.pop()
        match term:
            case P(event, given):
                atom = frozenset(map(names.get, event, event)), frozenset(map(names.get, given, given))
                atoms.append((atom, above))
            case Times(inner):
                stack += [(factor, names, above) for factor in reversed(inner)]
            case Over(top, bottom):
                stack += [(bottom, names, not above), (top, names, above)]
            case Call(name, args):
                definition = context.definitions[name]
                stack.append((definition.body, dict(zip(definition.args, map(names.get, args, args))), above))
            case Sum(over, body) if above and open_sums:
                bound.update(fresh := {index.var: bound.get(index.var, 0) - 1 for index in over})
                stack.append((body, names | {index: Index(index.var, fresh[index.var]) for index in over}, above))
            case _ if term != ONE:
                atoms.append((substitute(term, names), above))
    return bound, dict(Counter(atoms))


def check_term(term: Term, context: Context) -> None:
    """Refuses a term that means nothing."""
    known = context.dag.parents.keys()
    for part in subterms(term):
        args: tuple[Arg, ...]
        match part:
            case P(event, given):
                args = event + given
                require(event, "a probability has no event")
            case Sum(over):
                args = over
                require(over and all(isinstance(arg, Index) for arg in over), "a sum must be over indices")
            case Call(name, args):
                require(name in context.definitions, f"{name} is not defined")
                formal = context.definitions[name].args
                require([a.var for a in args] == [a.var for a in formal], f"{name} has the wrong arguments")
            case _:
                continue
        variables = {arg.var for arg in args if not isinstance(arg, Index) or arg.primes >= 0}
        require(len(variables) == len(args) and variables <= known, "a variable is repeated, or unknown")


def is_positive(term: Term) -> bool:
    """For all positive tables. Only positive terms can be named, so a call is positive."""
    return all(
        part.value > 0 if isinstance(part, Value) else isinstance(part, P | Sum | Times | Over | Call)
        for part in subterms(term)
    )


def _probability(term: Term) -> P:
    if not isinstance(term, P):
        raise ProofError("this is not a probability")
    return term


def _in_order(args: Iterable[Arg], context: Context) -> tuple[Arg, ...]:
    rank = context.dag.rank
    return tuple(sorted(args, key=lambda arg: rank[arg.var]))

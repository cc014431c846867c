"""The rules. Each turns a term into one that is equal to it for all positive tables, or refuses."""

import itertools
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from bnsym.kernel.effort import spend
from bnsym.kernel.model import Model
from bnsym.kernel.records import ProofError, node, require
from bnsym.kernel.terms import (
    ONE,
    Arg,
    Call,
    Definition,
    Index,
    Max,
    Over,
    P,
    Plus,
    Power,
    State,
    Sum,
    Symbol,
    Term,
    Times,
    Value,
    arguments,
    factors,
    free,
    negated,
    product,
    renamed,
    substitute,
    subterms,
    summed,
    total,
)


class Context(NamedTuple):
    model: Model
    definitions: Mapping[str, Definition]


@node
class Condition(NamedTuple):
    """P(x | z) = P(x, z) / P(z)."""

    def apply(self, term: Term, context: Context) -> Term:
        p, in_order = _probability(term), context.model.in_order
        require(p.given, "there is no condition")
        return Over(P(in_order(p.event + p.given), (), p.do), P(in_order(p.given), (), p.do))


@node
class Chain(NamedTuple):
    """P(x₁, …, xₙ | z) = ∏ P(xᵢ | x₁, …, xᵢ₋₁, z), where each xᵢ is a group of variables."""

    groups: tuple[tuple[Arg, ...], ...]

    def apply(self, term: Term, context: Context) -> Term:
        p = _probability(term)
        chained = [arg for group in self.groups for arg in group]
        require(all(self.groups) and Counter(chained) == Counter(p.event), "the groups are not the event")
        spend(len(self.groups) * len(arguments(p)))
        earlier = itertools.accumulate(self.groups, initial=tuple[Arg, ...]())
        return product(P(group, before + p.given, p.do) for group, before in zip(self.groups, earlier))


@node
class Marginalize(NamedTuple):
    """P(x | z) = Σ_w P(x, w | z), if w is neither in x nor in z."""

    indices: tuple[Index, ...]

    def apply(self, term: Term, context: Context) -> Term:
        p = _probability(term)
        check_term(Sum(self.indices, P(p.event + self.indices, p.given, p.do)), context)
        return Sum(self.indices, P(context.model.in_order(p.event + self.indices), p.given, p.do))


@node
class Factorize(NamedTuple):
    """The joint of all the variables is the model's product."""

    without_constants: bool = False

    def apply(self, term: Term, context: Context) -> Term:
        return context.model.factorization(_probability(term), self.without_constants)


@node
class UseAssumption(NamedTuple):
    """P(x | y, z) = P(x | z), if the model assumes that x ⊥ y | z."""

    kept: tuple[Arg, ...]

    def apply(self, term: Term, context: Context) -> Term:
        p = _probability(term)
        check_arguments(self.kept, context.model)
        require(not p.do and set(self.kept) < set(p.given), "only part of a condition can be kept")
        x, given, z = (frozenset(arg.var for arg in args) for args in (p.event, p.given, self.kept))
        require((x, given - z, z) in context.model.assumed, "that independence is not assumed")
        return P(p.event, self.kept)


@node
class SumToOne(NamedTuple):
    """Σ_v P(v | u) · rest = rest, if rest does not mention v. For each of the indices in turn."""

    indices: tuple[Index, ...]

    def apply(self, term: Term, context: Context) -> Term:
        whole = _sum(term)
        bound, kept = dict.fromkeys(whole.indices), dict(enumerate(factors(whole.body)))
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


@node
class WriteOut(NamedTuple):
    """Σ_v t = t at v's first state + t at its second + …, with the settings in any order."""

    settings: tuple[tuple[str, ...], ...]

    def apply(self, term: Term, context: Context) -> Term:
        whole = _sum(term)
        every = itertools.product(*(context.model.states[index.var] for index in whole.indices))
        expected = itertools.islice(every, len(self.settings) + 1)
        require(Counter(self.settings) == Counter(expected), "each setting must come exactly once")
        return total(
            substitute(whole.body, {index: State(index.var, state) for index, state in zip(whole.indices, setting)})
            for setting in self.settings
        )


@node
class Complement(NamedTuple):
    """P(a | z) = 1 − the probabilities of the variable's other states."""

    def apply(self, term: Term, context: Context) -> Term:
        p = _probability(term)
        require(len(p.event) == 1 and isinstance(p.event[0], State), "the event is not one state of one variable")
        states = [State(p.event[0].var, state) for state in context.model.states[p.event[0].var]]
        spend(len(states) * len(arguments(p)))
        return total([ONE, *(negated(P((other,), p.given, p.do)) for other in states if other != p.event[0])])


@node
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


@node
class Rearrange(NamedTuple):
    """Reorders factors, moves them across sums or maxima that do not bind them, renames indices, and names parts."""

    to: Term

    def apply(self, term: Term, context: Context) -> Term:
        check_term(self.to, context)
        require(same(term, self.to, context), "the two terms are not the same sum of products")
        return self.to


LocalRule: TypeAlias = (
    Condition | Chain | Marginalize | Factorize | UseAssumption | SumToOne | WriteOut | Complement | Cancel | Rearrange
)  # fmt: skip


def same(a: Term, b: Term, context: Context) -> bool:
    """max c · t = c · max t only if c is not negative. A factor never crosses a sum and a maximum in one step."""
    if a == b or any(_flatten(a, context, opened) == _flatten(b, context, opened) for opened in (Sum, None)):
        return True
    return is_positive(a) and is_positive(b) and _flatten(a, context, Max) == _flatten(b, context, Max)


def _flatten(term: Term, context: Context, opened: type[Sum | Max] | None) -> object:
    """The term as one Σ of factors above and below a line: how often each variable is summed, and the factors.

    Each summed index gets a negative number of its own, which no term can use. So nothing is captured, and a factor
    that has left the sum which bound it no longer matches. A sum below the line stays closed. If it is
    maxima that are `opened`, all this goes for them instead.
    """
    bound: dict[str, int] = {}
    atoms: list[tuple[object, bool]] = []
    stack: list[tuple[Term, dict[Arg, Arg], bool]] = [(term, {}, True)]
    while stack:
        term, names, above = stack.pop()
        spend(1)
        match term:
            case P(event, given, do):
                atoms.append((tuple([frozenset(renamed(args, names)) for args in (event, given, do)]), above))
            case Times(inner):
                stack += [(factor, names, above) for factor in reversed(inner)]
            case Over(top, bottom):
                stack += [(bottom, names, not above), (top, names, above)]
            case Call(name, args) if name in context.definitions:
                definition = context.definitions[name]
                stack.append((definition.body, dict(zip(definition.args, renamed(args, names))), above))
            case Sum(over, body) | Max(over, body) if above and type(term) is opened:
                spend(len(over) + len(names) // 16)
                bound.update({index.var: bound.get(index.var, 0) - 1 for index in over})
                stack.append((body, names | {index: Index(index.var, bound[index.var]) for index in over}, above))
            case _ if term != ONE:
                spend(sum(1 for _ in subterms(term)))
                atoms.append((substitute(term, names), above))
    return bound, dict(Counter(atoms))


def check_term(term: Term, context: Context) -> None:
    """Refuses a term that means nothing."""
    for part in subterms(term):
        args = arguments(part)
        match part:
            case Value(value):
                require(type(value) is Fraction, "a number is not exact")
            case Symbol():
                pass
            case _ if type(part) not in (P, Sum, Max, Times, Plus, Over, Power, Call):
                raise ProofError("this is not a term")
            case P(event, _, do):
                require(event, "a probability has no event")
                require(not (do and context.model.potentials), "without arrows, nothing can be set")
            case Times(inner) | Plus(inner):
                require(inner, "a product or a sum has no parts")
            case Sum(over) | Max(over):
                args = over
                require(over and all(isinstance(arg, Index) for arg in over), "a sum must be over indices")
            case Call(name):
                defined = context.definitions.get(name)
                formal = tuple(a.var for a in defined.args) if defined else context.model.scope(name)
                require(formal is not None, f"{name} is not defined")
                require(tuple(a.var for a in args) == formal, f"{name} has the wrong arguments")
        check_arguments(args, context.model)


def check_arguments(args: tuple[Arg, ...], model: Model) -> None:
    states = model.states
    for arg in args:
        if type(arg) is Index:
            require(arg.var in states and type(arg.primes) is int and arg.primes >= 0, "there is no such index")
        else:
            require(type(arg) is State and arg.state in states.get(arg.var, ()), "there is no such state")
    require(len({arg.var for arg in args}) == len(args), "a variable is repeated")


def is_positive(term: Term) -> bool:
    """For all positive tables and potentials. Only positive terms can be named, so a call is positive."""
    return all(
        part.value > 0 if isinstance(part, Value) else isinstance(part, P | Sum | Max | Times | Over | Call)
        for part in subterms(term)
    )


def _probability(term: Term) -> P:
    if not isinstance(term, P):
        raise ProofError("this is not a probability")
    return term


def _sum(term: Term) -> Sum:
    if not isinstance(term, Sum):
        raise ProofError("this is not a sum")
    return term

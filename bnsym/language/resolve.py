"""Looks up the names in a statement, and turns what was typed into terms."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction

from bnsym import limits, trees
from bnsym.errors import BnsymError, listed
from bnsym.kernel.terms import Arg, Call, Index, Over, P, Plus, Power, Product, State, Sum, Term, Times, Value, negated
from bnsym.language.expressions import has_probability
from bnsym.language.statements import (
    Expression,
    Mention,
    NamedFactor,
    NamedPart,
    Names,
    Operation,
    TypedProbability,
    TypedProduct,
    TypedSum,
)
from bnsym.model.network import Entry, Network
from bnsym.model.states import truth_pair
from bnsym.terms.formulas import as_term


def node_sets(network: Network, *sets: Iterable[str]) -> list[Names]:
    """The nodes of each set. No node may stand twice."""
    found = [tuple(map(network.node, names)) for names in sets]
    seen: set[str] = set()
    for nodes in found:
        for v in nodes:
            if v in seen:
                raise BnsymError(f"{v} appears twice", "Each node can have only one place here.", about=v)
            seen.add(v)
    return found


def arguments(network: Network, *lists: Sequence[Mention]) -> list[tuple[Arg, ...]]:
    """A state for each mention that has one, and an index for each bare name."""
    nodes = node_sets(network, *([mention.name for mention in mentions] for mentions in lists))
    return [
        tuple(Index(v) if m.state is None else State(v, network.state(v, m.state)) for v, m in zip(vs, mentions))
        for vs, mentions in zip(nodes, lists)
    ]


def true_if_bare(network: Network, mention: Mention) -> Mention:
    """Where it cannot stand for each of its states. A node that is not true or false stays bare."""
    is_true = mention.state is None and truth_pair(network.states[network.node(mention.name)])
    return mention._replace(state=True) if is_true else mention


def claim(network: Network, expressions: Sequence[Expression], bare_is_true: bool = False) -> list[Term]:
    """The sides of an equation or a check, as they were typed. A summed index is primed where it would clash."""
    mentions = [m for p in trees.find(expressions, TypedProbability) for m in p.event + p.given]
    mentions += [m for factor in trees.find(expressions, NamedFactor) for m in factor.arguments]
    true = {network.node(mention.name) for mention in mentions if mention.state is False}
    loose = set().union(*(_loose(network, expression) for expression in expressions))
    if bare_is_true:
        true |= {v for v in loose if truth_pair(network.states[v])}
    loose -= true

    def term(expression: Expression | NamedFactor, bound: Mapping[str, Index]) -> Term:
        match expression:
            case TypedProbability(event, given, do):
                if do:
                    fix = "Ask for the probability on its own line."
                    raise BnsymError("do(…) cannot be part of an equation", fix, about="do")
                args = arguments(network, [m._replace(name=_unprimed(network, m.name)) for m in event + given])[0]
                placed = [place(arg, _key(network, m.name), bound) for arg, m in zip(args, event + given)]
                return P(tuple(placed[: len(event)]), tuple(placed[len(event) :]))
            case NamedFactor(name, typed, _):
                args = arguments(network, [m._replace(name=_unprimed(network, m.name)) for m in typed])[0]
                return _potential(network, name, [place(a, _key(network, m.name), bound) for a, m in zip(args, typed)])
            case TypedSum(names, body):
                (nodes,) = node_sets(network, [_unprimed(network, name) for name in names])
                primes = dict.fromkeys(loose, 1)
                for index in bound.values():
                    primes[index.var] = max(primes.get(index.var, 0), index.primes + 1)
                fresh = {_key(network, name): Index(v, primes.get(v, 0)) for name, v in zip(names, nodes)}
                return Sum(tuple(fresh.values()), term(body, {**bound, **fresh}))
            case TypedProduct(head, body):
                return Product(head.letter, head.span, term(body, bound))
            case Operation("^", (base, exponent)):
                if not has_probability(base):
                    formula(expression)  # refuses a tower of powers before anything evaluates it
                return Power(term(base, bound), as_term(_exponent(formula(exponent))))
            case Operation(operator, operands):
                return _combine(operator, [term(operand, bound) for operand in operands])
        return expression

    def place(arg: Arg, key: str, bound: Mapping[str, Index]) -> Arg:
        if isinstance(arg, State):
            return arg
        return bound.get(key) or (State(arg.var, network.state(arg.var, True)) if arg.var in true else arg)

    return [term(expression, {}) for expression in expressions]


def _potential(network: Network, name: str, args: Sequence[Arg]) -> Call:
    """An argument says which node it is of, so their order does not matter."""
    scope, given = network.model.scope(name) or (), {arg.var: arg for arg in args}
    if given.keys() != set(scope):
        raise BnsymError(f"{name} is a function of {listed(scope) or 'no node'}", about=name)
    return Call(name, tuple(given[v] for v in scope))


def formula(expression: Expression) -> Entry:
    """A number if there is no symbol in it. Parts without a symbol are worked out."""
    if isinstance(expression, TypedProbability | TypedSum | TypedProduct | NamedPart):
        raise BnsymError("a number or a formula is needed here, not a probability", about="P")
    if not isinstance(expression, Operation):
        return expression.value if isinstance(expression, Value) else expression
    operator, operands = expression.operator, [formula(operand) for operand in expression.operands]
    if operator == "<>":
        raise _misplaced_vector()
    if operator == "^":
        _exponent(operands[1])
    numbers = [operand for operand in operands if isinstance(operand, Fraction)]
    if (operator == "/" and operands[1] == 0) or (operator == "^" and operands[0] == 0 and min(numbers) < 0):
        raise BnsymError("this divides by zero", about=operator)
    if len(numbers) < len(operands):
        return _combine(operator, [as_term(operand) for operand in operands])
    sizes = [max(abs(n.numerator), n.denominator).bit_length() for n in numbers]
    bits = sizes[0] * abs(numbers[1]) if operator == "^" else sum(sizes)
    limits.NUMBER.enforce(int(bits * math.log10(2)), "this number")
    match operator:
        case "+":
            return sum(numbers, Fraction(0))
        case "-":
            return -numbers[0]
        case "*":
            return math.prod(numbers, start=Fraction(1))
        case "/":
            return numbers[0] / numbers[1]
    return numbers[0] ** int(numbers[1])


def _exponent(exponent: Entry) -> Entry:
    if isinstance(exponent, Fraction):
        if exponent.denominator != 1:
            raise BnsymError("an exponent must be a whole number, so that the value stays exact", about="^")
        limits.EXPONENT.enforce(abs(exponent.numerator), "this power")
    return exponent


def _combine(operator: str, operands: Sequence[Term]) -> Term:
    match operator:
        case "+":
            return Plus(tuple(operands))
        case "-":
            return negated(operands[0])
        case "*":
            return Times(tuple(operands))
        case "/":
            return Over(*operands)
        case "<>":
            raise _misplaced_vector()
    return Power(*operands)


def _misplaced_vector() -> BnsymError:
    return BnsymError("a vector cannot stand here", "It is a whole row of a table, or part of a step in a check.")


def _unprimed(network: Network, name: str) -> str:
    """B′ is a second index over the node B."""
    return name if network.has(name) else name.rstrip("′")


def _key(network: Network, name: str) -> str:
    """The same for two mentions of one index."""
    stem = _unprimed(network, name)
    return network.node(stem) + name[len(stem) :]


def _loose(network: Network, expression: Expression | NamedFactor) -> Collection[str]:
    """The nodes that stand bare and unsummed."""
    match expression:
        case TypedProbability(event, given):
            return {_key(network, mention.name) for mention in event + given if mention.state is None}
        case NamedFactor(_, mentions, _):
            return {_key(network, mention.name) for mention in mentions if mention.state is None}
        case TypedSum(names, body):
            return set(_loose(network, body)).difference(_key(network, name) for name in names)
        case TypedProduct(_, body):
            return _loose(network, body)
        case Operation(_, operands):
            return set().union(*(_loose(network, operand) for operand in operands))
    return ()

"""How many parameters a network has, as a formula in its sizes."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from bnsym.kernel.bounds import Bounds
from bnsym.kernel.families import Nodes, Span, Subscript
from bnsym.kernel.neighbours import parents_of
from bnsym.kernel.ranges import Domain
from bnsym.kernel.terms import ONE, ZERO, Plus, Power, Symbol, Term, Value, negated, product, total
from bnsym.model.members import states_of
from bnsym.model.network import Network
from bnsym.provers.every_size.pieces import Pieces, cut_at, families_of, in_every_case, where_tables_change
from bnsym.provers.every_size.products import any_member
from bnsym.terms.formulas import one_minus

# Sizes that are multiplied, and a base that is raised to each size: n · 2ᵐ is (("n",), (("m", 2),)).
Growth: TypeAlias = tuple[tuple[str, ...], tuple[tuple[str, int], ...]]
_FLAT: Growth = ((), ())


class Count(NamedTuple):
    """A sum of terms such as 2n and 3 · 2ᵐ."""

    coefficients: Mapping[Growth, Fraction]

    @classmethod
    def of(cls, number: int) -> Count:
        return cls({_FLAT: Fraction(number)})

    @classmethod
    def length(cls, span: Span | None) -> Count:
        first, last = span or (Subscript(""), Subscript(""))
        signed = [cls({((end.letter,), ()): Fraction(sign)}) for end, sign in ((last, 1), (first, -1)) if end.letter]
        return cls.total([*signed, cls.of(last.offset - first.offset + 1)])

    @classmethod
    def total(cls, counts: Iterable[Count]) -> Count:
        found: dict[Growth, Fraction] = {}
        for count in counts:
            for growth, coefficient in count.coefficients.items():
                found[growth] = found.get(growth, Fraction(0)) + coefficient
        return cls({growth: coefficient for growth, coefficient in found.items() if coefficient})

    @classmethod
    def settings(cls, network: Network, some: Iterable[Nodes]) -> Count:
        """Of all these nodes together."""
        coefficient, bases = Fraction(1), dict[str, Fraction]()
        for nodes in some:
            states = Fraction(len(states_of(network, nodes.name)))
            for (sizes, _), times in cls.length(nodes.span).coefficients.items():
                if sizes:
                    bases[sizes[0]] = bases.get(sizes[0], Fraction(1)) * states ** int(times)
                else:
                    coefficient *= states ** int(times)
        return cls({((), tuple(sorted((size, int(base)) for size, base in bases.items() if base != 1))): coefficient})

    def times(self, plain: Count) -> Count:
        """By a count that has no size in an exponent."""
        return Count.total(
            Count({(tuple(sorted(sizes + more)), powers): coefficient * factor})
            for (sizes, powers), coefficient in self.coefficients.items()
            for (more, _), factor in plain.coefficients.items()
        )

    def at(self, sizes: Mapping[str, int]) -> Fraction:
        return sum(
            (
                coefficient
                * math.prod(map(sizes.__getitem__, factors))
                * math.prod(base ** sizes[size] for size, base in powers)
                for (factors, powers), coefficient in self.coefficients.items()
            ),
            Fraction(0),
        )

    @property
    def term(self) -> Term:
        """The fastest to grow comes first."""
        order = sorted(self.coefficients, key=lambda growth: (-len(growth[1]), -len(growth[0]), growth))
        return total(_monomial(self.coefficients[growth], growth) for growth in order if self.coefficients[growth])


class CountedTables(NamedTuple):
    """Those of one piece, whose members all have parents of the same pattern."""

    node: Nodes  # any one of the members
    parents: list[Nodes]
    is_shared: bool
    tables: Count
    rows: Count
    free: int  # in each row

    @property
    def parameters(self) -> Count:
        return self.rows.times(self.tables).times(Count.of(self.free))


class CountedCase(NamedTuple):
    pieces: Pieces
    tables: list[CountedTables]

    @property
    def parameters(self) -> Count:
        return Count.total(tables.parameters for tables in self.tables)


def counted(network: Network, domain: Domain) -> list[CountedCase]:
    families = families_of(network)
    starts = where_tables_change(families, (nodes.name for nodes in families.nodes))

    def attempt(bounds: Bounds) -> CountedCase:
        pieces = cut_at(network, bounds, starts)
        return CountedCase(pieces, [_tables(network, pieces, piece) for piece in pieces.cut.pieces])

    return in_every_case(domain, attempt) or []


def in_one_formula(cases: Sequence[CountedCase]) -> Term:
    """The first case, put right at the small sizes of the others. 0 to the power (n − 2)² is 1 only where n is 2."""
    general, *small = cases
    terms = [general.parameters.term]
    for case in small:
        bounds, difference = (
            case.pieces.cut.bounds,
            Count.total([case.parameters, general.parameters.times(Count.of(-1))]),
        )
        if difference.coefficients:
            terms.append(
                product([difference.term, *(_is_within(size, bounds) for size in case.pieces.cut.families.sizes)])
            )
    return total(terms)


def _is_within(size: str, bounds: Bounds) -> Term:
    """One for the values of the size that the bounds allow, and zero for the others."""

    def is_among(values: range) -> Term:
        gaps = (Plus((Symbol(size), Value(Fraction(-value)))) for value in values)
        return total(Power(ZERO, Power(gap, Value(Fraction(2)))) for gap in gaps)

    least, most = -int(bounds.most(Subscript(""), Subscript(size))), bounds.most(Subscript(size), Subscript(""))
    if most < math.inf:
        return is_among(range(least, int(most) + 1))
    return one_minus(is_among(range(1, least))) if least > 1 else ONE


def full_joint(network: Network) -> Count:
    return Count.total([Count.settings(network, families_of(network).nodes), Count.of(-1)])


def _tables(network: Network, pieces: Pieces, piece: Nodes) -> CountedTables:
    cut = pieces.cut
    node, bounds = any_member(cut, piece)
    parents = parents_of(cut.families, node, bounds)
    is_shared = not piece.is_single and piece.at(network.sizes)[-1] in network.shared
    if is_shared and piece.span and not cut.bounds.decides(*piece.span):
        is_shared = False
    tables = Count.of(1) if is_shared else Count.length(piece.span)
    rows = Count.settings(network, parents)
    return CountedTables(node, parents, is_shared, tables, rows, len(states_of(network, piece.name)) - 1)


def _monomial(coefficient: Fraction, growth: Growth) -> Term:
    """2 · 2ⁿ is 2ⁿ⁺¹."""
    sizes, powers = growth
    size, found = abs(coefficient), list[Term](map(Symbol, sizes))
    for letter, base in powers:
        shift = 0
        while size.numerator % base == 0:
            size, shift = size / base, shift + 1
        while size.denominator % base == 0:
            size, shift = size * base, shift - 1
        exponent = total([Symbol(letter), *([Value(Fraction(shift))] if shift else [])])
        found.append(Power(Value(Fraction(base)), exponent))
    term = product(found if size == 1 and found else [Value(size), *found])
    return negated(term) if coefficient < 0 else term

"""Where to cut the families. The kernel checks each cut; the coarsest that does the job reads best."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

from bnsym import limits
from bnsym.errors import BnsymError
from bnsym.kernel import effort
from bnsym.kernel.bounds import Bounds
from bnsym.kernel.cut import Cut
from bnsym.kernel.families import Families, Nodes, Span, Subscript
from bnsym.kernel.ranges import Domain
from bnsym.kernel.terms import Term
from bnsym.model.members import states_of
from bnsym.model.network import Network
from bnsym.provers.every_size.cases import in_cases, longest_lag, plainest_span, regions
from bnsym.provers.proof import Proof

T = TypeVar("T")
Start: TypeAlias = tuple[str, Subscript]  # a family, and a member with which a piece of it starts
Refinement: TypeAlias = Callable[[Families, Sequence[Start]], Sequence[Start]]


class Pieces(NamedTuple):
    cut: Cut
    network: Network  # with a node for each piece, for the ordinary provers

    def of(self, names: Iterable[str]) -> list[str]:
        """The pieces of these members and ranges."""
        return [piece for name in names for piece in self.cut.tiles(Nodes.of(name)) or ()]


class ProvedCase(NamedTuple):
    pieces: Pieces
    proof: Proof

    @classmethod
    def checked(cls, pieces: Pieces, proof: Proof) -> ProvedCase:
        pieces.cut.check(proof.theorem)
        return cls(pieces, proof)


def families_of(network: Network) -> Families:
    if network.families is None:
        raise ValueError("the network has no families")
    return network.families


def domain_of(network: Network, terms: Iterable[Term]) -> Domain:
    domain = Domain.of(families_of(network), terms)
    if not domain.bounds.is_possible:
        whole = ", ".join(str(nodes) for nodes in families_of(network).nodes if nodes.span)
        cause = "an index is out of range, or a range is empty, whatever values the letters have"
        raise BnsymError(cause, f"The members are {whole}.")
    if domain.is_covered([]):
        raise BnsymError("a node appears twice, whatever values the letters have", "Each can have only one place here.")
    return domain


def round_each(named: Iterable[Nodes]) -> list[Start]:
    """The starts that make each of these a run of whole pieces."""
    spans = [(nodes.name, nodes.span) for nodes in named if nodes.span]
    return [(name, start) for name, span in spans for start in (span.first, span.last.plus(1))]


def where_tables_change(families: Families, names: Iterable[str]) -> list[Start]:
    """Between these, all the members of a family have parents of the same pattern."""
    heads, wanted = [], set(names)
    for _, child, over in families.rules:
        if child.span and child.name in wanted:
            head = child.span.first
            span = dict(over).get(head.letter)
            heads.append(Nodes(child.name, span.plus(head.offset)) if span else child)
    return round_each(heads)


def as_named(families: Families, starts: Sequence[Start]) -> Sequence[Start]:
    return starts


def in_step(families: Families, starts: Sequence[Start], reach: int = 0) -> Sequence[Start]:
    """Where one family is cut, so are the others of its size, and so are all of them up to `reach` members away."""
    size = {nodes.name: nodes.span.last.letter for nodes in families.nodes if nodes.span}
    inner = [(name, start) for name, start in starts if not _is_an_end(families, name, start)]
    return [
        *starts,
        *((other, start.plus(shift)) for name, start in inner for other in size if size[other] == size[name]
          for shift in range(-reach, reach + 1)),
    ]  # fmt: skip


def refinements(families: Families) -> Iterator[Refinement]:
    """From the coarsest."""
    yield as_named
    yield in_step
    for reach in range(2 * longest_lag(families) + 1):
        yield functools.partial(_finely, reach=reach)


def cut_at(network: Network, bounds: Bounds, starts: Sequence[Start]) -> Pieces:
    """It raises the comparison on which the order of the starts depends, if there is one."""
    families = families_of(network)
    pieces = [piece for family in families.nodes for piece in _pieces(family, bounds, starts, families.sizes)]
    states = {nodes.name: states_of(network, nodes.name) for nodes in families.nodes}
    cut = Cut(families, states, bounds.where, tuple(pieces))
    graph = Network.of({str(piece): cut.model.parents[str(piece)] for piece in pieces}, cut.model.states)
    graph.model = cut.model
    return Pieces(cut, graph)


def in_every_case(domain: Domain, attempt: Callable[[Bounds], T | None]) -> list[T] | None:
    """What the attempt gives in each case, unless it fails in one."""

    def insisting(bounds: Bounds) -> T:
        if (found := attempt(bounds)) is None:
            raise _Failed
        return found

    try:
        with effort.limited(limits.CASE_WORK.most):
            return [found for region in regions(domain) for found in in_cases(region, insisting)]
    except effort.TooMuchWork:
        cause = (
            f"this proof is too large: its cases pass the limit of {limits.CASE_WORK.most:,} {limits.CASE_WORK.unit}"
        )
        raise limits.LimitError(cause, "Give the sizes values, as in let n = 5.") from None
    except _Failed:
        return None


class _Failed(Exception):
    """In one case, so the others need not be tried."""


def _finely(families: Families, starts: Sequence[Start], reach: int) -> Sequence[Start]:
    changes = where_tables_change(families, (nodes.name for nodes in families.nodes))
    return in_step(families, [*starts, *changes], reach)


def _is_an_end(families: Families, name: str, start: Subscript) -> bool:
    return (name, start) in round_each(families.nodes)


def _pieces(family: Nodes, bounds: Bounds, starts: Sequence[Start], sizes: Sequence[str]) -> list[Nodes]:
    if not family.span:
        return [family]
    first, end = family.span.first, family.span.last.plus(1)
    ordered = [first, end]
    for start in (start for name, start in starts if name == family.name):
        if bounds.shows(start, first) or bounds.shows(end, start) or any(bounds.equal(start, s) for s in ordered):
            continue
        if bounds.decides(first, start) and bounds.decides(start, end):
            later = (
                i for i, other in enumerate(ordered) if not bounds.shows(other, start) and bounds.decides(start, other)
            )
            ordered.insert(next(later), start)
    spans = [Span(start, following.plus(-1)) for start, following in itertools.pairwise(ordered)]
    return [
        Nodes(family.name, plainest_span(span, bounds, sizes))
        for span in spans
        if not bounds.shows(span.last.plus(1), span.first)
    ]

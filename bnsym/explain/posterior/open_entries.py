"""The entries that a posterior needs and that were not given. Each stands in the working as a θ."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from bnsym.document import maths
from bnsym.document.blocks import Block, Text
from bnsym.document.terms import show
from bnsym.document.wording import agree, continued, nodes, paragraph, say, series
from bnsym.explain import undefined_rows
from bnsym.inference.possibility import is_possible_whatever_the_symbols
from bnsym.inference.posterior import Inference
from bnsym.kernel.evaluation import states_of
from bnsym.model import learnt_rows, tables
from bnsym.model.network import Network
from bnsym.terms.theta import Theta

_MOST_NAMED = 4


def thetas(inference: Inference) -> Iterator[Theta]:
    """In the rows that the evidence leaves."""
    if inference.is_numeric or inference.network.is_undirected:
        return
    network, known = inference.network, states_of((*inference.given, *inference.do))
    for v in inference.nodes:
        if not tables.is_numeric(network, [v]):
            for key in itertools.product(
                *([known[u]] if u in known else network.states[u] for u in network.parents[v])
            ):
                yield from (entry for entry in tables.row(network, v, key) if isinstance(entry, Theta))


def has_open_potential(inference: Inference) -> bool:
    """Then the answer is left in the potentials' names."""
    network = inference.network
    return network.is_undirected and not all(network.potentials[name].values for name in inference.nodes)


def may_be_undefined(inference: Inference) -> bool:
    """Whether some values of the symbols might give the evidence probability zero."""
    fixed, observed = inference.numerator.fixed, inference.observed
    if inference.is_numeric:
        return False
    if inference.forced or not fixed.keys() >= set(observed):
        return True
    return not is_possible_whatever_the_symbols(inference.network, fixed, observed)


def none_given(inference: Inference) -> bool:
    if inference.network.is_undirected:
        return has_open_potential(inference)
    return not inference.is_numeric and not any(map(inference.network.tables.get, inference.nodes))


def not_given(network: Network, missing: Sequence[Theta]) -> Text:
    """Such as "P(+a | −b) is not given". Many entries are named by their tables."""
    if rows := undefined_rows.of_entries(network, (theta.entry for theta in missing)):
        others = [theta for theta in missing if not learnt_rows.has_no_data(network, theta.entry)]
        undefined = undefined_rows.clause(network, rows)
        return say("{}, and {}", undefined, continued(not_given(network, others))) if others else undefined
    if len(missing) <= _MOST_NAMED:
        return say("{} {} not given", series(show(theta.entry) for theta in missing), agree(len(missing), "is", "are"))
    owners = network.dag.sorted({theta.entry.event[0].var for theta in missing})
    how = "incomplete" if any(map(network.tables.get, owners)) else "not given"
    return say("The {} of {} {} {}", agree(len(owners), "table"), nodes(owners), agree(len(owners), "is", "are"), how)


def legend(some: Iterator[Theta]) -> Iterator[Block]:
    """What a θ stands for, if there is one."""
    first = list(dict.fromkeys(itertools.islice(some, _MOST_NAMED)))
    if first:
        theta = max(first, key=lambda theta: len(theta.entry.given) == 1)
        meaning = maths.row(theta, maths.EQUALS, show(theta.entry))
        yield paragraph("Here {}{}.", meaning, ", and so on" if len(first) > 1 else "")

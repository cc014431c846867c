"""Whether observations can happen together. Only the zeros in the tables matter."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction

from bnsym.errors import BnsymError, listed
from bnsym.inference.elimination import eliminate
from bnsym.inference.factors import Factor
from bnsym.inference.semirings import OR_AND
from bnsym.inference.table_factors import TableFactors
from bnsym.inference.table_plan import TablePlan, for_a_value
from bnsym.model import tables
from bnsym.model.network import Network

_MOST_SETTINGS = 4096


class ImpossibleEvidence(BnsymError):
    """The condition of a question has probability zero."""


def possible(network: Network, fixed: Mapping[str, int], observed: Iterable[str]) -> bool:
    """Whether the observed nodes can take their fixed states. Any other fixed node is taken as set from outside."""
    if network.is_undirected:
        constraints = network.derived(_potentials_with_zeros)
    else:
        constraints = _constraints(network, fixed, observed)
    if not constraints or (not network.is_undirected and _is_easily_met(network, constraints, fixed)):
        return True
    plan = for_a_value(network, constraints, fixed)
    (is_met,) = eliminate(plan, plan.factors(network.derived(TableFactors).nonzero.__getitem__), OR_AND)
    return bool(is_met)


def require_possible(network: Network, observed: Mapping[str, str], forced: Mapping[str, str] = {}) -> None:
    fixed = network.numbered({**forced, **observed})
    if not possible(network, fixed, observed):
        raise impossible(network, fixed, forced)


def is_plainly_possible(network: Network, fixed: Mapping[str, int], observed: Iterable[str]) -> bool:
    """The same for a directed network, with no elimination. So False proves nothing."""
    constraints = _constraints(network, fixed, observed)
    return not constraints or _is_easily_met(network, constraints, fixed)


def is_possible_whatever_the_symbols(network: Network, fixed: Mapping[str, int], observed: Collection[str]) -> bool:
    """Whether entries that are numbers are enough to allow the observations. False proves nothing."""
    above = network.dag.sorted(network.dag.ancestors(observed))
    if network.is_undirected or network.size(above) > _MOST_SETTINGS:
        return False
    entries = network.derived(TableFactors).entries

    def positive(v: str) -> Factor:
        return entries[v]._replace(values=[isinstance(entry, Fraction) and entry > 0 for entry in entries[v].values])

    plan = TablePlan(network, above, {v: fixed[v] for v in observed})
    (is_met,) = eliminate(plan, plan.factors(positive), OR_AND)
    return bool(is_met)


def require_a_distribution(network: Network) -> None:
    """Potentials whose zeros rule out every setting between them give none."""
    if not network.derived(_is_positive_somewhere):
        cause = "the product of the potentials is zero everywhere, so Z = 0 and there is no distribution"
        fix = f"The zeros of {listed(network.derived(_potentials_with_zeros))} rule out every setting."
        raise BnsymError(cause, fix)


def require_no_intervention(do: Collection[object]) -> None:
    """For an undirected network."""
    if do:
        fix = "To condition on it, leave out the do( ). To intervene, give a network with arrows."
        raise BnsymError("do(…) has no meaning in an undirected network, which names no causes", fix, about="do")


def _is_positive_somewhere(network: Network) -> bool:
    return possible(network, {}, ())


def _potentials_with_zeros(network: Network) -> list[str]:
    return [name for name, (_, values) in network.potentials.items() if values and not all(values)]


def impossible(network: Network, fixed: Mapping[str, int], forced: Collection[str] = ()) -> ImpossibleEvidence:
    """The error, which names observations that conflict. None of them could be left out."""

    def conflict(nodes: list[str]) -> bool:
        return not possible(network, {v: fixed[v] for v in (*nodes, *forced)}, nodes)

    # Halving finds the last observation that is needed, then the one before it, and so on.
    needed: list[str] = []
    candidates = [v for v in fixed if v not in forced]
    while candidates and not conflict(needed):
        low, high = 0, len(candidates) - 1
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if conflict(needed + candidates[: middle + 1]) else (middle + 1, high)
        needed.insert(0, candidates[low])
        del candidates[low:]
    named, setting = (listed(f"{v}={network.states[v][fixed[v]]}" for v in some) for some in (needed, forced))
    cause = f"the evidence has probability zero: {named} cannot happen"
    if len(needed) > 1:
        cause += " together"
    if forced:
        cause += f" under do({setting})"
    fix = "A probability given an impossible event is undefined. Change the evidence, or the tables."
    return ImpossibleEvidence(cause, fix, about=needed[-1] if needed else "")


def _constraints(network: Network, fixed: Mapping[str, int], observed: Iterable[str]) -> list[str]:
    """The tables that could rule the observations out. A table with no zero hides everything above it."""
    zeros = network.derived(TableFactors).can_be_zero
    found = [v for v in observed if fixed[v] in zeros[v]]
    seen = set(found)
    for v in found:
        for p in network.parents[v]:
            if p not in seen and p not in fixed:
                seen.add(p)
                if zeros[p]:
                    found.append(p)
    return found


def _is_easily_met(network: Network, constraints: Iterable[str], fixed: Mapping[str, int]) -> bool:
    """Goes up from the observations, giving each node's parents the first states that allow it. It never goes back."""
    states = network.states
    choices: dict[str, Sequence[str]] = {v: (states[v][i],) for v, i in fixed.items()}
    for v in reversed(network.dag.sorted(constraints)):
        parents, given, column = network.parents[v], network.tables[v], states[v].index(choices[v][0])
        for key in itertools.product(*[choices.get(p) or states[p] for p in parents]):
            entry = given[key][column] if key in given else None
            if tables.row(network, v, key)[column] if entry is None else entry:
                choices.update(zip(parents, zip(key)))
                break
        else:
            return False
    return True

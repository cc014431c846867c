"""Whether an independence that the graph does not guarantee holds in the declared numbers anyway."""

from __future__ import annotations

from collections.abc import Sequence

from bnsym.inference.table_factors import TableFactors
from bnsym.inference.table_plan import TablePlan
from bnsym.limits import LimitError
from bnsym.model.network import Network

_MOST_WORK = 1_500_000  # entries; this is a remark on a verdict, and must not hold it up
_FEW = 8  # settings


def independent_in_tables(network: Network, x: Sequence[str], y: Sequence[str], z: Sequence[str]) -> bool | None:
    """P(x, y, z) P(z) = P(x, z) P(y, z) for every setting. None if that is too much to work out."""
    nodes = list(network.potentials) or network.dag.sorted(network.dag.ancestors([*x, *y, *z]))
    # It nearly always fails, and then one setting of z is enough to show it.
    if network.size(z) > _FEW:
        for setting in (dict.fromkeys(z, 0), {v: len(network.states[v]) - 1 for v in z}):
            if _factorizes(network, nodes, x, y, [], setting) is False:
                return False
    return _factorizes(network, nodes, x, y, z, {})


def _factorizes(
    network: Network, nodes: Sequence[str], x: Sequence[str], y: Sequence[str], z: Sequence[str], fixed: dict[str, int]
) -> bool | None:
    kept = [*z, *x, *y]
    try:
        plan = TablePlan(network, nodes, fixed, kept)
    except LimitError:
        return None
    if network.size(kept) * len(plan.remaining) + plan.work > _MOST_WORK:
        return None
    joint = plan.sums(network.derived(TableFactors).integers, any_state=network.is_undirected)
    width, block = network.size(y), network.size([*x, *y])
    for start in range(0, len(joint), block):
        rows = [joint[i : i + width] for i in range(start, start + block, width)]
        by_x, by_y = list(map(sum, rows)), list(map(sum, zip(*rows)))
        total = sum(by_x)
        if any(p * total != px * py for row, px in zip(rows, by_x) for p, py in zip(row, by_y)):
            return False
    return True

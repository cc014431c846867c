"""Whether an independence that the graph does not guarantee holds in the declared numbers anyway."""

from __future__ import annotations

from collections.abc import Sequence

from bnsym.algebra.compiled import Compiled
from bnsym.algebra.elimination import Elimination
from bnsym.limits import LimitError
from bnsym.model.network import Network

_MOST_WORK = 3_000_000  # entries; this is a remark on a verdict, and must not hold it up


def independent_in_tables(network: Network, x: Sequence[str], y: Sequence[str], z: Sequence[str]) -> bool | None:
    """P(x, y, z) P(z) = P(x, z) P(y, z) for every setting. None if that is too much to work out."""
    kept = [*z, *x, *y]
    nodes = network.dag.sorted(network.dag.ancestors(kept))
    try:
        elimination = Elimination(network, nodes, {}, kept)
    except LimitError:
        return None
    if network.size(kept) * len(elimination.remaining) + sum(b.size for b in elimination.buckets) > _MOST_WORK:
        return None
    integers = network.derived(Compiled).integers
    joint = elimination.run({v: table.factor for v in nodes if (table := integers[v])}.__getitem__)
    width, block = network.size(y), network.size([*x, *y])
    for start in range(0, len(joint), block):
        rows = [joint[i : i + width] for i in range(start, start + block, width)]
        by_x, by_y = list(map(sum, rows)), list(map(sum, zip(*rows)))
        total = sum(by_x)
        if any(p * total != px * py for row, px in zip(rows, by_x) for p, py in zip(row, by_y)):
            return False
    return True

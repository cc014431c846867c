"""Every node's marginal in floats, from one pass in through the buckets of a plan and one pass out.

Only numbers that are not negative are added, multiplied and divided, so nothing cancels, and the error has a bound.
"""

from __future__ import annotations

from decimal import Decimal
from typing import NamedTuple

import numpy as np

from bnsym.inference import floats
from bnsym.inference.array_factors import Array
from bnsym.inference.plan import Bucket
from bnsym.inference.semirings import PastFloats
from bnsym.inference.table_factors import TableFactors
from bnsym.inference.table_plan import TablePlan
from bnsym.model.network import Network

_MOST_KEPT = 2**24  # entries of products that wait for the way out; the others are multiplied again
_RESCALED_EVERY = 16  # factors of a product


class FloatMarginals(NamedTuple):
    values: dict[str, list[float]]
    error: Decimal  # no value is further than this share of itself from the exact one


class _Table(NamedTuple):
    variables: list[str]  # one for each axis, in the order in which they are taken out
    array: Array


def float_marginals(network: Network, plan: TablePlan) -> FloatMarginals | None:
    """None if a number is too small for a float."""
    try:
        with np.errstate(all="raise"):
            return _Passes(network, plan).marginals()
    except (FloatingPointError, PastFloats):
        return None


class _Passes:
    def __init__(self, network: Network, plan: TablePlan) -> None:
        self._plan, self._rank = plan, {bucket.var: n for n, bucket in enumerate(plan.buckets)}
        tables = network.derived(TableFactors)
        self._tables = [self._restricted(tables.families[name], tables.floats[name]) for name in plan.nodes]
        self._roundings = 3 * len(plan.nodes)

    def marginals(self) -> FloatMarginals:
        plan, tables, first = self._plan, self._tables, len(self._tables)
        products, room = {}, _MOST_KEPT
        for n, bucket in enumerate(plan.buckets):
            variables, product = whole = self._product(bucket)
            total = product.sum(axis=0)
            tables.append(_Table(variables[1:], total / total.max()))
            self._roundings += 2 * len(bucket.inputs) + len(product)
            if bucket.size <= room:
                products[n], room = whole, room - bucket.size
        # On the way out, a bucket's product is weighted by what the rest of the network says of its scope.
        weights: dict[int, Array] = {}
        values = {}
        for n, bucket in reversed(list(enumerate(plan.buckets))):
            variables, belief = products.pop(n) if n in products else self._product(bucket)
            if bucket.scope:
                belief = belief * weights.pop(first + n)
            shares = belief.reshape(len(belief), -1).sum(axis=1)
            whole_mass = shares.sum()
            values[bucket.var] = (shares / whole_mass).tolist()
            for i in bucket.inputs:
                if i >= first:
                    weights[i] = _ratio(
                        _summed_to(belief, variables, tables[i].variables), tables[i].array * whole_mass
                    )
            self._roundings += 2 * len(bucket.inputs) + bucket.size + 4
        return FloatMarginals(values, floats.error(4 * self._roundings))

    def _restricted(self, family: tuple[str, ...], table: floats.FloatFactor) -> _Table:
        fixed, sizes = self._plan.fixed, self._plan.sizes
        array = table.array.reshape([sizes[v] for v in family])
        free = [v for v in family if v not in fixed]
        if len(free) < len(family):
            array = array[tuple([fixed.get(v, slice(None)) for v in family])]
        variables = sorted(free, key=self._rank.__getitem__)
        return _Table(variables, array if variables == free else array.transpose([free.index(v) for v in variables]))

    def _product(self, bucket: Bucket) -> _Table:
        """Smallest first, so that only the last few products are of full size."""
        sizes, variables = self._plan.sizes, [bucket.var, *sorted(bucket.scope, key=self._rank.__getitem__)]
        inputs = sorted(map(self._tables.__getitem__, bucket.inputs), key=lambda table: table.array.size)
        product, *rest = (array.reshape([sizes[v] if v in own else 1 for v in variables]) for own, array in inputs)
        for count, array in enumerate(rest, 1):
            product = np.multiply(product, array, order="C")
            if count % _RESCALED_EVERY == 0:
                product /= product.max()
        return _Table(variables, product)


def _summed_to(array: Array, variables: list[str], kept: list[str]) -> Array:
    if len(kept) == len(variables):
        return array
    total: Array = np.einsum(array, range(len(variables)), [variables.index(v) for v in kept])
    return total


def _ratio(top: Array, bottom: Array) -> Array:
    """Where the bottom is zero, so is the top."""
    ratio: Array = top / (bottom + (bottom == 0))
    return ratio

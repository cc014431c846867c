"""Z: the product of an undirected network's potentials, summed over every node."""

from __future__ import annotations

import math
from fractions import Fraction

from bnsym.inference import possibility
from bnsym.inference.elimination import eliminate
from bnsym.inference.posterior import Exact
from bnsym.inference.semirings import SUM_PRODUCT
from bnsym.inference.table_factors import TableFactors
from bnsym.inference.table_plan import TablePlan
from bnsym.model.network import Network


def normalizer(network: Network) -> Exact:
    possibility.require_a_distribution(network)
    names, factors = list(network.potentials), network.derived(TableFactors)
    plan = TablePlan(network, names, {})
    tables = [table for table in map(factors.integers.__getitem__, names) if table]
    if len(tables) == len(names):
        (total,) = eliminate(plan, [table.factor for table in tables], SUM_PRODUCT)
        return Fraction(total, math.prod(table.denominator for table in tables))
    from bnsym.inference.polynomial_tables import PolynomialTables

    symbolic = PolynomialTables(network, names)
    (total,) = eliminate(plan, [table.factor for table in symbolic.tables.values()], SUM_PRODUCT)
    return symbolic.ratio(total, math.prod(table.denominator for table in symbolic.tables.values()))

"""How a variable is taken out of a product: by a sum, or by a maximum.

The entries bring their own arithmetic. They may be integers, fractions, floats or polynomials: anything that multiplies
with `*`, and for which 0 and 1 act as usual. Under a maximum they must not be negative.
"""

import operator
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

LARGE = 600  # entries, past which numpy repays what each call to it costs, and the time that it takes to load
MOST_AT_ONCE = 2500  # floats in a product that is quicker to write out than to arrange as matrices


class Semiring(NamedTuple):
    add: Callable[[Any, Any], Any]
    total: Callable[[Iterable[Any]], Any]  # the same, of several entries
    ufunc: str  # numpy's name for it
    most_listed: int = LARGE  # entries of a product that is worked in lists


SUM_PRODUCT = Semiring(operator.add, sum, "add")
MAX_PRODUCT = Semiring(max, max, "maximum")  # on truth values, this is "or" and "and"
FLOAT_SUM_PRODUCT = SUM_PRODUCT._replace(most_listed=64)  # every entry is a float

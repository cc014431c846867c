"""How a variable is taken out of a product: by a sum, or by a maximum.

The entries bring their own arithmetic. They may be integers, fractions, floats or polynomials: anything that multiplies
with `*`, and for which 0 and 1 act as usual. Under a maximum they must not be negative.
"""

import operator
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

LARGE = 600  # entries, past which numpy repays what each call to it costs, and the time that it takes to load
WIDEST_SPAN = 960  # a float has all its digits from 2⁻¹⁰²² to 2¹⁰²³, which leaves room for a last sum


class Semiring(NamedTuple):
    add: Callable[[Any, Any], Any]
    total: Callable[[Iterable[Any]], Any]  # the same, of several entries
    kind: type = object  # of an array's entries


class PastFloats(ArithmeticError):
    """The entries of a factor are too far apart for floats. Only the integers will do."""


SUM_PRODUCT = Semiring(operator.add, sum)
MAX_PRODUCT = Semiring(max, max)
OR_AND = Semiring(operator.or_, any, bool)

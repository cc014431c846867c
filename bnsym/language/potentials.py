"""What a potential must satisfy as it is typed."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from bnsym import limits
from bnsym.errors import BnsymError, listed
from bnsym.language import resolve, rows
from bnsym.language import statements as s
from bnsym.language.writer import value_text
from bnsym.model.network import Entry, Network
from bnsym.model.potentials import Potential


def checked(network: Network, name: str, names: s.Names, values: Sequence[s.Expression]) -> Potential:
    (scope,) = resolve.node_sets(network, names)
    if not values:
        return Potential(scope)
    rows.require_listed_states(network, scope)
    size = network.size(scope)
    limits.TABLE.enforce(size, f"the potential {name}")
    if len(values) != size:
        cause = f"{name} needs {size:,} values, but the list has {len(values):,}"
        fix = f"Give one for each setting of {listed(scope)}, with {scope[-1]} changing fastest."
        raise BnsymError(cause, fix, about=name)
    entries = tuple(_entry(name, resolve.formula(value)) for value in values)
    if all(entry == 0 for entry in entries):
        fix = "The product of the potentials must be positive somewhere, or it gives no distribution."
        raise BnsymError(f"the potential {name} is zero everywhere", fix, about=name)
    return Potential(scope, entries)


def _entry(name: str, value: Entry) -> Entry:
    if not isinstance(value, Fraction):
        from bnsym.polynomials.rational_functions import constant, simplified

        number = constant(value)
        if number is not None:
            return _entry(name, number)
        ratio = simplified(value)
        # Symbols in a potential stand for positive numbers.
        is_negative = not isinstance(ratio, Fraction) and all(
            a * b < 0 for a in ratio.top.coeffs() for b in ratio.bottom.coeffs()
        )
    else:
        is_negative = value < 0
    if is_negative:
        shown = value_text(value)[:40]
        fix = "Each value is a weight: zero or more, and as large as you like."
        raise BnsymError(f"a potential cannot be negative, and {name} has the value {shown}", fix, about=shown)
    return value

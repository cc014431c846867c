"""Formulas as they are to be shown. How each piece is spelt is the notation's business, and the renderer's."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from bnsym.kernel.families import Subscript
from bnsym.kernel.records import node
from bnsym.kernel.terms import Index, State, Symbol


@node
class Variable(NamedTuple):
    """A node itself, R. An `Index` is its lower-case r, and a `State` is +r or R=true."""

    name: str


@node
class Outcome(NamedTuple):
    """The bare name of one of a variable's states, for prose and table cells: true, low."""

    var: str
    state: str


@node
class Numeral(NamedTuple):
    """Digits as they are to appear, such as 12, 0.25 or 80%. A power of ten is built with `Raised`."""

    text: str


@node
class Words(NamedTuple):
    """Upright text inside a formula."""

    text: str


@node
class Sign(NamedTuple):
    symbol: Literal[
        "=", "≠", "≈", "<", ">", "≤", "≥", "∝", "|", "∈", "⇒", "⇔",
        "+", "−", "·", "×", ",", "→", "←", "—", "⋯", "…", "∂", "∅",
        "∉", "∧", "∨", "⊕", "¬", "∖",
    ]  # fmt: skip


@node
class Row(NamedTuple):
    """Side by side. It brings its own brackets: a renderer adds none."""

    items: Sequence[Math]


@node
class Ratio(NamedTuple):
    top: Math
    bottom: Math


@node
class Raised(NamedTuple):
    base: Math
    exponent: Math


@node
class Root(NamedTuple):
    body: Math


@node
class Brackets(NamedTuple):
    body: Math
    pair: Literal["()", "{}", "[]", "⟨⟩"] = "()"


@node
class Summation(NamedTuple):
    indices: Sequence[Math]
    body: Math


@node
class MaximumOver(NamedTuple):
    indices: Sequence[Math]
    body: Math
    operator: Literal["max", "arg max"] = "max"


@node
class Multiplication(NamedTuple):
    """∏, from i = 1 to n."""

    start: Math
    end: Math
    body: Math


@node
class Letter(NamedTuple):
    """A size, or the letter of a subscript. Unlike a `Symbol`, it is never taken for a node's index."""

    text: str


@node
class Probability(NamedTuple):
    """P(event | do(…), given)."""

    event: Sequence[Math]
    given: Sequence[Math] = ()
    do: Sequence[Math] = ()


@node
class Function(NamedTuple):
    """f₁(b, e) from the name f1, K from K with no args, or an upright word such as Cov."""

    name: str
    args: Sequence[Math] = ()
    subscript: Math | None = None  # as f → B is of a message


@node
class Independent(NamedTuple):
    """X ⊥ Y | Z, or with the sign struck through."""

    x: Sequence[Math]
    y: Sequence[Math]
    given: Sequence[Math] = ()
    holds: bool = True


@node
class Struck(NamedTuple):
    """A factor that cancels."""

    body: Math


@node
class Braced(NamedTuple):
    """A brace under the body, with a label."""

    body: Math
    label: Math


@node
class Boxed(NamedTuple):
    body: Math


@node
class Estimate(NamedTuple):
    """A symbol or a probability, with a hat on its letter."""

    body: Math


Math: TypeAlias = (
    Variable | Index | State | Outcome | Symbol | Numeral | Words | Sign | Row | Ratio | Raised | Root | Brackets
    | Summation | MaximumOver | Probability | Function | Independent | Struck | Braced | Boxed | Estimate
    | Multiplication | Letter
)  # fmt: skip

EQUALS, UNEQUAL, ABOUT, GREATER = Sign("="), Sign("≠"), Sign("≈"), Sign(">")
PLUS, MINUS, DOT, COMMA = Sign("+"), Sign("−"), Sign("·"), Sign(",")
MOST_SHOWN = 48  # a longer list or product is shown by its two ends


def row(*items: Math) -> Row:
    return Row(items)


def joined(sign: Math, items: Iterable[Math]) -> Row:
    return Row([piece for item in items for piece in (sign, item)][1:])


def abridged(items: Sequence[Math], most: int = MOST_SHOWN) -> Sequence[Math]:
    return items if len(items) <= most else [*items[:4], Sign("…"), *items[-3:]]


def variables(names: Iterable[str]) -> Sequence[Math]:
    return abridged([Variable(name) for name in names])


def capitals(args: Iterable[Index | State]) -> Sequence[Math]:
    """As a question names them: a whole variable by its own name."""
    return abridged([Variable(arg.var) if isinstance(arg, Index) else arg for arg in args])


def set_of(names: Iterable[str]) -> Math:
    members = variables(in_natural_order(names))
    return Brackets(joined(COMMA, members), "{}") if members else Sign("∅")


def independent(x: Iterable[str], y: Iterable[str], given: Iterable[str] = (), holds: bool = True) -> Independent:
    return Independent(variables(x), variables(y), variables(given), holds)


def subscript(place: Subscript) -> Math:
    if not place.letter:
        return Numeral(str(place.offset)) if place.offset >= 0 else row(MINUS, Numeral(str(-place.offset)))
    if not place.offset:
        return Letter(place.letter)
    return row(Letter(place.letter), PLUS if place.offset > 0 else MINUS, Numeral(str(abs(place.offset))))


def arrow(tail: str, head: str) -> Row:
    return row(Variable(tail), Sign("→"), Variable(head))


def in_natural_order(names: Iterable[str]) -> list[str]:
    """Alphabetical, with X2 before X10."""
    return sorted(names, key=_natural_key)


@lru_cache(maxsize=1 << 16)
def _natural_key(name: str) -> list[tuple[str, int]]:
    return [(letters, int(digits or -1)) for letters, digits in re.findall(r"(\D*)(\d*)", name.casefold())]

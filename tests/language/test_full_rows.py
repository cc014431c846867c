"""A row whose numbers already sum to 1 leaves nothing for a formula."""

from fractions import Fraction

import pytest

import bnsym
from bnsym.errors import BnsymError
from bnsym.model import tables
from bnsym.session import Session

NODES = "node A, B, D; states D: a, b, c, d\n"


def run(entries):
    session = Session()
    session.run(NODES + entries)
    return session


@pytest.mark.parametrize(
    ("entries", "note"),
    [
        ("P(D=a) = 1; P(D=b) = p", "p = 0"),
        ("P(D=b) = 3 p^2; P(D=a) = 1", "p = 0"),
        ("P(D=a) = 1; P(D=b) = 1 - q", "q = 1"),
        ("P(D=a) = 1; P(D=b) = (2 q - 1)/q", "q = 1/2"),
        ("P(D=b) = p; P(D=c) = q - p; P(D=a) = 1", "q = 0"),
    ],
)
def test_the_formula_is_zero(entries, note):
    session = run(entries)
    assert tables.row(session.network, "D", ()) == (1, 0, 0, 0)
    assert session.sheet().notes[-1].endswith(f"so {note}.")


def test_the_symbol_has_that_value_in_earlier_and_later_entries():
    network = run("P(A) = q/4; P(D=a) = 1; P(D=b) = 1 - q; P(B) = q r").network
    assert tables.row(network, "A", ()) == (Fraction(1, 4), Fraction(3, 4))
    assert [symbol.name for symbol in tables.user_symbols(network)] == ["r"]


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ("P(D=a) = 1; P(D=b) = 1/n", "cannot be 0"),
        ("P(A) = 2 - p; P(D=a) = 1; P(D=b) = p", "2 is not a probability"),
        ("P(A) = 1/p; P(D=a) = 1; P(D=b) = p", "zero"),
    ],
)
def test_it_is_refused_if_it_has_no_true_reading(entries, cause):
    with pytest.raises(BnsymError, match=cause):
        run(entries)


def test_undo_frees_the_symbol():
    session = run("P(A) = p; P(D=a) = 1; P(D=b) = p")
    session.run("undo")
    assert [symbol.name for symbol in tables.user_symbols(session.network)] == ["p"]
    assert not session.sheet().notes


@pytest.mark.parametrize("entries", [("p", "1 - p", "q", "2 r"), ("q", "p", "2 r", "1 - p")])
def test_formulas_that_sum_to_one_leave_nothing_either(entries):
    row = "; ".join(f"P(A={state}) = {entry}" for state, entry in zip("abcd", entries))
    network = bnsym.parse(f"states A: a, b, c, d, e; {row}")
    assert [network.entry({"A": state}) == 0 for state in "abcde"] == [*("p" not in entry for entry in entries), True]


def test_formulas_that_sum_to_more_than_one_are_refused():
    with pytest.raises(BnsymError, match=r"sums to at least 1\.2"):
        bnsym.parse("states A: a, b, c, d; P(A=a) = q; P(A=b) = p; P(A=c) = 1.2 - p")

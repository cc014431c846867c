"""Likeliest settings, marginals and messages, as students write them."""

from fractions import Fraction

import pytest

from bnsym.marking.scheme import grade
from bnsym.session import Session

PAIR = "A -> B; P(A) = 4/7; P(B | A) = 1/2; P(B | ~A) = 1\n"
TIE = "A -> B; P(A) = 1/2; P(B | A) = 0.9; P(B | ~A) = 0.1\nlikeliest"
WEATHER = "states W1, W2: sun, rain\npotential f(W1, W2) = 1, 2, 4, 3\nlikeliest"
CHAIN = "A -> B -> C\nP(A) = 0.3; P(B | A) = 0.9; P(B | ~A) = 0.2; P(C | B) = 0.7; P(C | ~B) = 0.1\n"
TREE = """states A, B, C: 0, 1
potential f(A, B) = 1, 2, 3, 4; potential g(B, C) = 2, 1, 1, 3; potential h(C) = 1, 2
P(B) by messages"""
SENT = "μ_{f→B}(b) = (1 + 3, 2 + 4) = (4, 6)\nmu_{h -> C} = (1, 2)\nm(C->g) = [0.333, 0.667]\n"


@pytest.mark.parametrize(
    ("sheet", "text", "share", "needs_review"),
    [
        (PAIR + "likeliest", "-a, +b", 1, False),
        (PAIR + "likeliest", "B = true and A = false", 1, False),
        (PAIR + "likeliest", "The likeliest is (~A, +B), with probability 3/7.", 1, False),
        (PAIR + "likeliest", "P(+a, +b) = 2/7\nP(-a, +b) = 3/7\nSo -a, +b", 1, False),
        (PAIR + "likeliest", "P(-a, +b) = 3/7", 1, False),
        (PAIR + "likeliest", "The likeliest is (~A, +B), with probability 4/7.", 1, True),
        (PAIR + "likeliest", "-a, +b (0.43)", 1, False),
        (PAIR + "likeliest", "-a, +b (0.9)", 1, True),
        (PAIR + "likeliest", "-a, +b. Its probability is 25%.", 1, True),
        (PAIR + "likeliest", "P(-a, +b) = 3/7 * 1\n= 0.5\nSo -a, +b", 1, True),
        (PAIR + "likeliest", "-a, +b, with 3/7 against P(+a, +b) = 2/7", 1, False),
        (PAIR + "likeliest | +B", "P(-a, +b) = 3/7\n-a, with probability 0.6", 1, False),
        (PAIR + "likeliest | +B", "-a, with probability 3/7", 1, False),
        (CHAIN + "likeliest A | +C", "P(+a) = 0.3\n+a, with P(+c) = 0.346", 1, False),
        (CHAIN + "likeliest A | +C", "P(+a | +c) = 0.192/0.346 = 0.65", 1, True),
        (PAIR + "likeliest", "+a, +b", 0, False),
        (PAIR + "likeliest", "+a, +b or -a, +b", 0, False),
        (PAIR + "likeliest", "P(+a, +b) = 2/7\nP(-a, +b) = 3/7", 0, True),
        (PAIR + "likeliest", "It is not -a, +b", 0, True),
        (PAIR + "likeliest", "-a", 0, True),
        (PAIR + "likeliest A", "true", 1, False),
        (TIE, "-a, -b", 1, False),
        (TIE, "(+a, +b) and (-a, -b)", 1, False),
        (WEATHER, "Rain, sun", 1, False),
        (WEATHER, "sun, rain", 0, False),
        (CHAIN + "marginals | +C", "P(+a | +c) = 0.555, P(+b | +c) = 0.829", 1, False),
        (CHAIN + "marginals | +C", "A: 0.555, 0.445\n| B | 0.829 | 0.171 |", 1, False),
        (CHAIN + "marginals | +C", "P(A | +c) = (0.555, 0.445)\nP(-b | +c) = 0.59", Fraction(1, 2), False),
        (CHAIN + "marginals | +C", "P(+a | +c) = 0.555", Fraction(1, 2), False),
        (CHAIN + "marginals | +C", "no idea", 0, True),
        (TREE, SENT + "μ_{g→B} = (4, 7)\nZ = 58\nP(B) = (8/29, 21/29)", 1, False),
        (TREE, "P(b) ∝ μ_{f→B}(b) μ_{g→B}(b) = (16, 42)\nP(B) = (8/29, 21/29)", 1, False),
        (TREE, "P(+b) = 42/58 = 0.724, P(-b) = 0.276", 1, False),
        (TREE, "P(+b) = 0.276, P(-b) = 0.724", 0, False),
        (CHAIN + "P(+B | +C) by messages", "m(f_C->B) = (0.7, 0.1)\nP(+b | +c) = 0.287/0.346 = 0.829", 1, False),
        (TREE, SENT + "μ_{g→B} = (3, 4)\nP(B) = (1/3, 2/3)", Fraction(3, 8), False),
        (TREE, SENT + "μ_{g→B} = (3, 4)\nP(B) = (8/29, 21/29)", 1, True),
    ],
)
def test_what_an_answer_earns(sheet, text, share, needs_review):
    session = Session()
    session.run(sheet)
    found = grade(session.sheet().answers[-1], text)
    assert (found.share, found.needs_review) == (share, needs_review), found.comment

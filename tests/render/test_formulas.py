"""A formula, read back from what is printed, has the value of its term however it was broken."""

import re
from fractions import Fraction

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from bnsym.document import maths as m
from bnsym.document.blocks import Section
from bnsym.document.terms import show
from bnsym.kernel.terms import Over, Plus, Power, Symbol, Times, Value
from bnsym.render.breaking import lines, wrapped
from bnsym.render.latex.maths import TeX
from bnsym.render.notation import Notation
from bnsym.render.spelling import Speller
from bnsym.render.text.terminal import Terminal, columns, plain
from tests.render.samples import vocabulary

VALUES = {"x": Fraction(3, 7), "y": Fraction(5, 11), "z": Fraction(13, 2)}
SPELL = Speller(Section(vocabulary(""), []), Notation())
TERMS = st.recursive(
    st.sampled_from([*map(Symbol, VALUES), *(Value(Fraction(n)) for n in ("2", "-1", "-3", "1/3", "-2/7", "1/4"))]),
    lambda inner: st.one_of(
        st.builds(Times, st.lists(inner, min_size=2, max_size=4).map(tuple)),
        st.builds(Plus, st.lists(inner, min_size=2, max_size=4).map(tuple)),
        st.builds(Over, inner, inner),
        st.builds(Power, inner, st.just(Value(Fraction(2)))),
    ),
    max_leaves=25,
)


def value(term):
    match term:
        case Symbol(name):
            return VALUES[name]
        case Value(number):
            return number
        case Plus(terms):
            return sum(map(value, terms))
        case Times((first, *rest)):
            return value(first) * (value(Times(tuple(rest))) if rest else 1)
        case Over(top, bottom):
            return value(top) / value(bottom)
        case Power(base, _):
            return value(base) ** 2


def defined(term):
    try:
        return value(term)
    except ZeroDivisionError:
        assume(False)


def read(text):
    """Side by side binds tighter than / on a page and not in Python, so a/b c must not appear at all."""
    tokens = re.findall(r"[\d.]+|\S", text.translate(str.maketrans("[]−·×", "()-**")))
    code, depth, dividing = "", 0, set()
    for before, token in zip(["+", *tokens], tokens):
        if before not in "+-*/(" and token not in "+-*/)²":
            assert depth not in dividing, text
            code += "*"
        if token in "+-*)":
            dividing.discard(depth)
        dividing |= {depth} if token == "/" else set()
        depth += (token == "(") - (token == ")")
        code += "**2" if token == "²" else f"F('{token}')" if token[0].isdigit() else token
    return eval(code, {"F": Fraction, **VALUES})


def from_tex(tex):
    tex = re.sub(r"\\(bigg?[lr]|left|right|textstyle|(begin|end)\{gathered\})|\{\}|\\[,\\]", " ", tex)
    tex = tex.replace(r"\cdot", "·").replace(r"\times", "×").replace("^2", "²")
    while "frac" in tex:
        tex = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))", tex)
    return tex


@settings(max_examples=300)
@given(TERMS, st.integers(20, 60))
def test_in_prose(term, width):
    rows = [plain(row) for row in wrapped(SPELL.prose([show(term)]), width, Terminal())]
    assert max(map(columns, rows)) <= width
    assert read(" ".join(rows)) == defined(term)


@settings(max_examples=300)
@given(TERMS, st.integers(20, 60))
def test_displayed(term, width):
    rows = lines(SPELL.line(show(term)), width, Terminal())
    assert max(Terminal().draw(row).width for row in rows) <= width
    assert read(from_tex(" ".join(map(TeX().line, rows)))) == defined(term)


def test_a_struck_product_keeps_its_brackets_under_a_slash():
    x, y, z = map(Symbol, "xyz")
    assert plain(SPELL.prose([m.Ratio(x, m.Struck(m.row(y, z)))])).replace("\u0336", "") == "x/(y z)"

import pytest

import bnsym


def latex(code):
    return bnsym.parse("x1 -> x2").ask(f'part "Take `{code}` here."\njoint').to("latex", fragment=True, width=400)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("E[x2 | x1] = 0", r"E[x_2 \mid x_1] = 0"),
        ("φ1(x1, x2)", r"_1(x_1, x_2)"),
        ("x2, x1", "x_2, x_1"),
        ("MB(x1) = {x2}", r"(x_1) = \{x_2\}"),
        ("p(x2, x1) ∝ f(x1)", r"p(x_2, x_1) \propto f(x_1)"),
    ],
)
def test_a_function_of_nodes_is_typeset(code, expected):
    assert expected.replace(" ", "") in latex(code).replace(r"\,", "").replace(r"\bnbreak", "").replace(" ", "")


@pytest.mark.parametrize("code", ["rm(x1; x2", "E[x2", "E[x2)", "f(x1 -> x2)", "P(x3 | x1)", "f()"])
def test_anything_else_stays_code(code):
    assert r"\texttt" in latex(code)

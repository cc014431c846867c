import itertools
import json
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational

import bnsym
from bnsym import BnsymError, Network
from tests import installed

CHAIN = bnsym.parse("A -> B -> C")
p, q = sympy.symbols("p q")


def grades():
    return Network(
        [("D", "G"), ("I", "G")],
        states={"G": ["a", "b", "c"]},
        tables={"D": 0.4, "I": 0.3, "G": [[0.5, 0.3, 0.2], [0.05, 0.25, 0.7], [0.9, 0.08, 0.02], [0.3, 0.4, 0.3]]},
    )


def test_importing_the_package_loads_nothing_else():
    code = "import sys, bnsym; print([name for name in sys.modules if name.startswith(('bnsym.', 'lark', 'sympy'))])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
    assert not hasattr(bnsym, "prase")


def test_the_methods_give_the_answers_of_the_language():
    assert str(CHAIN.independent("A", "C", given=["B"])) == str(CHAIN.ask("A _|_ C | B"))
    assert str(CHAIN.blanket("B")) == str(CHAIN.ask("blanket B"))
    assert str(CHAIN.probability({"C": "true"}, given={"A": "true"})) == str(CHAIN.ask("P(+C | +A)"))
    assert str(CHAIN.probability("A", given="C", do={"B": 0})) == str(CHAIN.ask("P(A | C, do(~B))"))
    assert [answer["holds"] for answer in json.loads(CHAIN.ask("A _|_ C | B").to("json"))["answers"]] == [True]


@given(st.sets(st.sampled_from(list(itertools.combinations("ABCDE", 2)))), st.permutations("ABCDE"), st.integers(2, 5))
def test_independence_agrees_with_networkx(edges, order, end):
    net, (x, y, *z) = Network(sorted(edges), nodes=list("ABCDE")), order[:end]
    expected = nx.is_d_separator(net.to_networkx(), x, y, set(z))
    assert bool(net.independent(x, y, given=z)) == bool(net.independent([x], {y}, iter(z))) == expected


def test_asking_leaves_the_network_as_it_was():
    net = grades()
    assert net.ask("P(D) = 0.9; observe +I; P(+D)").value == Rational(9, 10)
    assert net.ask("P(+D)").rows == [({"D": "true"}, {}, Fraction(2, 5))]
    assert [answer.holds for answer in net.ask("D _|_ I; D _|_ I | G")] == [True, False]


@pytest.mark.parametrize(
    ("value", "exact"),
    [
        (0.1, Rational(1, 10)),
        (np.float32(0.1), Rational(1, 10)),
        (np.float64(1e-7), Rational(1, 10**7)),
        (sympy.Float(0.1), Rational(1, 10)),
        (Decimal("0.1"), Rational(1, 10)),
        (Fraction(1, 3), Rational(1, 3)),
        (Rational(1, 3), Rational(1, 3)),
        (1, 1),
        ("80%", Rational(4, 5)),
        ("1 - q^2", 1 - q**2),
        (p / (p + q) ** 2 - 0.5 * p, p / (p + q) ** 2 - p / 2),
        ([0.7, 1 - 0.7], Rational(7, 10)),
        (np.array([0.25, 0.75]), Rational(1, 4)),
        ({False: 0.25}, Rational(3, 4)),
    ],
)
def test_an_entry_is_exact(value, exact):
    assert sympy.simplify(Network(nodes="A", tables={"A": value}).entry("A") - exact) == 0


def test_thirds_in_floats_are_thirds():
    net = Network(nodes="A", states={"A": [1, 2, 3]}, tables={"A": [1 / 3] * 3})
    assert net.distribution("A") == dict.fromkeys("123", Rational(1, 3))


def test_rows_may_be_listed_or_keyed():
    keyed = Network([("A", "C"), ("B", "C")], tables={"C": {(True, False): 0.2, ("false", "true"): 0.3}})
    listed = Network([("A", "C"), ("B", "C")], tables={"C": [0.1, 0.2, 0.3, 0.4]})
    for net in (keyed, listed):
        assert net.entry("C", {"B": False, "A": True}) == Rational(1, 5)
        assert net.entry({"C": False}, {"A": False, "B": True}) == Rational(7, 10)


def test_a_theta_can_be_substituted_and_differentiated():
    net = bnsym.parse("A -> B; P(B | A) = 0.9")
    prior, false_alarm = net.entry("A"), net.entry("B", {"A": False})
    assert list(net.parameters.values()) == [prior, false_alarm]
    value = net.probability({"B": True}).value
    assert sympy.diff(value, prior) == Rational(9, 10) - false_alarm
    assert value.subs({prior: Rational(1, 2), false_alarm: 0}) == Rational(9, 20)


def test_a_distribution_has_a_key_for_each_node_without_a_state():
    table = grades().distribution("G", given={"D": True, "I": None})
    assert (len(table), table["c", "false"]) == (6, Rational(7, 10))
    assert grades().distribution("D", do={"G": "a"}) == {"true": Rational(2, 5), "false": Rational(3, 5)}


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: bnsym.parse(None), "not text"),
        (lambda: bnsym.load(3), "not a path"),
        (lambda: bnsym.load("missing.bif"), "cannot read"),
        (lambda: CHAIN.ask("A -> C"), "no question"),
        (lambda: CHAIN.independent("A", "Z"), "no node Z"),
        (lambda: CHAIN.independent("A", "A"), "twice"),
        (lambda: CHAIN.independent("A", "C", ["B", "B"]), "twice"),
        (lambda: CHAIN.independent("A", "C", "BB"), "no node BB"),
        (lambda: CHAIN.independent("A", "C", [["B"]]), "cannot be a name"),
        (lambda: CHAIN.independent("A", []), "needs a node"),
        (lambda: CHAIN.blanket(None), "cannot be a name"),
        (lambda: CHAIN.probability({}), "no node"),
        (lambda: CHAIN.probability({"A": "maybe"}), "no state maybe"),
        (lambda: CHAIN.probability({"A": 0.5}), "no state 0.5"),
        (lambda: CHAIN.probability("A", do={"A": True}), "twice"),
        (lambda: CHAIN.probability("A").value, "several rows"),
        (lambda: CHAIN.entry("C", "A"), "exactly B"),
        (lambda: CHAIN.blanket("A").to("word"), "no choice word"),
        (lambda: CHAIN.blanket("A").to("text", digit=3), "no option digit"),
        (lambda: CHAIN.blanket("A").to("text", digits="many"), "digits cannot be"),
        (lambda: Network("A -> B"), "not an edge"),
        (lambda: Network([("A", "B"), ("B", "A")]), "cycle"),
        (lambda: Network(nodes="A", tables=[0.5]), "tables cannot be"),
        (lambda: Network(nodes="A", tables={"A": 1.5}), "not a probability"),
        (lambda: Network(nodes="A", tables={"A": float("nan")}), "not a number"),
        (lambda: Network(nodes="A", tables={"A": [0.5, 0.49]}), "sums to 0.99"),
        (lambda: Network(nodes="A", tables={"A": [0.5]}), "not a row"),
        (lambda: Network(nodes="A", tables={"A": sympy.exp(p)}), "not a number or a formula"),
        (lambda: Network(nodes="A", tables={"A": sympy.Symbol("p", positive=True)}), "not a plain symbol"),
        (lambda: Network(nodes="A", tables={"A": "0.5; node B"}), "not one number"),
        (lambda: Network(nodes="A", tables={"A": "__import__('os')"}), "single quotes"),
        (lambda: Network([("A", "B")], tables={"B": 0.5}), "needs 2 rows"),
        (lambda: Network([("A", "B")], tables={"B": {(True, True): 0.5}}), "cannot be a key"),
        (lambda: Network.from_networkx([("A", "B")]), "not a graph"),
        (lambda: Network.from_networkx(nx.DiGraph([(1, "1")])), "the same name"),
    ],
)
def test_bad_arguments_are_explained(call, cause):
    with pytest.raises(BnsymError, match=cause):
        call()


def test_a_network_of_assumptions_answers_by_implication():
    net = bnsym.parse("assume A _|_ B, C | D")
    assert (bool(net.independent("A", "B", ["C", "D"])), bool(net.independent("A", "B"))) == (True, False)


def test_a_repr_is_one_line_with_the_verdict():
    assert repr(CHAIN) == "<Network: A, B, C>"
    assert repr(CHAIN.independent("A", "C", "B")).startswith("<Independence: Is A ⫫ C | B? Yes.")
    assert "2/5" in repr(grades().probability({"D": True}))
    assert "\n" not in repr(bnsym.parse("Cloudy -> Rain").ask("joint"))


def test_a_network_survives_a_file_and_networkx(tmp_path):
    net = grades()
    assert net.save(tmp_path / "grades.bn") == []
    assert bnsym.load(tmp_path / "grades.bn").distribution("G") == net.distribution("G")
    back = Network.from_networkx(net.to_networkx())
    assert (back.edges, back.states("G")) == (net.edges, ["a", "b", "c"])


def test_pgmpy_gives_the_same_posterior_both_ways():
    VariableElimination = installed.peer("pgmpy.inference").VariableElimination
    net, model = grades(), grades().to_pgmpy()
    exact = net.distribution("I", given={"G": "c"})
    theirs = VariableElimination(model).query(["I"], {"G": "c"}, show_progress=False)
    assert list(theirs.values) == pytest.approx([float(value) for value in exact.values()])
    assert Network.from_pgmpy(model).distribution("I", given={"G": "c"}) == exact


def test_a_pgmpy_table_is_read_by_the_names_of_its_parents_and_their_states():
    TabularCPD = installed.peer("pgmpy.factors.discrete").TabularCPD
    model = installed.peer("pgmpy.models").DiscreteBayesianNetwork([("A", "C"), ("B", "C")])
    rows = [[0.1, 0.2, 0.3, 0.4], [0.9, 0.8, 0.7, 0.6]]
    model.add_cpds(
        TabularCPD("A", 2, [[0.3333], [0.6666]], state_names={"A": ["x", "y"]}),
        TabularCPD("C", 2, rows, ["B", "A"], [2, 2], {"C": [0, 1], "B": [0, 1], "A": ["y", "x"]}),
    )
    net = Network.from_pgmpy(model)
    assert net.entry({"C": 0}, {"B": 0, "A": "x"}) == Rational(2, 10)
    assert net.entry({"C": 0}, {"B": 1, "A": "y"}) == Rational(3, 10)
    assert net.entry({"A": "x"}) == Rational(1, 3)
    assert "rescaled" in net.notes[0]


def test_a_changed_entry_leaves_the_data_in_place(tmp_path):
    (tmp_path / "cases.csv").write_text("A\ntrue\nfalse\nfalse\n")
    net = bnsym.parse("node A").with_data(tmp_path / "cases.csv").with_entry("A", value=0.5)
    assert net.ask("learn; P(+A)")[1].value * 3 == 1

from fractions import Fraction

import networkx as nx
import pytest

import bnsym
from bnsym import formats
from tests import installed

MARKOV = "MARKOV\n3\n2 3 2\n2\n2 0 1\n2 2 1\n\n6\n1 2 3\n4 5 6\n\n6\n0.5 1 1e1\n2 0 1\n"
CHAIN = "states A, B, C: low, high\npotential f(A, B) = 1, 2, 3, 4\npotential g(B, C) = 1/3, 1, 1, 3\n"


def read(text, name):
    return formats.read(text.encode(), name)


def test_a_markov_file_has_its_last_variable_fastest(tmp_path):
    (tmp_path / "a.uai").write_text(MARKOV)
    net = bnsym.load(tmp_path / "a.uai")
    assert net.potentials == {"f0": ["0", "1"], "f1": ["2", "1"]}
    assert net.ask("joint").normalizer == 5 * Fraction(5, 2) + 7 * 1 + 9 * 11


def test_tables_that_run_in_a_cycle_are_only_potentials():
    network, notes = read("MARKOV 2 2 2 2 2 0 1 2 1 0 4 .5 .5 .2 .8 4 .5 .5 .1 .9", "a.uai")
    assert network.is_undirected and not notes


def test_a_variable_in_no_scope_is_uniform():
    network, _ = read("MARKOV 2 2 3 1 1 0 2 1 3", "a.uai")
    assert network.potentials["f1"] == (("1",), (1, 1, 1))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("2 2 1", "2 3 1", "no node 3"),
        ("2 2 1", "2 1 1", "twice"),
        ("\n6\n1", "\n5\n1", "needs 6"),
        ("1e1", "x", "not a number"),
    ],
)
def test_a_faulty_markov_file_is_refused(old, new, cause):
    with pytest.raises(bnsym.BnsymError, match=cause):
        read(MARKOV.replace(old, new), "a.uai")


@pytest.mark.parametrize("text", ["graph { a -- b -- c }", "digraph { edge [dir=none] a -> b; c -> b }"])
def test_dot_with_no_arrows_is_undirected(text):
    assert read(text, "a.dot")[0].edges == [("a", "b"), ("b", "c")]


def test_each_format_gives_back_what_it_holds(tmp_path):
    net = bnsym.parse(CHAIN)
    notes = {name: net.save(tmp_path / name) for name in ("a.bn", "a.uai", "a.dot")}
    sheet, uai, dot = (bnsym.load(tmp_path / name) for name in notes)
    assert sheet.potential("g") == net.potential("g") and dot.potentials == net.potentials
    assert list(uai.distribution("0").values()) == list(net.distribution("A").values())
    assert any("g was multiplied by 3" in note for note in notes["a.uai"])
    with pytest.raises(bnsym.BnsymError, match="cannot hold an undirected network"):
        net.save(tmp_path / "a.bif")
    with pytest.raises(bnsym.BnsymError, match="phi1 has no values"):
        bnsym.parse("A -- B").save(tmp_path / "b.uai")


def test_networkx_and_pgmpy_get_the_same_network():
    assert nx.is_isomorphic(bnsym.Network.from_networkx(nx.cycle_graph(5)).to_networkx(), nx.cycle_graph(5))
    net = bnsym.parse(CHAIN)
    elimination = installed.peer("pgmpy.inference").VariableElimination(net.to_pgmpy())
    theirs = elimination.query(["A"], {"C": "high"}, show_progress=False).normalize(False)
    for ours in (net, bnsym.Network.from_pgmpy(net.to_pgmpy())):
        assert float(ours.probability({"A": "low"}, {"C": "high"})) == pytest.approx(theirs.get_value(A="low"))


def test_a_factor_graph_of_pgmpy_is_read():
    graph = installed.peer("pgmpy.models").FactorGraph()
    factor = installed.peer("pgmpy.factors.discrete").DiscreteFactor(["A", "B"], [2, 2], [1, 2, 3, 4])
    graph.add_edges_from([("A", factor), ("B", factor)])
    graph.add_factors(factor)
    assert float(bnsym.Network.from_pgmpy(graph).probability({"A": 1})) == 0.7


@pytest.mark.parametrize("use", [lambda n: n.parents("A"), lambda n: n.table("A"), lambda n: n.entry("A")])
def test_python_refuses_what_only_a_directed_network_has(use):
    with pytest.raises(bnsym.BnsymError, match="an undirected network has no"):
        use(bnsym.parse(CHAIN))

"""What goes to pgmpy is what came from it, and its other classes get a true message."""

import pandas as pd
import pytest

import bnsym
from bnsym import Network
from tests import installed

base, models = installed.peer("pgmpy.base"), installed.peer("pgmpy.models")
LinearGaussianCPD = installed.peer("pgmpy.factors.continuous").LinearGaussianCPD
TabularCPD = installed.peer("pgmpy.factors.discrete").TabularCPD


@pytest.mark.parametrize("a, b", [("A", "B"), (1, 2), (("A", 0), ("A", 1))])
@pytest.mark.parametrize(
    "states", [[1, 0], [0.5, 2.0], [False, True], ["1", "0"], [pd.Interval(0, 5), pd.Interval(5, 9)]]
)
def test_names_and_states_come_back_as_they_went_in(a, b, states):
    model = models.DiscreteBayesianNetwork([(a, b)], latents={a})
    model.add_cpds(
        TabularCPD(a, 2, [[0.25], [0.75]], state_names={a: states}),
        TabularCPD(b, 2, [[0.5, 0.125], [0.5, 0.875]], [a], [2], state_names={a: states, b: states}),
    )
    net = Network.from_pgmpy(model)
    assert net.hidden == [str(a)]
    assert net.probability({str(a): states[1]}).value * 4 == 3
    back = net.to_pgmpy()
    assert (list(back.edges), back.latents) == ([(a, b)], {a})
    for v in (a, b):
        assert back.get_cpds(v) == model.get_cpds(v)
        assert repr(back.get_cpds(v).state_names[v]) == repr(states)


def test_a_table_with_symbols_does_not_go():
    with pytest.raises(bnsym.BnsymError, match="has symbols"):
        bnsym.parse("node A; P(A) = p").to_pgmpy()


def test_graphs_that_are_read():
    assert Network.from_pgmpy(base.DAG([("U", "X")], latents={"U"})).hidden == ["U"]
    assert Network.from_pgmpy(base.PDAG(directed_ebunch=[("X", "Y")])).edges == [("X", "Y")]
    mixed = Network.from_pgmpy(base.ADMG(directed_ebunch=[("X", "Y")], bidirected_ebunch=[("X", "Y")]))
    assert (mixed.parents("X"), mixed.parents("Y"), mixed.hidden) == (["U_X_Y"], ["X", "U_X_Y"], ["U_X_Y"])
    assert "Only the graph" in Network.from_pgmpy(models.LinearGaussianBayesianNetwork([("X", "Y")])).notes[0]


def test_networkx_keeps_hidden_nodes():
    assert Network.from_networkx(Network([("U", "X")], hidden="U").to_networkx()).hidden == ["U"]


def gaussian():
    model = models.LinearGaussianBayesianNetwork([("X", "Y")])
    model.add_cpds(LinearGaussianCPD("X", [0], 1))
    return model


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: base.PDAG(undirected_ebunch=[("X", "Y")]), "between X and Y in this PDAG is undirected"),
        (lambda: base.MAG([("X", "Y", "-", ">")]), "ancestral graph"),
        (models.JunctionTree, "clusters"),
        (lambda: models.DynamicBayesianNetwork([(("X", 0), ("X", 1))]), "time slices"),
        (models.MarkovChain, "transition models"),
        (lambda: models.SEMGraph([("X", "Y")]), "linear equations"),
        (gaussian, "LinearGaussianCPD is not a table"),
    ],
)
def test_other_models_are_named_as_what_they_are(build, message):
    with pytest.raises(bnsym.BnsymError, match=message):
        Network.from_pgmpy(build())


def test_a_network_that_has_learnt_keeps_the_names_that_it_came_with():
    net = Network.from_pgmpy(models.DiscreteBayesianNetwork([(1, 2)]))
    learnt = net.learn(pd.DataFrame({1: [True, False], 2: [True, True]}))
    assert list(learnt.to_pgmpy().edges) == [(1, 2)]

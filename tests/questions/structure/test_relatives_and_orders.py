"""Relatives, topological orders and the Markov properties, against networkx."""

import itertools
import json
import math

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bnsym.document.options import DETAILS, Options
from bnsym.errors import BnsymError
from bnsym.model.network import Network
from bnsym.session import Session
from tests.reference import graph, networks

randoms = st.randoms(use_true_random=True)
GARDEN = "R -> W <- H; W -> S; R -> U\n"


def asked(network, question):
    """Its JSON. Every level of detail can be written."""
    session = Session(network)
    session.run(question)
    assert all(session.sheet().to("text", Options(detail)) for detail in DETAILS)
    (answer,) = json.loads(session.sheet().to("json", Options()))["answers"]
    return answer


def page(text, detail="normal"):
    session = Session()
    session.run(text)
    return " ".join(session.sheet().to("text", Options(detail, width=400)).split())


@given(networks(7), randoms)
def test_relatives(network, rng):
    g = graph(network)
    some = rng.sample(sorted(g), rng.choice([1, 1, 2]))
    expected = {
        "parents": {u for v in some for u in g.pred[v]},
        "children": {u for v in some for u in g.succ[v]},
        "ancestors": {u for v in some for u in nx.ancestors(g, v)},
        "descendants": {u for v in some for u in nx.descendants(g, v)},
    }
    expected["nondescendants"] = set(g) - expected["descendants"] - set(some)
    for word, nodes in expected.items():
        answer = asked(network, f"{word} {', '.join(some)}")
        assert (answer["kind"], answer["nodes"]) == (word, sorted(nodes))


def test_a_set_is_in_natural_order():
    assert asked(Network(), "X10, X2, X1 -> Y; parents Y")["nodes"] == ["X1", "X2", "X10"]


@given(networks(7, least=1))
def test_every_order_is_counted_and_few_are_listed(network):
    answer, expected = asked(network, "topological"), sorted(nx.all_topological_sorts(graph(network)))
    assert answer["count"] == len(expected) and answer["complete"] == (len(expected) <= 200)
    assert answer["orders"] == (expected if answer["complete"] else expected[:1])


@given(networks(5))
def test_the_count_is_split_at_the_first_choice(network):
    orders = sorted(nx.all_topological_sorts(graph(network)))
    if len(orders) > 1:
        place = next(i for i, column in enumerate(zip(*orders)) if len(set(column)) > 1)
        counts = [len(list(some)) for _, some in itertools.groupby(orders, lambda order: order[place])]
        (answer,) = Session(network).run("topological")
        assert f"{' + '.join(map(str, counts))} = {len(orders)}." in " ".join(answer.to("text", width=400).split())


def test_wide_and_long_graphs_are_counted():
    features = ", ".join(f"F{i}" for i in range(40))
    assert asked(Network(), f"C -> {features}; topological")["count"] == math.factorial(40)
    assert asked(Network(), f"{features} -> C; topological")["count"] == math.factorial(40)
    chain = Network.of({f"X{i}": [f"X{i - 1}"] if i else [] for i in range(1500)})
    assert asked(chain, "topological")["count"] == 1


def test_past_the_limit_one_order_is_given():
    answer = asked(Network.of({f"X{i}": [] for i in range(1001)}), "topological")
    assert (answer["count"], len(answer["orders"]), answer["complete"]) == (None, 1, False)


@given(networks(5), randoms)
def test_one_order_and_its_markov_property(network, rng):
    g = graph(network)
    valid = list(nx.all_topological_sorts(g))
    for order in (rng.choice(valid), rng.sample(sorted(g), len(g))):
        answer, question = asked(network, f"topological {', '.join(order)}"), f"independencies order {', '.join(order)}"
        assert answer["holds"] == (order in valid)
        assert set(map(tuple, answer["broken"])) == {(a, b) for a, b in g.edges if order.index(a) > order.index(b)}
        if order not in valid:
            with pytest.raises(BnsymError, match=r"not topological: \w comes before its parent"):
                asked(network, question)
            continue
        found = {s["x"][0]: (set(s["y"]), set(s["given"])) for s in asked(network, question)["statements"]}
        others = {v: set(order[:i]) - set(g.pred[v]) for i, v in enumerate(order)}
        assert found == {v: (others[v], set(g.pred[v])) for v in g if others[v]}
        assert all(nx.is_d_separator(g, {v}, y, z) for v, (y, z) in found.items())


@pytest.mark.parametrize("question", ["topological R, H", "independencies order R, H"])
def test_an_order_has_every_node(question):
    with pytest.raises(BnsymError, match="the order leaves out W, S, U"):
        page(GARDEN + question)


@pytest.mark.parametrize("detail", DETAILS)
def test_the_statements_are_on_the_page_and_can_be_cited(detail):
    sheet = GARDEN + "independencies order R, U, H, W, S"
    text = page(sheet, detail)
    assert all(statement in text for statement in ("H ⫫ {R, U}", "W ⫫ U | H, R", "S ⫫ {H, R, U} | W"))
    (answer,) = Session().run(sheet)
    *statements, rule = answer.findings(Options(detail))
    assert rule.candidates == "predecessors"
    assert [statement.x for statement in statements] == [["H"], ["W"], ["S"]]


@pytest.mark.parametrize(
    "question", ["ancestors S", "topological R, H, S, W, U", "independencies", "independencies all"]
)
def test_each_level_adds_to_the_one_before(question):
    brief, normal, full = (len(page(GARDEN + question, detail)) for detail in DETAILS)
    assert brief < normal < full


@pytest.mark.parametrize("word", ["parents", "children", "ancestors", "descendants", "nondescendants", "topological"])
def test_the_words_are_still_names(word):
    assert asked(Network(), f"{word} -> B; parents B")["nodes"] == [word]
    assert asked(Network(), f"{word} -> B; children {word}")["nodes"] == ["B"]
    assert asked(Network(), f"A -> B; P(A) = {word}; {word} * 2 = P(+A) + P(+A)?")["holds"]

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bnsym.session import Session
from tests.frontends.web.requests import ask, refusal

NAMES = ["A", "B", "C", "D", "Flat tyre", "for"]


def edited(text, change, *nodes, network=0, **more):
    return ask("edit_graph", text=text, network=network, change=change, nodes=nodes, **more)["text"]


def network_of(text):
    session = Session()
    session.run(text)
    return session.network


@pytest.mark.parametrize(
    ("text", "change", "nodes", "expected"),
    [
        ("", "add", ["A"], "node A\n"),
        ("# mine\n", "add", ["A"], "# mine\nnode A\n"),
        ("node A\nnode B\n", "add", ["A", "B"], "A -> B\n"),
        ("node A, B, C # three\n", "add", ["A", "B"], "node C # three\nA -> B\n"),
        ("A -> B # why\nA _|_ B\n", "add", ["Flat tyre"], 'A -> B # why\nnode "Flat tyre"\nA _|_ B\n'),
        ("A -> B -> C\nA _|_ C", "add", ["A", "C"], "A -> B -> C\nA -> C\nA _|_ C"),
        ("A -> B -> C # chain\nA _|_ C\n", "remove", ["B", "C"], "A -> B; node C # chain\nA _|_ C\n"),
        ("A -> B -> C\nA -> C\nA _|_ C\n", "remove", ["A", "C"], "A -> B -> C\nA _|_ C\n"),
        ("A -> B; B -> C; A -> C\n", "remove", ["A", "C"], "A -> B; B -> C\n"),
        ("A -> B -> C\nstates C: x, y\nA _|_ B\n", "remove", ["C"], "A -> B\nA _|_ B\n"),
        ("A -> B -> C\nA _|_ C\n", "reverse", ["B", "C"], "A -> B\nC -> B\nA _|_ C\n"),
        ("A -- B -- C\n", "add", ["C", "A"], "A -- B -- C\nC -- A\n"),
        ("A -- B -- C\n", "remove", ["C", "B"], "A -- B; node C\n"),
        ("# é😀\r\nA -> B\r\nB -> C\r\n", "remove", ["A", "B"], "# é😀\nnode A, B\nB -> C\n"),
    ],
)
def test_a_change_is_made_where_the_graph_is_given(text, change, nodes, expected):
    assert edited(text, change, *nodes) == expected


@pytest.mark.parametrize(
    ("text", "change", "nodes", "line"),
    [
        ("A -> B\nnode C\nP(B | A) = 0.3\n", "add", ["C", "B"], "C -> B"),
        ("A -> B\nP(B | A) = 0.3\n", "remove", ["A", "B"], "remove A -> B"),
        ("A -> B -> C\nA _|_ C\n", "remove", ["C"], "remove C"),
        (
            "states A, B, C: 0, 1\npotential f(A, B) = 1, 2, 3, 4; potential g(C) = 1, 2\nP(A)\n",
            "add",
            ["A", "C"],
            "A -- C",
        ),
        ("factors P(A) P(B | A)\nP(B | A) = 0.3\n", "remove", ["A", "B"], "remove A -> B"),
    ],
)
def test_lines_that_rely_on_the_graph_are_kept_and_the_change_follows_them(text, change, nodes, line):
    result = ask("edit_graph", text=text, network=0, change=change, nodes=nodes)
    assert result["text"] == f"{text}{line}\n"
    assert line in result["note"]


def test_a_change_below_a_pasted_table_is_no_row_of_it():
    text = "A -> B\n\n| A | P(B) |\n| true | 0.1 |\n| false | 0.2 |\n"
    assert network_of(edited(text, "remove", "A", "B")).edges == []


def test_only_the_chosen_network_changes():
    text = 'title "Two"\nnetwork G\nA -> B\nnetwork H\nA -> B\n'
    assert edited(text, "add", "C") == 'title "Two"\nnetwork G\nA -> B\nnode C\nnetwork H\nA -> B\n'
    assert edited(text, "add", "C", network=1) == f"{text}node C\n"
    assert ask("add_question", text=text, network=0, question="joint").endswith("joint\nnetwork H\nA -> B\n")


def test_positions_replace_the_old_ones_on_one_line():
    text = "A -> B\nposition A: 0, 0 # top\nposition B: 1, 1; A _|_ B\n"
    moved = edited(text, "move", places={"A": [0, 2.5], "B": [-1, 0]})
    assert moved == "A -> B\nposition A: 0, 2.5; position B: -1, 0\n# top\nA _|_ B\n"
    assert edited(moved, "move", places={"A": [0, 2.5], "B": [-1, 0]}) == moved


def test_a_node_that_comes_after_a_question_can_be_moved():
    moved = edited("A -> B\nA _|_ B\nB -> C\n", "move", places={"A": [0, 0], "B": [1, 0], "C": [2, 0]})
    assert network_of(moved).positions == {"A": (0, 0), "B": (1, 0), "C": (2, 0)}


@pytest.mark.parametrize(
    ("nodes", "cause"), [(["C", "A"], "cycle"), (["A", "B"], "there already"), (["A"], "there already")]
)
def test_a_change_that_cannot_be_made_says_why(nodes, cause):
    assert cause in refusal("edit_graph", text="A -> B -> C", network=0, change="add", nodes=nodes)["cause"]


def test_a_reversal_that_makes_a_cycle_removes_nothing():
    asked = {"text": "A -> B -> C; A -> C", "network": 0, "change": "reverse", "nodes": ["A", "C"]}
    assert "cycle" in refusal("edit_graph", **asked)["cause"]


def test_a_name_is_never_read_as_statements():
    assert list(network_of(edited("", "add", 'A"; B -> "C')).parents) == ['A"; B -> "C']


@given(st.lists(st.lists(st.sampled_from(NAMES), min_size=1, max_size=2, unique=True), max_size=12))
def test_any_run_of_clicks_leaves_the_text_of_that_graph(clicks):
    text, graph = "# mine\nA -> B, C; B -> D <- C\nP(D | B, C) = 0.5\nA _|_ D # stays\n", nx.DiGraph()
    graph.add_edges_from(["AB", "AC", "BD", "CD"])
    for nodes in clicks:
        if len(nodes) == 1:
            change = "remove" if nodes[0] in graph else "add"
            (graph.remove_node if change == "remove" else graph.add_node)(*nodes)
        elif not all(v in graph for v in nodes) or nx.has_path(graph, nodes[1], nodes[0]):
            continue
        else:
            change = "remove" if graph.has_edge(*nodes) else "add"
            (graph.remove_edge if change == "remove" else graph.add_edge)(*nodes)
        text = edited(text, change, *nodes)
        network = network_of(text)
        assert (set(network.parents), set(network.edges)) == (set(graph), set(graph.edges))
    assert text.startswith("# mine\n") and "P(D | B, C) = 0.5\nA _|_ D # stays\n" in text

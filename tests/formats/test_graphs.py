"""The formats that hold only a graph."""

import pytest

from tests import installed
from tests.formats.common import read, refusal


def edges(text, name):
    return {f"{parent}>{child}" for parent, child in read(text, name)[0].dag.edges}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a -> b b -> c", {"a>b", "b>c"}),
        ("dag{a->b<-c;a->b}", {"a>b", "c>b"}),
        ("dag { x -> {y -> z} }", {"x>y", "x>z", "y>z"}),
        ('dag { "screen time" [exposure] -> T0.a "a}" <- -1 }', {"screen time>T0.a", "-1>a}"}),
        ("Saved from https://example.org/dags?id=1\n\ndag {\na -> b\n}\nThe end.", {"a>b"}),
        ("g <- dagitty('dag { a -> b }')", {"a>b"}),
    ],
)
def test_dagitty(text, expected):
    assert edges(text, "a.dagitty") == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.dagitty", "a <-> b <-> a -> b U_a_b"), ("a.dot", "digraph { a -> b [dir=both] a -> b; U_a_b }")],
)
def test_a_two_headed_arrow_is_a_hidden_parent_with_a_fresh_name(name, text):
    assert edges(text, name) == {"a>b", "U_a_b_2>a", "U_a_b_2>b"}
    assert read(text, name)[1] == ["Each two-headed arrow became a hidden common parent: U_a_b_2 for a <-> b."]


@pytest.mark.parametrize(
    "body",
    [
        'a -> b -> c; "a" -> c',
        "{a b} -> {c; d} -> e",
        "a, b -> c:port:n",
        'NODE [shape=box] Edge [color=red] graph [x=y] rankdir=LR "node" -> nodes -> edge1',
        "subgraph s { a } subgraph s { b -> c } x -> subgraph s { }",
        '1 -> 2.5 -> -3 -> .5 -> größe -> "say \\"hi\\"" -> "two\\\nlines" -> "a\\nb" -> <x>',
        'a /* -> z */ -> b // -> y\n# -> x\n "http://c" -> b [label=<<i>-&gt;</i>>][weight=2;w=1]',
    ],
)
def test_dot_gives_the_graph_that_graphviz_does(body):
    text = f"digraph {{ {body} }}"
    graph, (network, _) = installed.peer("pygraphviz").AGraph(string=text), read(text, "a.gv")
    assert list(network.parents) == graph.nodes()
    assert set(network.dag.edges) == set(graph.edges())


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("{ edge [dir=back] a -> b } c -> d", {"b>a", "c>d"}),
        ("edge [dir=none] a -> b [dir=forward]", {"a>b"}),
        ("a -> b [dir=both, arrowtail=none, arrowhead=normal]", {"a>b"}),
        ("a -> b [style=invis] b -> c", {"b>c"}),
    ],
)
def test_a_dot_edge_points_as_it_is_drawn(body, expected):
    assert edges(f"digraph {{ {body} }}", "a.dot") == expected


@pytest.mark.parametrize("name", ["a.dagitty", "a.dot", "a.txt"])
@pytest.mark.parametrize("heading", ["digraph", "strict digraph dag", 'digraph "my study"'])
def test_dagitty_under_the_heading_of_dot(name, heading):
    network, notes = read(heading + ' { graph [bb="0,0,1,1"] c [latent] a <- c -> T0.b }', name)
    assert (network.parents, network.hidden, notes) == ({"c": [], "a": ["c"], "T0.b": ["c"]}, {"c"}, [])


@pytest.mark.parametrize(
    ("name", "text", "hidden"),
    [
        ("a.dagitty", 'dag { a [pos="1,2",latent] b [u] c [unobserved=1] d [exposure] }', "a b c"),
        ("a.dagitty", 'dag { a -> b [u] c [label=latent] d [l] -> a edge [latent] "graph" [u] }', "d edge graph"),
        ("a.dagitty", "digraph { 1a [u] 1a -> b }", "1a"),
        ("a.dagitty", "a <-> b", "U_a_b"),
        ("a.txt", 'a [latent,pos="0,1"]\na -> b', "a"),
        ("a.dot", 'digraph { a [latent] b [observed="no"] c [hidden=true] d [latent=false, style=dashed] }', "a b c"),
        ("a.dot", 'digraph { a -> b [style=dashed]; c [style="filled,dashed"]; d [style=dotted] }', "c d"),
        ("a.dot", "digraph { a; { node [style=dashed] a; b; c [style=solid] } d -> b }", "b"),
        ("a.dot", "digraph { node [style=dashed]; a -> b }", ""),
        ("a.dot", 'digraph { a [label="<-"] a -> b [dir=both] } // b <- a', "U_a_b"),
    ],
)
def test_hidden_nodes(name, text, hidden):
    assert read(text, name)[0].hidden == set(hidden.split())


OLDER = """\
Tea E @-1.5,0.25
Good%20sleep O @1.5,0.25
night shift U @0,-1
Age 1 @0,1

Tea Good%20sleep @0.1,0.4 Age
night shift Tea Good sleep
Age Tea
"""


@pytest.mark.parametrize("name", ["a.dagitty", "a.txt"])
@pytest.mark.parametrize("text", [OLDER, "\n" + OLDER.replace("\n", " \r\n"), OLDER.replace(" @", "\t@")])
def test_the_older_dagitty_format(name, text):
    confounding = {"night shift>Tea", "night shift>Good sleep", "U_Tea_Age>Tea", "U_Tea_Age>Age"}
    assert edges(text, name) == {"Tea>Good sleep", *confounding}
    assert read(text, name)[0].hidden == {"night shift", "U_Tea_Age"}


@pytest.mark.parametrize("text", ["a E\nb O\nc 1\n\na b\nc a", "a E\nb O\nc 1\n\n0 1 0\n0 0 0\n1 0 0\n"])
def test_the_older_format_with_no_positions(text):
    assert edges(text, "a.dagitty") == {"a>b", "c>a"}


def test_dot_labels_that_are_names_are_kept():
    network, _ = read('digraph { 0 [label=Age] 1 [label="Long text"] 2 [label=x] 3 [label=x] 0 -> 1 }', "a.dot")
    assert network.labels == {"0": "Age"}


def test_a_model_string_as_r_prints_it():
    assert edges('[1] "[C|A:b b][A]\n  [b b]"\n', "a.txt") == {"A>C", "b b>C"}


@pytest.mark.parametrize(
    ("name", "text", "cause", "column"),
    [
        ("a.dagitty", "dag { a -- b }", "between a and b is undirected", 9),
        ("a.dagitty", "dag { a @-> b }", "partly directed", 9),
        ("a.txt", "pdag { a -> b }", "PDAG", 1),
        ("a.dagitty", "a -> b -> c -> a", "cycle: a -> b -> c -> a", 13),
        ("a.dagitty", "light-on -> b", "found '-on'", 6),
        ("a.dagitty", "dag { a } b -> c", "after the graph", 13),
        ("a.dagitty", "ab E\nb O\n\nab c b", "no variable c", 4),
        ("a.dagitty", "a E\nb O\na b", "b is not the status", 3),
        ("a.dot", 'digraph { c -> a; edge [dir=none] "a" -> "b" }', "undirected", 39),
        ("a.dot", "digraph { a -> b [arrowhead=none]; b -> c }", "earlier edges are undirected", 38),
        ("a.dot", "graph { a -- a }", "to itself", 11),
        ("a.dot", "digraph { 1a -> b }", "found '1a'", 11),
        ("a.dot", "digraph { a } digraph { b }", "the end of the file", 15),
        ("a.dot", "digraph { }", "no nodes", 1),
        ("a.txt", "[A][C|A:B]", "no node B", 9),
        ("a.txt", "[A][B][A|B]", "two brackets", 8),
    ],
)
def test_a_fault_is_named_at_its_column(name, text, cause, column):
    error = refusal(text, name)
    assert cause in error.cause
    assert error.place.column == column


def test_groups_cannot_stand_for_too_many_edges():
    left, right = (" ".join(f"{letter}{i}" for i in range(1001)) for letter in "ab")
    assert "edges, and the limit" in refusal(f"{{{left}}} -> {{{right}}}", "a.dagitty").cause


def test_a_long_chain():
    assert len(edges(" -> ".join(f"x{i}" for i in range(10_000)), "a.dagitty")) == 9_999

"""What a lecturer looks for in a key: the method that was asked for, the deciding marks, and nothing said twice."""

import itertools
import re

import networkx as nx
import pytest
from hypothesis import given, settings

import bnsym
from bnsym.document.blocks import Figure, Gallery
from bnsym.document.options import Options
from bnsym.kernel.independence import proved_by
from bnsym.questions.independence import IndependenceAnswer
from bnsym.session import Session
from tests.reference import graph, networks

GRAPH = "A -> Q <- Z -> H; Q -> E"


def sheet(text):
    session = Session()
    session.run(text)
    return session.sheet()


def page(text, to="text", **options):
    return " ".join(sheet(text).to(to, Options(width=1000, **options)).split())


def thick_edges(text, question):
    (pair,) = (block for block in sheet(f"{text}; {question}").items[-1].working(Options(detail="brief")))
    assert isinstance(pair, Gallery) and all(isinstance(member, Figure) for member in pair.members)
    return [{edge.tail + edge.head for edge in each.edges if edge.style == "highlighted"} for each in pair.members]


def test_two_tables_are_shown_to_be_the_two_marginals():
    text = page(f"{GRAPH}; prove Q _|_ H | A, Z")
    assert "we must show that P(q, h | a, z) = P(q | a, z) P(h | a, z)" in text
    assert "summing the line above over q gives P(h | a, z) = P(h | z)" in text


@settings(max_examples=40, derandomize=True, deadline=None)
@given(networks())
def test_each_local_markov_statement_about_a_pair_is_proved(network):
    dag = graph(network)
    for x, y in itertools.permutations(network.parents, 2):
        if y not in network.parents[x] and y not in nx.descendants(dag, x):
            answer = IndependenceAnswer(network, [x], [y], network.parents[x])
            assert proved_by(answer.proof.theorem).says_the_same(answer.statement)


def test_a_node_above_the_parents_is_not_taken_for_a_second_table():
    assert "∎" in page("A -> Y -> B -> X; A -> X; X _|_ Y | A, B")


def test_the_ordered_markov_property_is_applied_in_a_topological_order():
    text = page(f"{GRAPH}; H _|_ E | Z by markov")
    assert "order (A, Z, Q, E, H), the node H has predecessors {A, E, Q, Z} and parents {Z}" in text
    assert "H ⫫ {A, E, Q} | Z. The claim follows by decomposition." in text
    assert "follows by symmetry" in page("X -> Z -> Y; X _|_ Y | Z by markov")
    assert "topological" not in page(f"{GRAPH}; detail brief; H _|_ E | Z by markov")


@pytest.mark.parametrize(("part", "figures"), [("by paths", 2), ("", 1)])
def test_an_open_path_is_drawn_where_the_paths_are_asked_for(part, figures):
    text = page(f"{GRAPH}; exercise; A _|_ Z; A _|_ H | E {part}; A _|_ H", "latex", fragment=True)
    assert text.count(r"\begin{tikzpicture}") == figures


@pytest.mark.parametrize(
    ("other", "question", "expected"),
    [
        ("B -> A; B -> C <- D", "equivalent G", [{"BC", "DC"}, {"BC", "DC"}]),
        ("A -> B -> C -> D", "equivalent G", [{"BC", "DC"}, set()]),
        ("node A; B -> C <- D", "imap for G", [set(), set()]),
    ],
)
def test_a_comparison_marks_what_decides_it(other, question, expected):
    assert thick_edges(f"network G; A -> B -> C <- D; network H; {other}", question) == expected


def test_a_handout_marks_nothing_in_a_comparison():
    text = "network G; A -> B <- C; network H; A -> B -> C; equivalent G"
    assert "thick" in page(text, "html").split("<body")[1]
    assert "thick" not in page(text, "html", questions_only=True).split("<body")[1]


@pytest.mark.parametrize("question", ["blanket Z", "parameters", "independencies", "independencies order Z,H,A,Q,E"])
def test_a_worded_part_is_not_asked_again(question):
    text = page(f'{GRAPH}; exercise; part "Well?"; {question}')
    assert "Solution." in text and text.count("?") == 1 and "Find" not in text


def test_a_worded_count_says_for_itself_that_the_nodes_are_binary():
    text = f'{GRAPH}; exercise; part "Count them."; parameters'
    assert "With binary nodes, " in page(text) and "true or false" not in page(text)
    assert "true or false" in page(text, questions_only=True)
    assert "binary" not in page(f"states E: a, b, c; {text}")


def test_a_long_markov_table_does_not_give_each_set_twice():
    assert "Non-descendants" in page(f"{GRAPH}; independencies")
    chain = "A -> B -> C -> D -> E -> F -> G; independencies"
    assert "Non-descendants" not in page(chain) and "G ⫫ {A, B, C, D, E} | F" in page(chain)


def test_the_terms_of_an_enumeration_are_all_decimals():
    tables = "P(A) = 0.0001; P(B | A) = 0.0002; P(B | ~A) = 0.5; P(C | B) = 0.01; P(C | ~B) = 0.3"
    text = page(f"A -> B -> C; {tables}; P(+C) by enumeration")
    assert "= 0.0000000002" in text and not re.search("× 10", text)


def test_a_brief_posterior_with_nothing_to_sum_shows_its_products():
    answer = bnsym.parse("A -> B; P(A) = 0.3; P(B | A) = 0.9; P(B | ~A) = 0.2").ask("P(A | +B)")
    assert "P(+a, +b) = 0.3 · 0.9 = 0.27" in answer.to("text", detail="brief", width=200)


def test_a_worded_imap_counts_no_parameters():
    text = page(f'{GRAPH}; exercise; part "Find the I-map."; imap E, H, Q, Z, A')
    assert "not equivalent to the given graph" in text and "arameters" not in text


def test_the_criterion_of_equivalence_is_stated_once():
    text = page("network G; A -> B; network H; B -> A; equivalent G; network K; A -> B; equivalent H")
    assert text.count("exactly when they have") == 1


def test_by_paths_says_why_one_open_path_is_enough():
    assert "we need not look at the other path, A → B → D." in page("A -> B, C; B, C -> D; A _|_ D | B by paths")


def test_by_paths_gives_each_blocked_path_a_line():
    text = page("A -> B, C; B, C -> D; B _|_ C | A by paths")
    assert "Both paths are blocked." in text
    assert "• B ← A → C is blocked at A" in text and "• B → D ← C is blocked at the unobserved collider D" in text


@pytest.mark.parametrize(
    ("order", "pattern"),
    [
        ("X[1], Y[1], X[2], Y[2], X[3], Y[3], X[4], Y[4]", "Y_i ⫫ {X_{1:i−1}, Y_{1:i−1}} | X_i for 2 ≤ i ≤ 4"),
        ("X[1..4], Y[1..4]", "Y_i ⫫ {X_{1:i−1}, X_{i+1:4}, Y_{1:i−1}} | X_i for 1 ≤ i ≤ 4"),
        ("X[1..4], Y[3], Y[1], Y[4], Y[2]", "empty if b < a: • X_i ⫫ X_{1:i−2} | X_{i−1} for 3 ≤ i ≤ 4"),
    ],
)
def test_statements_about_members_are_given_for_member_i(order, pattern):
    chain = "X[t-1] -> X[t] for t in 2..4; X[t] -> Y[t] for t in 1..4"
    assert pattern in page(f"{chain}; independencies order {order}")


def test_a_rule_and_a_notation_are_given_once():
    chain = "X[t-1] -> X[t] for t in 2..4; X[t] -> Y[t] for t in 1..4; exercise"
    text = page(f"{chain}; independencies order X[1..4], Y[1..4]; independencies order X[1..4], Y[2..4], Y[1]")
    assert text.count("Given its parents") == text.count("which is empty if") == text.count("the rule of (a)") == 1


def test_a_worded_factorization_names_the_parents():
    text = page('A -> B, C; B, C -> D; exercise; detail brief; part "Show how it factorizes."; joint')
    assert "A has no parents; B and C have the parent A; D has the parents B and C." in text


def test_prose_introduces_the_network_and_a_sign_is_explained():
    text = 'title "T"\n> A story.\nA -> B -> C; P(A | +C)'
    assert "Consider" not in page(text) and "We write +c when C is true." in page(text)
    assert "We write" not in page(text, notation=("values",))


def test_a_node_that_is_set_is_not_called_observed():
    text = page("Z -> X -> Y <- Z; P(+Y | do(+X))")
    assert "[ ] set" in text and "observed" not in text


def test_a_proportion_is_right_because_its_factor_is_constant():
    text = page("A -> B -> C -> D; check P(B | A, C, D) ∝ P(A, B, C, D) ∝ P(B | A) P(C | B)")
    assert "total probability" not in text and "differ by a factor" in text


def test_a_counterexample_says_that_it_leaves_the_given_numbers():
    assert "To see it fail with other numbers" in page("A -> B; P(A) = 0.5; P(B | A) = 0.2; P(B | ~A) = 0.2; A _|_ B")


def test_prose_between_a_part_and_its_question_opens_the_solution():
    text = 'A -> B -> C; exercise; part "Can we drop it?"\n>> Yes, for this reason.\nA _|_ C | B'
    assert "Yes, for this reason. Here A ⫫ C | B holds." in page(text)
    assert "**Yes,** for this reason." in page(text, "markdown")
    assert "for this reason" not in page(text, questions_only=True)

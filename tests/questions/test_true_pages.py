"""The sentences around a right answer are true too."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bnsym.document.options import Options
from bnsym.explain.paths import Survey
from bnsym.graphs.dag import Dag
from bnsym.session import Session

PAIR = "A -> B; P(A) = 0.3; P(B | A) = 0.6; P(B | ~A) = 0.2\n"
LONG = "node X0; P(X0) = 0.5\n" + "".join(
    f"X{i} -> X{i + 1}; P(X{i + 1} | X{i}) = 0.9; P(X{i + 1} | ~X{i}) = 0.2\n" for i in range(80)
)
BOTH = pytest.mark.parametrize("questions_only", [False, True])


def page(text, **options):
    session = Session()
    session.run(text)
    return " ".join(session.sheet().to("text", Options(width=2000, **options)).split())


@pytest.mark.parametrize(
    "question", ["P(+Y | do(+X), +W)", "compare P(+Y | do(+X), +W), P(+Y)", "sensitivity P(+Y | do(+X), +W)"]
)
def test_an_independence_of_the_cut_graph_is_called_so(question):
    text = page("W -> X <- U; U -> Y\n" + question)
    assert text.count("Y ⫫ W | X") == text.count("Y ⫫ W | X in the graph with the edges into X cut") > 0


def test_a_node_may_be_barren_only_in_the_cut_graph():
    assert "W is not an ancestor of the query in the graph with the edges into X cut" in page(
        "W -> X -> Y -> Z; P(+Z | do(+X))"
    )
    assert "V is not an ancestor of the query, so" in page("X -> Y -> Z -> V; P(+Z | do(+X))")


def test_a_table_that_cancels_is_not_said_to_be_blocked():
    assert "The table of A, whose entries cancel" in page(PAIR + "sensitivity P(+B | +A)")


@BOTH
def test_a_what_if_comes_before_an_independence(questions_only):
    text = page(PAIR + "P(+B)\nP(B | A) = 0.2\nA _|_ B", questions_only=questions_only)
    assert "let P(+b | +a) = 0.2. 2. Is" in text


def test_a_lone_solution_has_the_tables_only_if_it_speaks_of_them():
    assert "0.6" in page(PAIR + "A _|_ B")
    assert "0.6" not in page(PAIR + "node C; P(C) = 0.5; A _|_ C")


@pytest.mark.parametrize("question", ["P(+X80)", "X0 _|_ X1"])
@pytest.mark.parametrize("before", ["P(+X1)", "P(+X80)"])
def test_a_what_if_is_stated_where_the_tables_are_too_large(before, question):
    assert "let P(+x₀) = 0.25. 2." in page(f"{LONG}{before}\nP(X0) = 0.25\n{question}", detail="brief")


@BOTH
@pytest.mark.parametrize("other", ["equivalent Fork", "imap for Fork", "trios"])
def test_an_exercise_returns_to_its_network(other, questions_only):
    sheet = f"network Fork; A <- B -> C\nnetwork Chain; A -> B -> C\njoint; {other}; blanket A; parameters"
    text = page(sheet, questions_only=questions_only)
    assert text.count("Return to") == 1
    assert text.partition("Return to the network Chain. A → B → C ")[2].partition(" ")[2].startswith("Find the Markov")


@BOTH
@pytest.mark.parametrize(
    ("later", "said"),
    [
        ("node A, B; A _|_ B", "the network Two, which has no edges"),
        ("check P(A, B) = P(A) P(B)", "no graph is given"),
        ("assume A _|_ B; states A: x, y; B _|_ A", "no graph is given"),
        (LONG + "X0 _|_ X1", "Now consider the network Two"),
    ],
    ids=["no edges", "no nodes", "assumptions", "large"],
)
def test_an_earlier_network_is_not_left_standing(later, said, questions_only):
    assert said in page(f"A -> B; joint\nnetwork Two\n{later}", questions_only=questions_only)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("P(A) = 0.3", "P(+a) = 0.3"),
        ("P(B | ~A) = 1/5 = 0.2", "P(+b | −a) = 1/5 = 0.2"),
        ("q = P(B | A)", "q = P(+b | +a)"),
        ("P(G=low | B) = 0.5", "P(G=low | +b) = 0.5"),
        ("P(G) = 1/2", "P(g) = 1/2"),
        ("P(A, B) = P(A) P(B | A)", "P(a, b) = P(a) P(b | a)"),
        ("sum[A] P(A) = 1", "∑_a P(a) = 1"),
    ],
)
def test_an_entry_in_prose_keeps_its_states(typed, shown):
    assert page(f"{PAIR}B -> G; states G: low, high\n> So `{typed}`.") == f"So {shown}."


@pytest.mark.parametrize(
    "question", ["P(A)", "P(+A | B)", "P(B | ~A)", "P(B | A)", "P(B | do(+A))", "A _|_ B", "sensitivity P(+A)"]
)
def test_an_observation_that_is_not_used_is_named(question):
    text = page(f"{PAIR}observe A=true; {question}")
    assert "The observation of +a is not used here, as the question itself names A." in text


@pytest.mark.parametrize("question", ["P(B)", "P(B | A=true)", "B _|_ C | A", "parameters"])
def test_nothing_is_said_of_an_observation_that_is_used_or_cannot_matter(question):
    assert "not used" not in page(f"{PAIR}node C; observe +A; {question}")


@given(st.sets(st.sampled_from(list(itertools.combinations("ABCDEF", 2))), max_size=7), st.permutations("ABCDEF"))
def test_paths_are_counted_only_if_they_are_all_there(edges, nodes):
    x, y = nodes[:2], nodes[2:4]
    walks = [[v] for v in x]
    for walk in walks:
        walks += [[*walk, v] for v in nodes if v not in walk and tuple(sorted((v, walk[-1]))) in edges]
    survey = Survey(Dag({v: sorted(a for a, b in edges if b == v) for v in "ABCDEF"}), x, y, [], 100)
    assert survey.has_longer == (sum(walk[-1] in y for walk in walks) > len(survey.paths))


def test_a_path_between_sets_is_not_called_the_only_one():
    assert "Every path contains B → C → D, which is blocked" in page("A -> B -> C -> D; A, B _|_ D | C by paths")
    assert "The only path" in page("B -> C -> D; node A; A, B _|_ D | C by paths")


def test_a_path_through_a_constant_is_accounted_for():
    assert "K has only one state" in page("A -> K <- B; states K: only; A _|_ B")


@pytest.mark.parametrize(
    ("question", "apart"),
    [
        ("X[1] _|_ X[n]", ""),
        ("let n = 4; X[1] _|_ X[4]", ""),
        ("let n = 4; X[2] _|_ X[4]", "X₂ and X₃"),
        ("let n = 4; X[1] _|_ X[2] | X[4]", "X₂ and X₄"),
        ("let n = 4; P(X[4] | X[2]) = P(X[4])?", "X₂ and X₃"),
    ],
)
def test_a_counterexample_says_where_it_leaves_a_shared_table(question, apart):
    chain = "X[t-1] -> X[t] for t in 2..n\n"
    shared = page(f"{chain}shared X\n{question}")
    assert f"Here {apart} do not share a table" in shared if apart else "do not share" not in shared
    assert "do not share" not in page(chain + question)

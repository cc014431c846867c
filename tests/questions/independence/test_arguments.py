"""Which argument an independence gets, and that each one is true."""

import itertools
import json
from fractions import Fraction

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bnsym
from bnsym.document import maths
from bnsym.document.findings import Earlier, Factorization
from bnsym.document.options import DETAILS, Options
from bnsym.errors import BnsymError
from bnsym.explain import single_values
from bnsym.explain.independence import Account
from bnsym.graphs.separation import last_blocks, separated
from bnsym.kernel.evaluation import states_of
from bnsym.kernel.independence import Independence
from bnsym.provers import dependence
from bnsym.questions.independence import IndependenceAnswer
from tests.reference import Joint, disjoint_sets, graph, networks

FEVER = "F -> T, S; A -> S -> H, N"
GRADES = """M -> G <- B; P(M) = 0.1; P(B) = 0.5
P(G | M, B) = 0.9; P(G | M, ~B) = 0.8; P(G | ~M, B) = 0.6; P(G | ~M, ~B) = 0.1"""
randoms = st.randoms(use_true_random=True)


def page(sheet, question, **options):
    return " ".join(bnsym.parse(sheet).ask(question).to("text", width=400, **options).split())


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("F _|_ A", "Yes. The only path, F → S ← A, is blocked at the collider S, as neither S nor any descendant"),
        ("F _|_ A | T", "blocked at the collider S, as neither S nor any descendant of it is observed."),
        ("T _|_ N | S", "is blocked at S, the observed middle of a chain."),
        (
            "F _|_ A | H",
            "Not in general. The path F → S ← A is open, since the collider S has the observed descendant H.",
        ),
        (
            "N _|_ F, T | S",
            "Given its parent S, the node N is independent of its non-descendants, which include F and T (the local",
        ),
        (
            "F, T, A, H _|_ N | S",
            "Given its parent S, the node N is independent of its non-descendants (the local Markov property).",
        ),
        ("F _|_ H, N | T, S, A", "{A, S, T} is the Markov blanket of F: its children S and T, and its co-parent A"),
        ("N _|_ F, T | S by paths", "Every path contains N ← S ← F, which is blocked at S"),
    ],
)
def test_the_shortest_reason_is_all_that_brief_has(question, reason):
    text = page(FEVER, question, detail="brief")
    assert reason in text
    assert "P(" not in text


def test_a_few_paths_are_named_and_many_by_where_they_stop():
    both = page("A -> B, C; B, C -> D; A -> E", "B _|_ C | A, E by paths", detail="brief")
    assert "Both paths are blocked: B ← A → C at A, the observed middle of a fork; B → D ← C at the unobserved" in both
    many = page("X -> A, B, C, D, E; A, B, C, D, E -> M -> Y; Y, A -> Z", "X _|_ Y | M by paths", detail="brief")
    assert "Every path is blocked at M, the observed middle of a chain; or at the collider Z" in many


@settings(max_examples=300)
@given(networks(most=8, least=4), randoms)
def test_every_path_is_blocked_at_a_node_that_is_named(network, rng):
    x, y, z = disjoint_sets(rng, network)
    if not separated(network.dag, x, y, z):
        return
    dag, stops = graph(network), last_blocks(network.dag, x, y, z)

    def blocks(a, v, b):
        if dag.has_edge(a, v) and dag.has_edge(b, v):
            return not ({v} | nx.descendants(dag, v)) & set(z)
        return v in z

    for start, end in itertools.product(x, y):
        for path in nx.all_simple_paths(dag.to_undirected(), start, end):
            assert any(v in stops and blocks(a, v, b) for a, v, b in zip(path, path[1:], path[2:]))


@settings(max_examples=300)
@given(networks(), randoms)
def test_a_property_is_cited_only_where_the_claim_holds(network, rng):
    x, y, z = disjoint_sets(rng, network)
    if Account(network, Independence(x, y, z), Options()).by_a_property():
        assert nx.is_d_separator(graph(network), set(x), set(y), set(z))


@pytest.mark.parametrize(
    ("question", "verdict"),
    [
        ("F, T _|_ N | S", ", by (c)."),
        ("N _|_ T | S", ", by (c) and decomposition."),
        ("N _|_ T | S, F", ", by (c) and weak union."),
        ("N _|_ A | S", None),
        ("prove N _|_ T | S", None),
        ("N _|_ T | S by algebra", None),
    ],
)
def test_an_earlier_part_settles_what_it_implies(question, verdict):
    options = Options(earlier=(Earlier("(c)", Independence(["N"], ["F", "T"], ["S"])),))
    answer = bnsym.parse(FEVER).ask(question)
    words = "".join(part for part in answer.verdict(options) if isinstance(part, str))
    assert words == verdict if verdict else "(c)" not in words
    assert (len(list(answer.working(options))) == 1) == bool(verdict)


def test_the_factorization_and_the_sum_that_is_one_are_shown():
    text = page("A -> B -> C", "A _|_ C | B")
    assert "The joint distribution is P(a, b, c) = P(a) P(b | a) P(c | b). Summing over c," in text
    assert "P(a, b) = P(a) P(b | a) ∑_c P(c | b)" in text and "╰────┬─────╯" in text


def test_the_factorization_is_stated_once():
    answer, known = bnsym.parse(FEVER).ask("T _|_ N | S"), Options(earlier=(Earlier("(a)", Factorization()),))
    assert Factorization() in list(answer.findings(Options()))
    assert len(list(answer.working(known))) == len(list(answer.working(Options()))) - 2


def test_on_a_large_network_one_sum_to_one_stands_for_the_rest():
    text = page(" -> ".join(f"X{i}" for i in range(30)), "X0 _|_ X2 | X1")
    assert "from the leaves up, as in ∑_{x₂₉} P(x₂₉ | x₂₈) = 1." in text


def test_show_that_is_not_answered_yes():
    assert "Yes" not in page(FEVER, "prove F _|_ A")
    assert "The claim is false." in page(FEVER, "prove F _|_ A | S")


def test_a_counterexample_takes_two_sentences():
    expected = (
        "For example, let A be a fair coin, let B copy A, and let C copy B. "
        "Then P(C = true | A = true) = 1, but P(C = true | A = false) = 0."
    )
    assert expected in page("A -> B -> C", "A _|_ C")


def test_dependence_is_shown_in_the_sheets_own_numbers():
    for detail in DETAILS:
        text = page(GRADES, "M _|_ B | G", detail=detail)
        assert "No. The path" in text and "1/7" in text and "8/17" in text and "coin" not in text
    assert "0.1 · 0.9 + 0.9 · 0.6" in page(GRADES, "M _|_ B | G")


@settings(max_examples=150)
@given(networks(most=5, zeros=True), randoms)
def test_the_two_probabilities_that_are_contrasted_do_differ(network, rng):
    x, y, z = disjoint_sets(rng, network)
    answer, joint = IndependenceAnswer(network, x, y, z), Joint(network)
    found = dependence.contrast(network, answer.statement, x[0], y[0])
    assert (found is None) == bool(answer.holds_in_tables)
    values = set()
    for p in found or ():
        value = joint.probability(states_of(p.event + p.given)) / joint.probability(states_of(p.given))
        values.add(value)
        if line := single_values.worked(network, p, Options(digits=12)):
            *_, last = line.items[-1].items
            shown = last.text if isinstance(last, maths.Numeral) else f"{last.top.text}/{last.bottom.text}"
            assert Fraction(shown) == pytest.approx(value)
    assert len(values) == (2 if found else 0)
    assert answer.to("text")


def test_each_method_gives_its_own_argument_and_the_same_json():
    pages = {method: page(FEVER, f"T _|_ N | S by {method}") for method in ("paths", "algebra", "moralization")}
    assert ["blocked" in text for text in pages.values()] == [True, False, False]
    assert ["∎" in text for text in pages.values()] == [False, True, False]
    assert ["moral" in text for text in pages.values()] == [False, False, True]
    for method in pages:
        (record,) = json.loads(bnsym.parse(FEVER).ask(f"T _|_ N | S by {method}").to("json"))["answers"]
        assert record["kind"] == "independence" and record["holds"] and record["derivation"]


def test_by_is_still_a_name_and_a_symbol():
    assert bnsym.parse("by -> paths -> C").ask("by _|_ C | paths by paths").holds
    assert not bnsym.parse("A -> by").ask("A _|_ by by algebra").holds
    assert str(bnsym.parse("node A; P(A) = by").ask("P(+A)").value) == "by"


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("F _|_ A by magic", "The methods are paths, markov, algebra, moralization."),
        ("blanket F by paths", "no method paths"),
    ],
)
def test_a_method_that_does_not_apply_is_refused(question, message):
    with pytest.raises(BnsymError, match=message):
        bnsym.parse(FEVER).ask(question)


def test_a_set_is_in_a_natural_order():
    assert maths.in_natural_order(["X10", "b", "X2", "A"]) == ["A", "b", "X2", "X10"]


def test_a_proof_that_is_asked_for_states_its_goal():
    goal = "we must show that P(c | a, b) = P(c | b): once B is known, learning A tells us nothing more about C."
    assert goal in page("A -> B -> C", "prove A _|_ C | B")
    assert "we must show" not in page("A -> B -> C", "A _|_ C | B")


def test_many_sums_that_are_one_are_named_in_their_order():
    text = page("A -> B -> C -> D -> E -> F -> G -> H", "A _|_ C | B")
    assert "The sums over h, g, f, e and d are one, taken in that order: first ∑_h P(h | g) = 1" in text


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("A _|_ C | B", "Yes. In the topological order (A, B, C, D), the node C has predecessors {A, B}"),
        ("A _|_ C | D", "{D} is not the set of parents of A or of C. By d-separation, the path A → B → C is open"),
        ("A _|_ C", "as they say nothing of the descendants of A."),
    ],
)
def test_the_markov_property_is_used_or_said_not_to_apply(question, reason):
    assert reason in page("A -> B -> C -> D", f"{question} by markov")

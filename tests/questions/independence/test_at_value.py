"""An independence given a particular value, against the whole joint distribution."""

import itertools
import json

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bnsym.document.options import DETAILS, Options
from bnsym.errors import BnsymError
from bnsym.model.network import Network
from bnsym.session import Session
from tests.certificates.documents import answers, finding
from tests.reference import Joint, disjoint_sets, graph, networks

randoms = st.randoms(use_true_random=True)
GATE = "A, C -> B -> D\nP(B | A, C) = 0.3; P(B | ~A, C) = 0.3; P(B | A, ~C) = 0.9; P(B | ~A, ~C) = 0.2\n"
NOISY_OR = "A -> C <- B\nP(C | A, B) = 1 - q*r; P(C | A, ~B) = 1 - q; P(C | ~A, B) = 1 - r; P(C | ~A, ~B) = 0\n"


def drawn(rng, network):
    x, y, z = disjoint_sets(rng, network)
    if not z:
        return None
    values = {v: rng.choice(network.states[v]) for v in z[: rng.randint(1, len(z))]}
    condition = ", ".join(f"{v}={values[v]}" if v in values else v for v in z)
    return x, y, z, values, f"{', '.join(x)} _|_ {', '.join(y)} | {condition}"


def solved(network, question):
    """Its JSON. Every level of detail can be written, its certificate holds, and the opposite verdict is refused."""
    session = Session(network)
    session.run(question)
    assert all(session.sheet().to("text", Options(detail)) for detail in DETAILS)
    (answer,) = json.loads(session.sheet().to("json", Options(certificates=True)))["answers"]
    assert not finding(answer).is_refused
    if "certificate" in answer:
        assert finding(answer | {"holds": not answer["holds"]}).is_refused
    return answer


def page(text, detail="normal"):
    session = Session()
    session.run(text)
    return " ".join(session.sheet().to("text", Options(detail, width=400)).split())


def with_repeated_rows(rng, network):
    """Some tables ignore their other parents when the first has its first state."""
    for v, parents in network.parents.items():
        if parents and rng.random() < 0.7:
            first, *others = (key for key in network.keys(v) if key[0] == network.states[parents[0]][0])
            for key in others:
                network.set_row(v, key, network.tables[v][first])
    return network


@settings(max_examples=250)
@given(networks(5, least=3, zeros=True, states=(2, 2, 2, 3, 1)), randoms)
def test_the_verdict_in_numbers(network, rng):
    claim = drawn(rng, network)
    if claim is None:
        return
    x, y, z, values, question = claim
    p = Joint(with_repeated_rows(rng, network)).probability
    if not p(values):
        with pytest.raises(BnsymError, match="probability zero"):
            solved(network, question)
        return

    def each(some):
        choices = ([values[v]] if v in values else network.states[v] for v in some)
        return [dict(zip(some, states)) for states in itertools.product(*choices)]

    cases = itertools.product(each(x), each(y), each(z))
    expected = all(p(a | b | c) * p(c) == p(a | c) * p(b | c) for a, b, c in cases)
    answer = solved(network, question)
    assert (answer["holds"], answer["values"]) == (expected, values)
    assert expected or "certificate" in answer


@settings(max_examples=150)
@given(networks(7, least=3), randoms)
def test_with_no_tables_the_graph_decides(network, rng):
    if claim := drawn(rng, network):
        x, y, z, values, question = claim
        answer = solved(Network.of(network.parents, network.states), question)
        assert answer["holds"] == nx.is_d_separator(graph(network), set(x), set(y), set(z))
        assert answer["holds"] or values.items() <= answer["counterexample"]["at"].items()


@pytest.mark.parametrize(
    ("sheet", "holds", "shown"),
    [
        (GATE + "A _|_ D | +C", True, "P(+b | +a, +c) = P(+b | −a, +c) = 0.3. Without the edge A → B"),
        (GATE + "A _|_ B | C=false", False, "No. In these tables P(+b | +a, −c) ="),
        (GATE + "A _|_ D | ~B, C", True, "at every value of B"),
        (GATE + "observe C=true; A _|_ B | ~D", True, "Is A ⫫ B | −d, +c?"),
        (GATE + "prove A _|_ B | ~C", False, "The claim is false."),
        (NOISY_OR + "A _|_ B | ~C", True, "the same for every value of B"),
        (NOISY_OR + "A _|_ B | +C", False, "Not in general."),
        ("A, C -> B; P(B | A, C) = p; P(B | ~A, C) = p; A _|_ B | +C", True, "= p."),
        ("A, C -> B; P(B | A, C) = p; P(B | ~A, C) = q; A _|_ B | +C", False, "= p, but"),
        ("A, C -> B; P(B | A, C) = 0.3; A _|_ B | +C", False, "the tables allow P(+b | +a, +c)"),
        ("A -> C <- B; C -> D; A _|_ B | ~D", False, "let D copy C. Then P(A = true | B = true, D = false)"),
    ],
)
def test_the_page_shows_why(sheet, holds, shown):
    assert solved(Network(), sheet)["holds"] is holds
    assert shown in page(sheet)


def test_an_observation_alone_is_about_the_variable():
    (answer,) = answers(GATE + "observe C=true; A _|_ B")
    assert (answer["kind"], answer["holds"]) == ("independence", False)


def test_a_certificate_is_bound_to_its_value():
    for sheet in (GATE + "A _|_ B | +C", GATE + "A _|_ B | ~C"):
        (answer,) = answers(sheet)
        other = {"true": "false", "false": "true"}[answer["values"]["C"]]
        assert finding(answer).is_certified and finding(answer | {"values": {"C": other}}).is_refused


def test_prose_typesets_it():
    assert page("> Is `A _|_ B | C=false, D`?\n" + GATE + "joint").startswith("Is A ⫫ B | −c, D?")


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        (GATE + "P(C) = 0; A _|_ B | +C", "probability zero"),
        (GATE + "A _|_ B | +A", "A appears twice"),
        (GATE + "A _|_ B | C=maybe", "maybe"),
        (GATE + "A _|_ B | C=true by paths", "no choice of method"),
        (GATE + "moralize A _|_ B | +C", "moralize takes variables"),
        ("assume A _|_ B | +C", "assume takes variables"),
        ("assume A _|_ B | C; A _|_ B | +C", "after assume"),
    ],
)
def test_what_is_refused(sheet, cause):
    with pytest.raises(BnsymError, match=cause):
        page(sheet)

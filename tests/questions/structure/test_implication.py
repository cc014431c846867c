import itertools
import json
import random
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bnsym
from bnsym.document.options import Options
from bnsym.kernel.terms import Index
from bnsym.session import Session
from tests.certificates.documents import finding
from tests.reference import Joint


def asked(assumptions, claim, positive=False):
    return bnsym.parse("\n".join(f"assume {a}" for a in [*assumptions, *["positive"] * positive])).ask(claim)


def written(statement):
    x, y, z = (", ".join(sorted(part)) for part in statement)
    return f"{x} _|_ {y} | {z or '{}'}"


def random_statement(rng, names):
    while True:
        places = [rng.choice("xyzz-") for _ in names]
        x, y, z = (frozenset(v for v, place in zip(names, places) if place == part) for part in "xyz")
        if x and y:
            return x, y, z


def closure(statements, positive):
    known = set(statements)
    while True:
        new = {(y, x, z) for x, y, z in known}
        new |= {(x, y - {v}, z | more) for x, y, z in known if len(y) > 1 for v in y for more in (set(), {v})}
        for (x, y, z), (x2, w, z2) in itertools.product(known, repeat=2):
            if x == x2 and z2 == z | y:
                new.add((x, y | w, z))
            if positive and x == x2 and w <= z and z2 == (z - w) | y:
                new.add((x, y | w, z - w))
        if new <= known:
            return known
        known |= new


def holds_in(distribution, statement):
    rows = [(dict(zip(distribution["variables"], row["values"])), Fraction(row["p"])) for row in distribution["rows"]]
    x, y, z = (part.intersection(distribution["variables"]) for part in statement)
    for values in itertools.product((0, 1), repeat=len(x | y | z)):
        at = dict(zip(x | y | z, values))
        p = [sum(p for row, p in rows if all(row[v] == at[v] for v in some)) for some in (x | y | z, z, x | z, y | z)]
        if p[0] * p[1] != p[2] * p[3]:
            return False
    return True


@settings(max_examples=400)
@given(st.randoms(use_true_random=True), st.booleans())
def test_yes_is_the_closure_and_no_has_a_true_counterexample(rng, positive):
    names = "ABCDE"[: rng.randint(3, 5)]
    assumptions = [random_statement(rng, names) for _ in range(rng.randint(1, 5))]
    implied = closure(assumptions, positive)
    claim = rng.choice(sorted(implied, key=written)) if rng.random() < 0.4 else random_statement(rng, names)
    answer = asked(map(written, assumptions), written(claim), positive)
    (record,) = json.loads(answer.to("json"))["answers"]
    assert (record["holds"] is True) == (claim in implied)
    if record["holds"] is False:
        example = record["distribution"]
        assert all(holds_in(example, assumption) for assumption in assumptions)
        assert not holds_in(example, claim)
        assert not positive or len(example["rows"]) == 2 ** len(example["variables"])
    for detail in ("brief", "normal", "full"):
        assert {True: "Yes.", False: "No.", None: "Undecided."}[answer.holds] in answer.to("text", detail=detail)
    assert not finding(json.loads(answer.to("json", certificates=True))["answers"][0]).is_refused


@pytest.mark.parametrize(
    ("assumptions", "claim", "in_general", "if_positive"),
    [
        (["X _|_ Y"], "X _|_ Y | Z", False, False),
        (["X _|_ Y | Z"], "X _|_ Y", False, False),
        (["X _|_ Y", "X _|_ Z"], "X _|_ Y, Z", False, False),
        (["X _|_ Y", "Y _|_ Z"], "X _|_ Z", False, False),
        (["X _|_ Y | Z", "X _|_ Z | Y"], "X _|_ Y, Z", False, True),
        (["X _|_ Y | Z, W", "X _|_ W | Z, Y"], "X _|_ Y, W | Z", False, True),
        (["X _|_ Y | Z", "X _|_ W | Y"], "X _|_ W | Z", False, False),
        (["X _|_ Y | Z", "X, Y _|_ W | Z"], "X _|_ Y, W | Z", True, True),
        (["X _|_ Y, W | Z", "Y _|_ W | Z"], "X, W _|_ Y | Z", True, True),
        (["X _|_ Y | Z", "X _|_ Y | W"], "X _|_ Y | Z, W", False, False),
        (["A _|_ C | B, D", "B _|_ D | A, C"], "A _|_ C | B", False, False),
        (["C _|_ A | B", "D _|_ A, B | C", "E _|_ A, B, C | D"], "A, B _|_ D, E | C", True, True),
        (["C _|_ A | B", "D _|_ A, B | C", "E _|_ A, B, C | D"], "A _|_ E", False, False),
        (["A _|_ B", "D _|_ A, B | C"], "A _|_ B | D", False, False),
        # True, but past the axioms (Studený).
        (["A _|_ B | C", "A _|_ C | D", "A _|_ D | B"], "A _|_ B | D", None, None),
    ],
)
def test_textbook_cases(assumptions, claim, in_general, if_positive):
    assert [asked(assumptions, claim, positive).holds for positive in (False, True)] == [in_general, if_positive]


def test_two_coins_and_their_xor():
    example = asked(["X _|_ Y"], "X _|_ Y | Z").distribution
    assert example.variables == ("X", "Y", "Z")
    assert example.weights == dict.fromkeys([(0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 0)], Fraction(1, 4))


def test_only_a_refuted_claim_fails():
    assert [asked(["X _|_ Y, W"], claim).failed for claim in ("prove X _|_ Y", "prove Y _|_ W", "Y _|_ W")] == [
        False,
        True,
        False,
    ]


def test_a_constant_is_never_a_coin():
    assert bnsym.parse("node Z; states Z: only; assume X _|_ Y").ask("X _|_ Y | Z").holds is not False


def test_an_exercise_states_the_assumptions_and_no_more():
    text = asked(["X _|_ Y | Z", "X _|_ Z | Y"], "X _|_ Y", positive=True).to("text", questions_only=True)
    assert "X ⫫ Z | Y" in text and "positive" in text
    assert "intersection" not in text


AXIOMS = {
    "symmetry": (["X _|_ Y, W | Z"], "Y, W _|_ X | Z"),
    "decomposition": (["X, U _|_ Y, W, V | Z"], "X, U _|_ Y | Z"),
    "weak union": (["X _|_ Y, W, V"], "X _|_ Y, V | W"),
    "contraction": (["X _|_ Y | Z", "X _|_ W | Y, Z"], "X _|_ Y, W | Z"),
    "intersection": (["X _|_ Y | W, Z", "X _|_ W | Y, Z"], "X _|_ Y, W | Z"),
}
# Graphs whose distributions have the premises.
GRAPHS = {
    "symmetry": "Z -> X, Y, W; Y -> W",
    "decomposition": "Z -> X, U, Y, W, V; X -> U; Y -> W, V; W -> V",
    "weak union": "node X; Y -> W, V; W -> V",
    "contraction": "Z -> X, Y, W; Y -> W",
    "intersection": "Z -> X, Y, W; Y -> W",
}


def proved(axiom):
    assumptions, claim = AXIOMS[axiom]
    return asked(assumptions, f"prove {claim}", positive=axiom == "intersection")


def certified(axiom):
    return json.loads(proved(axiom).to("json", certificates=True))["answers"][0]


@pytest.mark.parametrize("axiom", AXIOMS)
@pytest.mark.parametrize("detail", ["brief", "normal", "full"])
def test_an_axiom_is_proved_from_the_definition(axiom, detail):
    text = proved(axiom).to("text", detail=detail, width=200)
    assert f"This is the {axiom} property." in text and "By definition" in text and text.count("∎") == 1
    assert "Yes" not in text and f"{axiom}, from" not in text


@pytest.mark.parametrize("axiom", AXIOMS)
def test_each_line_of_an_axioms_proof_has_the_same_value(axiom):
    network = bnsym.parse(GRAPHS[axiom]).ask("joint").network.copy()
    rng = random.Random(axiom)
    for v in network.parents:
        for key in network.keys(v):
            p = Fraction(rng.randint(1, 99), 100)
            network.set_row(v, key, (p, 1 - p))
    lines = proved(axiom).fields(Options())["steps"][-1]["derivation"].lines
    at = {Index(v): network.states[v][0] for v in network.parents}
    assert len(lines) >= 3 and len({Joint(network).value(line.term, at, ()) for line in lines}) == 1


def test_full_detail_has_the_algebra_of_each_axiom_used():
    answer = asked(AXIOMS["contraction"][0], "X _|_ Y | W, Z")
    assert [answer.to("text", detail=detail).count("∎") for detail in ("brief", "normal", "full")] == [0, 0, 2]


@pytest.mark.parametrize("axiom", AXIOMS)
def test_the_algebra_is_replayed_with_only_its_premises_assumed(axiom):
    assert not finding(certified(axiom)).is_refused
    for other in AXIOMS.keys() - {axiom}:
        answer, borrowed = certified(axiom), certified(other)
        (algebra,) = borrowed["certificate"]["algebra"].values()
        answer["certificate"]["algebra"] = dict.fromkeys(answer["certificate"]["algebra"], algebra)
        answer["steps"][-1]["derivation"] = borrowed["steps"][-1]["derivation"]
        assert "the algebra of step" in finding(answer).text and finding(answer).is_refused
    answer = certified(axiom)
    answer["steps"][-1]["derivation"]["lines"][1]["term"] = {"value": "1"}
    assert finding(answer).is_refused


def test_the_assumptions_are_stated_under_the_lecturers_own_wording():
    page = Session()
    page.run('assume X _|_ Y, W\nexercise "Axioms"\npart "Can W be dropped?"\nX _|_ Y')
    assert "X ⫫ {Y, W}" in page.sheet().to("text", Options(questions_only=True))

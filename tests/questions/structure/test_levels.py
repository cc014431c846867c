"""Brief is a verdict with its reason, each level has more than the last, and a question has one figure."""

import pytest

import bnsym
from bnsym.document.blocks import Figure, Gallery, Paragraph, Steps, Table
from bnsym.document.options import DETAILS, Options

CLINIC = "A -> T -> E -> X; S -> L -> E -> D; S -> B -> D"
TWO = "network Old; A -> C <- B; C -> D; network New; "
CAUSES = "U -> X, Z; V -> Z, Y; Z -> X, Y; X -> Y"
CHAIN = "A -> B -> C"


def text(sheet, question, detail):
    return " ".join(bnsym.parse(sheet).ask(question).to("text", detail=detail, width=400).split())


@pytest.mark.parametrize(
    ("sheet", "question", "reason"),
    [
        (CLINIC, "separate T from D", "{B, E}, {E, L} and {E, S}. Each blocks both paths"),
        (CLINIC, "separated from T | S", "Only B and L. Every path from T to them is blocked."),
        (CLINIC, "paths T to B | E", "Of the two paths, one is open: T → E ← L ← S → B."),
        (CLINIC, "parameters", "1 + 2 + 1 + 2 + 4 + 2 + 2 + 4 = 18"),
        (CLINIC, "moralize", "B — E (parents of D)"),
        (CLINIC, "moralize T _|_ S | D", "T — L — S"),
        (CLINIC, "cpdag", "which forces E → X"),
        ("A -> C <- B", "imap C, B, A", "lacks B — A. It has 7 free parameters, against 6"),
        (TWO + "A -> C -> B, D", "equivalent Old", "A → C ← B is a v-structure in Old, and not in New"),
        (
            TWO + "A -> C -> B, D",
            "imap for Old",
            "It lacks the v-structure A → C ← B, which Old has. It asserts A ⫫ B",
        ),
        (TWO + "C -> A, B, D; A -> B", "imap for Old", "follows from D ⫫ {A, B} | C, which holds in Old too"),
        (CAUSES, "backdoor X to Y", "{U, Z} and {V, Z}. Each contains no descendant of X"),
        (CAUSES, "backdoor X to Y | Z", "X ← U → Z ← V → Y is open"),
        (CHAIN, "P(C | A) = sum[B] P(C | B) P(B | A)?", "because C ⫫ A | B: the only path"),
        (CHAIN, "P(A | B) = P(B | A) / P(B)?", "The prior P(a) is missing."),
        (CHAIN, "P(A, C) = P(A) P(C)?", "A → B → C is open"),
    ],
)
def test_the_levels(sheet, question, reason):
    brief, normal, full = (bnsym.parse(sheet).ask(question).section(Options(detail)) for detail in DETAILS)
    assert reason in text(sheet, question, "brief")
    assert not any(isinstance(block, Paragraph | Table | Steps) for block in brief.blocks)
    assert len(brief.blocks) < len(normal.blocks) <= len(full.blocks)
    assert len([block for block in normal.blocks if isinstance(block, Figure | Gallery)]) <= 1


@pytest.mark.parametrize("claim", ["P(A, C | B) = P(A | B) P(C | B)", "P(A, B) = P(A | B) P(B)", "1/2 = 0.5"])
def test_show_that_is_not_answered_yes(claim):
    page = text(CHAIN, f"prove {claim}", "normal")
    assert "Yes" not in page and page.count("∎") <= 1


def test_full_detail_names_every_set():
    chain = " -> ".join(f"X{i}" for i in range(1, 15))
    assert "{X₉}, {X₁₀}, {X₁₁}, {X₁₂} and {X₁₃}." in text(chain, "separate X1 from X14", "full")
    assert "among them {X₂}, {X₃} and {X₄}." in text(chain, "separate X1 from X14", "normal")


def test_arrows_that_meet_from_adjacent_nodes_are_no_v_structure():
    page = text("network Old; A -> B -> C; A -> C; network New; A -> C -> B; A -> B", "equivalent Old", "normal")
    assert "A → C ← B in Old and A → B ← C in New are not v-structures" in page


def test_a_counterexample_has_its_tables_only_at_full_detail():
    claim = "P(C | A) = sum[B] P(C | B) P(B)?"
    assert "P(+c | −b) = 1/2. At +a and +c, the left side is then 11/25" in text(CHAIN, claim, "normal")
    assert ["P(a, b, c)" in text(CHAIN, claim, detail) for detail in DETAILS] == [False, False, True]


def test_later_answers_cite_what_these_have_shown():
    page = text(CLINIC, "separated from T | S; T _|_ B | S; P(T, L | S) = P(T | S) P(L | S)?", "normal")
    assert page.count("by question 1 and decomposition") == 2 and "∎" not in page

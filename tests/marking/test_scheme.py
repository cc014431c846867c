"""What each kind of answer earns. The values were worked out on paper."""

from fractions import Fraction
from functools import cache

import pytest

from bnsym.marking import scheme
from bnsym.session import Session

# P(+B) = 0.48, P(+A | +B) = 1/8, P(+C) = 0.484 and P(+B | +C) = 108/121
CHAIN = "A -> B -> C; P(A) = 0.3; P(B | A) = 0.2; P(B | ~A) = 0.6; P(C | B) = 0.9; P(C | ~B) = 0.1\n"
DIAMOND = "A -> B -> D; A -> C -> D; D -> E\n"
FORK = "Z -> X -> Y; Z -> Y; P(Z) = 0.5; P(X | Z) = 0.8; P(X | ~Z) = 0.4\n"
FORK += "P(Y | X, Z) = 0.9; P(Y | X, ~Z) = 0.3; P(Y | ~X, Z) = 0.2; P(Y | ~X, ~Z) = 0.1\n"
SYMBOLIC = "X -> Y; P(X) = p; P(Y | X) = 0.9; P(Y | ~X) = 0.1\n"
BAYES = "P(+A | +B) = P(+B | +A) P(+A) / P(+B)"
SCALED = "P(A | +B) ∝ P(A) P(+B | A) = <0.06, 0.42>"

DAYS = "X[t-1] -> X[t] for t in 2..n; P(X[t] | X[t-1]) = 0.9; P(X[t] | ~X[t-1]) = 0.2; let n = 3\n"

RIGHT = {
    DAYS + "P(+X[2..3] | +X[1])": ["P(X[2..n] = (true, true) | +X[1]) = 0.81", "P(+x₂, +x₃ | +x₁) = 0.9 · 0.9 = 0.81"],
    CHAIN + "A _|_ C | B": [
        "yes", "Yes.", "**Yes**", "y", "True", "yes ((", "Yes, no path is open.", "They are independent.",
        "C _|_ A | B: yes", "B blocks the only path, so yes", "A is independent of C given B",
        "yes because B is observed",
    ],
    CHAIN + "A _|_ C": ["no", "No, the path is open", "A is not independent of C",
        "not independent", "Not in general.", "no because B is hidden"],
    CHAIN + "P(+A | +B)": [
        "1/8", "0.125", "0.13", "12.5%", "= 0.125", "≈ 0.125", "0.06/0.48", "P(A | B) = 0.125", "The answer is 0.125.",
        "P(A=true | B=true) = 1/8", f"{BAYES}\n= 0.2 * 0.3 / 0.48\n\n= 0.125", f"{BAYES} =\n0.125",
        f"By Bayes' rule:\nP(+B) = 0.06 + 0.42 = 0.48\nSo {BAYES}\nP(+A | +B) = 0.125", f"{BAYES}\n0.125",
        r"$P(+a \mid +b) = \frac{0.06}{0.48} \approx 0.125$", "Pr(+a | +b) = 1/8",
        "The probability is 0.125 (3 d.p.)", "0.06 / 0.48\n0.125",
        f"{SCALED}\nP(+A | +B) = 0.125", f"{SCALED}\nP(A | +B) = <0.125, 0.875>",
        "\\begin{align*}\nP(+a|+b) &= \\frac{P(+a, +b)}{P(+b)} \\\\\n&= 0.125\n\\end{align*}",
        f"{BAYES}   # Bayes\nP(+A | +B) = 0.125",
        "P(A | B) = P(B | A) P(A) / P(B) = 0.125",
    ],
    CHAIN + "P(A | +B)": [
        "0.125, 0.875", "P(A | +B) = (1/8, 7/8)", "P(~A | +B) = 7/8\nP(+A | +B) = 1/8",
        "P(+A|+B) = 1/8, P(~A|+B) = 7/8", f"{SCALED}\nP(A | +B) = <0.125, 0.875>", "⟨0.125, 0.875⟩",
        "P(A | +B) = α P(A) P(+B | A) = α <0.06, 0.42> = <0.125, 0.875>", f"{SCALED}\nP(+A|+B) = 1/8\nP(~A|+B) = 7/8",
    ],
    FORK + "P(+Y | do(+X))": ["0.6", "P(+Y | do(+X)) = sum[Z] P(+Y | +X, Z) P(Z) = 0.45 + 0.15 = 0.6"],
    SYMBOLIC + "P(+Y)": ["0.8p + 0.1", "P(+Y) = 0.9 p + 0.1 (1 - p)"],
    SYMBOLIC + "solve P(+Y) = 0.5 for p": ["1/2", "0.8p + 0.1 = 0.5\np = 0.5"],
    DIAMOND + "P(B)": ["P(B) = sum[A] P(A) P(B | A)"],
    CHAIN + "joint": ["P(A) P(B | A) P(C | B)", "P(C, B, A) = P(C | B) P(B | A) P(A)"],
    CHAIN + "parameters": ["5", "1 + 2 + 2 = 5, and the full joint needs 2^3 - 1 = 7"],
    CHAIN + "compare P(+B), P(+B | +A)": [">", "P(+B | +A) < P(+B)", "P(B) = 0.48 > P(B | A) = 0.2"],
    CHAIN + "check P(A, B) = P(A) P(B | A) = P(A) P(B)": ["No, step 2", "Step 2 is wrong."],
    CHAIN + "prove P(C | A) = sum[B] P(B | A) P(C | B)": ["P(C | A) = sum[B] P(B, C | A) = sum[B] P(B | A) P(C | B)"],
    CHAIN + "P(A, B) = P(A) P(B)?": ["no"],
    DIAMOND + "blanket B": ["{A, C, D}", "D, C, A", "MB(B) = {a, c, d}", r"$\{A, C, D\}$", "A, C and D",
        "The blanket is {A,C,D}.", "{A, C, D} because C is a co-parent"],
    DIAMOND + "parents A": ["{}", "∅", "none"],
    DIAMOND + "separate A from E": ["{D}, {B, C}", "{C, B} and {D}"],
    DIAMOND + "paths B to C": [r"$B \leftarrow A \to C$", "B <- A -> C", "C - A - B is open.\nB -> D <- C is blocked."],
    DIAMOND + "paths B to C | A": ["none", "B <- A -> C is blocked by A\nB -> D <- C is blocked by D"],
    DIAMOND + "moralize": ["B - C", "Add B — C (parents of D).", "A - B - D - E, A -- C -- D, C - B"],
    DIAMOND + "cpdag": ["B - A - C, B -> D <- C, D -> E; 3 networks"],
    CHAIN + "imap C, B, A": ["C -> B -> A, with 5 parameters"],
}  # fmt: skip

NOTHING = {
    CHAIN + "A _|_ C | B": ["no", "dependent", "yes or no", "yes/no", "yes\nno", "A _|_ C | B", "A _|_ B: yes"],
    CHAIN + "A _|_ C": ["yes", "No path is blocked", "no idea", "not sure", "X = X"],
    CHAIN + "P(+A | +B)": [
        "0.3", "0", "0.1", "yes", "P(+A | +B)", "P(+A | +B) = P(+A | +B)", "P(+A | +B) = 1 * P(+A | +B) + 0", "1 = 1",
        "P(+B) = 0.48", "P(~A | +B) = 0.875", "P(A) = 0.5\nP(+A | +B) = 0.1 / 0.4 = 0.25", "0.125 or 0.3",
        "P(+A | +B) = P(+A | +B) = P(+A | +B) = 0.7", "P(+A | +B) = (0.06 / 0.48", "load other.bn", "x",
        "P(+A | +B) = x", "0.3; 0.5; 0.125",
    ],
    CHAIN + "P(A | +B)": ["0.875, 0.125", "P(A | +B) = P(A | +B)"],
    FORK + "P(+Y | do(+X))": ["0.7", "P(+Y | +X) = 0.7", "P(+Y | do(+X)) = P(+Y | do(+X))"],
    CHAIN + "P(+B)": ["0.5"],
    CHAIN + "blanket A": ["{B}\n{C}"],
    DIAMOND + "P(B)": ["P(B) = P(B)", "P(B)"],
    CHAIN + "joint": ["P(A, B, C) = P(A, B, C)", "P(A) P(B) P(C)", "P(A, B) = P(A) P(B | A)"],
    CHAIN + "parameters": ["7", "4, 5, 6"],
    CHAIN + "compare P(+B), P(+B | +A)": ["<", "P(+B | +A) > P(+B)", "P(+B) > P(+A)", "P(+B) = P(+B)"],
    CHAIN + "prove P(C | A) = sum[B] P(B | A) P(C | B)": [
        "yes", "P(C | A) = sum[B] P(B | A) P(C | B)", "P(A, B) = P(A) P(B | A)",
        "P(C | A) = 1 * P(C | A) = sum[B] P(B | A) P(C | B)",
    ],
    CHAIN + "prove A _|_ C | B": ["yes", "P(C | A, B) = P(C | B)"],
    DIAMOND + "blanket B": ["{A, D}", "{A, C, D, E}", "MB(C) = {A, C, D}",
        "blanket B", "parents D = {A, C, D}", "{A, C, D} or {A}"],
    DIAMOND + "separate A from E": ["{D}, {B}", "none"],
    DIAMOND + "paths B to C": ["none", "B <- A -> C, B -> D <- C"],
    DIAMOND + "moralize": ["A - B - D - E, A - C - D", "none"],
}  # fmt: skip


@cache
def answer(sheet):
    session = Session()
    session.run(sheet)
    return session.sheet().answers[-1]


def cases(table):
    return [pytest.param(s, text, id=f"{s.splitlines()[-1]}: {text}") for s, texts in table.items() for text in texts]


@pytest.mark.parametrize(("sheet", "text"), cases(RIGHT))
def test_a_right_answer_earns_all_of_its_marks(sheet, text):
    assert scheme.grade(answer(sheet), text) == (1, "Right.", False)


@pytest.mark.parametrize(("sheet", "text"), cases(NOTHING))
def test_what_does_not_answer_the_question_earns_nothing(sheet, text):
    assert scheme.grade(answer(sheet), text).share == 0


@pytest.mark.parametrize(
    ("question", "text", "share", "comment"),
    [
        ("P(+A | +B)", f"{BAYES} = 0.06 / 0.48 = 0.8", "2/3", "Step 3 is wrong."),
        ("P(+A | +B)", f"{BAYES} = 0.06 / 0.42 = 0.143", "1/3", "Step 2 is wrong."),
        ("P(+A | +B)", "0.3", "0", "The value is 0.125, not 0.3."),
        ("P(+A | +B)", "0.06/0.48 = 0.3", "1/2", "0.06/0.48 comes to 0.125, not 0.3."),
        ("blanket B", "A C", "0", "List the nodes with commas, as in A, B."),
        ("P(+A | +B)", BAYES, "1/3", "does not come to a value"),
        ("P(+A | +B)", "P(+A | +B) = 0.125\nP(+A | +B) = 0.3", "1/2", "Step 2 is wrong."),
        ("P(A | +B)", "P(A | +B) = 0.125", "1/2", "Not given."),
        ("P(A | +B)", SCALED, "1/2", "not normalized"),
        ("P(+A | +B)", SCALED, "1/2", "not normalized"),
        ("joint", "P(A) P(B | A) P(C | A, B)", "1/3", "does not end in the network's tables"),
        ("parameters", "5 and 8", "1/2", "full joint"),
        ("check P(A, B) = P(A) P(B | A) = P(A) P(B)", "no, step 1", "1/2", "step 2"),
    ],
)
def test_part_marks(question, text, share, comment):
    grade = scheme.grade(answer(CHAIN + question), text)
    assert grade.share == Fraction(share)
    assert comment in grade.comment


@pytest.mark.parametrize(
    ("question", "text", "share"),
    [
        ("P(+A | +B)", "P(+A | +B) = 0.06 / / 0.48", 0),
        ("P(+A | +B)", "P(+A | +B) = P(+A) = 0.125", 0),
        ("P(+A | +B)", "P(+B) = 0.7\nP(+A | +B) = 0.125", 1),
        ("P(+A | +B)", "0.125\n0.3", 0.5),
        ("blanket A", "{Q}", 0),
        ("blanket A", "Parents: none\nBlanket: {B}", 1),
        ("independencies", "C _|_ A | B", 0),
        ("prove A _|_ C | B", "P(C | A, B) = P(A, B, C) / P(A, B) = P(C | B)", 1),
    ],
)
def test_what_a_person_should_see_is_flagged(question, text, share):
    grade = scheme.grade(answer(CHAIN + question), text)
    assert (grade.share, grade.needs_review) == (share, True)


@pytest.mark.parametrize("text", ["yes", "no"])
def test_a_claim_that_was_not_decided_is_not_marked(text):
    undecided = answer("assume A _|_ B | C, D; assume C _|_ D | A; assume C _|_ D | B; assume A _|_ B; C _|_ D")
    assert undecided.holds is None
    grade = scheme.grade(undecided, text)
    assert (grade.share, grade.needs_review) == (0, True)

"""Other ways to write a question mean what its plain form means."""

import pytest

from bnsym.answers.printed_names import resolved
from bnsym.errors import BnsymError
from bnsym.language.parser import parse
from bnsym.session import Session

NETWORK = """A -> B -> C -> D; X1 -> X2 -> X3 -> X4; Cloudy -> WetGrass -> G; T -> T'
states G: g1, g2, top; P(A) = q1; P(D | C) = alpha"""


def meaning(text, notation=()):
    session = Session()
    session.run(NETWORK)
    return [resolved(statement, session.network, notation) for statement, _ in parse(text)]


SPELLINGS = {
    "P(+A | +B, ~C)": [
        "Pr(+A | +B, ~C)",
        "p(+a | +b, −c) = ?",
        "ℙ(+A | +B ∧ ¬C)",
        "Pr[+A given +B and not C]",
        "P(+a | +b & !c)",
        r"$\mathbb{P}\left(+a \,\middle|\, +b \cap \lnot c\right)$",
        r"\[ \Pr(+A \mid +B \text{ and } \neg C). \]",
    ],
    "P(A=1 | B=0, G=g2)": ["P(a¹ | b⁰, g²)", "P(a^1 | b^{0}, g2)", r"P(A{=}1 \mid B{=}0, G{=}\mathrm{g2})"],
    "P(+Cloudy | WetGrass)": ["P(+cloudy | W)", "P(+cl | wetgrass)", r"P(+\text{Cloudy} | w)"],
    "A _|_ C | B, D": [
        "I(A; C | B, D)",
        "I(A ⊥ C | B, D)",
        "d-sep(A; C | B, D)?",
        "Is A independent of C given B and D?",
        "A is conditionally independent of C given B, D",
        "are A and C independent given B and D",
        "A and C are d-separated given {B, D}",
        r"$A \perp\!\!\!\perp C \mid \{B, D\}$",
        r"(A \indep C \;|\; B, D)",
        r"I(A; C \mid B, D)",
    ],
    "A _|_ C": [r"A \perp C \mid \emptyset", "A and C are independent", "I(A;C)", "I(A; C) = 0?", r"A \perp_d C"],
    "A _|_ X1, X2, X3, X4": [
        "A ⫫ X_{1:4}",
        "A ⫫ X1..X4",
        "A ⫫ X₁, …, X₄",
        r"A \perp X_1, X_{2}, \ldots, X_4",
        r"A \perp \mathbf{x}_{1:4}",
    ],
    "P(A | +X1, +X2, +X3)": ["P(A | +x1, ..., +x3)"],
    "P(T'=1)": ["P(t^{′1})", "P(t'^1)"],
    "P(A | ~B, ~C, do(+D))": [r"What is P(A=a \mid \bar{B}, \overline c, \text{do}(+d))\text{.}"],
    "check P(A) = (1/2) sum[B] P(A, B)": [r"check P(A=a) = \frac12 \sum_{b \in B} P(a, B=b) \text{ by hand}"],
    "blanket B": ["what is the Markov blanket of B?", "MB(B)", r"\text{MB}(B) = ?", "blanket(B)"],
    "parents B": ["Pa(B)"],
    "A -> B <- C": [r"$A \to B \leftarrow C$", r"A\rightarrow B\gets C"],
    "P(C) = sum[B] P(C | B) P(B)?": [
        "P(c) = ∑_b P(c | b) P(b)?",
        "p(c) = Σ_b p(c | b) p(b)?",
        "P(C) = sum_B P(C | B) P(B)?",
        r"P(c) = \sum_bP(c|b)\cdot P(b)?",
        r"P(c) = \cancel{\sum\limits_{b} P(c \mid b)}\,\boxed{P(b)}?",
    ],
    "P(A) = (P(A, B) / P(B | A)) * q1^2 * 10^-3 * alpha?": [
        r"P(a) = \frac{P(a, b)}{P(b | a)} q_{1}^{2} \times 10^{-3} \alpha?",
        "P(a) = (P(a, b) / P(b | a)) q₁² × 10⁻³ α?",
    ],
    "check P(A, B) = P(A) P(B | A) = P(B) P(A | B)": [
        "check\n\\begin{align}\np(a, b)\n&= p(a) p(b|a) \\quad \\text{(chain rule)} \\\\[2pt]\n"
        "&= p(b) \\nonumber \\\\ & \\quad p(a|b). \\label{eq:1}\n\\end{align}",
        "check $$\nP(a, b) = P(a) P(b|a)\n= \\underbrace{P(b)}_{\\text{prior}} P(a|b)\n$$",
    ],
    "P(+B | +A)": ["θ_{+b|+a}", r"\theta_{+b \mid +a}"],
}


@pytest.mark.parametrize(("plain", "other"), [(plain, other) for plain in SPELLINGS for other in SPELLINGS[plain]])
def test_a_spelling_means_what_the_plain_form_does(plain, other):
    assert meaning(other) == meaning(plain)


def test_a_small_letter_is_true_only_where_the_notation_says_so():
    assert meaning("P(a | b, ¬c, D)", ["russell"]) == meaning("P(+A | +B, ~C, D)")
    assert meaning("P(t) = θ_cloudy?", ["russell"]) == meaning("P(+T) = P(+Cloudy)?")
    assert meaning("P(a | b, ¬c, D)") == meaning("P(A | B, ~C, D)")
    assert meaning("P(a) = ∑_b P(a, b)?", ["russell"]) == meaning("P(+A) = sum[B] P(+A, B)?")


@pytest.mark.parametrize(
    ("spelt", "plain"),
    [
        ("P(A) = p(1 - q)", "P(A) = p * (1 - q)"),
        ("P(A) = p(q)", "P(A) = p * q"),
        ("check p(x[1]) p(y[1] | x[1]) = p(x[1], y[1])", "check P(x[1]) P(y[1] | x[1]) = P(x[1], y[1])"),
        ("p(x[1..n])", "P(x[1..n])"),
        ("P(X[i]) = p(q[i])", "P(X[i]) = p * q[i]"),
        ("P(and | not, given)", 'P("and" | "not", "given")'),
        ("is _|_ and | independent", '"is" _|_ "and" | "independent"'),
        ("I -> p -> MB -> sum_x", '"I" -> "p" -> "MB" -> "sum_x"'),
    ],
)
def test_no_word_is_reserved(spelt, plain):
    assert meaning(spelt) == meaning(plain)


def test_a_nodes_own_name_comes_first():
    _note, answer = Session().run("a -> A -> B; a _|_ B | A")
    assert bool(answer)


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ("P(b | c) = P(b, c) / ∑_{b′} P(b′, c)", True),
        ("P(b) = ∑_{b′} P(b) P(b′)", True),
        ("P(b) = ∑_{b′} P(b′) P(b′)", False),
        ("∑_b ∑_{b′} P(b) P(b′) = 1", True),
    ],
)
def test_a_primed_index_is_another_index(claim, holds):
    (answer,) = Session().run(f"A -> B -> C; check {claim}")
    assert bool(answer) is holds


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"A \not\to C", r"cannot have \not"),
        (r"P(A) = \input{x}", r"\input is not"),
        (r"check \begin{align} P(A) = P(A)", "never closed"),
        ("A _|_ X1, X3, ..., X9", "ambiguous"),
        ("A _|_ X4..X1", "no range"),
        ("A _|_ X_{1:99999}", "too large"),
        ("P(+X1, ..., ~X3)", "different states"),
        ("P(b′) = P(b)?", "no node"),
        ("$ $", "empty"),
        ("A, B and C are independent", "and"),
        ("P(X1=x1) = 0.5", "no state x1"),
        ("check P(a) = f₁(a, b)", "nothing here defines"),
        (r"check P(a) = \underbrace{f(a)}_{f(a)}", "defined by itself"),
        (r"check \underbrace{P(a)}_{f(a)} = f(b)", "is a factor of A"),
    ],
)
def test_what_has_no_one_meaning_is_refused(text, cause):
    with pytest.raises(BnsymError) as refusal:
        Session().run(f"{NETWORK}\n{text}")
    assert cause in refusal.value.cause


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ("P(c) = ∑_b P(c | b) f₁(b)", True),
        ("f_1(+b) = P(+b)", True),
        ("P(c) = ∑_b P(b | c) f1(b)", False),
        (r"P(b) = \underbrace{∑_c P(b, c)}_{g(b)} = g(b) ∑_{b′} g(b′)", True),
    ],
)
def test_a_named_factor_is_what_defined_it(claim, holds):
    _, answer = Session().run(f"A -> B -> C; P(C) by elimination; check {claim}")
    assert bool(answer) is holds


def test_a_slip_in_a_drawn_derivation_is_found():
    (answer,) = Session().run(
        "A -> B\ncheck \n             P(a, b)\n  P(a | b) = ───────    by hand\n              P(a)"
    )
    assert not answer


def test_an_edge_in_latex_meets_the_node_that_is_there():
    session = Session()
    session.run("X1 -> X2; X_{1:2} -> Y; X_{3} -> Y")
    assert session.network.parents["Y"] == ["X1", "X2", "X_3"]


def test_a_saved_session_keeps_a_whole_display(tmp_path):
    session, reopened = Session(), Session()
    session.run("A -> B\ncheck \\begin{align}\nP(a, b) &= P(a) P(b | a) \\\\\n&= P(b) P(a | b)\n\\end{align}")
    session.save(tmp_path / "saved.bn")
    assert [bool(answer) for answer in reopened.open(tmp_path / "saved.bn")] == [True]

import json
import re
from fractions import Fraction

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from bnsym.document.blocks import Figure, Gallery
from bnsym.document.options import Options
from bnsym.frontends.cli import bnsym
from bnsym.language.keywords import QUESTIONS
from bnsym.language.parser import parse
from bnsym.language.statements import Question
from bnsym.session import Session

EXERCISES = Options(questions_only=True)
TABLES = "P(A) = 0.3; P(B|A) = 0.9; P(B|~A) = 0.2; P(C|B) = 0.6; P(C|~B) = 0.1\n"
CHAIN = "network Other; A -> B <- C\nnetwork Main; A -> B -> C\n" + TABLES
EVERY_KIND = [
    "A _|_ C | B", "prove A _|_ C", "paths A to C | B", "trios", "blanket B", "joint", "parameters", "show B",
    "P(C | A, B) = P(C | A)?", "check P(+B) = 0.3 * 0.9 = 0.27", "P(+A | +C)", "P(+C | do(+B))",
    "compare P(+A | +C), P(+A)",
    "network X; A -> B; P(A) = p; P(B|A) = 0.9; P(B|~A) = 0.2; solve P(+A | +B) = 1/2 for p", "sensitivity P(+A | +C)",
    "independencies", "separate A from C", "separated from A | B", "moralize", "moralize A _|_ C | B", "cpdag",
    "equivalent Other", "imap C, A, B", "imap for Other", "backdoor B to C",
    "network X; assume A _|_ B, C; A _|_ B | C",
    "sample P(+A | +C) by weighting with 0.1, 0.5", "sample +A, -B | +C by prior", "prove sample P(A | +C) by prior",
    "likeliest A | +C", "marginals | +C", "factorgraph", "network X; A -- B -- C; cliques",
    "network X; X[t-1] -> X[t] for t in 2..n; P(X[t] | X[t-1]) = 0.9; P(X[t] | ~X[t-1]) = 0.2; stationary X",
    "data\nA B C\n1 1 0\n0 1 1\nlearn",
    "parents B", "children B", "ancestors C", "descendants A", "nondescendants B", "topological", "topological A, C, B",
    "independencies order A, B, C", "dependent A, C", "A _|_ C | +B", "A _|_ B | ~C",
]  # fmt: skip


def sheet(text):
    session = Session()
    session.run(text)
    return session.sheet()


def exercises(text):
    return " ".join(sheet(text).to("text", EXERCISES._replace(width=400)).split())


def parts(thing):
    yield thing
    for inner in thing if isinstance(thing, tuple | list) else ():
        yield from parts(inner)


def unmarked(section):
    """The key may mark the figure of a network that has one question."""
    return section.question or [
        (set(b.nodes), {edge[:2] for edge in b.edges}) if isinstance(b, Figure) else b for b in section.blocks
    ]


def test_the_list_has_every_kind_of_question():
    statements = [statement for text in EVERY_KIND for statement, _ in parse(text)]
    assert {statement.name for statement in statements if isinstance(statement, Question)} == set(QUESTIONS)


@pytest.mark.parametrize("question", EVERY_KIND)
def test_both_documents_have_the_same_questions_and_givens(question):
    whole = sheet(f'title "T"\n{CHAIN}{question}')
    bare, solved = (list(whole.sections(options)) for options in (EXERCISES, Options()))
    assert list(map(unmarked, bare)) == list(map(unmarked, solved))
    assert not any(section.verdict for section in bare)
    for figure in (part for section in bare for part in parts(section.blocks) if isinstance(part, Figure)):
        assert not figure.blocking and not figure.outlined and {edge.style for edge in figure.edges} <= {"plain"}


@pytest.mark.parametrize("question", [q for q in EVERY_KIND if not q.startswith("show")])
@pytest.mark.parametrize("to", ["latex", "json"])
def test_an_exercise_is_written_without_looking_at_its_solution(question, to):
    whole = sheet(CHAIN + question)
    before = whole.to(to, EXERCISES)
    for answer in whole.answers:
        answer.verdict = answer.working = answer.fields = None
        for name in {"holds", "failed"} & vars(answer).keys():
            setattr(answer, name, not getattr(answer, name))
    assert whole.to(to, EXERCISES) == before


FOUR = "A -> B -> C -> D\n" + TABLES + "P(D|C) = 0.6; P(D|~C) = 0.1\n"
TWINS = [
    (FOUR + "A _|_ C | B", FOUR + "A _|_ C | D"),
    (FOUR + "prove A _|_ C | B", FOUR + "prove A _|_ C | D"),
    (FOUR + "paths A to C | B", FOUR + "paths A to C | D"),
    (FOUR + "prove P(C | A, B) = P(C | B)", FOUR + "prove P(C | A, D) = P(C | D)"),
    (FOUR + "P(+A) + P(~A) = 1?", FOUR + "P(+A) + P(~B) = 1?"),
    (FOUR + "check P(+A) = 1 - P(~A)", FOUR + "check P(+A) = 1 - P(~B)"),
    (FOUR + "check P(+B) = 0.41", FOUR + "check P(+B) = 0.43"),
    (FOUR + "check P(C | A, B)\n  = P(C | B)", FOUR + 'check P(C | A, D)  # "wrong" here\n  = P(C | D)'),
    (FOUR + "compare P(+A | +B), P(+A | +B, +C)", FOUR + "compare P(+A | +D), P(+A | +D, +C)"),
    (FOUR + "backdoor C to D | A", FOUR + "backdoor B to D | C"),
    ("assume A _|_ B, C; node D; A _|_ B | C", "assume A _|_ B, C; node D; A _|_ B | D"),
]


@pytest.mark.parametrize("twins", TWINS, ids=[yes.split("\n")[-1] for yes, _ in TWINS])
@pytest.mark.parametrize("to", ["text", "latex", "markdown", "html", "json"])
def test_a_yes_and_a_no_differ_only_in_their_letters_and_digits(twins, to):
    results = [CliRunner().invoke(bnsym, ["solve", "-e", text, "--questions-only", "--to", to]) for text in twins]
    assert [result.exit_code for result in results] == [0, 0]
    yes, no = (re.sub(r"[A-Da-d0-9]", "_", result.output) for result in results)
    assert yes == no


@given(st.fractions(0, 1, max_denominator=10**25) | st.decimals(0, 1, places=20).map(Fraction))
def test_an_entry_is_printed_exactly(value):
    printed = exercises(f"A -> B; P(A) = {value}; P(+A)").split("P(+a)")[1].split("A table entry")[0]
    assert Fraction("/".join(re.findall(r"[\d.]+", printed))) == value


def test_an_entry_too_long_to_print_keeps_its_complement():
    assert "3.333333333333333 × 10⁻⁴¹" in exercises("node A; P(A) = 1 - 1/(3*10^40); P(~A)")


def test_states_and_symbols_are_explained():
    text = exercises("A -> B -> G; states G: low, high; P(A) = 2*q; P(+A | G=low)")
    for expected in ("G is low or high", "+a when A is true", "q is an unknown number", "θ_{+b|+a} = P(+b | +a)"):
        assert expected in text


def test_theta_is_explained_just_before_it_is_needed():
    text = exercises("A -> B; A _|_ B; P(+B); P(A) = 0.2; P(B | A) = 0.9; P(B | ~A) = 0.1; P(+B)")
    assert text.index("1. Is") < text.index("θ") < text.index("2. Compute") < text.index("+a when A is true")
    assert "instead" not in text


@pytest.mark.parametrize(
    ("sheet", "needs"),
    [
        (CHAIN + "A _|_ C", None),
        (CHAIN + "P(A | +C)", None),
        (CHAIN + "P(A | C)", "last table"),
        (CHAIN + "C -> D; P(D | C) = 0.5; P(D | ~C) = 0.4; P(A, B, C, D)", "last table"),
        ("A -> B -> C -> D -> E -> F -> G -> H; P(+A | +H)", "working"),
        ("A -> B -> C -> D -> E; independencies", "working"),
        ("A -> B -> C -> D -> E; independencies all", "working"),
        ("assume A _|_ B; A _|_ B | C", None),
        ("assume A _|_ B, C; A _|_ B | C", None),
    ],
)
def test_an_answer_says_whether_its_verdict_is_enough(sheet, needs):
    assert Session().run(sheet)[-1].verdict_needs(Options()) == needs


def test_a_what_if_states_only_the_change():
    text = exercises(CHAIN + "P(+C)\nP(B | ~A) = 0.25\nA _|_ C\nP(+C)")
    assert text.count("Consider") == text.count("Use these tables") == 1
    assert "From here on, let P(+b | −a) = 0.25. 2. Is" in text


def test_a_new_network_of_the_same_shape_is_stated_afresh():
    text = exercises("network One; A -> B; P(A) = 0.3; P(+B)\nnetwork Two; A -> B; P(+B)")
    assert "Now consider the network Two" in text and "θ_{+a} = P(+a)" in text


def test_what_show_has_printed_is_not_repeated():
    sections = sheet(CHAIN + "show; P(+A | +C)").sections(EXERCISES)
    kinds = [type(block) for section in sections for block in section.blocks]
    assert kinds.count(Figure) == kinds.count(Gallery) == 1


def test_a_large_network_gives_each_question_all_the_tables_that_it_needs():
    links = (f"X{i} -> X{i + 1}; P(X{i + 1} | X{i}) = 0.9; P(X{i + 1} | ~X{i}) = 0.2\n" for i in range(100))
    sections = sheet("".join(links) + "P(X0) = 0.5; P(+X0 | +X3); P(+X2); P(+X99)").sections(EXERCISES)
    assert [len(b.members) for section in sections for b in section.blocks if isinstance(b, Gallery)] == [4, 96]


def test_the_json_of_an_exercise_has_its_network_and_no_solution():
    (record,) = json.loads(sheet(CHAIN + "P(+A | +C)").to("json", EXERCISES))["answers"]
    assert record.keys() == {"kind", "question", "text", "network"}
    assert sheet(record["network"] + record["question"]).answers[0].exact == Fraction(33, 61)


def test_prose_is_typeset_only_inside_backticks():
    text = exercises("> Is A _|_ B, or `A _|_ B`, or `P(+A | B)`, or `no such |`?\nA -> B\njoint")
    assert text.startswith("Is A _|_ B, or A ⫫ B, or P(+a | B), or no such |?")

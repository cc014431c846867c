import base64
import itertools
import re
from pathlib import Path

import networkx as nx
import pytest

from bnsym import formats
from bnsym.exercises.plan import LEVELS, TOPICS
from bnsym.frontends.repl import guide
from bnsym.session import Session
from tests.frontends.web.requests import ask, refusal

EXAMPLES = guide.examples()
WELCOME = EXAMPLES["welcome"]


def graph(text, *asked, network=0, **observed):
    return ask("graph", text=text, network=network, asked=asked, observed=observed)


def opened(name, content):
    return ask("open_file", name=name, data=base64.b64encode(content).decode())


def test_an_error_has_its_place():
    error = refusal("solve", text="A -> B\nA _|_ Bee")
    assert (error["cause"], error["line"], error["column"]) == ("there is no node Bee", 2, 7)


@pytest.mark.parametrize("word", ["load", "data"])
def test_a_sheet_reads_no_file(word):
    assert "Drop the file" in refusal("solve", text=f'A -> B\n{word} "{Path(__file__)}"')["fix"]


def test_known_nodes_are_coloured_and_a_misspelt_one_is_not():
    nodes = ask("solve", text="Rain -> Wet")["nodes"]
    assert ask("highlight", lines=["blanket Rain, Wte # x"], nodes=nodes) == [
        [[0, 7, "keyword"], [8, 12, "node"], [18, 21, "comment"]]
    ]


def test_completion_knows_the_lines_above():
    above = "Rain -> Wet\nstates Rain: none, drizzle\n"
    assert ask("complete", above=above, line="P(We") == {"word": "We", "choices": ["Wet"]}
    assert ask("complete", above=above, line="P(Rain=")["choices"] == ["none", "drizzle"]
    assert ask("complete", above="A -> ->\n", line="blan")["choices"] == ["blanket"]


def test_the_posteriors_are_those_of_the_joint():
    wet = {(1, 1): 0.95, (1, 0): 0.8, (0, 1): 0.9, (0, 0): 0.05}
    joint = {(r, s): (0.2 if r else 0.8) * (0.3 if s else 0.7) * (0.7 * p + 0.1 * (1 - p)) for (r, s), p in wet.items()}
    rain = (joint[1, 1] + joint[1, 0]) / sum(joint.values())
    posteriors = graph(WELCOME, Mud="true")["posteriors"]
    assert posteriors["Rain"] == [f"{rain:.3f}", f"{1 - rain:.3f}"]
    assert posteriors["Mud"] == ["1", "0"]


def test_impossible_evidence_gives_no_numbers():
    view = graph("A -> B\nP(A) = 1\nP(B | A) = 1; P(B | ~A) = 0.5", B="false")
    assert view["posteriors"] == {} and view["no_posteriors"]["cause"]


def test_with_a_symbol_there_are_no_posteriors():
    assert "posteriors" not in graph("A -> B\nP(A) = p\nP(B | A) = 1; P(B | ~A) = 0.5")
    assert "posteriors" not in graph("A -- B")
    assert graph("states A, B: 0, 1\npotential f(A, B) = 1, 2, 3, 4")["posteriors"]["A"] == ["0.3", "0.7"]


def test_the_tables_that_posteriors_wait_for_are_named():
    assert graph("A -> B -> C\nP(A) = 0.5\nP(B | A) = 1")["lacking"] == "B, C"
    assert graph("states A, B: 0, 1\npotential f(A, B) = 1, 2, 3, 4\nB -- C")["lacking"].endswith("(B, C)")
    assert "lacking" not in graph("A -> B")


def test_the_first_network_that_can_be_drawn_is_the_one_shown():
    assert graph(EXAMPLES["naive_bayes"], network=None)["network"] == 1


@pytest.mark.parametrize("arrow", ["->", "--"])
def test_an_edge_is_shown_open_just_when_the_two_nodes_are_connected(arrow):
    edges = ["AB", "AC", "BD", "CD", "DE"]
    text = "\n".join(f"{u} {arrow} {v}" for u, v in edges)
    for x, y in itertools.combinations("ABCDE", 2):
        for given in itertools.combinations(sorted(set("ABCDE") - {x, y}), 1):
            if arrow == "->":
                separated = nx.is_d_separator(nx.DiGraph(map(tuple, edges)), x, y, set(given))
            else:
                separated = not nx.has_path(nx.restricted_view(nx.Graph(map(tuple, edges)), given, []), x, y)
            view = graph(text, x, y, **dict.fromkeys(given, "true"))
            assert view["holds"] == separated == (not view["open_edges"])


def test_an_open_path_is_shown_even_if_many_shorter_ones_are_blocked():
    text = "".join(f"X -> C{i} <- Y\n" for i in range(15)) + "X -> A -> B -> Y"
    assert graph(text, "X", "Y")["open_edges"] == [["X", "A"], ["A", "B"], ["B", "Y"]]


def test_picks_that_the_sheet_no_longer_has_are_passed_over():
    view = graph("A -> B", "A", "Gone", B="maybe", Lost="true")
    assert (view["asked"], view["observed"]) == (["A"], {})


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_network_of_an_example_is_drawn_or_says_why_not(name):
    for number in range(len(graph(EXAMPLES[name])["networks"])):
        view = graph(EXAMPLES[name], network=number)
        if "refusal" not in view and view["edges"]:
            assert len({tuple(node["at"]) for node in view["nodes"]}) == len(view["nodes"])
            first, *_, last = (node["name"] for node in view["nodes"])
            assert "<strong>" in graph(EXAMPLES[name], first, last, network=number)["html"]


def test_one_piece_of_one_question_is_exported_alone():
    piece = ask("export", text=WELCOME, to="latex", fragment=True, label="3", only="verdict")
    assert "169" in piece["text"] and "collider" not in piece["text"] and "tikzpicture" not in piece["text"]
    assert set(re.findall(r"\\bn[a-z]+", piece["text"])) <= set(re.findall(r"\\bn[a-z]+", piece["preamble"]))


def test_a_network_with_no_questions_has_a_figure_and_no_solutions():
    assert ask("export", text="A -> B", to="svg")["text"].startswith("<svg")
    assert refusal("export", text="A -> B", to="latex")["cause"] == "there are no questions"


@pytest.mark.parametrize("extension", [each.extensions[0] for each in formats.FORMATS])
def test_a_network_that_was_exported_opens_as_a_sheet(extension):
    content = ask("export", text=WELCOME, to=extension)["text"].encode()
    session = Session()
    session.run(opened(f"wet{extension}", content)["text"])
    assert len(session.network.edges) == 3


def test_a_sheet_opens_as_it_was_typed_whatever_its_encoding():
    assert opened("mine.bn", "# é\r\nA → B\r\n".encode("utf-16"))["text"] == "# é\nA → B\n"


@pytest.mark.parametrize("content", ["A,B\n1,0\n1,1\n", "A;B\r\n1;0\r\n\r\n1;1\r\n", 'id\t"A"\tB\nx, y\t1\t0\nz\t1\t1'])
def test_dropped_cases_can_be_learnt_from(content):
    cases = opened("cases.csv", content.encode())
    learnt = ask("export", text=f"A -> B\n{cases['text']}\nlearn\nP(+B | +A)", to="text", label="2")
    assert cases["is_cases"] and "0.5" in learnt["text"]


@pytest.mark.parametrize("topic", TOPICS)
def test_every_topic_is_posed_with_nothing_given_away_and_marked(topic):
    for seed, difficulty in enumerate(LEVELS):
        text = ask("draw_exercise", topic=topic, difficulty=difficulty, seed=seed)
        posed = ask("pose", text=text)
        assert posed["html"].count('class="asked"') == len(posed["parts"]) > 1
        assert "Working" not in posed["html"]
        assert ask("mark", text=text, part=0, written="I do not know")["share"] == 0
        assert "<p>" in ask("solution", text=text, part=len(posed["parts"]) - 1)


def test_a_derivation_is_marked_step_by_step():
    text = "A -> B\nP(A) = 0.5; P(B | A) = 0.8; P(B | ~A) = 0.2\nP(+A | +B)"
    right = ask("mark", text=text, part=0, written="P(+A | +B) = P(+A, +B) / P(+B)\n= 0.4 / 0.5 = 0.8")
    wrong = ask("mark", text=text, part=0, written="P(+A | +B) = P(+A, +B) / P(+B)\n= 0.4 / 0.6 = 0.67")
    assert right["share"] == 1 > wrong["share"]
    assert "Step 2" in wrong["comment"]

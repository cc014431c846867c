"""Several graphs in one question, against their d-separations found one by one."""

import itertools
import json
import random

import networkx as nx
import pytest

from bnsym.document.blocks import Gallery
from bnsym.document.options import DETAILS, Options
from bnsym.errors import BnsymError
from tests.questions.undirected.common import page, sheet

THREE = "network G1; v -> w -> x <- y; network G2; v <- w -> x <- y; network G3; v <- w <- x <- y; "


def separations(edges):
    graph = nx.DiGraph(edges)
    graph.add_nodes_from("abcd")
    pairs = itertools.combinations("abcd", 2)
    sets = [z for size in range(3) for z in itertools.combinations("abcd", size)]
    return {(x, y, z) for x, y in pairs for z in sets if not {x, y} & {*z} and nx.is_d_separator(graph, x, y, {*z})}


@pytest.mark.parametrize("seed", range(25))
def test_classes_and_grades_follow_the_independences(seed):
    draw = random.Random(seed)
    skeleton = draw.sample(list(itertools.combinations("abcd", 2)), 3)
    graphs = {}
    for name in ("G0", "G1", "G2", "G3"):
        order, pairs = draw.sample("abcd", 4), {*skeleton, *draw.sample([("a", "b"), ("c", "d")], draw.randint(0, 1))}
        graphs[name] = sorted(tuple(sorted(pair, key=order.index)) for pair in pairs)
    lines = [f"network {name}; node a, b, c, d; " + "; ".join(map(" -> ".join, graphs[name])) for name in graphs]
    solved = sheet("; ".join([*lines, "equivalent G0, G1, G2, G3; imap G1, G2, G3 for G0"]))
    classes, grades = json.loads(solved.to("json", Options()))["answers"]
    found = {name: separations(edges) for name, edges in graphs.items()}
    assert {frozenset(names) for names in classes["classes"]} == {
        frozenset(name for name in found if found[name] == own) for own in found.values()
    }
    for name in ("G1", "G2", "G3"):
        expected = "perfect" if found[name] == found["G0"] else "imap" if found[name] < found["G0"] else "none"
        assert grades["grades"][name] == expected
    assert "Solution." in solved.to("text", Options(DETAILS[seed % 3]))


def test_the_criterion_comes_before_the_verdict_and_the_figures_after():
    text = page(THREE + "equivalent G1, G2, G3")
    told = ["exactly when", "Only G1 and G2 are equivalent.", "in G1 and G2, and not in G3", "Skeleton of G1"]
    assert sorted(told, key=text.index) == told
    assert "the same as G1" not in text
    assert "G3 the same as G1 none" in page(THREE + "equivalent G1, G2, G3", detail="full")


def test_each_skeleton_is_drawn_once_with_no_arrows_and_the_v_structures_apart():
    solved = sheet(THREE + "network G4; v -> w -> x <- y <- v; equivalent G1, G2, G3, G4")
    (section,) = solved.sections(Options())
    _, panels = (block.members for block in section.blocks if isinstance(block, Gallery))
    assert {"".join(each.caption): {edge[:2] for edge in each.edges if edge.directed} for each in panels} == {
        "Skeleton of G1, G2 and G3": set(),
        "Skeleton of G4": set(),
        "V-structure of G1 and G2": {("w", "x"), ("y", "x")},
    }


def test_a_graph_that_is_no_imap_has_its_blocked_paths_and_the_open_one():
    text = page(THREE + "imap G3, G2 for G1")
    assert "• In G3, the only path, w ← x ← y, is blocked at x" in text
    assert "• In G1, the path w → x ← y is open" in text
    assert "the same skeleton as G1, and the same v-structure, w → x ← y." in text


@pytest.mark.parametrize("question", ["equivalent G1, G2, G3", "imap G1, G2 for G3"])
def test_a_handout_has_the_graphs_and_gives_nothing_away(question):
    latex = sheet(THREE + question).to("latex", Options(questions_only=True))
    assert latex.split(r"\begin{document}")[1].count(r"\begin{tikzpicture}") == 3
    assert "Solution" not in latex and "v-structure" not in latex


def test_an_undirected_graph_may_be_among_them():
    text = page(THREE + "network U; v -- w -- x -- y; equivalent G1, G3, U; imap G1, U for G3")
    assert "Only G3 and U are equivalent." in text
    assert "G1 is not an I-map; U is a perfect map." in text


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("equivalent G1, G1", "G1 is named twice"),
        ("imap G1, G4 for G2", "there is no earlier network G4"),
        ("network H; v -> w; equivalent G1, H", "only G1 has x, y"),
        ("equivalent " + ", ".join(f"G{i}" for i in range(13)), "limit of 12"),
    ],
)
def test_what_cannot_be_compared_is_refused(question, cause):
    with pytest.raises(BnsymError, match=cause):
        sheet(THREE + question)

import itertools
from fractions import Fraction

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bnsym.errors import BnsymError
from bnsym.exercises.new_numbers import new_rows
from bnsym.exercises.redrawn_sheet import RedrawnSheet
from bnsym.exercises.seeded_random import SeededRandom
from bnsym.language import statements as s
from bnsym.model import tables
from tests.exercises.reference import asked, graph, paths, probability

LAWN = """
Cloudy -> Sprinkler, Rain
Sprinkler -> Wet <- Rain
Wet -> Slippery
P(Cloudy) = 0.5
P(Sprinkler | Cloudy) = 0.1;  P(~Sprinkler | ~Cloudy) = 50%
P(Rain | Cloudy) = 0.8;  P(Rain | ~Cloudy) = 1/3
P(Wet | Sprinkler, Rain) = 0.99;  P(Wet | Sprinkler, ~Rain) = 0.9
P(Wet | Rain, ~Sprinkler) = 0.8;  P(Wet | ~Sprinkler, ~Rain) = 0
P(Slippery | Wet) = 1;  P(Slippery | ~Wet) = 0.05
"""


@pytest.fixture
def variants(tmp_path):
    def draw(text, count=12, **options):
        (tmp_path / "sheet.bn").write_text(text, encoding="utf-8")
        recipe = RedrawnSheet(tmp_path / "sheet.bn", **options)
        return [recipe.draw(SeededRandom(n), True) for n in range(count)]

    return draw


def entries(network):
    return {(v, key): tables.row(network, v, key)[0] for v in network.parents for key in network.keys(v)}


def sign(x):
    return (x > 0) - (x < 0)


@given(st.lists(st.lists(st.integers(0, 9), min_size=3, max_size=3).filter(any), min_size=9, max_size=9), st.integers())
def test_new_rows_keep_sums_certainties_and_directions(weights, seed):
    old = dict(zip(itertools.product("abc", repeat=2), (tuple(Fraction(w, sum(r)) for w in r) for r in weights)))
    moved = new_rows(list(old.items()), (), SeededRandom(seed))
    for key, row in old.items():
        assert sum(moved[row]) == 1
        assert all(new == was if was in (0, 1) else 0 < new < 1 for was, new in zip(row, moved[row]))
        assert all(moved[row][i] > moved[row][j] for i, j in itertools.permutations(range(3), 2) if row[i] > row[j])
        for other in (old[k] for k in old if k[0] == key[0] or k[1] == key[1]):
            assert all(moved[row][i] > moved[other][i] for i in range(3) if row[i] > other[i])


def test_the_numbers_change_and_the_story_stays(variants):
    ((_, teachers),) = asked(LAWN + "P(+Rain | +Wet)")
    old, seen = entries(teachers), []
    for text in variants(LAWN + "P(+Rain | +Wet)", 30):
        ((_, network),) = asked(text)
        new = entries(network)
        assert network.parents == teachers.parents
        assert all(new[k] == old[k] for k in old if old[k] in (0, 1))
        assert all(value.denominator <= 100 for value in new.values())
        for a, b in itertools.combinations(old, 2):
            assert a[0] != b[0] or sign(new[a] - new[b]) == sign(old[a] - old[b])
        seen.append(new)
    assert all(len({new[k] for new in seen}) > 1 for k in old if 0 < old[k] < 1)


def test_evidence_is_redrawn_and_stays_possible_and_informative(variants):
    evidence = set()
    for text in variants(LAWN + "P(+Cloudy | +Wet, +Sprinkler)", 20):
        ((query, network),) = asked(text)
        assert query.parts[0].event == (s.Mention("Cloudy", True),) and len(query.parts[0].given) == 2
        assert 0 < probability(network, *query.parts[0]) < 1
        evidence.add(frozenset(query.parts[0].given))
    assert len(evidence) >= 4


def test_independences_keep_their_balance_and_their_size(variants):
    sheet = "A -> B -> C <- D -> E; C -> F\nA _|_ D | C\nA _|_ E | D\nprove A _|_ C | B\npaths B to E | C"
    orders = set()
    for text in variants(sheet, 20):
        found = asked(text)
        g = graph(found[0][1])
        verdicts = [nx.is_d_separator(g, *map(set, q.parts[0])) for q, _ in found[:3]]
        assert sorted(verdicts[:2]) == [False, True] and verdicts[2] and found[2][0].parts[1]
        claims, (start, end, condition) = [q.parts[0] for q, _ in found[:3]], found[3][0].parts
        triples = [(*x, *y, *given) for x, y, given in claims] + [(start, end, *condition.names)]
        assert len({(frozenset((x, y)), z) for x, y, z in triples}) == 4
        assert all(len(paths(g, x, y)[0]) > 2 for x, y, _ in triples)
        orders.add(tuple(verdicts))
    assert len(orders) == 2


def test_what_the_prose_speaks_of_is_kept_unless_all_is_redrawn(variants):
    prose = "> It rains on 80% of cloudy days, and 1 in 20 dry paths is slippery. The grass is wet."
    sheet = f"{LAWN}{prose}\nP(+Rain | +Wet)\n\nP(+Cloudy | +Wet)"

    def kept(texts):
        assert all(prose in text for text in texts)
        found = list(map(asked, texts))
        numbers = [{entries(a[0][1])[k] for a in found} for k in (("Rain", ("true",)), ("Slippery", ("false",)))]
        return [len(values) == 1 for values in (*numbers, *({a[i][0] for a in found} for i in (0, 1)))]

    assert kept(variants(sheet)) == [True, True, True, False]
    assert kept(variants(sheet, everything=True)) == [False] * 4


def test_a_what_if_asks_the_same_question_and_moves_the_same_way(variants):
    for text in variants(LAWN + "P(+Rain | +Wet)\nP(Rain | Cloudy) = 0.7\nP(+Rain | +Wet)"):
        (first, before), (second, after) = asked(text)
        old, new = entries(before), entries(after)
        assert first == second
        assert [(k, new[k] < old[k]) for k in old if old[k] != new[k]] == [(("Rain", ("true",)), True)]


def test_a_coincidence_and_a_checked_sum_survive(variants):
    xor = "A -> C <- B; P(A) = 0.3; P(B) = 0.5; P(C|A,B) = 0.1; P(C|A,~B) = 0.9; P(C|~A,B) = 0.9; P(C|~A,~B) = 0.1\n"
    for text in variants(xor + "> Think.\nA _|_ C", 5):
        ((_, network),) = asked(text)
        assert probability(network, [("C", True)], [("A", True)]) == probability(network, [("C", True)])
    for text in variants(LAWN + "check P(+Sprinkler) = 0.5 * 0.1 + 0.5 * 0.5 = 0.3", 5):
        assert probability(asked(text)[0][1], [("Sprinkler", True)]) == Fraction(3, 10)


def test_a_loaded_network_symbols_and_odd_names_stand_alone(variants, tmp_path):
    (tmp_path / "net.bn").write_text(
        '"Age > 60" -> G; states G: a, b, "c#"; label G: order_\nP("Age > 60") = q\n'
        'P(G | "Age > 60") = 0.1, 0.3, 0.6\nP(G=a | ~"Age > 60") = 0.5; P(G=b | ~"Age > 60") = 0.3'
    )
    texts = variants('load "net.bn"  # the answer is 7\nP(+"Age > 60" | order_="c#")')
    assert len(set(texts)) > 8
    for text in texts:
        ((query, network),) = asked(text)
        assert "load" not in text and "answer" not in text and query.name == "probability"
        assert [symbol.name for symbol in tables.user_symbols(network)] == ["q"]


def test_a_sheet_with_no_question_is_refused(variants):
    with pytest.raises(BnsymError, match="has no questions"):
        variants(LAWN)


def test_marks_after_a_question_are_kept(variants):
    assert all("part 2\n" in text for text in variants(LAWN + "Cloudy _|_ Wet [2 marks]\n", 3))


def test_the_opening_of_a_solution_keeps_its_question(variants):
    sheet = LAWN + "P(+Rain | +Wet)\npart 1\n>> It falls.\nP(+Rain | +Wet, +Sprinkler)\n"
    assert all("P(+Rain | +Wet, +Sprinkler)" in text for text in variants(sheet))


def test_a_question_with_other_evidence_keeps_its_method(variants):
    questions = ["Cloudy _|_ Wet | Rain by algebra", "P(+Rain | +Wet) by enumeration", "likeliest | +Wet by messages"]
    drawn = variants(LAWN + "\n".join(questions), count=4)
    assert any(question not in text for text in drawn for question in questions)
    assert all(text.count(" by ") == len(questions) for text in drawn)

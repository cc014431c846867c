import json

import bnsym

NETWORK = bnsym.parse("A -> B -> C; P(A) = 0.2; P(B | A) = 0.9; P(B | ~A) = 0.1; P(C | B) = 0.7; P(C | ~B) = 0.2")


def page(question):
    return " ".join(NETWORK.ask(question).to("text", width=300).split())


def test_an_open_path_allows_a_dependence_and_does_not_guarantee_it():
    text = page("dependent A, C")
    assert "No, only in some. A graph never forces a dependence" in text
    assert "they are d-connected: the path A → B → C is open" in text
    assert "factorizes over any graph" in text
    assert "P(C = true | A = true) = 1, but P(C = true | A = false) = 0" in text


def test_a_separation_rules_it_out():
    assert "No, in none." in page("dependent A, C | B") and "So A ⫫ C | B in all of them." in page("dependent A, C | B")
    (record,) = json.loads(NETWORK.ask("dependent A, C | B").to("json"))["answers"]
    assert record["possible"] is False


def test_the_word_is_still_free_for_a_node():
    assert not bnsym.parse("dependent -> B").ask("dependent _|_ B")

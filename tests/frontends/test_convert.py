from fractions import Fraction

import pytest

import bnsym
from tests.frontends.test_cli import run


@pytest.fixture
def convert(tmp_path):
    def written(sheet, *options):
        result = run("convert", "-", tmp_path / "out.bn", *options, input=sheet)
        assert result.exit_code == 0, result.stderr
        return bnsym.load(tmp_path / "out.bn"), result.stderr

    return written


def test_a_what_if_is_left_out_and_what_is_added_later_is_not(convert):
    sheet = "A -> B; P(A) = 1/4; P(A); P(A) = 1/2; P(A); P(~A) = 0; B -> C; P(B | A) = 1"
    network, notes = convert(sheet)
    assert (network.entry("A"), network.entry("B", "A"), network.nodes) == (Fraction(1, 4), 1, ["A", "B", "C"])
    assert "P(A=false) from 0.75 to 0." in notes
    network, notes = convert(sheet, "--what-ifs")
    assert (network.entry("A"), notes) == (1, "")


@pytest.mark.parametrize("rest", ["", "P(A) = 1/2; undo", "P(A) = 1/2; P(A); P(A) = 1/4", "P(~A) = 3/4"])
def test_a_sheet_that_ends_as_it_began_needs_no_note(convert, rest):
    network, notes = convert(f"A -> B; P(A) = 1/4; P(A); {rest}")
    assert (network.entry("A"), notes) == (Fraction(1, 4), "")


def test_a_removal_after_a_question_is_a_what_if(convert):
    network, notes = convert("A -> B -> C -> D; remove D\nA _|_ C\nremove A -> B\nA _|_ C")
    assert network.edges == [("A", "B"), ("B", "C")]
    assert "from line 3 on" in notes


def test_each_network_of_a_sheet_can_be_had(convert):
    sheet = "A -> B; network Two; C -> D; joint; network Three; E -> F"
    network, notes = convert(sheet)
    assert (network.nodes, "not 1, Two" in notes) == (["E", "F"], True)
    assert [convert(sheet, "--network", name)[0].nodes for name in ("1", "Two")] == [["A", "B"], ["C", "D"]]


@pytest.mark.parametrize(("sheet", "options"), [("assume A _|_ B", []), ("A -> B", ["--network", "Other"])])
def test_a_network_that_is_not_there_is_not_written(tmp_path, sheet, options):
    assert run("convert", "-", tmp_path / "out.dot", *options, input=sheet).exit_code == 2
    assert not (tmp_path / "out.dot").exists()


@pytest.mark.parametrize("rest", ["", "P(B | A) = 1; P(B)"])
def test_the_what_ifs_of_a_loaded_sheet_are_kept_with_a_note(convert, tmp_path, rest):
    (tmp_path / "inner.bn").write_text("A -> B; P(A) = 1/4; P(A); P(A) = 1/2")
    (tmp_path / "middle.bn").write_text('load "inner.bn"')
    network, notes = convert(f'load "{(tmp_path / "middle.bn").as_posix()}"; {rest}')
    assert network.entry("A") == Fraction(1, 2)
    assert "Kept the change of P(A=true) from 0.25 to 0.5, as load takes inner.bn as it ends." in notes


def test_a_network_of_any_size_keeps_its_positions(convert, tmp_path):
    convert("C -> X[i] for i in 1..n; position C: 1, 2")
    assert "position C: 1.0, 2.0" in (tmp_path / "out.bn").read_text()

import re

import pytest
from wcwidth import wcswidth

from bnsym import limits
from bnsym.document import blocks as b
from bnsym.document import maths as m
from bnsym.document.options import Options
from bnsym.errors import BnsymError
from bnsym.kernel.terms import Index, State
from bnsym.render import render
from tests.render import samples


def text(document, **options):
    return render(document, "text", Options(**options))


@pytest.mark.parametrize("width", [20, 33, 50, 80, 120])
@pytest.mark.parametrize("sample", [samples.textbook, samples.excessive])
def test_nothing_is_wider_than_the_window(sample, width):
    assert max(map(wcswidth, text(sample(), width=width).splitlines())) <= width


def test_a_proof_is_aligned_and_what_cancels_is_struck():
    output = text(samples.textbook())
    signs = [row.index("= ") for row in output.splitlines() if re.search("definition of|factorization|cancel", row)]
    assert len(signs) == 3 and len(set(signs)) == 1
    assert "".join(c + "\u0336" for c in "P(d)") in output
    assert re.search(r"\n +P\(d, g, ℓ\)\n.*= ─{10} .*\n +P\(d, g\)", output)


def test_the_figure_stands_beside_the_verdict_only_if_there_is_room():
    assert re.search(r"Yes\. The only path is blocked\. +\(D\)", text(samples.textbook()))
    assert "Yes. The only path is blocked.\n" in text(samples.textbook(), width=50)


def test_colour_changes_nothing_else():
    coloured = text(samples.textbook(), colour=True)
    assert "\x1b[1mYes." in coloured
    bare = [row.rstrip() for row in re.sub(r"\x1b\[\d+m", "", coloured).splitlines()]
    assert bare == text(samples.textbook()).splitlines()


def test_numbering():
    assert re.findall(r"(?m)^(\d+)\. ", text(samples.textbook(), first_number=7)) == ["7", "8"]
    assert "\nIs D ⫫ L | G?\n" in text(samples.textbook(), first_number=0)


def test_a_short_answer():
    section = b.Section(
        samples.vocabulary("AB"), [], verdict=[b.Strong("No."), " ", m.independent("A", "B", holds=False)]
    )
    assert text(b.Document("", [section])) == "No. A not ⫫ B\n"


def test_wide_letters_are_counted_and_control_characters_stay_out():
    output = text(samples.single(b.Paragraph(["雨" * 30, "\x1b[2J\u202e\n"])), width=20)
    assert output.splitlines()[:3] == ["雨" * 10] * 3
    assert "\x1b" not in output and "\u202e" not in output


def test_a_wide_table_repeats_the_columns_that_name_its_rows():
    numbers = [[m.Numeral(f"0.{i:04}")] for i in range(12)]
    table = b.Table([["a"], *([f"c{i}"] for i in range(12))], [[[m.Outcome("A", "true")], *numbers]], "c" + "r" * 12)
    rows = [row.split() for row in text(samples.single(table), width=40).splitlines() if "0." in row]
    assert len(rows) > 1 and {row[0] for row in rows} == {"true"}
    assert [cell for row in rows for cell in row[1:]] == [number.text for (number,) in numbers]


def test_too_much_output_and_an_unknown_format_are_refused(monkeypatch):
    with pytest.raises(BnsymError, match="Did you mean latex"):
        render(samples.textbook(), "latx", Options())
    monkeypatch.setattr(limits, "OUTPUT", limits.Limit(100, "characters"))
    with pytest.raises(BnsymError, match="the output is too large"):
        text(samples.textbook())


def test_a_header_wraps_between_its_words():
    header = [[m.Probability([State("A", state)], [Index("B")])] for state in ("intermediate", "exceptional")]
    table = b.Table(header, [[["0.5"], ["0.5"]]], "cc")
    words = samples.vocabulary("AB", ("intermediate", "exceptional"))
    output = text(b.Document("", [b.Section(words, [table])]), width=40)
    assert "P(A=intermediate" in output and "P(A=exceptional" in output


def test_outside_a_question_the_legend_follows_the_figure():
    figure = b.Figure(["Rain", "Wet"], [b.Edge("Rain", "Wet")])
    output = text(samples.single(figure, b.Paragraph([m.Variable("Rain"), " again"]), names=["Rain", "Wet"]))
    assert output.split() == ["R", "→", "Wet", "R:", "Rain", "R", "again"]


def test_a_symbol_is_explained_once_on_each_network():
    def asked(*names):
        return b.Section(samples.vocabulary(names), [], [m.Variable(names[0]), "?"], ["Yes."])

    output = text(b.Document("", [asked("Rain"), asked("Rain"), asked("Road"), asked("Rain")]))
    assert [row for row in output.splitlines() if ":" in row] == ["R: Rain", "R: Road", "R: Rain"]


def test_prose_is_nearer_to_the_next_question_than_to_the_last():
    question = b.Section(samples.vocabulary("A"), [], ["Why?"], ["So."])
    lead = b.Section(samples.vocabulary("A"), [b.Paragraph(["Next."])])
    assert "So.\n\n\nNext.\n\n2. Why?" in text(b.Document("", [question, lead, question]))


def test_a_fractional_exponent_is_bracketed():
    power = m.Raised(m.Numeral("2"), m.Ratio(m.Numeral("1"), m.Numeral("23")))
    assert text(samples.single(b.Paragraph([power]))) == "2^{1/23}\n"

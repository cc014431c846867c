"""Tables of cases as people save and paste them."""

import csv
import random
import tracemalloc
from collections import Counter

import pandas as pd
import pytest

import bnsym
from bnsym.data.cases import CaseReader
from bnsym.data.counts import Counts
from bnsym.errors import BnsymError
from bnsym.formats import case_tables
from bnsym.frontends.frame_cases import FrameCases
from bnsym.session import Session

NETWORK = 'Sky -> WetGrass\nstates Sky: clear, "très gris"\n'
CASES = [("clear", "true"), ("très gris", "false"), ("très gris", "true")]


def read(statement, folder=None, network=NETWORK):
    session = Session()
    session.run(network + statement, "sheet.bn", **({"folder": folder} if folder else {}))
    reader = CaseReader(session.network, session.scope.data, session.network.parents)
    return [tuple(case.states.values()) for case in reader for _ in range(case.times)]


def read_file(folder, content):
    (folder / "cases.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read('data "cases.csv"', folder)


CLEAN = "Sky,WetGrass\nclear,true\ntrès gris,false\ntrès gris,true\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r").encode("cp1252"),
        CLEAN.replace("true", "TRUE").replace("false", "FALSE").replace("clear", " Clear "),
        CLEAN.replace("true", "1.0").replace("false", "0"),
        CLEAN.replace("true", "WAHR").replace("false", "FALSCH").replace("WetGrass", "wet grass"),
        "Sky, by the day;;\n;;\n" + CLEAN.replace(",", ";").replace("\n", ";\n;;\n"),
        'id,"WetGrass",Note,Sky\n1,y,"a,\nb",clear\n\n2,n,,très gris\nid,"WetGrass",Note,Sky\n3,y,5",très gris',
        "Sky,WetGrass,Count\nclear,yes,1\nclear,no,0\ntrès gris,no,1.0\ntrès gris,yes,1\nTotal,,3\n",
    ],
)
def test_a_file_as_a_spreadsheet_saves_it_is_read_as_a_clean_one(tmp_path, content):
    assert read_file(tmp_path, content) == CASES


@pytest.mark.parametrize(
    "table",
    [
        CLEAN,
        'Sky WetGrass\nclear +w\n"très gris" -w\n\n"très gris" +w\n',
        "| Sky | WetGrass |\n|---|---|\n| clear | **T** |\n| très gris | F |\n| très gris | T |\n",
        "Sky\tclear\ttrès gris\ttrès gris\nWetGrass\t1\t0\t1\n",
        "\\begin{tabular}{ll}\nSky & WetGrass\\\\ \\hline\n"
        "clear & $1$\\\\\ntrès gris & 0\\\\\ntrès gris & 1\n\\end{tabular}\n",
    ],
)
def test_a_pasted_table_ends_at_the_next_statement(table):
    assert read(f"data\n{table}parameters\nP(+WetGrass)") == CASES


def test_a_state_may_look_like_prose_and_a_node_like_a_state():
    network = 'Age -> N\nstates Age: "<=30", ">40"\n'
    assert read("data\nAge,N\n<=30,n\n>40,y\n> Some prose.", network=network) == [("<=30", "false"), (">40", "true")]
    assert read("data\nT F\nT F\nF T", network="T -> F\n") == [("true", "false"), ("false", "true")]


@pytest.mark.parametrize(
    ("content", "cause", "line", "column"),
    [
        ("Sky,WetGrass\nclear,true\n\nclear,ture\n", "WetGrass has no state ture", 4, 7),
        ('Note,Sky,WetGrass\n"a\nb",clear,1\nc,,1\n', "the value of Sky is missing", 4, 3),
        ("Sky,WetGrass\nclear,NA\n", "the value of WetGrass is missing", 2, 7),
        ("Title\nSky;WetGras\nclear;1\n", "the data have no column for WetGrass", 2, 5),
        ("Sky,WetGrass,Sky\nclear,1,clear\n", "Sky has two columns", 1, 14),
        ("Sky,WetGrass\nclear,1,0\n", "this row has 3 cells", 2, 9),
        ("Sky,WetGrass,count\nclear,1,2.5\n", "2.5 is not a count", 2, 9),
        ("Sky;WetGrass;count\nclear;1;2,000\n", "could be 2 or 2000", 2, 9),
        ("n,Sky,WetGrass\n1,clear,1\n2,clear,0\n", "could hold counts, or number the rows", 1, 1),
        ('Sky,WetGrass,Note\nclear,1,"open\nclear,0,x\n', "never closed", 2, 1),
    ],
)
def test_a_fault_is_pointed_at(tmp_path, content, cause, line, column):
    with pytest.raises(BnsymError, match=cause) as error:
        read_file(tmp_path, content)
    assert error.value.place[:3] == (str(tmp_path / "cases.csv"), line, column)


def test_a_fault_in_a_pasted_table_has_its_place_in_the_sheet():
    with pytest.raises(BnsymError, match="missing") as error:
        read("data\nSky,WetGrass\nclear,true\nclear,\n")
    assert error.value.place[:3] == ("sheet.bn", 6, 7)


def test_a_column_that_may_be_counts_is_noted():
    session = Session()
    session.run("A -> B\ndata\nA B Patients\n1 1 30\n1 0 12\n0 1 5\nlearn")
    assert "The column Patients is not used" in session.sheet().notes[0]


STATES = {"A": ["abcdefgh", "abcdefghi", "é"], "B": ["x", "xy"]}


def long_table(path, size, counted):
    """With every kind of row that the fast way of reading has to leave to the slow one."""
    rng, expected = random.Random(size), Counter()
    with path.open("w", newline="", encoding="utf-8") as stream:
        writer = csv.writer(stream)
        writer.writerow(["id", "A", "B", "count" if counted else "other"])
        for i in range(size):
            a, b, times = rng.choice(STATES["A"]), rng.choice(STATES["B"]), rng.choice([1, 2, 30])
            name = "two\nlines" if i % 997 == 0 else i
            writer.writerow([name, a.upper() if i % 1499 == 0 else a, b, times])
            writer.writerows([["", "", "", ""]] if i % 1733 == 0 else [])
            expected[a, b] += times if counted else 1
    return expected


def counts_of(table):
    network = bnsym.Network([("A", "B")], states=STATES)._model
    counts = Counts(network, table, ["A", "B"])
    return Counter({(a, b): n for a in STATES["A"] for b, n in zip(STATES["B"], counts.row("B", (a,)))})


@pytest.mark.parametrize("counted", [False, True])
def test_a_long_table_is_counted_exactly(tmp_path, monkeypatch, counted):
    monkeypatch.setattr(case_tables, "_BATCH", 700)
    expected = long_table(tmp_path / "cases.csv", 6000, counted)
    assert counts_of(case_tables.CsvFile(tmp_path / "cases.csv")) == expected
    frame = pd.read_csv(tmp_path / "cases.csv").dropna().astype({"count": int} if counted else {})
    assert counts_of(FrameCases(frame)) == expected


@pytest.mark.parametrize("wrong", ["abcdefghij", "abcdefghi" * 3, "abcdefg", ""])
def test_a_fault_far_down_is_found(tmp_path, wrong):
    rows = "".join(f"{a},{b}\n" for a in STATES["A"] for b in STATES["B"]) * 500
    (tmp_path / "cases.csv").write_text(f"A,B\n{rows}{wrong},x\n{rows}", "utf-8")
    with pytest.raises(BnsymError) as error:
        counts_of(case_tables.CsvFile(tmp_path / "cases.csv"))
    assert error.value.place.line == 3002


def test_memory_does_not_grow_with_the_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(case_tables, "_BATCH", 20_000)
    peaks = []
    for size in (5_000, 50_000):
        rows = "".join(f"{i},{STATES['A'][i % 3]},{STATES['B'][i % 2]}\n" for i in range(size))
        (tmp_path / "cases.csv").write_text(f"id,A,B\n{rows}", "utf-8")
        table = case_tables.CsvFile(tmp_path / "cases.csv")
        tracemalloc.start()
        assert counts_of(table).total() == size
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.3 * peaks[0]


def test_a_frame_may_be_cases_or_counts_and_a_gap_names_its_row():
    frame, net = pd.DataFrame({"A": [1, 1, 0], "B": [True, False, False]}, index=[7, 8, 9]), bnsym.parse("A -> B")
    for data in (frame, frame.value_counts(), frame.astype(float), frame.astype("category")):
        assert str(net.learn(data).table("B")) == "[[1/2, 1/2], [0, 1]]"
    with pytest.raises(BnsymError, match="in row 8 of the data, the value of A is missing"):
        net.learn(frame.assign(A=[1, None, 0]))


@pytest.mark.parametrize("headings", ["A, B", "A B", "| A | B |\n|---|---|", "A, B, count"])
def test_pasted_headings_with_no_cases_are_refused_as_such(headings):
    with pytest.raises(BnsymError, match="no cases under these headings"):
        Session().run(f"A -> B\ndata\n{headings}\nlearn")

from fractions import Fraction
from pathlib import Path

import pytest
from IPython.core.interactiveshell import InteractiveShell

from bnsym.errors import BnsymError
from bnsym.frontends.jupyter import Notebook
from tests import installed

NETWORK = "A -> B\nstates B: x, y, z\nP(A) = 0.5\nP(B=x | A) = 0.1\nP(B=y | A) = 0.2"


@pytest.mark.parametrize("cell_id", ["", "first"])
def test_a_cell_can_be_run_again(cell_id):
    notebook = Notebook()
    for _ in range(3):
        notebook.run(NETWORK, cell_id)
    assert notebook.run("P(B=z | +A)")[-1].exact == Fraction(7, 10)


def test_an_entry_in_a_later_cell_is_a_what_if():
    notebook = Notebook()
    notebook.run(NETWORK)
    assert notebook.run("P(A) = 0.25\nP(+A)")[-1].exact == Fraction(1, 4)


def test_an_edited_cell_replaces_itself_and_later_cells_still_hold():
    notebook = Notebook()
    notebook.run("A -> B; node C", "edges")
    notebook.run("P(C) = 0.25; P(C)", "table")
    notebook.run("P(A) = 0.5", "unlucky")
    (note,) = notebook.run("A <- B; node C", "edges")
    assert "A later cell no longer fits" in note.text
    assert notebook.session.network.dag.edges == [("B", "A")]
    assert notebook.run("P(+C)", "question")[0].exact == Fraction(1, 4)
    assert notebook.run("P(C) = 0.75; P(+C)", "table")[0].exact == Fraction(3, 4)


def test_a_mistake_in_an_edited_cell_loses_nothing():
    notebook = Notebook()
    notebook.run("A -> B", "edges")
    with pytest.raises(BnsymError):
        notebook.run("A -> B -> A", "edges")
    assert notebook.session.network.dag.edges == [("A", "B")]


def test_the_example_notebook_runs_and_shows_maths_and_figures(tmp_path, monkeypatch):
    nbclient, nbformat = installed.peer("nbclient"), installed.peer("nbformat")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    book = nbformat.read(Path(__file__).parents[2] / "examples/tour.ipynb", as_version=4)
    book.cells.append(nbformat.v4.new_code_cell("%%bnsym\nblanket Rian", metadata={"tags": ["raises-exception"]}))
    nbclient.NotebookClient(book, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    *outputs, error = [output for cell in book.cells for output in cell.get("outputs", ())]
    assert {output.output_type for output in outputs} == {"display_data", "execute_result"}
    ours = [output.data for output in outputs if "text/html" in output.data]
    assert all({"text/markdown", "text/plain"} <= set(data) for data in ours)
    assert sum("<svg" in data["text/html"] for data in ours) >= 4
    assert any("<math" in data["text/html"] for data in ours)
    assert error.traceback[0] == "<cell>:1:9: error: there is no node Rian"


def test_the_magic_knows_its_cell_and_takes_a_variable_and_options(tmp_path, capsys):
    shell = InteractiveShell.instance(ipython_dir=str(tmp_path))
    try:
        shell.run_cell("%load_ext bnsym")
        for edge in ("A -> B", "B -> A"):
            shell.run_cell(f"%%bnsym net digits=2\n{edge}; node C; P(C) = 1/3; P(+C)", cell_id="one").raise_error()
    finally:
        InteractiveShell.clear_instance()
    assert shell.user_ns["net"].edges == [("B", "A")]
    assert "1/3 ≈ 0.33." in capsys.readouterr().out

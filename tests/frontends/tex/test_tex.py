import re
import shutil
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from bnsym.frontends.cli import bnsym
from bnsym.frontends.tex.command import LATEXMKRC
from bnsym.render.latex.preamble import preamble
from tests.render import samples

DOCS = Path(__file__).parents[3] / "docs"
PAGE = (DOCS / "notes.md").read_text("utf-8") + (DOCS / "reference/latex-package.md").read_text("utf-8")
DOCUMENTS = dict(re.findall(r"(?s)<!-- file: (\w+)\.tex -->\n```latex\n(.*?)```", PAGE))
WAITING = "Run bnsym for this solution"
needs_tex = pytest.mark.needs("pdflatex", "latexmk", "pdftotext")
each_engine = pytest.mark.parametrize(
    "engine",
    [pytest.param(name, marks=pytest.mark.needs(name, "pdftotext")) for name in ("pdflatex", "xelatex", "lualatex")],
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert tex("--init").exit_code == 0


def tex(*arguments):
    return CliRunner().invoke(bnsym, ["tex", *arguments])


def run(*command):
    return subprocess.run(command, input="", stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace")


def latexmk(*arguments):
    return run("latexmk", "-pdf", "-interaction=nonstopmode", *arguments)


def latex(source=None, engine="pdflatex"):
    if source:
        Path("notes.tex").write_text(source, encoding="utf-8")
    return run(engine, "-no-shell-escape", "-interaction=nonstopmode", "notes")


def pages(name="notes"):
    return " ".join(run("pdftotext", f"{name}.pdf", "-").stdout.split())


def article(*blocks, options=""):
    """The first block's statements start on line 5."""
    body = "".join(f"\\begin{{bnsym}}\n{block}\n\\end{{bnsym}}\n" for block in blocks)
    return (
        f"\\documentclass{{article}}\n\\usepackage[{options}]{{bnsym}}\n\\begin{{document}}\n{body}\\end{{document}}\n"
    )


def computed(source=None):
    latex(source)
    return int(re.search(r"(\d+) of", tex("notes").output)[1])


def test_init_writes_the_preamble_and_the_documented_rule_and_overwrites_nothing():
    assert preamble().strip() in Path("bnsym.sty").read_text(encoding="utf-8")
    assert Path("latexmkrc").read_text() == LATEXMKRC and LATEXMKRC in PAGE
    Path("latexmkrc").unlink()
    Path(".latexmkrc").write_text("# mine")
    Path("bnsym.sty").write_text("% mine")
    assert tex("--init").exit_code == 2 and Path("bnsym.sty").read_text() == "% mine"
    assert LATEXMKRC in tex("--init", "--force").output
    assert Path(".latexmkrc").read_text() == "# mine" and not Path("latexmkrc").exists()


def test_a_request_that_is_missing_or_from_another_version_is_explained():
    assert "run LaTeX on it first" in tex("notes.tex").output
    Path("notes.bnreq").write_text("bnsym.sty 0123\n")
    assert "--init --force" in tex("notes").output


@needs_tex
@pytest.mark.parametrize(("name", "words"), [("notes", "to 0.05"), ("quiz", "= 0.41"), ("talk", "blanket")])
def test_the_manuals_documents_compile_under_latexmk(name, words):
    Path(f"{name}.tex").write_text(DOCUMENTS[name], encoding="utf-8")
    result = latexmk(name)
    assert result.returncode == 0, result.stdout
    assert words in pages(name) and WAITING not in pages(name)
    assert "Overfull" not in Path(f"{name}.log").read_text(errors="replace")


@needs_tex
@pytest.mark.parametrize("language", ["english", "french", "ngerman", "spanish"])
def test_a_twelve_point_document_in_any_language_does_not_overflow(language):
    samples.need_language(language)
    sheet = (Path(__file__).parents[3] / "examples/burglary.bn").read_text(encoding="utf-8")
    source = article(sheet, 'John _|_ Mary | Alarm\n> a:b; "c" <d>?', options="notation={koller,p}")
    computed(source.replace("{article}", rf"[12pt]{{article}}\usepackage[{language}]{{babel}}"))
    result = latex()
    assert result.returncode == 0 and "Overfull" not in result.stdout, result.stdout
    assert re.search("0[.,]2842", pages()) and WAITING not in pages()


@needs_tex
def test_a_tall_figure_fits_the_users_own_frame():
    ladder = "\n".join(f"A{i}, B{i} -> A{i + 1}, B{i + 1}" for i in range(7))
    source = DOCUMENTS["talk"].replace("A <- B -> C\nA _|_ C | B", f"{ladder}\nshow").replace("t A", "t A1")
    computed(source)
    result = latex()
    assert result.returncode == 0 and "Overfull" not in result.stdout and WAITING not in pages(), result.stdout


@needs_tex
def test_latexmk_follows_loaded_files_through_errors_in_another_folder():
    Path("notes.tex").write_text(article('load "my nets/café.bn"', "P(+A)"))
    Path("my nets").mkdir()
    Path("my nets/café.bn").write_text('load "inner.bn"')
    arguments = ("-outdir=build", "-jobname=key", "notes")
    assert latexmk(*arguments).returncode != 0
    for entry in ("0.123", "7", "0.456"):
        Path("my nets/inner.bn").write_text(f"node A\nP(A) = {entry}")
        result = latexmk(*arguments)
        if entry == "7":
            assert result.returncode != 0 and "inner.bn:2:" in result.stdout
        else:
            assert result.returncode == 0 and entry in pages("build/key"), result.stdout


@needs_tex
def test_only_what_changed_is_recomputed():
    blocks = ["A -> B -> C\njoint", "A _|_ C", "network N\nX -> Y", "blanket X"]
    assert computed(article(*blocks)) == 4
    assert computed("% a new line\n" + article(*blocks)) == 0
    blocks[0] = "A -> B -> C\nparameters"
    assert computed(article(*blocks)) == 1
    blocks[0] = "A -> B <- C\nparameters"
    assert computed(article(*blocks)) == 2
    assert computed(article(*blocks).replace("{article}", "[twocolumn]{article}")) == 4
    latex()
    assert "Overfull" not in Path("notes.log").read_text(errors="replace")


@needs_tex
@pytest.mark.parametrize("later", [["network N\nX -> Y", "undo\nundo\njoint"], ["observe B", "A _|_ C"]])
def test_a_block_is_recomputed_whenever_its_network_changes(later):
    assert computed(article("A -> B -> C", *later)) == 3
    before = Path("notes.bnout").read_text().split(r"\bnsymsolution")[-1].split(r"\bnsymblock")[0]
    computed(article("A -> B <- C", *later))
    assert "bnquestion" in before and before not in Path("notes.bnout").read_text()


@needs_tex
def test_a_stale_solution_is_never_shown():
    Path("net.bn").write_text("node A\nP(A) = 0.123")
    source = article('load "net.bn"', "P(+A)")
    computed(source)
    assert "out of date" not in latex().stdout and "0.123" in pages()
    for edited in source.replace('bn"', 'bn"\nP(A) = 0.5'), source.replace("[]", "[digits=2]"):
        assert "out of date" in latex(edited).stdout and "0.123" not in pages() and WAITING in pages()
    Path("net.bn").write_text("node A\nP(A) = 0.456")
    assert "out of date" in latex(source).stdout and "0.123" not in pages()


@needs_tex
@pytest.mark.parametrize(
    ("source", "place"),
    [
        (article("A -> B", "# 50% {\n\n\tA _|_ Größe"), "notes.tex:10:8"),
        (article("A -> B", options="detail=breif"), "notes.tex:2:20"),
        (article("A -> B").replace("\\begin{bnsym}", "\\begin{bnsym}[notation=x]"), "notes.tex:4:24"),
        (article("joint").replace("\\begin{bnsym}", "  \\begin{bnsym}[digits=3] A -> B; blanket Q"), "notes.tex:4:43"),
        (DOCUMENTS["talk"].replace("| B", '| "\\\\x{%#"'), "notes.tex:8:"),
    ],
    ids=["statement", "package option", "block option", "first line", "frame"],
)
def test_an_error_is_reported_at_its_place_in_the_document(source, place):
    assert latex(source).returncode == 0
    result = tex("notes")
    assert result.exit_code == 2 and result.output.startswith(place), result.output
    errors = re.findall(r"(?m)^! .*", latex().stdout)
    assert errors and all(error.startswith(f"! Package bnsym Error: {place}") for error in errors)


@needs_tex
def test_an_error_in_an_input_file_names_that_file():
    Path("parts").mkdir()
    Path("parts/one.tex").write_text("Text.\n\\begin{bnsym}\nA -> A\n\\end{bnsym}\n")
    latex(article().replace("\\end{document}", "\\input{parts/one}\\end{document}"))
    assert tex("notes").output.startswith("parts/one.tex:3:")


@needs_tex
def test_a_frame_that_is_not_fragile_is_explained():
    assert "[fragile]" in "".join(latex(DOCUMENTS["talk"].replace("[fragile]", "")).stdout.split("\n(bnsym)"))


@each_engine
def test_text_stays_text_and_options_override_each_other(engine):
    source = article("> 50% & \\input{x} ^^41 café\n\tA -> B -> C\nA _|_ C", "A _|_ C | B", options="questions-only")
    latex(source.replace("\\begin{bnsym}\nA _|_ C | B", "\\begin{bnsym}[solutions, number=7]\nA _|_ C | B"), engine)
    assert tex("notes").exit_code == 0 and latex(engine=engine).returncode == 0
    text = pages()
    assert "50% & \\input{x}" in text and "41 caf" in text
    assert "7. " in text and "Yes" in text and "Not in general" not in text


def elsewhere(name, *options):
    """The pages as Overleaf makes them: from the files that the manual lists, with no bnsym and under another name."""
    shutil.rmtree("away", ignore_errors=True)
    Path("away/out").mkdir(parents=True)
    for path in (*Path().glob("*.bnout"), *Path().glob("*.bn"), "bnsym.sty", f"{name}.tex"):
        shutil.copy(path, "away")
    command = ["pdflatex", "-interaction=nonstopmode", "-jobname=output", "-output-directory=out", *options, name]
    result = subprocess.run(command, cwd="away", capture_output=True, errors="replace")
    assert result.returncode == 0, result.stdout
    return pages("away/out/output")


@needs_tex
@pytest.mark.parametrize("options", [(), ("-jobname=output",), ("-outdir=build", r"-usepretex=\relax")], ids=str)
def test_documents_in_one_folder_find_their_own_solutions_under_another_job_name(options):
    entries = {"one": "0.123", "week two": "0.456"}
    for name, entry in entries.items():
        Path(f"{name}.tex").write_text(article("node A", f"P(A) = {entry}", "P(+A)"))
        assert latexmk("-g", *options, name).returncode == 0
    for name, entry in entries.items():
        assert set(re.findall(rf"0\.\d+|{WAITING}", elsewhere(name))) == {entry}
    Path("one.tex").write_text(article("node A", "P(A) = 0.789", "P(+A)"))
    assert set(re.findall(rf"0\.\d+|{WAITING}", elsewhere("one"))) == {WAITING}


@needs_tex
def test_another_jobs_solution_is_not_shown_once_a_loaded_file_has_changed():
    Path("net.bn").write_text("node A\nP(A) = 0.123")
    computed(article('load "net.bn"\nP(+A)'))
    assert "0.123" in elsewhere("notes")
    Path("net.bn").write_text("node A\nP(A) = 0.456")
    assert "0.123" not in elsewhere("notes")


EXAM = r"""\documentclass[answers]{exam}
\usepackage[number=none]{bnsym}
\begin{document}\begin{questions}
\question Warm up.\begin{parts}\part Now.\end{parts}
\question
\begin{bnsym}
Rain -> Wet; P(Rain) = 0.25; P(Wet | Rain) = 0.875; P(Wet | ~Rain) = 0.125
\end{bnsym}
\begin{solution}
\begin{bnsym}
P(+Wet)
\end{bnsym}
\end{solution}
\question It rains more.
\begin{bnsym}[questions-only]
P(Rain) = 0.75
P(+Wet)
\end{bnsym}
\begin{solutionorbox}[1cm]
\begin{bnsym}
P(+Wet)
network Secret; Hidden -> Seen
\end{bnsym}
\end{solutionorbox}
\question Draw it.
\begin{bnsym}[givens=false]
Seen -> Last
\end{bnsym}
\end{questions}\end{document}
"""


@needs_tex
def test_the_givens_have_potentials_and_then_only_those_that_change():
    first = "states A, B: 0, 1\npotential f(A, B) = 11, 12, 13, 14\npotential g(B) = 21, 22\ncliques"
    computed(article(first, "potential g(B) = 31, 32", options="givens"))
    latex()
    assert [pages().count(value) for value in ("14", "22", "32", "From here on")] == [1, 1, 1, 1]


@needs_tex
def test_an_exams_paper_has_the_givens_and_its_key_has_them_once():
    computed(EXAM)
    latex()
    key = pages()
    latex(EXAM.replace("[answers]", ""))
    paper = pages()
    for text in key, paper:
        assert "2. Consider this network" in text and "Secret" not in text and WAITING not in text
        assert text.count("Use these tables") == text.count("From here on") == text.count("onsider") == 1
    assert all(entry in paper for entry in ("0.25", "0.875", "0.125", "0.75"))
    assert all(result in key and result not in paper for result in ("0.3125", "0.6875"))


@each_engine
def test_a_loaded_file_may_have_any_name_that_tex_can_open(engine):
    names = ["a  b.bn", " a.bn", "~a.bn", "|a.bn", "50% #1 {x}^^41 & y_z;:!.bn", "café\u00a0天.bn", "a'`--b.bn"]
    for name in names:
        Path(name).write_text("node A\nP(A) = 0.123")
    latex(article(*(f'load "./{name}"' for name in names), "network N; node A; P(A) = 0.456; P(+A)"), engine)
    assert tex("notes").exit_code == 0
    assert "out of date" not in latex(engine=engine).stdout and "0.456" in pages()


@needs_tex
def test_a_name_that_tex_cannot_open_is_refused_at_its_place():
    Path("$HOME.bn").write_text("node A")
    latex(article('load "$HOME.bn"'))
    output = tex("notes").output
    assert output.startswith("notes.tex:5:") and "Rename the file" in output

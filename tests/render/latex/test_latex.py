import re
import subprocess
import unicodedata
from pathlib import Path

import pytest

from bnsym.document import blocks as b
from bnsym.document import maths as m
from bnsym.document.options import Options
from bnsym.render import render
from bnsym.render.latex.escaping import SIGNS, foreign, is_native
from bnsym.render.latex.preamble import preamble
from tests.render import samples

needs_tex = pytest.mark.needs("pdflatex", "pdftotext")
HOSTS = {
    "article": (r"\documentclass[12pt]{article}", "%s", {}),
    "exam": (
        r"\documentclass[answers]{exam}",
        r"\begin{questions}\question\begin{solution}%s\end{solution}\end{questions}",
        {},
    ),
    "beamer": (r"\documentclass{beamer}", r"\begin{frame}[allowframebreaks]{Title}%s\end{frame}", {}),
    "frames": (r"\documentclass{beamer}\setbeamertemplate{navigation symbols}{}", "%s", {"slides": True}),
    "twocolumn": (r"\documentclass[twocolumn]{article}", "%s", {"width": 229}),
}


def latex(document, **options):
    return render(document, "latex", Options(**options))


def typeset(source, folder, engine="pdflatex"):
    """The text of the pages, which must compile with nothing lost or sticking out."""
    (folder / "main.tex").write_text(source, "utf-8")
    command = [engine, "-no-shell-escape", "-halt-on-error", "-interaction=nonstopmode", "main"]
    run = subprocess.run(command, cwd=folder, capture_output=True)
    log = (folder / "main.log").read_text("utf-8", "replace")
    assert run.returncode == 0, re.findall(r"(?m)^!.*\n.*\n.*", log)
    assert re.findall(r"Overfull \\hbox.*|Missing character.*", log) == []
    slack = 12 if r"\begin{solution}" in source else 0  # its frame ignores the depth of a page's last line
    assert max(map(float, re.findall(r"Overfull \\vbox \(([\d.]+)", log)), default=0) <= slack
    text = subprocess.run(["pdftotext", "main.pdf", "-"], cwd=folder, capture_output=True, text=True).stdout
    return unicodedata.normalize("NFC", text)


def both():
    return b.Document("", [*samples.textbook().sections, *samples.excessive(14).sections])


@needs_tex
@pytest.mark.parametrize("path", samples.EXAMPLES, ids=lambda path: path.stem)
def test_the_examples_compile(path, tmp_path):
    document = samples.example(path)
    assert document.title in typeset(latex(document), tmp_path)


@needs_tex
@pytest.mark.parametrize("slides", [False, True])
def test_nothing_runs_off_a_page_or_a_slide(slides, tmp_path):
    assert "step 13" in typeset(latex(both(), slides=slides), tmp_path)


@needs_tex
@pytest.mark.parametrize("host", HOSTS)
def test_a_fragment_fits(host, tmp_path):
    head, around, options = HOSTS[host]
    (tmp_path / "piece.tex").write_text(latex(both(), fragment=True, **options), "utf-8")
    body = around % r"\input{piece}"
    assert "step 13" in typeset(rf"{head}{preamble()}\begin{{document}}{body}\end{{document}}", tmp_path)


@needs_tex
def test_the_manuals_document_compiles(tmp_path):
    source = re.search(r"(?s)```latex\n(.*?)```", (Path(__file__).parents[3] / "docs/notes.md").read_text("utf-8"))[1]
    (tmp_path / "bnsym-preamble.tex").write_text(preamble(), "utf-8")
    (tmp_path / "chain.tex").write_text(latex(samples.textbook(), fragment=True), "utf-8")
    assert "The only path is blocked" in typeset(source, tmp_path)


@needs_tex
@pytest.mark.parametrize("language", ["french", "ngerman", "spanish"])
def test_a_fragment_survives_babels_active_characters(language, tmp_path):
    samples.need_language(language)
    typed = ["a:b;c!d?e", 'say "a" <<f>> g~n', "3.5 'a"]
    signs = m.row(m.Numeral("0.25"), m.Sign("<"), m.Numeral("0.5"), m.Sign(">"), m.Numeral("0.125"))
    extra = samples.single(*(b.Paragraph([text]) for text in typed), b.Display(signs))
    (tmp_path / "piece.tex").write_text(latex(b.Document("", [*both().sections, *extra.sections]), fragment=True))
    head = rf"\documentclass{{article}}\usepackage[T1]{{fontenc}}\usepackage{{lmodern}}\usepackage[{language}]{{babel}}"
    pages = typeset(rf"{head}{preamble()}\begin{{document}}\input{{piece}}\end{{document}}", tmp_path)
    assert "step 13" in pages and re.search("0[.,]25 < 0[.,]5 > 0[.,]125", pages)  # Spanish has a decimal comma
    unspaced = pages.replace(" ", "").replace("’", "'")  # French puts a space before a colon
    assert [text for text in typed if text.replace(" ", "") not in unspaced] == []


@needs_tex
@pytest.mark.parametrize("columns", ["onecolumn", "twocolumn"])
def test_a_long_table_has_its_header_once_in_each_column_of_a_page(columns, tmp_path):
    rows = [[[f"row{i}"], ["wide " * (1 + i % 5)]] for i in range(150)]
    piece = latex(samples.single(b.Table([["Header"], ["Words"]], rows, "ll")), fragment=True, width=229)
    head = rf"\documentclass[{columns}]{{article}}{preamble()}"
    pages = typeset(rf"{head}\begin{{document}}{piece}\end{{document}}", tmp_path).split("\f")[:-1]
    assert {page.count("Header") for page in pages[:-1]} == {1 + (columns == "twocolumn")}
    assert "Header" in pages[-1] and len(re.findall(r"row\d+", "".join(pages))) == 150


@needs_tex
def test_prose_stays_on_the_page_of_the_question_that_it_leads_into(tmp_path):
    words, sections = samples.vocabulary("A"), []
    for i in range(40):
        verdict = [f"Start{i}. ", "Some words. " * (i % 5 * 7), f"End{i}."]
        sections += [b.Section(words, [b.Paragraph([f"Lead{i}."])]), b.Section(words, [], [f"Ask{i}?"], verdict)]
    pages = typeset(latex(b.Document("", sections)), tmp_path).split("\f")[:-1]
    assert len(pages) > 4
    for page in pages:
        assert re.findall(r"Lead(\d+)", page) == re.findall(r"Ask(\d+)", page) == re.findall(r"End(\d+)", page)


def test_every_frame_has_the_legend_and_a_document_has_it_once():
    steps = b.Steps(samples.p(["Rain"]), [b.Step(samples.p(["Rain"]), ["again"])] * 30)
    document = b.Document("", [b.Section(samples.vocabulary(["Rain"]), [steps], ["Why?"], ["So."])] * 2)
    slides = latex(document, slides=True)
    assert slides.count("Rain") == slides.count(r"\begin{frame}") > 2
    assert latex(document).count("Rain") == 1


def test_a_legend_that_no_foot_can_hold_is_given_once_and_not_before_every_frame():
    frames = latex(both(), slides=True).split(r"\begin{frame}")
    assert sum(r"\begin{align*}" in frame for frame in frames) > len(frames) / 2


def test_a_fragment_defines_nothing_and_its_preamble_only_names_of_its_own():
    assert not re.search(r"\\(usepackage|\w*command|[egx]?def|let|global)\b", latex(both(), fragment=True))
    assert all(name.startswith("bn") for name in re.findall(r"command\{\\(\w+)", preamble()))


@needs_tex
def test_slides_reveal_a_proof_line_by_line_and_then_what_follows(tmp_path):
    steps = b.Steps(samples.p("A"), [b.Step(samples.p("B"), [word]) for word in ("first", "second", "third")])
    pages = typeset(latex(samples.single(steps, b.Paragraph(["after."])), slides=True), tmp_path).split("\f")[:-1]
    assert [set(re.findall("first|second|third|after", page)) for page in pages] == [
        {"first"},
        {"first", "second"},
        {"first", "second", "third", "after"},
    ]


@needs_tex
def test_text_comes_out_as_typed(tmp_path):
    typed = [*samples.AWKWARD[:-1], "a--b <<c>> !` [d] *e* |f|", "ą «ð» €"]
    table = b.Table([], [[[text]] for text in typed], "l")
    pages = typeset(latex(samples.single(*(b.Paragraph([text]) for text in typed), table)), tmp_path)
    assert [text for text in typed if pages.count(text) != 2] == []


@needs_tex
def test_pdflatex_sets_every_character_that_it_is_trusted_with(tmp_path):
    characters = [c for c in map(chr, range(0xA1, 0x2200)) if is_native(c)] + list(SIGNS)
    source = latex(samples.single(b.Paragraph([" ".join(characters), *map(m.Words, characters)])))
    assert not foreign(source)
    assert "θ" in typeset(source, tmp_path)


@pytest.mark.parametrize(
    "engine",
    [
        pytest.param(name, marks=pytest.mark.needs(name, "pdftotext", script="european"))
        for name in ("pdflatex", "xelatex", "lualatex")
    ],
)
def test_other_scripts(engine, tmp_path):
    names = ["Дождь", "Βροχή", "Größe"]
    source = latex(samples.single(b.Paragraph([samples.p(names)]), names=names))
    assert foreign(source)
    pages = typeset(source, tmp_path, engine)
    assert [name for name in names if name in pages] == (["Größe"] if engine == "pdflatex" else names)

import re
import subprocess

import pytest

from bnsym.document.blocks import Edge, Figure
from bnsym.document.drawing.chart import chart
from bnsym.document.drawing.layout import lay_out
from bnsym.render.latex import tikz, tikz_plots
from tests.figures import ASIA, PLOT, figure, names, sizes

STYLES = Figure(
    "ABCDE",
    [Edge("A", "B", "highlighted"), Edge("B", "C", "dashed"), Edge("C", "D", "elided"), Edge("A", "E", directed=False)],
    observed="A",
    asked="B",
    blocking="C",
    outlined="D",
)
WIDE = figure(" ".join(f"Class>Feature{i}>Sum" for i in range(30)))


@pytest.mark.needs("pdflatex")
@pytest.mark.parametrize("options", ["[12pt]{article}", "[twocolumn]{article}", "{beamer}"])
def test_pictures_compile_and_are_as_large_as_promised(tmp_path, options):
    huge = figure(">".join(map(str, range(500))))
    layouts = [(lay_out(f, sizes(f), 200, 200), names(f)) for f in (STYLES, figure(ASIA), WIDE, huge)]
    pictures = [tikz.picture(*pair) for pair in layouts] + [
        tikz_plots.plot(chart(PLOT, "$p$", "$q$", ["long " * 40, "b"], 200))
    ]
    body = "".join(
        rf"\sbox0{{{picture}}}\typeout{{size \the\wd0 \the\ht0}}\box0\newpage" + "\n" for picture in pictures
    )
    (tmp_path / "a.tex").write_text(
        rf"\documentclass{options}{tikz.PREAMBLE}\begin{{document}}{body}\end{{document}}",
    )
    run = subprocess.run(["pdflatex", "-halt-on-error", "a"], cwd=tmp_path, capture_output=True, text=True, input="")
    assert run.returncode == 0 and "Overfull" not in run.stdout, run.stdout
    measured = [(float(w), float(h)) for w, h in re.findall(r"size ([\d.]+)pt([\d.]+)pt", run.stdout)]
    assert len(measured) == 5 and max(map(max, measured)) <= 200.01
    for size, (layout, _) in zip(measured[:3], layouts):
        assert size == pytest.approx((layout.width, layout.height), abs=0.2)


def test_all_that_the_preamble_defines_is_prefixed():
    defined = re.findall(r"([\w ]+)/\.style|\\newcommand\{\\(\w+)", tikz.PREAMBLE)
    assert len(defined) > 8 and all("".join(name).strip().startswith("bnsym") for name in defined)

"""Whether the programs and packages that some tests need are there, and work."""

import os
import shutil
import subprocess
from functools import cache
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from bnsym.render.latex.preamble import FONT_FAMILIES

IN_CI = bool(os.environ.get("CI"))
# Written out, so that a fault in bnsym's own preamble fails its tests and does not skip them.
TRIAL = r"""\documentclass{exam}
\usepackage{amsmath,amssymb,booktabs,cancel,geometry,iftex,lmodern,pdftexcmds,tikz,xcolor}
\usetikzlibrary{arrows.meta}
\ifPDFTeX\usepackage[T1]{fontenc}\else\usepackage{fontspec}\fi
\IfFileExists{beamer.cls}{}{\errmessage{no beamer}}
\IfFormatAtLeastTF{2021/06/01}{}{\errmessage{too old}}
\begin{document}Text \textbf{\textit{text}} $\sum_a\square$ %s\end{document}
"""


def require(lacking):
    if lacking:
        (pytest.fail if IN_CI else pytest.skip)(f"needs {lacking}")


def peer(module):
    """A module from the extra `peers`, which is large."""
    return import_module(module) if IN_CI else pytest.importorskip(module, reason='needs pip install -e ".[peers]"')


@cache
def lack(program, script=None):
    """What is missing, if anything. A TeX engine must set a trial page, and have a font for the script."""
    if not shutil.which(program):
        return program
    if program not in ("pdflatex", "xelatex", "lualatex"):
        return ""
    fonts = ""
    if script and program != "pdflatex":
        fonts = rf"\errmessage{{no font for {script} letters}}"
        for family in reversed(FONT_FAMILIES[script]):
            fonts = rf"\IfFontExistsTF{{{family}}}{{}}{{{fonts}}}"
    with TemporaryDirectory() as folder:
        Path(folder, "trial.tex").write_text(TRIAL % fonts)
        command = [program, "-halt-on-error", "-interaction=nonstopmode", "trial"]
        run = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, errors="replace")
    if run.returncode == 0:
        return ""
    errors = [line for line in run.stdout.splitlines() if line.startswith("!")]
    return f"a complete {program} ({errors[0] if errors else 'it does not run'})"

"""What LaTeX must be told before it can set a solution."""

from __future__ import annotations

from bnsym.render.latex import tikz
from bnsym.render.latex.escaping import foreign

# Every name starts with bn, and one that the author has defined already is left alone.
# The rule in \bnplace makes exam's frames and beamer's breaks count the depth of a box.
_COMMANDS = r"""\usepackage{amsmath,amssymb,booktabs,cancel,xcolor}
\providecommand{\bnindep}{\mathrel{\perp\mkern-10mu\perp}}
\providecommand{\bnnot}[1]{\mathrel{\ooalign{\hfil$/$\hfil\cr$#1$}}}
\providecommand{\bnwhy}[1]{\mbox{\footnotesize\color{black!62}\begin{tabular}{@{}l@{}}#1\end{tabular}}}
\providecommand{\bnquestion}[1]{\par\addpenalty{-300}\addvspace{3.5ex plus 1ex}%
  {\raggedright\interlinepenalty=9000 \large\bfseries#1\par}\nopagebreak}
\providecommand{\bnlegend}[1]{{\raggedright\parskip=2pt\footnotesize\textcolor{black!62}{#1}\par}}
\providecommand{\bnspacing}{\parindent=0pt \parskip=5pt plus 1pt \emergencystretch=\linewidth \jot=5pt
  \clubpenalty=4000 \widowpenalty=4000 \relpenalty=10000 \binoppenalty=10000 \thickmuskip=5mu plus 1mu
  \allowdisplaybreaks}
\providecommand{\bnbreak}{\nobreak\hskip0pt plus8em\penalty200 \hskip0pt plus-8em\relax}
\providecommand{\bnplace}[1]{\par{\lineskip=6pt #1\par}\nobreak\hrule height0pt\medskip}
\providecommand{\bnlatin}[1]{{\ifnum\fontcharwd\font255>0 \else\fontencoding{T1}\fontfamily{lmr}\selectfont\fi#1}}
\providecommand{\bnfont}[2]{#2}
"""
_ARTICLE = r"""\documentclass[11pt,a4paper]{article}
\usepackage[margin=2.4cm]{geometry}
"""
_BEAMER = r"""\documentclass[11pt,aspectratio=169]{beamer}
\usefonttheme{serif}
\setbeamertemplate{navigation symbols}{}
\setbeamerfont{frametitle}{size=\large,series=\bfseries}
"""
_FONTS = r"""\usepackage{iftex,lmodern}
\ifPDFTeX\usepackage[T1]{fontenc}\else\usepackage[no-math]{fontspec}\fi
"""
# pdflatex shows the code of a character that it lacks, so that names stay distinct.
_SCRIPTS = r"""\ifPDFTeX
  \typeout{bnsym: this sheet has letters that only xelatex and lualatex can set.}
  \newcommand{\bncode}[2]{\resizebox{!}{.7em}{\fbox{\ttfamily\shortstack{#1\\#2}}}}
<CHARACTERS>
\else
  \newcommand{\bnfind}[2]{\ifcsname bn#1\endcsname\else
    \IfFontExistsTF{#2}{\expandafter\newfontfamily\csname bn#1\endcsname{#2}}{}\fi}
<FAMILIES>
  \newcommand{\bnfont}[2]{{\csname bn#1\endcsname#2}}
\fi
"""
_FAMILIES = {
    "european": ("CMU Serif", "cmunrm.otf", "DejaVu Serif", "Times New Roman"),
    "cjk": ("Noto Serif CJK SC", "Noto Sans CJK SC", "FandolSong-Regular.otf", "Songti SC", "SimSun"),
    "other": ("FreeSerif.otf", "DejaVu Sans", "Arial Unicode MS", "Segoe UI"),
}


def preamble() -> str:
    """All that a fragment needs."""
    return f"{_COMMANDS}{tikz.PREAMBLE}\n"


def opening(body: str, slides: bool) -> str:
    """Of a whole document, up to its \\begin{document}."""
    head = (_BEAMER if slides else _ARTICLE) + _FONTS
    if characters := foreign(body):
        codes = [f"{ord(c):04X}" for c in characters]
        declared = [rf"  \DeclareUnicodeCharacter{{{code}}}{{\bncode{{{code[:-2]}}}{{{code[-2:]}}}}}" for code in codes]
        found = [
            rf"  \bnfind{{{script}}}{{{font}}}"
            for script, fonts in _FAMILIES.items()
            if rf"\bnfont{{{script}}}" in body
            for font in fonts
        ]
        scripts = _SCRIPTS.replace("<CHARACTERS>", "\n".join(declared)).replace("<FAMILIES>", "\n".join(found))
        head = f"% !TeX program = xelatex\n{head}{scripts}"
    return head + preamble()

"""What LaTeX must be told before it can set a solution."""

from __future__ import annotations

from bnsym.render.latex import tikz
from bnsym.render.latex.escaping import foreign

# Every name starts with bn, and one that the author has defined already is left alone.
# Text is ragged, since a line of formulas has nowhere to stretch, and a paragraph of up to six lines stays whole.
# longtable fails in columns and boxes, so \bnlong starts a table and \bnrows adds to it, with the header on a new page.
# The rule in \bnplace makes exam's frames and beamer's breaks count the depth of a box.
_COMMANDS = r"""\usepackage{amsmath,amssymb,booktabs,cancel,xcolor}
\providecommand{\bnindep}{\mathrel{\perp\mkern-10mu\perp}}
\providecommand{\bnnot}[1]{\mathrel{\ooalign{\hfil$/$\hfil\cr$#1$}}}
\providecommand{\bnwhy}[1]{\mbox{\footnotesize\color{black!75}\begin{tabular}{@{}l@{}}#1\end{tabular}}}
\providecommand{\bngap}{\par\addpenalty{-300}\addvspace{1.6ex plus .6ex}}
\providecommand{\bnmoregap}{\addvspace{2.6ex plus 1ex}}
\providecommand{\bnpartgap}{\par\addpenalty{-100}\addvspace{1.6ex plus .4ex}}
\providecommand{\bnexercise}[1]{\par{\large\bfseries#1\par}\nopagebreak}
\providecommand{\bnquestion}[1]{\par{\bfseries#1\par}\nopagebreak}
\providecommand{\bnmarks}[1]{\nobreak\hfill\penalty50\hbox{}\nobreak\hfill\mbox{\quad\normalfont\footnotesize[#1]}}
\providecommand{\bnpart}[1]{\par\begin{list}{}{\leftmargin2.1em \labelwidth1.6em \labelsep.5em \rightmargin0pt
  \topsep0pt \partopsep0pt \itemsep0pt \parsep\parskip\csname @beginparpenalty\endcsname10000 }\item[\normalcolor#1]}
\providecommand{\bnendpart}{\par\end{list}\par}
\providecommand{\bnbeside}[3]{\par\noindent\begin{minipage}[t]{\dimexpr\linewidth-#1}\bnspacing#2\end{minipage}\hfill
  \raisebox{1.6ex}{#3}\par\nobreak\hrule height0pt\smallskip}
\providecommand{\bnlegend}[1]{{\parskip=2pt\footnotesize#1\par}}
\providecommand{\bnspacing}{\raggedright\parskip=5pt plus 1pt \jot=5pt \lineskiplimit=2pt \lineskip=2pt
  \clubpenalties=5 10000 10000 10000 10000 0 \widowpenalty=10000 \relpenalty=10000 \binoppenalty=10000
  \allowdisplaybreaks}
\providecommand{\bnbreak}{\penalty200 }
\providecommand{\bnplace}[1]{\par{\lineskip=6pt #1\par}\nobreak\hrule height0pt\medskip}
\providecommand{\bncolumn}[2]{\omit\kern#1\kern#2\tabcolsep}
\providecommand{\bnlong}[4]{\par\smallskip\def\bnhead{#3}%
  \def\bnslice##1{\hbox to\linewidth{\hss\begin{tabular}[b]{#1}#2\cr##1\end{tabular}\hss}}\noindent\bnslice{#3#4}\par}
\providecommand{\bnrows}[1]{\setbox0\bnslice{#1}\penalty0
  \ifinner\else\ifdim\dimexpr\pagetotal+\ht0+\dp0>\pagegoal\vfil\break\setbox0\bnslice{\bnhead#1}\fi\fi
  {\parskip=0pt \nointerlineskip\noindent\box0\par}}
\providecommand{\bnlatin}[1]{{\ifnum\fontcharwd\font255>0 \else\fontencoding{T1}\fontfamily{lmr}\selectfont\fi#1}}
\providecommand{\bnfont}[2]{#2}
"""
_ARTICLE = r"""\documentclass[11pt,a4paper]{article}
\usepackage[hmargin=2.4cm,vmargin=2cm]{geometry}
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
FONT_FAMILIES = {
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
            for script, fonts in FONT_FAMILIES.items()
            if rf"\bnfont{{{script}}}" in body
            for font in fonts
        ]
        scripts = _SCRIPTS.replace("<CHARACTERS>", "\n".join(declared)).replace("<FAMILIES>", "\n".join(found))
        head = f"% !TeX program = xelatex\n{head}{scripts}"
    return head + preamble()

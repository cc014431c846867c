"""A LaTeX document as a PDF, through the TeX that is installed."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from bnsym import limits
from bnsym.errors import BnsymError, listed

_WITHOUT_TEX = "Write .html instead: it needs no TeX, and a browser prints it to PDF."
_MOST_RUNS = 3


def typeset(source: str) -> bytes:
    """Tries each engine that could set the source, and reports the first one's failure if none does."""
    from bnsym.render.latex.document import needs_unicode_engine

    engines = ["xelatex", "lualatex"] if needs_unicode_engine(source) else ["pdflatex", "xelatex", "lualatex"]
    failures = []
    for engine in filter(shutil.which, engines):
        with TemporaryDirectory(prefix="bnsym-") as folder:
            document = Path(folder, "sheet.tex")
            document.write_text(source, encoding="utf-8")
            if not (failure := _compile(engine, document)):
                return document.with_suffix(".pdf").read_bytes()
            failures.append(f"{engine} {failure}")
    absent = f"a PDF of this sheet needs {' or '.join(engines)}, and none of them is installed"
    raise BnsymError(failures[0] if failures else absent, _WITHOUT_TEX)


def _compile(engine: str, document: Path) -> str:
    """What went wrong, if anything."""
    for _ in range(_MOST_RUNS):
        try:
            run = subprocess.run(
                [engine, "-no-shell-escape", "-halt-on-error", "-interaction=nonstopmode", document.name],
                cwd=document.parent,
                env=os.environ | {"max_print_line": "1000"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=limits.TYPESETTING.most,
            )
        except subprocess.TimeoutExpired:
            raise BnsymError(f"{engine} did not finish in {limits.TYPESETTING.most} seconds", _WITHOUT_TEX) from None
        except OSError as error:
            return f"could not be run: {error.strerror}"
        transcript = document.with_suffix(".log")
        log = (transcript.read_bytes() if transcript.exists() else run.stderr).decode(errors="replace")
        if run.returncode:
            errors = re.findall(r"^! *(.+)", log, re.MULTILINE)
            return f"stopped: {errors[0] if errors else log.strip()[-200:] or 'it gave no reason'}"
        if missing := re.findall(r"^Missing character: There is no (.+?) in font", log, re.MULTILINE):
            return f"has no font for {listed(dict.fromkeys(missing), 6)}"
        if not re.search(r"Rerun (to get|LaTeX)", log):
            break
    return "" if document.with_suffix(".pdf").exists() else "made no pages"

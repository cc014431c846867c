"""bnsym tex: the other half of bnsym.sty."""

from __future__ import annotations

import hashlib
from importlib.resources import files as resources
from pathlib import Path

import click

from bnsym import files
from bnsym.errors import BnsymError
from bnsym.frontends.console import PATH

LATEXMKRC = """\
add_cus_dep('bnreq', 'bnout', 0, 'bnsym');
sub bnsym { return system('bnsym', 'tex', '--latexmk', "$_[0].bnreq"); }
push @generated_exts, 'bnreq';
"""

_ENDINGS = (".tex", ".bnreq", ".bnout")


@click.command("tex", short_help="Solve the questions inside a LaTeX document.")
@click.argument("document", required=False, type=PATH)
@click.option("--init", is_flag=True, help="Write bnsym.sty and a latexmkrc into this folder, or beside DOCUMENT.")
@click.option("--force", is_flag=True, help="With --init, replace a bnsym.sty that differs.")
@click.option("--latexmk", is_flag=True, help="Exit with 0 after an error in a block, for LaTeX to report next.")
def command(document: Path | None, init: bool, force: bool, latexmk: bool) -> None:
    """Solve the bnsym environments in a LaTeX DOCUMENT, between two runs of LaTeX."""
    if init:
        place = document or Path()
        _initialise(place if place.is_dir() else place.parent, force)
    elif force or document is None or (document.is_dir() and not Path(f"{document}.bnreq").exists()):
        raise click.UsageError("Give a DOCUMENT, or --init to set up this folder.")
    else:
        _solve(document.with_suffix("") if document.suffix in _ENDINGS else document, latexmk)


def package() -> tuple[str, str]:
    """bnsym.sty, and a hash of it that it puts in each request."""
    from bnsym.render.latex.preamble import preamble

    template = resources("bnsym.frontends.tex").joinpath("bnsym.sty").read_text(encoding="utf-8")
    text = template.replace("<PREAMBLE>", preamble().strip())
    edition = hashlib.sha256(text.encode()).hexdigest()[:12]
    return text.replace("<EDITION>", edition), edition


def _initialise(folder: Path, force: bool) -> None:
    style, (text, _) = folder / "bnsym.sty", package()
    if not style.exists() or force:
        files.write(style, text)
        click.echo(f"Wrote {style}.")
    elif _text(style) != text:
        raise BnsymError(f"{style} exists, and differs from this version's", "To replace it, add --force.")
    # latexmk reads only one of these, so a second would hide the first.
    settings = next((path for path in (folder / "latexmkrc", folder / ".latexmkrc") if path.exists()), None)
    if settings is None:
        files.write(folder / "latexmkrc", LATEXMKRC)
        click.echo(f"Wrote {folder / 'latexmkrc'}.")
    elif "bnreq" not in _text(settings):
        click.echo(f"{settings} was left as it is. Add these lines to it:\n\n{LATEXMKRC}")
    click.echo(r"Put \usepackage{bnsym} in your document, and run latexmk.")


def _solve(job: Path, latexmk: bool) -> None:
    from bnsym import overwriting
    from bnsym.frontends.tex import bnout, solving
    from bnsym.frontends.tex import request as requests

    request, (_, edition) = requests.read(Path(f"{job}.bnreq")), package()
    if request.edition != edition:
        fix = "Run bnsym tex --init --force, and then LaTeX again."
        raise BnsymError("the document's bnsym.sty is from another version of bnsym", fix)
    out = Path(f"{job}.bnout")
    reply = solving.reply(request, _text(out) if out.exists() else "")
    overwriting.write_solutions(out, reply.text, inputs=())  # whatever a block loads holds a network or a sheet
    # Elsewhere the job may have any name. A copy under the job's own would hide from latexmk that `out` is missing.
    if out.resolve() != (request.folder / f"{request.document}.bnout").resolve():
        names = dict.fromkeys([request.document, job.name])
        files.write(request.folder / f"{'.'.join(names)}.copy.bnout", reply.text)
    files.write(request.folder / bnout.INDEX, bnout.index(request.folder))
    # If this step failed, latexmk would never learn which files are loaded, nor try again when one is mended.
    if reply.error and not latexmk:
        raise reply.error
    done = f"{out}: {reply.computed} of {len(request.blocks)} blocks computed."
    click.echo(reply.error or done, err=bool(reply.error))


def _text(path: Path) -> str:
    return files.decode(files.read_bytes(path), str(path))

"""The bnsym command."""

from __future__ import annotations

import gc
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from bnsym.characters import printable
from bnsym.document.options import DETAILS, EXTENSIONS, OUTPUTS, PIECES
from bnsym.errors import BnsymError, enough_memory
from bnsym.frontends.console import PATH, fitted, tell, tell_notes

# Commands that live elsewhere, and are imported only when they are run.
_ELSEWHERE = {
    "convert": "bnsym.frontends.convert",
    "generate": "bnsym.frontends.generate",
    "mark": "bnsym.frontends.mark",
    "repl": "bnsym.frontends.repl.command",
    "tex": "bnsym.frontends.tex.command",
    "verify": "bnsym.frontends.verify",
    "web": "bnsym.frontends.web.command",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted([*self.commands, *_ELSEWHERE])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(_ELSEWHERE[cmd_name]).command if cmd_name in _ELSEWHERE else self.commands.get(cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with enough_memory():
                return super().invoke(ctx)
        except click.UsageError as error:  # it may quote an argument
            raise click.UsageError(printable(error.format_message()), error.ctx) from None
        except BnsymError as error:
            click.echo(str(error) if error.place else f"bnsym: {error}", err=True)
            ctx.exit(2)
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:  # such as a full disk behind standard output
            tell(f"bnsym: error: {error}")
            ctx.exit(2)


@click.group(cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="bnsym")
@click.pass_context
def bnsym(context: click.Context) -> None:
    """Worked, machine-checked solutions for Bayesian networks. With no command, it starts the REPL."""
    if context.invoked_subcommand is None:
        context.invoke(import_module(_ELSEWHERE["repl"]).command)


@bnsym.command(short_help="Write the worked solutions to a sheet.")
@click.argument("file", required=False, type=PATH)
@click.option("-e", "statements", multiple=True, metavar="STATEMENT", help="Run this after FILE. May be repeated.")
@click.option("-o", "out", type=PATH, metavar="OUT", help="Write here, in the format of the extension.")
@click.option("--to", type=click.Choice(OUTPUTS), help="The format, whatever OUT is called.")
@click.option("--fragment", is_flag=True, help="LaTeX to \\input, or HTML to embed, not a whole document.")
@click.option("--slides", is_flag=True, help="Beamer frames that reveal each proof line by line.")
@click.option("--questions-only", is_flag=True, help="The exercises without their solutions.")
@click.option("--only", type=click.Choice(PIECES), help="One piece of each answer, for your own notes.")
@click.option("--certificates", is_flag=True, help="In the JSON, what bnsym verify needs to replay each proof.")
@click.option("--detail", type=click.Choice(DETAILS), help="How many of the steps to show, whatever FILE says.")
@click.option("--notation", default="", metavar="NAME", help="koller, bishop, russell, pearl, or choices with commas.")
@click.option("--digits", type=click.IntRange(1, 1000), default=4, metavar="N", help="Significant digits to round to.")
@click.option(
    "--width", type=click.FloatRange(20, 2000), metavar="W", help="The line width: columns, or points in LaTeX."
)
def solve(
    file: Path | None, statements: tuple[str, ...], out: Path | None, to: str | None, notation: str, **settings: Any
) -> None:
    """Answer the questions in FILE: a .bn sheet, a network in another format, or - for standard input."""
    if file is None and not statements:
        raise click.UsageError("Give a FILE, - for standard input, or -e STATEMENT.")
    from bnsym.answers.answer import checked_options
    from bnsym.frontends.opening import opened

    to = _format(out, to)
    options = checked_options(settings)
    if options.certificates and (to != "json" or options.questions_only):
        raise BnsymError("certificates are part of the solutions in JSON", "Add --to json, without --questions-only.")
    if options.only and (options.certificates or (options.questions_only and options.only in ("verdict", "proof"))):
        other = "--certificates" if options.certificates else "--questions-only"
        raise BnsymError(f"--only {options.only} cannot go with {other}", "Leave out one of them.")
    if out is None and sys.stdout.isatty():
        if to == "pdf":
            raise BnsymError("a PDF cannot be shown in the terminal", "Add -o sheet.pdf.")
        if to == "text":
            options = fitted(options)
    with opened(file) as (session, progress):
        if statements:
            session.run("\n".join(statements), "-e")
        options = options._replace(notation=(*session.notation, *notation.replace(",", " ").split()))
        sheet = session.sheet(remarks=not options.questions_only)
        if not sheet.answers and session.network.parents and (to == "svg" or options.only in ("figure", "tables")):
            session.run("show")
            sheet = session.sheet()
        output = progress.written(sheet, to, options)
    if out:
        from bnsym import overwriting

        overwriting.write_solutions(out, output, session.inputs, any_questions=bool(sheet.answers))
    else:
        click.echo(output.encode() if isinstance(output, str) else output, nl=False)
    if to == "json":
        tell_notes(sheet.notes)
    if not sheet.answers:
        tell_notes(["There are no questions. Add one, such as -e joint or -e show."])
    if any(answer.failed for answer in sheet.answers) and not options.questions_only:
        sys.exit(1)


@bnsym.command("preamble")
def print_preamble() -> None:
    """Print the LaTeX preamble that a --fragment needs."""
    from bnsym.render.latex.preamble import preamble

    click.echo(preamble().rstrip("\n"))


def _format(out: Path | None, chosen: str | None) -> str:
    """Someone who names a network's file after -o wants the network, unless --to says otherwise."""
    from bnsym import formats

    if out is None:
        return chosen or "text"
    extension = Path(out.name.lower().removesuffix(".gz")).suffix
    if extension == ".bn" or (not chosen and any(extension in each.extensions for each in formats.FORMATS)):
        raise BnsymError(f"{out} would hold solutions, not a network", "To write a network, use bnsym convert.")
    return chosen or EXTENSIONS.get(out.suffix[1:].lower(), "text")


def _memory_is_limited() -> bool:
    if sys.platform == "win32":
        return False
    from resource import RLIM_INFINITY, RLIMIT_AS, RLIMIT_DATA, getrlimit

    return any(getrlimit(limit)[0] != RLIM_INFINITY for limit in (RLIMIT_AS, RLIMIT_DATA))


def main() -> None:
    # Terms are trees, so collecting cycles finds nothing, and at the default rate it costs more as they grow.
    gc.set_threshold(1_000_000)
    if _memory_is_limited():  # each of numpy's threads takes a large buffer, and ends the process if it gets none
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, stream) is None:  # the caller closed it
            setattr(sys, stream, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
    try:
        bnsym()
    finally:
        gc.freeze()  # or Python would search everything for cycles as it exits

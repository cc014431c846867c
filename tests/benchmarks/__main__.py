"""Times bnsym beside its peers, and checks that the answers agree: python -m tests.benchmarks [WORK]..."""

import compileall
import os
import platform
import warnings
from importlib import import_module
from pathlib import Path

import click

import bnsym
from tests.benchmarks.harness import bnlearn_folder

WORKS = (
    "process",
    "posterior",
    "marginals",
    "wide",
    "separation",
    "symbolic",
    "reading",
    "scaling",
    "munin",
    "questions",
    "every_question",
    "homework",
    "sampling",
    "learning",
    "filtering",
    "browser",
)
VERDICTS = {True: "yes", False: "no", None: ""}


@click.command()
@click.argument("works", nargs=-1, type=click.Choice(WORKS))
@click.option("--networks", type=click.Path(exists=True, path_type=Path), help="A folder of the bnlearn .bif.gz files.")
@click.option("--seed", default=0, help="Which questions are drawn.")
def main(works, networks, seed):
    warnings.simplefilter("ignore")
    compileall.compile_dir(Path(bnsym.__file__).parent, quiet=1)
    folder, results = networks or bnlearn_folder(), []
    click.echo(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores, seed {seed}")
    for work in works or WORKS:
        click.echo(f"\n{work}")
        results += import_module(f"tests.benchmarks.{work}").measure(folder, seed)
    click.echo("\n| Work | Target | Measured | Met |\n|---|---|---|---|")
    for work, target, measured, met in results:
        click.echo(f"| {work} | {target} | {measured} | {VERDICTS[met]} |")


main()

"""bnsym generate: a different sheet for each student, with its key."""

from __future__ import annotations

import secrets
from concurrent.futures import Executor
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bnsym import files
from bnsym.document.options import DETAILS, FORMATS, Options, with_detail
from bnsym.errors import BnsymError, require_characters
from bnsym.exercises import output_folder, plan
from bnsym.frontends.console import JOBS, PATH, tell, tell_notes
from bnsym.frontends.progress import Progress
from bnsym.frontends.workers import cores, workers

if TYPE_CHECKING:
    from bnsym.exercises.variants import SheetRecipe, VariantSet

MOST_VARIANTS = 10_000


@click.command("generate", short_help="Write a different sheet and key for each student.")
@click.option("-o", "out", type=PATH, metavar="DIR", required=True, help="The folder to write the set into.")
@click.option("--variants", type=click.IntRange(1, MOST_VARIANTS), default=1, metavar="N", help="How many sheets.")
@click.option("--seed", type=int, metavar="S", help="The same seed gives the same set. By default, a new one.")
@click.option("--topics", multiple=True, metavar="A,B", help=f"Any of {', '.join(plan.TOPICS)}.")
@click.option(
    "--nodes", type=click.IntRange(plan.FEWEST_NODES, plan.MOST_NODES), metavar="N", help="Nodes per network."
)
@click.option("--questions", type=click.IntRange(1, plan.MOST_QUESTIONS), metavar="N", help="Questions per sheet.")
@click.option("--difficulty", type=click.Choice(list(plan.LEVELS)), help="By default, medium.")
@click.option("--story", is_flag=True, help="Give each network a setting, and its nodes names.")
@click.option("--from", "sheet", type=PATH, metavar="SHEET", help="Redraw the numbers and evidence of this sheet.")
@click.option("--redraw-all", is_flag=True, help="With --from: redraw even what the prose may speak of.")
@click.option("--title", metavar="TEXT", help="The title, before the number of the variant.")
@click.option("--to", "--format", "to", type=click.Choice(FORMATS), default="latex", help="By default, latex.")
@click.option("--detail", type=click.Choice(DETAILS), help="How many steps the keys show.")
@click.option("--notation", default="", metavar="NAME", help="As in bnsym solve.")
@JOBS
@click.option("--force", is_flag=True, help="Replace the set that is in DIR.")
def command(
    out: Path, variants: int, seed: int | None, title: str | None, to: str, jobs: int | None, force: bool, **rest: Any
) -> None:
    """Write different exercise sheets of equal difficulty, each with its key, and a CSV of the short answers."""
    from bnsym import overwriting
    from bnsym.exercises.variants import VariantSet
    from bnsym.render.notation import Notation

    options = Options(notation=tuple(rest.pop("notation").replace(",", " ").split()))
    options = with_detail(options, rest.pop("detail"))
    Notation.of(options.notation)
    require_characters(title or "")
    seed = secrets.randbelow(10**9) if seed is None else seed
    with workers(min(jobs or cores(), variants)) as pool, output_folder.staged(out, force) as stage:
        with Progress("Planning the sheet") as progress:
            recipe = _recipe(**rest)
        for path in output_folder.earlier(out):
            overwriting.protect_inputs(path, recipe.inputs)
        tell_notes(recipe.notes)
        variant_set = VariantSet(recipe, seed, " ".join((title or recipe.title).split()), to, options)
        with Progress() as progress:
            _write(variant_set, range(1, variants + 1), stage, pool, progress)
    what = "one variant with its key" if variants == 1 else f"{variants:,} variants with their keys"
    tell(f"Wrote {what} to {out}, from --seed {seed}.")


def _recipe(sheet: Path | None, redraw_all: bool, topics: tuple[str, ...], **shape: Any) -> SheetRecipe:
    if sheet is None:
        from bnsym.exercises.random_sheet import RandomSheet

        if redraw_all:
            raise BnsymError("--redraw-all needs a sheet to redraw", "Add --from sheet.bn.")
        words = ",".join(topics).lower().replace("explaining away", "explaining-away").replace(",", " ").split()
        return RandomSheet(words, **shape)
    from bnsym.exercises.redrawn_sheet import RedrawnSheet

    for name in (name for name, value in {"topics": topics, **shape}.items() if value):
        raise BnsymError(f"--{name} cannot go with --from, which keeps the sheet's own", "Leave out one of the two.")
    return RedrawnSheet(sheet, redraw_all)


def _write(variant_set: VariantSet, numbers: range, stage: Path, pool: Executor, progress: Progress) -> None:
    from bnsym.exercises import short_answers

    seen: set[str] = set()
    drawn = zip(progress.over(numbers, "Drawing variant"), pool.map(variant_set.draft, numbers))
    drafts = [variant_set.different(number, draft, seen) for number, draft in drawn]
    answers: list[short_answers.ShortAnswer] = []
    for number, variant in zip(
        progress.over(numbers, "Solving variant"), pool.map(variant_set.variant, numbers, drafts)
    ):
        for name, content in zip(output_folder.names(number, variant_set.format), variant[:3]):
            (stage / name).write_bytes(files.encode(content))
        answers += variant.answers
    (stage / output_folder.ANSWERS).write_bytes(short_answers.table(answers))

"""bnsym mark: a table of marks for a class, and feedback for each student."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from pathlib import Path

import click

from bnsym import files
from bnsym.document.wording import count
from bnsym.errors import BnsymError
from bnsym.frontends.console import JOBS, PATH, tell
from bnsym.frontends.progress import Progress
from bnsym.frontends.workers import cores, workers

_BATCH = 4  # submissions that a worker takes at once


@click.command("mark", short_help="Mark a class's answers, and write feedback.")
@click.argument("sheet", type=PATH)
@click.argument("folder", type=PATH)
@click.option("-o", "out", type=PATH, metavar="OUT", help="The CSV to write. By default, standard output.")
@click.option("--feedback", type=PATH, metavar="DIR", help="The folder for feedback. By default, beside OUT.")
@JOBS
@click.option("--force", is_flag=True, help="Replace the marks and the feedback that are there.")
def command(sheet: Path, folder: Path, out: Path | None, feedback: Path | None, jobs: int | None, force: bool) -> None:
    """Mark each file in FOLDER against SHEET, which may be a folder that bnsym generate wrote."""
    from bnsym.marking import papers, reports, roster

    if out and not feedback and (out.is_file() or not out.exists()):
        feedback = out.with_name(f"{out.stem}-feedback")
    for place in (out and out.parent, feedback, feedback and feedback.parent):
        if place and place.is_dir() and folder.is_dir() and place.samefile(folder):
            raise BnsymError(f"what is written in {folder} would be taken for a submission", "Choose another place.")
    students = roster.students(sheet, folder)
    papers.marking_key(students[0].sheet)  # the workers inherit it, and a fault of the sheet is told at once
    with workers(min(jobs or cores(), len(students))) as pool, Progress() as progress:
        done = pool.map(papers.marked, students, chunksize=_BATCH)
        marked = [paper for _, paper in zip(progress.over(students, "Marking submission"), done)]

    table = reports.table(marked)
    outputs = {out: table} if out else {}
    if feedback:
        outputs |= {feedback / f"{paper.student}.txt": files.encode(reports.feedback(paper)) for paper in marked}
    _protect(outputs, {path for paper in marked for path in paper.inputs}, force)
    if feedback:
        feedback.mkdir(exist_ok=True)
    for path, content in outputs.items():
        files.write(path, content)
    if not out:
        click.echo(table, nl=False)

    flagged = [answer for paper in marked for answer in paper.answers if answer.grade.needs_review]
    tell(f"Marked {count(len(marked), 'submission')}." + (f" The feedback is in {feedback}." if feedback else ""))
    if flagged:
        tell(f"A person should look at {count(len(flagged), 'answer')}: see the comments that start with REVIEW.")


def _protect(outputs: Mapping[Path, bytes], inputs: Collection[Path], force: bool) -> None:
    """Marks and feedback get corrected by hand, so nothing is written if any of them would change."""
    from bnsym import overwriting

    for path, content in outputs.items():
        if path.is_file() and path.stat().st_size and files.read_bytes(path, len(content) + 1) != content:
            overwriting.protect_inputs(path, inputs)
            if not force:
                raise BnsymError(f"{path} is there already", "Choose another name, or replace it with --force.")

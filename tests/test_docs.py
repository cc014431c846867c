"""Runs the examples in the README and in docs/, each page in a scratch folder of its own, and follows the links."""

import contextlib
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from bnsym import limits
from bnsym.frontends.cli import bnsym
from bnsym.language.keywords import QUESTIONS
from bnsym.language.parser import parse
from bnsym.language.statements import Question
from tests import installed

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
# A block may be saved as a file, or added to one. A block of text under it has lines of its output.
# The tests of the REPL and of LaTeX run the blocks in those languages.
BLOCK = re.compile(r"(?:<!-- file: (\S+) -->\n)?^```(\w*)\n(.*?)^```\n(?:\n?```text\n(.*?)^```\n)?", re.M | re.S)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def shell(command, folder, statuses=(0,), typed=""):
    run = subprocess.run(command, shell=True, cwd=folder, input=typed, capture_output=True, text=True)
    assert run.returncode in statuses and "Traceback" not in run.stderr, f"{command}\n{run.stderr}"
    return run.stdout + run.stderr


def solved(file, sheet, folder, statuses):
    """In this process, which is quicker. The commands that a page shows get a shell."""
    with contextlib.chdir(folder):
        run = CliRunner().invoke(bnsym, ["solve", file, "--width", "200"], input=sheet, catch_exceptions=False)
    assert run.exit_code in statuses, f"{sheet}\n{run.stderr}"
    return run.stdout + run.stderr


def makes_pdfs():
    return installed.IN_CI or not installed.lack("pdflatex")


def assert_shown(expected, output):
    """The lines appear in order, whatever the spaces in them and wherever the output wraps."""
    rest = " ".join(output.split())
    for line in filter(str.strip, expected.splitlines()):
        _, found, rest = rest.partition(" ".join(line.split()))
        assert found, f"{line}\nis not in\n{output}"


def run_examples(text, folder):
    python = []
    for name, language, code, expected in BLOCK.findall(text):
        if name:
            (folder / name).parent.mkdir(exist_ok=True)
            with (folder / name).open("a", encoding="utf-8") as file:
                file.write(code)
        if language == "bn":
            assert_shown(expected, solved(name or "-", code, folder, (0, 1) if "is wrong" in expected else (0,)))
        elif language == "console":
            for command, output in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", code, re.M):
                assert_shown(output, shell(command, folder, (2,) if "error:" in output else (0,)))
        elif language == "sh":
            commands = re.findall(r"^bnsym .*|(?<=\.venv/bin/)bnsym .*", code, re.M)
            runnable = [command for command in commands if ".pdf" not in command or makes_pdfs()]
            assert_shown(expected, "".join(shell(command, folder) for command in runnable))
        elif language == "python":
            python.append(code)
        else:
            assert language != "text", f"this output follows no example:\n{code}"
    if python:
        if "pgmpy" in "".join(python):
            installed.peer("pgmpy")
        (folder / "page.py").write_text("\n".join(python), "utf-8")
        shell(f'"{sys.executable}" page.py', folder)


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text("utf-8")), re.M)
    titles = (re.sub(r"\]\(.*?\)", "", heading) for heading in headings)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    """Each as it is written, with its file and its anchor."""
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", BLOCK.sub("", page.read_text("utf-8"))):
        path, _, anchor = link.partition("#")
        yield link, (page.parent / path).resolve() if path else page, anchor


def broken_links(page):
    return [link for link, file, anchor in links(page) if not file.exists() or (anchor and anchor not in anchors(file))]


@each_page
def test_the_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    run_examples(page.read_text("utf-8"), tmp_path)


@pytest.mark.parametrize(
    "example",
    [
        "```bn\nA -> B\nA _|_ B\n```\n```text\nYes.\n```\n",
        "```bn\nA -> B\nprove A _|_ B\n```\n",
        "```sh\nbnsym solve missing.bn\n```\n",
        "```console\n$ bnsym solve missing.bn\n```\n",
        "```python\nassert 1 + 1 == 3\n```\n",
        "```text\nThe output of nothing\n```\n",
    ],
    ids=["output", "false claim", "sh", "console", "python", "stray output"],
)
def test_a_wrong_example_is_caught(example, tmp_path):
    with pytest.raises(AssertionError):
        run_examples(example, tmp_path)


@each_page
def test_links_lead_somewhere(page):
    assert broken_links(page) == []


def test_a_broken_link_is_caught(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# The `first`, [one](page.md)\n[a](#the-first-one) [b](page.md#second) [c](gone.md)\n")
    assert broken_links(page) == ["page.md#second", "gone.md"]


def test_every_page_is_linked_from_another():
    linked = {file for page in PAGES for _, file, _ in links(page) if file != page}
    assert [page for page in PAGES[1:] if page.resolve() not in linked] == []


def test_the_table_of_questions_has_a_working_example_of_each(tmp_path):
    page = (ROOT / "docs/reference/questions.md").read_text("utf-8")
    cells = "".join(re.findall(r"^\| (`.+?`) \|", page, re.M))
    examples = [example.replace("\\|", "|") for example in re.findall(r"`(.+?)`", cells)]
    statements = [parsed.statement for parsed in parse("\n".join(examples))]
    assert {statement.name for statement in statements if isinstance(statement, Question)} >= set(QUESTIONS)
    shell("bnsym solve -", tmp_path, typed=BLOCK.findall(page)[0][2] + "\n".join(examples))


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^python3 .*pytest.*", PAGES[0].read_text("utf-8"), re.M)
    assert command in (ROOT / ".ci/run").read_text("utf-8").splitlines()


def test_the_table_of_limits_is_the_codes():
    refusals = (ROOT / "docs/reference/limits.md").read_text("utf-8").partition("\n## ")[0]
    documented = re.findall(r"^\| .+? \| ([\d,]+ [a-z ]+?) \|", refusals, re.M)
    enforced = [f"{limit.most:,} {limit.unit}" for limit in vars(limits).values() if isinstance(limit, limits.Limit)]
    assert sorted(documented) == sorted(enforced)

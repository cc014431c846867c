"""Runs the examples in the README and in docs/, each page in a scratch folder of its own."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bnsym import limits
from bnsym.language.keywords import QUESTIONS
from bnsym.language.parser import parse
from bnsym.language.statements import Question
from tests import installed

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"(?:<!-- file: (\S+) -->\n)?^```(\w*)\n(.*?)^```\n(?:\n?```text\n(.*?)^```\n)?", re.M | re.S)


def shell(command, folder, statuses=(0, 1), **options):
    run = subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True, **options)
    assert run.returncode in statuses, run.stderr
    assert "Traceback" not in run.stderr
    return run.stdout + run.stderr


def makes_pdfs():
    return installed.IN_CI or not installed.lack("pdflatex")


def assert_shown(expected, output):
    """Each line appears, whatever the spaces in it and wherever the output wraps."""
    for line in expected.splitlines():
        assert " ".join(line.split()) in " ".join(output.split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    python = []
    for name, language, code, expected in BLOCK.findall(page.read_text("utf-8")):
        if name:
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(code, "utf-8")
        if language == "bn":
            assert_shown(expected, shell("bnsym solve - --width 200", tmp_path, input=code))
        elif language == "python":
            python.append(code)
        elif language == "console":
            for command, output in re.findall(r"^\$ (bnsym .*)\n((?:(?!\$ ).*\n)*)", code, re.M):
                assert_shown(output, shell(command, tmp_path, (0, 1, 2)))
        elif language == "sh":
            commands = re.findall(r"^bnsym .*|(?<=\.venv/bin/)bnsym .*", code.replace("\\\n", " "), re.M)
            runnable = [command for command in commands if ".pdf" not in command or makes_pdfs()]
            assert_shown(expected, "".join(shell(command, tmp_path, stdin=subprocess.DEVNULL) for command in runnable))
    if python:
        if "pgmpy" in "".join(python):
            installed.peer("pgmpy")
        (tmp_path / "page.py").write_text("\n".join(python), "utf-8")
        shell(f'"{sys.executable}" page.py', tmp_path, (0,))


def test_the_table_of_questions_has_a_working_example_of_each(tmp_path):
    page, _, _ = (ROOT / "docs/reference/questions.md").read_text("utf-8").partition("\n## ")
    examples = [example.replace("\\|", "|") for example in re.findall(r"^\| `(.+?)` \|", page, re.M)]
    statements = [parsed.statement for parsed in parse("\n".join(examples))]
    assert {statement.name for statement in statements if isinstance(statement, Question)} == set(QUESTIONS)
    shell("bnsym solve -", tmp_path, (0,), input=BLOCK.findall(page)[0][2] + "\n".join(examples))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^python3 .*pytest.*", PAGES[0].read_text("utf-8"), re.M)
    assert command in (ROOT / ".ci/run").read_text("utf-8").splitlines()


def test_the_table_of_limits_is_the_codes():
    refusals = (ROOT / "docs/reference/limits.md").read_text("utf-8").partition("\n## ")[0]
    documented = re.findall(r"^\| .+? \| ([\d,]+ [a-z ]+?) \|", refusals, re.M)
    enforced = [f"{limit.most:,} {limit.unit}" for limit in vars(limits).values() if isinstance(limit, limits.Limit)]
    assert sorted(documented) == sorted(enforced)

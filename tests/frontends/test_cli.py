import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from wcwidth import wcswidth

from bnsym.frontends.cli import bnsym

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.bn"))


def run(*arguments, **options):
    return CliRunner().invoke(bnsym, list(map(str, arguments)), catch_exceptions=False, **options)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
@pytest.mark.parametrize("detail", ["brief", "normal", "full"])
def test_each_example_is_solved_within_eighty_columns(example, detail):
    result = run("solve", example, "--detail", detail)
    assert (result.exit_code, result.stderr) == (0, "")
    assert max(map(wcswidth, result.stdout.splitlines())) <= 80
    assert "\x1b" not in result.stdout


@pytest.mark.parametrize(("question", "status"), [("A _|_ C | B", 0), ("prove A _|_ C", 0), ("prove A _|_ C | B", 1)])
def test_only_a_false_claim_exits_with_one(question, status, tmp_path):
    result = run("solve", "-", "-e", question, "-o", tmp_path / "out.json", input="A -> B <- C")
    assert result.exit_code == status
    assert len(json.loads((tmp_path / "out.json").read_text("utf-8"))["answers"]) == 1


def test_a_width_must_be_a_number():
    assert run("solve", "-e", "trios", "--width", "nan").exit_code == 2


def test_a_full_disk_is_an_error(monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("bnsym.frontends.progress.Progress.written", full)
    result = run("solve", "-e", "trios")
    assert (result.exit_code, "No space left" in result.stderr) == (2, True)


def test_a_failed_run_leaves_the_output_as_it_was(tmp_path):
    (out := tmp_path / "out.tex").write_text("earlier")
    result = run("solve", "-e", "A -> B", "-e", "joint", "-e", "blanket C", "-o", out)
    assert (result.exit_code, out.read_text(), list(tmp_path.iterdir())) == (2, "earlier", [out])
    assert result.stderr.startswith("-e:3:9: error: there is no node C")


@pytest.mark.parametrize("command", [["solve", "{}", "-o", "{}"], ["convert", "{}", "{}"]])
def test_the_input_is_never_overwritten(command, tmp_path):
    (sheet := tmp_path / "sheet.txt").write_text("A -> B; joint")
    assert run(*(word.format(sheet) for word in command)).exit_code == 2
    assert sheet.read_text() == "A -> B; joint"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.bn"], "cannot read missing.bn"),
        (["."], "cannot read"),
        (["-e", "A -> B; joint", "-o", "no/such/folder.tex"], "cannot write"),
        (["-e", "A -> B; joint", "--notation", "bishp"], "Did you mean bishop"),
        (["-e", 'load "missing.bif"'], "-e:1:1: error: cannot read missing.bif"),
    ],
)
def test_a_bad_argument_is_explained(arguments, message):
    result = run("solve", *arguments)
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_sheet_reads_the_same_however_it_was_saved(encoding, newline, tmp_path):
    (sheet := tmp_path / "sheet.bn").write_text("Größe\u00a0-> “Café” -> Puls\nblanket Café", encoding, newline=newline)
    assert json.loads(run("solve", sheet, "--to", "json").stdout)["answers"][0]["blanket"] == ["Größe", "Puls"]


@pytest.mark.parametrize("extension", ["bif", "xmlbif", "net", "xdsl", "bn"])
def test_a_remainder_that_was_never_typed_is_converted_too(extension, tmp_path):
    sheet = "A -> B; P(A) = 0.2; P(B | A) = 0.9; P(~B | ~A) = 0.9"
    assert run("convert", "-", out := tmp_path / f"out.{extension}", input=sheet).exit_code == 0
    assert '"9/13"' in run("solve", out, "-e", "P(+A | +B)", "--to", "json").stdout


@pytest.mark.parametrize("closed", ["<&-", ">&-", "2>&-"])
def test_a_closed_stream_is_an_empty_one(closed):
    main = f'"{sys.executable}" -c "from bnsym.frontends.cli import main; main()"'
    command = f'{main} solve - -e "A -> B; prove A _|_ B" {closed}'
    result = subprocess.run(command, shell=True, input="", capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (1, "")
    assert ("The claim is false." in result.stdout) == (closed != ">&-")

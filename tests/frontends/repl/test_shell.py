import json
import re
import subprocess
from pathlib import Path

import pytest
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from bnsym.errors import BnsymError
from bnsym.frontends.repl import guide, screen
from bnsym.frontends.repl.keyboard import Completions, Highlights
from bnsym.frontends.repl.shell import Quit, Shell
from bnsym.language.keywords import KEYWORDS

TOUR = Path(__file__).parents[3] / "docs/explore.md"


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def typed(shell, *lines):
    """The output of the last line."""
    return ["".join(shell.enter(line)) for line in lines][-1]


def piped(text, *arguments):
    return subprocess.run(["bnsym", *arguments], input=text, capture_output=True, encoding="utf-8", timeout=120)


def test_the_tour_is_what_the_repl_says():
    """A line of three dots in the page stands for lines that are left out."""
    shell, transcript = (
        Shell(confirm=lambda _: False),
        "".join(re.findall(r"```repl\n(.*?)```", TOUR.read_text(), re.S)),
    )
    exchanges = re.findall(r"^bnsym(?: \[(.*?)\])?> (.*)\n((?:(?!bnsym.*>).*\n)*)", transcript, re.M)
    assert len(exchanges) > 20
    for prompt, line, shown in exchanges:
        assert prompt == ", ".join(f"{v}={state}" for v, state in shell.session.observed.items())
        try:
            output = typed(shell, line)
        except BnsymError as error:
            output = screen.explained(error, "<input>")
        pattern = ".*".join(re.escape(" ".join(part.split())) for part in re.split(r"(?m)^\s*\.\.\.$", shown))
        assert re.fullmatch(pattern, " ".join(output.split())), f"{line}\n{output}"


def test_every_keyword_has_help():
    assert set(KEYWORDS) <= set(guide.TOPICS)


@pytest.mark.parametrize("word", sorted(set(guide.TOPICS) - {"quit"}))
def test_the_example_in_each_help_runs_whatever_came_before(word):
    shell = Shell()
    example = typed(shell, "C -> B -> A; states A: x, y; observe A=x", f"help {word}").rpartition("\n\n")[2]
    lines = [line.strip() for line in example.splitlines()]
    assert lines == guide.demonstration(word)
    before = shell.session.lines
    assert typed(shell, *lines) or shell.session.lines != before


def test_the_banner_is_a_first_session():
    typed(Shell(), *re.findall(r"^  (.*?)  ", guide.BANNER, re.M))
    assert "Sprinkler" in Path("notes.html").read_text()


@pytest.mark.parametrize("name", guide.examples())
def test_each_example_runs_by_name_on_top_of_other_work(name):
    shell = Shell()
    assert name in typed(shell, "C -> B -> A", "examples")
    assert typed(shell, f"example {name}")
    assert shell.session.sheet().answers


def test_an_answer_is_short_and_why_and_latex_give_the_proof():
    shell = Shell()
    short = typed(shell, "A -> B -> C", "A _|_ C | B")
    assert "Yes." in short
    assert "∎" not in short
    assert "∎" in typed(shell, "C -> D", "why")
    assert r"\begin{" in typed(shell, "latex")
    assert len(typed(shell, "why full")) > len(typed(shell, "why brief"))


def test_a_short_answer_that_is_a_table_shows_the_table():
    output = typed(
        Shell(),
        "A -> B; P(A) = 0.5; states B: a, b, c, d, e; P(B | A) = .1, .1, .1, .1, .6",
        "P(B | ~A) = 0, 0, 0, 0.13, 0.87",
        "P(B | A)",
    )
    assert "0.87" in output
    assert "working" not in output


@pytest.mark.parametrize("word", [*guide.COMMANDS, "exit"])
def test_a_command_does_not_shadow_a_node(word):
    shell = Shell()
    typed(shell, f"{word} -> B", f"{word} ← A", f"{word}, B -> C")
    assert "Not in general" in typed(shell, f"{word} _|_ B")
    assert shell.session.network.parents[word] == ["A"]


def test_a_check_grows_and_shrinks_line_by_line():
    shell = Shell()
    typed(shell, "A -> B -> C", "check P(C | A)", "= sum[B] P(B, C | A)")
    assert "wrong" in typed(shell, "  = sum[B] P(B) P(C | B)")
    typed(shell, "undo", "= sum[B] P(B | A) P(C | B)", "save work")
    (answer,) = json.loads(piped("", "solve", "work.bn", "--to", "json").stdout)["answers"]
    assert answer["holds"]
    assert answer["question"].count("=") == 2


def test_states_may_come_before_edges_but_a_misspelt_node_is_caught():
    shell = Shell()
    typed(shell, "states Grade: a, b, c", "Work -> Grade")
    assert shell.session.network.states["Grade"] == ("a", "b", "c")
    with pytest.raises(BnsymError, match="Did you mean Grade"):
        typed(shell, "states Grad: a, b")
    typed(shell, "hidden Luck, Work", "Luck -> Grade")
    assert shell.session.network.hidden == {"Luck", "Work"}
    with pytest.raises(BnsymError, match="Did you mean Grade"):
        typed(shell, "hidden Grad")


def test_an_interrupt_while_the_answer_is_written_changes_nothing(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    shell = Shell()
    typed(shell, "A -> B")
    monkeypatch.setattr(screen, "in_short", interrupt)
    with pytest.raises(KeyboardInterrupt):
        typed(shell, "B -> C; A _|_ C")
    assert [line.source.text for line in shell.session.lines] == ["A -> B"]


@pytest.mark.parametrize(("command", "name"), [("save", "my work.bn"), ("save", "net.dot"), ("export", "notes.txt")])
def test_a_file_is_replaced_only_when_asked(command, name):
    Path(name).write_text("precious")
    typed(Shell(confirm=lambda _: False), "A -> B; joint", f"{command} {name}")
    with pytest.raises(BnsymError, match="exists"):
        typed(Shell(), "A -> B; joint", f'{command} "{name}"')
    assert Path(name).read_text() == "precious"
    for shell, word in ((Shell(), f"{command}!"), (Shell(confirm=lambda _: True), command)):
        Path(name).write_text("precious")
        typed(shell, "A -> B; joint", f"{word} {name}")
        assert "B" in Path(name).read_text()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("why", "nothing has been asked"),
        ("export notes.md", "nothing has been asked"),
        ("export notes", "says the format"),
        ("save", "needs the name"),
        ("save notes.tex", "export notes.tex"),
        ("save .", "is a folder"),
        ("save nowhere/work.bn", "cannot write"),
        ("help obsrve", "Did you mean observe"),
        ("example sprinker", "Did you mean sprinkler"),
        ("= P(A)", "must continue a check"),
    ],
)
def test_a_misused_command_is_explained(line, cause):
    with pytest.raises(BnsymError, match=cause):
        typed(Shell(), "A -> B", line)


def test_work_is_unsaved_until_it_is_saved():
    shell = Shell()
    for line, unsaved in [("A -> B", True), ("save a", False), ("help", False), ("joint", True), ("undo", False)]:
        typed(shell, line)
        assert shell.unsaved == unsaved
    with pytest.raises(Quit):
        typed(shell, "quit")


def test_a_pipe_goes_on_after_a_mistake_and_gets_no_prompt_or_colour():
    result = piped("\ufeffA → B -> C\r\n\r\nA _|_ Z\r\nA _|_ C | B\r\nwhy\r\nquit\r\nnonsense")
    assert result.returncode == 2
    assert result.stderr.startswith("<stdin>:3:7: error: there is no node Z")
    assert result.stderr.count("error") == 1
    assert "∎" in result.stdout
    assert not re.search("\x1b|bnsym", result.stdout)


def test_a_pipe_may_follow_a_file_and_has_the_exit_status_of_solve():
    Path("net.dot").write_text("digraph { A -> B }")
    assert [piped(line, "repl", "net.dot").returncode for line in ("A _|_ B", "prove A _|_ B")] == [0, 1]


@pytest.mark.parametrize(
    ("line", "choices"),
    [
        ("obs", ["observe"]),
        ("Rain _|_ g", ["Grade"]),
        ("Rain_|_Gr", ["Grade"]),
        ("joint; bla", ["blanket"]),
        ("P(Rain | Grade=", ["low", '"very high"']),
        ('observe "Age > 60"=t', ["true"]),
        ('blanket "Ag', ['"Age > 60"']),
        ("forget ", ["Rain"]),
        ("example spr", ["sprinkler"]),
        ("help und", ["undo"]),
        ("paths Rain t", ["to"]),
        ('load "ne', ["t.dot"]),
    ],
)
def test_completion(line, choices):
    Path("net.dot").touch()
    typed(shell := Shell(), 'Rain, "Age > 60" -> Grade; states Grade: low, "very high"; observe +Rain')
    assert [each.text for each in Completions(shell).get_completions(Document(line), CompleteEvent())] == choices


@pytest.mark.parametrize("line", ["", "?", "save! a b", 'blanket Rain # "', 'P(Rain | "open', "why -> $"])
def test_highlighting_keeps_the_text(line):
    assert "".join(text for _, text in Highlights(Shell()).lex_document(Document(line))(0)) == line


def test_a_mistake_among_many_piped_edges_costs_only_its_own_line():
    edges = [f"X{i} -> X{i + 1}" for i in range(500)]
    result = piped("\n".join([*edges[:300], "X9 -> X2", *edges[300:], "X0 _|_ X500"]))
    assert re.findall(r"<stdin>:(\d+):", result.stderr) == ["301"]
    assert "Not in general" in result.stdout


def test_a_verdict_that_points_below_comes_with_what_is_below():
    shell = Shell()
    answer = typed(shell, "A -> B -> C -> D -> E -> F -> G -> H", "independencies")
    assert "for each node v." in " ".join(answer.split()) and "H ⫫ {A, B, C, D, E, F} | G" in answer


def test_a_changed_entry_is_echoed_but_not_exported():
    shell = Shell()
    assert typed(shell, "A -> B; P(A) = 0.2", "P(A)", "P(B | A) = 0.5") == ""
    assert typed(shell, "P(~A) = 0.7").strip() == "Changed P(A=false) from 0.8 to 0.7."
    typed(shell, "export notes.txt")
    assert "Changed" not in Path("notes.txt").read_text("utf-8")


def test_undo_takes_back_the_change_and_the_saved_session_replays():
    shell = Shell()
    typed(shell, "A -> B; P(A) = 0.2", "P(+A)", "P(A) = 0.9", "P(+A)", "joint")
    assert "Undone: P(A) = 0.9" in typed(shell, "undo")
    assert "0.2" in typed(shell, "P(+A)")
    typed(shell, "parameters", "undo question", "save work", "export work.json")
    assert Path("work.bn").read_text() == "A -> B; P(A) = 0.2\nP(+A)\nP(+A)\n"
    assert piped("", "solve", "work.bn", "--to", "json").stdout == Path("work.json").read_text("utf-8")


def test_undo_in_a_sheet_that_the_repl_opens_takes_back_one_statement():
    Path("old.bn").write_text("A -> B; joint; undo")
    (shell := Shell()).open(Path("old.bn"))
    assert [line.source.text for line in shell.session.lines] == ["A -> B"]

"""The installed command, on a pseudo-terminal, as it looks on the screen."""

import os
import signal
import time

import pexpect
import pyte
import pytest

UP, CTRL_C, CTRL_D = "\x1b[A", "\x03", "\x04"


class Terminal:
    def __init__(self, folder, *arguments, columns=80, **environment):
        self.screen = pyte.Screen(columns, 150)
        self.stream = pyte.Stream(self.screen)
        inherited = {key: value for key, value in os.environ.items() if key not in ("NO_COLOR", "COLUMNS")}
        home = {"HOME": str(folder), "XDG_STATE_HOME": str(folder / "state")}
        environment = inherited | home | {"TERM": "xterm"} | environment
        self.child = pexpect.spawn(
            "bnsym", list(arguments), cwd=folder, env=environment, dimensions=(150, columns), encoding="utf-8"
        )
        self.screen.write_process_input = self.child.send

    @property
    def text(self):
        return "\n".join(row.rstrip() for row in self.screen.display).rstrip()

    def until(self, shown):
        deadline = time.monotonic() + 120
        while not shown():
            assert time.monotonic() < deadline, self.text
            try:
                self.stream.feed(self.child.read_nonblocking(65536, 0.1))
            except pexpect.TIMEOUT:
                continue
            except pexpect.EOF:
                assert shown(), self.text

    def type(self, keys, ending="bnsym>"):
        before = self.text
        self.child.send(keys)
        self.until(lambda: self.text != before and self.text.endswith(ending))

    def colours(self):
        return {cell.fg for row in self.screen.buffer.values() for cell in row.values() if cell.data.strip()}

    def status(self):
        self.stream.feed(self.child.read())
        self.child.close()
        return self.child.exitstatus


@pytest.fixture
def start(tmp_path):
    terminals = []

    def start(*arguments, **settings):
        terminals.append(terminal := Terminal(tmp_path, *arguments, **settings))
        terminal.until(lambda: terminal.text.endswith("bnsym>"))
        return terminal

    yield start
    for terminal in terminals:
        terminal.child.close(force=True)


def test_a_first_session(start, tmp_path):
    terminal = start()
    terminal.type("Rain -> Wet <- Sprinkler\r")
    assert "Rain → Wet ← Sprinkler" in terminal.text
    terminal.type("Rain _|_ Spr\t", "Sprinkler")
    terminal.type("\r")
    terminal.type("why\r")
    assert "∎" in terminal.text
    assert "cyan" in terminal.colours()
    terminal.type("observe Wet=true\r", "bnsym [Wet=true]>")
    assert "No longer independent in general: Rain and Sprinkler." in terminal.text
    terminal.type("forget\r")
    terminal.type("blanket Rian\r")
    assert "Did you mean Rain?" in terminal.text
    terminal.type("remove Rain", "remove Rain")
    terminal.type(CTRL_C)
    (tmp_path / "work.bn").write_text("precious")
    terminal.type("save work.bn\r", "[y/N]:")
    terminal.type("\r")
    assert (tmp_path / "work.bn").read_text() == "precious"
    terminal.type(UP, "bnsym> save work.bn")
    terminal.type("\r", "[y/N]:")
    terminal.type("y\r")
    terminal.child.send(CTRL_D)
    assert terminal.status() == 0
    assert "unsaved" not in terminal.text
    saved = "Rain -> Wet <- Sprinkler\nRain _|_ Sprinkler\nobserve Wet=true\nforget\n"
    assert (tmp_path / "work.bn").read_text() == saved
    again = start("repl", "work.bn")
    assert "Is Rain ⫫ Sprinkler?" in again.text
    again.type(UP, "bnsym> save work.bn")


def test_a_paste_in_a_narrow_window_without_colour(start):
    terminal = start(columns=50, NO_COLOR="1")
    terminal.type("\x1b[200~A -> B -> C\nA _|_ C | B\nwhy\nblanket Z\x1b[201~", "blanket Z")
    terminal.type("\r")
    assert "∎" in terminal.text
    assert "there is no node Z" in terminal.text
    assert terminal.colours() == {"default"}
    verdict = terminal.text[terminal.text.index("Yes.") :].splitlines()[:2]
    assert " ".join(verdict).split()[:9] == ["Yes.", "The", "only", "path,", "A", "→", "B", "→", "C,"]
    assert len(verdict[0]) < 50


@pytest.mark.parametrize("ending", ["quit", "hang up"])
def test_unsaved_work_is_kept(start, tmp_path, ending):
    terminal = start()
    terminal.type("A -> B\r")
    terminal.child.send("quit\r") if ending == "quit" else terminal.child.kill(signal.SIGHUP)
    terminal.status()
    (kept,) = tmp_path.rglob("unsaved-*.bn")
    assert kept.read_text() == "A -> B\n"
    assert kept.name in terminal.text.replace("\n", "")


def test_a_long_wait_shows_progress_and_ctrl_c_loses_nothing(start, tmp_path):
    os.mkfifo(tmp_path / "slow.bn")
    terminal = start()
    terminal.type("A -> B\r")
    terminal.type('B -> C; load "slow.bn"\r', 'Statement 2 of 2: load "slow.bn"')
    terminal.type(CTRL_C)
    assert "Statement" not in terminal.text
    terminal.type("undo\r")
    assert "Undone: A -> B" in terminal.text


@pytest.mark.parametrize("arguments", [("solve", "slow.bn"), ("convert", "slow.bn", "out.dot")])
def test_other_commands_show_progress_too(tmp_path, arguments):
    os.mkfifo(tmp_path / "slow.bn")
    terminal = Terminal(tmp_path, *arguments)
    terminal.until(lambda: "Reading slow.bn" in terminal.text)
    (tmp_path / "slow.bn").write_text("A -> B; joint")
    assert terminal.status() == 0
    assert "Reading" not in terminal.text

import io
import time

import pytest

from bnsym.document.options import Options
from bnsym.frontends import progress
from bnsym.session import Session


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def a_capable_terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")


def test_slow_work_shows_how_far_it_is_and_leaves_no_trace(monkeypatch):
    monkeypatch.setattr("sys.stderr", stream := Terminal())
    monkeypatch.setattr(progress, "_PATIENCE", 0)
    with progress.Progress() as shown:
        for number in shown.over([1, 2], "Exercise"):
            for _ in range(3000):
                if f"Exercise {number} of 2" not in stream.getvalue():
                    time.sleep(0.01)
    assert "Exercise 1 of 2" in stream.getvalue()
    assert "Exercise 2 of 2" in stream.getvalue()
    assert stream.getvalue().endswith("\r\x1b[K")


@pytest.mark.parametrize(("stream", "patience"), [(Terminal, 1000), (io.StringIO, 0)])
def test_quick_work_and_pipes_get_nothing(monkeypatch, stream, patience):
    monkeypatch.setattr("sys.stderr", stream := stream())
    monkeypatch.setattr(progress, "_PATIENCE", patience)
    with progress.Progress():
        time.sleep(0.05)
    assert stream.getvalue() == ""


def test_a_session_says_which_statement_it_is_on():
    session, told = Session(), []
    session.watch = told.append
    session.run("A -> B\nblanket A")
    assert told == ["Statement 1 of 2: A -> B", "Statement 2 of 2: blanket A"]
    assert progress.Progress().written(session.sheet(), "text", Options()) == session.sheet().to("text", Options())

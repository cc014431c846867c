import io
import os
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bnsym import files, limits
from bnsym.errors import BnsymError

SHEETS = ["", "A", "AB", "A->B", "é", "Ä -> Ö, Ü\n", "“Größe” -> Puls", "P(A)=½", "A\u00a0-> B", "+/v8 -> B"]
UNICODE = ["utf-8", "utf-8-sig", "utf-16"]


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
@pytest.mark.parametrize("sheet", SHEETS)
def test_tiny_sheets(sheet, encoding):
    assert files.decode(sheet.encode(encoding), "a.bn") == sheet


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
@pytest.mark.parametrize("lines", [1000, 1_500_000])
def test_one_accent_in_a_large_sheet(encoding, lines):
    sheet = "A -> B\n" * lines + "B -> Café\n" + "B -> C\n" * 77
    same = files.decode(sheet.encode(encoding), "a.bn") == sheet  # too long for pytest to show the difference
    assert same


@pytest.mark.parametrize("encoding", UNICODE)
@given(st.text("AB \n→⊥¬∣θé雨½") | st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
def test_unicode_is_never_taken_for_anything_else(encoding, text):
    assert files.decode(text.encode(encoding), "a.bn") == unicodedata.normalize("NFC", text)


@given(st.lists(st.text("äöüéèñÄ“”€\u00a0", max_size=2)))
def test_windows_text_is_never_taken_for_anything_else(words):
    text = "x".join("x".join(word) for word in words)
    assert files.decode(text.encode("cp1252"), "a.bn") == text


def test_line_ends_and_accents_have_one_form():
    assert files.decode("e\u0301\r\nB\rC".encode(), "a.bn") == "é\nB\nC"


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0", b"\x81\x8d", "A -> B".encode("utf-16-le")])
def test_other_bytes_are_refused(data):
    with pytest.raises(BnsymError, match="is not text"):
        files.decode(data, "a.bn")


def test_reading_stops_at_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "FILE_SIZE", limits.Limit(10, "bytes"))
    stream = io.BytesIO(bytes(100))
    with pytest.raises(limits.LimitError):
        files.read_stream(stream, "a.bn")
    assert stream.tell() == 11


@pytest.mark.parametrize("name", ["missing.bn", ".", "a\0"])
def test_an_unreadable_file_is_named(tmp_path, name):
    with pytest.raises(BnsymError, match="cannot read"):
        files.read_bytes(tmp_path / name)


def test_writing_keeps_links_and_modes(tmp_path):
    target, link = tmp_path / "a.tex", tmp_path / "link.tex"
    target.write_text("old")
    target.chmod(0o640)
    link.symlink_to(target)
    files.write(link, "θ")
    assert (target.read_text("utf-8"), target.stat().st_mode & 0o777, link.is_symlink()) == ("θ", 0o640, True)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    target = tmp_path / "a.tex"
    target.write_text("old")
    monkeypatch.setattr(type(target), "replace", full)
    with pytest.raises(BnsymError, match="No space left"):
        files.write(target, "new")
    assert (os.listdir(tmp_path), target.read_text()) == (["a.tex"], "old")


def test_a_loop_of_links_is_replaced(tmp_path):
    (tmp_path / "a").symlink_to(tmp_path / "a")
    files.write(tmp_path / "a", "new")
    assert (tmp_path / "a").read_text() == "new"

"""Most of a short run is loading code, so a run loads only what it uses."""

import subprocess
import sys
from importlib.util import find_spec

import pytest
from lark import UnexpectedInput

from bnsym import formats, parsers
from bnsym.session import Session

NETWORK = "A -> B -> C; P(A) = 0.2; P(B | A) = 0.9; P(B | ~A) = 0.1; P(C | B) = 0.7; P(C | ~B) = 0.4"
LIBRARIES = (
    "csv", "flint", "importlib.metadata", "importlib.resources", "json", "multiprocessing", "numpy",
    "prompt_toolkit", "subprocess", "sympy", "wcwidth",
)  # fmt: skip
OTHER_FEATURES = (
    "answers.evidence", "answers.pasted_tables", "certificates", "data", "exercises", "explain.chains",
    "explain.claims", "explain.compact_tables", "explain.every_size", "explain.messages", "explain.sampling",
    "explain.undirected", "formats.export", "kernel.bounds", "kernel.counterexample", "kernel.cut", "marking",
    "overwriting", "polynomials", "questions.undirected", "render.json", "render.markdown", "symbolic",
)  # fmt: skip


def loaded_in_vain(script, arguments, *also):
    unused = [*LIBRARIES, *(f"bnsym.{name}" for name in (*OTHER_FEATURES, *also))]
    assert all(map(find_spec, unused))
    command = [sys.executable, "-c", f"import sys\n{script}\nprint(*sys.modules)", *arguments]
    loaded = subprocess.check_output(command, text=True).splitlines()[-1].split()
    assert "bnsym.kernel.theorem" in loaded
    return sorted(set(unused).intersection(loaded))


def test_a_proof_and_a_posterior_on_a_file(tmp_path):
    (session := Session()).run(NETWORK)
    (path := tmp_path / "chain.bif").write_bytes(formats.write(session.network, path.name)[0])
    script = "from bnsym.frontends.cli import bnsym; bnsym(standalone_mode=False)"
    arguments = ["solve", path, "-e", "A _|_ C | B; P(+A | +C)", "--to", "latex"]
    also = "language.editor", "document.drawing.chart", "render.html", "render.text"
    assert loaded_in_vain(script, arguments, *also) == []


@pytest.mark.parametrize(("question", "also"), [("A _|_ C | B", ["inference"]), ("P(+A | +C)", [])])
def test_a_sheet_as_a_web_page(question, also):
    script = "from bnsym.session import Session; Session().run(sys.argv[1])[-1].to('html')"
    assert loaded_in_vain(script, [f"{NETWORK}; {question}"], "frontends", "render.latex.blocks", *also) == []


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """With a grammar beside it."""
    (tmp_path / "letters.lark").write_text('start: "a"+')
    monkeypatch.setattr(parsers.files, "shipped", lambda _: tmp_path)
    monkeypatch.setattr(parsers, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    (tmp_path / "cache").mkdir()
    return tmp_path / "cache"


@pytest.mark.parametrize("lexer", ["basic", "contextual"])
def test_a_parser_is_built_once(lexer, cache, monkeypatch):
    tree = parsers.lalr("letters", lexer).parse("aa")
    monkeypatch.setattr(parsers, "Lark", None)
    assert parsers.lalr("letters", lexer).parse("aa") == tree


def test_a_parser_is_built_again_when_its_grammar_changes(cache):
    parsers.lalr("letters")
    (cache.parent / "letters.lark").write_text('start: "b"+')
    with pytest.raises(UnexpectedInput):
        parsers.lalr("letters").parse("aa")


@pytest.mark.parametrize("kept", [0, 10, -10])
def test_a_parser_that_was_cut_short_is_replaced(kept, cache):
    parsers.lalr("letters")
    (path,) = cache.iterdir()
    path.write_bytes(damaged := path.read_bytes()[:kept])
    assert parsers.lalr("letters").parse("aa").data == "start"
    assert path.read_bytes() != damaged


def test_a_cache_that_cannot_be_written_is_no_error(cache):
    cache.rmdir()
    cache.write_text("")
    assert parsers.lalr("letters").parse("aa").data == "start"

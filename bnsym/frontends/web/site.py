"""Builds the static site: an index, a service worker, and one folder that is named after all that it holds."""

from __future__ import annotations

import hashlib
import json
import re
import shutil
from collections.abc import Callable
from html import escape
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

from bnsym import files, formats
from bnsym.errors import BnsymError
from bnsym.exercises import plan
from bnsym.frontends.repl import guide
from bnsym.frontends.web import toolbox
from bnsym.frontends.web.page import editing, solutions

_HERE = Path(__file__).parent
_CLIENT = _HERE / "client"
_SIGNATURE = '<meta name="generator" content="bnsym">'
_ASSETS = re.compile(r"bnsym-[0-9a-f]{12}")
_ALWAYS_NEEDED = ("lark", "platformdirs")
_ONLY_AT_A_PROMPT = (*guide.COMMANDS, "load", "undo")
_FIRST_EXAMPLE = "welcome"


def write(folder: Path, watch: Callable[[str], None]) -> None:
    """It replaces an earlier site of its own, and leaves any other file alone."""
    _require_room(folder)
    toolbox.program("node")
    tools = toolbox.ready(watch)
    with TemporaryDirectory() as scratch:
        assets = Path(scratch, "assets")
        watch("Bundling the editor")
        toolbox.run([toolbox.program("node"), "bundle.mjs", str(_CLIENT), str(assets)], tools, "bundle the editor")
        watch("Compiling bnsym for the browser")
        _add_python(tools, Path(scratch), assets)
        _publish(assets, folder)


def _require_room(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise BnsymError(f"{folder} is a file", "Name a folder after -o.")
    index = folder / "index.html"
    is_ours = index.is_file() and _SIGNATURE.encode() in files.read_bytes(index)
    for path in (index, folder / "service-worker.js"):
        if path.exists() and not is_ours:
            raise BnsymError(
                f"{path} is not bnsym's, and would be lost", f"Choose a new folder, such as {folder}/bnsym."
            )


def _add_python(tools: Path, scratch: Path, assets: Path) -> None:
    python, package = scratch / "python", _HERE.parents[1]
    shutil.copytree(package, python / "bnsym", ignore=shutil.ignore_patterns("client", "pins", "examples", "grammar"))
    shutil.copytree(files.shipped("grammar"), python / "bnsym" / "grammar")
    for name in _ALWAYS_NEEDED:
        shutil.copytree(tools / "wheels" / name, python, dirs_exist_ok=True)
    text = guide.examples()[_FIRST_EXAMPLE]
    touched = {"text": text, "network": 0, "asked": [], "observed": {}}
    requests = [("solve", {"text": text}), ("highlight", {"lines": [text], "nodes": []}), ("graph", touched)]
    (scratch / "requests.json").write_text(json.dumps(requests))
    toolbox.in_pyodide(tools, "package", scratch)
    for path in (*scratch.glob("*.zip"), *(tools / "libraries").iterdir()):
        shutil.copy(path, assets)


def _publish(assets: Path, folder: Path) -> None:
    """The index goes last, so a site that was there works until the new one is whole."""
    index, paths = _index(), sorted(assets.iterdir())
    digest = hashlib.sha256(b"".join([index.template.encode(), *(path.read_bytes() for path in paths)]))
    name = f"bnsym-{digest.hexdigest()[:12]}"
    shutil.copytree(assets, folder / name, copy_function=shutil.copyfile, dirs_exist_ok=True)
    listing = {"folder": name, "files": [path.name for path in paths]}
    worker = (_CLIENT / "service-worker.js").read_text("utf-8")
    files.write(folder / "service-worker.js", f"const site = {json.dumps(listing)};\n{worker}")
    files.write(folder / "index.html", index.substitute(assets=name, **_first_view()))
    for old in folder.iterdir():
        if _ASSETS.fullmatch(old.name) and old.name != name:
            shutil.rmtree(old)


def _index() -> Template:
    return Template((_CLIENT / "index.html").read_text("utf-8"))


def _first_view() -> dict[str, str]:
    """A solved example, and the menus: all that the page shows before Python has started."""
    examples = guide.examples()
    text = examples[_FIRST_EXAMPLE]
    solved = solutions.solve(text)
    html, lines = solved.pop("html"), text.splitlines()
    data = {
        "examples": {name: {"title": guide.title(each), "text": each} for name, each in examples.items()},
        "first": _FIRST_EXAMPLE,
        "solved": solved,
        "highlights": list(zip(lines, editing.highlight(lines, solved["nodes"]))),
        "help": [(word, *guide.explain(word)) for word in guide.TOPICS if word not in _ONLY_AT_A_PROMPT],
        "topics": plan.TOPICS,
        "networkFormats": [(each.extensions[0], each.title) for each in formats.FORMATS],
    }
    return {"solutions": html, "sheet": escape(text), "data": json.dumps(data).replace("<", r"\u003c")}

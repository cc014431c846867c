"""The pinned packages that the site is made of. They are fetched once, and kept in the user's cache."""

from __future__ import annotations

import hashlib
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from bnsym.errors import BnsymError

PINS = Path(__file__).parent / "pins"
PACKING = Path(__file__).parent / "packing.py"
# Those of the Pyodide in package.json.
_PLATFORM = ("--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14")
_LINES_QUOTED = 6


def ready(watch: Callable[[str], None]) -> Path:
    """A folder with `node_modules`, each wheel unpacked in `wheels`, and packed for the browser in `libraries`."""
    recipe = b"".join(path.read_bytes() for path in (*sorted(PINS.iterdir()), PACKING))
    toolbox = user_cache_path("bnsym", ensure_exists=True) / f"web-{hashlib.sha256(recipe).hexdigest()[:12]}"
    if toolbox.is_dir():
        return toolbox
    with TemporaryDirectory(dir=toolbox.parent) as scratch:
        draft = Path(shutil.copytree(PINS, Path(scratch, "toolbox")))
        watch("Fetching Pyodide and the editor")
        run([program("npm"), "ci", "--ignore-scripts", "--no-audit", "--no-fund"], draft, "fetch the site's packages")
        watch("Fetching the Python libraries")
        download = [
            "pip",
            "download",
            "--no-deps",
            "--only-binary=:all:",
            *_PLATFORM,
            "-r",
            "wheels.txt",
            "-d",
            scratch,
        ]
        run([sys.executable, "-m", *download], draft, "fetch the Python libraries")
        for wheel in Path(scratch).glob("*.whl"):
            with zipfile.ZipFile(wheel) as archive:
                archive.extractall(draft / "wheels" / wheel.name.partition("-")[0])
        watch("Compiling the Python libraries, which is done once")
        in_pyodide(draft, "libraries", draft)
        with suppress(OSError):  # another build has just made the same
            draft.rename(toolbox)
    return toolbox


def in_pyodide(toolbox: Path, step: str, folder: Path) -> None:
    """Runs a step of packing.py on the folder. Only the browser's own Python can write its bytecode."""
    run([program("node"), "in_pyodide.mjs", str(PACKING), step, str(folder)], toolbox, "compile for the browser")


def program(name: str) -> str:
    if found := shutil.which(name):
        return found
    fix = "Install Node.js 18 or later, which comes with npm. Those who visit the site need only a browser."
    raise BnsymError(f"building the site needs {name}, which is not on the PATH", fix)


def run(command: Sequence[str], folder: Path, purpose: str) -> None:
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, errors="replace")
    if done.returncode:
        said = " ".join(line.strip() for line in done.stderr.strip().splitlines()[-_LINES_QUOTED:])
        raise BnsymError(f"could not {purpose}", f"{Path(command[0]).name} said: {said}")

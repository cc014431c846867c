"""Packs Python for the browser. It is run by Pyodide, with the folder to work on at /build, and imports no bnsym.

Compiling is most of the time that an import takes there, so the modules that are used go as bytecode.
"""

from __future__ import annotations

import importlib
import importlib.util
import json
import marshal
import os
import sys
import sysconfig
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

_WORK = Path("/build")
_PACKAGES = Path(sysconfig.get_path("purelib"))
# The name that each is imported by, and its wheels. lark and platformdirs are always needed, and go with bnsym.
_LIBRARIES = {
    "numpy": ("numpy",),
    "flint": ("python_flint",),
    "sympy": ("sympy", "mpmath"),
    "charset_normalizer": ("charset_normalizer",),
    "wcwidth": ("wcwidth",),
}
_NOT_RUN = (".pyi", ".pxd", ".pyx", ".h", ".c", ".a")


def libraries() -> None:
    sys.path += [str(wheel) for wheel in (_WORK / "wheels").iterdir()]
    sys.dont_write_bytecode = False
    (_WORK / "libraries").mkdir()
    for name in _LIBRARIES:
        importlib.import_module(name)
    for name, wheels in _LIBRARIES.items():
        contents = (entry for wheel in wheels for entry in _contents(_WORK / "wheels" / wheel, _as_imported))
        _pack(_WORK / "libraries" / f"{name}.zip", contents)


def package() -> None:
    """Answers the first requests of a visit, to see what they import and to have lark make its tables."""
    for name, content in _contents(_WORK / "python", _compiled):
        (_PACKAGES / name).parent.mkdir(parents=True, exist_ok=True)
        (_PACKAGES / name).write_bytes(content)
    os.environ["XDG_CACHE_HOME"] = str(_PACKAGES / "cache")
    importlib.invalidate_caches()
    reply = importlib.import_module("bnsym.frontends.web.page").reply
    for request, arguments in json.loads((_WORK / "requests.json").read_text()):
        if error := json.loads(reply(request, json.dumps(arguments))).get("error"):
            raise RuntimeError(error)
    _pack(_WORK / "bnsym.zip", _contents(_PACKAGES, lambda source: None))
    _pack(_WORK / "stdlib.zip", _standard_library())


def _contents(folder: Path, bytecode: Callable[[Path], bytes | None]) -> Iterator[tuple[str, bytes]]:
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        if path.is_file() and path.suffix not in _NOT_RUN and {"__pycache__", "tests", "test"}.isdisjoint(name.parts):
            code = bytecode(path) if path.suffix == ".py" else None
            yield (f"{name}c", code) if code else (str(name), path.read_bytes())


def _as_imported(source: Path) -> bytes | None:
    cached = Path(importlib.util.cache_from_source(str(source)))
    return cached.read_bytes() if cached.exists() else None


def _compiled(source: Path) -> bytes:
    return _bytecode(source.read_bytes(), str(source.relative_to(_WORK / "python")))


def _bytecode(source: bytes, name: str) -> bytes:
    """A .pyc file with no time in it, so that the same source gives the same site."""
    return importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(compile(source, name, "exec", dont_inherit=True))


def _standard_library() -> Iterator[tuple[str, bytes]]:
    (archive,) = (path for path in sys.path if path.endswith(".zip"))
    imported = {getattr(module, "__file__", None) for module in sys.modules.values()}
    with zipfile.ZipFile(archive) as library:
        for name in library.namelist():
            content = library.read(name)
            is_used = f"{archive}/{name}" in imported and name.endswith(".py")
            yield (f"{name}c", _bytecode(content, name)) if is_used else (name, content)


def _pack(path: Path, contents: Iterable[tuple[str, bytes]]) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in contents:
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)

"""Reading and writing users' files."""

from __future__ import annotations

import math
import os
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TextIO

from bnsym import limits
from bnsym.errors import BnsymError, require_characters

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

_OPENING = 1 << 18  # bytes


def shipped(folder: str) -> Path:
    """`grammar` or `examples`. An installed package holds them, and in a clone they stand beside it."""
    package = Path(__file__).parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def read_bytes(path: Path, first: int | None = None) -> bytes:
    """All of the file, or only its `first` bytes."""
    try:
        with path.open("rb") as stream:
            return read_stream(stream, str(path)) if first is None else stream.read(first)
    except (OSError, ValueError) as error:
        raise BnsymError(f"cannot read {path}: {_reason(error)}") from None


def read_stream(stream: BinaryIO | BufferedIOBase, name: str) -> bytes:
    data = stream.read(limits.FILE_SIZE.most + 1)
    limits.FILE_SIZE.enforce(len(data), name)
    return data


def decode(data: bytes, name: str, declared: str = "") -> str:
    return normalize(str(_as_text(data, name, declared)))


def encoding_of(path: Path) -> str:
    """For a file that is too long to decode at once. Its opening ends at a line, and at a whole UTF-16 unit."""
    opening = read_bytes(path, _OPENING)
    if len(opening) == _OPENING:
        opening = opening[: (opening.rfind(b"\n") + 1) // 2 * 2]
    return str(_as_text(opening, str(path)).encoding).replace("utf_8", "utf_8_sig")


@contextmanager
def opened_as_text(path: Path, encoding: str) -> Iterator[TextIO]:
    try:
        with path.open(encoding=encoding, errors="replace") as stream:
            yield stream
    except OSError as error:
        raise BnsymError(f"cannot read {path}: {_reason(error)}") from None


def _as_text(data: bytes, name: str, declared: str = "") -> CharsetMatch:
    """In the first encoding that fits. The library's own ranking takes `A → B` for Windows-1252."""
    from charset_normalizer import from_bytes

    encodings = ["utf_16", "utf_8", declared, "cp1252"]  # UTF-16 fits only with its byte-order mark
    matches = from_bytes(data, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False)
    match = min(matches, key=lambda m: (m.encoding not in encodings[:2], m.encoding == "cp1252"), default=None)
    if match is None or "\0" in str(match):
        raise BnsymError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252", "Save it as UTF-8.")
    return match


def normalize(text: str) -> str:
    """One kind of line end, and one way to write each accent."""
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))


def encode(content: str | bytes) -> bytes:
    if isinstance(content, bytes):
        return content
    require_characters(content)
    return content.encode()


def write(path: Path, content: str | bytes) -> None:
    """Replaces the file whole, or not at all."""
    data = encode(content)
    try:
        if path.exists() and not path.is_file():  # a device or a pipe has nothing to lose, and must not be replaced
            path.write_bytes(data)
            return
        target = Path(os.path.realpath(path))  # unlike resolve, it does not raise on a loop of links
        draft = target.with_name(f".{os.urandom(6).hex()}.tmp")
        try:
            draft.write_bytes(data)
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, ValueError) as error:
        raise BnsymError(f"cannot write {path}: {_reason(error)}") from None


def _reason(error: OSError | ValueError) -> str:
    """A ValueError comes from a name with a NUL or a lone surrogate in it."""
    return str(error.strerror or error) if isinstance(error, OSError) else "no file can have such a name"

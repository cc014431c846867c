"""What the editor needs: colours, completions, and the text of a file."""

from __future__ import annotations

import base64
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import PurePath

from bnsym import files, formats, limits
from bnsym.errors import BnsymError
from bnsym.frontends import typing_aids
from bnsym.frontends.web.page import sheets
from bnsym.language.writer import network_text
from bnsym.session import Session

_CASES = (".csv", ".tsv")


def highlight(lines: Sequence[str], nodes: Sequence[str]) -> list[list[typing_aids.Highlight]]:
    known = set(nodes)
    return [list(typing_aids.highlights(line, known.__contains__)) for line in lines]


def complete(above: str, line: str) -> dict[str, object]:
    """`line` ends at the cursor."""
    word, choices = typing_aids.completions(line, partial(typing_aids.words_after, _so_far(above)))
    return {"word": word, "choices": choices}


@lru_cache(maxsize=1)
def _so_far(text: str) -> Session:
    try:
        return sheets.session_of(sheets.lines_of(text), ask=False)
    except BnsymError:
        return Session()


def open_file(name: str, data: str) -> dict[str, object]:
    """`data` is in base 64. Cases belong in the sheet that is open, and anything else is a sheet of its own."""
    content = base64.b64decode(data)
    limits.FILE_SIZE.enforce(len(content), name)
    if PurePath(name.lower()).suffix in _CASES:
        return {"text": f"data\n{files.decode(content, name).strip()}\n", "is_cases": True, "notes": []}
    found = formats.read(content, name)
    text, notes = (found, []) if isinstance(found, str) else (network_text(found[0]), found[1])
    return {"text": text, "is_cases": False, "notes": notes}

"""A sheet's solutions, a piece of them or its network, in any format that needs no TeX."""

from __future__ import annotations

from typing import Any

from bnsym import formats
from bnsym.answers.sheet import Sheet
from bnsym.errors import BnsymError
from bnsym.frontends.web.page import sheets


def export(text: str, to: str, label: str = "", network: int = 0, **settings: Any) -> dict[str, object]:
    """`to` is a format of solutions, or the extension of a network's file. `label` picks one question."""
    session = sheets.solved(text)
    if to.startswith("."):
        lines = session.lines[: sheets.chosen(session.lines, network).stop]
        data, notes = formats.write(sheets.session_of(lines, ask=False).network, f"network{to}")
        return {"text": data.decode(), "notes": notes}
    options = sheets.options_of(session, **settings)
    sheet = session.sheet(remarks=not options.questions_only)
    if label:
        sheet = Sheet("", [answer for answer in sheet.answers if answer.is_exercise and answer.part.label == label])
        options = options._replace(first_number=0)
    if not sheet.answers:
        if not (to == "svg" or options.only in ("figure", "tables")):
            raise BnsymError("there are no questions", "Add one, such as joint or show.")
        sheet = Sheet("", session.afresh().run("show"))
    written: dict[str, object] = {"text": sheets.progress.written(sheet, to, options), "notes": []}
    if to == "latex" and options.fragment:
        from bnsym.render.latex.preamble import preamble

        written["preamble"] = preamble()
    return written

"""The solutions that stand beside the editor."""

from __future__ import annotations

from typing import Any

from bnsym.frontends.web.page import sheets
from bnsym.session import Session


def solve(text: str, detail: str | None = None) -> dict[str, Any]:
    session = sheets.solved(text)
    sheet = session.sheet(remarks=True)
    asked = [answer for answer in sheet.answers if answer.is_exercise]
    return {
        "html": sheets.progress.written(sheet, "html", sheets.options_of(session, fragment=True, detail=detail)),
        "title": sheet.title,
        "is_empty": not sheet.answers,
        "questions": [
            {"label": answer.part.label, "text": answer.source.text, "line": answer.source.place().line}
            for answer in asked
            if answer.source
        ],
        "nodes": _names(session),
    }


def _names(session: Session) -> list[str]:
    """Of the nodes, their families and their labels, in all the sheet's networks."""
    networks = {session.network, *(answer.network for answer in session.sheet().answers)}
    networks.update(session.scope.networks.values())
    names = {name for network in networks for name in (*network.parents, *network.labelled)}
    return sorted(names | {name.partition("[")[0] for name in names})

"""What the marks on a figure mean. Every format names the same marks, each by how it looks there."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from bnsym.document.blocks import Figure

_MEANINGS = {
    "asked": "asked about",
    "observed": "observed",
    "hidden": "hidden",
    "outlined": "Markov blanket",
    "blocking": "blocks a path",
    "highlighted": "path",
    "added": "added edge",
    "cut": "cut edge",
    "elided": "nodes left out",
}
DRAWN = {
    "asked": "bold rim",
    "observed": "shaded",
    "hidden": "dashed rim",
    "outlined": "ringed",
    "blocking": "cross",
    "highlighted": "thick edges",
    "added": "dashed line",
    "cut": "dashed arrow",
    "elided": "dotted line",
}


def marks(members: Iterable[object]) -> dict[str, str]:
    """Those that some figure among the members has, each with its meaning."""
    found, meanings = set(), dict(_MEANINGS)
    for figure in members:
        if isinstance(figure, Figure):
            found |= {mark for mark in meanings if getattr(figure, mark, ())}
            found |= {edge.style for edge in figure.edges} - ({"highlighted"} if figure.highlights is None else set())
            found |= {"cut" if edge.directed else "added" for edge in figure.edges if edge.style == "dashed"}
            if figure.shading:
                meanings["observed"] = figure.shading
            if figure.highlights:
                meanings["highlighted"] = figure.highlights
    return {mark: meaning for mark, meaning in meanings.items() if mark in found}


def key(members: Iterable[object], looks: Mapping[str, str] = DRAWN) -> str:
    """Such as "bold rim: asked about, shaded: observed". A line may break only after a comma."""
    entries = (f"{looks[mark]}: {meaning}" for mark, meaning in marks(members).items() if mark in looks)
    return ", ".join(entry.replace(" ", "\u00a0") for entry in entries)

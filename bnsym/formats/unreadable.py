"""Network files that bnsym does not read. Each is named as what it is, with a way to a format that it does read."""

import re
from typing import NamedTuple

from bnsym.errors import BnsymError, Place


class Unreadable(NamedTuple):
    title: str
    fix: str
    extensions: tuple[str, ...] = ()  # only those that nobody would give to a sheet
    signature: str = ""  # what the file starts with


_COMMENTS = r"(?:\s|//.*+|/\*[\s\S]*?\*/)*+"
_UNREADABLE = (
    Unreadable(
        "a Netica file",
        "Open it in GeNIe, and save it as .xdsl.",
        (".dne", ".dnet"),
        rf"\s*+//\s*+~->\[DNET|{_COMMENTS}bnet\s++\w++\s*+\{{",
    ),
    Unreadable("a binary Netica file", "Save it from Netica as .dne, and then from GeNIe as .xdsl.", (".neta",)),
    Unreadable("a binary Hugin knowledge base", "Save it from Hugin as .net.", (".hkb",)),
    Unreadable(
        "in GeNIe's old DSL format",
        "Open it in GeNIe and save it as .xdsl, or in pyAgrum and save it as .bif.",
        signature=rf"{_COMMENTS}net\s++\w++\s*+\{{",
    ),
    Unreadable(
        "in Microsoft's DSC format",
        'Convert it in R with bnlearn: write.bif("model.bif", read.dsc("model.dsc")).',
        signature=rf'{_COMMENTS}belief\s++network\s*+(?:"|\w*+\s*+\{{)',
    ),
    Unreadable(
        "in UnBBayes's own XMLBIF (0.4 or later)",
        "Open it in UnBBayes, and save it as .net.",
        signature=r"(?i)\s*+(?=<)[\s\S]*?<(?:(?:\w++:)?XMLBIF[\s>]|VARIABLES>\s*+<VAR\s)",
    ),
    Unreadable(
        "an UnBBayes multi-entity model (UBF)",
        "Run a query in UnBBayes, and save the network that it builds as .net.",
        (".ubf",),
        r"(?:\s|%.*+)*+Version=.*+\s++PrOwl=",
    ),
)


def refuse_by_content(opening: str, name: str) -> None:
    for kind in _UNREADABLE:
        if kind.signature and re.match(kind.signature, opening):
            raise _refusal(kind, name)


def refuse_by_extension(extension: str, name: str) -> None:
    for kind in _UNREADABLE:
        if extension in kind.extensions:
            raise _refusal(kind, name)


def _refusal(kind: Unreadable, name: str) -> BnsymError:
    return BnsymError(f"this is {kind.title}, which bnsym does not read", kind.fix, place=Place(name, 1, 1))

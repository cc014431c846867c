"""Functions of the nodes in a lecturer's prose, such as E[X | Y] or φ1(A, B). They are typeset, and mean nothing."""

from __future__ import annotations

import re
from typing import Literal

from bnsym.document import maths
from bnsym.document.maths import Math, Sign
from bnsym.kernel.terms import Symbol
from bnsym.model.network import Network
from bnsym.patterns import lazy_pattern

_TOKEN = lazy_pattern(r"\d+(?:\.\d+)?|\w+|<-|->|\S")
_LETTER = lazy_pattern(r"(?![Pp]$)[^\W\d_]\d*")
_WORDS = ("Var", "Cov", "max", "min", "log", "exp", "MB", "pa")
_SIGNS: dict[str, Sign] = {sign.symbol: sign for sign in (Sign("|"), Sign("∝"), Sign("≠"), Sign("<"), Sign(">"))}
_SIGNS |= {"=": maths.EQUALS, ",": maths.COMMA, "+": maths.PLUS, "-": maths.MINUS, "*": Sign("·")}
_PAIRS: dict[str, Literal["()", "[]", "{}"]] = {"(": "()", "[": "[]", "{": "{}"}
_DEEPEST = 10  # brackets


def typeset(code: str, network: Network) -> Math | None:
    """None unless it has a node in brackets or in a list, and nothing but nodes, letters, numbers and signs."""
    rows: list[list[Math]] = [[]]
    opened: list[str] = []
    has_a_node_inside = False
    for token in _TOKEN.findall(code):
        if token in _PAIRS and len(opened) < _DEEPEST:
            opened.append(token)
            rows.append([])
        elif opened and token == _PAIRS[opened[-1]][1] and rows[-1]:
            body, pair = maths.Row(rows.pop()), _PAIRS[opened.pop()]
            match rows[-1]:
                case [*_, maths.Function(name, ())] if pair == "()":
                    rows[-1][-1] = maths.Function(name, [body])
                case _:
                    rows[-1].append(maths.Brackets(body, pair))
        elif token in network.parents:
            has_a_node_inside |= bool(opened) or rows[-1][-1:] == [maths.COMMA]
            rows[-1].append(maths.Variable(token))
        elif token in ("P", "p") and "∝" in code:  # any other probability is a statement, and follows the notation
            rows[-1].append(Symbol(token))
        elif symbol := _symbol(token):
            rows[-1].append(symbol)
        else:
            return None
    return maths.Row(rows[0]) if has_a_node_inside and not opened else None


def _symbol(token: str) -> Math | None:
    if token in _SIGNS:
        return _SIGNS[token]
    if re.fullmatch(r"[0-9.]*[0-9]", token):
        return maths.Numeral(token)
    if token in _WORDS:
        return maths.Function(token)
    return Symbol(token) if _LETTER.fullmatch(token) else None

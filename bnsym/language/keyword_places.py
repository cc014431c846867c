"""Where a word of the grammar is a keyword. Anywhere else it is a name, so that none of them is reserved."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence

from lark import Token

from bnsym.language.diagnostics import depth_change
from bnsym.language.lexing import AFTER_A_NODE

_WITH_EVIDENCE = ("LIKELIEST", "MARGINALS")  # questions that may be one word, or have an = outside any bracket
_ENDS_OF_A_QUESTION = ("STATE_LIST", "NAME", "STRING", "NUMBER", "RPAR", "RBRACE", "LEARN", *_WITH_EVIDENCE)
_AFTER_A_SYMBOL = ("_EQUALS", "_POWER", "TIMES", "DIVIDED", "PLUS", "MINUS", "LPAR", "_P")
_TAKE_NO_EQUALS = (
    "hidden", "exercise", "part", "detail", "dependent", "cliques", "factorgraph", "shared", "stationary", "likelihood",
    "parents", "children", "ancestors", "descendants", "nondescendants", "topological",
)  # fmt: skip

# When a first word is a name all the same, by the types of the tokens after it. An equation may start with a symbol.
_IS_A_NAME: dict[str, Callable[[list[str]], bool]] = {
    **dict.fromkeys(_TAKE_NO_EQUALS, lambda rest: "_EQUALS" in rest),
    "learn": lambda rest: "_EQUALS" in rest and (rest[0] != "_P" or rest[-1] == "QMARK"),
    "let": lambda rest: rest[-1:] == ["QMARK"],
    "potential": lambda rest: bool(rest) and rest[0] in _AFTER_A_SYMBOL,
    "data": lambda rest: bool(rest) and rest[0] != "STRING",
    "by": lambda rest: True,
    "sample": lambda rest: True,  # language/sampling.py has already taken the questions that start so
}


def is_keyword(tokens: Sequence[Token], at: int) -> bool:
    word, following = tokens[at], tokens[at + 1].type if at + 1 < len(tokens) else ""
    if following in AFTER_A_NODE:
        return False
    if at == 0:
        return not (word in _IS_A_NAME and _IS_A_NAME[word]([token.type for token in tokens[1:]]))
    if word == "hidden":
        return at == 1 and tokens[0].type == "REMOVE" and following not in ("", "QMARK")
    return word == "by" and bool(following) and _opens_a_method(tokens, at)


def _opens_a_method(tokens: Sequence[Token], at: int) -> bool:
    """It stands after a whole question, and before a word. After an = it may be a symbol."""
    if tokens[at - 1].type not in _ENDS_OF_A_QUESTION or not tokens[at + 1].isalpha() or tokens[at + 1] == "by":
        return False
    if tokens[0].type in _WITH_EVIDENCE or any(token.type == "_INDEPENDENT" for token in tokens):
        return True
    depths = itertools.accumulate(map(depth_change, tokens))
    return not any(token.type == "_EQUALS" and not depth for token, depth in zip(tokens, depths))

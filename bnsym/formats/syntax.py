"""Runs a format's lark grammar, and words its syntax errors."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput

from bnsym import limits
from bnsym.errors import BnsymError
from bnsym.formats.draft import CUT_SHORT, Draft
from bnsym.parsers import lalr


@cache
def _parser(grammar: str) -> Lark:
    return lalr(grammar)


def parse(grammar: str, text: str, draft: Draft, fix: str = "") -> Tree[Token]:
    """`text` is the draft's own, except that parts may be blanked. `fix` goes with any syntax error."""
    if '"' not in text:  # a word processor has been at it
        text = text.replace("“", '"').replace("”", '"')
    parser: Any = _parser(grammar).parse_interactive(text)
    depth = 0
    try:
        for token in parser.iter_parse():
            if token.type == "LBRACE":
                depth, draft.offset = depth + 1, start(token)
                limits.NESTING.enforce(depth, "the nest of braces")
            elif token.type == "RBRACE":
                depth = max(depth - 1, 0)
        tree: Tree[Token] = parser.feed_eof()
    except UnexpectedInput as error:
        ended = getattr(getattr(error, "token", None), "type", "") == "$END"
        draft.offset = len(text.rstrip()) if ended else error.pos_in_stream or 0
        found = "the file ends" if ended else f"found {text[draft.offset :][:30].split()[0]!r}"
        wanted = sorted({_describe(grammar, terminal) for terminal in parser.accepts() if terminal[0] != "_"})
        expected = " or ".join(wanted) if len(wanted) <= 5 else "another statement"
        raise BnsymError(f"expected {expected}, but {found}", CUT_SHORT if ended else fix) from None
    return tree


def _describe(grammar: str, terminal: str) -> str:
    """Terminals are named so as to read well here."""
    if terminal == "$END":
        return "the end of the file"
    pattern = _parser(grammar).get_terminal(terminal).pattern
    words = terminal.replace("_", " ").lower()
    return repr(pattern.value) if pattern.type == "str" else f"{'an' if words[0] in 'aeiou' else 'a'} {words}"


def start(token: Token) -> int:
    return token.start_pos or 0


def tokens(tree: Tree[Token]) -> list[Token]:
    return [child for child in tree.children if isinstance(child, Token)]


def branches(tree: Tree[Token], *rules: str) -> Iterator[Tree[Token]]:
    """The subtrees made by these rules, or all of them."""
    return (child for child in tree.children if isinstance(child, Tree) and (not rules or child.data in rules))


def without_comments(text: str, string: str, comment: str) -> str:
    """Blanks the comments outside strings, so that a whole table can be one token and offsets still hold."""
    return re.sub(f"({string})|{comment}", lambda found: found[1] or " " * len(found[0]), text)

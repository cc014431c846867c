"""Builds a parser from a file in grammar/, and keeps it in the user's cache folder."""

from __future__ import annotations

import io
import pickle
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from types import ModuleType
from typing import Any

import lark
from lark import Lark, Token, Tree
from lark.lexer import BasicLexer
from lark.parsers.lalr_analysis import Action
from platformdirs import user_cache_path

from bnsym import files
from bnsym.errors import BnsymError


def lalr(grammar: str, lexer: Any = "contextual", build: Callable[[str, list[Any]], Any] = Tree) -> Lark:
    """`build` gets the name of each rule and its parts.

    The whole parser is pickled, because lark's own cache takes twice as long to load.
    A pickle can run code, so it goes in the user's own folder and never a shared one.
    """
    source = (files.shipped("grammar") / f"{grammar}.lark").read_text("utf-8")
    path, stamp = user_cache_path("bnsym") / f"{grammar}.parser", (source, lexer, lark.__version__)
    with suppress(Exception), path.open("rb") as stream:  # a damaged pickle may raise anything
        if pickle.load(stream) == stamp:
            kept: Lark = pickle.load(stream)
            return kept
    parser = Lark(source, parser="lalr", lexer=lexer, tree_class=build)
    del parser.grammar  # the tables were made from it
    if isinstance(parser.parser.lexer, BasicLexer):
        parser.lexer = parser.parser.lexer  # or `lex` would build a new one at each call
        _ = parser.parser.lexer.scanner  # which is built at its first use
    with suppress(OSError, BnsymError):
        user_cache_path("bnsym", ensure_exists=True)
        files.write(path, _pickled(stamp) + _pickled(parser))
    return parser


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """A lexer holds the module `re`, and the tables hold two actions that lark tells apart by their identity."""
        if isinstance(value, ModuleType):
            return import_module, (value.__name__,)
        if isinstance(value, Token):  # the name of a rule, which is looked up faster as plain text
            return str, (value.value,)
        return value.name if isinstance(value, Action) else NotImplemented


def _pickled(value: object) -> bytes:
    stream = io.BytesIO()
    _Pickler(stream).dump(value)
    return stream.getvalue()

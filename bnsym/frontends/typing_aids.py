"""Completion and highlighting, for the prompt and for the browser's editor."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Literal, NamedTuple, TypeAlias

from lark import Token, UnexpectedCharacters

from bnsym.answers import evidence
from bnsym.document.options import DETAILS
from bnsym.errors import BnsymError
from bnsym.language.keywords import KEYWORDS, QUESTIONS, RESERVED
from bnsym.language.parser import grammar
from bnsym.language.writer import name_text, state_text
from bnsym.render.notation import PRESETS
from bnsym.session import Session

TokenKind: TypeAlias = Literal["keyword", "node", "number", "sign", "prose", "comment"]

_NAME = r"""(?:"(?:[^"\\]|\\.)*"|[^\W_][\w']*)"""
_BEING_TYPED = re.compile(r"""(?P<before>(?:[^"]|"(?:[^"\\]|\\.)*")*?)(?P<word>"[^"]*|(?:[^\W_][\w']*)?)""")
_LONGEST_COMPLETED = 2_000  # characters in a statement
_KINDS: dict[str, TokenKind] = {"NUMBER": "number", "PERCENT": "number", "PROSE": "prose", "_END": "comment"}
_KINDS |= dict.fromkeys(("RIGHT", "LEFT", "BOTH", "LINE", "_INDEPENDENT", "_BAR"), "sign")


class Highlight(NamedTuple):
    start: int
    end: int
    kind: TokenKind


def highlights(line: str, is_node: Callable[[str], bool]) -> Iterator[Highlight]:
    """A name is coloured once it is a node, so a misspelt one stands out."""
    opens = True
    with suppress(UnexpectedCharacters):
        for token in grammar().lex(line):
            if kind := _kind(token, opens, is_node):
                yield Highlight(token.start_pos or 0, token.end_pos or 0, kind)
            opens = token.type == "_END"


def _kind(token: Token, opens: bool, is_node: Callable[[str], bool]) -> TokenKind | None:
    if token.type != "NUMBER" and is_node(token.strip('"')):
        return "node"
    return "keyword" if token in RESERVED or (opens and token in KEYWORDS) else _KINDS.get(token.type)


def completions(line: str, choices: Callable[[str], Iterable[str]]) -> tuple[str, list[str]]:
    """The word at the end of the line, and what it may become. `choices` gets the statement up to that word."""
    typed = _BEING_TYPED.fullmatch(line) if len(line) <= _LONGEST_COMPLETED else None
    if not typed:
        return "", []
    opening = typed["word"].lstrip('"').casefold()
    offered = dict.fromkeys(choices(typed["before"].rpartition(";")[2].lstrip()))
    return typed["word"], [choice for choice in offered if choice.lstrip('"').casefold().startswith(opening)]


def words_after(session: Session, before: str) -> Iterable[str]:
    """What may come next in a statement."""
    network, first = session.network, before.partition(" ")[0]
    nodes = [*map(name_text, network.parents)]
    if not before:
        return [*nodes, *KEYWORDS]
    if first == "observe" or before.count("(") > before.count(")"):
        if mention := re.search(rf"({_NAME})\s*=\s*$", before):
            with suppress(BnsymError):
                return map(state_text, network.states[network.node(re.sub(r'^"|"$|\\(.)', r"\1", mention[1]))])
            return ()
        return nodes
    match before.split():
        case ["detail"]:
            return DETAILS
        case ["forget", *_]:
            partly = (v for piece in session.scope.evidence for v in evidence.about(piece))
            return map(name_text, [*session.observed, *partly])
        case ["remove"] if network.hidden:
            return [*nodes, "hidden"]
        case ["remove", "hidden", *_]:
            return (name_text(v) for v in network.parents if v in network.hidden)
        case ["notation", *_]:
            return PRESETS
        case ["assume", *_]:
            return [*nodes, "positive"]
        case words if [*words, "earlier_network"] in (line[: len(words) + 1] for line in QUESTIONS.values()):
            return map(name_text, session.scope.networks)
    inner = [word for line in QUESTIONS.values() if line[0] == first for word in line if word in RESERVED]
    return [*nodes, *inner] if first in KEYWORDS else nodes

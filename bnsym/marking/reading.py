"""Hands the pieces of an answer to the grammar. Nothing that a student wrote is run as a setting."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from lark import Token, UnexpectedCharacters

from bnsym import questions
from bnsym.answers import printed_names
from bnsym.answers.answer import Answer, Scope
from bnsym.errors import BnsymError
from bnsym.language import diagnostics, family_names
from bnsym.language import statements as s
from bnsym.language.parser import as_signs, grammar, parse
from bnsym.model.network import Network

_REASON = re.compile(r"\b(?:because|since)\b|#|,\s+(?:as|so|which)\b|\s\((?=[a-z]{2,}\s)")
_OPENING, _CLOSING, _SIGNS = "([{⟨", ")]}⟩", ("=", "≈", "∝", r"\approx", r"\propto")


def statement(text: str, network: Network) -> s.Statement:
    parsed = list(parse(text))
    if len(parsed) != 1:
        raise BnsymError("one statement was expected here")
    return printed_names.resolved(family_names.resolved(parsed[0].statement, network), network)


def asked(text: str, network: Network) -> Answer:
    """bnsym's answer to a question about the sheet's network."""
    question = statement(text, network)
    if not isinstance(question, s.Question):
        raise BnsymError("this is not a question")
    return questions.ask(question, Scope(network))[0]


def nodes(text: str, network: Network) -> frozenset[str]:
    """A set, with or without its braces."""
    if re.fullmatch(
        r"\\?\{\s*\\?\}|[∅Ø]|\\(emptyset|varnothing)|none|nothing|(the )?empty( set)?", text, re.IGNORECASE
    ):
        return frozenset()
    if "{" not in text and '"' not in text and len(pieces := re.split(r",? and ", text)) == 2:
        return nodes(pieces[0], network) | nodes(pieces[1], network)
    listed = None
    with suppress(BnsymError):  # its words would be about the statement, which the student did not write
        listed = statement(f"node {text}", network)
    if not isinstance(listed, s.AddGraph):
        raise BnsymError("it is not a set of nodes", "List the nodes with commas, as in A, B.")
    return frozenset(network.node(own_name(name, network)) for name in listed.nodes)


def own_name(name: str, network: Network) -> str:
    """Of the node that a page prints so, if there is one."""
    return printed_names.resolved(family_names.resolved(s.Forget((name,)), network), network).nodes[0]


def tokens(text: str) -> Iterator[Token]:
    """The grammar's tokens. It has no full stop between sentences, nor the long dash of an undirected edge."""
    for piece in re.split(r"(—|\.(?![0-9]))", text):
        if piece in ("—", "."):
            yield Token("MINUS" if piece == "—" else "COMMA", piece)
            continue
        try:
            found = list(grammar().lex(piece))
        except UnexpectedCharacters as error:
            raise diagnostics.unexpected_character(error.char) from None
        if piece.strip("$ \n\t") and found:
            yield from as_signs(found)


def headline(text: str) -> str:
    """The first line, without the reason that follows the answer."""
    return trimmed(_REASON.split(text.partition("\n")[0])[0])


def trimmed(text: str) -> str:
    return text.lstrip("*` \t").rstrip(".,;*` \t")


def sides(text: str) -> list[str]:
    """Cut before each sign of equality that stands outside brackets."""
    cuts, depth = [0], 0
    for at, character in enumerate(text):
        if character in _OPENING:
            depth += 1
        elif character in _CLOSING:
            depth -= 1
        elif depth <= 0 and text.startswith(_SIGNS, at):
            cuts.append(at)
    return [text[start:end] for start, end in zip(cuts, [*cuts[1:], len(text)])]

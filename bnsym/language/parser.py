"""Reads a sheet, one statement at a time."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple, TypeAlias

from lark import Lark, Token, UnexpectedCharacters, UnexpectedToken

from bnsym import limits
from bnsym.errors import BnsymError, Place
from bnsym.files import normalize
from bnsym.language import (
    common_mistakes,
    diagnostics,
    keywords,
    latex,
    letter_x,
    lexing,
    phrases,
    repeated_sides,
    sampling,
    table_layout,
)
from bnsym.language.builder import build
from bnsym.language.keyword_places import is_keyword
from bnsym.language.statements import AddGraph, Question, Remove, SetEntry, SetPotential, Statement
from bnsym.parsers import lalr

_MARKS = (["[", "mark"], ["[", "point"])  # as in [2 marks], after a question
_PLAIN_EDGE = r"(?m)^ *(\w+) *(?:->|<-|--) *(\w+)"
Usage: TypeAlias = Callable[[str], str]


class Source(NamedTuple):
    """Where a statement stands in its sheet."""

    file: str
    sheet: str
    start: int
    end: int
    first_line: int = 1

    @property
    def text(self) -> str:
        return self.sheet[self.start : self.end]

    def place(self, word: str = "") -> Place:
        """Of the word in the statement or, if it is not there, of the statement."""
        edge = r"(?<![\w'])(?<!\d\.)(?={}(?![\w']|\.\d))" if word[:1].isalnum() else "(?={})"
        found = re.search(edge.format(re.escape(word)), self.text)
        place = Place.in_text(self.file, self.sheet, self.start + (found.start() if found else 0))
        return place._replace(line=place.line + self.first_line - 1)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Gives this place to any error that has none."""
        try:
            yield
        except BnsymError as error:
            error.place = error.place or self.place(error.about)
            raise


class Parsed(NamedTuple):
    statement: Statement
    source: Source


@cache
def grammar() -> Lark:
    return lalr("bnsym", "basic", build)


def parse(text: str, file: str = "<input>", first_line: int = 1, usage: Usage = keywords.usage) -> Iterator[Parsed]:
    """`usage` gives an example for a keyword. It is called only when there is a mistake to explain."""
    limits.FILE_SIZE.enforce(len(text), file)
    if text.count("\n") > limits.NODES.most // 2:  # reading that many statements takes half a minute
        limits.NODES.enforce(len({v for edge in re.findall(_PLAIN_EDGE, text) for v in edge}), file)
    edges = 0  # two lists of a thousand names make a million
    nodes: set[str] = set()
    for parsed in _tables_and_statements(
        Source(file, _with_plain_spaces(normalize(text)), 0, len(text), first_line), usage
    ):
        graph = parsed.statement.graph if isinstance(parsed.statement, Remove) else parsed.statement
        if isinstance(graph, AddGraph):
            edges += len(graph.edges) + len(graph.lines) + 2 * len(graph.confounded)
            nodes.update(graph.nodes)
        if edges > limits.EDGES.most or len(nodes) > limits.NODES.most:
            with parsed.source.blamed():
                limits.EDGES.enforce(edges, "this sheet")
                limits.NODES.enforce(len(nodes), "this sheet")
        yield parsed


def _with_plain_spaces(text: str) -> str:
    """A web page puts no-break spaces between words. Those in a quoted name or in prose are meant."""
    return re.sub(r'(?m)("[^"\n]*"|^[ \t]*>.*)|\xa0', lambda found: found[1] or " ", text) if "\xa0" in text else text


def _tables_and_statements(whole: Source, usage: Usage) -> Iterator[Parsed]:
    """In a table the layout has a meaning, so it is cut into cells before the grammar reads them."""
    done = 0
    for tables, start, end in table_layout.find(whole.sheet):
        yield from _statements(whole._replace(start=done, end=start), usage)
        yield Parsed(tables, whole._replace(start=start, end=end))
        done = end
    yield from _statements(whole._replace(start=done, end=len(whole.sheet)), usage)


def _statements(whole: Source, usage: Usage) -> Iterator[Parsed]:
    with common_mistakes.recognized():
        for tokens in repeated_sides.joined(_token_lists(whole)):
            if [token.lower().rstrip("s") for token in tokens[-4:]][::2] in _MARKS and tokens[-3].type == "NUMBER":
                opening = Token("PART", "part", tokens[0].start_pos, end_pos=tokens[0].start_pos)
                yield _statement([opening, Token.new_borrow_pos("NUMBER", tokens[-3], opening)], whole, usage)
                tokens = tokens[:-4] or tokens
            yield _statement(tokens, whole, usage)


def _token_lists(whole: Source) -> Iterator[list[Token]]:
    tokens: list[Token] = []
    try:
        for token in latex.joined(lexing.tokens(grammar(), whole.sheet, whole.start, whole.end)):
            if token.type != "_END":
                tokens.append(token)
            elif token.strip(" ") == ";" and phrases.is_inside_a_triple(tokens):
                tokens.append(token.update("_SEMICOLON", ";"))
            elif tokens:
                yield tokens
                tokens = []
    except UnexpectedCharacters as error:
        with whole._replace(start=error.pos_in_stream or 0).blamed():
            raise diagnostics.unexpected_character(error.char) from None
    if tokens:
        yield tokens


def as_signs(tokens: list[Token]) -> list[Token]:
    """The tokens of a statement, with its LaTeX and its phrases read."""
    signs = phrases.read(latex.read(tokens, grammar().lex))
    if not signs:
        raise BnsymError("this formula is empty")
    return signs


def _statement(tokens: list[Token], whole: Source, usage: Usage) -> Parsed:
    source = Source(whole.file, whole.sheet, tokens[0].start_pos or 0, tokens[-1].end_pos or 0, whole.first_line)
    with source.blamed():
        tokens = as_signs(tokens)
    letter_x.read_as_times(tokens)
    is_sampling = sampling.is_asked(tokens)
    if is_sampling:
        sampling.type_words(tokens)
    parser, depth = grammar().parse_interactive(), 0
    with source.blamed():
        try:
            for at, token in enumerate(tokens):
                if token in keywords.KEYWORDS and not is_sampling and not is_keyword(tokens, at):
                    token.type = "NAME"
                depth += diagnostics.depth_change(token)
                limits.NESTING.enforce(depth, "this term")
                parser.feed_token(token)
            at = len(tokens)
            statement: Statement = parser.feed_token(Token("$END", ""))
        except UnexpectedToken as error:
            if tokens[0].type in ("CHECK", "PROVE", "SOLVE") and error.token == ",":
                diagnostics.check_decimal_commas(source.text)
            offset = source.end if at == len(tokens) else (token.end_pos or 0) - len(token.rpartition("\n")[2].lstrip())
            example = usage(tokens[0]) if tokens[0].type != "NAME" else ""
            with source._replace(start=offset).blamed():
                raise diagnostics.unexpected_token(tokens, at, error.expected, example) from None
        if isinstance(statement, SetEntry | SetPotential | Question):
            diagnostics.check_numbers(tokens, not isinstance(statement, Question))
        if isinstance(statement, SetEntry) and len(statement.values) > 1:
            diagnostics.check_decimal_commas(source.text.rpartition("=")[2])
    return Parsed(statement, source)

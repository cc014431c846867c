"""Statements about a network as a problem sheet words them: A and B are the parents of C, or E = {(A, B), (B, C)}.

Each has two names side by side, or a sign where the grammar has none, so no other statement could be meant.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from lark import Token

from bnsym.language.keywords import KEYWORDS
from bnsym.patterns import lazy_pattern

_LONGEST = 2000  # tokens
_TYPES = {
    "->": "RIGHT", "<-": "LEFT", ",": "COMMA", ":": "COLON", "|": "_BAR", "=": "_EQUALS", "⫫": "_INDEPENDENT",
    "P(": "_P", ")": "RPAR", "node": "NODE", "by": "BY",
    "paths": "PATHS", "separated": "SEPARATED", "from": "FROM", "dependent": "DEPENDENT",
    "factors": "FACTORS", "to": "TO", "states": "STATES",
}  # fmt: skip
_NAME = r'(?:[^\W\d]\w*+\'*+|"[^"]*+")'
_NAMES = rf"(?:\{{ )?{_NAME}(?: (?:, and|,|and) {_NAME})*(?: \}})?"
_STATE = r"(?:[a-z]\w*+|[0-9]++)"  # with capitals, C: A, B might list the parents of C
_LIST = r"(?:\{{ )?{0}(?: (?:, and|, or|,|and|or) {0})+(?: \}})?"
_STATES, _VALUES = _LIST.format(_STATE), _LIST.format(rf"(?:{_NAME}|[0-9]++)")
_PAIR = rf"\( {_NAME} , {_NAME} \)"
_ASKED, _METHOD, _FIND = r"P ?\( [^()]*\)", "elimination|enumeration", "compute|find|calculate"
_SHOW, _DEPENDENT = "(?:(?i:show|prove) that )?", "(?:not independent|dependent)"
_NUMBER = r"(?:[\w.]++ (?:/ \w++ )?)"

# The words of a statement, with a space between tokens; and the plain statement, in which a number stands for a group.
_FORMS: tuple[tuple[str, tuple[str | int, ...]], ...] = (
    (rf"({_NAMES}) (?:both |each |directly )?(?:cause|affect|influence)s? (?:both )?({_NAMES})", (1, "->", 2)),
    (rf"({_NAMES}) (?:is|are) (?:a |the |both )?(?:only )?(?:parent|cause)s? of (?:both )?({_NAMES})", (1, "->", 2)),
    (rf"({_NAMES}) (?:is|are) (?:a |the |both )?child(?:ren)? of (?:both )?({_NAMES})", (1, "<-", 2)),
    (rf"({_NAMES}) (?:(?:has|have) (?:the )?parents?|depends? (?:only )?on) (?:both )?({_NAMES})", (1, "<-", 2)),
    (rf"(?i:parents?) of ({_NAME}) (?::|are|is) ({_NAMES})", (1, "<-", 2)),
    (rf"({_NAMES}) (?:has|have) (?:the )?child(?:ren)? ({_NAMES})", (1, "->", 2)),
    (rf"({_NAMES}) (?:(?:has|have) no parents|(?:is|are) (?:binary|[Bb]oolean))", ("node", 1)),
    (r"(?:V|(?i:nodes|vertices|variables)) = (\{ [A-Z]\w*(?: , [A-Z]\w*)* \})", ("node", 1)),
    (rf"([A-Z]\w*) (?::|=(?= \{{)) ({_STATES})", ("states", 1, ":", 2)),
    (rf"({_NAMES}) (?:has|have|takes?) (?:the )?(?:states|values) (?:: |in )?({_VALUES})", ("states", 1, ":", 2)),
    (rf"({_NAMES}) (?:in|∈|\\in) (?=\{{)({_VALUES})", ("states", 1, ":", 2)),
    (rf"(?i:val|vals|values|dom|domain|states) \( ({_NAME}) \) = (?=\{{)({_VALUES})", ("states", 1, ":", 2)),
    (rf"({_NAMES}) indep ({_NAMES})(?: \?)?", (1, "⫫", 2)),
    (rf"({_NAMES}) indep ({_NAMES}) (?:given|\|) ({_NAMES})(?: \?)?", (1, "⫫", 2, "|", 3)),
    (
        rf"(?:all )?(?:the )?(?:paths|trails) (?:between|from) ({_NAME}) (?:and|to) ({_NAME})(?: \?)?",
        ("paths", 1, "to", 2),
    ),
    (rf"{_SHOW}({_NAME}) and ({_NAME}) are {_DEPENDENT}", ("dependent", 1, ",", 2)),
    (rf"{_SHOW}({_NAME}) and ({_NAME}) are {_DEPENDENT} given ({_NAMES})", ("dependent", 1, ",", 2, "|", 3)),
    (
        rf"(?i:which|what) (?:nodes|variables) are d-separated from ({_NAMES}) (?:given|by) ({_NAMES})(?: \?)?",
        ("separated", "from", 1, "|", 2),
    ),
    (rf"(?i:use|using) (?:variable |inference by )?({_METHOD}) (?:to |, )(?:{_FIND}) ({_ASKED})", (2, "by", 1)),
    (rf"({_ASKED}) (?:using|with|via|by(?= variable)) (?:variable )?({_METHOD})", (1, "by", 2)),
    (rf"(?i:does|do) ({_NAMES}) d - separates? ({_NAMES}) from ({_NAMES})(?: \?)?", (2, "⫫", 3, "|", 1)),
    (rf"(?i:does|do) ({_NAMES}) d - separates? ({_NAME}) and ({_NAME})(?: \?)?", (2, "⫫", 3, "|", 1)),
    (rf"({_NAME}) (?:~|¬) (?i:bern|bernoulli) \( ({_NUMBER})\)", ("P(", 1, ")", "=", 2)),
)
_EDGE_SET = lazy_pattern(rf"(?:E =|(?i:edges) [:=]) (?:\{{ |\[ )?{_PAIR}(?: , {_PAIR})*(?: \}}| \])?")
_MODEL_STRING = lazy_pattern(rf"(?:\[ {_NAME} (?:\| {_NAME} (?:: {_NAME} )*)?\] ?){{2,}}")  # bnlearn's [A][B|A]
_Sign: TypeAlias = Callable[[str], Token]


def read(tokens: Sequence[Token]) -> Sequence[Token]:
    if not 2 < len(tokens) <= _LONGEST or tokens[1].type in ("RIGHT", "LEFT", "_INDEPENDENT"):
        return tokens
    if (tokens[0] in KEYWORDS and tokens[1] not in ("(", "of", "between", "that")) or (
        tokens[0].type == "_P" and not tokens[-1].isalpha()
    ):
        return tokens
    if any(token.type in ("RIGHT", "LEFT") or token.value in ("_|_", "⊥", "⫫") for token in tokens):
        return tokens  # no sentence has these, and the patterns are slow to compile
    words = " ".join(tokens)

    def sign(text: str) -> Token:
        return Token.new_borrow_pos(_TYPES[text], text, tokens[0])

    if _EDGE_SET.fullmatch(words):
        return [tokens[0].update("_EDGES"), *(token for token in tokens[2:] if token not in ("{", "}", "[", "]"))]
    if _MODEL_STRING.fullmatch(words):
        signs = {"[": "P(", "]": ")", ":": ","}
        return [sign("factors"), *(sign(signs[token]) if token in signs else token for token in tokens)]
    for pattern, parts in _FORMS:
        if found := re.fullmatch(pattern, words):
            return [
                token
                for part in parts
                for token in ([sign(part)] if isinstance(part, str) else _listed(tokens, found.span(part), sign))
            ]
    return tokens


def _listed(tokens: Sequence[Token], span: tuple[int, int], sign: _Sign) -> Iterator[Token]:
    """The tokens within a span of the words, with a comma for each "and"."""
    at, before = 0, ""
    for token in tokens:
        if span[0] <= at < span[1]:
            if token not in ("and", "or") or any(each.type == "_P" for each in tokens):
                yield token
            elif before != ",":
                yield sign(",")
        at, before = at + len(token) + 1, token

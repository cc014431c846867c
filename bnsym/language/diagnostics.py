"""Says what is wrong with a statement that the grammar refuses, and how it is probably mended."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from lark import Token

from bnsym.errors import BnsymError, did_you_mean

# One well-formed use of each word that opens a statement.
USAGE = {
    "title": 'title "Homework 3"',
    "notation": "notation bishop",
    "network": "network Sprinkler",
    "load": 'load "alarm.bif"',
    "node": "node A, B",
    "factors": "factors P(A) P(B | A)",
    "states": "states G: low, mid, high",
    "label": "label WetGrass: W",
    "position": "position A: 0, 1.5",
    "assume": "assume A _|_ B | C",
    "observe": "observe A=true",
    "forget": "forget A",
    "remove": "remove A -> B",
    "undo": "undo",
    "prove": "prove A _|_ C | B",
    "check": "check P(A, B) = P(A) P(B | A)",
    "joint": "joint",
    "parameters": "parameters",
    "trios": "trios",
    "show": "show",
    "blanket": "blanket B",
    "paths": "paths A to C | B",
    "independencies": "independencies all",
    "compare": "compare P(+A | +B), P(+A)",
    "solve": "solve P(+A | +B) = 1/2 for p",
    "sensitivity": "sensitivity P(+A | +B)",
    "separate": "separate A from C",
    "separated": "separated from A | B",
    "moralize": "moralize",
    "cpdag": "cpdag",
    "equivalent": "equivalent Other",
    "imap": "imap C, B, A",
    "backdoor": "backdoor X to Y",
}
RESERVED = frozenset(("all", "for", "from", "order", "to"))
_CLOSERS = {"RPAR": ")", "RSQB": "]", "RBRACE": "}"}
_OPENERS = {"LPAR": ")", "_P": ")", "_DO": ")", "LSQB": "]", "_SUM": "]", "LBRACE": "}"}
_QUOTE = 'A name with anything but letters, digits and _ goes in double quotes, as in "Age > 60".'
_DECIMAL_COMMA = re.compile(r"(?<![\w./^*])[0-9]+,[0-9]+(?![0-9./])")


def depth_change(token: Token) -> int:
    return (token.type in _OPENERS) - (token.type in _CLOSERS)


def check_decimal_commas(numbers: str) -> None:
    if match := _DECIMAL_COMMA.search(numbers):
        fix = f"Write {match[0].replace(',', '.')} for one number, or {match[0].replace(',', ', ')} for two."
        raise BnsymError(f"{match[0]} looks like a decimal comma", fix, about=match[0])


def unexpected_character(character: str) -> BnsymError:
    if character in '"“„':
        return BnsymError("this quotation mark is never closed", 'End the name with " on the same line.')
    if character == "<":
        return BnsymError("unexpected <", f"An edge is written A -> B or B <- A. {_QUOTE}")
    shown = character if character.isprintable() else f"character U+{ord(character):04X}"
    return BnsymError(f"unexpected {shown}", _QUOTE)


def unexpected_token(tokens: Sequence[Token], at: int, expected: Collection[str]) -> BnsymError:
    """`at` is the index of the token that was refused, or the number of tokens if the statement ends too soon."""
    first, token = tokens[0], tokens[at] if at < len(tokens) else None
    usage = f"It is written like this: {USAGE[first]}" if first in USAGE and first.type != "NAME" else ""
    unclosed: list[str] = []
    for earlier in tokens[:at]:
        if earlier.type in _OPENERS:
            unclosed.append(_OPENERS[earlier.type])
        elif earlier.type in _CLOSERS:
            unclosed.pop()
    if token is None:
        if unclosed:
            return BnsymError(
                f"a bracket is not closed: {unclosed[-1]} is missing", f"Add {unclosed[-1]} where it ends."
            )
        return BnsymError(f"the statement stops short after {_shown(tokens[-1])}", usage or _wanted(expected))
    if token in RESERVED and "NAME" in expected:
        return BnsymError(f"{token} is a keyword", f'A node or state with that name is written "{token}".')
    if token.type in _CLOSERS and not unclosed:
        return BnsymError(f"this {token} closes no bracket")
    if token.type == "_CONTINUED" or (at == 0 and token.type == "_EQUALS"):
        return BnsymError("a line that starts with = must continue a check", "Put check before the first line.")
    if token.type == "_BAR" and at > 1 and any(t in ("p", "Pr") and u == "(" for t, u in zip(tokens[:at], tokens[1:])):
        return BnsymError("unexpected |", "A probability is written P(…), with a capital P.")
    if token.type == "PROSE":
        return BnsymError("unexpected >", f"An edge is written A -> B, and prose has a line of its own. {_QUOTE}")
    if token.type == "_EQUALS" and any(t.type == "_INDEPENDENT" for t in tokens[:at]):
        return BnsymError("an independence is between variables, not states", "Leave out the = and the state.")
    if token.type == "_EQUALS" and not usage and not unclosed and any(t.type == "_P" for t in tokens[:at]):
        return BnsymError("there is more than one =", "To have each step marked, start the line with check.")
    if at and first.type == "NAME" and tokens[1].type in ("NAME", "STRING", "_P", "FROM"):
        fix = did_you_mean(first, USAGE) or f"Separate names with commas, and start prose with >. {_QUOTE}"
        return BnsymError(f"no statement starts with {first} {_shown(tokens[1])}", fix)
    if token.type == "NAME" and at and tokens[at - 1].type in ("NAME", "NUMBER"):
        usage = f"Separate names with commas. {_QUOTE}"
    inside = f" before the closing {unclosed[-1]}" if unclosed and token.type not in _CLOSERS else ""
    return BnsymError(f"unexpected {_shown(token)}{inside}", usage or _wanted(expected))


def _shown(token: Token) -> str:
    return token.strip()[:40]


def _wanted(expected: Collection[str]) -> str:
    words = {"NAME": "a name", "NUMBER": "a number", "_P": "P(…)", "COMMA": "a comma", "RIGHT": "an arrow"}
    words |= {
        "_INDEPENDENT": "_|_",
        "_BAR": "|",
        "_EQUALS": "=",
        "COLON": ":",
        **_CLOSERS,
        "$END": "the end of the line",
    }
    *some, last = [word for name, word in words.items() if name in expected] or ["something else"]
    return f"Expected {', '.join(some)}{' or ' * bool(some)}{last}."

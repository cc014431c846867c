"""Words that are signs only where they stand in a phrase, such as the p of p(a | b) or the and of P(A and B).

Anywhere else they are names, so none of them is reserved.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from lark import Token

from bnsym.language import logic, sentences
from bnsym.language.diagnostics import depth_change
from bnsym.patterns import lazy_pattern

PROBABILITIES = ("P", "p", "Pr", "pr", "Prob", "prob", "ℙ", "𝑃", "𝑝", "𝐏")
_QUESTIONS_OF_A_NODE = {
    **dict.fromkeys(("mb", "blanket"), "blanket"),
    **dict.fromkeys(("pa", "parents"), "parents"),
    **dict.fromkeys(("ch", "children"), "children"),
    **dict.fromkeys(("an", "anc", "ancestors"), "ancestors"),
    **dict.fromkeys(("de", "desc", "descendants"), "descendants"),
    **dict.fromkeys(("nd", "nondescendants"), "nondescendants"),
}
_OPENINGS = {
    **dict.fromkeys(("show that", "prove that", "verify that"), "prove"),
    **dict.fromkeys(("markov blanket", "markov blanket of", "markov blanket for", "blanket of"), "blanket"),
    **dict.fromkeys(("nodes :", "variables :", "vertices :"), "node"),
    **dict.fromkeys(("evidence :", "observed :", "observation :", "observations :", "observe :"), "observe"),
    **{f"most {word}{rest}": "likeliest" for word in ("likely", "probable") for rest in ("", " explanation")},
    **{f"{kin} of": kin for kin in ("parents", "children", "ancestors", "descendants")},
}
_FILLER = "are|needed|there|does|do|we|need|have|it|in"
_WHOLE = "(to specify )?(the|this) (network|model|graph|bn|(bayes|bayesian) net(work)?)"
_SENTENCES = {
    r"(factori[sz]e the )?joint (probability )?(distribution|factori[sz]ation)|factori[sz]ation": "joint",
    r"(draw the )?factor graph": "factorgraph",
    r"(the )?maximal cliques": "cliques",
    r"(the )?partition function": "joint",
    rf"(how many|number of) (free |independent )?parameters( (?:{_FILLER}|{_WHOLE}))*": "parameters",
}
_NAMES = ("NAME", "STRING")
_STARTS_OF_A_SET = (*_NAMES, "LBRACE")
_ENDS_OF_AN_EVENT = (*_NAMES, "STATE_LIST", "NUMBER", "RBRACE", "RPAR", "_ARE_INDEPENDENT")
_ONLY_IN_EVENTS = ("_BAR", "COMMA", "_EQUALS", "NOT", "AND", "ELLIPSIS", "_OVERLINE", *logic.SIGNS)
_ONE_EVENT = lazy_pattern(r"[-−]?[^\W\d]\w*(\[[^\[\]]+\])?['′]*(\^\{?[01]\}?)?")
FACTOR_NAME = lazy_pattern(r"(?:[fghmφτψχKCΛΩ]|phi|tau|psi|chi)(_?[0-9]+|[₀-₉]+)?")
_OF_EVENTS = ("OBSERVE", "LIKELIEST")  # statements in which names stand for events
_NOTHING = Token("", "")


def read(tokens: Sequence[Token]) -> list[Token]:
    """The tokens of one statement, each with the type that it has in its place."""
    return list(_connectives(logic.read(_factors(_probabilities(_whole_question(sentences.read(tokens)))))))


def is_inside_a_triple(tokens: Sequence[Token]) -> bool:
    """Whether a semicolon here is that of I(A; B)."""
    return any(token.type == "_TRIPLE" for token in tokens[:4]) and all(token not in (")", ";") for token in tokens)


def _as(kind: str, token: Token, text: str = "") -> Token:
    return Token.new_borrow_pos(kind, text or token.value, token)


def _whole_question(tokens: Sequence[Token]) -> Sequence[Token]:
    """Markov blanket of A, the probability of A given B, and I(A; B) = 0, which says that they share no information."""
    if tokens[-2:] in (["hold", "?"], ["true", "?"]) and tokens[-3:-2] == [")"]:  # Does P(A | B) = P(A) hold?
        tokens = [*tokens[:-2], tokens[-1]]
    words = [token.lower() for token in tokens[:5]]
    for length in (3, 2):
        keyword, rest = _OPENINGS.get(" ".join(words[:length])), tokens[length:]
        if keyword and rest and rest[0].type not in ("COMMA", "_INDEPENDENT", "RIGHT", "LEFT"):
            return [_as(keyword.upper(), tokens[0], keyword), *rest]
    sentence = " ".join(tokens[:16]).lower().removesuffix(" ?")
    is_in_words = sentence.replace(" ", "").isalpha()
    for pattern, keyword in _SENTENCES.items() if is_in_words else ():
        if re.fullmatch(pattern, sentence):
            return [_as(keyword.upper(), tokens[0], keyword)]
    if is_in_words and re.fullmatch(r"all (the )?(conditional )?independenc(i?es)", sentence):
        return [_as("INDEPENDENCIES", tokens[0], "independencies"), tokens[0].update("ALL", "all")]
    if words[:2] == ["probability", "of"] and tokens[2:]:
        events = [token for token in tokens[2:] if token != "?"]
        return [_as("_P", tokens[0], "P("), *events, _as("RPAR", tokens[-1], ")")]
    end = len(tokens) - 1 if tokens[-1:] == ["?"] else len(tokens)
    if words[:1] == ["i("] and tokens[end - 3 : end] == [")", "=", "0"]:
        return [*tokens[: end - 2], _as("_IS_ZERO", tokens[end - 2]), *tokens[end:]]
    return _question_of_a_node(tokens)


def _question_of_a_node(tokens: Sequence[Token]) -> Sequence[Token]:
    """MB(X) is blanket X."""
    word = _QUESTIONS_OF_A_NODE.get(tokens[0].lower()) if tokens else None
    if word and tokens[1:2] == ["("] and ")" in tokens:
        end = tokens.index(")")
        if all(token.type in ("QMARK", "_EQUALS_WHAT") for token in tokens[end + 1 :]):
            return [_as(word.upper(), tokens[0], word), *tokens[2:end], *tokens[end + 1 :]]
        if word == "parents" and tokens[end + 1 : end + 3] in (["=", "{"], ["=", "∅"]):
            return [_as("_PARENTS_OF", tokens[0], "Pa"), *tokens[2:end], *tokens[end + 1 :]]
    return tokens


def _probabilities(tokens: Sequence[Token]) -> list[Token]:
    """p(1 - q) is a product. So is p(q), unless the statement plainly writes its probabilities with a p."""
    brackets = {
        at: _bracket(tokens, at + 1)
        for at, token in enumerate(tokens[:-1])
        if token.value in PROBABILITIES and token.type == "NAME" and tokens[at + 1] in ("(", "[")
    }
    if not brackets:
        return list(tokens)
    plain = {at for at, inside in brackets.items() if _is_plainly_an_event(inside)}
    single = {at for at, inside in brackets.items() if _ONE_EVENT.fullmatch("".join(inside))}
    has_capital = any(token.type == "_P" for token in tokens)
    starts = plain | {at for at in single if plain or not has_capital or tokens[at] != "p"}
    found: list[Token] = []
    closers = {at + 2 + len(brackets[at]) for at in starts}
    for at, token in enumerate(tokens):
        if at in starts:
            found.append(Token("_P", "P(", token.start_pos, end_pos=tokens[at + 1].end_pos))
        elif at in closers and (token == ")") == (tokens[_opener(tokens, at)] == "("):
            found.append(_as("RPAR", token, ")"))
        elif at - 1 not in starts:
            found.append(token)
    return found


def _factors(tokens: list[Token]) -> list[Token]:
    """f₁(b, a) in a claim. f(1 - q) is a product, and so is f(q)^2."""
    if not tokens or not (tokens[0].type in ("CHECK", "PROVE") or tokens[-1].type == "QMARK"):
        return tokens
    for at, token in enumerate(tokens[:-1]):
        if token in ("sum", "Σ"):
            continue
        if token.type == "NAME" and tokens[at + 1] == "(" and _are_only_events(_bracket(tokens, at + 1)):
            tokens[at] = _as("FACTOR", token)  # a potential may have any name
        elif token.type == "NAME" and tokens[at + 1] == "(" and FACTOR_NAME.fullmatch(token):
            inside = _bracket(tokens, at + 1)
            is_raised = any(after.type == "_POWER" for after in tokens[at + 3 + len(inside) :][:1])
            is_numbered = not token.isalpha() and len(inside) > 1
            is_single = (len(inside) == 1 or is_numbered) and _ONE_EVENT.fullmatch("".join(inside)) and not is_raised
            if is_single or _is_plainly_an_event(inside):
                tokens[at] = _as("FACTOR", token)
    return tokens


def _are_only_events(inside: Sequence[Token]) -> bool:
    """Unlike the vector in α(0.2, 0.8), or the product in q(a)."""
    if [token.type for token in inside[:2]] in (["PLUS", "NAME"], ["NOT", "NAME"], ["NAME", "_EQUALS"]):
        return len(inside) <= 3 or "," in inside
    return "," in inside and inside[0].type in ("NAME", "PLUS", "NOT") and all(t.type != "NUMBER" for t in inside[:2])


def _opener(tokens: Sequence[Token], closer: int) -> int:
    return next(at for at in range(closer, -1, -1) if tokens[at] in ("(", "["))


def _bracket(tokens: Sequence[Token], opening: int) -> Sequence[Token]:
    """What stands in the bracket. Nothing, if it has another inside, as no event does."""
    depth = 0
    for at in range(opening + 1, len(tokens)):
        if tokens[at].type in ("LPAR", "LSQB", "_P", "_SUM"):
            return []
        depth += depth_change(tokens[at])
        if depth < 0:
            return tokens[opening + 1 : at]
    return tokens[opening + 1 :]


def _is_plainly_an_event(inside: Sequence[Token]) -> bool:
    if any(token.type in _ONLY_IN_EVENTS or token in ("and", "or", "in", "not", "given", "&") for token in inside):
        return True
    return (len(inside) == 2 and inside[0] == "+") or (len(inside) == 1 and inside[0][:1].isupper())


def _connectives(tokens: Sequence[Token]) -> Iterator[Token]:
    """Among events and sets two names never stand side by side, so there and, not and given cannot be names."""
    is_independence = any(token.type in ("_INDEPENDENT", "_TRIPLE", "_PAIR", "_ARE_INDEPENDENT") for token in tokens)
    is_pair = any(token.value == "independent" for token in tokens[3:]) and "and" in tokens
    is_pair |= any(token.type == "_ARE_INDEPENDENT" for token in tokens)
    depth, before = 0, _NOTHING  # depth is within P(…)
    for token, after in zip(tokens, [*tokens[1:], _NOTHING]):
        if token.type == "_P" or (depth and token.type in ("_DO", "LPAR")):
            depth += 1
        elif depth and token.type == "RPAR":
            depth -= 1
        among_events = depth or is_independence or (is_pair and tokens[0].type != "_P") or tokens[0].type in _OF_EVENTS
        follows_an_event = before.type in _ENDS_OF_AN_EVENT or (before.type == "LIKELIEST" and token == "given")
        if token.type == "_AND_ALSO":
            pass
        elif token.value == "&" and not depth:  # it aligns the rows of a display
            continue
        elif among_events and follows_an_event and (token.value in ("and", "AND", "&") or token.type == "AND"):
            token = _as("_AND" if is_pair and not depth else "COMMA", token)
        elif among_events and follows_an_event and (token.value == "given" or _is_separated_by(tokens, token, after)):
            token, is_pair = _as("_BAR", token, "|"), False
        elif among_events and _is_a_negation(before, token, after):
            token = _as("NOT", token)
        elif is_pair and follows_an_event and (token == "independent" or token.type == "_ARE_INDEPENDENT"):
            token, is_pair, is_independence = _as("_ARE_INDEPENDENT", token), False, True
        elif among_events and before is _NOTHING and token.lower() in ("is", "are") and after.type in _STARTS_OF_A_SET:
            token = _as("_IS", token)
        yield token
        before = token


def _is_separated_by(tokens: Sequence[Token], word: Token, after: Token) -> bool:
    """A and D are d-separated by B. In "by paths", a method follows."""
    is_a_set = after.type in _STARTS_OF_A_SET and after not in ("paths", "markov", "algebra", "moralization")
    return word == "by" and is_a_set and any("d-separated" in token for token in tokens)


def _is_a_negation(before: Token, word: Token, after: Token) -> bool:
    """In A=no and B, it is a state."""
    starts_an_event = before.type not in (*_ENDS_OF_AN_EVENT, "_EQUALS")
    return (
        word.value in ("not", "NOT", "no")
        and starts_an_event
        and after.type in _NAMES
        and after not in ("and", "given")
    )

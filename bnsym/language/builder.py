"""Builds a statement from each rule of grammar/bnsym.lark."""

from __future__ import annotations

import re
from fractions import Fraction
from typing import Any, TypeAlias
from unicodedata import decomposition

from lark import Token, Tree

from bnsym import limits, trees
from bnsym.characters import PLAIN_DIGITS, RAISED_DIGITS
from bnsym.errors import BnsymError
from bnsym.kernel.independence import Independence
from bnsym.kernel.terms import Symbol, Value
from bnsym.language import edges, events, expressions, products, ranges
from bnsym.language import statements as s
from bnsym.language.diagnostics import NOT_SYMBOLS, for_opening
from bnsym.language.expressions import Binder, Bracketed, Piece, bare
from bnsym.language.sampling import SamplingClauses
from bnsym.language.statements import Expression, Mention, Names, Operation, TypedProbability
from bnsym.language.writer import unquoted
from bnsym.model.events import Conjunction, Disjunction, ExclusiveOr
from bnsym.terms.numerals import Written

_MOST_MARKS = 1000

TypedIndependence: TypeAlias = Independence | s.IndependenceAtValue


def build(rule: str, parts: list[Any]) -> Any:
    """By the builder's method of that name. A question needs none."""
    if method := getattr(_BUILDER, rule, None):
        return method(*parts)
    if rule.startswith("ask_"):
        return s.Question(rule.removeprefix("ask_"), tuple(parts))
    return Tree(rule, parts)


class Builder(SamplingClauses):
    # These rules have just the fields of their statement.
    title, notation, network, load = s.Title, s.SetNotation, s.NewNetwork, s.Load
    label, position = s.SetLabel, s.SetPosition
    hidden, reveal, share = s.Hidden, s.Reveal, s.Share
    observe, undo = s.Observe, s.Undo
    nodes, given = s.AddGraph, s.GivenNodes
    mention, binder, bracketed, braced = Mention, Binder, Bracketed, edges.NamesInBraces

    def start(self, statement: s.Statement) -> s.Statement:
        return statement

    plain = start

    def product_head(self, text: Token) -> s.ProductHead:
        return products.head(text)

    def names(self, *items: Any) -> tuple[Any, ...]:
        listed: list[Any] = []
        for before, item in zip([None, *items], items):
            if isinstance(before, Token) and before.type == "ELLIPSIS":
                whole = _range_of_members(listed[-1], item)
                listed[-1:] = [whole] if whole else [listed[-1], *_range(listed, item), item]
            elif not (isinstance(item, Token) and item.type == "ELLIPSIS"):
                listed.append(item)
        return tuple(listed)

    states = mentions = conditions = values = strength = names

    def declare_states(self, nodes: Names, states: Names) -> s.SetStates | s.SharedStates:
        return s.SetStates(nodes[0], states) if len(nodes) == 1 else s.SharedStates(tuple(nodes), states)

    def potential(self, name: str, scope: Names, values: tuple[Expression, ...] | None) -> s.SetPotential:
        return s.SetPotential(name, tuple(scope), _row(values or ()))

    def prose(self, line: Token) -> s.ProseLine:
        key_only = line.startswith(">>")
        return s.ProseLine(line.removeprefix(">>" if key_only else ">").strip(), key_only)

    def exercise(self, title: str | None) -> s.NewExercise:
        return s.NewExercise((title or "").strip())

    def part(self, marks: Fraction | None, wording: Token | None) -> s.NewPart:
        return s.NewPart(marks, self.name(wording).strip() if wording else "")

    def marks(self, top: Token, slash: Token | None, bottom: Token | None) -> Fraction:
        divisor = self.number(bottom).value if bottom else 1
        marks = Fraction(self.number(top).value) / divisor if divisor else None
        if marks is None or marks > _MOST_MARKS or (marks * 100).denominator > 1:
            fix = f"Give a number up to {_MOST_MARKS:,} with at most two decimals, such as 2 or 1.5."
            raise BnsymError("a part cannot have these marks", fix, about=top)
        return marks

    def data(self, path: Token | None) -> s.DataFile:
        if path is None:
            raise BnsymError("data has no cases", 'Name a file, as in data "cases.csv", or paste a table under it.')
        return s.DataFile(self.name(path))

    def detail(self, level: Token) -> s.SetDetail:
        return s.SetDetail(str(level))

    def name(self, token: Token) -> str:
        if token.type == "STRING":
            return unquoted(token)
        name = token.replace("′", "'").replace("’", "'")
        return s.Indexed(name) if "[" in name else name

    def state_list(self, name: str, states: Names, dots: Token | None) -> Mention:
        return Mention(name, s.StateList.of(states, repeats=bool(dots)))

    def plain_state_list(self, name: str, states: Token) -> Mention:
        return Mention(name, s.StateList.of(re.findall(r"\w+", states), repeats=bool(re.search("[.…]", states))))

    def for_each(self, statement: s.Statement, loops: Token) -> s.AddGraph | s.SetEntry:
        if not isinstance(statement, s.AddGraph | s.SetEntry):
            fix = "Leave it out. A letter in a question stands for every index at which the question makes sense."
            raise BnsymError("only an edge or an entry can end with for", fix, about="for")
        from bnsym.language import family_rules

        return statement._replace(over=family_rules.loops(loops))

    def size(self, letter: Token, value: Expression) -> tuple[str, int]:
        if not isinstance(value, Value) or value.value.denominator > 1 or value.value < 1:
            fix = "let gives a size, as in let n = 5. For a symbol's value, give its entry again."
            raise BnsymError("a size is a whole number from 1 up", fix, about="=")
        limits.NODES.enforce(int(value.value), "the network")
        return str(letter), int(value.value)

    def let(self, *sizes: tuple[str, int]) -> s.Let:
        return s.Let(sizes)

    def state(self, *tokens: Token) -> str:
        *minus, word = tokens
        return f"-{word}" if minus else self.name(word)

    def edges(self, *pieces: Any) -> s.AddGraph:
        return edges.from_arrows(pieces[::2], pieces[1::2])

    def edge_set(self, *pairs: tuple[str, str]) -> s.AddGraph:
        return s.AddGraph(tuple(dict.fromkeys(v for pair in pairs for v in pair)), pairs)

    def family(self, child: str, parents: Names) -> s.AddGraph:
        return s.AddGraph((*parents, child), tuple((parent, child) for parent in parents))

    def remove(self, *pieces: Any) -> s.Remove:
        return s.Remove(self.edges(*pieces))

    def factors(self, *factors: TypedProbability | Token) -> s.AddGraph:
        return edges.from_factors([factor for factor in factors if isinstance(factor, TypedProbability)])

    def assume_word(self, word: Token) -> s.Assume:
        if word != "positive":
            raise BnsymError(f"cannot assume {word}", "Write assume A _|_ B | C, or assume positive.", about=word)
        return s.Assume(None)

    def forget(self, nodes: Names | None) -> s.Forget:
        return s.Forget(nodes or ())

    def independence(self, x: Names, y: Names, given: tuple[Mention, ...] | None) -> TypedIndependence:
        if given and any(mention.state is not None for mention in given):
            return s.IndependenceAtValue(x, y, given)
        return Independence(x, y, tuple(mention.name for mention in given or ()))

    def middle_is_given(self, x: Names, given: Names, y: Names) -> Independence:
        return Independence(tuple(x), tuple(y), tuple(given))

    def assume(self, claim: TypedIndependence) -> s.Assume:
        return s.Assume(_of_variables(claim, "assume"))

    def ask_moralize(self, claim: TypedIndependence | None) -> s.Question:
        return s.Question("moralize", (claim and _of_variables(claim, "moralize"),))

    def condition(self, given: s.GivenNodes | None) -> s.GivenNodes:
        return given or s.GivenNodes(())

    def earlier_network(self, token: Token) -> s.EarlierNetwork:
        return s.EarlierNetwork(self.name(token))

    def imaps_for(self, candidates: Names, other: s.EarlierNetwork) -> s.Question:
        return s.Question("imap_for", (other, *map(s.EarlierNetwork, candidates)))

    def unknown(self, token: Token) -> Symbol:
        return Symbol(self.name(token))

    def by_method(self, question: s.Question, method: Token, order: Names | None) -> s.Question:
        """An order of elimination may stand before the method or after it."""
        if order and (question.name != "probability" or question.parts[1]):
            raise BnsymError("this order has no place here", "It follows a probability, once.", about="order")
        return s.Question(question.name, (question.parts[0], order) if order else question.parts, str(method))

    def ask_learn(self, subject: Any, estimator: tuple[Token, ...] | None) -> s.Question:
        is_entry = isinstance(subject, TypedProbability)
        return s.Question("learn", (s.TableEntries(*subject) if is_entry else subject, estimator))

    estimator = names

    def pseudo_count(self, first: Token, *rest: Token) -> Token:
        return first.update(value="".join((first, *rest)))

    def ask_independence(self, claim: TypedIndependence, prove: bool = False) -> s.Question:
        return s.Question("independence", (claim, prove))

    def not_independent(self, x: str, y: str, condition: s.GivenNodes) -> s.Question:
        return s.Question("dependent", (x, y, condition))

    def prove(self, claim: TypedIndependence) -> s.Question:
        return self.ask_independence(claim, True)

    def ask_equation(self, left: Expression, right: Expression, prove: bool = False) -> s.Question:
        return s.Question("equation", (left, right, prove))

    def prove_equation(self, left: Expression, right: Expression) -> s.Question:
        return self.ask_equation(left, right, True)

    def ask_sample(
        self, probability: TypedProbability, method: str, how: s.TypedSampling, name: str = "sample"
    ) -> s.Question:
        return s.Question(name, (probability, how), method)

    def ask_sample_probability(
        self, sample: tuple[Mention, ...], given: tuple[Mention, ...] | None, method: str, how: s.TypedSampling
    ) -> s.Question:
        return self.ask_sample(TypedProbability(sample, given or ()), method, how, "sample_probability")

    def ask_prove_sample(self, probability: TypedProbability, method: str) -> s.Question:
        return s.Question("prove_sample", (probability,), method)

    def ask_check(
        self, first: Expression, *steps: tuple[Expression | None, tuple[Token, ...], Expression]
    ) -> s.Question:
        terms = (first, *(right for _, _, right in steps))
        _check_values(terms)
        parts: list[Expression | s.TypedStep] = [first]
        for before, (left, sign, right) in zip(terms, steps):
            restated = left is not None and left != before
            about = tuple(name for subscript in sign[1:] for name in re.findall(r"[^\W_]\w*", subscript))
            parts.append(s.TypedStep(right, bool(sign), restated, about) if sign or restated else right)
        return s.Question("check", tuple(parts))

    step = relation = names  # a relation keeps only ∝ and its subscript

    def vector_of_numbers(self, first: Token, *rest: Expression) -> Operation:
        return self.vector(self.number(first), *rest)

    def vector(self, *entries: Expression) -> Operation:
        return Operation("<>", entries)

    def ask_probability(self, expression: Expression, order: Names | None) -> s.Question:
        if isinstance(expression, TypedProbability):
            return s.Question("probability", (expression, order or ()))
        if not order and expressions.has_probability(expression):
            return s.Question("arithmetic", (expression,))
        fix = "Ask for one probability, such as P(A | B); or compare two; or write an equation with a ?."
        raise _no_statement(expression, fix)

    def entry(self, left: Expression, *values: Expression) -> s.SetEntry | s.AddGraph:
        fix = "To ask whether an equation holds, end it with ?."
        if not isinstance(left, TypedProbability):
            raise _no_statement(left, fix)
        if len(values) == 1 and (graph := edges.from_joint(left, values[0])):
            return graph
        if any(map(expressions.has_probability, values)):
            raise BnsymError("a table entry cannot contain a probability", fix, about="=")
        return s.SetEntry(left, _row(values))

    def probability(
        self, event: tuple[Mention, ...], conditions: tuple[Mention | list[Mention], ...] | None
    ) -> TypedProbability:
        given = tuple(c for c in conditions or () if isinstance(c, Mention))
        return TypedProbability(event, given, tuple(m for c in conditions or () if isinstance(c, list) for m in c))

    def evidence(self, conditions: tuple[Mention | list[Mention], ...] | None) -> TypedProbability:
        return self.probability((), conditions)

    def intervention(self, mentions: tuple[Mention, ...]) -> list[Mention]:
        return list(mentions)

    def shorthand(self, sign: Token, name: str) -> Mention:
        return Mention(name, sign.type == "PLUS")

    def event(self, *parts: Mention) -> Mention:
        return events.joined(Disjunction, *parts)

    def exclusive_or(self, *parts: Mention) -> Mention:
        return events.joined(ExclusiveOr, *parts)

    def conjunction(self, *parts: Mention) -> Mention:
        return events.joined(Conjunction, *parts)

    def negation(self, sign: Token, event: Mention) -> Mention:
        return events.negated(event)

    def other_than(self, name: str, state: str) -> Mention:
        return events.negated(Mention(name, state))

    def one_of(self, name: str, states: Names) -> Mention:
        return events.one_of(name, states)

    def none_of(self, name: str, states: Names) -> Mention:
        return events.negated(events.one_of(name, states))

    def logical(self, child: str, event: Mention) -> s.SetLogical:
        parents = tuple(dict.fromkeys(mention.name for mention in trees.find(event, Mention)))
        return s.SetLogical(child, event, self.family(child, parents))

    def likelihood(self, node: str, *values: Expression) -> s.SetLikelihood:
        return s.SetLikelihood(node, _row(values))

    def noisy_or(self, left: Expression, *arguments: tuple[Expression, Expression | None]) -> s.SetNoisyOr:
        usage = "It is written like this: P(C | A, B) = noisy_or(0.4, 0.8, leak=0.01)"
        strengths = tuple(first for first, value in arguments if value is None)
        leaks = [value for first, value in arguments if value is not None and first == Symbol("leak")]
        if not isinstance(left, TypedProbability):
            raise BnsymError("noisy_or is the table of a node", usage)
        if len(leaks) > 1 or len(strengths) + len(leaks) < len(arguments):
            raise BnsymError("only the leak has a name in noisy_or, and there is one at most", usage)
        _check_values((*strengths, *leaks))
        return s.SetNoisyOr(left, strengths, *leaks)

    def raised_state(self, name: str, state: str) -> Mention:
        return Mention(name, s.RaisedC(state) if state in ("c", "C") else state)

    def complement(self, name: str) -> Mention:
        return Mention(name, False)

    def number(self, numeral: Token, percent: str = "") -> Value:
        return Written(numeral + percent)

    def superscript(self, digits: str) -> Expression:
        number = Written(digits.translate(PLAIN_DIGITS).lstrip("-"))
        return Operation("-", (number,)) if digits.startswith("⁻") else number

    def fraction(self, top: Bracketed, bottom: Bracketed) -> Bracketed:
        return Bracketed(Operation("/", (top.inner, bottom.inner)))

    def named_factor(self, name: Token, arguments: tuple[Mention, ...]) -> s.NamedFactor:
        is_product = len(arguments) == 1 and arguments[0].state is None
        product = Operation("*", (self.symbol(name), Symbol(arguments[0].name))) if is_product else None
        return s.NamedFactor(self.name(name), arguments, product)

    def named_brace(self, body: Bracketed, label: Any) -> Bracketed | s.NamedPart:
        label = s.NamedFactor(label.name) if isinstance(label, Symbol) else label
        return s.NamedPart(body.inner, label) if isinstance(label, s.NamedFactor) else body

    def underbrace(self, body: Bracketed, label: Token) -> Bracketed:
        return body

    def symbol(self, token: Token) -> Symbol | Operation:
        stem = token.rstrip(RAISED_DIGITS)
        if stem and stem != token:
            return Operation("^", (self.symbol(token.update(value=stem)), self.superscript(token[len(stem) :])))
        for c in token:  # to a regular expression these are letters
            if decomposition(c).startswith(("<fraction>", "<super>")):
                fix = "Write a fraction as 1/2, and a power as q^2."
                raise BnsymError(f"{c} cannot be part of a symbol", fix, about=token)
        return Symbol(self.name(token))

    def power(self, base: Expression | Bracketed, *rest: Any) -> Operation:
        exponent = bare(rest[-1])
        return Operation("^", (bare(base), Operation("-", (exponent,)) if len(rest) > 1 else exponent))

    def product(self, *pieces: Piece) -> Expression:
        return expressions.product(pieces)

    def expression(self, *pieces: Any) -> Expression:
        terms: list[Expression] = [
            Operation("-", (piece,)) if isinstance(before, Token) and before.type == "MINUS" else piece
            for before, piece in zip((None, *pieces), pieces)
            if not isinstance(piece, Token)
        ]
        return expressions.within_limit(terms[0] if len(terms) == 1 else Operation("+", tuple(terms)))


_BUILDER = Builder()


def _range_of_members(first: Any, last: Any) -> str | Mention | None:
    """V[1], ..., V[t] is V[1..t]."""
    if isinstance(first, str) and isinstance(last, str):
        return ranges.of_members(first, last)
    if not isinstance(first, Mention) or not isinstance(last, Mention):
        return None
    is_listed = first.state is None and isinstance(last.state, s.StateList)
    whole = ranges.of_members(first.name, last.name, is_listed) if is_listed or first.state == last.state else None
    return Mention(whole, last.state) if whole else None


def _range(before: list[Any], last: Any) -> list[Any]:
    """What the dots stand for in a list of names or of mentions. Both ends have the same state, or none."""
    first = before[-1]
    if isinstance(first, str):
        return [*ranges.between(first, last, *before[-2:-1])]
    if not isinstance(first, Mention) or not isinstance(last, Mention) or first.state != last.state:
        raise BnsymError("the ends of this range have different states", "List each node with its state.")
    earlier = [mention.name for mention in before[-2:-1] if isinstance(mention, Mention)]
    return [Mention(name, first.state) for name in ranges.between(first.name, last.name, *earlier)]


def _of_variables(claim: TypedIndependence, word: str) -> Independence:
    if isinstance(claim, Independence):
        return claim
    name = next(mention.name for mention in claim.given if mention.state is not None)
    raise BnsymError(f"{word} takes variables, not states", f"Leave out the state of {name}.", about=name)


def _row(values: tuple[Expression, ...]) -> tuple[Expression, ...]:
    """They may be written as one vector."""
    match values:
        case [Operation("<>", entries)]:
            values = entries
    _check_values(values)
    return values


def _check_values(values: tuple[Expression, ...]) -> None:
    for value in values:
        if isinstance(value, Symbol) and value.name.lower() in NOT_SYMBOLS:
            raise BnsymError(f"{value.name} is not a number", NOT_SYMBOLS[value.name.lower()], about=value.name)


def _no_statement(expression: Expression, fix: str) -> BnsymError:
    first = expression
    while isinstance(first, Operation):
        first = first.operands[0]
    if not isinstance(first, Symbol):
        return BnsymError("this is neither a table entry nor a question", fix)
    if first.name.lower() in ("p", "pr", "prob", "probability"):
        return BnsymError(f"{first.name} does not start a probability here", "Write it as in P(A | B).")
    fix = for_opening([symbol.name for symbol in trees.find(expression, Symbol)])
    return BnsymError(f"no statement starts with {first.name} like this", fix)

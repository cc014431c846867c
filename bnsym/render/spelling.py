"""From formulas to boxes, in one notation and for one section."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import chain
from typing import NamedTuple

from bnsym import trees
from bnsym.characters import printable
from bnsym.document import maths
from bnsym.document.blocks import (
    Code,
    Document,
    Figure,
    Inline,
    Plot,
    Section,
    Strong,
    Trio,
)
from bnsym.document.maths import Math
from bnsym.document.options import Options
from bnsym.document.wording import paragraph, say, series
from bnsym.kernel.terms import Index, State, Symbol
from bnsym.model.states import BOOLEAN, signed_pair
from bnsym.render import boxes
from bnsym.render.boxes import Atom, Boxes, Brace, Fence, Fraction, Gap, Marked, Scripts, Spans, spaced, tied
from bnsym.render.breaking import append
from bnsym.render.names import Name, NameTable, family_of, most_primes, names_for
from bnsym.render.notation import Notation
from bnsym.terms.theta import Theta

_GAPS = {
    **dict.fromkeys("=≠≈<>≤≥∝∈∉→←—|", boxes.RELATION),
    **dict.fromkeys("⇒⇔", Gap(5, boxes.CLAUSE.rank)),
    **dict.fromkeys("+−∧∨⊕∖", boxes.TERM),
    **dict.fromkeys("·×", boxes.TIMES),
}
BETWEEN_ENTRIES = ",  "  # of a legend
_STAR: Boxes = [Atom("∗")]
_COMMA: Boxes = [Atom(","), boxes.ARGUMENT]
_BAR, _NOT, _PARTIAL = spaced("|"), Atom("¬"), Atom("∂")


def spellers(document: Document, options: Options) -> Iterator[Speller]:
    """A symbol is explained where it is first used on a network, except on slides, where no one can look back."""
    notation, number = Notation.of(options.notation), options.first_number
    unknowns = _by_look(_users_symbols(document.sections))
    latest: NameTable | None = None
    met: set[str] = set()
    meanings: dict[str, str] = {}
    for section in document.sections:
        for part in _parted(section):
            names = names_for(part.vocabulary)
            same = latest is not None and (names is latest or _extends(names, latest) or _extends(latest, names))
            known = met if same and not options.slides else set()
            if options.only == "proof":
                part, known = _introduced(part, names), set(names.symbols)
            yield (spell := Speller(part, notation, number, _Context(known, meanings, unknowns)))
            if spell.used:
                latest, met, meanings = names, known | spell.used, meanings | spell.meanings()
        if number and section.question:
            number += 1


def _extends(names: NameTable, other: NameTable) -> bool:
    """As the names do when a question adds a node for its evidence."""
    return other.symbols.items() <= names.symbols.items()


def _introduced(proof: Section, names: NameTable) -> Section:
    """A proof by itself ends with its last line, so it opens by saying what its short symbols stand for."""
    pieces = list(trees.walk(proof.blocks))
    pieces += trees.walk([piece.entry for piece in pieces if isinstance(piece, Theta)])
    used = {piece.name for piece in pieces if isinstance(piece, maths.Variable)}
    used |= {piece.var for piece in pieces if isinstance(piece, Index | State)}
    used = set(map(names.served, used))
    meanings = [say("{} for {}", maths.Variable(v), v) for v in names.explained if v in used]
    opening = [paragraph("Write {}.", series(meanings, most=len(meanings)))] if meanings else []
    return proof._replace(blocks=[*opening, *proof.blocks])


class _Context(NamedTuple):
    """What a section has to agree with in the rest of its document."""

    known: Set[str]  # the nodes that need no legend any more
    meanings: Mapping[str, str]  # the node that each look stood for last
    unknowns: Mapping[str, list[str]]  # the user's symbols, by their look


def _parted(section: Section) -> list[Section]:
    """Outside a question the legend comes last, so a section is cut after the figure that it explains."""
    end = next((i for i, block in enumerate(section.blocks, 1) if isinstance(block, Figure)), 0)
    if section.question or section.verdict or end in (0, len(section.blocks)):
        return [section]
    return [section._replace(blocks=section.blocks[:end]), section._replace(blocks=section.blocks[end:])]


class Speller:
    """It notes the nodes that it has spelt, so the legend is asked for last."""

    def __init__(self, section: Section, notation: Notation, number: int = 0, context: _Context | None = None) -> None:
        self.section, self.notation, self.number = section, notation, number
        self.names = names_for(section.vocabulary)
        self.used: set[str] = set()
        self._nodes: dict[maths.Variable | Index | State, Boxes] = {}  # as they have been spelt
        self._starred: dict[Name, None] = {}  # names that the working wants, but a node or a symbol has
        own = _users_symbols([section]) if context is None or context.unknowns else set()
        self._unknowns, self._primes = _by_look(own), most_primes(map(Name.of, own))
        self._context = context or _Context(frozenset(), {}, self._unknowns)
        letter = notation.probability
        self._p = Atom("Pr", "word") if self._is_taken(Name(letter)) else Atom(letter, "letters")

    def heading(self) -> Spans:
        question = self.section.question
        if self.section.label or self.section.role == "exercise":
            return self.prose([f"{self.section.label} ".lstrip(), *question])
        return self.prose([f"{self.number}. ", *question] if self.number and question else question)

    def legend(self, *others: Speller) -> Spans:
        """What the short symbols stand for, here and in any `others` that share the legend."""
        legend: Spans = []
        for symbol, v in dict.fromkeys(entry for spell in (self, *others) for entry in spell.unexplained()):
            legend += [BETWEEN_ENTRIES, *self.entry(symbol, v)]
        for name in dict.fromkeys(name for spell in (self, *others) for name in spell._starred):
            legend += [BETWEEN_ENTRIES, name.line(_STAR), ":\u00a0starred only to tell it from ", name.line()]
        return legend[1:]

    @staticmethod
    def entry(symbol: Name, meaning: str) -> Spans:
        return [symbol.line(), f":\u00a0{printable(meaning)}"]

    def meanings(self) -> dict[str, str]:
        """The node that each symbol so far stands for, by its look."""
        return {self.names.symbol(v).look(): v for v in self.used}

    def clashes(self, other: Speller) -> bool:
        """Whether some symbol stands for one node here and for another there, so that no legend can serve both."""
        theirs = other.meanings()
        return any(theirs.get(look, v) != v for look, v in self.meanings().items())

    def unexplained(self) -> list[tuple[Name, str]]:
        """A node C is explained too, if C has stood for Cancer."""
        order, before = self.names.explained, self._context.meanings
        new = sorted((v for v in self.used - self._context.known if v in order), key=order.__getitem__)
        freed = sorted(v for look, v in self.meanings().items() if v not in order and before.get(look, v) != v)
        symbol = self.names.symbol
        return [(symbol(v), v) for v in new] + [(symbol(v), f"the node {v}") for v in freed]

    def labels(self, figure: Figure) -> dict[str, Spans]:
        own = {**{v: maths.Function(v) for v in figure.whole.factors}, **figure.labels}
        return {
            v: self.prose([own.get(v, maths.Variable(v))])
            for v in (*figure.whole.nodes, *(plate.name for plate in figure.plates))
        }

    def plot_labels(self, plot: Plot) -> list[Spans]:
        """Of the two axes, then of each curve."""
        return [self.prose(plot.x_label), self.prose(plot.y_label), *(self.prose([c.label]) for c in plot.curves)]

    def prose(self, text: Sequence[Inline]) -> Spans:
        prose: Spans = []
        for inline in text:
            append(prose, self._span(inline))
        return prose

    def _span(self, inline: Inline) -> boxes.Phrase:
        match inline:
            case str(words) | maths.Words(words) | maths.Outcome(_, words):
                return printable(words)
            case Trio(kind):
                return str(getattr(self.notation, kind))
            case Strong() | Code():
                return type(inline)(printable(inline.text))
        return self.line(inline, inline=True)

    def line(self, math: Math, inline: bool = False) -> Boxes:
        """Inline, only fractions of two numbers stay stacked, and braces are left out."""
        match math:
            case Index() | maths.Variable() | State():
                known = self._nodes.get(math) or self._nodes.setdefault(math, self._node(math))
                return list(known)
            case maths.Outcome(_, text) | maths.Words(text):
                return [_word(text)]
            case maths.Numeral(text):
                return [Atom(text, "number")]
            case maths.Sign():
                return [Atom(math.symbol)]
            case Symbol():
                return self._symbol(math)
            case maths.Row(items):
                return self._row(items, inline)
            case maths.Ratio():
                return self._ratio(math, inline, factor=False)
            case maths.Raised(base, exponent):
                return _raised(self.line(base, inline), self.line(exponent, inline=True))
            case maths.Root(body):
                return [Marked(self.line(body, inline), "root")]
            case maths.Brackets(body, pair):
                return [Fence(self.line(body, inline), pair)]
            case maths.Summation(indices, body):
                return [Scripts([boxes.SIGMA], self._list(indices), []), tied(boxes.FACTOR), *self.line(body, inline)]
            case maths.MaximumOver(indices, body, operator):
                return [
                    Scripts([Atom(operator)], self._list(indices), []),
                    tied(boxes.FACTOR),
                    *self.line(body, inline),
                ]
            case maths.Multiplication(start, end, body):
                limits = self.line(start, inline=True), self.line(end, inline=True)
                return [Scripts([boxes.PI], *limits), tied(boxes.FACTOR), *self.line(body, inline)]
            case maths.Letter(text):
                return Name.of(text).line()
            case maths.Probability(event, given, do):
                forced: list[Boxes] = [[Atom("do", "word"), Fence(self._list(do))]] if do else []
                return [self._p, Fence(self._list(event) + self._condition(given, forced))]
            case maths.Function(name, args, subscript):
                letter = self._function(name)
                if subscript:
                    letter = _lowered(letter, self.line(subscript, inline=True))
                return letter + ([Fence(self._list(args))] if args else [])
            case maths.Independent(x, y, given, holds):
                sign = self.notation.independence + ("" if holds else boxes.NOT)
                left, right = (self.line(_as_a_set(side), inline) for side in (x, y))
                return left + spaced(sign) + right + self._condition(given, [])
            case maths.Struck(body):
                return [Marked(self.line(body, inline), "struck")]
            case maths.Boxed(body):
                return [Marked(self.line(body, inline), "boxed")]
            case maths.Estimate(body):
                return _with_a_hat(self.line(body, inline))
            case maths.Braced(body, label):
                line = self.line(body, inline)
                return line if inline else [Brace(line, self.line(label, inline=True))]

    def _node(self, node: maths.Variable | Index | State) -> Boxes:
        match node:
            case maths.Variable(v):
                self.used.add(self.names.served(v))
                return self.names.symbol(v).line()
            case Index(v, primes):
                return self.names.primed(self._index(v), primes, self._primes).line()
            case State(v, state):
                return self._state(v, state)

    def _row(self, items: Sequence[Math], inline: bool) -> Boxes:
        line: Boxes = []
        items = list(_flat(items))
        after_operand = False
        for item, following in zip(items, [*items[1:], maths.COMMA]):
            sign = _operator(item)
            if sign == ",":
                line += [Atom(sign), boxes.CLAUSE]
            elif sign and (after_operand or sign not in "+−"):
                line += spaced(sign, _GAPS[sign])[not line :]
            elif sign:
                line.append(Atom(sign))
            else:
                if isinstance(item, maths.Ratio):
                    operand = self._ratio(item, inline, factor=not _operator(following))
                else:
                    operand = self.line(item, inline)
                line += [_between(line[-1], operand[0]), *operand] if after_operand and operand else operand
            after_operand = not sign and bool(line)
        return line

    def _ratio(self, ratio: maths.Ratio, inline: bool, factor: bool) -> Boxes:
        fraction = Fraction([self.line(ratio.top, inline)], [self.line(ratio.bottom, inline)], factor)
        return boxes.slashed(fraction) if inline and not boxes.is_numeric(fraction) else [fraction]

    def _list(self, items: Sequence[Math], first: Sequence[Boxes] = ()) -> Boxes:
        return boxes.separated([*first, *[self.line(item, inline=True) for item in items]], _COMMA)

    def _condition(self, given: Sequence[Math], first: Sequence[Boxes]) -> Boxes:
        return _BAR + self._list(given, first) if given or first else []

    def _lower(self, v: str) -> Name:
        """Where the user's symbol a is about, the node A keeps its capital."""
        self.used.add(self.names.served(v))
        lower = self.names.lower(v)
        return self.names.symbol(v) if self._unknowns and lower.look() in self._unknowns else lower

    def _index(self, v: str) -> Name:
        """Where a and ¬a are the states, it is A that ranges over them."""
        lower = self._lower(v)
        return self.names.symbol(v) if self.notation.states == "negation" and self._truth_pair(v) else lower

    def _truth_pair(self, v: str) -> tuple[str, str] | None:
        return signed_pair(self.section.vocabulary.states.get(v) or self.names.states.get(family_of(v), BOOLEAN))

    def _state(self, v: str, state: str) -> Boxes:
        symbol, lower, pair = self.names.symbol(v), self._lower(v), self._truth_pair(v)
        true = pair is not None and state == pair[0]
        match self.notation.states:
            case "signs" if pair:
                return [Atom("+" if true else "−"), *lower.line()]
            case "negation" if pair and lower != symbol:
                return lower.line() if true else [Atom("¬"), *lower.line()]
            case "superscripts":
                bit = "1" if true else "0"
                return lower.line([_word(bit if pair else state)])
            case "bits" if pair:
                state = "1" if true else "0"
            case "values" if pair == BOOLEAN:
                state = state[0]
        is_comparison = state.startswith(tuple("<>=≤≥"))  # A=>=7 could not be read
        return [*symbol.line(), Atom("=", "tight"), _word(f"({state})" if is_comparison else state)]

    def _symbol(self, symbol: Symbol) -> Boxes:
        if isinstance(symbol, Theta):
            letter = "ϑ" if self.notation.states == "negation" and any(n[0] == "θ" for n in self._unknowns) else "θ"
            named = symbol.general or symbol.entry
            entry = self._list(named.event) + self._condition(named.given, [])
            return [Scripts([Atom(letter, "letters")], entry, [])]
        name = Name.among(symbol.name, chain.from_iterable(self._context.unknowns.values()))
        owner = self.names.owner(name)
        is_node = owner is not None and self.names.symbol(owner).look() == name.look()
        daggers = self._context.unknowns.get(name.look(), [symbol.name]).index(symbol.name)
        if is_node:
            daggers += 1
        return name.line([Atom("†")] * daggers)

    def _function(self, text: str) -> Boxes:
        name = Name.of(text)
        if len(name.stem) > 1:
            return [_word(text)]
        if not self._is_taken(name):
            return name.line()
        self._starred[name] = None
        return name.line(_STAR)

    def _is_taken(self, name: Name) -> bool:
        return self.names.owner(name) is not None or name.look() in self._unknowns


def _word(text: str) -> Atom:
    return Atom(printable(text), "number" if text.isascii() and text.isdecimal() else "word")


def _operator(math: Math) -> str:
    return math.symbol if isinstance(math, maths.Sign) and (math.symbol in _GAPS or math.symbol == ",") else ""


def _flat(items: Sequence[Math]) -> Iterator[Math]:
    for item in items:
        if isinstance(item, maths.Row):
            yield from _flat(item.items)
        else:
            yield item


def _between(left: boxes.Box, right: boxes.Box) -> Gap:
    """Things side by side are factors, except for words and the pieces of an abridged number."""
    if left == _NOT:
        return Gap(0, boxes.WORD.rank)
    for box in (left, right):
        if isinstance(box, Atom) and (box.text == "…" or box.kind == "word"):
            spaces = (isinstance(left, Atom) and left.text.endswith(" ")) or (box is right and box.text[:1] == " ")
            return Gap(0, boxes.WORD.rank) if spaces or box.text == "…" else boxes.WORD
    return tied(boxes.FACTOR) if left == _PARTIAL else boxes.FACTOR


def _raised(base: Boxes, exponent: Boxes) -> Boxes:
    match base:
        case [Scripts(inner, sub, [])]:
            return [Scripts(inner, sub, exponent)]
        case [Atom() | Fence()] | [Atom(_, "letters" | "word"), Fence()]:
            return [*base[:-1], Scripts(base[-1:], [], exponent)]
    return [Scripts([Fence(base)], [], exponent)]


def _with_a_hat(line: Boxes) -> Boxes:
    first, *rest = line
    if isinstance(first, Scripts):
        return [first._replace(base=_with_a_hat(first.base)), *rest]
    return [Marked([first], "hat"), *rest]


def _lowered(base: Boxes, subscript: Boxes) -> Boxes:
    match base:
        case [Scripts(inner, [], sup)]:
            return [Scripts(inner, subscript, sup)]
    return [Scripts(base, subscript, [])]


def _by_look(symbols: Set[str]) -> dict[str, list[str]]:
    """p1 and p_1 look alike."""
    alike: dict[str, list[str]] = {}
    for text in sorted(symbols):
        alike.setdefault(Name.among(text, symbols).look(), []).append(text)
    return alike


def _users_symbols(sections: Sequence[Section]) -> set[str]:
    shown = [(section.question, section.verdict, section.blocks) for section in sections]
    return {symbol.name for symbol in trees.find(shown, Symbol) if not isinstance(symbol, Theta)}


def _as_a_set(side: Sequence[Math]) -> Math:
    return side[0] if len(side) == 1 else maths.Brackets(maths.joined(maths.COMMA, side), "{}")

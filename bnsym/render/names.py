"""The symbol that each node is printed as. No two look alike, in either case."""

from __future__ import annotations

import itertools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from bnsym.characters import GREEK, LOWERED, PLAIN_DIGITS, printable
from bnsym.document.blocks import Vocabulary
from bnsym.kernel.families import Nodes
from bnsym.patterns import lazy_pattern
from bnsym.render.boxes import PRIME, Atom, Boxes, Scripts

LONGEST = 3  # letters in a name that is printed as it is
_MATHS = re.compile(r"([^\W\d_]+)(?:_?([0-9]+)|_([^\W_]+))?(['′]*)")
_ALIKE = str.maketrans("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧοАВЕКМНОРСТХаеорсухµℓ'’", "ABEZHIKMNOPTYXoABEKMHOPCTXaeopcyxμl′′")
_READS_AS_FORMULA = lazy_pattern(r"[,|=^¹²³⁰⁴-⁹]|^[-+−¬]")
_SUBSCRIPT_SIGN = re.compile("([−+:,])")
_REMEMBERED = 1 << 15  # names: after an edge is added, all the others are served again
_WORDS = re.compile(r"[A-Z]+(?![^\W\d_A-Z])|[^\W\d_][^\W\d_A-Z]*")


class Name(NamedTuple):
    stem: str
    sub: str = ""
    primes: int = 0
    literal: bool = False  # not maths: the stem is the text as typed

    @classmethod
    @lru_cache(maxsize=_REMEMBERED)
    def of(cls, text: str) -> Name:
        """X1, X₁, theta_2, T' and X[t-1] are maths."""
        if (family := family_of(text)) != text:
            return cls.of(family).member(text)
        match = _MATHS.fullmatch(re.sub("_?([₀-₉]+)", lambda small: "_" + small[1].translate(PLAIN_DIGITS), text))
        if not match or not match[1].isalpha():
            return cls(text, literal=True)
        stem, digits, sub, primes = match.groups("")
        return cls(GREEK.get(stem, stem.replace("ℓ", "l")), digits or GREEK.get(sub, sub), len(primes))

    @classmethod
    def among(cls, text: str, others: Iterable[str]) -> Name:
        """Xi is not Greek beside Xj, X1 or Yi, nor is pi beside pj."""
        if len(text) == 2 and text in GREEK:
            sibling = f"{text[0]}(?:[a-z]|[0-9]+)|{'[A-Z]' if text[0].isupper() else '[a-z]'}{text[1]}"
            if any(other not in GREEK and re.fullmatch(sibling, other) for other in others):
                return cls(text)
        return cls.of(text)

    @classmethod
    def as_typed(cls, text: str) -> Name:
        """In quotes, if it could be taken for a state or for several names."""
        return cls(f"“{text}”" if _READS_AS_FORMULA.search(text) else text, literal=True)

    def member(self, v: str) -> Name:
        """The symbol of a family, with the subscript of its member or range v."""
        span = str(Nodes.of(v).span).replace("..", ":").replace("-", "−")
        return self._replace(sub=f"{self.sub},{span}" if self.sub else span)

    def text(self) -> str:
        sub = f"_{self.sub}" if self.sub else ""
        if _SUBSCRIPT_SIGN.search(self.sub):
            sub = f"_{{{self.sub}}}"
        if self.sub.isdecimal():
            sub = self.sub.translate(LOWERED)
        return self.stem + sub + PRIME * self.primes

    def look(self) -> str:
        """The same for any two that a reader could not tell apart, such as a Latin and a Greek A."""
        return _look(self)

    def lower(self) -> Name:
        return Name(self.stem.lower(), *self[1:])

    def is_short(self) -> bool:
        return not self.literal and len(self.stem) <= LONGEST and (len(self.sub) <= LONGEST or self.sub.isdecimal())

    def line(self, sup: Boxes | None = None) -> Boxes:
        base: Boxes = [Atom(printable(self.stem), "word") if self.literal else _letters(self.stem)]
        sub: Boxes = [_in_subscript(part) for part in _SUBSCRIPT_SIGN.split(self.sub) if part] if self.sub else []
        sup = [Atom(PRIME * self.primes), *(sup or [])] if self.primes else sup
        return [Scripts(base, sub, sup or [])] if sub or sup else base


_RESERVED = (Name("P"), Name("Pr"), Name("Do"), Name("Pa"), Name("Pi"))  # each would be read as something else


@lru_cache(maxsize=_REMEMBERED)
def _look(name: Name) -> str:
    text = unicodedata.normalize("NFC", printable(name.text()))
    return " ".join(text.translate(_ALIKE).replace("″", PRIME * 2).split())


def _letters(text: str) -> Atom:
    return Atom("ℓ" if text == "l" else text, "letters")


def _in_subscript(text: str) -> Atom:
    if _SUBSCRIPT_SIGN.match(text):
        return Atom(text, "tight" if text == ":" else "sign")
    return Atom(text, "number") if text.isdecimal() else _letters(text)


def family_of(v: str) -> str:
    """H, of H[3] or H[1..t]. Any other node stands for itself."""
    return Nodes.of(v).name if v.endswith("]") else v


class NameTable:
    """Labels are served first, then names that are short already, then the rest in order.

    A family is served once, and its members share its symbol.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.symbols: dict[str, Name] = {}
        self.explained: dict[str, int] = {}  # the nodes that need a legend, and their order in it
        self._owners: dict[str, str] = {}  # by the look of each symbol, and of each index
        self._counters: dict[str, Iterator[int]] = defaultdict(lambda: itertools.count(1))
        self.states = {self.served(v): states for v, states in vocabulary.states.items()}
        self._serve(vocabulary.labels)
        self._serve({v: v for v in self.states if v not in vocabulary.labels and Name.of(v).is_short()})
        for v, name in self.symbols.items():
            self._owners.setdefault(name.lower().look(), v)
        for v in self.states:
            if v not in self.symbols:
                self._give(v, next(filter(self._is_free, self._abbreviations(v))))
                self._owners[self.symbols[v].lower().look()] = v
                self.explained[v] = len(self.explained)
            elif vocabulary.labels.get(v, v) != v:
                self.explained[v] = len(self.explained)
        self._primes = most_primes(self.symbols.values())
        self._tell_from_members()

    def served(self, v: str) -> str:
        """What has the symbol, and the entry in the legend: the node or its family."""
        return v if v in self.vocabulary.labels else family_of(v)

    def symbol(self, v: str) -> Name:
        if (family := self.served(v)) != v:
            return self.symbol(family).member(v)
        return self.symbols.get(v) or Name.of(v)

    def owner(self, name: Name) -> str | None:
        """The node whose symbol or index looks like this."""
        return self._owners.get(name.look())

    def lower(self, v: str) -> Name:
        """The symbol in lower case, unless that belongs to another node."""
        if (family := self.served(v)) != v:
            return self.lower(family).member(v)
        lower = self.symbol(v).lower()
        return lower if self.owner(lower) in (v, None) else self.symbol(v)

    def primed(self, name: Name, primes: int, others: Mapping[str, int]) -> Name:
        """A bound index. Beside a node T′, or a t′ among the `others`, it skips to t″."""
        if not primes:
            return name
        stem, _ = _unprimed(name)
        return name._replace(primes=name.primes + primes * (max(self._primes.get(stem, 0), others.get(stem, 0)) + 1))

    def _serve(self, wishes: Mapping[str, str]) -> None:
        """X₁ and X1 both want to be X₁. The one that was typed so gets it, and the other stays as it was typed."""
        wanted = {v: Name.among(text, wishes.values()) for v, text in wishes.items()}
        for v in sorted(wishes, key=lambda v: wanted[v].text() != wishes[v]):
            choices = [Name.as_typed(wishes[v])] if wanted[v].literal else [wanted[v], Name.as_typed(wishes[v])]
            if name := next((name for name in choices if self.owner(name) is None), None):
                self._give(v, name)

    def _tell_from_members(self) -> None:
        """Beside a family X, the node X1 stays as it was typed, or it would look like X[1]."""
        families = {self.symbol(self.served(v)) for v in self.vocabulary.states if self.served(v) != v}
        for v, name in self.symbols.items():
            if name.sub and name._replace(sub="") in families:
                self.symbols[v] = Name(name.stem + name.sub, primes=name.primes, literal=True)

    def _give(self, v: str, name: Name) -> None:
        self.symbols[v], self._owners[name.look()] = name, v

    def _is_free(self, name: Name) -> bool:
        return self.owner(name) is None and self.owner(name.lower()) is None and name not in _RESERVED

    def _abbreviations(self, v: str) -> Iterator[Name]:
        """LungCancer may be L, LC, Lu, Lun, L₁ and so on, and Weather2 is W₂."""
        words = _WORDS.findall("".join(c if c.isalpha() else " " for c in v.replace("ℓ", "l"))) or ["X"]
        initials = "".join(word[0] for word in words[:LONGEST]).upper()
        number = re.search(r"(?<![0-9])[0-9]{1,6}$", v)
        sub = number[0] if number else ""
        if joined := re.fullmatch(r"U_([^\W_])[^_]*_([^\W_])[^_]*", v):  # the hidden parent of two nodes
            yield Name("U", joined[1] + joined[2])
        for stem in (initials[0], initials, words[0][:2].title(), words[0][:LONGEST].title()):
            yield Name(stem, sub)
        for count in self._counters[initials]:
            yield Name(initials, str(count))


def most_primes(names: Iterable[Name]) -> dict[str, int]:
    """For each letter."""
    return dict(sorted(_unprimed(name) for name in names if PRIME in name.look()))


def _unprimed(name: Name) -> tuple[str, int]:
    look = name.lower().look()
    return look.rstrip(PRIME), len(look) - len(look.rstrip(PRIME))


_recent: list[NameTable] = []


def names_for(vocabulary: Vocabulary) -> NameTable:
    """Worked out once for a network, however many questions are asked of it, and however its edges change."""
    names = next((each for each in _recent if _is_alike(each.vocabulary, vocabulary)), None) or NameTable(vocabulary)
    _recent[:] = [names, *(each for each in _recent if each is not names)][:4]
    return names


def _is_alike(a: Vocabulary, b: Vocabulary) -> bool:
    """The order counts, as the first node to want a symbol gets it."""
    return a is b or (a == b and list(a.states) == list(b.states) and list(a.labels) == list(b.labels))

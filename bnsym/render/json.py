"""Answers as JSON, for programs. docs/json.md gives the format."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property

from bnsym import limits
from bnsym.characters import CONTROL
from bnsym.document.blocks import Section, Vocabulary
from bnsym.document.derivation import CaseDerivation, Derivation
from bnsym.kernel.bounds import AtMost
from bnsym.kernel.counterexample import Counterexample
from bnsym.kernel.families import Nodes, Subscript
from bnsym.kernel.terms import Arg, Call, Index, Max, Over, P, Plus, Power, Product, Sum, Symbol, Term, Times, Value
from bnsym.render.names import family_of
from bnsym.render.notation import Notation
from bnsym.render.spelling import Speller
from bnsym.render.text.terminal import plain
from bnsym.terms.formulas import formula_text, fraction_text

VERSION = 1


def render(answers: Iterable[tuple[Vocabulary, Mapping[str, object]]]) -> str:
    """One answer a line."""
    lines, size, encoder = [], 0, None
    for vocabulary, fields in answers:
        encoder = encoder if encoder and encoder.vocabulary is vocabulary else _Encoder(vocabulary)
        lines.append("\n" + _escaped(json.dumps(encoder.data(fields), ensure_ascii=False)))
        size += len(lines[-1])
        limits.OUTPUT.enforce(size, "the output", "Ask fewer questions at once, or use --detail brief.")
    return f'{{"version": {VERSION}, "answers": [{",".join(lines)}\n]}}\n'


class _Encoder:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        folded = Counter(v.lower() for v in vocabulary.states)
        self._letters = {v: v.lower() if folded[v.lower()] == 1 else v for v in vocabulary.states}
        self._prime = "'" * (1 + max((len(v) - len(v.rstrip("'")) for v in vocabulary.states), default=0))
        in_full = Vocabulary(vocabulary.states, {v: v for v in vocabulary.states})
        self._speller = Speller(Section(in_full, ()), Notation.of(()))

    def data(self, value: object) -> object:
        # Long listings are nearly all of these, and `match` is slow to rule out the named tuples.
        if type(value) is list or type(value) is tuple:
            return [inner if type(inner) is str else self.data(inner) for inner in value]
        if type(value) is dict:
            return {key: inner if type(inner) is str else self.data(inner) for key, inner in value.items()}
        match value:
            case int() if value.bit_length() > 10_000:  # more digits than JSON readers accept
                return fraction_text(Fraction(value))
            case str() | int() | float() | None:
                return value
            case Fraction():
                return fraction_text(value)
            case CaseDerivation(where, derivation):
                return {"where": self.data(where), **self._over_ranges.data(derivation)}  # type: ignore[dict-item]
            case AtMost(low, high):
                shift = low.offset if low.letter else high.offset
                return f"{_subscript(low.plus(-shift))} <= {_subscript(high.plus(-shift))}"
            case Derivation(lines, definitions):
                return {
                    "definitions": [
                        {"name": name, "args": self._args(args), "is": self._term(body)}
                        for name, args, body in definitions
                    ],
                    "lines": [
                        {"term": self._term(line.term), "reason": plain(self._speller.prose(line.reason))}
                        for line in lines
                    ],
                }
            case Counterexample(model=model, tables=tables, at=at) if model.potentials:
                return self.data({"potentials": {name: table._asdict() for name, table in tables.items()}, "at": at})
            case Counterexample(tables=tables, at=at):
                written = {
                    v: {"parents": parents, "rows": [{"given": key, "p": row} for key, row in rows.items()]}
                    for v, (parents, rows) in tables.items()
                }
                return self.data({"tables": written, "at": at})
            case Mapping():
                return {key: self.data(inner) for key, inner in value.items()}
            case Iterable():
                return [self.data(inner) for inner in value]
            case _ if isinstance(value, Term):
                return self._term(value)
        raise TypeError(f"no JSON for {value!r}")

    @cached_property
    def _over_ranges(self) -> _Encoder:
        families = {family_of(v): states for v, states in self.vocabulary.states.items()}
        return _RangeEncoder(Vocabulary(families, {}))

    def _term(self, term: Term) -> object:
        match term:
            case Product(letter, (first, last), body):
                return {"product": letter, "from": _subscript(first), "to": _subscript(last), "of": self._term(body)}
            case P(event, given, ()):
                return {"p": self._args(event), "given": self._args(given)}
            case P(event, given, do):
                return {"p": self._args(event), "given": self._args(given), "do": self._args(do)}
            case Sum(indices, body):
                return {"sum": self._args(indices), "of": self._term(body)}
            case Max(indices, body):
                return {"max": self._args(indices), "of": self._term(body)}
            case Times(factors):
                return {"times": list(map(self._term, factors))}
            case Plus(terms):
                return {"plus": list(map(self._term, terms))}
            case Over(top, bottom):
                return {"over": [self._term(top), self._term(bottom)]}
            case Call(name, args):
                return {"call": name, "args": self._args(args)}
            case Power(base, Value(exponent)):
                repeated = Times((base,) * abs(int(exponent)))
                return self._term(repeated if exponent >= 0 else Over(Value(Fraction(1)), repeated))
            case Value() | Symbol() | Power():
                return {"value": formula_text(term)}

    def _args(self, args: Iterable[Arg]) -> list[dict[str, str]]:
        return [
            {"var": arg.var, "index": self._letters[arg.var] + self._prime * arg.primes}
            if isinstance(arg, Index)
            else {"var": arg.var, "state": arg.state}
            for arg in args
        ]


class _RangeEncoder(_Encoder):
    """For a proof about every size. Its vocabulary has the families."""

    def _args(self, args: Iterable[Arg]) -> list[dict[str, str]]:
        written = []
        for arg in args:
            family, span = Nodes.of(arg.var)
            (own,) = super()._args([arg._replace(var=family)])
            written.append(own | ({"from": _subscript(span.first), "to": _subscript(span.last)} if span else {}))
        return written


def _subscript(subscript: Subscript) -> str:
    return re.sub(r"(?<=.)[-+]", r" \g<0> ", str(subscript))


def _escaped(text: str) -> str:
    """JSON lets some control characters stand as they are, and a terminal would obey them."""
    return text if text.isascii() else re.sub(CONTROL, lambda found: f"\\u{ord(found[0]):04x}", text)

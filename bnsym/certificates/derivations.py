"""Whether the lines that an answer prints are steps of its theorem."""

from __future__ import annotations

from bnsym.certificates.reading import Json, exactly, located
from bnsym.certificates.samples import Sample
from bnsym.kernel.effort import spend
from bnsym.kernel.model import Model
from bnsym.kernel.records import ProofError, require
from bnsym.kernel.rules import Factorize, same
from bnsym.kernel.terms import (
    ONE,
    Arg,
    Call,
    Index,
    Max,
    Over,
    P,
    Plus,
    Power,
    State,
    Sum,
    Term,
    Times,
    Value,
    indices,
    parts,
    with_parts,
)
from bnsym.kernel.theorem import Theorem


class TermReader:
    """Reads the terms of docs/json.md. A symbol or a formula becomes its number in one sample."""

    def __init__(self, model: Model) -> None:
        self._sample = Sample()
        self._ticks = 1 + max((_trailing_ticks(v) for v in model.states), default=0)  # that stand for one prime
        self._letters: dict[str, str] = {}

    def term(self, data: Json) -> Term:
        """It may have no other keys, or another reader could take it for another term."""
        match sorted(data):
            case ["given", "p"] | ["do", "given", "p"]:
                return P(self.args(data["p"]), self.args(data["given"]), self.args(data.get("do", [])))
            case ["of", "sum"]:
                return Sum(self._indices(data["sum"]), self.term(data["of"]))
            case ["max", "of"]:
                return Max(self._indices(data["max"]), self.term(data["of"]))
            case ["times"]:
                return Times(tuple(map(self.term, exactly(list, data["times"]))))
            case ["plus"]:
                return Plus(tuple(map(self.term, data["plus"])))
            case ["over"]:
                return Over(*map(self.term, data["over"]))
            case ["args", "call"]:
                return Call(data["call"], self.args(data["args"]))
            case ["value"]:
                return Value(self._sample.formula(data["value"]))
        raise ProofError("this is not a term")

    def args(self, data: Json) -> tuple[Arg, ...]:
        return tuple(State(**arg) if "state" in arg else self._index(arg) for arg in exactly(list, data))

    def as_read(self, term: Term) -> Term:
        """What a term comes to when it is written in the JSON and read back."""
        spend(1)
        match term:
            case Power(base, Value(exponent)):
                repeated = Times(tuple(self.as_read(base) for _ in range(abs(int(exponent)))))
                return repeated if exponent >= 0 else Over(ONE, repeated)
            case P() | Call() | Sum() | Max() | Times() | Plus() | Over():
                return with_parts(term, [self.as_read(part) for part in parts(term)])
        return Value(self._sample.leaf(term))

    def _indices(self, data: Json) -> tuple[Index, ...]:
        found = tuple(arg for arg in self.args(data) if isinstance(arg, Index))
        require(len(found) == len(data), "a sum is over a state")
        return found

    def _index(self, arg: Json) -> Index:
        v, name = arg["var"], arg["index"]
        primes, rest = divmod(_trailing_ticks(name) - _trailing_ticks(v), self._ticks)
        letter = name.rstrip("'")
        is_named = letter.lower() == v.rstrip("'").lower() and letter == self._letters.setdefault(v, letter)
        require(is_named and not rest and len(arg) == 2, "an index is misnamed")
        return Index(v, primes)


def check_derivation(derivation: Json, theorem: Theorem) -> None:
    """It starts where the theorem starts, ends where it ends, and each line between is a later step than the last."""
    reader, defined = TermReader(theorem.context.model), theorem.context.definitions
    with located("the derivation's definitions"):
        definitions = exactly(list, derivation["definitions"])
        written = [(d["name"], reader.args(d["args"]), reader.term(d["is"])) for d in definitions]
        require(written == [(name, args, reader.as_read(body)) for name, args, body in defined.values()], "they differ")
    steps = iter([theorem.left, *(step.term for step in theorem.steps)])
    reached = None
    for number, line in enumerate(derivation["lines"], 1):
        with located(f"line {number} of the derivation"):
            term = reader.term(line["term"])
            require(number > 1 or term == reader.as_read(theorem.left), "the theorem does not start with it")
            reached = next((step for step in steps if reader.as_read(step) == term), None)
            require(reached, "it is not a step of the theorem")
    require(reached and same(reached, theorem.right, theorem.context), "the derivation stops short of the theorem")


def check_sides(derivation: Json, model: Model, left: Term, right: Term) -> None:
    """An equation that no rule proved has only its two sides as lines."""
    reader = TermReader(model)
    require(derivation["definitions"] == [], "the derivation defines what the equation does not")
    lines = [reader.term(line["term"]) for line in derivation["lines"]]
    require(lines == [reader.as_read(left), reader.as_read(right)], "the derivation is not the equation's two sides")


def question_of(theorem: Theorem) -> P:
    if not isinstance(theorem.left, P):
        raise ProofError("the theorem is not about a probability")
    return theorem.left


def is_about(theorem: Theorem, left: Term, right: Term) -> bool:
    return same(theorem.left, left, theorem.context) and same(theorem.right, right, theorem.context)


def check_is_factorization(theorem: Theorem) -> Theorem:
    model = theorem.context.model
    whole = Theorem(model, P(indices(model.parents))).then(Factorize())
    require(is_about(theorem, whole.left, whole.right), "the theorem is not the factorization")
    return whole


def check_is_given_the_rest(theorem: Theorem, own: tuple[Arg, ...]) -> None:
    rest = tuple(index for index in indices(theorem.context.model.parents) if index not in own)
    require(same(theorem.left, P(own, rest), theorem.context), "the theorem is not about a node given all the rest")


def _trailing_ticks(name: str) -> int:
    return len(name) - len(name.rstrip("'"))

"""Answers about every size. The kernel cuts the families again for each case, and the cases must leave nothing out."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bnsym.certificates import wording
from bnsym.certificates.derivations import (
    TermReader,
    check_is_factorization,
    check_is_given_the_rest,
    question_of,
)
from bnsym.certificates.equations import refutation
from bnsym.certificates.reading import Json, Replay, exactly, located, names, statement
from bnsym.kernel.bounds import AtMost, Where
from bnsym.kernel.cut import Cut
from bnsym.kernel.families import EdgeRule, Families, Nodes, Span, Subscript
from bnsym.kernel.independence import Independence, proved_by
from bnsym.kernel.model import Model
from bnsym.kernel.ordering import parents_first
from bnsym.kernel.ranges import Domain, in_instance
from bnsym.kernel.records import ProofError, require
from bnsym.kernel.rules import same
from bnsym.kernel.terms import Arg, Call, P, Product, Term, arguments, free, indices, subterms
from bnsym.kernel.theorem import Theorem


class _Case(NamedTuple):
    cut: Cut
    theorems: list[Theorem]


class _GeneralClaim:
    """The families, and the terms whose members and ranges say for which values something is claimed."""

    def __init__(self, certificate: Json) -> None:
        decoded = Replay({"theorems": []}, model=Model({}, {})).decoded
        with located("the families"):
            written = certificate["families"]
            rules = [
                EdgeRule(
                    Nodes.of(rule["parent"]),
                    Nodes.of(rule["child"]),
                    decoded(rule["over"], tuple[tuple[str, Span], ...]),
                )
                for rule in exactly(list, written["rules"])
            ]
            self.families = Families(tuple(map(Nodes.of, names(written["nodes"]))), tuple(rules))
            self.states = {name: names(some) for name, some in written["states"].items()}
            self.terms: tuple[Term, ...] = decoded(certificate["terms"], tuple[Term, ...])
            self.domain = Domain.of(self.families, self.terms)
        self.is_scaled = exactly(bool, certificate.get("is_scaled", False))  # whether it is a check with ∝ or α
        self.cases = []
        for number, case in enumerate(exactly(list, certificate.get("cases", [])), 1):
            with located(f"case {number}"):
                pieces = tuple(map(Nodes.of, names(case["pieces"])))
                cut = Cut(self.families, self.states, decoded(case["where"], Where), pieces)
                self.cases.append(_Case(cut, list(map(Replay(case, model=cut.model).theorem, case["proved"]))))
                for theorem in self.cases[-1].theorems:
                    cut.check(theorem)

    def check_cover(self) -> None:
        is_covered = self.domain.is_covered(cut.bounds.where for cut, _ in self.cases)
        require(self.cases and is_covered, "the cases leave out some values")

    def derived(self, derivations: Json) -> list[tuple[Cut, Theorem]]:
        """Each case with its one theorem, once the answer's lines are seen to be its steps."""
        self.check_cover()
        for number, ((cut, (theorem,)), derivation) in enumerate(zip(self.cases, derivations, strict=True), 1):
            with located(f"derivation {number}"):
                _check_derivation(derivation, cut, theorem, _RangeReader(self.states))
        return [(cut, theorem) for cut, (theorem,) in self.cases]

    def instance(self, answer: Json) -> tuple[Model, dict[str, int]]:
        values = {letter: exactly(int, value) for letter, value in answer["instance"].items()}
        require(values.keys() == self.domain.bounds.letters and self.domain.has(values), "that is no instance of it")
        require("derivations" not in answer, "it is said to fail, and has a derivation")
        parents = self.families.at(values)
        states = {v: self.states[Nodes.of(v).name] for v in parents}
        return Model(states, {v: parents[v] for v in parents_first(parents, parents)}), values


def replayed(answer: Json, certificate: Json) -> str:
    claim = _GeneralClaim(certificate)
    kinds = {
        "independence": _independence,
        "joint": _joint,
        "blanket": _blanket,
        "equation": _equations,
        "check": _equations,
    }
    require(answer.get("holds") is False or "counterexample" not in answer, "it holds, and has a counterexample")
    if answer["kind"] in kinds:
        return kinds[answer["kind"]](answer, claim)
    require(answer["kind"] == "probability", "no answer of this kind is about every size")
    found = [_probability(answer["derivations"], claim)]
    for name, derivations in answer.get("recursions", {}).items():
        with located(f"the {name} recursion"):
            require(certificate["recursions"][name]["families"] == certificate["families"], "it is of other families")
            found.append(_probability(derivations, _GeneralClaim(certificate["recursions"][name])))
    return "; ".join(found)


def _independence(answer: Json, claim: _GeneralClaim) -> str:
    asked = statement(answer)
    require(claim.terms == (asked.sides[0],), "the certificate is about another independence")
    if not exactly(bool, answer["holds"]):
        model, values = claim.instance(answer)
        refutation(answer, model, *(in_instance(side, values) for side in asked.sides))
        return f"refuted {wording.independence(asked)} at {_values(values)}"
    for cut, theorem in claim.derived(answer["derivations"]):
        sides = ([arg.var for arg in arguments(cut.in_pieces(P(indices(side))))] for side in asked)
        is_claim = proved_by(theorem).says_the_same(Independence(*sides)) and not question_of(theorem).do
        require(is_claim, "the theorem is about another independence")
    return f"proved {wording.independence(asked)} for every size"


def _joint(answer: Json, claim: _GeneralClaim) -> str:
    require(not claim.terms, "the factorization is claimed for only some sizes")
    for _, theorem in claim.derived(answer["derivations"]):
        check_is_factorization(theorem)
    return f"proved the factorization of P({wording.listed(map(str, claim.families.nodes))}) for every size"


def _blanket(answer: Json, claim: _GeneralClaim) -> str:
    (asked,) = claim.terms
    require(answer["blanket"] == answer["blankets"][0]["blanket"], "the blanket is not that of the first case")
    for (cut, theorem), roles in zip(claim.derived(answer["derivations"]), answer["blankets"], strict=True):
        own = arguments(cut.in_pieces(asked))
        check_is_given_the_rest(theorem, own)
        kept = {*own, *indices(names(roles["blanket"]))}
        require(free(theorem.right) <= kept, "the theorem keeps a node outside the blanket")
    node = wording.listed(arg.var for arg in arguments(asked))
    return f"proved, for every size, that {node} is independent of the other nodes given the blanket of each case"


def _probability(derivations: Json, claim: _GeneralClaim) -> str:
    (asked,) = claim.terms
    for cut, theorem in claim.derived(derivations):
        require(cut.means(asked, theorem.left), "the theorem is about another probability")
    return f"proved each line of the derivation of {wording.term(asked)} for every size"


def _equations(answer: Json, claim: _GeneralClaim) -> str:
    terms = claim.terms
    if not exactly(bool, answer["holds"]):
        step = exactly(int, answer.get("wrong_step", 1))
        require(0 < step < len(terms), "there is no such step")
        model, values = claim.instance(answer)
        left, right = terms[step - 1 : step + 1]
        refutation(answer, model, in_instance(left, values), in_instance(right, values))
        earlier = "; the other steps are NOT checked" if len(terms) > 2 else ""
        return f"refuted {wording.term(left)} = {wording.term(right)} at {_values(values)}{earlier}"
    claim.check_cover()
    require(len(terms) > 1 and answer.get("wrong_step") is None, "its verdicts disagree")
    if answer["kind"] == "equation":
        claim.derived(answer["derivations"])
    elif claim.is_scaled:
        require(all(len(theorems) >= len(terms) - 1 for _, theorems in claim.cases), "a step has no theorem")
        meant = [f"{wording.term(each.left)} = {wording.term(each.right)}" for each in claim.cases[0].theorems]
        return f"its steps were taken to mean these equations, which is NOT checked: {'; '.join(meant)} [each proved]"
    for cut, theorems in claim.cases:
        for left, right, theorem in zip(terms[:-1], terms[1:], theorems, strict=True):
            require(cut.means(left, theorem.left) and cut.means(right, theorem.right), "a theorem is about other terms")
    return f"proved {' = '.join(map(wording.term, terms))} for every size"


class _RangeReader(TermReader):
    def __init__(self, states: Mapping[str, Sequence[str]]) -> None:
        super().__init__(Model(states, dict.fromkeys(states, ())))

    def term(self, data: Json) -> Term:
        if sorted(data) == ["from", "of", "product", "to"]:
            return Product(exactly(str, data["product"]), _span(data), self.term(data["of"]))
        return super().term(data)

    def args(self, data: Json) -> tuple[Arg, ...]:
        return tuple(self._over_a_range(arg) for arg in exactly(list, data))

    def _over_a_range(self, arg: Json) -> Arg:
        if "from" not in arg:
            return super().args([arg])[0]
        (own,) = super().args([{key: value for key, value in arg.items() if key not in ("from", "to")}])
        return own._replace(var=str(Nodes(own.var, _span(arg))))


def _check_derivation(derivation: Json, cut: Cut, theorem: Theorem, reader: _RangeReader) -> None:
    """A step may have two lines: one with a range's table, and one with the product that it is."""
    where = [AtMost(*map(Subscript.of, comparison.split(" <= "))) for comparison in derivation["where"]]
    stated = cut.bounds._replace(where=tuple(where))
    is_alike = all(cut.bounds.shows(*each) for each in where) and all(stated.shows(*each) for each in cut.bounds.where)
    require(is_alike, "it is stated for other values than were proved")
    calls = {}
    for written, defined in zip(derivation["definitions"], theorem.context.definitions.values(), strict=True):
        calls[defined.name] = call = Call(written["name"], reader.args(written["args"]))
        require(
            cut.means(call, defined.call) and cut.means(reader.term(written["is"]), defined.body),
            "a definition differs",
        )
    steps = [reader.as_read(term) for term in (theorem.left, *(step.term for step in theorem.steps))]
    reached = None
    for number, line in enumerate(derivation["lines"], 1):
        with located(f"line {number}"):
            term = reader.term(line["term"])
            for call in (part for part in subterms(term) if isinstance(part, Call)):
                require([a.var for a in call.args] == [a.var for a in calls[call.name].args], "a call is misordered")
            candidates = range(1) if reached is None else range(reached, len(steps))
            reached = next((i for i in candidates if cut.means(term, steps[i])), None)
            if reached is None:
                raise ProofError("it is not a step of the theorem")
    last = [theorem.left, *(step.term for step in theorem.steps)][reached or 0]
    require(reached is not None and same(last, theorem.right, theorem.context), "it stops short of the theorem")


def _span(data: Json) -> Span:
    return Span(Subscript.of(data["from"]), Subscript.of(data["to"]))


def _values(values: Mapping[str, int]) -> str:
    return wording.listed(f"{letter} = {value}" for letter, value in values.items())

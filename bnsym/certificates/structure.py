"""Answers that need only the graph, or only assumptions. Each function returns what it established, or refuses."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from bnsym.certificates import joint_tables, posteriors, wording
from bnsym.certificates.derivations import (
    check_derivation,
    check_is_factorization,
    check_is_given_the_rest,
    is_about,
    question_of,
)
from bnsym.certificates.equations import equality, refutation
from bnsym.certificates.reading import Json, Replay, exactly, located, names, statement
from bnsym.certificates.samples import exact_number
from bnsym.kernel.counterexample import Countermodel
from bnsym.kernel.effort import spend
from bnsym.kernel.evaluation import binding
from bnsym.kernel.independence import Deduction, Independence, check_form, is_definition_of, proved_by, replay
from bnsym.kernel.model import Model
from bnsym.kernel.ordering import reach
from bnsym.kernel.records import require
from bnsym.kernel.terms import P, Term, Times, free, indices, substitute, summed
from bnsym.kernel.theorem import Theorem


def independence(answer: Json, certificate: Json, replayed: Replay) -> str:
    if answer.get("ground") == "joint table":
        return joint_tables.independence(answer, certificate, replayed)
    claim = statement(answer)
    if not exactly(bool, answer["holds"]):
        example = refutation(answer, replayed.model, *claim.sides)
        require(example.at.keys() == set().union(*claim), "the counterexample is for other variables")
        return f"refuted {wording.independence(claim)}"
    theorem = _derived(answer, certificate, replayed)
    is_claim = proved_by(theorem).says_the_same(claim) and not question_of(theorem).do
    require(is_claim, "the theorem is about another independence")
    return f"proved {wording.independence(claim)}"


def independence_at_value(answer: Json, certificate: Json, replayed: Replay) -> str:
    claim, values = statement(answer), exactly(dict, answer["values"])
    require(values and values.keys() <= set(claim.given), "a value is of no node that is given")
    require(all(state in replayed.model.states[v] for v, state in values.items()), "there is no such state")
    at = wording.listed(f"{v}={state}" for v, state in values.items())
    if "tables" not in certificate:
        found = independence(answer, certificate, replayed)
        if answer["holds"]:
            return f"{found}, and so at {at}"
        require(values.items() <= answer["counterexample"]["at"].items(), "the counterexample is at other values")
        return f"{found}, at {at}"
    require(answer["holds"] is True and "counterexample" not in answer, "the certificate proves the opposite verdict")
    check_form(claim)
    left, right = (substitute(side, binding(values)) for side in claim.sides)
    how = equality(answer, {"tables": certificate["tables"]}, replayed, left, right)
    return f"{wording.independence(claim)}, at {at}, is {how}"


def joint(answer: Json, certificate: Json, replayed: Replay) -> str:
    theorem = _derived(answer, certificate, replayed)
    whole = check_is_factorization(theorem)
    found = f"proved {wording.term(whole.left)} = {wording.term(whole.right)}"
    if answer.get("normalizer") is None:
        return found
    return f"{found}; {posteriors.normalizer(answer, certificate, replayed)}"


def blanket(answer: Json, certificate: Json, replayed: Replay) -> str:
    theorem, parents = _derived(answer, certificate, replayed), replayed.model.parents
    v = question_of(theorem).event[0].var
    check_is_given_the_rest(theorem, indices([v]))
    children = {u for u in parents if v in parents[u]}
    co_parents = {p for child in children for p in parents[child]} - {v, *parents[v], *children}
    members = {*parents[v], *children, *co_parents}
    roles = {"parents": set(parents[v]), "children": children, "co_parents": co_parents, "blanket": members}
    if replayed.model.potentials:
        members = {u for scope in replayed.model.potentials.values() if v in scope for u in scope} - {v}
        roles = {"blanket": members}
    require(all(set(names(answer[role])) == roles[role] for role in roles), "that is not the blanket")
    require(free(theorem.right) <= set(indices([v, *members])), "the theorem keeps a node outside the blanket")
    return f"proved that {v} is independent of the other nodes given {{{wording.listed(answer['blanket'])}}}"


def backdoor(answer: Json, certificate: Json, replayed: Replay) -> str:
    theorem = _derived(answer, certificate, replayed)
    cause, effect = names([answer["cause"], answer["effect"]])
    if "given" in answer:
        require(answer["holds"] is True, "the certificate proves the opposite verdict")
        sets, minimal = [names(answer["given"])], []
    else:
        sets, minimal = (list(map(names, exactly(list, answer[field]))) for field in ("sets", "minimal"))
    x, y = indices([cause]), indices([effect])
    formula: Term = P(y)
    if sets or minimal:
        z = indices((minimal or sets)[0])
        formula = summed(z, Times((P(z), P(y, x + z)))) if z else P(y, x)
    require(is_about(theorem, P(y, (), x), formula), "the theorem is not the adjustment formula")
    found = f"proved {wording.term(P(y, (), x))} = {wording.term(formula)}"
    if not sets and not minimal:
        return found
    _check_sets(_BackDoor(replayed.model, cause, effect), sets, minimal, answer.get("minimal_complete", False))
    return f"{found}; each set that is listed meets the back-door criterion"


def implication(answer: Json, certificate: Json, replayed: Replay) -> str:
    assumptions, claim = list(map(statement, exactly(list, answer["assumptions"]))), statement(answer)
    positive = exactly(bool, answer["positive"])
    premises = [*map(wording.independence, assumptions), *(["positivity"] if positive else [])]
    problem = f"{wording.independence(claim)} follows from {' and '.join(premises) or 'nothing'}"
    if exactly(bool, answer["holds"]):
        require("distribution" not in answer, "it holds, and has a counterexample")
        steps = []
        for number, step in enumerate(answer["steps"], 1):
            with located(f"step {number}"):
                earlier = tuple(exactly(int, i) - 1 for i in exactly(list, step["from"]))
                steps.append(Deduction(statement(step), step["by"], earlier))
        replay(steps, assumptions, claim, positive)
        for number, (step, written) in enumerate(zip(steps, answer["steps"]), 1):
            if "derivation" in written:
                with located(f"the algebra of step {number}"):
                    premises_used = [steps[i].statement for i in step.premises]
                    _algebra(written["derivation"], certificate["algebra"][str(number)], premises_used, step.statement)
        return f"proved that {problem}"
    with located("the distribution"):
        variables, rows = names(answer["distribution"]["variables"]), answer["distribution"]["rows"]
        weights = {tuple(exactly(int, bit) for bit in row["values"]): exact_number(row["p"]) for row in rows}
        require(len(weights) == len(rows), "a row stands twice")
        require(all(len(replayed.model.states[v]) > 1 for v in variables), "a constant is made a coin")
        Countermodel(variables, weights, assumptions, claim, positive)
    return f"refuted that {problem}"


def _algebra(derivation: Json, certificate: Json, premises: Sequence[Independence], claim: Independence) -> None:
    require(premises, "an assumption has no proof")
    theorem = Replay(certificate, premises).theorem(certificate["theorem"])
    require(is_definition_of(theorem, claim), "the theorem is about another independence")
    check_derivation(derivation, theorem)


def _derived(answer: Json, certificate: Json, replayed: Replay) -> Theorem:
    require("counterexample" not in answer and "theorem" in certificate, "the certificate proves the opposite verdict")
    theorem = replayed.theorem(certificate["theorem"])
    check_derivation(answer["derivation"], theorem)
    return theorem


class _BackDoor:
    """The criterion, read off the moral ancestral graph once the edges out of the cause are cut."""

    def __init__(self, model: Model, cause: str, effect: str) -> None:
        self._cause, self._effect = cause, effect
        self._parents = {v: [p for p in some if p != cause] for v, some in model.parents.items()}
        self._barred = {cause}
        for v, some in model.parents.items():
            if not self._barred.isdisjoint(some):
                self._barred.add(v)
        self._barred.add(effect)

    def is_met(self, given: Collection[str]) -> bool:
        kept = reach(self._parents, [self._cause, self._effect, *given])
        links: dict[str, list[str]] = {v: [] for v in kept}
        for v in kept:
            spend(2 + len(self._parents[v]))
            family = [u for u in (v, *self._parents[v]) if u not in given]
            for u in family[1:]:  # a star joins them as well as a clique would
                links[u].append(family[0])
                links[family[0]].append(u)
        return self._barred.isdisjoint(given) and self._effect not in reach(links, [self._cause])


def _check_sets(
    criterion: _BackDoor, sets: Sequence[Sequence[str]], minimal: Sequence[Sequence[str]], has_every_minimal: bool
) -> None:
    for some in (*sets, *minimal):
        require(criterion.is_met(set(some)), f"{{{wording.listed(some)}}} does not meet the back-door criterion")
    for some in minimal:
        require(not any(criterion.is_met(set(some) - {v}) for v in some), f"{{{wording.listed(some)}}} is not minimal")
    if has_every_minimal:
        spend(len(sets) * len(minimal) // 16)
        require(all(any(map(set(some).issuperset, minimal)) for some in sets), "a minimal set is missing")

"""The algebra behind an estimate: a Gibbs step's distribution, and why a method is consistent."""

from __future__ import annotations

from bnsym.certificates import wording
from bnsym.certificates.derivations import (
    check_derivation,
    check_is_given_the_rest,
    question_of,
)
from bnsym.certificates.reading import Json, Replay, exactly
from bnsym.kernel.evaluation import binding, states_of
from bnsym.kernel.records import require
from bnsym.kernel.rules import same
from bnsym.kernel.terms import Call, Index, Over, P, Sum, factors, indices, product, substitute


def gibbs_steps(answer: Json, certificate: Json, replayed: Replay) -> str:
    blankets, numbers = exactly(list, answer["blankets"]), exactly(list, certificate["blankets"])
    require(blankets and len(blankets) == len(numbers), "a node has no theorem")
    for blanket, number in zip(blankets, numbers):
        theorem, v = replayed.theorem(number), blanket["node"]
        check_is_given_the_rest(theorem, indices([v]))
        check_derivation(blanket["derivation"], theorem)
    drawn = wording.listed([blanket["node"] for blanket in blankets])
    return f"proved the formula from which each of {drawn} is drawn; the samples and the estimate are NOT checked"


def consistency(answer: Json, certificate: Json, replayed: Replay) -> str:
    """Each part of the ratio must add up a sample's probability, times its weight if it has one."""
    theorem, parents = replayed.theorem(certificate["theorem"]), replayed.model.parents
    check_derivation(answer["derivation"], theorem)
    question, definitions = question_of(theorem), theorem.context.definitions
    require(answer["method"] in ("prior", "rejection", "weighting"), "there is no such proof for this method")
    held = states_of(question.given) if answer["method"] == "weighting" else {}
    groups = [[v for v in parents if v not in held], *([list(held)] if held else [])]
    require(len(definitions) == len(groups), "it does not define a sample's probability and its weight")
    for definition, some in zip(definitions.values(), groups):
        tables = substitute(product(P((Index(v),), indices(parents[v])) for v in some), binding(held))
        require(same(definition.body, tables, theorem.context), f"{definition.name} has other tables than the method")
    right = theorem.right
    for part in (right.top, right.bottom) if isinstance(right, Over) else (right,):
        calls = factors(part.body if isinstance(part, Sum) else part)
        names = [call.name if isinstance(call, Call) else "" for call in calls]
        require(names == list(definitions), "the theorem does not end in expected weights")
    return f"proved that {wording.term(question)} follows from the samples' expected weights; the limit is NOT checked"

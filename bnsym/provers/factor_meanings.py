"""What the new factors of an elimination are: sums of named products and, in most cases, probabilities."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from bnsym.kernel.records import require
from bnsym.kernel.rules import Rearrange, same
from bnsym.kernel.terms import Arg, Call, Definition, P, Sum, factors, indices
from bnsym.kernel.theorem import Define, Theorem
from bnsym.provers import tactics
from bnsym.provers.letters import PRODUCT, free_letter
from bnsym.provers.posterior import PosteriorProof
from bnsym.provers.proof import Working


def in_two_steps(proof: PosteriorProof) -> list[Definition]:
    """The new factors, with the product that each one sums named before it. A single factor is no product."""
    named, letter, found = proof.top, free_letter(proof.network, PRODUCT), []
    for n, (bucket, (name, args, body)) in enumerate(zip(named.elimination.buckets, named.definitions), 1):
        if len(bucket.inputs) > 1 and isinstance(body, Sum):
            scope = indices(proof.network.dag.sorted([bucket.var, *bucket.scope]))
            found.append(Definition(f"{letter}{n}", scope, body.body))
            body = Sum(body.indices, found[-1].call)
        found.append(Definition(name, args, body))
    context = Theorem(proof.network.model, proof.question).then(Define(tuple(found))).context
    require(all(same(each.call, each.body, context) for each in named.definitions), "the steps make other factors")
    return found


def theorems(proof: PosteriorProof, definitions: Sequence[Definition]) -> Iterator[Theorem]:
    """P(the nodes whose tables a factor has | their other parents) = that factor, for each where this holds."""
    if proof.do or proof.network.is_undirected:
        return
    network, tables, summed = proof.network, dict[str, list[P]](), set[str]()
    for n, (name, _, body) in enumerate(definitions, 1):
        if isinstance(body, Sum):
            summed.update(index.var for index in body.indices)
        inputs = factors(body.body if isinstance(body, Sum) else body)
        own = tables[name] = [each for each in inputs if isinstance(each, P)]
        own += [table for each in inputs if isinstance(each, Call) for table in tables[each.name]]
        heads: list[Arg] = [table.event[0] for table in own]
        event = network.model.in_order(arg for arg in heads if arg.var not in summed)
        given = network.model.in_order({arg for table in own for arg in table.given if arg not in heads})
        if not event or not summed.isdisjoint(arg.var for arg in given):
            continue
        working = Working(network, P(event, given))
        if given:
            tactics.reduce(working, float("inf"), [arg.var for arg in heads])
        else:
            tactics.factorize(working, [arg.var for arg in heads])
        theorem, call = working.theorem.then(Define(tuple(definitions[:n]))), definitions[n - 1].call
        if same(theorem.right, call, theorem.context):
            yield theorem.then(Rearrange(call))

"""An elimination without its arithmetic: a row for each new factor."""

from __future__ import annotations

from collections.abc import Iterator

from bnsym.document import maths
from bnsym.document.blocks import Block, Items, Paragraph, Table, Text
from bnsym.document.maths import Math, Variable
from bnsym.document.terms import show
from bnsym.document.wording import agree, cells, count, join, paragraph, say, series
from bnsym.explain import proofs
from bnsym.explain.posterior.operations import enumerated_terms
from bnsym.explain.reasons import cited, conjunction
from bnsym.graphs.separation import separated
from bnsym.kernel.independence import Independence
from bnsym.kernel.terms import Call, Definition, P, Sum, Term, factors
from bnsym.model.network import Network
from bnsym.provers import factor_meanings
from bnsym.provers.posterior import NamedFactors, PosteriorProof, left_after

_MOST_LEFT = 10  # tables, past which the factors that are left would fill the page
_MOST_STEPS = 5  # sums, past which a product gets no row of its own
_MOST_ROWS, _FIRST, _LAST = 16, 8, 4


def step_by_step(proof: PosteriorProof) -> Iterator[Block]:
    """A row for each product and a row for each sum, with the probability that each is, where it is one."""
    named, made = proof.top, factor_meanings.in_two_steps(proof)
    meanings = {theorem.right: theorem.left for theorem in factor_meanings.theorems(proof, made)}
    buckets, rows, done = named.elimination.buckets, [], 0
    for each in made:
        is_sum = isinstance(each.body, Sum)
        step = say("Sum out {}" if is_sum else "Join on {}", Variable(buckets[done].var))
        meaning: Text = [show(meanings[each.call])] if each.call in meanings else []
        size = f"{_size(proof, each):,}"
        rows.append(cells(step, maths.row(show(each.call), maths.EQUALS, show(each.body)), size, meaning))
        done += is_sum
    columns = 4 if meanings else 3
    header = cells("Step", "New factor", "Entries", "As a probability")
    yield Table(header[:columns], [row[:columns] for row in rows], "llrl"[:columns])
    if made[0].call in meanings:
        yield from _why_a_probability(proof.network, made[0], meanings[made[0].call])
    yield paragraph("Each sum takes the place of the factors that went into it:")
    yield Items(
        [
            say("Eliminating {} leaves {}.", Variable(bucket.var), _left(named, proof.constant, n))
            for n, bucket in enumerate(buckets, 1)
        ]
    )


def _why_a_probability(network: Network, factor: Definition, meaning: Term) -> Iterator[Block]:
    """Of a product of tables. The product rule gives each node more conditions than its parents, and they must go."""
    tables = [each for each in factors(factor.body) if isinstance(each, P)]
    if not isinstance(meaning, P) or not tables:
        return
    dag, known, used = network.dag, [arg.var for arg in meaning.given], []
    for v in dag.sorted(table.event[0].var for table in tables):
        if others := [u for u in known if u not in dag.parents[v]]:
            used.append(Independence([v], others, dag.parents[v]))
        known.append(v)
    if all(separated(dag, *claim) for claim in used):
        since = say(", since {}", conjunction([cited(network, claim) for claim in used])) if used else []
        yield paragraph("Here {} equals {} by the product rule{}.", _bare(factor.call), show(meaning), since)


def two_steps(named: NamedFactors) -> Paragraph:
    template = "{}To eliminate a node, join (multiply) the factors that mention it, and then sum it out."
    return paragraph(template, _start(named))


def largest_step(proof: PosteriorProof) -> Paragraph:
    most = max(factor_meanings.in_two_steps(proof), key=lambda each: _size(proof, each))
    size, whole = _size(proof, most), enumerated_terms(proof.inference)
    against = say("; enumeration would go through {} terms", f"{whole:,}") if size < whole else []
    entries = f"{size:,} {agree(size, 'entry', 'entries')}"
    return paragraph("No new factor is larger than {}, which has {}{}.", _bare(most.call), entries, against)


def has_room_for_steps(proof: PosteriorProof) -> bool:
    named = proof.top
    is_small = 0 < len(named.definitions) <= _MOST_STEPS and len(named.elimination.nodes) <= _MOST_LEFT
    return is_small and not proof.bottom


def method(named: NamedFactors) -> Paragraph:
    return paragraph("{}At each step, multiply the factors that mention a node, and sum it out.", _start(named))


def _start(named: NamedFactors) -> Text:
    first = named.terms[: len(named.elimination.nodes)]
    return say("We start with the factors {}. ", series(map(show, first))) if len(first) <= _MOST_LEFT else []


def _left(named: NamedFactors, constant: list[Term], steps: int) -> Text:
    left = left_after(named, [bucket.inputs for bucket in named.elimination.buckets[:steps]])
    return join(", ", map(show, [*constant, *left]))


def table(proof: PosteriorProof, named: NamedFactors, constant: list[Term], may_skip: bool) -> Table:
    """`constant` has the factors that no step touches. An answer that is left in these names needs every row."""
    buckets, tables = named.elimination.buckets, len(named.elimination.nodes)
    shows_left = tables <= _MOST_LEFT

    def row(n: int) -> list[Text]:
        definition = proofs.definition(proof.theorem, named.definitions[n].name)
        found = cells(Variable(buckets[n].var), definition, f"{proof.network.size(buckets[n].scope):,}")
        if shows_left:
            found.append(_left(named, constant, n + 1))
        return found

    header = cells("Sum out", "New factor", "Entries", *(["Factors left"] if shows_left else []))
    if may_skip and len(buckets) > _MOST_ROWS:
        gap = cells("…", f"({len(buckets) - _FIRST - _LAST:,} more)", "")
        rows = [*map(row, range(_FIRST)), gap, *map(row, range(len(buckets) - _LAST, len(buckets)))]
    else:
        rows = list(map(row, range(len(buckets))))
    return Table(header, rows, "llcl" if shows_left else "llc")


def largest(proof: PosteriorProof) -> Paragraph:
    made = [definition for named in (proof.top, proof.bottom) if named for definition in named.definitions]
    sizes = [_size(proof, definition) for definition in made]
    most = max(sizes)
    names = [_bare(definition.call) for definition, size in zip(made, sizes) if size == most]
    entries = count(most, "entry", "entries")
    buckets = [bucket for named in (proof.top, proof.bottom) if named for bucket in named.elimination.buckets]
    cost = say(
        "The largest product, which sets the cost, has {}.", count(max(b.size for b in buckets), "entry", "entries")
    )
    if len(names) == 1:
        return paragraph("The largest new factor is {}, with {}. {}", names[0], entries, cost)
    which = (
        say("The largest new factors, {}, have", series(names)) if len(names) <= 4 else "The largest new factors have"
    )
    return paragraph("{} {} each. {}", which, entries, cost)


def _size(proof: PosteriorProof, factor: Definition) -> int:
    return proof.network.size(index.var for index in factor.args)


def _bare(factor: Call) -> Math:
    return maths.Function(factor.name)

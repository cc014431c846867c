"""`parameters`: how many numbers the tables need, beside the full joint."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction

from bnsym.answers.answer import About, Answer, Scope
from bnsym.document import maths, numbers
from bnsym.document.blocks import Block, Display, Paragraph, Strong, Table, Text
from bnsym.document.maths import DOT, EQUALS, MINUS, Math, Numeral, Raised
from bnsym.document.options import Options
from bnsym.document.wording import agree, cells, join, nodes, paragraph, say
from bnsym.explain import factorization
from bnsym.model import tables
from bnsym.model.compact_tables import NoisyOr
from bnsym.model.network import Network

_MOST_ROWS, _MOST_ADDED = 40, 12  # tables below full detail, and in the sum of a brief answer
_MOST_FACTORS = 8  # in a factorization that is stated
_MOST_EXPLAINED = 2  # noisy-ORs
QUESTION = "How many free parameters does the network have, and how many would the full joint need?"
WHY = (
    "A table has one row for each setting of the parents. Each row sums to one, so all but one of its entries are free."
)


class Parameters(Answer):
    kind = "parameters"
    uses_states = says_if_binary = verdict_stands_alone = True

    def __init__(self, network: Network) -> None:
        self.network = network
        self.owners = tables.distinct(network, network.dag.order)  # a shared table is counted once
        self.count = sum(map(network.free_parameters, self.owners))

    def question(self) -> Text:
        return say(QUESTION)

    def verdict(self, options: Options) -> Text:
        full = self._full_joint()
        size = [self._product(self.network.parents), MINUS, Numeral("1")]
        full_joint = maths.Row([*size, EQUALS, numbers.integer(full)] if full < 10**30 else size)
        own = say("{}", Strong(f"{self.count:,}") if self.count < 10**30 else numbers.integer(self.count))
        order = self.owners
        if options.detail == "brief" and 1 < len(order) <= _MOST_ADDED:
            terms = maths.joined(maths.PLUS, (numbers.integer(self.network.free_parameters(v)) for v in order))
            template = "{}The tables of {} have {} = {} free {}. The full joint has {}."
            is_binary = all(len(self.network.states[v]) == 2 for v in order) and not self.network.compact
            rule = "A table needs one number for each setting of the parents. " if is_binary else ""
            joint = say("The joint distribution is {}. ", self._factors()) if self._has_few_factors else []
            named = nodes(tables.written_as(self.network, v)[0] for v in order)
            counts = say(template, rule, named, terms, own, agree(self.count, "parameter"), full_joint)
            return say("{}{}", joint, self.if_binary(counts))
        template = "The network has {} free {}; the full joint has {}."
        return self.if_binary(say(template, own, agree(self.count, "parameter"), full_joint))

    def working(self, options: Options) -> Iterable[Block]:
        network, order = self.network, self.owners
        if options.detail == "brief":
            return
        if self._has_few_factors:
            yield paragraph("It is enough to give one table for each factor of")
            yield Display(self._factors())
        yield paragraph(
            WHY + "{}",
            " A table that several nodes share is counted once." if len(order) < len(network.parents) else "",
        )
        if network.compact:
            yield Paragraph(join(" ", self._exceptions()))
        shown = order if options.detail == "full" else order[:_MOST_ROWS]
        rows = []
        for v in shown:
            parents = network.parents[v]
            count = numbers.integer(network.size(parents))
            sizes = self._product(parents)
            own, *given = maths.variables(tables.written_as(network, v))
            row = cells(
                maths.Probability([own], given),
                maths.row(sizes, EQUALS, count) if len(parents) > 1 else count,
                numbers.integer(len(network.states[v]) - 1),
                numbers.integer(network.free_parameters(v)),
            )
            if v in network.compact:
                row[2] = say("noisy-OR" if isinstance(network.compact[v], NoisyOr) else "logical")
            rows.append(row)
        if rest := order[len(shown) :]:
            rows.append(
                [say("{} more", f"{len(rest):,}"), [], [], [numbers.integer(sum(map(network.free_parameters, rest)))]]
            )
        rows.append([[Strong("Total")], [], [], [numbers.integer(self.count)]])
        yield Table([say("Table"), say("Rows"), say("Free per row"), say("Parameters")], rows, "lrrr")

    def fields(self, options: Options) -> dict[str, object]:
        counts = {v: self.network.free_parameters(v) for v in tables.distinct(self.network, self.network.parents)}
        return {"count": self.count, "tables": counts, "full_joint": Fraction(self._full_joint())}

    @property
    def _has_few_factors(self) -> bool:
        return 1 < len(self.network.parents) <= _MOST_FACTORS

    def _factors(self) -> Math:
        return factorization.joint_of(self.network.model)

    def _exceptions(self) -> Iterator[Text]:
        """The tables that follow from a rule."""
        network = self.network
        noisy = [v for v in network.dag.order if isinstance(network.compact.get(v), NoisyOr)]
        for v in noisy[:_MOST_EXPLAINED]:
            own, whole = network.free_parameters(v), network.size(network.parents[v])
            leak = " and one for the leak" if own > len(network.parents[v]) else ""
            template = "The noisy-OR of {} needs only one number for each parent{}: {}, where a full table has {}."
            yield say(template, maths.Variable(v), leak, numbers.integer(own), numbers.integer(whole))
        if len(noisy) > _MOST_EXPLAINED:
            yield say("So it is with {}.", nodes(noisy[_MOST_EXPLAINED:]))
        if logical := network.dag.sorted(network.compact.keys() - set(noisy)):
            rule = agree(len(logical), "is fixed by its parents, and needs", "are fixed by their parents, and need")
            yield say("{} {} none.", nodes(logical), rule)

    def _full_joint(self) -> int:
        return self.network.size(self.network.parents) - 1

    def _product(self, nodes: Iterable[str]) -> Math:
        """Such as 2³ · 3."""
        sizes = Counter(len(self.network.states[v]) for v in nodes)
        powers = [
            Raised(Numeral(str(k)), Numeral(str(n))) if n > 1 else Numeral(str(k)) for k, n in sorted(sizes.items())
        ]
        return maths.joined(DOT, powers)


ABOUT = About("Counts the free parameters.", usage="parameters")


def ask(scope: Scope) -> Parameters:
    return Parameters(scope.network)

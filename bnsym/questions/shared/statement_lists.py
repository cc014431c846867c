"""Answers that are a list of independences, and the Markov properties, which have one for each node."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import ClassVar

from bnsym.answers.answer import Answer
from bnsym.answers.worked_question import Needs
from bnsym.document import maths
from bnsym.document.blocks import Block, Items, Text
from bnsym.document.findings import Finding, MarkovRule, MemberRanges
from bnsym.document.maths import Math, Variable
from bnsym.document.options import Options
from bnsym.document.wording import count, join, paragraph, say
from bnsym.explain import listing, member_patterns, separations
from bnsym.explain.figures import LARGEST_DRAWN, overview
from bnsym.explain.paths import blocked_rows
from bnsym.kernel.independence import Independence
from bnsym.limits import Limit
from bnsym.model.network import Network

NAMES = Limit(2_000_000, "names")  # in all the statements of a Markov property
_MOST_SPELLED_OUT = 6  # nodes, past which a column of candidates only repeats the long statements
_MOST_IN_A_SENTENCE, _MOST_NAMES = 8, 20  # statements, and the names in them all


class StatementList(Answer):
    kind = "independencies"
    statements: list[Independence]
    complete: bool

    def verdict_needs(self, options: Options) -> Needs:
        return None if self._is_short else "working"

    def fields(self, options: Options) -> dict[str, object]:
        return {"statements": [statement._asdict() for statement in self.statements], "complete": self.complete}

    def findings(self, options: Options) -> Iterable[Finding]:
        return self._shown(options)

    @property
    def _is_short(self) -> bool:
        if not self.complete or len(self.statements) > _MOST_IN_A_SENTENCE:
            return False
        return sum(len(part) for statement in self.statements for part in statement) <= _MOST_NAMES

    def _in_a_sentence(self) -> Text:
        """Semicolons part them, as they have commas of their own."""
        return join("; ", map(shown, self.statements))

    def _shown(self, options: Options) -> list[Independence]:
        return self.statements[: listing.ROWS["full"] if options.detail == "full" else LARGEST_DRAWN]

    def _one_by_one(self, options: Options) -> Iterator[Block]:
        some = self._shown(options)
        if some:
            yield Items([say("{}", shown(statement)) for statement in some])
        if len(some) < len(self.statements):
            yield paragraph("The list is cut short after {}.", count(len(some), "statement"))


class MarkovProperty(StatementList):
    """Given its parents, each node is independent of its other `candidates`."""

    candidates: ClassVar[str]
    abbreviation: ClassVar[str]  # of that word, in a formula
    verdict_stands_alone = True

    def __init__(self, network: Network, order: Sequence[str]) -> None:
        self.network, self.order = network, order
        self._covered = order[: NAMES.most // len(order)]
        self.complete = len(self._covered) == len(order)
        self.statements = []
        for place, v in enumerate(self._covered):
            parents = set(network.parents[v])
            if others := [u for u in self._candidates(place) if u not in parents]:
                self.statements.append(Independence([v], others, network.dag.sorted(parents)))

    def verdict(self, options: Options) -> Text:
        rule = f"Given its parents, each node is independent of its other {self.candidates}"
        if not self.complete:
            return say("{}. Only the first {} are covered.", rule, count(len(self._covered), "node"))
        if not self.statements:
            return say("There are none, as every two nodes share an edge.")
        if self._is_short and not self._has_a_table(options):
            return say("{}: {}.", rule, self._in_a_sentence())
        if reference := _said(MarkovRule(self.candidates), options):
            return say("We apply the rule of {} to each node.", reference)
        v, formula = separations.markov_formula(self.network, self.abbreviation)
        return say("{}: {} for each node {}.", rule, formula, v)

    def verdict_needs(self, options: Options) -> Needs:
        return "working" if self.statements and self._has_a_table(options) else super().verdict_needs(options)

    def findings(self, options: Options) -> Iterable[Finding]:
        yield from super().findings(options)
        if self.statements and not _said(MarkovRule(self.candidates), options):
            yield MarkovRule(self.candidates)
        if self._has_a_table(options) and self._patterns:
            yield MemberRanges()

    @cached_property
    def _patterns(self) -> list[Text]:
        return list(member_patterns.patterns(self.network, self.statements)) if self.network.families else []

    def _has_a_table(self, options: Options) -> bool:
        return options.detail != "brief" and len(self._covered) <= listing.ROWS[options.detail]

    def working(self, options: Options) -> Iterable[Block]:
        yield overview(self.network)
        if not self._has_a_table(options):
            yield from () if self._is_short else self._one_by_one(options)
        elif self.statements:
            header = ["Node", self.candidates.capitalize(), "Parents", "Statement"]
            rows = self._rows()
            if options.detail == "normal" and len(self.order) > _MOST_SPELLED_OUT:
                header, rows = [header[0], *header[2:]], ([node, *rest] for node, _, *rest in rows)
            yield from listing.table(header, rows, options)
            if self._patterns and _said(MemberRanges(), options):
                yield paragraph("In short, {}.", join(", and ", self._patterns))
            elif self._patterns:
                yield paragraph("In short, {}:", member_patterns.meaning_of_ranges(self.network, self.statements))
                yield Items(self._patterns)
        if options.detail == "full" and self.statements:
            yield paragraph("Each statement holds because every path is blocked:")
            rows = (row for claim in self.statements for row in blocked_rows(shown(claim), self.network.dag, claim))
            yield from listing.table(["Statement", "Path", "Why it is blocked"], rows, options)
            if self.complete:
                yield paragraph("Together they imply every other independence that the graph guarantees.")

    def _candidates(self, place: int) -> Sequence[str]:
        """Those of the node at this place in the order. Its parents are among them."""
        raise NotImplementedError

    def _rows(self) -> Iterator[listing.TableRow]:
        statements = {statement.x[0]: shown(statement) for statement in self.statements}
        for place, v in enumerate(self._covered):
            sets = map(maths.set_of, (self._candidates(place), self.network.parents[v]))
            yield [Variable(v), *sets, statements.get(v, "none")]


def _said(finding: Finding, options: Options) -> str:
    """Where, if it was. At full detail a solution stands by itself."""
    places = (reference for reference, earlier in options.earlier if earlier == finding)
    return "" if options.detail == "full" else next(places, "")


def shown(statement: Independence) -> Math:
    x, y, given = map(maths.in_natural_order, statement)
    return maths.independent(x, y, given)

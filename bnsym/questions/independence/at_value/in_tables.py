"""Answers at a particular value that are worked out in the declared tables, whether in numbers or in symbols."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property

from bnsym.answers import certificates
from bnsym.certificates.verify import OPERATIONS
from bnsym.document import maths, numbers
from bnsym.document.blocks import Block, Display, Text
from bnsym.document.maths import Math
from bnsym.document.options import Options
from bnsym.document.terms import show
from bnsym.document.wording import paragraph, say, series
from bnsym.errors import BnsymError
from bnsym.explain import listing, single_values
from bnsym.explain.independence import Account
from bnsym.explain.paths import group
from bnsym.explain.posterior.solution import PosteriorSolution
from bnsym.explain.values import is_printable, stated, symbols_of
from bnsym.graphs.separation import open_path
from bnsym.inference.posterior import Exact, Inference
from bnsym.inference.term_values import DeclaredValues
from bnsym.kernel.counterexample import Counterexample
from bnsym.kernel.effort import limited
from bnsym.kernel.evaluation import binding
from bnsym.kernel.records import ProofError
from bnsym.kernel.terms import P, State, Symbol, indices, substitute
from bnsym.model.network import Network
from bnsym.provers import dependence
from bnsym.provers.claims.in_tables import Evaluation
from bnsym.provers.claims.refutation import with_numbers
from bnsym.provers.claims.rounding import face_value
from bnsym.provers.contexts import free_states
from bnsym.provers.posterior import PosteriorProof
from bnsym.provers.witness import Witness
from bnsym.questions.independence.at_value.answer import AtValue, ValuedClaim, all_equal
from bnsym.terms.theta import Theta

_MOST_WORKED = 6  # probabilities
_MOST_NAMED = 8  # symbols


def decided(network: Network, claim: ValuedClaim) -> AtValue | None:
    """None if no table that matters has been given. The ends of an open path are tried before the whole sets."""
    walk = open_path(network.varying_dag, *claim.of_variables)
    linked = Inference(network, indices([*claim.x, *claim.y]), claim.given).nodes
    if walk is None or network.tables.keys().isdisjoint(linked):
        return None
    ends, values = Witness(network, walk), DeclaredValues(network)
    whole = (claim.x, claim.y) if ends.asked in claim.x else (claim.y, claim.x)
    for asked, told in dict.fromkeys([((ends.asked,), (ends.told,)), tuple(map(tuple, whole))]):
        groups = dependence.conditionals(network, asked, told, claim.given)
        for alike in sorted(groups, key=lambda alike: not _are_numbers(alike.values())):
            first, *others = alike
            for p in others:
                is_numeric = _are_numbers([alike[first], alike[p]])
                if alike[first] != alike[p] and (is_numeric or not values.are_equal(first, p, {})):
                    return Differing(network, claim, {first: alike[first], p: alike[p]})
    return Agreeing(network, claim, asked, told, groups)


class _InTables(AtValue):
    ground = "tables"

    def _paths(self, options: Options) -> Iterator[Block]:
        return Account(self.network, self._statement, options).paths(listed=False)

    def _open_path(self, options: Options) -> Text:
        return Account(self.network, self._statement, options).by_paths()

    def _worked(self, probabilities: Sequence[P], options: Options) -> list[Block]:
        """A line for each, if they are few and short."""
        if len(probabilities) > _MOST_WORKED:
            return []
        lines = [single_values.worked(self.network, p, options) for p in probabilities]
        return [Display(line) for line in lines if line] if all(lines) else []

    def _derived(self, p: P, options: Options) -> Iterator[Block]:
        """The whole elimination, where there is something to eliminate."""
        inference = Inference(self.network, p.event, p.given)
        if len(inference.nodes) > 1:
            yield paragraph("Here is how {} is found.", show(p))
            _, *blocks = PosteriorSolution(PosteriorProof(inference), options._replace(detail="normal")).whole()
            yield from blocks


class Agreeing(_InTables):
    holds = True

    def __init__(
        self,
        network: Network,
        claim: ValuedClaim,
        asked: Sequence[str],
        told: Sequence[str],
        groups: Sequence[Mapping[P, Exact]],
    ) -> None:
        super().__init__(network, claim)
        self._asked, self._told = group(asked), group(told)
        self._groups = [alike for alike in groups if len(alike) > 1]
        if len(asked) == 1:
            events = [(State(asked[0], state),) for state in free_states(network, asked[0])]
            self._groups = [alike for alike in self._groups if next(iter(alike)).event in events]
        self._has_impossible = any(len(alike) < network.size(told) for alike in groups)
        example = next(iter(groups[0]))
        self._certainty = P(example.given[: len(told)], example.given[len(told) :])

    def working(self, options: Options) -> Iterable[Block]:
        yield from self._paths(options)
        if options.detail == "brief":
            return
        probabilities = [p for alike in self._groups for p in alike] or [self._certainty]
        worked = self._worked(probabilities, options)
        yield paragraph("{} So it is the tables that make it hold, and not the graph.", self._open_path(options))
        yield from worked
        if not worked and not self._in_a_line(options):
            rows = ([self._line(alike, options)] for alike in self._groups)
            yield from listing.table([""], rows, options)
        if options.detail == "full" and not worked:
            yield from self._derived(probabilities[0], options)

    def certificate(self) -> dict[str, object] | None:
        return self._certificate_of_tables()

    def _reason(self, options: Options) -> Text:
        if not self._groups:
            template = "Given {}, only one value of {} is possible, so learning it tells nothing about {}."
            return say(template, self._condition, self._told, self._asked)
        each = "each possible value" if self._has_impossible else "every value"
        template = "Given {}, the distribution of {} is the same for {} of {}"
        text = say(template, self._condition, self._asked, each, self._told)
        line = self._in_a_line(options)
        return say("{}: {}.", text, line) if line else say("{}.", text)

    def _in_a_line(self, options: Options) -> Math | None:
        return self._line(self._groups[0], options) if len(self._groups) == 1 else None

    def _line(self, alike: Mapping[P, Exact], options: Options) -> Math:
        value = next(iter(alike.values()))
        return stated(all_equal(alike), value, options) if _is_readable(value) else all_equal(alike)


class Differing(_InTables):
    holds = False

    def __init__(self, network: Network, claim: ValuedClaim, contrast: Mapping[P, Exact]) -> None:
        super().__init__(network, claim)
        self._contrast = contrast
        self._in_numbers = _are_numbers(contrast.values())
        if not self._in_numbers and self._evaluation.symbols is None:
            fix = "The formulas differ, but no values were found at which they do. Give the symbols numbers."
            raise BnsymError("this independence cannot be decided in these symbols", fix)

    def working(self, options: Options) -> Iterable[Block]:
        yield from self._paths(options)
        if options.detail == "brief":
            return
        if worked := self._arithmetic(options):
            yield from (paragraph("In these tables,"), worked[0], paragraph("but"), worked[1])
        if not self._in_numbers:
            yield self._example(options)
        if options.detail == "full" and not worked:
            for p in self._contrast:
                yield from self._derived(p, options)

    def fields(self, options: Options) -> dict[str, object]:
        return super().fields(options) | {"counterexample": self._counterexample}

    def certificate(self) -> dict[str, object] | None:
        return certificates.of_model(self.network) if self._counterexample else None

    def _denial(self) -> str:
        return "No." if self._in_numbers else super()._denial()

    def _reason(self, options: Options) -> Text:
        if not self._is_stated:
            return say("{} The tables leave room for a dependence.", self._open_path(options))
        if self._arithmetic(options):
            return self._open_path(options)
        values = (stated(show(p), value, options) for p, value in self._contrast.items())
        return say("In these tables {}, but {}.", *values)

    def _arithmetic(self, options: Options) -> list[Block]:
        return self._worked(list(self._contrast), options) if self._is_stated and options.detail != "brief" else []

    @property
    def _is_stated(self) -> bool:
        return all(map(_is_readable, self._contrast.values()))

    def _example(self, options: Options) -> Block:
        example = self._evaluation.symbols or {}
        symbols = symbols_of(self._contrast.values())
        chosen = series(maths.row(show(_meaning(s)), maths.EQUALS, numbers.exact(example[s])) for s in symbols)
        if len(symbols) > _MOST_NAMED:
            chosen = say("suitable values of the {} unknowns", f"{len(symbols):,}")
        values = []
        for p, value in self._contrast.items():
            number = value if isinstance(value, Fraction) else face_value(with_numbers(value.term(), example))
            values.append(stated(show(p), number, options))
        if set(map(_meaning, symbols)) <= self._contrast.keys():
            return paragraph("For example, the tables allow {}, but {}.", *values)
        return paragraph("For example, take {}. Then {}, but {}.", chosen, *values)

    @cached_property
    def _evaluation(self) -> Evaluation:
        first, second = self._contrast
        return Evaluation(self.network, first, second, first)

    @cached_property
    def _counterexample(self) -> Counterexample | None:
        """The declared tables, unless they are too wide for `bnsym verify` to work through."""
        network, (left, right) = self.network, self._statement.sides
        left, right = (substitute(side, binding(self.values)) for side in (left, right))
        example = Evaluation(network, left, right, left).counterexample
        if example:
            with suppress(ProofError), limited(OPERATIONS // 2):
                return Counterexample(
                    network.model, example.tables, {**example.at, **self.values}, *self._statement.sides
                )
        return None


def _are_numbers(values: Iterable[Exact]) -> bool:
    return all(isinstance(value, Fraction) for value in values)


def _is_readable(value: Exact) -> bool:
    """Short, and with no θ for an entry that was left out."""
    return isinstance(value, Fraction) or (is_printable(value) and not any(isinstance(s, Theta) for s in value.symbols))


def _meaning(symbol: Symbol) -> P | Symbol:
    return symbol.entry if isinstance(symbol, Theta) else symbol

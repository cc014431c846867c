"""A posterior written out: what is dropped and why, the algebra, each factor's table, and the answer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property

from bnsym.algebra.inference import Exact, Row
from bnsym.derivation import tactics
from bnsym.derivation.arithmetic import Arithmetic, Cell, at
from bnsym.derivation.figures import draw
from bnsym.derivation.posterior_proof import MOST_NESTED, Named, PosteriorProof
from bnsym.derivation.working import Working
from bnsym.document import maths, numbers
from bnsym.document.blocks import Block, Display, Edge, Figure, Step, Steps, Table, Text
from bnsym.document.maths import ABOUT, EQUALS, Boxed, Math, Ratio, Variable
from bnsym.document.options import Options
from bnsym.document.terms import CONSTANT, show
from bnsym.document.wording import agree, count, join, nodes, paragraph, say, series
from bnsym.kernel.terms import Index, P, State, subterms
from bnsym.limits import LimitError
from bnsym.model import tables

_MOST_FACTORS = {"brief": 0, "normal": 8, "full": 40}  # that get their tables
_MOST_ENTRIES = {"brief": 8, "normal": 18, "full": 128}  # of a table that is printed
_MOST_ANSWERS = {"brief": 32, "normal": 64, "full": 1024}
_LONGEST_FORMULA = 150  # parts


class Solution:
    def __init__(self, proof: PosteriorProof, asked: Math, options: Options) -> None:
        self.proof, self.asked, self.options = proof, asked, options
        self.inference, self.network = proof.inference, proof.inference.network
        self.targets = [arg.var for arg in proof.event]
        self.ranging = [arg.var for arg in proof.do + proof.given + proof.event if isinstance(arg, Index)]

    def verdict(self) -> Text:
        rows = self._rows
        if rows is None or (len(rows) == 1 and not self._is_short(rows[0].value)):
            return say("{} is too long to read as one formula, so it is given below in named factors.", self.asked)
        if len(rows) > 8 or not all(self._is_short(row.value, 40) for row in rows[: len(rows) * (len(rows) > 1)]):
            return say("{} is a table of {}, given below.{}", self.asked, count(len(rows), "row"), self._likeliest())
        values = (self._equation(row) for row in rows)
        return say("{}.{}", series(values), self._likeliest())

    def blocks(self) -> Iterator[Block]:
        proof = self.proof
        yield self._figure()
        if remarks := join(" ", self._remarks()):
            yield paragraph("{}", remarks)
        if proof.bayes:
            first, last = (line.term for line in proof.bayes.derivation("full").lines)
            yield paragraph("By Bayes' rule,")
            yield Display(maths.row(show(first, do=proof.do), EQUALS, show(last, do=proof.do)))
        yield from self._elimination(proof.main, proof.top, self._top)
        if proof.evidence and proof.bottom:
            yield paragraph("The denominator goes the same way.")
            yield from self._elimination(proof.evidence, proof.bottom, self._bottom)
        yield from self._whole_table() if self.ranging else self._single_event()
        if not self.inference.is_numeric:
            yield from self._symbols()

    @cached_property
    def _rows(self) -> list[Row] | None:
        try:
            return self.inference.rows
        except LimitError:
            return None

    @cached_property
    def _top(self) -> Arithmetic:
        return Arithmetic(self.network, self.proof.top, self.options.digits)

    @cached_property
    def _bottom(self) -> Arithmetic:
        return Arithmetic(self.network, self.proof.bottom or self.proof.top, self.options.digits)

    def _figure(self) -> Figure:
        observed = [arg.var for arg in self.proof.do + self.proof.given]
        figure = draw(self.network, asked=self.targets, observed=observed, focus=reversed(self.inference.nodes))
        forced = self.inference.forced
        if not any(edge.head in forced for edge in figure.edges):
            return figure
        edges = [Edge(edge.tail, edge.head, "dashed") if edge.head in forced else edge for edge in figure.edges]
        return figure._replace(edges=edges, caption=["Dashed edges are cut. ", *figure.caption])

    def _remarks(self) -> Iterator[Text]:
        inference, dag = self.inference, self.proof.dag
        if forced := [arg.var for arg in self.proof.do]:
            its = agree(len(forced), "it, and takes its table", "them, and takes their tables")
            yield say("Setting {} cuts the edges into {} out of the product.", nodes(forced), its)
        if tactics.is_entry(self.proof.question, self.network.dag) and not forced:
            yield say("This is read from the table of {}.", Variable(self.targets[0]))
            return
        relevant = inference.ancestors([*self.targets, *inference.observed, *forced])
        if barren := [v for v in dag.order if v not in relevant]:
            template = agree(
                len(barren),
                "{} is barren: neither it nor any descendant is asked about or observed, so its table sums to one.",
                "{} are barren: neither they nor their descendants are asked about or observed, so they sum to one.",
            )
            yield say(template, nodes(barren, most=6))
        used = {u for v in inference.nodes for u in (v, *dag.parents[v])}
        if idle := [v for v in inference.observed if v not in used]:
            separation = maths.independent(self.targets, idle, [v for v in (*forced, *inference.observed) if v in used])
            yield say("The evidence on {} is irrelevant, as {}; it cancels.", nodes(idle, most=6), separation)
        if buckets := inference.numerator.buckets:
            order = join(", ", (Variable(bucket.var) for bucket in buckets))
            order = say("in the order {}", order) if 1 < len(buckets) <= 12 else order
            order = (
                say("{}, starting with {}", count(len(buckets), "variable"), order[:5]) if len(buckets) > 12 else order
            )
            largest = max(self.network.size(bucket.scope) for bucket in buckets)
            which = "the largest new factor" if len(buckets) > 1 else "the new factor"
            yield say("We eliminate {}; {} has {}.", order, which, count(largest, "entry", "entries"))

    def _elimination(self, working: Working, named: Named, arithmetic: Arithmetic) -> Iterator[Block]:
        detail = self.options.detail
        if working is self.proof.main:
            yield from tactics.constant_blocks(
                working, say("the factors that cancel, as they do not involve {}", nodes(self.targets, "or"))
            )
        steps = working.steps(detail)
        if steps.steps:
            yield steps._replace(start=show(working.start, do=self.proof.do))
        buckets, definitions = named.elimination.buckets, named.definitions
        if len(buckets) > _MOST_FACTORS[detail]:
            if len(buckets) > MOST_NESTED:
                yield from self._summary(named)
            if self.inference.is_numeric or len(buckets) > _MOST_FACTORS["full"]:
                return
        for n, (bucket, definition) in enumerate(zip(buckets, definitions)):
            if _MOST_FACTORS[detail] >= len(buckets) > MOST_NESTED:
                yield Display(maths.row(show(definition.call), EQUALS, show(definition.body)))
            size = self.network.size(bucket.scope)
            if size <= _MOST_ENTRIES[detail]:
                yield arithmetic.table(n)
            else:
                yield paragraph("{} has {}, too many to print.", show(definition.call), count(size, "entry", "entries"))

    def _summary(self, named: Named) -> Iterator[Block]:
        """What each step makes, without its arithmetic. A formula in these names needs every one of them."""
        rows: list[list[Text]] = [
            [[maths.row(show(d.call), EQUALS, show(d.body))], [f"{self.network.size(bucket.scope):,}"]]
            for d, bucket in zip(named.definitions, named.elimination.buckets)
        ]
        if len(rows) > 16 and self.options.detail != "full":
            rows[8:-4] = [[say("({} more; full detail lists them)", f"{len(rows) - 12:,}"), []]]
        yield Table([say("New factor"), say("Entries")], rows, "lr")

    def _single_event(self) -> Iterator[Block]:
        proof, setting = self.proof, {arg.var: arg.state for arg in self.proof.event if isinstance(arg, State)}
        share, steps = self._top.remaining(setting), []
        if proof.ratio:
            steps.append(
                Step(
                    show(proof.ratio.term()), say("{} cancels", maths.Function(CONSTANT)) if self._has_constant else []
                )
            )
        elif proof.top.definitions:
            steps.append(Step(show(proof.main.term()), []))
        if self.inference.normalizes:
            whole = self._whole({})
            steps.append(_step(Ratio(share.math, whole.math), share, whole))
            above, below = self._top.settled(share), self._top.settled(whole)
            if share.value is not None and whole.value is not None and not (share.bare and whole.bare):
                steps.append(_step(Ratio(above.math, below.math), above, below))
        elif not share.bare:
            steps.append(_step(share.math, share))
        rounded = any(step.sign == ABOUT for step in steps)
        value = self._rows[0].value if self._rows else None
        if value is not None and self._is_short(value):
            answer = self._result(value)
            steps = [step for step in steps if step.math != answer]
            if rounded and isinstance(value, Fraction):
                yield Steps(self.asked, [*steps, Step(numbers.rounded(value, self.options.digits).math, [], ABOUT)])
                yield paragraph("With nothing rounded on the way,")
                steps = []
            steps.append(Step(Boxed(answer), []))
        if len(steps) == 1:
            yield Display(maths.row(self.asked, steps[0].sign, steps[0].math))
        elif steps:
            yield Steps(self.asked, steps)

    def _whole(self, condition: dict[str, str]) -> Cell:
        """The denominator, for one setting of the conditions that range."""
        if not self.inference.by_sum:
            return self._bottom.remaining(condition)
        top = self._top
        return top.total([top.remaining(condition | setting) for setting in top.settings(self.targets)])

    def _whole_table(self) -> Iterator[Block]:
        proof, top, rows = self.proof, self._top, self._rows
        kept, most = list(proof.top.elimination.kept), _MOST_ANSWERS[self.options.detail]
        conditions = [v for v in kept if v not in self.targets]
        small = self.network.size(kept) <= min(most, 2 * _MOST_ENTRIES[self.options.detail])
        if proof.ratio:
            yield Display(maths.row(show(proof.question, do=proof.do), EQUALS, show(proof.ratio.term())))
        if small and len(proof.top.elimination.remaining) > 1:
            yield top.tabulate(kept, show(proof.top.product), [(s, top.remaining(s)) for s in top.settings(kept)])
        if rows is None:
            return
        best = self._best_rows()
        header: list[Text] = [*([Index(v)] for v in self.ranging), [show(proof.question, do=proof.do)]]
        body = []
        for row in rows[:most]:
            setting = row.given | row.event
            cell: list[Math] = [maths.Words("undefined") if row.value is None else self._result(row.value)]
            if row.value is not None and small and self.inference.normalizes:
                cell = self._divided(setting, {v: setting[v] for v in conditions}, row.value)
            elif row.value is not None and not self._is_short(row.value):
                cell = [show(at((proof.ratio or proof.main).term(), setting))]
            mark: list[Text] = [say("most likely") if row in best else []] if best else []
            body.append([*([State(v, setting[v])] for v in self.ranging), [maths.Row(cell)], *mark])
        yield Table(header + [[]] * bool(best), body, "c" * len(self.ranging) + "l" * (1 + bool(best)))
        if len(rows) > most:
            yield paragraph("Those are the first {} of {} rows; the JSON has them all.", str(most), f"{len(rows):,}")
        if any(row.value is None for row in rows):
            yield paragraph("A row is undefined where its condition has probability zero.")

    def _divided(self, setting: dict[str, str], condition: dict[str, str], value: Exact) -> list[Math]:
        """One row's normalization: its share over the sum, and the result."""
        top = self._top
        if not isinstance(value, Fraction) and self._is_short(value):
            return [self._result(value)]
        share, whole = top.settled(top.remaining(setting)), self._whole(condition)
        if self.inference.by_sum and self.network.size(self.targets) <= 4:
            whole = top.total([top.settled(top.remaining(condition | s)) for s in top.settings(self.targets)])
        else:
            whole = top.settled(whole)
        step = _step(Ratio(share.math, whole.math), share, whole)
        return [step.math, step.sign, self._result(value)] if self._is_short(value) else [step.math]

    def _symbols(self) -> Iterator[Block]:
        entries = (
            entry for v in self.inference.nodes for entry in tables.row(self.network, v, next(self.network.keys(v)))
        )
        thetas = [e for e in entries if isinstance(e, maths.Symbol) and e.entry]
        if thetas:
            example = max(thetas[:4], key=lambda theta: len(theta.entry.given if theta.entry else ()) == 1)
            meaning = maths.row(example, EQUALS, show(example.entry or example))
            yield paragraph("Each θ is the table entry that its subscript names, as in {}.", meaning)
        if self.proof.given:
            evidence = maths.row(
                show(P(self.proof.given, self.proof.do), do=self.proof.do), maths.GREATER, maths.Numeral("0")
            )
            yield paragraph("The formula holds wherever {}.", evidence)

    @property
    def _has_constant(self) -> bool:
        return any(definition.name == CONSTANT for definition in self.proof.main.definitions)

    def _equation(self, row: Row) -> Text:
        event, given, do = (
            [State(a.var, (row.given | row.event)[a.var]) for a in args]
            for args in (self.proof.event, self.proof.given, self.proof.do)
        )
        p = maths.Probability(maths.abridged(event), maths.abridged(given), do)
        return (
            say("{} is undefined", p) if row.value is None else say("{}", maths.row(p, EQUALS, self._result(row.value)))
        )

    def _best_rows(self) -> Sequence[Row]:
        """The most likely setting of the targets under each condition, where the numbers single one out."""
        by_condition: dict[tuple[str, ...], list[tuple[Fraction, Row]]] = {}
        for row in self._rows or ():
            if isinstance(row.value, Fraction):
                by_condition.setdefault(tuple(row.given.values()), []).append((row.value, row))
            elif row.value is not None:
                return []
        best = []
        for rows in by_condition.values():
            highest = max(value for value, _ in rows)
            winners = [row for value, row in rows if value == highest]
            best += winners if len(winners) < len(rows) else []
        return best

    def _likeliest(self) -> Text:
        best = self._best_rows()
        if len(best) != 1 or any(isinstance(arg, Index) for arg in self.proof.question.given):
            return []
        return say(
            " The most likely is {}.", maths.joined(maths.COMMA, (State(*pair) for pair in best[0].event.items()))
        )

    def _result(self, value: Exact) -> Math:
        return numbers.result(value, self.options.digits) if isinstance(value, Fraction) else show(value.term())

    def _is_short(self, value: Exact | None, most: int = _LONGEST_FORMULA) -> bool:
        if value is None or isinstance(value, Fraction):
            return True
        return len(value.top) + len(value.bottom) <= 5000 and sum(1 for _ in subterms(value.term())) <= most


def _step(math: Math, *cells: Cell) -> Step:
    return Step(math, [], EQUALS if all(cell.exact for cell in cells) else ABOUT)

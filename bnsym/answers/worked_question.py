"""What a sheet needs of each question on it: its wording, its verdict, its working and its JSON."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, ClassVar, Literal

from bnsym.answers.outline import SheetPart
from bnsym.document.blocks import Block, Inline, Section, Text, Vocabulary
from bnsym.document.findings import Finding
from bnsym.document.options import Detail, Options
from bnsym.document.wording import continued, say
from bnsym.kernel.terms import Definition
from bnsym.model import learnt_rows
from bnsym.model.network import Network

if TYPE_CHECKING:
    from bnsym.language.parser import Source

Needs = Literal["last table", "working"] | None


class WorkedQuestion:
    """A subclass works out its result when it is made, and its proof, text and figures only when they are asked for."""

    kind: ClassVar[str]  # as in the JSON
    uses_tables = False  # whether a reader needs the network's tables to solve it
    unused_tables: Collection[str] = ()  # the nodes whose open entries need no θ for it
    uses_states = False  # whether its result depends on how many states each node has
    numbers_need_tables = False  # whether a handout states the tables as soon as the question has a number in it
    tables_are_an_aside = False  # whether the graph answers it, and the tables can only add a remark
    verdict_stands_alone = False  # whether it reads well after any wording of the question
    keeps_its_figure = False  # whether the marks on it are the working, so that the exercise's figure will not do
    says_if_binary = False  # whether, under a lecturer's wording, the verdict says that every node has two states
    is_exercise = True  # if not, it only shows its network, and has no number
    shows_another_network = False
    states_its_network = False  # whether the question alone says what the graph is
    has_graph = True  # if not, its network only lists the variables
    failed = False  # whether it refutes something that was claimed
    caveat: Sequence[Inline] = ()  # on how the question was taken; it follows the verdict
    notes: Sequence[str] = ()  # on how its input was read
    source: Source | None = None
    part = SheetPart()
    detail: Detail | None = None  # as its sheet set it
    network: Network
    learnt: Network | None = None  # for the questions that follow, if it estimates tables

    def question(self) -> Text:
        """As an exercise: it must give nothing away."""
        raise NotImplementedError

    def verdict(self, options: Options) -> Text:
        """The short answer."""
        raise NotImplementedError

    def full_verdict(self, options: Options) -> Text:
        verdict = self.verdict(options)
        if not self.learnt and self.is_exercise and self.network.derived(learnt_rows.nodes):
            from bnsym.explain import undefined_rows

            verdict = undefined_rows.told(self.network, verdict, lambda: list(self.working(options)))
        return [*verdict, " ", *self.caveat] if self.caveat else verdict

    def verdict_needs(self, options: Options) -> Needs:
        """What holds the answer, where the verdict only says that there is one."""
        return None

    def working(self, options: Options) -> Iterable[Block]:
        """The solution that follows the verdict. A figure comes first."""
        raise NotImplementedError

    def fields(self, options: Options) -> dict[str, object]:
        """For the JSON. Values may be plain data, fractions, terms, derivations and counterexamples."""
        raise NotImplementedError

    def findings(self, options: Options) -> Iterable[Finding]:
        """What its solution shows that a later one may cite."""
        return ()

    def named_factors(self) -> Sequence[Definition]:
        """What its solution calls f₁, f₂ and so on, which a later claim may call so too."""
        return ()

    def certificate(self) -> dict[str, object] | None:
        """What `bnsym verify` needs to replay its proof or its counterexample, if it has one."""
        return None

    def premises(self) -> Iterable[Block]:
        """What an exercise has to state besides its network."""
        return ()

    def cases(self) -> Sequence[Block]:
        """The data that it uses. A sheet states them before the first question that does."""
        return ()

    def vocabulary(self) -> Vocabulary:
        return self.network.of_graph(vocabulary)

    def if_binary(self, sentence: Text) -> Text:
        """A count that depends on the states, which the lecturer's own words may not have asked for."""
        return say("With binary nodes, {}", continued(sentence)) if self.counts_as_binary else sentence

    @property
    def counts_as_binary(self) -> bool:
        is_worded = self.says_if_binary and bool(self.part.wording)
        return is_worded and all(len(states) == 2 for states in self.network.states.values())

    def own_options(self, options: Options) -> Options:
        if self.detail and not options.overrides_detail:
            return options._replace(detail=self.detail)
        return options

    def section(self, options: Options) -> Section:
        with self.blamed():
            if options.questions_only:
                return Section(self.vocabulary(), list(self.premises()), self.question())
            return Section(self.vocabulary(), list(self.working(options)), self.question(), self.full_verdict(options))

    def blamed(self) -> AbstractContextManager[None]:
        """A limit may be met only when the solution is written; the error still points at the question."""
        return self.source.blamed() if self.source else nullcontext()


def vocabulary(network: Network) -> Vocabulary:
    return Vocabulary(dict(network.states), dict(network.labels))

"""What every question gives back."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from bnsym.document.blocks import Block, Section, Text, Vocabulary
from bnsym.document.options import Options
from bnsym.language.statements import Independence
from bnsym.model.network import Network

if TYPE_CHECKING:
    from bnsym.language.parser import Source


class Scope(NamedTuple):
    """What a question is asked of."""

    network: Network
    networks: Mapping[str, Network] = {}  # earlier ones, by name
    assumptions: tuple[Independence, ...] = ()
    positive: bool = False  # whether the distribution is assumed to be


class Answer:
    """A subclass works out its result when it is made, and its proof, text and figures only when they are asked for.

    A module of questions has `ask(statement, scope)`, which returns an answer or a list of them.
    """

    kind: ClassVar[str]  # as in the JSON
    uses_tables = False  # whether a reader needs the network's tables to solve it
    failed = False  # whether it refutes something that was claimed
    source: Source | None = None
    network: Network

    def question(self) -> Text:
        """As an exercise: it must give nothing away."""
        raise NotImplementedError

    def verdict(self, options: Options) -> Text:
        """The short answer, complete on its own."""
        raise NotImplementedError

    def working(self, options: Options) -> Iterable[Block]:
        """The solution that follows the verdict. A figure comes first."""
        raise NotImplementedError

    def fields(self, options: Options) -> dict[str, object]:
        """For the JSON. Values may be plain data, fractions, terms, derivations and counterexamples."""
        raise NotImplementedError

    def premises(self) -> Iterable[Block]:
        """What an exercise has to state besides its network."""
        return ()

    def vocabulary(self) -> Vocabulary:
        return self.network.derived(vocabulary)

    def section(self, options: Options) -> Section:
        with self.blamed():
            if options.questions_only:
                return Section(self.vocabulary(), list(self.premises()), self.question())
            return Section(self.vocabulary(), list(self.working(options)), self.question(), self.verdict(options))

    def blamed(self) -> AbstractContextManager[None]:
        """A limit may be met only when the solution is written; the error still points at the question."""
        return self.source.blamed() if self.source else nullcontext()

    def to(self, format: str, **options: Any) -> Any:
        """The solution as text, latex, markdown, html or json, or the bytes of a pdf."""
        from bnsym.derivation.sheet import Sheet

        return Sheet("", [self]).to(format, Options(**options))

    def __str__(self) -> str:
        return str(self.to("text", first_number=0))


def vocabulary(network: Network) -> Vocabulary:
    return Vocabulary(network.states, network.labels)

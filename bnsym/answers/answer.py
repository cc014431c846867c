"""What every question gives back."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from bnsym.answers.sheet import Sheet
from bnsym.answers.worked_question import WorkedQuestion
from bnsym.document.blocks import Document, Paragraph, Section
from bnsym.document.options import Options, with_detail
from bnsym.errors import BnsymError, did_you_mean, listed
from bnsym.kernel.independence import Independence
from bnsym.model.events import PartialEvidence
from bnsym.model.network import Network

if TYPE_CHECKING:
    from bnsym.formats.case_tables import CaseTable
    from bnsym.language.family_editor import FamilyRecipe

_RANGES = {"digits": (1, 1000), "width": (20, 2000), "height": (100, 2000), "first_number": (0, 1_000_000)}
_SET_BY_BNSYM = ("earlier", "overrides_detail")


class Scope(NamedTuple):
    """What a question is asked of."""

    network: Network
    earlier: "Scope | None" = None  # that of the last network before it that has a name
    assumptions: tuple[Independence, ...] = ()
    positive: bool = False  # whether the distribution is assumed to be
    recipe: "FamilyRecipe | None" = None  # how a network with families is built at another size
    data: "CaseTable | None" = None  # the latest cases, which outlast their network
    evidence: tuple[PartialEvidence, ...] = ()  # the events that were observed, and the likelihoods
    stand_ins: frozenset[str] = frozenset()  # the nodes that were added to stand for such evidence

    @property
    def networks(self) -> dict[str, Network]:
        """The earlier ones, by name."""
        found, scope = [], self.earlier
        while scope:
            found.append(scope.network)
            scope = scope.earlier
        return {network.name: network for network in reversed(found)}

    @property
    def assumes(self) -> bool:
        """Whether questions are answered from what was assumed, and not from a graph."""
        return self.positive or bool(self.assumptions)


class About(NamedTuple):
    """What the rest of bnsym knows of a kind of question. Each module in `questions` has one, named ABOUT."""

    summary: str
    usage: str  # one well-formed use, which a syntax error quotes
    setup: str = "A -> B -> C"  # what comes before the example in its help
    example: str = ""  # if its help should show something other than the usage
    methods: tuple[str, ...] = ()  # that may follow `by`; `ask` then gets one as its `method`
    takes_any_evidence: bool = False  # an event or a likelihood, which reaches `ask` as one more observed node
    needs_network: bool = True
    works_under_assume: bool = False
    works_undirected: bool = False  # if not, `questions/undirected` answers in its place, or refuses
    works_at_every_size: bool = False  # if not, a module in `every_size` answers it while a size is open
    depends_on_evidence: bool = False  # if so, and it has no condition, it says that observations were not used


class Displayed:
    """Writes itself in any format, and shows itself in a notebook."""

    def sheet(self) -> Sheet:
        raise NotImplementedError

    def to(self, format: str, **options: Any) -> Any:
        """The solution as text, latex, markdown, html or json, or the bytes of a pdf."""
        return self.sheet().to(format, checked_options(options))

    def __str__(self) -> str:
        return str(self.to("text", first_number=0))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self).rstrip())

    def _repr_html_(self) -> str:
        return str(self.to("html", fragment=True, first_number=0))

    def _repr_markdown_(self) -> str:
        return str(self.to("markdown", fragment=True, first_number=0))


class Answer(WorkedQuestion, Displayed):
    """A worked question that can be shown by itself, as a sheet of one."""

    def sheet(self) -> Sheet:
        return Sheet("", [self])

    def __repr__(self) -> str:
        from bnsym.render import render

        options = Options(width=10_000)
        try:
            verdict = self.full_verdict(options)
        except BnsymError as error:
            verdict = [error.cause]
        section = Section(self.vocabulary(), [Paragraph([*self.question(), " ", *verdict])])
        sentences, *legend = render(Document("", [section]), "text", options).splitlines()
        words = " ".join([sentences, *(f"({line})" for line in legend if line)]).split()
        return f"<{type(self).__name__.removesuffix('Answer')}: {' '.join(words)}>"


def checked_options(given: Mapping[str, Any]) -> Options:
    """From the keyword arguments of Python code."""
    defaults = {key: value for key, value in Options._field_defaults.items() if key not in _SET_BY_BNSYM}
    for key, value in given.items():
        if key not in defaults:
            raise BnsymError(
                f"there is no option {key}", did_you_mean(key, defaults) or f"There are {listed(defaults)}."
            )
        if key in _RANGES and value != defaults[key]:
            least, most = _RANGES[key]
            if not isinstance(value, int | float if key in ("width", "height") else int) or not least <= value <= most:
                raise BnsymError(f"{key} cannot be {value!r}", f"Give a whole number from {least} to {most:,}.")
    words = given.get("notation", ())
    words = " ".join(map(str, words)) if isinstance(words, list | tuple) else str(words)
    return with_detail(Options(**given), given.get("detail"))._replace(notation=tuple(words.replace(",", " ").split()))

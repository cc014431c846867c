"""Statements as they were typed. No name in them has been looked up yet."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, NamedTuple, TypeAlias

from bnsym.kernel.families import Span
from bnsym.kernel.independence import Independence
from bnsym.kernel.records import node
from bnsym.kernel.terms import Symbol, Term, Value
from bnsym.model.events import Compound

Names: TypeAlias = tuple[str, ...]
Loops: TypeAlias = tuple[tuple[str, Span], ...]  # for t in 2..n


class Indexed(str):
    """A name such as H[t-1] or V[1..t]. In quotes it would be an ordinary one."""


class RaisedC(str):
    """The c of A^c, which is the complement unless it is a state."""


class StateList(str):
    """The state of each node of a range, as in V[1..3] = (true, true, false)."""

    states: Sequence[str]
    repeats: bool  # it ends with dots

    @classmethod
    def of(cls, states: Sequence[str], repeats: bool = False) -> "StateList":
        listed = cls(f"({', '.join(states)})")
        listed.states, listed.repeats = states, repeats
        return listed


@node
class Mention(NamedTuple):
    """A, A=low, +A or ~A: the state is None, a name, True or False.

    In G != low, or A or B, it is a compound of further mentions, and the name is the first of theirs.
    """

    name: str
    state: str | bool | Compound | None = None


@node
class TypedProbability(NamedTuple):
    event: tuple[Mention, ...]
    given: tuple[Mention, ...] = ()
    do: tuple[Mention, ...] = ()


@node
class TypedSum(NamedTuple):
    names: Names
    body: "Expression"


@dataclass(frozen=True)
class ProductHead:
    """It is no tuple, so that nothing that walks a statement takes its letter for a node."""

    letter: str
    span: Span


@node
class TypedProduct(NamedTuple):
    head: ProductHead
    body: "Expression"


@node
class Operation(NamedTuple):
    """− has one operand, / and ^ have two, and + and * have any number. <> makes a vector of its operands."""

    operator: Literal["+", "-", "*", "/", "^", "<>"]
    operands: "tuple[Expression, ...]"


@node
class NamedFactor(NamedTuple):
    """f₁(b, a). Where nothing defines it, f(q) is `otherwise`: the symbol f times q."""

    name: str
    arguments: tuple[Mention, ...] = ()
    otherwise: "Expression | None" = None


@node
class NamedPart(NamedTuple):
    """A part of a term, with the name that a brace gives it."""

    body: "Expression"
    label: NamedFactor


Expression: TypeAlias = Value | Symbol | TypedProbability | TypedSum | TypedProduct | Operation


class SideBySide(Operation):
    """The product below the line in a/b c, which has no brackets of its own. It equals one that has."""

    def __eq__(self, other: object) -> bool:
        return Operation(*self) == other

    def __hash__(self) -> int:
        return hash(Operation(*self))


@node
class TypedStep(NamedTuple):
    """A step of a check, if it says more than that it equals the term before."""

    expression: Expression
    proportional: bool  # its sign is ∝
    restated: bool  # its line repeats the left side of the check
    about: Names = ()  # the subscript of ∝


@node
class ProseLine(NamedTuple):
    text: str
    key_only: bool = False  # after >>


@node
class NewExercise(NamedTuple):
    title: str = ""


@node
class NewPart(NamedTuple):
    """What is said of the next question."""

    marks: Fraction | None = None
    wording: str = ""
    opening: str = ""  # of its solution, from prose after >> that stands between the two


@node
class SetDetail(NamedTuple):
    level: str


@node
class Title(NamedTuple):
    text: str


@node
class SetNotation(NamedTuple):
    words: Names


@node
class NewNetwork(NamedTuple):
    name: str


@node
class Load(NamedTuple):
    path: str


@node
class AddGraph(NamedTuple):
    """Nodes and edges to add, from arrows, `node` or `factors`."""

    nodes: Names
    edges: tuple[tuple[str, str], ...] = ()
    confounded: tuple[tuple[str, str], ...] = ()  # the pairs that <-> joins
    is_whole: bool = False  # from P(A, B) = P(A) P(B | A), which might be a question that lacks its ?
    lines: tuple[tuple[str, str], ...] = ()  # the pairs that -- joins
    over: Loops = ()


@node
class SetPotential(NamedTuple):
    name: str
    scope: Names
    values: tuple[Expression, ...]  # none, if it is left open


@node
class Hidden(NamedTuple):
    nodes: Names


@node
class Reveal(NamedTuple):
    """`remove hidden U`."""

    nodes: Names


@node
class SetStates(NamedTuple):
    node: str
    states: Names


@node
class SharedStates(NamedTuple):
    """The same states for several nodes."""

    nodes: Names
    states: Names


@node
class SetLabel(NamedTuple):
    node: str
    label: str


@node
class SetPosition(NamedTuple):
    node: str
    x: Expression
    y: Expression


@node
class SetEntry(NamedTuple):
    """One value for an entry, or several for a whole row."""

    probability: TypedProbability
    values: tuple[Expression, ...]
    over: Loops = ()


@node
class Let(NamedTuple):
    """A size with no value is open again."""

    sizes: tuple[tuple[str, int | None], ...]


@node
class Share(NamedTuple):
    nodes: Names


@node
class SetNoisyOr(NamedTuple):
    probability: TypedProbability
    strengths: tuple[Expression, ...]
    leak: Expression | None = None


@node
class SetLogical(NamedTuple):
    """C = A and not B."""

    node: str
    event: Mention
    graph: AddGraph  # an edge from each node in the event


@node
class PastedRow(NamedTuple):
    cells: tuple[str, ...]
    text: str  # as it stands in the sheet


@node
class PastedTables(NamedTuple):
    """One table, or several side by side. The first row of each has its headings."""

    tables: tuple[tuple[PastedRow, ...], ...]


@node
class DataFile(NamedTuple):
    path: str


@node
class PastedData(NamedTuple):
    """The table of cases under the word data, which may be cut into several that stand side by side."""

    tables: tuple[tuple[PastedRow, ...], ...]


@node
class Assume(NamedTuple):
    """With no independence, it assumes that the distribution is positive."""

    independence: Independence | None


@node
class Observe(NamedTuple):
    mentions: tuple[Mention, ...]


@node
class SetLikelihood(NamedTuple):
    node: str
    values: tuple[Expression, ...]


@node
class Forget(NamedTuple):
    nodes: Names


@node
class Remove(NamedTuple):
    """The edges or, if there are none, the nodes."""

    graph: AddGraph


@node
class Undo(NamedTuple):
    pass


@node
class GivenNodes(NamedTuple):
    """The nodes behind the bar in a question about the graph. What is observed joins them."""

    names: Names


@node
class IndependenceAtValue(NamedTuple):
    """At least one of the given nodes has a state."""

    x: Names
    y: Names
    given: tuple[Mention, ...]


@node
class TableEntries(NamedTuple):
    """A probability that names entries of a table, so that what is observed does not join it."""

    event: tuple[Mention, ...]
    given: tuple[Mention, ...]
    do: tuple[Mention, ...]


@node
class TypedSampling(NamedTuple):
    """What follows a method of sampling."""

    start: tuple[Mention, ...] = ()
    order: Names = ()
    numbers: tuple[Term, ...] = ()
    samples: int | None = None  # how many to draw from the seed
    seed: int = 0
    from_data: bool = False  # whether the rows of `data` are the samples


@node
class EarlierNetwork(NamedTuple):
    name: str


@node
class Question(NamedTuple):
    """`name` is that of the module that answers it, and `parts` are what its line in the grammar holds."""

    name: str
    parts: tuple[Any, ...] = ()
    method: str = ""  # what follows `by`

    @property
    def changes_tables(self) -> bool:
        """If so, it takes effect even where questions are passed over."""
        return self.name == "learn"


Data: TypeAlias = DataFile | PastedData
TypedEdit: TypeAlias = (
    AddGraph | Hidden | Reveal | SetStates | SetLabel | SetPosition | SetEntry | Remove | SetPotential
    | SetNoisyOr | SetLogical
)  # fmt: skip
Observation: TypeAlias = Observe | SetLikelihood | Forget
Edit: TypeAlias = TypedEdit | Let | Share | PastedTables | SharedStates
Presentation: TypeAlias = ProseLine | Title | NewExercise | NewPart | SetDetail  # it changes no result
Statement: TypeAlias = (
    Presentation | SetNotation | NewNetwork | Load | Data | Assume | Observation | Undo | Edit | Question
)

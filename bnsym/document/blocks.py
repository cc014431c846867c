"""A solution is a short list of blocks. A renderer knows these and nothing of Bayesian networks."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

from bnsym.document.drawing.axes import Axis
from bnsym.document.maths import EQUALS, Math, Sign
from bnsym.kernel.records import node


@node
class Strong(NamedTuple):
    text: str


@node
class Code(NamedTuple):
    text: str


@node
class Trio(NamedTuple):
    """The course's own word for a kind of trio, or for the node at which two arrows meet. It follows "a"."""

    kind: Literal["chain", "fork", "collider", "collider_node"]


Inline: TypeAlias = str | Strong | Code | Trio | Math  # a str is always plain text, whoever wrote it
Text: TypeAlias = list[Inline]


@node
class Paragraph(NamedTuple):
    text: Text


@node
class Subheading(NamedTuple):
    text: Text


@node
class Items(NamedTuple):
    items: Sequence[Text]
    numbered: bool = False


@node
class Display(NamedTuple):
    """A formula on a line of its own."""

    math: Math


@node
class Step(NamedTuple):
    math: Math
    reason: Text
    sign: Sign = EQUALS


@node
class Steps(NamedTuple):
    """start = step = step, aligned, each with its reason. `qed` closes a proof."""

    start: Math
    steps: Sequence[Step]
    qed: bool = False


@node
class Table(NamedTuple):
    """`align` has l, c or r for each column. Cells in l columns may wrap. A header of empty cells is left out."""

    header: Sequence[Text]
    rows: Sequence[Sequence[Text]]
    align: str


@node
class Edge(NamedTuple):
    tail: str
    head: str
    style: Literal["plain", "highlighted", "dashed", "elided"] = "plain"  # elided: a stretch that is not drawn
    directed: bool = True


@node
class NumberedArrow(NamedTuple):
    """Beside the edge between two nodes: a message that is sent along it."""

    tail: str
    head: str
    number: int


@node
class Plate(NamedTuple):
    """A box round the nodes that are repeated. The figure's label for its name says for which values."""

    name: str
    nodes: Sequence[str]


@node
class Figure(NamedTuple):
    nodes: Sequence[str]
    edges: Sequence[Edge]
    observed: Collection[str] = ()  # shaded
    asked: Collection[str] = ()  # drawn bold
    blocking: Collection[str] = ()  # marked as where a path stops
    outlined: Collection[str] = ()  # a blanket
    pinned: Mapping[str, tuple[float, float]] = {}
    caption: Sequence[Inline] = ()
    hidden: Collection[str] = ()  # cannot be observed: drawn with a dashed rim
    part_of: "Figure | None" = None  # a figure with at least these nodes and edges, whose layout this one takes
    factors: Collection[str] = ()  # those of the nodes that are factors, and are drawn as squares
    shading: str = ""  # what the shaded nodes are, for the legend, if not just observed
    highlights: str | None = ""  # what the highlighted edges are, if not just a path; None if the caption says it
    labels: Mapping[str, Math] = {}  # for the nodes that are no variables
    bare: Collection[str] = ()  # drawn with no rim, as a heading is
    arrows: Sequence[NumberedArrow] = ()
    is_grid: bool = False  # whether it is a trellis, whose pins are rows and columns even in a terminal
    is_general: bool = False  # whether it stands for a network of every size, with dots or plates
    plates: Sequence[Plate] = ()

    @property
    def whole(self) -> "Figure":
        """The figure that decides the layout."""
        return self.part_of or self


@node
class Curve(NamedTuple):
    label: Math
    points: Sequence[tuple[float, float]]
    mark: tuple[float, float] | None = None


@node
class Plot(NamedTuple):
    x_label: Text
    y_label: Text
    curves: Sequence[Curve]
    across: Axis = Axis()
    up: Axis = Axis()

    def placed(self, point: tuple[float, float]) -> tuple[float, float]:
        """In the unit square."""
        return self.across.share(point[0]), self.up.share(point[1])


@node
class Gallery(NamedTuple):
    """Small figures or tables, side by side where they fit."""

    members: Sequence[Figure | Table]

    def aligned(self) -> Sequence[Figure | Table]:
        """The members. Figures of the first one's nodes, or of some of them, take its layout."""
        figures = [member for member in self.members if isinstance(member, Figure)]
        alike = [figure for figure in figures if set(figure.nodes) <= set(figures[0].nodes)]
        if len(alike) < 2 or all(figure.part_of for figure in alike):  # they may have been aligned with others
            return self.members
        whole = superimposed(alike)
        return [m._replace(part_of=whole) if isinstance(m, Figure) and m in alike else m for m in self.members]


def superimposed(figures: Sequence[Figure]) -> Figure:
    """The first figure, with a dashed line, which moves nothing, for each edge that only the others have."""
    first = figures[0]
    edges = {frozenset((edge.tail, edge.head)): edge for edge in first.edges}
    for figure in figures[1:]:
        for tail, head, *_ in figure.edges:
            edges.setdefault(frozenset((tail, head)), Edge(tail, head, "dashed", directed=False))
    pinned = {v: position for figure in reversed(figures) for v, position in figure.pinned.items()}
    return Figure(first.nodes, list(edges.values()), pinned=pinned, factors=first.factors)


Block: TypeAlias = Paragraph | Subheading | Items | Display | Steps | Table | Figure | Plot | Gallery


@node
class Vocabulary(NamedTuple):
    """The variables that a section may mention, in order, and the short names that the user gave them."""

    states: Mapping[str, Sequence[str]]
    labels: Mapping[str, str]


@node
class Section(NamedTuple):
    """A numbered question with its verdict and working. With no question it is prose between questions.

    On the student's paper it has a question and no verdict. The `role` of any other is one of these:
    - exercise: a heading, whose words are in `question`;
    - part: a question that is set as an item of a list;
    - remark: prose that belongs to the solution above it;
    - givens: it states a network, whose figure stands beside what follows.
    """

    vocabulary: Vocabulary
    blocks: Sequence[Block]
    question: Sequence[Inline] = ()
    verdict: Sequence[Inline] = ()
    label: str = ""  # in place of the next number
    marks: str = ""
    role: Literal["", "exercise", "part", "remark", "givens"] = ""


@node
class Document(NamedTuple):
    title: str
    sections: Sequence[Section]

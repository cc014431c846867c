"""How much a solution shows, and how it is set."""

from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from bnsym.document.findings import Earlier

Detail: TypeAlias = Literal["brief", "normal", "full"]
DETAILS: tuple[Detail, ...] = ("brief", "normal", "full")
AnswerPiece: TypeAlias = Literal["verdict", "proof", "figure", "tables"]
PIECES: tuple[AnswerPiece, ...] = ("verdict", "proof", "figure", "tables")
FORMATS = ("text", "latex", "markdown", "html", "json", "pdf")  # for a whole sheet
OUTPUTS = (*FORMATS, "svg")
EXTENSIONS = {"txt": "text", "tex": "latex", "md": "markdown", "htm": "html"} | {name: name for name in OUTPUTS}


class Options(NamedTuple):
    detail: Detail = "normal"
    overrides_detail: bool = False  # whether `detail` holds even where the sheet sets its own
    digits: int = 4  # significant digits, where a number is rounded
    questions_only: bool = False
    only: AnswerPiece | None = None  # one piece of each answer, for the user's own notes
    notation: tuple[str, ...] = ()  # presets and single choices; a later one overrides an earlier one
    fragment: bool = False
    slides: bool = False  # LaTeX: a beamer frame for each solution, its proof revealed line by line
    width: float | None = None  # of a line: columns in text, points in LaTeX
    height: float | None = None  # LaTeX: of the text on a page or a frame, in points
    colour: bool = False
    first_number: int = 1
    earlier: "tuple[Earlier, ...]" = ()  # set by the sheet, for each answer: what still holds of the answers above it
    certificates: bool = False  # JSON: with what `bnsym verify` replays


def with_detail(options: Options, detail: Detail | None) -> Options:
    """A level that the user chose holds for every question. With none, a sheet's own `detail` lines decide."""
    return options._replace(detail=detail or "normal", overrides_detail=bool(detail))

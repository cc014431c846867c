"""What `help` says, and the example sheets."""

from __future__ import annotations

import re
from typing import NamedTuple

from bnsym import questions
from bnsym.errors import BnsymError, did_you_mean
from bnsym.files import shipped
from bnsym.language import keywords

BANNER = """\
bnsym: worked proofs for Bayesian networks. Try these, one at a time:

  Rain -> Wet <- Sprinkler      a network
  Rain _|_ Sprinkler            are they independent?
  why                           the proof
  export notes.html             a file for your notes

There is also help, examples and quit. Tab completes."""

_OVERVIEW = """\
Build
  A -> B <- C                   edges
  P(B | A, ~C) = 0.9            an entry, as a number or a formula
  example sprinkler             a ready-made sheet; examples lists them
Ask
  A _|_ C | B                   an independence
  P(A | B=true)                 a probability
  P(A | C) = P(A)?              an equation
  why                           the full solution; latex gives it in LaTeX
Explore
  observe B=true                for all later questions, until forget
  remove A -> B                 an edge or a node
  undo                          takes back the last change
Keep
  save work.bn                  the session, to go on with later
  export notes.pdf              the solutions; or .html, .md, .tex, .txt
"""


class Help(NamedTuple):
    """For a keyword, the example defaults to the one that errors quote."""

    summary: str
    setup: str = "A -> B -> C"
    example: str = ""


_ASKED = "A -> B -> C\nA _|_ C | B"

FORMS = {
    "edges": Help("Arrows give the edges, and make the nodes that they name.", "", "A -> B, C\nB -> D <- C"),
    "entry": Help(
        "Gives a table entry, exactly. A bare A is true and ~A is false. An entry that is never given is a symbol. "
        "Give one again after a question, and it is a what-if.",
        "A -> B",
        "P(A) = 1/5\nP(B | A) = 80%\nP(B | ~A) = 1 - q",
    ),
    "events": Help(
        "An event may leave several states open. It stands on either side of the bar, or after observe.",
        "G -> H\nstates G: low, mid, high",
        "P(+H | G != low)\nP(G in {low, mid})\nP(H or G=low)",
    ),
    "noisy_or": Help(
        "Gives a whole table: each parent, when it alone is true, causes the child with that probability.",
        "Cold, Flu -> Fever",
        "P(Fever | Cold, Flu) = noisy_or(0.4, 0.8, leak=0.01)\nshow Fever",
    ),
    "logic": Help("Makes a node a function of others, with and, or, xor and not.", "node A, B", "C = A and not B"),
    "joint table": Help(
        "With no edges, gives the whole distribution. The last node changes fastest.",
        "states A, B: true, false",
        "P(A, B) = 0.1, 0.2, 0.3, 0.4\nA _|_ B",
    ),
    "prose": Help(
        "A line of your own, for the exported sheet. After >> only the key has it.",
        example="> Here `A _|_ C | B`, as in any chain.",
    ),
}
STATEMENTS = {
    "title": Help("Gives the exported sheet a title.", ""),
    "notation": Help("Chooses how formulas are written: koller, bishop, russell or pearl.", ""),
    "exercise": Help("Starts an exercise. The questions that follow are its parts (a), (b) and so on.", ""),
    "part": Help(
        "Gives the next question its marks, your own wording, or both.",
        example='part 2 "Does A tell you about C?"\nA _|_ C',
    ),
    "detail": Help("Sets how much the solutions that follow show: brief, normal or full.", ""),
    "network": Help("Starts a fresh network. The last one is kept under its name.", ""),
    "load": Help(
        "Starts a fresh network from a file: .bn, .bif, .net, .xdsl, .xmlbif, .uai, .dot or .dagitty.",
        "A -> B -> C\nsave chain.dot",
        'load "chain.dot"',
    ),
    "data": Help(
        'Gives the cases to learn from: a CSV file, as in data "cases.csv", or a table pasted under the word. Each '
        "node has a column. A row is one case, unless there is a column headed count.",
        "A -> B",
        "data\nA B count\n1 1 4\n1 0 1\n0 1 1\n0 0 2",
    ),
    "node": Help("Adds nodes with no edges.", ""),
    "hidden": Help(
        "Marks nodes that cannot be observed, so backdoor and separate never offer them. X <-> Y gives X and Y a "
        "hidden common parent, and remove hidden U lifts the mark.",
        "U -> Z -> X -> Y <- U",
        "hidden U\nbackdoor X to Y",
    ),
    "factors": Help("Gives the edges as a factorization.", ""),
    "potential": Help(
        "Gives an undirected network a factor, with its last node changing fastest. With no values it is only a name. "
        "An undirected edge is written A -- B.",
        "states A, B: 0, 1",
        "potential f(A, B) = 1, 2, 3, 4\nP(A)",
    ),
    "states": Help("Lists a node's states, which are otherwise true and false.", "D -> G"),
    "label": Help("Gives a node a short name for formulas and figures.", "Rain -> WetGrass"),
    "position": Help("Pins a node in figures, in centimetres."),
    "assume": Help(
        "With no edges, states an independence. Then ask whether another follows.",
        "",
        "assume A _|_ B, C | D\nA _|_ B | C, D",
    ),
    "observe": Help(
        "Adds to the condition of every later question, unless the question names that node itself. "
        "A node with no state stands for all of its states. An event such as G != low, or A or B, can be observed too.",
        "A -> B <- C",
        "observe B=true\nA _|_ C",
    ),
    "likelihood": Help(
        "Gives uncertain evidence about a node: how likely what you saw is in each of its states. Only the ratios "
        "matter. It holds until forget.",
        "G -> H\nstates G: low, mid, high\nP(G) = 0.5, 0.3, 0.2",
        "likelihood G: 0, 0.5, 1\nP(G)",
    ),
    "let": Help(
        "Gives a size its value, so that a family becomes an ordinary network. forget n opens the size again.",
        "X[t-1] -> X[t] for t in 2..n",
        "let n = 4\nX[1] _|_ X[3..4] | X[2]",
    ),
    "shared": Help(
        "Gives the members of a family one table, with no numbers yet. An entry for X[t] does so too.",
        "X[t-1] -> X[t] for t in 2..n",
        "shared X\nparameters",
    ),
    "forget": Help("Lifts an observation or, on its own, all of them.", "A -> B -> C\nobserve A=true"),
    "remove": Help("Takes out an edge, or a node with its edges. remove hidden U lifts that mark."),
    "undo": Help(
        "Takes back the last change, and the questions that were asked since. To take back only the last question, "
        "type undo question. In a sheet, undo takes back the last statement, whatever it was.",
        "A -> B\nB -> C",
    ),
    "by": Help("After an independence or a probability, chooses the method of its solution."),
    "prove": Help("Claims an independence or an equation, and gets a proof or a counterexample."),
}
COMMANDS = {
    "why": Help("Gives the full solution of the last question. Add brief or full for fewer steps or more.", _ASKED),
    "latex": Help("Prints the last solution as LaTeX, for any document that loads amsmath and amssymb.", _ASKED),
    "save": Help(
        "Writes the session as a .bn sheet, which bnsym repl and bnsym solve replay. With another extension, such as "
        ".bif or .dot, it writes the network alone. It asks before replacing a file; save! does not.",
        _ASKED,
        "save work.bn",
    ),
    "export": Help(
        "Writes the solutions as .pdf, .html, .md, .tex, .txt or .json, or their figures as .svg. To choose some, "
        "add their numbers, a range or last, as in export notes.pdf 1, 3-5. It asks before replacing a file; "
        "export! does not.",
        _ASKED,
        "export notes.md",
    ),
    "example": Help("Runs one of the example sheets.", "", "example sprinkler"),
    "examples": Help("Lists the example sheets.", ""),
    "help": Help("Explains a statement or a command.", "", "help observe"),
    "quit": Help("Leaves, as do exit and Ctrl-D. Unsaved work is kept, and you are told where.", ""),
}
_OWN = FORMS | STATEMENTS | COMMANDS
QUESTIONS = {name.replace("_", " "): name for name in keywords.QUESTIONS}  # each has its help in its own module
TOPICS = [*FORMS, *STATEMENTS, *QUESTIONS, *COMMANDS]


def overview() -> list[str]:
    """Paragraphs. Those with line ends in them are not to be wrapped."""
    return [_OVERVIEW, f"For an example of any of these, type help and the word: {', '.join(sorted(TOPICS))}."]


def explain(word: str) -> list[str]:
    if word not in TOPICS:
        raise BnsymError(f"there is no help on {word}", did_you_mean(word, TOPICS) or "Type help for the topics.")
    return [_help(word).summary, "".join(f"  {line}\n" for line in demonstration(word))]


def demonstration(word: str) -> list[str]:
    """It starts its own network, so that it runs whatever came before."""
    _, setup, example = _help(word)
    lines = [*setup.splitlines(), *(example or keywords.usage(word) or word).splitlines()]
    needs_room = (setup or word in ("edges", "node", "factors", "assume")) and not setup.startswith("network")
    return ["network Demo", *lines] if needs_room else lines


def _help(word: str) -> Help:
    if word in _OWN:
        return _OWN[word]
    about = questions.about(QUESTIONS[word])
    return Help(about.summary, about.setup, about.example or about.usage)


def examples() -> dict[str, str]:
    """The text of each sheet, by its name."""
    sheets = sorted(shipped("examples").glob("*.bn"))
    return {sheet.stem: sheet.read_text("utf-8") for sheet in sheets}


def title(sheet: str) -> str:
    found = re.search(r'^title "(.*)"', sheet, re.MULTILINE)
    return found[1] if found else ""


def catalogue() -> list[str]:
    listing = "".join(f"  {name:20}{title(text)}\n" for name, text in examples().items())
    return [listing, "To run one, type example and its name."]

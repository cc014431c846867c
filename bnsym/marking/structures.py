"""Marks sets of nodes, paths, edges and counts."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import TypeAlias

from bnsym.answers.worked_question import WorkedQuestion
from bnsym.errors import BnsymError, listed
from bnsym.language.builder import Builder
from bnsym.marking import reading
from bnsym.marking.grade import HALF, RIGHT, Grade, averaged, for_review, wrong
from bnsym.model.network import Network
from bnsym.questions.cpdag import Cpdag
from bnsym.questions.imap import Imap
from bnsym.questions.moralize import Moral
from bnsym.questions.parameters import Parameters
from bnsym.questions.paths import Paths
from bnsym.questions.undirected.moralize import GraphOfPotentials

WrittenEdge: TypeAlias = tuple[str, str, str]  # two nodes, with -> or - between them
_LEAD_IN = re.compile(r"[=:]|\b(?:is|are|so)\b")
_COUNT = re.compile(r"(?<![\w.^])[0-9]{1,30}(?![\w^]|\.[0-9])")
_BLOCKED = re.compile(r"(?i)(?<!not )\b(blocked|closed|inactive)|not open")
_NONE = re.compile(r"(none|no (open )?paths?|all (paths )?(are )?blocked)\b|\{\s*\}|∅", re.IGNORECASE)


def node_set(answer: WorkedQuestion, expected: Collection[str], text: str) -> Grade:
    """It stands on the first line or, after some working, on the last."""
    first, *rest = filter(None, map(str.strip, text.splitlines()))
    if not rest:
        return _one_set(answer, expected, first)
    if first.startswith("{") and any(line.startswith("{") for line in rest):
        return for_review("It gives more than one set.")
    with suppress(BnsymError):
        if _one_set(answer, expected, first) == RIGHT:
            return RIGHT
    return _one_set(answer, expected, rest[-1])._replace(needs_review=True)


def _one_set(answer: WorkedQuestion, expected: Collection[str], text: str) -> Grade:
    *lead_in, written = _LEAD_IN.split(reading.headline(text))
    if lead_in and _asks_something_else(answer, lead_in[0]):
        return for_review("It answers another question than the one asked.")
    given = reading.nodes(written.strip(), answer.network)
    if given == set(expected):
        return RIGHT
    faults = [("It lacks", set(expected) - given), ("It should not have", given - set(expected))]
    return wrong(" ".join(f"{fault} {listed(sorted(some))}." for fault, some in faults if some))


def node_sets(network: Network, expected: Collection[Iterable[str]], text: str) -> Grade:
    """Each right set earns its share, unless a wrong one is among them."""
    written = _LEAD_IN.split(reading.headline(text))[-1].strip()
    wanted = set(map(frozenset, expected))
    if frozenset() not in wanted and _NONE.match(written) and written[0].isalpha():
        return _selection(set(), set(map(_braced, wanted)))
    braced = re.findall(r"\\?\{[^{}]*\}|∅", text if written.startswith("{") and "\n{" in text else written)
    given = {reading.nodes(piece, network) for piece in braced or [written]}
    return _selection({_braced(some) for some in given}, {_braced(some) for some in wanted})


def cliques(network: Network, expected: Collection[Iterable[str]], text: str) -> Grade:
    """In braces, or as in AB, BCD where each node is one letter."""
    words = re.split(r"\s*(?:[,;]|\band\b)\s*", _LEAD_IN.split(reading.headline(text))[-1].strip(" ."))
    if "{" not in text and all(word and set(word) <= network.parents.keys() for word in words):
        text = ", ".join(map(_braced, words))
    return node_sets(network, expected, text)


def open_paths(answer: Paths, text: str) -> Grade:
    def shown(nodes: Sequence[str]) -> str:
        return " - ".join(nodes if nodes[0] == answer.start else nodes[::-1])

    every_path = {shown(path.nodes) for path in answer.paths}
    wanted = {shown(path.nodes) for path in answer.paths if path.open}
    if _NONE.match(reading.trimmed(text)):
        return _selection(set(), wanted)
    lines = [line for line in re.split(r"[\n;]", text) if not _BLOCKED.search(line)]
    chains = _chains("\n".join(lines), answer.network)
    if (
        not chains
        and every_path
        and not wanted
        and {shown(c[::2]) for c in _chains(text, answer.network)} >= every_path
    ):
        return RIGHT  # each path is listed, and is said to be blocked
    if not chains:
        return for_review("It lists no open path, and does not say none.")
    grade = _selection({shown(chain[::2]) for chain in chains}, wanted)
    return grade._replace(needs_review=grade != RIGHT and bool(_BLOCKED.search(text)))  # a line may speak of two


def moral_graph(answer: Moral | GraphOfPotentials, text: str) -> Grade:
    """Either all of its edges, or those that were added."""
    given = {_undirected(a, b) for a, _, b in _links(text, answer.network)}
    added = {_undirected(*edge) for edge in answer.added}
    if not given and not _NONE.match(text):
        return for_review("It lists no edges.")
    return RIGHT if given == added else _edges(given, {_undirected(*edge) for edge in answer.edges})


def cpdag(answer: Cpdag, text: str) -> Grade:
    wanted = {(a, "->", b) for a, b in answer.directed} | {_undirected(*edge) for edge in answer.undirected}
    size = _count(text, len(answer.members)) if answer.members else for_review("It is too large to count.")
    return averaged([("The edges", _edges(_links(text, answer.network), wanted)), ("The size of the class", size)])


def arrows(network: Network, expected: Iterable[tuple[str, str]], text: str) -> Grade:
    return _edges(_links(text, network), {(a, "->", b) for a, b in expected})


def imap(answer: Imap, text: str) -> Grade:
    edges = arrows(answer.network, answer.edges, text)
    return averaged([("The edges", edges), ("The parameters", _count(text, answer.parameters))])


def parameters(answer: Parameters, text: str) -> Grade:
    """The network's count comes first. That of the full joint may follow."""
    results = [reading.sides(clause)[-1] for clause in re.split(r"[\n;]|,\s|\band\b", text)]
    counts = [int(count) for result in results for count in _COUNT.findall(result)]
    if not 1 <= len(counts) <= 2:
        return for_review("It does not give one count, or two.")
    full_joint = answer.network.size(answer.network.parents) - 1
    if counts[0] != answer.count:
        return Grade(Fraction(0), f"The network has {answer.count} free parameters.", answer.count in counts)
    if counts[1:] not in ([], [full_joint]):
        return Grade(HALF, "The count for the network is right, but not that for the full joint.")
    return RIGHT


def _asks_something_else(answer: WorkedQuestion, lead_in: str) -> bool:
    with suppress(BnsymError):
        return reading.asked(lead_in, answer.network).question() != answer.question()
    return False


def _selection(given: set[str], wanted: set[str]) -> Grade:
    if given == wanted:
        return RIGHT
    if given - wanted:
        return wrong(f"It should not have {listed(sorted(given - wanted))}.")
    return Grade(Fraction(len(given), len(wanted)), f"It lacks {listed(sorted(wanted - given))}.")


def _edges(given: set[WrittenEdge], wanted: set[WrittenEdge]) -> Grade:
    if wanted and not given:
        return for_review("It lists no edges.")
    grade = _selection(set(map(" ".join, given)), set(map(" ".join, wanted)))
    return grade if grade == RIGHT else wrong(grade.comment)


def _count(text: str, expected: int) -> Grade:
    counts = set(map(int, _COUNT.findall(text)))
    if counts == {expected}:
        return RIGHT
    return Grade(Fraction(0), f"It should be {expected}." if counts else "Not given.", expected in counts)


def _braced(nodes: Iterable[str]) -> str:
    return f"{{{', '.join(sorted(nodes))}}}"


def _undirected(a: str, b: str) -> WrittenEdge:
    return min(a, b), "-", max(a, b)


def _links(text: str, network: Network) -> set[WrittenEdge]:
    links = set()
    for chain in _chains(text, network):
        for a, kind, b in zip(chain[::2], chain[1::2], chain[2::2]):
            links.add({"RIGHT": (a, "->", b), "LEFT": (b, "->", a)}.get(kind) or _undirected(a, b))
    return links


def _chains(text: str, network: Network) -> list[list[str]]:
    """Each run of nodes that are joined by arrows or dashes, with the kind of link between each two."""
    runs: list[list[str]] = [[]]
    link = ""
    for token in reading.tokens(text):
        if token.type in ("RIGHT", "LEFT", "MINUS", "LINE"):
            link = token.type
            continue
        name = Builder().name(token)
        if not name.islower():  # "a" may be a word
            name = reading.own_name(name, network)
        if not network.has(name):
            if link and runs[-1] and token.type == "NAME" and not name.islower():
                network.node(name)  # says that there is no such node
            runs.append([])
        elif link and runs[-1]:
            runs[-1] += [link, network.node(name)]
        else:
            runs.append([network.node(name)])
        link = ""
    return [run for run in runs if len(run) > 1]

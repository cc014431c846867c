"""A network as an exercise states it: its graph, its states and its tables."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction

from bnsym.derivation.figures import draw
from bnsym.document import maths, numbers
from bnsym.document.blocks import Block, Gallery, Table, Text
from bnsym.document.maths import Math, Outcome, Variable
from bnsym.document.options import Options
from bnsym.document.terms import show
from bnsym.document.wording import agree, join, nodes, paragraph, say, series
from bnsym.kernel.terms import Index, State
from bnsym.model import tables as model
from bnsym.model.network import Entry, Network
from bnsym.model.states import truth_pair

LARGEST_DRAWN = 40  # nodes
_MOST_ROWS = {"brief": 16, "normal": 32, "full": 256}  # of one table
_MOST_UNASKED = 150  # rows in all, before a solution stops repeating the tables


def same_graph(a: Network, b: Network) -> bool:
    return a is b or (a.parents, a.states, a.labels) == (b.parents, b.states, b.labels)


def graph(network: Network) -> list[Block]:
    """All that a question about structure needs."""
    if not any(network.parents.values()) and not network.declared and not network.tables:
        return [paragraph("The variables are {}.", nodes(network.parents, most=100))] if network.parents else []
    blocks: list[Block] = [paragraph("Consider this network{}.", f", {network.name}" if network.name else "")]
    if len(network.parents) <= LARGEST_DRAWN:
        blocks.append(draw(network, most=LARGEST_DRAWN))
    else:
        rows = [[say("{}", Variable(v)), nodes(network.parents[v], most=1000)] for v in network.dag.order]
        blocks.append(Table([say("Node"), say("Parents")], rows, "ll"))
    return [*blocks, paragraph("{}", states(network, network.dag.order))]


def states(network: Network, some: Sequence[str]) -> Text:
    alike: dict[tuple[str, ...], list[str]] = {}
    for v in some:
        alike.setdefault(network.states[v], []).append(v)
    sentences = []
    for names, members in alike.items():
        who = say("Each node is") if len(alike) == 1 and len(members) > 1 else None
        who = who or say("{} {}", nodes(members, most=1000), agree(len(members), "is", "are each"))
        sentences.append(say("{} {}.", who, series((Outcome(members[0], s) for s in names), "or", 100)))
    return join(" ", sentences)


def tables(network: Network, options: Options, since: Network | None = None) -> list[Block]:
    """The tables that have entries. If `since` has the same graph, only those that differ from its."""
    changed = since is not None and same_graph(since, network)
    given = [v for v in network.dag.order if v in network.tables]
    given = [v for v in given if not (since and changed) or since.tables.get(v) != network.tables[v]]
    if not given:
        return []
    if not options.questions_only and sum(network.size(network.parents[v]) for v in given) > _MOST_UNASKED:
        return []
    opening = agree(len(given), "Now change this table:", "Now change these tables:") if changed else "The tables are:"
    return [paragraph(opening), *gallery(network, given, options._replace(detail="full"))]


def gallery(network: Network, some: Iterable[str], options: Options) -> list[Block]:
    most, some = _MOST_ROWS[options.detail], list(some)
    large = [v for v in some if network.size(network.parents[v]) > most or len(network.states[v]) > most]
    shown = [table(network, v, options) for v in some if v not in large]
    blocks: list[Block] = [Gallery(shown)] if shown else []
    if large:
        which = agree(len(large), "The table of {} is too large to print.", "The tables of {} are too large to print.")
        blocks.append(paragraph(which, nodes(large)))
    return blocks


def table(network: Network, v: str, options: Options) -> Table:
    """A true-or-false node has one column, as in textbooks."""
    parents, rows = network.parents[v], model.table(network, v)
    pair = truth_pair(network.states[v])
    columns = [(i, State(v, s)) for i, s in enumerate(network.states[v]) if not pair or s == pair[0]]
    given = [Index(p) for p in parents]
    if len(columns) > 6 and not parents:
        cells = [[say("{}", state), [_entry(rows[0][i], False, options)]] for i, state in columns]
        return Table([[Index(v)], [maths.Probability([Index(v)])]], cells, "cc")
    header = [*given, *(maths.Probability([state], given) for _, state in columns)]
    as_fractions = any(isinstance(e, Fraction) and not numbers.is_decimal(e) for row in rows for e in row)
    body = [
        [*map(State, parents, key), *(_entry(row[i], as_fractions, options) for i, _ in columns)]
        for key, row in zip(network.keys(v), rows)
    ]
    return Table([[cell] for cell in header], [[[cell] for cell in line] for line in body], "c" * len(header))


def _entry(entry: Entry, as_fraction: bool, options: Options) -> Math:
    if not isinstance(entry, Fraction):
        return show(entry)
    if numbers.is_short(entry, 4) and as_fraction:
        return numbers.fraction(entry)
    if numbers.is_decimal(entry) or numbers.is_short(entry, 4):
        return numbers.exact(entry)
    return maths.row(maths.ABOUT, numbers.rounded(entry, options.digits).math)

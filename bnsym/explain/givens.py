"""A network as an exercise states it: its graph, its states and its tables."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction

from bnsym.document import maths, numbers
from bnsym.document.blocks import Block, Gallery, Paragraph, Table, Text
from bnsym.document.maths import Math, Outcome, Variable
from bnsym.document.options import Options
from bnsym.document.terms import show
from bnsym.document.wording import agree, cells, count, join, nodes, paragraph, say, series
from bnsym.explain import undefined_rows
from bnsym.explain.figures import LARGEST_DRAWN, WHOLE, draw
from bnsym.kernel.terms import Index, State, Symbol
from bnsym.model import learnt_rows
from bnsym.model import tables as model
from bnsym.model.compact_tables import NoisyOr
from bnsym.model.members import general_rules, in_ranges, states_of
from bnsym.model.network import Entry, Network
from bnsym.model.states import signed_pair, truth_pair
from bnsym.terms.formulas import decimal_text
from bnsym.terms.theta import Theta

_MOST_ROWS = {"brief": 16, "normal": 32, "full": 256}  # of one table that `show` prints
_GUARD_DIGITS = 12
_ALL = 10**9  # an exercise cuts no list short
_MOST_CHANGES = 4  # entries that a what-if gives in a sentence


def graph(network: Network, first: bool = True, with_states: bool = True) -> list[Block]:
    """All that a question about structure needs."""
    kind = "factor graph" if network.declared_potentials else "network"
    which = _name(network, f"this {kind}") + (
        [] if network.edges or network.is_undirected else [", which has no edges"]
    )
    order = network.dag.order
    sentences = [say("{} {}.", "Consider" if first else "Now consider", which)]
    sentences.append(states(network, order) if with_states else hidden(network, order))
    opening = Paragraph(join(" ", filter(None, sentences)))
    if is_drawn_with_dots(network):
        sentences.insert(1, say("Let {}.", _sizes(network)))
        return [Paragraph(join(" ", filter(None, sentences))), _with_dots(network)]
    if len(network.parents) <= LARGEST_DRAWN or network.is_open:
        return [opening, draw(network, most=LARGEST_DRAWN)]
    if network.is_undirected:
        rows = [cells(Variable(v), nodes(near, most=_ALL)) for v, near in network.graph.neighbours.items()]
        return [opening, Table([say("Node"), say("Neighbours")], rows, "ll")]
    rows = [cells(Variable(v), nodes(network.parents[v], most=_ALL)) for v in network.dag.order]
    return [opening, Table([say("Node"), say("Parents")], rows, "ll")]


def is_drawn_with_dots(network: Network) -> bool:
    """A long one that its rules describe is drawn as they are."""
    return len(network.parents) > WHOLE and not network.is_open and bool(network.derived(general_rules))


def resized(network: Network) -> list[Block]:
    """The same families as before, at another size."""
    if network.is_open:
        return [paragraph("From here on, the network has any size."), draw(network)]
    opening = paragraph("From here on, let {}.", _sizes(network))
    return [opening, _with_dots(network) if is_drawn_with_dots(network) else draw(network)]


def _sizes(network: Network) -> Text:
    return series(
        maths.row(Symbol(size), maths.EQUALS, numbers.integer(n)) for size, n in sorted(network.sizes.items())
    )


def _with_dots(network: Network) -> Block:
    rules = Network()
    rules.families, rules.hidden = network.general, network.hidden
    return draw(rules)


def graph_in_words(network: Network) -> list[Block]:
    """For a key, which does not draw a large one."""
    size = count(len(network.parents), "node"), count(len(network.edges), "edge")
    return [paragraph("Now consider {}, with {} and {}.", _name(network, "another network"), *size)]


def graph_again(network: Network) -> list[Block]:
    """After a question that showed some other network."""
    if is_drawn_with_dots(network):
        return [paragraph("Return to {}.", _name(network, "this network")), _with_dots(network)]
    if len(network.parents) > WHOLE and not network.is_open:
        return [paragraph("Return to {}.", _name(network, f"the network of {len(network.parents):,} nodes"))]
    return [paragraph("Return to {}.", _name(network, "this network")), draw(network)]


def variables(network: Network, after_graph: bool) -> list[Block]:
    """For a question that is answered from assumptions, or for any distribution."""
    sentences = [say("From here on, no graph is given.")] if after_graph else []
    if network.parents:
        sentences.append(say("The variables are {}.", nodes(network.parents, most=_ALL)))
    if network.declared:
        sentences.append(states(network, network.dag.order))
    return [Paragraph(join(" ", sentences))] if sentences else []


def _name(network: Network, otherwise: str) -> Text:
    return say("the network {}", network.name) if network.name else [otherwise]


def states(network: Network, some: Sequence[str]) -> Text:
    """And which of the nodes are hidden."""
    return join(" ", filter(None, [only_states(network, some), hidden(network, some)]))


def only_states(network: Network, some: Sequence[str]) -> Text:
    alike: dict[tuple[str, ...], list[str]] = {}
    for v in some:
        alike.setdefault(network.states[v], []).append(v)
    sentences = []
    for names, members in alike.items():
        who = say("Each node is") if len(members) == len(network.parents) > 1 else None
        named = nodes(in_ranges(network, members), most=_ALL)
        who = who or say("{} {}", named, agree(len(members), "is", "are each"))
        sentences.append(say("{} {}.", who, series((Outcome(members[0], s) for s in names), "or", _ALL)))
    return join(" ", sentences)


def hidden(network: Network, some: Sequence[str]) -> Text:
    unseen = [v for v in some if v in network.hidden]
    are = agree(len(unseen), "is hidden: it", "are hidden: they")
    return say("{} {} cannot be observed.", nodes(in_ranges(network, unseen), most=_ALL), are) if unseen else []


def rewiring(before: Network, network: Network) -> Text | None:
    """A what-if about the edges and nodes, which is empty if only states changed. None for another network."""
    if (before.name, before.labels, before.hidden) != (network.name, network.labels, network.hidden):
        return None
    if before.is_undirected or network.is_undirected:
        return None
    if not before.parents.keys() <= network.parents.keys():  # a node that is gone has no symbol to be named by
        return None
    old, new = set(before.dag.edges), set(network.dag.edges)
    added, removed = [e for e in network.dag.edges if e not in old], [e for e in before.dag.edges if e not in new]
    fresh = [v for v in network.dag.order if v not in before.parents]
    if len(fresh) + len(added) + len(removed) > min(_MOST_CHANGES, len(before.parents)):
        return None
    edits = [say("add the {} {}", agree(len(fresh), "node", "nodes"), nodes(fresh))] if fresh else []
    for verb, edges in (("remove", removed), ("add", added)):
        if edges:
            arrows = series(maths.arrow(*edge) for edge in edges)
            edits.append(say("{} the {} {}", verb, agree(len(edges), "edge", "edges"), arrows))
    return say("From here on, {}.", join(", and ", edits)) if edits else []


def same_shape(before: Network, network: Network, v: str) -> bool:
    """Whether the node's table has the same rows and columns in both."""
    family = (v, *network.parents[v])
    return before.parents.get(v) == network.parents[v] and all(before.states[u] == network.states[u] for u in family)


def tables(network: Network, some: Sequence[str], options: Options) -> list[Block]:
    """Whole, however large: without them the exercise could not be done."""
    some = model.distinct(network, some)
    shown = [table(network, v, options) for v in some if v in network.tables and not _is_left_out(network, v, options)]
    rules = _rules(network, some)
    if not shown:
        return [Paragraph(join(" ", rules) + signs(network, some))] if rules else []
    opening = join(" ", [*rules, agree(len(shown), "Use this table.", "Use these tables.")])
    return [Paragraph(opening + signs(network, some)), Gallery(shown), *_sharing(network, some)]


def _rules(network: Network, some: Iterable[str]) -> list[Text]:
    if not network.compact:
        return []
    from bnsym.explain import compact_tables

    return [compact_tables.statement(network, v) for v in some if v in network.compact]


def _is_left_out(network: Network, v: str, options: Options) -> bool:
    """A table that follows from a rule is for the student to work out. The key has a small noisy-OR's."""
    if v not in network.compact:
        return False
    return options.questions_only or network.is_logical(v) or is_large(network, v, options)


def signs(network: Network, some: Sequence[str]) -> Text:
    """How the two states of a true-or-false node are written. Each sentence starts with a space."""
    opening: Text = []
    firsts: dict[tuple[str, str], str] = {}
    for v in some:
        if pair := signed_pair(network.states[v]):
            firsts.setdefault(pair, model.written_as(network, v)[0])
    for (yes, no), v in firsts.items():
        parts = State(v, yes), Variable(v), Outcome(v, yes), State(v, no), Outcome(v, no)
        opening += say(" We write {} when {} is {}, and {} when it is {}.", *parts)
    return opening


def _sharing(network: Network, shown: Sequence[str]) -> list[Block]:
    """Which other nodes have the tables that were shown, where their headings do not say."""
    sentences = []
    for v in shown:
        others = [u for u in network.derived(model.sharers)[network.shared[v]] if u != v] if v in network.shared else []
        if others and model.written_as(network, v)[0] == v:
            ranges = nodes(in_ranges(network, others), most=_ALL)
            sentences.append(say("The table of {} is also that of {}.", Variable(v), ranges))
    ends = [list(family.values())[-2:] for family in network.members.values()] if network.is_open else []
    if any(all(v in network.tables and v not in network.shared for v in end) for end in ends):
        sentences.append(say("The tables of later members go on in the same way."))
    return [Paragraph(join(" ", sentences))] if sentences else []


def changes(before: Network, network: Network, some: Sequence[str], options: Options) -> list[Block]:
    """A what-if: a few new entries in a sentence, or else the new tables."""
    changed = [v for v in model.distinct(network, some) if before.tables.get(v) != network.tables.get(v)]
    if rules := _rules(network, changed):
        plain = [v for v in changed if v not in network.compact]
        return [paragraph("From here on, {}", join(" ", rules)), *changes(before, network, plain, options)]
    equations = [
        maths.row(
            _entry_name(model.written_as(network, v), network.states[v][i], key),
            *entry(new[i], False, options, always_signed=True),
        )
        for v in changed
        for key, old, new in zip(network.keys(v), model.table(before, v), model.table(network, v))
        if old != new
        for i in _columns(network, v)
    ]
    if len(equations) <= _MOST_CHANGES:
        return [paragraph("From here on, let {}.", series(equations))] if equations else []
    opening = agree(len(changed), "From here on, use this table instead.", "From here on, use these tables instead.")
    return [paragraph(opening), Gallery([table(network, v, options) for v in changed])]


def _entry_name(family: Sequence[str], state: str, key: Sequence[str]) -> Math:
    return maths.Probability([State(family[0], state)], list(map(State, family[1:], key)))


def unknowns(network: Network) -> list[Block]:
    symbols = network.derived(model.user_symbols)
    are = agree(len(symbols), "is an unknown number", "are unknown numbers")
    return [paragraph("Here {} {}.", series(symbols, most=_ALL), are)] if symbols else []


def thetas(network: Network, some: Sequence[str]) -> list[Block]:
    rows = (model.row(network, v, key) for v in some if not model.is_numeric(network, [v]) for key in network.keys(v))
    if theta := next((e for row in rows for e in row if isinstance(e, Theta)), None):
        meaning = maths.row(theta, maths.EQUALS, show(theta.general or theta.entry))
        how = "undefined" if learnt_rows.has_no_data(network, theta.entry) else "not given"
        return [paragraph("A table entry that is {} is written θ with a subscript, as in {}.", how, meaning)]
    return []


def gallery(network: Network, some: Iterable[str], options: Options) -> list[Block]:
    some = model.distinct(network, some)
    large = [v for v in some if is_large(network, v, options)]
    shown = [table(network, v, options) for v in some if v not in large]
    blocks: list[Block] = [Paragraph(rule) for rule in _rules(network, some)]
    if shown:
        blocks += [Gallery(shown), *_sharing(network, some)]
    if large:
        which = agree(len(large), "The table of {} is too large to print.", "The tables of {} are too large to print.")
        blocks.append(paragraph(which, nodes(large)))
    if undefined := undefined_rows.in_tables(network, some):
        blocks.append(paragraph("{}.", undefined_rows.clause(network, undefined)))
    return blocks


def is_large(network: Network, v: str, options: Options) -> bool:
    return max(network.size(network.parents[v]), len(network.states[v])) > _MOST_ROWS[options.detail]


def table(network: Network, v: str, options: Options) -> Table:
    if isinstance(network.compact.get(v), NoisyOr):
        from bnsym.explain import compact_tables

        return compact_tables.derived_table(network, v, options)
    (own, *parents), rows = model.written_as(network, v), model.table(network, v)
    columns = [(i, State(own, network.states[v][i])) for i in _columns(network, v)]
    given = [Index(p) for p in parents]
    as_fractions = any(isinstance(e, Fraction) and not numbers.is_decimal(e) for row in rows for e in row)

    def cell(value: Entry) -> Text:
        return [maths.Row(entry(value, as_fractions, options))]

    if len(columns) > 6 and not parents:
        by_state = [cells(state, cell(rows[0][i])) for i, state in columns]
        return Table([[Index(own)], [maths.Probability([Index(own)])]], by_state, "cc")
    is_wide = len(columns) > 3  # then only the first column's heading is spelt out

    def named(state: State) -> Math:
        return state if truth_pair(states_of(network, state.var)) else maths.Outcome(*state)

    header: list[Math] = [*given, maths.Probability([columns[0][1]], given)]
    header += (named(state) if is_wide else maths.Probability([state], given) for _, state in columns[1:])
    body = [
        cells(*map(named, map(State, parents, key)), *(cell(row[i]) for i, _ in columns))
        for key, row in zip(network.keys(v), rows)
    ]
    return Table([[name] for name in header], body, "c" * len(header))


def _columns(network: Network, v: str) -> Sequence[int]:
    """A true-or-false node has one, as in textbooks, unless an entry is too long for its complement to be exact."""
    names = network.states[v]
    given = (entry for row in network.tables.get(v, {}).values() for entry in row if isinstance(entry, Fraction))
    pair = truth_pair(names)
    return [names.index(pair[0])] if pair and all(map(numbers.is_short, given)) else range(len(names))


def entry(entry: Entry, as_fraction: bool, options: Options, always_signed: bool = False) -> list[Math]:
    """The key uses the exact entry, so the student gets it too or, past 30 digits, far more than the key shows."""
    sign: list[Math] = [maths.EQUALS] if always_signed else []
    if not isinstance(entry, Fraction):
        return [*sign, show(entry)]
    if not numbers.is_short(entry):
        near = numbers.rounded(entry, options.digits + _GUARD_DIGITS)
        return [*sign, near.math] if near.exact else [near.sign, near.math]
    decimal = None if as_fraction and numbers.is_short(entry, 2) else decimal_text(entry)
    return [*sign, maths.Numeral(decimal) if decimal else numbers.fraction(entry)]

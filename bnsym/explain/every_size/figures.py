"""A network of every size, drawn with plates or, if its members have an order, as a chain with dots."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from bnsym import trees
from bnsym.document import maths
from bnsym.document.blocks import Edge, Figure, Plate
from bnsym.document.maths import Sign
from bnsym.kernel.bounds import Bounds
from bnsym.kernel.families import EdgeRule, Families, Nodes, Span, Subscript, member
from bnsym.kernel.ordering import CycleError, parents_first, reach
from bnsym.model.network import Network
from bnsym.provers.every_size.cases import longest_lag
from bnsym.provers.every_size.pieces import families_of

_LONGEST_WINDOW = 4  # members before X[t] that are drawn
_FARTHEST = 1000  # offset of a member that is marked


class _Roles(NamedTuple):
    observed: Collection[str]
    asked: Collection[str]
    outlined: Collection[str]


def draw(
    network: Network,
    bounds: Bounds | None = None,
    *,
    observed: Collection[str] = (),
    asked: Collection[str] = (),
    outlined: Collection[str] = (),
) -> Figure:
    """The marks are members and ranges, for the values that `bounds` allow."""
    families, roles = families_of(network), _Roles(observed, asked, outlined)
    plates = _plates(families)
    figure = _with_dots(families, roles, bounds) if plates is None else _with_plates(families, plates, roles)
    hidden = {Nodes.of(v).name for v in network.hidden}
    return figure._replace(
        hidden={v for v in figure.nodes if Nodes.of(v).name in hidden and v not in figure.bare}, is_general=True
    )


def _plates(families: Families) -> list[list[Nodes]] | None:
    """The families that share each plate, and each plain node by itself. None if plates cannot show the rules."""
    whole = {nodes.name: nodes for nodes in families.nodes}
    together: dict[str, list[str]] = {name: [] for name in whole}
    apart = []
    for rule in families.rules:
        letters = [end.span.first.letter for end in rule[:2] if isinstance(end, Nodes) and end.span]
        if not _is_for_all(rule, whole) or set(letters) != dict(rule.over).keys():
            return None
        if len(letters) == 2 and letters[0] == letters[1]:
            together[rule.parent.name].append(rule.child.name)
            together[rule.child.name].append(rule.parent.name)
        else:
            apart.append((rule.parent.name, rule.child.name))
    if any(child in reach(together, [parent]) for parent, child in apart):
        return None
    order = _in_order(families)
    groups = dict.fromkeys(frozenset(reach(together, [name])) for name in order)
    return [[whole[name] for name in order if name in group] for group in groups]


def _is_for_all(rule: EdgeRule, whole: Mapping[str, Nodes]) -> bool:
    spans = dict(rule.over)
    ends = [(end.span.first, whole[end.name].span) for end in (rule.parent, rule.child) if end.span]
    return all(not subscript.offset and spans.get(subscript.letter) == span for subscript, span in ends)


def _with_plates(families: Families, groups: Sequence[Sequence[Nodes]], roles: _Roles) -> Figure:
    """Each plate has columns of its own, so that no other node is inside it."""
    named, pinned, plates = dict[str, str](), dict[str, tuple[float, float]](), dict[Plate, maths.Math]()
    column = 0.0
    for group in groups:
        names = [nodes.name for nodes in group]
        letter = _letter(families, names)
        named |= {nodes.name: str(member(nodes.name, Subscript(letter)) if nodes.span else nodes) for nodes in group}
        depth = dict.fromkeys(names, 0)
        for name, rule in itertools.product(names, families.rules):
            if rule.child.name == name and rule.parent.name in depth:
                depth[name] = max(depth[name], depth[rule.parent.name] + 1)
        outer = {end.name for rule in families.rules for end in (rule.parent, rule.child) if _leaves(rule, names)}
        level = next((depth[name] for name in names if name in outer), 0)  # the row of the edges between plates
        rows = [[name for name in names if depth[name] == row] for row in set(depth.values())]
        pinned |= {named[name]: (column + i, level - depth[name]) for row in rows for i, name in enumerate(row)}
        column += max(map(len, rows)) + 0.1
        if span := group[0].span:
            values = maths.joined(Sign("≤"), map(maths.subscript, (span.first, Subscript(letter), span.last)))
            plates[Plate(f"plate {len(plates)}", tuple(named[name] for name in names))] = values

    def marked(names: Collection[str]) -> set[str]:
        return {named[nodes.name] for nodes in families.nodes if str(nodes) in names or named[nodes.name] in names}

    edges = [Edge(*pair) for pair in dict.fromkeys((named[a.name], named[b.name]) for a, b, _ in families.rules)]
    observed, asked, outlined = map(marked, roles)
    figure = Figure(list(named.values()), edges, observed, asked, (), outlined, pinned)
    return figure._replace(plates=list(plates), labels={plate.name: label for plate, label in plates.items()})


def _with_dots(families: Families, roles: _Roles, bounds: Bounds | None) -> Figure:
    """It is one large instance, in which each run of members that are not drawn has become a ⋯."""
    marks = [Nodes.of(name) for names in roles for name in names]
    if any(abs(subscript.offset) > _FARTHEST for subscript in trees.find(marks, Subscript)):
        marks, roles = [], _Roles((), (), ())
    own = sorted(bounds.letters - set(families.sizes)) if bounds else []
    t = own[0] if own else _letter(families, [nodes.name for nodes in families.nodes])
    margin = 3 + max(abs(subscript.offset) for subscript in trees.find([families, marks], Subscript))
    values = {t: 3 * margin, **dict.fromkeys(families.sizes, 6 * margin)}
    if bounds and (len(own) > 1 or any(low.at(values) > high.at(values) for low, high in bounds.where)):
        marks, roles = [], _Roles((), (), ())
    columns = _columns(families, marks, Subscript(t), values)
    shown, pinned, dots = {}, dict[str, tuple[float, float]](), []
    for row, nodes in enumerate(_rows(families)):
        if not nodes.span:
            shown[nodes.name], pinned[nodes.name] = nodes.name, (0, -row)
            continue
        for column, (first, last) in enumerate(columns[nodes.span.last]):
            run = Span(max(first, nodes.span.first, key=lambda end: end.at(values)), last)
            name = str(Nodes(nodes.name, Span(first, last)))
            shown |= dict.fromkeys(Nodes(nodes.name, run).at(values), name)
            pinned[name] = column, -row
            if first != last:
                dots.append(name)
    pairs = dict.fromkeys((shown[p], shown[v]) for v, parents in families.at(values).items() for p in parents)
    edges = [Edge(*pair) for pair in pairs if not set(pair) <= set(dots) and _is_telling(pair, dots)]
    for v in (nodes.name for nodes in families.nodes if not nodes.span):
        beside = sorted(pinned[u][0] for edge in edges if v in edge[:2] for u in edge[:2] if u != v)
        pinned[v] = beside[len(beside) // 2] if beside else 0, pinned[v][1]
    chains = {parent.name for parent, child, _ in families.rules if parent.name == child.name}
    idle = {v for v in dots if Nodes.of(v).name not in chains and not any(v in edge[:2] for edge in edges)}
    nodes_drawn = [v for v in dict.fromkeys(shown.values()) if v not in idle]
    observed, asked, outlined = (
        {shown[v] for name in names for v in Nodes.of(name).at(values)} - set(dots) for names in roles
    )
    dots = [v for v in dots if v in nodes_drawn]
    figure = Figure(nodes_drawn, edges, observed, asked, (), outlined, {v: pinned[v] for v in nodes_drawn})
    return figure._replace(labels=dict.fromkeys(dots, Sign("⋯")), bare=dots)


def _is_telling(pair: tuple[str, str], dots: Collection[str]) -> bool:
    """The edge from a plain node to the dots adds nothing to its edges to the members beside them."""
    return not (any(v in dots for v in pair) and any(not Nodes.of(v).span for v in pair))


def _columns(
    families: Families, marks: Sequence[Nodes], t: Subscript, values: Mapping[str, int]
) -> dict[Subscript, list[Span]]:
    """For the families that end at each subscript: the single members that are drawn, and the runs between them."""
    ends = [
        end
        for rule in families.rules
        for end in (rule.parent, rule.child)
        if end.span and end.span.first.letter not in dict(rule.over)
    ]
    singles = [nodes.span.first for nodes in (*marks, *ends) if nodes.span and nodes.is_single]
    window = [t.plus(-back) for back in range(min(max(longest_lag(families), 1), _LONGEST_WINDOW) + 1)]
    window.append(t.plus(-longest_lag(families)))
    spans, found = [nodes.span for nodes in families.nodes if nodes.span], {}
    for last in dict.fromkeys(span.last for span in spans):
        firsts = [span.first for span in spans if span.last == last]
        wanted = {
            s.at(values): s
            for s in (*singles, *window, *firsts, last)
            if s.letter in ("", last.letter) or (last.letter and s.letter == t.letter)
        }
        kept = [wanted[i] for i in sorted(wanted) if min(first.at(values) for first in firsts) <= i <= last.at(values)]
        found[last] = [Span(kept[0], kept[0])]
        for before, after in itertools.pairwise(kept):
            if after.at(values) > before.at(values) + 1:
                found[last].append(Span(before.plus(1), after.plus(-1)))
            found[last].append(Span(after, after))
    return found


def _rows(families: Families) -> list[Nodes]:
    """Parents above their children, but the common child of two chains between them."""
    whole = {nodes.name: nodes for nodes in families.nodes}
    order, pairs = _in_order(families), {(rule.parent.name, rule.child.name) for rule in families.rules}
    if len(order) == 3 and {(order[0], order[2]), (order[1], order[2])} <= pairs and (order[0], order[1]) not in pairs:
        order = [order[0], order[2], order[1]]
    return [whole[name] for name in order]


def _in_order(families: Families) -> list[str]:
    parents: dict[str, list[str]] = {nodes.name: [] for nodes in families.nodes}
    for parent, child, _ in families.rules:
        if parent.name != child.name and (parent.span == child.span or not (parent.span and child.span)):
            parents[child.name].append(parent.name)
    try:
        return parents_first(parents, parents)
    except CycleError:
        return list(parents)


def _leaves(rule: EdgeRule, names: Collection[str]) -> bool:
    return (rule.parent.name in names) != (rule.child.name in names)


def _letter(families: Families, names: Collection[str]) -> str:
    """The one that the rules run these families over."""
    ends = [(end, dict(over)) for *both, over in families.rules for end in both if isinstance(end, Nodes)]
    letters = (
        end.span.first.letter for end, over in ends if end.name in names and end.span and end.span.first.letter in over
    )
    return next(letters, "j" if "i" in families.sizes else "i")

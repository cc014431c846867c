"""The account of paths that answers give: which are open, and what blocks the others."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from bnsym.document import maths
from bnsym.document.blocks import Block, Figure, Items, Table, Text, Trio
from bnsym.document.maths import Math, Sign, Variable
from bnsym.document.wording import agree, cells, count, join, nodes, paragraph, say
from bnsym.explain.figures import draw
from bnsym.explain.listing import TableRow
from bnsym.graphs.dag import Dag
from bnsym.graphs.paths import Junction, Path, classify, extends, shortest_paths
from bnsym.graphs.separation import last_blocks, open_path, with_tails
from bnsym.kernel.independence import Independence
from bnsym.kernel.records import ProofError
from bnsym.model.network import Network

MOST_LISTED, PATHS_SHOWN = 12, 6  # when the paths are the question, and when they support an answer
COLLIDER = Trio("collider_node")
_ONLY_PATH = "The only path, {}, is blocked {}."
_OTHERS = "Every other path contains one of these."
_MOST_IN_A_SENTENCE = 3  # paths, or colliders
_LONGEST_SHOWN = 12  # nodes of a path that is written out whole
_PATHS_OF_EACH = 3  # in a table of several independences


class Survey:
    """The shortest paths between two sets, each open or blocked, and an open one if there is any."""

    def __init__(self, dag: Dag, x: Sequence[str], y: Sequence[str], z: Sequence[str], most: int) -> None:
        self.dag, self.x, self.y, self.z = dag, x, y, z
        found = list(itertools.islice(shortest_paths(dag, x, y), most + 1))
        self.more = len(found) > most
        self.paths = classify(dag, found[:most], z)
        listed = (with_tails(dag, path.nodes, set(z), [*x, *y]) for path in self.paths if path.open)
        self.walk = next(filter(None, listed), None) or open_path(dag, x, y, z)
        (self.witness,) = classify(dag, [self.walk.nodes if self.walk else []], z)

    @cached_property
    def has_longer(self) -> bool:
        """Whether some path runs through another member of the two sets. It is blocked if its inner stretch is."""
        return any(extends(self.dag, path.nodes, self.x, self.y) for path in self.paths)

    def figure(self, network: Network) -> Figure:
        lit = [self.walk.nodes] if self.walk else []
        tails = list(self.walk.tails.values()) if self.walk else []
        blocking = [] if self.walk else [blockers(path)[0].node for path in self.paths]
        paths = tails if self.walk else [path.nodes for path in self.paths]
        asked = [*self.x, *self.y]
        figure = draw(network, asked=asked, observed=self.z, blocking=blocking, paths=paths, highlighted=lit)
        return figure._replace(highlights="open path")

    def table(self) -> list[Block]:
        paths = list(self.paths)
        if self.walk and not any(path.open for path in paths):
            paths.append(self.witness)
        if not any(path.open for path in paths):
            rows = [cells(route(self.dag, path), why(self.dag, path)) for path in paths]
            table = Table([say("Path"), say("Why it is blocked")], rows, "ll")
        else:
            rows = [
                cells(route(self.dag, path), "open" if path.open else "blocked", why(self.dag, path)) for path in paths
            ]
            table = Table([say("Path"), say("Status"), say("Why")], rows, "lll")
        if not rows:
            return []
        if self.more:
            which = " that pass through no other node of the two sets" if self.has_longer else ""
            extra = ", and an open one" if len(paths) > len(self.paths) else ""
            template = "There are more paths; these are the {} shortest{}{}."
            return [table, paragraph(template, str(len(self.paths)), which, extra)]
        return [table, paragraph(_OTHERS)] if self.has_longer else [table]

    def all_blocked(self) -> Text:
        """Where they are blocked: path by path, or by the few nodes that stop them all."""
        paths = self.paths
        if not paths:
            return say("There is no path between {} and {}.", group(self.x), group(self.y))
        if not self.is_short:
            return say("Every path is blocked {}.", self._at_any(self._stops()))
        stops = [(route(self.dag, path), self._at(blockers(path)[0])) for path in paths]
        if len(paths) == 1:
            return say("Every path contains {}, which is blocked {}." if self.has_longer else _ONLY_PATH, *stops[0])
        text = say("{}: {}.", self.every(), join("; ", (say("{} {}", *stop) for stop in stops)))
        return say("{} {}", text, _OTHERS) if self.has_longer else text

    def every(self) -> str:
        if self.has_longer:
            return "These paths are blocked"
        return "Both paths are blocked" if len(self.paths) == 2 else f"All {count(len(self.paths), 'path')} are blocked"

    def one_to_a_line(self) -> Iterator[Block]:
        """Of paths that are all blocked."""
        yield Items(
            [say("{} is blocked {}.", route(self.dag, path), self._at(blockers(path)[0])) for path in self.paths]
        )
        if self.has_longer:
            yield paragraph(_OTHERS)

    @property
    def is_short(self) -> bool:
        """Whether a sentence has room for every path."""
        return not self.more and len(self.paths) <= _MOST_IN_A_SENTENCE

    def one_open(self) -> Text:
        path = self.witness
        if not path.junctions:
            return say("The edge {} joins them, and nothing can block it.", maths.arrow(*self.dag.sorted(path.nodes)))
        return say("The path {} is open, since {}.", route(self.dag, path), why(self.dag, path))

    def _at(self, junction: Junction) -> Text:
        v = Variable(junction.node)
        if junction.kind != "collider":
            return say("at {}, the observed middle of a {}", v, Trio(junction.kind))
        if children := self.dag.children[junction.node]:
            is_one = len(children) == 1 and not self.dag.children[children[0]]
            below = say("its descendant {}", nodes(children)) if is_one else "any descendant of it"
            return say("at the {} {}, as neither {} nor {} is observed", COLLIDER, v, v, below)
        return say("at the unobserved {} {}{}", COLLIDER, v, ", which has no descendants" if self.z else "")

    def _stops(self) -> Collection[str]:
        """Few nodes, at one of which each path is blocked."""
        if self.more:
            return min((last_blocks(self.dag, *ends, self.z) for ends in ((self.x, self.y), (self.y, self.x))), key=len)
        left, stops = [{junction.node for junction in blockers(path)} for path in self.paths], []
        while left:
            times = Counter(v for blocks in left for v in self.dag.sorted(blocks))
            stops.append(max(times, key=lambda v: (times[v], v in self.z)))
            left = [blocks for blocks in left if stops[-1] not in blocks]
        return stops

    def _at_any(self, stops: Collection[str]) -> Text:
        in_order, observed = self.dag.sorted(stops), set(self.z)
        places = []
        if seen := [v for v in in_order if v in observed]:
            middle = agree(len(seen), "the observed middle", "each the observed middle")
            trios = join(" or a ", ([trio] for trio in self._trios_around(seen)))
            places.append(say("at {}, {} of a {}", nodes(seen, "or", 6), middle, trios))
        if closed := [v for v in in_order if v not in observed]:
            below = ", with nothing observed at or below it" if observed else ""
            places.append(say("at the {} {}{}", COLLIDER, nodes(closed, "or", 6), below))
        return join("; or ", places)

    def _trios_around(self, middles: Collection[str]) -> list[Trio]:
        """Those in which the paths pass these nodes or, if there are too many paths to list, in which they could."""
        if self.more:
            is_chain = any(self.dag.parents[v] for v in middles)
            is_fork = any(len(self.dag.children[v]) > 1 for v in middles)
        else:
            kinds = {junction.kind for path in self.paths for junction in path.junctions if junction.node in middles}
            is_chain, is_fork = "chain" in kinds, "fork" in kinds
        return [trio for trio, occurs in ((Trio("chain"), is_chain), (Trio("fork"), is_fork)) if occurs]


def group(names: Collection[str]) -> Math:
    """One node, or a set of several."""
    return Variable(*names) if len(names) == 1 else maths.set_of(names)


def route(dag: Dag, path: Path | Sequence[str]) -> Math:
    """A → B ← C. Of a long path, only the ends and the trio that blocks it."""
    steps = path.nodes if isinstance(path, Path) else path
    shown = set(range(len(steps)))
    if len(steps) > _LONGEST_SHOWN:
        block = blockers(path)[:1] if isinstance(path, Path) else []
        centres = [0, len(steps) - 1, *(steps.index(junction.node) for junction in block)]
        shown &= {centre + offset for centre in centres for offset in (-1, 0, 1)}
    items: list[Math] = []
    for i in sorted(shown):
        if i and i - 1 not in shown:
            items.append(Sign("⋯"))
        if i:
            items.append(_arrow(dag, steps[i - 1], steps[i]))
        items.append(Variable(steps[i]))
        if i + 1 < len(steps) and i + 1 not in shown:
            items.append(_arrow(dag, steps[i], steps[i + 1]))
    return maths.Row(items)


def blockers(path: Path) -> list[Junction]:
    """Observed nodes first, as they are the plainest reason."""
    return sorted((j for j in path.junctions if not j.open), key=lambda j: j.kind == "collider")


def why(dag: Dag, path: Path) -> Text:
    """What blocks a path, or why nothing does."""
    if not path.open:
        return _closed(dag, blockers(path)[0])
    if not path.junctions:
        return say("a single edge")
    seen = [j.node for j in path.junctions if j.opener == j.node]
    from_below = [j for j in path.junctions if j.opener not in (None, j.node)]
    middles = [j.node for j in path.junctions if j.kind != "collider"]
    clauses = []
    if len(middles) == len(path.junctions) > 1:
        clauses.append(say("it has no {}", COLLIDER))
    if len(seen) + len(from_below) > _MOST_IN_A_SENTENCE:
        clauses.append(say("each {} is observed or has an observed descendant", COLLIDER))
    else:
        clauses += [say("the {} {} is observed", COLLIDER, Variable(v)) for v in seen]
        for v, _, _, opener in from_below:
            clauses.append(say("the {} {} has the observed descendant {}", COLLIDER, Variable(v), nodes([opener or v])))
    if len(middles) > 6:
        clauses.append(
            say("no other node on it is observed" if seen or from_below else "no node inside it is observed")
        )
    elif middles:
        clauses.append(say("{} {} not observed", nodes(middles), agree(len(middles), "is", "are")))
    return say("{}, and {}", join(", ", clauses[:-1]), clauses[-1]) if len(clauses) > 1 else clauses[0]


def _closed(dag: Dag, junction: Junction) -> Text:
    v = Variable(junction.node)
    if junction.kind != "collider":
        return say("{} is the observed middle of a {}", v, Trio(junction.kind))
    if dag.children[junction.node]:
        return say("nothing is observed at or below the {} {}", COLLIDER, v)
    return say("the {} {} is not observed", COLLIDER, v)


def _arrow(dag: Dag, a: str, b: str) -> Sign:
    return Sign("→" if a in dag.parents[b] else "←")


def undirected_edge(a: str, b: str) -> Math:
    return maths.row(Variable(a), Sign("—"), Variable(b))


def collider(a: str, child: str, b: str) -> Math:
    return maths.row(Variable(a), Sign("→"), Variable(child), Sign("←"), Variable(b))


def blocked_rows(label: Math, dag: Dag, statement: Independence) -> Iterator[TableRow]:
    """Why a d-separation holds: the label, and a row for each of the shortest paths, with where it is blocked."""
    survey = Survey(dag, *statement, _PATHS_OF_EACH)
    rows = [row for block in survey.table() if isinstance(block, Table) for row in block.rows]
    if survey.more:
        rows.append(cells("other paths", "blocked too"))
    for i, row in enumerate(rows or [[say("there is none"), []]]):
        yield [[] if i else label, *row]


def one_open_path(dag: Dag, x: Sequence[str], y: Sequence[str], z: Sequence[str]) -> tuple[Math, Text]:
    """A path that z leaves open, and why it is."""
    walk = open_path(dag, x, y, z)
    if walk is None:
        raise ProofError("a path was said to be open, and none is")
    (path,) = classify(dag, [walk.nodes], z)
    return route(dag, path), why(dag, path)

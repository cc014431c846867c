"""A network: its graph, its states, and whatever table entries or potentials have been given."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from fractions import Fraction
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple, TypeAlias, TypeVar

from bnsym import limits
from bnsym.errors import BnsymError, did_you_mean, listed, require_characters
from bnsym.graphs.dag import Dag
from bnsym.graphs.undirected import UndirectedGraph
from bnsym.kernel.families import Families
from bnsym.kernel.model import Model
from bnsym.kernel.ordering import CycleError
from bnsym.kernel.terms import Term
from bnsym.model.compact_tables import CompactTable, NoisyOr, parameter_count
from bnsym.model.events import Compound
from bnsym.model.joint_table import JointTable
from bnsym.model.potentials import Potential, completed, fresh_names
from bnsym.model.states import BOOLEAN, find_state
from bnsym.terms.shapes import CONSTANTS

Entry: TypeAlias = Fraction | Term  # a number, or a formula that has a symbol in it
Key: TypeAlias = tuple[str, ...]  # a state for each parent, in the order of `parents`
GivenRow: TypeAlias = tuple[Entry | None, ...]  # in the order of `states`; None where nothing was given
T = TypeVar("T")
_MEMBER = re.compile(r"([^\[\]]+)\[(0|[1-9][0-9]{0,8})\]")
_OF_THE_GRAPH = ("dag", "varying_dag", "model", "potentials", "graph", "varying_graph", "_of_graph")
_PLAIN_ENTRIES = {Fraction, type(None)}
_ONE_KIND = "A network is directed or undirected. To give another, start with network Name."


class Cycle(BnsymError):
    def __init__(self, nodes: Sequence[str]) -> None:
        shown = nodes if len(nodes) <= 20 else [*nodes[:10], "...", *nodes[-9:]]
        fix = "A Bayesian network has no cycles: remove one of these edges, or turn it round."
        super().__init__(f"the edges make a cycle: {' -> '.join(shown)}", fix)
        self.edges = set(itertools.pairwise(nodes))


class SharedTable(NamedTuple):
    """One table for several members of a family, such as that of H[t] given H[t-1]."""

    node: str
    parents: tuple[str, ...]
    first: str  # of the members that have it


class Network:
    """Answers keep the network that they were asked of, so one that has been asked is copied before it is changed."""

    def __init__(self, name: str = "") -> None:
        require_characters(name)
        self.name = name
        self.parents: dict[str, list[str]] = {}
        self.states: dict[str, tuple[str, ...]] = {}
        self.declared: set[str] = set()  # nodes whose states were listed, not assumed
        self.hidden: set[str] = set()  # nodes that cannot be observed
        self.tables: dict[str, dict[Key, GivenRow]] = {}
        self.compact: dict[str, CompactTable] = {}  # the rule that some of those tables follow from
        self.labels: dict[str, str] = {}
        self.positions: dict[str, tuple[float, float]] = {}  # pinned in figures: centimetres, y upwards
        self.lines: dict[frozenset[str], tuple[str, str]] = {}  # the undirected edges that were typed
        self.declared_potentials: dict[str, Potential] = {}
        self.joint: JointTable | None = None  # to the algebra, it is the first potential of an undirected network
        self.families: Families | None = None  # the rules that it was built from
        self.general: Families | None = None  # the same, before `let` gave any size a value
        self.sizes: Mapping[str, int] = {}  # the value of each size, which is only a sample while that is open
        self.shared: dict[str, SharedTable] = {}
        self._children: dict[str, set[str]] = {}
        self._owned: set[tuple[str, str]] = set()  # a field and a node, where no copy has the same list or table
        self._derived: dict[object, Any] = {}

    @classmethod
    def of(
        cls,
        parents: Mapping[str, Iterable[str]],
        states: Mapping[str, Sequence[str]] | None = None,
        tables: Mapping[str, dict[Key, GivenRow]] | None = None,
        name: str = "",
        hidden: Iterable[str] = (),
    ) -> Network:
        """A whole network at once. The graph and the states are checked here; the rows are the caller's to check."""
        network = cls(name)
        for v in parents:
            network.add_node(v)
        for v, names in (states or {}).items():
            network.set_states(network.node(v), names)
        for v, ps in parents.items():
            network.parents[v] = family = [network.node(p) for p in ps]
            if len(set(family)) < len(family):
                raise BnsymError(f"{v} has the same parent twice", about=v)
            for parent in family:
                network._children[parent].add(v)
        network.tables = dict(tables or {})
        network.hidden = set(map(network.node, hidden))
        network.check_edges()
        return network

    def copy(self) -> Network:
        """The two have each node's parents, children and table in common, until one of them changes it."""
        twin = Network(self.name)
        for field in (
            "parents",
            "tables",
            "_children",
            "states",
            "declared",
            "hidden",
            "compact",
            "labels",
            "positions",
        ):
            setattr(twin, field, getattr(self, field).copy())
        self._owned.clear()
        twin._not_plain = set(self._not_plain)
        if not self.is_undirected:
            twin._of_graph = self._of_graph  # even if it is still empty
            vars(twin).update((name, vars(self)[name]) for name in _OF_THE_GRAPH if name in vars(self))
        twin.joint = self.joint and self.joint._replace(entries=dict(self.joint.entries))
        twin.lines, twin.declared_potentials = dict(self.lines), dict(self.declared_potentials)
        twin.general = self.general
        twin.families, twin.sizes, twin.shared = self.families, self.sizes, dict(self.shared)
        return twin

    @property
    def is_open(self) -> bool:
        """Whether it stands for networks of every size. Its own nodes are then those of one sample."""
        return bool(self.families and self.families.sizes)

    @property
    def is_undirected(self) -> bool:
        """If so, no node has a parent or a table, and `dag` only keeps the nodes in order."""
        return bool(self.lines or self.declared_potentials)

    @property
    def has_arrows(self) -> bool:
        return any(self.parents.values())

    @property
    def edges(self) -> list[tuple[str, str]]:
        return self.graph.edges if self.is_undirected else self.dag.edges

    @cached_property
    def potentials(self) -> dict[str, Potential]:
        """All the factors of an undirected network."""
        if not self.is_undirected:
            return {}
        if self.joint:
            name = next(iter(self.declared_potentials))
            return self.declared_potentials | {name: Potential(self.joint.scope, self.joint.values(self.states))}
        return completed(list(self.parents), self.lines.values(), self.declared_potentials)

    @cached_property
    def graph(self) -> UndirectedGraph:
        """Of an undirected network."""
        scopes = (potential.scope for potential in self.declared_potentials.values())
        return UndirectedGraph(self.parents, [*self.lines.values(), *scopes])

    @cached_property
    def varying_graph(self) -> UndirectedGraph:
        """With no edge at any node that has only one state."""
        constant = {v for v, states in self.states.items() if len(states) == 1}
        return self.graph.without_edges_at(constant) if constant else self.graph

    @cached_property
    def dag(self) -> Dag:
        return Dag(self.parents)

    @cached_property
    def varying_dag(self) -> Dag:
        """The graph with no edge at any node that has only one state. The joint factorizes over it just the same."""
        constant = {v for v, states in self.states.items() if len(states) == 1}
        if not constant:
            return self.dag
        return Dag({v: [p for p in ps if constant.isdisjoint((v, p))] for v, ps in self.parents.items()})

    @cached_property
    def model(self) -> Model:
        """What the kernel knows of it."""
        return self.of_graph(_model)

    @cached_property
    def labelled(self) -> dict[str, str]:
        """The node that has each label."""
        return {label: v for v, label in self.labels.items()}

    @cached_property
    def members(self) -> dict[str, dict[int, str]]:
        """Those of each family, in the order of their numbers."""
        return self.of_graph(_members)

    @cached_property
    def _not_plain(self) -> set[str]:
        """At least the nodes that `unusual_tables` gives. It is kept up as rows are set."""
        return {v for v, table in self.tables.items() if not all(map(_is_plain, table.values()))}

    def unusual_tables(self) -> list[str]:
        """The nodes that may have a symbol or a learnt row. After a what-if, the others are not looked at again."""
        return [v for v in self.tables if v in self._not_plain] if self._not_plain else []

    def derived(self, build: Callable[[Network], T]) -> T:
        """`build(self)`, kept until the network changes."""
        try:
            return self._derived[build]  # type: ignore[no-any-return]
        except KeyError:
            pass
        result = self._derived[build] = build(self)
        return result

    def of_graph(self, build: Callable[[Network], T]) -> T:
        """The same, for what depends only on the nodes, their labels and states, and the edges. What-ifs share it."""
        if build not in self._of_graph:
            self._of_graph[build] = build(self)
        return self._of_graph[build]  # type: ignore[no-any-return]

    @cached_property
    def _of_graph(self) -> dict[object, Any]:
        return {}

    def has(self, name: str) -> bool:
        """Whether some node has this name or label."""
        return name in self.parents or name in self.labelled

    def node(self, name: str) -> str:
        """The node with this name or, failing that, this label."""
        if name in self.parents:
            return name
        if name in self.labelled:
            return self.labelled[name]
        known = f"The nodes are {listed(self.parents)}." if self.parents else "Give the edges first, as in A -> B."
        raise BnsymError(f"there is no node {name}", did_you_mean(name, self.parents) or known, about=name)

    def state(self, v: str, state: str | bool | Compound) -> str:
        """The state of v that is meant. True and False are what +A and ~A say."""
        return find_state(v, self.states[v], state)

    def children(self, v: str) -> Set[str]:
        """Unlike those of `dag`, they are kept up while the edges change."""
        return self._children[v]

    def keys(self, v: str) -> Iterator[Key]:
        """Every setting of v's parents, the last parent changing fastest."""
        return self.settings(self.parents[v])

    def settings(self, nodes: Iterable[str]) -> Iterator[tuple[str, ...]]:
        """A state for each of the nodes, in every way. The last changes fastest."""
        return itertools.product(*map(self.states.__getitem__, nodes))

    def numbered(self, setting: Mapping[str, str]) -> dict[str, int]:
        """With each state's place among those of its node."""
        return {v: self.states[v].index(state) for v, state in setting.items()}

    def size(self, nodes: Iterable[str]) -> int:
        """How many joint settings the nodes have."""
        return math.prod(map(len, map(self.states.__getitem__, nodes)))

    def is_logical(self, v: str) -> bool:
        """Whether it is defined as a function of its parents, so that its table has nothing to vary."""
        return v in self.compact and not isinstance(self.compact[v], NoisyOr)

    def free_parameters(self, v: str) -> int:
        if v in self.compact:
            return parameter_count(self.compact[v])
        return (len(self.states[v]) - 1) * self.size(self.parents[v])

    def add_node(self, v: str) -> None:
        if v not in self.parents:
            _check_name(v)
            if v in self.declared_potentials:
                raise BnsymError(f"{v} is a potential, so it cannot be a node too", about=v)
            limits.NODES.enforce(len(self.parents) + 1, "the network")
            self.parents[v], self._children[v], self.states[v] = [], set(), BOOLEAN
            self.__dict__.pop("members", None)
            self._changed()

    def add_edge(self, parent: str, child: str) -> list[str]:
        """Returns the nodes whose tables were dropped, as do the other changes."""
        if self.is_undirected:
            raise BnsymError("arrows cannot be mixed with undirected edges or potentials", _ONE_KIND)
        self.add_node(parent)
        self.add_node(child)
        if child in self._children[parent]:
            return []
        self._own("parents", child).append(parent)
        self._own("_children", parent).add(child)
        return self._drop([child])

    def add_line(self, a: str, b: str) -> None:
        self._require_no_arrows("undirected edges")
        if a == b:
            raise BnsymError(f"{a} -- {a} joins a node to itself", about=a)
        self.add_node(a)
        self.add_node(b)
        self.lines.setdefault(frozenset((a, b)), (a, b))
        self._changed()

    def remove_line(self, a: str, b: str) -> None:
        for name, (scope, _) in self.declared_potentials.items():
            if a != b and a in scope and b in scope:
                raise BnsymError(f"the potential {name} joins {a} and {b}", f"Write remove {name}.", about=a)
        if self.lines.pop(frozenset((a, b)), None) is None:
            raise BnsymError(f"there is no edge {a} -- {b}", about=a)
        self._changed()

    def set_potential(self, name: str, potential: Potential) -> None:
        self._require_no_arrows("potentials")
        _check_name(name)
        if self.has(name) or name in CONSTANTS:
            meaning = "a constant in the solutions" if name in CONSTANTS else "a node"
            raise BnsymError(f"{name} stands for {meaning}", "Give the potential another name, such as f.", about=name)
        old = self.declared_potentials.get(name, potential)
        if set(old.scope) != set(potential.scope):
            fix = f"Give each potential a name of its own, such as {name}1 and {name}2."
            raise BnsymError(f"{name} is already a potential of {listed(old.scope)}", fix, about=name)
        limits.EDGES.enforce(math.comb(len(potential.scope), 2), f"the potential {name}")
        self.declared_potentials[name] = potential
        self._changed()

    def set_joint(self, table: JointTable) -> None:
        if self.joint is None:
            self.set_potential(next(fresh_names(self.parents)), Potential(table.scope))
        self.joint = table
        self._changed()

    def require_joint(self) -> JointTable:
        if self.joint is None:
            raise BnsymError("there is no joint table")
        return self.joint

    def remove_potential(self, name: str) -> None:
        del self.declared_potentials[name]
        self._changed()

    def require_directed(self) -> None:
        """Before a table is given."""
        if self.is_undirected:
            fix = "Give potentials, as in potential f(A, B) = 1, 2, 3, 4. To ask whether it holds, end it with ?."
            raise BnsymError("an undirected network has no tables of probabilities", fix)

    def _require_no_arrows(self, what: str) -> None:
        if not self.is_undirected and self.has_arrows:
            raise BnsymError(f"{what} cannot be mixed with arrows", _ONE_KIND)
        if self.tables:
            raise BnsymError(f"{what} cannot be mixed with tables of probabilities", _ONE_KIND)

    def _open_potentials(self, v: str, without_it: bool = False) -> list[str]:
        """Drops the values of those that mention the node, and returns the names of those that had any."""
        affected = {name: each for name, each in self.declared_potentials.items() if v in each.scope}
        for name, (scope, _) in affected.items():
            self.declared_potentials[name] = Potential(tuple(u for u in scope if u != v) if without_it else scope)
            if not self.declared_potentials[name].scope:
                del self.declared_potentials[name]
        return [name for name, potential in affected.items() if potential.values]

    def check_edges(self) -> None:
        """Must follow `add_edge`, but once for any number of edges: a search at each would take quadratic time."""
        limits.EDGES.enforce(sum(map(len, self.parents.values())), "the network")
        try:
            self.dag  # noqa: B018
        except CycleError as error:
            raise Cycle(*error.args) from None

    def remove_edge(self, parent: str, child: str) -> list[str]:
        if child not in self._children[parent]:
            fix = f"Did you mean {child} -> {parent}?" if parent in self._children[child] else ""
            raise BnsymError(f"there is no edge {parent} -> {child}", fix, about=parent)
        self._own("parents", child).remove(parent)
        self._own("_children", parent).remove(child)
        return self._drop([child])

    def remove_node(self, v: str) -> list[str]:
        dropped = [u for child in sorted(self._children[v]) for u in self.remove_edge(v, child)]
        for parent in list(self.parents[v]):
            self.remove_edge(parent, v)
        dropped += self._open_potentials(v, without_it=True)
        self.lines = {pair: line for pair, line in self.lines.items() if v not in pair}
        self.labelled.pop(self.labels.get(v, ""), None)
        self.shared.pop(v, None)
        for field in (self.parents, self._children, self.states, self.tables, self.labels, self.positions):
            field.pop(v, None)
        self.compact.pop(v, None)
        self.__dict__.pop("members", None)
        self.declared.discard(v)
        self.hidden.discard(v)
        self._changed()
        return dropped

    def set_states(self, v: str, states: Sequence[str]) -> list[str]:
        limits.STATES.enforce(len(states), f"the list of {v}'s states")
        if not states:
            raise BnsymError(f"{v} has no states", about=v)
        seen: set[str] = set()
        for state in states:
            _check_name(state)
            if state in seen:
                raise BnsymError(f"{v} has the state {state} twice", about=state)
            seen.add(state)
        self.declared.add(v)
        if tuple(states) == self.states[v]:
            return []
        self.states[v] = tuple(states)
        return self._open_potentials(v) + self._drop([v, *sorted(self._children[v])])

    def set_label(self, v: str, label: str) -> None:
        _check_name(label)
        owner = label if label in self.parents else self.labelled.get(label, v)
        if owner != v:
            raise BnsymError(f"{label} already stands for the node {owner}", "Choose another label.", about=label)
        self.labelled.pop(self.labels.get(v, ""), None)
        self.labels[v], self.labelled[label] = label, v
        self._changed()

    def hide(self, v: str) -> None:
        self.hidden.add(v)
        self._derived.clear()

    def reveal(self, v: str) -> None:
        if v not in self.hidden:
            raise BnsymError(f"{v} is not hidden", about=v)
        self.hidden.remove(v)
        self._derived.clear()

    def set_row(self, v: str, key: Key, row: GivenRow) -> None:
        """For this node alone, so that it shares its table no longer."""
        self.require_directed()
        self.tables.setdefault(v, {})
        self._own("tables", v)[key] = row
        if not _is_plain(row):
            self._not_plain.add(v)
        self.shared.pop(v, None)
        self.compact.pop(v, None)
        self._derived.clear()

    def set_table(self, v: str, table: dict[Key, GivenRow]) -> None:
        self.tables[v] = dict(table)
        if not all(map(_is_plain, table.values())):
            self._not_plain.add(v)
        self._derived.clear()

    def set_compact(self, v: str, rule: CompactTable, table: dict[Key, GivenRow]) -> None:
        self.require_directed()
        self.compact[v] = rule
        self.shared.pop(v, None)
        self.set_table(v, table)

    def share(self, nodes: Sequence[str], table: SharedTable) -> None:
        """Gives them all the table of the first."""
        for v in nodes:
            self.shared[v] = table
            if nodes[0] in self.tables:
                self.set_table(v, self.tables[nodes[0]])
        self._derived.clear()

    def _own(self, field: str, v: str) -> Any:
        """The node's part of a field, to be changed in place."""
        parts = getattr(self, field)
        if (field, v) not in self._owned:
            self._owned.add((field, v))
            parts[v] = parts[v].copy()
        return parts[v]

    def _drop(self, nodes: Sequence[str]) -> list[str]:
        self._changed()
        for v in nodes:
            self.shared.pop(v, None)
            self.compact.pop(v, None)
        return [v for v in nodes if self.tables.pop(v, None)]

    def _changed(self) -> None:
        self._derived.clear()
        for cached in _OF_THE_GRAPH:
            self.__dict__.pop(cached, None)


def _is_plain(row: GivenRow) -> bool:
    return type(row) is tuple and _PLAIN_ENTRIES.issuperset(map(type, row))


def _model(network: Network) -> Model:
    scopes = {name: potential.scope for name, potential in network.potentials.items()}
    return Model(network.states, {v: network.parents[v] for v in network.dag.order}, potentials=scopes)


def _members(network: Network) -> dict[str, dict[int, str]]:
    found: dict[str, dict[int, str]] = {}
    for family, number in sorted(filter(None, map(position, network.parents))):
        found.setdefault(family, {})[number] = f"{family}[{number}]"
    return found


def position(v: str) -> tuple[str, int] | None:
    """The family and the number of a node such as H[3]."""
    member = _MEMBER.fullmatch(v)
    return (member[1], int(member[2])) if member else None


def _check_name(name: str) -> None:
    limits.NAME_LENGTH.enforce(len(name), "a name")
    require_characters(name)
    if not name.strip():
        raise BnsymError("a name is empty")


def same_graph(a: Network, b: Network) -> bool:
    """Whether they differ at most in their tables, and in where their nodes are pinned."""
    fields = attrgetter("name", "parents", "states", "labels", "hidden", "is_open")
    return a is b or bool(fields(a) == fields(b) and _undirected_part(a) == _undirected_part(b))


def _undirected_part(network: Network) -> object:
    return network.lines.keys(), {name: potential.scope for name, potential in network.declared_potentials.items()}

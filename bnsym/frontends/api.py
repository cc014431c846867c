"""The Python API. docs/reference/python.md explains it."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias, cast

from bnsym import overwriting, questions
from bnsym.answers.answer import Answer, Displayed
from bnsym.answers.sheet import Sheet
from bnsym.errors import BnsymError, listed
from bnsym.frontends import arguments, frames, values
from bnsym.frontends.results import Answers, Distribution
from bnsym.kernel.independence import Independence
from bnsym.kernel.terms import Index, State
from bnsym.language import statements as s
from bnsym.language.editor import Editor
from bnsym.language.resolve import node_sets
from bnsym.language.writer import names_text, quoted
from bnsym.model import network as model
from bnsym.model.members import in_ranges, require_sizes
from bnsym.questions.blanket import Blanket
from bnsym.questions.independence import IndependenceAnswer
from bnsym.questions.probability import Posterior
from bnsym.session import Session

if TYPE_CHECKING:
    from bnsym.frontends.peers import Originals
    from bnsym.questions.sample.answer import SampleEstimate

NodeNames: TypeAlias = str | Iterable[str]
# A node with no state stands for all its states.
NodesWithStates: TypeAlias = Mapping[str, str | bool | float | None] | NodeNames
_PLAIN = (list, tuple)


class Network(Displayed):
    """A Bayesian network, or an undirected one. It never changes, so its answers stay true."""

    def __init__(
        self,
        edges: Iterable[tuple[str, str]] = (),
        *,
        nodes: NodeNames = (),
        states: Mapping[str, Sequence[str | float]] | None = None,
        tables: Mapping[str, Any] | None = None,
        undirected: bool = False,
        potentials: Mapping[str, Any] | None = None,
        hidden: NodeNames = (),
        name: str = "",
    ) -> None:
        """A node's parents are in the order of `edges`. Its states are true and false unless `states` has it.

        With `potentials`, such as {"f": (["A", "B"], [1, 2, 3, 4])}, the edges are `undirected` too.
        """
        given = [values.potential(*pair) for pair in values.mapping(potentials, "potentials").items()]
        editor = Editor(model.Network(name and values.name(name)))
        network = editor.network
        editor.apply(s.AddGraph(tuple(map(values.name, values.several(nodes)))))
        for edge in values.several(edges):
            if len(ends := values.several(edge)) != 2 or isinstance(edge, set | frozenset):
                raise BnsymError(f"{values.shown(edge)} is not an edge", 'Give a list of pairs, as in [("A", "B")].')
            (network.add_line if undirected or given else network.add_edge)(*map(values.name, ends))
        editor.apply(s.AddGraph(tuple(v for potential in given for v in potential.scope)))
        network.check_edges()
        for v, names in values.mapping(states, "states").items():
            network.set_states(network.node(values.name(v)), [values.name(each) for each in values.several(names)])
        editor.apply(s.Hidden(tuple(map(values.name, values.several(hidden)))))
        for potential in given:
            editor.apply(potential)
        for key, table in values.mapping(tables, "tables").items():
            v = network.node(values.name(key))
            for entry in values.entries(network, v, frames.plain(network, v, table)):
                editor.apply(entry)
        self._adopt(Session(network))

    def _adopt(self, session: Session, notes: Iterable[str] = ()) -> Self:
        self.notes = [*session.sheet().notes, *notes]  # on how the network was read
        self._session = session.afresh()
        self._assumes = session.scope.assumes
        self._has_arrows = not self._assumes and not session.network.is_undirected
        self._originals: Originals | None = None  # if it came from pgmpy
        return self

    @classmethod
    def of(cls, session: Session, notes: Iterable[str] = ()) -> Self:
        """The network that a session has now."""
        return cls.__new__(cls)._adopt(session, notes)

    def _changed_to(self, session: Session) -> Self:
        changed = self.of(session, self.notes)
        changed._originals = self._originals
        return changed

    @cached_property
    def _model(self) -> model.Network:
        """While a size is open, there is only `ask`."""
        require_sizes(self._session.network, "this")
        return self._session.network

    @property
    def name(self) -> str:
        return self._session.network.name

    @property
    def nodes(self) -> list[str]:
        """Parents come before their children."""
        return list(self._model.dag.order)

    @property
    def edges(self) -> list[tuple[str, str]]:
        return [] if self._model.joint else self._model.edges

    @property
    def is_undirected(self) -> bool:
        return self._model.is_undirected

    @property
    def potentials(self) -> dict[str, list[str]]:
        """The nodes of each. A directed network has none."""
        return {name: list(potential.scope) for name, potential in self._model.potentials.items()}

    def potential(self, name: str) -> Any:
        """Its values as a sympy Array, with an axis for each of its nodes."""
        from bnsym.symbolic import parameters

        if values.name(name) not in self._model.potentials:
            known = f"The potentials are {listed(self._model.potentials)}." if self.is_undirected else ""
            raise BnsymError(f"there is no potential {name}", known or "A directed network has tables.")
        return parameters.potential(self._model, values.name(name))

    def neighbours(self, node: str) -> list[str]:
        """The nodes that an edge joins to it, whichever way it points."""
        if self.is_undirected:
            return list(self._model.graph.neighbours[self._node(node)])
        return self.parents(node) + self.children(node)

    @property
    def hidden(self) -> list[str]:
        """The nodes that cannot be observed."""
        return self._model.dag.sorted(self._model.hidden)

    def parents(self, node: str) -> list[str]:
        self._need_arrows("parents")
        return list(self._model.parents[self._node(node)])

    def children(self, node: str) -> list[str]:
        self._need_arrows("children")
        v = self._node(node)
        return [child for child in self.nodes if v in self._model.parents[child]]

    def states(self, node: str) -> list[str]:
        return list(self._model.states[self._node(node)])

    def ask(self, question: str) -> Any:
        """The `Answer` to a question, or `Answers` if there are several. A what-if may come first."""
        items = copy.copy(self._session).run(_text(question))
        answers = Answers(items)
        if not answers:
            raise BnsymError("there is no question here", "Ask one such as A _|_ B | C. An equation ends with ?.")
        return answers if len(answers) > 1 else answers[0]

    def independent(self, x: NodeNames, y: NodeNames, given: NodeNames | None = ()) -> IndependenceAnswer:
        """Whether the graph guarantees it. `bool` of the answer is its verdict."""
        known = self._model.parents
        if type(x) is type(y) is str and type(given) in _PLAIN and self._has_arrows:
            try:
                named = {x, y, *given}  # type: ignore[misc]
            except TypeError:
                pass
            else:
                z: tuple[str, ...] = tuple(given)  # type: ignore[arg-type]
                if len(named) == len(z) + 2 and known.keys() >= named:
                    return IndependenceAnswer(self._model, (x,), (y,), z)
        xs, ys, zs = node_sets(self._model, *(map(values.name, values.several(some)) for some in (x, y, given)))
        if not xs or not ys:
            raise BnsymError("each side of an independence needs a node")
        if self.is_undirected:
            return cast("IndependenceAnswer", self._asked("independence", Independence(xs, ys, zs), False))
        if self._assumes:
            answer: IndependenceAnswer = self.ask(f"{names_text(xs)} _|_ {names_text(ys)} | {{{names_text(zs)}}}")
            return answer
        return IndependenceAnswer(self._model, xs, ys, zs)

    def blanket(self, node: str) -> Blanket:
        self._need_edges()
        if self.is_undirected:
            return cast("Blanket", self._asked("blanket", self._node(node)))
        return Blanket(self._model, self._node(node))

    def probability(
        self, event: NodesWithStates, given: NodesWithStates | None = None, do: NodesWithStates | None = None
    ) -> Posterior:
        """P(event | do(…), given). The answer's `value` is a sympy object."""
        self._need_edges()
        network = self._model
        args = arguments.read(network, event), arguments.read(network, given), arguments.read(network, do)
        named = [arg.var for some in args for arg in some]
        if len(set(named)) < len(named):
            node_sets(network, named)
        if not args[0]:
            raise BnsymError("the event has no node", 'Give one, as in {"A": True}.')
        if network.joint:
            asked = s.TypedProbability(*(tuple(map(arguments.mention, some)) for some in args))
            return cast("Posterior", self._asked("probability", asked, ()))
        return Posterior(network, *args)

    def distribution(
        self, nodes: NodeNames, given: NodesWithStates | None = None, do: NodesWithStates | None = None
    ) -> Distribution:
        """Each state of a node, or tuple of states of several, with its probability as a sympy object."""
        from bnsym.symbolic.parameters import to_sympy

        event = values.several(nodes)
        answer = self.probability(event, given, do)
        ranging = [arg.var for arg in (*answer.term.given, *answer.term.do) if isinstance(arg, Index)]
        varying = [*map(self._node, event), *ranging]
        table = Distribution()
        table.nodes = varying
        for row in answer.rows:
            setting = row.event | row.given
            key = tuple(setting[v] for v in varying)
            table[key if len(key) > 1 else key[0]] = None if row.value is None else to_sympy(row.value)
        return table

    def marginals(self, given: NodesWithStates | None = None) -> dict[str, dict[str, float]]:
        """Each node's distribution in floats. An observed node is certain to have its state."""
        from bnsym.inference.conditioning import Conditioning
        from bnsym.inference.marginals import in_floats

        self._need_edges()
        observed = []
        for arg in arguments.read(self._model, given):
            if not isinstance(arg, State):
                raise BnsymError(f"{arg.var} is given with no state", f'Give one, as in {{"{arg.var}": True}}.')
            observed.append(arg)
        states = self._model.states
        rows = in_floats(Conditioning(self._model, observed))
        rows |= {v: [float(each == state) for each in states[v]] for v, state in observed}
        return {v: dict(zip(states[v], rows[v])) for v in self.nodes}

    def sample(
        self,
        event: NodesWithStates,
        given: NodesWithStates | None = None,
        do: NodesWithStates | None = None,
        *,
        by: str,
        numbers: Iterable[float] | None = None,
        samples: int | None = None,
        seed: int = 0,
        order: NodeNames = (),
        start: NodesWithStates | None = None,
    ) -> SampleEstimate:
        """An estimate of P(event | do(…), given), from your random `numbers` or from so many `samples`."""
        self._need_edges()
        args = (arguments.read(self._model, some) for some in (event, given, do, start))
        asked, *conditions, first = (tuple(map(arguments.mention, some)) for some in args)
        if not asked:
            raise BnsymError("the event has no node", 'Give one, as in {"A": True}.')
        how = values.sampling(numbers, samples, seed)._replace(
            start=first, order=tuple(map(self._node, values.several(order)))
        )
        question = s.Question("sample", (s.TypedProbability(asked, *conditions), how), values.name(by) or '""')
        return cast("SampleEstimate", questions.ask(question, self._session.scope)[0])

    def with_entry(self, event: NodesWithStates, given: NodesWithStates | None = None, *, value: Any) -> Self:
        """A copy with one entry changed. For a bare node, `value` may be a whole row."""
        self._need_edges()
        self._need_arrows("tables")
        arg, key = arguments.entry(self._model, event, given)
        editor = Editor(self._model)
        row = {arg.state: value} if isinstance(arg, State) else value
        for entry in values.entries(editor.network, arg.var, {key: row}):
            editor.enter(entry, afresh=not isinstance(arg, State))
        return self._changed_to(self._session.with_network(editor.network))

    def with_data(self, data: Any) -> Self:
        """A copy whose questions can use these cases: a pandas DataFrame, or the path of a CSV file."""
        from bnsym.frontends.frame_cases import FrameCases

        if frames.is_labelled(data):
            session = self._session.with_data(FrameCases(data))
        elif isinstance(data, str | PathLike):
            session = self._session.afresh()
            session.run(f"data {quoted(_path(data).name)}", folder=_path(data).parent.absolute())
        else:
            raise BnsymError(f"{values.shown(data)} cannot be data", "Give a pandas DataFrame, or a CSV file's path.")
        return self._changed_to(session)

    def learn(self, data: Any, by: str = "") -> Self:
        """A copy with its tables estimated from the cases. `by` is as on a sheet, such as "laplace 1"."""
        session = self.with_data(data)._session
        session.run(f"learn by {_text(by)}" if by else "learn")
        return self._changed_to(session)

    def entry(self, event: NodesWithStates, given: NodesWithStates | None = None) -> Any:
        """A table entry as a sympy object: its number, its formula, or its θ. A bare node means true."""
        from bnsym.symbolic import parameters

        self._need_arrows("tables")
        network, (arg, key) = self._model, arguments.entry(self._model, event, given)
        place = network.states[arg.var].index(arguments.state_or_true(network, arg))
        return parameters.row(network, arg.var, key)[place]

    def table(self, node: str) -> Any:
        """Its table as a sympy Array, with an axis for each parent and then one for the node."""
        from bnsym.symbolic import parameters

        self._need_arrows("tables")
        return parameters.table(self._model, self._node(node))

    @property
    def parameters(self) -> dict[str, Any]:
        """Every sympy symbol in the tables, by name."""
        from bnsym.symbolic import parameters

        return parameters.symbols(self._model)

    def save(self, path: str | PathLike[str]) -> list[str]:
        """In the format of the extension. Returns notes on whatever that format could not hold."""
        return overwriting.write_network(_path(path), self._model, self._session.inputs)

    @classmethod
    def from_networkx(cls, graph: Any) -> Self:
        """From a DiGraph, or a Graph. A node's `states` and `hidden` attributes are used if it has them."""
        from bnsym.frontends import peers

        return cls.of(Session(peers.from_networkx(graph)))

    @classmethod
    def from_pgmpy(cls, network: Any) -> Self:
        from bnsym.frontends import peers

        converted, originals, notes = peers.from_pgmpy(network)
        adopted = cls.of(Session(converted), notes)
        adopted._originals = originals
        return adopted

    def to_networkx(self) -> Any:
        from bnsym.frontends import peers

        return peers.to_networkx(self._with_a_graph())

    def to_pgmpy(self) -> Any:
        from bnsym.frontends import peers

        return peers.to_pgmpy(self._with_a_graph(), self._originals or peers.Originals({}, {}))

    def sheet(self) -> Sheet:
        return Sheet("", [self._asked("show", None)] if self._session.network.parents else [])

    def _with_a_graph(self) -> model.Network:
        from bnsym.inference.chain_rule import as_network

        return as_network(self._model)[0] if self._model.joint else self._model

    def __repr__(self) -> str:
        network = self._session.network
        nodes = in_ranges(network, network.dag.order)
        return f"<Network{self.name and ' ' + self.name}: {listed(nodes) or 'empty'}>"

    def _asked(self, question: str, *parts: object) -> Answer:
        return questions.ask(s.Question(question, parts), self._session.scope)[0]

    def _need_arrows(self, what: str) -> None:
        if self._model.joint:
            raise BnsymError(f"the nodes of a joint table have no {what} of their own", "Use distribution(nodes).")
        if self.is_undirected:
            raise BnsymError(f"an undirected network has no {what}", "Use neighbours(node), or potential(name).")

    def _need_edges(self) -> None:
        if self._assumes:
            raise BnsymError("a network of assumptions has no graph and no tables", "Ask it about an independence.")

    def _node(self, name: object) -> str:
        return self._model.node(values.name(name))


def parse(text: str) -> Network:
    """The last network in a sheet. Its questions and observations are passed over."""
    session = Session(ask=False)
    session.run(_text(text))
    return Network.of(session)


def load(path: str | PathLike[str]) -> Network:
    """From a .bn sheet, or a file in any format that bnsym reads."""
    session = Session(ask=False)
    session.open(_path(path))
    return Network.of(session)


def _text(text: object) -> str:
    if not isinstance(text, str):
        raise BnsymError(f"{values.shown(text)} is not text", 'Give a string, such as "A _|_ B".')
    return text


def _path(path: object) -> Path:
    if not isinstance(path, str | PathLike):
        raise BnsymError(f"{values.shown(path)} is not a path")
    return Path(path)

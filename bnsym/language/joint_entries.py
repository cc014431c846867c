"""The entries of a joint table: P(A, B) = 0.1, 0.2, 0.3, 0.4, or P(+A, ~B) = 0.2."""

from __future__ import annotations

from collections.abc import Sequence

from bnsym import limits
from bnsym.errors import BnsymError, listed
from bnsym.language import resolve, rows
from bnsym.language import statements as s
from bnsym.language.writer import names_text
from bnsym.model.joint_table import JointTable
from bnsym.model.network import Key, Network
from bnsym.model.states import BOOLEAN

_AFRESH = "To give a network, start with network Name."
_OF_A_GRAPH = s.Remove | s.SetPotential | s.SetNoisyOr | s.SetLogical


def has_room(network: Network) -> bool:
    """Whether it is a joint table, or nothing has been said of it but its nodes."""
    return bool(network.joint) or not (network.has_arrows or network.tables or network.is_undirected)


def is_for_a_joint_table(network: Network, probability: s.TypedProbability) -> bool:
    is_joint = len(probability.event) > 1 and not probability.given and not probability.do
    return bool(network.joint) or (is_joint and has_room(network))


def require_fitting(network: Network, edit: s.TypedEdit) -> None:
    """A joint table keeps its nodes and their states."""
    if isinstance(edit, s.AddGraph) and (edit.edges or edit.lines or edit.confounded):
        raise BnsymError("a joint table has no edges", _AFRESH)
    adds_a_node = isinstance(edit, s.AddGraph) and not network.parents.keys() >= set(edit.nodes)
    changes_states = isinstance(edit, s.SetStates) and edit.states != network.states[network.node(edit.node)]
    if isinstance(edit, _OF_A_GRAPH) or adds_a_node or changes_states:
        fix = "Give the states before the table. For another table or a network, start with network Name."
        raise BnsymError("only the entries of a joint table can be changed", fix)


def enter(network: Network, entry: s.SetEntry, given: set[Key]) -> None:
    """`given` has the entries that were set since the last question, and gains these."""
    mentions = entry.probability.event
    table = _begun(network, [mention.name for mention in mentions], entry.probability)
    values = [rows.checked_entry(resolve.formula(value)) for value in entry.values]
    if len(values) > 1:
        keys = _all_keys(network, table, mentions, len(values))
        table = JointTable(table.scope, {})
    else:
        for mention in mentions:
            table = _with_state(network, table, mention)
        setting = {network.node(name): True if state is None else state for name, state in mentions}
        keys = [tuple(network.state(v, setting[v]) for v in table.scope)]
    if not given.isdisjoint(keys):
        fix = "Is a ~ or a state missing? To try another value, ask a question first."
        raise BnsymError("an entry of the joint table is given twice", fix)
    given.update(keys)
    table.entries.update(zip(keys, values))
    network.set_joint(table)
    if len(values) > 1:
        table.values(network.states)


def _begun(network: Network, names: Sequence[str], asked: s.TypedProbability) -> JointTable:
    """The network's table, or an empty one. The names must be those of all its nodes."""
    if network.joint is None:
        for name in names:
            if name not in network.labelled:
                network.add_node(name)
    (scope,) = resolve.node_sets(network, names)
    if asked.given or asked.do or len(scope) < len(network.parents):
        fix = "To ask for a probability, leave out the = and the number. To ask whether it holds, end it with ?."
        raise BnsymError(
            f"an entry of the joint table has a state for each of {listed(network.parents)}, and no |", fix
        )
    limits.JOINT_TABLE.enforce(network.size(scope), "the joint table")
    return network.joint or JointTable(scope, {})


def _with_state(network: Network, table: JointTable, mention: s.Mention) -> JointTable:
    """A node that has no states line gets its states from the entries."""
    v, state = network.node(mention.name), mention.state
    if not isinstance(state, str):
        return table
    if v not in network.declared and not table.entries and state.lower() not in BOOLEAN:
        network.set_states(v, [state])
        return table._replace(gathered=table.gathered | {v})
    if v in table.gathered and state not in network.states[v]:
        network.set_states(v, [*network.states[v], state])
        limits.JOINT_TABLE.enforce(network.size(table.scope), "the joint table")
    return table


def _all_keys(network: Network, table: JointTable, mentions: Sequence[s.Mention], length: int) -> list[Key]:
    """In the order of a list of values, whose last node changes fastest."""
    scope = [network.node(mention.name) for mention in mentions]
    if any(mention.state is not None for mention in mentions):
        raise BnsymError("a list of values is for the whole joint table", f"Write P({names_text(scope)}) = before it.")
    rows.require_listed_states(network, scope)
    if length != network.size(scope):
        cause = f"the joint table needs {network.size(scope):,} values, but the list has {length:,}"
        raise BnsymError(cause, f"Give one for each setting of {listed(scope)}, with {scope[-1]} changing fastest.")
    places = [scope.index(v) for v in table.scope]
    return [tuple(key[i] for i in places) for key in network.settings(scope)]

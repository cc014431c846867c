"""The nodes and states that Python code names, as the arguments of a probability."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from bnsym.errors import BnsymError, listed
from bnsym.frontends import frames, values
from bnsym.kernel.terms import Arg, Index, State
from bnsym.language.statements import Mention
from bnsym.model.network import Key, Network


def read(network: Network, setting: Any) -> list[Arg]:
    """From a dict or a Series of states, or from names alone."""
    if setting is None:
        return []
    if type(setting) is not dict and not isinstance(setting, Mapping) and not frames.is_labelled(setting):
        return [Index(network.node(values.name(name))) for name in values.several(setting)]
    states = network.states
    return [
        State(v, state) if type(state) is str and state in states.get(v, ()) else _argument(network, v, state)
        for v, state in setting.items()
    ]


def mention(arg: Arg) -> Mention:
    return Mention(arg.var, arg.state if isinstance(arg, State) else None)


def entry(network: Network, event: Any, given: Any) -> tuple[Arg, Key]:
    """Its node, with its state if that was named, and its row."""
    args, conditions = read(network, event), read(network, given)
    if len(args) != 1:
        raise BnsymError("a table entry is the probability of one node given its parents")
    parents = network.parents[args[0].var]
    if sorted(arg.var for arg in conditions) != sorted(parents):
        raise BnsymError(f"an entry of {args[0].var} conditions on exactly {listed(parents) or 'nothing'}")
    at = {arg.var: state_or_true(network, arg) for arg in conditions}
    return args[0], tuple(at[p] for p in parents)


def state_or_true(network: Network, arg: Arg) -> str:
    return arg.state if isinstance(arg, State) else network.state(arg.var, True)


def _argument(network: Network, name: object, state: object) -> Arg:
    v = network.node(values.name(name))
    return Index(v) if state is None else State(v, values.state(network, v, state))

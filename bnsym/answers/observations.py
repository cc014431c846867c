"""What has been observed: how it joins later questions, and which independences it makes or breaks."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeAlias

from bnsym import trees
from bnsym.document.blocks import Text
from bnsym.document.maths import Variable
from bnsym.document.wording import agree, nodes, say, series
from bnsym.errors import BnsymError, listed
from bnsym.graphs import separation
from bnsym.graphs.dag import Dag
from bnsym.inference import possibility
from bnsym.kernel.independence import Independence
from bnsym.kernel.terms import State
from bnsym.language import resolve
from bnsym.language import statements as s
from bnsym.model.events import Compound
from bnsym.model.network import Network

Observed: TypeAlias = Mapping[str, str | None]  # a node with no state stands for all of its states
_MOST_STEPS = 30_000  # along edges, in search of the pairs that changed
_PAIRS_NAMED = 6


def observe(network: Network, observed: Observed, mentions: Sequence[s.Mention]) -> Observed:
    (args,) = resolve.arguments(network, mentions)
    new = {**observed, **{arg.var: arg.state if isinstance(arg, State) else None for arg in args}}
    possibility.require_possible(network, {v: state for v, state in new.items() if state is not None})
    return new


def forget(network: Network, observed: Observed, names: Sequence[str]) -> Observed:
    """With no names, it forgets everything."""
    (some,) = resolve.node_sets(network, names)
    for v in some:
        if v not in observed:
            fix = f"The observations are {text(observed)}." if observed else ""
            raise BnsymError(f"{v} is not observed", fix, about=v)
    return {v: state for v, state in observed.items() if some and v not in some}


def surviving(network: Network, observed: Observed) -> Observed:
    """Those whose node and state are still there after an edit."""
    kept: dict[str, str | None] = {}
    for v, state in observed.items():
        if v in network.parents:
            with suppress(BnsymError):
                kept[v] = state and network.state(v, state)
    return kept


def text(observed: Observed) -> str:
    return listed(v if state is None else f"{v}={state}" for v, state in observed.items())


def joined(question: s.Question, network: Network, observed: Observed) -> s.Question:
    """The question with the observations in each of its conditions, except those of nodes that it mentions."""
    named = _mentioned(question, network)
    extra = {v: state for v, state in observed.items() if v not in named}

    def join(part: object) -> object:
        match part:
            case s.TypedProbability(given=given) | s.IndependenceAtValue(given=given):
                return part._replace(given=(*given, *itertools.starmap(s.Mention, extra.items())))
            case Independence(x, y, names):
                return Independence(x, y, (*names, *extra))
            case s.GivenNodes(names):
                return s.GivenNodes((*names, *extra))
        return None

    return question._replace(parts=trees.rewritten(question.parts, join))


def left_out(question: s.Question, network: Network, observed: Observed, depends_on_evidence: bool) -> Text:
    """Says which observations `joined` does not add, unless the question has them in each condition anyway."""
    conditions = list(_conditions(question))
    if conditions:
        named = _mentioned(question, network)
        unused = [v for v in observed if v in named and not all(_has(c, v, observed[v], network) for c in conditions)]
        reason = say("the question itself names {}", nodes(unused))
    else:
        unused = list(observed) if depends_on_evidence else []
        reason = say("the question has no condition")
    if not unused:
        return []
    states = {v: observed[v] for v in unused}
    what = series(Variable(v) if state is None else State(v, state) for v, state in states.items())
    opening = agree(len(unused), "The observation of {} is", "The observations of {} are")
    return say(opening + " not used here, as {}.", what, reason)


def has_condition(question: s.Question) -> bool:
    return next(_conditions(question), None) is not None


def consequences(network: Network, before: Collection[str], after: Collection[str]) -> str:
    """Which pairs of unobserved nodes have become d-separated, and which no longer are."""
    dag, either = network.varying_dag, {*before, *after}
    connected: Callable[[list[str], Collection[str]], set[str]] = partial(separation.connected, dag)
    if network.is_undirected:
        dag, connected = network.varying_graph.oriented, network.varying_graph.connected
    changed = dag.sorted(set(before).symmetric_difference(after))
    if not changed:
        return "The independences are as they were."
    free = [v for v in _nearest_first(dag, changed) if v not in either]
    examined = free[: max(2, _MOST_STEPS // (2 * (len(dag.order) + sum(map(len, dag.parents.values())))))]
    made: list[tuple[str, str]] = []
    broken: list[tuple[str, str]] = []
    for i, v in enumerate(examined):
        was, now = (connected([v], z) for z in (before, after))
        for pairs, others in ((made, was - now), (broken, now - was)):
            pairs += [(v, u) for u in free[i + 1 :] if u in others]
    sentences = [
        f"{heading}: {_pairs(dag, pairs)}."
        for heading, pairs in (("Now independent", made), ("No longer independent in general", broken))
        if pairs
    ] or ["No independence of two other nodes is made or broken."]
    if len(examined) < len(free) - 1:
        sentences.append(f"Only pairs with one of the {len(examined):,} nearest nodes were examined.")
    return " ".join(sentences)


def _pairs(dag: Dag, pairs: Sequence[tuple[str, str]]) -> str:
    named = [" and ".join(dag.sorted(pair)) for pair in pairs[:_PAIRS_NAMED]]
    rest = len(pairs) - len(named)
    return "; ".join([*named, f"and {rest:,} more"] if rest else named)


def _nearest_first(dag: Dag, start: Sequence[str]) -> list[str]:
    found, seen = list(start), set(start)
    for v in found:
        for u in (*dag.parents[v], *dag.children[v]):
            if u not in seen:
                seen.add(u)
                found.append(u)
    return found


def _mentioned(question: s.Question, network: Network) -> set[str]:
    return {name if name in network.parents else network.labelled.get(name, name) for name in _names(question.parts)}


def _conditions(question: s.Question) -> Iterator[Sequence[s.Mention | str]]:
    for part in trees.walk(question.parts):
        if isinstance(part, s.TypedProbability | Independence | s.IndependenceAtValue):
            yield part.given
        elif isinstance(part, s.GivenNodes):
            yield part.names


def _has(condition: Sequence[s.Mention | str], v: str, state: str | None, network: Network) -> bool:
    """A question about the graph has no states."""
    for mention in condition:
        if isinstance(mention, str):
            if network.node(mention) == v:
                return True
        elif network.node(mention.name) == v and not isinstance(mention.state, Compound):
            return state is None or (mention.state is not None and network.state(v, mention.state) == state)
    return False


def _names(parts: object) -> Iterator[str]:
    """The nodes in a question. A state, an operator or a network may be spelt like one."""
    for part in trees.walk(parts, whole=(s.Mention, s.Operation, s.EarlierNetwork, s.TypedSampling)):
        match part:
            case s.Mention(_, state) if isinstance(state, Compound):
                yield from _names(state)
            case str(name) | s.Mention(name):
                yield name
            case s.Operation(_, operands):
                yield from _names(operands)

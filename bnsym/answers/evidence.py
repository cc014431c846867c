"""Evidence that is more than one state of a node. Each piece becomes a new, observed child of the nodes that it is
about, so that elimination and the kernel need to know nothing of it."""

from __future__ import annotations

import itertools
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, NamedTuple

from bnsym import trees
from bnsym.answers import observations
from bnsym.answers.observations import Observed
from bnsym.errors import BnsymError, listed
from bnsym.inference.possibility import ImpossibleEvidence
from bnsym.kernel.independence import Independence
from bnsym.kernel.terms import State
from bnsym.language import compact_tables, events, resolve
from bnsym.language import statements as s
from bnsym.language.rows import checked_entry
from bnsym.language.writer import event_text, name_text, value_text
from bnsym.model import tables
from bnsym.model.events import Event, Likelihoods, PartialEvidence, happens, nodes_of
from bnsym.model.network import Network
from bnsym.model.potentials import Potential, fresh_names

_LARGEST = 10**100  # likelihood
_LETTERS = "EVWRU"


class Evidence(NamedTuple):
    """All that a sheet has said was seen, until it is forgotten."""

    observed: Observed
    partial: tuple[PartialEvidence, ...]  # it leaves several states possible


class ExtendedNetwork:
    """A copy of a network, with a node that is true or false for each event or likelihood."""

    def __init__(self, original: Network) -> None:
        self.original, self.network = original, original.copy()
        self.meanings: dict[str, PartialEvidence] = {}  # of each new node
        self._names = _free_names(original)

    def add(self, piece: PartialEvidence, taken: Collection[str] = ()) -> str:
        """Returns its node, which is none of those that are `taken`."""
        for v, meaning in self.meanings.items():
            if meaning == piece and v not in taken:
                return v
        v = next(self._names)
        self.meanings[v] = piece
        if self.network.is_undirected:
            self._add_potential(v, piece)
        else:
            _add_child(self.network, v, piece)
        return v

    def _add_potential(self, v: str, piece: PartialEvidence) -> None:
        """The child's table is its potential. It sums to one over the child, so the rest keep their distribution."""
        network, parents = self.network, about(piece)
        family = Network.of(dict.fromkeys(parents, ()), {u: network.states[u] for u in parents})
        _add_child(family, v, piece)
        for name, potential in network.potentials.items():  # or the new one might stand in for an open one
            network.set_potential(name, potential)
        network.add_node(v)
        name = next(fresh_names([*network.parents, *network.potentials]))
        values = tuple(entry for row in tables.table(family, v) for entry in row)
        network.set_potential(name, Potential((*parents, v), values))

    @contextmanager
    def in_the_users_words(self) -> Iterator[None]:
        """An error that says which evidence is impossible names the events, and not their nodes."""
        try:
            yield
        except ImpossibleEvidence as error:
            words = {f"{v}=true": text(piece) for v, piece in self.meanings.items()}
            cause = re.sub(r"(?<![\w'])\w+=true\b", lambda found: words.get(found[0], found[0]), error.cause)
            about = "" if error.about in self.meanings else error.about
            raise ImpossibleEvidence(cause, error.fix, about=about) from None


def _add_child(network: Network, v: str, piece: PartialEvidence) -> None:
    if not isinstance(piece, Likelihoods):
        compact_tables.set_logical(network, v, piece, "this event")
        return
    network.add_edge(piece.var, v)
    for state, value in zip(piece.states, piece.probabilities):
        network.set_row(v, (state,), (value, None))


def with_plain_states(
    question: s.Question, network: Network, standing: Sequence[PartialEvidence]
) -> tuple[s.Question, ExtendedNetwork]:
    """The question with a state in place of each event, and with the `standing` evidence in each of its conditions."""
    extended = ExtendedNetwork(network)
    seen = [s.Mention(extended.add(piece), "true") for piece in standing]

    def plain(mentions: Sequence[s.Mention], others: Sequence[str]) -> Iterator[s.Mention]:
        """`others` are the nodes that stand elsewhere in the same probability."""
        for mention in mentions:
            if not events.is_compound(mention):
                yield mention
                continue
            event = events.looked_up(network, mention)
            state = only_state(network, event)
            beside = [*others, *(other.name for other in mentions if other is not mention)]
            if state and state.var not in map(extended.network.node, beside):
                yield s.Mention(*state)
            else:
                yield s.Mention(extended.add(event, others), "true")

    def condition(given: Sequence[s.Mention], others: Sequence[str]) -> tuple[s.Mention, ...]:
        return _once([*plain(given, others), *seen], extended.meanings)

    def rewrite(part: Any) -> Any:
        match part:
            case s.TypedProbability(event, given, do):
                if any(map(events.is_compound, do)):
                    raise BnsymError("do(…) sets a node to one state", "Name the state, as in do(G=low).", about="do")
                known = condition(given, [mention.name for mention in event + do])
                asked = plain(event, [mention.name for mention in known + do])
                return s.TypedProbability(_once(asked, extended.meanings), known, do)
            case s.IndependenceAtValue(x, y, given):
                return s.IndependenceAtValue(x, y, condition(given, [*x, *y]))
            case Independence(x, y, names) if seen:
                return s.IndependenceAtValue(tuple(x), tuple(y), (*map(s.Mention, names), *seen))
        return None

    return question._replace(parts=trees.rewritten(question.parts, rewrite)), extended


def _once(mentions: Iterable[s.Mention], new_nodes: Collection[str]) -> tuple[s.Mention, ...]:
    """An event that is said twice counts once. Any other node that stands twice is left to be refused."""
    kept: list[s.Mention] = []
    for mention in mentions:
        if mention.name not in new_nodes or mention not in kept:
            kept.append(mention)
    return tuple(kept)


def only_state(network: Network, event: Event) -> State | None:
    """If the event leaves one node just one state."""
    v, *others = nodes_of(event)
    left = [] if others else [state for state in network.states[v] if happens(event, {v: state})]
    return State(v, left[0]) if len(left) == 1 else None


def after(statement: s.Observation, network: Network, before: Evidence) -> Evidence:
    """Events add up. A node's new state or likelihood takes the place of its old one."""
    observed, partial = before
    if isinstance(statement, s.Forget):
        (gone,) = resolve.node_sets(network, statement.nodes)
        partly = {v for piece in partial for v in about(piece)}
        wholly = [v for v in gone if v in observed or v not in partly]
        observed = observed if gone and not wholly else observations.forget(network, observed, wholly)
        return Evidence(observed, tuple(piece for piece in partial if gone and set(gone).isdisjoint(about(piece))))
    if isinstance(statement, s.SetLikelihood):
        new = _likelihood(network, statement)
        partial = (*(piece for piece in partial if not isinstance(piece, Likelihoods) or piece.var != new.var), new)
    else:
        observed, partial = _observing(statement.mentions, network, before)
    if partial:
        _require_possible(network, Evidence(observed, partial))
    return Evidence(observed, partial)


def _observing(mentions: Sequence[s.Mention], network: Network, before: Evidence) -> Evidence:
    plain, compound = [], []
    for mention in mentions:
        if not events.is_compound(mention):
            plain.append(mention)
        elif state := only_state(network, event := events.looked_up(network, mention)):
            plain.append(s.Mention(*state))
        else:
            compound.append(event)
    narrowed = {nodes_of(event)[0] for event in compound if len(nodes_of(event)) == 1}
    settled = [[network.node(mention.name)] for mention in plain]
    kept = [piece for piece in before.partial if isinstance(piece, Likelihoods) or about(piece) not in settled]
    observed = {v: state for v, state in before.observed.items() if v not in narrowed}
    return Evidence(observations.observe(network, observed, plain), tuple(dict.fromkeys([*kept, *compound])))


def _require_possible(network: Network, evidence: Evidence) -> None:
    extended = ExtendedNetwork(network)
    seen = [s.Mention(extended.add(piece), True) for piece in evidence.partial]
    with extended.in_the_users_words():
        observations.observe(extended.network, evidence.observed, seen)


def surviving(network: Network, partial: Sequence[PartialEvidence]) -> tuple[PartialEvidence, ...]:
    """The pieces whose nodes and states are still there after an edit."""

    def fits(piece: PartialEvidence) -> bool:
        if isinstance(piece, Likelihoods):
            return network.states.get(piece.var) == piece.states
        return all(state in network.states.get(v, ()) for v, state in trees.find(piece, State))

    return tuple(filter(fits, partial))


def about(piece: PartialEvidence) -> list[str]:
    return [piece.var] if isinstance(piece, Likelihoods) else nodes_of(piece)


def text(piece: PartialEvidence) -> str:
    """As it is typed."""
    if isinstance(piece, Likelihoods):
        return f"likelihood {name_text(piece.var)}: {', '.join(map(value_text, piece.values))}"
    return event_text(piece)


def summary(evidence: Evidence) -> str:
    observed = [observations.text(evidence.observed)] if evidence.observed else []
    return "; ".join([*observed, *(text(piece) for piece in evidence.partial)])


def _likelihood(network: Network, statement: s.SetLikelihood) -> Likelihoods:
    v = network.node(statement.node)
    states, values = network.states[v], [resolve.formula(value) for value in statement.values]
    if v not in network.declared:
        fix = f"Add a line such as states {name_text(v)}: true, false, so that the order is clear."
        raise BnsymError(f"a list of likelihoods needs a states line for {v}", fix, about=v)
    if len(values) != len(states):
        cause = f"{v} has {len(states)} states, but the list has {len(values)}"
        raise BnsymError(cause, f"Give a likelihood for each of {listed(states)}.", about=v)
    if any(isinstance(value, Fraction) and value < 0 for value in values):
        raise BnsymError("a likelihood cannot be negative", about="-")
    if any(isinstance(value, Fraction) and value > _LARGEST for value in values):
        raise BnsymError(
            f"a likelihood is past the limit of {_LARGEST:.0e}", "Only the ratios matter: divide them all."
        )
    if all(value == 0 for value in values):
        raise BnsymError("these likelihoods are all zero", "What was seen must be possible in some state.", about=":")
    return Likelihoods(v, states, tuple(x if isinstance(x, Fraction) else checked_entry(x) for x in values))


def _free_names(network: Network) -> Iterator[str]:
    """Letters that no node is printed as, and that are no symbol's."""
    from bnsym.document.blocks import Vocabulary
    from bnsym.render.names import Name, NameTable

    names = NameTable(Vocabulary(network.states, network.labels))
    symbols = {Name.of(symbol.name).lower() for symbol in tables.user_symbols(network)}
    for word in itertools.chain(_LETTERS, (f"E{number}" for number in itertools.count(1))):
        name = Name.of(word)
        is_printed = names.owner(name) or names.owner(name.lower()) or name.lower() in symbols
        if not is_printed and not network.has(word):
            yield word

"""The recursions of a hidden Markov model, with α[t] = P(h[t], v[1..t]) and β[t] = P(v[t+1..n] | h[t]).

There may be several hidden families and several observed ones. Each step is only proposed here: where the graph does
not give an independence that it needs, there is no such recursion.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, TypeAlias

from bnsym.graphs.separation import separated
from bnsym.kernel.bounds import Bounds
from bnsym.kernel.families import Nodes, Span, Subscript, member
from bnsym.kernel.independence import Independence
from bnsym.kernel.neighbours import parents_of
from bnsym.kernel.ranges import Domain, named
from bnsym.kernel.rules import Chain, Condition, Marginalize
from bnsym.kernel.terms import (
    Arg,
    Definition,
    Index,
    Max,
    P,
    Position,
    Sum,
    Term,
    arguments,
    factors,
    free,
    indices,
    product,
)
from bnsym.kernel.theorem import Define
from bnsym.model.network import Network
from bnsym.provers import independence
from bnsym.provers.every_size.cases import longest_lag, plainest
from bnsym.provers.every_size.pieces import ProvedCase, cut_at, domain_of, families_of, in_every_case, round_each
from bnsym.provers.proof import Working
from bnsym.terms.shapes import unordered, variables

Task: TypeAlias = Literal[
    "forward", "backward", "filtering", "smoothing", "prediction", "likelihood", "both", "viterbi"
]
ALPHA, BETA = "alpha", "beta"


class HiddenChain(NamedTuple):
    """A network whose families all run over the same steps, with the ones that a question takes to be observed."""

    network: Network
    steps: Span
    hidden: tuple[str, ...]
    observed: tuple[str, ...]
    has_prior: bool = False  # whether the state starts one step before the observations, as at H[0]
    start: tuple[Index, ...] = ()  # a member that is given, if nothing is observed
    best: str = "m"  # the letter for the probability of the best path

    def state(self, t: Subscript) -> list[str]:
        return [str(member(name, t)) for name in self.hidden]

    def seen(self, first: Subscript, last: Subscript) -> list[str]:
        return [str(Nodes(name, Span(first, last))) for name in self.observed]

    def forward(self, t: Subscript) -> P:
        return P(indices(self.state(t) + self.seen(self.steps.first, t)), self.start)

    def path(self, t: Subscript) -> P:
        """All the states and observations so far."""
        whole = families_of(self.network).nodes
        return P(indices(str(Nodes(name, Span(span.first, t))) for name, span in whole if span))

    def backward(self, t: Subscript) -> P:
        """An observation that is a parent of the next step stays in the condition."""
        rules = families_of(self.network).rules
        carried = {r.parent.name for r in rules if r.parent.span != r.child.span} & set(self.observed)
        given = self.state(t) + [str(member(name, t)) for name in self.observed if name in carried]
        return P(indices(self.seen(t.plus(1), self.steps.last)), indices(given))

    def asked(self, task: Task, t: Subscript) -> P:
        first, last = self.steps
        match task:
            case "forward":
                return self.forward(t)
            case "backward":
                return self.backward(t)
            case "likelihood":
                return P(indices(self.seen(first, last)))
            case "both":
                return P(indices(self.state(t) + self.seen(first, last)))
            case "viterbi":
                return self.path(t)
        until = {"filtering": t, "smoothing": last, "prediction": t.plus(-1)}[task]
        return P(indices(self.state(t)), indices(self.seen(first, until)))


def recognized(network: Network, asked: P) -> tuple[HiddenChain, Task, Subscript] | None:
    families = families_of(network)
    ranges = {nodes.name for nodes in named(asked) if not nodes.is_single}
    hidden = [nodes for nodes in families.nodes if nodes.name not in ranges]
    observed = [nodes for nodes in families.nodes if nodes.name in ranges]
    if len({nodes.span for nodes in hidden}) != 1 or len({nodes.span for nodes in observed}) != 1:
        return None
    states, steps = hidden[0].span, observed[0].span
    if not steps or states not in (steps, Span(steps.first.plus(-1), steps.last)) or longest_lag(families) != 1:
        return None
    names = (tuple(nodes.name for nodes in some) for some in (hidden, observed))
    chain = HiddenChain(network, steps, next(names), next(names), has_prior=states != steps)
    now = next((nodes.span.first for nodes in named(asked) if nodes.span and nodes.name in chain.hidden), steps.last)
    tasks: list[Task] = ["filtering", "smoothing", "prediction", "likelihood"]
    if now.letter not in ("", *families.sizes):
        tasks += ["forward", "backward"]
    for task in tasks:
        usual = chain.asked(task, now)
        if (set(usual.event), set(usual.given)) == (set(asked.event), set(asked.given)):
            return chain, task, now
    return None


def derived(chain: HiddenChain, task: Task, t: Subscript, asked: P) -> list[ProvedCase] | None:
    domain: Domain = domain_of(chain.network, [asked])

    def attempt(bounds: Bounds) -> ProvedCase | None:
        try:
            return _Derivation(chain, task, t, bounds, asked).proved()
        except _NoRecursion:
            return None

    return in_every_case(domain, attempt)


def derived_within(chain: HiddenChain, task: Task, t: Subscript, bounds: Bounds) -> ProvedCase:
    """For a chain that is known to have the recursion, and bounds that leave one case."""
    return _Derivation(chain, task, t, bounds, chain.asked(task, t)).proved()


class _NoRecursion(Exception):
    """The graph lacks an independence that it needs."""


class _Derivation:
    def __init__(self, chain: HiddenChain, task: Task, t: Subscript, bounds: Bounds, asked: P) -> None:
        self.chain, self.task, self.t, self.bounds = chain, task, t, bounds
        self.has_past = task != "forward" or chain.has_prior or bounds.decides(chain.steps.first.plus(1), t)
        terms = [asked, chain.forward(t)]
        if task in ("forward", "prediction", "viterbi"):
            terms += [chain.forward(t.plus(-1)), P(chain.backward(t.plus(-1)).given)]
        elif task == "backward":
            terms = [asked, chain.backward(t.plus(1))]
        elif task in ("smoothing", "both"):
            terms.append(self._future(t))
        if task == "prediction":
            terms.remove(chain.forward(t))
        self.pieces = cut_at(chain.network, bounds, round_each(nodes for term in terms for nodes in named(term)))
        start = self._best(t) if task == "viterbi" else self.pieces.cut.in_pieces(asked)
        self.working = Working(self.pieces.network, start)

    def proved(self) -> ProvedCase:
        steps: dict[Task, Callable[[], None]] = {
            "forward": self._forward,
            "backward": self._backward,
            "filtering": self._filtering,
            "smoothing": self._smoothing,
            "prediction": self._prediction,
            "likelihood": self._likelihood,
            "both": lambda: self._both(self.working),
            "viterbi": self._viterbi,
        }
        steps[self.task]()
        return ProvedCase.checked(self.pieces, self.working.proof)

    def _forward(self) -> None:
        working, now = self.working, self._slice(self.t)
        if self.chain.observed:
            self._define(working, ALPHA, self.t)
        if self.has_past:
            self._advance(working, now)
        else:
            self._split(working, (), [], now)

    def _backward(self) -> None:
        working, following = self.working, self.t.plus(1)
        self._define(working, BETA, self.t)
        self._marginalize(working, (), self._state(following))
        later = self._in_pieces(self.chain.backward(following))
        self._split(working, (0,), [], self._slice(following), later)
        if later:
            self._name(working, (0,), following, BETA)

    def _filtering(self) -> None:
        top = self._top()
        self._name(top, (), self.t, ALPHA)
        self._normalize(top)

    def _smoothing(self) -> None:
        top = self._top()
        self._both(top)
        self._normalize(top)

    def _both(self, working: Working) -> None:
        """The present state with all the observations, as α times β."""
        past, future = (self._in_pieces(p) for p in (self.chain.forward(self.t), self._future(self.t)))
        if past and future:
            self._split(working, (), past.event, [], future)
        self._name(working, (), self.t, *((ALPHA, BETA) if future else (ALPHA,)))

    def _viterbi(self) -> None:
        working, before = self.working, self.t.plus(-1)
        self._define(working, self.chain.best, self.t)
        past = self._in_pieces(self.chain.path(before))
        self._split(working, (0,), past.event if past else (), self._slice(self.t))
        *emissions, transition, _ = factors(working.term((0,)))
        again = self._define(working, self.chain.best, before).call
        working.rearrange(product([*emissions, Max(self._state(before), product([transition, again]))]))
        working.move("nest maxima")

    def _best(self, t: Subscript) -> Term:
        """The probability of the best path to a state."""
        joint, now = self.pieces.cut.in_pieces(self.chain.path(t)), self._state(t)
        states = [v for v in variables(arguments(joint)) if Nodes.of(v).name in self.chain.hidden]
        return Max(tuple(index for index in indices(states) if index not in now), joint)

    def _prediction(self) -> None:
        top = self._top()
        self._advance(top, self.pieces.network.dag.sorted(variables(self._state(self.t))))
        self._use_on_top(top)
        before = self.t.plus(-1)
        self.working.apply(Marginalize(self._state(before)), (1,))
        self.working.rearrange(self._define(self.working, ALPHA, before).call, (1, 0))
        self.working.move("sum out", self._state(before), backwards=True)

    def _likelihood(self) -> None:
        self._marginalize(self.working, (), self._state(self.t))
        self._name(self.working, (0,), self.t, ALPHA)

    def _advance(self, working: Working, now: Sequence[str]) -> None:
        """From α one step back to these nodes of the present step."""
        before = self.t.plus(-1)
        over, past = self._state(before), self._in_pieces(self.chain.forward(before))
        self._marginalize(working, (), over)
        self._split(working, (0,), past.event if past else (), now)
        if self.chain.observed:
            self._name(working, (0,), before, ALPHA)
        inside = [factor for factor in factors(working.term((0,))) if not free(factor).isdisjoint(over)]
        outside = [factor for factor in factors(working.term((0,))) if factor not in inside]
        working.rearrange(product([*outside, Sum(over, product(inside))]))
        if outside:
            working.move("pull out", over)

    def _split(
        self, working: Working, at: Position, past: Sequence[Arg], now: Sequence[str], later: P | None = None
    ) -> None:
        """The chain rule, and then each node of the present given only its parents, and the future as in `later`."""
        groups = [tuple(past), *(indices([v]) for v in now), later.event if later else ()]
        working.apply(Chain(tuple(filter(None, groups))), at)
        if now and past:  # the latest first, as α is written last
            working.rearrange(product(reversed(factors(working.term(at)))), at)
        links = factors(working.term(at))
        working.move("product" if len(links) == 2 else "chain")
        before = working.term()
        for i, link in enumerate(links):
            if not isinstance(link, P) or link.event == tuple(past):
                continue
            kept = variables(later.given) if later and link.event == later.event else self._parents(link.event[0].var)
            dropped = [v for v in variables(link.given) if v not in kept]
            claim = Independence(variables(link.event), self.pieces.network.dag.sorted(dropped), kept)
            if not set(kept) <= set(variables(link.given)):
                raise _NoRecursion
            if dropped and not separated(self.pieces.network.varying_dag, *claim):
                raise _NoRecursion
            if dropped:
                working.use(independence.lemma(self.pieces.network, claim), (*at, i) if len(links) > 1 else at)
        if working.term() != before:
            working.move("independence")

    def _top(self) -> Working:
        self.working.apply(Condition())
        self.working.move("definition")
        return self.working.lemma(self.working.term((0,)))

    def _use_on_top(self, top: Working) -> None:
        """Takes its steps again, one move at a time, so that each has a line."""
        done = 0
        for move in top.proof.moves:
            for rule, at, _ in top.theorem.steps[done : move.end]:
                self.working.apply(rule, (0, *at))
            self.working.move(move.kind, move.about, move.backwards)
            done = move.end

    def _normalize(self, top: Working) -> None:
        self._use_on_top(top)
        primed = {index: Index(index.var, 1) for index in self._state(self.t)}
        self.working.apply(Marginalize(tuple(primed.values())), (1,))
        self.working.use(top.theorem, (1, 0), dict(primed.items()))
        self.working.move("normalize", primed)

    def _marginalize(self, working: Working, at: Position, over: tuple[Index, ...]) -> None:
        working.apply(Marginalize(over), at)
        working.move("sum out", over, backwards=True)

    def _define(self, working: Working, name: str, t: Subscript) -> Definition:
        cut = self.pieces.cut
        if name == self.chain.best:
            body = self._best(t)
        else:
            body = cut.in_pieces(self.chain.forward(t) if name == ALPHA else self._future(t))
        args = indices(self.pieces.network.dag.sorted(variables(free(body))))
        definition = Definition(f"{name}[{plainest(t, cut.bounds, cut.families.sizes)}]", args, body)
        if definition.name not in working.theorem.context.definitions:
            working.apply(Define((definition,)))
        return definition

    def _name(self, working: Working, at: Position, t: Subscript, *names: str) -> None:
        """Writes α and β for the factors that they stand for."""
        definitions = [self._define(working, name, t) for name in names]
        calls = {unordered(definition.body): definition.call for definition in definitions}
        working.rearrange(product(calls.get(unordered(factor), factor) for factor in factors(working.term(at))), at)
        working.move("name", calls.values())

    def _future(self, t: Subscript) -> P:
        """What β stands for. Before the first observation, there is none to stay in its condition."""
        usual, state = self.chain.backward(t), indices(self.chain.state(t))
        if usual.given == state or self.bounds.decides(self.chain.steps.first, t):
            return usual
        return P(usual.event, state)

    def _in_pieces(self, p: P) -> P | None:
        """None if its event is empty."""
        found = self.pieces.cut.in_pieces(p)
        return found if isinstance(found, P) else None

    def _state(self, t: Subscript) -> tuple[Index, ...]:
        return indices(self.pieces.of(self.chain.state(t)))

    def _slice(self, t: Subscript) -> list[str]:
        return self.pieces.network.dag.sorted(self.pieces.of(self.chain.state(t) + self.chain.seen(t, t)))

    def _parents(self, v: str) -> list[str]:
        cut = self.pieces.cut
        tiles = [cut.tiles(nodes) for nodes in parents_of(cut.families, Nodes.of(v), cut.bounds)]
        if None in tiles:
            raise _NoRecursion
        return self.pieces.network.dag.sorted(piece for some in tiles for piece in some or ())

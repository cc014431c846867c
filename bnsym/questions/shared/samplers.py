"""Sets up a method of sampling from what a question says, or refuses it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from bnsym.errors import BnsymError, listed
from bnsym.explain import undefined_rows
from bnsym.inference import possibility
from bnsym.inference.sampling.sampler import Sampler
from bnsym.kernel.evaluation import states_of
from bnsym.kernel.terms import Arg, State
from bnsym.language import resolve
from bnsym.language.statements import Names, TypedSampling
from bnsym.limits import LimitError
from bnsym.model import tables
from bnsym.model.network import Network


def sampler(network: Network, method: str, given: Sequence[Arg], do: Sequence[Arg], how: TypedSampling) -> Sampler:
    """Gibbs sampling may be left with no start."""
    evidence, forced = required_states(given), required_states(do)
    if forced and method == "gibbs":
        raise BnsymError("Gibbs sampling does not take do(…)", "Sample by prior, rejection or weighting.", about="do")
    if how.start and method != "gibbs":
        raise BnsymError("only Gibbs sampling has a start", "Leave out from and its states.", about="from")
    with suppress(LimitError):  # a network may be too wide for this, and can still be sampled
        possibility.require_possible(network, evidence, forced)
    unordered = Sampler(network, method, (), evidence, forced, {})
    held = unordered.held
    order, start = _order(network, how.order, held, method), _start(network, how, held)
    if start and how.order and list(start) != order:
        fix = "The nodes are drawn in the order in which from names them. Leave the other order out."
        raise BnsymError("this order is not that of the start", fix, about="order")
    found = unordered._replace(order=list(start) or order, start=start)
    if start and (zero := _ruled_out(found)):
        raise BnsymError(f"this start is impossible, as {zero}", "Start from states that can happen.", about="from")
    return found


def with_a_start(chain: Sampler) -> Sampler:
    """If none was given, each node starts in its likeliest state given its parents, of those that can happen."""
    if chain.start:
        return chain
    started = _likeliest_start(chain, looks_ahead=False)
    return _likeliest_start(chain, looks_ahead=True) if _ruled_out(started) else started


def _likeliest_start(chain: Sampler, looks_ahead: bool) -> Sampler:
    """Looking ahead, to pass over a state that the evidence rules out, takes an elimination for each node."""
    network, sample = chain.network, dict(chain.held)
    for v in network.dag.sorted(chain.order):
        chances = dict(zip(network.states[v], chain.row(v, sample)))
        for state in sorted(chances, key=chances.__getitem__, reverse=True):
            sample[v] = state
            if not looks_ahead or possibility.possible(network, network.numbered(sample), sample):
                break
    return chain._replace(start={v: sample[v] for v in chain.order})


def require_numbers(network: Network, some: Iterable[str]) -> None:
    if open_tables := [v for v in some if not tables.is_numeric(network, [v])]:
        if undefined := undefined_rows.in_tables(network, open_tables):
            cause = f"sampling needs numbers, and a row of {undefined[0][0]} is undefined, as it had no data"
            raise BnsymError(cause, "Smooth the estimates, as in learn by laplace 1.")
        cause = f"sampling needs numbers, and an entry of {listed(open_tables)} is a symbol or is not given"
        raise BnsymError(cause, "Give a number for each entry.")


def required_states(args: Sequence[Arg]) -> dict[str, str]:
    for arg in args:
        if not isinstance(arg, State):
            fix = f"Name one, as in +{arg.var} or {arg.var}=low."
            raise BnsymError(f"sampling needs a state for {arg.var} here", fix, about=arg.var)
    return states_of(args)


def without_held(states: Mapping[str, str], held: Mapping[str, str], about: str) -> dict[str, str]:
    """A list of states may repeat the evidence."""
    for v, state in held.items():
        if states.get(v, state) != state:
            raise BnsymError(f"{v}={states[v]} disagrees with the evidence {v}={state}", about=about)
    return {v: state for v, state in states.items() if v not in held}


def require_all(what: str, named: Iterable[str], drawn: Iterable[str], about: str) -> None:
    present = set(named)
    if missing := [v for v in drawn if v not in present]:
        raise BnsymError(f"the {what} leaves out {listed(missing)}", "Name every node that is drawn.", about=about)


def _order(network: Network, names: Names, held: Mapping[str, str], method: str) -> list[str]:
    drawn = [v for v in network.dag.order if v not in held]
    if not names:
        return drawn
    (order,) = resolve.node_sets(network, names)
    require_all("order", order, drawn, "order")
    place = {v: i for i, v in enumerate(order)}
    for parent, child in network.dag.edges if method != "gibbs" else ():
        if parent in place and child in place and place[parent] > place[child]:
            cause = f"this order is not topological: {child} comes before its parent {parent}"
            raise BnsymError(cause, "A node is drawn given its parents, so they must come first.", about="order")
    return [v for v in order if v not in held]


def _start(network: Network, how: TypedSampling, held: Mapping[str, str]) -> dict[str, str]:
    if not how.start:
        return {}
    (args,) = resolve.arguments(network, how.start)
    start = without_held(required_states(args), held, "from")
    require_all("start", start, (v for v in network.dag.order if v not in held), "from")
    return start


def _ruled_out(chain: Sampler) -> str:
    """The first entry that is 0 at the start, if there is one."""
    network, sample = chain.network, {**chain.held, **chain.start}
    for v in network.dag.order:
        if chain.entry(v, sample) == 0:
            parents = listed(f"{p}={sample[p]}" for p in network.parents[v])
            return f"P({v}={sample[v]} | {parents}) = 0" if parents else f"P({v}={sample[v]}) = 0"
    return ""

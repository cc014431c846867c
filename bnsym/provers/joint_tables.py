"""From a probability to the entries of a joint table, by rules that hold in any distribution."""

from __future__ import annotations

import itertools

from bnsym.kernel.rules import Condition, Marginalize, WriteOut
from bnsym.kernel.terms import P, Plus, Term, indices, total
from bnsym.kernel.theorem import Theorem
from bnsym.model.network import Network
from bnsym.provers import cases
from bnsym.terms.formulas import summands
from bnsym.terms.shapes import replaced


class TableSums:
    """Any node beyond the table's own stands for an event or a likelihood."""

    def __init__(self, network: Network, scope: tuple[str, ...]) -> None:
        self.scope = scope
        # With every edge that it could have, a network assumes nothing.
        parents = {v: scope[:i] for i, v in enumerate(scope)}
        children = {p.scope[-1]: p for p in network.potentials.values() if p.scope[-1] not in scope}
        self._any = Network.of(parents | {v: p.scope[:-1] for v, p in children.items()}, network.states)
        self.events = list(children)
        for v, potential in children.items():
            values = potential.values or ()
            for key, row in zip(self._any.keys(v), zip(values[::2], values[1::2])):
                self._any.set_row(v, key, row)

    def as_ratio(self, p: P) -> Theorem:
        """The definition of a conditional probability."""
        theorem = Theorem(self._any.model, p)
        return theorem.then(Condition()) if p.given else theorem

    def summed(self, joint: P) -> Theorem:
        """As a sum over the nodes that it leaves out."""
        named, theorem = {arg.var for arg in joint.event}, Theorem(self._any.model, joint)
        rest = indices(v for v in self.scope if v not in named)
        return theorem.then(Marginalize(rest)) if rest else theorem

    def entries(self, joint: P) -> Term:
        """Of a joint probability at states: the entries that it adds up, each with any likelihood that weighs it."""
        by_cases = cases.added_up(self._any, joint, self.events)
        written = replaced(by_cases, lambda part: self._written_out(part) if isinstance(part, P) else None)
        terms = written.terms if isinstance(written, Plus) else [written]
        return total(entry for term in terms for entry in summands(term))

    def _written_out(self, joint: P) -> Term:
        theorem, named = self.summed(joint), {arg.var for arg in joint.event}
        rest = [self._any.states[v] for v in self.scope if v not in named]
        return theorem.then(WriteOut(tuple(itertools.product(*rest)))).right if rest else joint

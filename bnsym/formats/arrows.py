"""The edges of a drawn graph, for the formats that hold no tables."""

from __future__ import annotations

import itertools
from collections.abc import Collection

from bnsym import limits
from bnsym.errors import BnsymError, listed
from bnsym.formats.draft import Draft
from bnsym.model import confounders


class Arrows:
    def __init__(self, draft: Draft, may_be_undirected: bool = False) -> None:
        self.draft, self._may_be_undirected = draft, may_be_undirected
        self._edges: set[tuple[str, str]] = set()
        self._confounded: dict[frozenset[str], tuple[str, str]] = {}
        self._count = 0

    def join(self, left: Collection[str], arrow: str, right: Collection[str]) -> None:
        """Every node on the left to every node on the right."""
        self._count += len(left) * len(right)
        limits.EDGES.enforce(self._count, "the network")
        for a, b in itertools.product(left, right):
            if arrow == "--" and self._may_be_undirected and not (self._edges or self._confounded):
                if a == b:
                    raise BnsymError(f"{a} -- {a} joins a node to itself")
                self.draft.lines.append((a, b))
            elif self.draft.lines:
                cause = f"the edge between {a} and {b} has an arrow, and earlier edges are undirected"
                raise BnsymError(cause, "Give every edge a direction, or none.")
            elif arrow == "->":
                self._add(a, b)
            elif arrow == "<-":
                self._add(b, a)
            elif arrow != "<->":
                kind = "undirected" if arrow == "--" else "only partly directed"
                fix = "Every edge of a Bayesian network has a direction: choose one."
                if self._may_be_undirected:
                    fix = "Give every edge a direction, or none."
                raise BnsymError(f"the edge between {a} and {b} is {kind}", fix)
            elif a == b:
                raise BnsymError(f"{a} <-> {a} joins a node to itself")
            else:
                self._confounded.setdefault(frozenset((a, b)), (a, b))

    def add_hidden_parents(self) -> None:
        """Last of all, when every name that is taken is known."""
        added: list[str] = []
        for a, b in self._confounded.values():
            hidden = confounders.new_name(a, b, self.draft.parents.__contains__)
            self.draft.add_node(hidden)
            self.draft.hidden.add(hidden)
            self.draft.parents[a].append(hidden)
            self.draft.parents[b].append(hidden)
            added.append(f"{hidden} for {a} <-> {b}")
        if added:
            self.draft.notes.append(f"Each two-headed arrow became a hidden common parent: {listed(added)}.")

    def _add(self, parent: str, child: str) -> None:
        if (parent, child) not in self._edges:
            self._edges.add((parent, child))
            self.draft.parents[child].append(parent)
            self.draft.offsets[child] = self.draft.offset

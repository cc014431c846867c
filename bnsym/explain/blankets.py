"""The members of a Markov blanket, by what they are to its node."""

from __future__ import annotations

from collections.abc import Sequence

from bnsym.document import maths
from bnsym.document.blocks import Text
from bnsym.document.wording import agree, join, nodes, say


def by_role(v: str, parents: Sequence[str], children: Sequence[str], co_parents: Sequence[str]) -> Text:
    roles = (
        (parents, "its parent", "its parents"),
        (children, "its child", "its children"),
        (co_parents, "its co-parent", "its co-parents"),
    )
    members = [
        say("{} {}", agree(len(some), one, many), nodes(maths.in_natural_order(some)))
        for some, one, many in roles
        if some
    ]
    if co_parents:
        members[-1] += say(", which {} a child with {}", agree(len(co_parents), "shares", "share"), maths.Variable(v))
    *others, last = members
    return say("{}, and {}", join(", ", others), last) if others else last

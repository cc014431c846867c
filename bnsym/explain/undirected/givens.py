"""The potentials of a network, as an exercise states them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction

from bnsym.document import maths, numbers
from bnsym.document.blocks import Block, Gallery, Paragraph, Table, Text
from bnsym.document.maths import Math, Outcome
from bnsym.document.options import Options
from bnsym.document.terms import show
from bnsym.document.wording import agree, cells, paragraph, say, series
from bnsym.explain import givens, joint_tables
from bnsym.kernel.terms import Call, Index, State, indices
from bnsym.model.network import Network
from bnsym.model.states import truth_pair

_MOST_ENTRIES = {"brief": 16, "normal": 36, "full": 256}  # of one potential that `show` prints
_MOST_STATED = 200  # entries of all the potentials, which a key states before its solutions


def called(network: Network, name: str) -> Math:
    """Such as f(a, b)."""
    return show(Call(name, indices(network.potentials[name].scope)))


def valued(network: Network) -> list[str]:
    return [name for name, potential in network.declared_potentials.items() if potential.values]


def statement(network: Network, before: Network | None, options: Options) -> list[Block]:
    """Those that have values, and did not have the same ones `before`. A student's paper has them however large."""
    if network.joint:
        return joint_tables.statement(network, before, options)
    old = before.declared_potentials if before else {}
    names = [name for name in valued(network) if old.get(name) != network.potentials[name]]
    size = sum(network.size(network.potentials[name].scope) for name in names)
    if not names or (size > _MOST_STATED and not options.questions_only):
        return []
    which = agree(len(names), "this potential", "these potentials")
    opening = say("From here on, use {} instead." if before else "Use {}.", which)
    if not before:
        opening += givens.signs(network, [v for name in names for v in network.potentials[name].scope])
    return [Paragraph(opening), Gallery([table(network, name, options) for name in names])]


def gallery(network: Network, names: Sequence[str], options: Options) -> list[Block]:
    large = [name for name in names if network.size(network.potentials[name].scope) > _MOST_ENTRIES[options.detail]]
    shown = [table(network, name, options) for name in names if name not in large]
    blocks: list[Block] = [Gallery(shown)] if shown else []
    if large:
        blocks.append(paragraph("{} {} too large to print.", functions(large), agree(len(large), "is", "are")))
    return blocks


def functions(names: Iterable[str]) -> Text:
    return series(map(maths.Function, names), most=6)


def table(network: Network, name: str, options: Options) -> Table:
    scope, values = network.potentials[name]
    as_fractions = any(isinstance(value, Fraction) and not numbers.is_decimal(value) for value in values or ())

    def named(v: str, state: str) -> Math:
        return State(v, state) if truth_pair(network.states[v]) else Outcome(v, state)

    rows = [
        cells(*map(named, scope, setting), maths.Row(givens.entry(value, as_fractions, options)))
        for setting, value in zip(network.settings(scope), values or ())
    ]
    return Table(cells(*map(Index, scope), called(network, name)), rows, "c" * len(scope) + "c")

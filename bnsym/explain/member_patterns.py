"""Statements about the members of a family, as one statement about member i."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from bnsym.document import maths
from bnsym.document.blocks import Text
from bnsym.document.maths import Letter, Numeral, Sign
from bnsym.document.wording import say
from bnsym.kernel.independence import Independence
from bnsym.model.network import Network
from bnsym.provers.letters import free_letter

_MEMBER = re.compile(r"(.+)\[([0-9]+)\]")
_MOST_RUNS = 4  # in a statement; each has two ends, and each end is fixed or moves with i


class _End(NamedTuple):
    offset: int
    moves: bool

    def at(self, i: int) -> int:
        return self.offset + i if self.moves else self.offset

    def text(self, letter: str) -> str:
        return f"{letter}{self.offset:+}".removesuffix("+0") if self.moves else str(self.offset)


class _Stretch(NamedTuple):
    family: str
    first: _End
    last: _End

    def members(self, i: int) -> set[str]:
        return {f"{self.family}[{k}]" for k in range(self.first.at(i), self.last.at(i) + 1)}

    def name(self, letter: str) -> str:
        ends = dict.fromkeys(end.text(letter) for end in (self.first, self.last))
        return f"{self.family}[{'..'.join(ends)}]"


def patterns(network: Network, statements: Sequence[Independence]) -> Iterator[Text]:
    """One for each family whose statements have one. It is claimed only of the members that it was checked on."""
    by_family: dict[str, dict[int, Independence]] = {}
    for statement in statements:
        if all(_MEMBER.fullmatch(v) for part in statement for v in part):
            family, i = _split(statement.x[0])
            by_family.setdefault(family, {})[i] = statement
    letter = free_letter(network, ("i", "t", "k"))
    for family, own in by_family.items():
        if not 1 < len(own) == max(own) - min(own) + 1:
            continue
        others = _fitted({i: statement.y for i, statement in own.items()})
        given = _fitted({i: statement.given for i, statement in own.items()})
        if others is not None and given is not None:
            y, z = ([run.name(letter) for run in runs] for runs in (others, given))
            span = maths.joined(Sign("≤"), [Numeral(str(min(own))), Letter(letter), Numeral(str(max(own)))])
            yield say("{} for {}", maths.independent([f"{family}[{letter}]"], y, z), span)


def meaning_of_ranges(network: Network, statements: Sequence[Independence]) -> Text:
    """A clause for the sentence that leads up to the patterns."""
    family = next(_split(statement.x[0])[0] for statement in statements if _MEMBER.fullmatch(statement.x[0]))
    a, b = free_letter(network, ("a", "j", "r")), free_letter(network, ("b", "m", "s"))
    whole, first, last = (maths.Variable(f"{family}[{place}]") for place in (f"{a}..{b}", a, b))
    is_empty = maths.joined(Sign("<"), [Letter(b), Letter(a)])
    return say("writing {} for {}, …, {}, which is empty if {}", whole, first, last, is_empty)


def _fitted(sets: Mapping[int, Sequence[str]]) -> Sequence[_Stretch] | None:
    """Runs that give each set at its i. They are read off the set that has the most of them."""
    i = max(sets, key=lambda i: len(_runs(sets[i])))
    runs = _runs(sets[i])
    if len(runs) > _MOST_RUNS:
        return None
    choices = (
        [_Stretch(family, *ends) for ends in itertools.product(_ends(first, i), _ends(last, i))]
        for family, first, last in runs
    )
    for guess in itertools.product(*choices):
        if all({v for run in guess for v in run.members(k)} == set(some) for k, some in sets.items()):
            return guess
    return None


def _ends(place: int, i: int) -> list[_End]:
    return [_End(place, moves=False), _End(place - i, moves=True)]


def _runs(members: Sequence[str]) -> list[tuple[str, int, int]]:
    runs: list[tuple[str, int, int]] = []
    for family, k in sorted(map(_split, members)):
        if runs and (runs[-1][0], runs[-1][2]) == (family, k - 1):
            runs[-1] = (family, runs[-1][1], k)
        else:
            runs.append((family, k, k))
    return runs


def _split(member: str) -> tuple[str, int]:
    family, place = _MEMBER.findall(member)[0]
    return family, int(place)

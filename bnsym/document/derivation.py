"""The checked lines that a reader sees, as terms. The JSON gives them as they are."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from bnsym.document.blocks import Text
from bnsym.document.terms import Marks
from bnsym.kernel.terms import Definition, Term

if TYPE_CHECKING:
    from bnsym.kernel.bounds import Where


class ProvedLine(NamedTuple):
    term: Term
    reason: Text
    marks: Marks = {}


class Derivation(NamedTuple):
    lines: Sequence[ProvedLine]
    definitions: Sequence[Definition] = ()


class CaseDerivation(NamedTuple):
    """Its terms are over ranges, and it holds for all the values of their letters that meet `where`."""

    where: "Where"
    derivation: Derivation

"""One probability of states, worked out on one line from the network's own tables."""

from __future__ import annotations

from fractions import Fraction

from bnsym.document import maths, numbers
from bnsym.document.maths import Math
from bnsym.document.options import Options
from bnsym.document.terms import show
from bnsym.explain import arithmetic, proofs
from bnsym.explain.posterior import open_entries
from bnsym.explain.values import is_printable, stated
from bnsym.inference.posterior import Inference
from bnsym.inference.term_values import DeclaredValues, width
from bnsym.kernel.terms import P, Term, Value, subterms
from bnsym.kernel.theorem import Theorem
from bnsym.model.network import Network
from bnsym.provers.posterior import PosteriorProof
from bnsym.terms.numerals import Rounded, fraction
from bnsym.terms.shapes import replaced
from bnsym.terms.theta import Theta

_MOST_NUMBERS = 18
_MOST_TABLES = 6  # in a formula on one line
_LONGEST = 4  # digits of a number in the line


def value(network: Network, p: P, options: Options) -> Math:
    inference = Inference(network, p.event, p.given)
    (result,) = inference.certified if inference.is_numeric else [None]
    return stated(show(p), DeclaredValues(network).of(p, {}) if result is None else result, options)


def worked(network: Network, p: P, options: Options) -> Math | None:
    """None if there is nothing to work out, or too much for a line."""
    inference = Inference(network, p.event, p.given)
    if len(inference.nodes) > _MOST_NUMBERS:
        return None
    found, (result,) = _filled(PosteriorProof(inference)), inference.values
    if not found or result is None:
        return None
    _, filled = found
    if not isinstance(result, Fraction) or _without_thetas(filled) != filled:
        outcome = result if isinstance(result, Fraction) else _without_thetas(result.term())
        return stated(maths.row(show(p), maths.EQUALS, show(_without_thetas(filled))), outcome, options)
    is_short = numbers.is_readable(result) and not numbers.is_decimal(result, _LONGEST)
    last = fraction(result) if is_short else Rounded(result, options.digits)
    return maths.row(show(p), maths.EQUALS, arithmetic.worked(result, filled, last))


def _without_thetas(formula: Term) -> Term:
    """An entry that was not given stays a probability, which needs no legend."""
    return replaced(formula, lambda part: part.entry if isinstance(part, Theta) else None)


def with_its_formula(proof: PosteriorProof, options: Options) -> Math | None:
    """The same with the formula before its numbers, unless the line is to be brief. The tables may have symbols."""
    found = _filled(proof)
    if not found:
        return None
    (theorem, filled), (result,) = found, proof.inference.values
    if result is None or not is_printable(result) or any(isinstance(part, Theta) for part in subterms(filled)):
        return None
    steps = [] if options.detail == "brief" else [proofs.conclusion(theorem, [])]
    steps.append(arithmetic.step(filled, result if isinstance(result, Fraction) else None, whole=True))
    return arithmetic.on_one_line(show(proof.question), arithmetic.finished(steps, result, options))


def in_tables(proof: PosteriorProof) -> Math | None:
    """Its formula alone, if a line has room for it."""
    return proofs.equation(proof.without_names()) if len(proof.inference.nodes) <= _MOST_TABLES else None


def _filled(proof: PosteriorProof) -> tuple[Theorem, Term] | None:
    """The formula, and the same with the tables' entries in it, if a line has room for them."""
    network = proof.network
    if len(proof.inference.nodes) > _MOST_NUMBERS or open_entries.has_open_potential(proof.inference):
        return None
    theorem = proof.without_names()
    if not 1 < width(network, theorem.right) <= _MOST_NUMBERS:
        return None
    filled = DeclaredValues(network).filled(theorem.right, {})
    entries = [part.value for part in subterms(filled) if isinstance(part, Value)]
    is_readable = all(numbers.is_decimal(entry, _LONGEST) or numbers.is_readable(entry) for entry in entries)
    return (theorem, filled) if is_readable else None
